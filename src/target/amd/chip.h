/* The GCN and RDNA chips. */
#ifndef SHALE_TARGET_AMD_CHIP_H
#define SHALE_TARGET_AMD_CHIP_H

#include "base/context.h"

typedef enum amd_generation {
    AMD_GFX6,
    AMD_GFX7,
    AMD_GFX8,
    AMD_GFX9,
    AMD_GFX10,
    AMD_GFX10_3,
    AMD_GFX11,
} amd_generation;

typedef struct amd_chip {
    char name[12];
    char processor[12]; /* LLVM's name for it */
    amd_generation generation;
    uint8_t wave_limit;   /* for one SIMD */
    uint8_t vgpr_granule; /* these two are for wave64 */
    uint16_t vgpr_file;
} amd_chip;

/* An unknown name, or none, ends in fail_at() with a list of those that are known. */
const amd_chip *amd_find_chip(context *ctx, const char *name);

/* How many waves with these needs fit one SIMD. */
uint32_t amd_waves_per_simd(const amd_chip *chip, uint32_t wave_size, uint32_t sgprs,
                            uint32_t vgprs, uint32_t lds_bytes_per_wave);

/* Whether it looks only at x to tell if a depth export holds anything. */
bool amd_needs_depth_x(const amd_chip *chip);

static inline uint32_t amd_word_at(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

uint32_t amd_count_instructions(amd_generation generation, const uint8_t *code, uint32_t size);

#endif
