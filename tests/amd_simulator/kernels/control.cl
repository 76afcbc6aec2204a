/* Branches, loops, indexed registers, scratch and spills. */
#include "kernel.h"

KERNEL_PAIR(loops)
{
    uint value = (uint)INTEGER(0) % 1000, steps = 0;
    for (; value > 1 && steps < 60; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    PUT(steps);

    uint sum = 0;
    for (uint i = 0; i < (INTEGER(1) & 7); i++) {
        for (uint k = i; k < 9; k++) {
            if ((INTEGER(2) >> k & 3) == 0)
                continue;
            if (sum % 11 == 7)
                break;
            sum = sum * 5 + k;
            MEMORY(uint)[self->id] = sum;
        }
        if (sum % 13 == 5)
            return;
    }
    switch (sum % 5) {
    case 0:
        PUT(INTEGER(0) / 3);
        break;
    case 1:
        PUT(sum);
        __attribute__((fallthrough));
    case 3:
        PUT(steps * sum);
        break;
    default:
        MEMORY(uint)[self->id] = 1;
    }
}

KERNEL_PAIR(indexed_registers)
{
    typedef VECTOR(uint, 16) sixteen;
    sixteen words;
    for (uint i = 0; i < 16; i++)
        words[i] = (uint)(INTEGER(0) >> i) + i;
    words[INTEGER(1) % 16] = 99;
    PUT(words[INTEGER(2) % 16]);
    PUT(words[3] + words[12]);
}

KERNEL(scratch)
{
    volatile uint words[80];
    volatile short shorts[80];
    volatile char bytes[80];
    for (uint i = 0; i < 80; i++) {
        words[i] = (uint)INTEGER(0) * i;
        shorts[i] = (short)(INTEGER(1) * i);
        bytes[i] = (char)(INTEGER(2) + i);
    }
    words[INTEGER(1) % 80] = 1;
    for (uint i = 0; i < 3; i++) {
        PUT(words[INTEGER(i) % 80]);
        PUT(shorts[INTEGER(i) % 80]);
        PUT(bytes[INTEGER(i) % 80]);
    }
}

LIMITED_KERNEL(spilled_vectors, amdgpu_num_vgpr(24))
{
    uint words[40];
#pragma unroll
    for (uint i = 0; i < 40; i++)
        words[i] = MEMORY(volatile uint)[self->id + i];
#pragma unroll
    for (uint i = 0; i < 40; i++)
        MEMORY(volatile uint)[ITEMS + 40 + self->id] += words[39 - i] * (i + 1);
}

LIMITED_KERNEL(spilled_scalars, amdgpu_num_sgpr(32))
{
    uint words[40];
#pragma unroll
    for (uint i = 0; i < 40; i++) {
        words[i] = INPUTS_OF(i).singles[0];
#ifdef __AMDGCN__
        __asm__ volatile("" : "+s"(words[i]));
#endif
    }
#pragma unroll
    for (uint i = 0; i < 40; i++) {
#ifdef __AMDGCN__
        __asm__ volatile("" : "+s"(words[39 - i]));
#endif
        PUT(words[39 - i] + self->id);
    }
}
