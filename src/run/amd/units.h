/* The inside of the simulator: its registers, and the units that use them. */
#ifndef SHALE_RUN_AMD_UNITS_H
#define SHALE_RUN_AMD_UNITS_H

#include "run/amd/alu.h"
#include "run/amd/wave.h"

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (unsigned lane = gcn_next_lane(lanes, 0); (lane) < GCN_LANES;                              \
         (lane) = gcn_next_lane(lanes, (lane) + 1))

static inline unsigned gcn_next_lane(uint64_t lanes, unsigned from)
{
    return from < GCN_LANES && lanes >> from ? from + lowest_bit(lanes >> from) : GCN_LANES;
}

static inline uint64_t gcn_lane_bit(unsigned lane)
{
    return UINT64_C(1) << lane;
}

static inline bool gcn_is_rdna(const gcn_wave *wave)
{
    return wave->device->generation == GCN_GFX10_3;
}

static inline uint64_t gcn_exec(const gcn_wave *wave)
{
    uint64_t both = wave->sgprs[GCN_EXEC] | (uint64_t)wave->sgprs[GCN_EXEC + 1] << 32;
    return both & low_bits(wave->program->wave_size);
}

/* Names the current instruction and its place. */
_Noreturn void gcn_fault(const gcn_wave *wave, const char *format, ...) PRINTF_LIKE(2, 3);

typedef struct gcn_scalar {
    uint64_t bits;
    uint64_t unknown; /* a mask of those bits */
} gcn_scalar;

/* Any operand but a VGPR. The type gives the width, and the form of a float constant. */
gcn_scalar gcn_read_scalar(const gcn_wave *wave, unsigned operand, gcn_type type);
void gcn_write_scalar(gcn_wave *wave, unsigned operand, unsigned bits, gcn_scalar value);

/* Words that must be known. An absent operand is 0. */
uint32_t gcn_require_word(const gcn_wave *wave, unsigned operand);
void gcn_require_words(const gcn_wave *wave, unsigned first, unsigned count, uint32_t *words);

typedef struct gcn_row {
    const uint32_t *words;
    uint64_t known;
} gcn_row;

gcn_row gcn_read_row(const gcn_wave *wave, unsigned operand);
const uint32_t *gcn_require_row(const gcn_wave *wave, unsigned operand, uint64_t lanes);
void gcn_write_row(gcn_wave *wave, unsigned operand, uint64_t lanes, gcn_row row);

/* Starts an operation that s_waitcnt waits for. The next two deliver its results. */
void gcn_issue(gcn_wave *wave, gcn_counter counter);
void gcn_load_row(gcn_wave *wave, gcn_counter counter, unsigned operand, gcn_row row);
void gcn_load_word(gcn_wave *wave, unsigned operand, uint32_t word);

/* Issues a vector memory instruction. From GFX10, one with no result has a counter of its own. */
void gcn_issue_access(gcn_wave *wave);

/* What an atomic instruction leaves in memory. */
uint64_t gcn_apply_atomic(const gcn_wave *wave, uint64_t old, uint64_t data, uint64_t comparand);

void gcn_execute_scalar(gcn_wave *wave, const gcn_instr *instr);
void gcn_execute_vector(gcn_wave *wave, const gcn_instr *instr);
void gcn_execute_across_lanes(gcn_wave *wave, const gcn_instr *instr);
void gcn_execute_scalar_memory(gcn_wave *wave, const gcn_instr *instr);
void gcn_execute_memory(gcn_wave *wave, const gcn_instr *instr);
void gcn_execute_image(gcn_wave *wave, const gcn_instr *instr);

/* Applies an instruction's DPP control to its first source, and takes from `lanes` those that it
 * disables. `words` is room for the result. */
gcn_row gcn_permute_source(const gcn_wave *wave, gcn_row source, uint32_t *words, uint64_t *lanes);

#endif
