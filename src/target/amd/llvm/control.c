/* Ifs, loops and discards. Blocks stand in the order of the source. Each is named for the marker
 * that opens it, with the number of its instruction in an assembly source, or else of its line. */
#include "target/amd/llvm/writer.h"

/* What is known of a marker or a jump. */
struct flow_point {
    const char *label;  /* of the block that a marker opens */
    const char *origin; /* the block that its edge leaves; null if nothing reaches the edge */
    uint32_t phi_piece; /* of a loop: the text that its phis go after */
    bool discards;      /* of a loop: somewhere within it */
};

static uint32_t number_of(const writer *w, source_loc loc)
{
    const ir_shader *shader = w->stage->shader;
    if (shader->numbered_places.count == 0)
        return source_locate(w->ctx, loc).line;

    uint32_t low = 0;
    for (uint32_t high = shader->numbered_places.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (shader->numbered_places.items[middle] <= loc)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Inlining and unrolling repeat a marker, so later blocks of one name get a suffix. */
static void name_block(writer *w, const ir_instr *marker, const char *role)
{
    uint32_t number = number_of(w, marker->loc);
    uint32_t *uses = map_insert(w->memory, &w->label_uses, (uint64_t)number << 8 | marker->op);
    *uses = *uses == MAP_ABSENT ? 0 : *uses + 1;
    w->flow[marker->id].label =
        *uses > 0 ? ll_text(w, "%s%u.%u", role, number, *uses) : ll_text(w, "%s%u", role, number);
}

static const char *label_of(const writer *w, const ir_instr *marker)
{
    return w->flow[marker->id].label;
}

bool works_on_quads(const ir_instr *instr)
{
    return ir_has(instr, IR_OP_QUAD) || instr->op == OP_interpolate_sample ||
           instr->op == OP_shuffle;
}

/* A discarded lane must go on as a helper if an operation of its quad may follow. In a loop, that
 * may stand before the discard. */
static bool needs_helpers_after_discard(const ir_function *function)
{
    bool has_discarded = false;
    bool has_loop = false;
    bool has_quad = false;
    IR_FOR_EACH(instr, function) {
        has_discarded |= instr->op == OP_discard;
        has_loop |= instr->op == OP_loop;
        has_quad = (has_loop && has_quad) || works_on_quads(instr);
        if (has_discarded && has_quad)
            return true;
    }
    return false;
}

static void find_discarding_loops(writer *w, const ir_function *function)
{
    VEC(const ir_instr *) loops = {0};
    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_loop)
            VEC_PUSH(w->memory, &loops, instr);
        loops.count -= instr->op == OP_end_loop;
        for (uint32_t i = 0; instr->op == OP_discard && i < loops.count; i++)
            w->flow[loops.items[i]->id].discards = true;
    }
}

void plan_flow(writer *w)
{
    const ir_function *function = w->stage->shader->entry;
    w->flow = ARENA_ARRAY(w->memory, struct flow_point, function->id_count);
    w->keeps_helpers = w->stage->discards && needs_helpers_after_discard(function);
    if (!w->keeps_helpers)
        return;
    find_discarding_loops(w, function);
    ll_statement(w, "%%is_kept = alloca i1, addrspace(5)");
    ll_statement(w, "store i1 true, ptr addrspace(5) %%is_kept");
}

void write_discard(writer *w, const ir_instr *instr)
{
    term stays = ll_instruction(w, "xor i1 %s, true", truth_of(w, instr->sources[0], 0));
    ll_statement(w, "call void @llvm.amdgcn.%s(i1 %s)", w->keeps_helpers ? "wqm.demote" : "kill",
                 stays);
    if (!w->keeps_helpers)
        return;
    term was_kept = ll_instruction(w, "load i1, ptr addrspace(5) %%is_kept");
    ll_statement(w, "store i1 %s, ptr addrspace(5) %%is_kept",
                 ll_instruction(w, "and i1 %s, %s", was_kept, stays));
}

/* The discard may be a lane's only way out of the loop, so it ends here rather than repeat it. */
static void end_discarded_lanes(writer *w, const ir_construct *loop)
{
    if (w->flow[loop->begin->id].discards && loop->trip_count == 0)
        ll_statement(w, "call void @llvm.amdgcn.kill(i1 %s)",
                     ll_instruction(w, "load i1, ptr addrspace(5) %%is_kept"));
}

