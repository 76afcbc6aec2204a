// Shared memory, barriers, subgroups, addresses and narrow and wide numbers.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x_id = 0, local_size_y = 2) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node {
    Node next;
    vec3 value;
};

layout(binding = 0) buffer Data {
    Node first;
    f16vec2 halves;
    int16_t small;
    uint64_t large;
    dvec2 wide;
    uvec4 words;
};

shared float partial[64];

void main()
{
    partial[gl_LocalInvocationIndex] = subgroupInclusiveAdd(first.next.value.y);
    barrier();
    first.value.xz = vec2(subgroupClusteredMax(partial[0], 4), subgroupShuffleXor(partial[1], 1));
    groupMemoryBarrier();

    if (subgroupElect() || subgroupAllEqual(small))
        words = subgroupBallot(small < int16_t(-3)) & gl_SubgroupLtMask;
    subgroupBarrier();

    int exponent;
    halves *= float16_t(frexp(wide.x, exponent));
    umulExtended(words.x, gl_WorkGroupSize.x, words.y, words.z);
    large = large / packUint2x32(words.xy) + uint64_t(exponent);
    wide = dvec2(unpackDouble2x32(wide.y)) / 3.0lf;
}
