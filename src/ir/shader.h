/* Shaders, their variables and functions, and edits to a function's list. See instr.h for the shape
 * of that list. Everything lives in the context's lasting arena. */
#ifndef SHALE_IR_SHADER_H
#define SHALE_IR_SHADER_H

#include "base/context.h"
#include "base/map.h"
#include "ir/instr.h"

typedef enum ir_stage {
    IR_STAGE_VERTEX,
    IR_STAGE_TESS_CONTROL,
    IR_STAGE_TESS_EVALUATION,
    IR_STAGE_GEOMETRY,
    IR_STAGE_FRAGMENT,
    IR_STAGE_COMPUTE,
    IR_STAGE_COUNT
} ir_stage;

/* clang-format off */
/* What is declared of a whole shader. Each is 0 unless it was given. */
#define IR_PROPERTIES(X) \
    X(VERSION, version)                     /* of GLSL, whose rules then govern linking */ \
    X(IS_ES, es) \
    X(IS_VULKAN, vulkan) \
    X(LOCAL_SIZE_X, local_size_x) \
    X(LOCAL_SIZE_Y, local_size_y) \
    X(LOCAL_SIZE_Z, local_size_z) \
    X(LOCAL_SIZE_X_ID, local_size_x_id)     /* a specialisation constant's id, plus 1 */ \
    X(LOCAL_SIZE_Y_ID, local_size_y_id) \
    X(LOCAL_SIZE_Z_ID, local_size_z_id) \
    X(INPUT_PRIMITIVE, input_primitive)     /* ir_primitive */ \
    X(OUTPUT_PRIMITIVE, output_primitive) \
    X(OUTPUT_VERTICES, output_vertices)     /* of a patch; at most, of a geometry shader */ \
    X(INVOCATIONS, invocations) \
    X(SPACING, spacing)                     /* ir_spacing */ \
    X(IS_CLOCKWISE, clockwise) \
    X(POINT_MODE, point_mode) \
    X(ORIGIN_UPPER_LEFT, origin_upper_left) \
    X(PIXEL_CENTER_INTEGER, pixel_center_integer) \
    X(EARLY_FRAGMENT_TESTS, early_fragment_tests) \
    X(DEPTH_LAYOUT, depth_layout)           /* ir_depth_layout */ \
    X(BLEND_EQUATIONS, blend_equations)     /* a bit for each advanced one that it supports */ \
    X(POST_DEPTH_COVERAGE, post_depth_coverage) \
    X(INTERLOCK, interlock)                 /* ir_interlock */ \
    X(DERIVATIVE_GROUP, derivative_group)   /* ir_derivative_group */ \
    X(DEMOTES, demotes)                     /* a discarded fragment still gives derivatives */ \
    X(IS_EXTENDED, extended)                /* it may have what lower_extensions deals with */

typedef enum ir_property {
#define X(name, text) IR_PROPERTY_##name,
    IR_PROPERTIES(X)
#undef X
    IR_PROPERTY_COUNT
} ir_property;
/* clang-format on */

typedef enum ir_primitive {
    IR_PRIMITIVE_NONE,
    IR_PRIMITIVE_POINTS,
    IR_PRIMITIVE_LINES,
    IR_PRIMITIVE_LINES_ADJACENCY,
    IR_PRIMITIVE_LINE_STRIP,
    IR_PRIMITIVE_TRIANGLES,
    IR_PRIMITIVE_TRIANGLES_ADJACENCY,
    IR_PRIMITIVE_TRIANGLE_STRIP,
    IR_PRIMITIVE_QUADS,
    IR_PRIMITIVE_ISOLINES,
} ir_primitive;

typedef enum ir_spacing {
    IR_SPACING_EQUAL,
    IR_SPACING_FRACTIONAL_EVEN,
    IR_SPACING_FRACTIONAL_ODD,
} ir_spacing;

typedef enum ir_depth_layout {
    IR_DEPTH_ANY,
    IR_DEPTH_GREATER,
    IR_DEPTH_LESS,
    IR_DEPTH_UNCHANGED,
} ir_depth_layout;

typedef enum ir_interlock {
    IR_INTERLOCK_NONE,
    IR_INTERLOCK_PIXEL_ORDERED,
    IR_INTERLOCK_PIXEL_UNORDERED,
    IR_INTERLOCK_SAMPLE_ORDERED,
    IR_INTERLOCK_SAMPLE_UNORDERED,
} ir_interlock;

