/* Variables and their decorations. Declared in writer.h. */
#include "target/spirv/writer.h"

#define MEMORY_FLAGS (IR_COHERENT | IR_VOLATILE | IR_RESTRICT | IR_READONLY | IR_WRITEONLY)
#define INTERPOLATION_FLAGS (IR_FLAT | IR_NOPERSPECTIVE | IR_CENTROID | IR_PER_SAMPLE)

typedef struct builtin_info {
    SpvBuiltIn builtin;
    SpvCapability capability; /* 0 for none beyond those of its stage */
} builtin_info;

static const builtin_info builtins[IR_BUILTIN_COUNT] = {
    [IR_BUILTIN_POSITION] = {SpvBuiltInPosition, 0},
    [IR_BUILTIN_POINT_SIZE] = {SpvBuiltInPointSize, 0},
    [IR_BUILTIN_CLIP_DISTANCE] = {SpvBuiltInClipDistance, SpvCapabilityClipDistance},
    [IR_BUILTIN_CULL_DISTANCE] = {SpvBuiltInCullDistance, SpvCapabilityCullDistance},
    [IR_BUILTIN_LAYER] = {SpvBuiltInLayer, SpvCapabilityGeometry},
    [IR_BUILTIN_VIEWPORT_INDEX] = {SpvBuiltInViewportIndex, SpvCapabilityMultiViewport},
    [IR_BUILTIN_PRIMITIVE_ID] = {SpvBuiltInPrimitiveId, 0},
    [IR_BUILTIN_TESS_LEVEL_OUTER] = {SpvBuiltInTessLevelOuter, 0},
    [IR_BUILTIN_TESS_LEVEL_INNER] = {SpvBuiltInTessLevelInner, 0},
    [IR_BUILTIN_FRAG_DEPTH] = {SpvBuiltInFragDepth, 0},
    [IR_BUILTIN_FRAG_STENCIL] = {SpvBuiltInFragStencilRefEXT, SpvCapabilityStencilExportEXT},
    [IR_BUILTIN_SAMPLE_MASK] = {SpvBuiltInSampleMask, 0},
    [IR_BUILTIN_PRIMITIVE_SHADING_RATE] = {SpvBuiltInPrimitiveShadingRateKHR,
                                           SpvCapabilityFragmentShadingRateKHR},
    [IR_BUILTIN_FRAG_COORD] = {SpvBuiltInFragCoord, 0},
    [IR_BUILTIN_FRONT_FACING] = {SpvBuiltInFrontFacing, 0},
    [IR_BUILTIN_POINT_COORD] = {SpvBuiltInPointCoord, 0},
    [IR_BUILTIN_SAMPLE_ID] = {SpvBuiltInSampleId, SpvCapabilitySampleRateShading},
    [IR_BUILTIN_SAMPLE_POSITION] = {SpvBuiltInSamplePosition, SpvCapabilitySampleRateShading},
    [IR_BUILTIN_SAMPLE_MASK_IN] = {SpvBuiltInSampleMask, 0},
    [IR_BUILTIN_HELPER_INVOCATION] = {SpvBuiltInHelperInvocation, 0},
    [IR_BUILTIN_VERTEX_ID] = {SpvBuiltInVertexId, 0},
    [IR_BUILTIN_INSTANCE_ID] = {SpvBuiltInInstanceId, 0},
    [IR_BUILTIN_INSTANCE_INDEX] = {SpvBuiltInInstanceIndex, 0},
    [IR_BUILTIN_BASE_VERTEX] = {SpvBuiltInBaseVertex, SpvCapabilityDrawParameters},
    [IR_BUILTIN_BASE_INSTANCE] = {SpvBuiltInBaseInstance, SpvCapabilityDrawParameters},
    [IR_BUILTIN_DRAW_ID] = {SpvBuiltInDrawIndex, SpvCapabilityDrawParameters},
    [IR_BUILTIN_VIEW_INDEX] = {SpvBuiltInViewIndex, SpvCapabilityMultiView},
    [IR_BUILTIN_INVOCATION_ID] = {SpvBuiltInInvocationId, 0},
    [IR_BUILTIN_PATCH_VERTICES] = {SpvBuiltInPatchVertices, 0},
    [IR_BUILTIN_TESS_COORD] = {SpvBuiltInTessCoord, 0},
    [IR_BUILTIN_WORKGROUP_COUNT] = {SpvBuiltInNumWorkgroups, 0},
    [IR_BUILTIN_WORKGROUP_ID] = {SpvBuiltInWorkgroupId, 0},
    [IR_BUILTIN_LOCAL_ID] = {SpvBuiltInLocalInvocationId, 0},
    [IR_BUILTIN_LOCAL_INDEX] = {SpvBuiltInLocalInvocationIndex, 0},
    [IR_BUILTIN_GLOBAL_ID] = {SpvBuiltInGlobalInvocationId, 0},
    [IR_BUILTIN_SUBGROUP_COUNT] = {SpvBuiltInNumSubgroups, SpvCapabilityGroupNonUniform},
    [IR_BUILTIN_SUBGROUP_ID] = {SpvBuiltInSubgroupId, SpvCapabilityGroupNonUniform},
    [IR_BUILTIN_SUBGROUP_SIZE] = {SpvBuiltInSubgroupSize, SpvCapabilityGroupNonUniform},
    [IR_BUILTIN_SUBGROUP_INVOCATION] = {SpvBuiltInSubgroupLocalInvocationId,
                                        SpvCapabilityGroupNonUniform},
    [IR_BUILTIN_SUBGROUP_EQ_MASK] = {SpvBuiltInSubgroupEqMask, SpvCapabilityGroupNonUniformBallot},
    [IR_BUILTIN_SUBGROUP_GE_MASK] = {SpvBuiltInSubgroupGeMask, SpvCapabilityGroupNonUniformBallot},
    [IR_BUILTIN_SUBGROUP_GT_MASK] = {SpvBuiltInSubgroupGtMask, SpvCapabilityGroupNonUniformBallot},
    [IR_BUILTIN_SUBGROUP_LE_MASK] = {SpvBuiltInSubgroupLeMask, SpvCapabilityGroupNonUniformBallot},
    [IR_BUILTIN_SUBGROUP_LT_MASK] = {SpvBuiltInSubgroupLtMask, SpvCapabilityGroupNonUniformBallot},
    [IR_BUILTIN_BARYCENTRIC] = {SpvBuiltInBaryCoordKHR, SpvCapabilityFragmentBarycentricKHR},
    [IR_BUILTIN_LINEAR_BARYCENTRIC] = {SpvBuiltInBaryCoordNoPerspKHR,
                                       SpvCapabilityFragmentBarycentricKHR},
    [IR_BUILTIN_SHADING_RATE] = {SpvBuiltInShadingRateKHR, SpvCapabilityFragmentShadingRateKHR},
    [IR_BUILTIN_FRAG_SIZE] = {SpvBuiltInFragSizeEXT, SpvCapabilityFragmentDensityEXT},
    [IR_BUILTIN_FRAG_INVOCATION_COUNT] = {SpvBuiltInFragInvocationCountEXT,
                                          SpvCapabilityFragmentDensityEXT},
    [IR_BUILTIN_FULLY_COVERED] = {SpvBuiltInFullyCoveredEXT, SpvCapabilityFragmentFullyCoveredEXT},
    [IR_BUILTIN_DEVICE_INDEX] = {SpvBuiltInDeviceIndex, SpvCapabilityDeviceGroup},
};

