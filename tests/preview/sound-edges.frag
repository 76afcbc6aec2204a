precision mediump float;
uniform vec2 resolution;
void main()
{
    vec2 place = gl_FragCoord.xy / resolution;
    float check = mod(floor(place.x * 5.0) + floor(place.y * 5.0), 2.0);
    if (length(place - 0.5) > 0.45)
        discard;
    gl_FragColor = vec4(check, place, 1.0);
}
