/* Arithmetic, one lane at a time. */
#include "target/amd/llvm/writer.h"

typedef enum form {
    FORM_OTHER,
    FORM_BINARY,       /* name type a, b */
    FORM_FLOAT_BINARY, /* the same, with the flags of floats */
    FORM_CALL,         /* an intrinsic of all the sources, which have the result's type */
    FORM_FLOAT_CALL,   /* the same, but only for 32 bits */
    FORM_CONVERT,
    FORM_TRUNCATION, /* of a float that may be out of range */
    FORM_DIVISION,
} form;

static const struct {
    uint8_t form;
    char name[15];
} spellings[IR_OP_COUNT] = {
    [OP_fadd] = {FORM_FLOAT_BINARY, "fadd"},
    [OP_fmul] = {FORM_FLOAT_BINARY, "fmul"},
    [OP_fabs] = {FORM_CALL, "fabs"},
    [OP_ffloor] = {FORM_CALL, "floor"},
    [OP_fceil] = {FORM_CALL, "ceil"},
    [OP_ftrunc] = {FORM_CALL, "trunc"},
    [OP_fround] = {FORM_CALL, "roundeven"},
    [OP_fmin] = {FORM_CALL, "minnum"},
    [OP_fmax] = {FORM_CALL, "maxnum"},
    [OP_fexp2] = {FORM_FLOAT_CALL, "amdgcn.exp2"},
    [OP_flog2] = {FORM_FLOAT_CALL, "amdgcn.log"},
    [OP_fsin] = {FORM_FLOAT_CALL, "sin"},
    [OP_fcos] = {FORM_FLOAT_CALL, "cos"},
    [OP_fpow] = {FORM_FLOAT_CALL, "pow"},
    [OP_frcp] = {FORM_FLOAT_CALL, "amdgcn.rcp"},
    [OP_frsq] = {FORM_FLOAT_CALL, "amdgcn.rsq"},
    [OP_fsqrt] = {FORM_FLOAT_CALL, "amdgcn.sqrt"},
    [OP_ffract] = {FORM_FLOAT_CALL, "amdgcn.fract"},
    [OP_flt] = {FORM_BINARY, "fcmp olt"},
    [OP_fge] = {FORM_BINARY, "fcmp oge"},
    [OP_feq] = {FORM_BINARY, "fcmp oeq"},
    [OP_fne] = {FORM_BINARY, "fcmp une"},
    [OP_iadd] = {FORM_BINARY, "add"},
    [OP_isub] = {FORM_BINARY, "sub"},
    [OP_imul] = {FORM_BINARY, "mul"},
    [OP_idiv] = {FORM_DIVISION, "sdiv"},
    [OP_udiv] = {FORM_DIVISION, "udiv"},
    [OP_irem] = {FORM_DIVISION, "srem"},
    [OP_urem] = {FORM_DIVISION, "urem"},
    [OP_imin] = {FORM_CALL, "smin"},
    [OP_imax] = {FORM_CALL, "smax"},
    [OP_umin] = {FORM_CALL, "umin"},
    [OP_umax] = {FORM_CALL, "umax"},
    [OP_ilt] = {FORM_BINARY, "icmp slt"},
    [OP_ige] = {FORM_BINARY, "icmp sge"},
    [OP_ult] = {FORM_BINARY, "icmp ult"},
    [OP_uge] = {FORM_BINARY, "icmp uge"},
    [OP_ieq] = {FORM_BINARY, "icmp eq"},
    [OP_ine] = {FORM_BINARY, "icmp ne"},
    [OP_iand] = {FORM_BINARY, "and"},
    [OP_ior] = {FORM_BINARY, "or"},
    [OP_ixor] = {FORM_BINARY, "xor"},
    [OP_bit_reverse] = {FORM_CALL, "bitreverse"},
    [OP_i2f] = {FORM_CONVERT, "sitofp"},
    [OP_u2f] = {FORM_CONVERT, "uitofp"},
    [OP_b2f] = {FORM_CONVERT, "uitofp"},
    [OP_f2i] = {FORM_TRUNCATION, "fptosi"},
    [OP_f2u] = {FORM_TRUNCATION, "fptoui"},
    [OP_b2i] = {FORM_CONVERT, "zext"},
    [OP_as_float] = {FORM_CONVERT, "bitcast"},
    [OP_as_integer] = {FORM_CONVERT, "bitcast"},
};

