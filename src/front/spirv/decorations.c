/* Names, decorations and execution modes. The first two come before what they describe, so they
 * are kept on its id until it is defined. */
#include "front/spirv/built_ins.h"

static void attach(spirv_reader *r, spirv_id *target, spirv_decoration decoration)
{
    decoration.next = target->decorations;
    target->decorations = arena_copy(r->memory, &decoration, sizeof decoration);
    if (decoration.member != SPIRV_NO_MEMBER)
        return;
    if (decoration.kind == SpvDecorationRelaxedPrecision)
        target->flags |= IR_RELAXED;
    else if (decoration.kind == SpvDecorationNoContraction)
        target->flags |= IR_EXACT;
    else if (decoration.kind == SpvDecorationNonUniform)
        target->flags |= IR_NONUNIFORM;
}

static void decorate(spirv_reader *r, uint32_t member, uint32_t position)
{
    uint32_t value = position + 1 < r->count ? r->words[position + 1] : 0;
    attach(r, spirv_id_at(r, 1),
           (spirv_decoration){.member = member, .kind = spirv_word(r, position), .value = value});
}

static void decorate_by_group(spirv_reader *r, bool has_members)
{
    const spirv_decoration *group = spirv_id_at(r, 1)->decorations;
    for (uint32_t position = 2; position < r->count; position += has_members ? 2 : 1) {
        for (const spirv_decoration *each = group; each; each = each->next) {
            spirv_decoration copy = *each;
            copy.member = has_members ? spirv_word(r, position + 1) : SPIRV_NO_MEMBER;
            attach(r, spirv_id_at(r, position), copy);
        }
    }
}

bool spirv_read_annotation(spirv_reader *r)
{
    switch (r->op) {
    case SpvOpName:
        spirv_id_at(r, 1)->name = spirv_string(r, &(uint32_t){2});
        return true;
    case SpvOpMemberName:
        attach(r, spirv_id_at(r, 1),
               (spirv_decoration){.member = spirv_word(r, 2),
                                  .kind = SpvDecorationMax,
                                  .name = spirv_string(r, &(uint32_t){3})});
        return true;
    case SpvOpDecorate:
        decorate(r, SPIRV_NO_MEMBER, 2);
        return true;
    case SpvOpMemberDecorate:
        decorate(r, spirv_word(r, 2), 3);
        return true;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        decorate_by_group(r, r->op == SpvOpGroupMemberDecorate);
        return true;
    case SpvOpDecorationGroup:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
        return true;
    default:
        return false;
    }
}

const spirv_decoration *spirv_find_decoration(const spirv_id *id, SpvDecoration kind)
{
    const spirv_decoration *found = id->decorations;
    while (found && (found->kind != (uint32_t)kind || found->member != SPIRV_NO_MEMBER))
        found = found->next;
    return found;
}

