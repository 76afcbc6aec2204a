#version 450
// A device may have quads and halves, but neither shuffles nor integers of 16 bits.
// has: OpGroupNonUniformQuadSwap
// has: OpGroupNonUniformQuadBroadcast
// has: OpGroupNonUniformBroadcast
// has: Int64ImageEXT
// has: OpAtomicUMax
// lacks: OpCapability (Int16|GroupNonUniformShuffle)
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_int64 : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint words[]; };
layout(binding = 1, r64ui) uniform u64image2D nearest;

void main()
{
    f16vec2 pair = unpackFloat2x16(subgroupQuadSwapVertical(words[gl_LocalInvocationIndex]));
    words[0] = subgroupQuadBroadcast(packFloat2x16(pair * pair.yx), 2);
    words[1] = subgroupBroadcast(pack32(unpack8(words[2]).wzyx), 1);
    imageAtomicMax(nearest, ivec2(0), uint64_t(words[3]));
}
