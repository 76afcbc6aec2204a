/* Each arithmetic expansion against libm. Given constants, an expansion folds to its own result. */
#include "pass/expand/expand.h"
#include "support/unit.h"

#include <math.h>

static double expanded(context *ctx, ir_op op, ir_kind kind, double x, double y)
{
    ir_shader *shader = ir_new_shader(ctx, IR_STAGE_VERTEX);
    shader->entry = ir_add_function(shader, "main");
    ir_builder b = ir_build_at_end(shader->entry);
    b.folds = false;
    ir_value result = ir_arithmetic(&b, op, IR_NO_VALUE,
                                    (ir_value[]){ir_float(&b, kind, x), ir_float(&b, kind, y)});
    ir_store_slot(&b, OP_store_output, (ir_io){.slot_count = 1, .mask = 1}, result, IR_NONE);

    assert_true(run_pass_with(shader, PASS_expand_arithmetic, (pass_args){.mask = UINT64_MAX}));
    ir_value stored = shader->entry->end.previous->sources[0];
    assert_true(ir_is_constant(stored));
    return ir_constant_float(stored, 0);
}

static void assert_near(ir_op op, double x, double found, double expected, double tolerance)
{
    if (!(fabs(found - expected) <= tolerance))
        fail_msg("%s(%g) is %.9g, not %.9g", ir_ops[op].name, x, found, expected);
}

static double sign(double x)
{
    return (x > 0) - (x < 0);
}

static double fraction(double x)
{
    return x - floor(x);
}

static void functions_of_one_value_are_accurate(context *ctx, void *unused)
{
    (void)unused;
    static const struct {
        ir_op op;
        double (*reference)(double);
        double from, to, tolerance;
    } cases[] = {
        {OP_fsin, sin, -8, 8, 2e-6},     {OP_fcos, cos, -8, 8, 2e-6},
        {OP_fasin, asin, -1, 1, 2e-5},   {OP_facos, acos, -1, 1, 2e-5},
        {OP_fatan, atan, -8, 8, 2e-5},   {OP_fsqrt, sqrt, 0, 4, 1e-6},
        {OP_fround, rint, -8, 8, 0},     {OP_ftrunc, trunc, -8, 8, 0},
        {OP_fceil, ceil, -8, 8, 0},      {OP_fsign, sign, -8, 8, 0},
        {OP_ffract, fraction, -8, 8, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int step = 0; step <= 128; step++) {
            double x = cases[i].from + (cases[i].to - cases[i].from) * step / 128;
            assert_near(cases[i].op, x, expanded(ctx, cases[i].op, IR_F32, x, 0),
                        cases[i].reference(x), cases[i].tolerance);
        }
    }
}

static void arctangent_is_right_in_every_quadrant_and_at_any_size(context *ctx, void *unused)
{
    (void)unused;
    static const double values[] = {-60000, -3, -1, -0x1p-10, 0, 0x1p-10, 0.5, 1, 60000};
    for (size_t i = 0; i < COUNT_OF(values) * COUNT_OF(values); i++) {
        double y = values[i / COUNT_OF(values)];
        double x = values[i % COUNT_OF(values)];
        if (x == 0 && y == 0)
            continue;
        assert_near(OP_fatan2, y, expanded(ctx, OP_fatan2, IR_F32, y, x), atan2(y, x), 2e-5);
        assert_near(OP_fatan2, y, expanded(ctx, OP_fatan2, IR_F16, y, x), atan2(y, x), 4e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(functions_of_one_value_are_accurate),
        CONTEXT_TEST(arctangent_is_right_in_every_quadrant_and_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
