/* Turns indexed loads of inputs and uniforms into a choice among plain ones.
 *
 * The loads of a block that follow one index, such as the columns of a matrix in an array, form a
 * group, and share the choice. A group of at least `limit` lanes gets a balanced tree of ifs; any
 * other, and every group if the limit is 0, gets a chain of selects. Out of range, a load gives the
 * nearest element. */
#include "pass/expand/expand.h"

/* A load whose index is `element * stride + offset`. */
typedef struct member {
    ir_instr *load;
    int64_t stride;
    int64_t offset;
} member;

typedef struct group {
    ir_value element;
    int64_t first; /* the values of `element` that keep some member in range */
    int64_t last;
    uint32_t lanes;
    VEC(member) members;
} group;

typedef struct grouping {
    arena *memory;
    VEC(group) groups;
    map numbers; /* of the groups, by block and element */
} grouping;

static bool is_small_constant(ir_value value, int64_t *number)
{
    if (!ir_is_constant(value))
        return false;
    *number = ir_decode_signed(ir_kind_of(value), ir_constant_bits(value, 0));
    return *number >= INT16_MIN && *number <= INT16_MAX;
}

/* Strips constant terms and positive factors from an index. */
static ir_value find_element(ir_value index, member *m)
{
    while ((index.def->op == OP_iadd || index.def->op == OP_imul) && m->stride <= INT16_MAX) {
        ir_value left = ir_lane(index.def->sources[0], index.swizzle);
        ir_value right = ir_lane(index.def->sources[1], index.swizzle);
        bool is_left_constant = ir_is_constant(left);
        int64_t number;
        if (!is_small_constant(is_left_constant ? left : right, &number))
            break;
        if (index.def->op == OP_iadd)
            m->offset += number * m->stride;
        else if (number > 0)
            m->stride *= number;
        else
            break;
        index = is_left_constant ? right : left;
    }
    return index;
}

static int64_t divide_down(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static void add_to_group(grouping *all, ir_instr *load, uint32_t block)
{
    member m = {load, 1, 0};
    ir_value element = find_element(ir_io_index(load), &m);
    int64_t first = -divide_down(m.offset, m.stride);
    int64_t last = MAX(first, divide_down(load->io.slot_count - 1 - m.offset, m.stride));

    /* Constants all have id 0, so each starts a group. So does a range apart from the group's. */
    uint64_t key = (uint64_t)block << 34 | (uint64_t)element.def->id << 2 | element.swizzle;
    uint32_t *number = map_insert(all->memory, &all->numbers, key);
    if (*number == MAP_ABSENT || element.def->id == 0 || first > all->groups.items[*number].last ||
        last < all->groups.items[*number].first) {
        *number = all->groups.count;
        VEC_PUSH(all->memory, &all->groups, (group){element, first, last, 0, {0}});
    }
    group *g = &all->groups.items[*number];
    g->first = MIN(g->first, first);
    g->last = MAX(g->last, last);
    g->lanes += load->lanes;
    VEC_PUSH(all->memory, &g->members, m);
}

static bool is_in_range(const member *m, int64_t element)
{
    int64_t step = element * m->stride + m->offset;
    return step >= 0 && step < m->load->io.slot_count;
}

static ir_value load_element(ir_builder *b, const member *m, int64_t element)
{
    ir_io io = m->load->io;
    int64_t step = MIN(element * m->stride + m->offset, (int64_t)io.slot_count - 1);
    io.slot += (uint32_t)MAX(step, 0);
    io.slot_count = 1;
    return ir_load_slot(b, m->load->op, (ir_kind)m->load->kind, m->load->lanes, io, IR_NONE);
}

static ir_value reaches(ir_builder *b, const group *g, int64_t element)
{
    return ir_binary(b, OP_ige, g->element, ir_integer(b, ir_kind_of(g->element), element));
}

static void load_all(ir_builder *b, const group *g, int64_t element, ir_value *results)
{
    for (uint32_t i = 0; i < g->members.count; i++)
        results[i] = load_element(b, &g->members.items[i], element);
}

static void choose_by_selects(ir_builder *b, const group *g, ir_value *results)
{
    load_all(b, g, g->first, results);
    for (int64_t element = g->first + 1; element <= g->last; element++) {
        ir_value condition = reaches(b, g, element);
        for (uint32_t i = 0; i < g->members.count; i++) {
            const member *m = &g->members.items[i];
            if (is_in_range(m, element))
                results[i] = ir_select(b, condition, load_element(b, m, element), results[i]);
        }
    }
}

static void choose_by_branches(ir_builder *b, const group *g, int64_t first, int64_t last,
                               ir_value *results)
{
    if (first == last) {
        load_all(b, g, first, results);
        return;
    }
    ir_value *lower = ARENA_ARRAY(&b->shader->ctx->scratch, ir_value, g->members.count);
    int64_t middle = first + (last - first + 1) / 2;
    ir_construct *branch = ir_begin_if(b, reaches(b, g, middle));
    choose_by_branches(b, g, middle, last, results);
    ir_enter_else(b, branch);
    choose_by_branches(b, g, first, middle - 1, lower);
    ir_leave(b, branch);
    for (uint32_t i = 0; i < g->members.count; i++)
        results[i] = ir_if_phi(b, branch, results[i], lower[i]);
}

static void expand_group(ir_function *function, group *g, uint32_t limit)
{
    ir_builder b = ir_build_before(function, g->members.items[0].load);
    ir_value *results = ARENA_ARRAY(&function->shader->ctx->scratch, ir_value, g->members.count);
    g->element = ir_resolve(g->element);
    if (limit > 0 && g->lanes >= limit)
        choose_by_branches(&b, g, g->first, g->last, results);
    else
        choose_by_selects(&b, g, results);
    for (uint32_t i = 0; i < g->members.count; i++)
        ir_replace(function, g->members.items[i].load, results[i]);
}

static bool is_chosen(const ir_instr *instr, uint64_t mask)
{
    bool is_named = (instr->op == OP_load_input && (mask & INDEXED_INPUTS)) ||
                    (instr->op == OP_load_uniform && (mask & INDEXED_UNIFORMS));
    return is_named && instr->source_count > 0 &&
           ir_kind_is_integer(ir_kind_of(ir_io_index(instr)));
}

bool expand_slot_indexing(ir_shader *shader, pass_args args)
{
    grouping all = {.memory = &shader->ctx->scratch};
    uint32_t block = 0;
    IR_FOR_EACH(instr, shader->entry) {
        block += ir_has(instr, IR_OP_CONTROL);
        if (is_chosen(instr, args.mask))
            add_to_group(&all, instr, block);
    }
    for (uint32_t i = 0; i < all.groups.count; i++)
        expand_group(shader->entry, &all.groups.items[i], args.limit);
    return all.groups.count > 0;
}
