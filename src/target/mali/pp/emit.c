/* From bundles and registers to instructions, and the facts that go with them. */
#include "target/mali/pp/rules.h"
#include "target/mali/pp/schedule.h"

typedef struct emitter {
    const pp_graph *graph;
    const pp_home *homes;
    const uint32_t *starts;
    const pp_block *block;
    pp_instr *instr;
} emitter;

/* The lanes of its register that a node writes, and as a swizzle, the lane of the node that goes to
 * each. */
typedef struct written_lanes {
    unsigned reg;
    unsigned mask;
    unsigned origins;
} written_lanes;

static written_lanes destination_of(const emitter *e, const pp_node *node)
{
    if (node->mask == 0)
        return (written_lanes){.origins = PP_IDENTITY_SWIZZLE};
    const pp_home *home = &e->homes[node->dest];
    if (home->places == PP_IDENTITY_SWIZZLE)
        return (written_lanes){home->reg, node->mask, PP_IDENTITY_SWIZZLE};
    written_lanes written = {home->reg, 0, lowest_bit(node->mask) * IR_SWIZZLE(1, 1, 1, 1)};
    FOR_EACH_BIT(lane, node->mask) {
        unsigned place = pp_swizzled_lane(home->places, lane);
        written.mask |= BIT(place);
        written.origins = (written.origins & ~(3U << 2 * place)) | lane << 2 * place;
    }
    return written;
}

static pp_operand operand_of(const emitter *e, pp_source source, unsigned origins)
{
    pp_operand operand = {.swizzle = pp_compose(source.swizzle, origins),
                          .absolute = source.modifiers & SOURCE_ABSOLUTE,
                          .negates = source.modifiers & SOURCE_NEGATED};
    if (source.kind == SOURCE_TEMP) {
        const pp_home *home = &e->homes[source.index];
        operand.reg = home->reg;
        operand.swizzle = pp_compose(home->places, operand.swizzle);
    } else if (source.kind == SOURCE_FIELD) {
        operand.reg = source.index;
    } else if (pp_needs_load(source)) {
        operand.reg = PP_REG_LOAD;
    }
    return operand;
}

static unsigned scalar_of(const emitter *e, pp_source source)
{
    pp_operand operand = operand_of(e, source, PP_IDENTITY_SWIZZLE);
    return pp_scalar_number(operand.reg, pp_swizzled_lane(operand.swizzle, 0));
}

static void add_index(const emitter *e, pp_address *address, const pp_node *node, unsigned source)
{
    address->is_indexed = source < node->source_count && node->sources[source].kind != SOURCE_NONE;
    if (address->is_indexed)
        address->index = scalar_of(e, node->sources[source]);
}

static void emit_varying(const emitter *e, const pp_node *node)
{
    pp_varying *varying = &e->instr->varying;
    varying->source = node->fetch.source;
    if (pp_source_is_register(varying->source)) {
        varying->operand = operand_of(e, node->sources[0], PP_IDENTITY_SWIZZLE);
    } else {
        varying->address = (pp_address){.lanes = node->fetch.lanes, .offset = node->fetch.offset};
        add_index(e, &varying->address, node, 0);
    }
    varying->destination = node->mask ? e->homes[node->dest].reg : PP_REG_NONE;
    varying->mask = node->mask;
}

static void emit_sampler(const emitter *e, const pp_node *node)
{
    pp_sampler *sampler = &e->instr->sampler;
    sampler->number = node->sampler;
    sampler->is_cube =
        node->fetch.source == PP_FROM_VARYING_CUBE || node->fetch.source == PP_FROM_REGISTER_CUBE;
    sampler->has_lod = node->sources[0].kind != SOURCE_NONE;
    sampler->lod_is_explicit = node->lod_is_explicit;
    if (sampler->has_lod)
        sampler->lod = scalar_of(e, node->sources[0]);
    e->instr->syncs = true;
}