static SpvStorageClass storage_of(const spv_writer *w, const ir_variable *variable)
{
    static const uint8_t classes[IR_MODE_COUNT] = {
        [IR_MODE_INPUT] = SpvStorageClassInput,
        [IR_MODE_OUTPUT] = SpvStorageClassOutput,
        [IR_MODE_SYSTEM] = SpvStorageClassInput,
        [IR_MODE_UNIFORM] = SpvStorageClassUniformConstant,
        [IR_MODE_UNIFORM_BLOCK] = SpvStorageClassUniform,
        [IR_MODE_PUSH_CONSTANT] = SpvStorageClassPushConstant,
        [IR_MODE_SPECIALIZATION] = SpvStorageClassPrivate,
        [IR_MODE_BUFFER] = SpvStorageClassStorageBuffer,
        [IR_MODE_SHARED] = SpvStorageClassWorkgroup,
        [IR_MODE_GLOBAL] = SpvStorageClassPrivate,
    };
    if (ir_type_without_arrays(variable->type)->base == IR_ATOMIC_COUNTER)
        return SpvStorageClassAtomicCounter;
    if (variable->mode == IR_MODE_BUFFER && w->m->version < SPV_1(3))
        return SpvStorageClassUniform;
    return classes[variable->mode];
}

static spv_shape variable_shape(const spv_writer *w, const ir_variable *variable)
{
    spv_shape shape = {.placed = ir_place_block(variable), .storage = storage_of(w, variable)};
    shape.placed.type = variable->type;
    shape.format = variable->qualifiers.layouts[IR_LAYOUT_FORMAT];
    if (variable->mode == IR_MODE_BUFFER) {
        shape.is_buffer_block = shape.storage == SpvStorageClassUniform;
        shape.member_flags = variable->qualifiers.flags & MEMORY_FLAGS;
    }
    return shape;
}

