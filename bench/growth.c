/* How time and memory grow when a fragment shader of one shape becomes ten times the size. */
#include "measure.h"

#include <malloc.h>
#include <math.h>

enum {
    SMALL_COUNT = 400,
    REPEATS = 5,
};

/* In each template, @ stands for the number of the repeat. */
typedef struct shape {
    const char *name;
    const char *global;
    const char *statement;
    const char *later_statement;
} shape;

static const shape shapes[] = {
    {"one dependent block", "", "x = x * u.yzwx + u;", ""},
    {"branches", "",
     "if (x.x < u.y) { x = sqrt(x) + texture2D(picture, x.zw); if (x.y < 0.) discard; }", ""},
    {"early returns", "",
     "if (x.x < @.5) { gl_FragColor = texture2D(picture, x.xy); return; } x = x.yzwx + u;", ""},
    {"short loops", "", "for (int i = 0; i < 2; i++) x = x * x.yzwx + u;", ""},
    {"names", "", "vec4 name@ = x + u; x = name@ * x.wxyz;", ""},
    {"lookups", "", "x += texture2D(picture, x.xy);", ""},
    {"functions", "vec4 f@(vec4 a) { return a * a.yzwx + u; }", "x = f@(x);", ""},
    {"macros", "#define M@(a) (a * a.yzwx + u)", "x = M@(x);", ""},
    {"constants", "", "x = x * u + vec4(0.@1, 0.@2, 0.@3, 0.@4);", ""},
    {"values live at once", "", "x = x * u.yzwx + u; vec4 kept@ = x;", "x = x * kept@ + u;"},
};

static void repeat_template(buffer *out, const char *template, unsigned count)
{
    for (unsigned i = 0; *template != '\0' && i < count; i++) {
        for (const char *at = template; *at != '\0'; at++) {
            if (*at == '@')
                buffer_printf(out, "%u", i);
            else
                buffer_putc(out, *at);
        }
        buffer_putc(out, '\n');
    }
}

static buffer write_shader(bench *run, const shape *form, unsigned count)
{
    buffer text = {.memory = &run->ctx->memory};
    buffer_puts(&text, "uniform vec4 u;\nuniform sampler2D picture;\nvarying vec4 v;\n");
    repeat_template(&text, form->global, count);
    buffer_puts(&text, "void main() {\nvec4 x = v;\n");
    repeat_template(&text, form->statement, count);
    repeat_template(&text, form->later_statement, count);
    buffer_puts(&text, "gl_FragColor = x;\n}\n");
    return text;
}

typedef struct growth {
    double cold_time;
    double warm_time;
    double memory; /* 0 if the target refuses the shader */
} growth;

static growth measure_growth(const buffer sizes[2], const char *target_name)
{
    const char *path = "growth.frag";
    const char *options[] = {"target", target_name, NULL};
    double warm[2] = {INFINITY, INFINITY};
    double cold[2] = {INFINITY, INFINITY};
    double bytes[2];
    for (unsigned i = 0; i < 2 * REPEATS; i++) {
        unsigned size = i % 2;
        compile_cost cost = measure_compile(options, path, &sizes[size]);
        shale_destroy(cost.job);
        if (cost.output_bytes == 0)
            return (growth){0};
        warm[size] = fmin(warm[size], cost.milliseconds);

        cold_cost fresh = measure_cold_compile(options, path, &sizes[size]);
        cold[size] = fmin(cold[size], fresh.milliseconds);
        bytes[size] = (double)fresh.touched_bytes;
    }
    return (growth){cold[1] / cold[0], warm[1] / warm[0], bytes[1] / bytes[0]};
}

static const char *const targets[] = {"mali-450", "spirv", "vec4", "tgsi", "arb"};

static void put_heading(buffer *out)
{
    buffer_puts(out, "\n\n| Shape |");
    for (size_t t = 0; t < COUNT_OF(targets); t++)
        buffer_printf(out, " %s |", targets[t]);
    buffer_puts(out, "\n|---|--:|--:|--:|--:|--:|\n");
}

static void put_row(bench *run, const shape *form, buffer *cold, buffer *warm)
{
    buffer sizes[] = {write_shader(run, form, SMALL_COUNT),
                      write_shader(run, form, 10 * SMALL_COUNT)};
    buffer_printf(cold, "| %s |", form->name);
    buffer_printf(warm, "| %s |", form->name);
    for (size_t t = 0; t < COUNT_OF(targets); t++) {
        growth found = measure_growth(sizes, targets[t]);
        if (found.memory == 0) {
            buffer_puts(cold, " refused |");
            buffer_puts(warm, " refused |");
        } else {
            buffer_printf(cold, " %.1f / %.1f |", found.cold_time, found.memory);
            buffer_printf(warm, " %.1f |", found.warm_time);
        }
    }
    buffer_putc(cold, '\n');
    buffer_putc(warm, '\n');
}

void bench_growth(bench *run)
{
    /* As the command does, so that the larger size too finds its pages ready. */
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);

    buffer *cold = &run->notes;
    buffer_printf(
        cold,
        "\nGrowth of time / memory, from %d repeats of a shape to ten times as many:", SMALL_COUNT);
    put_heading(cold);
    buffer warm = {.memory = cold->memory};
    buffer_puts(&warm, "\nGrowth of time when the pages are ready:");
    put_heading(&warm);
    for (const shape *form = shapes; form < shapes + COUNT_OF(shapes); form++)
        put_row(run, form, cold, &warm);
    buffer_puts(cold, buffer_string(&warm));
}
