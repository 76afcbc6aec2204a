/* Replaces locals by SSA values, where all their uses are loads and stores at constant indices.
 *
 * Each vector of such a local is a cell. One sweep keeps the current value of every cell, and logs
 * each change, so that at the end of an arm the changes can be read off and undone. Control flow is
 * structured, so phis go only at the ends of ifs and at both joins of the loops that store the
 * cell. A local gets none outside its home. */
#include "pass/pass.h"
#include "pass/structure/local_uses.h"

enum {
    MAX_CELLS_OF_VARIABLE = 1 << 16,
};

#define NO_CELL UINT32_MAX

typedef struct cell {
    ir_value value; /* absent until the first store */
    const ir_variable *variable;
    const ir_type *type;
    uint32_t seen;    /* the last stamp under which it was visited */
    ir_instr *result; /* the phi that is being built for it */
} cell;

typedef struct change {
    uint32_t cell;
    ir_value value;
} change;

/* An open if or loop. */
typedef struct frame {
    uint32_t log_start;
    uint32_t saved_start;
    uint32_t first_head_phi; /* a loop's cells have a run of phis in each join */
    uint32_t first_exit_phi;
    uint32_t outer_loop;
    uint32_t cell_count;
} frame;

typedef struct promotion {
    ir_function *function;
    arena *scratch;
    const local_use *uses; /* by variable id */
    uint32_t *first_cells; /* by variable id; NO_CELL for one that stays */
    cell *cells;
    VEC(change) log;   /* values that were overwritten */
    VEC(change) saved; /* what the first arm of an if left, or the cells that a loop stores */
    VEC(frame) frames;
    uint32_t innermost_loop; /* an index into the frames */
    uint32_t stamp;
} promotion;

/* Takes the locals that can be promoted out of their list, and returns the number of cells. */
static uint32_t choose_variables(promotion *state)
{
    ir_function *function = state->function;
    uint32_t cell_count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < function->locals.count; i++) {
        ir_variable *local = function->locals.items[i];
        uint32_t vectors = local->type->vectors;
        if (state->uses[local->id].is_indirect || local->initializer ||
            local->type->holds_formula || vectors > MAX_CELLS_OF_VARIABLE ||
            cell_count > function->shader->ctx->limits.instructions) {
            function->locals.items[kept++] = local;
            state->first_cells[local->id] = NO_CELL;
        } else {
            state->first_cells[local->id] = cell_count;
            cell_count += vectors;
        }
    }
    function->locals.count = kept;
    return cell_count;
}

static bool is_promoted(const promotion *state, const ir_instr *ref)
{
    return ref->ref.mode == IR_MODE_LOCAL && ref->ref.variable &&
           state->first_cells[ref->ref.variable->id] != NO_CELL;
}

/* NO_CELL if an index is out of range. */
static uint32_t find_cell(promotion *state, const ir_instr *ref)
{
    uint32_t number = state->first_cells[ref->ref.variable->id];
    for (const ir_instr *step = ref; step->op == OP_deref; step = step->sources[0].def) {
        const ir_type *whole = step->sources[0].def->ref.type;
        uint64_t index = ir_constant_bits(step->sources[1], 0);
        if (index >= whole->length)
            return NO_CELL;
        number += ir_part_first_vector(whole, (uint32_t)index);
    }
    state->cells[number].variable = ref->ref.variable;
    state->cells[number].type = ref->ref.type;
    return number;
}

static ir_value current_value(const promotion *state, uint32_t number)
{
    const cell *place = &state->cells[number];
    if (place->value.def)
        return place->value;
    return ir_undef(state->function->shader, ir_base_kind(place->type->base), place->type->lanes);
}

static void assign(promotion *state, uint32_t number, ir_value value)
{
    if (state->frames.count > 0)
        VEC_PUSH(state->scratch, &state->log, (change){number, state->cells[number].value});
    state->cells[number].value = value;
}

/* Whether a cell's value matters where that many constructs are open. */
static bool is_alive_at(const promotion *state, uint32_t number, uint32_t depth)
{
    return state->uses[state->cells[number].variable->id].home_depth <= depth;
}

static bool is_first_visit(promotion *state, uint32_t number)
{
    bool is_first = state->cells[number].seen != state->stamp;
    state->cells[number].seen = state->stamp;
    return is_first;
}

/* Undoes the changes since the start of the innermost frame, and saves their final values. */
static void rewind_arm(promotion *state)
{
    state->stamp++;
    while (state->log.count > VEC_LAST(&state->frames).log_start) {
        change undone = VEC_POP(&state->log);
        ir_value *value = &state->cells[undone.cell].value;
        if (is_first_visit(state, undone.cell) &&
            is_alive_at(state, undone.cell, state->frames.count - 1))
            VEC_PUSH(state->scratch, &state->saved, (change){undone.cell, *value});
        *value = undone.value;
    }
}

static ir_instr *add_phi(promotion *state, ir_join *join, uint32_t number, source_loc loc)
{
    const cell *place = &state->cells[number];
    ir_kind kind = ir_base_kind(place->type->base);
    ir_instr *phi = ir_add_phi(state->function, join, kind, place->type->lanes);
    uint8_t precision = place->variable->qualifiers.precision;
    phi->loc = loc;
    phi->flags = precision == IR_PRECISION_LOW || precision == IR_PRECISION_MEDIUM ? IR_RELAXED : 0;
    return phi;
}

static frame *open_frame(promotion *state)
{
    frame opened = {
        .log_start = state->log.count,
        .saved_start = state->saved.count,
        .outer_loop = state->innermost_loop,
    };
    VEC_PUSH(state->scratch, &state->frames, opened);
    return &VEC_LAST(&state->frames);
}

