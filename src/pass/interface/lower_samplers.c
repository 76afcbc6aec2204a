/* Turns the reference to a sampler or an image, which may lie in arrays and structures, into the
 * number of a unit. A run-time index becomes a source that is added to it. */
#include "pass/interface/slots.h"
#include "pass/interface/texture.h"

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    const slot_table *table = data;
    if (!has_role(instr, IR_ROLE_TEXTURE) || has_role(instr, IR_ROLE_SAMPLER))
        return false;

    texture_parts parts = take_apart(instr);
    slot_address address = find_slot(b, *table, parts.roles[IR_ROLE_TEXTURE].def);
    parts.texture.unit = address.first.slot;
    parts.roles[IR_ROLE_TEXTURE] = IR_NONE;
    parts.roles[IR_ROLE_UNIT] = address.index;
    return rewrite_texture(b, instr, &parts);
}

bool lower_samplers(ir_shader *shader, pass_args args)
{
    slot_table table = slot_table_of(shader, args);
    return ir_rewrite_ops(shader, IR_TEXTURE_OPS, lower, &table);
}
