/* Parses functions. An edge may come before the phis that it feeds, so its values wait until its
 * construct ends. */
#include "ir/builder.h"
#include "ir/text/reader.h"
#include "ir/validate.h"

typedef VEC(ir_value) value_list;

typedef struct pending_edge {
    ir_instr *edge;
    value_list values; /* IR_NONE for a bare `undef` */
} pending_edge;

typedef struct open_construct {
    ir_construct *construct;
    uint32_t innermost_loop; /* its place on the stack, or NO_LOOP */
    bool has_else;
    VEC(pending_edge) edges;
} open_construct;

#define NO_LOOP UINT32_MAX

typedef struct body {
    ir_reader *r;
    context *ctx;
    ir_builder b;
    VEC(open_construct) open;
} body;

/* What stands before the `=` of an instruction, or declares a phi or a parameter. */
typedef struct definition {
    ir_binding *name; /* null if the instruction has no result */
    ir_kind kind;     /* IR_NO_VALUE if it is left to be inferred */
    unsigned lanes;
    ir_ref ref;
} definition;

/* ---- Values ---- */

/* kind: word ('x' lanes)?, as one word */
static ir_kind read_kind(ir_reader *r, unsigned *lanes)
{
    ir_word word = reader_peek_word(r);
    ir_word stem = word;
    *lanes = 1;
    if (word.length > 2 && word.characters[word.length - 2] == 'x') {
        *lanes = (unsigned)(word.characters[word.length - 1] - '0');
        stem.length -= 2;
    }
    uint32_t kind = ir_find_word(ir_kind_words, stem);
    if (kind == WORD_ABSENT || kind == IR_NO_VALUE || *lanes < 1 || *lanes > IR_MAX_LANES)
        reader_expected(r, "a kind such as 'f32' or 'i32x4'");
    reader_skip(r, word.length);
    return (ir_kind)kind;
}

static ir_kind read_numeric_kind(ir_reader *r, unsigned *lanes)
{
    source_loc loc = reader_loc(r);
    ir_kind kind = read_kind(r, lanes);
    if (kind == IR_REF)
        fail_at(r->ctx, loc, "only a variable, deref, cast or parameter is a reference");
    return kind;
}

static unsigned read_lane_letters(ir_reader *r, unsigned available, unsigned *count)
{
    ir_word word = reader_peek_word(r);
    if (word.length == 0 || word.length > IR_MAX_LANES)
        reader_expected(r, "up to four of the lanes x, y, z and w");

    unsigned swizzle = 0;
    for (uint32_t i = 0; i < word.length; i++) {
        unsigned lane = 0;
        while (lane < available && IR_LANE_LETTERS[lane] != word.characters[i])
            lane++;
        if (lane == available)
            fail_at(r->ctx, reader_loc(r) + i, "the value has no lane '%c'", word.characters[i]);
        swizzle |= lane << 2 * i;
    }
    *count = word.length;
    reader_skip(r, word.length);
    return swizzle;
}

/* The kind of a constant follows its lanes, but is needed to read them. */
static ir_kind peek_constant_kind(ir_reader *r, bool is_vector)
{
    ir_kind kind = reader_peek_literal(r);
    if (kind == IR_NO_VALUE)
        reader_expected(r, "a value");

    const char *start = r->next;
    for (int depth = is_vector; !reader_at_line_end(r) && *r->next != '#'; r->next++) {
        if (depth == 0 && strchr(":,) \t", *r->next))
            break;
        depth += (*r->next == '(') - (*r->next == ')');
    }
    unsigned lanes = 1;
    if (reader_accept(r, ":"))
        kind = read_numeric_kind(r, &lanes);
    r->next = start;
    return kind;
}

/* constant: (lane | '(' lane,+ ')') (':' kind)? */
static ir_value read_constant(ir_reader *r)
{
    bool is_vector = reader_accept(r, "(");
    ir_kind kind = peek_constant_kind(r, is_vector);
    uint64_t bits[IR_MAX_LANES];
    unsigned lanes = 0;
    do
        bits[lanes++] = read_lane(r, kind);
    while (is_vector && lanes < IR_MAX_LANES && reader_accept(r, ","));
    if (is_vector)
        reader_expect(r, ")");
    if (reader_accept(r, ":"))
        read_listed(r, ir_kind_words, "a kind without lanes");
    return ir_constant(r->shader, kind, lanes, bits);
}

/* value: %name ('.' lanes)? | @name | 'undef' (':' kind)? | constant
 * Only an edge may leave out the kind of an undef. */
