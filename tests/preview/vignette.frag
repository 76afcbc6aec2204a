precision mediump float;
uniform vec2 resolution;

void main()
{
    vec2 p = gl_FragCoord.xy - 0.5 * resolution;
    gl_FragColor = vec4(1.0 - length(p) / resolution.x);
}
