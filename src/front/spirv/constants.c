/* Constants. One of specialisation either gets its final value here, so that what depends on it
 * folds as it is read, or is loaded from a variable in the function without a name. */
#include "base/number.h"
#include "front/spirv/reader.h"

static bool parse_integer(const char *text, unsigned radix, uint64_t *value)
{
    static const char digits[] = "0123456789abcdef";
    *value = 0;
    for (const char *at = text; *at != '\0'; at++) {
        const char *digit = memchr(digits, *at >= 'A' ? *at | 0x20 : *at, radix);
        if (!digit || __builtin_mul_overflow(*value, radix, value) ||
            __builtin_add_overflow(*value, (uint64_t)(digit - digits), value))
            return false;
    }
    return *text != '\0';
}

static bool parse_value(const char *text, ir_kind kind, uint64_t *bits)
{
    unsigned width = ir_kind_bits(kind);
    bool is_hexadecimal = strncmp(text, "0x", 2) == 0;
    if (kind == IR_B1) {
        *bits = strcmp(text, "true") == 0;
        bool is_read =
            *bits || strcmp(text, "false") == 0 ||
            parse_integer(is_hexadecimal ? text + 2 : text, is_hexadecimal ? 16 : 10, bits);
        *bits = *bits != 0;
        return is_read;
    }
    if (is_hexadecimal)
        return parse_integer(text + 2, 16, bits) && *bits <= low_bits(width);

    bool is_negative = text[0] == '-';
    text += is_negative;
    if (ir_kind_is_float(kind)) {
        double value = 0;
        size_t length = parse_float(text, strlen(text), width, &value);
        *bits = ir_encode_float(kind, is_negative ? -value : value);
        return length > 0 && text[length] == '\0';
    }
    if (!parse_integer(text, 10, bits) ||
        *bits > (is_negative ? low_bits(width - 1) + 1 : low_bits(width)))
        return false;
    *bits = (is_negative ? 0 - *bits : *bits) & low_bits(width);
    return true;
}

static ir_value specialize(spirv_reader *r, const ir_type *type, uint64_t bits)
{
    bool is_kept = r->keeps_specialization;
    const spirv_decoration *number = spirv_find_decoration(spirv_id_at(r, 2), SpvDecorationSpecId);
    for (uint32_t i = 0; number && i < r->options->specializations.count; i++) {
        const spirv_specialization *given = &r->options->specializations.items[i];
        if (given->id == number->value &&
            !parse_value(given->value, ir_base_kind(type->base), &bits))
            spirv_fail(r, "the specialisation constant %u is of type '%s', and cannot be '%s'",
                       given->id, type->name, given->value);
        is_kept &= given->id != number->value;
    }
    if (!number || !is_kept)
        return ir_constant(r->shader, ir_base_kind(type->base), 1, &bits);

    const char *name = spirv_id_at(r, 2)->name;
    ir_variable *variable =
        ir_add_variable(r->shader, IR_MODE_SPECIALIZATION, type, name ? name : "constant");
    variable->loc = r->b.loc;
    variable->initializer = arena_copy(r->memory, &bits, sizeof bits);
    ir_set_layout(&variable->qualifiers, IR_LAYOUT_CONSTANT_ID, number->value);
    return ir_load(&r->b, ir_variable_ref(variable));
}

static void read_scalar(spirv_reader *r)
{
    const ir_type *type = spirv_result_type(r);
    spirv_require(r, ir_type_is_numeric(type) && type->scalars == 1,
                  "a scalar's type was expected");
    ir_kind kind = ir_base_kind(type->base);
    uint64_t bits = r->op == SpvOpConstantTrue || r->op == SpvOpSpecConstantTrue;
    if (r->op == SpvOpConstant || r->op == SpvOpSpecConstant) {
        bits = spirv_word(r, 3) & low_bits(ir_kind_bits(kind));
        if (ir_kind_bits(kind) == 64)
            bits |= (uint64_t)spirv_word(r, 4) << 32;
    }
    spirv_define(r, specialize(r, type, bits));
}

static void fill_with_zeros(spirv_reader *r, const ir_type *type, ir_value *parts)
{
    static const uint64_t zeros[IR_MAX_LANES] = {0};
    if (ir_type_is_value(type)) {
        *parts = ir_constant(r->shader, ir_base_kind(type->base), type->lanes, zeros);
        return;
    }
    if (type->vectors == 0)
        return;
    if (type->base == IR_STRUCT) {
        spirv_count_parts(r, type->length);
        for (uint32_t i = 0; i < type->length; i++)
            fill_with_zeros(r, type->members[i].type, parts + type->members[i].first_vector);
        return;
    }
    fill_with_zeros(r, type->element, parts);
    for (uint32_t i = type->element->vectors; i < type->vectors; i++)
        parts[i] = parts[i - type->element->vectors];
}

/* Undefined values are zeros too, so that constants which hold them still fold. */
static void read_null(spirv_reader *r)
{
    const spirv_type *declared = spirv_expect(r, 1, ID_TYPE)->type;
    if (!declared->ir || declared->ir->base == IR_VOID || declared->ir->holds_opaque)
        return; /* any use is refused */
    ir_value *parts = spirv_new_parts(r, declared->ir);
    fill_with_zeros(r, declared->ir, parts);
    spirv_define_parts(r, parts);
}

/* Reads the operation as if it stood in a function. */
static void read_operation(spirv_reader *r)
{
    r->op = (SpvOp)(spirv_word(r, 3) & SpvOpCodeMask);
    uint32_t *words = arena_copy(r->memory, r->words, r->count * sizeof *words);
    r->count--;
    memmove(words + 3, words + 4, (r->count - 3) * sizeof *words);
    r->words = words;
    if (!spirv_read_arithmetic(r) && !spirv_read_composite(r))
        spirv_fail(r, "an operation of opcode %u is not supported in a constant", r->op);
    spirv_require(r, r->keeps_specialization || r->b.function->begin.next->op == OP_end,
                  "a constant's operation is not constant");
}

static void read_composite(spirv_reader *r)
{
    r->op = SpvOpCompositeConstruct;
    spirv_read_composite(r);

    const spirv_decoration *built_in =
        spirv_find_decoration(spirv_id_at(r, 2), SpvDecorationBuiltIn);
    if (built_in && built_in->value == SpvBuiltInWorkgroupSize &&
        r->shader->stage == IR_STAGE_COMPUTE) {
        ir_value size = spirv_operand(r, 2, 'i', 3);
        for (unsigned i = 0; i < 3; i++)
            spirv_take_local_size(r, i, ir_lane(size, i));
    }
}

bool spirv_read_constant(spirv_reader *r)
{
    if (r->op == SpvOpUndef) {
        read_null(r);
        return true;
    }
    if (r->b.function->name)
        return false;
    if (r->op >= SpvOpSpecConstantTrue && r->op <= SpvOpSpecConstantOp)
        spirv_id_at(r, 2)->is_specialization = true;

    switch (r->op) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        read_scalar(r);
        return true;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        read_composite(r);
        return true;
    case SpvOpConstantNull:
        read_null(r);
        return true;
    case SpvOpSpecConstantOp:
        read_operation(r);
        return true;
    default:
        return false;
    }
}
