/* Each function reduces its argument to a short interval and sums a Taylor series there. */
#include "base/portable_math.h"

#include <math.h>

double portable_exp2(double x)
{
    if (isnan(x))
        return x;
    if (fabs(x) > 1100)
        return x > 0 ? (double)INFINITY : 0;

    double whole = floor(x + 0.5);
    double rest = (x - whole) * MATH_LN_2;
    double sum = 1;
    for (int n = 13; n >= 1; n--)
        sum = 1 + sum * (rest / n);
    return ldexp(sum, (int)whole);
}

/* z + sign z^3/3 + z^5/5 + ...: atanh for a positive sign, atan for a negative one. */
static double odd_series(double z, double sign)
{
    double sum = 0;
    for (int n = 23; n >= 1; n -= 2)
        sum = 1.0 / n + sum * (sign * z * z);
    return sum * z;
}

double portable_log2(double x)
{
    if (!(x > 0))
        return x == 0 ? -(double)INFINITY : (double)NAN;
    if (isinf(x))
        return x;

    int exponent;
    double fraction = frexp(x, &exponent);
    if (fraction < 0.7071) {
        fraction *= 2;
        exponent--;
    }
    return exponent + 2 * MATH_LOG2_E * odd_series((fraction - 1) / (fraction + 1), 1);
}

double portable_pow(double x, double y)
{
    return y == 0 ? 1 : portable_exp2(y * portable_log2(x));
}

/* sin(radians + quarter_turns * pi/2) */
static double shifted_sin(double radians, int quarter_turns)
{
    if (!isfinite(radians))
        return (double)NAN;
    if (fabs(radians) > 1e9)
        radians = fmod(radians, 2 * MATH_PI);

    /* The first part of pi/2 has 33 bits, so that its product with a small count is exact. */
    double quarters = floor(radians / (MATH_PI / 2) + 0.5);
    double x = (radians - quarters * 0x1.921fb544p0) - quarters * 0x1.0b4611a626331p-34;
    unsigned quadrant = (unsigned)((int)quarters + quarter_turns) & 3;

    int odd = quadrant % 2 == 0;
    double sum = 1;
    for (int n = 16 + odd; n >= 2; n -= 2)
        sum = 1 - sum * (x * x / (n * (n - 1)));
    if (odd)
        sum *= x;
    return quadrant >= 2 ? -sum : sum;
}

double portable_sin(double radians)
{
    return radians == 0 ? radians : shifted_sin(radians, 0);
}

double portable_cos(double radians)
{
    return shifted_sin(radians, 1);
}

/* For a ratio from 0 to 1. Halving the angle twice brings the ratio below 0.2. */
static double small_atan(double ratio)
{
    for (int i = 0; i < 2; i++)
        ratio /= 1 + sqrt(1 + ratio * ratio);
    return 4 * odd_series(ratio, -1);
}

double portable_atan2(double y, double x)
{
    if (isnan(x) || isnan(y))
        return (double)NAN;

    double angle;
    if (y == 0)
        angle = 0;
    else if (fabs(y) == fabs(x))
        angle = MATH_PI / 4;
    else if (fabs(y) < fabs(x))
        angle = small_atan(fabs(y / x));
    else
        angle = MATH_PI / 2 - small_atan(fabs(x / y));
    return copysign(signbit(x) ? MATH_PI - angle : angle, y);
}

double portable_asin(double x)
{
    return portable_atan2(x, sqrt((1 - x) * (1 + x)));
}

double portable_acos(double x)
{
    return portable_atan2(sqrt((1 - x) * (1 + x)), x);
}
