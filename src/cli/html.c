#include "cli/html.h"

static const char style[] =
    ":root { color-scheme: light dark; --ink: #1c2128; --dim: #667080; --paper: #fff;\n"
    "  --rule: #dde2e8; --fill: #2f74d0; --mark: #ffe9a3; --bad: #c22f3d }\n"
    "@media (prefers-color-scheme: dark) { :root { --ink: #e2e7ee; --dim: #909aa8;\n"
    "  --paper: #14181d; --rule: #323a44; --fill: #5c9ded; --mark: #574714; --bad: #ff7b85 } }\n"
    "body { margin: 1.5rem; font: 15px/1.4 system-ui, sans-serif; color: var(--ink);\n"
    "  background: var(--paper) }\n"
    "h1 { margin: 0; font-size: 1.4rem; overflow-wrap: anywhere }\n"
    "h2 { margin: 1.8rem 0 .4rem; font-size: 1.15rem }\n"
    "h2::first-letter { text-transform: uppercase }\n"
    "a { color: var(--fill) }\n"
    "table { border-collapse: collapse }\n"
    "th { color: var(--dim); font-weight: normal; text-align: left; white-space: nowrap }\n"
    "th, td { padding: 0 .5rem; vertical-align: top }\n"
    "pre { margin: .5rem; font: 12.5px/1.45 ui-monospace, monospace }\n"
    ".dim { color: var(--dim) } .bad { color: var(--bad) }\n"
    ".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    ".facts { display: flex; flex-wrap: wrap; gap: .3rem 1.6rem; margin: .4rem 0 }\n"
    ".bar { display: inline-block; width: 3rem; height: .55rem; background: var(--rule) }\n"
    ".bar i { display: block; height: 100%; background: var(--fill) }\n"
    ".panes { display: grid; grid-template-columns: 1fr 1fr; gap: .8rem; margin-top: .7rem }\n"
    "@media (max-width: 900px) { .panes { grid-template-columns: 1fr } }\n"
    ".pane { position: relative; max-height: 80vh; overflow: auto;\n"
    "  border: 1px solid var(--rule) }\n"
    ".pane table { width: 100%; font: 12.5px/1.45 ui-monospace, monospace }\n"
    ".pane th { position: sticky; top: 0; background: var(--paper);\n"
    "  box-shadow: 0 1px var(--rule) }\n"
    ".text { width: 100%; white-space: pre; tab-size: 4 }\n"
    ".rows tr + tr { border-top: 1px solid var(--rule) }\n"
    ".units { white-space: nowrap }\n"
    ".units i { display: inline-block; width: .5rem; height: .7rem; margin-right: 1px;\n"
    "  background: var(--rule) }\n"
    ".units .on { background: var(--fill) }\n"
    "[data-line] { cursor: pointer } [data-line]:hover { outline: 1px solid var(--rule) }\n"
    ".chosen { background: var(--mark) }\n";

/* Choosing a line or an operation marks all that belongs to that line, in both panes. */
static const char script[] =
    "function choose(event) {\n"
    "  const item = event.target.closest('[data-line]');\n"
    "  if (!item || (event.key && event.key !== 'Enter')) return;\n"
    "  const stage = item.closest('section');\n"
    "  const selector = `[data-line=\"${item.dataset.line}\"]`;\n"
    "  for (const old of stage.querySelectorAll('.chosen')) old.classList.remove('chosen');\n"
    "  for (const match of stage.querySelectorAll(selector)) match.classList.add('chosen');\n"
    "  for (const pane of stage.querySelectorAll('.pane')) {\n"
    "    const first = pane.querySelector(selector);\n"
    "    if (!first || pane.contains(item)) continue;\n"
    "    const top = first.getBoundingClientRect().top - pane.getBoundingClientRect().top;\n"
    "    pane.scrollTop += top - pane.clientHeight / 3;\n"
    "  }\n"
    "}\n"
    "addEventListener('click', choose);\n"
    "addEventListener('keydown', choose);\n";

void html_put(buffer *out, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\0' && strchr("&<>\"'", text[i]))
            buffer_printf(out, "&#%d;", text[i]);
        else
            buffer_putc(out, text[i]);
    }
}

void html_puts(buffer *out, const char *text)
{
    html_put(out, text, strlen(text));
}

void html_put_bar(buffer *out, double fraction)
{
    int percent = fraction > 0 ? MAX((int)(100 * MIN(fraction, 1.0)), 2) : 0;
    buffer_printf(out, "<span class=bar><i style=\"width:%d%%\"></i></span>", percent);
}

void html_begin_page(buffer *out, const char *title, const char *subtitle)
{
    buffer_puts(out, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                     "<meta name=viewport content=\"width=device-width\">\n<title>");
    html_puts(out, title);
    buffer_printf(out, "</title>\n<style>\n%s</style>\n<script>\n%s</script>\n<h1>", style, script);
    html_puts(out, title);
    buffer_puts(out, "</h1>\n<div class=dim>");
    html_puts(out, subtitle);
    buffer_puts(out, "</div>\n");
}

void html_end_page(buffer *out)
{
    buffer_puts(out, "</html>\n");
}
