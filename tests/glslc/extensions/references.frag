#version 460
// has: OpDecorate .* NonUniform
// has: SampledImageArrayNonUniformIndexing
// has: Aligned
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_nonuniform_qualifier : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Node { Node next; uint picture; };
layout(push_constant) uniform Root { Node first; };
layout(binding = 0) uniform texture2D pictures[];
layout(binding = 1) uniform sampler filtering;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

uint picture_of(restrict Node node)
{
    return node[1].picture;
}

void main()
{
    restrict Node node = first.next;
    color = texture(nonuniformEXT(sampler2D(pictures[picture_of(node)], filtering)), uv);
}
