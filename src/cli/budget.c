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

/* Reads "KEY=N". */
static void read_amount(context *ctx, budget_reading *reading, text_part item)
{
    buffer keys = {.memory = &ctx->memory};
    for (figure each = 0; each < FIGURE_COUNT; each++)
        buffer_printf(&keys, "%s%s", each > 0 ? " " : "", figures[each].key);

    figure which = choose_word(ctx, "budget", take_part(&item, '='), buffer_string(&keys));
    const char *key = figures[which].key;
    if (!item.start)
        fail_at(ctx, NO_LOC, "the budget '%s' needs a number, as in %s=10", key, key);
    /* It would pass every shader, and so hide the mistake. */
    if (which >= FIGURE_COMMON_COUNT && !has_amd_target(reading->line))
        fail_at(ctx, NO_LOC, "the budget '%s' is for AMD targets only", key);
    reading->result.is_set[which] = true;
    reading->result.amounts[which] = (long long)word_number(ctx, "budget", item, INT32_MAX);
}

static void read_budget(context *ctx, void *data)
{
    budget_reading *reading = data;
    const string_list *budgets = &reading->line->budgets;
    for (uint32_t i = 0; i < budgets->count; i++) {
        for (text_part rest = whole_word(budgets->items[i]); rest.start;)
            read_amount(ctx, reading, take_part(&rest, ','));
    }
}

budget parse_budget(const command_line *line)
{
    budget_reading reading = {.line = line};
    context *ctx = line->memory->owner;
    if (!context_run(ctx, read_budget, &reading))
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
    for (figure i = 0; i < count_figures(stage); i++) {
        bool is_floor = figures[i].is_more_better;
        long long number = figure_of(stage, i);
        long long allowed = check->allowed->amounts[i];
        if (!check->allowed->is_set[i] || (is_floor ? number >= allowed : number <= allowed))
            continue;
        const source_file *file =
            source_add_binary(ctx, json_text_of(check->record, "file"), "", 0);
        error_at(ctx, file->start, "on %s, the %s shader has %lld %s; the budget is at %s %lld",
                 json_text_of(check->record, "target"), json_text_of(stage, "stage"), number,
                 figures[i].key, is_floor ? "least" : "most", allowed);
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
