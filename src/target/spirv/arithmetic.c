/* Arithmetic: an opcode for each of the IR's. Declared in writer.h. */
#include "target/spirv/writer.h"

typedef struct translation {
    uint16_t op;
    bool is_extended;
    uint8_t sign;     /* spv_sign */
    uint16_t logical; /* the opcode for bools */
} translation;

#define CORE(name, sign)                                                                           \
    {                                                                                              \
        SpvOp##name, false, SPV_##sign, 0                                                          \
    }
#define LOGIC(name, logical)                                                                       \
    {                                                                                              \
        SpvOp##name, false, SPV_ANY_SIGN, SpvOp##logical                                           \
    }
#define GLSL(name)                                                                                 \
    {                                                                                              \
        GLSLstd450##name, true, SPV_ANY_SIGN, 0                                                    \
    }

/* What is missing here, spirv_lower_operations() has spelled out. */
static const translation translations[OP_fdot + 1] = {
    [OP_fneg] = CORE(FNegate, ANY_SIGN),
    [OP_fabs] = GLSL(FAbs),
    [OP_fsign] = GLSL(FSign),
    [OP_ffloor] = GLSL(Floor),
    [OP_fceil] = GLSL(Ceil),
    [OP_ftrunc] = GLSL(Trunc),
    [OP_fround] = GLSL(RoundEven),
    [OP_ffract] = GLSL(Fract),
    [OP_fadd] = CORE(FAdd, ANY_SIGN),
    [OP_fmul] = CORE(FMul, ANY_SIGN),
    [OP_fdiv] = CORE(FDiv, ANY_SIGN),
    [OP_fmod] = CORE(FMod, ANY_SIGN),
    [OP_fmin] = GLSL(FMin),
    [OP_fmax] = GLSL(FMax),
    [OP_ffma] = GLSL(Fma),
    [OP_flrp] = GLSL(FMix),
    [OP_fsqrt] = GLSL(Sqrt),
    [OP_frsq] = GLSL(InverseSqrt),
    [OP_fexp2] = GLSL(Exp2),
    [OP_flog2] = GLSL(Log2),
    [OP_fpow] = GLSL(Pow),
    [OP_fsin] = GLSL(Sin),
    [OP_fcos] = GLSL(Cos),
    [OP_fasin] = GLSL(Asin),
    [OP_facos] = GLSL(Acos),
    [OP_fatan] = GLSL(Atan),
    [OP_fatan2] = GLSL(Atan2),
    [OP_fldexp] = GLSL(Ldexp),
    [OP_frexp_significand] = GLSL(FrexpStruct),
    [OP_frexp_exponent] = GLSL(FrexpStruct),
    [OP_flt] = CORE(FOrdLessThan, ANY_SIGN),
    [OP_fge] = CORE(FOrdGreaterThanEqual, ANY_SIGN),
    [OP_feq] = CORE(FOrdEqual, ANY_SIGN),
    [OP_fne] = CORE(FUnordNotEqual, ANY_SIGN),
    [OP_ineg] = CORE(SNegate, ANY_SIGN),
    [OP_iabs] = GLSL(SAbs),
    [OP_isign] = GLSL(SSign),
    [OP_iadd] = CORE(IAdd, ANY_SIGN),
    [OP_isub] = CORE(ISub, ANY_SIGN),
    [OP_imul] = CORE(IMul, ANY_SIGN),
    [OP_imul_high] = CORE(SMulExtended, SAME_SIGN),
    [OP_umul_high] = CORE(UMulExtended, UNSIGNED),
    [OP_idiv] = CORE(SDiv, ANY_SIGN),
    [OP_udiv] = CORE(UDiv, UNSIGNED),
    [OP_irem] = CORE(SRem, ANY_SIGN),
    [OP_urem] = CORE(UMod, UNSIGNED),
    [OP_imin] = GLSL(SMin),
    [OP_imax] = GLSL(SMax),
    [OP_umin] = GLSL(UMin),
    [OP_umax] = GLSL(UMax),
    [OP_ilt] = CORE(SLessThan, ANY_SIGN),
    [OP_ige] = CORE(SGreaterThanEqual, ANY_SIGN),
    [OP_ult] = CORE(ULessThan, ANY_SIGN),
    [OP_uge] = CORE(UGreaterThanEqual, ANY_SIGN),
    [OP_ieq] = LOGIC(IEqual, LogicalEqual),
    [OP_ine] = LOGIC(INotEqual, LogicalNotEqual),
    [OP_inot] = LOGIC(Not, LogicalNot),
    [OP_iand] = LOGIC(BitwiseAnd, LogicalAnd),
    [OP_ior] = LOGIC(BitwiseOr, LogicalOr),
    [OP_ixor] = LOGIC(BitwiseXor, LogicalNotEqual),
    [OP_ishl] = CORE(ShiftLeftLogical, ANY_SIGN),
    [OP_ishr] = CORE(ShiftRightArithmetic, ANY_SIGN),
    [OP_ushr] = CORE(ShiftRightLogical, ANY_SIGN),
    [OP_bit_count] = CORE(BitCount, ANY_SIGN),
    [OP_bit_reverse] = CORE(BitReverse, SAME_SIGN),
    [OP_find_lsb] = GLSL(FindILsb),
    [OP_ufind_msb] = GLSL(FindUMsb),
    [OP_ifind_msb] = GLSL(FindSMsb),
    [OP_ubit_extract] = CORE(BitFieldUExtract, SAME_SIGN),
    [OP_ibit_extract] = CORE(BitFieldSExtract, SAME_SIGN),
    [OP_bit_insert] = CORE(BitFieldInsert, SAME_SIGN),
    [OP_select] = CORE(Select, SAME_SIGN),
    [OP_f2f] = CORE(FConvert, ANY_SIGN),
    [OP_i2f] = CORE(ConvertSToF, ANY_SIGN),
    [OP_u2f] = CORE(ConvertUToF, ANY_SIGN),
    [OP_f2i] = CORE(ConvertFToS, ANY_SIGN),
    [OP_f2u] = CORE(ConvertFToU, UNSIGNED),
    [OP_i2i] = CORE(SConvert, ANY_SIGN),
    [OP_u2u] = CORE(UConvert, UNSIGNED),
    [OP_as_float] = CORE(Bitcast, ANY_SIGN),
    [OP_as_integer] = CORE(Bitcast, ANY_SIGN),
    [OP_fdot] = CORE(Dot, ANY_SIGN),
};

