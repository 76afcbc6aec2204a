/* Clamps the colours that a stage outputs to [0, 1]. What it reads back of them is not clamped. */
#include "ir/usage.h"
#include "pass/interface/variables.h"

static bool is_color(const ir_shader *shader, const ir_variable *variable)
{
    ir_builtin builtin = (ir_builtin)variable->qualifiers.builtin;
    if (variable->mode != IR_MODE_OUTPUT ||
        ir_type_without_arrays(variable->type)->base != IR_FLOAT)
        return false;
    if (shader->stage != IR_STAGE_FRAGMENT)
        return builtin >= IR_BUILTIN_COLOR && builtin <= IR_BUILTIN_BACK_SECONDARY_COLOR;
    return builtin == IR_BUILTIN_NONE || builtin == IR_BUILTIN_FRAG_COLOR ||
           builtin == IR_BUILTIN_FRAG_DATA;
}

static void clamp_colors(ir_builder *b, const void *data)
{
    const ir_usage *usage = data;
    for (uint32_t i = 0; i < b->shader->variables.count; i++) {
        ir_variable *variable = b->shader->variables.items[i];
        for (uint32_t k = 0; is_color(b->shader, variable) && k < variable->type->vectors; k++) {
            unsigned written = ir_usage_of(*usage, variable, k).written;
            if (!written)
                continue;
            ir_value ref = ir_deref_vector(b, variable, k);
            ir_store_masked(b, ref, ir_unary(b, OP_fsat, ir_load(b, ref)), written);
        }
    }
}

bool lower_color_clamp(ir_shader *shader, pass_args args)
{
    const draw_key *key = args.key;
    if (!(shader->stage == IR_STAGE_FRAGMENT ? key->clamps_fragment_color
                                             : key->clamps_vertex_color))
        return false;

    uint32_t id_count = shader->entry->id_count;
    ir_usage usage = ir_find_usage(&shader->ctx->scratch, shader, BIT(IR_MODE_OUTPUT));
    finish_outputs(shader, clamp_colors, &usage);
    return shader->entry->id_count != id_count;
}
