#include "run/preview/preview.h"

#include "ir/usage.h"
#include "run/picture.h"
#include "run/preview/blame.h"
#include "run/preview/scene.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES_PER_BAND = 12, /* wrong pixels that are examined */
    FINDINGS_PER_BAND = 16,
    MOST_WARNINGS = 5,
    DIFFERENCE_GAIN = 8,
};

/* Any rounding moves some edges by a pixel, so a few wrong ones are no fault. */
#define SOUND_SHARE 0.02

/* An overflow moves no edge, but leaves a blot, so much less of it is a fault. */
#define BLOT_SHARE 0.001

/* Besides the worst, a line is named if it alone spoils this much of what is wrong. */
#define BLAMED_SHARE 0.15

typedef struct band_result {
    char failure[256]; /* empty if there was none */
    uint32_t wrong_count;
    unsigned largest_error;
    uint32_t finding_count;
    finding findings[FINDINGS_PER_BAND];
} band_result;

/* Each band has rows and a result of its own. */
struct preview {
    scene scene;
    context_limits limits;
    picture exact;
    picture mali;
    uint8_t *examined; /* a byte for each pixel */
    band_result bands[PREVIEW_BANDS];
};

typedef struct band_work {
    preview *self;
    band_result *result;
    run_viewer viewer;
    bool is_interpreting;
    unsigned channels; /* a bit for each that a draw writes */

    /* While pixels are examined. Their memory is that of the run. */
    const program *linked;
    detective *detective;
    finding_list findings;
    double weight;
} band_work;

preview *preview_begin(context *ctx, const preview_request *request, buffer *assumptions)
{
    preview *self = ARENA_NEW(&ctx->memory, preview);
    self->scene = scene_new(ctx, request, assumptions);
    self->limits = ctx->limits;
    const uint32_t *size = self->scene.size;
    self->exact = picture_new(&ctx->memory, size[0], size[1]);
    self->mali = picture_new(&ctx->memory, size[0], size[1]);
    self->examined = ARENA_ARRAY(&ctx->memory, uint8_t, (size_t)size[0] * size[1]);
    return self;
}

static unsigned written_channels(context *ctx, const program *linked)
{
    ir_usage usage =
        ir_find_usage(&ctx->scratch, linked->stages[IR_STAGE_FRAGMENT], BIT(IR_MODE_OUTPUT));
    unsigned channels = 0;
    for (uint32_t i = 0; i < linked->fragment_outputs.count; i++) {
        const symbol_place *place = &linked->fragment_outputs.items[i].places[IR_STAGE_FRAGMENT];
        channels |= ir_usage_of(usage, place->variable, place->first_vector).written;
    }
    return channels;
}

static void before_draw(void *data, context *ctx, const program *linked, draw_call *call)
{
    band_work *work = data;
    scene_dress_call(&work->self->scene, ctx, linked, call);
    if (work->is_interpreting)
        work->channels |= written_channels(ctx, linked);
    if (work->viewer.see_quad && work->linked != linked) {
        work->linked = linked;
        work->detective = detective_new(&ctx->memory, linked->stages[IR_STAGE_FRAGMENT]);
    }
}

static void examine_quad(void *data, machine *host, const raster_primitive *primitive,
                         const raster_quad *quad)
{
    band_work *work = data;
    detective_examine(work->detective, host, primitive, quad,
                      work->weight * count_bits(quad->coverage), &work->findings);
}

static int compare_harm(const void *left, const void *right)
{
    const finding *a = left;
    const finding *b = right;
    if (a->harm != b->harm)
        return a->harm > b->harm ? -1 : 1;
    return (a->line_start > b->line_start) - (a->line_start < b->line_start);
}

static void sort_findings(finding_list *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_harm);
}

/* Runs the script for one band. `into` may be null. */
static bool draw(band_work *work, const target *on, const picture *into)
{
    const scene *drawn = &work->self->scene;
    pipeline_job job = drawn->job;
    job.options.target = on;
    work->is_interpreting = on != drawn->job.options.target;
    job.options.optimizes |= work->is_interpreting;

    context run;
    context_init(&run);
    run.limits = work->self->limits;
    run_result result =
        run_script(&run, &(run_request){drawn->path, drawn->script, drawn->script_size, &job,
                                        .viewer = &work->viewer});
    band_result *band = work->result;
    if (result.verdict != VERDICT_PASS) {
        /* A line of a script that the user never saw would mislead. */
        const char *reason = result.reason;
        if (!drawn->has_own_draws && strncmp(reason, "line ", 5) == 0)
            reason = strchr(reason, ':') + 2;
        snprintf(band->failure, sizeof band->failure, "on %s: %s", on->name, reason);
    } else if (into) {
        picture_take_rows(into, work->viewer.first_row, &result.window->levels[0]);
    } else {
        sort_findings(&work->findings);
        band->finding_count = MIN(work->findings.count, FINDINGS_PER_BAND);
        for (uint32_t i = 0; i < band->finding_count; i++)
            band->findings[i] = work->findings.items[i];
    }
    context_free(&run);
    return result.verdict == VERDICT_PASS;
}

static unsigned pixel_error(const preview *self, size_t pixel)
{
    unsigned largest = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned error = (unsigned)abs(self->exact.pixels[pixel][i] - self->mali.pixels[pixel][i]);
        largest = MAX(largest, error);
    }
    return largest;
}

/* Counts the wrong pixels, and marks one from each equal share of them, at an irregular place in it
 * so that no pattern in the picture can hide from the sample. */
