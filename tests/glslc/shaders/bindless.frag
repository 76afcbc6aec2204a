#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_multiview : enable

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node {
    Node next;
    float weight;
};
layout(buffer_reference, scalar) readonly buffer Colors { vec3 values[]; };

layout(push_constant) uniform Push {
    layout(offset = 16) uint64_t colors;
    Node head;
    mat3 tint;
} push;

layout(set = 1, binding = 0) uniform texture2D textures[];
layout(set = 1, binding = 1) uniform sampler samplers[2];
layout(set = 1, binding = 2) uniform samplerShadow comparer;
layout(set = 2, binding = 0) buffer Lists { uint count; uint items[]; } lists[];
layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInput behind;
layout(constant_id = 3) const bool SHADOWS = true;

layout(location = 0) in Surface {
    vec2 uv;
    flat uint material;
} surface;
layout(location = 0) out vec4 color;

vec4 look_up(texture2D image, sampler state)
{
    return texture(sampler2D(image, state), surface.uv);
}

void main()
{
    nonuniformEXT uint index = surface.material;
    color = texture(nonuniformEXT(sampler2D(textures[index], samplers[0])), surface.uv);
    color += look_up(textures[0], samplers[1]) + texelFetch(textures[1], ivec2(gl_ViewIndex), 0);
    if (SHADOWS)
        color *= texture(sampler2DShadow(textures[2], comparer), vec3(surface.uv, 0.5));

    Node node = push.head;
    [[dont_unroll]] while (uint64_t(node) != 0) {
        color.a += node.weight + (node + 1).weight + node[2].weight;
        node = node.next;
    }
    color.rgb += push.tint * Colors(push.colors).values[index] + subpassLoad(behind).rgb;
    uint slot = atomicAdd(lists[nonuniformEXT(index)].count, 1u);
    if (slot < lists[0].items.length())
        lists[0].items[slot] = index;
}
