#include "cli/report/html.h"

/* The build makes these of page.css and page.js. */
static const char style[] = {
#include "cli/report/page.css.inc"
};
static const char script[] = {
#include "cli/report/page.js.inc"
};

const char *html_text(const buffer *out, const char *text)
{
    buffer escaped = {.memory = out->memory};
    for (; *text != '\0'; text++) {
        if (strchr("&<>\"'", *text))
            buffer_printf(&escaped, "&#%d;", *text);
        else
            buffer_putc(&escaped, *text);
    }
    return buffer_string(&escaped);
}

const char *html_bar(const buffer *out, double part, double whole)
{
    const int least_visible = 3;
    int percent = part > 0 ? MAX((int)(100 * MIN(part / whole, 1.0)), least_visible) : 0;
    return arena_printf(out->memory, "<span class=bar><i style=\"width:%d%%\"></i></span>",
                        percent);
}

void html_begin_page(buffer *out, const char *title)
{
    const char *text = html_text(out, title);
    buffer_printf(out,
                  "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                  "<meta name=viewport content=\"width=device-width\">\n"
                  "<title>%s</title>\n<style>\n%s</style>\n<h1>%s</h1>\n",
                  text, style, text);
}

void html_end_page(buffer *out)
{
    buffer_printf(out, "<script>\n%s</script>\n</html>\n", script);
}
