/* Each object has a section that says what its code is for, with a checksum. LLVM's disassembler
 * crashes on some bytes that no compiler writes, so it is given only code whose seal is whole.
 *
 *     word 0       the version of this format
 *     word 1       the lanes of a wave
 *     words 2-4    the chip's name, padded with zeros
 *     word 5       the bytes of instructions in the code, which any tables follow
 *     word 6       FNV-1a of the words before it, and then of the code
 */
#include "target/amd/llvm/llvm.h"
#include "target/amd/object.h"

enum {
    SEAL_VERSION = 1,
    WAVE_SIZE_OFFSET = 4,
    CHIP_OFFSET = 8,
    LENGTH_OFFSET = 20,
    CHECKSUM_OFFSET = AMD_SEAL_BYTES - 4,
};

_Static_assert(CHIP_OFFSET + sizeof(((amd_chip *)0)->name) == LENGTH_OFFSET, "the name must fit");

static uint32_t checksum_of(amd_section seal, amd_section code)
{
    const amd_section parts[] = {{seal.bytes, CHECKSUM_OFFSET}, code};
    uint32_t sum = UINT32_C(2166136261);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (uint32_t k = 0; k < parts[i].size; k++)
            sum = (sum ^ parts[i].bytes[k]) * UINT32_C(16777619);
    }
    return sum;
}

static void put_word(uint8_t *at, uint32_t word)
{
    for (unsigned i = 0; i < 4; i++)
        at[i] = (uint8_t)(word >> 8 * i);
}

void amd_seal_object(const amd_chip *chip, amd_binary *binary)
{
    amd_section seal = amd_find_section(&binary->object, AMD_SEAL_SECTION);
    assert(seal.size == AMD_SEAL_BYTES);
    uint8_t *bytes = (uint8_t *)seal.bytes;
    put_word(bytes, SEAL_VERSION);
    put_word(bytes + WAVE_SIZE_OFFSET, binary->wave_size);
    memcpy(bytes + CHIP_OFFSET, chip->name, sizeof chip->name);
    put_word(bytes + LENGTH_OFFSET, binary->code_bytes - binary->table_bytes);
    put_word(bytes + CHECKSUM_OFFSET,
             checksum_of(seal, amd_find_section(&binary->object, ".text")));
}

bool amd_disassemble(context *ctx, const source_file *file, buffer *listing)
{
    buffer object = {.memory = &ctx->memory};
    if (!amd_is_object((const uint8_t *)file->bytes, file->size))
        return false;
    buffer_append(&object, file->bytes, file->size);

    amd_section seal = amd_find_section(&object, AMD_SEAL_SECTION);
    amd_section code = amd_find_section(&object, ".text");
    if (seal.size != AMD_SEAL_BYTES || amd_word_at(seal.bytes) != SEAL_VERSION ||
        amd_word_at(seal.bytes + CHECKSUM_OFFSET) != checksum_of(seal, code))
        fail_at(ctx, file->start,
                "this AMD object is damaged, or this version of shale did not write it");

    const amd_chip *chip = amd_find_chip(
        ctx, arena_string(&ctx->memory, (const char *)seal.bytes + CHIP_OFFSET, sizeof chip->name));
    if (chip->generation < AMD_GFX8)
        fail_at(ctx, file->start, "LLVM cannot read code for %s back; 'compile -S' lists it",
                chip->name);

    uint32_t wave_size = amd_word_at(seal.bytes + WAVE_SIZE_OFFSET);
    code.size = MIN(code.size, amd_word_at(seal.bytes + LENGTH_OFFSET));
    buffer text = amd_disassemble_with_llvm(ctx, chip, wave_size, code.bytes, code.size);
    amd_section lines = {(const uint8_t *)text.bytes.items, text.bytes.count};
    buffer_printf(listing, "; For %s, in waves of %u lanes\n%s", chip->name, wave_size,
                  amd_print_code(&ctx->memory, code, lines));
    return true;
}
