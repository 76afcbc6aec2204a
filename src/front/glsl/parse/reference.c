/* Arithmetic on buffer references (GL_EXT_buffer_reference2). It counts in whole blocks, and is
 * rewritten here as arithmetic on addresses. */
#include "front/glsl/parse/parser.h"
#include "ir/layout.h"

enum {
    DEFAULT_ALIGNMENT_BYTES = 16
};

void glsl_define_pointee(glsl_parser *p, ir_type *pointee, const ir_type *block,
                         const glsl_qualifiers *qualifiers, const ir_qualifiers *resolved)
{
    *pointee = *block;
    uint32_t alignment = layout_or(qualifiers, LAYOUT_REFERENCE_ALIGN, DEFAULT_ALIGNMENT_BYTES);
    if (count_bits(alignment) != 1) {
        glsl_error(p, qualifiers->loc, "'buffer_reference_align' must be a power of two");
        return;
    }
    if (glsl_is_unsized(block->members[block->length - 1].type) ||
        glsl_type_bases(p, block) & BIT(IR_VOID))
        return;
    uint32_t size =
        ir_size_bytes(ir_place_block(&(ir_variable){.type = block, .qualifiers = *resolved}));
    *map_insert(p->memory, &p->pointee_strides, pointer_key(pointee)) = round_up(size, alignment);
}

static glsl_expr *as_address(glsl_parser *p, glsl_expr *expr)
{
    return glsl_new_expr(p, EXPR_CONSTRUCT, ir_scalar_type(IR_INT64), expr->loc, &expr, 1);
}

static glsl_expr *stride_of(glsl_parser *p, const ir_type *pointer, source_loc loc)
{
    uint32_t stride = map_get(&p->pointee_strides, pointer_key(pointer->element));
    glsl_needs(p, FEATURE_REFERENCE_ARITHMETIC, loc, NULL);
    if (stride == MAP_ABSENT)
        return glsl_error(p, loc, "'%s' has no fixed size to count in", pointer->name);
    return glsl_literal(p, IR_INT64, stride, loc);
}

glsl_expr *glsl_pointer_offset(glsl_parser *p, const ir_type *pointer, glsl_expr *steps)
{
    return glsl_binary(p, TOKEN_STAR, as_address(p, steps), stride_of(p, pointer, steps->loc),
                       steps->loc);
}

glsl_expr *glsl_pointer_difference(glsl_parser *p, glsl_expr *left, glsl_expr *right,
                                   source_loc loc)
{
    glsl_expr *bytes = glsl_binary(p, TOKEN_MINUS, as_address(p, left), as_address(p, right), loc);
    return glsl_binary(p, TOKEN_SLASH, bytes, stride_of(p, left->type, loc), loc);
}
