/* The frame of the pages that `shale report` writes. They load nothing from elsewhere. */
#ifndef SHALE_CLI_HTML_H
#define SHALE_CLI_HTML_H

#include "base/buffer.h"

/* Appends text so that it stays text, in an element or a quoted attribute. */
void html_put(buffer *out, const char *text, size_t size);
void html_puts(buffer *out, const char *text);

/* A bar that is filled to a fraction from 0 to 1. */
void html_put_bar(buffer *out, double fraction);

void html_begin_page(buffer *out, const char *title, const char *subtitle);
void html_end_page(buffer *out);

#endif
