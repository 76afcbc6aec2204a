#include "cli/budget.h"

#include "base/words.h"

typedef struct budget_reading {
    const command_line *line;
    budget result;
} budget_reading;

static bool has_amd_target(const command_line *line)
{
    for (uint32_t i = 0; i < line->targets.count; i++) {
        if (strncmp(line->targets.items[i], "amd:", strlen("amd:")) == 0)
            return true;
    }
    return false;
}

static void read_budget(context *ctx, void *data)
{
    budget_reading *reading = data;
    buffer keys = {.memory = &ctx->memory};
    for (size_t i = 0; i < STATS_COLUMN_COUNT; i++)
        buffer_printf(&keys, "%s%s", i > 0 ? " " : "", stats_columns[i].key);

    for (text_part rest = whole_word(reading->line->budget); rest.start;) {
        text_part item = take_part(&rest, ',');
        unsigned column = choose_word(ctx, "budget", take_part(&item, '='), buffer_string(&keys));
        const char *key = stats_columns[column].key;
        if (!item.start)
            fail_at(ctx, NO_LOC, "the budget '%s' needs a number, as in %s=10", key, key);
        /* It would pass every shader, and so hide the mistake. */
        if (column >= STATS_COMMON_COLUMN_COUNT && !has_amd_target(reading->line))
            fail_at(ctx, NO_LOC, "the budget '%s' is for AMD targets only", key);
        reading->result.is_set[column] = true;
        reading->result.amounts[column] = (long long)word_number(ctx, "budget", item, INT32_MAX);
    }
}

budget parse_budget(const command_line *line)
{
    budget_reading reading = {.line = line};
    context *ctx = line->memory->owner;
    if (line->budget && !context_run(ctx, read_budget, &reading))
        usage_error(line, "%s",
                    ctx->diagnostics.count ? ctx->diagnostics.items[0].message : "out of memory");
    return reading.result;
}

typedef struct budget_check {
    const budget *allowed;
    const json_t *record;
} budget_check;

static void check_stage(context *ctx, const budget_check *check, const json_t *stage)
{
    for (size_t i = 0; i < stats_columns_of(stage); i++) {
        bool is_floor = strcmp(stats_columns[i].key, "waves") == 0;
        long long number = stats_number(stage, i);
        long long allowed = check->allowed->amounts[i];
        if (!check->allowed->is_set[i] || (is_floor ? number >= allowed : number <= allowed))
            continue;
        const source_file *file =
            source_add_binary(ctx, json_text_of(check->record, "file"), "", 0);
        error_at(ctx, file->start, "on %s, the %s shader has %lld %s; the budget is at %s %lld",
                 json_text_of(check->record, "target"), json_text_of(stage, "stage"), number,
                 stats_columns[i].key, is_floor ? "least" : "most", allowed);
    }
}

static void check_stages(context *ctx, void *data)
{
    const budget_check *check = data;
    const json_t *stages = json_object_get(check->record, "stages");
    for (size_t i = 0; i < json_array_size(stages); i++)
        check_stage(ctx, check, json_array_get(stages, i));
}

bool keeps_budget(context *ctx, const budget *allowed, const json_t *record)
{
    return context_run(ctx, check_stages, &(budget_check){allowed, record});
}
