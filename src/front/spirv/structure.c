/* From blocks to a tree. The walk follows branches from the first block. The blocks that end the
 * open constructs are marked, and a branch to a marked block is an exit. Every other block must be
 * reached exactly once. */
#include "front/spirv/structure.h"

enum {
    /* A continue block no longer than this is repeated at each `continue`, which saves a loop. */
    MAX_REPEATED_WORDS = 96
};

typedef struct walker {
    spirv_reader *r;
    spirv_node **end;       /* where the next node goes */
    spirv_scope *innermost; /* falling out of the open arms leads to its end */
    uint32_t depth;         /* the blocks whose constructs are open */
} walker;

spirv_block *spirv_block_at(spirv_reader *r, uint32_t position)
{
    return spirv_expect(r, position, ID_LABEL)->block;
}

static uint32_t literal_words(spirv_reader *r)
{
    const spirv_id *selector = spirv_id_at(r, 1);
    return selector->is_wide || (selector->type && spirv_is_wide(selector->type)) ? 2 : 1;
}

static spirv_node *append(walker *w, spirv_node_kind kind, spirv_block *block, spirv_scope *scope)
{
    spirv_node *node = ARENA_NEW(w->r->memory, spirv_node);
    *node = (spirv_node){kind, .block = block, .scope = scope};
    *w->end = node;
    w->end = &node->next;
    return node;
}

static walker nested(const walker *w, spirv_node **list, spirv_scope *innermost)
{
    return (walker){w->r, list, innermost, w->depth};
}

/* The merge block and the cases of a switch all end whichever case is open. */
static spirv_scope *scope_ended_by(const spirv_block *block)
{
    return block->ends->open_case ? block->ends->open_case->scope : block->ends;
}

static bool falls_to(const walker *w, const spirv_block *target)
{
    const spirv_scope *scope = scope_ended_by(target);
    return scope == w->innermost && (!scope->header || scope->header == target);
}

static bool is_jump(const walker *w, const spirv_block *target)
{
    return target->ends && !falls_to(w, target);
}

/* The header that a short continue block goes straight back to, or null. */
static spirv_block *repeats_to(spirv_reader *r, const spirv_block *block)
{
    spirv_seek(r, block->terminator);
    if (r->op != SpvOpBranch || block->merge != 0 ||
        block->terminator - block->first > MAX_REPEATED_WORDS)
        return NULL;
    spirv_block *next = spirv_block_at(r, 1);
    return next->ends && next->ends->header == next ? next : NULL;
}

static void fall_into(walker *w, spirv_node *from, spirv_node *into)
{
    spirv_require(w->r, !from->other || from->other == into, "a case falls into two others");
    from->other = into;
    into->is_fallen_into = true;
    append(w, NODE_FALL, NULL, NULL)->other = into;
}

static void leave(walker *w, spirv_block *target)
{
    spirv_scope *scope = scope_ended_by(target);
    bool jumps = !falls_to(w, target);
    spirv_block *header = jumps && scope->is_loop_body ? repeats_to(w->r, target) : NULL;
    if (header) {
        append(w, NODE_BLOCK, target, NULL);
        append(w, NODE_CONTINUE, NULL, header->ends);
        return;
    }

    if (target->as_case && target->ends->open_case)
        fall_into(w, target->ends->open_case, target->as_case);
    else if (scope->header != target)
        target->ends->is_left = true;
    if (jumps) {
        scope->needs_loop = true;
        append(w, scope->header == target ? NODE_CONTINUE : NODE_BREAK, NULL, scope);
    }
}

static spirv_block *place(walker *w, spirv_block *block);

/* Places all that follows a branch to `block`, up to the exits. */
static void follow(walker w, spirv_block *block)
{
    while (block && !block->ends)
        block = place(&w, block);
    if (block)
        leave(&w, block);
}

static spirv_scope *new_scope(const walker *w)
{
    return ARENA_NEW(w->r->memory, spirv_scope);
}

