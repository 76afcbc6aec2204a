/* The control flow of a register program.
 *
 * A subroutine is a function, and registers are globals. A SWITCH is a loop that runs once, with an
 * if for each label; a CONT inside one sets a flag, breaks out, and is repeated after it. */
#include "front/vec4/lift.h"

#include "ir/validate.h"

typedef struct frame {
    const vec4_instr *opener; /* IF, UIF, ELSE, BGNLOOP or SWITCH */
    ir_construct *construct;

    /* Of a SWITCH. */
    ir_construct *arm; /* of the current label, or null */
    ir_value selector;
    ir_value has_entered; /* references to flags */
    ir_value continues;
} frame;

typedef struct subroutine {
    ir_function *function;
    uint32_t start;
    uint32_t height; /* of the longest chain of calls from it; 0 until they are checked */
    bool is_active;  /* while they are */
} subroutine;

typedef struct flow {
    lifter *l;
    VEC(frame) frames;
    VEC(subroutine) subroutines;
    map subroutine_numbers; /* by the number of the BGNSUB */
    bool is_in_subroutine;
    bool has_ended; /* the main program */
} flow;

static const char *name_of(const vec4_instr *instr)
{
    return vec4_ops[instr->op].name;
}

static void open_frame(flow *f, frame opened)
{
    context *ctx = f->l->ctx;
    if (f->frames.count >= ctx->limits.nesting)
        fail_at(ctx, f->l->b.loc, "control flow is nested past the limit 'nesting' of %u levels",
                ctx->limits.nesting);
    opened.opener = f->l->instr;
    VEC_PUSH(&ctx->scratch, &f->frames, opened);
}

/* The innermost frame, which an instruction from `first` to `last` must have opened. */
static frame *expect_frame(flow *f, vec4_op first, vec4_op last)
{
    lifter *l = f->l;
    if (f->frames.count == 0)
        fail_at(l->ctx, l->b.loc, "%s has no %s before it", name_of(l->instr),
                vec4_ops[first].name);

    frame *top = &VEC_LAST(&f->frames);
    if (top->opener->op < first || top->opener->op > last) {
        error_at(l->ctx, l->b.loc, "%s does not match the open %s", name_of(l->instr),
                 name_of(top->opener));
        note_at(l->ctx, top->opener->loc, "it is opened here");
        context_abandon(l->ctx);
    }
    return top;
}

static void expect_all_closed(const flow *f)
{
    if (f->frames.count > 0)
        fail_at(f->l->ctx, VEC_LAST(&f->frames).opener->loc, "this %s is never closed",
                name_of(VEC_LAST(&f->frames).opener));
}

static ir_value new_flag(ir_builder *b, const char *name)
{
    ir_value flag = ir_variable_ref(ir_add_local(b->function, ir_scalar_type(IR_BOOL), name));
    ir_store(b, flag, ir_bool(b, false));
    return flag;
}

static void jump(flow *f, ir_op op)
{
    lifter *l = f->l;
    const frame *innermost = NULL;
    for (uint32_t i = f->frames.count; i-- > 0;) {
        const frame *outer = &f->frames.items[i];
        bool is_loop = outer->opener->op == VEC4_BGNLOOP;
        if (!innermost && (is_loop || outer->opener->op == VEC4_SWITCH))
            innermost = outer;
        if (!innermost || (op == OP_continue && !is_loop))
            continue;
        if (innermost != outer)
            ir_store(&l->b, innermost->continues, ir_bool(&l->b, true));
        ir_jump(&l->b, innermost == outer ? op : OP_break, innermost->construct);
        return;
    }
    fail_at(l->ctx, l->b.loc, "%s is outside any loop", name_of(l->instr));
}

static void jump_if(flow *f, ir_op op, ir_value condition)
{
    ir_construct *branch = ir_begin_if(&f->l->b, condition);
    jump(f, op);
    ir_leave(&f->l->b, branch);
}

static ir_value matches_case(lifter *l, const frame *choice, const vec4_instr *label)
{
    return ir_binary(&l->b, OP_ieq, choice->selector, lift_source(l, &label->sources[0], 'i', 1));
}

/* A DEFAULT is entered unless a later label matches: had an earlier one, control would have left
 * or fallen through. */
static ir_value matches_default(lifter *l, const frame *choice)
{
    const vec4_instr *end = l->code->instrs.items + l->code->instrs.count;
    ir_value any = ir_bool(&l->b, false);
    uint32_t depth = 1;
    for (const vec4_instr *later = l->instr + 1; later < end && depth > 0; later++) {
        if (later->op == VEC4_SWITCH)
            depth++;
        else if (later->op == VEC4_ENDSWITCH)
            depth--;
        else if (later->op == VEC4_DEFAULT && depth == 1)
            fail_at(l->ctx, later->loc, "the SWITCH already has a DEFAULT");
        else if (later->op == VEC4_CASE && depth == 1)
            any = ir_binary(&l->b, OP_ior, any, matches_case(l, choice, later));
    }
    return ir_unary(&l->b, OP_inot, any);
}

