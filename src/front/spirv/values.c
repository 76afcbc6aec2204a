/* The operands and results of instructions. */
#include "front/spirv/reader.h"

const ir_type *spirv_result_type(spirv_reader *r)
{
    r->b.flags = spirv_id_at(r, 2)->flags;
    return spirv_data_type(r, 1);
}

void spirv_count_parts(spirv_reader *r, uint32_t count)
{
    r->aggregate_parts += count;
    if (r->aggregate_parts > 4 * (uint64_t)r->ctx->limits.instructions)
        spirv_fail(r,
                   "the values of arrays and structures are past four times the limit "
                   "'instructions' of %u",
                   r->ctx->limits.instructions);
}

ir_value *spirv_new_parts(spirv_reader *r, const ir_type *type)
{
    if (type->vectors > r->ctx->limits.instructions)
        spirv_fail(r, "a value of %u vectors is past the limit 'instructions' of %u", type->vectors,
                   r->ctx->limits.instructions);
    if (type->holds_formula)
        r->defaults_needed = r->b.loc;
    if (type->base >= IR_ARRAY)
        spirv_count_parts(r, type->vectors);
    return ARENA_ARRAY(r->memory, ir_value, type->vectors);
}

spirv_id *spirv_define_parts(spirv_reader *r, const ir_value *parts)
{
    /* The instructions of a continue block may be read several times. */
    spirv_id *id = spirv_id_at(r, 2);
    spirv_require(r, id->kind == ID_UNDEFINED || (id->owner && id->kind != ID_LABEL),
                  "an id is defined twice");
    id->type = spirv_expect(r, 1, ID_TYPE)->type;
    id->kind = ID_VALUE;
    id->parts = parts;
    id->extra = IR_NONE;
    id->owner = r->b.function->name ? r->b.function : NULL;
    return id;
}

spirv_id *spirv_define_as(spirv_reader *r, spirv_id_kind kind, ir_value part)
{
    spirv_id *id = spirv_define_parts(r, arena_copy(r->memory, &part, sizeof part));
    id->kind = (uint8_t)kind;
    return id;
}

void spirv_define(spirv_reader *r, ir_value value)
{
    const ir_type *type = spirv_data_type(r, 1);
    spirv_require_result_fits(r, ir_type_is_value(type) &&
                                     ir_base_kind(type->base) == ir_kind_of(value) &&
                                     type->lanes == value.lanes);
    spirv_define_as(r, ID_VALUE, value);
}

/* Notes that all instructions since the last change of region are in the current one. */
static void mark_regions(spirv_reader *r)
{
    while (r->regions.count < r->b.function->id_count)
        VEC_PUSH(r->memory, &r->regions, r->region);
}

uint32_t spirv_open_region(spirv_reader *r)
{
    uint32_t outer = r->region;
    mark_regions(r);
    r->region = r->is_open.count;
    VEC_PUSH(r->memory, &r->is_open, true);
    return outer;
}

void spirv_close_region(spirv_reader *r, uint32_t outer)
{
    mark_regions(r);
    r->is_open.items[r->region] = false;
    r->region = outer;
}

static ir_value spill(spirv_reader *r, ir_instr *def)
{
    ir_function *function = r->b.function;
    uint32_t *position = map_insert(r->memory, &r->spills, def->id);
    if (*position == MAP_ABSENT) {
        *position = function->locals.count;
        ir_variable *local =
            ir_add_local(function, ir_kind_type((ir_kind)def->kind, def->lanes), "outlived");
        ir_builder after = ir_build_before(function, def->next);
        after.loc = def->loc;
        ir_store(&after, ir_variable_ref(local), ir_result(def));
    }
    return ir_load(&r->b, ir_variable_ref(function->locals.items[*position]));
}

static bool is_in_reach(const spirv_reader *r, const ir_instr *def)
{
    return def->id == 0 || def->id >= r->regions.count ||
           r->is_open.items[r->regions.items[def->id]];
}

ir_value spirv_reach(spirv_reader *r, ir_value value)
{
    ir_instr *def = value.def;
    if (!def || is_in_reach(r, def))
        return value;
    if (def->op == OP_cast)
        return ir_cast(&r->b, spirv_reach(r, def->sources[0]), def->ref.type);
    if (def->op != OP_deref)
        return ir_swizzle(spill(r, def), value.lanes, value.swizzle);

    ir_value parent = spirv_reach(r, def->sources[0]);
    ir_value again = ir_deref(&r->b, parent, spirv_reach(r, def->sources[1]));
    again.def->flags = def->flags;
    return again;
}

const ir_formula *spirv_formula(spirv_reader *r, ir_value scalar)
{
    const ir_formula *formula = ir_formula_of(r->memory, scalar);
    if (formula)
        return formula;
    spirv_require(r, r->keeps_specialization, "a constant was expected");
    r->defaults_needed = r->b.loc;
    return ir_formula_of(r->memory, ir_constant(r->shader, ir_kind_of(scalar), 1, &(uint64_t){1}));
}

uint64_t spirv_default_bits(spirv_reader *r, ir_value scalar)
{
    if (ir_is_constant(scalar))
        return ir_constant_bits(scalar, 0);
    r->defaults_needed = r->b.loc;
    return spirv_formula(r, scalar)->bits;
}

/* Computes here a constant that depends on specialisation constants. */
static ir_value build_specialized(spirv_reader *r, ir_value constant)
{
    ir_value lanes[IR_MAX_LANES];
    for (unsigned lane = 0; lane < constant.lanes; lane++)
        lanes[lane] = ir_build_formula(&r->b, spirv_formula(r, ir_lane(constant, lane)));
    return ir_vec(&r->b, lanes, constant.lanes);
}

