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
