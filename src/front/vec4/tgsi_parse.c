/* TGSI text, as Mesa has printed it from 2016 to today. Labels other than a CAL's are often wrong
 * or missing, so they are skipped, and constructs are matched by nesting. */
#include "base/names.h"
#include "base/number.h"
#include "front/vec4/scanner.h"
#include "front/vec4/vec4.h"

#include <math.h>

typedef struct parser {
    scanner s;
    vec4_program *code;

    /* The spellings of opcodes that have been met, and the instruction that each starts. */
    name_table spellings;
    VEC(vec4_instr) starts;
} parser;

static uint32_t parse_number(scanner *s)
{
    return (uint32_t)scan_unsigned(s, VEC4_MAX_REGISTERS - 1);
}

static vec4_file parse_file(scanner *s)
{
    return scan_choice(s, vec4_file_words, "a register file");
}

/* Returns how many there are. */
static unsigned parse_channels(scanner *s, uint8_t channels[4], unsigned least, unsigned most)
{
    static const char letters[] = "xyzwXYZW";
    text_part word = scan_peek_word(s);
    if (word.length < least || word.length > most || strspn(word.start, letters) != word.length)
        scan_fail(s, least == 4 ? "a swizzle of four letters from xyzw" : "letters from xyzw");
    for (size_t i = 0; i < word.length; i++)
        channels[i] = (uint8_t)((strchr(letters, word.start[i]) - letters) % 4);
    scan_advance(s, word.length);
    return (unsigned)word.length;
}

static uint8_t parse_mask(scanner *s)
{
    if (!scan_accept(s, '.'))
        return 15;

    source_loc loc = scan_loc(s);
    uint8_t channels[4];
    unsigned count = parse_channels(s, channels, 1, 4);
    unsigned mask = 0;
    for (unsigned i = 0; i < count; i++) {
        if (mask >> channels[i])
            fail_at(s->ctx, loc, "the letters of a write mask go in the order xyzw, once each");
        mask |= BIT(channels[i]);
    }
    return (uint8_t)mask;
}

static vec4_index parse_index(scanner *s)
{
    vec4_index index = {0};
    scan_expect(s, '[');
    if (scan_is_at_digit(s)) {
        index.offset = (int32_t)parse_number(s);
        scan_expect(s, ']');
        return index;
    }

    index.file = (uint8_t)parse_file(s);
    scan_expect(s, '[');
    index.number = parse_number(s);
    scan_expect(s, ']');
    uint8_t channels[4] = {0};
    if (scan_accept(s, '.'))
        parse_channels(s, channels, 1, 1);
    index.channel = channels[0];
    if (scan_accept(s, '+') || *s->next == '-')
        index.offset = scan_accept(s, '-') ? -(int32_t)parse_number(s) : (int32_t)parse_number(s);
    scan_expect(s, ']');
    if (scan_accept(s, '(')) {
        index.array_id = (uint16_t)parse_number(s);
        scan_expect(s, ')');
    }
    return index;
}

static vec4_register parse_register(scanner *s)
{
    vec4_register reg = {.file = (uint8_t)parse_file(s)};
    reg.index = parse_index(s);
    reg.has_dimension = *s->next == '[';
    if (reg.has_dimension) {
        reg.dimension = reg.index;
        reg.index = parse_index(s);
    }
    return reg;
}

static vec4_source parse_source(scanner *s)
{
    bool negates = scan_accept(s, '-');
    bool is_absolute = scan_accept(s, '|');
    vec4_source source = vec4_read(parse_register(s));
    if (scan_accept(s, '.'))
        parse_channels(s, source.swizzle, 4, 4);
    if (is_absolute)
        scan_expect(s, '|');
    source.is_absolute = is_absolute;
    return negates ? vec4_negate(source) : source;
}

