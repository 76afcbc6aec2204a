/* The rules are stated on sets of lanes: 64 bits, one for each scalar number. */
#include "target/mali/pp/rules.h"

#define ORDINARY_LANES low_bits(4 * PP_REGISTER_COUNT)

/* Empty for a field that is absent. */
typedef struct data_flow {
    uint64_t reads[PP_FIELD_COUNT];
    uint64_t writes[PP_FIELD_COUNT];
} data_flow;

const char *pp_unproven_name(pp_unproven feature)
{
#define X(name, text) text,
    static const char *const names[] = {PP_UNPROVEN_FEATURES(X)};
#undef X
    return names[feature];
}

static uint64_t register_lanes(unsigned reg, unsigned mask)
{
    return (uint64_t)mask << 4 * reg;
}

static uint64_t scalar_lane(bool is_present, unsigned number)
{
    return (uint64_t)is_present << number;
}

static unsigned swizzled_mask(unsigned swizzle, unsigned mask)
{
    unsigned lanes = 0;
    for (; mask; mask &= mask - 1)
        lanes |= BIT(pp_swizzled_lane(swizzle, lowest_bit(mask)));
    return lanes;
}

static uint64_t operand_lanes(const pp_operand *operand, unsigned mask)
{
    return register_lanes(operand->reg, swizzled_mask(operand->swizzle, mask));
}

static bool chains(const pp_instr *instr, pp_field adder)
{
    return pp_has(instr, adder) && pp_alu_of(instr, adder)->chains;
}

static bool selects(const pp_instr *instr, pp_field adder)
{
    return pp_has(instr, adder) && pp_alu_of(instr, adder)->op == PP_ADD_SELECT;
}

bool pp_takes_derivative(const pp_instr *instr, pp_field adder)
{
    const pp_alu *unit = pp_alu_of(instr, adder);
    return pp_has(instr, adder) && (unit->op == PP_ADD_DX || unit->op == PP_ADD_DY);
}

unsigned pp_lanes_used(const pp_instr *instr, pp_field field)
{
    if (field == PP_SMUL || field == PP_SADD)
        return 1;
    if (field == PP_VADD) {
        if (instr->vadd.op == PP_ADD_SUM3 || instr->vadd.op == PP_ADD_SUM4)
            return instr->vadd.op == PP_ADD_SUM3 ? 7 : 15;
        return instr->vadd.mask;
    }
    if (!chains(instr, PP_VADD))
        return instr->vmul.mask;
    return instr->vmul.mask | swizzled_mask(instr->vadd.a.swizzle, pp_lanes_used(instr, PP_VADD));
}

static void trace_unit(const pp_instr *instr, pp_field field, data_flow *flow)
{
    const pp_alu *unit = pp_alu_of(instr, field);
    pp_op_info info = field <= PP_SMUL ? pp_mul_op_info(unit->op) : pp_add_op_info(unit->op);
    unsigned used = pp_lanes_used(instr, field);
    if (!unit->chains)
        flow->reads[field] = operand_lanes(&unit->a, used);
    if (info.operand_count == 2)
        flow->reads[field] |= operand_lanes(&unit->b, used);
    flow->writes[field] = register_lanes(unit->destination, unit->mask);
}

static uint64_t combiner_reads(const pp_combine *unit)
{
    if (unit->form == PP_COMBINE_ATAN_FINISH)
        return operand_lanes(&unit->b, 7);
    if (unit->form == PP_COMBINE_MULTIPLY)
        return operand_lanes(&unit->a, 1) | operand_lanes(&unit->b, unit->mask);
    return operand_lanes(&unit->a, 1) | operand_lanes(&unit->b, unit->op == PP_ATAN2);
}

static void trace_field(const pp_instr *instr, pp_field field, data_flow *flow)
{
    const pp_varying *varying = &instr->varying;
    const pp_store *store = &instr->store;
    uint64_t *reads = &flow->reads[field];
    uint64_t *writes = &flow->writes[field];

    switch (field) {
    case PP_VARYING:
        *reads = pp_source_is_register(varying->source)
                     ? operand_lanes(&varying->operand, 15)
                     : scalar_lane(varying->address.is_indexed, varying->address.index);
        if (varying->destination != PP_REG_NONE)
            *writes = register_lanes(varying->destination, varying->mask);
        break;
    case PP_SAMPLER:
        *reads = scalar_lane(instr->sampler.has_lod, instr->sampler.lod) |
                 scalar_lane(instr->sampler.is_indexed, instr->sampler.index);
        break;
    case PP_LOAD:
        *reads = scalar_lane(instr->load.address.is_indexed, instr->load.address.index);
        break;
    case PP_COMBINE:
        *reads = combiner_reads(&instr->combine);
        *writes = register_lanes(instr->combine.destination, instr->combine.mask);
        break;
    case PP_STORE:
        if (store->kind == PP_STORE_STACK)
            *reads = low_bits(store->address.lanes) << store->source |
                     scalar_lane(store->address.is_indexed, store->address.index);
        else
            *writes = register_lanes(store->destination, store->kind == PP_READ_COLOR ? 15 : 1);
        break;
    case PP_BRANCH:
        if (!instr->branch.discards && instr->branch.condition != PP_ALWAYS)
            *reads = scalar_lane(true, instr->branch.a) | scalar_lane(true, instr->branch.b);
        break;
    case PP_CONST0:
    case PP_CONST1:
        break;
    default:
        trace_unit(instr, field, flow);
        break;
    }
}

