#include "target/placed.h"

static void add_symbols(arena *memory, slot_table table, const symbol_list *symbols, ir_stage stage)
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        const symbol_place *place = &symbols->items[i].places[stage];
        if (!place->is_placed)
            continue;

        vector_slot **vectors = &table.variables[place->variable->id];
        if (!*vectors)
            *vectors = ARENA_ARRAY(memory, vector_slot, place->variable->type->vectors);
        for (uint32_t k = 0; k < place->vector_count; k++) {
            uint32_t lane = place->component + k * place->stride_lanes;
            (*vectors)[place->first_vector + k] =
                (vector_slot){place->slot + lane / 4, (uint8_t)(lane % 4), place->lane_mask};
        }
    }
}

slot_table placed_slots(arena *memory, const program *linked, ir_stage stage)
{
    slot_table table = {ARENA_ARRAY(memory, vector_slot *, linked->stages[stage]->variable_count)};
    add_symbols(memory, table, &linked->uniforms, stage);
    add_symbols(memory, table, &linked->attributes, stage);
    add_symbols(memory, table, &linked->varyings, stage);
    add_symbols(memory, table, &linked->fragment_outputs, stage);
    return table;
}

draw_key key_by_unit(const program *linked, ir_stage stage, const draw_key *key)
{
    draw_key result = *key;
    memset(result.samplers, 0, sizeof result.samplers);
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        const symbol_place *place = &symbol->places[stage];
        for (uint32_t k = 0; symbol->type->holds_opaque && k < place->vector_count; k++) {
            if (place->slot + k < KEY_SAMPLERS && symbol->sampler_number + k < KEY_SAMPLERS)
                result.samplers[place->slot + k] = key->samplers[symbol->sampler_number + k];
        }
    }
    return result;
}
