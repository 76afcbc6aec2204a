/* Decoded instructions in the syntax of LLVM's disassembler. */
#ifndef SHALE_TESTS_AMD_SIMULATOR_SPELL_H
#define SHALE_TESTS_AMD_SIMULATOR_SPELL_H

#include "base/buffer.h"
#include "run/amd/isa.h"

typedef struct speller {
    gcn_generation generation;
    unsigned wave_size;
    buffer text;
    bool is_unusual; /* an operand is misaligned, or is one that the simulator faults on */
} speller;

/* Appends words, each followed by a space. Some say what the decoder does not know or keep:
 *
 *     v4*   registers from v4; an image's address has as many as its descriptor asks for
 *     v4?   the next in a list of such registers, if the list goes on
 *     **    any operands; they are one plain immediate, or have no effect */
void spell_instruction(speller *s, const gcn_instr *instr);

#endif