/* Which four invocations of a compute shader are neighbours. */
typedef enum ir_derivative_group {
    IR_GROUP_NONE,
    IR_GROUP_QUADS,
    IR_GROUP_LINEAR,
} ir_derivative_group;

/* An interface block is one variable, whose type is a block or an array of them. */
struct ir_variable {
    const char *name; /* need not be unique; empty for an anonymous block */
    const ir_type *type;
    ir_mode mode;
    uint32_t id; /* below its shader's variable_count, for side tables */
    source_loc loc;
    ir_qualifiers qualifiers;
    const uint64_t *initializer; /* type->scalars lanes, or null */
    ir_instr ref;                /* what instructions name it by */
};

typedef VEC(ir_variable *) ir_variable_list;
typedef struct ir_shader ir_shader;

/* A function returns nothing: results go through parameters that are references to the caller's
 * locals. Opaque arguments are references too. Nothing is recursive. */
struct ir_function {
    ir_shader *shader;
    const char *name; /* need not be unique */
    source_loc loc;
    VEC(ir_instr *) parameters;
    ir_variable_list locals;
    ir_instr begin; /* the two ends of the list */
    ir_instr end;
    uint32_t id_count;
    uint32_t alias_count; /* of replacements so far: until it moves, no source needs resolving */
    bool is_unsettled;    /* see ir_settle() */

    unsigned valid_analyses; /* see analysis.h */
    struct ir_analyses *analyses;
};

struct ir_shader {
    context *ctx;
    ir_stage stage;
    source_loc loc;
    uint32_t properties[IR_PROPERTY_COUNT];
    ir_variable_list variables; /* all but locals */
    uint32_t variable_count;    /* locals included */
    VEC(ir_function *) functions;
    ir_function *entry;
    VEC(source_loc) numbered_places; /* where each instruction is, in a source that numbers them */
    buffer *trace; /* if not null, it gets the IR after each pass that changes it */

    /* Equal constants are one object, so that values compare by address. */
    VEC(ir_instr *) constants;
    map constant_numbers;
    ir_instr *undefs[IR_KIND_COUNT];

    bool has_made[IR_OP_COUNT]; /* by opcode: a pass need not look for one that was never made */
};

/* The list mostly follows the order of memory. A large shader does not fit in the caches, and a
 * walk would wait for each link, so it asks early for what lies some instructions on. */
static inline ir_instr *ir_step_to(ir_instr *instr, int direction)
{
    enum {
        DISTANCE_BYTES = 1024,
        LINE_BYTES = 64,
    };
    uintptr_t ahead = (uintptr_t)instr + (uintptr_t)(intptr_t)(direction * DISTANCE_BYTES);
    /* NOLINTBEGIN(performance-no-int-to-ptr): the address may be in no object */
    __builtin_prefetch((const void *)ahead);
    __builtin_prefetch((const void *)(ahead + LINE_BYTES));
    /* NOLINTEND(performance-no-int-to-ptr) */
    return instr;
}

/* The body may remove or replace `instr`. */
#define IR_FOR_EACH(instr, function)                                                               \
    for (ir_instr * (instr) = (function)->begin.next; (instr)->op != OP_end;                       \
         (instr) = ir_step_to((instr)->next, 1))

#define IR_FOR_EACH_REVERSE(instr, function)                                                       \
    for (ir_instr * (instr) = (function)->end.previous; (instr)->op != OP_begin;                   \
         (instr) = ir_step_to((instr)->previous, -1))

/* "vertex", "tessellation control". */
const char *ir_stage_name(ir_stage stage);

/* "vert", "tesc". */
const char *ir_stage_extension(ir_stage stage);

ir_shader *ir_new_shader(context *ctx, ir_stage stage);

/* Names are not copied. */
ir_function *ir_add_function(ir_shader *shader, const char *name);
ir_variable *ir_add_variable(ir_shader *shader, ir_mode mode, const ir_type *type,
                             const char *name);
ir_variable *ir_add_local(ir_function *function, const ir_type *type, const char *name);

