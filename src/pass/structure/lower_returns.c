/* Removes returns. The body goes into a loop that runs once, and each return breaks out of it,
 * by way of a flag where other loops lie between. dissolve_loops later makes ifs of that loop. */
#include "pass/pass.h"

typedef struct open_loop {
    ir_construct *construct;
    bool is_returned_from;
} open_loop;

typedef struct lowering {
    ir_function *function;
    VEC(open_loop) loops; /* the first is the one around the body */
    ir_variable *has_returned;
} lowering;

static bool has_return(ir_function *function)
{
    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_return)
            return true;
    }
    return false;
}

static ir_construct *wrap_body(ir_function *function)
{
    ir_instr *first = function->begin.next;
    ir_instr *last = function->end.previous;
    ir_builder b = ir_build_at_end(function);
    ir_construct *loop = ir_begin_loop(&b);
    ir_move_before(ir_jump(&b, OP_break, loop), first, last);
    return loop;
}

static ir_value returned_flag(lowering *state)
{
    if (!state->has_returned) {
        ir_function *function = state->function;
        state->has_returned = ir_add_local(function, ir_scalar_type(IR_BOOL), "has_returned");
        ir_builder b = ir_build_before(function, function->begin.next);
        ir_store(&b, ir_variable_ref(state->has_returned), ir_bool(&b, false));
    }
    return ir_variable_ref(state->has_returned);
}

static void leave_innermost_loop(lowering *state, ir_builder *b)
{
    open_loop *loop = &VEC_LAST(&state->loops);
    loop->is_returned_from = true;
    ir_jump(b, OP_break, loop->construct);
}

static void lower_return(lowering *state, ir_instr *instr)
{
    ir_builder b = ir_build_before(state->function, instr);
    if (state->loops.count > 1)
        ir_store(&b, returned_flag(state), ir_bool(&b, true));
    leave_innermost_loop(state, &b);
    ir_remove(state->function, instr);
}

static void close_loop(lowering *state, const ir_instr *end)
{
    if (!VEC_POP(&state->loops).is_returned_from || state->loops.count == 0)
        return;
    ir_builder b = ir_build_before(state->function, end->next);
    ir_begin_if(&b, ir_load(&b, returned_flag(state)));
    leave_innermost_loop(state, &b);
}

static bool lower_function(ir_function *function, pass_args args)
{
    (void)args;
    bool ends_in_return = function->end.previous->op == OP_return;
    if (ends_in_return)
        ir_remove(function, function->end.previous);
    if (!has_return(function))
        return ends_in_return;

    lowering state = {.function = function};
    for (ir_instr *instr = wrap_body(function)->begin; instr->op != OP_end; instr = instr->next) {
        if (instr->op == OP_loop)
            VEC_PUSH(&function->shader->ctx->scratch, &state.loops,
                     (open_loop){instr->construct, false});
        else if (instr->op == OP_end_loop)
            close_loop(&state, instr);
        else if (instr->op == OP_return)
            lower_return(&state, instr);
    }
    return true;
}

bool lower_returns(ir_shader *shader, pass_args args)
{
    return shader->has_made[OP_return] && for_each_function(shader, lower_function, args);
}
