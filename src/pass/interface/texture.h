/* A texture instruction taken apart, for the passes that change one. */
#ifndef SHALE_PASS_INTERFACE_TEXTURE_H
#define SHALE_PASS_INTERFACE_TEXTURE_H

#include "pass/pass.h"

typedef struct texture_parts {
    ir_texture texture;
    ir_value roles[IR_ROLE_COUNT];
    unsigned lanes;
} texture_parts;

static inline bool has_role(const ir_instr *instr, ir_role role)
{
    return ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE && (instr->texture.roles & BIT(role));
}

static inline texture_parts take_apart(const ir_instr *instr)
{
    texture_parts parts = {.texture = instr->texture, .lanes = instr->lanes};
    ir_texture_sources(instr, parts.roles);
    return parts;
}

/* A new instruction with the opcode and kind of `model`. */
static inline ir_value put_together(ir_builder *b, const ir_instr *model,
                                    const texture_parts *parts)
{
    return ir_result(ir_emit_texture(b, (ir_op)model->op, (ir_kind)model->kind, parts->lanes,
                                     parts->texture, parts->roles));
}

/* The last line of a rewriter. */
static inline bool rewrite_texture(ir_builder *b, ir_instr *instr, const texture_parts *parts)
{
    ir_value result = put_together(b, instr, parts);
    if (instr->kind != IR_NO_VALUE)
        return ir_rewrite_to(b, instr, result);
    ir_remove(b->function, instr);
    return true;
}

#endif
