/* Loads, stores and atomics, in global memory and in the LDS. */
#include "kernel.h"

typedef VECTOR(uint, 4) quad;
typedef VECTOR(short, 2) pair;
typedef struct triple {
    uint x, y, z;
} triple;

/* An item writes only its own 64 bytes. */
#define STORE_EACH_SIZE(space, own)                                                                \
    ((space quad *)own)[0] = (quad){(uint)INTEGER(0), (uint)INTEGER(1), self->id, 5};              \
    ((space volatile ulong *)own)[2] = INTEGER(2);                                                 \
    ((space volatile uint *)own)[6] = (uint)INTEGER(1);                                            \
    ((space volatile ushort *)own)[14] = (ushort)INTEGER(0);                                       \
    ((space volatile ushort *)own)[15] = (ushort)((uint)INTEGER(1) >> 16);                         \
    ((space triple *)(own + 32))[0] = (triple){1, (uint)INTEGER(2), self->id};                     \
    ((space volatile uint *)own)[11] = 0;                                                          \
    ((space volatile uchar *)own)[44] = (uchar)INTEGER(1);                                         \
    ((space volatile uchar *)own)[46] = (uchar)((uint)INTEGER(2) >> 16)

#define LOAD_EACH_SIZE(space, other)                                                               \
    quad four = ((space quad *)other)[0];                                                          \
    triple three = ((space triple *)(other + 32))[0];                                              \
    PUT(four.x + four.y * 3 + four.z * 5 + four.w * 7);                                            \
    PUT(three.x + three.y * 3 + three.z * 5);                                                      \
    PUT(((space volatile ulong *)other)[2]);                                                       \
    PUT(((space volatile uint *)other)[6]);                                                        \
    PUT(((space volatile ushort *)other)[14]);                                                     \
    PUT(((space volatile short *)other)[15]);                                                      \
    PUT(((space volatile uchar *)other)[44]);                                                      \
    PUT(((space volatile char *)other)[46]);                                                       \
    PUT(AS(uint, ((pair){(short)INTEGER(0), ((space volatile short *)other)[3]})));                \
    PUT(AS(uint, ((pair){(short)INTEGER(1), ((space volatile char *)other)[5]})));                 \
    PUT(AS(uint, ((pair){((space volatile uchar *)other)[2], AS(pair, four.x).y})))

KERNEL(global_sizes)
{
    global uchar *own = MEMORY(uchar) + 64 * self->id;
    global uchar *other = MEMORY(uchar) + 64 * (ITEMS + INTEGER(0) % ITEMS);
    STORE_EACH_SIZE(global, own);
    LOAD_EACH_SIZE(global, other);
}

GROUP_KERNEL(shared_sizes)
{
    local uchar *own = (local uchar *)shared + 64 * (self->id % GROUP_ITEMS);
    local uchar *other = (local uchar *)shared + 64 * (INTEGER(0) % GROUP_ITEMS);
    if (phase == 0) {
        STORE_EACH_SIZE(local, own);
    } else if (phase == 1) {
        LOAD_EACH_SIZE(local, other);
    }
}

/* LLVM joins these accesses in pairs. */
GROUP_KERNEL(shared_pairs)
{
    uint own = self->id % GROUP_ITEMS, other = INTEGER(0) % GROUP_ITEMS;
    local ulong *wide = (local ulong *)(shared + 4 * GROUP_ITEMS);
    if (phase == 0) {
        for (uint i = 0; i < 4; i++)
            shared[own + i * GROUP_ITEMS] = (uint)INTEGER(1) + i;
        wide[own] = INTEGER(1);
        wide[own + GROUP_ITEMS] = INTEGER(2);
    } else if (phase == 1) {
        PUT(shared[other] + 3 * shared[other + 5]);
        PUT(shared[own + GROUP_ITEMS] + 3 * shared[own + 3 * GROUP_ITEMS]);
        PUT(wide[other] + 3 * wide[other + 7]);
        PUT(wide[own] + 3 * wide[own + GROUP_ITEMS]);
    }
}

INLINE uint count_up(uint *word, uint limit)
{
    uint old = *word;
    *word = old >= limit ? 0 : old + 1;
    return old;
}

