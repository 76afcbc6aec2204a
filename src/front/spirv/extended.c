/* The extended instruction sets, GLSL.std.450 above all. */
#include "front/spirv/reader.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    FIRST_OPERAND = 5
};

typedef struct library_row {
    char pattern[4];
    uint8_t lanes; /* that the first operand must have, or 0 */
    uint16_t code; /* an opcode or a math_function */
} library_row;

/* clang-format off */
static const library_row library[GLSLstd450Count] = {
    [GLSLstd450Round] = {"f", 0, OP_fround},
    [GLSLstd450RoundEven] = {"f", 0, OP_fround},
    [GLSLstd450Trunc] = {"f", 0, OP_ftrunc},
    [GLSLstd450FAbs] = {"f", 0, OP_fabs},
    [GLSLstd450SAbs] = {"i", 0, OP_iabs},
    [GLSLstd450FSign] = {"f", 0, OP_fsign},
    [GLSLstd450SSign] = {"i", 0, OP_isign},
    [GLSLstd450Floor] = {"f", 0, OP_ffloor},
    [GLSLstd450Ceil] = {"f", 0, OP_fceil},
    [GLSLstd450Fract] = {"f", 0, OP_ffract},
    [GLSLstd450Radians] = {"f", 0, MATH_radians},
    [GLSLstd450Degrees] = {"f", 0, MATH_degrees},
    [GLSLstd450Sin] = {"f", 0, OP_fsin},
    [GLSLstd450Cos] = {"f", 0, OP_fcos},
    [GLSLstd450Tan] = {"f", 0, MATH_tan},
    [GLSLstd450Asin] = {"f", 0, OP_fasin},
    [GLSLstd450Acos] = {"f", 0, OP_facos},
    [GLSLstd450Atan] = {"f", 0, OP_fatan},
    [GLSLstd450Sinh] = {"f", 0, MATH_sinh},
    [GLSLstd450Cosh] = {"f", 0, MATH_cosh},
    [GLSLstd450Tanh] = {"f", 0, MATH_tanh},
    [GLSLstd450Asinh] = {"f", 0, MATH_asinh},
    [GLSLstd450Acosh] = {"f", 0, MATH_acosh},
    [GLSLstd450Atanh] = {"f", 0, MATH_atanh},
    [GLSLstd450Atan2] = {"ff", 0, OP_fatan2},
    [GLSLstd450Pow] = {"ff", 0, OP_fpow},
    [GLSLstd450Exp] = {"f", 0, MATH_exp},
    [GLSLstd450Log] = {"f", 0, MATH_log},
    [GLSLstd450Exp2] = {"f", 0, OP_fexp2},
    [GLSLstd450Log2] = {"f", 0, OP_flog2},
    [GLSLstd450Sqrt] = {"f", 0, OP_fsqrt},
    [GLSLstd450InverseSqrt] = {"f", 0, OP_frsq},
    [GLSLstd450Modf] = {"f", 0, MATH_modf},
    [GLSLstd450ModfStruct] = {"f", 0, MATH_modf},
    [GLSLstd450FMin] = {"ff", 0, OP_fmin},
    [GLSLstd450UMin] = {"ii", 0, OP_umin},
    [GLSLstd450SMin] = {"ii", 0, OP_imin},
    [GLSLstd450FMax] = {"ff", 0, OP_fmax},
    [GLSLstd450UMax] = {"ii", 0, OP_umax},
    [GLSLstd450SMax] = {"ii", 0, OP_imax},
    [GLSLstd450FClamp] = {"fff", 0, MATH_fclamp},
    [GLSLstd450UClamp] = {"iii", 0, MATH_uclamp},
    [GLSLstd450SClamp] = {"iii", 0, MATH_iclamp},
    [GLSLstd450FMix] = {"fff", 0, OP_flrp},
    [GLSLstd450Step] = {"ff", 0, MATH_step},
    [GLSLstd450SmoothStep] = {"fff", 0, MATH_smoothstep},
    [GLSLstd450Fma] = {"fff", 0, OP_ffma},
    [GLSLstd450Frexp] = {"f", 0, MATH_frexp},
    [GLSLstd450FrexpStruct] = {"f", 0, MATH_frexp},
    [GLSLstd450Ldexp] = {"fi", 0, OP_fldexp},
    [GLSLstd450PackSnorm4x8] = {"f", 4, MATH_pack_snorm},
    [GLSLstd450PackUnorm4x8] = {"f", 4, MATH_pack_unorm},
    [GLSLstd450PackSnorm2x16] = {"f", 2, MATH_pack_snorm},
    [GLSLstd450PackUnorm2x16] = {"f", 2, MATH_pack_unorm},
    [GLSLstd450PackHalf2x16] = {"f", 2, MATH_pack_half},
    [GLSLstd450UnpackSnorm2x16] = {"I", 1, MATH_unpack_snorm_2},
    [GLSLstd450UnpackUnorm2x16] = {"I", 1, MATH_unpack_unorm_2},
    [GLSLstd450UnpackHalf2x16] = {"I", 1, MATH_unpack_half},
    [GLSLstd450UnpackSnorm4x8] = {"I", 1, MATH_unpack_snorm_4},
    [GLSLstd450UnpackUnorm4x8] = {"I", 1, MATH_unpack_unorm_4},
    [GLSLstd450Length] = {"f", 0, MATH_length},
    [GLSLstd450Distance] = {"ff", 0, MATH_distance},
    [GLSLstd450Cross] = {"ff", 3, MATH_cross},
    [GLSLstd450Normalize] = {"f", 0, MATH_normalize},
    [GLSLstd450FaceForward] = {"fff", 0, MATH_faceforward},
    [GLSLstd450Reflect] = {"ff", 0, MATH_reflect},
    [GLSLstd450Refract] = {"ffF", 0, MATH_refract},
    [GLSLstd450FindILsb] = {"i", 0, OP_find_lsb},
    [GLSLstd450FindSMsb] = {"i", 0, OP_ifind_msb},
    [GLSLstd450FindUMsb] = {"i", 0, OP_ufind_msb},
    [GLSLstd450NMin] = {"ff", 0, OP_fmin},
    [GLSLstd450NMax] = {"ff", 0, OP_fmax},
    [GLSLstd450NClamp] = {"fff", 0, MATH_fclamp},
};
/* clang-format on */

