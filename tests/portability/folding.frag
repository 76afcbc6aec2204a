// Constants whose folding would show a host's libm, its NaNs or its integer widths.
#version 450
layout(location = 0) out vec4 color[4];
uniform float zero;

void main()
{
    const vec4 v = vec4(0.1, 1.7, 123.456, 1e-20);
    color[0] = sin(v) + cos(v) * tan(v) + exp(-v) * log(v) + pow(v, v.yxyx) + inversesqrt(v);
    color[1] = atan(v, v.wzyx) + asin(v.xwxw) + acos(v.wxwx) + tanh(v) + asinh(v) + fma(v, v, v);
    color[2] = vec4(sqrt(-v.x), v.w * v.w * v.w / 0.0, 0.0 / 0.0, 1e38 * 1e38 - 1e38 * 1e38);
    color[3] = vec4(int(1e20), uint(-1.5), 0x7fffffff * 3 >> 4, floatBitsToUint(log(-v.y)) >> 22);
}
