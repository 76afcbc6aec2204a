/* Instructions that C has no operator for. LLVM has its own model of many, which it uses to fold
 * constants, so the first kernel compares that model with the simulator. */
#include "kernel.h"

#ifdef __AMDGCN__

float legacy_product(float, float) __asm__("llvm.amdgcn.fmul.legacy");

#define HIDDEN(x)                                                                                  \
    ({                                                                                             \
        __typeof__(x) hidden = x;                                                                  \
        __asm__ volatile("" : "+v"(hidden));                                                       \
        hidden;                                                                                    \
    })
#define KNOWN(x) (x)

/* Puts 0 if LLVM folds it, and to the same bits. */
#define AS_FOLDED(call)                                                                            \
    ({                                                                                             \
        uint folded = call(KNOWN);                                                                 \
        __builtin_constant_p(folded) ? folded ^ call(HIDDEN) : 1;                                  \
    })

#define CUBE_S(F) AS(uint, __builtin_amdgcn_cubesc(F(x), F(y), F(z)))
#define CUBE_T(F) AS(uint, __builtin_amdgcn_cubetc(F(x), F(y), F(z)))
#define CUBE_MAJOR(F) AS(uint, __builtin_amdgcn_cubema(F(x), F(y), F(z)))
#define CUBE_FACE(F) AS(uint, __builtin_amdgcn_cubeid(F(x), F(y), F(z)))
#define MEDIAN(F) AS(uint, __builtin_amdgcn_fmed3f(F(x), F(y), F(z)))
#define FRACTION(F) AS(uint, __builtin_amdgcn_fractf(F(x)))
#define MANTISSA(F) AS(uint, __builtin_amdgcn_frexp_mantf(F(y)))
#define EXPONENT(F) (uint) __builtin_amdgcn_frexp_expf(F(y))
#define TO_HALVES(F) AS(uint, __builtin_amdgcn_cvt_pkrtz(F(x), F(z)))
#define LEGACY(F) AS(uint, legacy_product(F(x), F(y)))
#define PERMUTE(F) __builtin_amdgcn_perm(F(AS(uint, x)), F(AS(uint, z)), F(word))
#define FIELD(F) __builtin_amdgcn_ubfe(F(AS(uint, x)), F(word), F(word >> 8))
#define SIGNED_FIELD(F) __builtin_amdgcn_sbfe(F(AS(uint, z)), F(word >> 16), F(word >> 24))

#endif

INLINE void put_folded(private item *self, float x, float y, float z, uint word)
{
    PUT(EITHER(AS_FOLDED(CUBE_S) | AS_FOLDED(CUBE_T), 0));
    PUT(EITHER(AS_FOLDED(CUBE_MAJOR), 0));
    PUT(EITHER(AS_FOLDED(CUBE_FACE), 0));
    PUT(EITHER(AS_FOLDED(MEDIAN), 0));
    PUT(EITHER(AS_FOLDED(FRACTION), 0));
    PUT(EITHER(AS_FOLDED(MANTISSA) | AS_FOLDED(EXPONENT), 0));
    PUT(EITHER(AS_FOLDED(TO_HALVES), 0));
    PUT(EITHER(AS_FOLDED(LEGACY), 0));
    PUT(EITHER(AS_FOLDED(PERMUTE), 0));
    PUT(EITHER(AS_FOLDED(FIELD) | AS_FOLDED(SIGNED_FIELD), 0));
}

KERNEL(folded)
{
    put_folded(self, 3.7F, 1.1F, -2.3F, 0x00010203);
    put_folded(self, -3.7F, 1.1F, 2.3F, 0x04050607);
    put_folded(self, 0.3F, 9.9F, -70000.0F, 0x08090a0b);
    put_folded(self, -1e-10F, -9.9F, 1e-6F, 0x0c0d0eff);
    put_folded(self, 0.1F, 8.0F, 0.7F, 0x1f1f1f1f);
    put_folded(self, 2.0F, -2.0F, 2.0F, 0x10181014);
    put_folded(self, -5.0F, 5.0F, 1.0F, 0x01000100);
    put_folded(self, 0.0F, __builtin_inff(), -0.5F, 0x07030c05);
}

INLINE long clamped(double value, long low, long high)
{
    return value != value ? 0 : (long)MIN(MAX(value, (double)low), (double)high);
}

INLINE uint normalized(float value, long low, long high)
{
    return (uint)clamped(__builtin_rint((double)value * high), low, high) & 0xffff;
}

