/* Gives every symbol its place, holds the totals to the chip's limits, and lowers both stages to
 * slots and units. */
#include "link/link.h"
#include "link/place.h"
#include "target/mali/backend.h"
#include "target/mali/steps.h"
#include "target/placed.h"
#include "target/shares.h"

enum {
    INTERFACE_MODES = BIT(IR_MODE_INPUT) | BIT(IR_MODE_OUTPUT) | BIT(IR_MODE_UNIFORM),
    POSITION_ROW = 0,
    FIRST_VARYING_ROW = 1,
};

typedef struct lowering {
    context *ctx;
    program *linked;
    const target_options *options;
    mali_program *layout;
    ir_shader *vertex;
    ir_shader *fragment;
    ir_usage usages[IR_STAGE_COUNT];
} lowering;

typedef struct limit {
    const char *what;
    uint32_t most;
    const symbol_list *symbols;
    bool counts_samplers;
} limit;

/* The error stands at the largest symbol, or of equals, the last. */
static void hold_to_limit(const lowering *l, ir_stage stage, uint32_t used, limit room)
{
    if (used <= room.most)
        return;

    const program_symbol *largest = NULL;
    share_list shares = {0};
    uint32_t rest = used;
    for (uint32_t i = 0; i < room.symbols->count; i++) {
        const program_symbol *symbol = &room.symbols->items[i];
        const symbol_place *place = &symbol->places[stage];
        if (!place->is_placed || symbol->type->holds_opaque != room.counts_samplers ||
            place->variable->loc == NO_LOC)
            continue;
        if (!largest || place->vector_count >= largest->places[stage].vector_count)
            largest = symbol;
        VEC_PUSH(&l->ctx->memory, &shares,
                 (limit_share){place->variable->loc, place->vector_count});
        rest -= MIN(rest, place->vector_count);
    }
    VEC_PUSH(&l->ctx->memory, &shares, (limit_share){NO_LOC, rest});
    error_at(l->ctx, largest ? largest->places[stage].variable->loc : l->linked->stages[stage]->loc,
             "the %s shader needs %u %s; Mali-400 has %u", ir_stage_name(stage), used, room.what,
             room.most);
    note_largest_shares(l->ctx, &shares, used);
    context_refuse(l->ctx);
}

static void find_usage(lowering *l, const ir_shader *shader)
{
    l->usages[shader->stage] = ir_find_usage(&l->ctx->scratch, shader, INTERFACE_MODES);
}

/* Whether some lookup is one that the sampler may be unable to do as it stands. */
static bool has_unusual_lookups(const ir_shader *shader)
{
    unsigned unusual = BIT(IR_ROLE_PROJECTOR) | BIT(IR_ROLE_COMPARATOR) | BIT(IR_ROLE_DDX);
    IR_FOR_EACH(instr, shader->entry) {
        if (instr->op == OP_sample && (instr->texture.roles & unusual))
            return true;
    }
    return false;
}

static void lower_lookups(lowering *l, ir_shader *shader)
{
    ir_usage usage = l->usages[IR_STAGE_FRAGMENT];
    uint32_t count = place_samplers(l->linked, IR_STAGE_FRAGMENT, usage);
    hold_to_limit(l, IR_STAGE_FRAGMENT, count,
                  (limit){"samplers", MALI_MAX_SAMPLERS, &l->linked->uniforms, true});
    l->layout->sampler_count = count;
    if (count == 0)
        return;

    slot_table units = placed_slots(&l->ctx->scratch, l->linked, IR_STAGE_FRAGMENT);
    run_pass(shader, PASS_expand_sampler_indexing);
    run_pass_with(shader, PASS_lower_samplers, (pass_args){.data = &units});
    if (!has_unusual_lookups(shader))
        return;

    draw_key key = key_by_unit(l->linked, IR_STAGE_FRAGMENT, &l->options->key);
    run_pass_with(shader, PASS_lower_projection, (pass_args){.mask = BIT(IR_DIM_1D)});

    bool has_grown = run_pass_with(shader, PASS_lower_shadow, (pass_args){.key = &key});
    has_grown |= run_pass(shader, PASS_lower_gradients);
    if (!has_grown)
        return;
    if (l->options->optimizes)
        optimize_shader(shader, &l->options->target->styles[IR_STAGE_FRAGMENT]);
    link_list_symbols(l->linked);
    find_usage(l, shader);
}