static void place_arms(walker *w, spirv_block *block, spirv_block *yes, spirv_block *no)
{
    spirv_node *branch = append(w, NODE_IF, block, NULL);
    follow(nested(w, &branch->body, w->innermost), yes);
    follow(nested(w, &branch->other, w->innermost), no);
}

static spirv_block *place_selection(walker *w, spirv_block *block, spirv_block *merge,
                                    spirv_block *yes, spirv_block *no)
{
    spirv_scope *scope = new_scope(w);
    spirv_scope *outer = merge->ends;
    merge->ends = scope;
    walker inner = nested(w, &append(w, NODE_SCOPE, NULL, scope)->body, scope);
    if (yes == no)
        follow(inner, yes);
    else
        place_arms(&inner, block, yes, no);
    merge->ends = outer;
    return scope->is_left ? merge : NULL;
}

static spirv_block *place_conditional(walker *w, spirv_block *block, spirv_block *merge)
{
    spirv_block *yes = spirv_block_at(w->r, 2);
    spirv_block *no = spirv_block_at(w->r, 3);
    if (merge)
        return place_selection(w, block, merge, yes, no);
    if (yes == no)
        return yes;

    /* After an arm that jumps away, the other needs no nesting. */
    bool yes_jumps = is_jump(w, yes);
    bool no_jumps = !yes_jumps && is_jump(w, no);
    place_arms(w, block, no_jumps ? NULL : yes, yes_jumps ? NULL : no);
    if (yes_jumps)
        return no;
    return no_jumps ? yes : NULL;
}

/* Puts each case after the one that falls into it. */
static spirv_node *order_cases(spirv_reader *r, spirv_node *const *cases, uint32_t count)
{
    spirv_node *first = NULL;
    spirv_node **end = &first;
    uint32_t placed = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (spirv_node *each = cases[i]; each && !cases[i]->is_fallen_into; each = each->other) {
            spirv_require(r, !each->next && end != &each->next, "two cases fall into the same one");
            *end = each;
            end = &each->next;
            placed++;
        }
    }
    spirv_require(r, placed == count, "cases fall into each other in a circle");
    return first;
}

/* Makes a case of each distinct target but the merge block, and returns their number. */
static uint32_t list_cases(walker *w, spirv_node *whole, const spirv_block *merge,
                           spirv_node **cases)
{
    spirv_reader *r = w->r;
    map numbers = {0};
    uint32_t count = 0;
    whole->targets = ARENA_ARRAY(r->memory, spirv_node *, r->count);
    whole->literal_words = literal_words(r);
    for (uint32_t position = 2; position < r->count; position += whole->literal_words + 1) {
        spirv_block *target = spirv_block_at(r, position);
        if (target == merge) {
            merge->ends->is_left = true;
            continue;
        }
        uint32_t *number = map_insert(r->memory, &numbers, pointer_key(target));
        if (*number == MAP_ABSENT) {
            *number = count++;
            cases[*number] = ARENA_NEW(r->memory, spirv_node);
            *cases[*number] = (spirv_node){NODE_CASE, .block = target, .scope = new_scope(w)};
        }
        whole->targets[position] = cases[*number];
    }
    return count;
}

