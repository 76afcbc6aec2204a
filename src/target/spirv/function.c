/* The body of a function. A walk backwards chooses a form for each instruction, and so finds
 * those that are still needed. A walk forwards writes them, and leaves out what nothing reaches.
 *
 * Blocks are saved where SPIR-V allows: an empty arm has none, a lone conditional jump needs no
 * merge block, and a loop's header holds the instructions up to its first branch. */
#include "target/spirv/writer.h"

/* Where edges meet. Each edge leaves its block's label, and then a value for each phi. */
typedef struct meeting {
    const ir_join *join;
    spv_id label;
    bool is_reached;
    spv_words edges; /* empty if there are no phis */
    ir_base *bases;  /* by phi */
} meeting;

typedef struct frame {
    meeting exit;
    meeting again; /* of a loop: its continue target */
    spv_id header;
    ir_hint hint;       /* numbered as the masks of a loop and of a selection are */
    uint32_t first_phi; /* where the header's phis start in the code */
    spv_id second_arm;  /* 0 if it is empty */
} frame;

/* What is planned for an instruction that is needed. */
typedef union plan {
    const spv_form *fused; /* of arithmetic; may be null */
    frame *frame;          /* of an if or a loop, once it has begun */
} plan;

typedef struct body {
    spv_writer *w;
    bool *is_needed; /* these two are by id */
    plan *plans;
    spv_id label;               /* of the open block; 0 if there is none */
    const frame *unmerged_loop; /* the open block is its header */
} body;

static bool is_arithmetic(const ir_instr *instr)
{
    return ir_has(instr, IR_OP_LANEWISE) || instr->op == OP_fdot;
}

static void need_lanes(body *f, ir_value vector)
{
    spv_lanes lanes = spv_lanes_of(vector);
    for (unsigned i = 0; i < lanes.count; i++)
        f->is_needed[lanes.scalars[i].def->id] = true;
}

static inline void need_all(body *f, const ir_value *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i].def->op == OP_vec)
            need_lanes(f, operands[i]);
        else
            f->is_needed[operands[i].def->id] = true;
    }
}

static void choose_forms(body *f, const ir_function *function)
{
    bool *is_needed = f->is_needed;
    IR_FOR_EACH_REVERSE(instr, function) {
        /* The commonest by far; a reference is no `vec`. */
        if (instr->op == OP_load) {
            is_needed[instr->sources[0].def->id] |= is_needed[instr->id];
            continue;
        }
        if (!is_needed[instr->id] && !ir_has(instr, IR_OP_EFFECT | IR_OP_CONTROL))
            continue;
        is_needed[instr->id] = true;

        const spv_form *fused = is_arithmetic(instr) ? spv_fused_form(f->w, instr) : NULL;
        f->plans[instr->id].fused = fused;
        if (fused)
            need_all(f, fused->operands, fused->count);
        else
            need_all(f, instr->sources, instr->source_count);
    }
}

/* ---- Blocks and edges ---- */

static void open_block(body *f, spv_id label)
{
    spv_add(f->w->m, SPV_CODE, SpvOpLabel, &label, 1);
    f->label = label;
    f->w->stretch++;
    f->w->debug_file = NULL;
}

static void close_block(body *f, SpvOp op, const uint32_t *operands, size_t count)
{
    const frame *loop = f->unmerged_loop;
    if (loop)
        spv_add(f->w->m, SPV_CODE, SpvOpLoopMerge,
                SPV_LIST(loop->exit.label, loop->again.label, loop->hint));
    spv_effect(f->w, op, operands, count);
    f->unmerged_loop = NULL;
    f->label = 0;
}

/* For what cannot end a loop's header. */
static void leave_header(body *f)
{
    if (!f->unmerged_loop)
        return;
    spv_id label = spv_new_id(f->w->m);
    close_block(f, SpvOpBranch, &label, 1);
    open_block(f, label);
}

static meeting new_meeting(body *f, const ir_join *join)
{
    spv_module *m = f->w->m;
    ir_base *bases =
        join->phis.count > 0 ? ARENA_ARRAY(m->memory, ir_base, join->phis.count) : NULL;
    return (meeting){.join = join, .label = spv_new_id(m), .bases = bases};
}