INLINE uint count_down(uint *word, uint limit)
{
    uint old = *word;
    *word = old == 0 || old > limit ? limit : old - 1;
    return old;
}

/* Each operation has its own words, so items reach them in the host's order. `USE` takes or drops
 * the old value, which chooses the instruction. */
#define ATOMICS(space, S, U, words, STRIDE, USE)                                                   \
    do {                                                                                           \
        space U *at = words;                                                                       \
        U value = (U)INTEGER(1), expected = (U)INTEGER(2) & 1 ? (U)INTEGER(2) : 0;                 \
        USE(__atomic_fetch_add(at, value, __ATOMIC_RELAXED));                                      \
        USE(__atomic_fetch_sub(at + STRIDE, value, __ATOMIC_RELAXED));                             \
        USE(__atomic_fetch_and(at + 2 * STRIDE, value | (U)INTEGER(2), __ATOMIC_RELAXED));         \
        USE(__atomic_fetch_or(at + 3 * STRIDE, value & (U)INTEGER(2), __ATOMIC_RELAXED));          \
        USE(__atomic_fetch_xor(at + 4 * STRIDE, value, __ATOMIC_RELAXED));                         \
        USE(__atomic_fetch_min(at + 5 * STRIDE, value, __ATOMIC_RELAXED));                         \
        USE(__atomic_fetch_max(at + 6 * STRIDE, value, __ATOMIC_RELAXED));                         \
        USE(__atomic_fetch_min((space S *)at + 7 * STRIDE, (S)value, __ATOMIC_RELAXED));           \
        USE(__atomic_fetch_max((space S *)at + 8 * STRIDE, (S)value, __ATOMIC_RELAXED));           \
        PUT(__atomic_exchange_n(at + 9 * STRIDE, value, __ATOMIC_RELAXED));                        \
        USE(__sync_val_compare_and_swap(at + 10 * STRIDE, expected, value));                       \
    } while (0)

#define SPREAD (INTEGER(0) % 16)

KERNEL(global_atomics)
{
    ATOMICS(global, int, uint, MEMORY(uint) + SPREAD, 16, PUT);
    ATOMICS(global, long, ulong, MEMORY(ulong) + 256 + SPREAD, 16, PUT);
    ATOMICS(global, int, uint, MEMORY(uint) + 1024 + SPREAD, 16, (void));

    global uint *counters = MEMORY(uint) + 2048 + SPREAD;
    PUT(EITHER(__builtin_amdgcn_atomic_inc32(counters, 9, __ATOMIC_RELAXED, "agent"),
               count_up(counters, 9)));
    PUT(EITHER(__builtin_amdgcn_atomic_dec32(counters + 16, 9, __ATOMIC_RELAXED, "agent"),
               count_down(counters + 16, 9)));
}

/* With one address for all lanes, LLVM scans the wave with DPP and issues one atomic. */
KERNEL(scanned_atomics)
{
    if (INTEGER(0) % 4 != 0)
        ATOMICS(global, int, uint, MEMORY(uint), 1, PUT);
}

GROUP_KERNEL(shared_atomics)
{
    uint own = self->id % GROUP_ITEMS;
    for (uint i = own; phase == 0 && i < SHARED_WORDS; i += GROUP_ITEMS)
        shared[i] = i % 3 == 0 ? 0 : i * 0x01234567;
    if (phase == 1) {
        ATOMICS(local, int, uint, shared + SPREAD, 16, PUT);
        ATOMICS(local, int, uint, shared + 256 + SPREAD, 16, (void));
        ATOMICS(local, long, ulong, (local ulong *)shared + 256 + SPREAD, 16, PUT);
        ATOMICS(local, long, ulong, (local ulong *)shared + 512 + SPREAD, 16, (void));
        local float *sum = (local float *)shared + 1536 + 3 * SPREAD;
        PUT_FLOAT(__atomic_fetch_add(sum, (float)(char)INTEGER(1), __ATOMIC_RELAXED));
    }
    for (uint i = own; phase == 2 && i < SHARED_WORDS; i += GROUP_ITEMS)
        PUT(shared[i]);
}
