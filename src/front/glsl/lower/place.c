/* Memory: the places that expressions name, and the values that live there. */
#include "front/glsl/lower/lower.h"

glsl_operand glsl_load(glsl_lowering *l, ir_value ref)
{
    const ir_type *type = ref.def->ref.type;
    if (!ir_type_is_matrix(type))
        return (glsl_operand){{ir_load(&l->b, ref)}};

    glsl_operand matrix = {0};
    for (unsigned column = 0; column < type->columns; column++)
        matrix.parts[column] = ir_load(&l->b, ir_deref_part(&l->b, ref, column));
    return matrix;
}

void glsl_store(glsl_lowering *l, ir_value ref, const glsl_operand *value)
{
    const ir_type *type = ref.def->ref.type;
    if (!ir_type_is_matrix(type)) {
        ir_store(&l->b, ref, value->parts[0]);
        return;
    }
    for (unsigned column = 0; column < type->columns; column++)
        ir_store(&l->b, ir_deref_part(&l->b, ref, column), value->parts[column]);
}

static ir_value lower_index(glsl_lowering *l, const glsl_expr *index)
{
    if (glsl_is_constant(index))
        return ir_integer(&l->b, IR_I32, (int64_t)*glsl_evaluate(&l->evaluator, index));
    glsl_operand value = {{glsl_lower_value(l, index)}};
    return glsl_convert_operand(&l->b, value, index->type, ir_scalar_type(IR_INT)).parts[0];
}

/* The lanes of the whole vector that a place's own lanes are. */
static ir_value lane_numbers(glsl_lowering *l, const glsl_place *place)
{
    static const uint64_t numbers[IR_MAX_LANES] = {0, 1, 2, 3};
    ir_value all = ir_constant(l->b.shader, IR_I32, IR_MAX_LANES, numbers);
    return ir_swizzle(all, place->lanes, place->swizzle);
}

static void select_lanes(glsl_place *place, unsigned lanes, unsigned swizzle)
{
    if (place->lane.def)
        return;
    ir_value whole = {.swizzle = place->lanes > 0 ? place->swizzle : IR_IDENTITY};
    place->swizzle = ir_swizzle(whole, lanes, swizzle).swizzle;
    place->lanes = (uint8_t)lanes;
}

static void select_lane(glsl_lowering *l, glsl_place *place, unsigned lanes, ir_value index)
{
    if (ir_is_constant(index)) {
        select_lanes(place, 1, (unsigned)MIN(ir_constant_bits(index, 0), lanes - 1));
        return;
    }
    place->lane = place->lanes > 0 ? ir_extract_lane(&l->b, lane_numbers(l, place), index) : index;
    place->lanes = 0;
}

static glsl_place lower_lanes(glsl_lowering *l, const glsl_expr *expr)
{
    glsl_place place = glsl_lower_place(l, expr->operands[0]);
    if (expr->kind == EXPR_SWIZZLE)
        select_lanes(&place, expr->type->lanes, expr->swizzle);
    else
        select_lane(l, &place, expr->operands[0]->type->lanes, lower_index(l, expr->operands[1]));

    /* Where other invocations write too, a single lane is touched and no more. */
    const ir_ref *vector = &place.ref.def->ref;
    if (BIT(vector->mode) & IR_SHARED_MODES && vector->type->lanes > 1 && place.lanes <= 1 &&
        expr->type->lanes == 1) {
        ir_value lane = place.lane.def ? place.lane : ir_integer(&l->b, IR_I32, place.swizzle);
        return (glsl_place){.ref = ir_deref(builder_for(l, expr), place.ref, lane)};
    }
    return place;
}

glsl_place glsl_lower_place(glsl_lowering *l, const glsl_expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return (glsl_place){.ref = glsl_variable_ref(l, expr->variable)};
    bool is_lanes = expr->kind == EXPR_SWIZZLE ||
                    (expr->kind == EXPR_INDEX && ir_type_is_value(expr->operands[0]->type));
    return is_lanes ? lower_lanes(l, expr) : (glsl_place){.ref = glsl_lower_ref(l, expr)};
}

ir_value glsl_place_lanes(glsl_lowering *l, const glsl_place *place, ir_value vector)
{
    if (place->lane.def)
        return ir_extract_lane(&l->b, vector, place->lane);
    return place->lanes > 0 ? ir_swizzle(vector, place->lanes, place->swizzle) : vector;
}

glsl_operand glsl_load_place(glsl_lowering *l, const glsl_place *place)
{
    glsl_operand value = glsl_load(l, place->ref);
    value.parts[0] = glsl_place_lanes(l, place, value.parts[0]);
    return value;
}