static void name_phis(writer *w, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.items[i];
        for (unsigned lane = 0; lane < phi->lanes; lane++)
            w->values[phi->id][lane] = ll_text(w, "%%phi%u", ++w->name_count);
    }
}

static void write_phi(writer *w, const ir_instr *phi, unsigned lane, buffer *out)
{
    const ir_join *join = phi->phi.join;
    const char *type = type_of((ir_kind)phi->kind);
    bool is_first = true;
    for (uint32_t i = 0; i < join->edges.count; i++) {
        const ir_instr *edge = join->edges.items[i];
        if (!w->flow[edge->id].origin)
            continue;
        if (is_first)
            buffer_printf(out, "  %s = phi %s", w->values[phi->id][lane], type);
        buffer_printf(out, "%s [%s, %%%s]", is_first ? "" : ",",
                      lane_of(w, ir_edge_value(edge, phi), lane), w->flow[edge->id].origin);
        is_first = false;
    }
    if (is_first)
        w->values[phi->id][lane] = "zeroinitializer";
    else
        buffer_putc(out, '\n');
}

/* All the edges of the join have been written. */
static void write_phis(writer *w, const ir_join *join, buffer *out)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        for (unsigned lane = 0; lane < join->phis.items[i]->lanes; lane++)
            write_phi(w, join->phis.items[i], lane, out);
    }
}

/* Ends the current block, if there is one. */
static void take_edge(writer *w, const ir_instr *edge)
{
    if (!w->block)
        return;
    const ir_construct *construct = edge->construct;
    bool repeats = ir_edge_join(edge) == &construct->head;
    if (repeats && edge->op != OP_loop)
        end_discarded_lanes(w, construct);
    ll_statement(w, "br label %%%s", label_of(w, repeats ? construct->begin : construct->end));
    w->flow[edge->id].origin = w->block;
    w->block = NULL;
}

static void begin_if(writer *w, const ir_construct *branch)
{
    name_block(w, branch->begin, "if");
    name_block(w, branch->end, "endif");
    bool has_else =
        branch->middle->next != branch->end || branch->middle->loc != branch->begin->loc;
    if (has_else)
        name_block(w, branch->middle, "else");
    else
        w->flow[branch->end->id].origin = w->block;

    ll_statement(w, "br i1 %s, label %%%s, label %%%s", truth_of(w, branch->begin->sources[0], 0),
                 label_of(w, branch->begin), label_of(w, has_else ? branch->middle : branch->end));
    begin_block(w, label_of(w, branch->begin));
}

static void begin_loop(writer *w, const ir_construct *loop)
{
    name_block(w, loop->begin, "loop");
    name_block(w, loop->end, "endloop");
    take_edge(w, loop->begin);
    begin_block(w, label_of(w, loop->begin));
    name_phis(w, &loop->head);
    w->flow[loop->begin->id].phi_piece = w->pieces.count - 1;
    VEC_PUSH(w->memory, &w->pieces, (buffer){.memory = w->memory});
}

static void leave_construct(writer *w, const ir_construct *construct)
{
    uint32_t head_piece = w->flow[construct->begin->id].phi_piece;
    write_phis(w, &construct->head, &w->pieces.items[head_piece]);
    begin_block(w, label_of(w, construct->end));
    name_phis(w, &construct->exit);
    write_phis(w, &construct->exit, &VEC_LAST(&w->pieces));
}

void write_control(writer *w, const ir_instr *instr)
{
    if (instr->op == OP_if) {
        begin_if(w, instr->construct);
        return;
    }
    if (instr->op == OP_loop) {
        begin_loop(w, instr->construct);
        return;
    }

    take_edge(w, instr);
    if (instr->op == OP_end_if || instr->op == OP_end_loop)
        leave_construct(w, instr->construct);
    else if (instr->op == OP_else && label_of(w, instr))
        begin_block(w, label_of(w, instr));
    else if (instr->op != OP_else && !ir_ends_region(instr->next))
        begin_block(w, ll_text(w, "unreachable%u", ++w->name_count));
}
