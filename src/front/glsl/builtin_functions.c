/* The overloads of the built-in functions that take no texture or image. */
#include "front/glsl/signature.h"
#include "front/glsl/table.h"
#include "front/glsl/type_names.h"

/* Sets of bases. A dialect gets those of them that it has. */
enum {
    OF_NONE = BIT(IR_FLOAT), /* for a pattern without `g`, any one base will do */
    OF_FLOAT = BIT(IR_FLOAT),
    OF_SINGLE = OF_FLOAT | BIT(IR_HALF),
    OF_REAL = OF_SINGLE | BIT(IR_DOUBLE),
    OF_DOUBLE = BIT(IR_DOUBLE),
    OF_INT64 = BIT(IR_INT64),
    OF_UINT64 = BIT(IR_UINT64),
    OF_LONG = OF_INT64 | OF_UINT64,
    OF_INT = BIT(IR_INT),
    OF_UINT = BIT(IR_UINT),
    OF_WORD = OF_INT | OF_UINT,
    OF_SIGNED = OF_INT | BIT(IR_INT8) | BIT(IR_INT16) | BIT(IR_INT64),
    OF_UNSIGNED = OF_UINT | BIT(IR_UINT8) | BIT(IR_UINT16) | BIT(IR_UINT64),
    OF_INTEGER = OF_SIGNED | OF_UNSIGNED,
    OF_LOGICAL = OF_INTEGER | BIT(IR_BOOL),
    OF_ANY = OF_REAL | OF_LOGICAL,
};

/* Barriers. */
enum {
    ORDER_ALL = IR_BARRIER_BUFFERS | IR_BARRIER_IMAGES | IR_BARRIER_SHARED,
    ORDER_GROUP = ORDER_ALL | IR_BARRIER_WORKGROUP,
    WAIT_GROUP = IR_BARRIER_WAIT | IR_BARRIER_SHARED | IR_BARRIER_WORKGROUP,
    SUBGROUP_ALL = IR_BARRIER_SUBGROUP | ORDER_ALL,
    SUBGROUP_WAIT = SUBGROUP_ALL | IR_BARRIER_WAIT,
    SUBGROUP_BUFFERS = IR_BARRIER_SUBGROUP | IR_BARRIER_BUFFERS,
    SUBGROUP_IMAGES = IR_BARRIER_SUBGROUP | IR_BARRIER_IMAGES,
    SUBGROUP_SHARED = IR_BARRIER_SUBGROUP | IR_BARRIER_SHARED,
};

