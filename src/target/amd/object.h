/* The ELF object of a binary, beyond what amd_read_object() takes from it. */
#ifndef SHALE_TARGET_AMD_OBJECT_H
#define SHALE_TARGET_AMD_OBJECT_H

#include "target/amd/abi.h"

#define AMD_SEAL_SECTION ".shale"

enum {
    AMD_SEAL_BYTES = 28
};

typedef struct amd_section {
    const uint8_t *bytes;
    uint32_t size; /* 0 if there is no such section */
} amd_section;

bool amd_is_object(const uint8_t *bytes, size_t size);

/* The object may be damaged. */
amd_section amd_find_section(const buffer *object, const char *name);

uint32_t amd_lds_bytes_per_wave(const amd_plan *plan, const amd_binary *binary);

typedef struct amd_line {
    const char *label; /* may be null */
    const char *text;
    uint32_t first_word;
    uint32_t word_count;
} amd_line;

typedef VEC(amd_line) amd_line_list;

/* listing.c. `text` is LLVM's: each line a label, or a tab, an instruction, ';' and its words. */
amd_line_list amd_list_code(arena *memory, amd_section code, amd_section text);
const char *amd_print_code(arena *memory, amd_section code, amd_section text);

/* seal.c. A back end leaves the section zeroed. */
void amd_seal_object(const amd_chip *chip, amd_binary *binary);
bool amd_disassemble(context *ctx, const source_file *file, buffer *listing);

/* line_table.c: for each word of the code, its line in the object's debug information, or 0. */
const uint32_t *amd_read_lines(arena *memory, const buffer *object);

/* code_map.c */
void amd_map_code(const amd_plan *plan, const amd_launch *launch, fact *reflection);

#endif
