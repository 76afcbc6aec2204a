/* Gives registers to the variables that a stage uses. A vector has a register of its own, or two if
 * it is a wide one of 64 bits. A variable's symbols are placed one by one, only if they are used,
 * unless a run-time index can lead from one to another. */
#include "ir/layout.h"
#include "ir/usage.h"
#include "target/vec4/backend.h"

enum {
    ATTRIBUTE_REGISTERS = 64,
    ARB_ATTRIBUTES = 16,
};

typedef struct usage {
    bool *vectors; /* null if the variable is never used; within one vertex */
    bool is_whole;
} usage;

typedef struct layout {
    backend *be;
    ir_stage stage;
    usage *usages; /* by variable */
} layout;

static void note_use(layout *l, const ir_instr *ref)
{
    ir_variable *variable = ref->ref.variable;
    if (!variable || variable->mode == IR_MODE_SYSTEM)
        return;

    usage *used = &l->usages[variable->id];
    bool has_vectors = variable->mode <= IR_MODE_UNIFORM;
    uint32_t count = has_vectors ? MAX(ir_vertex_type(l->be->shader, variable)->vectors, 1) : 1;
    if (!used->vectors)
        used->vectors = ARENA_ARRAY(&l->be->ctx->scratch, bool, count);
    if (!has_vectors)
        return;

    used->vectors[ir_trace(ref).vector % count] = true;
    for (; ref->op == OP_deref; ref = ref->sources[0].def) {
        bool picks_vertex =
            ref->sources[0].def == &variable->ref && ir_is_per_vertex(l->be->shader, variable);
        used->is_whole |=
            !picks_vertex && !ir_is_constant(ref->sources[1]) && ref->ref.type->base >= IR_ARRAY;
    }
}

static void find_uses(layout *l)
{
    IR_FOR_EACH(instr, l->be->shader->entry) {
        if (instr->op == OP_load_system)
            vec4_declare_system_value(l->be, instr->immediate, instr->loc);
        for (uint32_t i = 0; i < instr->source_count && instr->kind != IR_REF; i++) {
            if (ir_kind_of(instr->sources[i]) == IR_REF)
                note_use(l, instr->sources[i].def);
        }
    }
}

static bool is_used(const layout *l, const program_symbol *symbol)
{
    const symbol_place *place = &symbol->places[l->stage];
    const usage *used = place->variable ? &l->usages[place->variable->id] : NULL;
    if (!used || !used->vectors)
        return false;
    for (uint32_t i = 0; i < symbol->type->vectors && !used->is_whole; i++) {
        if (used->vectors[place->first_vector + i])
            return true;
    }
    return used->is_whole;
}

vec4_declaration *vec4_declare(backend *be, vec4_file file, uint32_t first, uint32_t count)
{
    if ((uint64_t)first + count > VEC4_MAX_REGISTERS)
        vec4_refuse(be, NO_LOC,
                    arena_printf(&be->ctx->memory, "more than %d registers of %s",
                                 VEC4_MAX_REGISTERS, vec4_file_words[file]));
    be->register_counts[file] = MAX(be->register_counts[file], first + count);
    vec4_declaration declared = {
        .file = file, .first = first, .last = first + count - 1, .texel = IR_FLOAT};
    VEC_PUSH(&be->ctx->memory, &be->code->declarations, declared);
    return &VEC_LAST(&be->code->declarations);
}

static vector_slot *slots_of(const layout *l, const ir_variable *variable, uint32_t count)
{
    vector_slot **slots = &l->be->slots.variables[variable->id];
    if (!*slots)
        *slots = ARENA_ARRAY(&l->be->ctx->scratch, vector_slot, MAX(count, 1));
    return *slots;
}

static uint32_t register_count(const ir_type *type)
{
    return type->holds_opaque ? type->vectors : ir_location_count(type);
}

static void set_place(symbol_place *place, const ir_type *type, uint32_t slot)
{
    place->slot = slot;
    place->component = 0;
    place->stride_lanes = 4 * register_count(type) / MAX(type->vectors, 1);
}