/* The first edge settles the bases of the phis. */
static void record_edge(body *f, meeting *to, const ir_instr *edge)
{
    spv_writer *w = f->w;
    bool is_first = !to->is_reached && to->join != &edge->construct->head;
    to->is_reached = true;
    if (to->join->phis.count == 0)
        return;
    VEC_PUSH(w->m->memory, &to->edges, f->label);
    for (uint32_t i = 0; i < edge->source_count; i++) {
        if (is_first)
            to->bases[i] = spv_phi_base(w, to->join->phis.items[i]);
        spv_id value = spv_operand(w, edge->sources[i], to->bases[i]);
        VEC_PUSH(w->m->memory, &to->edges, value);
    }
}

static meeting *destination(const body *f, const ir_instr *edge)
{
    frame *owner = f->plans[edge->construct->begin->id].frame;
    return ir_edge_join(edge) == &edge->construct->head ? &owner->again : &owner->exit;
}

static void take_edge(body *f, const ir_instr *edge)
{
    if (f->label == 0)
        return;
    meeting *to = destination(f, edge);
    record_edge(f, to, edge);
    close_block(f, SpvOpBranch, &to->label, 1);
}

/* What the edges carry for one phi. It needs no OpPhi if they agree. */
static spv_id meet(body *f, const meeting *at, uint32_t index)
{
    spv_writer *w = f->w;
    uint32_t stride = 1 + at->join->phis.count;
    spv_id type = spv_vector_type(w, at->bases[index], at->join->phis.items[index]->lanes);
    if (at->edges.count == 0)
        return spv_constant(w->m, SpvOpUndef, &type, 1);

    spv_words operands = {0};
    VEC_PUSH(w->m->memory, &operands, type);
    bool is_agreed = true;
    for (uint32_t i = 0; i < at->edges.count; i += stride) {
        VEC_PUSH(w->m->memory, &operands, at->edges.items[i + 1 + index]);
        VEC_PUSH(w->m->memory, &operands, at->edges.items[i]);
        is_agreed &= at->edges.items[i + 1 + index] == operands.items[1];
    }
    return is_agreed ? operands.items[1] : spv_compute(w, SpvOpPhi, operands.items, operands.count);
}

static void open_exit(body *f, const meeting *exit)
{
    open_block(f, exit->label);
    if (!exit->is_reached) {
        close_block(f, SpvOpUnreachable, NULL, 0);
        return;
    }
    for (uint32_t i = 0; i < exit->join->phis.count; i++)
        f->w->values[exit->join->phis.items[i]->id] = (spv_value){meet(f, exit, i), exit->bases[i]};
}

/* ---- Constructs ---- */

static frame *new_frame(body *f, const ir_construct *construct)
{
    frame *made = ARENA_NEW(f->w->m->memory, frame);
    made->exit = new_meeting(f, &construct->exit);
    made->hint = construct->hint;
    f->plans[construct->begin->id].frame = made;
    return made;
}

/* Writes an if that holds only a break or a continue as one branch, or returns false. */
static bool write_conditional_jump(body *f, const ir_construct *branch)
{
    bool is_in_first = branch->middle->next == branch->end;
    const ir_instr *jump = is_in_first ? branch->begin->next : branch->middle->next;
    bool is_alone = is_in_first
                        ? jump->next == branch->middle
                        : branch->begin->next == branch->middle && jump->next == branch->end;
    if (!is_alone || (jump->op != OP_break && jump->op != OP_continue) ||
        branch->exit.phis.count > 0)
        return false;

    spv_id condition = spv_operand(f->w, branch->begin->sources[0], IR_BOOL);
    meeting *to = destination(f, jump);
    record_edge(f, to, jump);
    spv_id onward = spv_new_id(f->w->m);
    close_block(
        f, SpvOpBranchConditional,
        SPV_LIST(condition, is_in_first ? to->label : onward, is_in_first ? onward : to->label));
    open_block(f, onward);
    return true;
}

