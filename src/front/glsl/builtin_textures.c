/* The built-in functions that take a texture or an image. The first argument's type settles the
 * types of the others, and the letters that give those types also give their roles in the IR. */
#include "front/glsl/signature.h"
#include "front/glsl/table.h"
#include "front/glsl/type_names.h"
#include "ir/usage.h"

enum {
    ARRAYED = 8,
    SHADOWED = 16,
    MULTISAMPLED = 28,
};

/* Sets of shapes. */
/* clang-format off */
enum {
    D1 = BIT(IR_DIM_1D), D2 = BIT(IR_DIM_2D), D3 = BIT(IR_DIM_3D), CUBE = BIT(IR_DIM_CUBE),
    RECT = BIT(IR_DIM_RECT), BUFFER = BIT(IR_DIM_BUFFER), SUBPASS = BIT(IR_DIM_SUBPASS),
    EXTERNAL = BIT(IR_DIM_EXTERNAL),
    D1_ARRAY = D1 << ARRAYED, D2_ARRAY = D2 << ARRAYED, CUBE_ARRAY = CUBE << ARRAYED,
    D1_SHADOW = D1 << SHADOWED, D2_SHADOW = D2 << SHADOWED, CUBE_SHADOW = CUBE << SHADOWED,
    RECT_SHADOW = RECT << SHADOWED,
    D1_ARRAY_SHADOW = D1_ARRAY << SHADOWED, D2_ARRAY_SHADOW = D2_ARRAY << SHADOWED,
    CUBE_ARRAY_SHADOW = CUBE_ARRAY << SHADOWED,
    MS = BIT(MULTISAMPLED), MS_ARRAY = MS << 1, SUBPASS_MS = MS << 2,

    PLAIN = D1 | D2 | D3,
    ARRAYS = D1_ARRAY | D2_ARRAY,
    CUBES = CUBE | CUBE_ARRAY,
    RECTS = RECT | RECT_SHADOW,
    MULTI = MS | MS_ARRAY,
    PROJECTIVE = PLAIN | D1_SHADOW | D2_SHADOW,
    FLAT = PROJECTIVE | ARRAYS | D1_ARRAY_SHADOW, /* these take a level and an offset together */
    DEEP_SHADOWS = D2_ARRAY_SHADOW | CUBE_ARRAY_SHADOW,
    GRADED = FLAT | CUBES | CUBE_SHADOW | D2_ARRAY_SHADOW,
    MIPMAPPED = FLAT | CUBES | CUBE_SHADOW | DEEP_SHADOWS,
    GATHERED = D2 | D2_ARRAY | RECT,
    GATHERED_SHADOWS = GATHERED << SHADOWED,
    IMAGES = PLAIN | ARRAYS | CUBES | RECT | BUFFER | MULTI,
};
/* clang-format on */

