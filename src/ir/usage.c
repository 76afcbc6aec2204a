#include "ir/usage.h"

enum {
    ALL_LANES = 15
};

ir_path ir_trace(const ir_instr *ref)
{
    if (ref->op != OP_deref)
        return (ir_path){.variable = ref->ref.variable, .span_count = ref->ref.type->vectors};

    const ir_instr *parent = ir_resolve(ref->sources[0]).def;
    const ir_type *whole = parent->ref.type;
    ir_value index = ir_resolve(ref->sources[1]);
    ir_path path = ir_trace(parent);
    if (ir_type_is_value(whole))
        return path;
    if (!ir_is_constant(index)) {
        path.is_indexed = true;
        return path;
    }

    uint64_t part = MIN(ir_constant_bits(index, 0), whole->length - 1);
    path.vector += ir_part_first_vector(whole, (uint32_t)part);
    if (!path.is_indexed) {
        path.span_first = path.vector;
        path.span_count = ref->ref.type->vectors;
    }
    return path;
}

static uint32_t part_with_vector(const ir_type *type, uint32_t vector)
{
    if (type->base != IR_STRUCT)
        return vector / type->element->vectors;

    uint32_t low = 0;
    uint32_t high = type->length;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (type->members[middle].first_vector <= vector)
            low = middle;
        else
            high = middle;
    }
    return low;
}

ir_value ir_deref_vector(ir_builder *b, ir_variable *variable, uint32_t vector)
{
    ir_value ref = ir_variable_ref(variable);
    for (const ir_type *type = variable->type; !ir_type_is_value(type) && !ir_type_is_opaque(type);
         type = ref.def->ref.type) {
        uint32_t part = part_with_vector(type, vector);
        vector -= ir_part_first_vector(type, part);
        ref = ir_deref_part(b, ref, part);
    }
    return ref;
}

const ir_type *ir_vertex_type(const ir_shader *shader, const ir_variable *variable)
{
    return ir_is_per_vertex(shader, variable) ? variable->type->element : variable->type;
}

uint32_t ir_input_vertices(const ir_shader *geometry)
{
    static const uint8_t counts[IR_PRIMITIVE_ISOLINES + 1] = {
        [IR_PRIMITIVE_LINES] = 2,
        [IR_PRIMITIVE_TRIANGLES] = 3,
        [IR_PRIMITIVE_LINES_ADJACENCY] = 4,
        [IR_PRIMITIVE_TRIANGLES_ADJACENCY] = 6,
    };
    return MAX(counts[geometry->properties[IR_PROPERTY_INPUT_PRIMITIVE]], 1U);
}

bool ir_is_per_vertex(const ir_shader *shader, const ir_variable *variable)
{
    ir_builtin builtin = (ir_builtin)variable->qualifiers.builtin;
    if (variable->type->base != IR_ARRAY || (variable->qualifiers.flags & IR_PATCH) ||
        builtin == IR_BUILTIN_TESS_LEVEL_OUTER || builtin == IR_BUILTIN_TESS_LEVEL_INNER)
        return false;
    if (variable->mode == IR_MODE_OUTPUT)
        return shader->stage == IR_STAGE_TESS_CONTROL;
    if (variable->qualifiers.flags & IR_PER_VERTEX)
        return true;
    return variable->mode == IR_MODE_INPUT && shader->stage > IR_STAGE_VERTEX &&
           shader->stage < IR_STAGE_FRAGMENT;
}

typedef struct finder {
    arena *memory;
    uint32_t modes;
    ir_usage usage;
} finder;

static void mark(finder *f, const ir_instr *ref, ir_vector_usage use)
{
    if (!(f->modes & BIT(ref->ref.mode)) || !ref->ref.variable)
        return;

    ir_path path = ir_trace(ref);
    ir_vector_usage **vectors = &f->usage.variables[path.variable->id];
    if (!*vectors)
        *vectors = ARENA_ARRAY(f->memory, ir_vector_usage, path.variable->type->vectors);

    ir_vector_usage *span = *vectors + path.span_first;
    if (path.is_indexed && !use.written && path.span_count > 0) {
        if (span->read_span >= path.span_count)
            return;
        span->read_span = path.span_count;
        use.read = ALL_LANES;
    }
    for (uint32_t i = 0; i < path.span_count; i++) {
        span[i].read |= use.read;
        span[i].written |= use.written;
        span[i].sampled |= use.sampled;
        span[i].is_referenced |= use.is_referenced;
        span[i].is_indexed |= path.is_indexed;
    }
}

static uint8_t def_lanes(ir_value value)
{
    return (uint8_t)ir_def_mask(value, ALL_LANES);
}

/* What an instruction does to its source of that number, which is a reference. */
static ir_vector_usage use_of_ref(const ir_instr *instr, uint32_t source)
{
    if (instr->op == OP_store)
        return (ir_vector_usage){.written = (uint8_t)instr->immediate};
    if (instr->op == OP_copy && source == 0)
        return (ir_vector_usage){.written = ALL_LANES, .is_referenced = true};
    return (ir_vector_usage){
        .read = ALL_LANES, .written = instr->op == OP_call ? ALL_LANES : 0, .is_referenced = true};
}

static void visit(finder *f, const ir_instr *instr)
{
    bool only_passes_ref = instr->op == OP_deref;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value source = instr->sources[i];
        if (source.def->op == OP_load)
            mark(f, source.def->sources[0].def, (ir_vector_usage){.read = def_lanes(source)});
        else if (source.def->kind == IR_REF && !only_passes_ref)
            mark(f, source.def, use_of_ref(instr, i));
    }
    if (instr->op == OP_sample) {
        ir_value coord = ir_texture_source(instr, IR_ROLE_COORD);
        if (coord.def->op == OP_load)
            mark(f, coord.def->sources[0].def, (ir_vector_usage){.sampled = def_lanes(coord)});
    }
}

ir_usage ir_find_usage(arena *memory, const ir_shader *shader, uint32_t modes)
{
    finder f = {memory, modes, {ARENA_ARRAY(memory, ir_vector_usage *, shader->variable_count)}};
    for (uint32_t i = 0; i < shader->functions.count; i++) {
        bool has_loaded = false;
        IR_FOR_EACH(instr, shader->functions.items[i]) {
            if (instr->op == OP_load)
                has_loaded |= (modes & BIT(instr->sources[0].def->ref.mode)) != 0;
            else if (has_loaded || !ir_has(instr, IR_OP_LANEWISE))
                visit(&f, instr);
        }
    }
    return f.usage;
}
