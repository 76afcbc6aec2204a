/* Parses types, structures and variables. */
#include "ir/formula.h"
#include "ir/text/reader.h"

typedef struct nested_type {
    const ir_type *type;
    uint32_t depth;
    const ir_binding *undefined; /* a structure that only a pointer may name as yet */
} nested_type;

static void check_depth(ir_reader *r, uint32_t depth)
{
    if (depth > r->ctx->limits.nesting)
        fail_at(r->ctx, reader_loc(r), "types nest past the limit 'nesting' of %u levels",
                r->ctx->limits.nesting);
}

static void check_size(ir_reader *r, const ir_type *type, source_loc loc)
{
    uint32_t limit = r->ctx->limits.type_scalars;
    if (type->scalars > limit)
        fail_at(r->ctx, loc, "this type is past the limit 'type-size' of %u scalars", limit);
}

static void require_defined(ir_reader *r, nested_type nested, source_loc loc)
{
    if (nested.undefined)
        fail_at(r->ctx, loc, "'%s' is not defined", nested.undefined->written);
}

/* The structure of that name, which is empty until its definition fills it in. */
static ir_type *named_struct(ir_reader *r, ir_binding *binding)
{
    if (!binding->type)
        binding->type = ir_struct_type(&r->ctx->memory, binding->name, NULL, 0);
    return binding->type;
}

/* formula: opcode ':' type '(' (bits | id ',' bits | formula,+) ')' */
static const ir_formula *read_formula(ir_reader *r, uint32_t *budget)
{
    source_loc loc = reader_loc(r);
    ir_formula formula = {.op = (ir_op)read_listed(r, ir_op_words, "an opcode")};
    reader_expect(r, ":");
    ir_word word = reader_peek_word(r);
    const ir_type *type = ir_find_named_type(&r->ctx->memory, word);
    if (!type || !ir_type_is_numeric(type) || type->scalars != 1)
        reader_expected(r, "a scalar type");
    if ((*budget)-- == 0)
        fail_at(r->ctx, loc, "a formula is past the limit of %d terms", IR_MAX_FORMULA_TERMS);
    formula.base = type->base;
    reader_skip(r, word.length);
    reader_expect(r, "(");

    if (formula.op == OP_load) {
        formula.constant_id = read_count(r, INT32_MAX);
        reader_expect(r, ",");
    }
    if (formula.op == OP_load || formula.op == OP_constant) {
        formula.bits = read_lane(r, IR_I64) & low_bits(ir_kind_bits(ir_base_kind(type->base)));
    } else {
        unsigned count = 0;
        do
            formula.operands[count++] = read_formula(r, budget);
        while (count < IR_FORMULA_OPERANDS && reader_accept(r, ","));
        if (!ir_complete_formula(&formula))
            fail_at(r->ctx, loc, "a formula cannot have this operation on these operands");
    }
    reader_expect(r, ")");
    return arena_copy(&r->ctx->memory, &formula, sizeof formula);
}

/* dimensions: ('[' count? ('by' formula)? ('stride' '=' count)? ']')*, the outermost first */
static nested_type read_dimensions(ir_reader *r, nested_type element, uint32_t outer_depth)
{
    source_loc loc = reader_loc(r);
    if (!reader_accept(r, "["))
        return element;
    require_defined(r, element, loc);
    check_depth(r, outer_depth + element.depth);

    uint32_t length = reader_peek_literal(r) == IR_I32 ? read_count(r, UINT32_MAX) : 0;
    const ir_formula *formula =
        reader_accept(r, "by") ? read_formula(r, &(uint32_t){IR_MAX_FORMULA_TERMS}) : NULL;
    if (formula && (ir_formula_kind(formula) != IR_I32 || ir_default_length(formula) != length))
        fail_at(r->ctx, loc, "an array's formula must give its length, in 32 bits");
    uint32_t stride = reader_accept(r, "stride") ? read_field(r, (ir_field){0}, UINT32_MAX) : 0;
    reader_expect(r, "]");

    element = read_dimensions(r, element, outer_depth + 1);
    ir_type *array = ir_array_type(&r->ctx->memory, element.type, length);
    array->stride_bytes = stride;
    ir_set_formula(array, formula);
    check_size(r, array, loc);
    return (nested_type){array, element.depth + 1, NULL};
}

/* type: (word | $name | 'pointer' '(' type ')') dimensions */
static nested_type read_nested_type(ir_reader *r, uint32_t outer_depth)
{
    check_depth(r, outer_depth);
    nested_type leaf = {0};
    if (*r->next == '$') {
        ir_binding *binding = read_name(r, "$");
        leaf.type = named_struct(r, binding);
        leaf.depth = binding->depth;
        leaf.undefined = binding->is_defined ? NULL : binding;
    } else if (reader_accept(r, "pointer")) {
        reader_expect(r, "(");
        leaf.type = ir_pointer_type(&r->ctx->memory, read_nested_type(r, outer_depth + 1).type);
        reader_expect(r, ")");
    } else {
        ir_word word = reader_peek_word(r);
        leaf.type = ir_find_named_type(&r->ctx->memory, word);
        if (!leaf.type)
            reader_expected(r, "a type");
        reader_skip(r, word.length);
    }
    return read_dimensions(r, leaf, outer_depth);
}

