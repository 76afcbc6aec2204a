#version 450
// has: PerVertexKHR
// has: BaryCoordNoPersp
// has: ShadingRateKHR
// has: FragSizeEXT
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_EXT_fragment_invocation_density : require
layout(location = 0) pervertexEXT in vec3 corners[];
layout(location = 1) pervertexEXT in Corner { uint material; } blocks[3];
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(gl_BaryCoordNoPerspEXT, blocks[2].material);
    for (int i = 0; i < corners.length(); i++)
        color.rgb += corners[i] * gl_BaryCoordEXT[i];
    if ((gl_ShadingRateEXT & gl_ShadingRateFlag2VerticalPixelsEXT) != 0)
        color.xy *= vec2(gl_FragSizeEXT);
}
