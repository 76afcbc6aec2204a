/* Where a driver finds each symbol of a stage. See docs/vec4.md. */
#include "target/vec4/backend.h"

double vec4_initial_value(const program_symbol *symbol, uint32_t scalar)
{
    ir_base base = ir_type_without_arrays(symbol->type)->base;
    uint64_t bits = symbol->initializer[scalar];
    if (ir_kind_is_float(ir_base_kind(base)))
        return ir_decode_float(ir_base_kind(base), bits);
    return base == IR_INT || base == IR_INT64 ? (double)ir_decode_signed(ir_base_kind(base), bits)
                                              : (double)bits;
}

static void reflect_symbols(const backend *be, const symbol_list *symbols, ir_mode mode, fact *list)
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        const program_symbol *symbol = &symbols->items[i];
        const symbol_place *place = &symbol->places[be->shader->stage];
        if (!place->is_placed || place->variable->mode != mode)
            continue;
        fact *record = fact_add_record(list, NULL);
        fact_add_string(record, "name", symbol->name);
        fact_add_string(record, "type", ir_type_name(&be->ctx->memory, symbol->type));
        fact_add_integer(record, symbol->type->holds_opaque ? "unit" : "register", place->slot);
        if (symbol->type->holds_opaque)
            continue;
        fact_add_integer(record, "component", place->component);
        fact_add_integer(record, "vectors", place->vector_count);
        fact_add_integer(record, "stride_channels", place->stride_lanes);
        fact *initial = symbol->initializer && mode == IR_MODE_UNIFORM
                            ? fact_add_list(record, "initial")
                            : NULL;
        for (uint32_t k = 0; initial && k < symbol->type->scalars; k++)
            fact_add_real(initial, NULL, vec4_initial_value(symbol, k));
    }
}

static void reflect_buffers(const backend *be, fact *list)
{
    for (uint32_t i = 0; i < be->stage->buffers.count; i++) {
        const vec4_buffer *bound = &be->stage->buffers.items[i];
        fact *record = fact_add_record(list, NULL);
        fact_add_string(record, "file", vec4_file_words[bound->file]);
        fact_add_integer(record, "number", bound->number);
        if (bound->block)
            fact_add_string(record, "block", bound->block->name);
        fact_add_integer(record, bound->block ? "element" : "counter_binding", bound->element);
    }
}

void vec4_reflect(const backend *be, fact *record)
{
    const program *linked = be->linked;
    fact_add_integer(record, "version", 1);
    fact_add_string(record, "target", be->options->target->name);
    fact_add_string(record, "stage", ir_stage_name(be->shader->stage));
    reflect_symbols(be, &linked->uniforms, IR_MODE_UNIFORM, fact_add_list(record, "uniforms"));

    fact *inputs = fact_add_list(record, "inputs");
    reflect_symbols(be, &linked->attributes, IR_MODE_INPUT, inputs);
    reflect_symbols(be, &linked->varyings, IR_MODE_INPUT, inputs);
    fact *outputs = fact_add_list(record, "outputs");
    reflect_symbols(be, &linked->varyings, IR_MODE_OUTPUT, outputs);
    reflect_symbols(be, &linked->fragment_outputs, IR_MODE_OUTPUT, outputs);
    reflect_buffers(be, fact_add_list(record, "buffers"));
    if (!speaks(be, VEC4_ARB))
        return;

    arb_limit limits[ARB_LIMIT_COUNT];
    unsigned count = vec4_count_arb_limits(be, limits);
    fact *all = fact_add_record(record, "limits");
    for (unsigned i = 0; i < count; i++) {
        fact *limit = fact_add_record(all, limits[i].name);
        fact_add_integer(limit, "used", limits[i].used);
        fact_add_integer(limit, "minimum", limits[i].minimum);
    }
}
