/* Turns each copy into a load and a store for each of its vectors. The two sides have one type, so
 * they are either the same memory or apart, and the order does not matter. */
#include "pass/pass.h"

static void copy_vectors(ir_builder *b, ir_value to, ir_value from)
{
    const ir_type *type = to.def->ref.type;
    if (ir_type_is_value(type)) {
        ir_store(b, to, ir_load(b, from));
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
