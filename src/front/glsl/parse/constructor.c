/* Constructors (GLSL 4.60, section 5.4), and initialisers, whose braces mean the same. */
#include "front/glsl/parse/parser.h"

static glsl_expr *construct_address(glsl_parser *p, const ir_type *type, glsl_expr *from,
                                    source_loc loc)
{
    const ir_type *other = type->base == IR_POINTER ? from->type : type;
    if (other->base != IR_POINTER && !is_scalar(other, IR_UINT64) &&
        other != ir_vector_type(IR_UINT, 2)) {
        return glsl_error(p, loc,
                          "a buffer reference converts only to and from another, "
                          "'uint64_t' and 'uvec2'");
    }
    return glsl_new_expr(p, EXPR_CONSTRUCT, type, loc, &from, 1);
}

static glsl_expr *construct_numeric(glsl_parser *p, const ir_type *type, glsl_expr **arguments,
                                    uint32_t count, source_loc loc)
{
    uint32_t scalars = 0;
    for (uint32_t i = 0; i < count; i++) {
        const glsl_expr *argument = arguments[i];
        if (!ir_type_is_numeric(argument->type)) {
            return glsl_error(p, argument->loc, "'%s' cannot be constructed from '%s'", type->name,
                              type_name(p, argument->type));
        }
        if (scalars >= type->scalars) {
            return glsl_error(p, argument->loc,
                              "too many arguments: '%s' is complete before this one", type->name);
        }
        if (ir_type_is_matrix(type) && ir_type_is_matrix(argument->type)) {
            if (count > 1) {
                return glsl_error(p, argument->loc,
                                  "a matrix that constructs a matrix must be the only argument");
            }
            glsl_needs(p, FEATURE_MATRIX_FROM_MATRIX, loc, NULL);
            scalars = type->scalars;
        }
        scalars += argument->type->scalars;
    }
    if (scalars < type->scalars && scalars != 1) {
        return glsl_error(p, loc, "'%s' needs %u components, but is given %u", type->name,
                          type->scalars, scalars);
    }
    return glsl_new_expr(p, EXPR_CONSTRUCT, type, loc, arguments, count);
}

/* `declared`, with the array sizes that it lacks taken from `actual` if that fits it. */
static const ir_type *complete_type(const ir_type *declared, const ir_type *actual)
{
    const ir_type *wanted = declared;
    const ir_type *given = actual;
    while (wanted->base == IR_ARRAY && given->base == IR_ARRAY && given->length > 0 &&
           (wanted->length == 0 || wanted->length == given->length)) {
        wanted = wanted->element;
        given = given->element;
    }
    return wanted->base != IR_ARRAY && ir_type_equal(wanted, given) ? actual : declared;
}

/* An array, structure, matrix or vector from one value for each of its parts. */
static glsl_expr *construct_from_parts(glsl_parser *p, const ir_type *type, glsl_expr **parts,
                                       uint32_t count, source_loc loc)
{
    if (type->length != count && !glsl_is_unsized(type)) {
        return glsl_error(p, loc, "'%s' needs %u value%s, but is given %u", type_name(p, type),
                          type->length, type->length == 1 ? "" : "s", count);
    }
    if (glsl_has_unsized(type))
        type = glsl_array_of(p, complete_type(type->element, parts[0]->type), count, loc);
    if (type == &glsl_error_type)
        return glsl_error_expr(p, loc);

    for (uint32_t i = 0; i < count; i++) {
        if (glsl_is_unsized(parts[i]->type))
            return glsl_error(p, parts[i]->loc, "an array without a size cannot be copied");
        parts[i] = glsl_convert(p, parts[i], ir_part_type(type, i),
                                type->base == IR_STRUCT ? "member" : "element");
        if (is_error(parts[i]))
            return parts[i];
    }
    glsl_expr *expr = glsl_new_expr(p, EXPR_CONSTRUCT, type, loc, parts, count);
    if (!ir_type_is_numeric(type))
        expr->weight = GLSL_MAX_WEIGHT;
    return expr;
}

