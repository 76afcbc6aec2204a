/* Layouts that speak of a whole shader, such as `layout(triangles) in;`, and the arrays that take
 * their sizes from them (GLSL 4.60, sections 4.4.1 and 4.4.2). */
#include "front/glsl/parse/parser.h"

enum {
    MAX_GEOMETRY_INVOCATIONS = 32,
    MAX_WORKGROUP_INVOCATIONS = 1024,
    WORKGROUP_AXES = 3,
};

#define PRIMITIVE(name) BIT(IR_PRIMITIVE_##name)

void glsl_set_property(glsl_parser *p, ir_property property, uint32_t value, source_loc loc)
{
    glsl_unit *unit = p->unit;
    source_loc earlier = unit->property_locs[property];
    if (earlier == NO_LOC) {
        unit->properties[property] = value;
        unit->property_locs[property] = loc;
    } else if (unit->properties[property] != value) {
        glsl_error(p, loc, "this layout conflicts with an earlier one");
        glsl_note(p, earlier, "the earlier layout is here");
    }
}

void glsl_size_arrayed(glsl_parser *p, glsl_variable *variable, source_loc loc)
{
    const ir_type *type = variable->type;
    const char *name = *variable->name ? variable->name : type->name;
    if (type->base != IR_ARRAY) {
        glsl_error(p, loc, "'%s' must be an array, with an element for each vertex", name);
        return;
    }

    /* Until the layout comes, the first array with a size speaks for it. */
    uint32_t *stated = &p->defaults.arrayed_lengths[variable->mode == IR_MODE_OUTPUT];
    uint32_t length = glsl_arrayed_length(p->dialect->stage, variable->mode, p->unit->properties);
    if (*stated == 0)
        *stated = type->length;

    uint32_t expected = length > 0 ? length : *stated;
    if (type->length > 0 && type->length != expected)
        glsl_error(p, loc, "'%s' has %u elements, but there are %u vertices", name, type->length,
                   expected);
    else if (length > 0 && variable->extent > length)
        glsl_error(p, loc, "'%s' has been indexed at %u, but there are %u vertices", name,
                   variable->extent - 1, length);
    else if (length > 0 && type->length == 0)
        variable->type = glsl_array_of(p, type->element, length, loc);
}

static void set_vertex_count(glsl_parser *p, ir_property property, const glsl_layout *layout,
                             ir_mode mode)
{
    bool is_first = p->unit->property_locs[property] == NO_LOC;
    glsl_set_property(p, property, layout->value, layout->loc);
    for (uint32_t i = 0; is_first && i < p->unit->globals.count; i++) {
        glsl_variable *variable = p->unit->globals.items[i];
        if (variable->mode == mode && variable->type->base == IR_ARRAY &&
            glsl_is_arrayed(p->dialect->stage, mode, variable->qualifiers.flags) &&
            (!variable->is_builtin || variable->member_extents))
            glsl_size_arrayed(p, variable, layout->loc);
    }
}

static bool check_range(glsl_parser *p, const glsl_layout *layout, uint32_t least, int32_t most)
{
    if (layout->value >= least && layout->value <= (uint32_t)most)
        return true;
    glsl_error(p, layout->loc, "'%s' must be from %u to %d", layout->word, least, most);
    return false;
}

void glsl_check_stream(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    const glsl_layout *stream = find_layout(qualifiers, LAYOUT_STREAM);
    if (stream)
        check_range(p, stream, 0, GLSL_MAX_STREAMS - 1);
}

