/* The interpreter on lowered IR, which no script on the `ir` target reaches. */
#include "run/ir/interpreter.h"

#include "base/number.h"
#include "support/unit.h"

static ir_instr *add_slot_access(ir_function *function, ir_op op, ir_io io, ir_value first,
                                 ir_value second)
{
    ir_instr *instr = ir_new_instr(function, op, (first.def ? 1U : 0) + (second.def ? 1U : 0));
    const ir_value sources[] = {first, second};
    for (uint32_t i = 0; i < instr->source_count && i < COUNT_OF(sources); i++)
        instr->sources[i] = sources[i];
    if (!ir_op_has(op, IR_OP_EFFECT)) {
        instr->kind = IR_F32;
        instr->lanes = 1;
    }
    instr->io = io;
    ir_insert_before(&function->end, instr);
    return instr;
}

/* output[1].z = scratch = uniforms[2 + input.y].w, with an index that is a float. */
static void slots_take_an_index_and_clamp_it(context *ctx, void *unused)
{
    (void)unused;
    ir_shader *shader = ir_new_shader(ctx, IR_STAGE_VERTEX);
    ir_function *f = shader->entry = ir_add_function(shader, "main");
    ir_io one = {.slot_count = 1, .mask = 1};
    ir_instr *index = add_slot_access(f, OP_load_input, (ir_io){.slot_count = 1, .component = 1},
                                      IR_NONE, IR_NONE);
    ir_instr *value =
        add_slot_access(f, OP_load_uniform, (ir_io){.slot = 2, .slot_count = 3, .component = 3},
                        ir_result(index), IR_NONE);
    add_slot_access(f, OP_store_scratch, one, ir_result(value), IR_NONE);
    value = add_slot_access(f, OP_load_scratch, one, IR_NONE, IR_NONE);
    add_slot_access(f, OP_store_output, (ir_io){NULL, 1, 1, 2, 1}, ir_result(value), IR_NONE);

    static const float indices[] = {0, 1, 2, 50, -1};
    static const uint64_t expected[] = {102, 103, 104, 104, 102};
    interpreter *code = interpreter_new(ctx, shader, COUNT_OF(indices));
    for (uint32_t i = 0; i < COUNT_OF(indices); i++) {
        interpreter_slot(code, SLOTS_INPUT, 0, i)[1] = float_to_bits(indices[i]);
        interpreter_slot(code, SLOTS_UNIFORM, i, 0)[3] = 100 + i;
    }
    assert_null(interpreter_slot(code, SLOTS_UNIFORM, 5, 0));

    interpreter_run(code, &(interpreter_host){0}, COUNT_OF(indices), NULL);
    for (uint32_t i = 0; i < COUNT_OF(indices); i++)
        assert_int_equal(interpreter_slot(code, SLOTS_OUTPUT, 1, i)[2], expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(slots_take_an_index_and_clamp_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
