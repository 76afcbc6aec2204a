/* A whole shader, and the choice between OpenGL's rules and Vulkan's. */
#include "front/glsl/parse/parser.h"

static void check_stage(glsl_parser *p)
{
    static const uint8_t features[IR_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = FEATURE_ALWAYS,
        [IR_STAGE_TESS_CONTROL] = FEATURE_TESSELLATION,
        [IR_STAGE_TESS_EVALUATION] = FEATURE_TESSELLATION,
        [IR_STAGE_GEOMETRY] = FEATURE_GEOMETRY_SHADERS,
        [IR_STAGE_FRAGMENT] = FEATURE_ALWAYS,
        [IR_STAGE_COMPUTE] = FEATURE_COMPUTE_SHADERS,
    };
    glsl_feature feature = features[p->dialect->stage];

    /* Drivers take geometry shaders that were written before GLSL 1.50 made them core. */
    if (feature == FEATURE_GEOMETRY_SHADERS && !p->dialect->is_es && !has_feature(p, feature))
        warning_at(p->ctx, p->unit->loc, "a geometry shader %s",
                   glsl_feature_advice(p->dialect, feature));
    else
        glsl_needs(p, feature, p->unit->loc, NULL);
}

static bool uses_vulkan_extension(const glsl_dialect *dialect)
{
    glsl_dialect opengl = *dialect;
    opengl.is_vulkan = false;
    for (glsl_extension extension = 1; extension < GLSL_EXTENSION_COUNT; extension++) {
        if (extension != GLSL_KHR_vulkan_glsl && glsl_has_extension(dialect, extension) &&
            glsl_offers_extension(dialect, extension) && !glsl_offers_extension(&opengl, extension))
            return true;
    }
    return false;
}

static bool has_location(const glsl_variable *variable)
{
    const ir_type *element = ir_type_without_arrays(variable->type);
    return ir_has_layout(&variable->qualifiers, IR_LAYOUT_LOCATION) ||
           (element->is_block &&
            ir_has_layout(&element->members[0].qualifiers, IR_LAYOUT_LOCATION));
}

static void check_required_layouts(glsl_parser *p, const glsl_variable *variable)
{
    const char *name = *variable->name ? variable->name : variable->type->name;
    bool is_resource = variable->type->holds_opaque || variable->mode == IR_MODE_UNIFORM_BLOCK ||
                       variable->mode == IR_MODE_BUFFER;
    bool is_loose = variable->mode == IR_MODE_UNIFORM && !p->dialect->is_vulkan;
    if (is_resource) {
        if (p->options->requires_bindings &&
            !ir_has_layout(&variable->qualifiers, IR_LAYOUT_BINDING))
            glsl_error(p, variable->loc, "'%s' needs layout(binding = N), or -fauto-bind-uniforms",
                       name);
    } else if (variable->mode <= IR_MODE_OUTPUT || is_loose) {
        if (p->options->requires_locations && !has_location(variable))
            glsl_error(p, variable->loc, "'%s' needs layout(location = N), or -fauto-map-locations",
                       name);
    }
}

static void begin_unit(glsl_parser *p)
{
    glsl_dialect *dialect = &p->unit->dialect;
    p->pp =
        glsl_begin_preprocessing(p->ctx, p->source->file, p->source->stage, p->options, dialect);
    if (dialect->is_vulkan) {
        if (!has_feature(p, FEATURE_VULKAN)) {
            fail_at(p->ctx, p->unit->loc,
                    "Vulkan needs '#version 140', '#version 310 es' or later, before all but "
                    "comments; this shader is in %s",
                    glsl_dialect_name(dialect));
        }
        glsl_set_extension(dialect, GLSL_KHR_vulkan_glsl, GLSL_ENABLED);
    }

    uint32_t earlier_errors = p->ctx->error_count;
    advance(p);
    if (is_at(p, TOKEN_END) && p->ctx->error_count == earlier_errors)
        glsl_error(p, p->unit->loc, "the shader is empty: it declares nothing");
    check_stage(p);
}

static void parse_unit(context *ctx, void *data)
{
    (void)ctx;
    glsl_parser *p = data;
    begin_unit(p);
    while (!is_at(p, TOKEN_END)) {
        if (!accept(p, TOKEN_SEMICOLON) && !glsl_parse_declaration(p))
            glsl_syntax_error(p, is_at(p, TOKEN_IDENTIFIER) && glsl_peek(p) == TOKEN_LEFT_PAREN
                                     ? "a function's result type, such as 'void'"
                                     : "a declaration");
        if (p->is_recovering)
            glsl_recover(p, 0);
    }

    glsl_check_uses(p);
    for (uint32_t i = 0; i < p->unit->globals.count; i++) {
        const glsl_variable *variable = p->unit->globals.items[i];
        if (!variable->is_builtin && variable->type != &glsl_error_type)
            check_required_layouts(p, variable);
    }
}