void glsl_declare_xfb_buffer(glsl_parser *p, uint32_t xfb_buffer, const glsl_layout *stride,
                             source_loc loc)
{
    glsl_unit *unit = p->unit;
    if (xfb_buffer >= GLSL_MAX_XFB_BUFFERS) {
        glsl_error(p, loc, "'xfb_buffer' must be below %d", GLSL_MAX_XFB_BUFFERS);
        return;
    }
    int32_t most = 4 * glsl_limit_value(GLSL_MaxTransformFeedbackInterleavedComponents);
    if (!stride || !check_range(p, stride, 0, most))
        return;

    source_loc earlier = unit->xfb_stride_locs[xfb_buffer];
    if (stride->value % 4 != 0) {
        glsl_error(p, stride->loc, "'xfb_stride' must be a multiple of 4");
    } else if (earlier != NO_LOC && unit->xfb_strides[xfb_buffer] != stride->value) {
        glsl_error(p, stride->loc, "buffer %u already has another 'xfb_stride'", xfb_buffer);
        glsl_note(p, earlier, "the earlier layout is here");
    }
    unit->xfb_strides[xfb_buffer] = stride->value;
    unit->xfb_stride_locs[xfb_buffer] = stride->loc;
}

static void declare_primitive(glsl_parser *p, const glsl_layout *layout, ir_mode mode)
{
    uint32_t allowed = PRIMITIVE(TRIANGLES) | PRIMITIVE(QUADS) | PRIMITIVE(ISOLINES);
    if (mode == IR_MODE_OUTPUT)
        allowed = PRIMITIVE(POINTS) | PRIMITIVE(LINE_STRIP) | PRIMITIVE(TRIANGLE_STRIP);
    else if (p->dialect->stage == IR_STAGE_GEOMETRY)
        allowed = PRIMITIVE(POINTS) | PRIMITIVE(LINES) | PRIMITIVE(LINES_ADJACENCY) |
                  PRIMITIVE(TRIANGLES) | PRIMITIVE(TRIANGLES_ADJACENCY);

    if (!(allowed & BIT(layout->value))) {
        glsl_error(p, layout->loc, "a %s shader cannot have '%s' as its %s",
                   ir_stage_name(p->dialect->stage), layout->word,
                   mode == IR_MODE_INPUT ? "input" : "output");
    } else if (mode == IR_MODE_INPUT) {
        set_vertex_count(p, IR_PROPERTY_INPUT_PRIMITIVE, layout, mode);
    } else {
        glsl_set_property(p, IR_PROPERTY_OUTPUT_PRIMITIVE, layout->value, layout->loc);
    }
}

static void declare_workgroup(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    bool has_size = (qualifiers->given_layouts &
                     (LAYOUT(LOCAL_SIZE_X) | LAYOUT(LOCAL_SIZE_Y) | LAYOUT(LOCAL_SIZE_Z))) != 0;
    uint64_t invocations = 1;
    for (unsigned axis = 0; axis < WORKGROUP_AXES; axis++) {
        const glsl_layout *size = find_layout(qualifiers, LAYOUT_LOCAL_SIZE_X + axis);
        const glsl_layout *id = find_layout(qualifiers, LAYOUT_LOCAL_SIZE_X_ID + axis);
        if (size && check_range(p, size, 1, MAX_WORKGROUP_INVOCATIONS))
            invocations *= size->value;
        if (size || (has_size && !p->dialect->is_vulkan))
            glsl_set_property(p, IR_PROPERTY_LOCAL_SIZE_X + axis, size ? size->value : 1,
                              size ? size->loc : qualifiers->loc);
        else if (p->unit->properties[IR_PROPERTY_LOCAL_SIZE_X + axis] == 0)
            p->unit->properties[IR_PROPERTY_LOCAL_SIZE_X + axis] = 1;
        if (id)
            glsl_set_property(p, IR_PROPERTY_LOCAL_SIZE_X_ID + axis, id->value + 1, id->loc);
    }
    if (invocations > MAX_WORKGROUP_INVOCATIONS && !p->dialect->is_vulkan) {
        glsl_error(p, qualifiers->loc, "this work group has %llu invocations; the limit is %d",
                   (unsigned long long)invocations, MAX_WORKGROUP_INVOCATIONS);
    }
}