/* Returns the last instruction that it has dealt with. */
static ir_instr *begin_if(body *f, const ir_construct *branch)
{
    spv_writer *w = f->w;
    if (write_conditional_jump(f, branch))
        return branch->end;

    spv_id condition = spv_operand(w, branch->begin->sources[0], IR_BOOL);
    leave_header(f);
    frame *made = new_frame(f, branch);
    bool has_second = branch->middle->next != branch->end;
    bool has_first = branch->begin->next != branch->middle || !has_second;
    if (!has_first || !has_second)
        record_edge(f, &made->exit, has_first ? branch->end : branch->middle);

    spv_id first_arm = has_first ? spv_new_id(w->m) : made->exit.label;
    made->second_arm = has_second ? spv_new_id(w->m) : 0;
    spv_add(w->m, SPV_CODE, SpvOpSelectionMerge, SPV_LIST(made->exit.label, made->hint));
    close_block(f, SpvOpBranchConditional,
                SPV_LIST(condition, first_arm, has_second ? made->second_arm : made->exit.label));
    if (has_first)
        open_block(f, first_arm);
    spv_open_scope(w);
    return branch->begin;
}

enum {
    HEADER_PHI_WORDS = 7, /* the opcode, a type, a result, and two values with their blocks */
    BACK_VALUE_WORD = 5,
};

static void begin_loop(body *f, const ir_construct *loop)
{
    spv_writer *w = f->w;
    const ir_join *head = &loop->head;
    frame *made = new_frame(f, loop);
    made->again = new_meeting(f, head);
    made->header = spv_new_id(w->m);
    for (uint32_t i = 0; i < head->phis.count; i++)
        made->again.bases[i] = spv_phi_base(w, head->phis.items[i]);

    meeting entry = made->again;
    record_edge(f, &entry, loop->begin);
    close_block(f, SpvOpBranch, &made->header, 1);
    open_block(f, made->header);
    made->first_phi = w->m->sections[SPV_CODE].count;
    for (uint32_t i = 0; i < head->phis.count; i++) {
        spv_id type = spv_vector_type(w, entry.bases[i], head->phis.items[i]->lanes);
        spv_id id = spv_compute(
            w, SpvOpPhi,
            SPV_LIST(type, entry.edges.items[1 + i], entry.edges.items[0], 0, made->again.label));
        w->values[head->phis.items[i]->id] = (spv_value){id, entry.bases[i]};
    }
    f->unmerged_loop = made;
    w->loop_count++;
    spv_open_scope(w);
}

static void end_loop(body *f, const frame *loop)
{
    open_block(f, loop->again.label);
    for (uint32_t i = 0; i < loop->again.join->phis.count; i++) {
        spv_id value = meet(f, &loop->again, i);
        uint32_t *phi = f->w->m->sections[SPV_CODE].items + loop->first_phi + i * HEADER_PHI_WORDS;
        phi[BACK_VALUE_WORD] = value;
    }
    close_block(f, SpvOpBranch, &loop->header, 1);
}

static void end_region(body *f, const ir_instr *marker)
{
    const frame *owner = f->plans[marker->construct->begin->id].frame;
    spv_close_scope(f->w);
    if (marker->op == OP_else) {
        spv_open_scope(f->w);
        if (owner->second_arm != 0)
            open_block(f, owner->second_arm);
        return;
    }
    if (marker->op == OP_end_loop)
        end_loop(f, owner);
    open_exit(f, &owner->exit);
}

/* Returns the last instruction that it has dealt with. */
static ir_instr *write_control(body *f, ir_instr *instr)
{
    if (instr->op == OP_if)
        return begin_if(f, instr->construct);
    if (instr->op == OP_loop) {
        begin_loop(f, instr->construct);
    } else if (instr->op == OP_return) {
        leave_header(f);
        close_block(f, SpvOpReturn, NULL, 0);
    } else {
        take_edge(f, instr);
        if (ir_ends_region(instr))
            end_region(f, instr);
    }
    return instr;
}

static void end_invocation(body *f)
{
    spv_module *m = f->w->m;
    if (f->w->shader->properties[IR_PROPERTY_DEMOTES] == 0) {
        close_block(f, m->version >= SPV_1(6) ? SpvOpTerminateInvocation : SpvOpKill, NULL, 0);
        return;
    }
    spv_require(m, SpvCapabilityDemoteToHelperInvocation);
    spv_effect(f->w, SpvOpDemoteToHelperInvocation, NULL, 0);
}

