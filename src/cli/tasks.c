#include "cli/tasks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct held_text {
    char *bytes;
    size_t size;
} held_text;

typedef struct held_output {
    held_text out;
    held_text errors;
    bool is_ready;
} held_output;

typedef struct pool {
    const command_line *line;
    task_work *work;
    void *data;
    size_t count;
    atomic_size_t next_to_start;
    atomic_size_t failure_count;

    pthread_mutex_t lock; /* over the next two */
    held_output *outputs;
    size_t next_to_print;
} pool;

void *must_have(void *memory)
{
    if (!memory) {
        fputs("shale: error: out of memory\n", stderr);
        exit(STATUS_BAD_INPUT);
    }
    return memory;
}

static void run_task(pool *tasks, size_t index, FILE *out, FILE *errors)
{
    context ctx;
    context_init(&ctx);
    if (!tasks->work(&ctx, &(task){tasks->line, index, out, errors, tasks->data}))
        tasks->failure_count++;
    context_free(&ctx);
}

static void release(held_text *text, FILE *stream)
{
    fwrite(text->bytes, 1, text->size, stream);
    free(text->bytes);
}

static void print_ready_outputs(pool *tasks)
{
    while (tasks->next_to_print < tasks->count && tasks->outputs[tasks->next_to_print].is_ready) {
        held_output *output = &tasks->outputs[tasks->next_to_print++];
        release(&output->errors, stderr);
        release(&output->out, stdout);
    }
}

static void *serve(void *data)
{
    pool *tasks = data;
    for (size_t index; (index = tasks->next_to_start++) < tasks->count;) {
        held_output output = {.is_ready = true};
        FILE *out = must_have(open_memstream(&output.out.bytes, &output.out.size));
        FILE *errors = must_have(open_memstream(&output.errors.bytes, &output.errors.size));
        run_task(tasks, index, out, errors);
        fclose(out);
        fclose(errors);

        pthread_mutex_lock(&tasks->lock);
        tasks->outputs[index] = output;
        print_ready_outputs(tasks);
        pthread_mutex_unlock(&tasks->lock);
    }
    return NULL;
}

static void run_in_parallel(pool *tasks, size_t thread_count)
{
    tasks->outputs = must_have(calloc(tasks->count, sizeof *tasks->outputs));
    pthread_t *threads = must_have(calloc(thread_count, sizeof *threads));
    size_t started = 0;
    while (started + 1 < thread_count && pthread_create(&threads[started], NULL, serve, tasks) == 0)
        started++;

    serve(tasks);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    free(tasks->outputs);
}

size_t run_tasks(const command_line *line, size_t count, task_work *work, void *data)
{
    pool tasks = {line, work, data, count, .lock = PTHREAD_MUTEX_INITIALIZER};
    size_t thread_count = line->thread_count;
    if (thread_count == 0 && count > 1)
        thread_count = (size_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);

    if (MIN(thread_count, count) > 1) {
        run_in_parallel(&tasks, MIN(thread_count, count));
    } else {
        for (size_t i = 0; i < count; i++)
            run_task(&tasks, i, stdout, stderr);
    }
    return tasks.failure_count;
}

exit_status run_alone(void (*work)(context *ctx, void *data), const void *data)
{
    context ctx;
    context_init(&ctx);
    bool succeeded = context_run(&ctx, work, (void *)data);
    print_diagnostics(&ctx, stderr);
    context_free(&ctx);
    return succeeded ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}
