/* Makes room for all that a shader computes, and finds out what it does. */
#include "run/ir/state.h"

static storage new_storage(const interpreter *self, uint32_t count, bool is_common)
{
    size_t words = array_bytes(count, is_common ? 1 : self->capacity);
    return (storage){ARENA_ARRAY(&self->ctx->memory, uint64_t, words), count,
                     is_common ? 0 : count};
}

static bool is_common_to_group(ir_stage stage, ir_mode mode)
{
    if (mode == IR_MODE_INPUT)
        return stage != IR_STAGE_VERTEX && stage != IR_STAGE_FRAGMENT;
    if (mode == IR_MODE_OUTPUT)
        return stage == IR_STAGE_TESS_CONTROL;
    return mode != IR_MODE_GLOBAL && mode != IR_MODE_LOCAL;
}

static void add_variables(interpreter *self, const ir_variable_list *variables)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        const ir_type *type = variable->type;
        variable_state *state = &self->variables[variable->id];
        state->variable = variable;
        state->reference = (uint64_t)variable->id << REFERENCE_VARIABLE_SHIFT;
        state->is_in_bytes = variable->mode == IR_MODE_UNIFORM_BLOCK ||
                             variable->mode == IR_MODE_BUFFER ||
                             variable->mode == IR_MODE_PUSH_CONSTANT ||
                             ir_type_without_arrays(type)->base == IR_ATOMIC_COUNTER;
        if (state->is_in_bytes && ir_type_without_arrays(type)->is_block &&
            count_array_leaves(type) > MAX_BLOCKS)
            fail_at(self->ctx, NO_LOC, "the interpreter holds at most %u blocks in an array",
                    MAX_BLOCKS);

        if (variable->mode == IR_MODE_SYSTEM) {
            uint64_t *lanes = interpreter_system(self, variable->qualifiers.builtin, 0);
            state->memory = (storage){lanes, IR_MAX_LANES, IR_MAX_LANES};
        } else if (!state->is_in_bytes) {
            bool is_common = is_common_to_group(self->shader->stage, variable->mode);
            state->memory = new_storage(self, type->scalars, is_common);
            if (is_common && variable->initializer)
                memcpy(state->memory.lanes, variable->initializer,
                       type->scalars * sizeof(uint64_t));
        }
    }
}

slot_space slot_space_of(const ir_instr *instr)
{
    switch (instr->op) {
    case OP_load_input:
        return SLOTS_INPUT;
    case OP_load_uniform:
        return SLOTS_UNIFORM;
    case OP_store_output:
        return SLOTS_OUTPUT;
    case OP_load_scratch:
    case OP_store_scratch:
        return SLOTS_SCRATCH;
    default:
        return SLOT_SPACE_COUNT;
    }
}

static bool has_outside_effect(const ir_instr *instr)
{
    if (instr->op == OP_store || instr->op == OP_copy)
        return instr->sources[0].def->ref.mode == IR_MODE_BUFFER;
    return instr->op == OP_atomic || instr->op == OP_image_store || instr->op == OP_image_atomic;
}

static void survey(interpreter *self, const ir_instr *instr)
{
    shader_traits *traits = &self->traits;
    traits->looks_at_neighbours |= ir_has(instr, IR_OP_QUAD);
    traits->has_effects |= has_outside_effect(instr);
    traits->tells_invocations_apart |=
        instr->op == OP_load_system || (instr->op >= OP_clock && instr->op <= OP_exclusive_scan) ||
        (instr->op == OP_image_load && instr->texture.shape.dimension == IR_DIM_SUBPASS);

    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *def = instr->sources[i].def;
        if (def->op == OP_variable) {
            self->variables[def->ref.variable->id].is_mentioned = true;
            traits->tells_invocations_apart |= def->ref.mode == IR_MODE_SYSTEM;
        }
    }

    slot_space space = slot_space_of(instr);
    if (space != SLOT_SPACE_COUNT) {
        uint32_t end = (instr->io.slot + MAX(instr->io.slot_count, 1)) * IR_MAX_LANES;
        self->slots[space].count = MAX(self->slots[space].count, end);
    }
}

