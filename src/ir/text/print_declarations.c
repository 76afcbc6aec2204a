/* Prints words, names, constants, types and variables. Declared in printer.h. */
#include "base/number.h"
#include "ir/formula.h"
#include "ir/text/printer.h"

#include <inttypes.h>
#include <math.h>

void print_text(printer *p, const char *text)
{
    buffer_puts(p->out, text);
}

void print_word(printer *p, const char *words, uint32_t index)
{
    ir_word word = ir_nth_word(words, index);
    if (word.length == 0)
        buffer_printf(p->out, "%u", index);
    else
        buffer_append(p->out, word.characters, word.length);
}

void print_flags(printer *p, const char *words, uint32_t bits)
{
    for (; bits; bits &= bits - 1) {
        print_text(p, " ");
        print_word(p, words, lowest_bit(bits));
    }
}

void print_field_value(printer *p, ir_field field, uint32_t value)
{
    if (!field.is_set) {
        print_word(p, field.words ? field.words : "", value);
        return;
    }
    for (; value; value &= value - 1) {
        print_word(p, field.words, lowest_bit(value));
        print_text(p, value & (value - 1) ? "|" : "");
    }
}

void print_nonzero(printer *p, const char *key, uint32_t value)
{
    if (value != 0)
        buffer_printf(p->out, " %s=%u", key, value);
}

/* ---- Names ---- */

bool printer_is_declared(const printer *p, const void *object)
{
    return map_get(&p->suffixes, pointer_key(object)) != MAP_ABSENT;
}

static void declare(printer *p, const void *object, const char *sigil, const char *name)
{
    const char *key = arena_printf(p->memory, "%s%s", sigil, name ? name : "");
    uint32_t id = name_intern(p->memory, &p->names, key, strlen(key));
    if (id == p->name_uses.count)
        VEC_PUSH(p->memory, &p->name_uses, 0);
    *map_insert(p->memory, &p->suffixes, pointer_key(object)) = ++p->name_uses.items[id];
}

void print_spelling(printer *p, const char *name)
{
    name = name ? name : "";
    bool is_bare = name[0] != '\0';
    for (const char *c = name; *c; c++)
        is_bare &= ir_is_word_character(*c);
    if (is_bare) {
        print_text(p, name);
        return;
    }

    print_text(p, "\"");
    for (const char *c = name; *c; c++) {
        uint8_t byte = (uint8_t)*c;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            buffer_printf(p->out, "\\%02x", byte);
        else
            buffer_putc(p->out, *c);
    }
    print_text(p, "\"");
}

void print_name(printer *p, const void *object, const char *sigil, const char *name)
{
    print_text(p, sigil);
    print_spelling(p, name);
    uint32_t suffix = map_get(&p->suffixes, pointer_key(object));
    if (suffix == MAP_ABSENT)
        print_text(p, "~?");
    else if (suffix > 1)
        buffer_printf(p->out, "~%u", suffix);
}

void printer_declare_type(printer *p, const ir_type *type)
{
    type = ir_type_without_arrays(type);
    if (type->base == IR_POINTER && type->element->base == IR_STRUCT) {
        /* Pointers may form cycles, so the text lets them name a structure that comes later. */
        VEC_PUSH(p->memory, &p->pointer_targets, type->element);
    } else if (type->base == IR_POINTER) {
        printer_declare_type(p, type->element);
    } else if (type->base == IR_STRUCT && !printer_is_declared(p, type)) {
        declare(p, type, "$", type->name);
        for (uint32_t i = 0; i < type->length; i++)
            printer_declare_type(p, type->members[i].type);
        VEC_PUSH(p->memory, &p->structs, type);
    }
}

void printer_declare_variables(printer *p, const ir_variable_list *variables)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        declare(p, variable, "@", variable->name);
        printer_declare_type(p, variable->type);
    }
}

void printer_declare_function(printer *p, const ir_function *function)
{
    declare(p, function, "(", function->name);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const ir_instr *parameter = function->parameters.items[i];
        if (parameter->kind == IR_REF)
            printer_declare_type(p, parameter->ref.type);
    }
    printer_declare_variables(p, &function->locals);
    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_cast || instr->op == OP_deref_bytes)
            printer_declare_type(p, instr->ref.type);
    }
}

/* ---- Constants ---- */

static void print_lane(printer *p, ir_kind kind, uint64_t bits)
{
    if (kind == IR_B1) {
        print_text(p, bits ? "true" : "false");
    } else if (!ir_kind_is_float(kind)) {
        buffer_printf(p->out, "%" PRId64, ir_decode_signed(kind, bits));
    } else if (isnan(ir_decode_float(kind, bits)) && bits != ir_encode_float(kind, NAN)) {
        buffer_printf(p->out, "bits(0x%" PRIx64 ")", bits);
    } else {
        char text[FLOAT_TEXT_BYTES];
        format_float(text, ir_decode_float(kind, bits), ir_kind_bits(kind));
        print_text(p, text);
        print_text(p, strpbrk(text, ".en") ? "" : ".0");
    }
}

