/* Runs what a vec4 writer emitted. The text is read back, or for Mesa IR the instructions are held
 * to its rules; then they are lifted, linked by their semantics, and interpreted unoptimised. The
 * front ends that do this are calibrated on Mesa's TGSI and piglit's ARB programs.
 *
 * What remains is a driver's work: filling registers from the places of the symbols. */
#include "run/vec4/driver.h"

#include "base/number.h"
#include "front/vec4/vec4.h"
#include "ir/usage.h"
#include "link/link.h"
#include "run/ir/ir_machine.h"
#include "target/vec4/vec4.h"

#include <stdlib.h>

typedef struct driver {
    context *ctx;
    const program *linked;
    const vec4_output *compiled;
    program *lifted;
    machine *interpreter;
    draw_call call; /* as the lifted program takes it */
} driver;

/* Loading */

static const char *break_of_mesa_rules(const vec4_instr *instr)
{
    if (!(vec4_ops[instr->op].dialects & VEC4_MESA) || instr->offset_count > 0)
        return "its opcode is not in Mesa IR";
    for (unsigned i = 0; vec4_source_types(instr->op)[i]; i++) {
        const vec4_source *source = &instr->sources[i];
        const vec4_index *index = &source->reg.index;
        bool is_extended = source->negated != 0 && source->negated != 15;
        for (unsigned channel = 0; channel < 4; channel++)
            is_extended |= source->swizzle[channel] >= VEC4_ZERO;
        if (source->is_absolute || source->reg.has_dimension ||
            (is_extended && instr->op != VEC4_MOV))
            return "a source has a form that Mesa IR lacks";
        if (vec4_is_indirect(*index) &&
            (index->file != VEC4_FILE_ADDR || index->number != 0 || index->channel != 0))
            return "it uses an address other than ADDR[0].x";
    }
    return NULL;
}

static const vec4_program *read_back(context *ctx, const vec4_stage *stage)
{
    const vec4_program *code = stage->code;
    if (stage->dialect != VEC4_MESA) {
        const source_file *file =
            source_add_text(ctx, "<emitted>", stage->text, strlen(stage->text), 1);
        return stage->dialect == VEC4_TGSI ? tgsi_parse(ctx, file)
                                           : arb_parse(ctx, file, code->stage);
    }

    /* The places are those of another context's sources. */
    vec4_program *copy = arena_copy(&ctx->memory, code, sizeof *code);
    copy->loc = NO_LOC;
    copy->instrs.items =
        arena_copy(&ctx->memory, code->instrs.items, code->instrs.count * sizeof(vec4_instr));
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const char *problem = break_of_mesa_rules(&code->instrs.items[i]);
        if (problem)
            fail_at(ctx, NO_LOC, "instruction %u: %s", i, problem);
        copy->instrs.items[i].loc = NO_LOC;
    }
    return copy;
}

static machine *load(context *ctx, const program *linked, const target_output *output,
                     const target_options *options, void *capture)
{
    driver *self = ARENA_NEW(&ctx->memory, driver);
    *self = (driver){.ctx = ctx,
                     .linked = linked,
                     .compiled = output->details,
                     .lifted = ARENA_NEW(&ctx->memory, program)};
    self->lifted->ctx = ctx;
    self->lifted->is_separable = linked->is_separable;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (self->compiled->stages[stage].code)
            self->lifted->stages[stage] =
                vec4_lift(ctx, read_back(ctx, &self->compiled->stages[stage]));
    }
    link_interfaces(self->lifted);
    self->interpreter = ir_machine_class.load(ctx, self->lifted, NULL, options, capture);
    return self;
}

/* Registers */

static unsigned words_per_lane(const program_symbol *symbol)
{
    return ir_kind_bits(ir_base_kind(ir_type_without_arrays(symbol->type)->base)) == 64 ? 2 : 1;
}

/* The first channel of one of a symbol's scalars, counted from register 0. */
static uint32_t channel_of(const program_symbol *symbol, const symbol_place *place, uint32_t scalar)
{
    unsigned lanes = ir_type_without_arrays(symbol->type)->lanes;
    return 4 * place->slot + place->component + scalar / lanes * place->stride_lanes +
           scalar % lanes * words_per_lane(symbol);
}

