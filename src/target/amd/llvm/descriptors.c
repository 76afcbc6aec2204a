/* Loads of descriptors. They are made where they are used, and LLVM merges those that repeat. */
#include "target/amd/llvm/writer.h"

term load_constant(writer *w, const char *type, term pointer, term offset_bytes)
{
    term place = ll_instruction(w, "getelementptr inbounds i8, " CONSTANT_POINTER " %s, i32 %s",
                                pointer, offset_bytes);
    return ll_instruction(w, "load %s, " CONSTANT_POINTER " %s, align 4, !invariant.load !{}", type,
                          place);
}

term ring_descriptor(writer *w, amd_ring ring)
{
    return load_constant(w, "<4 x i32>", w->ring_table, ll_number(w, 16 * (int)ring));
}

/* Which of its variable's descriptors a reference names: `*known`, plus what is returned. */
static term element_of(writer *w, const ir_instr *ref, uint32_t *known)
{
    if (ref->op != OP_deref)
        return NULL;

    term element = element_of(w, ref->sources[0].def, known);
    const ir_type *whole = ref->sources[0].def->ref.type;
    uint32_t step = amd_descriptor_count(ref->ref.type);
    if (!ir_is_constant(ref->sources[1]))
        return ll_add(w, element, ll_scale(w, clamped_index(w, ref), step));

    uint32_t part = (uint32_t)MIN(ir_constant_bits(ref->sources[1], 0), whole->length - 1);
    if (whole->base == IR_ARRAY)
        *known += part * step;
    for (uint32_t i = 0; whole->base == IR_STRUCT && i < part; i++)
        *known += amd_descriptor_count(whole->members[i].type);
    return element;
}

static const amd_binding *binding_of(const writer *w, const ir_instr *ref)
{
    uint32_t index = w->stage->variables[ref->ref.variable->id].binding;
    return &w->plan->compiled->options.layout.bindings.items[index];
}

static term load_from_binding(writer *w, const amd_binding *binding, term element,
                              uint32_t offset_bytes, unsigned words)
{
    term pointer = amd_is_dynamic(binding->type) ? "%push_constants" : w->sets[binding->set];
    term offset = ll_add(w, ll_scale(w, element, binding->stride_bytes),
                         ll_number(w, binding->offset_bytes + offset_bytes));
    return load_constant(w, words == 8 ? "<8 x i32>" : "<4 x i32>", pointer, offset);
}

term load_descriptor(writer *w, const ir_instr *ref, uint32_t offset_bytes, unsigned words)
{
    const amd_binding *binding = binding_of(w, ref);
    uint32_t known = 0;
    term element = element_of(w, ref, &known);
    if (amd_descriptor_count(ref->ref.variable->type) == 0) {
        /* Only the layout knows where this array ends. */
        element = ll_at_most(w, ll_add(w, element, ll_number(w, known)), binding->count - 1);
        known = 0;
    }
    return load_from_binding(w, binding, element, known * binding->stride_bytes + offset_bytes,
                             words);
}

term load_sampler(writer *w, const ir_instr *ref)
{
    return load_descriptor(w, ref, binding_of(w, ref)->type == AMD_SAMPLER ? 0 : AMD_SAMPLER_OFFSET,
                           4);
}

term loose_descriptor(writer *w)
{
    const amd_program *compiled = w->plan->compiled;
    return load_from_binding(w, &compiled->options.layout.bindings.items[compiled->loose_binding],
                             NULL, 0, 4);
}

unsigned cache_bits(const writer *w, const ir_variable *variable, bool is_load)
{
    const ir_type *type = ir_type_without_arrays(variable->type);
    uint32_t flags = variable->qualifiers.flags;
    for (uint32_t i = 0; type->is_block && i < type->length; i++)
        flags |= type->members[i].qualifiers.flags;
    if (!(flags & (IR_COHERENT | IR_VOLATILE)))
        return 0;
    bool has_second_cache = w->generation == AMD_GFX10 || w->generation == AMD_GFX10_3;
    return is_load && has_second_cache ? CACHE_GLC | CACHE_DLC : CACHE_GLC;
}
