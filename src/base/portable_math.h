/* Transcendental functions that give the same bits on every host, as libm's do not. They use only
 * correctly rounded operations, and are far more exact than the 32-bit floats that they serve. */
#ifndef SHALE_BASE_PORTABLE_MATH_H
#define SHALE_BASE_PORTABLE_MATH_H

#define MATH_PI 3.14159265358979323846
#define MATH_LN_2 0.69314718055994530942
#define MATH_LOG2_E 1.44269504088896340736

double portable_exp2(double x);
double portable_log2(double x);

/* As shading languages define it: exp2(y * log2(x)), so a negative x gives NaN. */
double portable_pow(double x, double y);

/* The error grows with the angle, to about 1e-7 at 1e9 radians. */
double portable_sin(double radians);
double portable_cos(double radians);

double portable_atan2(double y, double x);
double portable_asin(double x);
double portable_acos(double x);

#endif