static data_flow trace(const pp_instr *instr)
{
    data_flow flow = {0};
    for (unsigned fields = instr->fields; fields; fields &= fields - 1)
        trace_field(instr, lowest_bit(fields), &flow);
    return flow;
}

/* Broken rules */

static const char *check_registers(const pp_instr *instr, const data_flow *flow)
{
    uint64_t present = ORDINARY_LANES;
    present |= register_lanes(PP_REG_CONST0, pp_has(instr, PP_CONST0) ? 15 : 0);
    present |= register_lanes(PP_REG_CONST1, pp_has(instr, PP_CONST1) ? 15 : 0);
    present |= register_lanes(PP_REG_SAMPLER, pp_has(instr, PP_SAMPLER) ? 15 : 0);
    if (pp_has(instr, PP_LOAD))
        present |= register_lanes(PP_REG_LOAD, BIT(instr->load.address.lanes) - 1);

    for (pp_field field = 0; field < PP_FIELD_COUNT; field++) {
        bool reads_any = field >= PP_VMUL && field != PP_STORE;
        if (flow->reads[field] & ~(reads_any ? present : ORDINARY_LANES))
            return "a field reads a register that does not exist for it";
        if (flow->writes[field] & ~ORDINARY_LANES)
            return "a field writes a register that does not exist";
    }

    const uint64_t *writes = flow->writes;
    if ((writes[PP_VMUL] & writes[PP_SMUL]) || (writes[PP_VADD] & writes[PP_SADD]) ||
        (writes[PP_COMBINE] & writes[PP_STORE]))
        return "two units of one stage write the same lane";
    if (writes[PP_COMBINE] & (flow->reads[PP_STORE] | flow->reads[PP_BRANCH]))
        return "the combiner writes a lane that the store or the branch reads";
    return NULL;
}

static const char *check_varying(const pp_instr *instr, const data_flow *flow)
{
    const pp_varying *unit = &instr->varying;
    if (!pp_has(instr, PP_VARYING))
        return pp_has(instr, PP_SAMPLER) ? "the sampler has no coordinates" : NULL;

    bool is_cube = unit->source == PP_FROM_VARYING_CUBE || unit->source == PP_FROM_REGISTER_CUBE;
    if (is_cube != (pp_has(instr, PP_SAMPLER) && instr->sampler.is_cube))
        return "a cube lookup and a cube direction must go together";
    if (pp_source_is_register(unit->source))
        return NULL;

    const pp_address *address = &unit->address;
    if (unit->source >= PP_FROM_FRAG_COORD &&
        (address->lanes != 4 || address->offset != 0 || address->is_indexed))
        return "a built-in input has a width, an address or an index";
    if (flow->writes[PP_VARYING] && unit->mask >> address->lanes)
        return "the varying field writes a lane beyond its width";
    return NULL;
}

static const char *check_adder(const pp_instr *instr, pp_field adder)
{
    const pp_alu *unit = pp_alu_of(instr, adder);
    if (chains(instr, adder) && !pp_has(instr, adder == PP_VADD ? PP_VMUL : PP_SMUL))
        return "an adder chains from a multiplier that is absent";
    if (selects(instr, adder) && !pp_has(instr, PP_SMUL))
        return "a select has no smul for its condition";
    if (!pp_takes_derivative(instr, adder))
        return NULL;

    bool is_one_value = !unit->chains && unit->a.reg == unit->b.reg &&
                        unit->a.absolute == unit->b.absolute && unit->a.negates != unit->b.negates;
    for (unsigned lanes = pp_lanes_used(instr, adder); lanes; lanes &= lanes - 1)
        is_one_value &= pp_swizzled_lane(unit->a.swizzle ^ unit->b.swizzle, lowest_bit(lanes)) == 0;
    if (!is_one_value)
        return "a derivative does not read one value twice, negated once";
    return instr->syncs ? NULL : "a derivative lacks the sync bit";
}

static const char *check_control(const pp_instr *instr)
{
    if (instr->stops && pp_has(instr, PP_BRANCH) && !instr->branch.discards)
        return "it both stops and branches";
    if (pp_has(instr, PP_SAMPLER)) {
        if (!instr->syncs)
            return "a lookup lacks the sync bit";
        if (instr->sampler.lod_is_explicit && !instr->sampler.has_lod)
            return "an explicit level is not enabled";
        if (instr->sampler.number >= PP_SAMPLER_COUNT)
            return "there is no sampler of that number";
    }
    const pp_store *store = &instr->store;
    if (pp_has(instr, PP_STORE) && store->address.lanes > 1 && store->source % 4 != 0)
        return "a vector store does not start at lane x";
    return NULL;
}

