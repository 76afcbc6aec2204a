/* What the generator's own files share. See script.h.
 *
 * C leaves the order of a call's arguments open, so no call may have two that roll the dice. */
#ifndef SHALE_TESTS_RANDOM_GENERATOR_H
#define SHALE_TESTS_RANDOM_GENERATOR_H

#include "random/dice.h"
#include "random/script.h"

#define SMALL_RANGE ((range){8, 2})
#define EXACT_STEPS 2048 /* fp16 holds every integer up to here */

typedef struct variable {
    const char *name;
    const ir_type *type;
    range range; /* of its floats; its integers have the same magnitude */
    bool is_writable;
    unsigned index_limit; /* a loop's counter that is in 0 up to, and without, this; or 0 */
} variable;

typedef struct generator {
    arena *memory;
    dice dice;
    bool is_modern;
    bool is_fragment;
    unsigned depth_limit;    /* of expressions */
    uint64_t operations;     /* a bit for those that this stage favours, so that they meet often */
    unsigned literal_odds;   /* one leaf in this many is a literal */
    VEC(variable) variables; /* those in scope */
} generator;

node *new_node(generator *g, const char *format, ...) PRINTF_LIKE(2, 3);
node *add_child(generator *g, node *parent, node *child);

static inline range range_for(const ir_type *type, range of_floats)
{
    if (type->base == IR_BOOL)
        return (range){1, 0};
    return (range){of_floats.magnitude, type->base == IR_FLOAT ? of_floats.fraction_bits : 0};
}

const char *random_number(generator *g, ir_base base, range within);

/* A scalar or vector in whatever range comes of it, and one folded into a range. */
node *random_expression(generator *g, const ir_type *type, unsigned depth);
node *fit_range(generator *g, node *value, range within);

/* `old`, changed by a sum, product or the like. */
node *random_update(generator *g, node *old);

/* A value of any type, as wide as a variable in that range may hold. */
node *random_value(generator *g, const ir_type *type, range within);

/* A scalar or vector within a variable. */
node *random_part(generator *g, const variable *whole);

/* A variable of that type, or of any if it is null. Null if none is in scope. */
const variable *random_variable(generator *g, const ir_type *type, bool must_be_writable);

#endif
