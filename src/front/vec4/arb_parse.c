/* The statements of ARB_vertex_program and ARB_fragment_program. */
#include "front/vec4/arb.h"

typedef enum name_kind {
    NAME_TEMPORARY,
    NAME_ADDRESS,
    NAME_ATTRIBUTE,
    NAME_RESULT,
    NAME_PARAMETER,
    NAME_ALIAS, /* only as a keyword: the name gets the meaning of another */
    NAME_ARRAY,
} name_kind;

typedef struct declared_name {
    name_kind kind;
    vec4_register reg;       /* of an array: its first element, once it is read by an address */
    arb_parameters elements; /* of an array */
} declared_name;

typedef struct parser {
    arb_parser base;
    name_table names;
    VEC(declared_name *) meanings; /* by the id of the name */
    uint8_t unit_targets[ARB_MAX_UNITS];
    vec4_register unfogged; /* stands in for the colour under a fog option */
    uint32_t array_count;
    uint32_t array_elements; /* of all arrays so far */
} parser;

enum {
    MAX_ARRAY_ELEMENTS = 16 * ARB_MAX_PARAMETERS,
    LARGEST_OFFSET = 4095,
};

/* By name_kind. */
static const char *const keywords[] = {"TEMP",  "ADDRESS", "ATTRIB", "OUTPUT",
                                       "PARAM", "ALIAS",   NULL};

typedef struct opcode {
    vec4_op op; /* VEC4_OP_COUNT if there is none */
    bool saturates;
    bool is_swz;
} opcode;

static opcode find_opcode(const arb_parser *p, text_part word)
{
    opcode found = {0};
    found.saturates =
        !arb_is_vertex(p) && word.length == 7 && memcmp(word.start + 3, "_SAT", 4) == 0;
    if (found.saturates)
        word.length = 3;
    found.is_swz = word_is(word, "SWZ");
    if (found.is_swz)
        return found;

    vec4_dialect dialect = arb_is_vertex(p) ? VEC4_ARB_VERTEX : VEC4_ARB_FRAGMENT;
    for (; found.op < VEC4_OP_COUNT; found.op++) {
        const char *name = found.op == VEC4_KILL_IF ? "KIL" : vec4_ops[found.op].name;
        if ((vec4_ops[found.op].dialects & dialect) && word_is(word, name) &&
            (!found.saturates || vec4_destination_count(found.op) > 0))
            break;
    }
    return found;
}

static bool is_reserved(const arb_parser *p, text_part word)
{
    static const char *const shared[] = {"OPTION", "program", "result", "state", "ALIAS",
                                         "ATTRIB", "OUTPUT",  "PARAM",  "TEMP"};
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        if (word_is(word, shared[i]))
            return true;
    }
    return word_is(word, ir_stage_name(p->code->stage)) ||
           word_is(word, arb_is_vertex(p) ? "ADDRESS" : "texture") ||
           find_opcode(p, word).op != VEC4_OP_COUNT;
}

/* Names */

static text_part parse_new_name(parser *p)
{
    scanner *s = &p->base.s;
    text_part word = scan_peek_word(s);
    if (word.length == 0 || scan_is_at_digit(s))
        scan_fail(s, "a name");
    if (is_reserved(&p->base, word))
        fail_at(s->ctx, scan_loc(s), "'%.*s' is a reserved word", (int)word.length, word.start);
    if (name_find(&p->names, word.start, word.length) != NAME_ABSENT)
        fail_at(s->ctx, scan_loc(s), "'%.*s' is already declared", (int)word.length, word.start);
    scan_advance(s, word.length);
    return word;
}

static void bind_name(parser *p, text_part word, declared_name *meaning)
{
    name_intern(&p->base.s.ctx->scratch, &p->names, word.start, word.length);
    VEC_PUSH(&p->base.s.ctx->scratch, &p->meanings, meaning);
}

