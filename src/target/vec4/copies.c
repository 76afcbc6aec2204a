/* The copies that planning could not avoid. Channels that come from one register share a MOV. */
#include "base/number.h"
#include "target/vec4/select.h"

static bool lies_at(const selector *s, operand from, const home *to, unsigned channel)
{
    const ir_instr *def = from.value.def;
    if (def->op == OP_undef)
        return !to->phi;
    if (vec4_is_read_in_place(s, def) || from.negates || from.is_absolute ||
        vec4_is_indirect(to->reg.index))
        return false;
    const home *at = &node_of(s, def)->home;
    return at->reg.file == to->reg.file && at->reg.index.offset == to->reg.index.offset &&
           (at->mask & BIT(channel)) && at->lanes[channel] == ir_def_lane(from.value, 0);
}

static bool is_same_source(const vec4_source *a, const vec4_source *b)
{
    return a->reg.file == b->reg.file && a->reg.has_dimension == b->reg.has_dimension &&
           a->is_absolute == b->is_absolute &&
           memcmp(&a->reg.index, &b->reg.index, sizeof a->reg.index) == 0 &&
           memcmp(&a->reg.dimension, &b->reg.dimension, sizeof a->reg.dimension) == 0;
}

static uint32_t constant_word(operand from)
{
    uint32_t word = ir_is_constant(from.value) ? (uint32_t)ir_constant_bits(from.value, 0) : 0;
    if (ir_kind_of(from.value) == IR_B1)
        return word ? UINT32_MAX : 0;
    return (from.is_absolute ? word & ~BIT(31) : word) ^ (from.negates ? BIT(31) : 0);
}

/* SWZ can give zero and one too. Returns the channels of `constants` that it took. */
static unsigned extend_swizzle(vec4_source *source, const uint32_t words[4], unsigned constants)
{
    for (unsigned left = constants; left; left &= left - 1) {
        if (words[lowest_bit(left)] != 0 && words[lowest_bit(left)] != float_to_bits(1))
            return 0;
    }
    for (unsigned left = constants; left; left &= left - 1) {
        source->swizzle[lowest_bit(left)] = words[lowest_bit(left)] ? VEC4_ONE : VEC4_ZERO;
        source->negated &= (uint8_t)~BIT(lowest_bit(left));
    }
    return constants;
}

/* `parts` has a scalar for each channel of the home's mask. */
static void emit_channels(selector *s, const home *to, const operand parts[4])
{
    bool has_swz = !speaks(s->be, VEC4_TGSI);
    vec4_source sources[4];
    uint32_t words[4] = {0};
    unsigned constants = 0;
    unsigned pending = 0;
    bool is_float = true;
    FOR_EACH_BIT(channel, to->mask) {
        if (lies_at(s, parts[channel], to, channel))
            continue;
        if (ir_has(parts[channel].value.def, IR_OP_FLOATS)) {
            words[channel] = constant_word(parts[channel]);
            is_float &= ir_kind_of(parts[channel].value) == IR_F32;
            constants |= BIT(channel);
        } else {
            sources[channel] = vec4_read_lane(s, parts[channel], 0);
            pending |= BIT(channel);
        }
    }

    while (pending) {
        vec4_source merged = sources[lowest_bit(pending)];
        unsigned mask = 0;
        for (unsigned left = pending; left; left &= left - 1) {
            const vec4_source *part = &sources[lowest_bit(left)];
            if (!is_same_source(part, &merged) || (!has_swz && part->negated != merged.negated))
                continue;
            merged.swizzle[lowest_bit(left)] = part->swizzle[0];
            merged.negated ^= (uint8_t)((merged.negated ^ part->negated) & BIT(lowest_bit(left)));
            mask |= BIT(lowest_bit(left));
        }
        pending &= ~mask;
        mask |= has_swz ? extend_swizzle(&merged, words, constants) : 0;
        constants &= ~mask;
        vec4_emit_op(s, VEC4_MOV, to->reg, mask, &merged);
    }
    if (constants)
        vec4_emit_op(s, VEC4_MOV, to->reg, constants,
                     (vec4_source[]){vec4_read_words(s, words, constants, is_float)});
}

static void copy_to_home(selector *s, const home *to, ir_value value)
{
    operand parts[4];
    for (unsigned mask = to->mask; mask; mask &= mask - 1)
        parts[lowest_bit(mask)] =
            vec4_find_operand(s, ir_lane(value, to->lanes[lowest_bit(mask)]), 'u');
    emit_channels(s, to, parts);
}

