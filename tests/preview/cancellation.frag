#version 100
precision mediump float;
varying vec2 uv;
void main()
{
    float height = 900.0 + sqrt(uv.y);
    float above = max(height, 900.0) - 900.0;
    gl_FragColor = vec4(vec3(above), 1.0);
}
