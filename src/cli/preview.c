/* `shale preview`: turns the flags into a request, and draws its bands on all cores. */
#include "run/preview/preview.h"

#include "api/job.h"
#include "api/sources.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/folders.h"
#include "cli/jobs.h"
#include "cli/tasks.h"
#include "run/picture.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct preview_run {
    const command_line *line;
    ir_stage stage; /* from --stage, or IR_STAGE_COUNT */
    preview_request request;
    preview *drawing;

    /* The threads share the search for includes, and the count. */
    pthread_mutex_t lock;
    include_search search;
    uint32_t bands_done;

    buffer report; /* printed after the warnings */
} preview_run;

static void parse_size(const command_line *line, uint32_t size[2])
{
    char *end = NULL;
    unsigned long width = strtoul(line->picture_size, &end, 10);
    unsigned long height = *end == 'x' || *end == 'X' ? strtoul(end + 1, &end, 10) : width;
    if (*end != '\0' || MIN(width, height) < 1 || MAX(width, height) > MAX_WINDOW_SIZE)
        usage_error(line, "--size takes a width and height of 1 to %d, as in 1920x1080, not '%s'",
                    MAX_WINDOW_SIZE, line->picture_size);
    size[0] = (uint32_t)width;
    size[1] = (uint32_t)height;
}

static uniform_setting parse_uniform(const command_line *line, const char *text)
{
    const char *rest = text + strcspn(text, "=");
    const char *name = arena_string(line->memory, text, (size_t)(rest - text));
    double *values = ARENA_ARRAY(line->memory, double, strlen(text));
    uint32_t count = 0;
    while (*rest == (count == 0 ? '=' : ',')) {
        char *end = NULL;
        values[count] = strtod(rest + 1, &end);
        if (end == rest + 1)
            break;
        count++;
        rest = end;
    }
    if (count == 0 || *rest != '\0')
        usage_error(line, "--uniform takes a name and numbers, as in tint=1,0.5,0, not '%s'", text);
    return (uniform_setting){name, values, count};
}

static texture_setting read_texture(context *ctx, const char *text)
{
    const char *equals = access(text, F_OK) == 0 ? NULL : strchr(text, '=');
    const char *path = equals ? equals + 1 : text;
    buffer file = read_file(ctx, path);
    return (texture_setting){
        equals ? arena_string(&ctx->memory, text, (size_t)(equals - text)) : NULL,
        texture_from_png(ctx, path, file.bytes.items, file.bytes.count),
    };
}

static void read_input(context *ctx, preview_run *run, const char *path)
{
    preview_request *request = &run->request;
    buffer file = read_file(ctx, path);
    if (file.bytes.count == 0)
        fail_in_file(ctx, path, "the file is empty");
    if (has_extension(path, "shader_test") && run->line->files.count == 1) {
        request->path = path;
        request->script = file;
        return;
    }

    ir_stage stage = run->stage == IR_STAGE_COUNT ? glsl_stage_of_path(path) : run->stage;
    if (stage != IR_STAGE_VERTEX && stage != IR_STAGE_FRAGMENT)
        fail_in_file(ctx, path, "a preview takes .frag and .vert files, or one .shader_test");

    VEC_PUSH(&ctx->memory, &request->job.inputs,
             (pipeline_input){path, file.bytes.items, file.bytes.count, .stage = stage});
}

static int search_in_turn(void *user, const char *name, int is_system, const char *including_path,
                          shale_include *found)
{
    preview_run *run = user;
    pthread_mutex_lock(&run->lock);
    int is_found = search_for_include(&run->search, name, is_system, including_path, found);
    pthread_mutex_unlock(&run->lock);
    return is_found;
}

static bool draw_band(context *ctx, const task *current)
{
    (void)ctx;
    preview_run *run = current->data;
    preview_draw_band(run->drawing, (uint32_t)current->index);
    if (!isatty(STDERR_FILENO))
        return true;

    char bar[2 * PREVIEW_BANDS + 1] = {0};
    pthread_mutex_lock(&run->lock);
    memset(bar, '#', 2 * ++run->bands_done);
    if (run->bands_done < PREVIEW_BANDS)
        fprintf(stderr, "\rDrawing [%-*s]", 2 * PREVIEW_BANDS, bar);
    else
        fputs("\r\033[K", stderr);
    pthread_mutex_unlock(&run->lock);
    return true;
}

/* "shaders/water.frag" gives "water.preview.png". */
static const char *default_output(const command_line *line)
{
    const char *name = base_name(VEC_LAST(&line->files));
    const char *dot = strrchr(name, '.');
    const char *end = dot ? dot : strchr(name, '\0');
    return arena_printf(line->memory, "%.*s.preview.png", (int)(end - name), name);
}

static void make_preview(context *ctx, void *data)
{
    preview_run *run = data;
    const command_line *line = run->line;
    run->search = (include_search){ctx, &line->include_folders, {0}};
    for (uint32_t i = 0; i < line->files.count; i++)
        read_input(ctx, run, line->files.items[i]);
    for (uint32_t i = 0; i < line->textures.count; i++)
        VEC_PUSH(&ctx->memory, &run->request.textures, read_texture(ctx, line->textures.items[i]));

    buffer report = {.memory = line->memory};
    run->drawing = preview_begin(ctx, &run->request, &report);
    run_tasks(line, PREVIEW_BANDS, draw_band, run);

    buffer png = {.memory = &ctx->memory};
    preview_summary summary = preview_finish(ctx, run->drawing, &png);
    const char *path = line->output_path ? line->output_path : default_output(line);
    write_file(ctx, path, png.bytes.items, png.bytes.count);
    buffer_printf(&report,
                  "%s: %.1f%% of the pixels are off by more than %d/255, the worst by %u.\n",
                  summary.is_sound ? "Sound in fp16" : "Spoiled on Mali", 100 * summary.wrong_share,
                  PREVIEW_VISIBLE_ERROR, summary.largest_error);
    if (summary.is_sound && summary.is_one_color)
        buffer_puts(&report, "The picture is all one colour, so this says little: give real values "
                             "with --uniform, or draws in a script.\n");
    buffer_printf(&report, "%s shows full precision, Mali, and their difference.\n", path);
    if (strcmp(path, "-") != 0)
        run->report = report;
}

exit_status command_preview(const command_line *line)
{
    const char *target_name = line->targets.items[0] ? line->targets.items[0] : "mali-400";
    if (strncmp(target_name, "mali-", strlen("mali-")) != 0)
        usage_error(line, "a preview is of Mali, not of '%s'", target_name);

    preview_run run = {line, .lock = PTHREAD_MUTEX_INITIALIZER, .report.memory = line->memory};
    if (line->picture_size)
        parse_size(line, run.request.size);
    for (uint32_t i = 0; i < line->uniforms.count; i++)
        VEC_PUSH(line->memory, &run.request.uniforms, parse_uniform(line, line->uniforms.items[i]));

    shale_job *job = must_have(new_job(line, target_name, NULL));
    shale_set_includer(job, search_in_turn, &run);
    run.stage = job->stage;
    run.request.job = job->pipeline;
    exit_status status = run_alone(make_preview, &run);
    shale_destroy(job);
    fputs(buffer_string(&run.report), stdout);
    return status;
}
