/* The sweep from the start: arithmetic and control flow. */
#include "target/vec4/select.h"

static unsigned operand_count(const node *planned)
{
    return (unsigned)strlen(vec4_source_types(planned->op));
}

static void emit_planned(selector *s, const node *planned, vec4_register to, unsigned mask,
                         const vec4_source *sources)
{
    vec4_instr *instr = vec4_emit_op(s, planned->op, to, mask, sources);
    instr->saturates = planned->saturates;
    instr->is_precise = s->is_precise && speaks(s->be, VEC4_TGSI);
}

/* Once for each distinct source channel. */
static void emit_scalars(selector *s, const node *planned)
{
    const home *to = &planned->home;
    for (unsigned pending = to->mask; pending;) {
        unsigned lane = to->lanes[lowest_bit(pending)];
        vec4_source sources[VEC4_MAX_SOURCES];
        unsigned mask = pending;
        for (unsigned i = 0; i < operand_count(planned); i++) {
            ir_value value = planned->operands[i].value;
            sources[i] = vec4_read_lane(s, planned->operands[i], lane);
            for (unsigned left = pending; left; left &= left - 1) {
                if (ir_def_lane(value, to->lanes[lowest_bit(left)]) != ir_def_lane(value, lane))
                    mask &= ~BIT(lowest_bit(left));
            }
        }
        pending &= ~mask;

        /* Only some channels of the result have the low half. */
        vec4_register result = planned->op == VEC4_UP2H ? vec4_new_temporary(s, 1) : to->reg;
        emit_planned(s, planned, result, planned->op == VEC4_UP2H ? 1 : mask, sources);
        if (planned->op == VEC4_UP2H)
            vec4_emit_op(s, VEC4_MOV, to->reg, mask,
                         (vec4_source[]){vec4_splat(vec4_read(result), 0)});
    }
}

/* With 64 bits on either side, lanes go one at a time, which every reader of TGSI takes. */
static void emit_wide(selector *s, const ir_instr *instr, const node *planned)
{
    const home *to = &planned->home;
    FOR_EACH_BIT(channel, to->mask) {
        vec4_source sources[VEC4_MAX_SOURCES];
        for (unsigned i = 0; i < VEC4_MAX_SOURCES && planned->operands[i].value.def; i++)
            sources[i] = vec4_read_lane(s, planned->operands[i], to->lanes[channel]);

        if (!is_wide(instr->kind)) {
            if (planned->op == VEC4_MOV)
                sources[0] = vec4_splat(sources[0], instr->op == OP_high_32);
            emit_planned(s, planned, to->reg, BIT(channel), sources);
            continue;
        }
        vec4_register half = to->reg;
        half.index.offset += (int32_t)(channel / 2);
        unsigned low = BIT(channel % 2 * 2);
        emit_planned(s, planned, half, instr->op == OP_pack_64 ? low : 3 * low, sources);
        if (instr->op == OP_pack_64)
            emit_planned(s, planned, half, 2 * low, sources + 1);
    }
}

static void emit_arithmetic(selector *s, const ir_instr *instr, const node *planned)
{
    vec4_form form = vec4_ops[planned->op].form;
    if (is_wide(instr->kind) || is_wide(ir_kind_of(planned->operands[0].value))) {
        emit_wide(s, instr, planned);
        return;
    }
    if (form == VEC4_FORM_SCALAR || planned->op == VEC4_PK2H || planned->op == VEC4_UP2H) {
        emit_scalars(s, planned);
        return;
    }

    const home *to = &planned->home;
    vec4_source sources[VEC4_MAX_SOURCES];
    for (unsigned i = 0; i < operand_count(planned); i++) {
        operand from = planned->operands[i];
        sources[i] = form == VEC4_FORM_LANEWISE
                         ? vec4_read_lanes(s, from, to->lanes, to->mask)
                         : vec4_read_lanes(s, from, (const uint8_t[]){0, 1, 2, 3},
                                           ir_lane_mask(from.value.lanes));
    }
    emit_planned(s, planned, to->reg, to->mask, sources);
}