void spirv_qualify(spirv_reader *r, const spirv_decoration *decoration, ir_qualifiers *qualifiers)
{
    static const uint32_t flags[] = {
        [SpvDecorationInvariant] = IR_INVARIANT,         [SpvDecorationFlat] = IR_FLAT,
        [SpvDecorationNoPerspective] = IR_NOPERSPECTIVE, [SpvDecorationCentroid] = IR_CENTROID,
        [SpvDecorationSample] = IR_PER_SAMPLE,           [SpvDecorationPatch] = IR_PATCH,
        [SpvDecorationCoherent] = IR_COHERENT,           [SpvDecorationVolatile] = IR_VOLATILE,
        [SpvDecorationRestrict] = IR_RESTRICT,           [SpvDecorationNonWritable] = IR_READONLY,
        [SpvDecorationNonReadable] = IR_WRITEONLY,       [SpvDecorationRowMajor] = IR_ROW_MAJOR,
    };
    static const uint16_t layouts[] = {
        [SpvDecorationLocation] = BIT(IR_LAYOUT_LOCATION),
        [SpvDecorationComponent] = BIT(IR_LAYOUT_COMPONENT),
        [SpvDecorationIndex] = BIT(IR_LAYOUT_INDEX),
        [SpvDecorationDescriptorSet] = BIT(IR_LAYOUT_SET),
        [SpvDecorationBinding] = BIT(IR_LAYOUT_BINDING),
        [SpvDecorationOffset] = BIT(IR_LAYOUT_OFFSET),
        [SpvDecorationMatrixStride] = BIT(IR_LAYOUT_MATRIX_STRIDE),
        [SpvDecorationStream] = BIT(IR_LAYOUT_STREAM),
        [SpvDecorationXfbBuffer] = BIT(IR_LAYOUT_XFB_BUFFER),
        [SpvDecorationXfbStride] = BIT(IR_LAYOUT_XFB_STRIDE),
        [SpvDecorationInputAttachmentIndex] = BIT(IR_LAYOUT_ATTACHMENT),
    };
    uint32_t kind = decoration->kind;
    if (kind < COUNT_OF(flags))
        qualifiers->flags |= flags[kind];
    if (kind < COUNT_OF(layouts) && layouts[kind] != 0) {
        spirv_require(r, decoration->value <= INT32_MAX, "a decoration's number is out of range");
        ir_set_layout(qualifiers, (ir_layout)lowest_bit(layouts[kind]), decoration->value);
    }
    if (kind == SpvDecorationPerVertexKHR)
        qualifiers->flags |= IR_PER_VERTEX;
    if (kind == SpvDecorationRelaxedPrecision)
        qualifiers->precision = IR_PRECISION_MEDIUM;
    if (kind == SpvDecorationBuiltIn)
        qualifiers->builtin = spirv_find_built_in(r, decoration->value)->builtin;
}

