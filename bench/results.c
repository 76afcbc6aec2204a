#include "results.h"

#include "cli/files.h"

#include <math.h>
#include <stdio.h>

static const char results_heading[] = "## Results\n";

void add_comparison(bench *run, comparison figures)
{
    VEC_PUSH(&run->ctx->memory, &run->comparisons, figures);
}

static void put_table(const bench *run, buffer *out)
{
    buffer_puts(out,
                "| Work | shale | Peer | The peer's | Peer / shale |\n|---|--:|---|--:|--:|\n");
    for (uint32_t i = 0; i < run->comparisons.count; i++) {
        const comparison *row = &run->comparisons.items[i];
        int decimals = *row->unit ? 1 : 0;
        buffer_printf(out, "| %s | %.*f%s | %s | %.*f%s | ", row->work, decimals, row->ours,
                      row->unit, row->peer, decimals, row->theirs, row->unit);
        if (row->ours > 0)
            buffer_printf(out, "%.2f", row->theirs / row->ours);
        buffer_puts(out, " |\n");
    }
}

/* The bars are logarithmic, as the ratios span two powers of ten. */
static void put_chart(const bench *run, buffer *out)
{
    enum {
        ROW_HEIGHT = 26,
        LABEL_WIDTH = 470,
        DECADE_WIDTH = 110,
    };
    buffer bars = {.memory = out->memory};
    int y = ROW_HEIGHT;
    for (uint32_t i = 0; i < run->comparisons.count; i++) {
        const comparison *row = &run->comparisons.items[i];
        if (!row->is_charted)
            continue;
        double ratio = row->theirs / row->ours;
        double width = fmax(log10(ratio), 0) * DECADE_WIDTH;
        y += ROW_HEIGHT;
        buffer_printf(&bars,
                      "<text x='%d' y='%d' text-anchor='end'>%s</text>\n"
                      "<rect x='%d' y='%d' width='%.0f' height='18' fill='#3b76af'/>\n"
                      "<text x='%.0f' y='%d'>%.*f</text>\n",
                      LABEL_WIDTH - 8, y, row->work, LABEL_WIDTH, y - 14, width,
                      LABEL_WIDTH + width + 6, y, ratio < 10, ratio);
    }
    buffer_printf(out,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='%d' "
                  "font-family='sans-serif' font-size='13'>\n"
                  "<rect width='100%%' height='100%%' fill='white'/>\n"
                  "<text x='%d' y='22' font-weight='bold'>Times faster than the peer (log scale)"
                  "</text>\n%s</svg>\n",
                  y + ROW_HEIGHT, LABEL_WIDTH, buffer_string(&bars));
}

void publish_results(bench *run, const char *docs_folder)
{
    context *ctx = run->ctx;
    buffer results = {.memory = &ctx->memory};
    put_table(run, &results);
    buffer_puts(&results, buffer_string(&run->notes));
    fputs(buffer_string(&results), stdout);
    if (!docs_folder)
        return;

    const char *path = arena_printf(&ctx->memory, "%s/performance.md", docs_folder);
    buffer page = read_file(ctx, path);
    const char *heading = strstr(page.bytes.items, results_heading);
    if (heading)
        page.bytes.count = (uint32_t)(heading - page.bytes.items);
    buffer_printf(&page, "%s\n![Speed beside each peer](performance.svg)\n\n%s", results_heading,
                  buffer_string(&results));
    write_file(ctx, path, page.bytes.items, page.bytes.count);

    buffer chart = {.memory = &ctx->memory};
    put_chart(run, &chart);
    write_file(ctx, arena_printf(&ctx->memory, "%s/performance.svg", docs_folder),
               chart.bytes.items, chart.bytes.count);
}
