/* The schedule of a vertex program: what each unit and port does in each instruction, which is
 * called a cycle until it is encoded. Scheduling and register allocation are one job. */
#ifndef SHALE_TARGET_MALI_GP_SCHEDULE_H
#define SHALE_TARGET_MALI_GP_SCHEDULE_H

#include "target/mali/backend.h"
#include "target/mali/gp/graph.h"
#include "target/mali/gp/isa.h"

/* Rows, as ports and stores name them. A register's row is ROW_REGISTER plus its number. */
enum {
    ROW_FREE = 0,
    ROW_REGISTER = 1 << 4,
    ROW_ATTRIBUTE = 1 << 5,
    ROW_OUTPUT = 1 << 6,
    ROW_MEMORY = 1 << 7, /* the one in address register 0 */
    ROW_NUMBER = (1 << 4) - 1,
};

/* The same for the load from memory. */
enum {
    LOAD_FREE = 0,
    LOAD_ROW = (1 << 9) - 1,
    LOAD_ADDRESS_SHIFT = 9, /* two bits for an address register, or 0 */
    LOAD_MEMORY = 1 << 11,
    LOAD_CONSTANTS = 1 << 12, /* any row that has the cycle's constants */
};

/* What is taken in a cycle. The rest of the cycle counts only as far as this says, so an attempt is
 * undone by restoring these few bytes. */
typedef struct gp_claims {
    uint8_t units;  /* a bit for each gp_unit */
    uint8_t add_op; /* gp_add_op, if an adder is taken */
    uint8_t mul_op; /* gp_mul_op */
    uint8_t port0;
    uint8_t port1;
    uint8_t constant_count;
    uint16_t load;
} gp_claims;

typedef struct gp_work {
    gp_id result; /* the node whose value the unit gives, or 0 for a step on the way to one */
    uint8_t a, b; /* gp_operand */
    uint8_t negations;
    uint8_t op; /* of the pass or complex unit */
} gp_work;

typedef struct gp_cycle {
    gp_work work[GP_UNIT_NONE];
    gp_id constants[4];
    uint8_t stored_lanes; /* a mask */
    uint8_t stored_units[4];
    uint8_t store_rows[2];
} gp_cycle;

/* Where a node's value can be fetched from, if anywhere. */
typedef enum gp_home {
    HOME_NONE,
    HOME_PORT, /* a register or an attribute */
    HOME_MEMORY,
    HOME_CONSTANT,
} gp_home;

typedef struct gp_placement {
    int32_t time;       /* the cycle in which the node starts */
    int32_t earliest;   /* and the first in which it could */
    int32_t last_copy;  /* no unit gives the value later than this */
    int32_t home_from;  /* the first cycle that may fetch it */
    int32_t last_fetch; /* negative if there was none */
    uint32_t uses_left; /* in this block */
    uint32_t rank;
    uint16_t row; /* of its home, as a port or the load names it */
    uint8_t lane;
    uint8_t home;        /* gp_home */
    uint8_t waiting;     /* sources still to be placed */
    uint8_t spare_relay; /* a bit for the unit that relays it in this cycle, perhaps needlessly */
    bool owns_register;  /* which is free again after its last use */
    bool is_placed;
} gp_placement;

typedef struct gp_schedule {
    gp_claims *claims;
    gp_cycle *cycles;
    uint32_t length;
    uint32_t *block_starts;   /* with the length after the last */
    gp_placement *placements; /* by node */
    source_loc failure;       /* where registers ran out */
} gp_schedule;

typedef enum gp_order {
    ORDER_CRITICAL_PATH,
    ORDER_SOURCE,
    ORDER_DEPTH_FIRST,
} gp_order;

typedef struct gp_strategy {
    gp_order order;
    uint32_t live_limit; /* with so many values waiting, only the next node in order may add one */
} gp_strategy;

/* schedule.c. Returns false if the registers do not suffice. */
bool gp_schedule_graph(const gp_graph *graph, gp_strategy strategy, gp_schedule *schedule);

/* emit.c. Adds what the end of a program needs, which may lengthen it by an instruction. */
void gp_close_schedule(const gp_graph *graph, gp_schedule *schedule);

/* Fills in all but the statistics. The constants follow `first_constant_row`. */
void gp_emit(const gp_graph *graph, const gp_schedule *schedule, uint32_t first_constant_row,
             mali_gp_code *code);

/* dump.c */
void gp_dump_nodes(const gp_graph *graph, buffer *out);
void gp_dump_schedule(const gp_graph *graph, const gp_schedule *schedule, buffer *out);
void gp_dump_allocation(const gp_graph *graph, const gp_schedule *schedule, buffer *out);

#endif