static void declare_name(parser *p, text_part word, declared_name meaning)
{
    bind_name(p, word, arena_copy(&p->base.s.ctx->scratch, &meaning, sizeof meaning));
}

/* `kinds` has a bit for each that may stand here, and `what` describes them. */
static declared_name *parse_name(parser *p, unsigned kinds, const char *what)
{
    scanner *s = &p->base.s;
    text_part word = scan_peek_word(s);
    uint32_t id = name_find(&p->names, word.start, word.length);
    if (id == NAME_ABSENT && word.length > 0 && !is_reserved(&p->base, word))
        fail_at(s->ctx, scan_loc(s), "'%.*s' is not declared", (int)word.length, word.start);
    if (id == NAME_ABSENT || !(kinds & BIT(p->meanings.items[id]->kind)))
        scan_fail(s, what);
    scan_advance(s, word.length);
    return p->meanings.items[id];
}

static vec4_register parse_one_parameter(parser *p)
{
    arb_parameters list = {0};
    arb_parse_parameter(&p->base, false, &list);
    return list.items[0].reg;
}

static declared_name parse_parameter_array(parser *p)
{
    scanner *s = &p->base.s;
    source_loc loc = scan_loc(s);
    bool has_size = scan_is_at_digit(s);
    uint32_t size = has_size ? (uint32_t)scan_unsigned(s, ARB_MAX_PARAMETERS) : 0;
    scan_expect(s, ']');
    scan_expect(s, '=');
    scan_expect(s, '{');
    declared_name array = {.kind = NAME_ARRAY};
    do
        arb_parse_parameter(&p->base, true, &array.elements);
    while (array.elements.count <= ARB_MAX_PARAMETERS && scan_accept(s, ','));

    if (array.elements.count > ARB_MAX_PARAMETERS)
        fail_at(s->ctx, loc, "the array is longer than the limit of %d", ARB_MAX_PARAMETERS);
    p->array_elements += array.elements.count;
    if (p->array_elements > MAX_ARRAY_ELEMENTS)
        fail_at(s->ctx, loc, "the arrays together are longer than the limit of %d",
                MAX_ARRAY_ELEMENTS);
    scan_expect(s, '}');
    if (has_size && size != array.elements.count)
        fail_at(s->ctx, loc, "the array's size is %u, but it is given %u parameters", size,
                array.elements.count);
    return array;
}

/* TEMP and ADDRESS take a list of names. */
static void parse_registers(parser *p, name_kind kind)
{
    arb_parser *base = &p->base;
    scanner *s = &base->s;
    if (kind == NAME_ADDRESS && !arb_is_vertex(base))
        fail_at(s->ctx, base->loc, "only a vertex program has address registers");

    vec4_declaration declared = {.file = kind == NAME_ADDRESS ? VEC4_FILE_ADDR : VEC4_FILE_TEMP};
    do {
        text_part word = parse_new_name(p);
        declare_name(p, word,
                     (declared_name){.kind = kind, .reg = arb_add_registers(base, declared, 1)});
        if (base->register_counts[VEC4_FILE_ADDR] > 1)
            fail_at(s->ctx, base->loc, "a program can have only one address register");
    } while (scan_accept(s, ','));
}

/* The other declarations give one name a meaning. */
static void parse_binding(parser *p, name_kind kind)
{
    arb_parser *base = &p->base;
    scanner *s = &base->s;
    text_part word = parse_new_name(p);
    if (kind == NAME_PARAMETER && scan_accept(s, '[')) {
        declare_name(p, word, parse_parameter_array(p));
        return;
    }
    scan_expect(s, '=');
    if (kind == NAME_ATTRIBUTE)
        declare_name(p, word, (declared_name){.kind = kind, .reg = arb_parse_attribute(base)});
    else if (kind == NAME_RESULT)
        declare_name(p, word, (declared_name){.kind = kind, .reg = arb_parse_result(base)});
    else if (kind == NAME_PARAMETER)
        declare_name(p, word, (declared_name){.kind = kind, .reg = parse_one_parameter(p)});
    else
        bind_name(p, word, parse_name(p, UINT32_MAX, "a name"));
}

