precision mediump float;
uniform float time;
uniform vec2 resolution;

void main()
{
    vec2 p = gl_FragCoord.xy / resolution + vec2(time, 0.0);
    gl_FragColor = vec4(fract(p), 0.0, 1.0);
}
