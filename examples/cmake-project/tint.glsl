uniform vec4 tint_color;

vec4 tint(vec4 color)
{
    return vec4(mix(color.rgb, tint_color.rgb, tint_color.a), color.a);
}
