/* An `invariant` output gets the same bits in every program that computes it alike, whatever else
 * those programs do. Each random expression is compiled alone, and again among other uses of its
 * parts, behind a call, and in a branch. */
#include "random/dice.h"
#include "random/rig.h"
#include "support/unit.h"

enum {
    EXPRESSIONS = 60
};

typedef struct expression_writer {
    arena *memory;
    dice dice;
    buffer parts; /* statements that use each subexpression once more */
} expression_writer;

/* The shapes that inexact rules and the back ends like to rewrite. */
static const char *random_expression(expression_writer *w, unsigned depth)
{
    static const char *const leaves[] = {"a", "b", "u", "a.wzyx", "vec4(b.y)", "vec4(0.3)"};
    static const char *const shapes[] = {
        "(@ + @)",           "(@ * @ + @)",         "((@ * 0.3) * 1.7)",
        "((@ + 0.1) + 0.7)", "(@ / sqrt(@))",       "(1.0 / sqrt(@))",
        "pow(@, vec4(2.0))", "exp2(log2(@))",       "mix(@, @, u.x)",
        "(m * @)",           "vec4(dot(@, @))",     "normalize(@)",
        "(@ / 3.0)",         "(@ * u.x + @ * u.x)", "(@ + @ + @ + @)",
        "(@ * u.y * u.z)",
    };
    if (depth == 0)
        return leaves[roll(&w->dice, COUNT_OF(leaves))];

    buffer text = {.memory = w->memory};
    for (const char *c = shapes[roll(&w->dice, COUNT_OF(shapes))]; *c; c++) {
        if (*c == '@')
            buffer_puts(&text, random_expression(w, roll(&w->dice, depth)));
        else
            buffer_putc(&text, *c);
    }
    if (one_in(&w->dice, 2))
        buffer_printf(&w->parts, "other += %s;\n", buffer_string(&text));
    return buffer_string(&text);
}

static rig_results run(context *ctx, const char *target_name, const char *qualifier,
                       const char *value, const char *body)
{
    const char *script =
        arena_printf(&ctx->memory,
                     "[require]\nGLSL >= 1.20\n[vertex shader]\n#version 120\n%s\n"
                     "attribute vec4 a, b;\nuniform vec4 u;\nuniform mat4 m;\nvarying vec4 other;\n"
                     "#define VALUE %s\nvec4 compute() { return VALUE; }\n"
                     "void main() {\nother = b;\n%s\n}\n"
                     "[fragment shader]\n#version 120\nvarying vec4 other;\n"
                     "void main() { gl_FragColor = other; }\n",
                     qualifier, value, body);
    rig loaded = rig_load(ctx, script, (rig_setup){.target = target_name, .optimizes = true});
    return rig_run(&loaded, (rig_inputs){.seed = 1});
}

static bool have_same_positions(const rig_results *a, const rig_results *b)
{
    for (unsigned i = 0; i < 4 * RIG_VERTICES; i++) {
        if (a->positions[i / 4][i % 4] != b->positions[i / 4][i % 4])
            return false;
    }
    return true;
}

static void check_target(context *ctx, const char *target_name)
{
    static const char invariant[] = "invariant gl_Position;";
    static const char alone[] = "gl_Position = VALUE;";
    unsigned changed_without = 0;
    for (unsigned seed = 0; seed < EXPRESSIONS; seed++) {
        expression_writer w = {&ctx->memory, seed_dice(seed), {.memory = &ctx->memory}};
        const char *value = random_expression(&w, 3);
        const char *parts = buffer_string(&w.parts);
        const char *bodies[] = {
            arena_printf(&ctx->memory, "%sgl_Position = VALUE;", parts),
            arena_printf(&ctx->memory, "gl_Position = compute();\n%s", parts),
            "vec4 t = a;\nif (u.w > 0.0) t = VALUE; else other = u;\ngl_Position = t;",
        };

        rig_results expected = run(ctx, target_name, invariant, value, alone);
        for (size_t i = 0; i < COUNT_OF(bodies); i++) {
            rig_results got = run(ctx, target_name, invariant, value, bodies[i]);
            if (!have_same_positions(&expected, &got))
                fail_at(ctx, NO_LOC, "on %s, %s changes in:\n%s", target_name, value, bodies[i]);
        }
        rig_results unqualified = run(ctx, target_name, "", value, alone);
        changed_without += !have_same_positions(&expected, &unqualified);
    }

    /* Otherwise these expressions would prove nothing. */
    assert_true(changed_without > 0);
}

static void holds_on_the_interpreter(context *ctx, void *unused)
{
    (void)unused;
    check_target(ctx, "ir");
}

static void holds_on_mali(context *ctx, void *unused)
{
    (void)unused;
    check_target(ctx, "mali-450");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(holds_on_the_interpreter),
        CONTEXT_TEST(holds_on_mali),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