/* Vulkan's sampler2D(texture, sampler). */
static glsl_expr *combine_sampler(glsl_parser *p, const ir_type *type, glsl_expr **arguments,
                                  uint32_t count, source_loc loc)
{
    if (count != 2 || arguments[0]->type->base != IR_TEXTURE ||
        arguments[1]->type->base != IR_SAMPLER_STATE)
        return glsl_error(p, loc, "'%s' is constructed from a texture and a sampler", type->name);

    ir_shape shape = arguments[0]->type->shape;
    shape.is_shadow = type->shape.is_shadow;
    if (memcmp(&shape, &type->shape, sizeof shape) != 0) {
        return glsl_error(p, arguments[0]->loc, "'%s' cannot be constructed from '%s'", type->name,
                          arguments[0]->type->name);
    }
    glsl_expr *expr = glsl_new_expr(p, EXPR_CONSTRUCT, type, loc, arguments, count);
    expr->precision = arguments[0]->precision;
    return expr;
}

glsl_expr *glsl_parse_constructor(glsl_parser *p, const ir_type *type, source_loc loc)
{
    if (!is_at(p, TOKEN_LEFT_PAREN)) {
        glsl_syntax_error(p,
                          arena_printf(p->memory, "'(' after the type '%s'", type_name(p, type)));
        return glsl_error_expr(p, loc);
    }
    uint32_t count = glsl_parse_arguments(p);
    glsl_expr **arguments = glsl_pop_operands(p, count);
    if (!arguments || type == &glsl_error_type)
        return glsl_error_expr(p, loc);

    if (type->base == IR_SAMPLER && p->dialect->is_vulkan)
        return combine_sampler(p, type, arguments, count, loc);
    if (type->base == IR_TEXTURE)
        return glsl_error(p, loc, "in Vulkan, '%s' is a type; the lookup is texture()", type->name);
    if (type->holds_opaque || type->base == IR_VOID)
        return glsl_error(p, loc, "'%s' has no constructor", type_name(p, type));
    if (count == 0)
        return glsl_error(p, loc, "the constructor of '%s' needs arguments", type_name(p, type));
    if (type->base == IR_ARRAY)
        glsl_needs(p, FEATURE_FIRST_CLASS_ARRAYS, loc, "an array constructor");
    if (!glsl_fits_operand(type))
        return construct_from_parts(p, type, arguments, count, loc);
    if (count == 1 && (type->base == IR_POINTER || arguments[0]->type->base == IR_POINTER))
        return construct_address(p, type, arguments[0], loc);
    if (type->base == IR_POINTER)
        return glsl_error(p, loc, "a buffer reference is constructed from one value");
    return construct_numeric(p, type, arguments, count, loc);
}

/* list: '{' initializer {',' initializer} [','] '}' */
static glsl_expr *parse_initializer_list(glsl_parser *p, const ir_type *type)
{
    source_loc loc = p->token.loc;
    bool has_parts = type->length > 0 || type->base == IR_ARRAY;
    if (p->expression_depth == 0)
        glsl_needs(p, FEATURE_INITIALIZER_LISTS, loc, NULL);
    if (!has_parts && type != &glsl_error_type)
        glsl_error(p, loc, "'%s' has no parts, so it cannot be initialised in braces", type->name);

    descend(p, &p->expression_depth, "initialisers");
    glsl_open_brace(p);
    uint32_t count = 0;
    do {
        /* A surplus value is read as the last part would be, and then counted. */
        uint32_t part = MIN(count, MAX(type->length, 1U) - 1);
        glsl_expr *value =
            glsl_parse_initializer(p, has_parts ? ir_part_type(type, part) : &glsl_error_type);
        VEC_PUSH(p->memory, &p->operands, value);
        count++;
    } while (accept(p, TOKEN_COMMA) && !is_at(p, TOKEN_RIGHT_BRACE));
    glsl_close_brace(p);
    p->expression_depth--;

    glsl_expr **parts = glsl_pop_operands(p, count);
    return parts ? construct_from_parts(p, type, parts, count, loc) : glsl_error_expr(p, loc);
}

glsl_expr *glsl_parse_initializer(glsl_parser *p, const ir_type *type)
{
    if (is_at(p, TOKEN_LEFT_BRACE))
        return parse_initializer_list(p, type);

    glsl_expr *value = glsl_parse_assignment(p);
    if (!is_error(value) && !check_whole(p, value, "copied"))
        return glsl_error_expr(p, value->loc);
    if (type->base == IR_ARRAY)
        type = complete_type(type, value->type);
    return glsl_convert(p, value, type, "initialiser");
}
