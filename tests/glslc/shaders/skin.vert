#version 450
#include "common/camera.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 joints;
layout(location = 2) in vec4 weights;
layout(std430, set = 1, binding = 0) readonly buffer Joints { mat4 matrices[]; };
layout(location = 0) out vec2 corner;

out gl_PerVertex { vec4 gl_Position; };

void main()
{
    const vec2 corners[] = {{0, 0}, {2, 0}, {0, 2}};
    mat4 skin = mat4(0);
    for (int i = 0; i < 4; ++i)
        skin += weights[i] * matrices[joints[i] + gl_InstanceIndex];
    corner = corners[gl_VertexIndex % 3];
    gl_Position = camera.projection * camera.view * skin * vec4(position, 1);
}