static const ir_value *parts_in_memory(spirv_reader *r, uint32_t position)
{
    const spirv_id *id = spirv_id_at(r, position);
    ir_value *parts = spirv_new_parts(r, id->type->ir);
    if (id->kind == ID_POINTER)
        *parts = spirv_address_of(r, position);
    else
        spirv_load_parts(r, id->parts[0], parts);
    return parts;
}

const ir_type *spirv_type_at(spirv_reader *r, uint32_t position)
{
    const spirv_id *id = spirv_id_at(r, position);
    if (id->kind != ID_POINTER && id->kind != ID_STORED)
        spirv_expect(r, position, ID_VALUE);
    if (!id->type->ir)
        spirv_refuse_pointer_value(r);
    return id->type->ir;
}

const ir_value *spirv_some_parts(spirv_reader *r, uint32_t position, uint32_t first, uint32_t count)
{
    const spirv_id *id = spirv_id_at(r, position);
    if (id->kind != ID_VALUE)
        return parts_in_memory(r, position) + first;

    const ir_value *parts = id->parts + first;
    bool may_be_specialized = r->keeps_specialization && r->b.function->name;
    if (!id->owner && !may_be_specialized)
        return parts;

    ir_value *usable = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (id->owner ? is_in_reach(r, parts[i].def) : parts[i].def->id == 0)
            continue;
        if (!usable)
            usable = arena_copy(r->memory, parts, count * sizeof *parts);
        usable[i] = id->owner ? spirv_reach(r, parts[i]) : build_specialized(r, parts[i]);
    }
    return usable ? usable : parts;
}

const ir_value *spirv_parts(spirv_reader *r, uint32_t position, const ir_type **type)
{
    *type = spirv_type_at(r, position);
    return spirv_some_parts(r, position, 0, (*type)->vectors);
}

bool spirv_is_alike(spirv_reader *r, const ir_type *a, const ir_type *b)
{
    if (a == b)
        return true;
    if (a->base < IR_ARRAY || b->base < IR_ARRAY) {
        ir_kind kind = ir_base_kind(a->base);
        return kind == IR_NO_VALUE ? a->base == b->base
                                   : kind == ir_base_kind(b->base) && a->lanes == b->lanes &&
                                         a->vectors == b->vectors;
    }
    if (a->base != b->base || a->length != b->length || a->vectors != b->vectors)
        return false;
    uint32_t distinct_parts = a->base == IR_ARRAY ? 1 : a->length;
    spirv_count_parts(r, distinct_parts);
    for (uint32_t i = 0; a->vectors > 0 && i < distinct_parts; i++) {
        if (!spirv_is_alike(r, ir_part_type(a, i), ir_part_type(b, i)))
            return false;
    }
    return true;
}

const ir_value *spirv_parts_of_type(spirv_reader *r, uint32_t position, const ir_type *type)
{
    const ir_type *actual;
    const ir_value *parts = spirv_parts(r, position, &actual);
    if (!spirv_is_alike(r, actual, type))
        spirv_fail(r, "malformed SPIR-V: %%%u has the type '%s', where '%s' was expected",
                   r->words[position], ir_type_name(r->memory, actual),
                   ir_type_name(r->memory, type));
    return parts;
}

ir_value spirv_value(spirv_reader *r, uint32_t position)
{
    const ir_type *type;
    const ir_value *parts = spirv_parts(r, position, &type);
    if (!ir_type_is_value(type))
        spirv_fail(r, "malformed SPIR-V: %%%u is not a scalar or vector", r->words[position]);
    return parts[0];
}

ir_value spirv_operand(spirv_reader *r, uint32_t position, char class, unsigned lanes)
{
    ir_value value = spirv_value(r, position);
    ir_kind kind = ir_kind_of(value);
    char actual = 'b';
    if (kind != IR_B1)
        actual = ir_kind_is_float(kind) ? 'f' : 'i';
    if ((class != 'a' && class != actual) || (lanes != 0 && lanes != value.lanes))
        spirv_fail(r, "malformed SPIR-V: the type '%s' of %%%u does not fit the operation",
                   ir_kind_type(kind, value.lanes)->name, r->words[position]);
    return value;
}

ir_value spirv_index(spirv_reader *r, uint32_t position)
{
    ir_value index = spirv_operand(r, position, 'i', 1);
    return ir_index32(&r->b, index);
}

uint32_t spirv_constant(spirv_reader *r, uint32_t position)
{
    ir_value value = spirv_operand(r, position, 'i', 1);
    if (!ir_is_constant(value) && (!r->keeps_specialization || spirv_id_at(r, position)->owner))
        spirv_fail(r, "malformed SPIR-V: %%%u is not a constant", r->words[position]);
    uint64_t bits = spirv_default_bits(r, value);
    return (uint32_t)MIN(bits, UINT32_MAX);
}

math_matrix spirv_matrix(spirv_reader *r, uint32_t position)
{
    const ir_type *type;
    const ir_value *columns = spirv_parts(r, position, &type);
    if (!ir_type_is_matrix(type))
        spirv_fail(r, "malformed SPIR-V: %%%u is not a matrix", r->words[position]);
    math_matrix matrix = {.count = type->columns};
    memcpy(matrix.columns, columns, matrix.count * sizeof *columns);
    return matrix;
}

void spirv_define_matrix(spirv_reader *r, math_matrix matrix)
{
    const ir_type *type = spirv_data_type(r, 1);
    spirv_require_result_fits(r, type->columns == matrix.count &&
                                     type->lanes == matrix.columns[0].lanes &&
                                     ir_base_kind(type->base) == ir_kind_of(matrix.columns[0]));
    spirv_define_parts(r, arena_copy(r->memory, matrix.columns, sizeof matrix.columns));
}
