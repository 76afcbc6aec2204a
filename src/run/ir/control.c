/* Control flow. Each arm or loop body is run for the set of invocations that enter it, and gives
 * back those that reach its end; the others have joined the set for where they jumped to. */
#include "run/drawing_limit.h"
#include "run/ir/state.h"

typedef struct invocation_set {
    uint64_t words[INTERPRETER_MAX_INVOCATIONS / 64];
} invocation_set;

typedef struct loop_state {
    invocation_set broken;
    invocation_set continued;
} loop_state;

/* Where jumps lead. */
typedef struct exits {
    loop_state *loop;
    invocation_set *returned;
} exits;

static void add_invocation(invocation_set *set, uint32_t invocation)
{
    set->words[invocation / 64] |= UINT64_C(1) << invocation % 64;
}

static void add_active(const interpreter *self, invocation_set *set)
{
    FOR_EACH_ACTIVE(self, invocation)
        add_invocation(set, invocation);
}

static void activate(interpreter *self, const invocation_set *set)
{
    self->active_count = 0;
    for (uint32_t word = 0; word * 64 < self->count; word++) {
        for (uint64_t bits = set->words[word]; bits; bits &= bits - 1)
            self->active[self->active_count++] = (uint16_t)(word * 64 + lowest_bit(bits));
    }
}

/* The phis of a join take their values all at once: one may be the source of another. */
static void follow_edge(const interpreter *self, const ir_instr *edge)
{
    ir_instr *const *phis = ir_edge_join(edge)->phis.items;
    uint32_t count = ir_edge_join(edge)->phis.count;
    if (count == 0)
        return;

    FOR_EACH_ACTIVE(self, invocation) {
        uint64_t *next = self->phi_values;
        for (uint32_t i = 0; i < count; i++) {
            for (unsigned lane = 0; lane < phis[i]->lanes; lane++)
                *next++ = read_lane(self, ir_edge_value(edge, phis[i]), lane, invocation);
        }
        next = self->phi_values;
        for (uint32_t i = 0; i < count; i++) {
            for (unsigned lane = 0; lane < phis[i]->lanes; lane++)
                result_row(self, phis[i], lane)[invocation] = *next++;
        }
    }
}

static void count_steps(interpreter *self, uint64_t instructions)
{
    self->steps += instructions * steps_for_lanes(self->active_count);
    if (self->steps > self->ctx->limits.steps)
        fail_past_steps(self->ctx, arena_printf(&self->ctx->memory, "the %s shader",
                                                ir_stage_name(self->shader->stage)));
}

static uint32_t weight_of(const ir_instr *instr)
{
    return instr->op == OP_copy ? 1 + instr->sources[0].def->ref.type->scalars / IR_MAX_LANES : 1;
}

static void reset_variables(interpreter *self, const ir_variable_list *variables)
{
    count_steps(self, initialize_variables(self, variables) / ITEMS_PER_STEP);
}

static void run_range(interpreter *self, const ir_instr *after, const ir_instr *end, exits out);

static void run_if(interpreter *self, const ir_construct *construct, exits out)
{
    invocation_set arms[2] = {0};
    FOR_EACH_ACTIVE(self, invocation) {
        bool is_true = read_condition(self, construct->begin->sources[0], invocation);
        add_invocation(&arms[is_true ? 0 : 1], invocation);
    }

    const ir_instr *const markers[] = {construct->begin, construct->middle, construct->end};
    invocation_set joined = {0};
    for (unsigned arm = 0; arm < 2; arm++) {
        activate(self, &arms[arm]);
        run_range(self, markers[arm], markers[arm + 1], out);
        follow_edge(self, markers[arm + 1]);
        add_active(self, &joined);
    }
    activate(self, &joined);
}

/* A discarded fragment goes on for the sake of derivatives, but ends rather than repeat a loop,
 * which may have no other way out. */
static void run_loop(interpreter *self, const ir_construct *construct, exits out)
{
    loop_state loop = {0};
    out.loop = &loop;
    follow_edge(self, construct->begin);
    while (self->active_count > 0) {
        count_steps(self, 1 + ir_edge_join(construct->end)->phis.count / IR_MAX_LANES);
        loop.continued = (invocation_set){0};
        run_range(self, construct->begin, construct->end, out);
        follow_edge(self, construct->end);
        add_active(self, &loop.continued);
        activate(self, &loop.continued);

        uint32_t kept = 0;
        FOR_EACH_ACTIVE(self, invocation) {
            if (self->states[invocation] != INVOCATION_DISCARDED)
                self->active[kept++] = (uint16_t)invocation;
        }
        self->active_count = kept;
    }
    activate(self, &loop.broken);
}

