/* Lines, constants and the small conversions that all parts of the writer need. */
#include "base/number.h"
#include "target/amd/llvm/writer.h"

#include <inttypes.h>
#include <math.h>

term ll_text(writer *w, const char *format, ...)
{
    buffer out = {.memory = w->memory};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&out, format, arguments);
    va_end(arguments);
    return buffer_string(&out);
}

static void finish_line(writer *w, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void finish_line(writer *w, const char *format, va_list arguments)
{
    buffer_vprintf(&VEC_LAST(&w->pieces), format, arguments);
    if (w->tells_places)
        buffer_printf(&VEC_LAST(&w->pieces), ", !dbg !DILocation(line: %u, scope: !0)", w->place);
    buffer_putc(&VEC_LAST(&w->pieces), '\n');
}

void ll_statement(writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_puts(&VEC_LAST(&w->pieces), "  ");
    finish_line(w, format, arguments);
    va_end(arguments);
}

/* Names and numbers are most of the text, so they do without printf. */
static term decimal(writer *w, const char *prefix, uint64_t value)
{
    char digits[24];
    char *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    for (size_t i = strlen(prefix); i-- > 0;)
        *--first = prefix[i];
    return arena_string(w->memory, first, (size_t)(digits + sizeof digits - first));
}

term ll_instruction(writer *w, const char *format, ...)
{
    term name = decimal(w, "%v", ++w->name_count);
    buffer *out = &VEC_LAST(&w->pieces);
    buffer_puts(out, "  ");
    buffer_puts(out, name);
    buffer_puts(out, " = ");

    va_list arguments;
    va_start(arguments, format);
    finish_line(w, format, arguments);
    va_end(arguments);
    return name;
}

void begin_block(writer *w, const char *label)
{
    buffer_printf(&VEC_LAST(&w->pieces), "%s:\n", label);
    w->block = label;
}

const char *begin_guard(writer *w, term condition)
{
    const char *inside = ll_text(w, "guarded%u", ++w->name_count);
    const char *after = ll_text(w, "after%u", w->name_count);
    ll_statement(w, "br i1 %s, label %%%s, label %%%s", condition, inside, after);
    begin_block(w, inside);
    return after;
}

void end_guard(writer *w, const char *after)
{
    ll_statement(w, "br label %%%s", after);
    begin_block(w, after);
}

const char *type_of(ir_kind kind)
{
    static const char names[IR_KIND_COUNT][8] = {"void", "i1",   "i8",    "i16",    "i32",
                                                 "i64",  "half", "float", "double", "ptr"};
    return names[kind];
}

term ll_number(writer *w, int64_t value)
{
    return value < 0 ? decimal(w, "-", 0 - (uint64_t)value) : decimal(w, "", (uint64_t)value);
}

static term constant(writer *w, ir_kind kind, uint64_t bits)
{
    if (kind == IR_B1)
        return bits ? "true" : "false";
    if (!ir_kind_is_float(kind))
        return ll_number(w, ir_decode_signed(kind, bits));
    if (kind == IR_F16)
        return ll_text(w, "0xH%04" PRIX64, bits);
    if (kind == IR_F32 && isnan(ir_decode_float(kind, bits)))
        return ll_text(w, "bitcast (i32 %" PRIu64 " to float)", bits);
    /* A float is spelled as the double of the same value. */
    return ll_text(w, "0x%016" PRIX64,
                   kind == IR_F64 ? bits : double_to_bits(ir_decode_float(kind, bits)));
}

term float_constant(writer *w, ir_kind kind, double value)
{
    return constant(w, kind, ir_encode_float(kind, value));
}

/* What is undefined becomes zero: LLVM's own undefined values spread further than GLSL's. */
term lane_of(writer *w, ir_value value, unsigned lane)
{
    if (value.def->op == OP_undef)
        return "zeroinitializer";
    if (ir_is_constant(value))
        return constant(w, ir_kind_of(value), ir_constant_bits(value, lane));
    return w->values[value.def->id][ir_def_lane(value, lane)];
}

term truth_of(writer *w, ir_value value, unsigned lane)
{
    term given = lane_of(w, value, lane);
    if (ir_kind_of(value) == IR_B1)
        return given;
    return ll_instruction(w, "fcmp une %s %s, 0.0", type_of(ir_kind_of(value)), given);
}

term float_of(writer *w, ir_value value, unsigned lane)
{
    ir_kind kind = ir_kind_of(value);
    term given = lane_of(w, value, lane);
    if (kind == IR_F32)
        return given;
    return ll_instruction(w, "%s %s %s to float", kind == IR_F16 ? "fpext" : "fptrunc",
                          type_of(kind), given);
}

term integer_of(writer *w, ir_value value, unsigned lane)
{
    ir_kind kind = ir_kind_of(value);
    term given = lane_of(w, value, lane);
    if (kind == IR_I32)
        return given;
    return ll_instruction(w, "%s %s %s to i32", kind < IR_I32 ? "sext" : "trunc", type_of(kind),
                          given);
}

term ll_add(writer *w, term a, term b)
{
    if (a && b)
        return ll_instruction(w, "add i32 %s, %s", a, b);
    return a ? a : b;
}

term ll_scale(writer *w, term a, uint32_t factor)
{
    return a && factor != 1 ? ll_instruction(w, "mul i32 %s, %u", a, factor) : a;
}

term ll_field(writer *w, term a, unsigned offset, unsigned width)
{
    term shifted = offset > 0 ? ll_instruction(w, "lshr i32 %s, %u", a, offset) : a;
    return ll_instruction(w, "and i32 %s, %u", shifted, ir_lane_mask(width));
}

term ll_at_most(writer *w, term a, uint32_t limit)
{
    return ll_instruction(w, "call i32 @llvm.umin(i32 %s, i32 %u)", a, limit);
}

term ll_select(writer *w, ir_kind kind, term condition, term yes, term no)
{
    const char *type = type_of(kind);
    return ll_instruction(w, "select i1 %s, %s %s, %s %s", condition, type, yes, type, no);
}

term freeze(writer *w, const char *type, term value)
{
    return ll_instruction(w, "freeze %s %s", type, value);
}

term as_float(writer *w, term word)
{
    return ll_instruction(w, "bitcast i32 %s to float", word);
}

term as_word(writer *w, term real)
{
    return ll_instruction(w, "bitcast float %s to i32", real);
}

const char *vector_type(writer *w, const char *element, unsigned count)
{
    return count == 1 ? element : ll_text(w, "<%u x %s>", count, element);
}

term make_vector(writer *w, const char *element, const term *parts, unsigned count)
{
    term vector = count == 1 ? parts[0] : "poison";
    for (unsigned i = 0; count > 1 && i < count; i++)
        vector = ll_instruction(w, "insertelement <%u x %s> %s, %s %s, i32 %u", count, element,
                                vector, element, parts[i], i);
    return vector;
}

term take_element(writer *w, const char *element, unsigned count, term vector, unsigned index)
{
    if (count == 1)
        return vector;
    return ll_instruction(w, "extractelement <%u x %s> %s, i32 %u", count, element, vector, index);
}

unsigned split_words(writer *w, ir_kind kind, bool is_signed, term value, term words[2])
{
    if (ir_kind_bits(kind) == 64) {
        term pair = ll_instruction(w, "bitcast %s %s to <2 x i32>", type_of(kind), value);
        words[0] = take_element(w, "i32", 2, pair, 0);
        words[1] = take_element(w, "i32", 2, pair, 1);
        return 2;
    }
    if (kind == IR_F16)
        value = ll_instruction(w, "fpext half %s to float", value);
    if (ir_kind_is_float(kind))
        value = as_word(w, value);
    else if (kind != IR_I32)
        value =
            ll_instruction(w, "%s %s %s to i32", is_signed ? "sext" : "zext", type_of(kind), value);
    words[0] = value;
    return 1;
}

term join_words(writer *w, ir_kind kind, const term words[2])
{
    switch (kind) {
    case IR_B1:
        return ll_instruction(w, "icmp ne i32 %s, 0", words[0]);
    case IR_I8:
    case IR_I16:
        return ll_instruction(w, "trunc i32 %s to %s", words[0], type_of(kind));
    case IR_I32:
        return words[0];
    case IR_F16:
        return ll_instruction(w, "fptrunc float %s to half", as_float(w, words[0]));
    case IR_F32:
        return as_float(w, words[0]);
    default:
        return ll_instruction(w, "bitcast <2 x i32> %s to %s", make_vector(w, "i32", words, 2),
                              type_of(kind));
    }
}

term on_words(writer *w, const char *name, ir_kind kind, term value, const char *more)
{
    term words[2];
    unsigned count = split_words(w, kind, false, value, words);
    for (unsigned i = 0; i < count; i++)
        words[i] = ll_instruction(w, "call i32 @llvm.amdgcn.%s(i32 %s%s)", name, words[i], more);
    return join_words(w, kind, words);
}
