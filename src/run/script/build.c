/* Compiles the script's shaders: once to link them, and again for each key that a draw needs. */
#include "run/script/round_trip.h"
#include "run/script/session.h"
#include "run/script/spirv_sections.h"
#include "target/spirv/spirv.h"

static void add_text(build *b, ir_stage stage, const char *path, const char *text)
{
    pipeline_input input = {path, text, strlen(text), 1, LANGUAGE_GLSL, .stage = stage};
    VEC_PUSH(&b->ctx.memory, &b->job.inputs, input);
}

static void add_script_shaders(session *s, build *b)
{
    shader_test_add_shaders(&b->ctx, &s->test, &b->job);
    add_spirv_sections(&b->ctx, &s->test, &b->job);

    /* A pipeline of separate programs is all here, and is drawn with as if it were one. */
    b->job.is_separable = s->is_separable;
    if (shader_test_find(&s->test, "vertex shader passthrough")) {
        add_text(b, IR_STAGE_VERTEX, "<passthrough>",
                 "#if __VERSION__ >= 130\n"
                 "in vec4 piglit_vertex;\n"
                 "#else\n"
                 "attribute vec4 piglit_vertex;\n"
                 "#endif\n"
                 "void main() { gl_Position = piglit_vertex; }\n");
    }
}

/* OpenGL's fixed function with lighting and texturing off. It writes only what is read. */
static void add_stand_ins(const session *s, build *b)
{
    static const struct {
        ir_builtin builtin;
        const char *statement;
    } copies[] = {
        {IR_BUILTIN_COLOR, "gl_FrontColor = gl_BackColor = gl_Color;"},
        {IR_BUILTIN_SECONDARY_COLOR, "gl_FrontSecondaryColor = gl_SecondaryColor;"},
        {IR_BUILTIN_FOG_COORD, "gl_FogFragCoord = gl_FogCoord;"},
    };
    ir_shader *const *stages = s->interface->linked->stages;
    const ir_shader *fragment = stages[IR_STAGE_FRAGMENT];
    if (stages[IR_STAGE_COMPUTE])
        return;
    if (!fragment &&
        !(stages[IR_STAGE_VERTEX] && stages[IR_STAGE_VERTEX]->properties[IR_PROPERTY_IS_ES])) {
        add_text(b, IR_STAGE_FRAGMENT, "<fixed function>",
                 "#version 110\nvoid main() { gl_FragColor = gl_Color; }\n");
    }
    if (stages[IR_STAGE_VERTEX])
        return;

    buffer text = {.memory = &b->ctx.memory};
    buffer_puts(&text, "#version 110\nvoid main() {\ngl_Position = ftransform();\n");
    if (b->job.options.key.clip_planes)
        buffer_puts(&text, "gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;\n");
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        if (!fragment || ir_find_builtin(fragment, IR_MODE_INPUT, copies[i].builtin))
            buffer_printf(&text, "%s\n", copies[i].statement);
    }
    const ir_variable *coords =
        fragment ? ir_find_builtin(fragment, IR_MODE_INPUT, IR_BUILTIN_TEX_COORD) : NULL;
    for (uint32_t i = 0; coords && i < MIN(coords->type->length, 8); i++)
        buffer_printf(&text, "gl_TexCoord[%u] = gl_MultiTexCoord%u;\n", i, i);
    buffer_puts(&text, "}\n");
    add_text(b, IR_STAGE_VERTEX, "<fixed function>", buffer_string(&text));
}

static void check_shaders(context *ctx, void *data)
{
    session *s = data;
    add_script_shaders(s, s->builds);
    pipeline_check(ctx, &s->builds->job);
}

static void link_shaders(context *ctx, void *data)
{
    session *s = data;
    build *b = s->builds;
    add_script_shaders(s, b);
    if (b->job.inputs.count == 0)
        fail_at(ctx, NO_LOC, "the script has no GLSL shader");
    b->linked = pipeline_link(ctx, &b->job);
}

