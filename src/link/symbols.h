/* Variables taken apart into symbols, and the tests of sameness that linking needs. */
#ifndef SHALE_LINK_SYMBOLS_H
#define SHALE_LINK_SYMBOLS_H

#include "link/program.h"

enum {
    /* The qualifiers that varyings must agree in to share a slot, or to stand in for each other. */
    INTERPOLATION_FLAGS = IR_FLAT | IR_NOPERSPECTIVE | IR_CENTROID | IR_PER_SAMPLE
};

/* Appends the symbols of one variable, with a place in its stage alone. */
void append_symbols(arena *memory, symbol_list *list, const ir_shader *shader,
                    ir_variable *variable);

/* Those of every variable of a mode. */
symbol_list list_symbols(arena *memory, const ir_shader *shader, ir_mode mode);

static inline bool is_block_variable(const ir_variable *variable)
{
    return ir_type_without_arrays(variable->type)->is_block;
}

/* The name by which stages match a variable: a block goes by the name of its type. */
const char *interface_name(const ir_variable *variable);

/* Whether both state the layout, and not alike. */
bool layout_differs(const ir_qualifiers *a, const ir_qualifiers *b, ir_layout layout);

/* Null if two stages' types are the same; otherwise a phrase that says how they differ. */
const char *type_difference(context *ctx, const ir_type *here, const ir_type *there);

/* Reports that `here` and `there`, which should agree, differ as the phrase says. */
void report_mismatch(context *ctx, const char *what, const ir_variable *here,
                     const ir_variable *there, ir_stage other_stage, const char *difference);

/* Which rules apply: those of the newest stage. IR that is not from GLSL has version 0. */
typedef struct link_rules {
    uint32_t version;
    bool is_es;
    bool is_vulkan;
} link_rules;

/* Whether the rules are GLSL's, and older than the given version of their own language. */
static inline bool rules_precede(link_rules rules, uint32_t desktop, uint32_t es)
{
    return rules.version > 0 && rules.version < (rules.is_es ? es : desktop);
}

/* The steps of link_interfaces(), each in the file of its subject. */
void check_stages(const program *linked, link_rules rules);
void check_locations(const ir_shader *shader, const symbol_list *symbols, ir_mode mode,
                     link_rules rules);
void check_resources(const program *linked, link_rules rules);
void check_feedback(const ir_shader *shader);
void link_uniforms(program *linked, link_rules rules);
void list_added_uniforms(program *linked);

/* Appends the varyings between two stages, either of which may be null. With no rules, it pairs
 * them and checks nothing. */
void link_varyings(program *linked, const ir_shader *producer, const ir_shader *consumer,
                   const link_rules *rules);

#endif