static void require_builtin(spv_writer *w, const ir_variable *variable)
{
    spv_module *m = w->m;
    ir_builtin builtin = variable->qualifiers.builtin;
    ir_stage stage = w->shader->stage;
    SpvCapability capability = builtins[builtin].capability;
    bool is_layered = builtin == IR_BUILTIN_LAYER || builtin == IR_BUILTIN_VIEWPORT_INDEX;
    if (is_layered && stage < IR_STAGE_GEOMETRY && m->version >= SPV_1(5)) {
        capability = builtin == IR_BUILTIN_LAYER ? SpvCapabilityShaderLayer
                                                 : SpvCapabilityShaderViewportIndex;
    } else if (is_layered && stage < IR_STAGE_GEOMETRY) {
        spv_require(m, SpvCapabilityShaderViewportIndexLayerEXT);
        capability = 0;
    } else if (builtin == IR_BUILTIN_PRIMITIVE_ID && stage == IR_STAGE_FRAGMENT) {
        capability = SpvCapabilityGeometry;
    } else if (builtin == IR_BUILTIN_POINT_SIZE && stage != IR_STAGE_VERTEX) {
        capability = stage == IR_STAGE_GEOMETRY ? SpvCapabilityGeometryPointSize
                                                : SpvCapabilityTessellationPointSize;
    } else if (builtin >= IR_BUILTIN_SUBGROUP_COUNT && builtin <= IR_BUILTIN_SUBGROUP_LT_MASK) {
        spv_require_subgroups(w, variable->loc, capability);
    }

    if (capability != 0)
        spv_require(m, capability);
}

static void decorate_builtin(spv_writer *w, spv_id id, const ir_variable *variable)
{
    SpvBuiltIn builtin = builtins[variable->qualifiers.builtin].builtin;
    if (w->is_vulkan && builtin == SpvBuiltInVertexId)
        builtin = SpvBuiltInVertexIndex;
    if (w->is_vulkan && builtin == SpvBuiltInInstanceId)
        builtin = SpvBuiltInInstanceIndex;
    if (builtin == SpvBuiltInHelperInvocation && w->m->version >= SPV_1(6))
        spv_decorate(w->m, id, SPV_WHOLE, SPV_LIST(SpvDecorationVolatile));
    require_builtin(w, variable);
    spv_decorate(w->m, id, SPV_WHOLE, SPV_LIST(SpvDecorationBuiltIn, builtin));
}

