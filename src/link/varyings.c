/* Pairs the outputs of one stage with the inputs of the next. They are paired as symbols, so that a
 * block can meet loose variables: by built-in meaning, else by location, else by name. */
#include "base/guess.h"
#include "base/names.h"
#include "ir/usage.h"
#include "link/symbols.h"

enum {
    INTERPOLATION_MODES = IR_SMOOTH | IR_FLAT | IR_NOPERSPECTIVE
};

typedef struct varying_linker {
    context *ctx;
    const ir_shader *producer;
    const ir_shader *consumer;
    const link_rules *rules;
    symbol_list *varyings;

    /* These lead to the outputs in `varyings`. */
    map by_number;
    name_table names;
    VEC(uint32_t) by_name; /* by the id of the name */

    const ir_variable *reported; /* one message is enough for all the symbols of a variable */
} varying_linker;

static uint64_t builtin_key(ir_builtin builtin)
{
    return (uint64_t)1 << 40 | builtin;
}

static uint64_t location_key(const program_symbol *symbol)
{
    uint64_t is_patch = (symbol->flags & IR_PATCH) != 0;
    return is_patch << 36 | (uint64_t)symbol->location << 2 |
           (symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT] & 3);
}

static void index_output(varying_linker *l, uint32_t index)
{
    arena *scratch = &l->ctx->scratch;
    const program_symbol *output = &l->varyings->items[index];
    if (symbol_builtin(output) != IR_BUILTIN_NONE) {
        *map_insert(scratch, &l->by_number, builtin_key(symbol_builtin(output))) = index;
        return;
    }
    if (output->location != NO_LOCATION)
        *map_insert(scratch, &l->by_number, location_key(output)) = index;
    if (name_intern(scratch, &l->names, output->name, strlen(output->name)) == l->by_name.count)
        VEC_PUSH(scratch, &l->by_name, index);
}

static program_symbol *output_with_key(const varying_linker *l, uint64_t key)
{
    uint32_t index = map_get(&l->by_number, key);
    return index == MAP_ABSENT ? NULL : &l->varyings->items[index];
}

static program_symbol *find_output(const varying_linker *l, const program_symbol *input)
{
    if (symbol_builtin(input) != IR_BUILTIN_NONE)
        return output_with_key(l, builtin_key(symbol_builtin(input)));
    if (input->location != NO_LOCATION)
        return output_with_key(l, location_key(input));

    uint32_t id = name_find(&l->names, input->name, strlen(input->name));
    return id == NAME_ABSENT ? NULL : &l->varyings->items[l->by_name.items[id]];
}

static const char *interpolation_name(uint32_t flags)
{
    if (flags & IR_FLAT)
        return "flat";
    if (flags & IR_NOPERSPECTIVE)
        return "noperspective";
    return flags & IR_SMOOTH ? "smooth" : "the default";
}

static const char *interpolation_difference(const varying_linker *l, uint32_t here, uint32_t there)
{
    return arena_printf(&l->ctx->scratch, "the interpolation is %s here, but %s there",
                        interpolation_name(here), interpolation_name(there));
}

/* Each rule was dropped by a later version of the language. */
static const char *qualifier_difference(const varying_linker *l, const program_symbol *input,
                                        const program_symbol *output)
{
    uint32_t differing = input->flags ^ output->flags;
    if (differing & IR_PATCH)
        return "only one is 'patch'";
    if (input->qualifiers != &input->places[l->consumer->stage].variable->qualifiers)
        differing &= ~(uint32_t)(IR_INVARIANT | IR_PER_SAMPLE);
    if ((differing & IR_INVARIANT) && rules_precede(*l->rules, 420, 300))
        return "only one is 'invariant'";
    if ((differing & IR_PER_SAMPLE) && rules_precede(*l->rules, 430, 0))
        return "only one is 'sample'";
    if ((differing & (IR_FLAT | IR_NOPERSPECTIVE)) && rules_precede(*l->rules, 440, 310))
        return interpolation_difference(l, input->flags, output->flags);
    return NULL;
}

