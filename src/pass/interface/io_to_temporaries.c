/* Puts a local in the place of each input and output. An input is then loaded once, at the start,
 * and an output is stored once for each vertex or fragment, and never read. Only the vectors that
 * the shader uses are copied. */
#include "ir/usage.h"
#include "pass/interface/variables.h"

typedef struct stand_ins {
    ir_usage usage;
    ir_variable **locals; /* by the id of the input or output */
} stand_ins;

static bool can_stand_in(const ir_shader *shader, ir_usage usage, const ir_variable *variable)
{
    /* Other invocations see a tessellation control shader's outputs. */
    if (!usage.variables[variable->id] ||
        (variable->mode == IR_MODE_OUTPUT && shader->stage == IR_STAGE_TESS_CONTROL))
        return false;
    /* Interpolation functions need the input itself. */
    for (uint32_t i = 0; i < variable->type->vectors; i++) {
        if (ir_usage_of(usage, variable, i).is_referenced)
            return false;
    }
    return true;
}

static void redirect(ir_function *function, ir_variable *const *locals)
{
    IR_FOR_EACH(instr, function) {
        if (instr->source_count == 0 || instr->sources[0].def->op != OP_variable)
            continue;
        ir_variable *local = locals[instr->sources[0].def->ref.variable->id];
        if (local)
            instr->sources[0] = ir_variable_ref(local);
    }
    ir_refresh_derefs(function);
}

static void copy_variables(ir_builder *b, const stand_ins *s, ir_mode mode)
{
    for (uint32_t i = 0; i < b->shader->variables.count; i++) {
        ir_variable *variable = b->shader->variables.items[i];
        ir_variable *local = s->locals[variable->id];
        if (!local || variable->mode != mode)
            continue;

        b->loc = variable->loc != NO_LOC ? variable->loc : b->function->loc;
        for (uint32_t vector = 0; vector < variable->type->vectors; vector++) {
            ir_vector_usage usage = ir_usage_of(s->usage, variable, vector);
            if (!(mode == IR_MODE_INPUT ? usage.read : usage.written))
                continue;
            ir_value outer = ir_deref_vector(b, variable, vector);
            ir_value inner = ir_deref_vector(b, local, vector);
            if (mode == IR_MODE_INPUT)
                ir_store(b, inner, ir_load(b, outer));
            else
                ir_store_masked(b, outer, ir_load(b, inner), usage.written);
        }
    }
}

static void copy_outputs(ir_builder *b, const void *data)
{
    copy_variables(b, data, IR_MODE_OUTPUT);
}

bool io_to_temporaries(ir_shader *shader, pass_args args)
{
    arena *scratch = &shader->ctx->scratch;
    uint32_t modes = (uint32_t)args.mask & (BIT(IR_MODE_INPUT) | BIT(IR_MODE_OUTPUT));
    stand_ins s = {ir_find_usage(scratch, shader, modes),
                   ARENA_ARRAY(scratch, ir_variable *, shader->variable_count)};

    bool changed = false;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (!can_stand_in(shader, s.usage, variable))
            continue;
        ir_variable *local = ir_add_local(shader->entry, variable->type, variable->name);
        local->loc = variable->loc;
        local->qualifiers.precision = variable->qualifiers.precision;
        s.locals[variable->id] = local;
        changed = true;
    }
    if (!changed)
        return false;

    redirect(shader->entry, s.locals);
    ir_builder b = ir_build_before(shader->entry, shader->entry->begin.next);
    copy_variables(&b, &s, IR_MODE_INPUT);
    finish_outputs(shader, copy_outputs, &s);
    return true;
}
