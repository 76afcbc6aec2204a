/* Independent pieces of work, run on several threads and reported in order. */
#ifndef SHALE_CLI_TASKS_H
#define SHALE_CLI_TASKS_H

#include "cli/command_line.h"
#include "cli/messages.h"

typedef struct task {
    const command_line *line;
    size_t index;
    FILE *out; /* these reach the standard streams when all earlier tasks have */
    FILE *errors;
    void *data;
} task;

/* `ctx` is fresh. Returns whether the task succeeded. */
typedef bool task_work(context *ctx, const task *current);

/* Returns the number of tasks that failed. */
size_t run_tasks(const command_line *line, size_t count, task_work *work, void *data);

/* For a command that is one piece of work: runs it inside context_run(), and prints diagnostics. */
exit_status run_alone(void (*work)(context *ctx, void *data), const void *data);

/* Returns what an allocation gave, or exits if that is null. */
void *must_have(void *memory);

#endif
