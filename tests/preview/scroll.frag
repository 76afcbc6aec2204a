#version 100
precision mediump float;
uniform sampler2D atlas;
varying vec2 uv;
void main()
{
    vec2 inset = uv * 0.1 + 0.85;
    gl_FragColor = texture2D(atlas, inset) * 0.9;
}
