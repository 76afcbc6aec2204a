/* Inputs, outputs and system values. Each register is a variable of its own, or a part of a
 * built-in one, so stages link by semantic however they group their declarations. */
#include "front/vec4/lift.h"
#include "ir/usage.h"

enum {
    TEXTURE_COORDS = 8,
    DISTANCES = 8,
    LOCATIONS = 32,
    PATCH_VERTICES = 32,
};

/* What a register means in its stage. */
typedef struct meaning {
    const vec4_declaration *declared;
    ir_mode mode;
    vec4_semantic semantic;
    uint32_t index;
    vec4_semantic_info info;
    unsigned channel; /* that holds the first lane */
} meaning;

static void adjust_for_fragments(const lifter *l, meaning *m)
{
    bool is_output = m->mode == IR_MODE_OUTPUT;
    if (m->semantic == VEC4_SEMANTIC_POSITION) {
        m->info.builtin = is_output ? IR_BUILTIN_FRAG_DEPTH : IR_BUILTIN_FRAG_COORD;
        m->info.lanes = is_output ? 1 : 4;
        m->channel = is_output ? 2 : 0;
    } else if (m->semantic == VEC4_SEMANTIC_COLOR && is_output) {
        bool writes_all = l->code->properties[VEC4_PROPERTY_FS_COLOR0_WRITES_ALL_CBUFS];
        m->info.builtin = writes_all && m->index == 0 ? IR_BUILTIN_FRAG_COLOR : IR_BUILTIN_NONE;
    } else if (m->semantic == VEC4_SEMANTIC_SAMPLEMASK && !is_output) {
        m->info.builtin = IR_BUILTIN_SAMPLE_MASK_IN;
    } else if (m->semantic == VEC4_SEMANTIC_STENCIL) {
        m->channel = 1;
    }
}

static meaning find_meaning(lifter *l, const vec4_declaration *declared, uint32_t number)
{
    meaning m = {
        .declared = declared,
        .mode = declared->file == VEC4_FILE_OUT ? IR_MODE_OUTPUT : IR_MODE_INPUT,
        .semantic = declared->semantic,
        .index = declared->semantic ? declared->semantic_index + number - declared->first : number,
        .info = vec4_semantics[declared->semantic],
    };
    ir_stage stage = l->code->stage;
    if (m.index == 1 && m.semantic == VEC4_SEMANTIC_COLOR)
        m.info.builtin = IR_BUILTIN_SECONDARY_COLOR;
    if (m.index == 1 && m.semantic == VEC4_SEMANTIC_BCOLOR)
        m.info.builtin = IR_BUILTIN_BACK_SECONDARY_COLOR;
    if (stage == IR_STAGE_FRAGMENT)
        adjust_for_fragments(l, &m);

    bool is_system = m.info.builtin >= IR_BUILTIN_FRAG_COORD ||
                     (m.semantic == VEC4_SEMANTIC_PRIM_ID && stage != IR_STAGE_FRAGMENT &&
                      m.mode == IR_MODE_INPUT);
    bool is_attribute = stage == IR_STAGE_VERTEX && declared->file == VEC4_FILE_IN;
    bool is_misplaced = is_system ? m.mode == IR_MODE_OUTPUT : stage == IR_STAGE_COMPUTE;
    if (is_misplaced || (m.semantic == VEC4_SEMANTIC_NONE && !is_attribute) ||
        (m.semantic == VEC4_SEMANTIC_TEXCOORD && m.index >= TEXTURE_COORDS))
        fail_at(l->ctx, declared->loc, "%s[%u] needs a semantic that a %s shader can have there",
                vec4_file_words[declared->file], number, ir_stage_name(stage));
    if (is_system)
        m.mode = IR_MODE_SYSTEM;
    return m;
}

/* Without either property, all are clip distances. */
static uint32_t distance_count(const lifter *l, ir_builtin builtin)
{
    uint32_t clip = MIN(l->code->properties[VEC4_PROPERTY_NUM_CLIPDIST_ENABLED], DISTANCES);
    uint32_t cull = MIN(l->code->properties[VEC4_PROPERTY_NUM_CULLDIST_ENABLED], DISTANCES);
    if (builtin == IR_BUILTIN_CULL_DISTANCE)
        return cull;
    return clip + cull > 0 ? clip : DISTANCES;
}

static uint32_t vertex_count(const lifter *l, const meaning *m)
{
    const uint32_t *properties = l->b.shader->properties;
    if (l->code->stage == IR_STAGE_GEOMETRY)
        return ir_input_vertices(l->b.shader);
    if (m->mode == IR_MODE_OUTPUT)
        return MIN(MAX(properties[IR_PROPERTY_OUTPUT_VERTICES], 1), PATCH_VERTICES);
    return PATCH_VERTICES;
}

