#version 100
precision mediump float;
void main()
{
    vec3 base = vec3(0.8, 0.6, 0.4);
    float stripe = 0.5 + 0.5 * sin(gl_FragCoord.x * 2.0944);
    gl_FragColor = vec4(base * stripe, 1.0);
}