/* A parameter that holds a value of `type`, or one that refers to a `type` in that mode. */
ir_value ir_add_parameter(ir_function *function, const ir_type *type);
ir_value ir_add_ref_parameter(ir_function *function, const ir_type *type, ir_mode mode);

static inline ir_value ir_variable_ref(ir_variable *variable)
{
    return ir_result(&variable->ref);
}

/* Changes a variable. Derefs that are built on it need ir_refresh_derefs() afterwards. */
void ir_redeclare(ir_variable *variable, ir_mode mode, const ir_type *type);
void ir_refresh_deref(ir_instr *deref);
void ir_refresh_derefs(ir_function *function);
void ir_refresh_all_derefs(ir_shader *shader);

/* Whether what is stored in it must be computed exactly: it is invariant or precise. */
bool ir_asks_for_exactness(const ir_variable *variable);

/* The variable of that mode and built-in meaning, or null. */
ir_variable *ir_find_builtin(const ir_shader *shader, ir_mode mode, ir_builtin builtin);

ir_value ir_constant(ir_shader *shader, ir_kind kind, unsigned lanes, const uint64_t *bits);
ir_value ir_undef(ir_shader *shader, ir_kind kind, unsigned lanes);

_Noreturn void ir_refuse_growth(const ir_function *function);

/* An instruction in no list, with a zeroed payload and sources still to be filled in. */
static inline ir_instr *ir_new_instr(ir_function *function, ir_op op, uint32_t source_count)
{
    context *ctx = function->shader->ctx;
    if (function->id_count >= ctx->limits.instructions)
        ir_refuse_growth(function);

    function->shader->has_made[op] = true;
    ir_instr *instr = arena_alloc(&ctx->memory, sizeof *instr + source_count * sizeof(ir_value));
    instr->previous = instr->next = NULL;
    instr->sources = (ir_value *)(instr + 1);
    instr->source_count = source_count;
    instr->id = function->id_count++;
    instr->loc = NO_LOC;
    instr->op = (uint8_t)op;
    instr->kind = instr->lanes = instr->flags = 0;
    memset(&instr->payload, 0, sizeof instr->payload);
    return instr;
}

static inline void ir_insert_before(ir_instr *position, ir_instr *instr)
{
    instr->previous = position->previous;
    instr->next = position;
    position->previous->next = instr;
    position->previous = instr;
}

/* Moves the instructions from `first` to `last`, both included. */
void ir_move_before(ir_instr *position, ir_instr *first, ir_instr *last);

/* Drops an instruction or phi that nothing uses. A dropped instruction keeps its links, so a loop
 * can step on from it. A marker is dropped only with the rest of its construct. */
void ir_remove(ir_function *function, ir_instr *instr);

/* Drops the instructions from `first` up to but not including `stop`: whole constructs only. */
void ir_remove_range(ir_function *function, ir_instr *first, const ir_instr *stop);

/* Drops the markers of a construct, and leaves its contents. Its phis and jumps must be gone. */
void ir_remove_markers(ir_function *function, ir_construct *construct);

/* Drops an instruction or phi, and makes its uses read `value`, which has as many lanes. There are
 * no use lists: each use changes when ir_resolve_sources() or ir_settle() comes by. */
void ir_replace(ir_function *function, ir_instr *instr, ir_value value);

/* Completes removals and replacements: resolves all sources, and closes the gaps in joins. It does
 * nothing if there were none. The pass manager calls it after each pass. */
void ir_settle(ir_function *function);

/* Closes the gaps that dropped phis and edges left in one join. */
void ir_compact_join(ir_join *join);

/* A new phi, for which every edge carries undef until ir_set_edge_value(). */
ir_instr *ir_add_phi(ir_function *function, ir_join *join, ir_kind kind, unsigned lanes);

/* Replaces all phis of the join that `edge` leads to by the values that it carries. */
void ir_collapse_join(ir_function *function, const ir_instr *edge);

/* Makes an EDGE instruction, whose construct is set, lead to its join, carrying undefs. */
void ir_connect_edge(ir_function *function, ir_instr *edge);

static inline void ir_set_edge_value(ir_instr *edge, const ir_instr *phi, ir_value value)
{
    edge->sources[phi->phi.index] = value;
}

static inline ir_value ir_edge_value(const ir_instr *edge, const ir_instr *phi)
{
    return edge->sources[phi->phi.index];
}

#endif
