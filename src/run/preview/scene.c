#include "run/preview/scene.h"

enum {
    DEFAULT_SIZE = 512
};

static const char default_script[] = "\n[test]\ndraw rect -1 -1 2 2\n";

static uint64_t encode(ir_base base, double value)
{
    const ir_kind kinds[IR_MAX_OPERANDS] = {IR_F64};
    const uint64_t sources[IR_MAX_OPERANDS] = {ir_encode_float(IR_F64, value)};
    ir_kind kind = ir_base_kind(base);
    if (kind == IR_B1)
        return value != 0;
    return ir_evaluate(ir_kind_is_float(kind) ? OP_f2f : OP_f2i, kind, kinds, sources);
}

/* The values repeat until there are `count`. */
static void add_values(arena *memory, scene *self, const program_symbol *symbol, uint32_t first,
                       uint32_t count, const uniform_setting *given)
{
    uint64_t *bits = ARENA_ARRAY(memory, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        bits[i] =
            encode(ir_type_without_arrays(symbol->type)->base, given->values[i % given->count]);
    VEC_PUSH(memory, &self->uniforms, (scene_uniform){symbol->name, first, count, bits, NULL});
}

static bool is_sampler(const program_symbol *symbol)
{
    return ir_type_without_arrays(symbol->type)->base == IR_SAMPLER;
}

static bool is_users(const program_symbol *symbol)
{
    return strncmp(symbol->name, "gl_", 3) != 0;
}

/* Fails with the names that there are. `element` comes from an index at the end of the name. */
static const program_symbol *find_named(context *ctx, const program *linked, const char *name,
                                        bool wants_sampler, uint32_t *element)
{
    buffer names = {.memory = &ctx->memory};
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        if (is_sampler(symbol) != wants_sampler)
            continue;
        if (is_users(symbol))
            buffer_printf(&names, "%s%s", names.bytes.count ? ", " : "; it has ", symbol->name);
        if (names_element(name, symbol->name, symbol->type, element))
            return symbol;
    }
    fail_at(ctx, NO_LOC, "the program has no %s '%s'%s", wants_sampler ? "sampler" : "uniform",
            name, buffer_string(&names));
}

static void apply_uniform(context *ctx, scene *self, const program *linked,
                          const uniform_setting *given)
{
    uint32_t element = 0;
    const program_symbol *symbol = find_named(ctx, linked, given->name, false, &element);
    const ir_type *type = ir_type_without_arrays(symbol->type);
    uint32_t first = element * type->scalars;
    if (given->count % type->scalars != 0 || given->count > symbol->type->scalars - first)
        fail_at(ctx, NO_LOC, "uniform '%s' is a %s, but is given %u number%s", given->name,
                ir_type_name(&ctx->memory, symbol->type), given->count,
                given->count == 1 ? "" : "s");
    add_values(&ctx->memory, self, symbol, first, given->count, given);
}

static bool is_set(const scene *self, const program_symbol *symbol, uint32_t scalar)
{
    for (uint32_t i = 0; i < self->uniforms.count; i++) {
        const scene_uniform *set = &self->uniforms.items[i];
        if (strcmp(set->name, symbol->name) == 0 && scalar - set->first_scalar < set->count)
            return true;
    }
    return false;
}

static ir_dimension dimension_of(const program_symbol *symbol)
{
    return sampled_dimension(ir_type_without_arrays(symbol->type)->shape);
}

static bool takes_picture(const program_symbol *symbol)
{
    return is_sampler(symbol) &&
           (dimension_of(symbol) == IR_DIM_2D || dimension_of(symbol) == IR_DIM_RECT);
}

static void add_texture(arena *memory, scene *self, const program_symbol *symbol, uint32_t element,
                        const texture *image)
{
    texture *bound = arena_copy(memory, image, sizeof *image);
    bound->dimension = dimension_of(symbol);
    bound->sampler.min = bound->sampler.mag = FILTER_LINEAR;
    if (bound->dimension == IR_DIM_2D)
        bound->sampler.wrap[0] = bound->sampler.wrap[1] = WRAP_REPEAT;
    VEC_PUSH(memory, &self->uniforms, (scene_uniform){symbol->name, element, 1, NULL, bound});
}

