/* The names and sizes of fields and operations. */
#include "target/mali/pp/layout.h"

const uint8_t pp_field_bits[PP_FIELD_COUNT] = {
    [PP_VARYING] = 34, [PP_SAMPLER] = 62, [PP_LOAD] = 41,   [PP_VMUL] = 43,
    [PP_SMUL] = 30,    [PP_VADD] = 44,    [PP_SADD] = 31,   [PP_COMBINE] = 30,
    [PP_STORE] = 41,   [PP_BRANCH] = 73,  [PP_CONST0] = 64, [PP_CONST1] = 64,
};

pp_op_info pp_mul_op_info(unsigned op)
{
    static const pp_op_info table[32] = {
        [PP_MUL] = {"mul", 2},       [1] = {"mul.x2", 2},       [2] = {"mul.x4", 2},
        [3] = {"mul.x8", 2},         [4] = {"mul.d16", 2},      [5] = {"mul.d8", 2},
        [6] = {"mul.d4", 2},         [7] = {"mul.d2", 2},       [PP_MUL_NOT] = {"not", 1},
        [PP_MUL_AND] = {"and", 2},   [PP_MUL_OR] = {"or", 2},   [PP_MUL_XOR] = {"xor", 2},
        [PP_MUL_NE] = {"ne", 2},     [PP_MUL_GT] = {"gt", 2},   [PP_MUL_GE] = {"ge", 2},
        [PP_MUL_EQ] = {"eq", 2},     [PP_MUL_MIN] = {"min", 2}, [PP_MUL_MAX] = {"max", 2},
        [PP_MUL_MOVE] = {"move", 1},
    };
    return table[op];
}

pp_op_info pp_add_op_info(unsigned op)
{
    static const pp_op_info table[32] = {
        [PP_ADD] = {"add", 2},           [PP_ADD_FRACT] = {"fract", 1},
        [PP_ADD_NE] = {"ne", 2},         [PP_ADD_GT] = {"gt", 2},
        [PP_ADD_GE] = {"ge", 2},         [PP_ADD_EQ] = {"eq", 2},
        [PP_ADD_FLOOR] = {"floor", 1},   [PP_ADD_CEIL] = {"ceil", 1},
        [PP_ADD_MIN] = {"min", 2},       [PP_ADD_MAX] = {"max", 2},
        [PP_ADD_SUM3] = {"sum3", 1},     [PP_ADD_SUM4] = {"sum4", 1},
        [PP_ADD_DX] = {"dx", 2},         [PP_ADD_DY] = {"dy", 2},
        [PP_ADD_SELECT] = {"select", 2}, [PP_ADD_MOVE] = {"move", 1},
    };
    return table[op];
}

const char *pp_combine_op_name(pp_combine_op op)
{
    static const char *const names[16] = {
        [PP_RCP] = "rcp",           [PP_COMBINE_MOVE] = "move", [PP_SQRT] = "sqrt",
        [PP_RSQRT] = "rsqrt",       [PP_EXP2] = "exp2",         [PP_LOG2] = "log2",
        [PP_SIN] = "sin",           [PP_COS] = "cos",           [PP_ATAN] = "atan_start",
        [PP_ATAN2] = "atan2_start",
    };
    return names[op];
}

const char *pp_field_name(pp_field field)
{
    static const char *const names[PP_FIELD_COUNT] = {
        "varying", "sampler", "load",  "vmul",   "smul",   "vadd",
        "sadd",    "combine", "store", "branch", "const0", "const1",
    };
    return names[field];
}

unsigned pp_length(unsigned fields)
{
    unsigned bits = 0;
    for (; fields; fields &= fields - 1)
        bits += pp_field_bits[lowest_bit(fields)];
    return 1 + (bits + 31) / 32;
}