static void emit_load(const emitter *e, pp_source row, unsigned slot)
{
    pp_load *load = &e->instr->load;
    load->from_stack = row.kind == SOURCE_STACK;
    load->address.lanes = 4;
    load->address.offset =
        load->from_stack ? e->graph->temps.items[row.index].address + (int)slot : (int)row.index;
    e->instr->fields |= BIT(PP_LOAD);
}

static void emit_alu(const emitter *e, const pp_node *node, pp_alu *alu, bool is_adder)
{
    const pp_node_info *info = pp_info(node);
    written_lanes written = destination_of(e, node);
    unsigned origins = info->lanewise ? written.origins : PP_IDENTITY_SWIZZLE;
    alu->op =
        is_adder ? info->add_code : info->mul_code + (node->op == NODE_MUL ? node->scale : 0U);
    alu->a = operand_of(e, node->sources[0], origins);
    if (node->source_count > 1)
        alu->b = operand_of(e, node->sources[1], origins);
    alu->chains = node->sources[0].kind == SOURCE_CHAIN;
    alu->modifier = node->modifier;
    alu->destination = written.reg;
    alu->mask = written.mask;

    /* The IR's y grows upwards, so for both it is the first operand that counts positively. */
    if (node->op == NODE_DDX || node->op == NODE_DDY) {
        alu->b = alu->a;
        alu->b.negates = !alu->a.negates;
        e->instr->syncs = true;
    }
}

static void emit_combiner(const emitter *e, const pp_node *node)
{
    pp_combine *combine = &e->instr->combine;
    written_lanes written = destination_of(e, node);
    combine->op = pp_info(node)->mul_code;
    combine->modifier = node->modifier;
    combine->destination = written.reg;
    combine->mask = written.mask;
    if (node->op == NODE_ATAN_FINISH) {
        combine->form = PP_COMBINE_ATAN_FINISH;
        combine->b = operand_of(e, node->sources[0], PP_IDENTITY_SWIZZLE);
        return;
    }
    combine->a = operand_of(e, node->sources[0], PP_IDENTITY_SWIZZLE);
    if (node->source_count > 1)
        combine->b = operand_of(e, node->sources[1], PP_IDENTITY_SWIZZLE);
    if (node->op == NODE_MUL)
        combine->form = PP_COMBINE_MULTIPLY;
    else if (node->op == NODE_ATAN || node->op == NODE_ATAN2)
        combine->form = PP_COMBINE_ATAN_START;
}

static void emit_store(const emitter *e, const pp_node *node)
{
    pp_store *store = &e->instr->store;
    int slot = e->graph->temps.items[node->dest].address + node->slot;
    add_index(e, &store->address, node, 1);
    store->source = scalar_of(e, node->sources[0]);
    if (!pp_stores_whole_slot(node)) {
        store->address.lanes = 1;
        store->address.offset = 4 * slot + (int)lowest_bit(node->mask);
    } else {
        store->source &= ~3U;
        store->address.lanes = 4;
        store->address.offset = slot;
    }
}

static void emit_branch(const emitter *e, const pp_node *node)
{
    const pp_block *to = node->op == NODE_DISCARD ? e->graph->discard : e->block->taken;
    e->instr->branch = (pp_branch){.condition = node->condition,
                                   .a = scalar_of(e, node->sources[0]),
                                   .b = scalar_of(e, node->sources[1]),
                                   .target = e->starts[to->number]};
}

static void emit_unit(const emitter *e, const pp_node *node, pp_field unit)
{
    pp_instr *instr = e->instr;
    switch (unit) {
    case PP_VARYING:
        emit_varying(e, node);
        break;
    case PP_SAMPLER:
        emit_sampler(e, node);
        break;
    case PP_LOAD:
        emit_load(e, node->sources[0], node->slot);
        add_index(e, &instr->load.address, node, 1);
        break;
    case PP_VMUL:
    case PP_SMUL:
        emit_alu(e, node, unit == PP_VMUL ? &instr->vmul : &instr->smul, false);
        break;
    case PP_VADD:
    case PP_SADD:
        emit_alu(e, node, unit == PP_VADD ? &instr->vadd : &instr->sadd, true);
        break;
    case PP_COMBINE:
        emit_combiner(e, node);
        break;
    case PP_STORE:
        emit_store(e, node);
        break;
    default:
        emit_branch(e, node);
    }
}

