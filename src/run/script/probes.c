/* Probes of the framebuffer, and the look ahead that spares shading what none of them reads. */
#include "run/script/session.h"

static int32_t scaled(float fraction, uint32_t size)
{
    float pixels = fraction * (float)size;
    return pixels > 0 ? (int32_t)MIN(pixels, (float)size) : 0;
}

/* Reads a probe as far as its values. Returns false if the line is no probe of the framebuffer. */
static bool take_place(const session *s, scanner *line, probe *wanted)
{
    uint32_t width = s->target.width;
    uint32_t height = s->target.height;
    bool is_relative = accept(line, "relative");
    if (!accept(line, "probe"))
        return false;
    accept(line, "warn");
    bool is_all = accept(line, "all");
    bool is_rect = accept(line, "rect");
    wanted->is_depth = accept(line, "depth");
    if (wanted->is_depth)
        wanted->channels = 1;
    else if (accept(line, "rgb"))
        wanted->channels = 3;
    else if (accept(line, "rgba"))
        wanted->channels = 4;
    else
        return false;

    int32_t place[4] = {0, 0, is_all ? (int32_t)width : 1, is_all ? (int32_t)height : 1};
    for (unsigned i = 0; !is_all && i < (is_rect ? 4 : 2); i++) {
        uint32_t size = i % 2 ? height : width;
        place[i] = is_relative ? scaled(take_float(line), size) : take_int(line);
        if (is_relative && !is_rect)
            place[i] = MIN(place[i], (int32_t)size - 1);
    }
    wanted->rect = (pixel_rect){place[0], place[1], place[2], place[3]};
    return true;
}

static void run_probe(session *s, scanner *line)
{
    probe wanted = {0};
    *line = s->lines.items[s->next_line - 1];
    bool only_warns = accept(&(scanner){s->ctx, line->next, line->loc}, "probe warn");
    const char *text = line->next;
    if (!take_place(s, line, &wanted))
        fail_at(s->ctx, line->loc, "unknown command '%s'", text);

    for (unsigned i = 0; i < wanted.channels; i++) {
        wanted.expected[i] = take_float(line);
        wanted.tolerance[i] = wanted.is_depth ? 0.01F : s->tolerance[i];
    }
    if (only_warns || s->request->viewer)
        return;
    count_items(&s->meter, rect_area(rect_intersection(wanted.rect, framebuffer_rect(&s->target))));
    if (s->capture && draws_to_window(s))
        s->class->capture_probe(s->capture, &wanted);
    buffer reason = {.memory = &s->ctx->scratch};
    if (!framebuffer_probe(&s->target, &wanted, &reason))
        fail_at(s->ctx, line->loc, "%s", buffer_string(&reason));
}

static void set_tolerance(session *s, scanner *line)
{
    take_floats(line, s->tolerance, 4);
}

/* Whether something other than a probe of the window could tell that a fragment was shaded. */
static bool has_other_observers(session *s)
{
    const program *linked = require_program(s);
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const ir_variable *block = linked->blocks.items[i].variables[IR_STAGE_FRAGMENT];
        if (block && block->mode == IR_MODE_BUFFER)
            return true;
    }
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        ir_base base = ir_type_without_arrays(symbol->type)->base;
        if (symbol->places[IR_STAGE_FRAGMENT].variable &&
            (base == IR_IMAGE || base == IR_ATOMIC_COUNTER))
            return true;
    }
    return s->request->wants_picture || !draws_to_window(s) || s->list.end > 0;
}

/* One look serves all draws up to the next clear that erases what they did. */
static void look_ahead(session *s)
{
    observed_pixels *observed = &s->observed;
    if (!observed->probed.marks)
        observed->probed = probed_pixels_new(&s->ctx->memory, &s->window);
    count_items(&s->meter, unmark_probed_pixels(&observed->probed));

    bool clear_erases = s->clears_color && (!s->window.depth || s->clears_depth);
    for (observed->end = s->next_line; observed->end < s->lines.count; observed->end++) {
        scanner line = s->lines.items[observed->end];
        probe wanted;
        if (take_place(s, &line, &wanted))
            count_items(&s->meter, mark_probed_pixels(&observed->probed, wanted.rect));
        else if (clear_erases && accept(&line, "clear") && at_end(&line))
            break;
        else if (accept(&line, "newlist"))
            clear_erases = false;
    }
}

void find_observed_pixels(session *s)
{
    observed_pixels *observed = &s->observed;
    const run_viewer *viewer = s->request->viewer;
    if (viewer && draws_to_window(s)) {
        observed->is_everything = false;
        observed->wanted = viewer->wanted;
        observed->bounds = (pixel_rect){0, (int32_t)viewer->first_row, (int32_t)viewer->width,
                                        (int32_t)viewer->row_count};
        return;
    }

    observed->is_everything = has_other_observers(s);
    if (observed->is_everything) {
        observed->bounds = framebuffer_rect(&s->target);
        return;
    }
    if (s->next_line > observed->end)
        look_ahead(s);
    observed->wanted = observed->probed.marks;
    observed->bounds = observed->probed.bounds;
}

const command probe_commands[] = {
    {"probe", run_probe},
    {"relative probe", run_probe},
    {"tolerance", set_tolerance},
    {0},
};
