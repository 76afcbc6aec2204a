/* Subroutines. The IR knows nothing of them: a subroutine uniform is a uint that holds the index of
 * a function, and a call tests it against each function that fits. Every stage has names of its own
 * for these, so the uniform is called "STAGE:NAME". Each function's index is the initial value of
 * another such uniform, named after the function, that nothing reads. */
#include "base/names.h"
#include "front/glsl/lower/lower.h"

enum {
    MAX_SUBROUTINE_LOCATIONS = 1024
};

bool glsl_implements(const glsl_function *function, const glsl_function *subroutine_type)
{
    for (uint32_t i = 0; i < function->subroutine_types.count; i++) {
        const glsl_function *type = function->subroutine_types.items[i];
        if (strcmp(type->name, subroutine_type->name) == 0 &&
            glsl_signatures_match(type, subroutine_type))
            return true;
    }
    return false;
}

/* Those that state no index take the lowest free ones, in order. */
void glsl_number_subroutines(const glsl_stage *stage)
{
    context *ctx = stage->ctx;
    map owners = {0};
    name_table names = {0};
    for (uint32_t i = 0; i < stage->subroutines.count; i++) {
        const glsl_function *function = stage->subroutines.items[i];
        if (function->is_overloaded ||
            name_intern(&ctx->memory, &names, function->name, strlen(function->name)) != i)
            fail_at(ctx, function->loc, "the subroutine %s() cannot be overloaded", function->name);
        if (!function->has_index)
            continue;
        uint32_t *owner = map_insert(&ctx->memory, &owners, function->index);
        if (*owner != MAP_ABSENT)
            error_at(ctx, function->loc, "another subroutine has the index %u", function->index);
        *owner = i;
    }

    uint32_t next = 0;
    for (uint32_t i = 0; i < stage->subroutines.count; i++) {
        while (map_get(&owners, next) != MAP_ABSENT)
            next++;
        if (!stage->subroutines.items[i]->has_index)
            stage->subroutines.items[i]->index = next++;
    }
}

static const char *staged_name(const glsl_stage *stage, const char *name)
{
    return arena_printf(&stage->ctx->memory, "%s:%s", ir_stage_name(stage->shader->stage), name);
}

static const uint64_t *repeated(const glsl_stage *stage, uint32_t index, uint32_t count)
{
    uint64_t *lanes = ARENA_ARRAY(&stage->ctx->memory, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = index;
    return lanes;
}

/* Their locations are apart from those of other uniforms, so they are checked here and dropped. */
static void claim_locations(const glsl_stage *stage, map *owners, ir_variable *uniform)
{
    context *ctx = stage->ctx;
    if (!ir_has_layout(&uniform->qualifiers, IR_LAYOUT_LOCATION))
        return;
    uniform->qualifiers.given_layouts &= (uint16_t)~BIT(IR_LAYOUT_LOCATION);

    uint32_t first = uniform->qualifiers.layouts[IR_LAYOUT_LOCATION];
    if ((uint64_t)first + uniform->type->scalars > MAX_SUBROUTINE_LOCATIONS)
        fail_at(ctx, uniform->loc, "there are only %d subroutine locations",
                MAX_SUBROUTINE_LOCATIONS);
    for (uint32_t location = first; location < first + uniform->type->scalars; location++) {
        uint32_t *owner = map_insert(&ctx->memory, owners, location);
        if (*owner != MAP_ABSENT)
            fail_at(ctx, uniform->loc, "another subroutine uniform has location %u", location);
        *owner = uniform->id;
    }
}

/* Until it is set, a uniform chooses the first function that fits. */
static void publish_uniform(const glsl_stage *stage, const glsl_function *type,
                            ir_variable *uniform)
{
    for (uint32_t i = 0; i < stage->subroutines.count; i++) {
        const glsl_function *function = stage->subroutines.items[i];
        if (glsl_implements(function, type)) {
            uniform->name = staged_name(stage, uniform->name);
            uniform->initializer = repeated(stage, function->index, uniform->type->scalars);
            return;
        }
    }
    error_at(stage->ctx, uniform->loc, "'%s' can call nothing: no function has the type '%s'",
             uniform->name, type->name);
}

void glsl_publish_subroutines(const glsl_stage *stage)
{
    map owners = {0};
    for (uint32_t i = 0; i < stage->globals.count; i++) {
        const glsl_variable *variable = stage->globals.items[i];
        if (variable->subroutine) {
            claim_locations(stage, &owners, variable->ref->ref.variable);
            publish_uniform(stage, variable->subroutine, variable->ref->ref.variable);
        }
    }
    for (uint32_t i = 0; i < stage->subroutines.count; i++) {
        const glsl_function *function = stage->subroutines.items[i];
        ir_variable *index =
            ir_add_variable(stage->shader, IR_MODE_UNIFORM, ir_scalar_type(IR_UINT),
                            staged_name(stage, function->name));
        index->loc = function->loc;
        index->initializer = repeated(stage, function->index, 1);
    }
}