static ir_value read_value(body *f, bool is_on_edge)
{
    ir_reader *r = f->r;
    unsigned lanes = 1;
    if (*r->next == '@')
        return ir_variable_ref(read_defined_name(r, "@", f->b.function)->variable);
    if (*r->next == '%') {
        ir_instr *def = read_defined_name(r, "%", f->b.function)->value;
        if (!reader_accept(r, "."))
            return ir_result(def);
        unsigned swizzle = read_lane_letters(r, def->lanes, &lanes);
        return ir_make_value(def, lanes, swizzle);
    }
    if (!reader_accept(r, "undef"))
        return read_constant(r);
    if (is_on_edge && *r->next != ':')
        return IR_NONE;
    reader_expect(r, ":");
    ir_kind kind = read_numeric_kind(r, &lanes);
    return ir_undef(r->shader, kind, lanes);
}

static value_list read_values(body *f, bool is_on_edge)
{
    ir_reader *r = f->r;
    value_list values = {0};
    bool has_any = *r->next == '%' || *r->next == '@' || *r->next == '(' ||
                   ir_word_is(reader_peek_word(r), "undef") ||
                   reader_peek_literal(r) != IR_NO_VALUE;
    while (has_any) {
        ir_value value = read_value(f, is_on_edge);
        VEC_PUSH(&f->ctx->scratch, &values, value);
        has_any = reader_accept(r, ",");
    }
    return values;
}

/* A scalar constant stands for as many lanes as its place needs. */
static ir_value widen_constant(ir_value value, unsigned lanes)
{
    return value.lanes == 1 && ir_is_constant(value) ? ir_splat(value, lanes) : value;
}

/* definition: %name (':' (kind | 'ref' mode type))? */
static definition read_definition(body *f, bool needs_kind)
{
    ir_reader *r = f->r;
    definition def = {.name = read_new_name(r, "%", f->b.function)};
    if (!needs_kind && *r->next != ':')
        return def;

    reader_expect(r, ":");
    if (reader_accept(r, "ref")) {
        def.kind = IR_REF;
        def.lanes = 1;
        def.ref.mode = (ir_mode)read_listed(r, ir_mode_words, "a mode");
        def.ref.type = ir_read_type(r);
    } else {
        def.kind = read_numeric_kind(r, &def.lanes);
    }
    return def;
}

static void define(definition def, ir_instr *instr)
{
    def.name->value = instr;
    def.name->is_defined = true;
}

static bool accept_flag(ir_reader *r, ir_instr *instr)
{
    uint32_t flag = reader_accept_listed(r, ir_flag_words);
    if (flag != WORD_ABSENT)
        instr->flags |= (uint8_t)BIT(flag);
    return flag != WORD_ABSENT;
}

static void read_flags(ir_reader *r, ir_instr *instr)
{
    while (accept_flag(r, instr)) {
    }
}

/* ---- Control flow ---- */

static void read_phis(body *f, ir_join *join)
{
    for (bool has_more = reader_accept(f->r, "->"); has_more; has_more = reader_accept(f->r, ",")) {
        source_loc loc = reader_loc(f->r);
        definition def = read_definition(f, true);
        if (def.kind == IR_REF)
            fail_at(f->ctx, loc, "a phi cannot be a reference");
        ir_instr *phi = ir_add_phi(f->b.function, join, def.kind, def.lanes);
        phi->loc = loc;
        read_flags(f->r, phi);
        define(def, phi);
    }
}

static void read_hint(ir_reader *r, ir_construct *construct)
{
    if (reader_accept(r, "hint"))
        construct->hint = (ir_hint)read_field(r, (ir_field){.words = ir_hint_words}, 0);
}

static void read_edge(body *f, open_construct *owner, ir_instr *edge)
{
    edge->loc = f->b.loc;
    pending_edge pending = {edge, read_values(f, true)};
    VEC_PUSH(&f->ctx->scratch, &owner->edges, pending);
    if (edge->op == OP_loop && reader_accept(f->r, "trips"))
        edge->construct->trip_count = read_field(f->r, (ir_field){0}, UINT32_MAX);
    if (edge->op == OP_loop)
        read_hint(f->r, edge->construct);
    read_flags(f->r, edge);
    if (ir_join_after(edge))
        read_phis(f, ir_join_after(edge));
}

static void connect_edge(body *f, pending_edge pending)
{
    const ir_join *join = ir_edge_join(pending.edge);
    if (pending.values.count != join->phis.count)
        fail_at(f->ctx, pending.edge->loc, "'%s' must carry a value for each of %u phis, not %u",
                ir_ops[pending.edge->op].name, join->phis.count, pending.values.count);
    for (uint32_t i = 0; i < pending.values.count; i++) {
        ir_value value = pending.values.items[i];
        if (value.def)
            pending.edge->sources[i] = widen_constant(value, join->phis.items[i]->lanes);
    }
}

