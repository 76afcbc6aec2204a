#version 100
#extension GL_GOOGLE_include_directive : require
precision mediump float;
#include "tint.glsl"

uniform sampler2D picture;
varying vec2 uv;

void main()
{
    gl_FragColor = tint(texture2D(picture, uv));
}
