/* The values of numbers. */
#include "base/number.h"
#include "front/glsl/preprocessor.h"

typedef struct suffix_row {
    char lower[3];
    char upper[3];
    uint8_t base;     /* ir_base */
    uint16_t feature; /* glsl_feature */
} suffix_row;

/* Each list has a row for no suffix first, and ends with one for void. */
static const suffix_row float_suffixes[] = {
    {"", "", IR_FLOAT, FEATURE_ALWAYS},
    {"f", "F", IR_FLOAT, FEATURE_FLOAT_SUFFIX},
    {"lf", "LF", IR_DOUBLE, FEATURE_DOUBLES},
    {"hf", "HF", IR_HALF, FEATURE_FLOAT16},
    {.base = IR_VOID},
};

static const suffix_row integer_suffixes[] = {
    {"", "", IR_INT, FEATURE_ALWAYS},
    {"u", "U", IR_UINT, FEATURE_UNSIGNED},
    {"l", "L", IR_INT64, FEATURE_INT64},
    {"ul", "UL", IR_UINT64, FEATURE_INT64},
    {"s", "S", IR_INT16, FEATURE_INT16},
    {"us", "US", IR_UINT16, FEATURE_INT16},
    {.base = IR_VOID},
};

static const suffix_row *find_suffix(const char *suffix, const suffix_row *rows)
{
    if (*suffix == '\0')
        return rows;
    for (const suffix_row *row = rows + 1; row->base != IR_VOID; row++) {
        if (strcmp(suffix, row->lower) == 0 || strcmp(suffix, row->upper) == 0)
            return row;
    }
    return NULL;
}

typedef struct integer {
    uint64_t value;
    unsigned radix;
    bool overflows;
    const suffix_row *suffix; /* null if the number is malformed */
} integer;

static unsigned digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    return (character | 0x20) >= 'a' ? (unsigned)((character | 0x20) - 'a' + 10) : UINT8_MAX;
}

static integer read_integer(const char *at)
{
    integer number = {.radix = at[0] == '0' ? 8 : 10};
    if (at[0] == '0' && (at[1] | 0x20) == 'x' && digit_value(at[2]) < 16) {
        number.radix = 16;
        at += 2;
    }
    for (; digit_value(*at) < number.radix; at++) {
        number.overflows |= __builtin_mul_overflow(number.value, number.radix, &number.value);
        number.overflows |= __builtin_add_overflow(number.value, digit_value(*at), &number.value);
    }
    number.suffix = find_suffix(at, integer_suffixes);
    return number;
}

bool prep_convert_integer(glsl_preprocessor *pp, prep_lexeme number, uint64_t *value)
{
    integer read = read_integer(prep_spelling(pp, number));
    *value = read.value;
    if (!read.suffix || read.overflows)
        error_at(pp->ctx, number.loc, "%s is not an integer that a directive can use",
                 prep_describe(pp, number));
    return read.suffix && !read.overflows;
}

static void check_range(const glsl_dialect *dialect, const integer *number, const char *spelling,
                        source_loc loc)
{
    ir_base base = (ir_base)number->suffix->base;
    unsigned bits = ir_kind_bits(ir_base_kind(base));
    bool is_signed = base == IR_INT || base == IR_INT16 || base == IR_INT64;
    if (number->overflows || number->value > low_bits(bits)) {
        /* The first versions leave the width of an integer open. */
        (glsl_has(dialect, FEATURE_GLSL_130) ? error_at : warning_at)(
            dialect->ctx, loc, "'%.80s' does not fit in %u bits", spelling, bits);
    } else if (is_signed && number->radix == 10 && number->value > low_bits(bits - 1) + 1) {
        warning_at(dialect->ctx, loc, "'%s' is too large for a signed integer, so it is negative",
                   spelling);
    }
}

static const suffix_row *convert_float(const prep_word *word, uint64_t *bits)
{
    double value = 0;
    size_t length = parse_float(word->spelling, word->length, 32, &value);
    const suffix_row *suffix = find_suffix(word->spelling + length, float_suffixes);
    if (!suffix)
        return NULL;

    ir_kind kind = ir_base_kind((ir_base)suffix->base);
    if (kind != IR_F32)
        parse_float(word->spelling, word->length, ir_kind_bits(kind), &value);
    *bits = ir_encode_float(kind, value);
    return suffix;
}

static const char *advice_on_number(const char *spelling, const char *after_digits)
{
    if (spelling[0] == '0' && *after_digits == '\0')
        return "; a leading 0 makes it octal";
    if (strcmp(after_digits, "f") == 0 || strcmp(after_digits, "F") == 0)
        return "; a float needs a point or an exponent";
    return "";
}

void prep_convert_literal(const glsl_dialect *dialect, const prep_word *word, source_loc loc,
                          glsl_token *token)
{
    const char *after_digits = word->spelling;
    while (digit_value(*after_digits) < 10)
        after_digits++;
    bool is_float = *after_digits == '.' || (*after_digits | 0x20) == 'e';

    const suffix_row *suffix;
    *token = (glsl_token){.kind = TOKEN_LITERAL, .base = is_float ? IR_FLOAT : IR_INT};
    if (is_float) {
        suffix = convert_float(word, &token->bits);
    } else {
        integer number = read_integer(word->spelling);
        suffix = number.suffix;
        if (suffix) {
            check_range(dialect, &number, word->spelling, loc);
            token->bits =
                number.value & low_bits(ir_kind_bits(ir_base_kind((ir_base)suffix->base)));
        }
    }

    if (!suffix) {
        error_at(dialect->ctx, loc, "'%.80s' is not a valid number%s", word->spelling,
                 advice_on_number(word->spelling, after_digits));
        return;
    }
    token->base = suffix->base;
    if (suffix->feature == FEATURE_FLOAT_SUFFIX && dialect->version == 110) /* as drivers allow */
        warning_at(dialect->ctx, loc, "the suffix 'f' %s",
                   glsl_feature_advice(dialect, FEATURE_FLOAT_SUFFIX));
    else
        glsl_require(dialect, (glsl_feature)suffix->feature, loc);
}