const char *pp_broken_rule(const pp_instr *instr)
{
    data_flow flow = trace(instr);
    const char *const problems[] = {
        check_control(instr),        check_varying(instr, &flow),   check_adder(instr, PP_VADD),
        check_adder(instr, PP_SADD), check_registers(instr, &flow),
    };
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        if (problems[i])
            return problems[i];
    }
    return NULL;
}

/* Unproven features */

#define WHEN(condition, feature) ((condition) ? BIT(PP_UNPROVEN_##feature) : 0)

static uint32_t unproven_in_varying(const pp_instr *instr, const data_flow *flow)
{
    const pp_varying *unit = &instr->varying;
    bool writes = flow->writes[PP_VARYING] != 0;
    bool samples = pp_has(instr, PP_SAMPLER);
    bool computes = unit->source >= PP_FROM_VARYING_BY_Z && unit->source <= PP_FROM_REGISTER_BY_W;
    bool is_indexed = !pp_source_is_register(unit->source) && unit->address.is_indexed;
    return WHEN(unit->source == PP_FROM_REGISTER_NORMALIZED, NORMALIZE) |
           WHEN(is_indexed && unit->address.lanes < 4, NARROW_INDEXED_VARYING) |
           WHEN(writes && computes, VARYING_AS_ALU) | WHEN(writes && samples, SHARED_VARYING) |
           WHEN(samples && unit->source >= PP_FROM_FRAG_COORD, SAMPLED_POSITION);
}

static uint32_t unproven_in_combiner(const pp_combine *unit)
{
    if (unit->form == PP_COMBINE_MULTIPLY)
        return WHEN(count_bits(unit->mask) > 1, WIDE_COMBINER);
    if (unit->form == PP_COMBINE_SCALAR)
        return WHEN(unit->op == PP_COMBINE_MOVE, COMBINER_MOVE);
    return BIT(PP_UNPROVEN_ARCTANGENT);
}

static uint32_t unproven_in_field(const pp_instr *instr, pp_field field, const data_flow *flow)
{
    switch (field) {
    case PP_VARYING:
        return unproven_in_varying(instr, flow);
    case PP_SAMPLER:
        return WHEN(instr->sampler.is_indexed, INDEXED_SAMPLER);
    case PP_LOAD:
        return WHEN(instr->load.address.lanes < 4, NARROW_LOAD) |
               WHEN(instr->load.from_stack && instr->load.address.is_indexed, INDEXED_STACK);
    case PP_VMUL:
    case PP_SMUL: {
        unsigned op = pp_alu_of(instr, field)->op;
        return WHEN(op > PP_MUL && op < PP_MUL_NOT, SCALED_PRODUCT) |
               WHEN(op >= PP_MUL_NOT && op <= PP_MUL_XOR, LOGIC);
    }
    case PP_COMBINE:
        return unproven_in_combiner(&instr->combine) |
               WHEN(pp_has(instr, PP_BRANCH), COMBINER_WITH_BRANCH);
    case PP_STORE:
        if (instr->store.kind != PP_STORE_STACK)
            return BIT(PP_UNPROVEN_FRAMEBUFFER_READ);
        return WHEN(instr->store.address.is_indexed, INDEXED_STACK);
    default:
        return 0;
    }
}

static uint32_t unproven_in_flow(const pp_instr *instr, const data_flow *flow)
{
    const uint64_t *reads = flow->reads;
    const uint64_t *writes = flow->writes;
    uint64_t products = writes[PP_VMUL] | writes[PP_SMUL];
    uint64_t sums = writes[PP_VADD] | writes[PP_SADD];
    uint64_t crossed = (reads[PP_VMUL] & writes[PP_SMUL]) | (reads[PP_SMUL] & writes[PP_VMUL]) |
                       (reads[PP_VADD] & writes[PP_SADD]) | (reads[PP_SADD] & writes[PP_VADD]);
    bool smul_feeds_vadd = selects(instr, PP_VADD);
    bool smul_feeds_sadd = selects(instr, PP_SADD) || chains(instr, PP_SADD);

    return WHEN(writes[PP_VARYING] & (reads[PP_SAMPLER] | reads[PP_LOAD]), VARYING_TO_INDEX) |
           WHEN(writes[PP_VMUL] && chains(instr, PP_VADD), SHARED_PRODUCT) |
           WHEN(writes[PP_SMUL] && (smul_feeds_vadd || smul_feeds_sadd), SHARED_PRODUCT) |
           WHEN(smul_feeds_vadd && smul_feeds_sadd, PRODUCT_TO_BOTH_ADDERS) |
           WHEN(products & (reads[PP_VADD] | reads[PP_SADD]), PRODUCT_THROUGH_REGISTER) |
           WHEN((products & sums) | ((products | sums) & writes[PP_COMBINE]), OVERWRITTEN_RESULT) |
           WHEN(crossed, READ_BESIDE_WRITE);
}

uint32_t pp_unproven_features(const pp_instr *instr)
{
    data_flow flow = trace(instr);
    uint32_t features = unproven_in_flow(instr, &flow);
    for (unsigned fields = instr->fields; fields; fields &= fields - 1)
        features |= unproven_in_field(instr, lowest_bit(fields), &flow);
    return features;
}
