/* Where a value goes in the rings, the attributes and the exports. Declared in abi.h. */
#include "target/amd/abi.h"

/* The built-in slots that the ESGS ring lacks come before the user's here. */
static unsigned gsvs_position(unsigned slot)
{
    if (slot < AMD_SLOT_USER)
        return slot;
    return slot >= AMD_RING_SLOTS ? slot - AMD_MAX_LOCATIONS
                                  : slot + AMD_SLOT_COUNT - AMD_RING_SLOTS;
}

uint32_t amd_gsvs_word(const amd_stage_plan *geometry, uint32_t word)
{
    uint32_t earlier = 0;
    for (unsigned slot = 0; slot < AMD_SLOT_COUNT; slot++)
        earlier += geometry->written[slot] && gsvs_position(slot) < gsvs_position(word / 4);
    return (4 * earlier + word % 4) * geometry->shader->properties[IR_PROPERTY_OUTPUT_VERTICES];
}

uint32_t amd_attribute_of(const amd_fragment_facts *fs, unsigned slot)
{
    if (slot < AMD_RING_SLOTS)
        return fs->num_interp - count_bits(fs->input_mask >> (slot - AMD_SLOT_USER));
    return slot == AMD_SLOT_LAYER ? fs->prim_id_input : 0;
}

uint32_t amd_point_coord_attribute(const amd_fragment_facts *fs)
{
    return (uint32_t)fs->prim_id_input + fs->layer_input;
}

unsigned amd_whole_channels(amd_color_format format)
{
    static const uint8_t masks[] = {[AMD_COLOR_32_R] = 1,
                                    [AMD_COLOR_32_GR] = 3,
                                    [AMD_COLOR_32_AR] = 9,
                                    [AMD_COLOR_32_ABGR] = 15};
    return masks[format];
}

unsigned amd_parameter_mask(const amd_plan *plan, const amd_stage_plan *stage, unsigned slot)
{
    const amd_stage_plan *fragment = &plan->stages[IR_STAGE_FRAGMENT];
    /* Without a geometry shader, the id comes from the hardware. */
    if (slot == AMD_SLOT_PRIMITIVE_ID && stage->shader->stage != IR_STAGE_GEOMETRY)
        return fragment->read[slot];
    if (slot == plan->viewport_copy / 4U || slot - plan->distances_copy / 4U < 2)
        return fragment->read[slot];
    return stage->written[slot] ? stage->written[slot] | fragment->read[slot] : 0;
}
