#version 450
// has: OpImageSparseSampleImplicitLod .* MinLod
// has: OpImageSparseFetch
// has: OpImageSparseTexelsResident
// has: OpImageSampleImplicitLod .* Bias.MinLod
// lacks: OpImageFetch
#extension GL_ARB_sparse_texture2 : enable
#extension GL_ARB_sparse_texture_clamp : enable
layout(binding = 0) uniform sampler2D terrain;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    float level = 0.0;
    while (!sparseTexelsResidentARB(sparseTextureClampARB(terrain, uv, level, color)))
        level++;
    vec4 texel;
    if (sparseTexelsResidentARB(sparseTexelFetchARB(terrain, ivec2(uv), 2, texel)))
        color += texel * textureClampARB(terrain, uv, 1.0, 0.5);
}
