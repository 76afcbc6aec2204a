#include "run/ir/ir_machine.h"

#include "ir/usage.h"
#include "run/ir/stages.h"

static uint32_t local_size(const ir_shader *shader, unsigned axis)
{
    return MAX(shader->properties[IR_PROPERTY_LOCAL_SIZE_X + axis], 1);
}

static uint32_t group_capacity(const ir_shader *shader)
{
    switch (shader->stage) {
    case IR_STAGE_TESS_CONTROL:
        return MAX(shader->properties[IR_PROPERTY_OUTPUT_VERTICES], 1);
    case IR_STAGE_GEOMETRY:
        return 1;
    case IR_STAGE_COMPUTE:
        return (uint32_t)MIN(array_bytes(array_bytes(local_size(shader, 0), local_size(shader, 1)),
                                         local_size(shader, 2)),
                             UINT32_MAX);
    default:
        return GROUP_SIZE;
    }
}

static void number_subgroups(const stage_unit *unit, uint32_t capacity)
{
    for (uint32_t i = 0; i < capacity; i++) {
        uint32_t own = BIT(i % INTERPRETER_SUBGROUP_SIZE);
        set_system(unit, IR_BUILTIN_SUBGROUP_COUNT, i,
                   (capacity - 1) / INTERPRETER_SUBGROUP_SIZE + 1);
        set_system(unit, IR_BUILTIN_SUBGROUP_ID, i, i / INTERPRETER_SUBGROUP_SIZE);
        set_system(unit, IR_BUILTIN_SUBGROUP_SIZE, i, INTERPRETER_SUBGROUP_SIZE);
        set_system(unit, IR_BUILTIN_SUBGROUP_INVOCATION, i, lowest_bit(own));
        set_system(unit, IR_BUILTIN_SUBGROUP_EQ_MASK, i, own);
        set_system(unit, IR_BUILTIN_SUBGROUP_LT_MASK, i, own - 1);
        set_system(unit, IR_BUILTIN_SUBGROUP_LE_MASK, i, own | (own - 1));
        set_system(unit, IR_BUILTIN_SUBGROUP_GT_MASK, i, ~(own | (own - 1)));
        set_system(unit, IR_BUILTIN_SUBGROUP_GE_MASK, i, ~(own - 1));
    }
}

static void lay_out_record(arena *memory, stage_unit *unit)
{
    const ir_shader *shader = unit->shader;
    unit->record_offsets = ARENA_ARRAY(memory, uint32_t, shader->variable_count);
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (variable->mode != IR_MODE_OUTPUT)
            continue;

        const ir_type *type = ir_vertex_type(shader, variable);
        uint32_t first = unit->record_size;
        unit->record_offsets[variable->id] = first;
        unit->record_size += type->scalars;
        unit->builtins[variable->qualifiers.builtin] = (scalar_span){first, type->scalars};
        for (uint32_t k = 0; type->base == IR_STRUCT && k < type->length; k++) {
            const ir_member *member = &type->members[k];
            unit->builtins[member->qualifiers.builtin] =
                (scalar_span){first + member->first_scalar, member->type->scalars};
        }
    }
}

static void connect(ir_machine *self, const stage_unit *producer, stage_unit *consumer)
{
    for (uint32_t i = 0; i < self->linked->varyings.count; i++) {
        program_symbol *symbol = &self->linked->varyings.items[i];
        const symbol_place *from = varying_place(symbol, producer->shader->stage, IR_MODE_OUTPUT);
        const symbol_place *to = varying_place(symbol, consumer->shader->stage, IR_MODE_INPUT);
        if (!from || !to || !interpreter_mentions(consumer->code, to->variable))
            continue;

        uint32_t first = producer->record_offsets[from->variable->id] + from->first_scalar;
        uint32_t flags = symbol->flags | to->variable->qualifiers.flags;
        bool is_float = ir_type_without_arrays(symbol->type)->base == IR_FLOAT;
        VEC_PUSH(&self->ctx->memory, &consumer->inputs,
                 (connection){{first, symbol->type->scalars},
                              to->variable,
                              to->first_scalar,
                              flags,
                              is_float && !(flags & IR_FLAT)});
    }
}

