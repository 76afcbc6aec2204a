#include "pass/expand/retype.h"

#include "ir/validate.h"

static bool changes(const retyping *how, unsigned kind)
{
    return (how->kinds & BIT(kind)) != 0;
}

static ir_value to_float(ir_builder *b, ir_value value)
{
    if (value.def->op == OP_undef)
        return ir_undef(b->shader, IR_F32, value.lanes);
    return ir_convert(b, ir_kind_of(value) == IR_B1 ? OP_b2f : OP_i2f, IR_F32, value);
}

static ir_value from_float(ir_builder *b, ir_value value, ir_kind kind)
{
    if (kind == IR_B1)
        return ir_binary(b, OP_fne, value, ir_float(b, IR_F32, 0));
    return ir_convert(b, OP_f2i, kind, value);
}

/* Restores the kind of the second source: the index of a deref, or the value of a store. */
static bool convert_back(ir_builder *b, ir_instr *instr, const retyping *how, ir_kind kind)
{
    if (!changes(how, kind) || ir_kind_of(instr->sources[1]) != IR_F32)
        return false;
    instr->sources[1] = from_float(b, instr->sources[1], kind);
    return true;
}

static bool retype_phis(const ir_join *join, const retyping *how)
{
    bool changed = false;
    for (uint32_t i = 0; join && i < join->phis.count; i++) {
        ir_instr *phi = join->phis.items[i];
        if (changes(how, phi->kind)) {
            phi->kind = IR_F32;
            changed = true;
        }
    }
    return changed;
}

/* Most arithmetic takes and gives only floats, and is left as it is. */
static bool is_all_floats(const ir_instr *instr)
{
    const ir_op_info *info = &ir_ops[instr->op];
    return info->signature[0] == 'f' && info->signature[2] == 'f' && instr->op != OP_fldexp;
}

static bool retype(ir_builder *b, ir_instr *instr, void *data)
{
    const retyping *how = data;
    switch (instr->op) {
    case OP_deref:
        return convert_back(b, instr, how, IR_I32);
    case OP_store:
        return convert_back(b, instr, how, ir_base_kind(instr->sources[0].def->ref.type->base));
    case OP_load:
        return changes(how, instr->kind) &&
               ir_rewrite_to(b, instr, to_float(b, ir_load(b, instr->sources[0])));
    default:
        break;
    }

    if (ir_has(instr, IR_OP_LANEWISE) && is_all_floats(instr))
        return false;

    /* Definitions come first, so a source of the old kind is a constant or undefined. */
    bool changed = retype_phis(ir_join_after(instr), how);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (changes(how, instr->sources[i].def->kind)) {
            instr->sources[i] = to_float(b, instr->sources[i]);
            changed = true;
        }
    }
    if (ir_has(instr, IR_OP_LANEWISE) && ir_rewrite_to(b, instr, how->translate(b, instr)))
        return true;
    if (changes(how, instr->kind)) {
        instr->kind = IR_F32;
        changed = true;
    }

    /* Texture queries, atomics, votes and calls have no form in floats. */
    ir_payload payload = ir_ops[instr->op].payload;
    bool takes_any_kind = payload == IR_PAYLOAD_IO || payload == IR_PAYLOAD_CONSTRUCT;
    if (changed && !takes_any_kind && ir_find_fault(b->shader, instr)) {
        error_at(b->shader->ctx, instr->loc,
                 "'%s' needs integers or bools, and this target has only floats",
                 ir_ops[instr->op].name);
        context_refuse(b->shader->ctx);
    }
    return changed;
}

bool retype_as_floats(ir_shader *shader, retyping how)
{
    return ir_rewrite(shader, retype, &how);
}