static void place_whole(symbol_place *place, uint32_t slot, unsigned lanes)
{
    place->is_placed = true;
    place->slot = slot;
    place->vector_count = 1;
    place->lane_mask = (uint8_t)ir_lane_mask(lanes);
    place->stride_lanes = 4;
}

static void place_vertex_outputs(lowering *l)
{
    mali_program *layout = l->layout;
    layout->output_count = FIRST_VARYING_ROW + layout->varying_count;
    layout->outputs[POSITION_ROW] = (mali_output){MALI_OUTPUT_POSITION, 4};

    for (uint32_t i = 0; i < l->linked->varyings.count; i++) {
        program_symbol *symbol = &l->linked->varyings.items[i];
        symbol_place *place = &symbol->places[IR_STAGE_VERTEX];
        if (!place->variable ||
            !ir_usage_of(l->usages[IR_STAGE_VERTEX], place->variable, place->first_vector).written)
            continue;
        if (symbol_builtin(symbol) == IR_BUILTIN_POSITION)
            place_whole(place, POSITION_ROW, 4);
        if (symbol_builtin(symbol) == IR_BUILTIN_POINT_SIZE) {
            place_whole(place, layout->output_count, 1);
            layout->outputs[layout->output_count++] = (mali_output){MALI_OUTPUT_POINT_SIZE, 1};
        }
    }
}

static void place_varying_slots(lowering *l)
{
    mali_program *layout = l->layout;
    const symbol_list *varyings = &l->linked->varyings;
    varying_ends ends = {IR_STAGE_VERTEX, IR_STAGE_FRAGMENT, l->usages[IR_STAGE_VERTEX],
                         l->usages[IR_STAGE_FRAGMENT], FIRST_VARYING_ROW};
    layout->varying_count = place_varyings(l->linked, &ends, SLOTS_PACKED);
    ir_stage stage = l->fragment ? IR_STAGE_FRAGMENT : IR_STAGE_VERTEX;
    hold_to_limit(l, stage, layout->varying_count,
                  (limit){"vec4 slots of varyings", MALI_MAX_VARYINGS, varyings, false});

    for (uint32_t i = 0; i < varyings->count; i++) {
        const symbol_place *place = &varyings->items[i].places[stage];
        uint32_t first_row = place->slot + (l->fragment ? FIRST_VARYING_ROW : 0);
        for (uint32_t k = 0; k < place->vector_count; k++) {
            mali_output *output = &layout->outputs[first_row + k];
            output->role = MALI_OUTPUT_VARYING;
            output->lanes = MAX(output->lanes, place->component + count_bits(place->lane_mask));
        }
    }
    place_vertex_outputs(l);
}

/* The draw buffers from 0 up to the last that a symbol writes. */
static uint32_t draw_buffers_needed(const lowering *l, const program_symbol *symbol)
{
    const symbol_place *place = &symbol->places[IR_STAGE_FRAGMENT];
    uint32_t count = symbol->type->vectors;
    while (count > 0 && !ir_usage_of(l->usages[IR_STAGE_FRAGMENT], place->variable,
                                     place->first_vector + count - 1)
                             .written)
        count--;
    return count > 0 && symbol->location != NO_LOCATION ? symbol->location + count : count;
}