/* One lane of gl_WorkGroupSize, which may be a specialisation constant. */
static glsl_expr *workgroup_extent(glsl_parser *p, unsigned axis, source_loc loc)
{
    const uint32_t *properties = p->unit->properties;
    glsl_expr *size = glsl_literal(p, IR_UINT, properties[IR_PROPERTY_LOCAL_SIZE_X + axis], loc);
    uint32_t id = properties[IR_PROPERTY_LOCAL_SIZE_X_ID + axis];
    if (id == 0)
        return size;

    glsl_variable **constant = &p->defaults.workgroup_constants[axis];
    if (!*constant) {
        *constant = glsl_new_variable(p, arena_printf(p->memory, "local_size_%c", 'x' + axis),
                                      size->type, IR_MODE_SPECIALIZATION, loc);
        (*constant)->is_const = true;
        (*constant)->is_specialized = true;
        (*constant)->value = &size->bits;
        ir_set_layout(&(*constant)->qualifiers, IR_LAYOUT_CONSTANT_ID, id - 1);
        VEC_PUSH(p->memory, &p->unit->globals, *constant);
    }
    return glsl_use_variable(p, *constant, loc);
}

glsl_expr *glsl_workgroup_size(glsl_parser *p, source_loc loc)
{
    if (p->unit->properties[IR_PROPERTY_LOCAL_SIZE_X] == 0)
        return glsl_error(p, loc, "gl_WorkGroupSize needs layout(local_size_x = ...) before it");

    glsl_expr *extents[WORKGROUP_AXES];
    for (unsigned axis = 0; axis < WORKGROUP_AXES; axis++)
        extents[axis] = workgroup_extent(p, axis, loc);
    return glsl_new_expr(p, EXPR_CONSTRUCT, ir_vector_type(IR_UINT, WORKGROUP_AXES), loc, extents,
                         WORKGROUP_AXES);
}

static void declare_stage_layout(glsl_parser *p, glsl_layout_id id, const glsl_layout *layout,
                                 ir_mode mode)
{
    static const uint8_t properties[LAYOUT_ID_COUNT] = {
        [LAYOUT_EARLY_FRAGMENT_TESTS] = IR_PROPERTY_EARLY_FRAGMENT_TESTS,
        [LAYOUT_POST_DEPTH_COVERAGE] = IR_PROPERTY_POST_DEPTH_COVERAGE,
        [LAYOUT_INTERLOCK] = IR_PROPERTY_INTERLOCK,
        [LAYOUT_DERIVATIVE_GROUP] = IR_PROPERTY_DERIVATIVE_GROUP,
        [LAYOUT_SPACING] = IR_PROPERTY_SPACING,
        [LAYOUT_CLOCKWISE] = IR_PROPERTY_IS_CLOCKWISE,
        [LAYOUT_POINT_MODE] = IR_PROPERTY_POINT_MODE,
        [LAYOUT_MAX_VERTICES] = IR_PROPERTY_OUTPUT_VERTICES,
        [LAYOUT_INVOCATIONS] = IR_PROPERTY_INVOCATIONS,
    };
    switch (id) {
    case LAYOUT_PRIMITIVE:
        declare_primitive(p, layout, mode);
        break;
    case LAYOUT_VERTICES:
        if (check_range(p, layout, 1, glsl_limit_value(GLSL_MaxPatchVertices)))
            set_vertex_count(p, IR_PROPERTY_OUTPUT_VERTICES, layout, mode);
        break;
    case LAYOUT_MAX_VERTICES:
        check_range(p, layout, 0, glsl_limit_value(GLSL_MaxGeometryOutputVertices));
        break;
    case LAYOUT_INVOCATIONS:
        check_range(p, layout, 1, MAX_GEOMETRY_INVOCATIONS);
        break;
    case LAYOUT_BLEND_EQUATIONS:
        p->unit->properties[IR_PROPERTY_BLEND_EQUATIONS] |= layout->value;
        break;
    default:
        break;
    }
    if (properties[id])
        glsl_set_property(p, properties[id], layout->value, layout->loc);
}

