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
    l->b = ir_build_at_end(function->lowered);
    l->b.folds = l->folds;
    l->exactness = function->is_exact ? IR_EXACT : 0;
    glsl_bind_parameters(l, function);
    if (function == l->stage->main) {
        for (uint32_t i = 0; i < l->stage->unit_count; i++)
            glsl_lower_body(l, &l->stage->units[i]->startup);
    }
    glsl_lower_body(l, function);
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
    glsl_declare_globals(&l);
    stage.shader->loc = stage.main->loc;
    stage.shader->entry = glsl_request_function(&l, stage.main);
    for (uint32_t i = 0; i < l.queue.count; i++)
        lower_function(&l, l.queue.items[i]);
    if (ctx->error_count > earlier_errors)
        context_abandon(ctx);
    return stage.shader;
}
