#version 100
precision mediump float;
varying vec2 uv;
float hash(vec2 p)
{
    float phase = dot(p, vec2(12.9898, 78.233));
    return fract(sin(phase) * 43758.5453);
}
void main()
{
    vec2 cell = floor(uv * 16.0);
    gl_FragColor = vec4(vec3(hash(cell)), 1.0);
}
