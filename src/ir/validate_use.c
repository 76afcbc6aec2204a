/* What GLSL's built-in functions guarantee of the use of resources and stages, and IR text or
 * SPIR-V may break. Declared in validate.h. */
#include "ir/usage.h"
#include "ir/validate.h"

#define ROLE(name) BIT(IR_ROLE_##name)

enum {
    MAX_STREAM = 3,
    MAX_SLOTS = 1 << 24, /* so that sums of slots or units cannot wrap */
};

/* The roles that an opcode may have, besides those that name its texture. */
static unsigned allowed_roles(ir_op op)
{
    switch (op) {
    case OP_sample:
        return ROLE(COORD) | ROLE(PROJECTOR) | ROLE(COMPARATOR) | ROLE(BIAS) | ROLE(LOD) |
               ROLE(MIN_LOD) | ROLE(DDX) | ROLE(DDY) | ROLE(OFFSET);
    case OP_gather:
        return ROLE(COORD) | ROLE(COMPARATOR) | ROLE(BIAS) | ROLE(LOD) | ROLE(OFFSET);
    case OP_fetch:
        return ROLE(COORD) | ROLE(LOD) | ROLE(OFFSET) | ROLE(SAMPLE);
    case OP_texture_lod:
        return ROLE(COORD);
    case OP_texture_size:
        return ROLE(LOD);
    case OP_image_load:
        return ROLE(COORD) | ROLE(SAMPLE);
    case OP_image_store:
        return ROLE(COORD) | ROLE(SAMPLE) | ROLE(DATA);
    case OP_image_atomic:
        return ROLE(COORD) | ROLE(SAMPLE) | ROLE(DATA) | ROLE(COMPARATOR);
    default:
        return 0;
    }
}

static bool is_filtered(const ir_instr *instr)
{
    return instr->op == OP_sample || instr->op == OP_gather || instr->op == OP_texture_lod;
}

static bool has_right_kind(const ir_instr *instr, ir_role role, ir_kind kind)
{
    if (role == IR_ROLE_DATA || (role == IR_ROLE_COMPARATOR && instr->op == OP_image_atomic))
        return kind != IR_B1 && (instr->op == OP_image_store || kind == instr->kind);
    if (role == IR_ROLE_UNIT)
        return kind != IR_B1;
    bool is_whole = role == IR_ROLE_OFFSET || role == IR_ROLE_SAMPLE || !is_filtered(instr);
    return is_whole ? ir_kind_is_integer(kind) : kind == IR_F32;
}

static const char *source_fault(const ir_instr *instr)
{
    ir_shape shape = instr->texture.shape;
    unsigned axes = ir_dimension_lanes((ir_dimension)shape.dimension);
    bool has_layer = shape.is_array && instr->op != OP_texture_lod &&
                     !(ir_is_image_access(instr) && shape.dimension == IR_DIM_CUBE);
    for (ir_role role = IR_ROLE_UNIT; role < IR_ROLE_COUNT; role++) {
        ir_value source = ir_texture_source(instr, role);
        if (!source.def)
            continue;
        if (!has_right_kind(instr, role, ir_kind_of(source)))
            return "has a source of the wrong kind";

        bool is_by_axis = role == IR_ROLE_DDX || role == IR_ROLE_DDY || role == IR_ROLE_OFFSET;
        if ((role == IR_ROLE_COORD && source.lanes != axes + has_layer) ||
            (is_by_axis && source.lanes != axes) ||
            (role == IR_ROLE_DATA && instr->op == OP_image_atomic && source.lanes != 1))
            return "has a source whose lanes do not fit the shape";
    }
    return NULL;
}

static const char *role_fault(const ir_instr *instr)
{
    unsigned roles = instr->texture.roles;
    ir_shape shape = instr->texture.shape;
    unsigned naming = roles & ROLE(TEXTURE) ? ROLE(TEXTURE) | ROLE(SAMPLER) : ROLE(UNIT);
    if ((roles & ~(naming | allowed_roles((ir_op)instr->op))) ||
        count_bits(roles & (ROLE(BIAS) | ROLE(LOD) | ROLE(DDX))) > 1 ||
        ((roles & ROLE(PROJECTOR)) && (shape.is_array || shape.dimension == IR_DIM_CUBE)) ||
        ((roles & ROLE(SAMPLE)) && !shape.is_multisample))
        return "has sources that do not go together";

    bool compares = instr->op == OP_image_atomic
                        ? instr->texture.detail == IR_ATOMIC_COMPARE_SWAP
                        : shape.is_shadow && (instr->op == OP_sample || instr->op == OP_gather);
    if (compares != ((roles & ROLE(COMPARATOR)) != 0))
        return "has a comparator if, and only if, it compares";
    return instr->texture.unit < MAX_SLOTS ? NULL : "has a unit that does not exist";
}