#define ROW(name, pattern, shapes, feature, also, stages, op, detail)                              \
    {#name,                                                                                        \
     pattern,                                                                                      \
     shapes,                                                                                       \
     {FEATURE_##feature, FEATURE_##also},                                                          \
     OP_##op,                                                                                      \
     detail,                                                                                       \
     FORM_TEXTURE,                                                                                 \
     IN_##stages,                                                                                  \
     GLSL_PRECISION_OF_FIRST},
#define LOOKUP(name, pattern, shapes, feature, op)                                                 \
    ROW(name, pattern, shapes, feature, ALWAYS, ALL, op, 0)
#define ATOMIC(name, pattern, feature, atomic)                                                     \
    ROW(name, pattern, IMAGES, feature, ALWAYS, ALL, image_atomic, IR_ATOMIC_##atomic)

static const glsl_signature rows[] = {
#include "front/glsl/builtin_textures.def"
    {.name = "~"},
};

const char *glsl_texture_row_name(size_t index)
{
    return index + 1 < COUNT_OF(rows) ? rows[index].name : NULL;
}

const glsl_signature *glsl_find_texture_rows(const char *name)
{
    return GLSL_SEARCH(rows, name);
}

static uint32_t shape_bit(ir_shape shape)
{
    if (shape.is_multisample)
        return shape.dimension == IR_DIM_SUBPASS ? SUBPASS_MS : (uint32_t)MS << shape.is_array;
    return BIT(shape.dimension + ARRAYED * shape.is_array + SHADOWED * shape.is_shadow);
}

static ir_shape shape_of_bit(unsigned bit, ir_base texel)
{
    if (bit >= MULTISAMPLED)
        return (ir_shape){BIT(bit) == SUBPASS_MS ? IR_DIM_SUBPASS : IR_DIM_2D, (uint8_t)texel,
                          .is_array = BIT(bit) == MS_ARRAY, .is_multisample = true};
    return (ir_shape){(uint8_t)(bit % ARRAYED), (uint8_t)texel, .is_array = (bit & ARRAYED) != 0,
                      .is_shadow = bit >= SHADOWED};
}

static ir_base opaque_base(char letter)
{
    if (letter == 'S' || letter == 'F')
        return IR_SAMPLER;
    return letter == 'T' ? IR_TEXTURE : IR_IMAGE;
}

static bool takes(const glsl_signature *row, ir_base base, ir_shape shape)
{
    char letter = row->pattern[2];
    if (base != opaque_base(letter) || !(row->choices & shape_bit(shape)))
        return false;
    bool is_float = shape.texel == IR_FLOAT;
    return letter == 'F' || letter == 'E' ? is_float : letter != 'J' || !is_float;
}

static unsigned space_lanes(ir_shape shape)
{
    return ir_dimension_lanes((ir_dimension)shape.dimension);
}

static unsigned coord_lanes(ir_shape shape)
{
    return space_lanes(shape) + shape.is_array;
}

/* The lane of a coordinate that holds the depth to compare with, if it is below four. */
static unsigned comparator_lane(ir_shape shape)
{
    return MAX(coord_lanes(shape), 2U);
}

static const ir_type offsets_type = {.base = IR_ARRAY,
                                     .length = 4,
                                     .element = &ir_vector_types[IR_INT][1],
                                     .scalars = 8,
                                     .vectors = 4};

/* Null if the shape has no such parameter. */
static const ir_type *letter_type(char letter, const ir_type *texture, bool is_wide)
{
    ir_shape shape = texture->shape;
    bool is_cube = shape.dimension == IR_DIM_CUBE;
    bool has_levels = !(shape_bit(shape) & (RECTS | BUFFER | MULTI));
    unsigned packed_lanes = shape.is_shadow ? comparator_lane(shape) + 1 : coord_lanes(shape);
    switch (letter) {
    case '-':
        return &ir_void_type;
    case 't':
    case 'R':
        return ir_vector_type((ir_base)shape.texel, shape.is_shadow ? 1 : 4);
    case 'v':
    case 'r':
        return ir_vector_type((ir_base)shape.texel, 4);
    case 'a':
    case 'm':
        return ir_scalar_type((ir_base)shape.texel);
    case 'z':
        return ir_vector_type(IR_INT, coord_lanes(shape) - is_cube);
    case '2':
        return ir_vector_type(IR_FLOAT, 2);
    case 'P':
        return ir_vector_type(IR_FLOAT, MIN(packed_lanes, 4U));
    case 'C':
        return packed_lanes > 4 ? ir_scalar_type(IR_FLOAT) : NULL;
    case 'Q':
        return ir_vector_type(IR_FLOAT, is_wide ? 4 : packed_lanes + 1);
    case 'G':
        return ir_vector_type(IR_FLOAT, coord_lanes(shape));
    case 'X':
        return ir_vector_type(IR_INT, is_cube ? 3 : coord_lanes(shape));
    case 'q':
    case 'x':
    case 'y':
        return ir_vector_type(IR_FLOAT, space_lanes(shape));
    case 'o':
    case 'O':
        return ir_vector_type(IR_INT, space_lanes(shape));
    case 'Z':
        return &offsets_type;
    case 'L':
        return has_levels ? ir_scalar_type(IR_INT) : NULL;
    case 's':
        return shape.is_multisample ? ir_scalar_type(IR_INT) : NULL;
    case 'i':
    case 'k':
        return ir_scalar_type(IR_INT);
    default:
        return ir_scalar_type(IR_FLOAT);
    }
}

static bool has_optional(const glsl_dialect *dialect, char letter)
{
    return letter == 'b' ? glsl_has_derivatives(dialect)
                         : glsl_has(dialect, FEATURE_GATHER_COMPONENTS);
}

/* An optional parameter is added only if there would be no more than `count`. */
static glsl_overload instantiate(const glsl_dialect *dialect, const glsl_signature *row,
                                 const ir_type *texture, bool is_wide, uint32_t count)
{
    bool is_query = row->pattern[0] == 'z' || row->pattern[0] == 'i';
    glsl_overload overload = {
        .result = letter_type(row->pattern[0], texture, false),
        .parameters = {texture},
        .passing = {GLSL_PASS_OPAQUE},
        .parameter_count = 1,
        .precision = is_query ? GLSL_PRECISION_HIGH : GLSL_PRECISION_OF_FIRST,
        .reads_image = row->code == OP_image_load || row->code == OP_image_atomic,
        .writes_image = row->code == OP_image_store || row->code == OP_image_atomic,
        .signature = row,
    };
    for (const char *letter = row->pattern + 3; *letter != '\0'; letter++) {
        const ir_type *type = letter_type(*letter, texture, is_wide);
        bool is_optional = *letter == 'b' || *letter == 'k';
        if (!type ||
            (is_optional && (overload.parameter_count >= count || !has_optional(dialect, *letter))))
            continue;
        bool is_constant = *letter == 'o' || *letter == 'Z' || *letter == 'k' ||
                           (*letter == 'O' && !glsl_has(dialect, FEATURE_GPU_SHADER5));
        overload.passing[overload.parameter_count] =
            is_constant ? GLSL_PASS_CONSTANT : GLSL_PASS_VALUE;
        if (*letter == 'r' || *letter == 'R')
            overload.passing[overload.parameter_count] = GLSL_PASS_OUT;
        overload.parameters[overload.parameter_count++] = type;
    }
    return overload;
}

bool glsl_deduce_texture(const glsl_dialect *dialect, const glsl_signature *row,
                         const ir_type *const *arguments, uint32_t count, glsl_overload *overload)
{
    if (count == 0 || !takes(row, arguments[0]->base, arguments[0]->shape))
        return false;
    *overload =
        instantiate(dialect, row, arguments[0], count > 1 && arguments[1]->lanes == 4, count);
    return true;
}

static void list_for(const glsl_dialect *dialect, const glsl_signature *row, const ir_type *texture,
                     glsl_overload_list *list)
{
    unsigned widths = strchr(row->pattern, 'Q') ? 2 : 1;
    for (unsigned is_wide = 0; is_wide < widths; is_wide++) {
        glsl_overload shortest = instantiate(dialect, row, texture, is_wide, 0);
        glsl_overload longest = instantiate(dialect, row, texture, is_wide, UINT32_MAX);
        VEC_PUSH(list->memory, &list->overloads, shortest);
        if (longest.parameter_count > shortest.parameter_count)
            VEC_PUSH(list->memory, &list->overloads, longest);
    }
}

void glsl_list_texture(const glsl_dialect *dialect, const glsl_signature *row,
                       const ir_type *texture, glsl_overload_list *list)
{
    if (texture) {
        if (takes(row, texture->base, texture->shape))
            list_for(dialect, row, texture, list);
        return;
    }

    static const ir_base texels[] = {IR_FLOAT, IR_INT, IR_UINT};
    ir_base base = opaque_base(row->pattern[2]);
    for (uint32_t shapes = row->choices; shapes != 0; shapes &= shapes - 1) {
        for (size_t i = 0; i < COUNT_OF(texels); i++) {
            ir_shape shape = shape_of_bit(lowest_bit(shapes), texels[i]);
            bool is_float_only = shape.is_shadow || shape.dimension == IR_DIM_EXTERNAL;
            if (!(is_float_only && i > 0) && !(shape.is_shadow && base != IR_SAMPLER) &&
                takes(row, base, shape) &&
                glsl_missing_for_opaque(dialect, base, shape) == FEATURE_ALWAYS)
                list_for(dialect, row, ir_opaque_type(list->memory, base, shape), list);
        }
    }
}

static void unpack_coordinate(ir_value packed, char letter, ir_shape shape, ir_value *by_role)
{
    by_role[IR_ROLE_COORD] = ir_lanes(packed, 0, coord_lanes(shape));
    if (shape.is_shadow && comparator_lane(shape) < 4)
        by_role[IR_ROLE_COMPARATOR] = ir_lane(packed, comparator_lane(shape));
    if (letter == 'Q')
        by_role[IR_ROLE_PROJECTOR] = ir_lane(packed, packed.lanes - 1U);
}

static uint8_t gathered_component(ir_builder *b, ir_value component)
{
    uint64_t number = ir_is_constant(component) ? ir_constant_bits(component, 0) : 0;
    if (!ir_is_constant(component))
        error_at(b->shader->ctx, b->loc,
                 "the component to gather cannot be a specialisation constant");
    if (number > 3)
        error_at(b->shader->ctx, b->loc, "the component to gather must be from 0 to 3, not %d",
                 (int32_t)number);
    return (uint8_t)(number & 3);
}

static uint8_t atomic_for(ir_atomic atomic, ir_shape shape)
{
    if (!ir_base_is_signed((ir_base)shape.texel) &&
        (atomic == IR_ATOMIC_IMIN || atomic == IR_ATOMIC_IMAX))
        return atomic == IR_ATOMIC_IMIN ? IR_ATOMIC_UMIN : IR_ATOMIC_UMAX;
    return (uint8_t)atomic;
}

ir_value glsl_emit_texture(ir_builder *b, const glsl_overload *overload, glsl_operand *arguments)
{
    static const uint8_t roles[128] = {
        ['G'] = IR_ROLE_COORD,      ['X'] = IR_ROLE_COORD,      ['q'] = IR_ROLE_COORD,
        ['C'] = IR_ROLE_COMPARATOR, ['c'] = IR_ROLE_COMPARATOR, ['m'] = IR_ROLE_COMPARATOR,
        ['b'] = IR_ROLE_BIAS,       ['l'] = IR_ROLE_LOD,        ['L'] = IR_ROLE_LOD,
        ['x'] = IR_ROLE_DDX,        ['y'] = IR_ROLE_DDY,        ['o'] = IR_ROLE_OFFSET,
        ['O'] = IR_ROLE_OFFSET,     ['s'] = IR_ROLE_SAMPLE,     ['v'] = IR_ROLE_DATA,
        ['a'] = IR_ROLE_DATA,       ['n'] = IR_ROLE_MIN_LOD,
    };
    const glsl_signature *row = overload->signature;
    ir_shape shape = overload->parameters[0]->shape;
    ir_texture texture = {.shape = shape, .detail = atomic_for((ir_atomic)row->detail, shape)};
    ir_value by_role[IR_ROLE_COUNT] = {
        [IR_ROLE_TEXTURE] = arguments[0].parts[0], [IR_ROLE_SAMPLER] = arguments[0].parts[1]};
    const ir_value *offsets = NULL;
    unsigned texel_position = 0;

    const char *letter = row->pattern + 3;
    for (unsigned i = 1; i < overload->parameter_count; i++, letter++) {
        while (!letter_type(*letter, overload->parameters[0], false))
            letter++;
        if (*letter == 'P' || *letter == 'Q')
            unpack_coordinate(arguments[i].parts[0], *letter, shape, by_role);
        else if (*letter == 'Z')
            offsets = arguments[i].parts;
        else if (overload->passing[i] == GLSL_PASS_OUT)
            texel_position = i;
        else if (*letter == 'k')
            texture.detail = gathered_component(b, arguments[i].parts[0]);
        else
            by_role[roles[(uint8_t)*letter]] = arguments[i].parts[0];
    }

    /* A level is derived from the neighbours, if there are any. */
    if (row->code == OP_sample && !ir_has_neighbors(b->shader) && !by_role[IR_ROLE_LOD].def &&
        !by_role[IR_ROLE_DDX].def)
        by_role[IR_ROLE_LOD] = ir_float(b, IR_F32, 0);
    if (shape.dimension == IR_DIM_SUBPASS)
        by_role[IR_ROLE_COORD] = ir_splat(ir_integer(b, IR_I32, 0), 2);

    if (texel_position != 0) {
        const ir_type *type = overload->parameters[texel_position];
        ir_value residency = math_residency(b, (ir_op)row->code, texture, by_role);
        arguments[texel_position].parts[0] = ir_result(ir_emit_texture(
            b, (ir_op)row->code, ir_base_kind(type->base), type->lanes, texture, by_role));
        return residency;
    }

    ir_kind kind = ir_base_kind(overload->result->base);
    if (offsets)
        return math_gather_offsets(b, kind, texture, by_role, offsets);
    ir_instr *instr =
        ir_emit_texture(b, (ir_op)row->code, kind, overload->result->lanes, texture, by_role);
    return kind == IR_NO_VALUE ? IR_NONE : ir_result(instr);
}
