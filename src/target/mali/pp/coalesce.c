/* Coalescing. A move disappears if its two temporaries can become one, with the lanes that it joins
 * laid on each other: either both lanes are written once, and so hold the same value, or they are
 * never live together. Moves are taken from last to first, so that merging the spans of a temporary
 * that has grown large touches only their first few. */
#include "target/mali/pp/phases.h"

/* A lane is live from the node at `from` to the one at `to`. */
typedef struct span {
    struct span *next;
    uint32_t from;
    uint32_t to;
} span;

typedef struct lane_state {
    span *spans; /* in order; null if the lane is not used */
    uint32_t writes;
} lane_state;

typedef struct member {
    uint32_t parent; /* itself, until it is merged into another */
    uint8_t places;  /* a swizzle: where its lanes lie in its parent */
    uint8_t pinned;
    bool is_output; /* each has a register to itself */
    lane_state lanes[4];
} member;

typedef struct coalescer {
    pp_graph *graph;
    member **members; /* by temporary; null if no copy names it */
    VEC(pp_node *) copies;
} coalescer;

enum {
    UNPLACED = 4,
    MAX_SPANS_COMPARED = 512,
};

static bool is_copy(const pp_node *node)
{
    return node->op == NODE_MOVE && node->modifier == PP_UNMODIFIED &&
           node->sources[0].kind == SOURCE_TEMP && node->sources[0].modifiers == 0;
}

static void enrol(coalescer *c, uint32_t temp)
{
    if (c->members[temp])
        return;
    c->members[temp] = ARENA_NEW(c->graph->memory, member);
    c->members[temp]->parent = temp;
    c->members[temp]->places = PP_IDENTITY_SWIZZLE;
    c->members[temp]->pinned = c->graph->temps.items[temp].pinned;
    for (unsigned i = 0; i < OUTPUT_COUNT; i++)
        c->members[temp]->is_output |=
            c->graph->outputs[i].mask && c->graph->outputs[i].temp == temp;
}

/* Until a write is found, a span reaches back to the start of its block. */
static void note_read(coalescer *c, uint32_t temp, unsigned mask, uint32_t start, uint32_t position)
{
    member *m = c->members[temp];
    if (!m)
        return;
    FOR_EACH_BIT(lane, mask) {
        span *first = m->lanes[lane].spans;
        if (first && first->from == start)
            continue;
        span added = {first, start, position};
        m->lanes[lane].spans = arena_copy(c->graph->memory, &added, sizeof added);
    }
}

static void note_write(coalescer *c, const pp_node *node, uint32_t position)
{
    member *m = pp_writes_register(node) ? c->members[node->dest] : NULL;
    FOR_EACH_BIT(lane, m ? node->mask : 0U) {
        m->lanes[lane].spans->from = position;
        m->lanes[lane].writes++;
    }
}

/* The start and the end of each block have positions of their own. */
static void find_spans(coalescer *c, uint32_t end)
{
    for (uint32_t i = c->graph->blocks.count; i-- > 0;) {
        const pp_block *block = c->graph->blocks.items[i];
        uint32_t start = end - block->nodes.count - 1;
        for (uint32_t j = 0; j < block->live_out.count; j++)
            note_read(c, block->live_out.items[j].temp, block->live_out.items[j].mask, start, end);
        for (uint32_t j = block->nodes.count; j-- > 0;) {
            const pp_node *node = &block->nodes.items[j];
            note_write(c, node, start + 1 + j);
            for (unsigned k = 0; k < node->source_count; k++) {
                pp_source source = node->sources[k];
                if (source.kind == SOURCE_TEMP)
                    note_read(c, source.index, source.reads, start, start + 1 + j);
            }
        }
        end = start - 1;
    }
}

/* A move that would take long to judge stays, or a shader of many returns takes quadratic time. */
static bool may_overlap(const span *a, const span *b)
{
    for (unsigned compared = 0; a && b; compared++) {
        if (compared == MAX_SPANS_COMPARED)
            return true;
        if (a->to <= b->from)
            a = a->next;
        else if (b->to <= a->from)
            b = b->next;
        else
            return true;
    }
    return false;
}

static span *merge_spans(span *a, span *b)
{
    span *first = NULL;
    span **link = &first;
    while (a && b) {
        span **earlier = a->from <= b->from ? &a : &b;
        *link = *earlier;
        link = &(*earlier)->next;
        *earlier = *link;
    }
    *link = a ? a : b;
    return first;
}

/* Where the lanes of a temporary lie now. */
static pp_source place_of(const coalescer *c, uint32_t temp)
{
    pp_source place = pp_whole_source(SOURCE_TEMP, temp);
    for (const member *m = c->members[temp]; m && m->parent != place.index;) {
        pp_source parent = {.kind = SOURCE_TEMP, .swizzle = m->places, .index = m->parent};
        place = pp_redirect(place, parent);
        m = c->members[m->parent];
    }
    if (place.index != temp) {
        c->members[temp]->parent = place.index;
        c->members[temp]->places = place.swizzle;
    }
    return place;
}

/* Finds a lane of `host` for a lane of `guest` that the move does not join to one. */
static unsigned spare_lane(const member *host, const member *guest, unsigned lane, unsigned taken)
{
    unsigned choices = (guest->pinned & BIT(lane) ? BIT(lane) : ALL_LANES) & ~taken;
    unsigned best = UNPLACED;
    FOR_EACH_BIT(place, choices) {
        if (!host->lanes[place].spans && !(host->pinned & BIT(place)))
            return place;
        if (best == UNPLACED && !may_overlap(host->lanes[place].spans, guest->lanes[lane].spans))
            best = place;
    }
    return best;
}

