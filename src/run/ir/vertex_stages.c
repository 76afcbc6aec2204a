/* The stages that make vertices: vertex, tessellation and geometry. */
#include "base/number.h"
#include "ir/usage.h"
#include "run/ir/stages.h"

static void copy_scalars(uint64_t *to, const uint64_t *from, uint32_t count)
{
    memcpy(to, from, count * sizeof *to);
}

static void read_floats(const uint64_t *record, scalar_span span, float *values, uint32_t most)
{
    for (uint32_t i = 0; i < span.count && i < most; i++)
        values[i] = float_from_bits((uint32_t)record[span.first + i]);
}

static uint32_t read_word(const uint64_t *record, scalar_span span)
{
    return span.count > 0 ? (uint32_t)record[span.first] : 0;
}

static const uint64_t *take_record(const ir_machine *self, const stage_unit *unit,
                                   uint32_t invocation)
{
    const ir_shader *shader = unit->shader;
    uint64_t *record = ARENA_ARRAY(&self->ctx->scratch, uint64_t, unit->record_size);
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (variable->mode != IR_MODE_OUTPUT)
            continue;
        const uint64_t *lanes = interpreter_variable(unit->code, variable, invocation);
        uint32_t count = variable->type->scalars;
        if (ir_is_per_vertex(shader, variable)) {
            count = variable->type->element->scalars;
            lanes += invocation * count;
        }
        copy_scalars(record + unit->record_offsets[variable->id], lanes, count);
    }
    return record;
}

static raster_vertex take_vertex(const ir_machine *self, const stage_unit *unit,
                                 uint32_t invocation)
{
    const scalar_span *builtins = unit->builtins;
    const uint64_t *record = take_record(self, unit, invocation);
    raster_vertex vertex = {
        .outputs = record,
        .has_point_size = builtins[IR_BUILTIN_POINT_SIZE].count > 0,
        .clip_mask =
            self->key->clip_planes & (uint8_t)low_bits(builtins[IR_BUILTIN_CLIP_DISTANCE].count),
        .layer = read_word(record, builtins[IR_BUILTIN_LAYER]),
        .viewport_index = read_word(record, builtins[IR_BUILTIN_VIEWPORT_INDEX]),
    };
    read_floats(record, builtins[IR_BUILTIN_POSITION], vertex.position, 4);
    read_floats(record, builtins[IR_BUILTIN_POINT_SIZE], &vertex.point_size, 1);
    read_floats(record, builtins[IR_BUILTIN_CLIP_DISTANCE], vertex.clip_distances,
                RASTER_CLIP_DISTANCES);

    float cull_distances[RASTER_CLIP_DISTANCES] = {0};
    read_floats(record, builtins[IR_BUILTIN_CULL_DISTANCE], cull_distances, RASTER_CLIP_DISTANCES);
    for (unsigned i = 0; i < RASTER_CLIP_DISTANCES; i++)
        vertex.cull_mask |= (uint8_t)((cull_distances[i] < 0) << i);
    return vertex;
}

static void feed_attributes(const ir_machine *self, uint32_t invocation, uint32_t vertex)
{
    const stage_unit *unit = &self->stages[IR_STAGE_VERTEX];
    const draw_call *call = self->call;
    for (uint32_t i = 0; i < self->linked->attributes.count; i++) {
        const program_symbol *symbol = &self->linked->attributes.items[i];
        const symbol_place *place = &symbol->places[IR_STAGE_VERTEX];
        if (!place->variable)
            continue;
        copy_scalars(interpreter_variable(unit->code, place->variable, invocation) +
                         place->first_scalar,
                     call->attributes[i].lanes + (size_t)vertex * call->attributes[i].stride,
                     symbol->type->scalars);
    }
    set_system(unit, IR_BUILTIN_VERTEX_ID, invocation, call->first_vertex + vertex);
    set_system(unit, IR_BUILTIN_INSTANCE_ID, invocation, call->instance);
    set_system(unit, IR_BUILTIN_INSTANCE_INDEX, invocation, call->instance);
}