static nested_type read_complete_type(ir_reader *r)
{
    source_loc loc = reader_loc(r);
    nested_type nested = read_nested_type(r, 0);
    require_defined(r, nested, loc);
    return nested;
}

const ir_type *ir_read_type(ir_reader *r)
{
    return read_complete_type(r).type;
}

static bool accept_qualifier(ir_reader *r, ir_qualifiers *qualifiers)
{
    uint32_t flag = reader_accept_listed(r, ir_qualifier_words);
    if (flag != WORD_ABSENT) {
        qualifiers->flags |= BIT(flag);
        return true;
    }
    uint32_t precision = reader_accept_listed(r, ir_precision_words);
    if (precision != WORD_ABSENT) {
        qualifiers->precision = (uint8_t)precision;
        return true;
    }
    uint32_t layout = reader_accept_listed(r, ir_layout_words);
    if (layout != WORD_ABSENT) {
        ir_set_layout(qualifiers, (ir_layout)layout, read_field(r, (ir_field){0}, UINT32_MAX));
        return true;
    }
    if (!reader_accept(r, "builtin"))
        return false;
    qualifiers->builtin = (uint8_t)read_field(r, (ir_field){.words = ir_builtin_words}, 0);
    return true;
}

static ir_qualifiers read_qualifiers(ir_reader *r)
{
    ir_qualifiers qualifiers = {0};
    while (!reader_at_line_end(r) && !ir_word_is(reader_peek_word(r), "init")) {
        if (!accept_qualifier(r, &qualifiers))
            reader_expected(r, "a qualifier");
    }
    return qualifiers;
}

/* A member may be called "end". */
static bool accept_struct_end(ir_reader *r)
{
    const char *start = r->next;
    if (reader_accept(r, "end") && *r->next != ':')
        return true;
    r->next = start;
    return false;
}

/* struct: ('struct' | 'block') $name, then
 *         a line of (name ':' type qualifier*) for each member, then 'end' */
void ir_read_struct(ir_reader *r, bool is_block)
{
    source_loc loc = reader_loc(r);
    ir_binding *binding = read_new_name(r, "$", NULL);
    read_line_end(r);

    VEC(ir_member) members = {0};
    while (!accept_struct_end(r)) {
        ir_member member = {.loc = reader_loc(r)};
        member.name = read_spelling(r);
        reader_expect(r, ":");
        nested_type nested = read_complete_type(r);
        binding->depth = MAX(binding->depth, nested.depth + 1);
        check_depth(r, binding->depth);
        member.type = nested.type;
        member.qualifiers = read_qualifiers(r);
        VEC_PUSH(&r->ctx->scratch, &members, member);
        read_line_end(r);
    }

    ir_type *type = named_struct(r, binding);
    *type = *ir_struct_type(&r->ctx->memory, binding->name, members.items, members.count);
    type->is_block = is_block;
    check_size(r, type, loc);
    binding->is_defined = true;
}

static void read_lanes(ir_reader *r, const ir_type *type, uint64_t *bits, bool is_first)
{
    if (type->base == IR_ARRAY || type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length && type->scalars > 0; i++) {
            uint32_t first = ir_part_first_scalar(type, i);
            read_lanes(r, ir_part_type(type, i), bits + first, is_first && first == 0);
        }
        return;
    }
    for (uint32_t i = 0; i < type->scalars; i++) {
        if (!(is_first && i == 0) && !reader_accept(r, ","))
            reader_expected(r, "',' and a value for each scalar of the type");
        bits[i] = read_lane(r, ir_initializer_kind(type));
    }
}

/* variable: mode @name ':' type qualifier* ('init' '=' '(' lane,* ')')? */
void ir_read_variable(ir_reader *r, ir_mode mode, ir_function *function)
{
    source_loc loc = reader_loc(r);
    ir_binding *binding = read_new_name(r, "@", function);
    reader_expect(r, ":");
    const ir_type *type = ir_read_type(r);
    ir_variable *variable = function ? ir_add_local(function, type, binding->name)
                                     : ir_add_variable(r->shader, mode, type, binding->name);
    variable->loc = loc;
    variable->qualifiers = read_qualifiers(r);
    binding->variable = variable;
    binding->is_defined = true;

    if (reader_accept(r, "init")) {
        reader_expect(r, "=");
        reader_expect(r, "(");
        uint64_t *bits = ARENA_ARRAY(&r->ctx->memory, uint64_t, type->scalars);
        read_lanes(r, type, bits, true);
        reader_expect(r, ")");
        variable->initializer = bits;
    }
}