static uint32_t permitted_flags(const spv_writer *w, SpvStorageClass storage, const ir_type *type,
                                uint32_t flags)
{
    ir_stage stage = w->shader->stage;
    if (storage == SpvStorageClassOutput) {
        uint32_t varying = stage == IR_STAGE_FRAGMENT ? 0 : INTERPOLATION_FLAGS | IR_PATCH;
        return flags & (varying | IR_INVARIANT);
    }
    if (storage != SpvStorageClassInput)
        return flags & MEMORY_FLAGS;
    if (stage != IR_STAGE_FRAGMENT)
        return flags & IR_PATCH;

    if (flags & IR_PER_VERTEX)
        return IR_PER_VERTEX;

    ir_kind kind = ir_base_kind(ir_type_without_arrays(type)->base);
    bool must_be_flat = ir_kind_is_integer(kind) || kind == IR_F64;
    return (flags & INTERPOLATION_FLAGS) | (must_be_flat ? IR_FLAT : 0);
}

static uint32_t permitted_layouts(const spv_writer *w, SpvStorageClass storage,
                                  const ir_qualifiers *qualifiers)
{
    uint32_t place = BIT(IR_LAYOUT_LOCATION) | BIT(IR_LAYOUT_COMPONENT);
    uint32_t descriptor = BIT(IR_LAYOUT_BINDING) | (w->is_vulkan ? BIT(IR_LAYOUT_SET) : 0);
    uint32_t feedback =
        BIT(IR_LAYOUT_XFB_OFFSET) | BIT(IR_LAYOUT_XFB_BUFFER) | BIT(IR_LAYOUT_XFB_STRIDE);
    switch (storage) {
    case SpvStorageClassInput:
        return place;
    case SpvStorageClassOutput:
        return place | feedback | BIT(IR_LAYOUT_INDEX) |
               (qualifiers->layouts[IR_LAYOUT_STREAM] != 0 ? BIT(IR_LAYOUT_STREAM) : 0);
    case SpvStorageClassUniformConstant:
        return descriptor | BIT(IR_LAYOUT_LOCATION) | BIT(IR_LAYOUT_ATTACHMENT);
    case SpvStorageClassAtomicCounter:
        return descriptor | BIT(IR_LAYOUT_OFFSET);
    default:
        return descriptor;
    }
}

void spv_decorate_qualifiers(spv_writer *w, spv_id id, uint32_t member, SpvStorageClass storage,
                             const ir_type *type, const ir_qualifiers *qualifiers)
{
    static const uint16_t by_flag[IR_QUALIFIER_FLAG_COUNT] = {
        [IR_PER_VERTEX_BIT] = SpvDecorationPerVertexKHR,
        [IR_INVARIANT_BIT] = SpvDecorationInvariant,
        [IR_FLAT_BIT] = SpvDecorationFlat,
        [IR_NOPERSPECTIVE_BIT] = SpvDecorationNoPerspective,
        [IR_CENTROID_BIT] = SpvDecorationCentroid,
        [IR_PER_SAMPLE_BIT] = SpvDecorationSample,
        [IR_PATCH_BIT] = SpvDecorationPatch,
        [IR_COHERENT_BIT] = SpvDecorationCoherent,
        [IR_VOLATILE_BIT] = SpvDecorationVolatile,
        [IR_RESTRICT_BIT] = SpvDecorationRestrict,
        [IR_READONLY_BIT] = SpvDecorationNonWritable,
        [IR_WRITEONLY_BIT] = SpvDecorationNonReadable,
    };
    static const uint8_t by_layout[IR_LAYOUT_COUNT] = {
        [IR_LAYOUT_LOCATION] = SpvDecorationLocation,
        [IR_LAYOUT_COMPONENT] = SpvDecorationComponent,
        [IR_LAYOUT_INDEX] = SpvDecorationIndex,
        [IR_LAYOUT_SET] = SpvDecorationDescriptorSet,
        [IR_LAYOUT_BINDING] = SpvDecorationBinding,
        [IR_LAYOUT_OFFSET] = SpvDecorationOffset,
        [IR_LAYOUT_STREAM] = SpvDecorationStream,
        [IR_LAYOUT_XFB_BUFFER] = SpvDecorationXfbBuffer,
        [IR_LAYOUT_XFB_OFFSET] = SpvDecorationOffset,
        [IR_LAYOUT_XFB_STRIDE] = SpvDecorationXfbStride,
        [IR_LAYOUT_ATTACHMENT] = SpvDecorationInputAttachmentIndex,
    };
    spv_module *m = w->m;
    uint32_t flags = permitted_flags(w, storage, type, qualifiers->flags);
    uint32_t layouts = qualifiers->given_layouts & permitted_layouts(w, storage, qualifiers);
    if (member != SPV_WHOLE)
        layouts &= ~(BIT(IR_LAYOUT_SET) | BIT(IR_LAYOUT_BINDING));

    if (flags & IR_PER_VERTEX)
        spv_require(m, SpvCapabilityFragmentBarycentricKHR);
    if (flags & IR_PER_SAMPLE)
        spv_require(m, SpvCapabilitySampleRateShading);
    if (layouts & BIT(IR_LAYOUT_STREAM))
        spv_require(m, SpvCapabilityGeometryStreams);
    if (layouts &
        (BIT(IR_LAYOUT_XFB_BUFFER) | BIT(IR_LAYOUT_XFB_OFFSET) | BIT(IR_LAYOUT_XFB_STRIDE)))
        w->has_feedback = true;

    for (; flags; flags &= flags - 1)
        spv_decorate(m, id, member, SPV_LIST(by_flag[lowest_bit(flags)]));
    for (; layouts; layouts &= layouts - 1) {
        unsigned layout = lowest_bit(layouts);
        spv_decorate(m, id, member, SPV_LIST(by_layout[layout], qualifiers->layouts[layout]));
    }

    const ir_type *leaf = ir_type_without_arrays(type);
    bool is_relaxed =
        qualifiers->precision == IR_PRECISION_LOW || qualifiers->precision == IR_PRECISION_MEDIUM;
    if (is_relaxed && leaf->base != IR_STRUCT && leaf->base != IR_BOOL)
        spv_decorate(m, id, member, SPV_LIST(SpvDecorationRelaxedPrecision));
}