static void apply_texture(context *ctx, scene *self, const program *linked,
                          const texture_setting *given)
{
    uint32_t element = 0;
    if (given->name) {
        const program_symbol *symbol = find_named(ctx, linked, given->name, true, &element);
        if (!takes_picture(symbol))
            fail_at(ctx, NO_LOC, "'%s' is not a 2D sampler, so it cannot take a picture",
                    given->name);
        add_texture(&ctx->memory, self, symbol, element, given->image);
        return;
    }
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        for (element = 0; takes_picture(symbol) && element < symbol->type->scalars; element++) {
            if (!is_set(self, symbol, element)) {
                add_texture(&ctx->memory, self, symbol, element, given->image);
                return;
            }
        }
    }
    fail_at(ctx, NO_LOC, "there are more textures than the program has 2D samplers");
}

static void guess_textures(arena *memory, scene *self, const program *linked)
{
    const texture *patterns[IR_DIM_EXTERNAL] = {0};
    uint32_t end = self->uniforms.count + TEXTURE_UNITS; /* more could not be bound */
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        uint32_t count = is_sampler(symbol) ? symbol->type->scalars : 0;
        for (uint32_t k = 0; k < count && self->uniforms.count < end; k++) {
            const texture **pattern = &patterns[dimension_of(symbol)];
            if (is_set(self, symbol, k))
                continue;
            if (!*pattern)
                *pattern = guess_texture(memory, dimension_of(symbol));
            add_texture(memory, self, symbol, k, *pattern);
        }
    }
}

static void guess_uniforms(arena *memory, scene *self, const program *linked, buffer *assumptions)
{
    const uint32_t *texture_size = self->size;
    for (uint32_t i = self->uniforms.count; i-- > 0;) {
        if (self->uniforms.items[i].image)
            texture_size = self->uniforms.items[i].image->levels[0].size;
    }

    /* Guesses go first, so that settings of some elements override them. */
    scene settings = *self;
    self->uniforms.count = self->uniforms.capacity = 0;
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        const ir_type *type = ir_type_without_arrays(symbol->type);
        if (!is_users(symbol) || !ir_type_is_numeric(type) || symbol->initializer)
            continue;

        double values[IR_MAX_LANES * IR_MAX_LANES];
        guess_uniform(symbol, self->size, texture_size, values);
        add_values(memory, self, symbol, 0, symbol->type->scalars,
                   &(uniform_setting){symbol->name, values, type->scalars});
        if (!(symbol->flags & IR_IS_READ) || is_set(&settings, symbol, 0) ||
            ir_type_is_matrix(type))
            continue;
        buffer_printf(assumptions, "Assuming --uniform %s", symbol->name);
        for (uint32_t k = 0; k < type->scalars; k++)
            buffer_printf(assumptions, "%c%g", k == 0 ? '=' : ',', values[k]);
        buffer_puts(assumptions, name_suggests(symbol->name, "time frame")
                                     ? "; try the largest that it will reach\n"
                                     : "\n");
    }
    for (uint32_t i = 0; i < settings.uniforms.count; i++)
        VEC_PUSH(memory, &self->uniforms, settings.uniforms.items[i]);
}

/* Returns the job that has all the shaders, the script's among them. */
static pipeline_job read_script(context *ctx, scene *self, const preview_request *request,
                                bool *has_passthrough)
{
    pipeline_job whole = request->job;
    buffer text = {.memory = &ctx->memory};
    uint32_t size[2] = {DEFAULT_SIZE, DEFAULT_SIZE};
    if (request->path) {
        const buffer *given = &request->script;
        shader_test test =
            shader_test_split(ctx, request->path, given->bytes.items, given->bytes.count);
        shader_test_add_shaders(ctx, &test, &whole);
        buffer_append(&text, test.file->bytes, test.file->size);
        *has_passthrough = shader_test_find(&test, "vertex shader passthrough") != NULL;
        self->has_own_draws = shader_test_find(&test, "test") != NULL;
        if (self->has_own_draws)
            script_window_size(ctx, &test, size);
    }
    if (!self->has_own_draws)
        buffer_puts(&text, default_script);

    self->script_size = text.bytes.count;
    self->script = buffer_string(&text);
    memcpy(self->size, request->size[0] ? request->size : size, sizeof size);
    return whole;
}