static bool has_bit_field(ir_op op)
{
    return op == OP_ubit_extract || op == OP_ibit_extract || op == OP_bit_insert;
}

SpvOp spv_core_opcode(ir_op op, ir_kind source_kind)
{
    translation plain = translations[op];
    return plain.logical != 0 && source_kind == IR_B1 ? plain.logical : plain.op;
}

static spv_form plain_form(const ir_instr *instr)
{
    translation plain = translations[instr->op];
    spv_form form = {plain.op, plain.is_extended, plain.sign, instr->source_count, {{0}}};
    form.op = (uint16_t)spv_core_opcode(instr->op, ir_kind_of(instr->sources[0]));
    for (uint32_t i = 0; i < instr->source_count; i++)
        form.operands[i] = instr->sources[i];
    for (uint32_t i = form.count - 2; has_bit_field(instr->op) && i < form.count; i++)
        form.operands[i] = ir_lane(form.operands[i], 0);
    return form;
}

static ir_base result_base(const spv_writer *w, const ir_instr *instr, const spv_form *form)
{
    if (form->sign == SPV_UNSIGNED || !ir_kind_is_integer(instr->kind))
        return spv_unsigned_base(instr->kind);
    for (unsigned i = 0; i < form->count; i++) {
        ir_base base = spv_natural_base(w, form->operands[i]);
        if (base != IR_VOID && ir_base_kind(base) == instr->kind)
            return base;
    }
    return spv_signed_base(instr->kind);
}

static spv_id write_operand(spv_writer *w, const ir_instr *instr, const spv_form *form,
                            unsigned index, ir_base result)
{
    ir_value operand = form->operands[index];
    ir_kind kind = ir_kind_of(operand);
    if (kind == IR_REF)
        return spv_load_constant(w, spv_reference(w, operand.def));
    if (w->narrow_kinds != 0 && instr->op != OP_f2f && instr->op != OP_i2i && instr->op != OP_u2u)
        w->computed_kinds |= BIT(kind);
    if (!ir_kind_is_integer(kind))
        return spv_operand(w, operand, spv_signed_base(kind));

    bool is_field = has_bit_field(instr->op) && index + 2 >= form->count;
    if (form->sign != SPV_ANY_SIGN && kind == instr->kind && !is_field)
        return spv_operand(w, operand, result);
    return spv_any_operand(w, operand).id;
}

