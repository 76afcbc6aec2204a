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
    DUMP_LLVM = 1 << 5,
    DUMP_PASSES = 1 << 6, /* the IR after each pass that changes it */
};

typedef struct target target;

typedef struct target_options {
    const target *target;
    const char *variant; /* what follows the colon in "amd:polaris10"; otherwise null */
    draw_key key;
    bool optimizes;
    bool wants_listing;
    bool wants_reflection;
    bool keeps_debug_info;
    bool is_for_opengl; /* though the target is for Vulkan by default */
    bool mali_unproven;
    struct spirv_options *spirv; /* these are null until one of that target's options is set */
    struct amd_options *amd;
    unsigned dumps;
    buffer *dump; /* where they go */
} target_options;

/* An option of one target. It is a flag of the command, and a name for shale_set_option(). */
typedef struct target_option {
    const char *name;  /* null ends a list */
    const char *value; /* its placeholder in the help; null if it takes none */
    const char *help;

    /* A bad value ends in fail_at(). The value lasts as long as the context. */
    void (*apply)(context *ctx, target_options *options, const char *value);
} target_option;

typedef struct stage_statistics {
    ir_stage stage;
    uint32_t instructions;
    uint32_t unrolled_instructions; /* a loop of known trip count counts once for each trip */
    uint32_t code_bytes;
    uint32_t registers;
    uint32_t loops;
    uint32_t spills;
    uint32_t fills;

    uint32_t sgprs; /* of AMD code, which has at least one wave */
    uint32_t vgprs;
    uint32_t scratch_bytes;
    uint32_t waves;
} stage_statistics;

typedef struct target_output {
    buffer binary;    /* what -o writes */
    buffer listing;   /* if wanted */
    fact *reflection; /* a record, if wanted */
    VEC(stage_statistics) statistics;
    const void *details; /* the target's own record of code and facts, for its simulator */

    /* Where a format needs several files, each has a label such as "vert", and they form a list.
     * See add_target_output(). */
    const char *label;
    struct target_output *next;
} target_output;

struct target {
    const char *name;
    const target_option *options; /* may be null */

    /* For a target that is named "name:VARIANT": ends in fail_at() for a variant that it lacks. */
    void (*check_variant)(context *ctx, const char *variant);

    bool takes_raw_ir;  /* at -O0, calls and variables stay as the front end made them */
    bool is_text;       /* it has no binary, and -o writes its listing */
    bool is_for_vulkan; /* GLSL is read by Vulkan's rules, if it can be */
    bool is_portable;   /* a driver takes it further, so specialisation and extensions stay */
    optimize_style styles[IR_STAGE_COUNT];

    /* Whether at -O0 it takes this shader, of GLSL, with its calls and variables. May be null. */
    bool (*takes_raw_glsl)(const ir_shader *shader);

    /* Refuses what the target can never do, and applies the key, before any optimisation: these
     * lowerings may add varyings and uniforms. The shaders are normalised. May be null. */
    void (*prepare)(program *linked, const target_options *options);

    /* Places, lowers and emits. What does not fit is reported, and ends in context_refuse(). */
    void (*emit)(program *linked, const target_options *options, target_output *output);

    /* Lists a binary, or returns false if it is not one of this target's. May be null. */
    bool (*disassemble)(context *ctx, const source_file *binary, buffer *listing);
};

/* An empty output, after `last` unless that is null. */
target_output *add_target_output(context *ctx, const target_options *options, target_output *last);

#endif
