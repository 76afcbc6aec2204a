/* All that a driver needs besides the code. docs/mali.md describes each key. */
#include "target/mali/gp/isa.h"
#include "target/mali/pp/rules.h"
#include "target/mali/steps.h"

enum {
    REFLECTION_VERSION = 1,
    VARYING_TYPE_FP32_X4 = 0,
    VARYING_TYPE_FP32_X2 = 1,
    VARYING_SLOT_BYTES = 16, /* lima aligns even a narrow slot so */
};

static const char *lane_names(arena *memory, unsigned mask)
{
    buffer names = {.memory = memory};
    for (; mask; mask &= mask - 1)
        buffer_putc(&names, "xyzw"[lowest_bit(mask)]);
    return buffer_string(&names);
}

static void add_initial_values(fact *record, const program_symbol *symbol, uint32_t vector_count)
{
    const ir_type *element = ir_type_without_arrays(symbol->type);
    fact *values = fact_add_list(record, "initial_values");
    for (uint32_t i = 0; i < vector_count * element->lanes; i++)
        fact_add_real(values, NULL, mali_uniform_value(element->base, symbol->initializer[i]));
}

static void add_symbol(fact *list, const program_symbol *symbol, const symbol_place *place)
{
    fact *record = fact_add_record(list, NULL);
    fact_add_string(record, "name", symbol->name);
    fact_add_string(record, "type", ir_type_name(list->memory, symbol->type));
    if (symbol->type->holds_opaque) {
        fact_add_integer(record, "unit", place->slot);
        fact_add_integer(record, "count", place->vector_count);
        fact_add_integer(record, "key_index", symbol->sampler_number);
        return;
    }
    fact_add_integer(record, "slot", place->slot);
    fact_add_integer(record, "component", place->component);
    fact_add_string(record, "lanes", lane_names(list->memory, place->lane_mask));
    fact_add_integer(record, "vectors", place->vector_count);
    fact_add_integer(record, "stride", place->stride_lanes);
    if (symbol->initializer && place->variable->mode == IR_MODE_UNIFORM)
        add_initial_values(record, symbol, place->vector_count);
}

static void add_symbols(fact *parent, const char *key, const symbol_list *symbols, ir_stage stage,
                        bool are_samplers)
{
    fact *list = fact_add_list(parent, key);
    for (uint32_t i = 0; i < symbols->count; i++) {
        const program_symbol *symbol = &symbols->items[i];
        if (symbol->places[stage].is_placed && symbol->type->holds_opaque == are_samplers)
            add_symbol(list, symbol, &symbol->places[stage]);
    }
}

static void add_gp_unproven(fact *list, const mali_gp_code *code)
{
    uint32_t features = 0;
    for (uint32_t at = 0; at < code->word_count; at += GP_INSTR_WORDS) {
        gp_instr instr;
        gp_decode(code->words + at, &instr);
        features |= gp_unproven_features(&instr);
    }
    for (; features; features &= features - 1)
        fact_add_string(list, NULL, gp_unproven_name((gp_unproven)lowest_bit(features)));
}

static void add_pp_unproven(fact *list, pp_program decoded)
{
    uint32_t features = 0;
    for (uint32_t i = 0; i < decoded.instrs.count; i++)
        features |= pp_unproven_features(&decoded.instrs.items[i]);
    for (; features; features &= features - 1)
        fact_add_string(list, NULL, pp_unproven_name((pp_unproven)lowest_bit(features)));
}

static void add_outputs(fact *list, const mali_program *compiled)
{
    static const char roles[][12] = {"position", "varying", "point_size"};
    for (uint32_t i = 0; i < compiled->output_count; i++) {
        fact *output = fact_add_record(list, NULL);
        fact_add_string(output, "role", roles[compiled->outputs[i].role]);
        fact_add_integer(output, "lanes", compiled->outputs[i].lanes);
    }
}

static void add_constants(fact *list, const mali_program *compiled)
{
    for (uint32_t row = 0; row < compiled->gp->constant_rows; row++) {
        fact *record = fact_add_record(list, NULL);
        fact_add_integer(record, "slot", compiled->gp_uniform_rows + row);
        fact *values = fact_add_list(record, "values");
        for (unsigned lane = 0; lane < 4; lane++)
            fact_add_real(values, NULL, compiled->gp->constants[row * 4 + lane]);
    }
}