static void emit_bundle(const emitter *e, const pp_bundle *bundle)
{
    e->instr->fields = bundle->units;
    FOR_EACH_BIT(unit, bundle->units)
        emit_unit(e, bundle->nodes[unit], (pp_field)unit);
    if (pp_needs_load(bundle->ports.row))
        emit_load(e, bundle->ports.row, 0);
    for (unsigned set = 0; set < 2; set++) {
        if (bundle->ports.constant_counts[set] > 0)
            e->instr->fields |= BIT(PP_CONST0 + set);
    }
    memcpy(e->instr->constants, bundle->ports.constants, sizeof e->instr->constants);
}

/* Completes the last instruction of a block. */
static void end_block(const emitter *e)
{
    pp_instr *instr = e->instr;
    instr->stops = !e->block->next;
    if (e->block == e->graph->discard) {
        instr->fields |= BIT(PP_BRANCH);
        instr->branch.discards = true;
    } else if (pp_ends_in_jump(e->block)) {
        instr->fields |= BIT(PP_BRANCH);
        instr->branch.condition = PP_ALWAYS;
        instr->branch.target = e->starts[e->block->next->number];
    }
}

/* Where no path stops, the outputs have no register. */
static int output_register(const emitter *e, unsigned slot)
{
    pp_lanes output = e->graph->outputs[slot];
    return output.mask && e->homes[output.temp].is_placed ? e->homes[output.temp].reg
                                                          : MALI_NO_REGISTER;
}

static void count_costs(const emitter *e, const pp_instr *instrs, stage_statistics *statistics)
{
    const pp_graph *graph = e->graph;
    uint64_t unrolled = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        unrolled += (uint64_t)(e->starts[i + 1] - e->starts[i]) * graph->blocks.items[i]->trips;
    statistics->unrolled_instructions = saturate_u32(unrolled);

    for (uint32_t i = 0; i < statistics->instructions; i++) {
        statistics->spills += pp_has(&instrs[i], PP_STORE);
        statistics->fills += pp_has(&instrs[i], PP_LOAD) && instrs[i].load.from_stack;
    }
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        if (e->homes[temp].is_placed)
            statistics->registers = MAX(statistics->registers, e->homes[temp].reg + 1U);
    }
}

void pp_emit(const pp_graph *graph, const pp_schedule *schedule, const pp_allocation *allocation,
             mali_pp_code *code)
{
    uint32_t count = schedule->bundles.count;
    pp_instr *instrs = ARENA_ARRAY(graph->memory, pp_instr, count);
    emitter e = {.graph = graph, .homes = allocation->homes, .starts = schedule->starts};
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        e.block = graph->blocks.items[i];
        for (uint32_t at = e.starts[i]; at < e.starts[i + 1]; at++) {
            e.instr = &instrs[at];
            emit_bundle(&e, schedule->bundles.items[at]);
            if (at + 1 == e.starts[i + 1])
                end_block(&e);
            assert(!pp_broken_rule(e.instr));
            assert(graph->allows_unproven || !pp_unproven_features(e.instr));
        }
    }

    code->words = pp_encode_program(&graph->ctx->memory, instrs, count, &code->word_count);
    code->stack_slots = graph->stack_slots;
    code->color_register = MAX(output_register(&e, MALI_SLOT_COLOR), 0);
    code->depth_register = output_register(&e, MALI_SLOT_DEPTH);
    code->second_color_register = output_register(&e, MALI_SLOT_SECOND_COLOR);
    code->discards = graph->discard != NULL;
    code->statistics = (stage_statistics){.stage = IR_STAGE_FRAGMENT,
                                          .instructions = count,
                                          .code_bytes = 4 * code->word_count,
                                          .loops = graph->loops};
    count_costs(&e, instrs, &code->statistics);
}