static void choose_samples(band_work *work)
{
    const preview *self = work->self;
    band_result *band = work->result;
    size_t first = (size_t)work->viewer.first_row * work->viewer.width;
    size_t end = first + (size_t)work->viewer.row_count * work->viewer.width;
    for (size_t pixel = first; pixel < end; pixel++) {
        /* A channel that is never written is undefined, so it cannot be wrong. */
        for (unsigned rest = ~work->channels & 0xf; rest; rest &= rest - 1)
            self->mali.pixels[pixel][lowest_bit(rest)] =
                self->exact.pixels[pixel][lowest_bit(rest)];
        unsigned error = pixel_error(self, pixel);
        band->wrong_count += error > PREVIEW_VISIBLE_ERROR;
        band->largest_error = MAX(band->largest_error, error);
    }

    uint32_t share = MAX(band->wrong_count / SAMPLES_PER_BAND, 1);
    uint32_t seen = 0;
    work->weight = share;
    for (size_t pixel = first; pixel < end; pixel++) {
        if (pixel_error(self, pixel) > PREVIEW_VISIBLE_ERROR) {
            self->examined[pixel] =
                seen % share == (hash_word(first + 1, seen / share) >> 32) % share;
            seen++;
        }
    }
}

void preview_draw_band(preview *self, uint32_t band)
{
    const uint32_t *size = self->scene.size;
    uint32_t first_row = size[1] * band / PREVIEW_BANDS;
    uint32_t row_count = size[1] * (band + 1) / PREVIEW_BANDS - first_row;
    band_work work = {.self = self, .result = &self->bands[band]};
    work.viewer = (run_viewer){
        size[0], size[1], first_row, row_count, .before_draw = before_draw, .data = &work};

    const target *interpreted = find_target("ir");
    if (row_count == 0 || !draw(&work, interpreted, &self->exact) ||
        !draw(&work, self->scene.job.options.target, &self->mali))
        return;

    choose_samples(&work);
    work.viewer.wanted = self->examined;
    work.viewer.see_quad = examine_quad;
    if (work.result->wrong_count > 0)
        draw(&work, interpreted, NULL);
}

/* All three panels are opaque, and the difference of alpha shows as grey. */
static void write_panels(context *ctx, const preview *self, buffer *png)
{
    uint32_t width = self->exact.width;
    picture panels = picture_new(&ctx->scratch, 3 * width, self->exact.height);
    for (size_t pixel = 0; pixel < (size_t)width * self->exact.height; pixel++) {
        const uint8_t *exact = self->exact.pixels[pixel];
        const uint8_t *mali = self->mali.pixels[pixel];
        uint8_t(*left)[4] = &panels.pixels[pixel / width * 3 * width + pixel % width];
        for (unsigned i = 0; i < 3; i++) {
            int error = MAX(abs(exact[i] - mali[i]), abs(exact[3] - mali[3]));
            left[0][i] = exact[i];
            left[width][i] = mali[i];
            left[2 * width][i] = (uint8_t)MIN(error * DIFFERENCE_GAIN, 255);
        }
        left[0][3] = left[width][3] = left[2 * width][3] = 255;
    }
    picture_write_png(ctx, &panels, png);
}

/* A line is described by its most harmful kind of fault. */
static void report(context *ctx, finding_list *findings, double wrong_count, double pixel_count)
{
    finding_list lines = {0};
    sort_findings(findings);
    for (uint32_t i = 0; i < findings->count; i++)
        merge_finding(&ctx->memory, &lines, &findings->items[i], true);
    sort_findings(&lines);

    for (uint32_t i = 0; i < MIN(lines.count, MOST_WARNINGS); i++) {
        if (i == 0 || lines.items[i].spoiled >= BLAMED_SHARE * wrong_count)
            advise(ctx, &lines.items[i], pixel_count);
    }
    if (lines.count == 0)
        warning_at(
            ctx, NO_LOC,
            "no one line is to blame: small errors add up, or the shader depends on a result "
            "that GLSL leaves undefined");
}

static bool has_blot(const finding_list *findings, double pixel_count)
{
    double spoiled = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        fault_kind kind = findings->items[i].kind;
        if (kind == FAULT_OVERFLOW || kind == FAULT_LONG_VECTOR)
            spoiled += findings->items[i].spoiled;
    }
    return spoiled >= BLOT_SHARE * pixel_count;
}

static bool is_one_color(const picture *drawn)
{
    for (size_t pixel = 1; pixel < (size_t)drawn->width * drawn->height; pixel++) {
        if (memcmp(drawn->pixels[pixel], drawn->pixels[0], sizeof *drawn->pixels) != 0)
            return false;
    }
    return true;
}

preview_summary preview_finish(context *ctx, const preview *self, buffer *png)
{
    preview_summary summary = {0};
    finding_list findings = {0};
    double wrong_count = 0;
    for (const band_result *band = self->bands; band < self->bands + PREVIEW_BANDS; band++) {
        if (band->failure[0])
            fail_at(ctx, NO_LOC, "%s", band->failure);
        wrong_count += band->wrong_count;
        summary.largest_error = MAX(summary.largest_error, band->largest_error);
        for (uint32_t i = 0; i < band->finding_count; i++)
            merge_finding(&ctx->memory, &findings, &band->findings[i], false);
    }

    double pixel_count = (double)self->exact.width * self->exact.height;
    summary.wrong_share = wrong_count / pixel_count;
    summary.is_sound = summary.wrong_share < SOUND_SHARE && !has_blot(&findings, pixel_count);
    summary.is_one_color = is_one_color(&self->exact);
    if (!summary.is_sound)
        report(ctx, &findings, wrong_count, pixel_count);
    write_panels(ctx, self, png);
    return summary;
}
