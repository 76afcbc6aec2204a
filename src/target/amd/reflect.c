#include "target/amd/reflect.h"

#include "target/amd/abi.h"

enum {
    REFLECTION_VERSION = 1
};

/* These name a key after its member. */
#define ADD_NUMBER(record, facts, member) fact_add_integer(record, #member, (facts)->member)
#define ADD_BOOL(record, facts, member) fact_add_bool(record, #member, (facts)->member)

static void add_stages(fact *record, uint32_t stages)
{
    fact *list = fact_add_list(record, "stages");
    for (; stages; stages &= stages - 1)
        fact_add_string(list, NULL, ir_stage_extension((ir_stage)lowest_bit(stages)));
}

static void add_options(fact *record, const amd_options *options)
{
    ADD_NUMBER(record, options, instance_rate_inputs);
    ADD_BOOL(record, options, as_es);
    ADD_NUMBER(record, options, col_format);
    ADD_NUMBER(record, options, is_int8);
    ADD_BOOL(record, options, unsafe_math);
    fact_add_bool(record, "supports_spill", !options->lacks_spill);
    ADD_NUMBER(record, options, patch_points);
    ADD_BOOL(record, options, wave32);
    ADD_NUMBER(record, options, max_vgprs);
}

static void add_layout(fact *record, const amd_layout *layout)
{
    ADD_NUMBER(record, layout, push_constant_bytes);
    ADD_NUMBER(record, layout, dynamic_count);
    fact *sizes = fact_add_list(record, "set_bytes");
    for (unsigned set = 0; set < AMD_MAX_SETS; set++)
        fact_add_integer(sizes, NULL, layout->set_bytes[set]);

    fact *list = fact_add_list(record, "bindings");
    for (uint32_t i = 0; i < layout->bindings.count; i++) {
        const amd_binding *binding = &layout->bindings.items[i];
        fact *entry = fact_add_record(list, NULL);
        ADD_NUMBER(entry, binding, set);
        ADD_NUMBER(entry, binding, binding);
        fact_add_string(entry, "type", amd_descriptor_type_name(binding->type));
        ADD_NUMBER(entry, binding, count);
        add_stages(entry, binding->stages);
        ADD_NUMBER(entry, binding, offset_bytes);
        ADD_NUMBER(entry, binding, stride_bytes);
    }
}

static void add_place(fact *record, const amd_program *compiled, uint32_t index)
{
    const amd_binding *binding = &compiled->options.layout.bindings.items[index];
    ADD_NUMBER(record, binding, set);
    ADD_NUMBER(record, binding, binding);
}

static fact *add_symbol(fact *list, const program_symbol *symbol)
{
    fact *record = fact_add_record(list, NULL);
    fact_add_string(record, "name", symbol->name);
    fact_add_string(record, "type", ir_type_name(list->memory, symbol->type));
    return record;
}

static void add_resources(fact *record, const amd_program *compiled)
{
    fact *list = fact_add_list(record, "resources");
    for (uint32_t i = 0; i < compiled->resources.count; i++) {
        const amd_resource *resource = &compiled->resources.items[i];
        fact *entry = fact_add_record(list, NULL);
        fact_add_string(entry, "name", resource->name);
        add_place(entry, compiled, resource->binding);
        if (resource->holds_counters)
            ADD_NUMBER(entry, resource, counter_binding);
    }
    if (compiled->loose_uniforms.count == 0)
        return;

    fact *loose = fact_add_record(record, "loose_uniforms");
    add_place(loose, compiled, compiled->loose_binding);
    fact_add_integer(loose, "bytes", compiled->loose_bytes);
    list = fact_add_list(loose, "uniforms");
    for (uint32_t i = 0; i < compiled->loose_uniforms.count; i++) {
        const amd_loose_uniform *uniform = &compiled->loose_uniforms.items[i];
        const program_symbol *symbol = &compiled->linked->uniforms.items[uniform->symbol];
        fact *entry = add_symbol(list, symbol);
        ADD_NUMBER(entry, uniform, offset_bytes);
        ADD_NUMBER(entry, uniform, scalar_bytes);
        fact *bits = symbol->initializer ? fact_add_list(entry, "initial_bits") : NULL;
        for (uint32_t k = 0; bits && k < symbol->type->scalars; k++)
            fact_add_integer(bits, NULL, (int64_t)symbol->initializer[k]);
    }
}