/* Enters a symbol whose slot, component and stride are set. */
static void finish_place(const layout *l, program_symbol *symbol)
{
    symbol_place *place = &symbol->places[l->stage];
    place->is_placed = true;
    place->vector_count = symbol->type->vectors;
    place->lane_mask = (uint8_t)ir_lane_mask(ir_type_without_arrays(symbol->type)->lanes);

    vector_slot *slots =
        slots_of(l, place->variable, ir_vertex_type(l->be->shader, place->variable)->vectors);
    for (uint32_t i = 0; i < place->vector_count; i++) {
        uint32_t lane = place->component + i * place->stride_lanes;
        slots[place->first_vector + i] =
            (vector_slot){place->slot + lane / 4, (uint8_t)(lane % 4), place->lane_mask};
    }
}

static vec4_target target_of(ir_shape shape)
{
    if (shape.dimension == IR_DIM_EXTERNAL)
        shape.dimension = IR_DIM_2D;
    shape.texel = IR_FLOAT;
    for (vec4_target found = VEC4_TARGET_BUFFER; found < VEC4_TARGET_COUNT; found++) {
        if (memcmp(&vec4_target_shapes[found], &shape, sizeof shape) == 0)
            return found;
    }
    return VEC4_TARGET_UNKNOWN;
}

static uint32_t declare_units(backend *be, const program_symbol *symbol)
{
    const ir_type *type = ir_type_without_arrays(symbol->type);
    vec4_target kind = target_of(type->shape);
    source_loc loc = symbol->places[be->shader->stage].variable->loc;
    bool is_classic = type->base == IR_SAMPLER && kind > VEC4_TARGET_BUFFER &&
                      kind <= VEC4_TARGET_SHADOWRECT && kind != VEC4_TARGET_SHADOWCUBE &&
                      type->shape.texel == IR_FLOAT;
    bool has_whole_texels = ir_kind_bits(ir_base_kind(type->shape.texel)) == 32 &&
                            symbol->qualifiers->layouts[IR_LAYOUT_FORMAT] < VEC4_FORMAT_COUNT;
    if (kind == VEC4_TARGET_UNKNOWN || (type->base != IR_SAMPLER && type->base != IR_IMAGE) ||
        !has_whole_texels || (!is_classic && !speaks(be, VEC4_TGSI)))
        vec4_refuse(be, loc,
                    arena_printf(&be->ctx->memory, "'%s', a %s", symbol->name, type->name));

    vec4_file file = type->base == IR_IMAGE ? VEC4_FILE_IMAGE : VEC4_FILE_SVIEW;
    uint32_t first = be->register_counts[file];
    for (uint32_t unit = first; unit < first + symbol->type->vectors; unit++) {
        if (file == VEC4_FILE_SVIEW)
            vec4_declare(be, VEC4_FILE_SAMP, unit, 1);
        vec4_declaration *declared = vec4_declare(be, file, unit, 1);
        declared->target = kind;
        declared->texel = type->shape.texel;
        declared->format = symbol->qualifiers->layouts[IR_LAYOUT_FORMAT];
    }
    return first;
}

static void place_uniforms(const layout *l)
{
    backend *be = l->be;
    uint64_t count = 0;
    for (uint32_t i = 0; i < be->linked->uniforms.count; i++) {
        program_symbol *symbol = &be->linked->uniforms.items[i];
        if (!is_used(l, symbol) || symbol->places[l->stage].variable->mode != IR_MODE_UNIFORM)
            continue;
        bool is_opaque = symbol->type->holds_opaque;
        set_place(&symbol->places[l->stage], symbol->type,
                  is_opaque ? declare_units(be, symbol) : (uint32_t)count);
        count += is_opaque ? 0 : register_count(symbol->type);
        finish_place(l, symbol);
    }
    be->stage->uniform_registers = (uint32_t)MIN(count, UINT32_MAX);
    if (count > 0)
        vec4_declare(be, VEC4_FILE_CONST, 0, be->stage->uniform_registers);
}

static uint32_t wanted_register(const program_symbol *symbol)
{
    if (symbol_builtin(symbol) == IR_BUILTIN_NONE)
        return symbol->location;
    return vec4_attribute_alias(symbol_builtin(symbol),
                                symbol->qualifiers->layouts[IR_LAYOUT_INDEX]);
}

/* Zero if they do not all exist. */
static uint64_t attribute_bits(const backend *be, uint32_t first, uint32_t count)
{
    uint32_t limit = speaks(be, VEC4_ARB) ? ARB_ATTRIBUTES : ATTRIBUTE_REGISTERS;
    return first < limit && count <= limit - first ? low_bits(count) << first : 0;
}