static void report(varying_linker *l, const ir_variable *input, const ir_variable *output,
                   const char *difference)
{
    if (!difference || l->reported == input)
        return;
    l->reported = input;
    report_mismatch(l->ctx, "input", input, output, l->producer->stage, difference);
}

/* A colour with no qualifier follows the shade model, so it is not the same as a smooth one. */
static void check_color(varying_linker *l, const program_symbol *input, ir_builtin builtin)
{
    const program_symbol *output = output_with_key(l, builtin_key(builtin));
    if (output && (output->flags & IR_IS_WRITTEN) && (input->flags & IR_IS_READ) &&
        ((input->flags ^ output->flags) & INTERPOLATION_MODES))
        report(l, input->places[l->consumer->stage].variable,
               output->places[l->producer->stage].variable,
               interpolation_difference(l, input->flags, output->flags));
}

static void check_builtin(varying_linker *l, const program_symbol *input)
{
    ir_builtin builtin = symbol_builtin(input);
    if (l->consumer->stage != IR_STAGE_FRAGMENT || !rules_precede(*l->rules, 440, 0))
        return;
    if (builtin == IR_BUILTIN_COLOR || builtin == IR_BUILTIN_SECONDARY_COLOR) {
        check_color(l, input, builtin);
        check_color(l, input,
                    builtin == IR_BUILTIN_COLOR ? IR_BUILTIN_BACK_COLOR
                                                : IR_BUILTIN_BACK_SECONDARY_COLOR);
    }
}

static const char *suggest_output(const varying_linker *l, const char *wrong)
{
    word_guess guess = {.wrong = wrong};
    for (uint32_t i = 0; i < l->by_name.count; i++)
        guess_consider(&guess, l->varyings->items[l->by_name.items[i]].name);
    return guess_text(&l->ctx->memory, &guess);
}

static void check_unmatched(varying_linker *l, const program_symbol *input)
{
    const ir_variable *variable = input->places[l->consumer->stage].variable;
    if (!(input->flags & IR_IS_READ) || l->reported == variable)
        return;

    l->reported = variable;
    const char *consumer = ir_stage_name(l->consumer->stage);
    const char *producer = ir_stage_name(l->producer->stage);
    if (input->location == NO_LOCATION)
        error_at(l->ctx, variable->loc,
                 "the %s shader reads '%s', but the %s shader has no output of that name%s",
                 consumer, input->name, producer, suggest_output(l, input->name));
    else
        error_at(l->ctx, variable->loc,
                 "the %s shader reads '%s' at location %u, but no output of the %s shader starts "
                 "there",
                 consumer, input->name, input->location, producer);
}

static void check_written(varying_linker *l, const program_symbol *input,
                          const program_symbol *output)
{
    const ir_variable *variable = input->places[l->consumer->stage].variable;
    if (!(input->flags & IR_IS_READ) || (output->flags & IR_IS_WRITTEN) ||
        l->reported == variable || !rules_precede(*l->rules, 130, 0))
        return;

    l->reported = variable;
    error_at(l->ctx, variable->loc, "the %s shader reads '%s', but the %s shader never writes it",
             ir_stage_name(l->consumer->stage), input->name, ir_stage_name(l->producer->stage));
    note_at(l->ctx, output->places[l->producer->stage].variable->loc, "it is declared here");
}

/* Vulkan lets an input take the first lanes of a wider output. */
static bool takes_first_lanes(const varying_linker *l, const ir_type *input, const ir_type *output)
{
    return l->rules->is_vulkan && ir_type_is_value(input) && ir_type_is_value(output) &&
           input->base == output->base && input->lanes < output->lanes;
}