/* `first_slot` is the slot of location 0. */
static void add_locations(fact *list, const symbol_list *symbols, ir_stage stage, ir_mode mode,
                          uint32_t first_slot, uint32_t location_count)
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        const symbol_place *place = varying_place(&symbols->items[i], stage, mode);
        if (!place || !place->is_placed || place->slot - first_slot >= location_count)
            continue;
        fact *entry = add_symbol(list, &symbols->items[i]);
        fact_add_integer(entry, "location", place->slot - first_slot);
        ADD_NUMBER(entry, place, component);
    }
}

/* Varyings are of interest only where the other side is compiled apart. */
static void add_interface(fact *record, const program *linked, const amd_binary *binary)
{
    ir_stage first = binary->stages ? (ir_stage)lowest_bit(binary->stages) : IR_STAGE_GEOMETRY;
    ir_stage last = binary->stages ? (ir_stage)highest_bit(binary->stages) : IR_STAGE_GEOMETRY;
    bool has_earlier = false;
    bool has_later = false;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        has_earlier |= linked->stages[stage] && stage < first;
        has_later |= linked->stages[stage] && stage > last;
    }

    fact *inputs = fact_add_list(record, "inputs");
    add_locations(inputs, &linked->attributes, first, IR_MODE_INPUT, 0, AMD_MAX_LOCATIONS);
    if (!has_earlier)
        add_locations(inputs, &linked->varyings, first, IR_MODE_INPUT, AMD_SLOT_USER,
                      AMD_MAX_LOCATIONS);
    fact *outputs = fact_add_list(record, "outputs");
    add_locations(outputs, &linked->fragment_outputs, last, IR_MODE_OUTPUT, 0, AMD_MAX_COLORS);
    if (!has_later)
        add_locations(outputs, &linked->varyings, last, IR_MODE_OUTPUT, AMD_SLOT_USER,
                      AMD_MAX_LOCATIONS);
}

static void add_location(fact *record, const amd_user_location *location)
{
    ADD_NUMBER(record, location, sgpr);
    ADD_NUMBER(record, location, count);
    fact_add_bool(record, "indirect", location->is_indirect);
    ADD_NUMBER(record, location, indirect_offset);
}

static void add_user_sgprs(fact *record, const amd_binary *binary)
{
    fact *sets = fact_add_list(record, "sets");
    for (unsigned set = 0; set < AMD_MAX_SETS; set++)
        add_location(fact_add_record(sets, NULL), &binary->sets[set]);
    for (amd_user_slot slot = 0; slot < AMD_USER_SLOT_COUNT; slot++)
        add_location(fact_add_record(record, amd_user_slot_name(slot)), &binary->slots[slot]);
}

static void add_config(fact *record, const amd_config *config)
{
    ADD_NUMBER(record, config, sgprs);
    ADD_NUMBER(record, config, vgprs);
    ADD_NUMBER(record, config, spilled_sgprs);
    ADD_NUMBER(record, config, spilled_vgprs);
    ADD_NUMBER(record, config, lds_bytes);
    ADD_NUMBER(record, config, scratch_bytes);
    ADD_NUMBER(record, config, ps_input_ena);
    ADD_NUMBER(record, config, ps_input_addr);
    ADD_NUMBER(record, config, float_mode);
    ADD_NUMBER(record, config, waves_per_simd);
}

static void add_vertex(fact *record, const amd_vertex_facts *vs)
{
    ADD_NUMBER(record, vs, vgpr_comp_cnt);
    ADD_NUMBER(record, vs, input_mask);
    ADD_NUMBER(record, vs, param_exports);
    ADD_NUMBER(record, vs, pos_exports);
    ADD_NUMBER(record, vs, export_mask);
    ADD_BOOL(record, vs, writes_pointsize);
    ADD_BOOL(record, vs, writes_layer);
    ADD_BOOL(record, vs, writes_viewport_index);
    ADD_NUMBER(record, vs, clip_dist_mask);
    ADD_NUMBER(record, vs, cull_dist_mask);
    ADD_NUMBER(record, vs, prim_id_output);
    ADD_NUMBER(record, vs, layer_output);
    ADD_BOOL(record, vs, as_es);
    ADD_NUMBER(record, vs, esgs_itemsize);
}

