/* The rules that tie instructions together: the list, scopes, constructs, joins and calls. One walk
 * keeps the values that are in scope in a table by id, and takes them out when their arm or loop
 * ends. */
#include "ir/validate.h"

#include "ir/analysis.h"
#include "ir/text.h"

typedef struct open_construct {
    const ir_construct *construct;
    const ir_construct *innermost_loop;
    uint32_t first_value; /* on the stack of values in scope */
    uint32_t head_edges;  /* seen so far */
    uint32_t exit_edges;
    uint32_t loop_place; /* where the innermost loop is on this stack */
    bool has_else;
} open_construct;

typedef struct id_state {
    const ir_instr *owner;
    bool is_in_scope;
} id_state;

typedef struct function_state {
    VEC(const ir_instr *) calls;
    uint32_t call_depth; /* 0 until it is known */
    bool is_being_called;
} function_state;

typedef struct validator {
    ir_shader *shader;
    context *ctx;
    const char *after_pass;
    const ir_variable **variables; /* by id: those in scope */
    map constants;
    map function_numbers;
    function_state *functions;

    const ir_function *function;
    id_state *ids;
    VEC(uint32_t) values_in_scope;
    VEC(open_construct) open;
} validator;

_Noreturn static void reject(validator *v, source_loc loc, const char *subject, const char *fault)
{
    if (v->after_pass)
        fail_at(v->ctx, loc, "internal error: after %s, '%s' %s", v->after_pass, subject, fault);
    fail_at(v->ctx, loc, "'%s' %s", subject, fault);
}

_Noreturn static void reject_instr(validator *v, const ir_instr *instr, const char *fault)
{
    buffer line = {.memory = &v->ctx->memory};
    if (v->after_pass)
        ir_print_instr(v->shader, instr, &line);
    reject(v, instr->loc ? instr->loc : v->function->loc,
           line.bytes.count > 0 ? buffer_string(&line) : ir_ops[instr->op].name, fault);
}

static void require(validator *v, const ir_instr *instr, bool condition, const char *fault)
{
    if (!condition)
        reject_instr(v, instr, fault);
}

static void declare_variables(validator *v, const ir_variable_list *list, bool are_local)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const ir_variable *variable = list->items[i];
        ir_ref ref = variable->ref.ref;
        const char *fault = NULL;
        if (variable->id >= v->shader->variable_count || v->variables[variable->id])
            fault = "is a variable without an id of its own";
        else if ((variable->mode == IR_MODE_LOCAL) != are_local)
            fault = "is in the wrong list of variables for its mode";
        else if (ref.variable != variable || ref.type != variable->type ||
                 ref.mode != variable->mode)
            fault = "is a variable that disagrees with its reference";
        if (fault)
            reject(v, variable->loc, variable->name, fault);
        v->variables[variable->id] = variable;
    }
}

static void claim_id(validator *v, const ir_instr *instr)
{
    require(v, instr, instr->id > 0 && instr->id < v->function->id_count, "has an id out of range");
    require(v, instr, !v->ids[instr->id].owner, "shares its id with another instruction");
    v->ids[instr->id].owner = instr;
}

static void bring_into_scope(validator *v, const ir_instr *instr)
{
    v->ids[instr->id].is_in_scope = true;
    VEC_PUSH(&v->ctx->scratch, &v->values_in_scope, instr->id);
}

static void close_scope(validator *v, uint32_t first_value)
{
    while (v->values_in_scope.count > first_value)
        v->ids[VEC_POP(&v->values_in_scope)].is_in_scope = false;
}

static bool is_seen(const validator *v, const ir_instr *instr)
{
    return instr->id < v->function->id_count && v->ids[instr->id].owner == instr;
}

static const char *source_fault(const validator *v, ir_value source)
{
    const ir_instr *def = source.def;
    if (!def)
        return "lacks a source";

    switch (def->op) {
    case OP_alias:
    case OP_removed:
        return "uses a value that was removed or replaced";
    case OP_constant:
        if (map_get(&v->constants, pointer_key(def)) == MAP_ABSENT)
            return "uses a constant of another shader";
        break;
    case OP_undef:
        break;
    case OP_variable:
        if (def->ref.variable->id >= v->shader->variable_count ||
            v->variables[def->ref.variable->id] != def->ref.variable)
            return "uses a variable that is not declared here";
        break;
    default:
        if (!is_seen(v, def) || !v->ids[def->id].is_in_scope)
            return "uses a value that is not in scope";
    }

    if (source.lanes == 0 || source.lanes > (def->kind == IR_REF ? 1 : IR_MAX_LANES))
        return "has a source with a wrong number of lanes";
    for (unsigned lane = 0; lane < source.lanes; lane++) {
        if (ir_def_lane(source, lane) >= def->lanes)
            return "reads a lane that its source does not have";
    }
    return source.swizzle >> 2 * source.lanes ? "has a swizzle with stray bits" : NULL;
}

