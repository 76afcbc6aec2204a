#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(local_size_x = 64, local_size_x_id = 0) in;
layout(constant_id = 1) const int TAPS = 1;
layout(constant_id = 2) const float GAIN = 0.5;
const float HALF_GAIN = GAIN;
const int LAST = TAPS - 1;

layout(binding = 0) uniform Filter { vec4 taps[TAPS]; };
layout(binding = 1) buffer Samples { f16vec4 samples[]; };
layout(binding = 2, rgba16f) uniform writeonly image2D result;
shared vec4 partial[gl_WorkGroupSize.x];

void main()
{
    vec4 sum = vec4(0);
    for (int i = 0; i < taps.length(); i++)
        sum += taps[i] * vec4(samples[gl_GlobalInvocationID.x + i] * 2.0hf);
    partial[gl_LocalInvocationIndex] = subgroupAdd(sum) * HALF_GAIN + taps[LAST];
    barrier();
    imageStore(result, ivec2(gl_WorkGroupID), partial[gl_WorkGroupSize.x - 1]);
}
