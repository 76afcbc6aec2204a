/* The shaders of a program, by the rules that suit them: OpenGL's or Vulkan's, and without a
 * #version, desktop GLSL or ES. Where the first choice gives errors, its messages are taken back
 * and the other is tried, so a sound program is mostly parsed once. */
#include "front/glsl/parse/parser.h"

static bool parse_sources(context *ctx, glsl_source *sources, uint32_t count,
                          const glsl_options *options)
{
    bool uses_vulkan = false;
    for (uint32_t i = 0; i < count && ctx->error_count <= ctx->limits.messages; i++)
        uses_vulkan |= glsl_parse_source(ctx, &sources[i], options);
    return uses_vulkan;
}

typedef struct message_counts {
    uint32_t diagnostics;
    uint32_t errors;
    uint32_t warnings;
} message_counts;

static message_counts count_messages(const context *ctx)
{
    return (message_counts){ctx->diagnostics.count, ctx->error_count, ctx->warning_count};
}

static void take_back_messages(context *ctx, message_counts before)
{
    ctx->diagnostics.count = before.diagnostics;
    ctx->error_count = before.errors;
    ctx->warning_count = before.warnings;
}

/* Vulkan's rules are laxer in places, so they excuse only a shader that is written for Vulkan. */
static void parse_by_guess(context *ctx, glsl_source *sources, uint32_t count, glsl_options options)
{
    message_counts before = count_messages(ctx);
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

static bool mentions(const glsl_source *source, const char *text)
{
    return strstr(source->file->bytes, text) != NULL;
}

static bool lacks_version(const glsl_source *sources, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!mentions(&sources[i], "#version"))
            return true;
    }
    return false;
}

/* A shader with `#ifdef GL_ES` is sound either way, but then has other code for the desktop. */
static bool provides_for_es(const glsl_source *sources, uint32_t count)
{
    bool is_provided = false;
    for (uint32_t i = 0; i < count; i++) {
        bool is_es = mentions(&sources[i], "#version 100");
        if (!is_es && mentions(&sources[i], "#version"))
            return false;
        is_provided |= is_es || mentions(&sources[i], "GL_ES");
    }
    return is_provided;
}

/* Shaders for OpenGL ES 2 seldom state their version. */
static void parse_as_either_family(context *ctx, glsl_source *sources, uint32_t count,
                                   glsl_options options)
{
    message_counts before = count_messages(ctx);
    options.default_is_es = provides_for_es(sources, count);
    parse_by_either_api(ctx, sources, count, &options);
    uint32_t first_errors = ctx->error_count;
    if (first_errors == before.errors)
        return;

    take_back_messages(ctx, before);
    options.default_is_es = !options.default_is_es;
    parse_by_either_api(ctx, sources, count, &options);
    if (ctx->error_count < first_errors)
        return;

    take_back_messages(ctx, before);
    options.default_is_es = !options.default_is_es;
    parse_by_either_api(ctx, sources, count, &options);
}

void glsl_parse_program(context *ctx, glsl_source *sources, uint32_t count,
                        const glsl_options *options)
{
    bool has_default = options->default_version != 0 || options->default_is_es;
    if (options->may_be_es && !has_default && lacks_version(sources, count))
        parse_as_either_family(ctx, sources, count, *options);
    else
        parse_by_either_api(ctx, sources, count, options);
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