/* Operands */

/* A fragment program may also spell channels rgba; `family` says which, and must not change. */
static int channel_of(const arb_parser *p, char letter, int *family)
{
    static const char letters[] = "xyzwrgba";
    const char *found = letter ? memchr(letters, letter, arb_is_vertex(p) ? 4 : 8) : NULL;
    if (!found || (*family >= 0 && *family != (found - letters) / 4))
        return -1;
    *family = (int)(found - letters) / 4;
    return (int)(found - letters) % 4;
}

static unsigned parse_channels(arb_parser *p, uint8_t channels[4])
{
    text_part word = scan_peek_word(&p->s);
    int family = -1;
    for (size_t i = 0; i < MAX(word.length, 1); i++) {
        int channel = i < 4 ? channel_of(p, word.start[i], &family) : -1;
        if (channel < 0)
            scan_fail(&p->s,
                      arb_is_vertex(p) ? "letters from xyzw" : "letters from xyzw, or from rgba");
        channels[i] = (uint8_t)channel;
    }
    scan_advance(&p->s, word.length);
    return (unsigned)word.length;
}

static vec4_register parse_address(parser *p)
{
    vec4_register address = parse_name(p, BIT(NAME_ADDRESS), "an address register")->reg;
    scan_expect(&p->base.s, '.');
    scan_choice(&p->base.s, WORDS("x"), "'x'");
    return address;
}

static bool is_range_of_one_uniform(const parser *p, const arb_parameters *elements)
{
    vec4_register first = elements->items[0].reg;
    for (uint32_t i = 0; i < elements->count; i++) {
        vec4_register reg = elements->items[i].reg;
        if (reg.file != VEC4_FILE_CONST || reg.dimension.offset != first.dimension.offset ||
            reg.index.offset != first.index.offset + (int32_t)i)
            return false;
    }
    return !p->base.code->declarations.items[p->base.uniforms.items[first.dimension.offset]].type;
}

static void check_bound_once(const parser *p, const arb_parameters *elements)
{
    context *ctx = p->base.s.ctx;
    map bound = {0};
    for (uint32_t i = 0; i < elements->count; i++) {
        vec4_register reg = elements->items[i].reg;
        uint32_t *first = map_insert(&ctx->scratch, &bound,
                                     (uint64_t)reg.dimension.offset << 32 |
                                         (uint32_t)reg.index.offset << 8 | reg.file);
        if (*first != MAP_ABSENT)
            fail_at(ctx, p->base.loc,
                    "an array that is read by an address cannot bind a parameter twice, as "
                    "elements %u and %u do",
                    *first, i);
        *first = i;
    }
}

/* Other arrays are copied to temporaries, where an address can reach them. */
static vec4_register indexable_array(parser *p, declared_name *array)
{
    const arb_parameters *elements = &array->elements;
    if (array->reg.file == VEC4_FILE_NULL && is_range_of_one_uniform(p, elements))
        array->reg = elements->items[0].reg;
    if (array->reg.file != VEC4_FILE_NULL)
        return array->reg;

    check_bound_once(p, elements);
    vec4_declaration declared = {.file = VEC4_FILE_TEMP, .array_id = ++p->array_count};
    array->reg = arb_add_registers(&p->base, declared, elements->count);
    for (uint32_t i = 0; i < elements->count; i++)
        arb_emit(&p->base, VEC4_MOV,
                 vec4_reg(VEC4_FILE_TEMP, (uint32_t)array->reg.index.offset + i), 15,
                 &elements->items[i]);
    array->reg.index.array_id = (uint16_t)declared.array_id;
    return array->reg;
}