static void add_value(const interpreter *self, const frame *owner, const ir_instr *instr)
{
    if (instr->kind != IR_NO_VALUE) {
        size_t words = (size_t)MAX(instr->lanes, 1) * self->capacity;
        owner->rows[instr->id] = ARENA_ARRAY(&self->ctx->memory, uint64_t, words);
    }
}

/* Returns the most phis that one join has. */
static uint32_t add_frame(interpreter *self, frame *added, const ir_function *function)
{
    *added = (frame){function, ARENA_ARRAY(&self->ctx->memory, uint64_t *, function->id_count)};
    add_variables(self, &function->locals);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        add_value(self, added, function->parameters.items[i]);

    uint32_t most_phis = 0;
    IR_FOR_EACH(instr, function) {
        add_value(self, added, instr);
        survey(self, instr);
        const ir_join *join = ir_join_after(instr);
        for (uint32_t i = 0; join && i < join->phis.count; i++)
            add_value(self, added, join->phis.items[i]);
        most_phis = MAX(most_phis, join ? join->phis.count : 0);
    }
    return most_phis;
}

interpreter *interpreter_new(context *ctx, const ir_shader *shader, uint32_t capacity)
{
    if (capacity > INTERPRETER_MAX_INVOCATIONS) {
        fail_at(ctx, NO_LOC,
                "the %s shader needs %u invocations in a group; the interpreter runs %u",
                ir_stage_name(shader->stage), capacity, INTERPRETER_MAX_INVOCATIONS);
    }
    if (shader->variable_count > MAX_VARIABLES)
        fail_at(ctx, NO_LOC, "the interpreter holds at most %u variables", MAX_VARIABLES);

    arena *memory = &ctx->memory;
    interpreter *self = ARENA_NEW(memory, interpreter);
    self->ctx = ctx;
    self->shader = shader;
    self->capacity = capacity;
    self->active = ARENA_ARRAY(memory, uint16_t, capacity);
    self->states = ARENA_ARRAY(memory, invocation_state, capacity);
    self->system = ARENA_ARRAY(memory, uint64_t, IR_BUILTIN_COUNT * IR_MAX_LANES * capacity);
    self->variables = ARENA_ARRAY(memory, variable_state, shader->variable_count);
    add_variables(self, &shader->variables);

    uint32_t most_phis = 0;
    self->frames = ARENA_ARRAY(memory, frame, shader->functions.count);
    for (uint32_t i = 0; i < shader->functions.count; i++) {
        const ir_function *function = shader->functions.items[i];
        *map_insert(memory, &self->frame_numbers, pointer_key(function)) = i;
        uint32_t phis = add_frame(self, &self->frames[i], function);
        most_phis = MAX(most_phis, phis);
    }
    self->phi_values = ARENA_ARRAY(memory, uint64_t, most_phis * IR_MAX_LANES);

    for (slot_space space = 0; space < SLOT_SPACE_COUNT; space++)
        self->slots[space] = new_storage(self, self->slots[space].count, space == SLOTS_UNIFORM);
    return self;
}

shader_traits interpreter_traits(const interpreter *self)
{
    return self->traits;
}

bool interpreter_mentions(const interpreter *self, const ir_variable *variable)
{
    return self->variables[variable->id].is_mentioned;
}

uint64_t *interpreter_variable(const interpreter *self, const ir_variable *variable,
                               uint32_t invocation)
{
    storage memory = self->variables[variable->id].memory;
    return memory.lanes ? storage_lanes(memory, invocation) : NULL;
}

uint64_t *interpreter_system(const interpreter *self, ir_builtin builtin, uint32_t invocation)
{
    return self->system + ((size_t)builtin * self->capacity + invocation) * IR_MAX_LANES;
}

uint64_t *interpreter_slot(const interpreter *self, slot_space space, uint32_t slot,
                           uint32_t invocation)
{
    storage memory = self->slots[space];
    if (slot >= memory.count / IR_MAX_LANES)
        return NULL;
    return storage_lanes(memory, invocation) + slot * IR_MAX_LANES;
}

void interpreter_bind(interpreter *self, const ir_variable *variable, const byte_range *ranges,
                      uint32_t count)
{
    self->variables[variable->id].ranges = ranges;
    self->variables[variable->id].range_count = count;
}