static void place_fragment_outputs(lowering *l)
{
    uint32_t taken = 0;
    for (uint32_t i = 0; i < l->linked->fragment_outputs.count; i++) {
        program_symbol *symbol = &l->linked->fragment_outputs.items[i];
        symbol_place *place = &symbol->places[IR_STAGE_FRAGMENT];
        uint32_t needed = draw_buffers_needed(l, symbol);
        if (needed == 0)
            continue;

        uint32_t slot = MALI_SLOT_COLOR;
        if (symbol_builtin(symbol) == IR_BUILTIN_FRAG_DEPTH)
            slot = MALI_SLOT_DEPTH;
        else if (symbol->qualifiers->layouts[IR_LAYOUT_INDEX] > 0)
            slot = MALI_SLOT_SECOND_COLOR;
        source_loc loc = place->variable->loc != NO_LOC ? place->variable->loc : l->fragment->loc;
        const ir_type *type = ir_type_without_arrays(symbol->type);
        if (needed > 1 || (taken & BIT(slot))) {
            error_at(l->ctx, loc, "with '%s', the shader needs %u colour outputs; Mali-400 has 1",
                     symbol->name, MAX(needed, 2));
            context_refuse(l->ctx);
        }
        if (type->base != IR_FLOAT || symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT] > 0) {
            error_at(l->ctx, loc, "Mali-400 has no colour outputs that are integers, or in parts");
            context_refuse(l->ctx);
        }
        taken |= BIT(slot);
        place_whole(place, slot, type->lanes);
    }
}

static void place_inputs(lowering *l)
{
    program *linked = l->linked;
    mali_program *layout = l->layout;
    if (l->vertex) {
        ir_usage usage = l->usages[IR_STAGE_VERTEX];
        layout->attribute_count = place_attributes(linked, usage);
        hold_to_limit(l, IR_STAGE_VERTEX, layout->attribute_count,
                      (limit){"attributes", MALI_MAX_ATTRIBUTES, &linked->attributes, false});
        layout->gp_uniform_rows = place_uniforms(linked, IR_STAGE_VERTEX, usage, SLOTS_PACKED);
        hold_to_limit(l, IR_STAGE_VERTEX, layout->gp_uniform_rows,
                      (limit){"vec4 rows of uniforms, the viewport's included", MALI_MAX_GP_ROWS,
                              &linked->uniforms, false});
    }
    if (l->fragment) {
        layout->pp_uniform_rows =
            place_uniforms(linked, IR_STAGE_FRAGMENT, l->usages[IR_STAGE_FRAGMENT], SLOTS_PACKED);
        hold_to_limit(l, IR_STAGE_FRAGMENT, layout->pp_uniform_rows,
                      (limit){"vec4 rows of uniforms", MALI_MAX_PP_ROWS, &linked->uniforms, false});
    }
}

/* The hardware gives the clip w itself. */
static ir_value invert_w(ir_builder *b, const ir_instr *load)
{
    ir_instr *position = ir_emit(b, OP_load_system, IR_F32, 4, NULL, 0);
    position->immediate = load->immediate;
    ir_value w = ir_unary(b, OP_frcp, ir_lane(ir_result(position), 3));
    return ir_vec(b, (ir_value[]){ir_lanes(ir_result(position), 0, 3), w}, 2);
}

typedef struct stores {
    VEC(ir_instr *) instrs;
    uint8_t lanes[MALI_MAX_GP_OUTPUTS]; /* that are stored, by slot */
} stores;

static bool fit_to_hardware(ir_builder *b, ir_instr *instr, void *data)
{
    stores *found = data;
    if (instr->op == OP_load_system && instr->immediate == IR_BUILTIN_FRAG_COORD)
        return ir_rewrite_to(b, instr, invert_w(b, instr));
    if (instr->op == OP_deref && instr->ref.mode != IR_MODE_LOCAL) {
        ir_remove(b->function, instr); /* its loads, stores and lookups are lowered */
        return true;
    }
    if (instr->op != OP_store_output)
        return false;

    /* A colour's other lanes are undefined, so its first may stand for them. */
    if (b->shader->stage == IR_STAGE_FRAGMENT && instr->io.slot != MALI_SLOT_DEPTH) {
        unsigned swizzle = 0;
        for (unsigned lane = 0; lane < IR_MAX_LANES; lane++)
            swizzle |= (instr->io.mask & BIT(lane) ? lane : lowest_bit(instr->io.mask)) << 2 * lane;
        instr->sources[0] = ir_swizzle(instr->sources[0], IR_MAX_LANES, swizzle);
        instr->io.mask = 15;
    }
    found->lanes[instr->io.slot] |= (uint8_t)(instr->io.mask << instr->io.component);
    VEC_PUSH(&b->shader->ctx->scratch, &found->instrs, instr);
    return true;
}