static uint32_t innermost_loop(const body *f)
{
    return f->open.count > 0 ? VEC_LAST(&f->open).innermost_loop : NO_LOOP;
}

static void read_opening(body *f, ir_op op)
{
    if (f->open.count >= f->ctx->limits.nesting)
        fail_at(f->ctx, f->b.loc, "control flow nests past the limit 'nesting' of %u levels",
                f->open.count);

    open_construct opened = {.innermost_loop = op == OP_loop ? f->open.count : innermost_loop(f)};
    if (op == OP_loop) {
        opened.construct = ir_begin_loop(&f->b);
        read_edge(f, &opened, opened.construct->begin);
    } else {
        opened.construct = ir_begin_if(&f->b, read_value(f, false));
        read_hint(f->r, opened.construct);
        read_flags(f->r, opened.construct->begin);
    }
    VEC_PUSH(&f->ctx->scratch, &f->open, opened);
}

static void read_closing(body *f, ir_op op)
{
    ir_op opening = op == OP_end_loop ? OP_loop : OP_if;
    if (f->open.count == 0 || VEC_LAST(&f->open).construct->begin->op != opening ||
        (op == OP_else && VEC_LAST(&f->open).has_else))
        fail_at(f->ctx, f->b.loc, "'%s' has no '%s'", ir_ops[op].name, ir_ops[opening].name);

    open_construct *open = &VEC_LAST(&f->open);
    ir_construct *construct = open->construct;
    if (op == OP_else) {
        open->has_else = true;
        read_edge(f, open, construct->middle);
        ir_enter_else(&f->b, construct);
        return;
    }

    read_edge(f, open, construct->end);
    if (op == OP_end_if && !open->has_else && construct->exit.phis.count > 0)
        fail_at(f->ctx, f->b.loc, "an 'if' with phis needs an 'else' to carry their first values");
    for (uint32_t i = 0; i < open->edges.count; i++)
        connect_edge(f, open->edges.items[i]);
    ir_leave(&f->b, construct);
    f->open.count--;
}

static void read_control(body *f, ir_op op)
{
    if (op == OP_if || op == OP_loop) {
        read_opening(f, op);
    } else if (!ir_op_has(op, IR_OP_JUMPS)) {
        read_closing(f, op);
    } else if (innermost_loop(f) != NO_LOOP) {
        open_construct *loop = &f->open.items[innermost_loop(f)];
        read_edge(f, loop, ir_jump(&f->b, op, loop->construct));
    } else {
        fail_at(f->ctx, f->b.loc, "'%s' is outside any loop", ir_ops[op].name);
    }
}

/* ---- Other instructions ---- */

static uint8_t read_mask(ir_reader *r)
{
    reader_expect(r, "=");
    unsigned count = 0;
    unsigned swizzle = read_lane_letters(r, IR_MAX_LANES, &count);
    unsigned mask = 0;
    for (unsigned i = 0; i < count; i++)
        mask |= BIT(swizzle >> 2 * i & 3);
    return (uint8_t)mask;
}

static bool accept_io_key(body *f, ir_io *io)
{
    ir_reader *r = f->r;
    if (reader_accept(r, "slot")) {
        io->slot = read_field(r, (ir_field){0}, UINT32_MAX);
    } else if (reader_accept(r, "slots")) {
        io->slot_count = read_field(r, (ir_field){0}, UINT32_MAX);
    } else if (reader_accept(r, "component")) {
        io->component = (uint8_t)read_field(r, (ir_field){0}, IR_MAX_LANES - 1);
    } else if (reader_accept(r, "mask")) {
        io->mask = read_mask(r);
    } else if (reader_accept(r, "of")) {
        reader_expect(r, "=");
        io->variable = read_defined_name(r, "@", f->b.function)->variable;
    } else {
        return false;
    }
    return true;
}

