/* `shale disasm`: a binary, or the Mali code in each line of a capture. */
#include "api/sources.h"
#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/json.h"
#include "cli/tasks.h"

typedef struct disassembly {
    const command_line *line;
    bool has_failed;
} disassembly;

static void list_code(disassembly *work, const char *name, const void *bytes, size_t size)
{
    shale_job *job = new_job(work->line, work->line->targets.items[0], NULL);
    if (shale_disassemble(job, name, bytes, size) == SHALE_OK)
        fputs(shale_output_at(job, 0)->listing, stdout);
    work->has_failed |= report_job(job, name, stderr) != NULL;
    shale_destroy(job);
}

/* Words stand under "gp" and "pp", either alone or as "code". Returns how many it listed. */
static size_t list_program(disassembly *work, const char *name, const json_t *holder)
{
    static const char *const processors[] = {"gp", "pp"};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        const char *words = json_text_of(holder, processors[i]);
        if (*words == '\0')
            words = json_text_of(json_object_get(holder, processors[i]), "code");
        if (*words == '\0')
            continue;
        printf("# %s, %s\n", name, processors[i]);
        list_code(work, name, words, strlen(words));
        count++;
    }
    return count;
}

static void list_records(context *ctx, disassembly *work, const char *path, buffer *contents)
{
    line_list lines = lines_of(ctx, path, contents);
    size_t count = 0;
    for (uint32_t i = 0; i < lines.count; i++) {
        json_t *record = json_from_line(ctx, path, &lines.items[i]);
        const char *name = json_text_of(record, json_object_get(record, "name") ? "name" : "file");
        count += list_program(work, name, record);
        const json_t *programs = json_object_get(record, "programs");
        for (size_t p = 0; p < json_array_size(programs); p++)
            count += list_program(work, name, json_array_get(programs, p));
        json_decref(record);
    }
    if (count == 0)
        fail_in_file(ctx, path, "no line has code under \"gp\" or \"pp\"");
}

static void list_files(context *ctx, void *data)
{
    disassembly *work = data;
    for (uint32_t i = 0; i < work->line->files.count; i++) {
        const char *path = work->line->files.items[i];
        buffer contents = read_file(ctx, path);
        if (has_extension(path, "jsonl") || strncmp(contents.bytes.items, "{\"", 2) == 0)
            list_records(ctx, work, path, &contents);
        else
            list_code(work, path, contents.bytes.items, contents.bytes.count);
    }
}

exit_status command_disasm(const command_line *line)
{
    disassembly work = {.line = line};
    exit_status status = run_alone(list_files, &work);
    return work.has_failed ? STATUS_BAD_INPUT : status;
}