/* An attribute keeps its location unless another has it; the rest take the lowest that are free. */
static void place_attributes(const layout *l)
{
    backend *be = l->be;
    symbol_list *attributes = &be->linked->attributes;
    uint64_t wanted = 0;
    for (uint32_t i = 0; i < attributes->count; i++) {
        const program_symbol *symbol = &attributes->items[i];
        if (is_used(l, symbol))
            wanted |= attribute_bits(be, wanted_register(symbol), register_count(symbol->type));
    }

    uint64_t taken = 0;
    for (uint32_t i = 0; i < attributes->count; i++) {
        program_symbol *symbol = &attributes->items[i];
        if (!is_used(l, symbol))
            continue;
        uint32_t count = register_count(symbol->type);
        uint32_t first = wanted_register(symbol);
        bool has_wish =
            attribute_bits(be, first, count) && !(attribute_bits(be, first, count) & taken);
        for (first = has_wish ? first : 0;
             !has_wish && (attribute_bits(be, first, count) & (taken | wanted));)
            first++;
        if (!attribute_bits(be, first, count))
            vec4_refuse(be, symbol->places[l->stage].variable->loc, "so many attributes");

        taken |= attribute_bits(be, first, count);
        vec4_declaration *declared = vec4_declare(be, VEC4_FILE_IN, first, count);
        declared->array_id = count > 1 ? ++be->array_counts[VEC4_FILE_IN] : 0;
        if (has_wish && symbol_builtin(symbol) != IR_BUILTIN_NONE && speaks(be, VEC4_ARB)) {
            declared->semantic =
                VEC4_SEMANTIC_ARB_POSITION + symbol_builtin(symbol) - IR_BUILTIN_VERTEX;
            declared->semantic_index = symbol->qualifiers->layouts[IR_LAYOUT_INDEX];
        }
        set_place(&symbol->places[l->stage], symbol->type, first);
        finish_place(l, symbol);
    }
}

/* Once user clip planes are distances, or where they cannot be, nothing takes a clip vertex. */
static bool is_spent_clip_vertex(const layout *l, const program_symbol *symbol)
{
    bool is_read = false;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_variable *variable = symbol->places[stage].variable;
        is_read |= variable && variable->mode == IR_MODE_INPUT;
    }
    return symbol_builtin(symbol) == IR_BUILTIN_CLIP_VERTEX && !is_read &&
           (l->be->options->key.clip_planes || speaks(l->be, VEC4_ARB));
}

/* A colour that is declared is written to its buffer, so the unused end of an array is left out. */
static uint32_t registers_needed(const layout *l, const program_symbol *symbol)
{
    const symbol_place *place = &symbol->places[l->stage];
    uint32_t count = register_count(symbol->type);
    if (l->stage != IR_STAGE_FRAGMENT || place->variable->mode != IR_MODE_OUTPUT)
        return count;
    while (count > 1 && !l->usages[place->variable->id].vectors[place->first_vector + count - 1])
        count--;
    return count;
}

/* The position goes first, where virglrenderer expects it. */
static void place_varyings(const layout *l, const symbol_list *symbols, bool places_position)
{
    backend *be = l->be;
    for (uint32_t i = 0; i < symbols->count; i++) {
        program_symbol *symbol = &symbols->items[i];
        if ((symbol_builtin(symbol) == IR_BUILTIN_POSITION) != places_position ||
            !is_used(l, symbol) || is_spent_clip_vertex(l, symbol))
            continue;
        symbol_place *place = &symbol->places[l->stage];
        vec4_declaration declared = {
            .file = place->variable->mode == IR_MODE_OUTPUT ? VEC4_FILE_OUT : VEC4_FILE_IN,
            .loc = place->variable->loc,
            .is_per_vertex = ir_is_per_vertex(be->shader, place->variable),
            .last = registers_needed(l, symbol) - 1,
        };
        set_place(place, symbol->type, 0);
        vec4_place_varying(be, symbol, &declared);
        finish_place(l, symbol);
    }
}

static uint32_t place_vectors(vector_slot *slots, const ir_type *type, uint32_t first)
{
    if (ir_type_is_value(type)) {
        *slots = (vector_slot){.slot = first, .lane_mask = 15};
        return first + ir_location_count(type);
    }
    for (uint32_t i = 0; i < type->length; i++)
        first = place_vectors(slots + ir_part_first_vector(type, i), ir_part_type(type, i), first);
    return first;
}

