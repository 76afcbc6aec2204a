#include "run/script/spirv_sections.h"

#include "run/script/scanner.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static bool run_assembler(FILE *text, FILE *binary)
{
    char *const arguments[] = {(char[]){"spirv-as"},
                               (char[]){"--target-env"},
                               (char[]){"opengl4.5"},
                               (char[]){"-o"},
                               (char[]){"-"},
                               (char[]){"-"},
                               NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(text), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(binary), STDOUT_FILENO);

    pid_t child;
    int status;
    bool has_run = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0 &&
                   waitpid(child, &status, 0) == child;
    posix_spawn_file_actions_destroy(&actions);
    return has_run && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static void assemble(context *ctx, const shader_test_section *section, pipeline_input *input)
{
    /* No line of text gives more words than it has characters. Nothing may abandon the context
     * while the files are open, so the memory is taken first. */
    size_t capacity = 4 * section->size + 32;
    char *bytes = arena_alloc(&ctx->memory, capacity);

    FILE *text = tmpfile();
    FILE *binary = tmpfile();
    bool is_assembled = text && binary &&
                        fwrite(section->text, 1, section->size, text) == section->size &&
                        fseek(text, 0, SEEK_SET) == 0 && run_assembler(text, binary) &&
                        fseek(binary, 0, SEEK_SET) == 0;
    input->bytes = bytes;
    input->size = is_assembled ? fread(bytes, 1, capacity, binary) : 0;
    if (text)
        (void)fclose(text);
    if (binary)
        (void)fclose(binary);
    if (!is_assembled)
        fail_at(ctx, NO_LOC, "spirv-as, of spirv-tools, is missing or refused the section [%s]",
                section->name);
}

/* Lines of the form "float 3 0.5". */
static void read_specializations(context *ctx, const shader_test_section *section,
                                 spirv_read_options *options)
{
    line_list lines = split_lines(ctx, section);
    for (uint32_t i = 0; i < lines.count; i++) {
        scanner *line = &lines.items[i];
        take_word(line); /* the module knows the type */
        uint32_t id = take_bounded(line, "constant's id", 0, UINT32_MAX);
        const char *value = take_word(line);
        VEC_PUSH(&ctx->memory, &options->specializations, (spirv_specialization){id, value});
    }
}

static const shader_test_section *find_section(context *ctx, const shader_test *test,
                                               ir_stage stage, const char *suffix)
{
    return shader_test_find(
        test, arena_printf(&ctx->memory, "%s shader %s", ir_stage_name(stage), suffix));
}

void add_spirv_sections(context *ctx, const shader_test *test, pipeline_job *job)
{
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const shader_test_section *section = find_section(ctx, test, stage, "spirv");
        if (!section)
            continue;

        spirv_read_options *options = ARENA_NEW(&ctx->memory, spirv_read_options);
        options->is_opengl = true;
        const shader_test_section *constants = find_section(ctx, test, stage, "specializations");
        if (constants)
            read_specializations(ctx, constants, options);

        pipeline_input input = {
            .path = test->file->path, .language = LANGUAGE_SPIRV, .stage = stage, .spirv = options};
        assemble(ctx, section, &input);

        uint32_t kept = 0;
        for (uint32_t i = 0; i < job->inputs.count; i++) {
            if (job->inputs.items[i].stage != stage)
                job->inputs.items[kept++] = job->inputs.items[i];
        }
        job->inputs.count = kept;
        VEC_PUSH(&ctx->memory, &job->inputs, input);
    }
}
