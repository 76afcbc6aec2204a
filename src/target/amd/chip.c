/* The table of chips, and what follows from it. */
#include "target/amd/chip.h"

/* clang-format off */
#define GCN(name, generation, wave_limit) {#name, #name, generation, wave_limit, 4, 256}
#define RDNA1(name, processor) {#name, #processor, AMD_GFX10, 20, 4, 512}
#define RDNA2(name, processor) {#name, #processor, AMD_GFX10_3, 16, 8, 512}

static const amd_chip chips[] = {
    GCN(tahiti, AMD_GFX6, 10), GCN(pitcairn, AMD_GFX6, 10), GCN(verde, AMD_GFX6, 10),
    GCN(oland, AMD_GFX6, 10), GCN(hainan, AMD_GFX6, 10),
    GCN(bonaire, AMD_GFX7, 10), GCN(kaveri, AMD_GFX7, 10), GCN(kabini, AMD_GFX7, 10),
    GCN(hawaii, AMD_GFX7, 10), GCN(mullins, AMD_GFX7, 10),
    GCN(tonga, AMD_GFX8, 10), GCN(iceland, AMD_GFX8, 10), GCN(carrizo, AMD_GFX8, 10),
    GCN(fiji, AMD_GFX8, 10), GCN(stoney, AMD_GFX8, 10),
    GCN(polaris10, AMD_GFX8, 8), GCN(polaris11, AMD_GFX8, 8),
    GCN(gfx900, AMD_GFX9, 10), GCN(gfx902, AMD_GFX9, 10), GCN(gfx904, AMD_GFX9, 10),
    GCN(gfx906, AMD_GFX9, 10), GCN(gfx909, AMD_GFX9, 10), GCN(gfx90c, AMD_GFX9, 10),
    RDNA1(gfx1010, gfx1010), RDNA1(gfx1011, gfx1011), RDNA1(gfx1012, gfx1012),
    RDNA1(navi10, gfx1010),
    RDNA2(gfx1030, gfx1030), RDNA2(gfx1031, gfx1031), RDNA2(gfx1032, gfx1032),
    RDNA2(gfx1033, gfx1033), RDNA2(gfx1034, gfx1034), RDNA2(gfx1035, gfx1035),
    RDNA2(gfx1036, gfx1036), RDNA2(navi21, gfx1030),
    {"gfx1100", "gfx1100", AMD_GFX11, 16, 12, 768}, {"gfx1101", "gfx1101", AMD_GFX11, 16, 12, 768},
    {"gfx1102", "gfx1102", AMD_GFX11, 16, 8, 512}, {"gfx1103", "gfx1103", AMD_GFX11, 16, 8, 512},
};
/* clang-format on */

const amd_chip *amd_find_chip(context *ctx, const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(chips); i++) {
        if (strcmp(chips[i].name, name) == 0)
            return &chips[i];
    }

    buffer known = {.memory = &ctx->memory};
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        buffer_printf(&known, "%s%s", i > 0 ? ", " : "", chips[i].name);
    if (!name)
        fail_at(ctx, NO_LOC, "name a chip, as in 'amd:polaris10'; the chips are %s",
                buffer_string(&known));
    fail_at(ctx, NO_LOC, "unknown AMD chip '%s'; the chips are %s", name, buffer_string(&known));
}

bool amd_needs_depth_x(const amd_chip *chip)
{
    return chip->generation == AMD_GFX6 && strcmp(chip->name, "oland") != 0 &&
           strcmp(chip->name, "hainan") != 0;
}

uint32_t amd_waves_per_simd(const amd_chip *chip, uint32_t wave_size, uint32_t sgprs,
                            uint32_t vgprs, uint32_t lds_bytes_per_wave)
{
    uint32_t waves = chip->wave_limit;
    uint32_t scale = 64 / wave_size;
    waves =
        MIN(waves, chip->vgpr_file * scale / round_up(MAX(vgprs, 1), chip->vgpr_granule * scale));
    if (chip->generation < AMD_GFX8)
        waves = MIN(waves, 512 / round_up(MAX(sgprs, 1), 8));
    else if (chip->generation < AMD_GFX10)
        waves = MIN(waves, 800 / round_up(MAX(sgprs, 1), 16));

    uint32_t lds_share = chip->generation < AMD_GFX10 ? 16384 : 32768;
    if (lds_bytes_per_wave > 0)
        waves = MIN(waves, lds_share / lds_bytes_per_wave);
    return MAX(waves, 1);
}