static uint64_t convert(vec4_dialect dialect, ir_base base, uint64_t bits)
{
    if (dialect == VEC4_TGSI)
        return base == IR_BOOL && bits ? UINT32_MAX : bits;
    if (base == IR_FLOAT)
        return bits;
    return float_to_bits(base == IR_INT ? (float)(int32_t)(uint32_t)bits : (float)(uint32_t)bits);
}

/* Fills what the symbol has among `count` channels from `first`. */
static void upload(const driver *self, ir_stage stage, const program_symbol *symbol,
                   const uint64_t *scalars, uint32_t first, uint32_t count, uint64_t *channels)
{
    const symbol_place *place = &symbol->places[stage];
    ir_base base = ir_type_without_arrays(symbol->type)->base;
    for (uint32_t i = 0;
         place->is_placed && !symbol->type->holds_opaque && i < symbol->type->scalars; i++) {
        uint64_t bits = convert(self->compiled->stages[stage].dialect, base, scalars[i]);
        uint32_t at = channel_of(symbol, place, i) - first;
        for (unsigned word = 0; word < words_per_lane(symbol) && at < count; word++)
            channels[at + word] = bits >> 32 * word & UINT32_MAX;
    }
}

static byte_range find_buffer(const driver *self, const draw_call *call, ir_stage stage,
                              vec4_file file, uint32_t number)
{
    const vec4_stage *compiled = &self->compiled->stages[stage];
    for (uint32_t i = 0; i < compiled->buffers.count; i++) {
        const vec4_buffer *bound = &compiled->buffers.items[i];
        if (bound->file != file || bound->number != number)
            continue;
        if (bound->block)
            return call->blocks[bound->block - self->linked->blocks.items][bound->element];
        return bound->element < BUFFER_BINDINGS ? call->counter_buffers[bound->element]
                                                : (byte_range){0};
    }
    return (byte_range){0};
}

/* The unit that the script gives to the sampler or image in a register. */
static uint64_t find_unit(const driver *self, const draw_call *call, ir_stage stage,
                          const program_symbol *wanted)
{
    uint32_t number = wanted->qualifiers->layouts[IR_LAYOUT_BINDING];
    for (uint32_t i = 0; i < self->linked->uniforms.count; i++) {
        const program_symbol *symbol = &self->linked->uniforms.items[i];
        const symbol_place *place = &symbol->places[stage];
        if (place->is_placed && ir_type_without_arrays(symbol->type)->base == wanted->type->base &&
            number - place->slot < place->vector_count)
            return call->uniforms[i][number - place->slot];
    }
    fail_at(self->ctx, NO_LOC, "no symbol has %s", wanted->name);
}

static const uint64_t *fill_uniform(const driver *self, const draw_call *call,
                                    const program_symbol *wanted)
{
    ir_stage stage = 0;
    while (!wanted->places[stage].variable)
        stage++;
    uint32_t count = wanted->type->scalars;
    uint64_t *channels = ARENA_ARRAY(&self->ctx->scratch, uint64_t, count);
    if (wanted->type->holds_opaque) {
        channels[0] = find_unit(self, call, stage, wanted);
        return channels;
    }

    /* ARB programs bind some of OpenGL's state themselves. */
    for (uint32_t i = 0; strncmp(wanted->name, "gl_", 3) == 0; i++) {
        if (i == self->linked->uniforms.count)
            fail_at(self->ctx, NO_LOC, "the source does not use %s", wanted->name);
        const program_symbol *symbol = &self->linked->uniforms.items[i];
        if (strcmp(symbol->name, wanted->name) == 0)
            return memcpy(channels, call->uniforms[i],
                          MIN(count, symbol->type->scalars) * sizeof *channels);
    }

    /* A constant buffer's name ends in its number, and ARB's local parameters in none. */
    uint32_t number = (uint32_t)strtoul(strrchr(wanted->name, '_') + 1, NULL, 10);
    byte_range block = find_buffer(self, call, stage, VEC4_FILE_CONST, number);
    for (uint32_t i = 0; number > 0 && i < count; i++)
        channels[i] = range_read(block, 4 * (uint64_t)i, 4);
    for (uint32_t i = 0; number == 0 && i < self->linked->uniforms.count; i++)
        upload(self, stage, &self->linked->uniforms.items[i], call->uniforms[i], 0, count,
               channels);
    return channels;
}

