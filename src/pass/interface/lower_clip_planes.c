/* Gives the last vertex stage a clip distance for each user clip plane that is enabled, unless it
 * has distances of its own. */
#include "pass/interface/state.h"
#include "pass/interface/variables.h"

typedef struct clipping {
    ir_variable *vertex;
    ir_variable *planes;
    ir_variable *distances;
    unsigned enabled;
} clipping;

static void store_distances(ir_builder *b, const void *data)
{
    const clipping *c = data;
    ir_value vertex = ir_load(b, ir_variable_ref(c->vertex));
    FOR_EACH_BIT(number, c->enabled) {
        ir_value plane = ir_load(b, ir_deref_part(b, ir_variable_ref(c->planes), number));
        ir_value distance = ir_dot(b, vertex, plane);
        ir_store(b, ir_deref_part(b, ir_variable_ref(c->distances), number), distance);
    }
}

bool lower_clip_planes(ir_shader *shader, pass_args args)
{
    clipping c = {.enabled = args.key->clip_planes};
    if (!c.enabled || shader->stage >= IR_STAGE_FRAGMENT ||
        ir_find_builtin(shader, IR_MODE_OUTPUT, IR_BUILTIN_CLIP_DISTANCE))
        return false;

    c.vertex = ir_find_builtin(shader, IR_MODE_OUTPUT, IR_BUILTIN_CLIP_VERTEX);
    const char *planes = c.vertex ? STATE_EYE_CLIP_PLANES : STATE_CLIP_SPACE_PLANES;
    if (!c.vertex)
        c.vertex = ir_find_builtin(shader, IR_MODE_OUTPUT, IR_BUILTIN_POSITION);
    if (!c.vertex)
        return false;

    const ir_type *type =
        ir_array_type(&shader->ctx->memory, ir_scalar_type(IR_FLOAT), highest_bit(c.enabled) + 1);
    c.planes = require_state(shader, planes, 4, KEY_CLIP_PLANES);
    c.distances =
        require_builtin(shader, IR_MODE_OUTPUT, IR_BUILTIN_CLIP_DISTANCE, type, "gl_ClipDistance");
    finish_outputs(shader, store_distances, &c);
    return true;
}