static void close_if(promotion *state, ir_construct *branch)
{
    uint32_t second_arm_start = state->saved.count;
    rewind_arm(state);
    uint32_t start = VEC_POP(&state->frames).saved_start;

    state->stamp++;
    for (uint32_t i = start; i < state->saved.count; i++) {
        change left = state->saved.items[i];
        cell *place = &state->cells[left.cell];
        if (is_first_visit(state, left.cell)) {
            place->result = add_phi(state, &branch->exit, left.cell, branch->begin->loc);
            ir_set_edge_value(branch->middle, place->result, current_value(state, left.cell));
            ir_set_edge_value(branch->end, place->result, current_value(state, left.cell));
            assign(state, left.cell, ir_result(place->result));
        }
        ir_instr *edge = i < second_arm_start ? branch->middle : branch->end;
        ir_set_edge_value(edge, place->result, left.value);
    }
    state->saved.count = start;
}

static void carry_cells(promotion *state, ir_instr *edge)
{
    const frame *loop = &state->frames.items[state->innermost_loop];
    uint32_t first_phi = edge->op == OP_break ? loop->first_exit_phi : loop->first_head_phi;
    for (uint32_t i = 0; i < loop->cell_count; i++) {
        uint32_t number = state->saved.items[loop->saved_start + i].cell;
        edge->sources[first_phi + i] = current_value(state, number);
    }
}

static void open_loop(promotion *state, ir_construct *construct)
{
    frame *loop = open_frame(state);
    loop->first_head_phi = construct->head.phis.count;
    loop->first_exit_phi = construct->exit.phis.count;
    state->innermost_loop = state->frames.count - 1;

    state->stamp++;
    for (const ir_instr *instr = construct->begin; instr != construct->end; instr = instr->next) {
        if (instr->op != OP_store || !is_promoted(state, instr->sources[0].def))
            continue;
        uint32_t number = find_cell(state, instr->sources[0].def);
        if (number == NO_CELL || !is_first_visit(state, number) ||
            !is_alive_at(state, number, state->innermost_loop))
            continue;

        ir_instr *head = add_phi(state, &construct->head, number, construct->begin->loc);
        ir_instr *exit = add_phi(state, &construct->exit, number, construct->begin->loc);
        ir_set_edge_value(construct->begin, head, current_value(state, number));
        assign(state, number, ir_result(head));
        VEC_PUSH(state->scratch, &state->saved, (change){number, ir_result(exit)});
        loop->cell_count++;
    }
}

static void close_loop(promotion *state, ir_instr *end)
{
    carry_cells(state, end);
    rewind_arm(state);
    frame loop = VEC_POP(&state->frames);
    state->innermost_loop = loop.outer_loop;

    for (uint32_t i = 0; i < loop.cell_count; i++) {
        change exit = state->saved.items[loop.saved_start + i];
        assign(state, exit.cell, exit.value);
    }
    state->saved.count = loop.saved_start;
}

static void promote_load(promotion *state, ir_builder *b, ir_instr *load)
{
    uint32_t number = find_cell(state, load->sources[0].def);
    ir_rewrite_to(b, load,
                  number == NO_CELL ? ir_undef(b->shader, load->kind, load->lanes)
                                    : current_value(state, number));
}

static void promote_store(promotion *state, ir_builder *b, ir_instr *store)
{
    uint32_t number = find_cell(state, store->sources[0].def);
    ir_value value = store->sources[1];
    if (number != NO_CELL && store->immediate != ir_lane_mask(value.lanes)) {
        ir_value old = current_value(state, number);
        ir_value lanes[IR_MAX_LANES];
        for (unsigned i = 0; i < value.lanes; i++)
            lanes[i] = ir_lane(store->immediate & BIT(i) ? value : old, i);
        value = ir_vec(b, lanes, value.lanes);
    }
    if (number != NO_CELL)
        assign(state, number, value);
    ir_remove(b->function, store);
}

static bool promote_instr(ir_builder *b, ir_instr *instr, void *data)
{
    promotion *state = data;
    switch (instr->op) {
    case OP_load:
        if (is_promoted(state, instr->sources[0].def))
            promote_load(state, b, instr);
        break;
    case OP_store:
        if (is_promoted(state, instr->sources[0].def))
            promote_store(state, b, instr);
        break;
    case OP_deref:
        /* Out of the list, it still says all that its uses need. */
        if (is_promoted(state, instr)) {
            ir_remove(b->function, instr);
            instr->op = OP_deref;
        }
        break;
    case OP_if:
        open_frame(state);
        break;
    case OP_else:
        rewind_arm(state);
        break;
    case OP_end_if:
        close_if(state, instr->construct);
        break;
    case OP_loop:
        open_loop(state, instr->construct);
        break;
    case OP_break:
    case OP_continue:
        carry_cells(state, instr);
        break;
    case OP_end_loop:
        close_loop(state, instr);
        break;
    default:
        break;
    }
    return false;
}

static bool promote_function(ir_function *function, pass_args args)
{
    (void)args;
    uint32_t local_count = function->locals.count;
    if (local_count == 0)
        return false;

    promotion state = {.function = function, .scratch = &function->shader->ctx->scratch};
    state.first_cells = ARENA_ARRAY(state.scratch, uint32_t, function->shader->variable_count);
    state.uses = find_local_uses(function);
    uint32_t cell_count = choose_variables(&state);
    if (function->locals.count == local_count)
        return false;

    state.cells = ARENA_ARRAY(state.scratch, cell, cell_count);
    ir_rewrite_function(function, promote_instr, &state);
    return true;
}

bool variables_to_ssa(ir_shader *shader, pass_args args)
{
    return for_each_function(shader, promote_function, args);
}
