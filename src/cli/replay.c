/* `shale replay`. Each line of a capture is a task. */
#include "run/mali/replay.h"

#include "api/job.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/jobs.h"
#include "cli/verdicts.h"

typedef struct playback {
    const command_line *line;
    const char *path;
    line_list records;
    verdict_tally tally;
} playback;

static bool replay_record(context *ctx, const task *current)
{
    playback *all = current->data;
    const file_line *record = &all->records.items[current->index];
    mali_options options = {
        .allows_unproven = has_setting(current->line, "mali-unproven"),
        .is_wide = current->line->simulates_fp32 != NULL,
    };
    shale_job *job = must_have(new_job(current->line, NULL, NULL));
    ctx->limits = job->ctx.limits;
    shale_destroy(job);
    replay_result result = mali_replay(ctx, record->text, record->size, options);

    char place[256];
    snprintf(place, sizeof place, "%.200s:%u", all->path, record->number);
    return report_verdict(&all->tally, current->out, result.passes ? VERDICT_PASS : VERDICT_FAIL,
                          result.name ? result.name : place, result.reason);
}

static void replay_file(context *ctx, void *data)
{
    playback *all = data;
    all->records = read_lines(ctx, all->path);
    run_tasks(all->line, all->records.count, replay_record, all);
}

exit_status command_replay(const command_line *line)
{
    playback all = {.line = line};
    for (uint32_t i = 0; i < line->files.count; i++) {
        all.path = line->files.items[i];
        if (run_alone(replay_file, &all) != STATUS_SUCCESS)
            return STATUS_BAD_INPUT;
    }
    return report_tally(&all.tally);
}
