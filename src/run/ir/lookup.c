/* Texture and image instructions. */
#include "run/ir/state.h"

/* One invocation's share of an instruction. */
typedef struct access {
    const interpreter *self;
    const ir_instr *instr;
    uint32_t invocation;
} access;

/* Lanes that the instruction does not give are left as they are. */
static bool read_floats(access at, ir_role role, float *lanes)
{
    ir_value value = ir_texture_source(at.instr, role);
    for (unsigned i = 0; i < value.lanes; i++)
        lanes[i] = (float)read_float(at.self, value, i, at.invocation);
    return value.def != NULL;
}

static void read_integers(access at, ir_role role, int32_t *lanes, unsigned most)
{
    ir_value value = ir_texture_source(at.instr, role);
    for (unsigned i = 0; i < value.lanes && i < most; i++)
        lanes[i] = (int32_t)read_integer(at.self, value, i, at.invocation);
}

/* Null if the unit has nothing of the shape that the instruction expects. */
static const texture *find_texture(access at)
{
    const interpreter_host *host = at.self->host;
    const ir_instr *instr = at.instr;
    ir_value ref = ir_texture_source(instr, IR_ROLE_TEXTURE);
    int32_t added = 0;
    read_integers(at, IR_ROLE_UNIT, &added, 1);

    uint64_t unit = (uint64_t)((int64_t)instr->texture.unit + added);
    bool is_image = instr->op >= OP_image_load;
    if (ref.def) {
        unit = load_scalar(at.self, read_lane(at.self, ref, 0, at.invocation), at.invocation);
        is_image = ref.def->ref.type->base == IR_IMAGE;
    }

    const texture *const *units = is_image ? host->images : host->textures;
    const texture *found = units && unit < TEXTURE_UNITS ? units[unit] : NULL;
    return is_image || texture_suits(found, instr->texture.shape) ? found : NULL;
}

static void read_position(access at, texture_lookup *lookup)
{
    float projector = 1;
    read_floats(at, IR_ROLE_COORD, lookup->coord);
    lookup->compares = read_floats(at, IR_ROLE_COMPARATOR, &lookup->reference);
    if (read_floats(at, IR_ROLE_PROJECTOR, &projector)) {
        for (unsigned i = 0; i < ir_dimension_lanes(at.instr->texture.shape.dimension); i++)
            lookup->coord[i] /= projector;
        lookup->reference /= projector;
    }
}

static void take_quad_derivatives(access at, texture_lookup *lookup)
{
    texture_lookup corners[3] = {0};
    for (unsigned i = 0; i < 3; i++)
        read_position((access){at.self, at.instr, (at.invocation & ~3U) + i}, &corners[i]);
    for (unsigned i = 0; i < 3; i++) {
        lookup->ddx[i] = corners[1].coord[i] - corners[0].coord[i];
        lookup->ddy[i] = corners[2].coord[i] - corners[0].coord[i];
    }
}

static texture_lookup read_lookup(access at)
{
    texture_lookup lookup = {0};
    read_position(at, &lookup);
    read_integers(at, IR_ROLE_OFFSET, lookup.offset, 3);
    read_floats(at, IR_ROLE_MIN_LOD, &lookup.min_lod);
    read_floats(at, IR_ROLE_BIAS, &lookup.lod);
    read_floats(at, IR_ROLE_DDX, lookup.ddx);
    if (read_floats(at, IR_ROLE_DDY, lookup.ddy))
        return lookup;

    bool has_quad =
        at.self->shader->stage == IR_STAGE_FRAGMENT && (at.invocation | 3) < at.self->count;
    lookup.has_lod = read_floats(at, IR_ROLE_LOD, &lookup.lod) || !has_quad;
    if (!lookup.has_lod)
        take_quad_derivatives(at, &lookup);
    return lookup;
}

static texel sample(access at, const texture *image)
{
    texture_lookup lookup = read_lookup(at);
    texel value = {0};
    if (at.instr->op == OP_gather)
        return texture_gather(image, &lookup, at.instr->texture.detail);
    if (at.instr->op == OP_texture_lod) {
        texture_query_lod(image, &lookup, value.f);
        return value;
    }

    value = texture_sample(image, &lookup);
    if (lookup.compares && at.instr->lanes == 1 && image->sampler.depth_mode == DEPTH_MODE_ALPHA)
        value.f[0] = value.f[3];
    return value;
}

