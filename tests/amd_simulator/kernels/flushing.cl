/* Floats with denormals flushed, which is the mode of shaders. The host flushes by hand. */
#include "kernel.h"

INLINE float flushed(float x)
{
    return EITHER(x, __builtin_fabsf(x) < 0x1p-126F ? __builtin_copysignf(0, x) : x);
}

KERNEL(flushing)
{
    float a = flushed(SINGLE(0)), b = flushed(SINGLE(1)), c = flushed(SINGLE(2));
    PUT_FLOAT(flushed(a + b));
    PUT_FLOAT(flushed(a * b));
    PUT_FLOAT(flushed(flushed(a * c) + b));
    PUT_FLOAT(flushed(flushed(b * c) - __builtin_fabsf(a)));
    PUT_FLOAT(flushed(flushed(a * 3.25F) + c));
    PUT_FLOAT(flushed(flushed(a * a) + 3.25F));
    PUT_FLOAT(flushed(__builtin_fmaf(a, b, c)));
    PUT_FLOAT(flushed(a / b));
    PUT_FLOAT(flushed(b * 0x1p-100F));
    PUT(a < b);
    PUT(a == c);
    PUT_FLOAT(DOUBLE(0) * DOUBLE(1));
    PUT_FLOAT(HALF(0) * HALF(1));
}
