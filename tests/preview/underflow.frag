#version 100
precision mediump float;
uniform float density;
uniform float gain;
varying vec2 uv;
void main()
{
    float thin = uv.x * density;
    float fog = sqrt(thin) * gain;
    gl_FragColor = vec4(vec3(fog), 1.0);
}
