#version 100
precision mediump float;
varying vec2 uv;
void main()
{
    vec2 world = uv * 600.0;
    float range = length(world);
    gl_FragColor = vec4(vec3(range / 900.0), 1.0);
}
