/* Any word that the grammar does not explain is written as `!NUMBER`, which assembles to itself. */
#include "target/spirv/disassemble.h"

#include "base/number.h"
#include "target/spirv/grammar.h"

#include <spirv/unified1/spirv.h>

enum {
    HEADER_WORDS = 5,
    RESULT_COLUMNS = 12,
};

/* What is kept of an id: the width and sort of its number type, or that it is GLSL.std.450. */
enum {
    WIDTH_MASK = 0xff,
    IS_SIGNED = 1 << 8,
    IS_FLOAT = 1 << 9,
    IS_GLSL_SET = 1 << 10,
};

typedef struct lister {
    arena *memory;
    buffer *out;
    spv_grammar grammar;
    map id_traits;
    const uint32_t *instruction;
    const uint32_t *next;
    const uint32_t *end;
} lister;

static uint32_t traits_of(const lister *l, uint32_t id)
{
    uint32_t traits = map_get(&l->id_traits, id);
    return traits == MAP_ABSENT ? 0 : traits;
}

/* Once one word is raw, the assembler takes no more names. */
static void list_raw(lister *l)
{
    while (l->next < l->end)
        buffer_printf(l->out, " !%u", *l->next++);
}

static void list_string(lister *l)
{
    buffer_puts(l->out, " \"");
    for (bool has_ended = false; !has_ended && l->next < l->end; l->next++) {
        for (unsigned shift = 0; shift < 32 && !has_ended; shift += 8) {
            char character = (char)(*l->next >> shift);
            has_ended = character == '\0';
            if (character == '"' || character == '\\')
                buffer_putc(l->out, '\\');
            if (!has_ended)
                buffer_putc(l->out, character);
        }
    }
    buffer_putc(l->out, '"');
}

/* Returns false for an infinity, a NaN or a subnormal, which no decimal is sure to give back. */
static bool list_float(lister *l, uint64_t bits, unsigned width)
{
    unsigned fraction_bits = width == 64 ? 52 : (width == 32 ? 23 : 10);
    uint64_t magnitude = bits & low_bits(width - 1);
    uint64_t exponent = magnitude >> fraction_bits;
    if (exponent == low_bits(width - 1 - fraction_bits) || (exponent == 0 && magnitude != 0))
        return false;

    double value = double_from_bits(bits);
    if (width < 64)
        value = width == 32 ? float_from_bits((uint32_t)bits) : half_from_bits((uint16_t)bits);
    buffer_putc(l->out, ' ');
    buffer_put_float(l->out, value, MAX(width, 32U));
    return true;
}

/* A literal of the type that the instruction's first operand is, or has. */
static void list_number(lister *l)
{
    uint32_t traits = traits_of(l, l->instruction[1]);
    unsigned width = traits & WIDTH_MASK;
    unsigned words = width == 64 ? 2 : 1;
    if (width == 0 || l->end - l->next < (ptrdiff_t)words) {
        list_raw(l);
        return;
    }

    uint64_t bits = words == 2 ? l->next[0] | (uint64_t)l->next[1] << 32 : l->next[0];
    if (traits & IS_FLOAT) {
        if (width < 16 || !list_float(l, bits, width)) {
            list_raw(l);
            return;
        }
    } else if (traits & IS_SIGNED) {
        buffer_printf(l->out, " %lld", words == 2 ? (long long)bits : (int32_t)bits);
    } else {
        buffer_printf(l->out, " %llu", (unsigned long long)bits);
    }
    l->next += words;
}

static void list_operands(lister *l, const spv_syntax *form, uint32_t first);

/* A mask is its bits' names, and then the operands of each in turn. */
static void list_enumerant(lister *l, const char *kind)
{
    uint32_t value = *l->next;
    const spv_syntax *zero = spv_find_syntax(&l->grammar, kind, 0);
    bool is_mask = zero && zero->is_bit;
    const spv_syntax *forms[32];
    unsigned count = 0;
    uint32_t rest = value;
    do {
        uint32_t part = is_mask ? rest & (0 - rest) : rest;
        forms[count] = spv_find_syntax(&l->grammar, kind, part);
        if (!forms[count++]) {
            list_raw(l);
            return;
        }
        rest -= part;
    } while (rest != 0);

    l->next++;
    for (unsigned i = 0; i < count; i++)
        buffer_printf(l->out, "%c%s", i == 0 ? ' ' : '|', forms[i]->name);
    for (unsigned i = 0; i < count; i++)
        list_operands(l, forms[i], 0);
}

static void list_extended_opcode(lister *l)
{
    uint32_t set = l->next[-1];
    uint32_t number = *l->next++;
    const spv_syntax *form = spv_find_syntax(&l->grammar, SPV_GLSL_OPCODES, number);
    if (form && traits_of(l, set) & IS_GLSL_SET)
        buffer_printf(l->out, " %s", form->name);
    else
        buffer_printf(l->out, " %u", number);
}

static void list_constant_opcode(lister *l)
{
    const spv_syntax *form = spv_find_syntax(&l->grammar, SPV_CORE_OPCODES, *l->next);
    if (!form || *l->next == SpvOpSpecConstantOp) {
        list_raw(l);
        return;
    }
    l->next++;
    buffer_printf(l->out, " %s", form->name + strlen("Op"));
    list_operands(l, form, 2);
}