/* Returns -1 if no format stands here, and 0 for one that shaders cannot name. */
static int accept_format(scanner *s)
{
    static const char prefix[] = "PIPE_FORMAT_";
    text_part word = scan_peek_word(s);
    if (word.length < sizeof prefix ||
        !scan_word_is(s, (text_part){word.start, sizeof prefix - 1}, prefix))
        return -1;

    scan_advance(s, sizeof prefix - 1);
    int format = scan_accept_choice(s, vec4_format_words);
    if (format < 0)
        scan_advance(s, scan_peek_word(s).length);
    return MAX(format, 0);
}

static void parse_property(parser *p)
{
    vec4_property property = scan_choice(&p->s, vec4_property_words, "a property");
    const char *const *words = vec4_properties[property].words;
    p->code->properties[property] = words
                                        ? scan_choice(&p->s, words, "one of the property's values")
                                        : (uint32_t)scan_unsigned(&p->s, UINT32_MAX);
}

static uint32_t parse_list_of_numbers(scanner *s)
{
    scan_expect(s, '(');
    uint32_t first = parse_number(s);
    while (scan_accept(s, ','))
        parse_number(s);
    scan_expect(s, ')');
    return first;
}

static bool accept_interface_attribute(scanner *s, vec4_declaration *declared)
{
    static const char *const words[] = {"CONSTANT", "LINEAR", "PERSPECTIVE", "COLOR",
                                        "CENTROID", "SAMPLE", "INVARIANT",   NULL};
    static const uint32_t flags[] = {IR_FLAT,     IR_NOPERSPECTIVE, 0,           0,
                                     IR_CENTROID, IR_PER_SAMPLE,    IR_INVARIANT};

    int semantic = declared->semantic ? -1 : scan_accept_choice(s, vec4_semantic_words);
    if (semantic > VEC4_SEMANTIC_NONE && semantic < VEC4_SEMANTIC_ARB_POSITION) {
        declared->semantic = (vec4_semantic)semantic;
        if (scan_accept(s, '[')) {
            declared->semantic_index = parse_number(s);
            scan_expect(s, ']');
        }
        return true;
    }

    int choice = scan_accept_choice(s, words);
    if (choice >= 0)
        declared->flags |= flags[choice];
    else if (scan_accept_word(s, "STREAM"))
        declared->stream = parse_list_of_numbers(s);
    else if (strncmp(s->next, "CYLWRAP_", 8) == 0)
        scan_advance(s, scan_peek_word(s).length);
    else
        return false;
    return true;
}

static bool accept_resource_attribute(scanner *s, vec4_declaration *declared)
{
    static const char *const types[] = {"SINT", "UINT", "FLOAT", "UNORM", "SNORM", NULL};
    static const char *const hints[] = {"LOCAL",  "ATOMIC",  "WR",    "RAW", "GLOBAL",
                                        "SHARED", "PRIVATE", "INPUT", NULL};

    int choice = scan_accept_choice(s, vec4_target_words);
    if (choice >= 0) {
        declared->target = (vec4_target)choice;
    } else if ((choice = scan_accept_choice(s, types)) >= 0) {
        static const ir_base bases[] = {IR_INT, IR_UINT, IR_FLOAT};
        declared->texel = bases[MIN(choice, 2)];
    } else if ((choice = accept_format(s)) >= 0) {
        declared->format = (uint32_t)choice;
    } else {
        return scan_accept_choice(s, hints) >= 0;
    }
    return true;
}

static void parse_range(scanner *s, vec4_declaration *declared)
{
    declared->first = declared->last = parse_number(s);
    if (scan_accept(s, '.')) {
        scan_expect(s, '.');
        declared->last = parse_number(s);
    }
    if (declared->last < declared->first)
        fail_at(s->ctx, declared->loc, "the range ends before it starts");
    scan_expect(s, ']');
}

