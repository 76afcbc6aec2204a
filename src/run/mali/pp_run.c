/* Runs PP code for a quad. The pixels that are furthest behind go first, together, so that those
 * which part at a branch meet again, as they would by waiting at the next sync.
 *
 * Pixels outside the primitive run only if a derivative needs them. Their inputs are extrapolated,
 * so a fault in one merely ends it. */
#include "run/drawing_limit.h"
#include "run/mali/pp_pixel.h"

static bool level_matters(const texture *image)
{
    return image && (image->sampler.mip != FILTER_NONE || image->sampler.min != image->sampler.mag);
}

static bool needs_whole_quads(const pp_code *code, const pp_inputs *inputs)
{
    for (uint32_t samplers = code->implicit_lookups; samplers; samplers &= samplers - 1) {
        if (level_matters(inputs->samplers[lowest_bit(samplers)]))
            return true;
    }
    return code->takes_derivatives;
}

/* Both units of a stage read before either writes. */
static void run_multipliers(const pp_quad *quad, pp_pixel *pixel)
{
    const pp_instr *instr = &quad->step->instr;
    if (pp_has(instr, PP_VMUL))
        pixel->vmul = pp_run_multiplier(quad, pixel, PP_VMUL);
    if (pp_has(instr, PP_SMUL))
        pixel->smul = pp_run_multiplier(quad, pixel, PP_SMUL);
    pp_write(pixel, instr->vmul.destination, instr->vmul.mask, &pixel->vmul);
    pp_write(pixel, instr->smul.destination, instr->smul.mask, &pixel->smul);
}

static void run_to_adders(pp_quad *quad, unsigned index)
{
    const pp_instr *instr = &quad->step->instr;
    pp_pixel *pixel = &quad->pixels[index];
    if (pp_has(instr, PP_SAMPLER))
        pp_run_sampler(quad, index);
    if (pp_has(instr, PP_LOAD))
        pp_run_load(quad, pixel);
    pixel->registers[PP_REG_CONST0] = quad->step->constants[0];
    pixel->registers[PP_REG_CONST1] = quad->step->constants[1];
    run_multipliers(quad, pixel);
}

static bool takes_branch(pp_pixel *pixel, const pp_branch *branch)
{
    if (branch->condition == PP_ALWAYS)
        return true;

    float a = pp_use(pixel, pp_read_scalar(pixel, branch->a));
    float b = pp_use(pixel, pp_read_scalar(pixel, branch->b));
    if (isnan(a) || isnan(b))
        pp_complain(pixel, "it branches on a NaN");
    if (a == b)
        return branch->condition & PP_IF_EQUAL;
    return branch->condition & (a > b ? PP_IF_GREATER : PP_IF_LESS);
}

static void run_from_adders(const pp_quad *quad, pp_pixel *pixel)
{
    const pp_instr *instr = &quad->step->instr;
    pp_write(pixel, instr->vadd.destination, instr->vadd.mask, &pixel->vadd);
    pp_write(pixel, instr->sadd.destination, instr->sadd.mask, &pixel->sadd);
    if (pp_has(instr, PP_COMBINE)) {
        mali_row result = pp_run_combiner(quad, pixel);
        pp_write(pixel, instr->combine.destination, instr->combine.mask, &result);
    }
    if (pp_has(instr, PP_STORE))
        pp_run_store(quad, pixel);

    bool jumps =
        pp_has(instr, PP_BRANCH) && !instr->branch.discards && takes_branch(pixel, &instr->branch);
    pixel->next = jumps ? instr->branch.target : pixel->next + 1;
}

/* The sampler and the adders look at their neighbours, so all pixels reach them together. */
static void execute(pp_quad *quad)
{
    const pp_instr *instr = &quad->step->instr;
    for (unsigned left = quad->active; left && pp_has(instr, PP_VARYING); left &= left - 1)
        pp_run_varying(quad, lowest_bit(left));
    for (unsigned left = quad->active; left; left &= left - 1)
        run_to_adders(quad, lowest_bit(left));
    FOR_EACH_BIT(i, quad->active) {
        if (pp_has(instr, PP_VADD))
            quad->pixels[i].vadd = pp_run_adder(quad, i, PP_VADD);
        if (pp_has(instr, PP_SADD))
            quad->pixels[i].sadd = pp_run_adder(quad, i, PP_SADD);
    }
    for (unsigned left = quad->active; left; left &= left - 1)
        run_from_adders(quad, &quad->pixels[lowest_bit(left)]);
}

static void start_pixel(const pp_code *code, unsigned index, pp_pixel *pixel)
{
    for (unsigned reg = 0; reg < PP_REGISTER_COUNT; reg++)
        pixel->registers[reg] = undefined_row();
    pixel->stack = code->stacks + index * code->stack_slots;
    for (uint32_t slot = 0; slot < code->stack_slots; slot++)
        pixel->stack[slot] = undefined_row();
    pixel->next = 0;
    pixel->problem = NULL;
}

/* Makes the pixels that are furthest behind the active ones, and returns where they are. */
static uint32_t choose_pixels(pp_quad *quad, unsigned running)
{
    uint32_t number = UINT32_MAX;
    quad->active = 0;
    for (; running; running &= running - 1) {
        uint32_t next = quad->pixels[lowest_bit(running)].next;
        if (next < number) {
            number = next;
            quad->active = 0;
        }
        if (next == number)
            quad->active |= BIT(lowest_bit(running));
    }
    quad->step = &quad->code->steps[number];
    return number;
}

uint32_t pp_run(const pp_code *code, const pp_inputs *inputs, const raster_quad *quad,
                pp_result results[QUAD_PIXELS])
{
    pp_quad state;
    state.code = code;
    state.inputs = inputs;
    state.raster = quad;
    unsigned running = needs_whole_quads(code, inputs) ? BIT(QUAD_PIXELS) - 1 : quad->coverage;
    for (unsigned left = running; left; left &= left - 1)
        start_pixel(code, lowest_bit(left), &state.pixels[lowest_bit(left)]);

    uint64_t steps = 0;
    while (running & quad->coverage) {
        uint32_t number = choose_pixels(&state, running);
        steps += count_bits(state.active);
        if (steps > code->ctx->limits.steps)
            fail_past_steps(code->ctx, "the fragment shader");
        execute(&state);

        const pp_instr *instr = &state.step->instr;
        FOR_EACH_BIT(i, state.active) {
            const pp_pixel *pixel = &state.pixels[i];
            if (pixel->problem && (quad->coverage & BIT(i)))
                pp_fault(code, number, pixel->problem);
            if (!pixel->problem && !instr->stops && !instr->branch.discards)
                continue;
            running &= ~BIT(i);
            results[i].is_discarded = instr->branch.discards;
            memcpy(results[i].registers, pixel->registers, sizeof results[i].registers);
        }
    }
    return (uint32_t)steps;
}
