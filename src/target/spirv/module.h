/* A SPIR-V module under construction: its sections, ids, and the declarations that it has once. */
#ifndef SHALE_TARGET_SPIRV_MODULE_H
#define SHALE_TARGET_SPIRV_MODULE_H

#include "base/context.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t spv_id;
typedef VEC(uint32_t) spv_words;

/* In the order that a module must have. */
typedef enum spv_section {
    SPV_CAPABILITIES,
    SPV_EXTENSIONS,
    SPV_IMPORTS,
    SPV_MEMORY_MODEL,
    SPV_ENTRY_POINTS,
    SPV_MODES,
    SPV_STRINGS,
    SPV_NAMES,
    SPV_DECORATIONS,
    SPV_GLOBALS,
    SPV_CODE,
    SPV_SECTION_COUNT
} spv_section;

#define SPV_1(minor) (0x10000U | (minor) << 8)

enum {
    SPV_MAX_CONSTITUENTS = UINT16_MAX - 3 /* of a composite that fits in one instruction */
};

typedef struct spv_module {
    context *ctx;
    arena *memory;
    uint32_t version;
    spv_id last_id;
    spv_words sections[SPV_SECTION_COUNT];
    spv_id glsl_import;
    struct spv_memo_entry **buckets; /* see spv_memo() */
    uint32_t bucket_mask;
    uint32_t memo_count;
} spv_module;

/* `expected_instructions` only saves growing. */
spv_module spv_new_module(context *ctx, arena *memory, uint32_t expected_instructions);

/* The words of an operand list, and their number. */
#define SPV_LIST(...)                                                                              \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

static inline spv_id spv_new_id(spv_module *m)
{
    return ++m->last_id;
}

/* Makes room for more words of an instruction that has `written`, or refuses one so long. */
void spv_reserve(spv_module *m, spv_section section, size_t written, size_t more);

/* Adds an instruction, and returns its `count` operands for the caller to fill in at once. */
static inline uint32_t *spv_begin(spv_module *m, spv_section section, SpvOp op, size_t count)
{
    spv_words *words = &m->sections[section];
    if (count >= SpvOpCodeMask || count >= words->capacity - words->count)
        spv_reserve(m, section, 0, 1 + count);
    uint32_t *first = words->items + words->count;
    words->count += 1 + (uint32_t)count;
    *first = (uint32_t)op | (1 + (uint32_t)count) << SpvWordCountShift;
    return first + 1;
}

static inline void spv_add(spv_module *m, spv_section section, SpvOp op, const uint32_t *operands,
                           size_t count)
{
    uint32_t *words = spv_begin(m, section, op, count);
    for (size_t i = 0; i < count; i++)
        words[i] = operands[i];
}

/* These lengthen the instruction that starts at `start` and is the last of its section. */
void spv_extend(spv_module *m, spv_section section, uint32_t start, const uint32_t *operands,
                size_t count);
void spv_extend_with_string(spv_module *m, spv_section section, uint32_t start, const char *text);

/* What is remembered under an opcode and operands. It is zeroed at first, and never moves. */
typedef struct spv_memo_value {
    uint32_t word;
    uint32_t scope; /* in which the result of an instruction counts */
} spv_memo_value;

spv_memo_value *spv_recall(spv_module *m, uint32_t op, const uint32_t *operands, size_t count);

static inline uint32_t *spv_memo(spv_module *m, uint32_t op, const uint32_t *operands, size_t count)
{
    return &spv_recall(m, op, operands, count)->word;
}

/* A type or constant, declared once. The operands lack the result; a constant's begin with its
 * type. */
spv_id spv_type(spv_module *m, SpvOp op, const uint32_t *operands, size_t count);
spv_id spv_constant(spv_module *m, SpvOp op, const uint32_t *operands, size_t count);

/* With the extension that the capability needs in this version, if any. */
void spv_require(spv_module *m, SpvCapability capability);

/* Does nothing from the version in which the extension became part of SPIR-V. */
void spv_require_extension(spv_module *m, const char *name, uint32_t core_version);
#define SPV_NEVER_CORE UINT32_MAX

spv_id spv_import(spv_module *m, const char *name);
spv_id spv_import_glsl(spv_module *m);
spv_id spv_string(spv_module *m, const char *text);

#define SPV_WHOLE UINT32_MAX /* in place of a member */

/* `decoration` is followed by its operands. */
void spv_decorate(spv_module *m, spv_id id, uint32_t member, const uint32_t *decoration,
                  size_t count);
void spv_name(spv_module *m, spv_id id, uint32_t member, const char *name);

/* Of the sections, without the header. */
size_t spv_count_bytes(const spv_module *m);

/* Little-endian. */
void spv_write(const spv_module *m, buffer *out);

#endif
