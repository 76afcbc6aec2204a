/* From checked trees to IR.
 *
 * A scalar, vector or matrix is lowered to an operand of SSA values; anything larger stays in
 * memory, and is lowered to a reference. No phis are made: what leaves a branch goes through a
 * local. A function is lowered once something calls it. */
#ifndef SHALE_FRONT_GLSL_LOWER_LOWER_H
#define SHALE_FRONT_GLSL_LOWER_LOWER_H

#include "front/glsl/arithmetic.h"

/* The shaders of one stage, once their globals and functions have been matched. */
typedef struct glsl_stage {
    context *ctx;
    glsl_unit *const *units;
    uint32_t unit_count;
    ir_shader *shader;
    VEC(glsl_variable *) globals; /* the first declaration of each */
    VEC(glsl_function *) subroutines;
    glsl_function *main;
} glsl_stage;

/* A loop or switch that is being lowered. */
typedef struct glsl_jump_scope {
    const glsl_statement *statement;
    ir_construct *loop;
    ir_value wants_continue; /* of a switch: a local that passes a `continue` on */
    struct glsl_jump_scope *outer;
} glsl_jump_scope;

typedef struct glsl_lowering {
    context *ctx;
    const glsl_stage *stage;
    bool binds;
    bool folds;
    glsl_evaluator evaluator;
    VEC(glsl_function *) queue;      /* every function that has been called so far */
    VEC(const ir_type *) structures; /* one of each that several shaders declare alike */
    map structure_numbers;

    ir_builder b;
    uint8_t exactness; /* IR_EXACT or 0, for the function at hand */
    ir_value result;   /* where it returns its value */
    glsl_jump_scope *jumps;
} glsl_lowering;

/* What an assignment writes: all of a reference, or some lanes of a vector. */
typedef struct glsl_place {
    ir_value ref;
    uint8_t lanes; /* of a swizzle; 0 if there is none */
    uint8_t swizzle;
    ir_value lane; /* a lane that is chosen at run time, or IR_NONE */
} glsl_place;

/* ---- link.c, call_graph.c, subroutine.c ---- */

/* Each reports what does not match. The first also fills in the shader's properties. */
void glsl_link_globals(glsl_stage *stage);
void glsl_link_functions(glsl_stage *stage);

/* Whether types from different shaders are declared alike. */
bool glsl_types_match(const ir_type *a, const ir_type *b);
bool glsl_signatures_match(const glsl_function *a, const glsl_function *b);

bool glsl_implements(const glsl_function *function, const glsl_function *subroutine_type);
void glsl_number_subroutines(const glsl_stage *stage);

/* Once the globals are declared. */
void glsl_publish_subroutines(const glsl_stage *stage);

/* ---- variable.c ---- */

void glsl_declare_globals(glsl_lowering *l);

/* The one object that stands for a type in the IR. */
const ir_type *glsl_lower_type(glsl_lowering *l, const ir_type *type);

ir_value glsl_variable_ref(glsl_lowering *l, glsl_variable *variable);
ir_value glsl_temporary(glsl_lowering *l, const ir_type *type, const char *name);
ir_value glsl_constant_ref(glsl_lowering *l, const glsl_expr *expr);

/* The value that a variable has throughout, or null. */
const uint64_t *glsl_fixed_value(const glsl_lowering *l, const glsl_variable *variable);

/* Gives a local or a parameter its first value. */
void glsl_bind_variable(glsl_lowering *l, glsl_variable *variable, const glsl_operand *value);

/* ---- place.c ---- */

glsl_operand glsl_load(glsl_lowering *l, ir_value ref);
void glsl_store(glsl_lowering *l, ir_value ref, const glsl_operand *value);

glsl_place glsl_lower_place(glsl_lowering *l, const glsl_expr *expr);

/* The part of a whole vector that a place names. */
ir_value glsl_place_lanes(glsl_lowering *l, const glsl_place *place, ir_value vector);
glsl_operand glsl_load_place(glsl_lowering *l, const glsl_place *place);
void glsl_store_place(glsl_lowering *l, const glsl_place *place, const glsl_operand *value);

/* Where a value can be read. It is put in a temporary if it is nowhere yet. */
ir_value glsl_lower_ref(glsl_lowering *l, const glsl_expr *expr);

/* Evaluates an expression of any type into memory that it does not read. */
void glsl_lower_into(glsl_lowering *l, ir_value ref, const glsl_expr *expr);

/* ---- expression.c, call.c, statement.c ---- */

/* Makes the next instructions those of an expression. */
static inline ir_builder *builder_for(glsl_lowering *l, const glsl_expr *expr)
{
    bool is_relaxed = expr->precision == IR_PRECISION_LOW || expr->precision == IR_PRECISION_MEDIUM;
    l->b.loc = expr->loc;
    l->b.flags = (uint8_t)(l->exactness | (is_relaxed ? IR_RELAXED : 0) |
                           (expr->traits & TRAIT_NONUNIFORM ? IR_NONUNIFORM : 0));
    return &l->b;
}

glsl_operand glsl_lower_operand(glsl_lowering *l, const glsl_expr *expr);

/* The same for what is no matrix, and quicker. */
ir_value glsl_lower_value(glsl_lowering *l, const glsl_expr *expr);

/* Sets only the parts that the expression's type has. */
static inline void lower_parts(glsl_lowering *l, const glsl_expr *expr, glsl_operand *operand)
{
    if (ir_type_is_matrix(expr->type))
        *operand = glsl_lower_operand(l, expr);
    else
        operand->parts[0] = glsl_lower_value(l, expr);
}

/* Evaluates an expression of any type for its effects. */
void glsl_lower_effects(glsl_lowering *l, const glsl_expr *expr);

/* Returns a reference to the result, or IR_NONE if that is void. */
ir_value glsl_lower_call(glsl_lowering *l, const glsl_expr *call);
glsl_operand glsl_lower_builtin_call(glsl_lowering *l, const glsl_expr *call);

void glsl_lower_print(glsl_lowering *l, const glsl_expr *print);

/* Declares a function's IR if it has none yet, and queues its body. */
ir_function *glsl_request_function(glsl_lowering *l, glsl_function *function);
void glsl_bind_parameters(glsl_lowering *l, const glsl_function *function);

void glsl_lower_body(glsl_lowering *l, const glsl_function *function);

/* Refuses a function that has grown past the limit. */
void glsl_check_size(const glsl_lowering *l);

#endif
