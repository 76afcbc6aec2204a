/* Hands an instruction to the part that knows its form, and lifts the few that have none. */
#include "front/vec4/lift.h"

enum {
    STACK_VECTORS = 16 /* for PUSHA; a power of two, so that the height can wrap */
};

static void require_stage(const lifter *l, ir_stage stage)
{
    if (l->code->stage != stage)
        fail_at(l->ctx, l->b.loc, "%s is only for a %s shader", vec4_ops[l->instr->op].name,
                ir_stage_name(stage));
}

static uint32_t read_immediate(lifter *l)
{
    ir_value value = lift_operand(l, 0, 1);
    if (!ir_is_constant(value))
        fail_at(l->ctx, l->b.loc, "the operand of %s must be an immediate",
                vec4_ops[l->instr->op].name);
    return (uint32_t)ir_constant_bits(value, 0);
}

static void emit_effect(lifter *l, ir_op op, uint32_t immediate)
{
    ir_emit(&l->b, op, IR_NO_VALUE, 0, NULL, 0)->immediate = immediate;
}

static void emit_memory_barrier(lifter *l, uint32_t bits)
{
    uint32_t ordered = 0;
    for (unsigned i = 0; i < VEC4_MEMBAR_BITS; i++)
        ordered |= bits & BIT(i) ? vec4_membar_meanings[i] : 0U;
    emit_effect(l, OP_barrier, ordered);
}

static void lift_interpolation(lifter *l)
{
    static const ir_op ops[] = {OP_interpolate_centroid, OP_interpolate_sample,
                                OP_interpolate_offset};
    require_stage(l, IR_STAGE_FRAGMENT);
    const vec4_source *input = &l->instr->sources[0];
    ir_op op = ops[l->instr->op - VEC4_INTERP_CENTROID];
    ir_value sources[2] = {lift_interface_ref(l, &input->reg)};
    if (op != OP_interpolate_centroid)
        sources[1] = lift_operand(l, 1, op == OP_interpolate_offset ? 3 : 1);

    const uint8_t *swizzle = input->swizzle;
    ir_value value = ir_result(ir_emit(&l->b, op, IR_F32, 4, sources, sources[1].def ? 2 : 1));
    value = ir_swizzle(
        value, 4,
        IR_SWIZZLE(swizzle[0], (unsigned)swizzle[1], (unsigned)swizzle[2], (unsigned)swizzle[3]));
    if (input->is_absolute)
        value = ir_unary(&l->b, OP_fabs, value);
    lift_channels(l, input->negated ? ir_unary(&l->b, OP_fneg, value) : value);
}

static void lift_subgroup(lifter *l)
{
    static const ir_op ops[] = {OP_vote_any, OP_vote_all,   OP_vote_equal,
                                OP_ballot,   OP_read_first, OP_shuffle};
    ir_builder *b = &l->b;
    const vec4_destination *destination = &l->instr->destinations[0];
    ir_op op = ops[l->instr->op - VEC4_VOTE_ANY];
    if (op == OP_read_first || op == OP_shuffle) {
        ir_value value = lift_operand(l, 0, destination->mask);
        ir_value sources[] = {value, op == OP_shuffle ? lift_operand(l, 1, 1) : IR_NONE};
        ir_instr *read =
            ir_emit(b, op, IR_F32, sources[0].lanes, sources, op == OP_shuffle ? 2 : 1);
        lift_destination(l, destination, ir_result(read));
        return;
    }

    ir_value x = lift_operand(l, 0, 1);
    if (op != OP_vote_equal)
        x = ir_binary(b, OP_ine, x, ir_integer(b, IR_I32, 0));
    if (op == OP_ballot)
        lift_channels(l, ir_result(ir_emit(b, op, IR_I32, 4, &x, 1)));
    else
        lift_destination(l, destination, ir_result(ir_emit(b, op, IR_B1, 1, &x, 1)));
}

static void lift_stack(lifter *l)
{
    ir_builder *b = &l->b;
    if (!l->stack) {
        const ir_type *type =
            ir_array_type(&l->ctx->memory, ir_vector_type(IR_FLOAT, 4), STACK_VECTORS);
        l->stack = ir_add_variable(b->shader, IR_MODE_GLOBAL, type, "stack");
        l->stack_height =
            ir_add_variable(b->shader, IR_MODE_GLOBAL, ir_scalar_type(IR_INT), "stack_height");
        l->stack_height->initializer = ARENA_NEW(&l->ctx->memory, uint64_t);
    }

    bool pushes = l->instr->op == VEC4_PUSHA;
    ir_value before = ir_load(b, ir_variable_ref(l->stack_height));
    ir_value after = ir_binary(b, OP_iadd, before, ir_integer(b, IR_I32, pushes ? 1 : -1));
    after = ir_binary(b, OP_iand, after, ir_integer(b, IR_I32, STACK_VECTORS - 1));
    ir_store(b, ir_variable_ref(l->stack_height), after);
    ir_value top = ir_deref(b, ir_variable_ref(l->stack), pushes ? before : after);
    if (pushes)
        ir_store(b, top, lift_operand(l, 0, 15));
    else
        lift_channels(l, ir_load(b, top));
}