static void begin_switch(flow *f)
{
    ir_builder *b = &f->l->b;
    frame choice = {.selector = lift_operand(f->l, 0, 1)};
    choice.has_entered = new_flag(b, "has_entered");
    choice.continues = new_flag(b, "continues");
    choice.construct = ir_begin_loop(b);
    choice.arm = ir_begin_if(b, ir_bool(b, false));
    open_frame(f, choice);
}

static void begin_label(flow *f)
{
    lifter *l = f->l;
    frame *choice = expect_frame(f, VEC4_SWITCH, VEC4_SWITCH);
    ir_leave(&l->b, choice->arm);
    ir_value matches =
        l->instr->op == VEC4_CASE ? matches_case(l, choice, l->instr) : matches_default(l, choice);
    ir_value enters = ir_binary(&l->b, OP_ior, ir_load(&l->b, choice->has_entered), matches);
    ir_store(&l->b, choice->has_entered, enters);
    choice->arm = ir_begin_if(&l->b, enters);
}

static void end_switch(flow *f)
{
    ir_builder *b = &f->l->b;
    frame choice = *expect_frame(f, VEC4_SWITCH, VEC4_SWITCH);
    ir_leave(b, choice.arm);
    ir_jump(b, OP_break, choice.construct);
    ir_leave(b, choice.construct);
    f->frames.count--;

    bool is_in_loop = false;
    for (uint32_t i = 0; i < f->frames.count; i++)
        is_in_loop |= f->frames.items[i].opener->op == VEC4_BGNLOOP;
    if (is_in_loop)
        jump_if(f, OP_continue, ir_load(b, choice.continues));
}

static subroutine *find_subroutine(const flow *f, const vec4_instr *call)
{
    uint32_t number = map_get(&f->subroutine_numbers, call->label);
    if (number == MAP_ABSENT)
        fail_at(f->l->ctx, call->loc, "instruction %u is not a BGNSUB", call->label);
    return &f->subroutines.items[number];
}

static void check_calls(const flow *f, subroutine *caller, uint32_t depth)
{
    const vec4_program *code = f->l->code;
    context *ctx = f->l->ctx;
    uint32_t height = 1;
    caller->is_active = true;
    for (uint32_t i = caller->start + 1; i < code->instrs.count; i++) {
        const vec4_instr *instr = &code->instrs.items[i];
        if (instr->op == VEC4_ENDSUB || instr->op == VEC4_BGNSUB)
            break;
        if (!vec4_is_call(instr->op))
            continue;

        subroutine *callee = find_subroutine(f, instr);
        if (callee->is_active)
            fail_at(ctx, instr->loc, "this CAL is recursive");
        if (callee->height == 0 && depth < ctx->limits.nesting)
            check_calls(f, callee, depth + 1);
        if (depth + MAX(callee->height, 1) > ctx->limits.nesting)
            fail_at(ctx, instr->loc, "calls are nested past the limit 'nesting' of %u levels",
                    ctx->limits.nesting);
        height = MAX(height, callee->height + 1);
    }
    caller->is_active = false;
    caller->height = height;
}

static void declare_subroutines(flow *f)
{
    lifter *l = f->l;
    for (uint32_t i = 0; i < l->code->instrs.count; i++) {
        if (l->code->instrs.items[i].op != VEC4_BGNSUB)
            continue;
        ir_function *function =
            ir_add_function(l->b.shader, arena_printf(&l->ctx->memory, "sub%u", i));
        function->loc = l->code->instrs.items[i].loc;
        *map_insert(&l->ctx->scratch, &f->subroutine_numbers, i) = f->subroutines.count;
        VEC_PUSH(&l->ctx->scratch, &f->subroutines, (subroutine){.function = function, .start = i});
    }
    for (uint32_t i = 0; i < f->subroutines.count; i++)
        check_calls(f, &f->subroutines.items[i], 0);
}

static void switch_function(flow *f)
{
    lifter *l = f->l;
    vec4_op op = l->instr->op;
    expect_all_closed(f);
    if (f->is_in_subroutine != (op == VEC4_ENDSUB))
        fail_at(l->ctx, l->b.loc,
                f->is_in_subroutine ? "%s is inside a subroutine" : "%s has no BGNSUB before it",
                name_of(l->instr));

    f->is_in_subroutine = op == VEC4_BGNSUB;
    f->has_ended |= op == VEC4_END;
    uint32_t number = map_get(&f->subroutine_numbers, (uint64_t)(l->instr - l->code->instrs.items));
    l->b = ir_build_at_end(f->is_in_subroutine ? f->subroutines.items[number].function
                                               : l->b.shader->entry);
}

/* Whether channel x of the first source is other than zero, as a float or as bits. */
static ir_value read_condition(lifter *l)
{
    ir_value x = lift_operand(l, 0, 1);
    if (ir_kind_of(x) == IR_F32)
        return ir_binary(&l->b, OP_fne, x, ir_float(&l->b, IR_F32, 0));
    return ir_binary(&l->b, OP_ine, x, ir_integer(&l->b, IR_I32, 0));
}