KERNEL(saturating)
{
    float a = SINGLE(0), b = SINGLE(1);
    uint x = (uint)INTEGER(0), y = (uint)INTEGER(1);
    PUT_FLOAT(EITHER(ASSEMBLY(float, "v_subrev_f32 %0, %1, %2", "v"(a), "v"(b)), b - a));
    PUT(EITHER(ASSEMBLY(int, "v_cvt_i32_f32 %0, %1", "v"(a)),
               clamped(a, -0x80000000L, 0x7fffffff)));
    PUT(EITHER(ASSEMBLY(uint, "v_cvt_u32_f32 %0, %1", "v"(a)), clamped(a, 0, 0xffffffff)));
    PUT(EITHER(ASSEMBLY(int, "v_cvt_i32_f64 %0, %1", "v"(DOUBLE(0))),
               clamped(DOUBLE(0), -0x80000000L, 0x7fffffff)));
    PUT(EITHER(ASSEMBLY(int, "v_cvt_flr_i32_f32 %0, %1", "v"(a)),
               clamped(__builtin_floorf(a), -0x80000000L, 0x7fffffff)));
    PUT(EITHER(AS(uint, __builtin_amdgcn_cvt_pknorm_u16(a, b)),
               normalized(a, 0, 65535) | normalized(b, 0, 65535) << 16));
    PUT(EITHER(AS(uint, __builtin_amdgcn_cvt_pknorm_i16(a, b)),
               normalized(a, -32767, 32767) | normalized(b, -32767, 32767) << 16));
    PUT(EITHER(AS(uint, __builtin_amdgcn_cvt_pk_u16(x, y)), MIN(x, 65535) | MIN(y, 65535) << 16));
    PUT(EITHER(AS(uint, __builtin_amdgcn_cvt_pk_i16(x, y)),
               (ushort)clamped((int)x, -32768, 32767) | (uint)clamped((int)y, -32768, 32767)
                                                            << 16));
    PUT(EITHER(ASSEMBLY(uint, "v_alignbyte_b32 %0, %1, %2, %2", "v"(x), "v"(y)),
               (uint)(((ulong)x << 32 | y) >> 8 * (y & 3))));
}

INLINE uint whole_quads(uint lanes)
{
    uint whole = 0;
    for (uint i = 0; i < 32; i += 4)
        whole |= lanes >> i & 15 ? 15U << i : 0;
    return whole;
}

KERNEL(rarely_chosen)
{
    for (uint i = 0; i < 12; i++) {
        uint x = (uint)INPUTS_OF(i).integers[0], y = (uint)INPUTS_OF(i).integers[1];
        PUT(EITHER(SCALAR_ASSEMBLY(uint, "s_wqm_b32 %0, %1", "s"(x & y)), whole_quads(x & y)));
        PUT(EITHER(SCALAR_ASSEMBLY(uint, "s_xnor_b32 %0, %1, %2", "s"(x), "s"(y)), ~(x ^ y)));
        PUT(EITHER(SCALAR_ASSEMBLY(uint, "s_bfm_b32 %0, %1, %2", "s"(x), "s"(y)),
                   ((1U << x % 32) - 1) << y % 32));
        PUT(EITHER(SCALAR_ASSEMBLY(uint, "s_absdiff_i32 %0, %1, %2", "s"(x), "s"(y)),
                   (int)(x - y) < 0 ? y - x : x - y));
        PUT(EITHER(SCALAR_ASSEMBLY(int, "s_bcnt0_i32_b32 %0, %1", "s"(x)), __builtin_popcount(~x)));
        PUT(EITHER(SCALAR_ASSEMBLY(int, "s_ff0_i32_b32 %0, %1", "s"(x)), __builtin_ctzg(~x, -1)));
        PUT(EITHER(SCALAR_ASSEMBLY(uint, "s_mov_b32 %0, %1 \n s_addk_i32 %0, 0x8001", "s"(x)),
                   x - 0x7fff));
        PUT(EITHER(
            SCALAR_ASSEMBLY(uint, "s_cmpk_gt_u32 %1, 0x8001 \n s_cselect_b32 %0, 3, 4", "s"(x)),
            x > 0x8001 ? 3 : 4));
#if GENERATION == 10
        PUT(EITHER(SCALAR_ASSEMBLY(uint, "s_lshl3_add_u32 %0, %1, %2", "s"(x), "s"(y)), 8 * x + y));
        PUT(EITHER(SCALAR_ASSEMBLY(uint, "s_pack_lh_b32_b16 %0, %1, %2", "s"(x), "s"(y)),
                   (x & 0xffff) | (y & 0xffff0000)));
        PUT(EITHER(ASSEMBLY(uint, "v_xad_u32 %0, %1, %2, 9", "v"(x), "v"(y)), (x ^ y) + 9));
#endif
    }
    double a = DOUBLE(0);
    PUT_FLOAT(EITHER(__builtin_amdgcn_fract(a),
                     a - __builtin_floor(a) == 1 ? 1 - 0x1p-53 : a - __builtin_floor(a)));
}