void ir_shade_vertices(machine *opaque, const draw_call *call, raster_vertex *vertices)
{
    ir_machine *self = opaque;
    const stage_unit *unit = &self->stages[IR_STAGE_VERTEX];
    begin_call(self, call);
    for (uint32_t first = 0; first < call->vertex_count; first += GROUP_SIZE) {
        uint32_t count = MIN(GROUP_SIZE, call->vertex_count - first);
        for (uint32_t i = 0; i < count; i++)
            feed_attributes(self, i, first + i);
        run_stage(self, unit, count, NULL);
        for (uint32_t i = 0; i < count; i++)
            vertices[first + i] = take_vertex(self, unit, i);
    }
}

/* Makes a record element `index` of a stage's inputs, and the source of its patch inputs. */
static void feed_vertex(const stage_unit *unit, uint32_t index, const uint64_t *record)
{
    for (uint32_t i = 0; i < unit->inputs.count; i++) {
        const connection *input = &unit->inputs.items[i];
        uint32_t first = input->first_scalar;
        if (ir_is_per_vertex(unit->shader, input->to)) {
            if (index >= input->to->type->length)
                continue;
            first += index * input->to->type->element->scalars;
        }
        copy_scalars(interpreter_variable(unit->code, input->to, 0) + first,
                     record + input->from.first, input->from.count);
    }
}

/* A value that all invocations have, whether it is declared a system value or an input. */
static void broadcast(const stage_unit *unit, ir_builtin builtin, uint32_t invocations,
                      const uint64_t *lanes, uint32_t count)
{
    for (uint32_t i = 0; i < invocations; i++)
        copy_scalars(interpreter_system(unit->code, builtin, i), lanes, count);
    const ir_variable *input = ir_find_builtin(unit->shader, IR_MODE_INPUT, builtin);
    if (input)
        copy_scalars(interpreter_variable(unit->code, input, 0), lanes,
                     MIN(count, input->type->scalars));
}

static void broadcast_word(const stage_unit *unit, ir_builtin builtin, uint32_t invocations,
                           uint64_t word)
{
    broadcast(unit, builtin, invocations, &word, 1);
}

static void broadcast_levels(const stage_unit *unit, ir_builtin builtin, const float *levels,
                             uint32_t count)
{
    uint64_t lanes[IR_MAX_LANES];
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = float_to_bits(levels[i]);
    broadcast(unit, builtin, GROUP_SIZE, lanes, count);
}

/* Returns the number of vertices in the patch that it hands on. */
static uint32_t run_control(ir_machine *self, patch *input)
{
    const stage_unit *unit = &self->stages[IR_STAGE_TESS_CONTROL];
    uint32_t count = MAX(unit->shader->properties[IR_PROPERTY_OUTPUT_VERTICES], 1);
    for (uint32_t i = 0; i < input->count; i++)
        feed_vertex(unit, i, input->vertices[i].outputs);
    broadcast_word(unit, IR_BUILTIN_PATCH_VERTICES, count, input->count);
    broadcast_word(unit, IR_BUILTIN_PRIMITIVE_ID, count, input->id);
    for (uint32_t i = 0; i < count; i++)
        set_system(unit, IR_BUILTIN_INVOCATION_ID, i, i);
    run_stage(self, unit, count, NULL);

    for (uint32_t i = 0; i < count; i++) {
        const uint64_t *record = take_record(self, unit, i);
        feed_vertex(&self->stages[IR_STAGE_TESS_EVALUATION], i, record);
        read_floats(record, unit->builtins[IR_BUILTIN_TESS_LEVEL_OUTER], input->levels.outer, 4);
        read_floats(record, unit->builtins[IR_BUILTIN_TESS_LEVEL_INNER], input->levels.inner, 2);
    }
    return count;
}