/* A value of 0 stands for the mode's operand. */
static const struct {
    uint16_t mode;
    uint8_t property;
    uint8_t value;
} modes[] = {
    {SpvExecutionModeInvocations, IR_PROPERTY_INVOCATIONS, 0},
    {SpvExecutionModeOutputVertices, IR_PROPERTY_OUTPUT_VERTICES, 0},
    {SpvExecutionModeSpacingFractionalEven, IR_PROPERTY_SPACING, IR_SPACING_FRACTIONAL_EVEN},
    {SpvExecutionModeSpacingFractionalOdd, IR_PROPERTY_SPACING, IR_SPACING_FRACTIONAL_ODD},
    {SpvExecutionModeVertexOrderCw, IR_PROPERTY_IS_CLOCKWISE, 1},
    {SpvExecutionModePointMode, IR_PROPERTY_POINT_MODE, 1},
    {SpvExecutionModePixelCenterInteger, IR_PROPERTY_PIXEL_CENTER_INTEGER, 1},
    {SpvExecutionModeOriginUpperLeft, IR_PROPERTY_ORIGIN_UPPER_LEFT, 1},
    {SpvExecutionModeEarlyFragmentTests, IR_PROPERTY_EARLY_FRAGMENT_TESTS, 1},
    {SpvExecutionModePostDepthCoverage, IR_PROPERTY_POST_DEPTH_COVERAGE, 1},
    {SpvExecutionModePixelInterlockOrderedEXT, IR_PROPERTY_INTERLOCK, IR_INTERLOCK_PIXEL_ORDERED},
    {SpvExecutionModePixelInterlockUnorderedEXT, IR_PROPERTY_INTERLOCK,
     IR_INTERLOCK_PIXEL_UNORDERED},
    {SpvExecutionModeSampleInterlockOrderedEXT, IR_PROPERTY_INTERLOCK, IR_INTERLOCK_SAMPLE_ORDERED},
    {SpvExecutionModeSampleInterlockUnorderedEXT, IR_PROPERTY_INTERLOCK,
     IR_INTERLOCK_SAMPLE_UNORDERED},
    {SpvExecutionModeDerivativeGroupQuadsNV, IR_PROPERTY_DERIVATIVE_GROUP, IR_GROUP_QUADS},
    {SpvExecutionModeDerivativeGroupLinearNV, IR_PROPERTY_DERIVATIVE_GROUP, IR_GROUP_LINEAR},
    {SpvExecutionModeDepthGreater, IR_PROPERTY_DEPTH_LAYOUT, IR_DEPTH_GREATER},
    {SpvExecutionModeDepthLess, IR_PROPERTY_DEPTH_LAYOUT, IR_DEPTH_LESS},
    {SpvExecutionModeDepthUnchanged, IR_PROPERTY_DEPTH_LAYOUT, IR_DEPTH_UNCHANGED},
    {SpvExecutionModeInputPoints, IR_PROPERTY_INPUT_PRIMITIVE, IR_PRIMITIVE_POINTS},
    {SpvExecutionModeInputLines, IR_PROPERTY_INPUT_PRIMITIVE, IR_PRIMITIVE_LINES},
    {SpvExecutionModeInputLinesAdjacency, IR_PROPERTY_INPUT_PRIMITIVE,
     IR_PRIMITIVE_LINES_ADJACENCY},
    {SpvExecutionModeTriangles, IR_PROPERTY_INPUT_PRIMITIVE, IR_PRIMITIVE_TRIANGLES},
    {SpvExecutionModeInputTrianglesAdjacency, IR_PROPERTY_INPUT_PRIMITIVE,
     IR_PRIMITIVE_TRIANGLES_ADJACENCY},
    {SpvExecutionModeQuads, IR_PROPERTY_INPUT_PRIMITIVE, IR_PRIMITIVE_QUADS},
    {SpvExecutionModeIsolines, IR_PROPERTY_INPUT_PRIMITIVE, IR_PRIMITIVE_ISOLINES},
    {SpvExecutionModeOutputPoints, IR_PROPERTY_OUTPUT_PRIMITIVE, IR_PRIMITIVE_POINTS},
    {SpvExecutionModeOutputLineStrip, IR_PROPERTY_OUTPUT_PRIMITIVE, IR_PRIMITIVE_LINE_STRIP},
    {SpvExecutionModeOutputTriangleStrip, IR_PROPERTY_OUTPUT_PRIMITIVE,
     IR_PRIMITIVE_TRIANGLE_STRIP},
};

void spirv_take_local_size(spirv_reader *r, unsigned axis, ir_value size)
{
    const ir_formula *formula = spirv_formula(r, size);
    r->shader->properties[IR_PROPERTY_LOCAL_SIZE_X + axis] = (uint32_t)formula->bits;
    if (formula->op == OP_load)
        r->shader->properties[IR_PROPERTY_LOCAL_SIZE_X_ID + axis] = formula->constant_id + 1;
    else if (formula->op != OP_constant)
        r->defaults_needed = r->b.loc;
}

void spirv_read_execution_mode(spirv_reader *r)
{
    uint32_t *properties = r->shader->properties;
    uint32_t mode = spirv_word(r, 2);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (modes[i].mode == mode)
            properties[modes[i].property] = modes[i].value != 0 ? modes[i].value : spirv_word(r, 3);
    }
    if (mode == SpvExecutionModeOriginLowerLeft)
        properties[IR_PROPERTY_IS_VULKAN] = 0;

    /* A constant that is decorated as the size has set it already, and goes first. */
    bool gives_size = mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId;
    if (!gives_size || properties[IR_PROPERTY_LOCAL_SIZE_X] != 0)
        return;
    for (uint32_t i = 0; i < 3; i++) {
        if (mode == SpvExecutionModeLocalSize)
            properties[IR_PROPERTY_LOCAL_SIZE_X + i] = spirv_word(r, 3 + i);
        else
            spirv_take_local_size(r, i, spirv_index(r, 3 + i));
    }
}