static void check_input(varying_linker *l, const program_symbol *input,
                        const program_symbol *output)
{
    if (symbol_builtin(input) != IR_BUILTIN_NONE) {
        check_builtin(l, input);
        return;
    }
    if (!output) {
        check_unmatched(l, input);
        return;
    }

    const ir_variable *here = input->places[l->consumer->stage].variable;
    const ir_variable *there = output->places[l->producer->stage].variable;
    if (!takes_first_lanes(l, input->type, output->type))
        report(l, here, there, type_difference(l->ctx, input->type, output->type));
    report(l, here, there, qualifier_difference(l, input, output));
    check_written(l, input, output);
}

/* Structures and blocks that go by one name must agree as wholes. */
static void check_aggregate(varying_linker *l, const ir_variable *input)
{
    const ir_type *type = ir_vertex_type(l->consumer, input);
    const char *name = interface_name(input);
    bool is_one_symbol = (type->base == IR_ARRAY ? type->element : type)->base < IR_ARRAY;
    if (is_one_symbol || ir_has_layout(&input->qualifiers, IR_LAYOUT_LOCATION) ||
        strncmp(name, "gl_", 3) == 0 || l->rules->is_vulkan || l->rules->version == 0)
        return;

    for (uint32_t i = 0; i < l->producer->variables.count; i++) {
        const ir_variable *output = l->producer->variables.items[i];
        if (output->mode == IR_MODE_OUTPUT && strcmp(interface_name(output), name) == 0)
            report(l, input, output,
                   type_difference(l->ctx, type, ir_vertex_type(l->producer, output)));
    }
}

static void pair(program_symbol *output, const program_symbol *input, ir_stage consumer)
{
    output->places[consumer] = input->places[consumer];

    /* Built-in arrays may differ in length. What both have is the varying. */
    if (input->type->scalars < output->type->scalars)
        output->type = input->type;
    /* The reader settles the interpolation. */
    uint32_t own = INTERPOLATION_FLAGS | IR_SMOOTH;
    output->flags = (output->flags & ~own) | (input->flags & (own | IR_IS_READ));
}

static void link_input(varying_linker *l, ir_variable *variable, symbol_list *inputs)
{
    bool checks = l->rules && l->producer;
    uint32_t start = inputs->count;
    append_symbols(&l->ctx->memory, inputs, l->consumer, variable);
    if (checks)
        check_aggregate(l, variable);

    for (uint32_t i = start; i < inputs->count; i++) {
        const program_symbol *input = &inputs->items[i];
        program_symbol *output = find_output(l, input);
        if (checks)
            check_input(l, input, output);
        if (output && !output->places[l->consumer->stage].variable)
            pair(output, input, l->consumer->stage);
        else
            VEC_PUSH(&l->ctx->memory, l->varyings, *input);
    }
}

void link_varyings(program *linked, const ir_shader *producer, const ir_shader *consumer,
                   const link_rules *rules)
{
    varying_linker l = {.ctx = linked->ctx,
                        .producer = producer,
                        .consumer = consumer,
                        .rules = rules,
                        .varyings = &linked->varyings};
    uint32_t start = linked->varyings.count;
    for (uint32_t i = 0; producer && i < producer->variables.count; i++) {
        ir_variable *variable = producer->variables.items[i];
        if (variable->mode == IR_MODE_OUTPUT)
            append_symbols(&l.ctx->memory, l.varyings, producer, variable);
    }
    if (producer && rules)
        check_locations(producer, l.varyings, IR_MODE_OUTPUT, *rules);
    if (!consumer)
        return;

    for (uint32_t i = start; i < linked->varyings.count; i++)
        index_output(&l, i);
    symbol_list inputs = {0};
    for (uint32_t i = 0; i < consumer->variables.count; i++) {
        if (consumer->variables.items[i]->mode == IR_MODE_INPUT)
            link_input(&l, consumer->variables.items[i], &inputs);
    }
    if (rules)
        check_locations(consumer, &inputs, IR_MODE_INPUT, *rules);
}