static void add_vertex(fact *record, const mali_program *compiled)
{
    const mali_gp_code *code = compiled->gp;
    const program *linked = compiled->linked;
    fact_add_integer(record, "instructions", code->word_count / GP_INSTR_WORDS);
    fact_add_integer(record, "code_bytes", code->word_count * 4);
    fact_add_integer(record, "prefetch", code->prefetch);
    fact_add_integer(record, "attribute_count", compiled->attribute_count);
    fact_add_integer(record, "uniform_rows", compiled->gp_uniform_rows);
    fact_add_integer(record, "memory_rows",
                     compiled->gp_uniform_rows + code->constant_rows + code->temporary_rows);
    add_outputs(fact_add_list(record, "outputs"), compiled);
    add_constants(fact_add_list(record, "constants"), compiled);
    add_symbols(record, "attributes", &linked->attributes, IR_STAGE_VERTEX, false);
    add_symbols(record, "uniforms", &linked->uniforms, IR_STAGE_VERTEX, false);
    add_symbols(record, "varyings", &linked->varyings, IR_STAGE_VERTEX, false);
    add_gp_unproven(fact_add_list(record, "unproven_features"), code);
}

static void add_register(fact *record, const char *key, int number)
{
    if (number != MALI_NO_REGISTER)
        fact_add_integer(record, key, number);
}

static void add_fragment(fact *record, const mali_program *compiled)
{
    const mali_pp_code *code = compiled->pp;
    const program *linked = compiled->linked;
    pp_program decoded = pp_decode_program(record->memory, code->words, code->word_count);
    fact_add_integer(record, "instructions", decoded.instrs.count);
    fact_add_integer(record, "code_bytes", code->word_count * 4);
    fact_add_integer(record, "first_instruction_words", pp_length(decoded.instrs.items[0].fields));
    add_register(record, "color_register", code->color_register);
    add_register(record, "depth_register", code->depth_register);
    add_register(record, "second_color_register", code->second_color_register);
    fact_add_bool(record, "discards", code->discards);
    fact_add_bool(record, "writes_depth", code->depth_register != MALI_NO_REGISTER);
    fact_add_integer(record, "stack_slots", code->stack_slots);
    fact_add_integer(record, "uniform_rows", compiled->pp_uniform_rows);
    add_symbols(record, "uniforms", &linked->uniforms, IR_STAGE_FRAGMENT, false);
    add_symbols(record, "samplers", &linked->uniforms, IR_STAGE_FRAGMENT, true);
    add_symbols(record, "varyings", &linked->varyings, IR_STAGE_FRAGMENT, false);
    add_pp_unproven(fact_add_list(record, "unproven_features"), decoded);
}

static void add_varying_slots(fact *record, const mali_program *compiled)
{
    fact *list = fact_add_list(record, "varying_slots");
    uint32_t offset = 0;
    for (uint32_t i = 0; i < compiled->output_count; i++) {
        const mali_output *output = &compiled->outputs[i];
        if (output->role != MALI_OUTPUT_VARYING)
            continue;
        bool is_wide = output->lanes > 2;
        fact *slot = fact_add_record(list, NULL);
        fact_add_string(slot, "format", is_wide ? "f32x4" : "f32x2");
        fact_add_integer(slot, "type_code", is_wide ? VARYING_TYPE_FP32_X4 : VARYING_TYPE_FP32_X2);
        fact_add_integer(slot, "offset_bytes", offset);
        offset += VARYING_SLOT_BYTES;
    }
    fact_add_integer(record, "varying_bytes", offset);
}

void mali_reflect(const mali_program *compiled, const target *chip, fact *record)
{
    fact_add_integer(record, "version", REFLECTION_VERSION);
    fact_add_string(record, "target", chip->name);
    if (compiled->gp)
        add_vertex(fact_add_record(record, "vertex"), compiled);
    if (compiled->pp)
        add_fragment(fact_add_record(record, "fragment"), compiled);
    add_varying_slots(record, compiled);
}
