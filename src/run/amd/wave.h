/* A simulator of GFX8 and GFX10.3 waves. It knows bytes, registers and descriptors, and nothing of
 * the compiler. A fault ends in fail_at() on the device's context. */
#ifndef SHALE_RUN_AMD_WAVE_H
#define SHALE_RUN_AMD_WAVE_H

#include "base/context.h"
#include "run/amd/isa.h"
#include "run/drawing_limit.h"
#include "run/resources.h"

enum {
    GCN_LANES = 64,
    GCN_SGPRS = 128, /* with the special ones */
    GCN_VGPRS = 256,
    GCN_ATTRIBUTES = 32,
    GCN_GARBAGE = 0xcb, /* in each byte that was never written */
};

/* Bytes, or an image, whose tiling the simulator does not model. */
typedef struct gcn_region {
    byte_range range;
    const texture *image;
} gcn_region;

typedef struct gcn_device {
    context *ctx;
    gcn_generation generation;
    VEC(gcn_region) regions;
    VEC(texel) border_colors;
    uint64_t clock;       /* counts instructions */
    drawing_meter *meter; /* may be null */
} gcn_device;

/* Gives a region an address, which is a multiple of 256. Regions lie far apart. */
uint64_t gcn_map(gcn_device *device, gcn_region region);

/* The region that an address points into, and the offset there; or null. */
const gcn_region *gcn_find_region(const gcn_device *device, uint64_t address, uint32_t *offset);

/* Code, and what the stage's resource registers grant it. */
typedef struct gcn_program {
    const char *name; /* for faults */
    const uint8_t *code;
    uint32_t code_bytes;
    uint32_t wave_size;
    uint32_t sgprs;
    uint32_t vgprs;
    uint32_t float_mode;
    uint64_t address;    /* where the code is mapped, or 0 */
    gcn_instr **decoded; /* by word; the simulator fills it in */
} gcn_program;

enum {
    GCN_TARGET_COLOR = 0,
    GCN_TARGET_DEPTH = 8,
    GCN_TARGET_NULL = 9,
    GCN_TARGET_POSITION = 12,
    GCN_TARGET_PARAMETER = 32,
    GCN_TARGETS = 64,
};

typedef struct gcn_export {
    uint64_t lanes;
    uint8_t channels;
    bool is_compressed; /* then there are two words */
    uint32_t words[4][GCN_LANES];
} gcn_export;

typedef struct gcn_message {
    uint32_t code;
    uint32_t m0;
    uint64_t lanes;
} gcn_message;

/* What the waves of a launch send to the fixed hardware. */
typedef struct gcn_outputs {
    uint64_t targets; /* those of `exports` that were sent */
    uint64_t done_targets;
    bool has_valid_mask;
    uint64_t valid_lanes;
    VEC(gcn_message) messages;
    gcn_export exports[GCN_TARGETS];
} gcn_outputs;

/* What each channel of an attribute has, as v_interp_mov numbers it. */
enum {
    GCN_PLANE_P10,
    GCN_PLANE_P20,
    GCN_PLANE_P0,
};

/* Those of one primitive. */
typedef struct gcn_attributes {
    uint32_t primitive_mask; /* what M0 must hold */
    uint32_t count;
    uint32_t words[GCN_ATTRIBUTES][4][3];
} gcn_attributes;

typedef enum gcn_counter {
    GCN_VECTOR_MEMORY,
    GCN_LDS,
    GCN_SCALAR_MEMORY, /* it shares lgkmcnt with the LDS, but returns in any order */
    GCN_EXPORTS,       /* their registers may be read, but not written */
    GCN_COUNTERS
} gcn_counter;

/* An operation is under way while its ticket is above its counter's `finished`. */
typedef struct gcn_pending {
    gcn_counter counter;
    uint32_t ticket;
} gcn_pending;

typedef enum gcn_state {
    GCN_RUNNING,
    GCN_AT_BARRIER,
    GCN_ENDED,
} gcn_state;

/* Sound code copies and masks registers that it never wrote, so reading one is not yet a fault.
 * What comes of it is unknown, and it is a fault when that reaches memory, an export or a branch.
 */
typedef struct gcn_wave {
    gcn_device *device;
    gcn_program *program;
    byte_range lds;
    gcn_outputs *outputs;             /* null in a compute shader */
    const gcn_attributes *attributes; /* null outside a fragment shader */

    gcn_state state;
    uint32_t pc; /* in words */
    uint32_t next_pc;
    const gcn_instr *instr;
    bool has_stored; /* to memory other than scratch and the LDS */
    uint32_t mode;
    bool scc;
    bool is_scc_known;
    uint32_t issued[GCN_COUNTERS];
    uint32_t finished[GCN_COUNTERS];
    gcn_pending pending[GCN_V0 + GCN_VGPRS];
    uint32_t sgprs[GCN_SGPRS];
    uint32_t known_bits[GCN_SGPRS];
    uint64_t known_lanes[GCN_VGPRS];
    uint32_t vgprs[GCN_VGPRS][GCN_LANES];
} gcn_wave;

/* Resets a wave to the program's start, with only EXEC known. */
void gcn_start(gcn_wave *wave, gcn_device *device, gcn_program *code, uint64_t exec);
void gcn_set_sgpr(gcn_wave *wave, unsigned number, uint32_t value);
void gcn_set_vgpr(gcn_wave *wave, unsigned number, unsigned lane, uint32_t value);

/* Runs the waves of a group to their ends, each in turn as far as a barrier. They share
 * the limit on steps. */
void gcn_run(gcn_wave *waves, uint32_t count);

#endif