static void lift_other(lifter *l)
{
    ir_builder *b = &l->b;
    const vec4_instr *instr = l->instr;
    switch (instr->op) {
    case VEC4_NOP:
        break;
    case VEC4_DFRACEXP: {
        ir_value x = lift_operand(l, 0, 3);
        lift_destination(l, &instr->destinations[0], ir_unary(b, OP_frexp_significand, x));
        lift_destination(l, &instr->destinations[1], ir_unary(b, OP_frexp_exponent, x));
        break;
    }
    case VEC4_PUSHA:
    case VEC4_POPA:
        lift_stack(l);
        break;
    case VEC4_FBFETCH:
        require_stage(l, IR_STAGE_FRAGMENT);
        lift_framebuffer_fetch(l);
        break;
    case VEC4_KILL:
    case VEC4_DEMOTE:
        require_stage(l, IR_STAGE_FRAGMENT);
        b->shader->properties[IR_PROPERTY_DEMOTES] |= instr->op == VEC4_DEMOTE;
        ir_discard(b, ir_bool(b, true));
        break;
    case VEC4_KILL_IF:
        require_stage(l, IR_STAGE_FRAGMENT);
        ir_discard(b, ir_reduce_lanes(
                          b, OP_ior,
                          ir_binary(b, OP_flt, lift_operand(l, 0, 15), ir_float(b, IR_F32, 0))));
        break;
    case VEC4_READ_HELPER:
        require_stage(l, IR_STAGE_FRAGMENT);
        b->shader->properties[IR_PROPERTY_IS_EXTENDED] = 1;
        lift_destination(l, &instr->destinations[0],
                         ir_result(ir_emit(b, OP_is_helper, IR_B1, 1, NULL, 0)));
        break;
    case VEC4_EMIT:
    case VEC4_ENDPRIM:
        require_stage(l, IR_STAGE_GEOMETRY);
        emit_effect(l, instr->op == VEC4_EMIT ? OP_emit_vertex : OP_end_primitive,
                    read_immediate(l) & 3);
        break;
    case VEC4_BARRIER:
        emit_effect(l, OP_barrier, IR_BARRIER_WAIT | IR_BARRIER_SHARED | IR_BARRIER_WORKGROUP);
        break;
    case VEC4_MEMBAR:
    case VEC4_LFENCE:
    case VEC4_SFENCE:
    case VEC4_MFENCE:
        emit_memory_barrier(l, instr->op == VEC4_MEMBAR ? read_immediate(l) : 15);
        break;
    case VEC4_CLOCK:
        lift_channels(l, ir_result(ir_emit(b, OP_clock, IR_I32, 2, NULL, 0)));
        break;
    default:
        if (instr->op <= VEC4_INTERP_OFFSET)
            lift_interpolation(l);
        else
            lift_subgroup(l);
        break;
    }
}

/* The register that the instruction needs as a variable, and not as a value; or null. */
static vec4_register *find_resource(vec4_instr *instr)
{
    const char *type = strchr(vec4_source_types(instr->op), 'r');
    if (type)
        return &instr->sources[type - vec4_source_types(instr->op)].reg;
    if (instr->op >= VEC4_INTERP_CENTROID && instr->op <= VEC4_INTERP_OFFSET)
        return &instr->sources[0].reg;
    return instr->op == VEC4_STORE ? &instr->destinations[0].reg : NULL;
}

/* An indirect resource becomes a copy of the instruction for each that it may be. */
static bool expand_indirect_resource(lifter *l, vec4_instr copy)
{
    vec4_register *reg = find_resource(&copy);
    /* Counters are one array; an immediate is no resource, and is refused as it stands. */
    if (!reg || !vec4_is_indirect(reg->index) || reg->file == VEC4_FILE_HWATOMIC ||
        reg->file == VEC4_FILE_IMM)
        return false;

    vec4_file file = reg->file == VEC4_FILE_CONSTBUF ? VEC4_FILE_CONST : reg->file;
    register_range reach = lift_find_reach(l, file, reg->index);
    ir_value chosen = lift_index(l, reg->index);
    for (uint32_t number = reach.first; number <= reach.last; number++) {
        if (!l->files[file].items[number].declared)
            continue;
        reg->index = (vec4_index){.offset = (int32_t)number};
        ir_construct *branch = ir_begin_if(&l->b, lift_is_number(l, chosen, number));
        lift_instr(l, &copy);
        ir_leave(&l->b, branch);
    }
    l->instr = NULL;
    return true;
}

void lift_instr(lifter *l, const vec4_instr *instr)
{
    l->instr = instr;
    vec4_form form = vec4_ops[instr->op].form;
    if (form < VEC4_FORM_CONTROL) {
        lift_arithmetic(l);
        return;
    }
    if (expand_indirect_resource(l, *instr))
        return;
    if (form == VEC4_FORM_TEXTURE)
        lift_texture(l);
    else if (form == VEC4_FORM_MEMORY)
        lift_memory(l);
    else
        lift_other(l);
}