static void parse_declaration(parser *p)
{
    scanner *s = &p->s;
    vec4_declaration declared = {.loc = scan_loc(s), .texel = IR_FLOAT};
    declared.file = parse_file(s);
    scan_expect(s, '[');
    declared.is_per_vertex = scan_accept(s, ']');
    if (!declared.is_per_vertex)
        parse_range(s, &declared);
    if (declared.is_per_vertex || *s->next == '[') {
        scan_expect(s, '[');
        declared.buffer = declared.first;
        parse_range(s, &declared);
    }
    parse_mask(s);

    bool is_interface = declared.file == VEC4_FILE_IN || declared.file == VEC4_FILE_OUT ||
                        declared.file == VEC4_FILE_SV;
    while (scan_accept(s, ',')) {
        if (scan_accept_word(s, "ARRAY"))
            declared.array_id = parse_list_of_numbers(s);
        else if (!(is_interface ? accept_interface_attribute(s, &declared)
                                : accept_resource_attribute(s, &declared)))
            scan_fail(s, "an attribute of the declaration");
    }
    VEC_PUSH(&s->ctx->memory, &p->code->declarations, declared);
}

static uint64_t parse_value(scanner *s, bool is_float, unsigned bits)
{
    static const char *const specials[] = {"inf", "nan", NULL};
    bool is_negative = scan_accept(s, '-');
    if (!is_float || strncmp(s->next, "0x", 2) == 0) {
        uint64_t magnitude = scan_unsigned(s, low_bits(bits));
        return is_negative ? 0 - magnitude : magnitude;
    }

    int special = scan_accept_choice(s, specials);
    double value = special == 0 ? INFINITY : NAN;
    if (special < 0)
        value = scan_float(s, bits);
    if (is_negative)
        value = -value;
    return bits == 32 ? float_to_bits((float)value) : double_to_bits(value);
}

static void parse_immediate(parser *p)
{
    static const char *const types[] = {"FLT32",  "UINT32", "INT32", "FLT64",
                                        "UINT64", "INT64",  NULL};
    scanner *s = &p->s;
    source_loc loc = scan_loc(s);
    if (*s->next == '[' && parse_index(s).offset != (int32_t)p->code->immediates.count)
        fail_at(s->ctx, loc, "immediates are numbered in order, and this is number %u",
                p->code->immediates.count);

    unsigned type = scan_choice(s, types, "a type such as FLT32");
    unsigned width = type < 3 ? 1 : 2;
    vec4_immediate immediate = {.count = 4, .is_float = type == 0};
    scan_expect(s, '{');
    for (unsigned i = 0; i < 4; i += width) {
        if (i > 0)
            scan_expect(s, ',');
        uint64_t bits = parse_value(s, type % 3 == 0, 32 * width);
        for (unsigned k = 0; k < width; k++)
            immediate.words[i + k] = (uint32_t)(bits >> 32 * k);
    }
    scan_expect(s, '}');
    VEC_PUSH(&s->ctx->memory, &p->code->immediates, immediate);
}

static bool take_suffix(const scanner *s, text_part *word, const char *suffix)
{
    size_t length = strlen(suffix);
    if (word->length <= length ||
        !scan_word_is(s, (text_part){word->start + word->length - length, length}, suffix))
        return false;
    word->length -= length;
    return true;
}

static vec4_instr parse_opcode(parser *p)
{
    scanner *s = &p->s;
    text_part word = scan_peek_word(s);
    uint32_t id = name_intern(&s->ctx->scratch, &p->spellings, word.start, word.length);
    if (id == p->starts.count) {
        text_part stem = word;
        vec4_instr instr = {.is_precise = take_suffix(s, &stem, "_PRECISE")};
        instr.saturates = take_suffix(s, &stem, "_SAT");
        while (instr.op < VEC4_OP_COUNT && !scan_word_is(s, stem, vec4_ops[instr.op].name))
            instr.op++;
        if (instr.op == VEC4_OP_COUNT)
            scan_fail(s, "an opcode that is supported");
        VEC_PUSH(&s->ctx->scratch, &p->starts, instr);
    }

    vec4_instr instr = p->starts.items[id];
    instr.loc = scan_loc(s);
    scan_advance(s, word.length);
    return instr;
}