/* One lane of one operation. */
typedef struct operation {
    writer *w;
    ir_op op;
    ir_kind kind;
    unsigned flags;
    const ir_kind *kinds;
    const term *in;
    const char *type; /* of the first source */
} operation;

/* Not `fast`: by its nnan and ninf, one infinite constant could void the whole shader. */
static const char *float_flags(const writer *w, unsigned flags)
{
    if (flags & IR_EXACT)
        return "";
    return w->plan->compiled->options.unsafe_math ? "reassoc nsz arcp contract afn " : "contract ";
}

static term resize(writer *w, ir_kind from, ir_kind to, const char *widening, term value)
{
    if (from == to)
        return value;
    const char *narrowing = ir_kind_is_float(from) ? "fptrunc" : "trunc";
    return ll_instruction(w, "%s %s %s to %s",
                          ir_kind_bits(from) < ir_kind_bits(to) ? widening : narrowing,
                          type_of(from), value, type_of(to));
}

static term call(writer *w, const char *name, ir_kind kind, const term *in, unsigned count)
{
    const char *type = type_of(kind);
    if (count == 1)
        return ll_instruction(w, "call %s @llvm.%s(%s %s)", type, name, type, in[0]);
    return ll_instruction(w, "call %s @llvm.%s(%s %s, %s %s)", type, name, type, in[0], type,
                          in[1]);
}

static term apply(const operation *o, ir_op op, term a, term b)
{
    return write_lanewise(o->w, op, o->kind, o->flags, (ir_kind[]){o->kind, o->kind},
                          (term[]){a, b});
}

/* The hardware's own approximations are too coarse for doubles. Null if there is no other way. */
static term precise_double(const operation *o)
{
    writer *w = o->w;
    switch (o->op) {
    case OP_frcp:
        return ll_instruction(w, "fdiv double 1.0, %s", o->in[0]);
    case OP_fsqrt:
        return call(w, "sqrt", IR_F64, o->in, 1);
    case OP_frsq:
        return ll_instruction(w, "fdiv double 1.0, %s", call(w, "sqrt", IR_F64, o->in, 1));
    case OP_ffract:
        return ll_instruction(w, "fsub double %s, %s", o->in[0],
                              call(w, "floor", IR_F64, o->in, 1));
    default:
        return NULL;
    }
}

static term call_on_floats(const operation *o)
{
    term result = o->kind == IR_F64 ? precise_double(o) : NULL;
    if (result)
        return result;

    term in[2] = {0};
    unsigned count = ir_ops[o->op].arity;
    for (unsigned i = 0; i < count; i++)
        in[i] = resize(o->w, o->kind, IR_F32, "fpext", o->in[i]);
    return resize(o->w, IR_F32, o->kind, "fpext",
                  call(o->w, spellings[o->op].name, IR_F32, in, count));
}

static term split_float(const operation *o)
{
    writer *w = o->w;
    ir_kind kind = MAX(o->kinds[0], IR_F32);
    term value = resize(w, o->kinds[0], kind, "fpext", o->in[0]);
    if (o->op == OP_frexp_exponent)
        return ll_instruction(w, "call i32 @llvm.amdgcn.frexp.exp(%s %s)", type_of(kind), value);
    return resize(w, kind, o->kind, "fpext", call(w, "amdgcn.frexp.mant", kind, &value, 1));
}

static term sign_of_float(const operation *o)
{
    writer *w = o->w;
    term is_positive = ll_instruction(w, "fcmp ogt %s %s, 0.0", o->type, o->in[0]);
    term is_negative = ll_instruction(w, "fcmp olt %s %s, 0.0", o->type, o->in[0]);
    term rest = ll_select(w, o->kind, is_negative, "-1.0", "0.0");
    return ll_select(w, o->kind, is_positive, "1.0", rest);
}

