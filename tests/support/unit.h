/* What unit tests share: cmocka, and a context for each test. */
#ifndef SHALE_TESTS_SUPPORT_UNIT_H
#define SHALE_TESTS_SUPPORT_UNIT_H

#include "base/context.h"

#include <cmocka.h>
#include <math.h>

/* A test of the form `void test(context *ctx, void *unused)`. It runs inside context_run(), and
 * fails if it reports an error. */
typedef struct unit_case {
    void (*work)(context *ctx, void *unused);
} unit_case;

#define CONTEXT_TEST(function)                                                                     \
    {                                                                                              \
        .name = #function, .test_func = run_unit_case, .initial_state = &(unit_case){function},    \
    }

void run_unit_case(void **state);

/* Runs `work` in a context of its own. Fails the test unless its first message holds `error`; or,
 * if that is null, unless it succeeds. */
void assert_outcome(void (*work)(context *ctx, void *data), void *data, const char *error);

/* Unlike cmocka's assert_float_equal(), this fails on a NaN. */
#define ASSERT_NEAR(found, expected, tolerance)                                                    \
    assert_true(fabs((double)(found) - (double)(expected)) <= (tolerance))

#endif