static texel fetch(access at, const texture *image)
{
    int32_t coord[3] = {0};
    int32_t offset[3] = {0};
    int32_t level = 0;
    read_integers(at, IR_ROLE_COORD, coord, 3);
    read_integers(at, IR_ROLE_OFFSET, offset, 3);
    read_integers(at, IR_ROLE_LOD, &level, 1);
    for (unsigned i = 0; i < 3; i++)
        coord[i] = (int32_t)((uint32_t)coord[i] + (uint32_t)offset[i]);
    return texture_fetch(image, coord, (uint32_t)level);
}

static texel measure(access at, const texture *image)
{
    int32_t number = 0;
    read_integers(at, IR_ROLE_LOD, &number, 1);
    const texture_level *level = texture_level_at(image, (uint32_t)number);
    if (!level)
        return (texel){0};
    uint32_t faces = image->dimension == IR_DIM_CUBE ? CUBE_FACES : 1;
    return (texel){.u = {level->size[0], level->size[1], level->size[2] / faces}};
}

static uint32_t texel_bits(ir_kind kind, uint64_t bits)
{
    if (kind == IR_F16)
        return (uint32_t)ir_encode_float(IR_F32, ir_decode_float(kind, bits));
    return (uint32_t)bits;
}

static texel access_image(access at, const texture *image)
{
    int32_t coord[3] = {0};
    read_integers(at, IR_ROLE_COORD, coord, 3);
    for (unsigned i = 0; at.instr->texture.shape.dimension == IR_DIM_SUBPASS && i < 2; i++) {
        uint64_t bits = interpreter_system(at.self, IR_BUILTIN_FRAG_COORD, at.invocation)[i];
        coord[i] = (int32_t)((uint32_t)coord[i] + (uint32_t)(int32_t)ir_decode_float(IR_F32, bits));
    }
    texel *place = level_texel(&image->levels[0], coord[0], coord[1], coord[2]);
    texel old = place ? *place : (texel){0};
    if (!place || at.instr->op == OP_image_load ||
        at.self->states[at.invocation] != INVOCATION_LIVE)
        return old;

    ir_value data = ir_texture_source(at.instr, IR_ROLE_DATA);
    texel value = {0};
    for (unsigned i = 0; i < data.lanes; i++)
        value.u[i] = texel_bits(ir_kind_of(data), read_lane(at.self, data, i, at.invocation));
    if (at.instr->op == OP_image_atomic) {
        ir_value comparator = ir_texture_source(at.instr, IR_ROLE_COMPARATOR);
        uint64_t comparand = comparator.def ? read_lane(at.self, comparator, 0, at.invocation) : 0;
        value.u[0] = (uint32_t)apply_atomic(at.instr->texture.detail, ir_kind_of(data), old.u[0],
                                            value.u[0], comparand);
    }
    *place = texel_round(image->format, value);
    return old;
}

static texel evaluate(access at)
{
    const texture *image = find_texture(at);
    ir_op op = (ir_op)at.instr->op;
    if (!image) {
        bool is_color = op == OP_sample || op == OP_gather || op == OP_fetch;
        return is_color && at.instr->kind != IR_I32 ? (texel){{0, 0, 0, 1}} : (texel){0};
    }

    switch (op) {
    case OP_sample:
    case OP_gather:
    case OP_texture_lod:
        return sample(at, image);
    case OP_fetch:
        return fetch(at, image);
    case OP_texture_size:
        return measure(at, image);
    case OP_texture_levels:
        return (texel){.u = {image->sampler.mip == FILTER_NONE ? 1 : texture_level_count(image)}};
    case OP_texture_samples:
        return (texel){.u = {1}};
    default:
        return access_image(at, image);
    }
}

bool execute_texture(const interpreter *self, const ir_instr *instr)
{
    if (ir_ops[instr->op].payload != IR_PAYLOAD_TEXTURE)
        return false;

    ir_kind kind = (ir_kind)instr->kind;
    FOR_EACH_ACTIVE(self, invocation) {
        texel value = evaluate((access){self, instr, invocation});
        for (unsigned lane = 0; kind != IR_NO_VALUE && lane < instr->lanes; lane++) {
            result_row(self, instr, lane)[invocation] =
                kind == IR_F16 ? ir_encode_float(kind, value.f[lane])
                               : value.u[lane] & low_bits(ir_kind_bits(kind));
        }
    }
    return true;
}
