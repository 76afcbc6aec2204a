/* Finds the large local arrays that are tables of constants. They are placed after the code, where
 * all lanes read them, and their stores are dropped.
 *
 * A local is a table if each of its scalars is only ever given one constant. Where and when does
 * not matter, since a load that comes before the store may give anything. */
#include "target/amd/abi.h"

enum {
    MAX_TABLE_WORDS = 1 << 16 /* of all the tables of a stage */
};

typedef struct candidate {
    uint64_t *scalars; /* null until the first store */
    bool *is_set;
    bool varies;
} candidate;

/* The first scalar that a reference leads to. False if an index is not a constant. */
static bool find_scalar(const ir_instr *ref, uint32_t *scalar)
{
    for (; ref->op == OP_deref; ref = ref->sources[0].def) {
        const ir_type *whole = ref->sources[0].def->ref.type;
        ir_value index = ref->sources[1];
        if (!ir_is_constant(index) || ir_constant_bits(index, 0) >= whole->length)
            return false;
        *scalar += ir_part_first_scalar(whole, (uint32_t)ir_constant_bits(index, 0));
    }
    return true;
}

static void note_store(arena *memory, candidate *table, const ir_instr *store)
{
    const ir_instr *ref = store->sources[0].def;
    ir_value value = store->sources[1];
    uint32_t count = ref->ref.variable->type->scalars;
    uint32_t first = 0;
    table->varies |= count > MAX_TABLE_WORDS || !ir_is_constant(value) || !find_scalar(ref, &first);
    if (table->varies)
        return;

    if (!table->scalars) {
        table->scalars = ARENA_ARRAY(memory, uint64_t, count);
        table->is_set = ARENA_ARRAY(memory, bool, count);
    }
    for (unsigned mask = store->immediate; mask; mask &= mask - 1) {
        uint32_t scalar = first + lowest_bit(mask);
        uint64_t bits = ir_constant_bits(value, lowest_bit(mask));

        /* As in any variable, a half lies in its word as a float. */
        if (ir_kind_of(value) == IR_F16)
            bits = ir_encode_float(IR_F32, ir_decode_float(IR_F16, bits));
        table->varies |= table->is_set[scalar] && table->scalars[scalar] != bits;
        table->scalars[scalar] = bits;
        table->is_set[scalar] = true;
    }
}

static void place_table(arena *memory, amd_stage_plan *stage, const ir_variable *local,
                        const uint64_t *scalars)
{
    uint32_t width = amd_scalar_words(local->type);
    uint32_t words = local->type->scalars * width;
    if (stage->tables.count + words > MAX_TABLE_WORDS)
        return;

    stage->variables[local->id].is_table = true;
    stage->variables[local->id].offset_bytes = 4 * stage->tables.count;
    for (uint32_t i = 0; i < words; i++)
        VEC_PUSH(memory, &stage->tables, (uint32_t)(scalars[i / width] >> 32 * (i % width)));
}

void amd_place_tables(context *ctx, amd_stage_plan *stage)
{
    const ir_function *function = stage->shader->entry;
    arena_mark mark = arena_save(&ctx->scratch);
    candidate *candidates = ARENA_ARRAY(&ctx->scratch, candidate, stage->shader->variable_count);
    IR_FOR_EACH(instr, function) {
        const ir_ref *ref = instr->op == OP_store ? &instr->sources[0].def->ref : NULL;
        if (ref && ref->mode == IR_MODE_LOCAL)
            note_store(&ctx->scratch, &candidates[ref->variable->id], instr);
    }
    for (uint32_t i = 0; i < function->locals.count; i++) {
        const ir_variable *local = function->locals.items[i];
        const candidate *table = &candidates[local->id];
        if (table->scalars && !table->varies)
            place_table(&ctx->memory, stage, local, table->scalars);
    }
    arena_restore(&ctx->scratch, mark);
}
