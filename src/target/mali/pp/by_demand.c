/* Orders the instructions of a shader that has too few registers, so that few values wait.
 *
 * Nothing is computed until an effect needs it, and what needs most registers goes first. But
 * whatever frees as much as it takes is done as soon as it can be. Each arm and loop body is
 * ordered on its own, and a whole if or loop moves as one item of the region around it. */
#include "target/mali/pp/phases.h"

enum {
    FEW_READERS = 4, /* with more than these to come, no one of them is likely to free a value */
};

typedef struct item item;

/* What an item waits for: some lanes of a value, or only that another item is done. */
typedef struct input {
    item *producer;
    item *reader;
    struct value *value;
    struct input *next_of_reader;
    struct input *next_of_producer;
    uint8_t lanes;
} input;

struct item {
    ir_instr *instr; /* or the marker that opens a construct */
    input *inputs;   /* those that need most come first */
    input *readers;
    input *unvisited;
    item *next;
    uint32_t position;
    uint32_t waiting;
    uint32_t readers_left;
    uint32_t size; /* in lanes, as is the next */
    uint32_t need; /* to compute it, were nothing shared */
    bool is_done;
};

typedef struct value {
    item *producer; /* null unless it is made in the region in hand */
    input *latest;
    uint32_t readers[4]; /* of each lane, still to come */
} value;

typedef VEC(item *) item_list;

typedef struct orderer {
    arena *memory;
    value *values; /* by id */
    ir_instr *end; /* of the region */
    item_list stack;
    item_list eager;

    /* While items are listed. */
    item *last_effect;
    item *last_exit;
    item_list lookups; /* since the last exit */
} orderer;

static input *add_input(orderer *o, item *reader, item *producer)
{
    if (!producer)
        return NULL;
    input added = {producer, reader, NULL, reader->inputs, producer->readers, 0};
    reader->inputs = producer->readers = arena_copy(o->memory, &added, sizeof added);
    reader->waiting++;
    producer->readers_left++;
    return reader->inputs;
}

static void add_read(orderer *o, item *reader, ir_value source)
{
    value *read = &o->values[source.def->id];
    if (!read->producer)
        return;
    if (!read->latest || read->latest->reader != reader) {
        read->latest = add_input(o, reader, read->producer);
        read->latest->value = read;
    }
    for (unsigned lane = 0; lane < source.lanes && !pp_is_fetched(source.def); lane++) {
        unsigned own = ir_def_lane(source, lane);
        if (read->latest->lanes & BIT(own))
            continue;
        read->latest->lanes |= (uint8_t)BIT(own);
        read->producer->size += read->readers[own]++ == 0;
    }
}

/* Effects keep their order. A lookup or derivative stays ahead of the next discard or jump, where
 * its quad may break up, and nothing rises above one. */
static void keep_order(orderer *o, item *it, unsigned properties, bool exits)
{
    add_input(o, it, o->last_exit);
    if (exits || (properties & (IR_OP_EFFECT | IR_OP_READS))) {
        add_input(o, it, o->last_effect);
        o->last_effect = it;
    }
    if (exits) {
        while (o->lookups.count > 0)
            add_input(o, it, VEC_POP(&o->lookups));
        o->last_exit = it;
    } else if (properties & IR_OP_QUAD) {
        VEC_PUSH(o->memory, &o->lookups, it);
    }
}

static void set_producer(orderer *o, const ir_instr *instr, item *producer)
{
    if (instr->op != OP_if && instr->op != OP_loop) {
        o->values[instr->id].producer = producer;
        return;
    }
    const ir_join *exit = &instr->construct->exit;
    for (uint32_t i = 0; i < exit->phis.count; i++)
        o->values[exit->phis.items[i]->id].producer = producer;
}

static item *make_item(orderer *o, ir_instr *first)
{
    item *it = ARENA_NEW(o->memory, item);
    it->instr = first;
    unsigned properties = 0;
    bool exits = false;
    uint32_t loop_depth = 0;
    for (const ir_instr *instr = first, *end = ir_step_over(first); instr != end;
         instr = instr->next) {
        for (uint32_t i = 0; i < instr->source_count; i++)
            add_read(o, it, instr->sources[i]);
        loop_depth += instr->op == OP_loop;
        loop_depth -= instr->op == OP_end_loop && loop_depth > 0;
        exits |= instr->op == OP_discard || (ir_has(instr, IR_OP_JUMPS) && loop_depth == 0);
        properties |= ir_has(instr, IR_OP_CONTROL) ? 0 : ir_ops[instr->op].properties;
    }
    keep_order(o, it, properties, exits || first == o->end);
    set_producer(o, first, it);
    return it;
}

static bool goes_first(const item *a, const item *b)
{
    uint32_t a_excess = a->need - a->size;
    uint32_t b_excess = b->need - b->size;
    return a_excess != b_excess ? a_excess > b_excess : a->position < b->position;
}

