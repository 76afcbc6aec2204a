/* Gives an initialiser back to each local array that only ever gets one constant in each place, and
 * drops its stores. Where the stores stand does not matter: before them, its values were undefined.
 * Declared in interface.h. */
#include "target/spirv/interface.h"
#include "target/spirv/module.h"

typedef struct table {
    uint64_t *bits;
    bool *is_stored; /* by scalar */
    bool varies;
} table;

/* The first scalar that a reference leads to; false if that is not known. */
static bool locate(const ir_instr *ref, uint32_t *scalar)
{
    for (; ref->op == OP_deref; ref = ref->sources[0].def) {
        const ir_type *whole = ref->sources[0].def->ref.type;
        if (!ir_is_constant(ref->sources[1]) ||
            ir_constant_bits(ref->sources[1], 0) >= whole->length)
            return false;
        *scalar += ir_part_first_scalar(whole, (uint32_t)ir_constant_bits(ref->sources[1], 0));
    }
    return true;
}

static void note_store(context *ctx, table *t, const ir_instr *store)
{
    const ir_instr *ref = store->sources[0].def;
    const ir_type *type = ref->ref.variable->type;
    ir_value value = store->sources[1];
    uint32_t first = 0;
    t->varies |= type->base != IR_ARRAY || type->holds_formula ||
                 type->scalars > SPV_MAX_CONSTITUENTS || ref->ref.variable->initializer ||
                 !ir_is_constant(value) || !locate(ref, &first);
    if (t->varies)
        return;

    if (!t->bits) {
        t->bits = ARENA_ARRAY(&ctx->memory, uint64_t, type->scalars);
        t->is_stored = ARENA_ARRAY(&ctx->scratch, bool, type->scalars);
    }
    for (unsigned mask = store->immediate; mask; mask &= mask - 1) {
        uint32_t scalar = first + lowest_bit(mask);
        uint64_t bits = ir_constant_bits(value, lowest_bit(mask));
        t->varies |= t->is_stored[scalar] && t->bits[scalar] != bits;
        t->is_stored[scalar] = true;
        t->bits[scalar] = bits;
    }
}

static ir_variable *stored_local(const ir_instr *instr)
{
    const ir_ref *ref = instr->op == OP_store ? &instr->sources[0].def->ref : NULL;
    return ref && ref->mode == IR_MODE_LOCAL ? ref->variable : NULL;
}

bool spirv_restore_tables(ir_shader *shader, pass_args args)
{
    (void)args;
    ir_function *function = shader->entry;
    if (shader->functions.count > 1 || function->locals.count == 0)
        return false;

    table *tables = ARENA_ARRAY(&shader->ctx->scratch, table, shader->variable_count);
    IR_FOR_EACH(instr, function) {
        if (stored_local(instr))
            note_store(shader->ctx, &tables[stored_local(instr)->id], instr);
    }

    bool changed = false;
    IR_FOR_EACH(instr, function) {
        ir_variable *local = stored_local(instr);
        if (!local || tables[local->id].varies)
            continue;
        local->initializer = tables[local->id].bits;
        ir_remove(function, instr);
        changed = true;
    }
    return changed;
}