static attribute_feed fill_attribute(const driver *self, const draw_call *call,
                                     const program_symbol *wanted)
{
    const uint32_t *layouts = wanted->qualifiers->layouts;
    uint32_t number = symbol_builtin(wanted) == IR_BUILTIN_NONE
                          ? (uint32_t)strtoul(wanted->name + strlen("IN"), NULL, 10)
                          : vec4_attribute_alias(symbol_builtin(wanted), layouts[IR_LAYOUT_INDEX]);
    uint64_t *channels = ARENA_ARRAY(&self->ctx->scratch, uint64_t, 4 * (size_t)call->vertex_count);
    for (uint32_t i = 0; i < self->linked->attributes.count; i++) {
        const attribute_feed *feed = &call->attributes[i];
        for (size_t vertex = 0; vertex < call->vertex_count; vertex++)
            upload(self, IR_STAGE_VERTEX, &self->linked->attributes.items[i],
                   feed->lanes + vertex * feed->stride, 4 * number, 4, channels + 4 * vertex);
    }
    return (attribute_feed){channels, 4};
}

static const byte_range *fill_block(const driver *self, const draw_call *call,
                                    const program_block *wanted)
{
    ir_stage stage = 0;
    while (!wanted->variables[stage])
        stage++;
    byte_range range = find_buffer(self, call, stage, VEC4_FILE_BUFFER,
                                   wanted->declaration->qualifiers.layouts[IR_LAYOUT_BINDING]);
    return arena_copy(&self->ctx->scratch, &range, sizeof range);
}

/* From GLSL 1.30 a comparison gives one float, which the code takes from channel x. */
static const texture *const *bind_textures(const driver *self, const draw_call *call)
{
    bool wants_x = false;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = self->linked->stages[stage];
        wants_x |= shader && shader->properties[IR_PROPERTY_VERSION] >= 130;
    }

    arena *scratch = &self->ctx->scratch;
    const texture **textures =
        arena_copy(scratch, call->textures, TEXTURE_UNITS * sizeof *textures);
    for (unsigned unit = 0; unit < TEXTURE_UNITS && wants_x; unit++) {
        if (!textures[unit] || textures[unit]->sampler.depth_mode != DEPTH_MODE_ALPHA)
            continue;
        texture *copy = arena_copy(scratch, textures[unit], sizeof *copy);
        copy->sampler.depth_mode = DEPTH_MODE_INTENSITY;
        textures[unit] = copy;
    }
    return textures;
}

static const draw_call *translate(driver *self, const draw_call *call)
{
    arena *scratch = &self->ctx->scratch;
    const program *lifted = self->lifted;
    const uint64_t **uniforms = ARENA_ARRAY(scratch, const uint64_t *, lifted->uniforms.count);
    for (uint32_t i = 0; i < lifted->uniforms.count; i++)
        uniforms[i] = fill_uniform(self, call, &lifted->uniforms.items[i]);
    attribute_feed *attributes = ARENA_ARRAY(scratch, attribute_feed, lifted->attributes.count);
    for (uint32_t i = 0; i < lifted->attributes.count && call->attributes; i++)
        attributes[i] = fill_attribute(self, call, &lifted->attributes.items[i]);
    const byte_range **blocks = ARENA_ARRAY(scratch, const byte_range *, lifted->blocks.count);
    for (uint32_t i = 0; i < lifted->blocks.count; i++)
        blocks[i] = fill_block(self, call, &lifted->blocks.items[i]);

    self->call = *call;
    self->call.uniforms = uniforms;
    self->call.attributes = attributes;
    self->call.blocks = blocks;
    self->call.textures = bind_textures(self, call);
    return &self->call;
}

/* Transform feedback */

/* The lifted output that holds a channel of a varying, or null. */
static const ir_variable *find_output(const driver *self, ir_stage stage, uint32_t channel)
{
    const vec4_program *code = self->compiled->stages[stage].code;
    const ir_shader *shader = self->lifted->stages[stage];
    for (uint32_t i = 0; i < code->declarations.count; i++) {
        const vec4_declaration *declared = &code->declarations.items[i];
        if (declared->file != VEC4_FILE_OUT || channel / 4 < declared->first ||
            channel / 4 > declared->last)
            continue;
        const char *name =
            arena_printf(&self->ctx->scratch, "%s%u", vec4_semantic_words[declared->semantic],
                         declared->semantic_index + channel / 4 - declared->first);
        for (uint32_t k = 0; k < shader->variables.count; k++) {
            const ir_variable *variable = shader->variables.items[k];
            if (variable->mode == IR_MODE_OUTPUT && strcmp(variable->name, name) == 0)
                return variable;
        }
    }
    return NULL;
}

