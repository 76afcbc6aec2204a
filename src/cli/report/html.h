/* The frame of the pages that `shale report` writes. They load nothing from elsewhere. */
#ifndef SHALE_CLI_REPORT_HTML_H
#define SHALE_CLI_REPORT_HTML_H

#include "base/buffer.h"

/* These return a piece of a page, in the memory of `out`. */

/* Text that stays text, in an element or a quoted attribute. */
const char *html_text(const buffer *out, const char *text);

/* A bar that is filled as far as the part is of the whole. */
const char *html_bar(const buffer *out, double part, double whole);

void html_begin_page(buffer *out, const char *title);
void html_end_page(buffer *out);

#endif
