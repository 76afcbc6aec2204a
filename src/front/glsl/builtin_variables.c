/* Built-in variables and constants. */
#include "front/glsl/builtin_state.h"
#include "front/glsl/signature.h"
#include "front/glsl/table.h"

typedef struct limit_row {
    char name[42];
    uint16_t feature;
    int32_t value;
} limit_row;

static const limit_row limits[] = {
#define LIMIT(name, value, feature) {#name, FEATURE_##feature, value},
#include "front/glsl/limits.def"
};

/* Other lengths are numbers. */
enum {
    LENGTH_OF_LIMIT = 0x100, /* plus a glsl_limit */
    LENGTH_UNSIZED = 0x200,  /* alone, or with the most that it may be */
};

#define SIZED(limit) (LENGTH_OF_LIMIT + GLSL_##limit)
#define UP_TO(limit) (LENGTH_UNSIZED + SIZED(limit))

/* Flags of a row, beside those of ir_qualifiers. */
enum {
    PER_VERTEX = 1 << 28,
    OPENGL_ONLY = 1 << 29,
};

typedef struct variable_row {
    char name[45];
    char type[3];
    uint8_t mode;
    uint8_t stages;
    uint8_t builtin;
    uint8_t precision;
    uint16_t length;
    uint16_t feature;
    uint32_t flags;
} variable_row;

static const variable_row variables[] = {
#define VARIABLE(name, type, length, mode, stages, builtin, feature, precision, flags)             \
    {#name,                                                                                        \
     type,                                                                                         \
     IR_MODE_##mode,                                                                               \
     IN_##stages,                                                                                  \
     IR_BUILTIN_##builtin,                                                                         \
     IR_PRECISION_##precision,                                                                     \
     length,                                                                                       \
     FEATURE_##feature,                                                                            \
     flags},
#define STATE(name, type, length)                                                                  \
    VARIABLE(name, type, length, UNIFORM, ALL, NONE, COMPATIBILITY, NONE, OPENGL_ONLY)
#include "front/glsl/builtin_variables.def"
    {.name = "~"},
};

int32_t glsl_limit_value(glsl_limit limit)
{
    return limits[limit].value;
}

static const variable_row *next_row(const variable_row *row)
{
    return strcmp(row[0].name, row[1].name) == 0 ? row + 1 : NULL;
}

static bool is_in_dialect(const glsl_dialect *dialect, const variable_row *row)
{
    return glsl_has(dialect, (glsl_feature)row->feature) &&
           !(dialect->is_vulkan && (row->flags & OPENGL_ONLY));
}

static const ir_type *element_type(const glsl_dialect *dialect, const variable_row *row)
{
    if (row->type[0] == 'P')
        return glsl_per_vertex_block(dialect);
    if (row->type[0] == 'm')
        return ir_matrix_type(IR_FLOAT, (unsigned)(row->type[1] - '0'),
                              (unsigned)(row->type[1] - '0'));
    return row->type[0] == '\0' ? glsl_state_type(row->name) : glsl_fixed_type(row->type);
}

static ir_precision precision_of(const glsl_dialect *dialect, const variable_row *row)
{
    if (!dialect->is_es)
        return IR_PRECISION_NONE;
    bool was_medium =
        row->builtin == IR_BUILTIN_FRAG_COORD || row->builtin == IR_BUILTIN_POINT_SIZE;
    return was_medium && dialect->version == 100 ? IR_PRECISION_MEDIUM
                                                 : (ir_precision)row->precision;
}

static void describe(const glsl_dialect *dialect, const variable_row *row,
                     glsl_builtin_variable *variable)
{
    *variable = (glsl_builtin_variable){
        .name = row->name,
        .type = element_type(dialect, row),
        .mode = (ir_mode)row->mode,
        .qualifiers.flags = row->flags & ~(uint32_t)(PER_VERTEX | OPENGL_ONLY),
        .qualifiers.precision = (uint8_t)precision_of(dialect, row),
        .qualifiers.builtin = row->builtin,
        .is_per_vertex = (row->flags & PER_VERTEX) != 0,
    };
    if (row->builtin == IR_BUILTIN_MULTI_TEX_COORD)
        ir_set_layout(&variable->qualifiers, IR_LAYOUT_INDEX,
                      (uint32_t)(row->name[strlen(row->name) - 1] - '0'));
    if (row->feature == FEATURE_DUAL_SOURCE)
        ir_set_layout(&variable->qualifiers, IR_LAYOUT_INDEX, 1);
    if (row->length == 0)
        return;

    uint32_t length = row->length % LENGTH_OF_LIMIT;
    if (row->length & LENGTH_OF_LIMIT)
        length = (uint32_t)limits[length].value;
    bool is_unsized = (row->length & LENGTH_UNSIZED) != 0;
    variable->max_length = is_unsized ? length : 0;
    variable->type = ir_array_type(&dialect->ctx->memory, variable->type, is_unsized ? 0 : length);
}

