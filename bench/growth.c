/* How time and memory grow when a fragment shader of one shape becomes ten times the size. */
#include "measure.h"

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

static compile_cost measure_shape(bench *run, const shape *form, const char *target_name,
                                  unsigned count)
{
    buffer text = {.memory = &run->ctx->memory};
    buffer_puts(&text, "uniform vec4 u;\nuniform sampler2D picture;\nvarying vec4 v;\n");
    repeat_template(&text, form->global, count);
    buffer_puts(&text, "void main() {\nvec4 x = v;\n");
    repeat_template(&text, form->statement, count);
    repeat_template(&text, form->later_statement, count);
    buffer_puts(&text, "gl_FragColor = x;\n}\n");

    compile_cost cost = measure_compile((const char *[]){"target", target_name, NULL},
                                        "growth.frag", &text, REPEATS);
    shale_destroy(cost.job);
    return cost;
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
        for (size_t t = 0; t < COUNT_OF(targets); t++) {
            compile_cost small = measure_shape(run, form, targets[t], SMALL_COUNT);
            compile_cost large = measure_shape(run, form, targets[t], 10 * SMALL_COUNT);
            if (large.output_bytes == 0)
                buffer_puts(out, " refused |");
            else
                buffer_printf(out, " %.1f / %.1f |", large.milliseconds / small.milliseconds,
                              (double)large.peak_bytes / (double)small.peak_bytes);
        }
        buffer_putc(out, '\n');
    }
}