/* Position i of `host` and of `guest` are to be the same lane, for each i in the mask. */
static bool merge(coalescer *c, pp_source host_lanes, pp_source guest_lanes, unsigned mask)
{
    member *host = c->members[host_lanes.index];
    member *guest = c->members[guest_lanes.index];
    unsigned places[4] = {UNPLACED, UNPLACED, UNPLACED, UNPLACED};
    unsigned taken = 0;
    unsigned joined = 0;
    FOR_EACH_BIT(position, mask) {
        unsigned lane = pp_swizzled_lane(guest_lanes.swizzle, position);
        unsigned place = pp_swizzled_lane(host_lanes.swizzle, position);
        if (places[lane] != UNPLACED || (taken & BIT(place)))
            continue;
        bool is_one_value = host->lanes[place].writes == 1 && guest->lanes[lane].writes == 1;
        if (((guest->pinned & BIT(lane)) && place != lane) ||
            (!is_one_value && may_overlap(host->lanes[place].spans, guest->lanes[lane].spans)))
            return false;
        places[lane] = place;
        taken |= BIT(place);
        joined |= BIT(lane);
    }
    for (unsigned lane = 0; lane < 4; lane++) {
        if (places[lane] != UNPLACED || !guest->lanes[lane].spans)
            continue;
        places[lane] = spare_lane(host, guest, lane, taken);
        if (places[lane] == UNPLACED)
            return false;
        taken |= BIT(places[lane]);
    }

    guest->parent = host_lanes.index;
    guest->places = 0;
    for (unsigned lane = 0; lane < 4; lane++) {
        if (places[lane] == UNPLACED)
            continue;
        lane_state *state = &host->lanes[places[lane]];
        state->spans = merge_spans(state->spans, guest->lanes[lane].spans);
        state->writes += guest->lanes[lane].writes - (joined >> lane & 1);
        host->pinned |= guest->pinned & BIT(lane);
        guest->places |= (uint8_t)(places[lane] << 2 * lane);
    }
    host->is_output |= guest->is_output;
    pp_temp *temp = &c->graph->temps.items[host_lanes.index];
    temp->lanes |= (uint8_t)taken;
    temp->pinned = host->pinned;
    return true;
}

static void coalesce_copy(coalescer *c, const pp_node *copy)
{
    pp_source dest = place_of(c, copy->dest);
    pp_source source = pp_redirect(copy->sources[0], place_of(c, copy->sources[0].index));
    if (dest.index == source.index ||
        (c->members[dest.index]->is_output && c->members[source.index]->is_output))
        return;
    if (!merge(c, dest, source, copy->mask))
        merge(c, source, dest, copy->mask);
}

/* Returns false if nothing is left of the node. */
static bool rename_node(const coalescer *c, pp_node *node)
{
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source *source = &node->sources[i];
        if (source->kind == SOURCE_TEMP && c->members[source->index])
            *source = pp_redirect(*source, place_of(c, source->index));
    }
    if (!pp_writes_register(node) || !c->members[node->dest])
        return true;

    pp_source place = place_of(c, node->dest);
    bool copies_itself = is_copy(node) && node->sources[0].index == place.index;
    unsigned mask = 0;
    unsigned origins = 0;
    FOR_EACH_BIT(lane, node->mask) {
        unsigned new_lane = pp_swizzled_lane(place.swizzle, lane);
        if (copies_itself && pp_swizzled_lane(node->sources[0].swizzle, lane) == new_lane)
            continue;
        mask |= BIT(new_lane);
        origins |= lane << 2 * new_lane;
    }
    if (mask == 0)
        return false;
    node->dest = place.index;
    pp_reshape(node, origins, mask);
    return true;
}

static void rename_all(const coalescer *c)
{
    for (uint32_t i = 0; i < c->graph->blocks.count; i++) {
        pp_node_list *nodes = &c->graph->blocks.items[i]->nodes;
        uint32_t kept = 0;
        for (uint32_t j = 0; j < nodes->count; j++) {
            if (rename_node(c, &nodes->items[j]))
                nodes->items[kept++] = nodes->items[j];
        }
        nodes->count = kept;
    }
    for (unsigned i = 0; i < OUTPUT_COUNT; i++) {
        if (c->graph->outputs[i].mask)
            c->graph->outputs[i].temp = place_of(c, c->graph->outputs[i].temp).index;
    }
}

void pp_coalesce(pp_graph *graph)
{
    coalescer c = {.graph = graph};
    c.members = ARENA_ARRAY(graph->memory, member *, graph->temps.count);
    uint32_t positions = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_node_list *nodes = &graph->blocks.items[i]->nodes;
        positions += nodes->count + 2;
        for (uint32_t j = 0; j < nodes->count; j++) {
            pp_node *node = &nodes->items[j];
            if (!is_copy(node))
                continue;
            enrol(&c, node->dest);
            enrol(&c, node->sources[0].index);
            VEC_PUSH(graph->memory, &c.copies, node);
        }
    }
    if (c.copies.count == 0)
        return;

    find_spans(&c, positions);
    for (uint32_t i = c.copies.count; i-- > 0;)
        coalesce_copy(&c, c.copies.items[i]);
    rename_all(&c);
}