static void declare_interface_defaults(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                       ir_mode mode)
{
#define FEEDBACK (LAYOUT(XFB_BUFFER) | LAYOUT(XFB_STRIDE))
    /* For inputs, and for outputs. */
    static const uint64_t allowed[IR_STAGE_COUNT][2] = {
        [IR_STAGE_VERTEX] = {0, FEEDBACK},
        [IR_STAGE_TESS_CONTROL] = {0, FEEDBACK | LAYOUT(VERTICES)},
        [IR_STAGE_TESS_EVALUATION] = {LAYOUT(PRIMITIVE) | LAYOUT(SPACING) | LAYOUT(CLOCKWISE) |
                                          LAYOUT(POINT_MODE),
                                      FEEDBACK},
        [IR_STAGE_GEOMETRY] = {LAYOUT(PRIMITIVE) | LAYOUT(INVOCATIONS),
                               FEEDBACK | LAYOUT(PRIMITIVE) | LAYOUT(MAX_VERTICES) |
                                   LAYOUT(STREAM)},
        [IR_STAGE_FRAGMENT] = {LAYOUT(EARLY_FRAGMENT_TESTS) | LAYOUT(POST_DEPTH_COVERAGE) |
                                   LAYOUT(INTERLOCK),
                               LAYOUT(BLEND_EQUATIONS)},
        [IR_STAGE_COMPUTE] = {LAYOUT(ID_COUNT) - LAYOUT(LOCAL_SIZE_X), 0},
    };
    ir_stage stage = p->dialect->stage;
    const char *subject =
        arena_printf(p->memory, "the %s of a %s shader",
                     mode == IR_MODE_INPUT ? "inputs" : "outputs", ir_stage_name(stage));
    if (!glsl_allow_layouts(p, qualifiers, allowed[stage][mode == IR_MODE_OUTPUT], subject))
        return;

    for (uint64_t given = qualifiers->given_layouts; given; given &= given - 1)
        declare_stage_layout(p, lowest_bit(given), &qualifiers->layouts[lowest_bit(given)], mode);
    if (stage == IR_STAGE_COMPUTE)
        declare_workgroup(p, qualifiers);

    glsl_check_stream(p, qualifiers);
    p->defaults.stream = layout_or(qualifiers, LAYOUT_STREAM, p->defaults.stream);
    p->defaults.xfb_buffer = layout_or(qualifiers, LAYOUT_XFB_BUFFER, p->defaults.xfb_buffer);
    if (qualifiers->given_layouts & FEEDBACK) {
        glsl_declare_xfb_buffer(p, p->defaults.xfb_buffer,
                                find_layout(qualifiers, LAYOUT_XFB_STRIDE), qualifiers->loc);
    }
}

void glsl_declare_defaults(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    uint32_t words = qualifiers->words ^ WORD(LAYOUT);
    if (p->scope_depth > 0) {
        glsl_error(p, qualifiers->loc, "qualifiers alone can only stand outside functions");
    } else if (words == WORD(IN) || words == WORD(OUT)) {
        declare_interface_defaults(p, qualifiers,
                                   words == WORD(IN) ? IR_MODE_INPUT : IR_MODE_OUTPUT);
    } else if (words == WORD(UNIFORM) || words == WORD(BUFFER)) {
        bool is_buffer = words == WORD(BUFFER);
        uint32_t *flags = is_buffer ? &p->defaults.buffer_flags : &p->defaults.uniform_flags;
        glsl_allow_layouts(p, qualifiers, LAYOUT(PACKING) | LAYOUT(MATRIX_ORDER), "all blocks");
        *flags = glsl_apply_packing(p, qualifiers,
                                    is_buffer ? IR_MODE_BUFFER : IR_MODE_UNIFORM_BLOCK, *flags);
    } else {
        glsl_error(p, qualifiers->loc, "these qualifiers need a type and a name after them");
    }
}
