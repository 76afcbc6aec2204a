#version 100
precision mediump float;
uniform sampler2D albedo;
uniform vec3 light_color;
varying vec3 normal;
varying vec2 uv;
void main()
{
    float lit = max(dot(normalize(normal), normalize(vec3(0.3, 0.5, 0.8))), 0.0);
    vec3 color = texture2D(albedo, uv).rgb * light_color * lit + pow(lit, 8.0) * 0.2;
    gl_FragColor = vec4(sqrt(color), 1.0);
}