spv_id spv_specialization_constant(spv_writer *w, ir_base base, uint64_t bits, uint32_t number)
{
    uint32_t operands[4] = {spv_vector_type(w, base, 1)};
    uint32_t *known = spv_memo(w->m, SpvOpSpecConstant, SPV_LIST(number, base, w->entry));
    if (*known != 0)
        return *known;

    spv_id id = operands[1] = *known = spv_new_id(w->m);
    w->computed_kinds |= BIT(ir_base_kind(base));
    if (base == IR_BOOL)
        spv_add(w->m, SPV_GLOBALS, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, operands,
                2);
    else
        spv_add(w->m, SPV_GLOBALS, SpvOpSpecConstant, operands,
                2 + spv_literal(base, bits, operands + 2));
    spv_decorate(w->m, id, SPV_WHOLE, SPV_LIST(SpvDecorationSpecId, number));
    return id;
}

static inline spv_id add_variable(spv_writer *w, spv_section section, const ir_variable *variable,
                                  spv_part *whole)
{
    SpvStorageClass storage = whole->shape.storage;
    spv_id type = spv_part_pointer_type(w, whole);
    bool is_initialized =
        variable->initializer && !spv_has_layout(storage) && !variable->type->holds_opaque;
    spv_id initializer =
        is_initialized ? spv_shape_constant(w, whole->shape, variable->initializer) : 0;
    spv_id id = spv_new_id(w->m);
    if (is_initialized)
        spv_add(w->m, section, SpvOpVariable, SPV_LIST(type, id, storage, initializer));
    else
        spv_add(w->m, section, SpvOpVariable, SPV_LIST(type, id, storage));
    return id;
}

void spv_declare_local(spv_writer *w, const ir_variable *local)
{
    spv_part *whole = spv_local_part(w, local->type);
    spv_id id = add_variable(w, SPV_CODE, local, whole);
    w->variables[local->id].pointer = (spv_pointer){.id = id, .part = whole};

    const ir_qualifiers *qualifiers = &local->qualifiers;
    if (qualifiers->flags & MEMORY_FLAGS || qualifiers->precision != IR_PRECISION_NONE)
        spv_decorate_qualifiers(w, id, SPV_WHOLE, SpvStorageClassFunction, local->type, qualifiers);
    if (w->options->keeps_debug_info)
        spv_name(w->m, id, SPV_WHOLE, local->name);
}