/* Of an instruction that gives two values: a structure's id, and the member that is wanted. */
static bool find_pair(spv_writer *w, const ir_instr *instr, spv_id *type, uint32_t *member)
{
    spv_id first = *type;
    spv_id second = *type;
    if (instr->op == OP_frexp_significand || instr->op == OP_frexp_exponent) {
        first = spv_vector_type(w, spv_signed_base(ir_kind_of(instr->sources[0])), instr->lanes);
        second = spv_vector_type(w, IR_INT, instr->lanes);
    } else if (instr->op != OP_imul_high && instr->op != OP_umul_high) {
        return false;
    }
    *type = spv_type(w->m, SpvOpTypeStruct, SPV_LIST(first, second));
    *member = instr->op != OP_frexp_significand;
    return true;
}

static spv_value write_form(spv_writer *w, const ir_instr *instr, const spv_form *form)
{
    if (form->is_extended &&
        (form->op == GLSLstd450PackHalf2x16 || form->op == GLSLstd450UnpackHalf2x16))
        return spv_write_halves(w, instr, form);

    ir_base base = result_base(w, instr, form);
    spv_id type = spv_vector_type(w, base, instr->lanes);
    uint32_t operands[3 + IR_MAX_OPERANDS] = {type};
    uint32_t member = 0;
    bool is_pair = find_pair(w, instr, &operands[0], &member);

    size_t count = 1;
    if (form->is_extended) {
        operands[count++] = spv_import_glsl(w->m);
        operands[count++] = form->op;
    }
    for (unsigned i = 0; i < form->count; i++)
        operands[count++] = write_operand(w, instr, form, i, base);

    spv_id id = spv_compute(w, form->is_extended ? SpvOpExtInst : form->op, operands, count);
    if (is_pair)
        id = spv_compute(w, SpvOpCompositeExtract, SPV_LIST(type, id, member));
    return (spv_value){id, base};
}

/* Most of all arithmetic is a core instruction on two floats, which asks nothing else. */
static spv_value write_on_floats(spv_writer *w, const ir_instr *instr, SpvOp op,
                                 const ir_value operands[2])
{
    spv_value result = {.base = spv_signed_base(instr->kind)};
    spv_id type = spv_vector_type(w, result.base, instr->lanes);
    spv_id left = spv_operand(w, operands[0], IR_FLOAT);
    spv_id right = spv_operand(w, operands[1], IR_FLOAT);
    uint32_t *words = spv_begin_result(w, op, type, 2, &result.id);
    words[0] = left;
    words[1] = right;
    return result;
}

static bool are_floats(const ir_value *operands, uint32_t count)
{
    return count == 2 && ir_kind_of(operands[0]) == IR_F32 && ir_kind_of(operands[1]) == IR_F32;
}

static bool may_contract(ir_op op)
{
    return op == OP_fadd || op == OP_fmul || op == OP_fdot || op == OP_ffma || op == OP_fdiv ||
           op == OP_fmod;
}

spv_value spv_write_arithmetic(spv_writer *w, const ir_instr *instr, const spv_form *fused)
{
    translation plain = translations[instr->op];
    spv_value result;
    if (fused && !fused->is_extended && are_floats(fused->operands, fused->count)) {
        result = write_on_floats(w, instr, fused->op, fused->operands);
    } else if (fused) {
        result = write_form(w, instr, fused);
    } else if (!plain.is_extended && are_floats(instr->sources, instr->source_count)) {
        result = write_on_floats(w, instr, plain.op, instr->sources);
    } else {
        spv_form form = plain_form(instr);
        result = write_form(w, instr, &form);
    }
    if (instr->flags & IR_EXACT && may_contract(instr->op))
        spv_decorate(w->m, result.id, SPV_WHOLE, SPV_LIST(SpvDecorationNoContraction));
    return result;
}
