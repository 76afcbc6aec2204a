#include "run/mali/chip.h"

mali_rows mali_new_rows(arena *memory, uint32_t count)
{
    mali_rows result = {arena_alloc(memory, array_bytes(count, sizeof(mali_row))), count};
    for (uint32_t i = 0; i < count; i++)
        result.rows[i] = undefined_row();
    return result;
}

static void check_outputs(context *ctx, const mali_binary *binary, mali_options options)
{
    unsigned counts[MALI_OUTPUT_POINT_SIZE + 1] = {0};
    for (uint32_t i = 0; i < binary->output_count; i++)
        counts[binary->outputs[i].role]++;

    if (counts[MALI_OUTPUT_POSITION] != 1 || binary->outputs[0].role != MALI_OUTPUT_POSITION ||
        counts[MALI_OUTPUT_POINT_SIZE] > 1 || counts[MALI_OUTPUT_VARYING] > PP_VARYING_SLOTS)
        fail_at(ctx, NO_LOC,
                "the GP's outputs are not the position, then at most %d varyings and a point size",
                PP_VARYING_SLOTS);
    if (binary->half_outputs && !options.allows_unproven)
        fail_at(ctx, NO_LOC, "GP outputs: unproven: fp16 varyings");
}

mali_chip *mali_load(context *ctx, const mali_binary *binary, mali_options options)
{
    check_outputs(ctx, binary, options);
    mali_chip *chip = ARENA_NEW(&ctx->memory, mali_chip);
    chip->ctx = ctx;
    chip->binary = *binary;
    chip->gp = gp_load(ctx, binary, options);
    chip->pp = pp_load_code(ctx, binary, options);
    return chip;
}

void mali_begin_draw(mali_chip *chip, const mali_state *state)
{
    if (state->gp_uniforms.count > GP_MEMORY_ROWS || state->pp_uniforms.count > PP_UNIFORM_ROWS)
        fail_at(chip->ctx, NO_LOC, "the uniforms pass the GP's %d rows or the PP's %d",
                GP_MEMORY_ROWS, PP_UNIFORM_ROWS);

    chip->state = *state;
    if (chip->pp.is_wide)
        return;
    mali_rows rounded = mali_new_rows(&chip->ctx->scratch, state->pp_uniforms.count);
    for (uint32_t i = 0; i < 4 * rounded.count; i++)
        rounded.rows[i / 4].lanes[i % 4] =
            round_to_half(read_lane(state->pp_uniforms, i / 4, i % 4));
    chip->state.pp_uniforms = rounded;
}

static float required(const mali_chip *chip, float value, const char *what)
{
    if (is_undefined(value))
        fail_at(chip->ctx, NO_LOC, "the %s was never written", what);
    return value;
}

void mali_shade_vertex(const mali_chip *chip, mali_rows attributes, raster_vertex *vertex)
{
    mali_row outputs[GP_OUTPUT_ROWS];
    count_drawing(chip->state.meter,
                  gp_run(&chip->gp, chip->state.gp_uniforms, attributes, outputs));

    const mali_binary *binary = &chip->binary;
    mali_rows *varyings = ARENA_NEW(&chip->ctx->scratch, mali_rows);
    varyings->rows = mali_new_rows(&chip->ctx->scratch, binary->output_count).rows;
    vertex->outputs = varyings;
    vertex->is_in_window = true;
    for (unsigned lane = 0; lane < 4; lane++)
        vertex->position[lane] = required(chip, outputs[0].lanes[lane], "position");

    for (uint32_t i = 1; i < binary->output_count; i++) {
        const float *lanes = outputs[i].lanes;
        if (binary->outputs[i].role == MALI_OUTPUT_POINT_SIZE) {
            vertex->has_point_size = !is_undefined(lanes[0]);
            vertex->point_size = lanes[0];
            continue;
        }
        mali_row *slot = &varyings->rows[varyings->count++];
        bool is_half = binary->half_outputs & BIT(i);
        for (unsigned lane = 0; lane < binary->outputs[i].lanes; lane++)
            slot->lanes[lane] = is_half ? round_to_half(lanes[lane]) : lanes[lane];
    }
}

static mali_rows varyings_of(const raster_primitive *primitive, unsigned vertex)
{
    return *(const mali_rows *)primitive->vertices[vertex]->outputs;
}

void mali_shade_quad(const mali_chip *chip, const raster_primitive *primitive,
                     const raster_quad *quad, fragment_result results[QUAD_PIXELS])
{
    pp_inputs inputs = {
        .uniforms = chip->state.pp_uniforms,
        .samplers = chip->state.samplers,
        .varyings = {varyings_of(primitive, 0), varyings_of(primitive, 1),
                     varyings_of(primitive, 2)},
        .is_front = primitive->is_front,
        .window_height = chip->state.window_height,
    };
    pp_result pixels[QUAD_PIXELS];
    count_drawing(chip->state.meter, pp_run(&chip->pp, &inputs, quad, pixels));
    count_items(chip->state.meter, QUAD_PIXELS * chip->pp.stack_slots);

    const mali_binary *binary = &chip->binary;
    for (unsigned covered = quad->coverage; covered; covered &= covered - 1) {
        const pp_result *pixel = &pixels[lowest_bit(covered)];
        fragment_result *result = &results[lowest_bit(covered)];
        result->is_discarded = pixel->is_discarded;
        result->color_mask = 1;
        memcpy(result->colors[0].f, pixel->registers[binary->color_register].lanes, sizeof(texel));
        result->has_depth = binary->depth_register != MALI_NO_REGISTER && !pixel->is_discarded;
        if (result->has_depth)
            result->depth =
                required(chip, pixel->registers[binary->depth_register].lanes[0], "depth");
    }
}

bool mali_shades_alike(const mali_chip *chip, const raster_primitive *primitive)
{
    mali_rows first = varyings_of(primitive, 0);
    for (unsigned vertex = 1; vertex < 3; vertex++) {
        mali_rows other = varyings_of(primitive, vertex);
        for (uint32_t i = 0; i < 4 * first.count; i++) {
            if (float_to_bits(read_lane(first, i / 4, i % 4)) !=
                float_to_bits(read_lane(other, i / 4, i % 4)))
                return false;
        }
    }
    return !chip->pp.reads_position;
}