static void write_discard(body *f, ir_value condition)
{
    spv_writer *w = f->w;
    leave_header(f);
    if (ir_is_constant(condition)) {
        if (ir_constant_is_true(condition, 0))
            end_invocation(f);
        return;
    }

    uint32_t operands[3] = {spv_operand(w, condition, IR_BOOL)};
    operands[1] = spv_new_id(w->m);
    operands[2] = spv_new_id(w->m);
    spv_add(w->m, SPV_CODE, SpvOpSelectionMerge,
            SPV_LIST(operands[2], SpvSelectionControlMaskNone));
    close_block(f, SpvOpBranchConditional, operands, 3);
    open_block(f, operands[1]);
    end_invocation(f);
    if (f->label != 0)
        close_block(f, SpvOpBranch, &operands[2], 1);
    open_block(f, operands[2]);
}

/* ---- Instructions ---- */

static void write_line(spv_writer *w, source_loc loc)
{
    source_place place = source_locate(w->ctx, loc);
    if (!place.file || place.line == 0 ||
        (place.file == w->debug_file && place.line == w->debug_line))
        return;
    w->debug_file = place.file;
    w->debug_line = place.line;
    spv_id file = spv_string(w->m, place.path);
    spv_add(w->m, SPV_CODE, SpvOpLine, SPV_LIST(file, place.line, place.column));
}

static spv_value inherit_precision(spv_writer *w, const ir_instr *instr, spv_value result)
{
    if ((instr->flags & IR_RELAXED) && ir_kind_bits(instr->kind) == 32)
        spv_decorate(w->m, result.id, SPV_WHOLE, SPV_LIST(SpvDecorationRelaxedPrecision));
    return result;
}

static void write_instr(body *f, const ir_instr *instr)
{
    spv_writer *w = f->w;
    if (w->options->keeps_debug_info)
        write_line(w, instr->loc);

    spv_value *result = &w->values[instr->id];
    if (instr->op == OP_load)
        *result = spv_write_load(w, instr);
    else if (instr->op == OP_store)
        spv_write_store(w, instr);
    else if (is_arithmetic(instr))
        *result =
            inherit_precision(w, instr, spv_write_arithmetic(w, instr, f->plans[instr->id].fused));
    else if (instr->op == OP_call)
        spv_write_call(w, instr);
    else if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE)
        *result = inherit_precision(w, instr, spv_write_image(w, instr));
    else if (instr->op == OP_discard)
        write_discard(f, instr->sources[0]);
    else if (instr->source_count > 0 && ir_kind_of(instr->sources[0]) == IR_REF)
        *result = spv_write_memory(w, instr);
    else
        *result = spv_write_group(w, instr);
}

void spv_write_function(spv_writer *w, ir_function *function)
{
    spv_module *m = w->m;
    body f = {
        .w = w,
        .is_needed = ARENA_ARRAY(m->memory, bool, function->id_count),
        .plans = arena_alloc(m->memory, array_bytes(function->id_count, sizeof(plan))),
    };
    w->values = ARENA_ARRAY(m->memory, spv_value, function->id_count);
    choose_forms(&f, function);

    spv_begin_function(w, function);
    open_block(&f, spv_new_id(m));
    spv_open_scope(w);
    for (uint32_t i = 0; i < function->locals.count; i++) {
        if (w->is_used[function->locals.items[i]->id])
            spv_declare_local(w, function->locals.items[i]);
    }

    IR_FOR_EACH(instr, function) {
        if (!f.is_needed[instr->id] || instr->kind == IR_REF)
            continue;
        if (f.label == 0 && !ir_ends_region(instr))
            instr = ir_step_over(instr)->previous;
        else if (ir_has(instr, IR_OP_CONTROL))
            instr = write_control(&f, instr);
        else
            write_instr(&f, instr);
    }
    if (f.label != 0)
        close_block(&f, SpvOpReturn, NULL, 0);
    spv_close_scope(w);
    spv_add(m, SPV_CODE, SpvOpFunctionEnd, NULL, 0);
}
