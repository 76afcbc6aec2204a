/* Precision qualifiers and their defaults (GLSL ES 3.20, section 4.7). */
#include "front/glsl/parse/parser.h"

/* The type whose default a type follows, or null if it has no precision. */
static const ir_type *governing_type(const ir_type *type)
{
    type = ir_type_without_arrays(type);
    if (type->base == IR_FLOAT)
        return ir_scalar_type(IR_FLOAT);
    if (type->base == IR_INT || type->base == IR_UINT)
        return ir_scalar_type(IR_INT);
    return ir_type_is_opaque(type) ? type : NULL;
}

static void set_default(glsl_parser *p, const ir_type *type, ir_precision precision)
{
    for (uint32_t i = p->precisions.count; i > 0; i--) {
        glsl_default_precision *known = &p->precisions.items[i - 1];
        if (known->depth == p->scope_depth && known->type == type) {
            known->precision = precision;
            return;
        }
    }
    VEC_PUSH(p->memory, &p->precisions, (glsl_default_precision){type, precision, p->scope_depth});
}

static ir_precision predeclared_precision(const glsl_parser *p, const ir_type *type)
{
    bool is_fragment = p->dialect->stage == IR_STAGE_FRAGMENT;
    if (!p->dialect->is_es || type->base == IR_ATOMIC_COUNTER)
        return IR_PRECISION_HIGH;
    if (type->base == IR_FLOAT)
        return is_fragment ? IR_PRECISION_NONE : IR_PRECISION_HIGH;
    if (type->base == IR_INT)
        return is_fragment ? IR_PRECISION_MEDIUM : IR_PRECISION_HIGH;

    ir_shape shape = type->shape;
    bool is_plain = type->base != IR_IMAGE && shape.texel == IR_FLOAT && !shape.is_array &&
                    !shape.is_shadow && !shape.is_multisample;
    bool is_common = shape.dimension == IR_DIM_2D || shape.dimension == IR_DIM_CUBE ||
                     shape.dimension == IR_DIM_EXTERNAL;
    return type->base == IR_SAMPLER_STATE || (is_plain && is_common) ? IR_PRECISION_LOW
                                                                     : IR_PRECISION_NONE;
}

static ir_precision default_precision(const glsl_parser *p, const ir_type *type)
{
    for (uint32_t i = p->precisions.count; i > 0; i--) {
        if (p->precisions.items[i - 1].type == type)
            return p->precisions.items[i - 1].precision;
    }
    return predeclared_precision(p, type);
}

static ir_precision written_precision(uint32_t words)
{
    if (words & WORD(LOWP))
        return IR_PRECISION_LOW;
    return words & WORD(MEDIUMP) ? IR_PRECISION_MEDIUM : IR_PRECISION_HIGH;
}

ir_precision glsl_find_precision(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                 const ir_type *type, source_loc loc)
{
    bool is_written = (qualifiers->words & PRECISION_WORDS) != 0;
    bool matters = p->dialect->is_es || p->dialect->is_vulkan;
    const ir_type *governor = governing_type(type);
    if (!governor && is_written && type != &glsl_error_type)
        glsl_error(p, qualifiers->loc, "'%s' cannot have a precision", type_name(p, type));
    if (!governor || !matters)
        return IR_PRECISION_NONE;

    ir_precision precision =
        is_written ? written_precision(qualifiers->words) : default_precision(p, governor);
    if (precision == IR_PRECISION_NONE) {
        glsl_error(p, loc,
                   "'%s' has no precision here; give it one, or add 'precision mediump %s;'",
                   type_name(p, type), governor->name);
        set_default(p, governor, IR_PRECISION_MEDIUM);
    } else if (governor->base == IR_ATOMIC_COUNTER && precision != IR_PRECISION_HIGH) {
        glsl_error(p, loc, "an atomic counter can only be 'highp'");
    }
    return precision;
}

/* 'precision' ('lowp' | 'mediump' | 'highp') type ';' */
void glsl_parse_default_precision(glsl_parser *p)
{
    glsl_needs(p, FEATURE_PRECISION_QUALIFIERS, p->token.loc, NULL);
    advance(p);
    if (!is_at(p, TOKEN_LOWP) && !is_at(p, TOKEN_MEDIUMP) && !is_at(p, TOKEN_HIGHP)) {
        glsl_syntax_error(p, "'lowp', 'mediump' or 'highp'");
        return;
    }
    ir_precision precision = written_precision(WORD_OF(p->token.kind));
    advance(p);

    source_loc loc = p->token.loc;
    const ir_type *type = parse_type(p);
    if (governing_type(type) == type) {
        set_default(p, type, precision);
    } else if (type != &glsl_error_type) {
        glsl_error(p, loc,
                   "only 'float', 'int' and opaque types have a default precision, not '%s'",
                   type_name(p, type));
    }
    expect(p, TOKEN_SEMICOLON);
}