static term write_other_float(const operation *o)
{
    writer *w = o->w;
    const term *in = o->in;
    const char *type = o->type;
    switch (o->op) {
    case OP_fneg:
        return ll_instruction(w, "fneg %s %s", type, in[0]);
    case OP_fsat:
        return apply(o, OP_fmin, apply(o, OP_fmax, in[0], "0.0"), "1.0");
    case OP_fsign:
        return sign_of_float(o);
    case OP_fdiv:
        if (o->kind == IR_F64)
            return ll_instruction(w, "fdiv double %s, %s", in[0], in[1]);
        return apply(o, OP_fmul, in[0], apply(o, OP_frcp, in[1], NULL));
    case OP_ffma:
        return ll_instruction(w, "call %s @llvm.%s(%s %s, %s %s, %s %s)", type,
                              (o->flags & IR_EXACT) || o->kind == IR_F64 ? "fma" : "fmuladd", type,
                              in[0], type, in[1], type, in[2]);
    case OP_fldexp:
        return ll_instruction(w, "call %s @llvm.ldexp(%s %s, i32 %s)", type, type, in[0], in[1]);
    case OP_frexp_significand:
    case OP_frexp_exponent:
        return split_float(o);
    case OP_f2f:
        return resize(w, o->kinds[0], o->kind, "fpext", in[0]);
    default: /* slt and its kin stand in the order of flt and its */
        return ll_instruction(w, "uitofp i1 %s to %s",
                              apply(o, o->op - OP_slt + OP_flt, in[0], in[1]), type);
    }
}

/* LLVM leaves a shift by the whole width or more undefined. The hardware masks the count anyway. */
static term shift(const operation *o, const char *name, term value, ir_kind count_kind, term count)
{
    count = resize(o->w, count_kind, o->kind, "zext", count);
    count = ll_instruction(o->w, "and %s %s, %u", o->type, count, ir_kind_bits(o->kind) - 1);
    return ll_instruction(o->w, "%s %s %s, %s", name, o->type, value, count);
}

/* The low `width` bits, which may be all. */
static term low_mask(const operation *o, term width)
{
    writer *w = o->w;
    term mask = ll_instruction(w, "add %s %s, -1", o->type, shift(o, "shl", "1", IR_I32, width));
    term is_whole = ll_instruction(w, "icmp uge i32 %s, %u", width, ir_kind_bits(o->kind));
    return ll_select(w, o->kind, is_whole, "-1", mask);
}

static term extract_bits(const operation *o)
{
    writer *w = o->w;
    const term *in = o->in;
    if (o->kind != IR_I32) {
        term mask = low_mask(o, in[2]);
        term field = apply(o, OP_iand, shift(o, "lshr", in[0], IR_I32, in[1]), mask);
        if (o->op == OP_ubit_extract)
            return field;
        term sign = apply(o, OP_ixor, mask, shift(o, "lshr", mask, IR_I32, "1"));
        return apply(o, OP_isub, apply(o, OP_ixor, field, sign), sign);
    }
    term part = ll_instruction(w, "call i32 @llvm.amdgcn.%cbfe(i32 %s, i32 %s, i32 %s)",
                               o->op == OP_ubit_extract ? 'u' : 's', in[0], in[1], in[2]);
    return ll_select(w, IR_I32, ll_instruction(w, "icmp uge i32 %s, 32", in[2]), in[0], part);
}

static term insert_bits(const operation *o)
{
    term mask = shift(o, "shl", low_mask(o, o->in[3]), IR_I32, o->in[2]);
    term inserted = apply(o, OP_iand, shift(o, "shl", o->in[1], IR_I32, o->in[2]), mask);
    return apply(o, OP_ior, inserted, apply(o, OP_iand, o->in[0], apply(o, OP_inot, mask, NULL)));
}