static void parse_texture_tail(scanner *s, vec4_instr *instr)
{
    scan_expect(s, ',');
    instr->target = (uint8_t)scan_choice(s, vec4_target_words, "a texture target");
    vec4_source *offsets = *s->next == ',' ? ARENA_ARRAY(&s->ctx->memory, vec4_source, 4) : NULL;
    instr->offsets = offsets;
    for (; offsets && instr->offset_count < 4 && scan_accept(s, ','); instr->offset_count++) {
        offsets[instr->offset_count] = vec4_read(parse_register(s));
        scan_expect(s, '.');
        parse_channels(s, offsets[instr->offset_count].swizzle, 3, 4);
    }
}

static void parse_memory_tail(scanner *s, vec4_instr *instr)
{
    static const char *const hints[] = {"COHERENT", "RESTRICT", "VOLATILE", "STREAM_CACHE_POLICY",
                                        NULL};
    while (scan_accept(s, ',')) {
        int choice = scan_accept_choice(s, vec4_target_words);
        if (choice >= 0)
            instr->target = (uint8_t)choice;
        else if ((choice = accept_format(s)) >= 0)
            instr->format = (uint8_t)choice;
        else
            scan_choice(s, hints, "a qualifier, a target or a format");
    }
}

static const vec4_source *accept_predicate(scanner *s)
{
    if (!scan_accept(s, '('))
        return NULL;
    bool negates = scan_accept(s, '!');
    vec4_source source = parse_source(s);
    source.negated = negates ? 15 : 0;
    scan_expect(s, ')');
    return arena_copy(&s->ctx->memory, &source, sizeof source);
}

static void parse_instr(parser *p)
{
    scanner *s = &p->s;
    if (scan_is_at_digit(s)) {
        scan_unsigned(s, UINT32_MAX);
        scan_expect(s, ':');
    }

    const vec4_source *predicate = accept_predicate(s);
    vec4_instr instr = parse_opcode(p);
    instr.predicate = predicate;
    unsigned destination_count = vec4_destination_count(instr.op);
    size_t operand_count = destination_count + strlen(vec4_source_types(instr.op));
    for (unsigned i = 0; i < operand_count; i++) {
        if (i > 0)
            scan_expect(s, ',');
        if (i < destination_count) {
            instr.destinations[i].reg = parse_register(s);
            instr.destinations[i].mask = parse_mask(s);
        } else {
            instr.sources[i - destination_count] = parse_source(s);
        }
    }

    if (vec4_ops[instr.op].form == VEC4_FORM_TEXTURE)
        parse_texture_tail(s, &instr);
    if (vec4_ops[instr.op].form == VEC4_FORM_MEMORY)
        parse_memory_tail(s, &instr);
    if (vec4_is_call(instr.op) && *s->next != ':')
        scan_fail(s, "':' and the number of a BGNSUB");
    if (scan_accept(s, ':'))
        instr.label = (uint32_t)scan_unsigned(s, UINT32_MAX);
    VEC_PUSH(&s->ctx->memory, &p->code->instrs, instr);
}

const vec4_program *tgsi_parse(context *ctx, const source_file *file)
{
    static const char *const keywords[] = {"DCL", "IMM", "PROPERTY", NULL};
    static void (*const parsers[])(parser *) = {parse_instr, parse_declaration, parse_immediate,
                                                parse_property};

    arena_mark mark = arena_save(&ctx->scratch);
    parser p = {.s = {.ctx = ctx, .file = file, .next = file->bytes, .ignores_case = true},
                .code = ARENA_NEW(&ctx->memory, vec4_program)};
    scan_advance(&p.s, 0);
    p.code->loc = scan_loc(&p.s);
    p.code->stage = scan_choice(&p.s, vec4_stage_words, "a stage such as VERT or FRAG");
    while (!scan_is_at_end(&p.s))
        parsers[1 + scan_accept_choice(&p.s, keywords)](&p);
    arena_restore(&ctx->scratch, mark);
    return p.code;
}
