/* As a driver does, this knows the module's variables only by their decorations. Each symbol is led
 * from the variable that was written to the one that was read with the same numbers. */
#include "run/script/round_trip.h"

#include "target/ir/ir_target.h"
#include "target/spirv/interface.h"
#include "target/spirv/spirv.h"

typedef struct stage_pair {
    const ir_shader *written;
    uint32_t first_hoisted;  /* the writer made the variables from this id on */
    ir_variable **read;      /* by the id of a written one; null if the module lacks it */
    uint32_t *taken_scalars; /* by the same: how much of a hoisted one has its symbols */
} stage_pair;

static bool agree_on(const ir_qualifiers *a, const ir_qualifiers *b, ir_layout layout)
{
    return a->layouts[layout] == b->layouts[layout];
}

/* A block may have its locations on its members. */
static const ir_qualifiers *numbers_of(const ir_variable *variable)
{
    const ir_type *type = ir_type_without_arrays(variable->type);
    bool is_varying_block = type->is_block && variable->mode <= IR_MODE_OUTPUT;
    if (is_varying_block && ir_has_layout(&type->members[0].qualifiers, IR_LAYOUT_LOCATION))
        return &type->members[0].qualifiers;
    return &variable->qualifiers;
}

static bool is_counterpart(const ir_variable *written, const ir_variable *read)
{
    const ir_qualifiers *a = numbers_of(written);
    const ir_qualifiers *b = numbers_of(read);
    if (written->mode != read->mode || written->mode > IR_MODE_BUFFER)
        return false;
    if (ir_has_layout(b, IR_LAYOUT_LOCATION))
        return ir_has_layout(a, IR_LAYOUT_LOCATION) && agree_on(a, b, IR_LAYOUT_LOCATION) &&
               agree_on(a, b, IR_LAYOUT_COMPONENT) &&
               (a->builtin != IR_BUILTIN_NONE || agree_on(a, b, IR_LAYOUT_INDEX)) &&
               written->type->scalars == read->type->scalars;
    if (b->builtin != IR_BUILTIN_NONE)
        return a->builtin == b->builtin;
    return ir_has_layout(a, IR_LAYOUT_BINDING) && agree_on(a, b, IR_LAYOUT_BINDING) &&
           agree_on(a, b, IR_LAYOUT_OFFSET) && written->type->scalars == read->type->scalars;
}

static stage_pair pair_stages(const program *linked, const ir_shader *read)
{
    arena *memory = &linked->ctx->memory;
    const ir_shader *written = linked->stages[read->stage];
    const bool *is_used = spirv_find_used(memory, written);
    stage_pair pair = {written, linked->listed_variables[read->stage],
                       ARENA_ARRAY(memory, ir_variable *, written->variable_count),
                       ARENA_ARRAY(memory, uint32_t, written->variable_count)};
    bool *is_paired = ARENA_ARRAY(memory, bool, read->variable_count);

    for (uint32_t i = 0; i < written->variables.count; i++) {
        const ir_variable *variable = written->variables.items[i];
        if (!is_used[variable->id] && variable->mode != IR_MODE_OUTPUT)
            continue;
        for (uint32_t k = 0; !pair.read[variable->id] && k < read->variables.count; k++) {
            ir_variable *candidate = read->variables.items[k];
            if (is_paired[candidate->id] || !is_counterpart(variable, candidate))
                continue;
            is_paired[candidate->id] = true;
            pair.read[variable->id] = candidate;

            /* SPIR-V gives the fixed-function interface plain locations. */
            candidate->qualifiers.builtin = variable->qualifiers.builtin;
        }
    }
    return pair;
}

/* Whether `path`, without its indices, is `name`. */
static bool is_path_of(const char *path, const char *name)
{
    for (; *path != '\0'; path++) {
        if (*path == '[')
            path += strcspn(path, "]");
        else if (*path != *name++)
            return false;
    }
    return *name == '\0';
}

/* The variable that the writer took out of another, or null. */
static const ir_variable *find_hoisted(const stage_pair *pair, ir_mode mode, ir_builtin builtin,
                                       const char *path)
{
    for (uint32_t i = 0; i < pair->written->variables.count; i++) {
        const ir_variable *variable = pair->written->variables.items[i];
        if (variable->id >= pair->first_hoisted && variable->mode == mode &&
            variable->qualifiers.builtin == builtin &&
            (builtin != IR_BUILTIN_NONE || is_path_of(path, variable->name)))
            return variable;
    }
    return NULL;
}

static void lead_symbols(const stage_pair *pairs, symbol_list *list)
{
    for (uint32_t i = 0; i < list->count * IR_STAGE_COUNT; i++) {
        program_symbol *symbol = &list->items[i / IR_STAGE_COUNT];
        symbol_place *place = &symbol->places[i % IR_STAGE_COUNT];
        const stage_pair *pair = &pairs[i % IR_STAGE_COUNT];
        if (!place->variable)
            continue;
        const ir_variable *hoisted =
            find_hoisted(pair, place->variable->mode, symbol_builtin(symbol), symbol->name);
        if (hoisted) {
            place->first_scalar = pair->taken_scalars[hoisted->id];
            pair->taken_scalars[hoisted->id] += symbol->type->scalars;
        }
        place->variable = pair->read[(hoisted ? hoisted : place->variable)->id];
    }
}

static void lead_block(const stage_pair *pairs, program_block *block)
{
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_variable *variable = block->variables[stage];
        if (!variable)
            continue;
        const ir_variable *hoisted =
            find_hoisted(&pairs[stage], variable->mode, IR_BUILTIN_NONE, variable->name);
        block->variables[stage] = pairs[stage].read[(hoisted ? hoisted : variable)->id];
    }
}

/* The state that SPIR-V knows nothing of is compiled in first, as for the interpreter. */
static target_output *emit_for_opengl(program *linked, const pipeline_job *job)
{
    target keyed = spirv_target;
    keyed.prepare = ir_target.prepare;
    pipeline_job adapted = *job;
    adapted.options.target = &keyed;
    for (const target_option *option = keyed.options; option->name; option++) {
        if (strcmp(option->name, "target-env") == 0)
            option->apply(linked->ctx, &adapted.options, "opengl");
    }
    return pipeline_emit(linked, &adapted);
}

target_output *spirv_round_trip(program *linked, const pipeline_job *job)
{
    target_output *output = emit_for_opengl(linked, job);

    ir_shader *read[IR_STAGE_COUNT];
    const buffer *module = &output->binary;
    spirv_read(linked->ctx, "<SPIR-V>", module->bytes.items, module->bytes.count, IR_STAGE_COUNT,
               &(spirv_read_options){.is_opengl = true}, read);

    stage_pair pairs[IR_STAGE_COUNT] = {0};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (read[stage] && read[stage]->has_made[OP_is_helper]) {
            /* The interpreter takes this only as it is lowered for the other targets. */
            normalize_shader(read[stage]);
            run_pass(read[stage], PASS_lower_extensions);
        }
        if (read[stage])
            pairs[stage] = pair_stages(linked, read[stage]);
        linked->stages[stage] = read[stage];
    }
    lead_symbols(pairs, &linked->uniforms);
    lead_symbols(pairs, &linked->attributes);
    lead_symbols(pairs, &linked->varyings);
    lead_symbols(pairs, &linked->fragment_outputs);
    for (uint32_t i = 0; i < linked->blocks.count; i++)
        lead_block(pairs, &linked->blocks.items[i]);
    return output;
}
