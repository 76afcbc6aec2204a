/* The values of uniforms. They are kept by name, so that they outlast a recompilation. */
#include "base/number.h"
#include "front/vec4/vec4.h"
#include "run/script/session.h"

#include <stdlib.h>

static void set_initial_values(const program_symbol *symbol, uint64_t *values)
{
    const ir_type *type = symbol->type;
    if (symbol->initializer) {
        memcpy(values, symbol->initializer, type->scalars * sizeof *values);
    } else if (type->holds_opaque && ir_has_layout(symbol->qualifiers, IR_LAYOUT_BINDING)) {
        for (uint32_t i = 0; i < type->scalars; i++)
            values[i] = symbol->qualifiers->layouts[IR_LAYOUT_BINDING] + symbol->opaque_index + i;
    } else {
        set_default_state(symbol, values);
    }
}

uint64_t *uniform_values(session *s, const program_symbol *symbol)
{
    /* Built-in state may be declared with different lengths by the script and by a lowering. */
    arena *memory = &s->ctx->memory;
    const char *key = arena_printf(&s->ctx->scratch, "%s:%u", symbol->name, symbol->type->scalars);
    uint32_t id = name_intern(memory, &s->uniform_names, key, strlen(key));
    if (id == s->uniforms.count) {
        VEC_PUSH(memory, &s->uniforms, ARENA_ARRAY(memory, uint64_t, symbol->type->scalars));
        set_initial_values(symbol, s->uniforms.items[id]);
    }
    return s->uniforms.items[id];
}

draw_call bind_resources(session *s, const program *linked)
{
    arena *scratch = &s->ctx->scratch;
    const uint64_t **uniforms = ARENA_ARRAY(scratch, const uint64_t *, linked->uniforms.count);
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        uint64_t *values = uniform_values(s, &linked->uniforms.items[i]);
        set_current_state(s, &linked->uniforms.items[i], values);
        uniforms[i] = values;
    }

    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const ir_variable *block = linked->blocks.items[i].declaration;
        uint32_t count = block->mode == IR_MODE_BUFFER ? count_array_leaves(block->type) : 0;
        bool has_binding = ir_has_layout(&block->qualifiers, IR_LAYOUT_BINDING);
        for (uint32_t k = 0; k < count; k++) {
            uint32_t binding = has_binding ? block->qualifiers.layouts[IR_LAYOUT_BINDING] + k : 0;
            s->blocks[i][k] =
                binding < BUFFER_BINDINGS ? s->storage_buffers[binding] : (byte_range){0};
        }
    }

    return (draw_call){
        .uniforms = uniforms,
        .textures = (const texture *const *)s->textures,
        .images = (const texture *const *)s->images,
        .blocks = (const byte_range *const *)s->blocks,
        .counter_buffers = s->counter_buffers,
        .meter = &s->meter,
    };
}

static bool is_location(const char *name)
{
    return name[0] >= '0' && name[0] <= '9';
}

static bool is_located_at(const program_symbol *symbol, unsigned long location, uint32_t *element)
{
    *element = (uint32_t)(location - symbol->location);
    return symbol->location != NO_LOCATION &&
           location - symbol->location < count_array_leaves(symbol->type);
}

/* By a name, which may end in an index, or by a location. Null if there is no such element. */
static const program_symbol *find_uniform(session *s, const char *name, uint32_t *element)
{
    const symbol_list *uniforms = &require_program(s)->uniforms;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        const program_symbol *symbol = &uniforms->items[i];
        if (is_location(name) ? is_located_at(symbol, strtoul(name, NULL, 10), element)
                              : names_element(name, symbol->name, symbol->type, element))
            return symbol;
    }
    return NULL;
}

static bool takes_type(const ir_type *declared, const ir_type *given)
{
    if (ir_type_is_opaque(declared))
        return given == ir_scalar_type(IR_INT);
    if (declared->base == IR_BOOL)
        return declared->lanes == given->lanes && given->columns == 1;
    return declared == given;
}

