/* Turns each copy into a load and a store for each of its vectors. The two sides have one type, so
 * they are either the same memory or apart, and the order does not matter. */
#include "ir/formula.h"
#include "pass/pass.h"

static void copy_vectors(ir_builder *b, ir_value to, ir_value from);

/* The length is not known until the shader is specialised. */
static void copy_in_loop(ir_builder *b, ir_value to, ir_value from)
{
    ir_value length = ir_build_formula(b, to.def->ref.type->formula);
    ir_value counter = ir_variable_ref(ir_add_local(b->function, ir_scalar_type(IR_INT), "index"));
    ir_store(b, counter, ir_integer(b, IR_I32, 0));

    ir_construct *loop = ir_begin_loop(b);
    loop->hint = IR_HINT_EXPAND;
    ir_value index = ir_load(b, counter);
    ir_construct *test = ir_begin_if(b, ir_binary(b, OP_ige, index, length));
    ir_jump(b, OP_break, loop);
    ir_leave(b, test);
    ir_value element = ir_deref(b, to, index);
    copy_vectors(b, element, ir_deref(b, from, index));
    ir_store(b, counter, ir_binary(b, OP_iadd, index, ir_integer(b, IR_I32, 1)));
    ir_leave(b, loop);
}

static void copy_vectors(ir_builder *b, ir_value to, ir_value from)
{
    const ir_type *type = to.def->ref.type;
    if (ir_type_is_value(type)) {
        ir_store(b, to, ir_load(b, from));
        return;
    }
    if (type->formula) {
        copy_in_loop(b, to, from);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        ir_value to_part = ir_deref_part(b, to, i);
        copy_vectors(b, to_part, ir_deref_part(b, from, i));
    }
}

static bool lower_copy(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    copy_vectors(b, instr->sources[0], instr->sources[1]);
    ir_remove(b->function, instr);
    return true;
}

bool lower_copies(ir_shader *shader, pass_args args)
{
    (void)args;
    return ir_rewrite_ops(shader, IR_OPS(OP_copy), lower_copy, NULL);
}