static void lift_control(flow *f)
{
    lifter *l = f->l;
    ir_builder *b = &l->b;
    switch (l->instr->op) {
    case VEC4_IF:
    case VEC4_UIF:
        open_frame(f, (frame){.construct = ir_begin_if(b, read_condition(l))});
        break;
    case VEC4_ELSE:
        ir_enter_else(b, expect_frame(f, VEC4_IF, VEC4_UIF)->construct);
        VEC_LAST(&f->frames).construct->middle->loc = b->loc;
        VEC_LAST(&f->frames).opener = l->instr;
        break;
    case VEC4_BGNLOOP:
        open_frame(f, (frame){.construct = ir_begin_loop(b)});
        break;
    case VEC4_ENDIF:
    case VEC4_ENDLOOP:
        ir_leave(b, l->instr->op == VEC4_ENDIF
                        ? expect_frame(f, VEC4_IF, VEC4_ELSE)->construct
                        : expect_frame(f, VEC4_BGNLOOP, VEC4_BGNLOOP)->construct);
        VEC_LAST(&f->frames).construct->end->loc = b->loc;
        f->frames.count--;
        break;
    case VEC4_BRK:
    case VEC4_CONT:
        jump(f, l->instr->op == VEC4_BRK ? OP_break : OP_continue);
        break;
    case VEC4_BREAKC:
        jump_if(f, OP_break, read_condition(l));
        break;
    case VEC4_SWITCH:
        begin_switch(f);
        break;
    case VEC4_CASE:
    case VEC4_DEFAULT:
        begin_label(f);
        break;
    case VEC4_ENDSWITCH:
        end_switch(f);
        break;
    case VEC4_CAL:
        ir_call(b, find_subroutine(f, l->instr)->function, NULL);
        break;
    case VEC4_CALLNZ: {
        ir_construct *branch = ir_begin_if(b, read_condition(l));
        ir_call(b, find_subroutine(f, l->instr)->function, NULL);
        ir_leave(b, branch);
        break;
    }
    case VEC4_RET:
        ir_return(b);
        break;
    default:
        switch_function(f);
        break;
    }
}

static bool marks_construct(vec4_op op)
{
    return vec4_ops[op].form == VEC4_FORM_CONTROL && op != VEC4_BRK && op != VEC4_BREAKC &&
           op != VEC4_CONT && op != VEC4_RET && !vec4_is_call(op);
}

/* A predicate masks the channels of a result. With no result, its channel x decides. */
static void lift_any(flow *f, const vec4_instr *instr)
{
    lifter *l = f->l;
    if (instr->predicate && marks_construct(instr->op))
        fail_at(l->ctx, instr->loc, "%s cannot have a predicate", name_of(instr));

    bool has_result = vec4_destination_count(instr->op) > 0 && instr->op != VEC4_STORE;
    ir_construct *guard =
        instr->predicate && !has_result ? ir_begin_if(&l->b, lift_predicate(l, 0)) : NULL;
    if (vec4_ops[instr->op].form == VEC4_FORM_CONTROL)
        lift_control(f);
    else
        lift_instr(l, instr);
    if (guard)
        ir_leave(&l->b, guard);
}

ir_shader *vec4_lift(context *ctx, const vec4_program *code)
{
    ir_shader *shader = ir_new_shader(ctx, code->stage);
    shader->loc = code->loc;
    shader->entry = ir_add_function(shader, "main");
    shader->entry->loc = code->loc;
    vec4_properties_to_ir(code->properties, shader);

    arena_mark mark = arena_save(&ctx->scratch);
    lifter l = {.ctx = ctx, .code = code, .b = ir_build_at_end(shader->entry)};
    flow f = {.l = &l};
    lift_declare_registers(&l);
    declare_subroutines(&f);
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const vec4_instr *instr = l.instr = &code->instrs.items[i];
        l.b.loc = instr->loc;
        VEC_PUSH(&ctx->memory, &shader->numbered_places, instr->loc);
        l.b.flags = instr->is_precise ? IR_EXACT : 0;
        if (f.has_ended && !f.is_in_subroutine && instr->op != VEC4_BGNSUB && instr->op != VEC4_END)
            fail_at(ctx, instr->loc, "only subroutines can follow END");
        lift_any(&f, instr);
    }

    expect_all_closed(&f);
    if (!f.has_ended || f.is_in_subroutine)
        fail_at(ctx, code->instrs.count > 0 ? VEC_LAST(&code->instrs).loc : code->loc,
                "the text ends without %s", f.is_in_subroutine ? "ENDSUB" : "END");
    arena_restore(&ctx->scratch, mark);
    ir_validate_declarations(shader);
#ifndef NDEBUG
    ir_validate(shader, "lifting");
#endif
    return shader;
}