static uint32_t array_length(const lifter *l, const meaning *m)
{
    if (m->semantic == VEC4_SEMANTIC_CLIPDIST)
        return distance_count(l, m->info.builtin);
    if (m->semantic == VEC4_SEMANTIC_TEXCOORD)
        return TEXTURE_COORDS;
    return m->info.lanes < 0 ? (uint32_t)-m->info.lanes : 0;
}

static const char *variable_name(arena *memory, const meaning *m)
{
    static const char *const names[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_POSITION] = "gl_Position",
        [IR_BUILTIN_FRAG_COLOR] = "gl_FragColor",
        [IR_BUILTIN_FRAG_DEPTH] = "gl_FragDepth",
        [IR_BUILTIN_TEX_COORD] = "gl_TexCoord",
        [IR_BUILTIN_CLIP_DISTANCE] = "gl_ClipDistance",
        [IR_BUILTIN_CULL_DISTANCE] = "gl_CullDistance",
        [IR_BUILTIN_VERTEX] = "gl_Vertex",
        [IR_BUILTIN_NORMAL] = "gl_Normal",
        [IR_BUILTIN_VERTEX_COLOR] = "gl_Color",
        [IR_BUILTIN_VERTEX_SECONDARY_COLOR] = "gl_SecondaryColor",
        [IR_BUILTIN_VERTEX_FOG_COORD] = "gl_FogCoord",
    };
    if (names[m->info.builtin])
        return names[m->info.builtin];
    if (m->info.builtin == IR_BUILTIN_MULTI_TEX_COORD)
        return arena_printf(memory, "gl_MultiTexCoord%u", m->index);
    return arena_printf(memory, "%s%u", m->semantic ? vec4_semantic_words[m->semantic] : "IN",
                        m->index);
}

static void qualify(const meaning *m, ir_stage stage, ir_qualifiers *qualifiers)
{
    qualifiers->builtin = (uint8_t)m->info.builtin;
    if (m->mode == IR_MODE_SYSTEM)
        return;

    qualifiers->flags = m->declared->flags | (m->mode == IR_MODE_OUTPUT ? IR_IS_WRITTEN : 0);
    if (m->semantic == VEC4_SEMANTIC_PATCH || m->semantic == VEC4_SEMANTIC_TESSOUTER ||
        m->semantic == VEC4_SEMANTIC_TESSINNER)
        qualifiers->flags |= IR_PATCH;
    if (m->info.builtin == IR_BUILTIN_MULTI_TEX_COORD)
        ir_set_layout(qualifiers, IR_LAYOUT_INDEX, m->index);
    if (m->declared->stream != 0 && stage == IR_STAGE_GEOMETRY)
        ir_set_layout(qualifiers, IR_LAYOUT_STREAM, m->declared->stream);

    /* What has no location links by its name. */
    bool is_numbered = m->semantic <= VEC4_SEMANTIC_GENERIC ||
                       (m->semantic == VEC4_SEMANTIC_COLOR && m->info.builtin == IR_BUILTIN_NONE);
    if (is_numbered && m->index < LOCATIONS)
        ir_set_layout(qualifiers, IR_LAYOUT_LOCATION, m->index);
}

static ir_variable *find_variable(lifter *l, const meaning *m)
{
    bool is_one_of_many =
        m->info.builtin == IR_BUILTIN_NONE || m->info.builtin == IR_BUILTIN_MULTI_TEX_COORD;
    uint64_t key = (uint64_t)m->mode << 56 | (uint64_t)m->info.builtin << 48 |
                   (is_one_of_many ? (uint64_t)m->semantic << 32 | m->index : 0);
    ir_shader *shader = l->b.shader;
    uint32_t *position = map_insert(&l->ctx->scratch, &l->variables, key);
    if (*position != MAP_ABSENT)
        return shader->variables.items[*position];

    arena *memory = &l->ctx->memory;
    const ir_type *type = ir_vector_type(m->info.base, (unsigned)MAX(m->info.lanes, 1));
    if (array_length(l, m) > 0)
        type = ir_array_type(memory, type, array_length(l, m));

    *position = shader->variables.count;
    ir_variable *variable = ir_add_variable(
        shader, m->mode, ir_array_type(memory, type, vertex_count(l, m)), variable_name(memory, m));
    variable->loc = m->declared->loc;
    qualify(m, shader->stage, &variable->qualifiers);
    if (!ir_is_per_vertex(shader, variable))
        ir_redeclare(variable, m->mode, type);
    return variable;
}

static meaning meaning_of(lifter *l, const vec4_register *reg)
{
    const binding *bound = lift_find_binding(l, reg->file, reg->index.offset);
    return find_meaning(l, bound->declared, (uint32_t)reg->index.offset);
}

static ir_value find_ref(lifter *l, const meaning *m, const vec4_register *reg)
{
    ir_variable *variable = find_variable(l, m);
    ir_value ref = ir_variable_ref(variable);
    if (ir_is_per_vertex(l->b.shader, variable))
        ref = ir_deref(&l->b, ref, lift_index(l, reg->dimension));
    return m->semantic == VEC4_SEMANTIC_TEXCOORD ? ir_deref_part(&l->b, ref, m->index) : ref;
}

