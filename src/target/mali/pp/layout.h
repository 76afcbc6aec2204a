/* The bits of an instruction. Each field's layout is a table of member, first bit and width, which
 * the encoder and the decoder both expand. */
#ifndef SHALE_TARGET_MALI_PP_LAYOUT_H
#define SHALE_TARGET_MALI_PP_LAYOUT_H

#include "target/mali/pp/isa.h"

#define CONTROL(FIELD)                                                                             \
    FIELD(links->length, 0, 5)                                                                     \
    FIELD(instr->stops, 5, 1)                                                                      \
    FIELD(instr->syncs, 6, 1)                                                                      \
    FIELD(instr->fields, 7, 12)                                                                    \
    FIELD(links->next_length, 19, 6)                                                               \
    FIELD(links->prefetches, 25, 1)

#define VECTOR_OPERAND(FIELD, operand, first)                                                      \
    FIELD((operand).reg, first, 4)                                                                 \
    FIELD((operand).swizzle, (first) + 4, 8)                                                       \
    FIELD((operand).absolute, (first) + 12, 1)                                                     \
    FIELD((operand).negates, (first) + 13, 1)

#define SCALAR_OPERAND(FIELD, operand, first, modifiers)                                           \
    FIELD((operand).swizzle, first, 2)                                                             \
    FIELD((operand).reg, (first) + 2, 4)                                                           \
    FIELD((operand).absolute, modifiers, 1)                                                        \
    FIELD((operand).negates, (modifiers) + 1, 1)

#define VECTOR_UNIT(FIELD)                                                                         \
    VECTOR_OPERAND(FIELD, unit->a, 0)                                                              \
    VECTOR_OPERAND(FIELD, unit->b, 14)                                                             \
    FIELD(unit->destination, 28, 4)                                                                \
    FIELD(unit->mask, 32, 4)                                                                       \
    FIELD(unit->modifier, 36, 2)                                                                   \
    FIELD(unit->op, 38, 5)                                                                         \
    FIELD(unit->chains, 43, 1)

#define SCALAR_UNIT(FIELD)                                                                         \
    SCALAR_OPERAND(FIELD, unit->a, 0, 6)                                                           \
    SCALAR_OPERAND(FIELD, unit->b, 8, 14)                                                          \
    FIELD(lane, 16, 2)                                                                             \
    FIELD(unit->destination, 18, 4)                                                                \
    FIELD(writes, 22, 1)                                                                           \
    FIELD(unit->modifier, 23, 2)                                                                   \
    FIELD(unit->op, 25, 5)                                                                         \
    FIELD(unit->chains, 30, 1)

#define COMBINE_SCALAR(FIELD)                                                                      \
    FIELD(unit->op, 2, 4)                                                                          \
    SCALAR_OPERAND(FIELD, unit->a, 16, 14)                                                         \
    FIELD(unit->modifier, 22, 2)                                                                   \
    FIELD(lane, 24, 2)

#define COMBINE_ATAN_START(FIELD)                                                                  \
    FIELD(unit->op, 2, 4)                                                                          \
    SCALAR_OPERAND(FIELD, unit->b, 8, 6)                                                           \
    SCALAR_OPERAND(FIELD, unit->a, 16, 14)                                                         \
    FIELD(unit->mask, 22, 4)

#define COMBINE_ATAN_FINISH(FIELD)                                                                 \
    FIELD(unit->b.swizzle, 2, 8)                                                                   \
    FIELD(unit->b.reg, 10, 4)                                                                      \
    FIELD(lane, 24, 2)

#define COMBINE_MULTIPLY(FIELD)                                                                    \
    FIELD(unit->b.swizzle, 2, 8)                                                                   \
    FIELD(unit->b.reg, 10, 4)                                                                      \
    SCALAR_OPERAND(FIELD, unit->a, 16, 14)                                                         \
    FIELD(unit->mask, 22, 4)

#define COMBINE(FIELD)                                                                             \
    FIELD(unit->form, 0, 2)                                                                        \
    FIELD(unit->destination, 26, 4)                                                                \
    if (unit->form == PP_COMBINE_SCALAR) {                                                         \
        COMBINE_SCALAR(FIELD)                                                                      \
    } else if (unit->form == PP_COMBINE_ATAN_START) {                                              \
        COMBINE_ATAN_START(FIELD)                                                                  \
    } else if (unit->form == PP_COMBINE_ATAN_FINISH) {                                             \
        COMBINE_ATAN_FINISH(FIELD)                                                                 \
    } else {                                                                                       \
        COMBINE_MULTIPLY(FIELD)                                                                    \
    }

#define VARYING(FIELD)                                                                             \
    FIELD(unit->source, 0, 4)                                                                      \
    FIELD(unit->destination, 24, 4)                                                                \
    FIELD(unit->mask, 28, 4)

#define VARYING_LOAD(FIELD)                                                                        \
    FIELD(width, 5, 2)                                                                             \
    FIELD(index_reg, 10, 4)                                                                        \
    FIELD(index_lane, 16, 2)                                                                       \
    FIELD(offset, 18, 6)

#define VARYING_REGISTER(FIELD)                                                                    \
    FIELD(normalizes, 6, 1)                                                                        \
    FIELD(unit->operand.reg, 10, 4)                                                                \
    FIELD(unit->operand.negates, 14, 1)                                                            \
    FIELD(unit->operand.absolute, 15, 1)                                                           \
    FIELD(unit->operand.swizzle, 16, 8)

#define SAMPLER(FIELD)                                                                             \
    FIELD(unit->lod, 0, 6)                                                                         \
    FIELD(unit->index, 6, 6)                                                                       \
    FIELD(unit->lod_is_explicit, 17, 1)                                                            \
    FIELD(unit->has_lod, 18, 1)                                                                    \
    FIELD(type, 24, 5)                                                                             \
    FIELD(unit->is_indexed, 29, 1)                                                                 \
    FIELD(unit->number, 30, 12)

/* Of the load and store fields. */
#define ADDRESS(FIELD)                                                                             \
    FIELD(width, 10, 2)                                                                            \
    FIELD(address->index, 18, 6)                                                                   \
    FIELD(address->is_indexed, 24, 1)                                                              \
    FIELD(offset, 25, 16)

/* The low bits of the branch field. The other 32 hold the distance and the target's length. */
#define BRANCH(FIELD)                                                                              \
    FIELD(unit->b, 4, 6)                                                                           \
    FIELD(unit->a, 10, 6)                                                                          \
    FIELD(unit->condition, 16, 3)

#define SAMPLER_PATTERN (UINT64_C(0x39001) << 42)

enum {
    CUBE_SAMPLER = 31,
    STACK_SPACE = 3,
    READ_COLOR_PATTERN = 15 | 1 << 11,
    READ_DEPTH_PATTERN = 14 | 1 << 11,
    DISCARD_PATTERN = 0x7f0003,
    BRANCH_LOW_BITS = 41,
    DISTANCE_BITS = 27,
};

extern const uint8_t pp_field_bits[PP_FIELD_COUNT];

/* What ties an instruction to the others. */
typedef struct linkage {
    uint32_t start; /* in words */
    unsigned length;
    unsigned next_length;
    bool prefetches;
    int32_t distance;
    unsigned target_length;
} linkage;

#endif