static void define_phis(validator *v, const ir_instr *marker, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.items[i];
        require(v, marker, phi->op == OP_phi && phi->phi.join == join && phi->phi.index == i,
                "has a phi that does not know its place");
        require(v, marker, phi->kind > IR_NO_VALUE && phi->kind < IR_REF && phi->lanes > 0,
                "has a phi that is no scalar or vector");
        claim_id(v, phi);
        bring_into_scope(v, phi);
    }
}

/* The join must list just the edges that the walk has counted. */
static void check_join(validator *v, const ir_instr *end, const ir_join *join, uint32_t edge_count)
{
    require(v, end, join->edges.count == edge_count, "has a join that miscounts its edges");
    for (uint32_t i = 0; i < edge_count; i++) {
        const ir_instr *edge = join->edges.items[i];
        require(v, end,
                is_seen(v, edge) && ir_has(edge, IR_OP_EDGE) && ir_edge_join(edge) == join &&
                    !v->ids[edge->id].is_in_scope,
                "has a join that lists a stray edge");
        v->ids[edge->id].is_in_scope = true; /* an edge has no value, so this marks it as listed */
    }
}

static void enter_construct(validator *v, const ir_instr *begin)
{
    const ir_construct *construct = begin->construct;
    require(v, begin, construct->begin == begin, "is not the beginning of its construct");

    open_construct opened = {.construct = construct, .first_value = v->values_in_scope.count};
    if (begin->op == OP_loop) {
        require(v, begin, !construct->middle, "has an else");
        opened.innermost_loop = construct;
        opened.loop_place = v->open.count;
        opened.head_edges = 1;
        define_phis(v, begin, &construct->head);
    } else if (v->open.count > 0) {
        opened.innermost_loop = VEC_LAST(&v->open).innermost_loop;
        opened.loop_place = VEC_LAST(&v->open).loop_place;
    }
    VEC_PUSH(&v->ctx->scratch, &v->open, opened);
}

static void leave_construct(validator *v, const ir_instr *end, open_construct open)
{
    const ir_construct *construct = open.construct;
    bool is_loop = end->op == OP_end_loop;
    require(v, end, construct->end == end && construct->begin->op == (is_loop ? OP_loop : OP_if),
            "is not the end of its construct");
    require(v, end, is_loop || open.has_else, "has no else");
    check_join(v, end, &construct->head, is_loop ? open.head_edges + 1 : 0);
    check_join(v, end, &construct->exit, is_loop ? open.exit_edges : 2);
    define_phis(v, end, &construct->exit);
}

static void follow_control(validator *v, const ir_instr *instr)
{
    if (instr->op == OP_if || instr->op == OP_loop) {
        enter_construct(v, instr);
        return;
    }

    require(v, instr, v->open.count > 0, "is outside any construct");
    open_construct *open = &VEC_LAST(&v->open);
    if (ir_has(instr, IR_OP_JUMPS)) {
        require(v, instr, instr->construct == open->innermost_loop, "is not of the innermost loop");
        open_construct *loop = &v->open.items[open->loop_place];
        (*(instr->op == OP_break ? &loop->exit_edges : &loop->head_edges))++;
        return;
    }

    require(v, instr, instr->construct == open->construct, "is not of the innermost construct");
    close_scope(v, open->first_value);
    if (instr->op == OP_else) {
        require(v, instr, open->construct->middle == instr, "is not the else of its construct");
        open->has_else = true;
    } else {
        leave_construct(v, instr, VEC_POP(&v->open));
    }
}

static function_state *find_function(const validator *v, const ir_function *function)
{
    uint32_t number = map_get(&v->function_numbers, pointer_key(function));
    return number == MAP_ABSENT ? NULL : &v->functions[number];
}