static bool find_constant(const glsl_dialect *dialect, const char *name,
                          glsl_builtin_variable *variable)
{
    const limit_row *row = GLSL_SEARCH(limits, name + strlen("gl_"));
    if (!row || !glsl_has(dialect, (glsl_feature)row->feature))
        return false;

    arena *memory = &dialect->ctx->memory;
    uint64_t value = (uint32_t)row->value;
    bool is_size = row == &limits[GLSL_MaxComputeWorkGroupSize];
    bool is_vector = is_size || row == &limits[GLSL_MaxComputeWorkGroupCount];
    uint64_t lanes[] = {value, value, is_size ? 64 : value};
    *variable = (glsl_builtin_variable){
        .name = arena_string(memory, name, strlen(name)),
        .type = ir_vector_type(IR_INT, is_vector ? 3 : 1),
        .mode = IR_MODE_GLOBAL,
        .constant = arena_copy(memory, lanes, sizeof lanes),
    };
    if (dialect->is_es)
        variable->qualifiers.precision = is_vector ? IR_PRECISION_HIGH : IR_PRECISION_MEDIUM;
    return true;
}

bool glsl_find_builtin_variable(const glsl_dialect *dialect, const char *name,
                                glsl_builtin_variable *variable)
{
    if (!glsl_is_reserved_name(name))
        return false;
    for (const variable_row *row = GLSL_SEARCH(variables, name); row; row = next_row(row)) {
        if ((row->stages & BIT(dialect->stage)) && is_in_dialect(dialect, row)) {
            describe(dialect, row, variable);
            return true;
        }
    }
    return find_constant(dialect, name, variable);
}

const ir_type *glsl_per_vertex_block(const glsl_dialect *dialect)
{
    static const char names[][24] = {
        "gl_Position",           "gl_PointSize",  "gl_ClipDistance", "gl_CullDistance",
        "gl_ClipVertex",         "gl_FrontColor", "gl_BackColor",    "gl_FrontSecondaryColor",
        "gl_BackSecondaryColor", "gl_TexCoord",   "gl_FogFragCoord",
    };

    /* The block holds the outputs of the stage; a control shader's are an evaluation shader's. */
    glsl_dialect outputs = *dialect;
    if (outputs.stage == IR_STAGE_TESS_CONTROL)
        outputs.stage = IR_STAGE_TESS_EVALUATION;
    else if (outputs.stage > IR_STAGE_GEOMETRY)
        outputs.stage = IR_STAGE_VERTEX;

    ir_member members[COUNT_OF(names)];
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        glsl_builtin_variable found;
        if (glsl_find_builtin_variable(&outputs, names[i], &found))
            members[count++] =
                (ir_member){.name = found.name, .type = found.type, .qualifiers = found.qualifiers};
    }
    ir_type *block = ir_struct_type(&dialect->ctx->memory, "gl_PerVertex", members, count);
    block->is_block = true;
    return block;
}

bool glsl_explain_variable(const glsl_dialect *dialect, const char *name, source_loc loc)
{
    glsl_builtin_variable variable;
    if (!glsl_is_reserved_name(name) || glsl_find_builtin_variable(dialect, name, &variable))
        return false;
    const limit_row *limit = GLSL_SEARCH(limits, name + strlen("gl_"));
    const variable_row *row = GLSL_SEARCH(variables, name);
    if (limit)
        glsl_note_missing(dialect, name, (glsl_feature)limit->feature, loc);
    if (!row)
        return limit != NULL;

    while (row && !(row->stages & BIT(dialect->stage)))
        row = next_row(row);
    if (row && dialect->is_vulkan && (row->flags & OPENGL_ONLY))
        note_at(dialect->ctx, loc, "the built-in '%s' is OpenGL's, and Vulkan does not have it",
                name);
    else
        glsl_note_missing(dialect, name, row ? (glsl_feature)row->feature : FEATURE_ALWAYS, loc);
    return true;
}

const char *glsl_variable_row_name(size_t index)
{
    return index < COUNT_OF(variables) ? variables[index].name : NULL;
}