void ir_shade_patch(machine *opaque, patch *input)
{
    ir_machine *self = opaque;
    const stage_unit *unit = &self->stages[IR_STAGE_TESS_EVALUATION];
    uint32_t count = input->count;
    if (self->stages[IR_STAGE_TESS_CONTROL].shader) {
        count = run_control(self, input);
    } else {
        for (uint32_t i = 0; i < count; i++)
            feed_vertex(unit, i, input->vertices[i].outputs);
    }
    broadcast_word(unit, IR_BUILTIN_PATCH_VERTICES, GROUP_SIZE, count);
    broadcast_word(unit, IR_BUILTIN_PRIMITIVE_ID, GROUP_SIZE, input->id);
    broadcast_levels(unit, IR_BUILTIN_TESS_LEVEL_OUTER, input->levels.outer, 4);
    broadcast_levels(unit, IR_BUILTIN_TESS_LEVEL_INNER, input->levels.inner, 2);
}

void ir_shade_domain(machine *opaque, const tess_point *points, uint32_t count,
                     raster_vertex *vertices)
{
    ir_machine *self = opaque;
    const stage_unit *unit = &self->stages[IR_STAGE_TESS_EVALUATION];
    for (uint32_t first = 0; first < count; first += GROUP_SIZE) {
        uint32_t size = MIN(GROUP_SIZE, count - first);
        for (uint32_t i = 0; i < size; i++) {
            for (unsigned axis = 0; axis < 3; axis++)
                interpreter_system(unit->code, IR_BUILTIN_TESS_COORD, i)[axis] =
                    float_to_bits(points[first + i].coord[axis]);
        }
        run_stage(self, unit, size, NULL);
        for (uint32_t i = 0; i < size; i++)
            vertices[first + i] = take_vertex(self, unit, i);
    }
}

typedef struct emitter {
    const ir_machine *self;
    emitted_list *emitted;
    uint32_t room;        /* for vertices of this invocation */
    uint32_t open_strips; /* a bit for each stream */
} emitter;

static void emit_vertex(void *data, uint32_t invocation, uint32_t stream)
{
    emitter *out = data;
    if (out->room == 0)
        return;
    emitted_vertex vertex = {
        take_vertex(out->self, &out->self->stages[IR_STAGE_GEOMETRY], invocation),
        stream,
        !(out->open_strips & BIT(stream % 32)),
    };
    VEC_PUSH(&out->self->ctx->scratch, out->emitted, vertex);
    out->open_strips |= BIT(stream % 32);
    out->room--;
}

static void end_primitive(void *data, uint32_t invocation, uint32_t stream)
{
    (void)invocation;
    emitter *out = data;
    out->open_strips &= ~BIT(stream % 32);
}

/* Invocations run one by one, so that their vertices come in order. */
void ir_shade_geometry(machine *opaque, const raster_vertex *const *inputs, uint32_t count,
                       uint32_t id, emitted_list *emitted)
{
    ir_machine *self = opaque;
    const stage_unit *unit = &self->stages[IR_STAGE_GEOMETRY];
    const uint32_t *properties = unit->shader->properties;
    for (uint32_t i = 0; i < count; i++)
        feed_vertex(unit, i, inputs[i]->outputs);
    broadcast_word(unit, IR_BUILTIN_PRIMITIVE_ID, 1, id);

    self->host.emit_vertex = emit_vertex;
    self->host.end_primitive = end_primitive;
    for (uint32_t i = 0; i < MAX(properties[IR_PROPERTY_INVOCATIONS], 1); i++) {
        emitter out = {self, emitted, .room = properties[IR_PROPERTY_OUTPUT_VERTICES]};
        self->host.data = &out;
        set_system(unit, IR_BUILTIN_INVOCATION_ID, 0, i);
        run_stage(self, unit, 1, NULL);
    }
    self->host.data = NULL;
}
