#include "front/glsl/lower/lower.h"

void glsl_check_size(const glsl_lowering *l)
{
    uint32_t limit = l->ctx->limits.instructions;
    if (l->b.function->id_count > limit)
        fail_at(l->ctx, l->b.loc, "%s() is past the limit 'instructions' of %u",
                l->b.function->name, limit);
}

static void lower_function(glsl_lowering *l, const glsl_function *function)
{
    arena_mark mark = arena_save(&l->ctx->scratch);
    l->b = ir_build_at_end(function->lowered);
    l->b.folds = l->folds;
    l->exactness = function->is_exact ? IR_EXACT : 0;
    glsl_bind_parameters(l, function);
    if (function == l->stage->main) {
        for (uint32_t i = 0; i < l->stage->unit_count; i++)
            glsl_lower_body(l, &l->stage->units[i]->startup);
    }
    glsl_lower_body(l, function);
    arena_restore(&l->ctx->scratch, mark);
}

/* Whether it may use something that lower_extensions deals with. */
static bool is_extended(const glsl_dialect *dialect)
{
    static const uint8_t extensions[] = {
        GLSL_ARB_fragment_shader_interlock,   GLSL_ARB_sparse_texture2,
        GLSL_ARB_sparse_texture_clamp,        GLSL_EXT_debug_printf,
        GLSL_EXT_demote_to_helper_invocation, GLSL_EXT_device_group,
        GLSL_EXT_fragment_invocation_density, GLSL_EXT_fragment_shader_barycentric,
        GLSL_EXT_fragment_shading_rate,       GLSL_EXT_shader_image_int64,
        GLSL_KHR_compute_shader_derivatives,  GLSL_NV_conservative_raster_underestimation,
    };
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (dialect->was_enabled[extensions[i]])
            return true;
    }
    return false;
}

ir_shader *glsl_lower(context *ctx, glsl_unit *const *units, uint32_t count,
                      glsl_lowering_style style)
{
    uint32_t earlier_errors = ctx->error_count;
    glsl_stage stage = {
        .ctx = ctx,
        .units = units,
        .unit_count = count,
        .shader = ir_new_shader(ctx, units[0]->dialect.stage),
    };
    glsl_link_globals(&stage);
    glsl_link_functions(&stage);
    if (ctx->error_count > earlier_errors)
        context_abandon(ctx);

    glsl_lowering l = {
        .ctx = ctx,
        .stage = &stage,
        .binds = style >= GLSL_LOWER_BOUND,
        .folds = style == GLSL_LOWER_FOLDED,
        .evaluator = {.ctx = ctx},
    };
    for (uint32_t i = 0; i < count; i++)
        stage.shader->properties[IR_PROPERTY_IS_EXTENDED] |= is_extended(&units[i]->dialect);
    glsl_declare_globals(&l);
    stage.shader->loc = stage.main->loc;
    stage.shader->entry = glsl_request_function(&l, stage.main);
    for (uint32_t i = 0; i < l.queue.count; i++)
        lower_function(&l, l.queue.items[i]);
    if (ctx->error_count > earlier_errors)
        context_abandon(ctx);
    return stage.shader;
}
