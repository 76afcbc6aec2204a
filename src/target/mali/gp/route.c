/* Brings a value to the unit that needs it: by forwarding, through a port, or, where the ports of
 * that cycle are taken, by a move in one of the two cycles before. */
#include "target/mali/gp/scheduler.h"

gp_unit gp_find_copy(const gp_scheduler *s, gp_id value, int32_t time, unsigned units)
{
    for (units &= s->claims[time].units; units; units &= units - 1) {
        if (s->cycles[time].work[lowest_bit(units)].result == value)
            return (gp_unit)lowest_bit(units);
    }
    return GP_UNIT_NONE;
}

static gp_operand one_back(gp_unit unit)
{
    return unit == GP_UNIT_COMPLEX ? GP_COMPLEX_BACK1 : (gp_operand)(GP_ADD0_BACK1 + unit);
}

static gp_operand two_back(gp_unit unit)
{
    return unit == GP_UNIT_PASS ? GP_PASS_BACK2 : (gp_operand)(GP_ADD0_BACK2 + unit);
}

gp_operand gp_forward(const gp_scheduler *s, gp_id value, int32_t time, bool takes_complex)
{
    if (s->placements[value].last_copy < time - FORWARDING)
        return GP_NONE;
    if (time - 2 >= s->block_start && s->placements[value].time <= time - 2) {
        gp_unit unit = gp_find_copy(s, value, time - 2, ~(unsigned)COMPLEX_UNIT);
        if (unit != GP_UNIT_NONE)
            return two_back(unit);
    }
    if (time - 1 < s->block_start)
        return GP_NONE;
    unsigned units = takes_complex ? ALL_UNITS : ALL_UNITS & ~COMPLEX_UNIT;
    if (s->claims[time - 1].mul_op == GP_COMPLEX1)
        units &= ~(unsigned)MULTIPLIERS;
    gp_unit unit = gp_find_copy(s, value, time - 1, units);
    return unit == GP_UNIT_NONE ? GP_NONE : one_back(unit);
}

/* Port 0 of the cycle before is claimed sooner than this cycle's, which has more uses left. */
static gp_operand fetch_row(gp_scheduler *s, const gp_placement *value, int32_t time)
{
    gp_claims *claims = &s->claims[time];
    gp_claims *before = claims - 1;
    bool can_look_back = time > s->block_start && time > value->home_from;
    uint8_t row = (uint8_t)value->row;
    if (claims->port0 == row)
        return GP_PORT0_X;
    if (claims->port1 == row)
        return GP_PORT1_X;
    if (can_look_back && before->port0 == row)
        return GP_PORT0_BACK1_X;

    if (claims->port1 == ROW_FREE && (row & ROW_REGISTER)) {
        claims->port1 = row;
        return GP_PORT1_X;
    }
    if (can_look_back && before->port0 == ROW_FREE) {
        before->port0 = row;
        return GP_PORT0_BACK1_X;
    }
    if (claims->port0 != ROW_FREE)
        return GP_NONE;
    claims->port0 = row;
    return GP_PORT0_X;
}

static gp_operand fetch_constant(gp_scheduler *s, gp_id value, int32_t time)
{
    gp_claims *claims = &s->claims[time];
    gp_id *constants = s->cycles[time].constants;
    if (claims->load != LOAD_FREE && claims->load != LOAD_CONSTANTS)
        return GP_NONE;
    unsigned lane = 0;
    while (lane < claims->constant_count && constants[lane] != value)
        lane++;
    if (lane == 4)
        return GP_NONE;
    claims->load = LOAD_CONSTANTS;
    claims->constant_count = (uint8_t)MAX(claims->constant_count, lane + 1);
    constants[lane] = value;
    return (gp_operand)(GP_LOAD_X + lane);
}

static gp_operand fetch(gp_scheduler *s, gp_id id, int32_t time)
{
    gp_placement *value = &s->placements[id];
    if (value->home == HOME_NONE || time < value->home_from)
        return GP_NONE;
    if (value->home == HOME_CONSTANT)
        return fetch_constant(s, id, time);
    if (value->home == HOME_MEMORY) {
        if (time < s->block_loads_from)
            return GP_NONE;
        if (s->claims[time].load != LOAD_FREE && s->claims[time].load != value->row)
            return GP_NONE;
        s->claims[time].load = value->row;
        return (gp_operand)(GP_LOAD_X + value->lane);
    }
    gp_operand port = fetch_row(s, value, time);
    if (port == GP_NONE)
        return GP_NONE;
    value->last_fetch = MAX(value->last_fetch, time);
    return (gp_operand)(port + value->lane);
}

