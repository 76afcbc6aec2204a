/* What the parts of the scheduler share.
 *
 * It fills one cycle at a time, but the two before stay open: a result is forwarded for two cycles,
 * so only then is it known whether it must be stored, or whether a later operand needs a move. */
#ifndef SHALE_TARGET_MALI_GP_SCHEDULER_H
#define SHALE_TARGET_MALI_GP_SCHEDULER_H

#include "target/mali/gp/schedule.h"

enum {
    ADDERS = 1 << GP_UNIT_ADD0 | 1 << GP_UNIT_ADD1,
    MULTIPLIERS = 1 << GP_UNIT_MUL0 | 1 << GP_UNIT_MUL1,
    PASS_UNIT = 1 << GP_UNIT_PASS,
    COMPLEX_UNIT = 1 << GP_UNIT_COMPLEX,
    ALL_UNITS = ADDERS | MULTIPLIERS | PASS_UNIT | COMPLEX_UNIT,

    FORWARDING = 2,                /* cycles for which a result can be read */
    REACH_BEHIND = FORWARDING + 1, /* a move that far back may claim port 0 in the cycle before */
    REACH_AHEAD = 4,
    RELEASE_DELAY = 4,
    ADDRESS_REGISTERS = 4,
};

typedef struct gp_scheduler {
    const gp_graph *graph;
    const gp_node *nodes;
    gp_placement *placements;
    gp_claims *claims; /* both have empty cycles before the first and after `now` */
    gp_cycle *cycles;
    uint32_t capacity;
    int32_t now;
    int32_t block_start; /* nothing is forwarded from before it */

    /* A bit for each lane of each register. Those that are let go wait until no open cycle can
     * still be reading them. */
    uint64_t free_registers;
    uint64_t released_registers[RELEASE_DELAY];
    unsigned last_stored_row;

    int32_t address_free_from[ADDRESS_REGISTERS];
    gp_id saved_row;          /* the source of the latest SAVE's address */
    int32_t saves_done_from;  /* when all that was saved can be loaded */
    int32_t block_loads_from; /* the same, for the blocks before this one */
} gp_scheduler;

typedef struct gp_checkpoint {
    gp_claims claims[REACH_BEHIND + 1 + REACH_AHEAD];
} gp_checkpoint;

static inline gp_checkpoint gp_save_claims(const gp_scheduler *s)
{
    gp_checkpoint saved;
    memcpy(&saved, &s->claims[s->now - REACH_BEHIND], sizeof saved);
    return saved;
}

static inline void gp_restore_claims(gp_scheduler *s, const gp_checkpoint *saved)
{
    memcpy(&s->claims[s->now - REACH_BEHIND], saved, sizeof *saved);
}

static inline int32_t gp_first_open_cycle(const gp_scheduler *s)
{
    return MAX(s->now - FORWARDING, s->block_start);
}

static inline void gp_assign(gp_scheduler *s, int32_t time, gp_unit unit, gp_work work)
{
    s->claims[time].units |= (uint8_t)BIT(unit);
    s->cycles[time].work[unit] = work;
    gp_placement *result = &s->placements[work.result];
    result->last_copy = MAX(result->last_copy, time);
}

/* route.c. Each gives GP_NONE or GP_UNIT_NONE if it cannot be done, and then claims nothing. */

/* The first of `units` that gives the value in that cycle. */
gp_unit gp_find_copy(const gp_scheduler *s, gp_id value, int32_t time, unsigned units);

/* The operand by which a value that is in flight reaches a cycle. */
gp_operand gp_forward(const gp_scheduler *s, gp_id value, int32_t time, bool takes_complex);

/* Any way to bring it there: also by a fetch, or by a move in an open cycle. */
gp_operand gp_route(gp_scheduler *s, gp_id value, int32_t time, bool takes_complex);

/* Copies a value with one of `units`. */
gp_unit gp_move(gp_scheduler *s, gp_id value, int32_t time, unsigned units);

/* store.c */

/* Whether that cycle can surely store so many more values in registers. */
bool gp_can_store(const gp_scheduler *s, int32_t time, unsigned count);

/* Gives a home in a register to what a unit computes. */
bool gp_store_result(gp_scheduler *s, int32_t time, gp_unit unit);

/* Places a WRITE or an OUTPUT. */
bool gp_place_store(gp_scheduler *s, gp_id id);

/* Stores what a unit gives now to a lane of the row in address register 0. */
bool gp_save_result(gp_scheduler *s, gp_unit unit, unsigned lane);

/* Frees the register of a value that is not needed any more. */
void gp_release_register(gp_scheduler *s, gp_id value);

/* place.c. Starts an operation or a branch now, if its units and operands can be had. */
bool gp_place_operation(gp_scheduler *s, gp_id id);

/* order.c. Lists a block's nodes, the most urgent first. */
void gp_order_nodes(const gp_graph *graph, const gp_block *block, gp_order order, uint32_t *scratch,
                    gp_id *ordered);

#endif
