/* The IR packs and unpacks halves through numbers of 16 bits, which a device may lack. Every device
 * has PackHalf2x16 and UnpackHalf2x16, so those are found again here, and so are casts
 * between a word and two halves. Declared in writer.h. */
#include "target/spirv/writer.h"

/* The source of a scalar that this opcode makes from that kind, or IR_NONE. */
static ir_value made_from(ir_value scalar, ir_op op, ir_kind kind)
{
    if (!scalar.def || scalar.def->op != op || ir_kind_of(scalar.def->sources[0]) != kind)
        return IR_NONE;
    return spv_lanes_of(ir_lane(scalar.def->sources[0], ir_def_lane(scalar, 0))).scalars[0];
}

static ir_value shifted_by_half(ir_value scalar, ir_op shift)
{
    ir_value word = made_from(scalar, shift, IR_I32);
    if (!word.def)
        return IR_NONE;
    ir_value distance =
        spv_lanes_of(ir_lane(scalar.def->sources[1], ir_def_lane(scalar, 0))).scalars[0];
    return ir_is_constant(distance) && ir_constant_bits(distance, 0) == 16 ? word : IR_NONE;
}

/* The half that a word holds, with zeros above it; or the float that this half is made from. */
static ir_value packed_float(ir_value word)
{
    ir_value half = made_from(made_from(word, OP_u2u, IR_I16), OP_as_integer, IR_F16);
    ir_value single = made_from(half, OP_f2f, IR_F32);
    return single.def ? single : half;
}

/* For one lane of a packing: its low float, and any high one. For one of an unpacking: its word,
 * and the same again if the high half is meant. */
static bool find_halves(const ir_instr *instr, unsigned lane, ir_value *first, ir_value *second)
{
    ir_value result = ir_lane(ir_result((ir_instr *)instr), lane);
    if (ir_kind_is_float(instr->kind)) {
        ir_value half = instr->op == OP_f2f ? made_from(result, OP_f2f, IR_F16) : result;
        *first = made_from(made_from(half, OP_as_float, IR_I16), OP_u2u, IR_I32);
        *second = shifted_by_half(*first, OP_ushr);
        *first = second->def ? *second : *first;
        return first->def != NULL;
    }
    if (instr->op == OP_u2u) {
        *first = packed_float(result);
        *second = IR_NONE;
        return first->def != NULL;
    }
    for (unsigned i = 0; i < 2; i++) {
        *first = packed_float(spv_lanes_of(ir_lane(instr->sources[i], lane)).scalars[0]);
        *second = packed_float(shifted_by_half(
            spv_lanes_of(ir_lane(instr->sources[1 - i], lane)).scalars[0], OP_ishl));
        if (first->def && second->def && first->def->kind == second->def->kind)
            return true;
    }
    return false;
}

/* A `vec` that stands in no function, and only says which scalars are needed. */
static ir_value loose_vector(spv_writer *w, const ir_value *scalars, unsigned count)
{
    ir_instr *vec = ARENA_NEW(w->m->memory, ir_instr);
    vec->op = OP_vec;
    vec->lanes = (uint8_t)count;
    vec->sources = arena_copy(w->m->memory, scalars, count * sizeof *scalars);
    return ir_result(vec);
}

const spv_form *spv_fuse_halves(spv_writer *w, const ir_instr *instr)
{
    ir_value firsts[IR_MAX_LANES];
    ir_value seconds[IR_MAX_LANES];
    if (ir_kind_bits(instr->kind) != (instr->op == OP_as_float ? 16 : 32))
        return NULL;
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        if (!find_halves(instr, lane, &firsts[lane], &seconds[lane]))
            return NULL;
        seconds[lane] = seconds[lane].def ? seconds[lane] : firsts[lane];
    }

    spv_form *form = ARENA_NEW(w->m->memory, spv_form);
    form->op = ir_kind_is_float(instr->kind) ? GLSLstd450UnpackHalf2x16 : GLSLstd450PackHalf2x16;
    form->is_extended = true;
    form->count = 2;
    form->operands[0] = loose_vector(w, firsts, instr->lanes);
    form->operands[1] = loose_vector(w, seconds, instr->lanes);
    return form;
}

/* A pair of halves only needs a cast. */
static spv_id convert_pair(spv_writer *w, ir_kind kind, spv_id type, uint32_t function,
                           spv_id operand)
{
    if (kind == IR_F16) {
        w->computed_kinds |= BIT(kind);
        return spv_pure(w, SpvOpBitcast, SPV_LIST(type, operand));
    }
    spv_id set = spv_import_glsl(w->m);
    return spv_pure(w, SpvOpExtInst, SPV_LIST(type, set, function, operand));
}

spv_value spv_write_halves(spv_writer *w, const ir_instr *instr, const spv_form *form)
{
    ir_base base = spv_unsigned_base(instr->kind);
    spv_id scalar = spv_vector_type(w, base, 1);
    uint32_t operands[1 + IR_MAX_LANES] = {spv_vector_type(w, base, instr->lanes)};
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        spv_lanes pair = {.count = 2};
        find_halves(instr, lane, &pair.scalars[0], &pair.scalars[1]);
        bool has_high = pair.scalars[1].def != NULL;
        if (ir_kind_is_float(instr->kind)) {
            spv_id word = spv_operand(w, pair.scalars[0], IR_UINT);
            spv_id both = convert_pair(w, instr->kind, spv_vector_type(w, base, 2), form->op, word);
            operands[1 + lane] =
                spv_pure(w, SpvOpCompositeExtract, SPV_LIST(scalar, both, has_high));
            continue;
        }
        ir_kind kind = ir_kind_of(pair.scalars[0]);
        if (!has_high)
            pair.scalars[1] = ir_constant(w->shader, kind, 1, &(uint64_t){0});
        operands[1 + lane] =
            convert_pair(w, kind, scalar, form->op, spv_gather(w, &pair, spv_signed_base(kind)));
    }
    if (instr->lanes == 1)
        return (spv_value){operands[1], base};
    return (spv_value){spv_pure(w, SpvOpCompositeConstruct, operands, 1U + instr->lanes), base};
}
