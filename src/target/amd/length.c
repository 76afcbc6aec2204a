/* The lengths of instructions, which is all that counting them needs. An instruction is one or two
 * words, by its encoding, and some operand codes mean that more follow. */
#include "target/amd/chip.h"

enum {
    LITERAL = 255
};

static uint32_t scalar_words(amd_generation generation, uint32_t word)
{
    bool first_is_literal = (word & 0xff) == LITERAL;
    bool second_is_literal = (word >> 8 & 0xff) == LITERAL;
    uint32_t encoding = word >> 23;
    if (encoding == 0x17f) /* SOPP */
        return 1;
    if (encoding == 0x17d) /* SOP1 */
        return first_is_literal ? 2 : 1;
    if (encoding == 0x17e || word >> 28 != 0xb) /* SOPC, SOP2 */
        return first_is_literal || second_is_literal ? 2 : 1;

    /* Of SOPK, only s_setreg_imm32_b32 has a second word. */
    static const uint8_t setreg[] = {21, 21, 20, 20, 21, 21, 19};
    return (encoding & 31) == setreg[generation] ? 2 : 1;
}

static uint32_t vector_words(amd_generation generation, uint32_t word)
{
    /* By generation, the VOP2 opcodes that always have a constant: v_madmk, v_madak and their kin.
     */
    static const uint64_t with_constant[] = {
        0x300000000,       0x300000000,       0x3001800000,      0x3001800000,
        0x180300300000000, 0x180300000000000, 0x180300000000000,
    };
    uint32_t operand = word & 0x1ff;
    bool has_dpp_or_sdwa = (generation >= AMD_GFX8 && (operand == 249 || operand == 250)) ||
                           (generation >= AMD_GFX10 && (operand == 233 || operand == 234));
    bool has_constant = with_constant[generation] >> (word >> 25) & 1;
    return operand == LITERAL || has_dpp_or_sdwa || has_constant ? 2 : 1;
}

static uint32_t rdna_words(amd_generation generation, uint32_t word, uint32_t second)
{
    uint32_t encoding = word >> 26;
    if (encoding == 0x35 || word >> 24 == 0xcc) { /* VOP3, VOP3P */
        uint32_t first = second & 0x1ff;
        return first == LITERAL || first == 250 || first == 233 || first == 234 ||
                       (second >> 9 & 0x1ff) == LITERAL || (second >> 18 & 0x1ff) == LITERAL
                   ? 3
                   : 2;
    }
    if (encoding == 0x3c) /* MIMG, whose addresses may go on */
        return 2 + (generation >= AMD_GFX11 ? word & 1 : word >> 1 & 3);
    if (generation < AMD_GFX11)
        return encoding == 0x32 ? 1 : 2; /* VINTRP */
    if (encoding != 0x32)
        return word >> 24 == 0xce ? 1 : 2; /* LDSDIR */

    /* VOPD: two operations, which share any constant. */
    bool has_constant = (word >> 22 & 15) - 1 < 2 || (word >> 17 & 31) - 1 < 2;
    return has_constant || (word & 0x1ff) == LITERAL || (second & 0x1ff) == LITERAL ? 3 : 2;
}

static uint32_t instruction_words(amd_generation generation, uint32_t word, uint32_t second)
{
    if (word >> 31 == 0)
        return vector_words(generation, word);
    if (word >> 30 == 2)
        return scalar_words(generation, word);
    if (generation >= AMD_GFX10)
        return rdna_words(generation, word, second);
    if (generation >= AMD_GFX8)
        return word >> 26 == 0x35 ? 1 : 2; /* VINTRP */
    if (word >> 27 == 0x18)                /* SMRD */
        return (word & 0x1ff) == LITERAL ? 2 : 1;
    return word >> 26 == 0x32 ? 1 : 2;
}

uint32_t amd_count_instructions(amd_generation generation, const uint8_t *code, uint32_t size)
{
    uint32_t count = 0;
    for (uint32_t at = 0; at + 4 <= size; count++) {
        uint32_t second = at + 8 <= size ? amd_word_at(code + at + 4) : 0;
        at += 4 * instruction_words(generation, amd_word_at(code + at), second);
    }
    return count;
}