static machine *load(context *ctx, const program *linked, const target_output *output,
                     const target_options *options, void *capture)
{
    (void)output;
    (void)capture;
    ir_machine *self = ARENA_NEW(&ctx->memory, ir_machine);
    self->ctx = ctx;
    self->linked = linked;
    self->key = &options->key;

    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        stage_unit *unit = &self->stages[stage];
        unit->shader = linked->stages[stage];
        if (!unit->shader)
            continue;

        unit->code = interpreter_new(ctx, unit->shader, group_capacity(unit->shader));
        number_subgroups(unit, group_capacity(unit->shader));
        lay_out_record(&ctx->memory, unit);
        if (self->last_vertex_stage)
            connect(self, self->last_vertex_stage, unit);
        if (stage < IR_STAGE_FRAGMENT)
            self->last_vertex_stage = unit;
    }
    return self;
}

static void bind_stage(const ir_machine *self, const stage_unit *unit)
{
    const program *linked = self->linked;
    ir_stage stage = unit->shader->stage;
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        const ir_variable *variable = symbol->places[stage].variable;
        if (!variable || variable->mode != IR_MODE_UNIFORM)
            continue;

        uint64_t *lanes = interpreter_variable(unit->code, variable, 0);
        uint32_t binding = variable->qualifiers.layouts[IR_LAYOUT_BINDING];
        uint32_t first = symbol->places[stage].first_scalar;
        uint32_t count = MIN(symbol->type->scalars, variable->type->scalars - first);
        if (lanes)
            memcpy(lanes + first, self->call->uniforms[i], count * sizeof *lanes);
        else if (binding < BUFFER_BINDINGS)
            interpreter_bind(unit->code, variable, &self->call->counter_buffers[binding], 1);
    }

    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const ir_variable *variable = linked->blocks.items[i].variables[stage];
        if (variable)
            interpreter_bind(unit->code, variable, self->call->blocks[i],
                             count_array_leaves(variable->type));
    }
}

void begin_call(ir_machine *self, const draw_call *call)
{
    self->call = call;
    self->host = (interpreter_host){.textures = call->textures, .images = call->images};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (self->stages[stage].shader)
            bind_stage(self, &self->stages[stage]);
    }
}

static void run_workgroup(ir_machine *self, const uint32_t groups[3], const uint32_t group[3])
{
    const stage_unit *unit = &self->stages[IR_STAGE_COMPUTE];
    uint32_t count = group_capacity(unit->shader);
    for (uint32_t i = 0; i < count; i++) {
        set_system(unit, IR_BUILTIN_LOCAL_INDEX, i, i);
        for (uint32_t axis = 0, rest = i; axis < 3; axis++) {
            uint32_t size = local_size(unit->shader, axis);
            interpreter_system(unit->code, IR_BUILTIN_WORKGROUP_COUNT, i)[axis] = groups[axis];
            interpreter_system(unit->code, IR_BUILTIN_WORKGROUP_SIZE, i)[axis] = size;
            interpreter_system(unit->code, IR_BUILTIN_WORKGROUP_ID, i)[axis] = group[axis];
            interpreter_system(unit->code, IR_BUILTIN_LOCAL_ID, i)[axis] = rest % size;
            interpreter_system(unit->code, IR_BUILTIN_GLOBAL_ID, i)[axis] =
                group[axis] * size + rest % size;
            rest /= size;
        }
    }
    run_stage(self, unit, count, NULL);
}

static void dispatch(machine *opaque, const draw_call *call, const uint32_t groups[3])
{
    begin_call(opaque, call);
    for (uint32_t z = 0; z < groups[2]; z++) {
        for (uint32_t y = 0; y < groups[1]; y++) {
            for (uint32_t x = 0; x < groups[0]; x++)
                run_workgroup(opaque, groups, (uint32_t[]){x, y, z});
        }
    }
}

static const uint64_t *read_output(machine *opaque, const raster_vertex *vertex,
                                   const ir_variable *variable)
{
    const ir_machine *self = opaque;
    const uint64_t *record = vertex->outputs;
    return record + self->last_vertex_stage->record_offsets[variable->id];
}

const machine_class ir_machine_class = {
    .prefix = "ir",
    .load = load,
    .shade_vertices = ir_shade_vertices,
    .shade_quads = ir_shade_quads,
    .shades_alike = ir_shades_alike,
    .shade_patch = ir_shade_patch,
    .shade_domain = ir_shade_domain,
    .shade_geometry = ir_shade_geometry,
    .read_output = read_output,
    .dispatch = dispatch,
};