static void place_locals(const layout *l)
{
    backend *be = l->be;
    const ir_variable_list *locals = &be->shader->entry->locals;
    for (uint32_t i = 0; i < locals->count; i++) {
        const ir_variable *local = locals->items[i];
        if (!l->usages[local->id].vectors)
            continue;
        uint32_t first = be->register_counts[VEC4_FILE_TEMP];
        vec4_declare(be, VEC4_FILE_TEMP, first, ir_location_count(local->type))->array_id =
            ++be->array_counts[VEC4_FILE_TEMP];
        place_vectors(slots_of(l, local, local->type->vectors), local->type, first);
    }
}

static const program_block *find_block(const layout *l, const ir_variable *variable)
{
    for (uint32_t i = 0; i < l->be->linked->blocks.count; i++) {
        if (l->be->linked->blocks.items[i].variables[l->stage] == variable)
            return &l->be->linked->blocks.items[i];
    }
    return NULL;
}

static void place_block(const layout *l, const ir_variable *variable, uint32_t *next_constants)
{
    backend *be = l->be;
    bool is_storage = variable->mode == IR_MODE_BUFFER;
    uint32_t *next = is_storage ? &be->register_counts[VEC4_FILE_BUFFER] : next_constants;
    vec4_buffer bound = {is_storage ? VEC4_FILE_BUFFER : VEC4_FILE_CONST, *next,
                         find_block(l, variable), 0};
    slots_of(l, variable, 1)->slot = bound.number;
    if (!bound.block)
        bound.element = variable->qualifiers.layouts[IR_LAYOUT_BINDING] - COUNTER_BINDINGS;

    uint32_t end = bound.number + 1;
    for (const ir_type *type = variable->type; type->base == IR_ARRAY; type = type->element)
        end = bound.number + (uint32_t)MIN((uint64_t)(end - bound.number) * MAX(type->length, 1),
                                           VEC4_MAX_REGISTERS);
    for (; bound.number < end; bound.number++, bound.element++) {
        if (is_storage)
            vec4_declare(be, VEC4_FILE_BUFFER, bound.number, 1);
        else
            vec4_declare(be, VEC4_FILE_CONST, 0,
                         (MAX(ir_size_bytes(ir_place_block(variable)), 1) - 1) / 16 + 1)
                ->buffer = bound.number;
        VEC_PUSH(&be->ctx->memory, &be->stage->buffers, bound);
    }
    *next = end;
}

static void place_memory(const layout *l)
{
    backend *be = l->be;
    uint32_t next_constants = 1;
    uint32_t shared_words = 0;
    for (uint32_t i = 0; i < be->shader->variables.count; i++) {
        const ir_variable *variable = be->shader->variables.items[i];
        if (variable->mode <= IR_MODE_UNIFORM || !l->usages[variable->id].vectors)
            continue;
        if (!speaks(be, VEC4_TGSI) || variable->mode == IR_MODE_SPECIALIZATION)
            vec4_refuse(be, variable->loc,
                        variable->mode == IR_MODE_SPECIALIZATION ? "a specialisation constant"
                                                                 : "a block");
        if (variable->mode != IR_MODE_SHARED) {
            place_block(l, variable, &next_constants);
            continue;
        }
        slots_of(l, variable, 1)->slot = shared_words;
        shared_words += vec4_shared_words(variable->type);
    }
    if (shared_words > 0)
        vec4_declare(be, VEC4_FILE_MEMORY, 0, 1);
}

void vec4_lay_out(backend *be)
{
    arena *scratch = &be->ctx->scratch;
    layout l = {be, be->shader->stage, ARENA_ARRAY(scratch, usage, be->shader->variable_count)};
    be->slots.variables = ARENA_ARRAY(scratch, vector_slot *, be->shader->variable_count);
    find_uses(&l);
    if (l.stage == IR_STAGE_VERTEX)
        place_attributes(&l);
    place_varyings(&l, &be->linked->varyings, true);
    place_varyings(&l, &be->linked->varyings, false);
    place_varyings(&l, &be->linked->fragment_outputs, false);
    place_uniforms(&l);
    place_memory(&l);
    place_locals(&l);
}