static bool accept_key(body *f, ir_instr *instr)
{
    ir_reader *r = f->r;
    ir_payload payload = ir_ops[instr->op].payload;
    ir_field field = ir_immediate_field(instr->op);
    if (payload == IR_PAYLOAD_IO)
        return accept_io_key(f, &instr->io);
    if (payload == IR_PAYLOAD_TEXT && reader_accept(r, "format")) {
        reader_expect(r, "=");
        instr->text = read_spelling(r);
        return true;
    }

    if (instr->op == OP_store && reader_accept(r, "mask"))
        instr->immediate = read_mask(r);
    else if (payload == IR_PAYLOAD_IMMEDIATE && reader_accept(r, field.key))
        instr->immediate = read_field(r, field, UINT32_MAX);
    else if (payload == IR_PAYLOAD_TEXTURE && reader_accept(r, field.key))
        instr->texture.detail = (uint8_t)read_field(r, field, UINT8_MAX);
    else if (payload == IR_PAYLOAD_TEXTURE && reader_accept(r, "unit"))
        instr->texture.unit = read_field(r, (ir_field){0}, UINT32_MAX);
    else if (payload == IR_PAYLOAD_TEXTURE && reader_accept(r, "residency"))
        instr->texture.gives_residency = true;
    else
        return false;
    return true;
}

/* texture operands: sampler_type (role '=' value)* */
static ir_instr *read_texture(body *f, ir_op op, definition def)
{
    ir_reader *r = f->r;
    const ir_type *type = ir_read_type(r);
    if (type->base < IR_SAMPLER || type->base > IR_IMAGE)
        fail_at(f->ctx, f->b.loc, "'%s' takes a sampler type as its shape", ir_ops[op].name);

    ir_texture texture = {.shape = type->shape};
    if (reader_accept(r, "unit"))
        texture.unit = read_field(r, (ir_field){0}, UINT32_MAX);
    ir_value by_role[IR_ROLE_COUNT] = {0};
    for (uint32_t role; (role = reader_accept_listed(r, ir_role_words)) != WORD_ABSENT;) {
        reader_expect(r, "=");
        by_role[role] = read_value(f, false);
    }
    return ir_emit_texture(&f->b, op, def.kind, def.lanes, texture, by_role);
}

/* call operands: name '(' value,* ')' */
static ir_instr *read_call(body *f, definition def)
{
    const ir_binding *callee = read_name(f->r, "");
    reader_expect(f->r, "(");
    value_list values = read_values(f, false);
    reader_expect(f->r, ")");
    ir_instr *call = ir_emit(&f->b, OP_call, def.kind, def.lanes, values.items, values.count);
    VEC_PUSH(&f->ctx->scratch, &f->r->calls, (ir_pending_call){call, callee});
    return call;
}

/* The type that the first source refers to, or null. */
static const ir_type *referred_type(value_list sources)
{
    bool is_ref = sources.count > 0 && ir_kind_of(sources.items[0]) == IR_REF;
    return is_ref ? sources.items[0].def->ref.type : NULL;
}

static ir_instr *emit_deref(body *f, value_list sources)
{
    const ir_type *type = referred_type(sources);
    if (!type || sources.count != 2)
        fail_at(f->ctx, f->b.loc, "'deref' takes a reference and an index");

    ir_value index = sources.items[1];
    if (type->base != IR_STRUCT && (!type->element || type->base == IR_POINTER))
        fail_at(f->ctx, f->b.loc, "'deref' needs a reference to something with parts");
    if (type->base == IR_STRUCT &&
        (!ir_is_constant(index) || ir_constant_bits(index, 0) >= type->length))
        fail_at(f->ctx, f->b.loc, "a member's index is a constant below %u", type->length);
    return ir_deref(&f->b, sources.items[0], index).def;
}

static void infer_result(ir_op op, value_list sources, definition *def)
{
    const ir_type *type = referred_type(sources);
    if (type && ir_type_is_value(type)) {
        def->kind = ir_base_kind(type->base);
        def->lanes = type->lanes;
    }
    if (sources.count == 0 || type || ir_ops[op].payload == IR_PAYLOAD_IO)
        return;

    char letter = ir_ops[op].signature[0];
    def->kind = letter == 'b' ? IR_B1 : letter == 'n' ? IR_I32 : IR_NO_VALUE;
    for (uint32_t i = 0; i < sources.count; i++) {
        def->lanes = MAX(def->lanes, sources.items[i].lanes);
        if (i < ir_ops[op].arity && ir_source_letter(op, i) == letter)
            def->kind = ir_kind_of(sources.items[i]);
    }
    if (op == OP_fdot || op == OP_vec)
        def->lanes = op == OP_vec ? MIN(sources.count, IR_MAX_LANES) : 1;
}