static term find_bit(const operation *o)
{
    writer *w = o->w;
    unsigned last = ir_kind_bits(o->kinds[0]) - 1;
    term value = o->in[0];
    if (o->op == OP_ifind_msb)
        value = ll_instruction(w, "xor %s %s, %s", o->type, value,
                               ll_instruction(w, "ashr %s %s, %u", o->type, value, last));
    term count = ll_instruction(w, "call %s @llvm.%s(%s %s, i1 true)", o->type,
                                o->op == OP_find_lsb ? "cttz" : "ctlz", o->type, value);
    count = resize(w, o->kinds[0], IR_I32, "zext", count);
    if (o->op != OP_find_lsb)
        count = ll_instruction(w, "sub i32 %u, %s", last, count);
    return ll_select(w, IR_I32, ll_instruction(w, "icmp eq %s %s, 0", o->type, value), "-1", count);
}

static term high_word(writer *w, ir_kind kind, term value)
{
    value = ll_instruction(w, "lshr i64 %s, 32", resize(w, kind, IR_I64, "zext", value));
    return resize(w, IR_I64, IR_I32, "", value);
}

static term write_other_integer(const operation *o)
{
    writer *w = o->w;
    const term *in = o->in;
    const char *widening = o->op == OP_imul_high || o->op == OP_i2i ? "sext" : "zext";
    switch (o->op) {
    case OP_ineg:
        return apply(o, OP_isub, "0", in[0]);
    case OP_iabs:
        return ll_instruction(w, "call %s @llvm.abs(%s %s, i1 false)", o->type, o->type, in[0]);
    case OP_isign:
        return apply(o, OP_imin, apply(o, OP_imax, in[0], "-1"), "1");
    case OP_inot:
        return apply(o, OP_ixor, in[0], "-1");
    case OP_imul_high:
    case OP_umul_high: {
        term left = resize(w, IR_I32, IR_I64, widening, in[0]);
        term right = resize(w, IR_I32, IR_I64, widening, in[1]);
        return high_word(w, IR_I64, ll_instruction(w, "mul i64 %s, %s", left, right));
    }
    case OP_ishl:
        return shift(o, "shl", in[0], o->kinds[1], in[1]);
    case OP_ishr:
        return shift(o, "ashr", in[0], o->kinds[1], in[1]);
    case OP_ushr:
        return shift(o, "lshr", in[0], o->kinds[1], in[1]);
    case OP_bit_count:
        return resize(w, o->kinds[0], IR_I32, "zext", call(w, "ctpop", o->kinds[0], in, 1));
    case OP_find_lsb:
    case OP_ufind_msb:
    case OP_ifind_msb:
        return find_bit(o);
    case OP_ubit_extract:
    case OP_ibit_extract:
        return extract_bits(o);
    case OP_bit_insert:
        return insert_bits(o);
    case OP_i2i:
    case OP_u2u:
        return resize(w, o->kinds[0], o->kind, widening, in[0]);
    case OP_pack_64:
        return join_words(w, IR_I64, in);
    case OP_high_32:
        return high_word(w, o->kinds[0], in[0]);
    default:
        REFUSE_HERE(w, "the AMD target has no '%s' operation", ir_ops[o->op].name);
    }
}

/* LLVM takes a division by zero for code that never runs, and TGSI wants all ones from an unsigned
 * one. LLVM 19 also divides in 24 bits whenever both operands have many sign bits, which is wrong
 * for large unsigned ones. `expect` emits nothing, and hides what is known of the dividend. */
static term divide(const operation *o, const char *name)
{
    writer *w = o->w;
    const char *type = o->type;
    term is_zero = ll_instruction(w, "icmp eq %s %s, 0", type, o->in[1]);
    term divisor = ll_select(w, o->kind, is_zero, "1", o->in[1]);
    term dividend = call(w, "expect", o->kind, (term[]){o->in[0], "0"}, 2);
    term result = freeze(w, type, ll_instruction(w, "%s %s %s, %s", name, type, dividend, divisor));
    return ll_select(w, o->kind, is_zero, o->op == OP_udiv || o->op == OP_urem ? "-1" : "0",
                     result);
}