static bool has_right_result(const ir_instr *instr)
{
    ir_shape shape = instr->texture.shape;
    unsigned axes = ir_dimension_lanes((ir_dimension)shape.dimension);
    if (instr->texture.gives_residency)
        return true;
    switch (instr->op) {
    case OP_texture_size:
        return instr->lanes <= axes - (shape.dimension == IR_DIM_CUBE) + shape.is_array;
    case OP_texture_lod:
        return instr->lanes <= 2;
    case OP_texture_levels:
    case OP_texture_samples:
        return instr->lanes == 1;
    case OP_image_store:
        return true;
    default:
        if (instr->op == OP_sample && shape.is_shadow)
            return instr->kind == IR_F32 && (instr->lanes == 1 || instr->lanes == 4);
        return instr->kind != IR_B1 && (instr->op != OP_image_atomic || instr->lanes == 1) &&
               ir_kind_is_float((ir_kind)instr->kind) ==
                   ir_kind_is_float(ir_base_kind((ir_base)shape.texel));
    }
}

static const char *resource_fault(const ir_instr *instr)
{
    ir_shape shape = instr->texture.shape;
    bool is_flat = shape.dimension == IR_DIM_2D || shape.dimension == IR_DIM_SUBPASS;
    bool may_be_layered = is_flat || shape.dimension == IR_DIM_1D || shape.dimension == IR_DIM_CUBE;
    if ((shape.is_multisample && !is_flat) || (shape.is_array && !may_be_layered) ||
        shape.texel == IR_BOOL)
        return "has a shape that does not exist";

    const ir_instr *texture = ir_texture_source(instr, IR_ROLE_TEXTURE).def;
    const ir_instr *sampler = ir_texture_source(instr, IR_ROLE_SAMPLER).def;
    if (!texture)
        return NULL;
    const ir_type *type = texture->ref.type;
    bool is_image = type->base == IR_IMAGE || shape.dimension == IR_DIM_SUBPASS;
    bool takes_either = instr->op == OP_texture_size || instr->op == OP_texture_samples ||
                        shape.dimension == IR_DIM_SUBPASS;
    if (type->base == IR_SAMPLER_STATE || type->base == IR_ATOMIC_COUNTER ||
        (!takes_either && is_image != ir_is_image_access(instr)) ||
        (is_image && is_filtered(instr)) ||
        (sampler && sampler->ref.type->base != IR_SAMPLER_STATE))
        return "cannot take a resource of this type";

    ir_shape declared = type->shape;
    declared.is_shadow = shape.is_shadow; /* Vulkan leaves that to the lookup */
    return memcmp(&declared, &shape, sizeof shape) == 0 ? NULL : "has not the shape of its texture";
}

static const char *texture_fault(const ir_instr *instr)
{
    const char *fault = resource_fault(instr);
    if (!fault)
        fault = role_fault(instr);
    if (!fault)
        fault = source_fault(instr);
    return fault || has_right_result(instr) ? fault : "has a result that does not fit the shape";
}

static const char *atomic_fault(const ir_instr *instr)
{
    ir_ref ref = instr->sources[0].def->ref;
    if (ref.type->base == IR_ATOMIC_COUNTER)
        return instr->kind == IR_I32 ? NULL : "takes a counter, which is an i32";
    bool is_shared = (BIT(ref.mode) & IR_SHARED_MODES) != 0;
    return is_shared && instr->kind != IR_B1 ? NULL : "needs a number in a buffer or shared memory";
}

/* After inlining, what the callee builds on its parameter must still be right. */
static const char *call_fault(const ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *parameter = instr->callee->parameters.items[i];
        if (parameter->kind == IR_REF && parameter->ref.mode != instr->sources[i].def->ref.mode)
            return "has an argument of another mode than its parameter";
    }
    return NULL;
}

static const char *slot_fault(const ir_instr *instr)
{
    ir_value index = ir_io_index(instr);
    if (index.def && ir_kind_of(index) == IR_B1)
        return "needs a number as its index";
    bool exists = instr->io.slot < MAX_SLOTS && instr->io.slot_count < MAX_SLOTS;
    return exists ? NULL : "reaches slots that do not exist";
}

const char *ir_find_misuse(const ir_shader *shader, const ir_instr *instr)
{
    switch (instr->op) {
    case OP_atomic:
        return atomic_fault(instr);
    case OP_call:
        return call_fault(instr);
    case OP_cast:
        return instr->ref.mode == IR_MODE_BUFFER ? NULL : "must refer to a buffer";
    case OP_array_length:
        return instr->sources[0].def->ref.mode < IR_MODE_GLOBAL ? NULL : "cannot take a local";
    case OP_copy:
        return instr->sources[0].def->ref.type->vectors > 0 ? NULL : "has nothing of a known size";
    case OP_interpolate_centroid:
    case OP_interpolate_sample:
    case OP_interpolate_offset:
        return shader->stage == IR_STAGE_FRAGMENT &&
                       instr->sources[0].def->ref.mode == IR_MODE_INPUT
                   ? NULL
                   : "needs an input of a fragment shader";
    case OP_emit_vertex:
    case OP_end_primitive:
        return shader->stage == IR_STAGE_GEOMETRY && instr->immediate <= MAX_STREAM
                   ? NULL
                   : "needs a stream of a geometry shader";
    default:
        if (ir_ops[instr->op].payload == IR_PAYLOAD_IO)
            return slot_fault(instr);
        return ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE ? texture_fault(instr) : NULL;
    }
}
