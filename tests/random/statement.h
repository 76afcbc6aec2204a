/* Random statements. See script.h. */
#ifndef SHALE_TESTS_RANDOM_STATEMENT_H
#define SHALE_TESTS_RANDOM_STATEMENT_H

#include "random/generator.h"

enum {
    MAX_PARAMETERS = 3,
    SUM_BITS = 6,
};

typedef enum direction {
    DIRECTION_IN,
    DIRECTION_INOUT,
    DIRECTION_OUT
} direction;

/* Its parameters and its result are in SMALL_RANGE. */
typedef struct function {
    const char *name;
    const ir_type *result;
    unsigned parameter_count;
    const ir_type *parameters[MAX_PARAMETERS];
    direction directions[MAX_PARAMETERS];
} function;

typedef struct writer {
    generator g;
    unsigned name_count;
    const ir_type *record;
    node *commands;
    VEC(variable) varyings;
    VEC(node *) varying_declarations;

    VEC(function) functions;
    const ir_type *result; /* of the function being written; null in main */
    const char *finish;    /* what main does before it returns */
    unsigned statements_left;
    unsigned loop_depth;
    unsigned nesting;
    bool may_break;
    bool is_terse;    /* its bodies are short, as those that get flattened and unrolled are */
    bool is_straight; /* the stage has no control flow */
} writer;

node *new_list(writer *w);
node *optional(node *n);
const char *new_name(writer *w, char letter);
const char *type_name(writer *w, const ir_type *type);
void declare(writer *w, const char *name, const ir_type *type, range within, bool is_writable);
const ir_type *random_value_type(writer *w);
const ir_type *random_type(writer *w);

/* Stirs the lowest bits of a value into the sum. */
node *observe(writer *w, node *value);
void observe_variables(writer *w, node *list, uint32_t first);

node *random_declaration(writer *w, const ir_type *type);
node *random_block(writer *w, unsigned length);

#endif