#define ROW(name, pattern, bases, feature, stages, precision, form, code, detail)                  \
    {#name,  pattern,     OF_##bases,  {FEATURE_##feature, FEATURE_ALWAYS}, code,                  \
     detail, FORM_##form, IN_##stages, GLSL_PRECISION_##precision},
#define MATH(name, pattern, bases, feature, code)                                                  \
    ROW(name, pattern, bases, feature, ALL, OF_ARGUMENTS, APPLY, code, 0)
#define FUNCTION(name, pattern, bases, feature, form, code, detail)                                \
    ROW(name, pattern, bases, feature, ALL, OF_ARGUMENTS, form, code, detail)

#define SCAN(name, bases, combine, op)                                                             \
    FUNCTION(name, "gn gn", bases, SUBGROUP_ARITHMETIC, REDUCE, OP_##combine, OP_##op)
#define CLUSTERED(name, bases, combine)                                                            \
    FUNCTION(name, "gn gn#u1", bases, SUBGROUP_CLUSTERED, REDUCE, OP_##combine, OP_reduce)

static const glsl_signature rows[] = {
#include "front/glsl/builtin_functions.def"
    {.name = "~"},
};

const char *glsl_function_row_name(size_t index)
{
    return index + 1 < COUNT_OF(rows) ? rows[index].name : NULL;
}

const glsl_signature *glsl_find_function_rows(const char *name)
{
    return GLSL_SEARCH(rows, name);
}

/* The values of a pattern's variables. */
typedef struct instance {
    ir_base base;     /* g */
    unsigned lanes;   /* n and v, and the rows of a matrix */
    unsigned columns; /* c, and the columns of a matrix */
} instance;

static const ir_type *instance_type(const char *letters, instance variables)
{
    static const uint8_t bases[128] = {
        ['b'] = IR_BOOL,   ['k'] = IR_INT8, ['y'] = IR_UINT8, ['s'] = IR_INT16,
        ['w'] = IR_UINT16, ['i'] = IR_INT,  ['u'] = IR_UINT,  ['l'] = IR_INT64,
        ['q'] = IR_UINT64, ['h'] = IR_HALF, ['f'] = IR_FLOAT, ['d'] = IR_DOUBLE,
    };
    if (letters[0] == '-')
        return &ir_void_type;
    if (letters[0] == 'a')
        return &ir_atomic_counter_type;

    ir_base base = letters[0] == 'g' ? variables.base : (ir_base)bases[(uint8_t)letters[0]];
    switch (letters[1]) {
    case 'n':
    case 'v':
        return ir_vector_type(base, variables.lanes);
    case 'c':
        return ir_vector_type(base, variables.columns);
    case 'M':
        return ir_matrix_type(base, variables.columns, variables.lanes);
    case 'T':
        return ir_matrix_type(base, variables.lanes, variables.columns);
    case 'S':
        return ir_matrix_type(base, variables.lanes, variables.lanes);
    default:
        return ir_vector_type(base, (unsigned)(letters[1] - '0'));
    }
}

const ir_type *glsl_fixed_type(const char *letters)
{
    return instance_type(letters, (instance){IR_FLOAT, 4, 4});
}

/* A pattern is the result's two letters, then for each parameter a separator and two letters. */
static const char *parameter_letters(const glsl_signature *row, unsigned index)
{
    const char *letters = row->pattern + 3 * (index + 1);
    return letters[-1] != '\0' ? letters : NULL;
}

static glsl_passing passing_of(const char *letters)
{
    switch (letters[-1]) {
    case '>':
        return GLSL_PASS_OUT;
    case '#':
        return GLSL_PASS_CONSTANT;
    case '&':
        return GLSL_PASS_MEMORY;
    case '@':
        return GLSL_PASS_INTERPOLANT;
    default:
        return letters[0] == 'a' ? GLSL_PASS_OPAQUE : GLSL_PASS_VALUE;
    }
}

static void add_implied(const glsl_signature *row, glsl_overload *overload)
{
    static const char *const transform[] = {"gl_ModelViewProjectionMatrix", "gl_Vertex"};
    static const char *const size[] = {"gl_SubgroupSize"};
    static const char *const invocation[] = {"gl_SubgroupInvocationID"};
    if (row->form == FORM_TRANSFORM) {
        overload->implied = transform;
        overload->implied_count = COUNT_OF(transform);
    } else if (row->form == FORM_SUBGROUP) {
        bool takes_size = row->code == MATH_ballot_count || row->code == MATH_ballot_msb;
        overload->implied = takes_size ? size : invocation;
        overload->implied_count = 1;
    }
}

/* False if the variables are out of the pattern's range. */
static bool instantiate(const glsl_signature *row, instance variables, glsl_overload *overload)
{
    *overload = (glsl_overload){
        .precision = row->precision,
        .can_fold = row->form <= FORM_OUTER_PRODUCT || row->form == FORM_DERIVATIVE,
        .signature = row,
    };
    for (const char *letters; (letters = parameter_letters(row, overload->parameter_count));) {
        char size = letters[1];
        if ((variables.lanes == 1 && (size == 'v' || size == 'M' || size == 'S')) ||
            (variables.columns == 1 && (size == 'c' || size == 'M')))
            return false;
        glsl_passing passing = passing_of(letters);
        overload->can_fold &= passing != GLSL_PASS_OUT;
        overload->passing[overload->parameter_count] = (uint8_t)passing;
        overload->parameters[overload->parameter_count++] = instance_type(letters, variables);
    }
    overload->result = instance_type(row->pattern, variables);
    add_implied(row, overload);
    return true;
}

/* No argument can have a base that the dialect lacks, so that needs no test here. */
bool glsl_deduce_function(const glsl_signature *row, const ir_type *const *arguments,
                          uint32_t count, glsl_overload *overload)
{
    instance variables = {(ir_base)lowest_bit(row->choices), 1, 1};
    const char *letters;
    for (uint32_t i = 0; i < count && (letters = parameter_letters(row, i)); i++) {
        const ir_type *type = arguments[i];
        if (letters[0] == 'a')
            continue;
        if (!ir_type_is_numeric(type) || (letters[0] == 'g' && !(row->choices & BIT(type->base))))
            return false;
        if (letters[0] == 'g')
            variables.base = type->base;
        if (letters[1] == 'c')
            variables.columns = type->lanes;
        else if (letters[1] > '9')
            variables.lanes = type->lanes;
        if (letters[1] == 'M')
            variables.columns = type->columns;
    }
    return instantiate(row, variables, overload);
}

void glsl_list_function(const glsl_dialect *dialect, const glsl_signature *row,
                        glsl_overload_list *list)
{
    unsigned most_lanes = strpbrk(row->pattern, "nvMS") ? IR_MAX_LANES : 1;
    unsigned most_columns = strchr(row->pattern, 'M') ? IR_MAX_LANES : 1;
    bool has_oblongs = most_columns == 1 || glsl_has(dialect, FEATURE_NON_SQUARE_MATRICES);
    for (uint32_t bases = row->choices; bases != 0; bases &= bases - 1) {
        ir_base base = (ir_base)lowest_bit(bases);
        if (glsl_missing_for_base(dialect, base) != FEATURE_ALWAYS)
            continue;
        for (unsigned size = 0; size < most_columns * most_lanes; size++) {
            instance variables = {base, size % most_lanes + 1, size / most_lanes + 1};
            glsl_overload overload;
            if ((has_oblongs || variables.lanes == variables.columns) &&
                instantiate(row, variables, &overload))
                VEC_PUSH(list->memory, &list->overloads, overload);
        }
    }
}