static vec4_register parse_element(parser *p, declared_name *array)
{
    scanner *s = &p->base.s;
    scan_expect(s, '[');
    vec4_register reg;
    if (scan_is_at_digit(s) || !arb_is_vertex(&p->base)) {
        reg = array->elements.items[scan_unsigned(s, array->elements.count - 1)].reg;
    } else {
        parse_address(p);
        reg = indexable_array(p, array);
        reg.index.file = VEC4_FILE_ADDR;
        if (scan_accept(s, '+'))
            reg.index.offset += (int32_t)scan_unsigned(s, LARGEST_OFFSET);
        else if (scan_accept(s, '-'))
            reg.index.offset -= (int32_t)scan_unsigned(s, LARGEST_OFFSET + 1);
    }
    scan_expect(s, ']');
    return reg;
}

static vec4_register parse_source_register(parser *p)
{
    scanner *s = &p->base.s;
    text_part word = scan_peek_word(s);
    if (word_is(word, ir_stage_name(p->base.code->stage)))
        return arb_parse_attribute(&p->base);
    if (word.length == 0 || scan_is_at_digit(s) || word_is(word, "program") ||
        word_is(word, "state"))
        return parse_one_parameter(p);

    declared_name *name =
        parse_name(p, ~(BIT(NAME_ADDRESS) | BIT(NAME_RESULT)), "something that can be read");
    return name->kind == NAME_ARRAY ? parse_element(p, name) : name->reg;
}

static bool parse_sign(scanner *s)
{
    return !scan_accept(s, '+') && scan_accept(s, '-');
}

static vec4_source parse_source(parser *p, bool is_scalar)
{
    scanner *s = &p->base.s;
    bool negates = parse_sign(s);
    vec4_source source = vec4_read(parse_source_register(p));
    if (is_scalar && *s->next != '.')
        scan_fail(s, "'.' and one channel, since the operand is a scalar");

    source_loc loc = scan_loc(s);
    unsigned count = scan_accept(s, '.') ? parse_channels(&p->base, source.swizzle) : 4;
    if (count != 1 && (count != 4 || is_scalar))
        fail_at(s->ctx, loc, "the swizzle must have one channel%s", is_scalar ? "" : " or four");
    if (count == 1)
        source = vec4_splat(source, 0);
    return negates ? vec4_negate(source) : source;
}

static vec4_source parse_extended_swizzle(parser *p)
{
    scanner *s = &p->base.s;
    vec4_source source = vec4_read(parse_source_register(p));
    int family = -1;
    for (unsigned i = 0; i < 4; i++) {
        scan_expect(s, ',');
        source.negated |= (uint8_t)(parse_sign(s) << i);
        bool is_number = *s->next == '0' || *s->next == '1';
        int channel =
            is_number ? VEC4_ZERO + (*s->next - '0') : channel_of(&p->base, *s->next, &family);
        if (channel < 0 || scan_peek_word(s).length != 1)
            scan_fail(s, "0, 1, or a channel from the same set as the others");
        source.swizzle[i] = (uint8_t)channel;
        scan_advance(s, 1);
    }
    return source;
}

static vec4_destination parse_destination(parser *p)
{
    arb_parser *base = &p->base;
    scanner *s = &base->s;
    vec4_destination destination = {.mask = 15};
    destination.reg =
        word_is(scan_peek_word(s), "result")
            ? arb_parse_result(base)
            : parse_name(p, BIT(NAME_TEMPORARY) | BIT(NAME_RESULT), "something that can be written")
                  ->reg;
    if (p->unfogged.file != VEC4_FILE_NULL && destination.reg.file == VEC4_FILE_OUT &&
        destination.reg.index.offset ==
            arb_interface(base, VEC4_FILE_OUT, VEC4_SEMANTIC_COLOR, 0).index.offset)
        destination.reg = p->unfogged;
    if (!scan_accept(s, '.'))
        return destination;

    source_loc loc = scan_loc(s);
    uint8_t channels[4];
    unsigned count = parse_channels(base, channels);
    destination.mask = 0;
    for (unsigned i = 0; i < count; i++) {
        if (destination.mask >> channels[i])
            fail_at(s->ctx, loc, "the letters of a write mask go in order, once each");
        destination.mask |= (uint8_t)BIT(channels[i]);
    }
    return destination;
}

