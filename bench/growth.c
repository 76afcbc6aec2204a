/* How time and memory grow when a fragment shader of one shape becomes ten times the size. */
#include "measure.h"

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
    double time;
    double memory; /* 0 if the target refuses the shader */
} growth;

static growth measure_growth(const buffer sizes[2], const char *target_name)
{
    const char *path = "growth.frag";
    const char *options[] = {"target", target_name, NULL};
    double least[2] = {INFINITY, INFINITY};
    for (unsigned i = 0; i < 2 * REPEATS; i++) {
        compile_cost cost = measure_compile(options, path, &sizes[i % 2]);
        shale_destroy(cost.job);
        if (cost.output_bytes == 0)
            return (growth){0};
        least[i % 2] = fmin(least[i % 2], cost.milliseconds);
    }
    return (growth){least[1] / least[0], (double)measure_memory(options, path, &sizes[1]) /
                                             (double)measure_memory(options, path, &sizes[0])};
}

void bench_growth(bench *run)
{
    static const char *const targets[] = {"mali-450", "spirv", "vec4", "tgsi", "arb"};
    buffer *out = &run->notes;
    buffer_printf(
        out,
        "\nGrowth of time / memory, from %d repeats of a shape to ten times as many:\n\n| Shape |",
        SMALL_COUNT);
    for (size_t t = 0; t < COUNT_OF(targets); t++)
        buffer_printf(out, " %s |", targets[t]);
    buffer_puts(out, "\n|---|--:|--:|--:|--:|--:|\n");

    for (const shape *form = shapes; form < shapes + COUNT_OF(shapes); form++) {
        buffer_printf(out, "| %s |", form->name);
        buffer sizes[] = {write_shader(run, form, SMALL_COUNT),
                          write_shader(run, form, 10 * SMALL_COUNT)};
        for (size_t t = 0; t < COUNT_OF(targets); t++) {
            growth found = measure_growth(sizes, targets[t]);
            if (found.memory == 0)
                buffer_puts(out, " refused |");
            else
                buffer_printf(out, " %.1f / %.1f |", found.time, found.memory);
        }
        buffer_putc(out, '\n');
    }
}