static void compile_shaders(context *ctx, void *data)
{
    session *s = data;
    build *b = s->builds;
    add_script_shaders(s, b);
    add_stand_ins(s, b);
    b->linked = pipeline_link(ctx, &b->job);
    b->output = b->job.options.target == &spirv_target ? spirv_round_trip(b->linked, &b->job)
                                                       : pipeline_emit(b->linked, &b->job);
}

/* A script can reach thousands of keys, so its builds share one limit on memory. */
static size_t memory_of_builds(const session *s)
{
    size_t bytes = 0;
    for (const build *b = s->builds; b; b = b->previous)
        bytes += b->ctx.acquired_bytes;
    return bytes;
}

static build *run_build(session *s, const draw_key *key, void (*work)(context *ctx, void *data))
{
    build *b = ARENA_NEW(&s->ctx->memory, build);
    context_init(&b->ctx);
    b->ctx.limits = s->ctx->limits;
    b->ctx.limits.memory_bytes -= memory_of_builds(s);
    b->job = *s->request->job;
    b->job.inputs.capacity = 0; /* so that adding one leaves the request's list alone */
    b->job.options.key = *key;
    b->previous = s->builds;
    s->builds = b;
    if (!context_run(&b->ctx, work, s))
        b->linked = NULL;
    return b;
}

/* Fails the script with a build's first error. */
_Noreturn static void pass_on_failure(session *s, const build *b)
{
    s->ctx->is_beyond_target = b->ctx.is_beyond_target;
    s->loc = NO_LOC;
    for (uint32_t i = 0; i < b->ctx.diagnostics.count; i++) {
        const diagnostic *report = &b->ctx.diagnostics.items[i];
        const source_place *place = &report->place;
        if (report->level != SEVERITY_ERROR)
            continue;
        if (place->line > 0 && place->file && strcmp(place->file->path, s->request->path) == 0)
            fail_at(s->ctx, NO_LOC, "line %u: %s", place->line, report->message);
        fail_at(s->ctx, NO_LOC, "%s", report->message);
    }
    context_out_of_memory(s->ctx);
}

void link_script(session *s)
{
    s->interface = run_build(s, &s->key, link_shaders);
    if (s->interface->linked) {
        create_blocks(s, s->interface->linked);
        return;
    }

    /* A script may expect the link to fail, but not a shader. */
    const build *checked = run_build(s, &s->key, check_shaders);
    if (checked->ctx.error_count > 0)
        pass_on_failure(s, checked);
    if (checked->job.inputs.count == 0)
        pass_on_failure(s, s->interface);
}

const program *require_program(session *s)
{
    if (!s->interface->linked)
        pass_on_failure(s, s->interface);
    return s->interface->linked;
}

static draw_key current_key(session *s)
{
    const symbol_list *uniforms = &require_program(s)->uniforms;
    draw_key key = s->key;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        const program_symbol *symbol = &uniforms->items[i];
        const ir_type *type = ir_type_without_arrays(symbol->type);
        if (type->base != IR_SAMPLER || !type->shape.is_shadow)
            continue;

        const uint64_t *units = uniform_values(s, symbol);
        for (uint32_t k = 0; k < symbol->type->scalars; k++) {
            const texture *image = units[k] < TEXTURE_UNITS ? s->textures[units[k]] : NULL;
            uint32_t number = symbol->sampler_number + k;
            if (image && number < KEY_SAMPLERS) {
                key.samplers[number].compare = (uint8_t)image->sampler.compare;
                key.samplers[number].depth_mode = (uint8_t)image->sampler.depth_mode;
            }
        }
    }
    return key;
}

const build *require_build(session *s)
{
    draw_key key = current_key(s);
    for (const build *b = s->builds; b; b = b->previous) {
        count_drawing(&s->meter, 1);
        if (b->machine && memcmp(&b->job.options.key, &key, sizeof key) == 0)
            return b;
    }

    build *b = run_build(s, &key, compile_shaders);
    if (!b->linked)
        pass_on_failure(s, b);
    b->machine = s->class->load(s->ctx, b->linked, b->output, &b->job.options, s->capture);
    return b;
}

void free_builds(session *s)
{
    for (build *b = s->builds; b; b = b->previous)
        context_free(&b->ctx);
    s->builds = NULL;
}
