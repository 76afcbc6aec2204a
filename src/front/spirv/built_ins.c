#include "front/spirv/built_ins.h"

static const spirv_built_in built_ins[] = {
    {SpvBuiltInPosition, IR_BUILTIN_POSITION, IR_F32, 4, "gl_Position"},
    {SpvBuiltInPointSize, IR_BUILTIN_POINT_SIZE, IR_F32, 1, "gl_PointSize"},
    {SpvBuiltInClipDistance, IR_BUILTIN_CLIP_DISTANCE, IR_F32, 1, "gl_ClipDistance"},
    {SpvBuiltInCullDistance, IR_BUILTIN_CULL_DISTANCE, IR_F32, 1, "gl_CullDistance"},
    {SpvBuiltInVertexId, IR_BUILTIN_VERTEX_ID, IR_I32, 1, "gl_VertexID"},
    {SpvBuiltInInstanceId, IR_BUILTIN_INSTANCE_ID, IR_I32, 1, "gl_InstanceID"},
    {SpvBuiltInPrimitiveId, IR_BUILTIN_PRIMITIVE_ID, IR_I32, 1, "gl_PrimitiveID"},
    {SpvBuiltInInvocationId, IR_BUILTIN_INVOCATION_ID, IR_I32, 1, "gl_InvocationID"},
    {SpvBuiltInLayer, IR_BUILTIN_LAYER, IR_I32, 1, "gl_Layer"},
    {SpvBuiltInViewportIndex, IR_BUILTIN_VIEWPORT_INDEX, IR_I32, 1, "gl_ViewportIndex"},
    {SpvBuiltInTessLevelOuter, IR_BUILTIN_TESS_LEVEL_OUTER, IR_F32, 1, "gl_TessLevelOuter"},
    {SpvBuiltInTessLevelInner, IR_BUILTIN_TESS_LEVEL_INNER, IR_F32, 1, "gl_TessLevelInner"},
    {SpvBuiltInTessCoord, IR_BUILTIN_TESS_COORD, IR_F32, 3, "gl_TessCoord"},
    {SpvBuiltInPatchVertices, IR_BUILTIN_PATCH_VERTICES, IR_I32, 1, "gl_PatchVerticesIn"},
    {SpvBuiltInFragCoord, IR_BUILTIN_FRAG_COORD, IR_F32, 4, "gl_FragCoord"},
    {SpvBuiltInPointCoord, IR_BUILTIN_POINT_COORD, IR_F32, 2, "gl_PointCoord"},
    {SpvBuiltInFrontFacing, IR_BUILTIN_FRONT_FACING, IR_B1, 1, "gl_FrontFacing"},
    {SpvBuiltInSampleId, IR_BUILTIN_SAMPLE_ID, IR_I32, 1, "gl_SampleID"},
    {SpvBuiltInSamplePosition, IR_BUILTIN_SAMPLE_POSITION, IR_F32, 2, "gl_SamplePosition"},
    {SpvBuiltInSampleMask, IR_BUILTIN_SAMPLE_MASK, IR_I32, 1, "gl_SampleMask"},
    {SpvBuiltInFragDepth, IR_BUILTIN_FRAG_DEPTH, IR_F32, 1, "gl_FragDepth"},
    {SpvBuiltInHelperInvocation, IR_BUILTIN_HELPER_INVOCATION, IR_B1, 1, "gl_HelperInvocation"},
    {SpvBuiltInNumWorkgroups, IR_BUILTIN_WORKGROUP_COUNT, IR_I32, 3, "gl_NumWorkGroups"},
    {SpvBuiltInWorkgroupSize, IR_BUILTIN_WORKGROUP_SIZE, IR_I32, 3, "gl_WorkGroupSize"},
    {SpvBuiltInWorkgroupId, IR_BUILTIN_WORKGROUP_ID, IR_I32, 3, "gl_WorkGroupID"},
    {SpvBuiltInLocalInvocationId, IR_BUILTIN_LOCAL_ID, IR_I32, 3, "gl_LocalInvocationID"},
    {SpvBuiltInGlobalInvocationId, IR_BUILTIN_GLOBAL_ID, IR_I32, 3, "gl_GlobalInvocationID"},
    {SpvBuiltInLocalInvocationIndex, IR_BUILTIN_LOCAL_INDEX, IR_I32, 1, "gl_LocalInvocationIndex"},
    {SpvBuiltInSubgroupSize, IR_BUILTIN_SUBGROUP_SIZE, IR_I32, 1, "gl_SubgroupSize"},
    {SpvBuiltInNumSubgroups, IR_BUILTIN_SUBGROUP_COUNT, IR_I32, 1, "gl_NumSubgroups"},
    {SpvBuiltInSubgroupId, IR_BUILTIN_SUBGROUP_ID, IR_I32, 1, "gl_SubgroupID"},
    {SpvBuiltInSubgroupLocalInvocationId, IR_BUILTIN_SUBGROUP_INVOCATION, IR_I32, 1,
     "gl_SubgroupInvocationID"},
    {SpvBuiltInVertexIndex, IR_BUILTIN_VERTEX_ID, IR_I32, 1, "gl_VertexIndex"},
    {SpvBuiltInInstanceIndex, IR_BUILTIN_INSTANCE_INDEX, IR_I32, 1, "gl_InstanceIndex"},
    {SpvBuiltInSubgroupEqMask, IR_BUILTIN_SUBGROUP_EQ_MASK, IR_I32, 4, "gl_SubgroupEqMask"},
    {SpvBuiltInSubgroupGeMask, IR_BUILTIN_SUBGROUP_GE_MASK, IR_I32, 4, "gl_SubgroupGeMask"},
    {SpvBuiltInSubgroupGtMask, IR_BUILTIN_SUBGROUP_GT_MASK, IR_I32, 4, "gl_SubgroupGtMask"},
    {SpvBuiltInSubgroupLeMask, IR_BUILTIN_SUBGROUP_LE_MASK, IR_I32, 4, "gl_SubgroupLeMask"},
    {SpvBuiltInSubgroupLtMask, IR_BUILTIN_SUBGROUP_LT_MASK, IR_I32, 4, "gl_SubgroupLtMask"},
    {SpvBuiltInBaseVertex, IR_BUILTIN_BASE_VERTEX, IR_I32, 1, "gl_BaseVertex"},
    {SpvBuiltInBaseInstance, IR_BUILTIN_BASE_INSTANCE, IR_I32, 1, "gl_BaseInstance"},
    {SpvBuiltInDrawIndex, IR_BUILTIN_DRAW_ID, IR_I32, 1, "gl_DrawID"},
    {SpvBuiltInViewIndex, IR_BUILTIN_VIEW_INDEX, IR_I32, 1, "gl_ViewIndex"},
    {SpvBuiltInFragStencilRefEXT, IR_BUILTIN_FRAG_STENCIL, IR_I32, 1, "gl_FragStencilRefARB"},
    {SpvBuiltInBaryCoordKHR, IR_BUILTIN_BARYCENTRIC, IR_F32, 3, "gl_BaryCoordEXT"},
    {SpvBuiltInBaryCoordNoPerspKHR, IR_BUILTIN_LINEAR_BARYCENTRIC, IR_F32, 3,
     "gl_BaryCoordNoPerspEXT"},
    {SpvBuiltInShadingRateKHR, IR_BUILTIN_SHADING_RATE, IR_I32, 1, "gl_ShadingRateEXT"},
    {SpvBuiltInPrimitiveShadingRateKHR, IR_BUILTIN_PRIMITIVE_SHADING_RATE, IR_I32, 1,
     "gl_PrimitiveShadingRateEXT"},
    {SpvBuiltInFragSizeEXT, IR_BUILTIN_FRAG_SIZE, IR_I32, 2, "gl_FragSizeEXT"},
    {SpvBuiltInFragInvocationCountEXT, IR_BUILTIN_FRAG_INVOCATION_COUNT, IR_I32, 1,
     "gl_FragInvocationCountEXT"},
    {SpvBuiltInFullyCoveredEXT, IR_BUILTIN_FULLY_COVERED, IR_B1, 1, "gl_FragFullyCoveredNV"},
    {SpvBuiltInDeviceIndex, IR_BUILTIN_DEVICE_INDEX, IR_I32, 1, "gl_DeviceIndex"},
};

const spirv_built_in *spirv_find_built_in(const spirv_reader *r, uint32_t number)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        if (built_ins[i].number == number)
            return &built_ins[i];
    }
    spirv_fail(r, "the built-in variable number %u is not supported", number);
}

void spirv_check_built_in(const spirv_reader *r, const spirv_built_in *built_in,
                          const ir_type *type)
{
    const ir_type *element = ir_type_without_arrays(type);
    if (!ir_type_is_value(element) || ir_base_kind(element->base) != built_in->kind ||
        element->lanes != built_in->lanes)
        spirv_fail(r, "malformed SPIR-V: %s cannot have the type '%s'", built_in->name,
                   ir_type_name(r->memory, type));
}
