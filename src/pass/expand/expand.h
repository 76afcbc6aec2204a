/* The masks of the passes in this folder. */
#ifndef SHALE_PASS_EXPAND_EXPAND_H
#define SHALE_PASS_EXPAND_EXPAND_H

#include "pass/pass.h"

/* For expand_arithmetic. An expansion may use any opcode that the mask does not name. */
enum {
    EXPAND_FDIV = 1 << 0,
    EXPAND_FMOD = 1 << 1,
    EXPAND_FPOW = 1 << 2,
    EXPAND_FLRP = 1 << 3,
    EXPAND_FFMA = 1 << 4,
    EXPAND_FDOT = 1 << 5,
    EXPAND_FSAT = 1 << 6,
    EXPAND_FSIGN = 1 << 7,
    EXPAND_FFRACT = 1 << 8,
    EXPAND_FTRUNC = 1 << 9,
    EXPAND_FCEIL = 1 << 10,
    EXPAND_FROUND = 1 << 11,
    EXPAND_FSQRT = 1 << 12,
    EXPAND_FSIN_FCOS = 1 << 13,
    EXPAND_FASIN_FACOS = 1 << 14,
    EXPAND_FATAN = 1 << 15,
    EXPAND_FATAN2 = 1 << 16,
};

/* For expand_slot_indexing. */
enum {
    INDEXED_INPUTS = 1 << 0,
    INDEXED_UNIFORMS = 1 << 1,
};

/* For vectors_to_scalars. */
enum {
    SPLIT_ARITHMETIC = 1 << 0, /* all that works lane by lane, which includes the next two */
    SPLIT_COSTLY = 1 << 1,     /* divisions, roots and transcendental functions */
    SPLIT_SELECTS = 1 << 2,    /* those whose lanes have different conditions */
    SPLIT_PHIS = 1 << 3,
    SPLIT_LOADS = 1 << 4, /* by slot, as are the stores */
    SPLIT_STORES = 1 << 5,
};

#endif
