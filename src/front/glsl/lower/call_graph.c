/* Finds the definition behind each prototype, and checks the calls that main() leads to: none is
 * recursive, and they nest within the limit. */
#include "base/names.h"
#include "front/glsl/lower/lower.h"

bool glsl_signatures_match(const glsl_function *a, const glsl_function *b)
{
    bool is_match = a->parameter_count == b->parameter_count;
    for (uint32_t i = 0; is_match && i < a->parameter_count; i++)
        is_match = glsl_types_match(a->parameters[i]->type, b->parameters[i]->type);
    return is_match;
}

static void check_prototype(context *ctx, const glsl_function *prototype)
{
    const glsl_function *definition = prototype->definition;
    bool is_match = glsl_types_match(prototype->result, definition->result);
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        is_match &= prototype->parameters[i]->copies == definition->parameters[i]->copies;
    if (prototype->is_defined || !is_match) {
        error_at(ctx, prototype->loc, "%s() %s in another shader", prototype->name,
                 prototype->is_defined ? "is also defined" : "is declared differently");
        note_at(ctx, definition->loc, "the other definition is here");
    }
}

typedef VEC(glsl_function *) function_list;

typedef struct definitions {
    name_table names;
    VEC(function_list) by_name;
} definitions;

static void resolve(context *ctx, definitions *known, glsl_function *function)
{
    uint32_t number =
        name_intern(&ctx->memory, &known->names, function->name, strlen(function->name));
    if (number == known->by_name.count)
        VEC_PUSH(&ctx->memory, &known->by_name, (function_list){0});

    function_list *namesakes = &known->by_name.items[number];
    for (uint32_t i = 0; i < namesakes->count; i++) {
        if (glsl_signatures_match(function, namesakes->items[i])) {
            function->definition = namesakes->items[i];
            check_prototype(ctx, function);
            return;
        }
    }
    if (function->is_defined)
        VEC_PUSH(&ctx->memory, namesakes, function);
}

static void resolve_across_shaders(const glsl_stage *stage, definitions *known, bool is_defined)
{
    for (uint32_t i = 0; i < stage->unit_count; i++) {
        const glsl_unit *unit = stage->units[i];
        for (uint32_t j = 0; j < unit->functions.count; j++) {
            if (unit->functions.items[j]->is_defined == is_defined)
                resolve(stage->ctx, known, unit->functions.items[j]);
        }
    }
}

static uint32_t visit(const glsl_stage *stage, glsl_call call, uint32_t depth);

static uint32_t visit_calls(const glsl_stage *stage, const glsl_function *function, uint32_t depth)
{
    uint32_t height = 0;
    for (uint32_t i = 0; i < function->calls.count; i++) {
        glsl_call call = function->calls.items[i];
        uint32_t below = call.callee->is_subroutine_type ? 0 : visit(stage, call, depth);
        height = MAX(height, below);
        for (uint32_t j = 0; call.callee->is_subroutine_type && j < stage->subroutines.count; j++) {
            glsl_function *choice = stage->subroutines.items[j];
            if (glsl_implements(choice, call.callee))
                below = visit(stage, (glsl_call){choice, call.loc}, depth);
            height = MAX(height, below);
        }
    }
    return height;
}

/* Returns the length of the longest chain of calls that starts with this one. */
static uint32_t visit(const glsl_stage *stage, glsl_call call, uint32_t depth)
{
    context *ctx = stage->ctx;
    glsl_function *function = call.callee->definition;
    if (!function)
        return 0;
    if (function->is_on_path) {
        error_at(ctx, call.loc, "%s() is called within itself, and GLSL has no recursion",
                 function->name);
        return 0;
    }
    if (depth + function->height > ctx->limits.nesting)
        fail_at(ctx, call.loc, "calls are nested past the limit 'nesting' of %u levels",
                ctx->limits.nesting);

    if (function->height == 0) {
        function->is_on_path = true;
        function->height = 1 + visit_calls(stage, function, depth + 1);
        function->is_on_path = false;
    }
    return function->height;
}

void glsl_link_functions(glsl_stage *stage)
{
    context *ctx = stage->ctx;
    for (uint32_t i = 0; i < stage->unit_count; i++) {
        const glsl_unit *unit = stage->units[i];
        for (uint32_t j = 0; j < unit->functions.count; j++) {
            glsl_function *function = unit->functions.items[j];
            function->definition = function->is_defined ? function : NULL;
            if (function->is_defined && strcmp(function->name, "main") == 0)
                stage->main = function;
            if (function->subroutine_types.count > 0)
                VEC_PUSH(&ctx->memory, &stage->subroutines, function);
        }
    }
    if (stage->unit_count > 1) {
        definitions known = {0};
        resolve_across_shaders(stage, &known, true);
        resolve_across_shaders(stage, &known, false);
    }
    if (!stage->main) {
        fail_at(ctx, stage->units[0]->loc, "the %s shader has no main()",
                ir_stage_name(stage->shader->stage));
    }

    glsl_number_subroutines(stage);
    for (uint32_t i = 0; i < stage->unit_count; i++)
        visit_calls(stage, &stage->units[i]->startup, 1);
    visit(stage, (glsl_call){stage->main, stage->main->loc}, 0);
}