static void read_symbol(const driver *self, const raster_vertex *vertex, ir_stage stage,
                        const program_symbol *symbol, uint64_t *scalars)
{
    const symbol_place *place = &symbol->places[stage];
    bool is_builtin = symbol_builtin(symbol) != IR_BUILTIN_NONE;
    for (uint32_t i = 0; i < symbol->type->scalars; i++) {
        uint32_t channel = channel_of(symbol, place, i);
        const ir_variable *output = is_builtin
                                        ? ir_find_builtin(self->lifted->stages[stage],
                                                          IR_MODE_OUTPUT, symbol_builtin(symbol))
                                        : find_output(self, stage, channel);
        uint32_t first = is_builtin ? i : channel % 4;
        for (unsigned word = 0;
             output && word < words_per_lane(symbol) && first < output->type->scalars; word++)
            scalars[i] |=
                ir_machine_class.read_output(self->interpreter, vertex, output)[first + word]
                << 32 * word;
    }
}

static const uint64_t *read_output(machine *opaque, const raster_vertex *vertex,
                                   const ir_variable *variable)
{
    const driver *self = opaque;
    uint64_t *scalars = ARENA_ARRAY(&self->ctx->scratch, uint64_t, variable->type->scalars);
    for (uint32_t i = 0; i < self->linked->varyings.count; i++) {
        const program_symbol *symbol = &self->linked->varyings.items[i];
        for (ir_stage stage = 0; stage < IR_STAGE_FRAGMENT; stage++) {
            const symbol_place *place = &symbol->places[stage];
            if (place->variable == variable && place->is_placed)
                read_symbol(self, vertex, stage, symbol, scalars + place->first_scalar);
        }
    }
    return scalars;
}

/* The rest is the interpreter's. */

static machine *interpreter_of(machine *opaque)
{
    return ((driver *)opaque)->interpreter;
}

static void shade_vertices(machine *self, const draw_call *call, raster_vertex *vertices)
{
    ir_machine_class.shade_vertices(interpreter_of(self), translate(self, call), vertices);
}

static void dispatch(machine *self, const draw_call *call, const uint32_t groups[3])
{
    ir_machine_class.dispatch(interpreter_of(self), translate(self, call), groups);
}

static void shade_quads(machine *self, const raster_primitive *primitive, const raster_quad *quads,
                        uint32_t count, fragment_result *results)
{
    ir_machine_class.shade_quads(interpreter_of(self), primitive, quads, count, results);
}

static bool shades_alike(machine *self, const raster_primitive *primitive)
{
    return ir_machine_class.shades_alike(interpreter_of(self), primitive);
}

static void shade_patch(machine *self, patch *input)
{
    ir_machine_class.shade_patch(interpreter_of(self), input);
}

static void shade_domain(machine *self, const tess_point *points, uint32_t count,
                         raster_vertex *vertices)
{
    ir_machine_class.shade_domain(interpreter_of(self), points, count, vertices);
}

static void shade_geometry(machine *self, const raster_vertex *const *inputs, uint32_t count,
                           uint32_t id, emitted_list *emitted)
{
    ir_machine_class.shade_geometry(interpreter_of(self), inputs, count, id, emitted);
}

#define VEC4_MACHINE(name)                                                                         \
    {                                                                                              \
        .prefix = (name), .load = load, .shade_vertices = shade_vertices,                          \
        .shade_quads = shade_quads, .shades_alike = shades_alike, .shade_patch = shade_patch,      \
        .shade_domain = shade_domain, .shade_geometry = shade_geometry,                            \
        .read_output = read_output, .dispatch = dispatch,                                          \
    }

const machine_class vec4_mesa_machine = VEC4_MACHINE("vec4");
const machine_class vec4_tgsi_machine = VEC4_MACHINE("tgsi");
const machine_class vec4_arb_machine = VEC4_MACHINE("arb");
