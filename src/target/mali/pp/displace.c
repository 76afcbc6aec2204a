/* A local search, for when registers would suffice but are cut up. A homeless temporary takes the
 * lanes whose tenants are cheapest to move, and those look for others. Each move makes a temporary
 * dearer, so the search does not go in circles, and it ends in linear time. */
#include "target/mali/pp/allocator.h"

enum {
    MOST_MOVES = 2,     /* of one temporary */
    LONGEST_MOVED = 30, /* in instructions; a longer one would seldom find another home */
    LEAST_PRICE = 4,    /* beside the lanes times instructions that it takes */
};

#define IMMOVABLE (UINT64_C(1) << 36)

/* A range of another temporary that cannot share a lane with these lanes of the one in hand. */
typedef struct clash {
    const pp_range *range;
    uint8_t lanes;
} clash;

typedef struct displacer {
    pp_allocator *a;
    uint32_t *starts; /* by instruction: where the ranges that touch it begin in `touching` */
    const pp_range **touching; /* those that start in an instruction come first */
    uint8_t *moves;            /* by temporary */
    VEC(clash) clashes;
    VEC(uint32_t) waiting;
} displacer;

/* What it would cost to clear each lane of each register. */
typedef uint64_t price_list[PP_REGISTER_COUNT][4];

static void list_touching(displacer *d)
{
    const pp_allocator *a = d->a;
    const pp_range *ranges = a->result.ranges.items;
    d->starts = ARENA_ARRAY(a->graph->memory, uint32_t, a->instruction_count + 1);
    for (const pp_range *range = ranges; range < ranges + a->result.ranges.count; range++) {
        for (uint32_t at = range->first; at <= range->last; at++)
            d->starts[at]++;
    }
    for (uint32_t at = 0; at < a->instruction_count; at++)
        d->starts[at + 1] += d->starts[at];
    d->touching = ARENA_ARRAY(a->graph->memory, const pp_range *, d->starts[a->instruction_count]);
    for (const pp_range *range = ranges; range < ranges + a->result.ranges.count; range++) {
        for (uint32_t at = range->first + 1; at <= range->last; at++)
            d->touching[--d->starts[at]] = range;
    }
    for (const pp_range *range = ranges; range < ranges + a->result.ranges.count; range++)
        d->touching[--d->starts[range->first]] = range;
}

static unsigned uses_at(const pp_range *range, uint32_t at)
{
    return (at == range->first ? range->first_uses : THROUGHOUT) &
           (at == range->last ? range->last_uses : THROUGHOUT);
}

/* Each pair is met in the first instruction that they share. */
static void find_clashes(displacer *d, const pp_range *own)
{
    for (uint32_t at = own->first; at <= own->last; at++) {
        for (uint32_t i = d->starts[at]; i < d->starts[at + 1]; i++) {
            const pp_range *other = d->touching[i];
            if (at != MAX(own->first, other->first))
                break;
            if (!d->a->result.homes[other->temp].is_placed)
                continue;
            if (at < MIN(own->last, other->last) || (uses_at(own, at) & uses_at(other, at)))
                VEC_PUSH(d->a->graph->memory, &d->clashes, (clash){other, own->mask});
        }
    }
}

static unsigned places_of(const pp_home *home, unsigned lanes)
{
    unsigned places = 0;
    FOR_EACH_BIT(lane, lanes)
        places |= BIT(pp_swizzled_lane(home->places, lane));
    return places;
}

static void find_prices(const displacer *d, price_list prices)
{
    for (uint32_t i = 0; i < d->clashes.count; i++) {
        const pp_range *range = d->clashes.items[i].range;
        const pp_home *tenant = &d->a->result.homes[range->temp];
        unsigned moves = d->moves[range->temp];
        bool stays =
            moves >= MOST_MOVES || tenant->length > LONGEST_MOVED * ir_lane_count(tenant->lanes);
        uint64_t price = stays ? IMMOVABLE : (uint64_t)(LEAST_PRICE + tenant->length) << 2 * moves;
        FOR_EACH_BIT(lane, range->mask)
            prices[tenant->reg][pp_swizzled_lane(tenant->places, lane)] += price;
    }
}

/* Gives the pinned lanes their own places in a register, and the rest the cheapest. */
static uint64_t choose_places(const uint64_t prices[4], unsigned lanes, unsigned pinned,
                              uint8_t *places)
{
    uint64_t total = 0;
    unsigned open = ALL_LANES & ~(lanes & pinned);
    *places = 0;
    FOR_EACH_BIT(lane, lanes) {
        unsigned choices = pinned & BIT(lane) ? BIT(lane) : open;
        unsigned best = lowest_bit(choices);
        FOR_EACH_BIT(place, choices & (choices - 1))
            best = prices[place] < prices[best] ? place : best;
        open &= ~BIT(best);
        total += prices[best];
        *places |= (uint8_t)(best << 2 * lane);
    }
    return total;
}

static bool take_cheapest_home(displacer *d, uint32_t temp)
{
    pp_allocator *a = d->a;
    pp_home *home = &a->result.homes[temp];
    d->clashes.count = 0;
    for (uint32_t i = home->first_range; i != 0; i = a->result.ranges.items[i - 1].next)
        find_clashes(d, &a->result.ranges.items[i - 1]);

    price_list prices = {0};
    find_prices(d, prices);
    uint64_t least = IMMOVABLE;
    for (unsigned reg = 0; reg < PP_REGISTER_COUNT; reg++) {
        uint8_t places;
        uint64_t price =
            choose_places(prices[reg], home->lanes, a->graph->temps.items[temp].pinned, &places);
        if (price < least) {
            least = price;
            home->reg = (uint8_t)reg;
            home->places = places;
        }
    }
    if (least == IMMOVABLE)
        return false;

    for (uint32_t i = 0; i < d->clashes.count; i++) {
        clash met = d->clashes.items[i];
        const pp_home *tenant = &a->result.homes[met.range->temp];
        if (tenant->is_placed && tenant->reg == home->reg &&
            (places_of(tenant, met.range->mask) & places_of(home, met.lanes))) {
            pp_occupy(a, met.range->temp, false);
            VEC_PUSH(a->graph->memory, &d->waiting, met.range->temp);
        }
    }
    pp_occupy(a, temp, true);
    d->moves[temp]++;
    return true;
}

void pp_displace(pp_allocator *a)
{
    arena *memory = a->graph->memory;
    displacer d = {.a = a, .moves = ARENA_ARRAY(memory, uint8_t, a->graph->temps.count)};
    list_touching(&d);
    while (a->result.homeless.count > 0)
        VEC_PUSH(memory, &d.waiting, VEC_POP(&a->result.homeless));
    while (d.waiting.count > 0) {
        uint32_t temp = VEC_POP(&d.waiting);
        if (!pp_find_home(a, temp) && !take_cheapest_home(&d, temp))
            VEC_PUSH(memory, &a->result.homeless, temp);
    }
}
