#version 100
precision mediump float;
uniform float time;
varying vec2 uv;
void main()
{
    float depth = 0.4 + 0.2 * uv.y;
    float wave = sin(uv.x * 10.0 + time);
    gl_FragColor = vec4(0.0, depth, 0.5 + 0.5 * wave, 1.0);
}
