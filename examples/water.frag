#version 100
precision mediump float;

uniform float time; // seconds since the game began
varying vec2 uv;

void main()
{
    float wave = sin(uv.x * 12.0 + uv.y * 5.0 + time);
    vec3 deep = vec3(0.0, 0.2, 0.4);
    gl_FragColor = vec4(deep + 0.25 * (wave + 1.0), 1.0);
}