static void add_fragment(fact *record, const amd_fragment_facts *fs)
{
    ADD_NUMBER(record, fs, num_interp);
    ADD_NUMBER(record, fs, input_mask);
    ADD_NUMBER(record, fs, flat_shaded_mask);
    ADD_NUMBER(record, fs, output_mask);
    ADD_NUMBER(record, fs, color_locations);
    ADD_NUMBER(record, fs, spi_col_format);
    ADD_NUMBER(record, fs, z_format);
    ADD_BOOL(record, fs, dual_source);
    ADD_BOOL(record, fs, has_pcoord);
    ADD_BOOL(record, fs, prim_id_input);
    ADD_BOOL(record, fs, layer_input);
    ADD_BOOL(record, fs, can_discard);
    ADD_BOOL(record, fs, writes_z);
    ADD_BOOL(record, fs, writes_stencil);
    ADD_BOOL(record, fs, writes_sample_mask);
    ADD_BOOL(record, fs, writes_memory);
    ADD_BOOL(record, fs, early_fragment_test);
    ADD_BOOL(record, fs, force_persample);
}

static void add_geometry(fact *record, const amd_geometry_facts *gs)
{
    ADD_NUMBER(record, gs, vertices_in);
    ADD_NUMBER(record, gs, vertices_out);
    ADD_NUMBER(record, gs, invocations);
    ADD_NUMBER(record, gs, output_prim);
    ADD_NUMBER(record, gs, gsvs_vertex_size);
    ADD_NUMBER(record, gs, max_gsvs_emit_size);
    ADD_NUMBER(record, gs, es_vertices_per_group);
    ADD_NUMBER(record, gs, primitives_per_group);
}

static void add_tessellation(fact *record, const amd_tessellation_facts *tess)
{
    static const char spacings[][16] = {"equal", "fractional_even", "fractional_odd"};
    const char *domain = tess->domain == IR_PRIMITIVE_QUADS ? "quads" : "triangles";
    ADD_NUMBER(record, tess, input_points);
    ADD_NUMBER(record, tess, output_points);
    ADD_NUMBER(record, tess, patches_per_group);
    ADD_NUMBER(record, tess, offchip_patch_bytes);
    fact_add_string(record, "domain", tess->domain == IR_PRIMITIVE_ISOLINES ? "isolines" : domain);
    fact_add_string(record, "spacing", spacings[tess->spacing]);
    ADD_BOOL(record, tess, is_clockwise);
    ADD_BOOL(record, tess, point_mode);
}

static void add_stage_records(fact *record, const amd_binary *binary)
{
    uint32_t vertex_stages = BIT(IR_STAGE_VERTEX) | BIT(IR_STAGE_TESS_EVALUATION);
    if (binary->hardware == AMD_VS || (binary->stages & vertex_stages))
        add_vertex(fact_add_record(record, "vs"), &binary->vs);
    if (binary->tess.input_points > 0)
        add_tessellation(fact_add_record(record, "tess"), &binary->tess);
    if (binary->hardware == AMD_GS)
        add_geometry(fact_add_record(record, "gs"), &binary->gs);
    if (binary->hardware == AMD_PS)
        add_fragment(fact_add_record(record, "fs"), &binary->fs);
    if (binary->hardware == AMD_CS) {
        fact *size = fact_add_list(fact_add_record(record, "cs"), "block_size");
        for (unsigned axis = 0; axis < 3; axis++)
            fact_add_integer(size, NULL, binary->block_size[axis]);
    }
}

void amd_reflect(const amd_program *compiled, const amd_binary *binary, fact *record)
{
    fact_add_integer(record, "version", REFLECTION_VERSION);
    fact_add_string(record, "chip", compiled->chip->name);
    fact_add_string(record, "hardware_stage", amd_stage_name(binary->hardware));
    add_stages(record, binary->stages);
    ADD_NUMBER(record, binary, wave_size);
    ADD_NUMBER(record, binary, code_bytes);
    ADD_NUMBER(record, binary, table_bytes);
    add_user_sgprs(fact_add_record(record, "user_sgprs_locs"), binary);
    ADD_NUMBER(record, binary, num_user_sgprs);
    ADD_NUMBER(record, binary, num_input_sgprs);
    ADD_NUMBER(record, binary, num_input_vgprs);
    add_config(fact_add_record(record, "config"), &binary->config);
    add_stage_records(record, binary);

    add_options(fact_add_record(record, "options"), &compiled->options);
    add_layout(fact_add_record(record, "layout"), &compiled->options.layout);
    add_resources(record, compiled);
    add_interface(record, compiled->linked, binary);
}