static void store_zeros(ir_builder *b, uint32_t slot, unsigned mask)
{
    if (mask)
        ir_store_slot(b, OP_store_output,
                      (ir_io){.slot = slot, .slot_count = 1, .mask = (uint8_t)mask},
                      ir_splat(ir_float(b, IR_F32, 0), highest_bit(mask) + 1), IR_NONE);
}

/* Gathers the stores at the end, and gives each lane that the hardware reads a value. */
static bool finish_interface(ir_shader *shader, pass_args args)
{
    const mali_program *layout = args.data;
    stores found = {0};
    ir_rewrite_ops(shader, IR_OPS(OP_load_system, OP_deref, OP_store_output), fit_to_hardware,
                   &found);
    for (uint32_t i = 0; i < found.instrs.count; i++)
        ir_move_before(&shader->entry->end, found.instrs.items[i], found.instrs.items[i]);

    ir_builder b = ir_build_at_end(shader->entry);
    if (shader->stage == IR_STAGE_FRAGMENT)
        store_zeros(&b, MALI_SLOT_COLOR, found.lanes[MALI_SLOT_COLOR] ^ 15U);
    for (uint32_t row = 0; shader->stage == IR_STAGE_VERTEX && row < layout->output_count; row++)
        store_zeros(&b, row,
                    ir_lane_mask(layout->outputs[row].lanes) & ~(unsigned)found.lanes[row]);
    return true;
}

/* Whether some lane that is stored has no place, so that what computes it is dead. */
static bool drops_stores(const ir_shader *shader, ir_usage usage, slot_table slots)
{
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        const vector_slot *places = slots.variables[variable->id];
        for (uint32_t k = 0; variable->mode == IR_MODE_OUTPUT && k < variable->type->vectors; k++) {
            if (ir_usage_of(usage, variable, k).written & ~(places ? places[k].lane_mask : 0))
                return true;
        }
    }
    return false;
}

static void lower_stage(const lowering *l, ir_shader *shader)
{
    slot_table slots = placed_slots(&l->ctx->scratch, l->linked, shader->stage);
    run_pass_with(shader, PASS_lower_slots, (pass_args){.mask = INTERFACE_MODES, .data = &slots});
    if (shader->stage == IR_STAGE_FRAGMENT)
        run_pass(shader, PASS_lower_system_values);
    run_private_pass(shader, "finish_interface", finish_interface, (pass_args){.data = l->layout});
    if (!l->options->optimizes || drops_stores(shader, l->usages[shader->stage], slots))
        run_pass(shader, PASS_remove_dead_code);
}

void mali_lower_interfaces(program *linked, const target_options *options, mali_program *layout)
{
    lowering l = {.ctx = linked->ctx,
                  .linked = linked,
                  .options = options,
                  .layout = layout,
                  .vertex = linked->stages[IR_STAGE_VERTEX],
                  .fragment = linked->stages[IR_STAGE_FRAGMENT]};
    arena_mark mark = arena_save(&l.ctx->scratch);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage]) {
            mali_check_shader(linked->stages[stage]);
            find_usage(&l, linked->stages[stage]);
        }
    }

    if (l.fragment) {
        place_fragment_outputs(&l);
        lower_lookups(&l, l.fragment);
    }
    place_inputs(&l);
    place_varying_slots(&l);
    if (l.vertex)
        lower_stage(&l, l.vertex);
    if (l.fragment)
        lower_stage(&l, l.fragment);
    arena_restore(&l.ctx->scratch, mark);
}