static spv_id declare_memory(spv_writer *w, const ir_variable *variable, spv_part *whole)
{
    spv_module *m = w->m;
    spv_shape shape = whole->shape;
    spv_id id = add_variable(w, SPV_GLOBALS, variable, whole);
    ir_qualifiers qualifiers = variable->qualifiers;
    qualifiers.flags &= ~shape.member_flags;
    if (ir_has_layout(&qualifiers, IR_LAYOUT_XFB_OFFSET))
        qualifiers.given_layouts |= BIT(IR_LAYOUT_XFB_BUFFER);
    if (shape.storage == SpvStorageClassAtomicCounter) {
        spv_require(m, SpvCapabilityAtomicStorage);
        w->has_counters = true;
    }
    if (variable->type->base == IR_ARRAY && variable->type->length == 0)
        spv_require(m, SpvCapabilityRuntimeDescriptorArray);
    if (qualifiers.builtin != IR_BUILTIN_NONE && variable->mode <= IR_MODE_SYSTEM &&
        !spirv_has_location(variable))
        decorate_builtin(w, id, variable);
    spv_decorate_qualifiers(w, id, SPV_WHOLE, shape.storage, variable->type, &qualifiers);

    if (variable->mode <= IR_MODE_SYSTEM || m->version >= SPV_1(4))
        VEC_PUSH(m->memory, &w->interface, id);
    return id;
}

/* What the IR loads from a variable, and SPIR-V has as a constant. */
static spv_id declare_constant(spv_writer *w, const ir_variable *variable)
{
    if (variable->qualifiers.builtin == IR_BUILTIN_WORKGROUP_SIZE)
        return spv_workgroup_size(w);
    if (!variable->initializer || !ir_type_is_numeric(variable->type) ||
        variable->type->scalars > 1)
        spv_refuse(w, variable->loc, "a specialisation constant that is no scalar with a default");
    return spv_specialization_constant(w, variable->type->base, variable->initializer[0],
                                       variable->qualifiers.layouts[IR_LAYOUT_CONSTANT_ID]);
}

void spv_declare_variable(spv_writer *w, const ir_variable *variable)
{
    spv_variable *declared = &w->variables[variable->id];
    spv_pointer *pointer = &declared->pointer;
    pointer->part = spv_new_part(w, variable_shape(w, variable));
    if (variable->mode == IR_MODE_SPECIALIZATION ||
        variable->qualifiers.builtin == IR_BUILTIN_WORKGROUP_SIZE) {
        pointer->id = declare_constant(w, variable);
        declared->held = (spv_held){{pointer->id, variable->type->base}, UINT32_MAX};
    } else {
        pointer->id = declare_memory(w, variable, pointer->part);
    }
    if (w->options->keeps_debug_info)
        spv_name(w->m, pointer->id, SPV_WHOLE, variable->name);
}

static bool may_be_aliased(const ir_variable *variable)
{
    const ir_type *leaf = ir_type_without_arrays(variable->type);
    bool is_image = leaf->base == IR_IMAGE && leaf->shape.dimension != IR_DIM_SUBPASS;
    return (variable->mode == IR_MODE_BUFFER || is_image) &&
           !(variable->qualifiers.flags & IR_RESTRICT);
}

/* In GLSL two buffers or images may be one unless they are `restrict`. SPIR-V assumes the reverse.
 */
void spv_mark_aliases(spv_writer *w, const ir_variable_list *variables)
{
    uint32_t count = 0;
    bool is_any_writable = false;
    for (uint32_t i = 0; i < variables->count; i++) {
        if (may_be_aliased(variables->items[i])) {
            count++;
            is_any_writable |= !(variables->items[i]->qualifiers.flags & IR_READONLY);
        }
    }
    for (uint32_t i = 0; count > 1 && is_any_writable && i < variables->count; i++) {
        if (may_be_aliased(variables->items[i]))
            spv_decorate(w->m, w->variables[variables->items[i]->id].pointer.id, SPV_WHOLE,
                         SPV_LIST(SpvDecorationAliased));
    }
}