static ir_instr *read_plain(body *f, ir_op op, definition def)
{
    value_list sources = read_values(f, false);
    if (op == OP_deref)
        return emit_deref(f, sources);
    if (def.name && def.kind == IR_NO_VALUE)
        infer_result(op, sources, &def);
    bool states_ref = op == OP_cast || op == OP_deref_bytes;
    if (def.kind == IR_REF && (!states_ref || !def.ref.type))
        fail_at(f->ctx, f->b.loc, "'%s' cannot give a reference", ir_ops[op].name);

    for (uint32_t i = 0; ir_op_has(op, IR_OP_LANEWISE) && i < sources.count; i++)
        sources.items[i] = widen_constant(sources.items[i], def.lanes);
    ir_instr *instr = ir_emit(&f->b, op, def.kind, def.lanes, sources.items, sources.count);

    const ir_type *type = referred_type(sources);
    if (states_ref) {
        instr->ref = def.ref;
        instr->ref.variable = type ? sources.items[0].def->ref.variable : NULL;
    } else if (op == OP_store && sources.count == 2 && type && ir_type_is_value(type)) {
        instr->sources[1] = widen_constant(instr->sources[1], type->lanes);
        instr->immediate = ir_lane_mask(type->lanes);
    } else if (ir_ops[op].payload == IR_PAYLOAD_IO) {
        instr->io.slot_count = 1;
        if (!def.name && sources.count > 0)
            instr->io.mask = (uint8_t)ir_lane_mask(sources.items[0].lanes);
    }
    return instr;
}

/* instruction: (definition '=')? opcode operands (key '=' value | flag)* */
static void read_instr(body *f)
{
    ir_reader *r = f->r;
    definition def = {0};
    if (*r->next == '%') {
        def = read_definition(f, false);
        reader_expect(r, "=");
    }

    f->b.loc = reader_loc(r);
    ir_op op = (ir_op)read_listed(r, ir_op_words, "an instruction");
    const char *name = ir_ops[op].name;
    if (!ir_op_stands_in_list(op))
        fail_at(f->ctx, f->b.loc, "'%s' cannot stand here", name);
    if ((ir_ops[op].signature[0] != '-') != (def.name != NULL))
        fail_at(f->ctx, f->b.loc, "'%s' %s result", name, def.name ? "has no" : "must name its");
    if (ir_ops[op].payload == IR_PAYLOAD_CONSTRUCT) {
        read_control(f, op);
        return;
    }

    ir_instr *instr = ir_ops[op].payload == IR_PAYLOAD_TEXTURE ? read_texture(f, op, def)
                      : op == OP_call                          ? read_call(f, def)
                                                               : read_plain(f, op, def);
    if (def.name && instr->kind == IR_NO_VALUE)
        fail_at(f->ctx, f->b.loc, "the result of '%s' needs a kind, as in '%s: f32x4'", name,
                def.name->written);
    while (!reader_at_line_end(r)) {
        if (!accept_flag(r, instr) && !accept_key(f, instr))
            reader_expected(r, "a flag or a key of this instruction");
    }
    if (def.name)
        define(def, instr);
}

static void read_parameter(body *f)
{
    source_loc loc = reader_loc(f->r);
    definition def = read_definition(f, true);
    ir_function *function = f->b.function;
    ir_value parameter = def.kind == IR_REF
                             ? ir_add_ref_parameter(function, def.ref.type, def.ref.mode)
                             : ir_add_parameter(function, ir_kind_type(def.kind, def.lanes));
    parameter.def->loc = loc;
    read_flags(f->r, parameter.def);
    define(def, parameter.def);
}

/* function: 'function' name '(' definition,* ')' 'entry'?, then
 *           lines of locals and instructions, then 'end' */
void ir_read_function(ir_reader *r)
{
    source_loc loc = reader_loc(r);
    ir_binding *binding = read_new_name(r, "", NULL);
    ir_function *function = ir_add_function(r->shader, binding->name);
    function->loc = loc;
    binding->function = function;
    binding->is_defined = true;

    body f = {.r = r, .ctx = r->ctx, .b = ir_build_at_end(function)};
    reader_expect(r, "(");
    for (bool has_more = *r->next != ')'; has_more; has_more = reader_accept(r, ","))
        read_parameter(&f);
    reader_expect(r, ")");
    if (reader_accept(r, "entry")) {
        if (r->shader->entry)
            fail_at(r->ctx, loc, "only one function is the entry");
        r->shader->entry = function;
    }

    for (read_line_end(r); !reader_accept(r, "end"); read_line_end(r)) {
        if (reader_accept(r, "local"))
            ir_read_variable(r, IR_MODE_LOCAL, function);
        else
            read_instr(&f);
    }
    if (f.open.count > 0) {
        const ir_instr *begin = VEC_LAST(&f.open).construct->begin;
        fail_at(r->ctx, begin->loc, "this '%s' has no end", ir_ops[begin->op].name);
    }
}