static void set_uniform(session *s, scanner *line)
{
    const char *type_name = take_word(line);
    const ir_type *given = numeric_type_named(type_name);
    if (!given)
        fail_at(s->ctx, line->loc, "'%s' is not a type that a uniform can be given", type_name);

    const char *name = take_word(line);
    uint64_t values[IR_MAX_LANES * IR_MAX_LANES] = {0};
    for (uint32_t i = 0; i < given->scalars && (i == 0 || !at_end(line)); i++)
        values[i] = take_bits(line, given->base);
    if (!is_location(name) && set_block_uniform(s, name, given, values))
        return;

    uint32_t element = 0;
    const program_symbol *symbol = find_uniform(s, name, &element);
    if (!symbol)
        fail_at(s->ctx, line->loc, "the program has no uniform '%s'", name);
    const ir_type *declared = ir_type_without_arrays(symbol->type);
    if (!takes_type(declared, given))
        fail_at(s->ctx, line->loc, "uniform '%s' has type %s, not %s", name, declared->name,
                type_name);

    ir_kind kind = ir_base_kind(given->base);
    uint64_t *stored = uniform_values(s, symbol) + element * declared->scalars;
    for (uint32_t i = 0; i < given->scalars; i++) {
        bool is_true =
            ir_kind_is_float(kind) ? ir_decode_float(kind, values[i]) != 0 : values[i] != 0;
        stored[i] = declared->base == IR_BOOL ? is_true : values[i];
    }
}

/* The front end makes "stage:name" uniforms: one that holds the choice, and for each function one
 * whose initial value is its number. */
static void set_subroutine(session *s, scanner *line)
{
    static const char *const stages[IR_STAGE_COUNT] = {
        "GL_VERTEX_SHADER",   "GL_TESS_CONTROL_SHADER", "GL_TESS_EVALUATION_SHADER",
        "GL_GEOMETRY_SHADER", "GL_FRAGMENT_SHADER",     "GL_COMPUTE_SHADER",
    };
    const char *stage = ir_stage_name(TAKE_CHOICE(line, stages));
    uint64_t *values[2];
    for (unsigned i = 0; i < 2; i++) {
        const char *name = take_word(line);
        uint32_t element = 0;
        const program_symbol *symbol =
            find_uniform(s, arena_printf(&s->ctx->scratch, "%s:%s", stage, name), &element);
        if (!symbol)
            fail_at(s->ctx, line->loc, "the %s shader has no subroutine or subroutine uniform '%s'",
                    stage, name);
        values[i] = uniform_values(s, symbol) + element;
    }
    *values[0] = *values[1];
}

/* Reads four floats. They go unused if the program has no such uniform. */
static void set_vec4(session *s, scanner *line, const char *name)
{
    uint32_t element = 0;
    const program_symbol *symbol = find_uniform(s, name, &element);
    const ir_type *declared = symbol ? ir_type_without_arrays(symbol->type) : NULL;
    if (declared && declared->scalars != 4)
        fail_at(s->ctx, line->loc, "uniform '%s' has type %s, not vec4", name, declared->name);
    for (unsigned i = 0; i < 4; i++) {
        uint64_t bits = take_bits(line, IR_FLOAT);
        if (symbol)
            uniform_values(s, symbol)[4 * element + i] = bits;
    }
}

/* The modelview matrix is always the identity, so a position is already in eye space. */
static void set_light(session *s, scanner *line)
{
    static const char *const names[] = {"GL_AMBIENT", "GL_DIFFUSE", "GL_SPECULAR", "GL_POSITION"};
    static const char *const members[] = {"ambient", "diffuse", "specular", "position"};
    uint32_t light = take_bounded(line, "light", 0, 7);
    const char *member = members[TAKE_CHOICE(line, names)];
    expect(line, "float");
    set_vec4(s, line, arena_printf(&s->ctx->scratch, "gl_LightSource[%u].%s", light, member));
}

/* One register of an array of vec4 that TGSI or ARB assembly reads. */
static void set_register(session *s, scanner *line, const char *array)
{
    uint32_t number = take_bounded(line, "register", 0, INT32_MAX);
    set_vec4(s, line, arena_printf(&s->ctx->scratch, "%s[%u]", array, number));
}

static void set_constant(session *s, scanner *line)
{
    static const char *const stages[] = {"vs", "tcs", "tes", "gs", "fs", "cs"};
    ir_stage stage = TAKE_CHOICE(line, stages);
    uint32_t number = take_bounded(line, "buffer", 0, INT32_MAX);
    set_register(s, line, vec4_buffer_name(&s->ctx->scratch, stage, number));
}

static void set_parameter(session *s, scanner *line)
{
    static const char *const arrays[] = {"env_vp", "local_vp", "env_fp", "local_fp"};
    set_register(s, line, arrays[TAKE_CHOICE(line, arrays)]);
}

const command uniform_commands[] = {
    {"const", set_constant},        {"parameter", set_parameter}, {"uniform", set_uniform},
    {"subuniform", set_subroutine}, {"light", set_light},         {0},
};
