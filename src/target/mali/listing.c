#include "target/mali/listing.h"

#include "target/mali/gp/isa.h"
#include "target/mali/mbs.h"
#include "target/mali/pp/isa.h"

#include <stdlib.h>

enum {
    WORD_DIGITS = 8
};

typedef VEC(uint32_t) word_list;

static bool is_sampler(const mbs_symbol *symbol)
{
    return symbol->type == MBS_SAMPLER_2D || symbol->type == MBS_SAMPLER_CUBE ||
           symbol->type == MBS_SAMPLER_EXTERNAL;
}

static const char *place_name(arena *memory, const mbs_symbol *symbol)
{
    if (symbol->offset == MBS_NONE)
        return "unused";
    if (is_sampler(symbol))
        return arena_printf(memory, "%u", symbol->offset);

    unsigned row = symbol->offset / 4U;
    unsigned component = symbol->offset % 4U;
    unsigned size = symbol->stride * MAX(symbol->length, 1U);
    if (component + size > 4)
        return arena_printf(memory, "%u-%u", row, (symbol->offset + size - 1) / 4);
    if (symbol->length > 0 || symbol->type == MBS_MATRIX)
        return arena_printf(memory, "%u", row);
    return arena_printf(memory, "%u.%.*s", row, (int)symbol->lanes, &"xyzw"[component]);
}

static void list_symbol(buffer *out, const char *table_name, const mbs_symbol *symbol)
{
    bool is_constant = symbol->name[0] == '?';
    const char *what = is_constant ? "constant" : table_name;
    buffer_printf(out, "  %-9s %-7s ", is_sampler(symbol) ? "sampler" : what,
                  place_name(out->memory, symbol));
    for (const char *c = symbol->name; !is_constant && *c; c++)
        buffer_putc(out, (char)(*c >= ' ' && *c <= '~' ? *c : '?'));
    if (symbol->length > 0)
        buffer_printf(out, "[%u]", symbol->length);
    for (uint32_t i = 0; i < symbol->value_count; i++) {
        if (i > 0 || !is_constant)
            buffer_puts(out, i > 0 ? ", " : " = ");
        buffer_put_float(out, symbol->values[i], 32);
    }
    buffer_putc(out, '\n');
}

static void list_register(buffer *out, const char *what, int number)
{
    if (number != MALI_NO_REGISTER)
        buffer_printf(out, ", %s in register %d", what, number);
}

static void list_shader(context *ctx, const mbs_shader *shader, buffer *out)
{
    bool is_vertex = shader->stage == IR_STAGE_VERTEX;
    if (is_vertex) {
        buffer_printf(out, "vertex program (GP): prefetch point %u\n", shader->prefetch);
    } else {
        buffer_printf(out, "fragment program (PP): stack of %u", shader->stack_slots);
        list_register(out, "colour", shader->color_register);
        list_register(out, "depth", shader->depth_register);
        list_register(out, "second colour", shader->second_color_register);
        buffer_puts(out, shader->discards ? ", discards\n" : "\n");
    }

    const char *names[MBS_TABLE_COUNT] = {"uniform", "attribute", is_vertex ? "output" : "varying"};
    for (unsigned table = 0; table < MBS_TABLE_COUNT; table++) {
        for (uint32_t i = 0; i < shader->tables[table].count; i++)
            list_symbol(out, names[table], &shader->tables[table].items[i]);
    }
    buffer_putc(out, '\n');
    if (!(is_vertex ? gp_disassemble : pp_disassemble)(shader->words, shader->word_count, out))
        fail_at(ctx, shader->code_loc, "the code of this %s shader does not decode",
                ir_stage_name(shader->stage));
    buffer_putc(out, '\n');
}

static void list_file(context *ctx, mbs_file file, buffer *out)
{
    /* The container has the fragment shader first. */
    for (uint32_t i = file.count; i-- > 0;)
        list_shader(ctx, &file.items[i], out);
}

void mali_list_own(context *ctx, const buffer *binary, buffer *listing)
{
    list_file(ctx, mbs_read(ctx, binary->bytes.items, binary->bytes.count, NO_LOC), listing);
}

/* Words of eight digits, each perhaps after "0x", between blanks and commas. Empty if the text has
 * anything else. The source's padding ends it. */
static word_list read_hexadecimal(arena *memory, const source_file *file)
{
    static const char separators[] = " \t\r\n,";
    word_list words = {0};
    const char *at = file->bytes + (strncmp(file->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (at += strspn(at, separators); at < file->bytes + file->size;
         at += strspn(at, separators)) {
        if (at[0] == '0' && (at[1] == 'x' || at[1] == 'X'))
            at += 2;
        if (strspn(at, "0123456789abcdefABCDEF") != WORD_DIGITS)
            return (word_list){0};
        VEC_PUSH(memory, &words, (uint32_t)strtoul(at, NULL, 16));
        at += WORD_DIGITS;
    }
    return words;
}

/* Bare words do not say whose they are. The PP's chain of lengths is hard to meet by chance, so it
 * is tried first. */
static bool list_bare_words(word_list words, buffer *out)
{
    uint32_t start = out->bytes.count;
    buffer_puts(out, "fragment program (PP)\n");
    if (pp_disassemble(words.items, words.count, out))
        return true;

    out->bytes.count = start;
    buffer_puts(out, "vertex program (GP)\n");
    if (gp_disassemble(words.items, words.count, out))
        return true;
    out->bytes.count = start;
    return false;
}

bool mali_disassemble(context *ctx, const source_file *binary, buffer *listing)
{
    if (binary->size >= MBS_TAG_BYTES && memcmp(binary->bytes, "MBS1", MBS_TAG_BYTES) == 0) {
        list_file(ctx, mbs_read(ctx, binary->bytes, binary->size, binary->start), listing);
        return true;
    }

    word_list words = read_hexadecimal(&ctx->memory, binary);
    if (words.count > 0) {
        if (!list_bare_words(words, listing))
            fail_at(ctx, binary->start, "these %u words are neither a GP nor a PP program",
                    words.count);
        return true;
    }
    for (uint32_t at = 0; binary->size % 4 == 0 && at < binary->size; at += 4)
        VEC_PUSH(&ctx->memory, &words, mbs_word_at(binary->bytes + at));
    return words.count > 0 && list_bare_words(words, listing);
}
