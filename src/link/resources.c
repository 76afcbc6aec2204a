/* OpenGL's limits on the resources of one stage, as the gl_Max constants state them. They count
 * what the source uses. Each target has tighter limits of its own. */
#include "link/symbols.h"

enum {
    MAX_SAMPLERS = 32,
    MAX_IMAGES = 32,
    MAX_ATOMIC_COUNTERS = 4096,
};

static void check_opaque(const program *linked, ir_stage stage, ir_base base, uint32_t limit,
                         const char *what)
{
    uint64_t count = 0;
    const ir_variable *first_past = NULL;
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        const ir_variable *variable = symbol->places[stage].variable;
        if (!variable || ir_type_without_arrays(symbol->type)->base != base ||
            !(variable->qualifiers.flags & (IR_IS_READ | IR_IS_WRITTEN)))
            continue;
        count += symbol->type->vectors;
        if (count > limit && !first_past)
            first_past = variable;
    }
    if (first_past)
        error_at(linked->ctx, first_past->loc, "the %s shader uses %llu %s; the limit is %u",
                 ir_stage_name(stage), (unsigned long long)count, what, limit);
}

void check_resources(const program *linked, link_rules rules)
{
    /* One sweep clears nearly every program. */
    uint64_t opaque_count = 0;
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const ir_type *type = linked->uniforms.items[i].type;
        opaque_count += type->holds_opaque ? type->vectors : 0;
    }
    if (opaque_count <= MAX_SAMPLERS || rules.is_vulkan || rules.version == 0)
        return;

    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        check_opaque(linked, stage, IR_SAMPLER, MAX_SAMPLERS, "samplers");
        check_opaque(linked, stage, IR_IMAGE, MAX_IMAGES, "images");
        check_opaque(linked, stage, IR_ATOMIC_COUNTER, MAX_ATOMIC_COUNTERS, "atomic counters");
    }
}