static gp_operand read_directly(gp_scheduler *s, gp_id value, int32_t time, bool takes_complex)
{
    gp_operand operand = gp_forward(s, value, time, takes_complex);
    return operand == GP_NONE ? fetch(s, value, time) : operand;
}

/* An adder can move beside an add, and as min(x, x) beside a min or a max. */
static gp_unit choose_mover(gp_claims claims, unsigned units)
{
    units &= ~(unsigned)claims.units;
    if (units & COMPLEX_UNIT)
        return GP_UNIT_COMPLEX;
    if (units & PASS_UNIT)
        return GP_UNIT_PASS;
    if ((claims.units & ADDERS) && claims.add_op != GP_ADD && claims.add_op < GP_MIN)
        units &= ~(unsigned)ADDERS;
    if (units & ADDERS)
        return (gp_unit)lowest_bit(units & ADDERS);
    return units & MULTIPLIERS ? (gp_unit)highest_bit(units & MULTIPLIERS) : GP_UNIT_NONE;
}

gp_unit gp_move(gp_scheduler *s, gp_id value, int32_t time, unsigned units)
{
    gp_claims *claims = &s->claims[time];
    gp_unit unit = choose_mover(*claims, units);
    if (unit == GP_UNIT_NONE)
        return unit;
    bool is_adder = BIT(unit) & ADDERS;
    bool repeats_operand = is_adder && (claims->units & ADDERS) && claims->add_op != GP_ADD;
    gp_operand operand = read_directly(s, value, time, !repeats_operand);
    if (operand == GP_NONE)
        return GP_UNIT_NONE;

    gp_work work = {value, (uint8_t)operand, GP_IDENTITY, 0,
                    unit == GP_UNIT_PASS ? GP_PASS_MOVE : GP_COMPLEX_MOVE};
    if (repeats_operand) {
        work.b = work.a;
    } else if (is_adder) {
        claims->add_op = GP_ADD;
        work.negations = 2; /* adding -0 keeps the sign of a zero */
    }
    gp_assign(s, time, unit, work);
    return unit;
}

static gp_operand relay(gp_scheduler *s, gp_id value, int32_t time, int32_t age, bool takes_complex)
{
    if (time - age < s->block_start)
        return GP_NONE;
    unsigned units = takes_complex && age == 1 ? ALL_UNITS : ALL_UNITS & ~COMPLEX_UNIT;
    gp_unit unit = gp_move(s, value, time - age, units);
    if (unit == GP_UNIT_NONE)
        return GP_NONE;
    return age == 1 ? one_back(unit) : two_back(unit);
}

/* The load is the scarcest port, and a unit that stayed idle costs nothing. So a row that was just
 * loaded is not loaded again, if a move can bring the lane from there. */
static gp_operand spare_load(gp_scheduler *s, gp_id value, int32_t time, bool takes_complex)
{
    const gp_placement *place = &s->placements[value];
    if (place->home < HOME_MEMORY || s->claims[time].load != LOAD_FREE)
        return GP_NONE;
    for (int32_t age = FORWARDING; age > 0 && time - age < s->now; age--) {
        if (s->claims[time - age].load != place->row)
            continue;
        gp_operand operand = relay(s, value, time, age, takes_complex);
        if (operand != GP_NONE)
            return operand;
    }
    return GP_NONE;
}

gp_operand gp_route(gp_scheduler *s, gp_id value, int32_t time, bool takes_complex)
{
    gp_operand operand = gp_forward(s, value, time, takes_complex);
    if (operand == GP_NONE)
        operand = spare_load(s, value, time, takes_complex);
    if (operand == GP_NONE)
        operand = fetch(s, value, time);
    for (int32_t age = FORWARDING; age > 0 && operand == GP_NONE; age--)
        operand = relay(s, value, time, age, takes_complex);
    return operand;
}
