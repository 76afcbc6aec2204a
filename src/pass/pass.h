/* Passes. Each folder lists its own in a passes.def, as PASS(name, the analyses that it keeps), and
 * defines each in a file of that name:
 *
 *     bool name(ir_shader *shader, pass_args args)     true if it changed anything
 */
#ifndef SHALE_PASS_PASS_H
#define SHALE_PASS_PASS_H

#include "ir/analysis.h"
#include "ir/rewrite.h"
#include "pass/key.h"

/* What each member means to a pass is said beside its name. Most need none. */
typedef struct pass_args {
    uint64_t mask;
    uint32_t limit;
    const draw_key *key; /* null is a zeroed key */
    const void *data;
} pass_args;

#define PASS(name, kept) bool name(ir_shader *shader, pass_args args);
#include "pass/passes.def"

typedef enum pass_id {
#define PASS(name, kept) PASS_##name,
#include "pass/passes.def"
    PASS_COUNT
} pass_id;

/* Runs a pass, frees its scratch memory, settles the functions, and drops the analyses that it does
 * not keep. With assertions on, it validates what a pass has changed. */
bool run_pass_with(ir_shader *shader, pass_id pass, pass_args args);

static inline bool run_pass(ir_shader *shader, pass_id pass)
{
    return run_pass_with(shader, pass, (pass_args){0});
}

/* The same, for a target's private pass, which keeps no analyses. */
bool run_private_pass(ir_shader *shader, const char *name,
                      bool (*pass)(ir_shader *shader, pass_args args), pass_args args);

/* The body of a pass that takes one function at a time. */
bool for_each_function(ir_shader *shader, bool (*pass)(ir_function *function, pass_args args),
                       pass_args args);

/* PASS_COUNT if no pass has that name. */
pass_id find_pass(const char *name, size_t length);
const char *pass_name(pass_id pass);

#endif
