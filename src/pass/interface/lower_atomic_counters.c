/* Turns atomic counters into offsets: all those of one binding become one array that starts at
 * offset 0, and each access gets its index in it. */
#include "pass/interface/state.h"
#include "pass/pass.h"

enum {
    COUNTER_BYTES = 4
};

typedef struct gathering {
    map by_binding; /* leads into `arrays` */
    ir_variable_list arrays;
} gathering;

static bool is_counter(const ir_variable *variable)
{
    return variable->mode == IR_MODE_UNIFORM &&
           ir_type_without_arrays(variable->type)->base == IR_ATOMIC_COUNTER;
}

static uint32_t first_counter(const ir_variable *variable)
{
    return variable->qualifiers.layouts[IR_LAYOUT_OFFSET] / COUNTER_BYTES;
}

static void gather(gathering *g, ir_shader *shader, const ir_variable *counter)
{
    context *ctx = shader->ctx;
    uint32_t binding = counter->qualifiers.layouts[IR_LAYOUT_BINDING];
    uint32_t end = first_counter(counter) + counter->type->vectors;
    uint32_t *number = map_insert(&ctx->scratch, &g->by_binding, binding);
    if (*number == MAP_ABSENT) {
        *number = g->arrays.count;
        ir_variable *array =
            ir_add_variable(shader, IR_MODE_UNIFORM, &ir_atomic_counter_type,
                            arena_printf(&ctx->memory, STATE_COUNTERS "%u", binding));
        array->loc = counter->loc;
        ir_set_layout(&array->qualifiers, IR_LAYOUT_BINDING, binding);
        VEC_PUSH(&ctx->scratch, &g->arrays, array);
    }
    ir_variable *array = g->arrays.items[*number];
    if (array->type->length < end)
        ir_redeclare(array, IR_MODE_UNIFORM,
                     ir_array_type(&ctx->memory, &ir_atomic_counter_type, end));
}

static ir_value counter_index(ir_builder *b, const ir_instr *ref)
{
    if (ref->op != OP_deref)
        return ir_integer(b, IR_I32, first_counter(ref->ref.variable));

    ir_value outer = counter_index(b, ref->sources[0].def);
    ir_value step = ir_integer(b, IR_I32, ref->ref.type->vectors);
    ir_value index = ir_index32(b, ref->sources[1]);
    return ir_binary(b, OP_iadd, outer, ir_binary(b, OP_imul, index, step));
}

static bool redirect(ir_builder *b, ir_instr *instr, void *data)
{
    const gathering *g = data;
    if (instr->op != OP_atomic || instr->sources[0].def->ref.type->base != IR_ATOMIC_COUNTER)
        return false;

    const ir_instr *ref = instr->sources[0].def;
    uint32_t binding = ref->ref.variable->qualifiers.layouts[IR_LAYOUT_BINDING];
    ir_variable *array = g->arrays.items[map_get(&g->by_binding, binding)];
    instr->sources[0] = ir_deref(b, ir_variable_ref(array), counter_index(b, ref));
    return true;
}

bool lower_atomic_counters(ir_shader *shader, pass_args args)
{
    (void)args;
    gathering g = {0};
    uint32_t declared = shader->variables.count;
    for (uint32_t i = 0; i < declared; i++) {
        if (is_counter(shader->variables.items[i]))
            gather(&g, shader, shader->variables.items[i]);
    }
    if (g.arrays.count == 0)
        return false;
    ir_rewrite(shader, redirect, &g);
    return true;
}
