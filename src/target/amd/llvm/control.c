/* One stage's instructions, and its control flow. Blocks stand in the order of the source. Each is
 * named after its construct, which every marker and jump points to. */
#include "target/amd/llvm/writer.h"

static const char *label_of(writer *w, const char *role, const ir_construct *construct)
{
    return ll_text(w, "%s.%s%u", ir_stage_extension(w->stage->shader->stage), role,
                   construct->begin->id);
}

static void name_phis(writer *w, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.items[i];
        for (unsigned lane = 0; lane < phi->lanes; lane++)
            w->values[phi->id][lane] = ll_text(w, "%%phi%u", ++w->name_count);
    }
}

/* All the edges of the join have been written. */
static void write_phis(writer *w, const ir_join *join, buffer *out)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.items[i];
        const char *type = type_of((ir_kind)phi->kind);
        for (unsigned lane = 0; lane < phi->lanes; lane++) {
            buffer_printf(out, "  %s = %s %s", w->values[phi->id][lane],
                          join->edges.count > 0 ? "phi" : "freeze", type);
            for (uint32_t k = 0; k < join->edges.count; k++) {
                const ir_instr *edge = join->edges.items[k];
                buffer_printf(out, "%s [%s, %%%s]", k > 0 ? "," : "",
                              lane_of(w, ir_edge_value(edge, phi), lane), w->edge_blocks[edge->id]);
            }
            buffer_puts(out, join->edges.count > 0 ? "\n" : " poison\n");
        }
    }
}

static void take_edge(writer *w, const ir_instr *edge)
{
    bool repeats = ir_edge_join(edge) == &edge->construct->head;
    w->edge_blocks[edge->id] = w->block;
    ll_statement(w, "br label %%%s", label_of(w, repeats ? "loop" : "end", edge->construct));
}

static void leave_construct(writer *w, const ir_construct *construct)
{
    begin_block(w, label_of(w, "end", construct));
    name_phis(w, &construct->exit);
    write_phis(w, &construct->exit, &VEC_LAST(&w->pieces));
}

static void write_control(writer *w, const ir_instr *instr)
{
    const ir_construct *construct = instr->construct;
    if (instr->op == OP_if) {
        const char *first = label_of(w, "then", construct);
        ll_statement(w, "br i1 %s, label %%%s, label %%%s", truth_of(w, instr->sources[0], 0),
                     first, label_of(w, "else", construct));
        begin_block(w, first);
        return;
    }

    take_edge(w, instr);
    if (instr->op == OP_else) {
        begin_block(w, label_of(w, "else", construct));
    } else if (instr->op == OP_loop) {
        begin_block(w, label_of(w, "loop", construct));
        name_phis(w, &construct->head);
        w->phi_pieces[instr->id] = w->pieces.count - 1;
        VEC_PUSH(w->memory, &w->pieces, (buffer){.memory = w->memory});
    } else if (ir_has(instr, IR_OP_JUMPS)) {
        begin_block(w, ll_text(w, "unreachable%u", ++w->name_count));
    } else {
        if (instr->op == OP_end_loop)
            write_phis(w, &construct->head, &w->pieces.items[w->phi_pieces[construct->begin->id]]);
        leave_construct(w, construct);
    }
}

static void write_access(writer *w, const ir_instr *instr)
{
    const ir_instr *ref = instr->sources[0].def;
    if (ref->op == OP_deref_bytes)
        write_buffer_access(w, instr);
    else if (ref->ref.mode == IR_MODE_INPUT || ref->ref.mode == IR_MODE_OUTPUT)
        write_varying_access(w, instr);
    else
        write_variable_access(w, instr);
}

static void write_derivative(writer *w, const ir_instr *instr)
{
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        term slope = derivative(w, float_of(w, instr->sources[0], lane), instr->op == OP_ddy,
                                (ir_derivative)instr->immediate);
        w->values[instr->id][lane] =
            write_lanewise(w, OP_f2f, (ir_kind)instr->kind, 0, &(ir_kind){IR_F32}, &slope);
    }
}

static void write_instr(writer *w, const ir_instr *instr)
{
    switch (instr->op) {
    case OP_deref:
    case OP_deref_bytes:
    case OP_cast:
        break; /* each access follows its own reference */
    case OP_load:
    case OP_store:
    case OP_atomic:
    case OP_array_length:
    case OP_interpolate_centroid:
    case OP_interpolate_sample:
    case OP_interpolate_offset:
        write_access(w, instr);
        break;
    case OP_load_system:
        write_system_value(w, instr);
        break;
    case OP_ddx:
    case OP_ddy:
        write_derivative(w, instr);
        break;
    case OP_discard:
        ll_statement(w, "call void @llvm.amdgcn.%s(i1 %s)",
                     w->keeps_helpers ? "wqm.demote" : "kill",
                     ll_instruction(w, "xor i1 %s, true", truth_of(w, instr->sources[0], 0)));
        break;
    case OP_emit_vertex:
        write_emit_vertex(w);
        break;
    case OP_end_primitive:
        send_geometry_message(w, MESSAGE_CUT);
        break;
    case OP_barrier:
        write_barrier(w, instr->immediate);
        break;
    default:
        if (ir_has(instr, IR_OP_LANEWISE) || instr->op == OP_vec || instr->op == OP_fdot)
            write_arithmetic(w, instr);
        else if (ir_ops[instr->op].payload == IR_PAYLOAD_CONSTRUCT)
            write_control(w, instr);
        else if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE)
            write_texture(w, instr);
        else if (instr->op >= OP_clock && instr->op <= OP_exclusive_scan)
            write_subgroup(w, instr);
        else
            REFUSE_HERE(w, "the AMD target has no '%s' operation", ir_ops[instr->op].name);
    }
}

/* In a loop, a discard may come before all of it. */
static bool needs_helpers_after_discard(const ir_function *function)
{
    bool has_discarded = false;
    bool has_loop = false;
    bool has_quad = false;
    IR_FOR_EACH(instr, function) {
        has_discarded |= instr->op == OP_discard;
        has_loop |= instr->op == OP_loop;
        has_quad = (has_loop && has_quad) || ir_has(instr, IR_OP_QUAD) ||
                   instr->op == OP_interpolate_sample;
        if (has_discarded && has_quad)
            return true;
    }
    return false;
}

void write_stage(writer *w, const amd_stage_plan *stage)
{
    const ir_function *function = stage->shader->entry;
    w->stage = stage;
    w->values = arena_alloc(w->memory, array_bytes(function->id_count, sizeof *w->values));
    w->edge_blocks = ARENA_ARRAY(w->memory, const char *, function->id_count);
    w->phi_pieces = ARENA_ARRAY(w->memory, uint32_t, function->id_count);
    w->keeps_helpers = stage->discards && needs_helpers_after_discard(function);
    memset(w->outputs, 0, sizeof w->outputs);
    if (stage->shader->stage == IR_STAGE_VERTEX)
        fetch_attributes(w);

    IR_FOR_EACH(instr, function) {
        w->loc = instr->loc != NO_LOC ? instr->loc : stage->shader->loc;
        write_instr(w, instr);
    }
}
