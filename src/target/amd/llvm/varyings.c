/* Loads of inputs and stores to outputs, word by word. Attributes and a fragment's inputs are not
 * in memory, so a run-time index chooses among all that it can reach. Outputs other than a patch's
 * are only noted here: they are written when the vertex or the fragment is complete. */
#include "target/amd/llvm/writer.h"

void fetch_attributes(writer *w)
{
    FOR_EACH_BIT(location, w->binary->vs.input_mask) {
        bool steps_by_instance = w->plan->compiled->options.instance_rate_inputs & BIT(location);
        term index = steps_by_instance ? ll_add(w, "%instance_id", "%draw1")
                                       : ll_add(w, "%vertex_id", "%draw0");
        term descriptor =
            load_constant(w, "<4 x i32>", "%vertex_buffers", ll_number(w, 16 * location));
        w->attributes[location] =
            ll_instruction(w,
                           "call <4 x float> @llvm.amdgcn.struct.buffer.load.format(<4 x i32> %s, "
                           "i32 %s, i32 0, i32 0, i32 0)",
                           descriptor, index);
    }
}

static uint32_t word_of(const writer *w, const variable_access *access, uint32_t scalar)
{
    const uint16_t *words = w->stage->variables[access->variable->id].words;
    return words ? words[scalar] : AMD_NO_WORD;
}

/* One word of a scalar, of an input that is not in memory. */
static term choose_word(writer *w, const ir_instr *instr, const variable_access *access,
                        uint32_t depth, uint32_t scalar, unsigned half)
{
    if (depth == access->indexed.count) {
        uint32_t word = word_of(w, access, scalar);
        if (word == AMD_NO_WORD || !(w->stage->read[(word + half) / 4] & BIT((word + half) % 4)))
            return "0";
        word += half;
        if (w->stage->shader->stage == IR_STAGE_FRAGMENT)
            return as_word(w, interpolate(w, instr, access->flags, word));
        return as_word(w, take_element(w, "float", 4, w->attributes[word / 4], word % 4));
    }

    const ir_instr *deref = access->indexed.items[depth];
    term index = integer_of(w, deref->sources[1], 0);
    term chosen = choose_word(w, instr, access, depth + 1, scalar, half);
    for (uint32_t i = 1; i < deref->sources[0].def->ref.type->length; i++) {
        term other =
            choose_word(w, instr, access, depth + 1, scalar + i * deref->ref.type->scalars, half);
        chosen =
            ll_select(w, IR_I32, ll_instruction(w, "icmp eq i32 %s, %u", index, i), other, chosen);
    }
    return chosen;
}

/* What the run-time indices add in memory, where the elements of an array are evenly spaced. */
static term indexed_words(writer *w, const variable_access *access)
{
    term sum = NULL;
    uint32_t first = word_of(w, access, access->scalar);
    for (uint32_t i = 0; first != AMD_NO_WORD && i < access->indexed.count; i++) {
        const ir_instr *deref = access->indexed.items[i];
        if (deref->sources[0].def->ref.type->length < 2)
            continue;
        uint32_t stride = word_of(w, access, access->scalar + deref->ref.type->scalars) - first;
        sum = ll_add(w, sum, ll_scale(w, clamped_index(w, deref), stride));
    }
    return sum;
}

static void load(writer *w, const ir_instr *instr, const variable_access *access)
{
    ir_stage stage = w->stage->shader->stage;
    bool is_in_memory = stage != IR_STAGE_VERTEX && stage != IR_STAGE_FRAGMENT;
    term more_words = is_in_memory ? indexed_words(w, access) : NULL;
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        uint32_t word = word_of(w, access, access->scalar + lane);
        term words[2] = {"0", "0"};
        for (unsigned half = 0; half < (ir_kind_bits((ir_kind)instr->kind) == 64 ? 2U : 1U);
             half++) {
            if (!is_in_memory)
                words[half] = choose_word(w, instr, access, 0, access->scalar + lane, half);
            else if (word < 4 * AMD_RING_SLOTS)
                words[half] = load_vertex_word(w, access, word + half, more_words);
        }
        w->values[instr->id][lane] = join_words(w, (ir_kind)instr->kind, words);
    }
}

static void store(writer *w, const ir_instr *instr, const variable_access *access)
{
    ir_value value = instr->sources[1];
    bool is_signed = instr->sources[0].def->ref.type->base == IR_INT16;
    term more_words = indexed_words(w, access);
    FOR_EACH_BIT(lane, instr->immediate) {
        uint32_t word = word_of(w, access, access->scalar + lane);
        if (word == AMD_NO_WORD)
            continue;
        term words[2];
        unsigned count =
            split_words(w, ir_kind_of(value), is_signed, lane_of(w, value, lane), words);
        for (unsigned half = 0; half < count; half++) {
            if (w->stage->shader->stage == IR_STAGE_TESS_CONTROL)
                store_patch_word(w, access, word + half, more_words, words[half]);
            else
                w->outputs[word + half] = words[half];
        }
    }
}

void write_varying_access(writer *w, const ir_instr *instr)
{
    variable_access access = trace_access(w, instr->sources[0].def);
    if (instr->op == OP_store)
        store(w, instr, &access);
    else if (instr->op == OP_array_length)
        w->values[instr->id][0] = ll_number(w, instr->sources[0].def->ref.type->length);
    else
        load(w, instr, &access);
}
