/* Implicit conversions (GLSL 4.60, section 4.1.10, and the extensions for other widths). */
#include "front/glsl/parse/parser.h"

#define TO(base) BIT(IR_##base)
#define ABOVE_8_BITS (2 * TO(DOUBLE) - TO(INT16))

/* Whether any dialect converts one base type to another. */
static bool is_widening(ir_base from, ir_base to)
{
    static const uint16_t targets[IR_NUMERIC_BASE_COUNT] = {
        [IR_INT8] = TO(UINT8) | ABOVE_8_BITS,
        [IR_UINT8] = ABOVE_8_BITS,
        [IR_INT16] = TO(UINT16) | TO(INT) | TO(UINT) | TO(INT64) | TO(UINT64) | TO(HALF) |
                     TO(FLOAT) | TO(DOUBLE),
        [IR_UINT16] =
            TO(INT) | TO(UINT) | TO(INT64) | TO(UINT64) | TO(HALF) | TO(FLOAT) | TO(DOUBLE),
        [IR_INT] = TO(UINT) | TO(INT64) | TO(UINT64) | TO(FLOAT) | TO(DOUBLE),
        [IR_UINT] = TO(INT64) | TO(UINT64) | TO(FLOAT) | TO(DOUBLE),
        [IR_INT64] = TO(UINT64) | TO(DOUBLE),
        [IR_UINT64] = TO(DOUBLE),
        [IR_HALF] = TO(FLOAT) | TO(DOUBLE),
        [IR_FLOAT] = TO(DOUBLE),
    };
    return (targets[from] & BIT(to)) != 0;
}

static glsl_feature conversion_feature(ir_base from, ir_base to)
{
    if (from == IR_INT && to == IR_UINT)
        return FEATURE_IMPLICIT_INT_TO_UINT;
    if (from == IR_UINT && to == IR_INT64)
        return FEATURE_IMPLICIT_UINT_TO_INT64;
    return FEATURE_IMPLICIT_CONVERSIONS;
}

static bool converts_base(const glsl_parser *p, ir_base from, ir_base to)
{
    return is_widening(from, to) && has_feature(p, conversion_feature(from, to));
}

static bool have_one_shape(const ir_type *a, const ir_type *b)
{
    return ir_type_is_numeric(a) && ir_type_is_numeric(b) && a->lanes == b->lanes &&
           a->columns == b->columns;
}

bool glsl_can_convert(const glsl_parser *p, const ir_type *from, const ir_type *to)
{
    return have_one_shape(from, to) && converts_base(p, from->base, to->base);
}

static glsl_expr *with_base(glsl_parser *p, glsl_expr *expr, ir_base base)
{
    const ir_type *type = ir_matrix_type(base, expr->type->columns, expr->type->lanes);
    return glsl_new_expr(p, EXPR_CONSTRUCT, type, expr->loc, &expr, 1);
}

glsl_expr *glsl_try_convert(glsl_parser *p, glsl_expr *expr, const ir_type *type)
{
    if (expr->type == type || ir_type_equal(expr->type, type))
        return expr;
    return glsl_can_convert(p, expr->type, type) ? with_base(p, expr, type->base) : NULL;
}

void glsl_explain_conversion(glsl_parser *p, const glsl_expr *expr, const ir_type *to)
{
    const ir_type *from = expr->type;
    if (!ir_type_is_numeric(from) || !ir_type_is_numeric(to) || !is_widening(from->base, to->base))
        return;

    glsl_feature feature = conversion_feature(from->base, to->base);
    if (has_feature(p, feature))
        return;
    const char *advice = glsl_feature_advice(p->dialect, feature);
    const char *wanted = ir_matrix_type(to->base, from->columns, from->lanes)->name;
    if (expr->kind == EXPR_LITERAL && to->base == IR_FLOAT)
        glsl_note(p, expr->loc, "write %u.0: an implicit conversion %s", (uint32_t)expr->bits,
                  advice);
    else
        glsl_note(p, expr->loc, "write %s(...): an implicit conversion %s", wanted, advice);
}

/* How to write a conversion that no version makes by itself, or nothing. */
static const char *explicit_conversion(glsl_parser *p, const ir_type *from, const ir_type *to)
{
    if (!ir_type_is_numeric(from) || !ir_type_is_numeric(to) ||
        ir_type_is_matrix(from) != ir_type_is_matrix(to) ||
        (have_one_shape(from, to) && is_widening(from->base, to->base)))
        return "";
    if (!ir_type_is_matrix(to) && from->lanes > to->lanes && from->base == to->base)
        return arena_printf(p->memory, "; choose components, as with '.%.*s'", to->lanes, "xyz");
    bool needs_more = !ir_type_is_matrix(to) && from->lanes > 1 && from->lanes < to->lanes;
    return arena_printf(p->memory, "; write %s(...)%s", to->name,
                        needs_more ? " with the missing components" : "");
}

glsl_expr *glsl_convert(glsl_parser *p, glsl_expr *expr, const ir_type *type, const char *purpose)
{
    glsl_expr *converted = glsl_try_convert(p, expr, type);
    if (converted)
        return converted;
    if (is_error(expr) || type == &glsl_error_type)
        return glsl_error_expr(p, expr->loc);
    if (expr->is_whole_number && type == ir_vector_type(IR_INT, expr->type->lanes)) {
        warning_at(
            p->ctx, expr->loc,
            "before GLSL 1.30 this call gives a float; some drivers refuse it as an integer");
        return with_base(p, expr, IR_INT);
    }

    glsl_expr *error = glsl_error(p, expr->loc, "cannot convert '%s' to '%s' in this %s%s",
                                  type_name(p, expr->type), type_name(p, type), purpose,
                                  explicit_conversion(p, expr->type, type));
    if (have_one_shape(expr->type, type))
        glsl_explain_conversion(p, expr, type);
    return error;
}

bool glsl_unify_bases(glsl_parser *p, glsl_expr **left, glsl_expr **right)
{
    ir_base left_base = (*left)->type->base;
    ir_base right_base = (*right)->type->base;
    if (converts_base(p, right_base, left_base))
        *right = with_base(p, *right, left_base);
    else if (converts_base(p, left_base, right_base))
        *left = with_base(p, *left, right_base);
    else
        return false;
    return true;
}
