#version 450
// has: OpDemoteToHelperInvocation
// has: OpIsHelperInvocationEXT
// has: SampleInterlockUnorderedEXT
// has: OpEndInvocationInterlockEXT
// has: PostDepthCoverage
// lacks: OpKill
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_ARB_post_depth_coverage : require
layout(sample_interlock_unordered, post_depth_coverage) in;
layout(binding = 0, r32ui) uniform coherent uimage2D counts;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

void main()
{
    beginInvocationInterlockARB();
    imageStore(counts, ivec2(0), imageLoad(counts, ivec2(0)) + 1u);
    endInvocationInterlockARB();
    if (tint.a < 0.5)
        demote;
    color = dFdx(helperInvocationEXT() ? tint : tint.wzyx);
}
