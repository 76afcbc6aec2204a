/* Reads draw records from standard input. Each must pass, and must fail once the value that its
 * last probe expects is falsified. */
#include "run/mali/replay.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns whether the verdict is the expected one. A failure must come from a probe. */
static bool replays_as(const json_t *record, bool should_pass)
{
    char *line = json_dumps(record, JSON_COMPACT);
    context ctx;
    context_init(&ctx);
    replay_result result = mali_replay(&ctx, line, strlen(line), (mali_options){0});
    bool is_right = should_pass ? result.passes : strstr(result.reason, "but observed") != NULL;
    if (!is_right)
        printf("%s%s: %s\n", result.name, should_pass ? "" : ", falsified",
               result.passes ? "passes" : result.reason);
    context_free(&ctx);
    free(line);
    return is_right;
}

/* Moves it by just over twice the tolerance, so that nothing that passed can pass again. */
static void falsify_last_probe(const json_t *record)
{
    size_t index;
    json_t *step;
    json_t *last = NULL;
    json_array_foreach(json_object_get(record, "steps"), index, step) {
        if (json_object_get(step, "tolerance"))
            last = step;
    }

    double shift = 2 * json_number_value(json_array_get(json_object_get(last, "tolerance"), 0));
    json_t *color = json_object_get(last, "color");
    json_t *expected = color ? json_array_get(color, 0) : json_object_get(last, "depth");
    json_real_set(expected, json_real_value(expected) + shift + 0.001);
}

int main(void)
{
    unsigned count = 0;
    unsigned passed = 0;
    unsigned caught = 0;
    json_t *record;
    while ((record = json_loadf(stdin, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, NULL))) {
        count++;
        if (replays_as(record, true)) {
            passed++;
            falsify_last_probe(record);
            caught += replays_as(record, false);
        }
        json_decref(record);
    }
    printf("%u records: %u pass, %u fail once falsified\n", count, passed, caught);
    return count == 0 || caught != count || !feof(stdin);
}