static void read_function(spirv_reader *r, uint32_t number)
{
    if (number >= GLSLstd450Count || library[number].pattern[0] == '\0')
        spirv_fail(r, "malformed SPIR-V: GLSL.std.450 has no instruction %u", number);

    const library_row *row = &library[number];
    ir_value x[IR_MAX_OPERANDS] = {0};
    spirv_read_operands(r, FIRST_OPERAND, row->pattern, x);
    spirv_require(r, row->lanes == 0 || row->lanes == x[0].lanes,
                  "an operand has the wrong number of lanes");
    spirv_require(r, row->pattern[0] != 'I' || ir_kind_of(x[0]) == IR_I32,
                  "an operand must have 32 bits");

    ir_value result = math_apply(&r->b, (math_function)row->code, x);
    if (number == GLSLstd450ModfStruct || number == GLSLstd450FrexpStruct) {
        spirv_define_pair(r, result, x[1]);
        return;
    }
    if (number == GLSLstd450Modf || number == GLSLstd450Frexp)
        spirv_store_value(r, spirv_pointer_at(r, FIRST_OPERAND + 1), x[1]);
    spirv_define(r, result);
}

static void read_square_matrix(spirv_reader *r, uint32_t number)
{
    math_matrix matrix = spirv_matrix(r, FIRST_OPERAND);
    spirv_require(r, matrix.count == matrix.columns[0].lanes, "a matrix must be square");
    if (number == GLSLstd450Determinant)
        spirv_define(r, math_determinant(&r->b, &matrix));
    else
        spirv_define_matrix(r, math_inverse(&r->b, &matrix));
}

