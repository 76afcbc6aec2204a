/* The listing of an object. LLVM writes its own before it lays the code out, so that lacks the
 * targets of branches and the padding before loops; and it leaves out inline assembly. All three
 * are taken from the code. */
#include "base/map.h"
#include "base/words.h"
#include "target/amd/object.h"

#define S_NOP UINT32_C(0xbf800000)

enum {
    ENCODING_SOP1 = 0x17d,
    ENCODING_SOPP = 0x17f,
    REGISTER_VCC = 106,
    LARGEST_DECIMAL = 64, /* as LLVM spells constants */
};

typedef struct listing {
    arena *memory;
    amd_section code;
    amd_line_list lines;
    map lines_by_word;
} listing;

static uint32_t word_at(const listing *list, uint32_t index)
{
    return index < list->code.size / 4 ? amd_word_at(list->code.bytes + 4 * index) : 0;
}

static void add_line(listing *list, const char *label, const char *text, uint32_t word_count)
{
    const amd_line *last = list->lines.count > 0 ? &VEC_LAST(&list->lines) : &(amd_line){0};
    uint32_t first_word = last->first_word + last->word_count;
    *map_insert(list->memory, &list->lines_by_word, first_word) = list->lines.count;
    VEC_PUSH(list->memory, &list->lines, (amd_line){label, text, first_word, word_count});
}

/* The destination of a SOP1 instruction. */
static const char *result_name(const listing *list, uint32_t word, bool is_pair)
{
    uint32_t number = word >> 16 & 0x7f;
    if (number >= REGISTER_VCC && is_pair)
        return "vcc";
    if (number >= REGISTER_VCC)
        return number == REGISTER_VCC ? "vcc_lo" : "vcc_hi";
    return is_pair ? arena_printf(list->memory, "s[%u:%u]", number, number + 1)
                   : arena_printf(list->memory, "s%u", number);
}

/* The only inline assembly is that of find_tables(). Returns its words. */
static uint32_t add_table_address(listing *list, const char *label, uint32_t first)
{
    const char *origin = result_name(list, word_at(list, first), true);
    const char *distance = result_name(list, word_at(list, first + 1), false);
    uint32_t bytes = word_at(list, first + 2);
    add_line(list, label, arena_printf(list->memory, "s_getpc_b64 %s", origin), 1);
    add_line(list, NULL,
             arena_printf(list->memory,
                          bytes > LARGEST_DECIMAL ? "s_mov_b32 %s, 0x%x" : "s_mov_b32 %s, %u",
                          distance, bytes),
             2);
    return 3;
}

/* Whether the code has a SOP1 instruction where the text has these other words. */
static bool is_unlisted(const listing *list, uint32_t index, text_part words)
{
    uint32_t word = word_at(list, index);
    if (word >> 23 != ENCODING_SOP1)
        return false;
    words.length = MIN(words.length, strlen(" 01234567"));
    return !word_is(words, arena_printf(list->memory, " %08X", word));
}

static void read_lines(listing *list, amd_section given)
{
    const char *label = NULL;
    uint32_t next_word = 0;
    for (text_part rest = {(const char *)given.bytes, given.size}; rest.start;) {
        text_part words = take_part(&rest, '\n');
        text_part code = take_part(&words, ';');
        while (code.length > 0 && strchr(" :", code.start[code.length - 1]))
            code.length--;
        const char *text = arena_string(list->memory, code.start, code.length);
        if (*text != '\t') {
            label = text;
            continue;
        }

        for (; word_at(list, next_word) == S_NOP && strcmp(text, "\ts_nop 0") != 0; next_word++)
            add_line(list, NULL, "s_nop 0", 1);
        if (is_unlisted(list, next_word, words)) {
            next_word += add_table_address(list, label, next_word);
            label = NULL;
        }
        uint32_t word_count = (uint32_t)(words.length / strlen(" 01234567"));
        add_line(list, label, text + 1, word_count);
        next_word += word_count;
        label = NULL;
    }
}

/* Its low half counts words from the next instruction. */
static void name_target(listing *list, amd_line *branch)
{
    const char *operand = strchr(branch->text, ' ');
    if (!operand || (word_at(list, branch->first_word) >> 23 != ENCODING_SOPP) ||
        !strstr(branch->text, "branch"))
        return;
    uint32_t distance = ((word_at(list, branch->first_word) & 0xffff) ^ 0x8000) - 0x8000;
    uint32_t target_word = branch->first_word + 1 + distance;
    uint32_t index = map_get(&list->lines_by_word, target_word);
    if (index == MAP_ABSENT)
        return;

    amd_line *reached = &list->lines.items[index];
    if (!reached->label)
        reached->label = arena_printf(list->memory, "word%u", target_word);
    branch->text = arena_printf(list->memory, "%.*s %s", (int)(operand - branch->text),
                                branch->text, reached->label);
}

amd_line_list amd_list_code(arena *memory, amd_section code, amd_section text)
{
    listing list = {.memory = memory, .code = code};
    read_lines(&list, text);
    for (uint32_t i = 0; i < list.lines.count; i++)
        name_target(&list, &list.lines.items[i]);
    return list.lines;
}

const char *amd_print_code(arena *memory, amd_section code, amd_section text)
{
    amd_line_list lines = amd_list_code(memory, code, text);
    size_t width = 0;
    for (uint32_t i = 0; i < lines.count; i++)
        width = MAX(width, strlen(lines.items[i].text));

    buffer out = {.memory = memory};
    for (uint32_t i = 0; i < lines.count; i++) {
        const amd_line *line = &lines.items[i];
        if (line->label)
            buffer_printf(&out, "%s:\n", line->label);
        buffer_printf(&out, "\t%-*s ;", (int)width, line->text);
        for (uint32_t k = 0; k < line->word_count; k++)
            buffer_printf(&out, " %08X", amd_word_at(code.bytes + 4 * (line->first_word + k)));
        buffer_putc(&out, '\n');
    }
    return buffer_string(&out);
}
