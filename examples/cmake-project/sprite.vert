#version 100
attribute vec4 corner; // the position, and then the place in the picture
uniform mat4 transform;
varying vec2 uv;

void main()
{
    uv = corner.zw;
    gl_Position = transform * vec4(corner.xy, 0.0, 1.0);
}
