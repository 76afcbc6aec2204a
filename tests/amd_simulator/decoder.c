/* Holds the simulator's decoder against LLVM's disassembler: length, name, operands and modifiers.
 *
 *     amd_decoder PROCESSOR WAVE_SIZE [CODE_FILE...]
 *
 * With files, every instruction in them must decode and agree. Without, it makes random encodings
 * of every opcode in the table, and those that both sides accept must agree. */
#include "amd_simulator/spell.h"
#include "base/context.h"
#include "random/dice.h"
#include "support/file.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TRIES = 250, /* for each form of an opcode */
    MAX_WORDS = 5,
    MAX_TOKENS = 48,
    MAX_REPORTS = 40,
    SOURCE_SDWA = 249,
    SOURCE_DPP = 250,
};

typedef struct judge {
    LLVMDisasmContextRef llvm;
    speller spelling;
    unsigned agreed;
    unsigned disagreed;
} judge;

typedef enum finding {
    AGREES,
    DISAGREES,
    NOT_COMPARED, /* one side refuses it, or its operands are unusual */
} finding;

/* Splits in place, and moves the word "glc" to the end or drops it. Ends the list with null. */
static void split(char *text, bool keeps_glc, char *tokens[MAX_TOKENS])
{
    char *glc = NULL;
    unsigned count = 0;
    for (char *word = strtok(text, " \t,"); word && count + 2 < MAX_TOKENS;
         word = strtok(NULL, " \t,")) {
        if (strcmp(word, "glc") == 0)
            glc = keeps_glc ? word : NULL;
        else if (strcmp(word, "slc") != 0 && strcmp(word, "dlc") != 0)
            tokens[count++] = word;
    }
    tokens[count++] = glc;
    tokens[count] = NULL;
}

static void drop_form_suffix(char *name)
{
    static const char *const suffixes[] = {"_e32", "_e64", "_sdwa", "_dpp"};
    char *last = strrchr(name, '_');
    for (size_t i = 0; last && i < COUNT_OF(suffixes); i++) {
        if (strcmp(last, suffixes[i]) == 0)
            *last = '\0';
    }
}

static long first_register(const char *token)
{
    return strtol(token + strcspn(token, "0123456789"), NULL, 10);
}

static bool tokens_agree(char **ours, char **theirs)
{
    for (; *ours; ours++) {
        char last = (*ours)[strlen(*ours) - 1];
        if (strcmp(*ours, "**") == 0)
            return true;
        if (last == '?' && *theirs && **theirs == 's')
            continue;
        if (!*theirs)
            return false;
        bool is_loose = last == '*' || last == '?';
        if (is_loose ? first_register(*ours) != first_register(*theirs)
                     : strcmp(*ours, *theirs) != 0)
            return false;
        theirs++;
    }
    return !*theirs;
}

static finding compare(judge *j, uint8_t *code, size_t size, size_t *length)
{
    char theirs[512];
    gcn_instr instr;
    speller *s = &j->spelling;
    *length = 0;
    if (!gcn_decode(s->generation, code, size, &instr))
        return NOT_COMPARED;
    s->text.bytes.count = 0;
    s->is_unusual = false;
    spell_instruction(s, &instr);
    if (!s->is_unusual)
        *length = LLVMDisasmInstruction(j->llvm, code, size, 0, theirs, sizeof theirs);
    if (*length == 0 || strstr(theirs, "/*"))
        return NOT_COMPARED;

    char both[2][sizeof theirs];
    char *tokens[2][MAX_TOKENS];
    snprintf(both[0], sizeof both[0], "%s", buffer_string(&s->text));
    snprintf(both[1], sizeof both[1], "%s", theirs);
    for (unsigned i = 0; i < 2; i++)
        split(both[i], instr.opcode->flags & GCN_ATOMIC, tokens[i]);
    drop_form_suffix(tokens[1][0]);
    if (*length == (size_t)4 * instr.words && tokens_agree(tokens[0], tokens[1])) {
        j->agreed++;
        return AGREES;
    }
    if (j->disagreed++ < MAX_REPORTS)
        printf("%2u bytes of %s\n%2zu in LLVM: %s\n", 4 * instr.words, buffer_string(&s->text),
               *length, theirs + 1);
    return DISAGREES;
}

