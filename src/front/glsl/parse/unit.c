/* A whole shader. */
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
        if (glsl_is_at_declaration(p))
            glsl_parse_declaration(p);
        else if (!accept(p, TOKEN_SEMICOLON))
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

bool glsl_parse_source(context *ctx, glsl_source *source, const glsl_options *options)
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
