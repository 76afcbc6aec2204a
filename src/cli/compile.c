/* The commands that compile one program: `compile`, `opt`, and `shale FILE...`. */
#include "cli/commands.h"
#include "cli/depfile.h"
#include "cli/folders.h"
#include "cli/json.h"
#include "cli/tasks.h"
#include "cli/units.h"

typedef struct compilation {
    const command_line *line;
    shale_job *job;
    const char *pipeline_name; /* null unless it is one of several */
    const recipe *steps;
    const string_list *includes;
    FILE *out;
} compilation;

typedef void presenter(context *ctx, void *compiled);

/* Plain files make one program together, and each pipeline makes its own. */
typedef struct programs {
    unit_list units;
    uint32_t count;
    presenter *present;
} programs;

/* Several outputs go to "out.vert.spv", "out.frag.spv" and so on. */
static const char *path_of_output(context *ctx, const compilation *done, const char *path,
                                  size_t index)
{
    if (is_stream(path))
        return path;

    const char *label = shale_output_at(done->job, index)->label;
    for (size_t i = 0; i < index; i++) {
        if (strcmp(shale_output_at(done->job, i)->label, label) == 0)
            fail_in_file(ctx, path, "two outputs labelled '%s' would be written to one file",
                         label);
    }

    const char *dot = strrchr(path, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot : strchr(path, '\0');
    buffer out = {.memory = &ctx->memory};
    buffer_append(&out, path, (size_t)(extension - path));
    if (done->pipeline_name) {
        buffer_putc(&out, '.');
        for (const char *at = done->pipeline_name; *at != '\0'; at++)
            buffer_putc(&out, (char)(*at == '/' ? '_' : *at));
    }
    if (shale_output_at(done->job, 1))
        buffer_printf(&out, ".%s", label);
    buffer_puts(&out, extension);
    return buffer_string(&out);
}

static void deliver(context *ctx, const compilation *done, const char *path, const void *bytes,
                    size_t size)
{
    if (strcmp(path, "-") != 0)
        write_file(ctx, path, bytes, size);
    else if (size > 0)
        fwrite(bytes, 1, size, done->out);
}

static int append_json(const char *bytes, size_t size, void *out)
{
    buffer_append(out, bytes, size);
    return 0;
}

static void write_reflection(context *ctx, const compilation *done, const char *path,
                             const shale_fact *reflection)
{
    buffer text = {.memory = &ctx->memory};
    json_t *value = json_from_fact(reflection);
    json_dump_callback(value, append_json, &text, JSON_INDENT(2));
    json_decref(value);
    buffer_putc(&text, '\n');
    deliver(ctx, done, path, text.bytes.items, text.bytes.count);
}

static void write_depfile(context *ctx, const compilation *done, string_list outputs)
{
    buffer rule = {.memory = &ctx->memory};
    for (uint32_t i = 0; i < outputs.count; i++) {
        buffer_puts(&rule, i > 0 ? " " : "");
        depfile_put_path(ctx, &rule, outputs.items[i]);
    }
    string_list sources = {0};
    for (uint32_t i = 0; i < done->steps->steps.count; i++) {
        const setting *step = &done->steps->steps.items[i].option;
        if (!step->name)
            VEC_PUSH(&ctx->memory, &sources, step->value);
    }
    depfile_write(ctx, done->line->depfile_path, &rule, &sources, done->includes);
}

static bool writes_listing(const command_line *line)
{
    bool reflects_to_stdout = line->reflection_path && strcmp(line->reflection_path, "-") == 0;
    return line->wants_listing || (!line->output_path && !reflects_to_stdout);
}

static void write_outputs(context *ctx, void *compiled)
{
    const compilation *done = compiled;
    const command_line *line = done->line;
    string_list paths = {0};
    for (size_t i = 0; shale_output_at(done->job, i); i++)
        VEC_PUSH(&ctx->memory, &paths,
                 path_of_output(ctx, done, line->output_path ? line->output_path : "-", i));

    /* The code goes last, so that no failure can follow its writing. */
    if (line->depfile_path)
        write_depfile(ctx, done, paths);
    for (uint32_t i = 0; line->reflection_path && i < paths.count; i++) {
        const shale_fact *reflection = shale_output_at(done->job, i)->reflection;
        if (reflection)
            write_reflection(ctx, done, path_of_output(ctx, done, line->reflection_path, i),
                             reflection);
    }
    for (uint32_t i = 0; i < paths.count; i++) {
        const shale_output *output = shale_output_at(done->job, i);
        if (writes_listing(line))
            deliver(ctx, done, paths.items[i], output->listing, strlen(output->listing));
        else if (line->output_path)
            deliver(ctx, done, paths.items[i], output->bytes, output->size);
    }
}

static void print_statistics(const shale_fact *stage, FILE *out)
{
    fprintf(out, "%s:", shale_fact_string(shale_fact_get(stage, "stage")));
    for (size_t i = 1; shale_fact_at(stage, i); i++) {
        const shale_fact *figure = shale_fact_at(stage, i);
        fprintf(out, "%s %lld ", i > 1 ? "," : "", (long long)shale_fact_integer(figure));
        for (const char *at = shale_fact_key(figure); *at != '\0'; at++)
            fputc(*at == '_' ? ' ' : *at, out);
    }
    fputc('\n', out);
}

static void show_outputs(context *ctx, void *compiled)
{
    (void)ctx;
    const compilation *done = compiled;
    for (size_t i = 0; shale_output_at(done->job, i); i++) {
        const shale_output *output = shale_output_at(done->job, i);
        fprintf(done->out, "%s\n", output->listing);
        for (size_t s = 0; shale_fact_at(output->statistics, s); s++)
            print_statistics(shale_fact_at(output->statistics, s), done->out);
    }
}

static bool compile_program(context *ctx, const task *current)
{
    const command_line *line = current->line;
    const programs *all = current->data;
    include_search search = {ctx, &line->include_folders, {0}};
    shale_job *job = new_job(line, line->targets.items[0], &search);
    if (writes_listing(line))
        shale_set_option(job, "listing", NULL);
    if (line->reflection_path)
        shale_set_option(job, "reflection", NULL);
    if (strcmp(line->command->name, "opt") == 0)
        shale_set_option(job, "passes", "");

    recipe steps = {0};
    bool succeeded = true;
    uint32_t unit_count = all->count > 1 ? 1 : all->units.count;
    for (uint32_t i = 0; i < unit_count; i++)
        succeeded &= read_unit(ctx, &all->units.items[current->index + i], &steps);
    if (succeeded) {
        follow_recipe(job, &steps);
        succeeded = shale_compile(job) == SHALE_OK;
    }
    fputs(shale_dump(job), current->out);
    const char *pipeline_name = all->count > 1 ? steps.name : NULL;
    report_job(job, pipeline_name, current->errors);

    compilation done = {line, job, pipeline_name, &steps, &search.found, current->out};
    succeeded = succeeded && context_run(ctx, all->present, &done);
    print_diagnostics(ctx, current->errors);
    shale_destroy(job);
    return succeeded;
}

static exit_status compile_files(const command_line *line, presenter *present)
{
    unit_list units = list_units(line, false);
    uint32_t pipeline_count = 0;
    for (uint32_t i = 0; i < units.count; i++)
        pipeline_count += units.items[i].pipeline.text != NULL;
    if (line->depfile_path && (!line->output_path || pipeline_count > 1))
        usage_error(line, "--depfile needs -o, and one program");
    if (pipeline_count > 0 && pipeline_count < units.count)
        usage_error(line, "pipelines cannot be linked with other files");

    programs all = {units, MAX(pipeline_count, 1), present};
    return run_tasks(line, all.count, compile_program, &all) == 0 ? STATUS_SUCCESS
                                                                  : STATUS_BAD_INPUT;
}

exit_status command_compile(const command_line *line)
{
    return compile_files(line, write_outputs);
}

exit_status command_show(const command_line *line)
{
    return compile_files(line, show_outputs);
}