static bool check_file(judge *j, const char *path)
{
    size_t size = 0;
    uint8_t *code = (uint8_t *)read_whole_file(path, &size);
    size_t at = 0;
    for (size_t length; at < size && compare(j, code + at, size - at, &length) == AGREES;)
        at += length;
    if (size == 0 || at < size)
        printf("%s: no agreement at 0x%zx\n", path, at);
    free(code);
    return size > 0 && at == size;
}

/* The first word of an instruction: the bits that are fixed, and their values. */
typedef struct pattern {
    uint32_t mask;
    uint32_t bits;
} pattern;

static pattern long_pattern(gcn_generation generation, const gcn_opcode *opcode)
{
    static const struct {
        uint32_t mask;
        uint32_t prefix;
        uint8_t shift;
    } formats[][2] = {
        [GCN_SOP2] = {{0xff800000, 0x80000000, 23}, {0xff800000, 0x80000000, 23}},
        [GCN_SOPK] = {{0xff800000, 0xb0000000, 23}, {0xff800000, 0xb0000000, 23}},
        [GCN_SOP1] = {{0xff80ff00, 0xbe800000, 8}, {0xff80ff00, 0xbe800000, 8}},
        [GCN_SOPC] = {{0xffff0000, 0xbf000000, 16}, {0xffff0000, 0xbf000000, 16}},
        [GCN_SOPP] = {{0xffff0000, 0xbf800000, 16}, {0xffff0000, 0xbf800000, 16}},
        [GCN_SMEM] = {{0xfffc0000, 0xc0000000, 18}, {0xfffc0000, 0xf4000000, 18}},
        [GCN_VALU] = {{0xffff0000, 0xd0000000, 16}, {0xffff0000, 0xd4000000, 16}},
        [GCN_VOP3P] = {{0}, {0xffff0000, 0xcc000000, 16}},
        [GCN_VINTRP] = {{0xfc030000, 0xd4000000, 16}, {0xfc030000, 0xc8000000, 16}},
        [GCN_EXP] = {{0xfc000000, 0xc4000000, 0}, {0xfc000000, 0xf8000000, 0}},
        [GCN_DS] = {{0xfffe0000, 0xd8000000, 17}, {0xfffc0000, 0xd8000000, 18}},
        [GCN_FLAT] = {{0xfffc0000, 0xdc000000, 18}, {0xfffcc000, 0xdc008000, 18}},
        [GCN_MUBUF] = {{0xfffc0000, 0xe0000000, 18}, {0xfffc0000, 0xe0000000, 18}},
        [GCN_MTBUF] = {{0xfc078000, 0xe8000000, 15}, {0xfc070000, 0xe8000000, 16}},
        [GCN_MIMG] = {{0xfffc0001, 0xf0000000, 18}, {0xfffc0001, 0xf0000000, 18}},
    };
    uint32_t number = opcode->numbers[generation];
    uint32_t bits = formats[opcode->encoding][generation].prefix;
    if (opcode->encoding == GCN_MIMG) {
        bits |= number >> 7;
        number &= 0x7f;
    }
    return (pattern){formats[opcode->encoding][generation].mask,
                     bits | number << formats[opcode->encoding][generation].shift};
}

/* VOPC, VOP2 or VOP1. An opcode that has no such form gets a pattern of some other. */
static pattern short_pattern(gcn_generation generation, uint32_t number)
{
    uint32_t first_vop1 = generation == GCN_GFX8 ? 0x140 : 0x180;
    if (number < 0x100)
        return (pattern){0xfffe0000, 0x7c000000 | number << 17};
    if (number < 0x140)
        return (pattern){0xfe000000, (number - 0x100) << 25};
    return (pattern){0xfe01fe00, 0x7e000000 | ((number - first_vop1) & 0xff) << 9};
}

/* Mostly few bits are set, since most fields that an opcode does not use must be 0. */
static uint32_t random_fields(dice *d)
{
    uint64_t bits = UINT64_MAX;
    for (unsigned rounds = 1 + roll(d, 6); rounds > 0; rounds--)
        bits &= roll_bits(d);
    return (uint32_t)bits;
}

