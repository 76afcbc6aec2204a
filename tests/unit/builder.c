#include "ir/builder.h"
#include "support/unit.h"

static ir_builder start(context *ctx)
{
    return ir_build_at_end(ir_add_function(ir_new_shader(ctx, IR_STAGE_FRAGMENT), "main"));
}

static ir_value load_input(ir_builder *b)
{
    ir_variable *input =
        ir_add_variable(b->shader, IR_MODE_INPUT, ir_vector_type(IR_FLOAT, 4), "v");
    return ir_load(b, ir_variable_ref(input));
}

static void folds_constants(context *ctx, void *unused)
{
    (void)unused;
    ir_builder b = start(ctx);
    ir_value pair = ir_vec(&b, (ir_value[]){ir_float(&b, IR_F32, 3), ir_float(&b, IR_F32, 4)}, 2);
    ir_value length = ir_unary(&b, OP_fsqrt, ir_dot(&b, pair, pair));
    assert_true(ir_same_value(length, ir_float(&b, IR_F32, 5)));
    assert_ptr_equal(b.function->begin.next, &b.function->end);
}

static void gathers_lanes_of_one_value_without_an_instruction(context *ctx, void *unused)
{
    (void)unused;
    ir_builder b = start(ctx);
    ir_value v = load_input(&b);
    ir_value gathered = ir_vec(&b, (ir_value[]){ir_lane(v, 3), ir_lanes(v, 1, 2)}, 2);
    assert_true(ir_same_value(gathered, ir_swizzle(v, 3, IR_SWIZZLE(3, 1, 2, 0))));
}

static void settling_closes_the_gap_of_a_replaced_phi(context *ctx, void *unused)
{
    (void)unused;
    ir_builder b = start(ctx);
    ir_value v = load_input(&b);
    ir_construct *branch = ir_begin_if(&b, ir_binary(&b, OP_flt, ir_lane(v, 0), ir_lane(v, 1)));
    ir_leave(&b, branch);
    ir_value first = ir_if_phi(&b, branch, ir_lane(v, 2), ir_lane(v, 2));
    ir_value second = ir_if_phi(&b, branch, ir_lane(v, 0), ir_lane(v, 3));
    ir_value sum = ir_fadd(&b, first, second);

    ir_replace(b.function, first.def, ir_lane(v, 2));
    ir_settle(b.function);

    assert_int_equal(branch->exit.phis.count, 1);
    assert_true(ir_same_value(ir_edge_value(branch->end, second.def), ir_lane(v, 3)));
    assert_true(ir_same_value(sum.def->sources[0], ir_lane(v, 2)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(folds_constants),
        CONTEXT_TEST(gathers_lanes_of_one_value_without_an_instruction),
        CONTEXT_TEST(settling_closes_the_gap_of_a_replaced_phi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