static void list_operand(lister *l, const char *kind)
{
    if (l->next == l->end)
        return;

    if (strcmp(kind, "IdResult") == 0) {
        l->next++;
    } else if (strncmp(kind, "Id", strlen("Id")) == 0) {
        buffer_printf(l->out, " %%%u", *l->next++);
    } else if (strcmp(kind, "LiteralInteger") == 0) {
        buffer_printf(l->out, " %u", *l->next++);
    } else if (strcmp(kind, "LiteralString") == 0) {
        list_string(l);
    } else if (strcmp(kind, "LiteralContextDependentNumber") == 0) {
        list_number(l);
    } else if (strcmp(kind, "LiteralExtInstInteger") == 0) {
        list_extended_opcode(l);
    } else if (strcmp(kind, "LiteralSpecConstantOpInteger") == 0) {
        list_constant_opcode(l);
    } else if (strcmp(kind, "PairLiteralIntegerIdRef") == 0) {
        list_number(l);
        list_operand(l, "IdRef");
    } else if (strncmp(kind, "PairIdRef", strlen("PairIdRef")) == 0) {
        list_operand(l, "IdRef");
        list_operand(l, kind + strlen("PairIdRef"));
    } else {
        list_enumerant(l, kind);
    }
}

static void list_operands(lister *l, const spv_syntax *form, uint32_t first)
{
    for (uint32_t i = first; i < form->operands.count; i++) {
        const spv_operand_syntax *operand = &form->operands.items[i];
        do {
            list_operand(l, operand->kind);
        } while (operand->quantifier == '*' && l->next < l->end);
    }
}

/* Where an instruction's result is among its words, or 0. */
static uint32_t result_position(const spv_syntax *form)
{
    for (uint32_t i = 0; i < MIN(form->operands.count, 2U); i++) {
        if (strcmp(form->operands.items[i].kind, "IdResult") == 0)
            return i + 1;
    }
    return 0;
}

static uint32_t result_traits(const lister *l, uint32_t position)
{
    const uint32_t *words = l->instruction;
    size_t count = (size_t)(l->end - words);
    SpvOp op = words[0] & SpvOpCodeMask;
    if (position == 2)
        return traits_of(l, words[1]);
    if (op == SpvOpExtInstImport && count >= 2 + sizeof SPV_GLSL_OPCODES / sizeof *words)
        return memcmp(words + 2, SPV_GLSL_OPCODES, strlen(SPV_GLSL_OPCODES)) == 0 ? IS_GLSL_SET : 0;
    if (count < 3 || (words[2] != 8 && words[2] != 16 && words[2] != 32 && words[2] != 64))
        return 0;
    if (op == SpvOpTypeInt)
        return words[2] | (count > 3 && words[3] ? IS_SIGNED : 0);
    return op == SpvOpTypeFloat ? words[2] | IS_FLOAT : 0;
}

static void list_instruction(lister *l)
{
    const spv_syntax *form =
        spv_find_syntax(&l->grammar, SPV_CORE_OPCODES, *l->next & SpvOpCodeMask);
    uint32_t position = form ? result_position(form) : 0;
    if (position > 0 && l->instruction + position < l->end) {
        uint32_t id = l->instruction[position];
        uint32_t traits = result_traits(l, position);
        *map_insert(l->memory, &l->id_traits, id) = traits;
        buffer_printf(l->out, "%*s = ", RESULT_COLUMNS, arena_printf(l->memory, "%%%u", id));
    } else {
        buffer_printf(l->out, "%*s   ", RESULT_COLUMNS, "");
    }
    if (form) {
        l->next++;
        buffer_puts(l->out, form->name);
        list_operands(l, form, 0);
    }
    list_raw(l);
    buffer_putc(l->out, '\n');
}

bool spv_disassemble(context *ctx, const void *bytes, size_t size, source_loc loc, buffer *listing)
{
    size_t count = size / sizeof(uint32_t);
    uint32_t *words = arena_copy(&ctx->memory, bytes, size);
    bool is_swapped = count > 0 && words[0] == __builtin_bswap32(SpvMagicNumber);
    for (size_t i = 0; is_swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    if (count == 0 || words[0] != SpvMagicNumber)
        return false;
    if (count < HEADER_WORDS || size % sizeof *words != 0)
        fail_at(ctx, loc, "the module is cut short, at word %zu", count);

    buffer_printf(listing,
                  "; SPIR-V\n; Version: %u.%u\n; Generator: 0x%08x\n; Bound: %u\n; Schema: %u\n",
                  words[1] >> 16 & 0xff, words[1] >> 8 & 0xff, words[2], words[3], words[4]);
    lister l = {.memory = &ctx->memory, .out = listing, .grammar = spv_load_grammar(&ctx->memory)};
    for (size_t at = HEADER_WORDS; at < count; at = (size_t)(l.end - words)) {
        size_t length = words[at] >> SpvWordCountShift;
        if (length == 0 || length > count - at)
            fail_at(ctx, loc, "the instruction at word %zu is empty or cut short", at);
        l.instruction = l.next = words + at;
        l.end = l.next + length;
        list_instruction(&l);
    }
    return true;
}
