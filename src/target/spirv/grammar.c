/* The build takes the grammar from spirv-headers, as a run of terminated words. The first letter of
 * each says what the rest is:
 *
 *     o  an opcode's name       c  the category of the kind that follows
 *     e  an enumerant's name    k  the kind of an operand; after a category, a kind to be defined
 *     v  the value of either    q  the quantifier of the last operand
 *
 * Only a listing needs it, so it is indexed when one is made. */
#include "target/spirv/grammar.h"

#include <stdlib.h>

static const char core_words[] = {
#include "target/spirv/core_grammar.inc"
    0};

static const char glsl_words[] = {
#include "target/spirv/glsl_grammar.inc"
    0};

static uint64_t form_key(uint32_t kind, uint32_t value)
{
    return (uint64_t)kind << 32 | value;
}

static void load_words(arena *memory, spv_grammar *grammar, const char *word, const char *opcodes)
{
    uint32_t kind = name_intern(memory, &grammar->kinds, opcodes, strlen(opcodes));
    bool is_mask = false;
    for (; *word; word = strchr(word, '\0') + 1) {
        const char *text = word + 1;
        if (*word == 'c') {
            is_mask = strcmp(text, "BitEnum") == 0;
            word = strchr(word, '\0') + 1;
            kind = name_intern(memory, &grammar->kinds, word + 1, strlen(word + 1));
        } else if (*word == 'o' || *word == 'e') {
            VEC_PUSH(memory, &grammar->forms, (spv_syntax){.name = text, .is_bit = is_mask});
        } else if (*word == 'k') {
            VEC_PUSH(memory, &VEC_LAST(&grammar->forms).operands, (spv_operand_syntax){text, 0});
        } else if (*word == 'q') {
            VEC_LAST(&VEC_LAST(&grammar->forms).operands).quantifier = *text;
        } else {
            /* Of several names for one value, the first is the usual one. */
            uint64_t key = form_key(kind, (uint32_t)strtoul(text, NULL, 0));
            uint32_t *number = map_insert(memory, &grammar->form_numbers, key);
            *number = MIN(*number, grammar->forms.count - 1);
        }
    }
}

spv_grammar spv_load_grammar(arena *memory)
{
    spv_grammar grammar = {0};
    load_words(memory, &grammar, core_words, SPV_CORE_OPCODES);
    load_words(memory, &grammar, glsl_words, SPV_GLSL_OPCODES);
    return grammar;
}

const spv_syntax *spv_find_syntax(const spv_grammar *grammar, const char *kind, uint32_t value)
{
    uint64_t key = form_key(name_find(&grammar->kinds, kind, strlen(kind)), value);
    uint32_t number = map_get(&grammar->form_numbers, key);
    return number == MAP_ABSENT ? NULL : &grammar->forms.items[number];
}