static void read_interpolation(spirv_reader *r, ir_op op)
{
    spirv_pointer input = spirv_pointer_at(r, FIRST_OPERAND);
    ir_ref ref = input.ref.def->ref;
    spirv_require(r, ref.mode == IR_MODE_INPUT && ir_type_is_value(ref.type),
                  "only a scalar or vector input can be interpolated");
    spirv_note_use(input.ref, IR_IS_READ);

    ir_value sources[2] = {input.ref};
    if (op != OP_interpolate_centroid)
        sources[1] = spirv_value(r, FIRST_OPERAND + 1);
    ir_value whole = ir_result(ir_emit(&r->b, op, ir_base_kind(ref.type->base), ref.type->lanes,
                                       sources, sources[1].def ? 2 : 1));
    spirv_define(r, input.lane.def ? ir_extract_lane(&r->b, whole, input.lane) : whole);
}

static void read_double_packing(spirv_reader *r, bool packs)
{
    ir_value x = spirv_operand(r, FIRST_OPERAND, packs ? 'i' : 'f', packs ? 2 : 1);
    spirv_require(r, ir_kind_of(x) == (packs ? IR_I32 : IR_F64), "an operand must have 64 bits");
    spirv_define(r, math_bitcast(&r->b, x, packs ? IR_F64 : IR_I32));
}

static void read_print(spirv_reader *r)
{
    const spirv_id *format = spirv_expect(r, FIRST_OPERAND, ID_STRING);
    const uint32_t *string = r->module->words + format->offset;
    const char *text = spirv_unpack_text(r->memory, string + 2, (*string >> SpvWordCountShift) - 2);

    uint32_t count = r->count - FIRST_OPERAND - 1;
    ir_value *values = ARENA_ARRAY(r->memory, ir_value, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = spirv_value(r, FIRST_OPERAND + 1 + i);
    ir_emit(&r->b, OP_print, IR_NO_VALUE, 0, values, count)->text = text;
    r->shader->properties[IR_PROPERTY_IS_EXTENDED] = 1;
}

/* From 1: the least of three, the greatest and the middle one, each for floats, unsigned integers
 * and signed ones. */
static void read_trinary(spirv_reader *r, uint32_t number)
{
    static const uint8_t ops[][2] = {{OP_fmin, OP_fmax}, {OP_umin, OP_umax}, {OP_imin, OP_imax}};
    spirv_require(r, number >= 1 && number <= 9, "an extended instruction is unknown");
    const uint8_t *pair = ops[(number - 1) % 3];
    unsigned choice = (number - 1) / 3;
    ir_value x[3];
    spirv_read_operands(r, FIRST_OPERAND, pair[0] == OP_fmin ? "fff" : "iii", x);
    spirv_define(r, math_of_three(&r->b, (ir_op)pair[choice == 1],
                                  choice == 2 ? (ir_op)pair[1] : IR_OP_COUNT, x));
}

void spirv_read_extended(spirv_reader *r)
{
    const spirv_id *set = spirv_id_at(r, 3);
    if (set->kind == ID_IGNORED_SET)
        return;
    spirv_require(r, set->kind >= ID_GLSL_SET && set->kind < ID_IGNORED_SET && r->b.function->name,
                  "OpExtInst names no instruction set that can be used here");

    if (set->kind == ID_PRINT_SET) {
        read_print(r);
        return;
    }
    spirv_result_type(r);
    uint32_t number = spirv_word(r, 4);
    if (set->kind == ID_TRINARY_SET) {
        read_trinary(r, number);
        return;
    }
    switch (number) {
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
        read_square_matrix(r, number);
        break;
    case GLSLstd450InterpolateAtCentroid:
        read_interpolation(r, OP_interpolate_centroid);
        break;
    case GLSLstd450InterpolateAtSample:
        read_interpolation(r, OP_interpolate_sample);
        break;
    case GLSLstd450InterpolateAtOffset:
        read_interpolation(r, OP_interpolate_offset);
        break;
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32:
        read_double_packing(r, number == GLSLstd450PackDouble2x32);
        break;
    default:
        read_function(r, number);
    }
}