scene scene_new(context *ctx, const preview_request *request, buffer *assumptions)
{
    arena *memory = &ctx->memory;
    scene self = {.job = request->job, .path = request->path ? request->path : "<preview>"};
    bool has_vertex_shader = false;
    pipeline_job whole = read_script(ctx, &self, request, &has_vertex_shader);
    program *linked = pipeline_link(ctx, &whole);
    if (!linked->stages[IR_STAGE_FRAGMENT])
        fail_at(ctx, NO_LOC, "there is no fragment shader, and only those compute in fp16");
    if (!has_vertex_shader && !linked->stages[IR_STAGE_VERTEX] && !self.has_own_draws) {
        const char *text = guess_vertex_shader(memory, linked);
        VEC_PUSH(memory, &self.job.inputs,
                 (pipeline_input){"<preview>", text, strlen(text), 1, LANGUAGE_GLSL,
                                  .stage = IR_STAGE_VERTEX});
    }

    for (unsigned pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < request->textures.count; i++) {
            if ((request->textures.items[i].name == NULL) == pass)
                apply_texture(ctx, &self, linked, &request->textures.items[i]);
        }
    }
    for (uint32_t i = 0; i < request->uniforms.count; i++)
        apply_uniform(ctx, &self, linked, &request->uniforms.items[i]);
    if (!self.has_own_draws) {
        guess_textures(memory, &self, linked);
        guess_uniforms(memory, &self, linked, assumptions);
    }

    /* What Mali cannot hold is reported here, with its place, and not by each band. */
    pipeline_emit(linked, &whole);
    return self;
}

/* The corners come in the order of `draw rect`. */
static attribute_feed feed_corners(arena *memory, const program_symbol *symbol)
{
    const ir_type *type = ir_type_without_arrays(symbol->type);
    uint32_t stride = symbol->type->scalars;
    uint64_t *lanes = ARENA_ARRAY(memory, uint64_t, 4 * stride);
    for (uint32_t vertex = 0; vertex < 4; vertex++) {
        double values[4];
        guess_attribute(symbol, (float[]){(float)(vertex & 1), (float)(vertex >> 1)}, values);
        for (uint32_t i = 0; i < stride; i++) {
            double identity = i % (type->lanes + 1U) == 0;
            lanes[vertex * stride + i] =
                encode(type->base, ir_type_is_matrix(type) ? identity : values[i % type->lanes]);
        }
    }
    return (attribute_feed){lanes, stride};
}

/* Textures take units from the top, out of a script's way. */
void scene_dress_call(const scene *self, context *ctx, const program *linked, draw_call *call)
{
    arena *scratch = &ctx->scratch;
    const uint64_t **uniforms = ARENA_ARRAY(scratch, const uint64_t *, linked->uniforms.count);
    const texture **textures =
        arena_copy(scratch, call->textures, TEXTURE_UNITS * sizeof *textures);
    uint32_t unit = TEXTURE_UNITS;
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        uint64_t *values =
            arena_copy(scratch, call->uniforms[i], symbol->type->scalars * sizeof *values);
        uniforms[i] = values;
        for (uint32_t k = 0; k < self->uniforms.count; k++) {
            const scene_uniform *set = &self->uniforms.items[k];
            if (strcmp(set->name, symbol->name) != 0 ||
                set->first_scalar + set->count > symbol->type->scalars)
                continue;
            if (set->values) {
                memcpy(values + set->first_scalar, set->values, set->count * sizeof *values);
            } else if (unit > 0) {
                textures[--unit] = set->image;
                values[set->first_scalar] = unit;
            }
        }
    }
    call->uniforms = uniforms;
    call->textures = textures;
    if (self->has_own_draws)
        return;

    attribute_feed *feeds = ARENA_ARRAY(scratch, attribute_feed, linked->attributes.count);
    for (uint32_t i = 0; i < linked->attributes.count; i++)
        feeds[i] = feed_corners(scratch, &linked->attributes.items[i]);
    call->attributes = feeds;
}