/* Returns how many encodings of the opcode agree. */
static unsigned try_pattern(judge *j, dice *d, const gcn_opcode *opcode, pattern first)
{
    unsigned agreed = 0;
    for (unsigned i = 0; i < TRIES; i++) {
        uint32_t words[MAX_WORDS] = {first.bits | (random_fields(d) & ~first.mask),
                                     random_fields(d)};
        gcn_instr instr;
        uint8_t code[4 * MAX_WORDS];
        for (unsigned k = 2; k < MAX_WORDS; k++)
            words[k] = (uint32_t)roll_bits(d) | 0x01000100; /* too large for an inline constant */
        if (opcode->encoding == GCN_VALU && !(first.mask & GCN_V0) && one_in(d, 2))
            words[words[0] >> 31] |= GCN_V0;
        for (unsigned k = 0; k < sizeof code; k++)
            code[k] = (uint8_t)(words[k / 4] >> 8 * (k % 4));
        if (!gcn_decode(j->spelling.generation, code, sizeof code, &instr) ||
            instr.opcode != opcode)
            continue;
        if (instr.words == 2 && instr.literal == words[1] && !instr.is_sdwa && !instr.is_dpp &&
            (opcode->encoding < GCN_SMEM || !(words[0] >> 31)))
            memcpy(code + 4, code + 8, 4);

        size_t length;
        agreed += compare(j, code, sizeof code, &length) == AGREES;
    }
    return agreed;
}

static bool check_opcode(judge *j, dice *d, const gcn_opcode *opcode)
{
    gcn_generation generation = j->spelling.generation;
    unsigned agreed = try_pattern(j, d, opcode, long_pattern(generation, opcode));
    if (opcode->encoding == GCN_VALU) {
        pattern plain = short_pattern(generation, opcode->numbers[generation]);
        agreed += try_pattern(j, d, opcode, plain);
        for (uint32_t source = SOURCE_SDWA; source <= SOURCE_DPP; source++)
            agreed += try_pattern(j, d, opcode, (pattern){plain.mask | 0x1ff, plain.bits | source});
    }
    for (uint32_t mask = 1; opcode->encoding == GCN_MIMG && mask <= 3; mask += 2) {
        pattern image = long_pattern(generation, opcode);
        agreed += try_pattern(j, d, opcode, (pattern){image.mask | 0xf00, image.bits | mask << 8});
    }
    if (agreed == 0)
        printf("%s: no encoding was compared\n", opcode->name);
    return agreed > 0;
}

static bool check_table(judge *j)
{
    bool is_good = true;
    dice d = seed_dice(1);
    unsigned count = 0;
    for (size_t i = 0; i < gcn_opcode_count; i++) {
        if (gcn_opcodes[i].numbers[j->spelling.generation] == UINT16_MAX)
            continue;
        is_good &= check_opcode(j, &d, &gcn_opcodes[i]);
        count++;
    }
    printf("%u opcodes; ", count);
    return is_good;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: amd_decoder PROCESSOR WAVE_SIZE [CODE_FILE...]\n", stderr);
        return 2;
    }
    context ctx;
    context_init(&ctx);
    bool is_wide = strcmp(argv[2], "64") == 0;
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    judge j = {
        .llvm = LLVMCreateDisasmCPUFeatures("amdgcn--", argv[1],
                                            is_wide ? "+wavefrontsize64" : "+wavefrontsize32", NULL,
                                            0, NULL, NULL),
        .spelling = {strncmp(argv[1], "gfx103", 6) == 0 ? GCN_GFX10_3 : GCN_GFX8, is_wide ? 64 : 32,
                     .text = {.memory = &ctx.memory}},
    };

    bool is_good = argc > 3 || check_table(&j);
    for (int i = 3; i < argc; i++)
        is_good &= check_file(&j, argv[i]);
    printf("%s: %u instructions agree, %u disagree\n", argv[1], j.agreed, j.disagreed);
    LLVMDisasmDispose(j.llvm);
    context_free(&ctx);
    return is_good && j.disagreed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