void print_constant(printer *p, ir_value value)
{
    ir_kind kind = ir_kind_of(value);
    print_text(p, value.lanes > 1 ? "(" : "");
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        print_text(p, lane > 0 ? ", " : "");
        print_lane(p, kind, ir_constant_bits(value, lane));
    }
    print_text(p, value.lanes > 1 ? ")" : "");
    if (kind != IR_B1 && kind != IR_I32 && kind != IR_F32) {
        print_text(p, ":");
        print_word(p, ir_kind_words, kind);
    }
}

static void print_initializer(printer *p, const ir_type *type, const uint64_t *bits, bool is_first)
{
    if (type->base == IR_ARRAY || type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length && type->scalars > 0; i++) {
            uint32_t first = ir_part_first_scalar(type, i);
            print_initializer(p, ir_part_type(type, i), bits + first, is_first && first == 0);
        }
        return;
    }
    for (uint32_t i = 0; i < type->scalars; i++) {
        print_text(p, is_first && i == 0 ? "" : ", ");
        print_lane(p, ir_initializer_kind(type), bits[i]);
    }
}

/* ---- Declarations ---- */

static void print_formula(printer *p, const ir_formula *formula)
{
    buffer_printf(p->out, "%s:%s(", ir_ops[formula->op].name, ir_scalar_type(formula->base)->name);
    if (formula->op == OP_load)
        buffer_printf(p->out, "%u, ", formula->constant_id);
    if (!formula->operands[0])
        buffer_printf(p->out, "%" PRIu64, formula->bits);
    for (unsigned i = 0; i < IR_FORMULA_OPERANDS && formula->operands[i]; i++) {
        print_text(p, i > 0 ? ", " : "");
        print_formula(p, formula->operands[i]);
    }
    print_text(p, ")");
}

void print_type(printer *p, const ir_type *type)
{
    const ir_type *leaf = ir_type_without_arrays(type);
    if (leaf->base == IR_STRUCT) {
        print_name(p, leaf, "$", leaf->name);
    } else if (leaf->base == IR_POINTER) {
        print_text(p, "pointer(");
        print_type(p, leaf->element);
        print_text(p, ")");
    } else {
        print_text(p, leaf->name);
    }

    for (; type->base == IR_ARRAY; type = type->element) {
        print_text(p, "[");
        if (type->length > 0)
            buffer_printf(p->out, "%u", type->length);
        if (type->formula) {
            print_text(p, " by ");
            print_formula(p, type->formula);
        }
        if (type->stride_bytes > 0)
            buffer_printf(p->out, "%sstride=%u", type->length > 0 ? " " : "", type->stride_bytes);
        print_text(p, "]");
    }
}

static void print_typed(printer *p, const ir_type *type, const ir_qualifiers *qualifiers)
{
    print_text(p, ": ");
    print_type(p, type);
    if (qualifiers->builtin != IR_BUILTIN_NONE) {
        print_text(p, " builtin=");
        print_word(p, ir_builtin_words, qualifiers->builtin);
    }
    if (qualifiers->precision != IR_PRECISION_NONE)
        print_flags(p, ir_precision_words, BIT(qualifiers->precision));
    print_flags(p, ir_qualifier_words, qualifiers->flags);
    for (uint32_t given = qualifiers->given_layouts; given; given &= given - 1) {
        print_flags(p, ir_layout_words, BIT(lowest_bit(given)));
        buffer_printf(p->out, "=%u", qualifiers->layouts[lowest_bit(given)]);
    }
}

void print_struct(printer *p, const ir_type *type)
{
    print_text(p, type->is_block ? "\nblock " : "\nstruct ");
    print_name(p, type, "$", type->name);
    print_text(p, "\n");
    for (uint32_t i = 0; i < type->length; i++) {
        print_text(p, "    ");
        print_spelling(p, type->members[i].name);
        print_typed(p, type->members[i].type, &type->members[i].qualifiers);
        print_text(p, "\n");
    }
    print_text(p, "end\n");
}

void print_variables(printer *p, const ir_variable_list *variables, const char *indent)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        print_text(p, indent);
        print_word(p, ir_mode_words, variable->mode);
        print_name(p, variable, " @", variable->name);
        print_typed(p, variable->type, &variable->qualifiers);
        if (variable->initializer) {
            print_text(p, " init=(");
            print_initializer(p, variable->type, variable->initializer, true);
            print_text(p, ")");
        }
        print_text(p, "\n");
    }
}
