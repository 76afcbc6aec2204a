/* The sweep that most passes are: look at each instruction, and perhaps put others in its place. */
#ifndef SHALE_IR_REWRITE_H
#define SHALE_IR_REWRITE_H

#include "ir/builder.h"

/* Returns whether it changed anything. The sources of `instr` are resolved, and `b` builds just
 * before it, with its place and flags. What is built is not visited. */
typedef bool ir_rewriter(ir_builder *b, ir_instr *instr, void *data);

/* Both leave the functions settled. */
bool ir_rewrite_function(ir_function *function, ir_rewriter *rewrite, void *data);
bool ir_rewrite(ir_shader *shader, ir_rewriter *rewrite, void *data);

/* The same, for a rewriter that wants only some opcodes. IR_OPS() gives `ops` and `count`. */
bool ir_rewrite_ops(ir_shader *shader, const uint8_t *ops, size_t count, ir_rewriter *rewrite,
                    void *data);
#define IR_OPS(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define IR_TEXTURE_OPS                                                                             \
    IR_OPS(OP_sample, OP_gather, OP_fetch, OP_texture_lod, OP_texture_size, OP_texture_levels,     \
           OP_texture_samples, OP_image_load, OP_image_store, OP_image_atomic)

/* The last line of a rewriter: replaces `instr`, unless `value` is IR_NONE, and says which. */
bool ir_rewrite_to(ir_builder *b, ir_instr *instr, ir_value value);

#endif
