/* One stage's instructions, each handed to the file of its subject. */
#include "target/amd/llvm/writer.h"

/* LLVM's time grows faster than the code, and its memory is outside the compilation's limit. */
enum {
    LLVM_INSTRUCTION_WEIGHT = 8
};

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
        write_discard(w, instr);
        break;
    case OP_emit_vertex:
        write_emit_vertex(w);
        break;
    case OP_end_primitive:
        send_geometry_message(w, AMD_MESSAGE_CUT);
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

/* A shader that both stores and takes derivatives switches its helper lanes off and on. LLVM 19 may
 * then compute a uniform value while they are off, and read it from one of them. So all that leaves
 * the arithmetic is marked for whole quads, which reaches back through all that it is computed
 * from. Returns the values to mark, by id, or null. */
static const bool *find_values_for_quads(writer *w)
{
    const ir_function *function = w->stage->shader->entry;
    if (w->binary->hardware != AMD_PS || !w->stage->writes_memory)
        return NULL;

    bool *is_marked = ARENA_ARRAY(w->memory, bool, function->id_count);
    bool has_quad = false;
    IR_FOR_EACH(instr, function) {
        has_quad |= works_on_quads(instr);
        bool passes_on = ir_has(instr, IR_OP_LANEWISE) && instr->kind != IR_B1;
        for (uint32_t i = 0; !passes_on && i < instr->source_count; i++)
            is_marked[instr->sources[i].def->id] = true;
    }
    return has_quad ? is_marked : NULL;
}

static void mark_for_quads(writer *w, const ir_instr *instr)
{
    term *lanes = w->values[instr->id];
    for (unsigned lane = 0; instr->kind != IR_B1 && instr->kind != IR_REF && lane < instr->lanes;
         lane++)
        lanes[lane] = on_words(w, "softwqm", (ir_kind)instr->kind, lanes[lane], "");
}

void write_stage(writer *w, const amd_stage_plan *stage)
{
    const ir_function *function = stage->shader->entry;
    w->stage = stage;
    w->values = arena_alloc(w->memory, array_bytes(function->id_count, sizeof *w->values));
    plan_flow(w);
    find_tables(w);
    find_rounded_values(w);
    const bool *is_for_quads = find_values_for_quads(w);
    memset(w->outputs, 0, sizeof w->outputs);
    if (stage->shader->stage == IR_STAGE_VERTEX)
        fetch_attributes(w);

    IR_FOR_EACH(instr, function) {
        w->loc = instr->loc != NO_LOC ? instr->loc : stage->shader->loc;
        w->place = instr->loc;
        write_instr(w, instr);
        if (is_for_quads && is_for_quads[instr->id])
            mark_for_quads(w, instr);
        if (w->name_count > w->ctx->limits.instructions / LLVM_INSTRUCTION_WEIGHT)
            fail_at(w->ctx, w->loc,
                    "the LLVM IR of this shader is past the limit 'instructions' of %u, in which "
                    "each of its own counts %d",
                    w->ctx->limits.instructions, LLVM_INSTRUCTION_WEIGHT);
    }
    w->place = NO_LOC;
}
