/* Fits a fragment shader to hardware whose pixel centres lie at halves, and whose y runs as
 * OpenGL's does unless the key flips it. The shader's own conventions are then spent. */
#include "pass/interface/state.h"
#include "pass/interface/variables.h"

typedef struct window {
    bool flips_y;
    bool flips_position;
    bool shifts_position;
} window;

static ir_value with_y(ir_builder *b, ir_value vector, ir_value y)
{
    ir_value parts[] = {ir_lane(vector, 0), y, IR_NONE};
    if (vector.lanes > 2)
        parts[2] = ir_lanes(vector, 2, vector.lanes - 2U);
    return ir_vec(b, parts, vector.lanes > 2 ? 3 : 2);
}

static ir_value flip_y(ir_builder *b, ir_value vector, ir_value height)
{
    return with_y(b, vector, ir_fsub(b, height, ir_lane(vector, 1)));
}

static ir_value fit_position(ir_builder *b, const window *w, ir_value position)
{
    if (w->flips_position) {
        ir_variable *height = require_state(b->shader, STATE_WINDOW_HEIGHT, 1, 0);
        position = flip_y(b, position, ir_load(b, ir_variable_ref(height)));
    }
    if (!w->shifts_position)
        return position;
    ir_value xy = ir_fadd(b, ir_lanes(position, 0, 2), ir_float(b, IR_F32, -0.5));
    return ir_vec(b, (ir_value[]){xy, ir_lanes(position, 2, 2)}, 2);
}

static bool fit(ir_builder *b, ir_instr *instr, void *data)
{
    const window *w = data;
    ir_builtin builtin = loaded_builtin(instr, IR_MODE_SYSTEM);
    if (builtin == IR_BUILTIN_FRAG_COORD && (w->flips_position || w->shifts_position))
        return ir_rewrite_to(b, instr, fit_position(b, w, ir_load(b, instr->sources[0])));
    if (!w->flips_y)
        return false;

    if (builtin == IR_BUILTIN_POINT_COORD || builtin == IR_BUILTIN_SAMPLE_POSITION) {
        ir_value loaded = ir_load(b, instr->sources[0]);
        return ir_rewrite_to(b, instr, flip_y(b, loaded, ir_float(b, IR_F32, 1)));
    }
    if (instr->op == OP_ddy) {
        instr->sources[0] = ir_unary(b, OP_fneg, instr->sources[0]);
        return true;
    }
    if (instr->op == OP_interpolate_offset) {
        ir_value offset = instr->sources[1];
        instr->sources[1] = with_y(b, offset, ir_unary(b, OP_fneg, ir_lane(offset, 1)));
        return true;
    }
    return false;
}

bool lower_window_origin(ir_shader *shader, pass_args args)
{
    uint32_t *properties = shader->properties;
    bool is_upper_left = properties[IR_PROPERTY_ORIGIN_UPPER_LEFT] != 0;
    window w = {.flips_y = args.key->flips_y,
                .flips_position = args.key->flips_y != is_upper_left,
                .shifts_position = properties[IR_PROPERTY_PIXEL_CENTER_INTEGER] != 0};
    bool has_conventions = is_upper_left || w.shifts_position;
    if (shader->stage != IR_STAGE_FRAGMENT || (!w.flips_y && !has_conventions))
        return false;

    properties[IR_PROPERTY_ORIGIN_UPPER_LEFT] = 0;
    properties[IR_PROPERTY_PIXEL_CENTER_INTEGER] = 0;
    return ir_rewrite(shader, fit, &w) || has_conventions;
}