static vec4_source parse_texture(parser *p, uint8_t *target)
{
    static const char *const words[] = {"1D",       "2D",       "3D",         "CUBE", "RECT",
                                        "SHADOW1D", "SHADOW2D", "SHADOWRECT", NULL};
    static const uint8_t targets[] = {
        VEC4_TARGET_1D,   VEC4_TARGET_2D,       VEC4_TARGET_3D,       VEC4_TARGET_CUBE,
        VEC4_TARGET_RECT, VEC4_TARGET_SHADOW1D, VEC4_TARGET_SHADOW2D, VEC4_TARGET_SHADOWRECT};

    scanner *s = &p->base.s;
    scan_choice(s, WORDS("texture"), "'texture'");
    uint32_t unit = *s->next == '[' ? arb_parse_subscript(s, ARB_MAX_UNITS) : 0;
    scan_expect(s, ',');
    source_loc loc = scan_loc(s);
    *target = targets[scan_choice(s, words, "a texture target")];
    if (vec4_target_shapes[*target].is_shadow && !(p->base.options & BIT(ARB_SHADOW)))
        fail_at(s->ctx, loc, "a shadow target needs OPTION ARB_fragment_program_shadow");
    if (p->unit_targets[unit] && p->unit_targets[unit] != *target)
        fail_at(s->ctx, loc, "texture[%u] is already used as %s", unit,
                vec4_target_words[p->unit_targets[unit]]);

    if (!p->unit_targets[unit])
        VEC_PUSH(
            &s->ctx->memory, &p->base.code->declarations,
            (vec4_declaration){.file = VEC4_FILE_SAMP, .loc = loc, .first = unit, .last = unit});
    p->unit_targets[unit] = *target;
    return vec4_read(vec4_reg(VEC4_FILE_SAMP, unit));
}

static void parse_instr(parser *p, opcode code)
{
    scanner *s = &p->base.s;
    vec4_op op = code.op;
    vec4_destination destination = {0};
    if (op != VEC4_KILL_IF) {
        destination =
            op == VEC4_ARL ? (vec4_destination){parse_address(p), 1} : parse_destination(p);
        scan_expect(s, ',');
    }

    bool is_scalar = vec4_ops[op].form == VEC4_FORM_SCALAR || op == VEC4_ARL || op == VEC4_SCS ||
                     op == VEC4_EXP || op == VEC4_LOG;
    vec4_source sources[VEC4_MAX_SOURCES] = {0};
    uint8_t target = 0;
    const char *types = vec4_source_types(op);
    for (unsigned i = 0; types[i]; i++) {
        if (i > 0)
            scan_expect(s, ',');
        if (types[i] == 'r')
            sources[i] = parse_texture(p, &target);
        else
            sources[i] = code.is_swz ? parse_extended_swizzle(p) : parse_source(p, is_scalar);
    }

    /* Unlike TGSI's, these take the magnitude. */
    if (op == VEC4_RSQ) {
        sources[0].is_absolute = true;
        sources[0].negated = 0;
    }
    vec4_instr *instr = arb_emit(&p->base, op, destination.reg, destination.mask, sources);
    instr->saturates = code.saturates;
    instr->target = target;
}

/* The program */