static void check_instr(validator *v, const ir_instr *instr)
{
    ir_payload payload = ir_ops[instr->op].payload;
    require(v, instr, instr->previous->next == instr && instr->next->previous == instr,
            "is not linked to its neighbours");
    require(v, instr, ir_op_stands_in_list((ir_op)instr->op), "cannot stand in the list");
    require(v, instr, payload != IR_PAYLOAD_CONSTRUCT || instr->construct, "has no construct");
    claim_id(v, instr);

    if (instr->op == OP_call) {
        require(v, instr, find_function(v, instr->callee), "calls no function of this shader");
        VEC_PUSH(&v->ctx->scratch, &find_function(v, v->function)->calls, instr);
    }
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const char *fault = source_fault(v, instr->sources[i]);
        require(v, instr, !fault, fault);
    }
    const char *fault = ir_find_fault(v->shader, instr);
    if (!fault && !v->after_pass)
        fault = ir_find_misuse(v->shader, instr);
    require(v, instr, !fault, fault);

    if (payload == IR_PAYLOAD_CONSTRUCT)
        follow_control(v, instr);
    else if (instr->kind != IR_NO_VALUE)
        bring_into_scope(v, instr);
}

static void check_function(validator *v, ir_function *function)
{
    if (function->shader != v->shader)
        reject(v, function->loc, function->name, "belongs to another shader");
    v->function = function;
    v->ids = ARENA_ARRAY(&v->ctx->scratch, id_state, function->id_count);
    declare_variables(v, &function->locals, true);

    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const ir_instr *parameter = function->parameters.items[i];
        require(v, parameter, parameter->op == OP_parameter, "stands among the parameters");
        claim_id(v, parameter);
        bring_into_scope(v, parameter);
    }
    IR_FOR_EACH(instr, function)
        check_instr(v, instr);
    if (v->open.count > 0)
        reject_instr(v, VEC_LAST(&v->open).construct->begin, "has no end");

    const char *stale = ir_find_stale_analysis(function);
    if (stale)
        reject(v, function->loc, stale, "was declared kept, and is out of date");

    close_scope(v, 0);
    for (uint32_t i = 0; i < function->locals.count; i++)
        v->variables[function->locals.items[i]->id] = NULL;
}

/* How many functions are active at most while this one is, itself included. */
static uint32_t measure_calls(validator *v, const ir_function *function, uint32_t callers)
{
    function_state *state = find_function(v, function);
    if (state->is_being_called)
        reject(v, function->loc, function->name, "is recursive");
    if (callers + state->call_depth > v->ctx->limits.nesting + 1)
        fail_at(v->ctx, function->loc, "calls nest past the limit 'nesting' of %u levels",
                v->ctx->limits.nesting);
    if (state->call_depth > 0)
        return state->call_depth;

    uint32_t deepest = 0;
    state->is_being_called = true;
    for (uint32_t i = 0; i < state->calls.count; i++) {
        uint32_t depth = measure_calls(v, state->calls.items[i]->callee, callers + 1);
        deepest = MAX(deepest, depth);
    }
    state->is_being_called = false;
    state->call_depth = deepest + 1;
    return state->call_depth;
}

void ir_validate(ir_shader *shader, const char *after_pass)
{
    arena *scratch = &shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    validator v = {
        .shader = shader,
        .ctx = shader->ctx,
        .after_pass = after_pass,
        .variables = ARENA_ARRAY(scratch, const ir_variable *, shader->variable_count),
        .functions = ARENA_ARRAY(scratch, function_state, shader->functions.count),
    };
    for (uint32_t i = 0; i < shader->constants.count; i++)
        *map_insert(scratch, &v.constants, pointer_key(shader->constants.items[i])) = i;
    for (uint32_t i = 0; i < shader->functions.count; i++)
        *map_insert(scratch, &v.function_numbers, pointer_key(shader->functions.items[i])) = i;

    const ir_function *entry = shader->entry;
    if (entry && (!find_function(&v, entry) || entry->parameters.count > 0))
        reject(&v, entry->loc, entry->name, "must be a function of the shader with no parameters");

    declare_variables(&v, &shader->variables, false);
    for (uint32_t i = 0; i < shader->functions.count; i++)
        check_function(&v, shader->functions.items[i]);
    for (uint32_t i = 0; i < shader->functions.count; i++)
        measure_calls(&v, shader->functions.items[i], 0);
    if (!after_pass)
        ir_validate_declarations(shader);
    arena_restore(scratch, mark);
}
