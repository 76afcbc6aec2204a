/* The arithmetic of one lane, which the scalar unit, the vector unit and the atomics share. */
#ifndef SHALE_RUN_AMD_ALU_H
#define SHALE_RUN_AMD_ALU_H

#include "run/amd/isa.h"

/* Bits of the MODE register. */
enum {
    GCN_MODE_ROUNDING = 0x0f,
    GCN_MODE_SINGLE_DENORMALS = 0x30,
    GCN_MODE_OTHER_DENORMALS = 0xc0,
};

typedef struct gcn_type {
    uint8_t bits; /* 0 for no value */
    bool is_signed;
    bool is_float;
} gcn_type;

/* An instruction's arithmetic, worked out once for all its lanes. */
typedef struct gcn_alu {
    const gcn_opcode *opcode;
    gcn_type result;
    gcn_type sources[3];
    unsigned source_count;
    uint32_t mode;
    bool limits_angles; /* GFX8 takes 256 turns at most */
    uint8_t omod;
    bool clamps;
} gcn_alu;

typedef struct gcn_lane {
    uint64_t sources[3]; /* as bits; those above the type's are ignored */
    unsigned number;
    bool flag; /* going in, VCC for v_div_fmas; coming out, the carry */
} gcn_lane;

/* For a letter of gcn_opcode.types. */
gcn_type gcn_type_of(char letter);

gcn_alu gcn_prepare_alu(gcn_generation generation, const gcn_instr *instr, uint32_t mode);
uint64_t gcn_evaluate(const gcn_alu *alu, gcn_lane *lane);

/* The bits of the result that depend on the unknown bits of the sources. Compilers leave the upper
 * half of a wide operand unwritten when they use only the lower half of the result. */
uint64_t gcn_unknown_result(const gcn_alu *alu, gcn_lane lane, const uint64_t unknown[3]);

/* The part of gcn_evaluate() that takes or gives floats. The sources are in order, and extended. */
uint64_t gcn_evaluate_float(const gcn_alu *alu, const uint64_t sources[3], bool *flag);

#endif
