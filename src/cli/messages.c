#include "cli/messages.h"

#include "api/job.h"

#include <stdlib.h>
#include <unistd.h>

static bool wants_color(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(refusal && *refusal) && terminal &&
           strcmp(terminal, "dumb") != 0;
}

static void print_in_color(const shale_diagnostic *entry, FILE *out)
{
    static const char *const labels[] = {
        [SHALE_ERROR] = "\033[31merror:",
        [SHALE_WARNING] = "\033[35mwarning:",
        [SHALE_NOTE] = "\033[36mnote:",
    };
    fputs("\033[1m", out);
    if (entry->line > 0)
        fprintf(out, "%s:%u:%u: ", entry->path, entry->line, entry->column);
    else if (entry->path)
        fprintf(out, "%s: ", entry->path);
    fprintf(out, "%s\033[39m %s\033[0m\n", labels[entry->severity], entry->message);

    const char *excerpt =
        strchr(strstr(entry->rendered, entry->message) + strlen(entry->message), '\n') + 1;
    const char *caret = strrchr(excerpt, '^');
    if (caret)
        fprintf(out, "%.*s\033[1;32m^\033[0m\n", (int)(caret - excerpt), excerpt);
}

void print_diagnostic(const shale_diagnostic *entry, FILE *out)
{
    if (wants_color())
        print_in_color(entry, out);
    else
        fputs(entry->rendered, out);
}

const char *report_job(const shale_job *job, const char *name, FILE *out)
{
    const char *error = NULL;
    for (size_t i = 0; shale_diagnostic_at(job, i); i++) {
        const shale_diagnostic *entry = shale_diagnostic_at(job, i);
        if (name && !entry->path && entry->severity != SHALE_NOTE)
            fprintf(out, "%s: ", name);
        print_diagnostic(entry, out);
        if (!error && entry->severity == SHALE_ERROR)
            error = entry->rendered;
    }
    return error;
}

void print_diagnostics(const context *ctx, FILE *out)
{
    for (uint32_t i = 0; i < ctx->diagnostics.count; i++) {
        shale_diagnostic entry = public_diagnostic(&ctx->diagnostics.items[i]);
        print_diagnostic(&entry, out);
    }
    if (ctx->ran_out_of_memory)
        fputs("shale: error: out of memory\n", out);
}

const char *first_error(const context *ctx)
{
    return ctx->diagnostics.count > 0 ? ctx->diagnostics.items[0].rendered : "error: out of memory";
}