static spirv_block *place_switch(walker *w, spirv_block *block, spirv_block *merge)
{
    spirv_reader *r = w->r;
    spirv_require(r, merge && r->count > 2, "OpSwitch lacks its OpSelectionMerge or its default");
    spirv_scope *all = new_scope(w);
    spirv_scope *outer = merge->ends;
    spirv_node *outer_case = merge->as_case;
    merge->ends = all;
    merge->as_case = NULL;

    spirv_node *whole = append(w, NODE_SWITCH, block, NULL);
    spirv_node **cases = ARENA_ARRAY(r->memory, spirv_node *, r->count);
    uint32_t count = list_cases(w, whole, merge, cases);

    /* A target that is marked already is an exit from something further out. */
    for (uint32_t i = 0; i < count; i++) {
        if (!cases[i]->block->ends) {
            cases[i]->block->ends = all;
            cases[i]->block->as_case = cases[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        spirv_block *head = cases[i]->block;
        all->open_case = cases[i];
        walker inner = nested(w, &cases[i]->body, cases[i]->scope);
        spirv_block *next = head->ends == all ? place(&inner, head) : head;
        follow(inner, next);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (cases[i]->block->ends == all)
            cases[i]->block->ends = NULL;
    }
    whole->body = order_cases(r, cases, count);
    merge->ends = outer;
    merge->as_case = outer_case;
    return all->is_left ? merge : NULL;
}

/* Places a block and any selection that it starts. Returns the block to go on with, or null. */
static spirv_block *place_instructions(walker *w, spirv_block *block, spirv_block *merge)
{
    append(w, NODE_BLOCK, block, NULL);
    spirv_seek(w->r, block->terminator);
    switch (w->r->op) {
    case SpvOpBranch:
        return spirv_block_at(w->r, 1);
    case SpvOpBranchConditional:
        return place_conditional(w, block, merge);
    case SpvOpSwitch:
        return place_switch(w, block, merge);
    default:
        return NULL;
    }
}

/* The body runs up to the continue target, and the rest from there to the header. */
static spirv_block *place_loop(walker *w, spirv_block *header, spirv_block *merge,
                               spirv_block *rest)
{
    spirv_require(w->r, merge != header && merge != rest && (!rest->ends || rest == header),
                  "a loop shares its blocks");
    spirv_scope *loop = new_scope(w);
    *loop = (spirv_scope){.header = header, .needs_loop = true};
    spirv_scope *outer = merge->ends;
    spirv_scope *outer_of_header = header->ends;
    merge->ends = loop;
    header->ends = loop;
    walker inner = nested(w, &append(w, NODE_SCOPE, NULL, loop)->body, loop);

    if (rest == header) {
        spirv_block *next = place_instructions(&inner, header, NULL);
        follow(inner, next);
    } else {
        spirv_scope *body = new_scope(w);
        body->is_loop_body = true;
        rest->ends = body;
        walker in_body = nested(&inner, &append(&inner, NODE_SCOPE, NULL, body)->body, body);
        spirv_block *next = place_instructions(&in_body, header, NULL);
        follow(in_body, next);
        rest->ends = NULL;
        follow(inner, body->is_left ? rest : NULL);
    }
    header->ends = outer_of_header;
    merge->ends = outer;
    return loop->is_left ? merge : NULL;
}

static spirv_block *place_construct(walker *w, spirv_block *block)
{
    spirv_reader *r = w->r;
    spirv_seek(r, block->merge != 0 ? block->merge : block->first);
    spirv_require(r, !block->is_placed, "the control flow that leads here is not structured");
    block->is_placed = true;
    if (block->merge == 0)
        return place_instructions(w, block, NULL);

    spirv_block *merge = spirv_block_at(r, 1);
    if (r->op == SpvOpLoopMerge)
        return place_loop(w, block, merge, spirv_block_at(r, 2));
    return place_instructions(w, block, merge);
}

/* Tools add constructs of their own, as round each function that they inline. So a module may nest
 * half as deep again as a source. */
static spirv_block *place(walker *w, spirv_block *block)
{
    uint32_t limit = w->r->ctx->limits.nesting;
    if (w->depth >= (uint64_t)limit + limit / 2)
        spirv_fail(w->r, "control flow nests past the limit 'nesting' of %u levels", limit);
    w->depth++;
    spirv_block *next = place_construct(w, block);
    w->depth--;
    return next;
}

spirv_node *spirv_find_structure(spirv_reader *r, spirv_block *entry)
{
    spirv_node *first = NULL;
    follow((walker){.r = r, .end = &first}, entry);
    return first;
}
