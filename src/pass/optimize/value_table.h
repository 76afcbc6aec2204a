/* The pure instructions that are in scope, found by what they compute. */
#ifndef SHALE_PASS_OPTIMIZE_VALUE_TABLE_H
#define SHALE_PASS_OPTIMIZE_VALUE_TABLE_H

#include "ir/shader.h"

typedef struct value_entry {
    ir_instr *instr; /* null for the start of a scope */
    uint32_t hash;
    uint32_t next; /* in its bucket: an index plus 1, or 0 */
} value_entry;

typedef struct value_table {
    arena *memory;
    VEC(value_entry) entries;
    uint32_t *buckets;
    uint32_t bucket_mask;
} value_table;

value_table value_table_new(arena *memory, uint32_t expected_count);
void value_table_open_scope(value_table *table);
void value_table_close_scope(value_table *table);

/* An earlier instruction that computes the same, or else null, after adding this one. */
ir_instr *value_table_find_or_add(value_table *table, ir_instr *instr);

#endif