static void parse_option(arb_parser *p)
{
    static const char *const words[] = {
        "ARB_position_invariant",
        "ARB_fog_exp",
        "ARB_fog_exp2",
        "ARB_fog_linear",
        "ARB_precision_hint_fastest",
        "ARB_precision_hint_nicest",
        "ARB_draw_buffers",
        "ARB_fragment_program_shadow",
        "ARB_fragment_coord_origin_upper_left",
        "ARB_fragment_coord_pixel_center_integer",
        NULL,
    };
    const uint32_t fogs = BIT(ARB_FOG_EXP) | BIT(ARB_FOG_EXP2) | BIT(ARB_FOG_LINEAR);
    const uint32_t hints = BIT(ARB_FASTEST) | BIT(ARB_NICEST);

    scanner *s = &p->s;
    source_loc loc = scan_loc(s);
    arb_option option = scan_accept_word(s, "ATI_draw_buffers")
                            ? ARB_DRAW_BUFFERS
                            : scan_choice(s, words, "an option that is supported");
    if (arb_is_vertex(p) != (option == ARB_POSITION_INVARIANT))
        fail_at(s->ctx, loc, "%s is not an option of a %s program", words[option],
                ir_stage_name(p->code->stage));
    p->options |= BIT(option);
    if (count_bits(p->options & fogs) > 1 || count_bits(p->options & hints) > 1)
        fail_at(s->ctx, loc, "%s conflicts with an earlier option", words[option]);
    scan_expect(s, ';');
}

static void parse_header(parser *p)
{
    arb_parser *base = &p->base;
    scanner *s = &base->s;
    const char *header = arb_is_vertex(base) ? "!!ARBvp1.0" : "!!ARBfp1.0";
    if (strncmp(s->next, header, strlen(header)) != 0)
        fail_at(s->ctx, scan_loc(s), "a %s program must start with %s",
                ir_stage_name(base->code->stage), header);
    scan_advance(s, strlen(header));
    while (scan_accept_word(s, "OPTION"))
        parse_option(base);

    uint32_t *properties = base->code->properties;
    properties[VEC4_PROPERTY_FS_COLOR0_WRITES_ALL_CBUFS] = !(base->options & BIT(ARB_DRAW_BUFFERS));
    properties[VEC4_PROPERTY_FS_COORD_ORIGIN] = (base->options & BIT(ARB_ORIGIN_UPPER_LEFT)) != 0;
    properties[VEC4_PROPERTY_FS_COORD_PIXEL_CENTER] =
        (base->options & BIT(ARB_PIXEL_CENTER_INTEGER)) != 0;
    if (base->options & (BIT(ARB_FOG_EXP) | BIT(ARB_FOG_EXP2) | BIT(ARB_FOG_LINEAR)))
        p->unfogged = arb_temporary(base);
}

const vec4_program *arb_parse(context *ctx, const source_file *file, ir_stage stage)
{
    arena_mark mark = arena_save(&ctx->scratch);
    vec4_program *code = ARENA_NEW(&ctx->memory, vec4_program);
    code->stage = stage;
    code->loc = file->start;
    parser p = {.base = {.s = {.ctx = ctx, .file = file, .next = file->bytes, .has_comments = true},
                         .code = code,
                         .loc = file->start}};
    scanner *s = &p.base.s;
    parse_header(&p);

    for (p.base.loc = scan_loc(s); !scan_accept_word(s, "END"); p.base.loc = scan_loc(s)) {
        int keyword = scan_accept_choice(s, keywords);
        if (keyword == NAME_TEMPORARY || keyword == NAME_ADDRESS) {
            parse_registers(&p, (name_kind)keyword);
        } else if (keyword >= 0) {
            parse_binding(&p, (name_kind)keyword);
        } else {
            opcode found = find_opcode(&p.base, scan_peek_word(s));
            if (found.op == VEC4_OP_COUNT)
                scan_fail(s, "an instruction, a declaration or END");
            scan_advance(s, scan_peek_word(s).length);
            parse_instr(&p, found);
        }
        scan_expect(s, ';');
    }

    if (p.base.options & BIT(ARB_POSITION_INVARIANT))
        arb_transform_position(&p.base);
    if (p.unfogged.file != VEC4_FILE_NULL)
        arb_apply_fog(&p.base, p.unfogged);
    arb_emit(&p.base, VEC4_END, (vec4_register){0}, 0, NULL);
    arena_restore(&ctx->scratch, mark);
    return code;
}