static home home_at(vec4_register reg, unsigned first, unsigned mask)
{
    home at = {.reg = reg, .mask = (uint8_t)(mask << first), .block = ANY_BLOCK};
    for (unsigned channel = first; channel < 4; channel++)
        at.lanes[channel] = (uint8_t)(channel - first);
    return at;
}

void vec4_emit_copy(selector *s, vec4_register to, unsigned first, ir_value value, unsigned mask)
{
    if (!is_wide(ir_kind_of(value))) {
        home at = home_at(to, first, mask);
        copy_to_home(s, &at, value);
        return;
    }
    for (mask &= ir_lane_mask(value.lanes); mask; mask &= mask - 1) {
        unsigned channel = first + 2 * lowest_bit(mask);
        vec4_register half = to;
        half.index.offset += (int32_t)(channel / 4);
        vec4_emit_op(
            s, VEC4_MOV, half, 3U << channel % 4,
            (vec4_source[]){vec4_read_lane(s, vec4_find_operand(s, value, 'i'), lowest_bit(mask))});
    }
}

home vec4_home_of_store(const ir_instr *store)
{
    home output =
        home_at(vec4_reg(VEC4_FILE_OUT, store->io.slot), store->io.component, store->io.mask);
    output.is_write_only = true;
    return output;
}

void vec4_emit_slot_store(selector *s, const ir_instr *store)
{
    vec4_emit_copy(s, vec4_slot_register(s, store), store->io.component, store->sources[0],
                   store->io.mask);
}

void vec4_emit_vec(selector *s, const ir_instr *instr)
{
    const home *to = &node_of(s, instr)->home;
    operand parts[4];
    FOR_EACH_BIT(channel, to->mask) {
        if (is_wide(instr->kind))
            vec4_emit_copy(s, to->reg, 2 * channel, instr->sources[channel], 1);
        else
            parts[channel] = vec4_find_operand(s, instr->sources[to->lanes[channel]], 'u');
    }
    if (!is_wide(instr->kind))
        emit_channels(s, to, parts);
}

/* Whether a copy to another of the loop's phis may change it first. */
static bool is_endangered(const selector *s, ir_value value, const ir_instr *phi)
{
    const ir_instr *def = vec4_find_operand(s, value, 'u').value.def;
    if (vec4_is_read_in_place(s, def))
        return def->source_count > 0;
    return def->op == OP_phi && def->phi.join == phi->phi.join &&
           (def != phi || is_wide(def->kind));
}

void vec4_emit_edge(selector *s, const ir_instr *edge)
{
    const ir_join *join = ir_edge_join(edge);
    bool repeats = edge->op == OP_continue || edge->op == OP_end_loop;
    vec4_register *spares = ARENA_ARRAY(&s->be->ctx->scratch, vec4_register, edge->source_count);
    for (uint32_t i = 0; i < edge->source_count && repeats; i++) {
        if (is_endangered(s, edge->sources[i], join->phis.items[i])) {
            spares[i] = vec4_new_temporary(s, 2);
            vec4_emit_copy(s, spares[i], 0, edge->sources[i], ir_lane_mask(edge->sources[i].lanes));
        }
    }

    for (uint32_t i = 0; i < edge->source_count; i++) {
        const ir_instr *phi = join->phis.items[i];
        home to = node_of(s, phi)->home;

        /* Even an undefined first value is written, so that the register is kept from there. */
        to.phi = edge->op == OP_loop ? phi : NULL;
        unsigned channels = ir_lane_mask(is_wide(phi->kind) ? 2U * phi->lanes : phi->lanes);
        if (spares[i].file == VEC4_FILE_NULL && is_wide(phi->kind))
            vec4_emit_copy(s, to.reg, 0, edge->sources[i], to.mask);
        else if (spares[i].file == VEC4_FILE_NULL)
            copy_to_home(s, &to, edge->sources[i]);
        for (; channels && spares[i].file != VEC4_FILE_NULL; channels >>= 4) {
            vec4_emit_op(s, VEC4_MOV, to.reg, channels & 15, (vec4_source[]){vec4_read(spares[i])});
            to.reg.index.offset++;
            spares[i].index.offset++;
        }
    }
}
