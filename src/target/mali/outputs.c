/* The back ends want each output stored once, and never read. Temporaries can see to that in any
 * shader, but take several walks. Most shaders touch their outputs only outside all constructs, and
 * at known places; one walk then passes each stored value on to the next load or store. */
#include "ir/rewrite.h"
#include "ir/usage.h"
#include "pass/pass.h"
#include "target/mali/steps.h"

typedef struct forwarding {
    ir_instr ***stores; /* the latest: by variable id, then by vector */
    uint32_t depth;
    bool has_given_up;
} forwarding;

static ir_instr **latest_store(const forwarding *f, const ir_shader *shader, ir_path path)
{
    ir_instr ***vectors = &f->stores[path.variable->id];
    if (!*vectors)
        *vectors = ARENA_ARRAY(&shader->ctx->scratch, ir_instr *, path.variable->type->vectors);
    return &(*vectors)[path.vector];
}

/* `store` takes on the lanes that only `earlier` writes. */
static void merge_stores(ir_builder *b, ir_instr *store, ir_instr *earlier)
{
    if (earlier->immediate & ~store->immediate) {
        ir_value lanes[IR_MAX_LANES];
        unsigned count = store->sources[1].lanes;
        for (unsigned i = 0; i < count; i++)
            lanes[i] = ir_lane((store->immediate & BIT(i) ? store : earlier)->sources[1], i);
        store->sources[1] = ir_vec(b, lanes, count);
        store->immediate |= earlier->immediate;
    }
    ir_remove(b->function, earlier);
}

static bool forward_access(ir_builder *b, ir_instr *access, forwarding *f)
{
    ir_path path = ir_trace(access->sources[0].def);
    ir_instr **latest = latest_store(f, b->shader, path);
    ir_instr *earlier = *latest;
    f->has_given_up = f->depth > 0 || path.is_indexed || (access->op == OP_load && !earlier);
    if (f->has_given_up)
        return false;
    if (access->op == OP_load)
        return ir_rewrite_to(b, access, earlier->sources[1]);

    *latest = access;
    if (earlier)
        merge_stores(b, access, earlier);
    return earlier != NULL;
}

static bool forward(ir_builder *b, ir_instr *instr, void *data)
{
    forwarding *f = data;
    if (instr->op == OP_if || instr->op == OP_loop)
        f->depth++;
    else if (instr->op == OP_end_if || instr->op == OP_end_loop)
        f->depth--;
    else if (instr->sources[0].def->ref.mode == IR_MODE_OUTPUT && !f->has_given_up)
        return forward_access(b, instr, f);
    return false;
}

static bool settle_outputs(ir_shader *shader, pass_args args)
{
    (void)args;
    forwarding f = {ARENA_ARRAY(&shader->ctx->scratch, ir_instr **, shader->variable_count), 0,
                    false};
    bool changed = ir_rewrite_ops(
        shader, IR_OPS(OP_load, OP_store, OP_if, OP_end_if, OP_loop, OP_end_loop), forward, &f);
    if (f.has_given_up &&
        run_pass_with(shader, PASS_io_to_temporaries, (pass_args){.mask = BIT(IR_MODE_OUTPUT)}))
        run_pass(shader, PASS_variables_to_ssa);
    return changed;
}

void mali_store_outputs_once(ir_shader *shader)
{
    run_private_pass(shader, "settle_outputs", settle_outputs, (pass_args){0});
}