/* A merge sort of the first `count` of a list, which is left at the rest. */
static input *sort_inputs(input **list, uint32_t count)
{
    if (count == 1) {
        input *only = *list;
        *list = only->next_of_reader;
        only->next_of_reader = NULL;
        return only;
    }
    input *a = sort_inputs(list, count / 2);
    input *b = sort_inputs(list, count - count / 2);
    input *first = NULL;
    for (input **link = &first; a || b; link = &(*link)->next_of_reader) {
        input **earlier = !b || (a && goes_first(a->producer, b->producer)) ? &a : &b;
        *link = *earlier;
        *earlier = (*earlier)->next_of_reader;
    }
    return first;
}

/* Sethi and Ullman's count. */
static void find_need(item *it)
{
    if (it->waiting > 1)
        it->inputs = sort_inputs(&it->inputs, it->waiting);
    it->unvisited = it->inputs;
    if (it->instr->op == OP_store_output)
        it->size = ir_lane_count(it->instr->io.mask);
    it->need = it->size;
    uint32_t held = 0;
    for (const input *in = it->inputs; in; in = in->next_of_reader) {
        if (in->value)
            it->need = MAX(it->need, held + in->producer->need);
        held += ir_lane_count(in->lanes);
    }
}

static bool pays_for_itself(const item *it)
{
    uint32_t freed = 0;
    for (const input *in = it->inputs; in; in = in->next_of_reader) {
        FOR_EACH_BIT(lane, in->lanes)
            freed += in->value->readers[lane] == 1;
    }
    return freed >= it->size;
}

static void consider(orderer *o, item *it)
{
    if (!it->is_done && it->waiting == 0)
        VEC_PUSH(o->memory, &o->eager, it);
}

static void emit(orderer *o, item *it)
{
    it->is_done = true;
    if (it->instr != o->end)
        ir_move_before(o->end, it->instr, ir_step_over(it->instr)->previous);
    for (const input *in = it->inputs; in; in = in->next_of_reader) {
        FOR_EACH_BIT(lane, in->lanes)
            in->value->readers[lane]--;
        if (--in->producer->readers_left > FEW_READERS || in->lanes == 0)
            continue;
        for (const input *other = in->producer->readers; other; other = other->next_of_producer)
            consider(o, other->reader);
    }
    for (const input *out = it->readers; out; out = out->next_of_producer) {
        out->reader->waiting--;
        consider(o, out->reader);
    }
}

static void emit_with_followers(orderer *o, item *first)
{
    emit(o, first);
    while (o->eager.count > 0) {
        item *it = VEC_POP(&o->eager);
        if (!it->is_done && it->instr != o->end && pays_for_itself(it))
            emit(o, it);
    }
}

static void emit_with_inputs(orderer *o, item *root)
{
    VEC_PUSH(o->memory, &o->stack, root);
    while (o->stack.count > 0) {
        item *it = VEC_LAST(&o->stack);
        if (it->is_done) {
            o->stack.count--;
        } else if (it->waiting == 0) {
            emit_with_followers(o, it);
        } else {
            VEC_PUSH(o->memory, &o->stack, it->unvisited->producer);
            it->unvisited = it->unvisited->next_of_reader;
        }
    }
}

/* Returns the first of a list, whose last stands for the marker that ends the region. */
static item *list_items(orderer *o, ir_instr *instr)
{
    o->last_effect = o->last_exit = NULL;
    item *first = NULL;
    item **link = &first;
    for (uint32_t position = 0;; position++, instr = ir_step_over(instr)) {
        *link = make_item(o, instr);
        (*link)->position = position;
        if (instr == o->end)
            return first;
        link = &(*link)->next;
    }
}

static void order_region(orderer *o, ir_instr *begin, ir_instr *end)
{
    o->end = end;
    item *items = list_items(o, begin->next);
    item *last = items;
    for (item *it = items; it; it = it->next) {
        find_need(last = it);
        set_producer(o, it->instr, NULL);
    }
    for (item *it = items; it != last; it = it->next) {
        if (!it->is_done && it->waiting == 0 && pp_is_fetched(it->instr))
            emit_with_followers(o, it);
    }
    emit_with_inputs(o, last);
    for (item *unused = items; unused; unused = unused->next)
        emit_with_inputs(o, unused);

    for (const item *it = items; it != last; it = it->next) {
        const ir_construct *inner = it->instr->construct;
        if (it->instr->op == OP_if)
            order_region(o, inner->begin, inner->middle);
        if (it->instr->op == OP_if || it->instr->op == OP_loop)
            order_region(o, inner->middle ? inner->middle : inner->begin, inner->end);
    }
}

void pp_order_by_demand(ir_function *function, arena *memory)
{
    orderer o = {.memory = memory};
    o.values = ARENA_ARRAY(o.memory, value, function->id_count + 1);
    order_region(&o, &function->begin, &function->end);
}
