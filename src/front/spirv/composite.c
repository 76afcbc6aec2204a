/* Instructions that take composites apart and put them together. Most build nothing. */
#include "front/spirv/reader.h"

static void construct_vector(spirv_reader *r, const ir_type *type)
{
    ir_value parts[IR_MAX_LANES];
    unsigned lanes = 0;
    uint32_t count = r->count - 3;
    spirv_require(r, count > 0 && count <= IR_MAX_LANES, "a vector has the wrong number of lanes");
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = spirv_value(r, 3 + i);
        lanes += parts[i].lanes;
    }
    spirv_require(r, lanes == type->lanes, "a vector has the wrong number of lanes");
    spirv_define(r, ir_vec(&r->b, parts, count));
}

static void read_construct(spirv_reader *r)
{
    const ir_type *type = spirv_result_type(r);
    if (ir_type_is_value(type)) {
        construct_vector(r, type);
        return;
    }
    spirv_require(r, !ir_type_is_opaque(type) && r->count - 3 == type->length,
                  "a composite has the wrong number of parts");
    ir_value *parts = spirv_new_parts(r, type);
    for (uint32_t i = 0; i < type->length; i++) {
        const ir_type *part = ir_part_type(type, i);
        memcpy(parts + ir_part_first_vector(type, i), spirv_parts_of_type(r, 3 + i, part),
               part->vectors * sizeof *parts);
    }
    spirv_define_parts(r, parts);
}

typedef struct selection {
    const ir_type *type;
    uint32_t first_vector;
    uint32_t lane; /* IR_MAX_LANES unless it is one lane of that vector */
} selection;

/* Follows the literal indices from `position` on. */
static selection select_part(spirv_reader *r, const ir_type *type, uint32_t position)
{
    selection part = {type, 0, IR_MAX_LANES};
    for (; position < r->count; position++) {
        uint32_t index = r->words[position];
        spirv_require(r, index < part.type->length, "an index into a composite is out of range");
        if (ir_type_is_value(part.type))
            part.lane = index;
        else
            part.first_vector += ir_part_first_vector(part.type, index);
        part.type = ir_part_type(part.type, index);
    }
    return part;
}

static void read_extract(spirv_reader *r)
{
    const ir_type *type = spirv_result_type(r);
    selection part = select_part(r, spirv_type_at(r, 3), 4);
    spirv_require(r, spirv_is_alike(r, type, part.type), "the result's type is not the part's");
    const ir_value *parts = spirv_some_parts(r, 3, part.first_vector, part.type->vectors);
    if (part.lane < IR_MAX_LANES)
        spirv_define(r, ir_lane(*parts, part.lane));
    else
        spirv_define_parts(r, parts);
}

static void read_insert(spirv_reader *r)
{
    const ir_type *type = spirv_result_type(r);
    selection part = select_part(r, type, 5);
    const ir_value *inserted = spirv_parts_of_type(r, 3, part.type);
    ir_value *parts = spirv_new_parts(r, type);
    memcpy(parts, spirv_parts_of_type(r, 4, type), type->vectors * sizeof *parts);
    ir_value *target = parts + part.first_vector;
    if (part.lane < IR_MAX_LANES) {
        ir_value lanes[IR_MAX_LANES];
        for (unsigned lane = 0; lane < target->lanes; lane++)
            lanes[lane] = lane == part.lane ? *inserted : ir_lane(*target, lane);
        *target = ir_vec(&r->b, lanes, target->lanes);
    } else {
        memcpy(target, inserted, part.type->vectors * sizeof *parts);
    }
    spirv_define_parts(r, parts);
}

static void read_shuffle(spirv_reader *r)
{
    spirv_result_type(r);
    ir_value first = spirv_value(r, 3);
    ir_value second = spirv_value(r, 4);
    uint32_t count = r->count - 5;
    spirv_require(r, count > 0 && count <= IR_MAX_LANES, "a vector has the wrong number of lanes");

    ir_value lanes[IR_MAX_LANES];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = r->words[5 + i] == UINT32_MAX ? 0 : r->words[5 + i];
        spirv_require(r, lane < (uint32_t)first.lanes + second.lanes, "a lane is out of range");
        lanes[i] = lane < first.lanes ? ir_lane(first, lane) : ir_lane(second, lane - first.lanes);
    }
    spirv_define(r, ir_vec(&r->b, lanes, count));
}

static void read_select(spirv_reader *r)
{
    const ir_type *type = spirv_result_type(r);
    if (type->holds_opaque)
        spirv_fail(r, "choosing between images or samplers with OpSelect is not supported");
    ir_value condition = spirv_operand(r, 3, 'b', 0);
    spirv_require(r, condition.lanes == 1 || condition.lanes == type->lanes,
                  "a condition has the wrong number of lanes");

    const ir_value *yes = spirv_parts_of_type(r, 4, type);
    const ir_value *no = spirv_parts_of_type(r, 5, type);
    ir_value *parts = spirv_new_parts(r, type);
    for (uint32_t i = 0; i < type->vectors; i++)
        parts[i] = ir_select(&r->b, condition, yes[i], no[i]);
    spirv_define_parts(r, parts);
}

static void read_dynamic_lane(spirv_reader *r)
{
    spirv_result_type(r);
    ir_value vector = spirv_value(r, 3);
    if (r->op == SpvOpVectorExtractDynamic) {
        spirv_define(r, ir_extract_lane(&r->b, vector, spirv_index(r, 4)));
        return;
    }
    ir_value scalar = spirv_operand(r, 4, 'a', 1);
    spirv_define(r, ir_insert_lane(&r->b, vector, spirv_index(r, 5), scalar));
}

static void read_copy(spirv_reader *r)
{
    const ir_value *parts = spirv_parts_of_type(r, 3, spirv_result_type(r));
    ir_value sampler = spirv_id_at(r, 3)->extra;
    spirv_define_parts(r, parts)->extra = sampler;
}

bool spirv_read_composite(spirv_reader *r)
{
    switch (r->op) {
    case SpvOpCompositeConstruct:
        read_construct(r);
        return true;
    case SpvOpCompositeExtract:
        read_extract(r);
        return true;
    case SpvOpCompositeInsert:
        read_insert(r);
        return true;
    case SpvOpVectorShuffle:
        read_shuffle(r);
        return true;
    case SpvOpSelect:
        read_select(r);
        return true;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        read_dynamic_lane(r);
        return true;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpExpectKHR:
        read_copy(r);
        return true;
    default:
        return false;
    }
}