/* The invocations of a patch share its outputs, so the other lanes must not be written back. */
static void store_patch_lane(glsl_lowering *l, const glsl_place *place, ir_value scalar)
{
    ir_builder *b = &l->b;
    unsigned lanes = place->ref.def->ref.type->lanes;
    for (unsigned lane = 0; lane < lanes; lane++) {
        ir_value is_chosen = ir_binary(b, OP_ieq, place->lane, ir_integer(b, IR_I32, lane));
        ir_construct *branch = ir_begin_if(b, is_chosen);
        ir_store_masked(b, place->ref, ir_splat(scalar, lanes), BIT(lane));
        ir_leave(b, branch);
    }
}

static void store_chosen_lane(glsl_lowering *l, const glsl_place *place, ir_value scalar)
{
    if (l->b.shader->stage == IR_STAGE_TESS_CONTROL && place->ref.def->ref.mode == IR_MODE_OUTPUT) {
        store_patch_lane(l, place, scalar);
        return;
    }
    ir_value old = ir_load(&l->b, place->ref);
    ir_store(&l->b, place->ref, ir_insert_lane(&l->b, old, place->lane, scalar));
}

static void store_lanes(glsl_lowering *l, const glsl_place *place, ir_value value)
{
    unsigned mask = 0;
    unsigned inverse = 0;
    for (unsigned i = 0; i < place->lanes; i++) {
        unsigned lane = place->swizzle >> 2 * i & 3;
        mask |= BIT(lane);
        inverse |= i << 2 * lane;
    }
    ir_value spread = ir_swizzle(value, place->ref.def->ref.type->lanes, inverse);
    ir_store_masked(&l->b, place->ref, spread, mask);
}

void glsl_store_place(glsl_lowering *l, const glsl_place *place, const glsl_operand *value)
{
    if (place->lane.def)
        store_chosen_lane(l, place, value->parts[0]);
    else if (place->lanes > 0)
        store_lanes(l, place, value->parts[0]);
    else
        glsl_store(l, place->ref, value);
}

static ir_value lower_assignment(glsl_lowering *l, const glsl_expr *expr)
{
    ir_value target = glsl_lower_ref(l, expr->operands[0]);
    ir_value source = glsl_lower_ref(l, expr->operands[1]);
    ir_copy(builder_for(l, expr), target, source);
    return target;
}

static ir_value lower_sequence(glsl_lowering *l, const glsl_expr *expr)
{
    glsl_lower_effects(l, expr->operands[0]);
    return glsl_lower_ref(l, expr->operands[1]);
}

ir_value glsl_lower_ref(glsl_lowering *l, const glsl_expr *expr)
{
    bool is_aggregate = !glsl_fits_operand(expr->type);
    if (expr->kind == EXPR_VARIABLE)
        return glsl_variable_ref(l, expr->variable);
    if (expr->kind == EXPR_MEMBER) {
        ir_value whole = glsl_lower_ref(l, expr->operands[0]);
        return ir_deref_part(builder_for(l, expr), whole, expr->member);
    }
    if (expr->kind == EXPR_INDEX && !ir_type_is_value(expr->operands[0]->type)) {
        ir_value whole = glsl_lower_ref(l, expr->operands[0]);
        ir_value index = lower_index(l, expr->operands[1]);
        return ir_deref(builder_for(l, expr), whole, index);
    }
    if (expr->kind == EXPR_POINTEE) {
        ir_value address = glsl_lower_value(l, expr->operands[0]);
        return ir_cast(builder_for(l, expr), address, expr->type);
    }
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_SUBROUTINE)
        return glsl_lower_call(l, expr);
    if (is_aggregate && expr->kind == EXPR_ASSIGN)
        return lower_assignment(l, expr);
    if (is_aggregate && expr->kind == EXPR_BINARY)
        return lower_sequence(l, expr);
    if (is_aggregate && glsl_is_constant(expr))
        return glsl_constant_ref(l, expr);

    ir_value temporary = glsl_temporary(l, expr->type, "value");
    glsl_lower_into(l, temporary, expr);
    return temporary;
}

void glsl_lower_into(glsl_lowering *l, ir_value ref, const glsl_expr *expr)
{
    if (glsl_fits_operand(expr->type)) {
        glsl_operand value;
        lower_parts(l, expr, &value);
        glsl_store(l, ref, &value);
    } else if (expr->kind == EXPR_CONSTRUCT) {
        for (uint32_t i = 0; i < expr->count; i++)
            glsl_lower_into(l, ir_deref_part(builder_for(l, expr), ref, i), expr->operands[i]);
    } else if (expr->kind == EXPR_SELECT) {
        ir_value condition = glsl_lower_value(l, expr->operands[0]);
        ir_construct *branch = ir_begin_if(builder_for(l, expr), condition);
        glsl_lower_into(l, ref, expr->operands[1]);
        ir_enter_else(&l->b, branch);
        glsl_lower_into(l, ref, expr->operands[2]);
        ir_leave(&l->b, branch);
    } else {
        ir_value source = glsl_lower_ref(l, expr);
        ir_copy(builder_for(l, expr), ref, source);
    }
}
