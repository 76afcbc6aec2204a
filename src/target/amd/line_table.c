/* Runs the line number program of an object (DWARF 4, section 6.2). The object is our own back
 * end's, so it is sound, and has one function, at address 0. Declared in object.h. */
#include "target/amd/object.h"

enum {
    /* Places in the header. */
    HEADER_LENGTH = 6,
    ADDRESS_UNIT = 10,
    LINE_BASE = 13,
    LINE_RANGE = 14,
    OPCODE_BASE = 15, /* the number of operands of each standard opcode follows */

    EXTENDED = 0,
    COPY = 1,
    ADVANCE_PC = 2,
    ADVANCE_LINE = 3,
    CONST_ADD_PC = 8,
    LAST_SPECIAL = 255,
};

typedef struct line_program {
    const uint8_t *header;
    const uint8_t *at;
    uint32_t address;
    uint32_t line;

    uint32_t *lines; /* by word */
    uint32_t word_count;
    uint32_t filled_count;
    uint32_t last_row_line;
} line_program;

/* A negative number comes out in two's complement. */
static uint32_t read_leb128(line_program *p, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *p->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80);
    return (uint32_t)(is_signed && (byte & 0x40) ? value | ~low_bits(shift) : value);
}

/* A row holds up to the address of the next. */
static void add_row(line_program *p)
{
    while (p->filled_count < MIN(p->address / 4, p->word_count))
        p->lines[p->filled_count++] = p->last_row_line;
    p->last_row_line = p->line;
}

static void advance_by_special(line_program *p, unsigned opcode)
{
    unsigned steps = (opcode - p->header[OPCODE_BASE]) / p->header[LINE_RANGE];
    p->address += steps * p->header[ADDRESS_UNIT];
}

static void obey(line_program *p, unsigned opcode)
{
    const uint8_t *header = p->header;
    if (opcode >= header[OPCODE_BASE]) {
        advance_by_special(p, opcode);
        p->line += (uint32_t)(int8_t)header[LINE_BASE] +
                   (opcode - header[OPCODE_BASE]) % header[LINE_RANGE];
        add_row(p);
    } else if (opcode == EXTENDED) {
        uint32_t size = read_leb128(p, false);
        p->at += size;
    } else if (opcode == COPY) {
        add_row(p);
    } else if (opcode == ADVANCE_PC) {
        p->address += read_leb128(p, false) * header[ADDRESS_UNIT];
    } else if (opcode == ADVANCE_LINE) {
        p->line += read_leb128(p, true);
    } else if (opcode == CONST_ADD_PC) {
        advance_by_special(p, LAST_SPECIAL);
    } else {
        for (unsigned i = 0; i < header[OPCODE_BASE + opcode]; i++)
            read_leb128(p, false);
    }
}

const uint32_t *amd_read_lines(arena *memory, const buffer *object)
{
    amd_section table = amd_find_section(object, ".debug_line");
    line_program p = {
        .header = table.bytes, .line = 1, .word_count = amd_find_section(object, ".text").size / 4};
    p.lines = ARENA_ARRAY(memory, uint32_t, p.word_count);
    if (table.size == 0)
        return p.lines;

    /* The length counts from the next field, and is far below 256 with one short file name. */
    p.at = table.bytes + ADDRESS_UNIT + table.bytes[HEADER_LENGTH];
    while (p.at < table.bytes + table.size)
        obey(&p, *p.at++);
    add_row(&p);
    return p.lines;
}
