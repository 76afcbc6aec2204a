#version 450
// has: OpString "at %v4f, \\"%u\\"
// has: NonSemantic.DebugPrintf
// has: PrimitiveShadingRateKHR
// has: DeviceIndex
#extension GL_EXT_debug_printf : enable
#extension GL_EXT_device_group : enable
#extension GL_EXT_fragment_shading_rate : enable
#define SAY(text) debugPrintfEXT(text)
layout(location = 0) in vec4 position;
layout(location = 1) in uint number;

void main()
{
    if (gl_VertexIndex == 0)
        debugPrintfEXT("at %v4f, \"%u\"\n", position, number);
    SAY("done");
    gl_Position = position;
    gl_PrimitiveShadingRateEXT = gl_DeviceIndex;
}
