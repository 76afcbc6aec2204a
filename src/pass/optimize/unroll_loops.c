/* Unrolls loops of known trip count, and records the count in those that are too long for it.
 *
 * The copies of the body stay inside the loop, which then runs once. So their exits need no special
 * care: simplify folds those that the counters settle, and dissolve_loops makes ifs of the rest. */
#include "ir/clone.h"
#include "ir/trip_count.h"
#include "pass/pass.h"

/* What a trip will cost once its counter is a constant. */
static uint64_t scalar_operations(const ir_construct *loop)
{
    uint64_t total = 0;
    for (const ir_instr *instr = loop->begin->next; instr != loop->end; instr = instr->next) {
        if (instr->op == OP_fdot)
            total += instr->sources[0].lanes;
        else if (instr->op != OP_deref && instr->op != OP_vec && instr->op != OP_load &&
                 !ir_has(instr, IR_OP_EDGE))
            total += MAX(instr->lanes, 1);
    }
    return total;
}

/* `values` is the cloner's table, and is empty before and after. */
static void unroll(ir_function *function, ir_construct *loop, ir_trips trips, ir_value *values)
{
    arena *scratch = &function->shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    ir_builder b = ir_build_before(function, loop->end);
    ir_cloner cloner = {.builder = &b, .values = values};

    const ir_instr *first = loop->begin->next;
    const ir_instr *last = loop->end->previous;
    uint32_t phi_count = loop->head.phis.count;
    ir_value *carried = ARENA_ARRAY(scratch, ir_value, phi_count);

    /* The body itself is the first trip, and the last copy goes only as far as its exit. */
    for (uint32_t trip = 1; trip <= trips.count; trip++) {
        for (uint32_t i = 0; i < phi_count; i++)
            carried[i] = ir_cloned_value(&cloner, loop->end->sources[i]);
        for (uint32_t i = 0; i < phi_count; i++)
            cloner.values[loop->head.phis.items[i]->id] = carried[i];
        ir_clone(&cloner, first, trip < trips.count ? last : trips.exit->end);
    }
    ir_forget_clones(&cloner, loop->begin, last);

    ir_jump(&b, OP_break, loop);
    ir_collapse_join(function, loop->begin);
    loop->trip_count = 0;
    arena_restore(scratch, mark);
}

static bool unroll_function(ir_function *function, pass_args args)
{
    bool changed = false;
    uint32_t depth = 0;
    uint32_t waiting_depth = 0; /* loops up to here hold fresh copies, of unknown cost */

    /* One table serves all loops, since none of those that are unrolled sees a fresh copy. */
    ir_value *values = NULL;

    IR_FOR_EACH(instr, function) {
        depth += instr->op == OP_loop;
        if (instr->op != OP_end_loop)
            continue;

        ir_construct *loop = instr->construct;
        bool must_wait = depth <= waiting_depth;
        depth--;
        waiting_depth = MIN(waiting_depth, depth);
        if (must_wait || instr->previous->op == OP_break)
            continue;

        uint64_t cost = scalar_operations(loop);
        if (loop->trip_count * cost > args.limit)
            continue;
        ir_trips trips = ir_count_trips(loop);
        loop->trip_count = trips.count;
        if (trips.exit && (trips.count <= 1 || trips.count * cost <= args.limit)) {
            if (!values)
                values = ARENA_ARRAY(&function->shader->ctx->scratch, ir_value, function->id_count);
            unroll(function, loop, trips, values);
            waiting_depth = depth;
            changed = true;
        }
    }
    return changed;
}

bool unroll_loops(ir_shader *shader, pass_args args)
{
    return shader->has_made[OP_loop] && for_each_function(shader, unroll_function, args);
}