static void emit_slot_load(selector *s, const ir_instr *load)
{
    const home *to = &node_of(s, load)->home;
    vec4_source source = vec4_read(vec4_slot_register(s, load));
    if (!is_wide(load->kind)) {
        for (unsigned channel = 0; channel < 4; channel++)
            source.swizzle[channel] =
                (uint8_t)(load->io.component + (to->mask & BIT(channel) ? to->lanes[channel] : 0));
        vec4_emit_op(s, VEC4_MOV, to->reg, to->mask, &source);
        return;
    }

    vec4_register half = to->reg;
    for (unsigned channel = 0; channel < 4 && load->io.component > 0; channel++)
        source.swizzle[channel] = (uint8_t)(2 + channel % 2);
    for (unsigned channels = ir_lane_mask(2U * load->lanes); channels; channels >>= 4) {
        vec4_emit_op(s, VEC4_MOV, half, channels & 15, &source);
        half.index.offset++;
        source.reg.index.offset++;
    }
}

static void emit_marker(selector *s, vec4_op op, const vec4_source *condition)
{
    vec4_emit_op(s, op, (vec4_register){0}, 0, condition);
}

static bool follows_jump(const ir_instr *instr)
{
    return ir_has(instr->previous, IR_OP_JUMPS);
}

static void emit_control(selector *s, const ir_instr *instr)
{
    vec4_program *code = s->be->code;
    if (speaks(s->be, VEC4_ARB))
        vec4_refuse(s->be, instr->loc, "a branch that cannot be flattened");
    if (ir_has(instr, IR_OP_EDGE) && !follows_jump(instr))
        vec4_emit_edge(s, instr);

    switch (instr->op) {
    case OP_if: {
        bool is_float = ir_kind_of(instr->sources[0]) == IR_F32;
        emit_marker(s, is_float ? VEC4_IF : VEC4_UIF,
                    (vec4_source[]){vec4_read_value(s, instr->sources[0], is_float ? 'f' : 'i')});
        break;
    }
    case OP_else:
        emit_marker(s, VEC4_ELSE, NULL);
        break;
    case OP_end_if:
        if (VEC_LAST(&code->instrs).op == VEC4_ELSE)
            VEC_LAST(&code->instrs).op = VEC4_ENDIF;
        else
            emit_marker(s, VEC4_ENDIF, NULL);
        break;
    case OP_loop:
        emit_marker(s, VEC4_BGNLOOP, NULL);
        s->weight *= MAX(instr->construct->trip_count, 1);
        break;
    case OP_end_loop:
        s->weight /= MAX(instr->construct->trip_count, 1);
        emit_marker(s, VEC4_ENDLOOP, NULL);
        break;
    default:
        emit_marker(s, instr->op == OP_break ? VEC4_BRK : VEC4_CONT, NULL);
        break;
    }
}

void vec4_select(backend *be)
{
    ir_function *function = be->shader->entry;
    selector s = {
        .be = be, .nodes = ARENA_ARRAY(&be->ctx->scratch, node, function->id_count), .weight = 1};
    vec4_plan_selection(&s);

    IR_FOR_EACH(instr, function) {
        const node *planned = node_of(&s, instr);
        s.loc = instr->loc;
        s.is_precise = instr->flags & IR_EXACT;
        if (ir_has(instr, IR_OP_CONTROL))
            emit_control(&s, instr);
        else if (instr->op == OP_store_output || instr->op == OP_store_scratch)
            vec4_emit_slot_store(&s, instr);
        else if (planned->home.mask == 0 && !ir_has(instr, IR_OP_EFFECT))
            continue;
        else if (planned->op != VEC4_OP_COUNT)
            emit_arithmetic(&s, instr, planned);
        else if (instr->op == OP_vec)
            vec4_emit_vec(&s, instr);
        else if (instr->op == OP_load_scratch || planned->is_copied)
            emit_slot_load(&s, instr);
        else
            vec4_emit_resource_instr(&s, instr);
    }
    s.loc = NO_LOC;
    emit_marker(&s, VEC4_END, NULL);
}
