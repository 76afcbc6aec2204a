/* A target: one descriptor, which takes a linked program to binaries and facts. */
#ifndef SHALE_TARGET_TARGET_H
#define SHALE_TARGET_TARGET_H

#include "base/buffer.h"
#include "base/fact.h"
#include "link/program.h"
#include "pass/sequence.h"

enum {
    DUMP_IR = 1 << 0,      /* from the front end, and optimised */
    DUMP_LOWERED = 1 << 1, /* the IR as a back end takes it */
    DUMP_NODES = 1 << 2,
    DUMP_SCHEDULE = 1 << 3,
    DUMP_ALLOCATION = 1 << 4,
};

typedef struct target target;

typedef struct target_options {
    const target *target;
    draw_key key;
    bool optimizes;
    bool wants_listing;
    bool wants_reflection;
    bool mali_unproven;
    unsigned dumps;
    buffer *dump; /* where they go */
} target_options;

typedef struct stage_statistics {
    ir_stage stage;
    uint32_t instructions;
    uint32_t unrolled_instructions; /* a loop of known trip count counts once for each trip */
    uint32_t code_bytes;
    uint32_t registers;
    uint32_t loops;
    uint32_t spills;
    uint32_t fills;
} stage_statistics;

typedef struct target_output {
    buffer binary;    /* what -o writes */
    buffer listing;   /* if wanted */
    fact *reflection; /* a record, if wanted */
    VEC(stage_statistics) statistics;
    const void *details; /* the target's own record of code and facts, for its simulator */
} target_output;

struct target {
    const char *name;
    bool takes_raw_ir; /* at -O0, calls and variables stay as the front end made them */
    bool is_text;      /* it has no binary, and -o writes its listing */
    optimize_style styles[IR_STAGE_COUNT];

    /* Refuses what the target can never do, and applies the key, before any optimisation: these
     * lowerings may add varyings and uniforms. The shaders are normalised. May be null. */
    void (*prepare)(program *linked, const target_options *options);

    /* Places, lowers and emits. What does not fit is reported, and ends in context_refuse(). */
    void (*emit)(program *linked, const target_options *options, target_output *output);

    /* Lists a binary, or returns false if it is not one of this target's. May be null. */
    bool (*disassemble)(context *ctx, const source_file *binary, buffer *listing);
};

#endif
