#include "support/scripts.h"

#include "base/words.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>

static bool apply_flag(context *ctx, target_options *options, text_part flag)
{
    const target_option *option = options->target->options;
    for (; option && option->name; option++) {
        if (!option->value && word_is(flag, option->name)) {
            option->apply(ctx, options, NULL);
            return true;
        }
    }
    return false;
}

target_options options_for_target(context *ctx, const char *name, bool optimizes)
{
    text_part flags = whole_word(name);
    text_part variant = take_part(&flags, '+');
    text_part bare = take_part(&variant, ':');
    target_options options = {
        .target = find_target(arena_string(&ctx->memory, bare.start, bare.length)),
        .variant = variant.start ? arena_string(&ctx->memory, variant.start, variant.length) : NULL,
        .optimizes = optimizes,
    };
    while (options.target && flags.start) {
        if (!apply_flag(ctx, &options, take_part(&flags, '+')))
            options.target = NULL;
    }
    return options;
}

script_outcome run_script_text(const char *path, const char *text, size_t size,
                               const char *target_name, bool optimizes)
{
    context ctx;
    context_init(&ctx);
    pipeline_job job = {.options = options_for_target(&ctx, target_name, optimizes)};
    run_result result = {.verdict = VERDICT_FAIL, .reason = "there is no such target"};
    if (job.options.target)
        result = run_script(&ctx, &(run_request){path, text, size, .job = &job});
    script_outcome outcome = {.verdict = result.verdict};
    snprintf(outcome.reason, sizeof outcome.reason, "%s", result.reason);
    context_free(&ctx);
    return outcome;
}

script_outcome run_script_file(const char *path, const char *target_name, bool optimizes)
{
    size_t size = 0;
    char *text = read_whole_file(path, &size);
    if (!text)
        return (script_outcome){VERDICT_FAIL, "the file cannot be read"};
    script_outcome outcome = run_script_text(path, text, size, target_name, optimizes);
    free(text);
    return outcome;
}