/* Of an array of scalars: the element in a channel, or IR_NONE past its end. Cull distances follow
 * the clip distances. */
static ir_value find_element(lifter *l, meaning m, const vec4_register *reg, unsigned channel)
{
    uint32_t element = 4 * m.index + channel;
    if (m.semantic == VEC4_SEMANTIC_CLIPDIST && element >= array_length(l, &m)) {
        element -= array_length(l, &m);
        m.info.builtin = IR_BUILTIN_CULL_DISTANCE;
    }
    if (element >= array_length(l, &m))
        return IR_NONE;
    return ir_deref_part(&l->b, find_ref(l, &m, reg), element);
}

ir_value lift_interface_ref(lifter *l, const vec4_register *reg)
{
    meaning m = meaning_of(l, reg);
    if (m.mode != IR_MODE_INPUT || m.info.lanes != 4)
        fail_at(l->ctx, l->b.loc, "only a varying can be interpolated");
    return find_ref(l, &m, reg);
}

ir_value lift_load_builtin(lifter *l, vec4_semantic semantic)
{
    vec4_declaration declared = {.file = VEC4_FILE_SV, .loc = l->b.loc, .semantic = semantic};
    meaning m = find_meaning(l, &declared, 0);
    return ir_load(&l->b, ir_variable_ref(find_variable(l, &m)));
}

/* Only OpenCL has grids of fewer than three dimensions. User data is a uniform. */
static ir_value load_launch_value(lifter *l, binding *bound)
{
    if (bound->declared->semantic == VEC4_SEMANTIC_WORK_DIM)
        return ir_splat(ir_integer(&l->b, IR_I32, 3), 4);
    if (!bound->variable)
        bound->variable = ir_add_variable(l->b.shader, IR_MODE_UNIFORM, ir_vector_type(IR_UINT, 4),
                                          "cs_user_data");
    return ir_load(&l->b, ir_variable_ref(bound->variable));
}

/* Missing channels come from (0, 0, 0, 1), but a system value that is a scalar fills all four. */
ir_value lift_load_interface(lifter *l, const vec4_register *reg)
{
    ir_builder *b = &l->b;
    binding *bound = lift_find_binding(l, reg->file, reg->index.offset);
    vec4_semantic semantic = bound->declared->semantic;
    if (semantic == VEC4_SEMANTIC_WORK_DIM || semantic == VEC4_SEMANTIC_CS_USER_DATA_AMD)
        return lift_as_bits(b, load_launch_value(l, bound));

    meaning m = meaning_of(l, reg);
    ir_value zero = ir_float(b, IR_F32, 0);
    ir_value lanes[4] = {zero, zero, zero, ir_float(b, IR_F32, m.info.base == IR_FLOAT)};
    if (m.info.lanes < 0) {
        for (unsigned channel = 0; channel < 4; channel++) {
            ir_value element = find_element(l, m, reg, channel);
            lanes[channel] = element.def ? lift_as_bits(b, ir_load(b, element)) : zero;
        }
        return ir_vec(b, lanes, 4);
    }

    ir_value value = ir_load(b, find_ref(l, &m, reg));
    if (m.semantic == VEC4_SEMANTIC_VERTEXID_NOBASE)
        value = ir_binary(b, OP_isub, value, lift_load_builtin(l, VEC4_SEMANTIC_BASEVERTEX));
    if (m.semantic == VEC4_SEMANTIC_FACE && reg->file == VEC4_FILE_IN)
        value = ir_select(b, value, ir_float(b, IR_F32, 1), ir_float(b, IR_F32, -1));
    else if (m.info.base != IR_FLOAT && value.lanes == 1)
        return ir_splat(lift_as_bits(b, value), 4);

    value = lift_as_bits(b, value);
    for (unsigned lane = 0; lane < value.lanes; lane++)
        lanes[m.channel + lane] = ir_lane(value, lane);
    return ir_vec(b, lanes, 4);
}

void lift_store_interface(lifter *l, const vec4_register *reg, ir_value value, unsigned mask)
{
    meaning m = meaning_of(l, reg);
    value = lift_from_bits(&l->b, value, ir_base_kind(m.info.base));
    if (m.info.lanes > 0) {
        mask = mask >> m.channel & ir_lane_mask((unsigned)m.info.lanes);
        if (mask)
            ir_store_masked(&l->b, find_ref(l, &m, reg),
                            ir_lanes(value, m.channel, (unsigned)m.info.lanes), mask);
        return;
    }
    for (; mask; mask &= mask - 1) {
        ir_value element = find_element(l, m, reg, lowest_bit(mask));
        if (element.def)
            ir_store(&l->b, element, ir_lane(value, lowest_bit(mask)));
    }
}