term write_lanewise(writer *w, ir_op op, ir_kind kind, unsigned flags, const ir_kind *kinds,
                    const term *sources)
{
    operation o = {w, op, kind, flags, kinds, sources, type_of(kinds[0])};
    const char *name = spellings[op].name;
    switch (spellings[op].form) {
    case FORM_BINARY:
        return ll_instruction(w, "%s %s %s, %s", name, o.type, sources[0], sources[1]);
    case FORM_FLOAT_BINARY:
        return ll_instruction(w, "%s %s%s %s, %s", name, float_flags(w, flags), o.type, sources[0],
                              sources[1]);
    case FORM_CALL:
        return call(w, name, kind, sources, ir_ops[op].arity);
    case FORM_FLOAT_CALL:
        return call_on_floats(&o);
    case FORM_CONVERT:
        return ll_instruction(w, "%s %s %s to %s", name, o.type, sources[0], type_of(kind));
    case FORM_TRUNCATION:
        return freeze(w, type_of(kind),
                      ll_instruction(w, "%s %s %s to %s", name, o.type, sources[0], type_of(kind)));
    case FORM_DIVISION:
        return divide(&o, name);
    default:
        return ir_kind_is_float(kinds[0]) ? write_other_float(&o) : write_other_integer(&o);
    }
}

static term write_dot(writer *w, const ir_instr *instr)
{
    ir_kind kind = (ir_kind)instr->kind;
    ir_kind kinds[] = {kind, kind};
    term sum = NULL;
    for (unsigned lane = 0; lane < instr->sources[0].lanes; lane++) {
        term factors[] = {lane_of(w, instr->sources[0], lane), lane_of(w, instr->sources[1], lane)};
        term product = write_lanewise(w, OP_fmul, kind, instr->flags, kinds, factors);
        sum = sum ? write_lanewise(w, OP_fadd, kind, instr->flags, kinds, (term[]){sum, product})
                  : product;
    }
    return sum;
}

/* A product that is fused into a sum loses its rounding there, and so would disagree with its other
 * uses: x * y - floor(x * y) could be negative. Fusing it saves nothing, either. */
void find_rounded_values(writer *w)
{
    const ir_function *function = w->stage->shader->entry;
    w->is_seen_rounded = ARENA_ARRAY(w->memory, bool, function->id_count);
    IR_FOR_EACH_REVERSE(instr, function) {
        bool passes_on = instr->op == OP_fneg || instr->op == OP_vec;
        bool rounds = passes_on ? w->is_seen_rounded[instr->id] : instr->op != OP_fadd;
        for (uint32_t i = 0; rounds && i < instr->source_count; i++)
            w->is_seen_rounded[instr->sources[i].def->id] = true;
    }
}

static term write_lane(writer *w, const ir_instr *instr, unsigned lane)
{
    if (instr->op == OP_vec)
        return lane_of(w, instr->sources[lane], 0);
    if (instr->op == OP_fdot)
        return write_dot(w, instr);

    ir_kind kinds[IR_MAX_OPERANDS] = {0};
    term in[IR_MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++) {
        kinds[i] = ir_kind_of(instr->sources[i]);
        in[i] = lane_of(w, instr->sources[i], lane);
    }
    if (instr->op == OP_select)
        return ll_select(w, (ir_kind)instr->kind, truth_of(w, instr->sources[0], lane), in[1],
                         in[2]);
    bool stays_apart = instr->op == OP_fmul && w->is_seen_rounded[instr->id] &&
                       !w->plan->compiled->options.unsafe_math;
    return write_lanewise(w, (ir_op)instr->op, (ir_kind)instr->kind,
                          stays_apart ? IR_EXACT : instr->flags, kinds, in);
}

void write_arithmetic(writer *w, const ir_instr *instr)
{
    for (unsigned lane = 0; lane < instr->lanes; lane++)
        w->values[instr->id][lane] = write_lane(w, instr, lane);
}