/* Returns whether the shader uses what only Vulkan has. */
static bool parse_source(context *ctx, glsl_source *source, const glsl_options *options)
{
    glsl_unit *unit = ARENA_NEW(&ctx->memory, glsl_unit);
    unit->loc = source->file->start;
    glsl_parser parser = {
        .ctx = ctx,
        .memory = &ctx->memory,
        .source = source,
        .options = options,
        .unit = unit,
        .dialect = &unit->dialect,
        .evaluator = {.ctx = ctx},
        .function = &unit->startup,
        .tail = &unit->startup.body,
    };

    /* A shader that is given up does not keep the next one from being checked. */
    source->unit = context_run(ctx, parse_unit, &parser) ? unit : NULL;
    if (ctx->ran_out_of_memory)
        context_abandon(ctx);
    return options->is_vulkan && (parser.uses_vulkan || uses_vulkan_extension(&unit->dialect));
}

static bool parse_sources(context *ctx, glsl_source *sources, uint32_t count,
                          const glsl_options *options)
{
    bool uses_vulkan = false;
    for (uint32_t i = 0; i < count && ctx->error_count <= ctx->limits.messages; i++)
        uses_vulkan |= parse_source(ctx, &sources[i], options);
    return uses_vulkan;
}

typedef struct message_counts {
    uint32_t diagnostics;
    uint32_t errors;
    uint32_t warnings;
} message_counts;

static void take_back_messages(context *ctx, message_counts before)
{
    ctx->diagnostics.count = before.diagnostics;
    ctx->error_count = before.errors;
    ctx->warning_count = before.warnings;
}

/* Vulkan's rules are laxer in places, so they excuse only a shader that is written for Vulkan. */
static void parse_by_guess(context *ctx, glsl_source *sources, uint32_t count, glsl_options options)
{
    message_counts before = {ctx->diagnostics.count, ctx->error_count, ctx->warning_count};
    options.is_vulkan = options.guess == GLSL_GUESS_VULKAN;
    bool is_for_vulkan = parse_sources(ctx, sources, count, &options);
    uint32_t first_errors = ctx->error_count;
    if (first_errors == before.errors || is_for_vulkan)
        return;

    take_back_messages(ctx, before);
    options.is_vulkan = !options.is_vulkan;
    is_for_vulkan = parse_sources(ctx, sources, count, &options);
    if (ctx->error_count <= first_errors && (is_for_vulkan || !options.is_vulkan))
        return;

    take_back_messages(ctx, before);
    options.is_vulkan = !options.is_vulkan;
    parse_sources(ctx, sources, count, &options);
}

static void parse_by_either_api(context *ctx, glsl_source *sources, uint32_t count,
                                const glsl_options *options)
{
    if (options->guess == GLSL_NO_GUESS)
        parse_sources(ctx, sources, count, options);
    else
        parse_by_guess(ctx, sources, count, *options);
}

static bool lacks_version(const glsl_source *sources, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!strstr(sources[i].file->bytes, "#version"))
            return true;
    }
    return false;
}

/* Shaders for OpenGL ES 2 seldom state their version. */
static void parse_again_as_es(context *ctx, glsl_source *sources, uint32_t count,
                              const glsl_options *options, message_counts before)
{
    uint32_t desktop_errors = ctx->error_count;
    glsl_options as_es = *options;
    as_es.default_is_es = true;
    take_back_messages(ctx, before);
    parse_sources(ctx, sources, count, &as_es);
    if (ctx->error_count >= desktop_errors) {
        take_back_messages(ctx, before);
        parse_by_either_api(ctx, sources, count, options);
    }
}

void glsl_parse_program(context *ctx, glsl_source *sources, uint32_t count,
                        const glsl_options *options)
{
    message_counts before = {ctx->diagnostics.count, ctx->error_count, ctx->warning_count};
    parse_by_either_api(ctx, sources, count, options);
    if (ctx->error_count > before.errors && options->may_be_es && options->default_version == 0 &&
        lacks_version(sources, count))
        parse_again_as_es(ctx, sources, count, options, before);
    if (ctx->error_count > ctx->limits.messages)
        context_abandon(ctx);
}

glsl_unit *glsl_parse(context *ctx, const source_file *file, ir_stage stage,
                      const glsl_options *options)
{
    glsl_source source = {file, stage, NULL};
    glsl_parse_program(ctx, &source, 1, options);
    return source.unit;
}
