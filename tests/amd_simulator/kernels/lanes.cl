/* Values that move between lanes. The host reads the other item's input instead. */
#include "kernel.h"

#define LANE (self->id % WAVE)
#define OWN ((uint)INTEGER(0))
#define FROM(lane) ((uint)INPUTS_OF(self->id - LANE + (lane)).integers[0])

INLINE ulong odd_lanes(private item *self)
{
    ulong lanes = 0;
    for (uint lane = 0; lane < WAVE; lane++)
        lanes |= (ulong)(FROM(lane) & 1) << lane;
    return lanes;
}

KERNEL(votes)
{
    ulong odd = EITHER(__builtin_amdgcn_ballot_w64(OWN & 1), odd_lanes(self));
    PUT(odd);
    PUT(EITHER(
        __builtin_amdgcn_mbcnt_hi((uint)(odd >> 32), __builtin_amdgcn_mbcnt_lo((uint)odd, 0)),
        __builtin_popcountl(odd & ((1UL << LANE) - 1))));
    PUT(EITHER((uint)__builtin_amdgcn_readlane(OWN, 29), FROM(29)));
    if (OWN & 1)
        PUT(EITHER((uint)__builtin_amdgcn_readfirstlane(OWN), FROM(__builtin_ctzl(odd))));
}

/* A lane with no source keeps 7. */
#define DPP(control, has_source, lane)                                                             \
    PUT(EITHER((uint)__builtin_amdgcn_update_dpp(7U, OWN, control, 15, 15, false),                 \
               has_source ? FROM(lane) : 7))

KERNEL(permutations)
{
    uint in_row = LANE % 16, row = LANE - in_row, other = (uint)INTEGER(1) % 32;
    DPP(0x1b, true, LANE ^ 3);
    DPP(0xf5, true, LANE | 1);
    DPP(0x103, in_row < 13, LANE + 3);
    DPP(0x115, in_row >= 5, LANE - 5);
    DPP(0x122, true, row + (in_row + 14) % 16);
    DPP(0x140, true, row + 15 - in_row);
    DPP(0x141, true, LANE ^ 7);
    PUT(EITHER((uint)__builtin_amdgcn_update_dpp(7U, OWN, 0x111, 5, 6, true),
               LANE / 16 % 2 || in_row < 4 || in_row >= 12 ? 7 : FROM(LANE - 1)));
    PUT(EITHER((uint)__builtin_amdgcn_update_dpp(7U, OWN, 0x114, 15, 15, true),
               in_row < 4 ? 0 : FROM(LANE - 4)));
    PUT(EITHER((uint)__builtin_amdgcn_ds_swizzle(OWN, 0x80b1), FROM(LANE ^ 1)));
    PUT(EITHER((uint)__builtin_amdgcn_ds_swizzle(OWN, 0x1c | 1 << 5 | 8 << 10),
               FROM(((LANE & ~3U) | 1) ^ 8)));
    PUT(EITHER((uint)__builtin_amdgcn_ds_bpermute(4 * ((LANE & 32) | other), OWN),
               FROM((LANE & 32) | other)));
    PUT(EITHER((uint)__builtin_amdgcn_ds_permute(4 * ((LANE & 32) | (LANE + 5) % 32), OWN),
               FROM((LANE & 32) | (LANE + 27) % 32)));
#if GENERATION == 8
    DPP(0x130, LANE < 63, LANE + 1);
    DPP(0x134, true, (LANE + 1) % 64);
    DPP(0x138, LANE > 0, LANE - 1);
    DPP(0x13c, true, (LANE + 63) % 64);
#else
    DPP(0x156, true, row + 6);
    DPP(0x169, true, LANE ^ 9);
    PUT(EITHER(__builtin_amdgcn_permlane16(7, OWN, 0x89abcdef, 0x01234567, false, false),
               FROM(LANE ^ 15)));
    PUT(EITHER(__builtin_amdgcn_permlanex16(7, OWN, 0x76543210, 0xfedcba98, false, false),
               FROM(LANE ^ 16)));
#endif
}
