// Vulkan's resources: separate samplers, descriptor arrays, subpasses, push and specialisation
// constants, images and buffers.
#version 460
#extension GL_EXT_nonuniform_qualifier : require

layout(constant_id = 3) const int steps = 4;
layout(constant_id = 4) const bool is_lit = true;
layout(constant_id = 5) const float gain = 0.5;

struct Light {
    vec3 color;
    bool is_on;
    mat2x3 frame;
};

layout(push_constant) uniform Push { mat4 view; uint material; } push;
layout(set = 1, binding = 0, row_major) uniform Lights { Light lights[3]; } scene[2];
layout(set = 1, binding = 1, std430) coherent buffer Counts {
    bvec2 flags;
    Light last;
    uint counts[];
};
layout(set = 2, binding = 0) uniform texture2D pictures[];
layout(set = 2, binding = 1) uniform sampler filtering;
layout(set = 2, binding = 2) uniform samplerCubeArrayShadow shadows;
layout(set = 2, binding = 3) uniform usamplerBuffer table;
layout(set = 2, binding = 4) uniform sampler2DMS history;
layout(set = 3, binding = 0, r32ui) uniform uimage2D heat;
layout(set = 3, binding = 1) writeonly uniform image3D volume;
layout(set = 3, binding = 2, input_attachment_index = 1) uniform subpassInput behind;

layout(location = 0) centroid in vec4 uv;
layout(location = 1) flat in int index;
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;

void main()
{
    color = texture(nonuniformEXT(sampler2D(pictures[nonuniformEXT(index)], filtering)), uv.xy);
    color += textureGatherOffset(sampler2D(pictures[0], filtering), uv.xy, ivec2(index), 2);
    color += textureProjGradOffset(sampler2D(pictures[1], filtering), uv, uv.xy, uv.zw, ivec2(1));
    color += texelFetch(history, textureSize(history) / 2, gl_SampleID) * textureSamples(history);
    color += subpassLoad(behind) * texture(shadows, interpolateAtSample(uv, 1), 0.5);
    color.xy += textureQueryLod(shadows, uv.xyz) * textureQueryLevels(shadows);

    for (int i = 0; is_lit && i < steps; i++) {
        Light light = scene[push.material].lights[i];
        if (!light.is_on)
            continue;
        color.rgb += light.frame * light.color.xy * gain;
        if (color.r > 1.0)
            break;
        last = light;
    }
    if (color.a < 0.1)
        discard;

    flags.y = flags.x;
    uint old = atomicCompSwap(counts[counts.length() - 1], 0u, texelFetch(table, index).x);
    imageAtomicMax(heat, imageSize(heat) - 1, old);
    imageStore(volume, ivec3(gl_FragCoord), push.view * dFdxFine(color));
    gl_FragDepth = gl_FragCoord.z + float(imageLoad(heat, ivec2(0)).x);
}
