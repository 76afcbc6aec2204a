/* What the two halves of the texture code share: sampling, and access by texel. */
#ifndef SHALE_TARGET_AMD_LLVM_TEXTURE_H
#define SHALE_TARGET_AMD_LLVM_TEXTURE_H

#include "target/amd/llvm/writer.h"

typedef struct image_access {
    writer *w;
    const ir_instr *instr;
    ir_shape shape;
    ir_value roles[IR_ROLE_COUNT];
    const ir_instr *ref;
    term descriptor;
    buffer operands; /* each with its type, and a comma after it */
} image_access;

void add_operand(image_access *a, const char *type, term value);

/* GFX9 has no 1D images: they are 2D, and one texel high. */
static inline bool is_padded(const image_access *a)
{
    return a->w->generation == AMD_GFX9 && a->shape.dimension == IR_DIM_1D;
}

/* The part of an intrinsic's name. */
const char *dimension_name(const image_access *a, bool keeps_cube);

/* Four floats, whose bits are the width, height, depth and levels. */
term query_size(const image_access *a, term level);

/* Takes the result from the bits of a float, or of four. */
void take_texel(const image_access *a, term texel, unsigned count);

void write_sampling(image_access *a);

#endif
