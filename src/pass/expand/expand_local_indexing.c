/* Turns each access to a local by a run-time index into selects over all the elements that it could
 * reach, so that the local can become SSA values. Out of range, a load gives the nearest element
 * and a store does nothing.
 *
 * With a limit, a local of more scalars stays as it is. A table of constants may have four times as
 * many, since its elements need no registers. */
#include "ir/usage.h"
#include "pass/pass.h"

enum {
    TABLE_ALLOWANCE = 4
};

typedef struct access {
    const bool *stays; /* by variable id */
    ir_builder *b;
    const ir_instr *instr; /* the load or store */
    VEC(ir_value) indices; /* from the last deref back to the first */
} access;

static ir_value load_part(const access *a, ir_value ref, uint32_t remaining)
{
    ir_builder *b = a->b;
    if (remaining == 0)
        return ir_load(b, ref);
    ir_value index = a->indices.items[remaining - 1];
    if (ir_is_constant(index))
        return load_part(a, ir_deref(b, ref, index), remaining - 1);

    ir_value result = load_part(a, ir_deref_part(b, ref, 0), remaining - 1);
    for (uint32_t i = 1; i < ref.def->ref.type->length; i++) {
        ir_value element = load_part(a, ir_deref_part(b, ref, i), remaining - 1);
        ir_value reaches = ir_binary(b, OP_ige, index, ir_integer(b, ir_kind_of(index), i));
        result = ir_select(b, reaches, element, result);
    }
    return result;
}

/* `condition` is IR_NONE until a run-time index has been passed. */
static void store_part(const access *a, ir_value ref, uint32_t remaining, ir_value condition)
{
    ir_builder *b = a->b;
    if (remaining == 0) {
        ir_value value = ir_select(b, condition, a->instr->sources[1], ir_load(b, ref));
        ir_store_masked(b, ref, value, a->instr->immediate);
        return;
    }
    ir_value index = a->indices.items[remaining - 1];
    if (ir_is_constant(index)) {
        store_part(a, ir_deref(b, ref, index), remaining - 1, condition);
        return;
    }
    for (uint32_t i = 0; i < ref.def->ref.type->length; i++) {
        ir_value is_chosen = ir_binary(b, OP_ieq, index, ir_integer(b, ir_kind_of(index), i));
        if (condition.def)
            is_chosen = ir_binary(b, OP_iand, condition, is_chosen);
        store_part(a, ir_deref_part(b, ref, i), remaining - 1, is_chosen);
    }
}

static bool is_expanded(const access *a, const ir_instr *ref)
{
    return ref->ref.mode == IR_MODE_LOCAL && !(a->stays && a->stays[ref->ref.variable->id]);
}

static bool rewrite(ir_builder *b, ir_instr *instr, void *data)
{
    if (instr->op != OP_load && instr->op != OP_store)
        return false;
    ir_value ref = instr->sources[0];
    access *a = data;
    if (!is_expanded(a, ref.def))
        return false;

    a->b = b;
    a->instr = instr;
    a->indices.count = 0;
    bool is_indexed = false;
    for (; ref.def->op == OP_deref; ref = ref.def->sources[0]) {
        VEC_PUSH(&b->shader->ctx->scratch, &a->indices, ref.def->sources[1]);
        is_indexed |= !ir_is_constant(ref.def->sources[1]);
    }
    if (!is_indexed)
        return false;
    if (instr->op == OP_load)
        return ir_rewrite_to(b, instr, load_part(a, ref, a->indices.count));
    store_part(a, ref, a->indices.count, IR_NONE);
    ir_remove(b->function, instr);
    return true;
}

/* Nothing uses these any more, and they would keep their variable in memory. */
static bool drop_indexed_deref(ir_builder *b, ir_instr *instr, void *data)
{
    if (instr->op != OP_deref || !is_expanded(data, instr))
        return false;
    if (ir_is_constant(instr->sources[1]) && instr->sources[0].def->op != OP_removed)
        return false;
    ir_remove(b->function, instr);
    return true;
}

static const bool *find_large_locals(const ir_shader *shader, uint32_t limit)
{
    bool *stays = ARENA_ARRAY(&shader->ctx->scratch, bool, shader->variable_count);
    IR_FOR_EACH(instr, shader->entry) {
        if ((instr->op != OP_load && instr->op != OP_store) ||
            instr->sources[0].def->ref.mode != IR_MODE_LOCAL)
            continue;
        ir_path path = ir_trace(instr->sources[0].def);
        bool varies =
            instr->op == OP_store && (path.is_indexed || !ir_is_constant(instr->sources[1]));
        stays[path.variable->id] |=
            path.variable->type->scalars > (varies ? limit : TABLE_ALLOWANCE * limit);
    }
    return stays;
}

bool expand_local_indexing(ir_shader *shader, pass_args args)
{
    access a = {.stays = args.limit > 0 ? find_large_locals(shader, args.limit) : NULL};
    return ir_rewrite(shader, rewrite, &a) && ir_rewrite(shader, drop_indexed_deref, &a);
}
