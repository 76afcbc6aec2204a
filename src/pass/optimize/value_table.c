#include "pass/optimize/value_table.h"

value_table value_table_new(arena *memory, uint32_t expected_count)
{
    uint32_t bucket_count = UINT32_C(2) << highest_bit(expected_count | 16);
    value_table table = {.memory = memory, .bucket_mask = bucket_count - 1};
    table.buckets = ARENA_ARRAY(memory, uint32_t, bucket_count);
    VEC_RESERVE(memory, &table.entries, expected_count);
    return table;
}

void value_table_open_scope(value_table *table)
{
    VEC_PUSH(table->memory, &table->entries, (value_entry){0});
}

void value_table_close_scope(value_table *table)
{
    for (value_entry entry = VEC_POP(&table->entries); entry.instr;
         entry = VEC_POP(&table->entries))
        table->buckets[entry.hash & table->bucket_mask] = entry.next;
}

/* A sum, so that the order of operands that commute does not count. Addresses steer only where an
 * entry is kept, never what is found. */
static uint32_t hash_instr(const ir_instr *instr)
{
    uint64_t hash = instr->op;
    if (ir_ops[instr->op].payload == IR_PAYLOAD_IO)
        hash += (uint64_t)instr->io.slot << 8;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        uint64_t source =
            hash_word(0, pointer_key(instr->sources[i].def) << 8 | instr->sources[i].swizzle);
        hash += source ^ source >> 29;
    }
    return (uint32_t)(hash_word(0, hash) >> 32);
}

static bool same_payload(const ir_instr *a, const ir_instr *b)
{
    switch (ir_ops[a->op].payload) {
    case IR_PAYLOAD_IMMEDIATE:
        return a->immediate == b->immediate;
    case IR_PAYLOAD_REF:
        return a->ref.type == b->ref.type;
    case IR_PAYLOAD_IO:
        return a->io.slot == b->io.slot && a->io.slot_count == b->io.slot_count &&
               a->io.component == b->io.component && a->io.variable == b->io.variable;
    case IR_PAYLOAD_TEXTURE:
        return a->texture.roles == b->texture.roles && a->texture.unit == b->texture.unit &&
               a->texture.detail == b->texture.detail &&
               memcmp(&a->texture.shape, &b->texture.shape, sizeof(ir_shape)) == 0;
    default:
        return true;
    }
}

static bool computes_same(const ir_instr *a, const ir_instr *b)
{
    if (a->op != b->op || a->kind != b->kind || a->lanes != b->lanes ||
        a->source_count != b->source_count || !same_payload(a, b))
        return false;

    bool is_swapped = ir_has(a, IR_OP_COMMUTES) && ir_same_value(a->sources[0], b->sources[1]) &&
                      ir_same_value(a->sources[1], b->sources[0]);
    for (uint32_t i = is_swapped ? 2 : 0; i < a->source_count; i++) {
        if (!ir_same_value(a->sources[i], b->sources[i]))
            return false;
    }
    return true;
}

ir_instr *value_table_find_or_add(value_table *table, ir_instr *instr)
{
    uint32_t hash = hash_instr(instr);
    uint32_t *bucket = &table->buckets[hash & table->bucket_mask];
    for (uint32_t link = *bucket; link != 0; link = table->entries.items[link - 1].next) {
        const value_entry *entry = &table->entries.items[link - 1];
        if (entry->hash == hash && computes_same(entry->instr, instr))
            return entry->instr;
    }
    VEC_PUSH(table->memory, &table->entries, (value_entry){instr, hash, *bucket});
    *bucket = table->entries.count;
    return NULL;
}