static void run_function(interpreter *self, const ir_function *function, const ir_instr *call)
{
    const frame *caller = self->frame;
    const frame *callee = &self->frames[map_get(&self->frame_numbers, pointer_key(function))];
    for (uint32_t i = 0; call && i < call->source_count; i++) {
        uint64_t *rows = callee->rows[function->parameters.items[i]->id];
        for (unsigned lane = 0; lane < MAX(call->sources[i].lanes, 1); lane++) {
            FOR_EACH_ACTIVE(self, invocation)
                rows[lane * self->capacity + invocation] =
                    read_lane(self, call->sources[i], lane, invocation);
        }
    }

    invocation_set returned = {0};
    self->frame = callee;
    reset_variables(self, &function->locals);
    run_range(self, &function->begin, &function->end, (exits){NULL, &returned});
    add_active(self, &returned);
    activate(self, &returned);
    self->frame = caller;
}

static void jump(interpreter *self, const ir_instr *instr, exits out)
{
    if (instr->op == OP_return) {
        add_active(self, out.returned);
    } else {
        follow_edge(self, instr);
        add_active(self, instr->op == OP_break ? &out.loop->broken : &out.loop->continued);
    }
    self->active_count = 0;
}

static bool execute_effect(interpreter *self, const ir_instr *instr)
{
    const interpreter_host *host = self->host;
    switch (instr->op) {
    case OP_call:
        run_function(self, instr->callee, instr);
        return true;
    case OP_discard:
        FOR_EACH_ACTIVE(self, invocation) {
            if (read_condition(self, instr->sources[0], invocation))
                self->states[invocation] = INVOCATION_DISCARDED;
        }
        return true;
    case OP_emit_vertex:
        FOR_EACH_ACTIVE(self, invocation)
            host->emit_vertex(host->data, invocation, instr->immediate);
        return true;
    case OP_end_primitive:
        FOR_EACH_ACTIVE(self, invocation)
            host->end_primitive(host->data, invocation, instr->immediate);
        return true;
    case OP_clock:
        FOR_EACH_ACTIVE(self, invocation) {
            uint64_t now = self->earlier_steps + self->steps;
            result_row(self, instr, 0)[invocation] = (uint32_t)now;
            result_row(self, instr, 1)[invocation] = now >> 32;
        }
        return true;
    default:
        return instr->op == OP_barrier;
    }
}

static void run_range(interpreter *self, const ir_instr *after, const ir_instr *end, exits out)
{
    /* Each function may nest to the limit, and so may calls; the stack cannot hold the product. */
    if (++self->depth / 8 > self->ctx->limits.nesting)
        fail_at(self->ctx, NO_LOC,
                "calls and control flow together nest past eight times the limit 'nesting' of %u",
                self->ctx->limits.nesting);

    for (const ir_instr *instr = after->next; instr != end && self->active_count > 0;
         instr = instr->next) {
        count_steps(self, weight_of(instr));
        if (instr->op == OP_if) {
            run_if(self, instr->construct, out);
            instr = instr->construct->end;
        } else if (instr->op == OP_loop) {
            run_loop(self, instr->construct, out);
            instr = instr->construct->end;
        } else if (ir_has(instr, IR_OP_JUMPS)) {
            jump(self, instr, out);
        } else if (!execute_arithmetic(self, instr) && !execute_memory(self, instr) &&
                   !execute_texture(self, instr) && !execute_effect(self, instr) &&
                   !execute_subgroup(self, instr)) {
            fail_at(self->ctx, NO_LOC, "the interpreter cannot run '%s'", ir_ops[instr->op].name);
        }
    }
    self->depth--;
}

uint64_t interpreter_run(interpreter *self, const interpreter_host *host, uint32_t count,
                         invocation_state *states)
{
    assert(count <= self->capacity);
    self->host = host;
    self->count = count;
    self->earlier_steps += self->steps;
    self->steps = 0;
    self->depth = 0;
    self->active_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        self->states[i] = states ? states[i] : INVOCATION_LIVE;
        if (self->states[i] != INVOCATION_ABSENT)
            self->active[self->active_count++] = (uint16_t)i;
    }

    reset_variables(self, &self->shader->variables);
    run_function(self, self->shader->entry, NULL);
    if (states)
        memcpy(states, self->states, count * sizeof *states);
    return self->steps;
}
