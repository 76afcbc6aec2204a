/* The order of linking's steps. symbols.h lists them. */
#include "link/link.h"

#include "link/symbols.h"

static link_rules find_rules(const program *linked)
{
    link_rules rules = {0};
    for (unsigned stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        if (shader->properties[IR_PROPERTY_VERSION] > rules.version) {
            rules.version = shader->properties[IR_PROPERTY_VERSION];
            rules.is_es = shader->properties[IR_PROPERTY_IS_ES] != 0;
        }
        rules.is_vulkan |= shader->properties[IR_PROPERTY_IS_VULKAN] != 0;
    }
    return rules;
}

static void link_all_varyings(program *linked, const link_rules *rules)
{
    linked->varyings.count = 0;
    const ir_shader *producer = NULL;
    for (unsigned stage = 0; stage <= IR_STAGE_FRAGMENT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        if (stage != IR_STAGE_VERTEX)
            link_varyings(linked, producer, shader, rules);
        producer = shader;
    }
    if (producer && producer->stage != IR_STAGE_FRAGMENT)
        link_varyings(linked, producer, NULL, rules);
}

void link_interfaces(program *linked)
{
    context *ctx = linked->ctx;
    arena_mark mark = arena_save(&ctx->scratch);
    link_rules rules = find_rules(linked);

    const ir_shader *vertex = linked->stages[IR_STAGE_VERTEX];
    const ir_shader *fragment = linked->stages[IR_STAGE_FRAGMENT];
    linked->attributes = list_symbols(&ctx->memory, vertex, IR_MODE_INPUT);
    linked->fragment_outputs = list_symbols(&ctx->memory, fragment, IR_MODE_OUTPUT);
    if (vertex)
        check_locations(vertex, &linked->attributes, IR_MODE_INPUT, rules);
    if (fragment)
        check_locations(fragment, &linked->fragment_outputs, IR_MODE_OUTPUT, rules);

    link_all_varyings(linked, &rules);
    link_uniforms(linked, rules);
    check_stages(linked, rules);
    check_resources(linked, rules);

    arena_restore(&ctx->scratch, mark);
    context_abandon_if_failed(ctx);
}

void link_list_symbols(program *linked)
{
    arena_mark mark = arena_save(&linked->ctx->scratch);
    bool has_new_varying = false;
    for (unsigned stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
            const ir_variable *variable = shader->variables.items[i];
            has_new_varying |=
                variable->id >= linked->listed_variables[stage] &&
                (variable->mode == IR_MODE_INPUT || variable->mode == IR_MODE_OUTPUT);
        }
    }
    if (has_new_varying)
        link_all_varyings(linked, NULL);
    list_added_uniforms(linked);
    arena_restore(&linked->ctx->scratch, mark);
}
