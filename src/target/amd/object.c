/* Reads the ELF object of a binary: its code, its listing, and the registers that it asks for. */
#include "target/amd/object.h"

enum {
    /* Of a 64-bit ELF file and its section headers. */
    ELF_HEADER_BYTES = 64,
    ELF_MACHINE = 0x12,
    ELF_SECTION_TABLE = 0x28,
    ELF_SECTION_COUNT = 0x3c,
    ELF_NAMES_SECTION = 0x3e,
    SECTION_HEADER_BYTES = 64,
    SECTION_OFFSET = 24,
    SECTION_SIZE = 32,

    MACHINE_AMDGPU = 224,

    SPILLED_SGPRS = 4,
    SPILLED_VGPRS = 8,
    PS_INPUT_ENA = 0x286cc,
    PS_INPUT_ADDR = 0x286d0,
    GRAPHICS_SCRATCH = 0x286e8,
    COMPUTE_SCRATCH = 0xb860,
    COMPUTE_RSRC1 = 0xb848,
    GRAPHICS_RSRC1 = 0xb028, /* the stages' are 0x100 apart */

    FLUSHES_32_BIT_DENORMALS = 0xc0,
    LDS_BYTES_PER_ATTRIBUTE = 48,
};

static uint32_t number_at(const uint8_t *at, unsigned size)
{
    uint32_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number |= (uint32_t)at[i] << 8 * i;
    return number;
}

bool amd_is_object(const uint8_t *bytes, size_t size)
{
    return size >= ELF_HEADER_BYTES && memcmp(bytes, "\177ELF", 4) == 0 &&
           number_at(bytes + ELF_MACHINE, 2) == MACHINE_AMDGPU;
}

/* Empty unless all of it lies within the whole. */
static amd_section part_of(amd_section whole, uint64_t offset, uint32_t size)
{
    return offset + size <= whole.size ? (amd_section){whole.bytes + offset, size}
                                       : (amd_section){0};
}

static amd_section header_of(amd_section file, uint32_t index)
{
    return part_of(
        file, (uint64_t)number_at(file.bytes + ELF_SECTION_TABLE, 4) + index * SECTION_HEADER_BYTES,
        SECTION_HEADER_BYTES);
}

static amd_section contents_of(amd_section file, amd_section header)
{
    if (header.size == 0)
        return header;
    return part_of(file, number_at(header.bytes + SECTION_OFFSET, 4),
                   number_at(header.bytes + SECTION_SIZE, 4));
}

amd_section amd_find_section(const buffer *object, const char *name)
{
    amd_section file = {(const uint8_t *)object->bytes.items, object->bytes.count};
    amd_section names =
        contents_of(file, header_of(file, number_at(file.bytes + ELF_NAMES_SECTION, 2)));
    for (uint32_t i = 0; i < number_at(file.bytes + ELF_SECTION_COUNT, 2); i++) {
        amd_section header = header_of(file, i);
        if (header.size == 0)
            break;
        amd_section own = part_of(names, number_at(header.bytes, 4), (uint32_t)strlen(name) + 1);
        if (own.size > 0 && memcmp(own.bytes, name, own.size) == 0)
            return contents_of(file, header);
    }
    return (amd_section){0};
}

static void read_register(const amd_plan *plan, amd_binary *binary, uint32_t number, uint32_t value)
{
    amd_config *config = &binary->config;
    if (number == COMPUTE_RSRC1 || (number & ~0x700U) == GRAPHICS_RSRC1) {
        config->vgprs = ((value & 63) + 1) * (binary->wave_size == 32 ? 8 : 4);
        config->sgprs = ((value >> 6 & 15) + 1) * 8;
    } else if (number == GRAPHICS_SCRATCH || number == COMPUTE_SCRATCH) {
        config->scratch_bytes = (value >> 12) * (plan->generation >= AMD_GFX11 ? 256 : 1024);
    } else if (number == PS_INPUT_ENA) {
        config->ps_input_ena = value;
    } else if (number == PS_INPUT_ADDR) {
        config->ps_input_addr = value;
    } else if (number == SPILLED_SGPRS) {
        config->spilled_sgprs = value;
    } else if (number == SPILLED_VGPRS) {
        config->spilled_vgprs = value;
    }
}

static uint32_t fragment_input_vgprs(uint32_t inputs)
{
    uint32_t barycentric_pairs = 0x77;
    uint32_t pull_model = 0x08;
    return count_bits(inputs) + count_bits(inputs & barycentric_pairs) +
           2 * count_bits(inputs & pull_model);
}

uint32_t amd_lds_bytes_per_wave(const amd_plan *plan, const amd_binary *binary)
{
    uint32_t granule = plan->generation == AMD_GFX6 ? 256 : 512;
    if (binary->hardware == AMD_PS)
        return round_up(binary->fs.num_interp * LDS_BYTES_PER_ATTRIBUTE, granule);
    uint32_t lanes = binary->block_size[0] * binary->block_size[1] * binary->block_size[2];
    uint32_t waves = MAX((lanes + binary->wave_size - 1) / binary->wave_size, 1);
    return round_up(binary->config.lds_bytes, granule) / waves;
}

void amd_read_object(const amd_plan *plan, const amd_launch *launch)
{
    amd_binary *binary = launch->binary;
    amd_config *config = &binary->config;
    amd_section registers = amd_find_section(&binary->object, ".AMDGPU.config");
    for (uint32_t at = 0; at + 8 <= registers.size; at += 8)
        read_register(plan, binary, number_at(registers.bytes + at, 4),
                      number_at(registers.bytes + at + 4, 4));

    source_loc loc = launch->main->shader->loc;
    if (config->scratch_bytes > 0 && plan->compiled->options.lacks_spill)
        AMD_REFUSE(plan->ctx, loc,
                   "the %s shader needs %u bytes of scratch memory for each wave, and the driver "
                   "supplies none",
                   ir_stage_name(launch->main->shader->stage), config->scratch_bytes);
    if (amd_find_section(&binary->object, ".rel.text").size > 0 ||
        amd_find_section(&binary->object, ".rela.text").size > 0)
        AMD_REFUSE(plan->ctx, loc, "the code of this shader would need relocations");

    if (binary->hardware == AMD_PS)
        binary->num_input_vgprs = fragment_input_vgprs(config->ps_input_addr);
    config->vgprs = MAX(config->vgprs, binary->num_input_vgprs);
    config->sgprs = MAX(config->sgprs, binary->num_input_sgprs + 3);
    config->float_mode = FLUSHES_32_BIT_DENORMALS;
    config->waves_per_simd =
        amd_waves_per_simd(plan->compiled->chip, binary->wave_size, config->sgprs, config->vgprs,
                           amd_lds_bytes_per_wave(plan, binary));

    amd_section code = amd_find_section(&binary->object, ".text");
    binary->code = code.bytes;
    binary->code_bytes = code.size;
    binary->instructions =
        amd_count_instructions(plan->generation, code.bytes, code.size - binary->table_bytes);
    amd_section text = amd_find_section(&binary->object, ".AMDGPU.disasm");
    if (text.size > 0)
        binary->listing = amd_print_code(&plan->ctx->memory, code, text);
    amd_seal_object(plan->compiled->chip, binary);
}
