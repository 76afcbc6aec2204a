#include "support/unit.h"

void run_unit_case(void **state)
{
    const unit_case *test = *state;
    context ctx;
    context_init(&ctx);
    bool succeeded = context_run(&ctx, test->work, NULL);
    for (uint32_t i = 0; !succeeded && i < ctx.diagnostics.count; i++)
        print_error("%s", ctx.diagnostics.items[i].rendered);
    context_free(&ctx);
    assert_true(succeeded);
}

void assert_outcome(void (*work)(context *ctx, void *data), void *data, const char *error)
{
    context ctx;
    context_init(&ctx);
    ctx.limits.steps = 10000; /* so that code which never ends is soon stopped */
    bool succeeded = context_run(&ctx, work, data);
    const char *said = ctx.diagnostics.count > 0 ? ctx.diagnostics.items[0].rendered : "no message";
    if (error ? succeeded || !strstr(said, error) : !succeeded)
        fail_msg("expected %s, but got: %s", error ? error : "success", said);
    context_free(&ctx);
}
