/* Storage qualifiers, and the rules for inputs and outputs (GLSL 4.60, sections 4.3 and 4.4). */
#include "front/glsl/parse/parser.h"

#define WIDE_BASES (BIT(IR_DOUBLE) | BIT(IR_INT64) | BIT(IR_UINT64))
#define INTEGER_BASES (2 * BIT(IR_UINT64) - BIT(IR_INT8))

static bool is_attribute(const glsl_parser *p, ir_mode mode)
{
    return mode == IR_MODE_INPUT && p->dialect->stage == IR_STAGE_VERTEX;
}

static bool is_fragment_output(const glsl_parser *p, ir_mode mode)
{
    return mode == IR_MODE_OUTPUT && p->dialect->stage == IR_STAGE_FRAGMENT;
}

static bool is_varying(const glsl_parser *p, ir_mode mode)
{
    return !is_attribute(p, mode) && !is_fragment_output(p, mode);
}

const char *glsl_mode_subject(const glsl_parser *p, ir_mode mode)
{
    static const char subjects[IR_MODE_COUNT][28] = {
        [IR_MODE_INPUT] = "an input",
        [IR_MODE_OUTPUT] = "an output",
        [IR_MODE_SYSTEM] = "a built-in input",
        [IR_MODE_UNIFORM] = "a uniform",
        [IR_MODE_UNIFORM_BLOCK] = "a uniform block",
        [IR_MODE_PUSH_CONSTANT] = "a block of push constants",
        [IR_MODE_SPECIALIZATION] = "a specialisation constant",
        [IR_MODE_BUFFER] = "a buffer",
        [IR_MODE_SHARED] = "a shared variable",
        [IR_MODE_GLOBAL] = "a global variable",
        [IR_MODE_LOCAL] = "a local variable",
    };
    if (is_attribute(p, mode))
        return "a vertex input";
    return is_fragment_output(p, mode) ? "a fragment output" : subjects[mode];
}

static ir_mode classic_mode(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    ir_stage stage = p->dialect->stage;
    if (qualifiers->words & WORD(ATTRIBUTE)) {
        if (stage != IR_STAGE_VERTEX)
            glsl_error(p, qualifiers->loc, "only a vertex shader has attributes");
        return IR_MODE_INPUT;
    }
    if (stage != IR_STAGE_VERTEX && stage != IR_STAGE_FRAGMENT)
        warning_at(p->ctx, qualifiers->loc,
                   "'varying' is taken as 'out'; a %s shader should say 'in' or 'out'",
                   ir_stage_name(stage));
    return stage == IR_STAGE_FRAGMENT && !(qualifiers->words & WORD(OUT)) ? IR_MODE_INPUT
                                                                          : IR_MODE_OUTPUT;
}

ir_mode glsl_global_mode(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    uint32_t words = qualifiers->words;
    bool is_compute = p->dialect->stage == IR_STAGE_COMPUTE;
    if (words & WORD(UNIFORM))
        return IR_MODE_UNIFORM;
    if (words & (WORD(ATTRIBUTE) | WORD(VARYING)))
        return classic_mode(p, qualifiers);
    if (words & WORD(BUFFER))
        return IR_MODE_BUFFER;
    if (words & WORD(SHARED)) {
        if (!is_compute)
            glsl_error(p, qualifiers->loc, "only a compute shader has shared variables");
        return IR_MODE_SHARED;
    }
    if (!(words & (WORD(IN) | WORD(OUT))))
        return IR_MODE_GLOBAL;

    glsl_needs(p, FEATURE_IN_OUT_GLOBALS, qualifiers->loc, NULL);
    if (is_compute)
        glsl_error(p, qualifiers->loc, "a compute shader cannot declare inputs or outputs");
    return words & WORD(IN) ? IR_MODE_INPUT : IR_MODE_OUTPUT;
}

bool glsl_may_be_invariant(const glsl_parser *p, ir_mode mode)
{
    if (mode == IR_MODE_OUTPUT)
        return is_varying(p, mode) || glsl_is_at_least(p->dialect, 130, 100);
    return (mode == IR_MODE_INPUT || mode == IR_MODE_SYSTEM) &&
           p->dialect->stage != IR_STAGE_VERTEX && !glsl_is_at_least(p->dialect, 0, 300);
}

uint32_t glsl_interface_words(const glsl_parser *p, ir_mode mode)
{
    ir_stage stage = p->dialect->stage;
    uint32_t words = WORD(LAYOUT) | PRECISION_WORDS | WORD(PRECISE);
    words |= mode == IR_MODE_INPUT ? WORD(IN) | WORD(NONUNIFORM) : WORD(OUT);
    if (glsl_may_be_invariant(p, mode))
        words |= WORD(INVARIANT);
    if (is_varying(p, mode))
        words |= INTERPOLATION_WORDS | WORD(CENTROID) | WORD(SAMPLE);
    if (stage == (mode == IR_MODE_INPUT ? IR_STAGE_TESS_EVALUATION : IR_STAGE_TESS_CONTROL))
        words |= WORD(PATCH);
    if (stage == IR_STAGE_FRAGMENT && mode == IR_MODE_INPUT)
        words |= WORD(PER_VERTEX);
    return words;
}

uint64_t glsl_interface_layouts(const glsl_parser *p, ir_mode mode)
{
    uint64_t layouts = LAYOUT(LOCATION) | LAYOUT(COMPONENT);
    if (mode == IR_MODE_INPUT)
        return layouts;
    if (is_fragment_output(p, mode))
        return layouts | LAYOUT(INDEX);
    return layouts | XFB_LAYOUTS | (p->dialect->stage == IR_STAGE_GEOMETRY ? LAYOUT(STREAM) : 0);
}

/* Each of these three gives what a type holds and may not, or null. */
static const char *attribute_fault(glsl_parser *p, const ir_type *type, uint32_t bases,
                                   source_loc loc)
{
    if (bases & BIT(IR_STRUCT))
        return "a structure";
    if (type->base == IR_ARRAY)
        glsl_needs(p, FEATURE_ARRAY_ATTRIBUTES, loc, NULL);
    if (bases & BIT(IR_DOUBLE))
        glsl_needs(p, FEATURE_DOUBLE_ATTRIBUTES, loc, NULL);
    return NULL;
}

static const char *fragment_output_fault(const glsl_parser *p, const ir_type *type, uint32_t bases)
{
    if (bases & BIT(IR_STRUCT))
        return "a structure";
    if (bases & WIDE_BASES)
        return "64 bits wide";
    if (p->dialect->is_es && type->base == IR_ARRAY && type->element->base == IR_ARRAY)
        return "an array of arrays";
    return ir_type_is_matrix(ir_type_without_arrays(type)) ? "a matrix" : NULL;
}

static const char *es_varying_fault(const ir_type *type)
{
    if (type->base == IR_ARRAY && !ir_type_is_numeric(type->element))
        return "an array of arrays or structures";
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        if (!ir_type_is_numeric(type->members[i].type))
            return "a structure that holds an array or another structure";
    }
    return NULL;
}

void glsl_check_interface_type(glsl_parser *p, const glsl_declarator *declarator, ir_mode mode,
                               uint32_t flags)
{
    const ir_type *type = declarator->type;
    source_loc loc = declarator->loc;
    ir_stage stage = p->dialect->stage;
    uint32_t bases = glsl_type_bases(p, type);
    const char *fault = NULL;
    if (bases & BIT(IR_BOOL))
        fault = "a bool, or hold one";
    else if (bases & (BIT(IR_INT8) | BIT(IR_UINT8)))
        fault = "8 bits wide";
    else if (is_attribute(p, mode))
        fault = attribute_fault(p, type, bases, loc);
    else if (is_fragment_output(p, mode))
        fault = fragment_output_fault(p, type, bases);
    else if (bases & BIT(IR_STRUCT) && !glsl_needs(p, FEATURE_STRUCT_VARYINGS, loc, NULL))
        return;
    else if (p->dialect->is_es && (stage == IR_STAGE_VERTEX || stage == IR_STAGE_FRAGMENT))
        fault = es_varying_fault(type);
    if (fault) {
        glsl_error(p, loc, "%s cannot be %s", glsl_mode_subject(p, mode), fault);
        return;
    }

    if (bases & INTEGER_BASES && !glsl_needs(p, FEATURE_INTEGER_INTERFACES, loc, NULL))
        return;
    bool is_interpolated =
        is_varying(p, mode) && (stage == IR_STAGE_FRAGMENT || p->dialect->version == 300);
    if (is_interpolated && bases & (INTEGER_BASES | BIT(IR_DOUBLE)) &&
        !(flags & (IR_FLAT | IR_PER_VERTEX))) {
        glsl_error(p, loc, "'%s' must be 'flat', since %s cannot be interpolated",
                   spelling(p, declarator->name), bases & INTEGER_BASES ? "integers" : "doubles");
    }
}

static void check_component(glsl_parser *p, const glsl_layout *component, const ir_type *type)
{
    type = ir_type_without_arrays(type);
    unsigned width = BIT(type->base) & WIDE_BASES ? 2 : 1;
    if (!ir_type_is_value(type)) {
        glsl_error(p, component->loc, "'component' is only for scalars and vectors");
    } else if (component->value >= IR_MAX_LANES ||
               component->value + width * type->lanes > IR_MAX_LANES) {
        glsl_error(p, component->loc, "a '%s' at component %u does not fit in its location",
                   type->name, component->value);
    } else if (component->value % width != 0) {
        glsl_error(p, component->loc, "a '%s' must start at component 0 or 2", type->name);
    }
}

static void check_feedback(glsl_parser *p, const glsl_qualifiers *qualifiers, const ir_type *type,
                           ir_qualifiers *result)
{
    const glsl_layout *offset = find_layout(qualifiers, LAYOUT_XFB_OFFSET);
    const glsl_layout *stride = find_layout(qualifiers, LAYOUT_XFB_STRIDE);
    if (!ir_has_layout(result, IR_LAYOUT_XFB_BUFFER))
        ir_set_layout(result, IR_LAYOUT_XFB_BUFFER, p->defaults.xfb_buffer);
    glsl_declare_xfb_buffer(p, result->layouts[IR_LAYOUT_XFB_BUFFER], stride, qualifiers->loc);
    if (!offset)
        return;

    uint32_t alignment = glsl_type_bases(p, type) & WIDE_BASES ? 8 : 4;
    if (offset->value % alignment != 0)
        glsl_error(p, offset->loc, "this 'xfb_offset' must be a multiple of %u", alignment);
    if (glsl_has_unsized(type))
        glsl_error(p, offset->loc, "an array with an 'xfb_offset' needs a size");
}

static void check_output_index(glsl_parser *p, const glsl_layout *index, bool has_location)
{
    if (!has_feature(p, FEATURE_OUTPUT_INDEX) && glsl_is_at_least(p->dialect, 130, 0)) {
        warning_at(p->ctx, index->loc, "'index' %s",
                   glsl_feature_advice(p->dialect, FEATURE_OUTPUT_INDEX));
    } else {
        glsl_needs(p, FEATURE_OUTPUT_INDEX, index->loc, NULL);
    }
    if (!has_location)
        glsl_error(p, index->loc, "'index' needs a location beside it");
    else if (index->value > 1)
        glsl_error(p, index->loc, "'index' must be 0 or 1");
}

void glsl_check_interface_layout(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                 const ir_type *type, ir_mode mode, ir_qualifiers *result)
{
    if (mode == IR_MODE_OUTPUT && p->defaults.stream > 0 &&
        !ir_has_layout(result, IR_LAYOUT_STREAM))
        ir_set_layout(result, IR_LAYOUT_STREAM, p->defaults.stream);
    if (!qualifiers->given_layouts)
        return;

    const glsl_layout *location = find_layout(qualifiers, LAYOUT_LOCATION);
    const glsl_layout *component = find_layout(qualifiers, LAYOUT_COMPONENT);
    const glsl_layout *index = find_layout(qualifiers, LAYOUT_INDEX);
    if (location) {
        glsl_needs(p, is_varying(p, mode) ? FEATURE_VARYING_LOCATIONS : FEATURE_ATTRIBUTE_LOCATIONS,
                   location->loc, NULL);
    }
    if (component)
        check_component(p, component, type);
    if (index)
        check_output_index(p, index, location != NULL);
    glsl_check_stream(p, qualifiers);
    if (qualifiers->given_layouts & XFB_LAYOUTS)
        check_feedback(p, qualifiers, type, result);
}

void glsl_check_interface(glsl_parser *p, const glsl_declarator *declarator,
                          glsl_variable *variable)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    ir_mode mode = variable->mode;
    const char *subject = glsl_mode_subject(p, mode);
    uint32_t classic = qualifiers->words & (WORD(ATTRIBUTE) | WORD(VARYING));
    uint32_t words = glsl_interface_words(p, mode) | classic;
    if (!glsl_allow_words(p, qualifiers, words, subject) ||
        !glsl_allow_layouts(p, qualifiers, glsl_interface_layouts(p, mode), subject))
        return;

    if (classic && !glsl_has_extension(p->dialect, GLSL_EXT_gpu_shader4)) {
        glsl_allow_words(p, qualifiers, ~(INTERPOLATION_WORDS | WORD(SAMPLE) | WORD(LAYOUT)),
                         "'attribute' or 'varying'; use 'in' or 'out'");
    }
    const glsl_layout *component = find_layout(qualifiers, LAYOUT_COMPONENT);
    if (component && !find_layout(qualifiers, LAYOUT_LOCATION))
        glsl_error(p, component->loc, "'component' needs a location beside it");

    glsl_check_interface_type(p, declarator, mode, variable->qualifiers.flags);
    glsl_check_interface_layout(p, qualifiers, variable->type, mode, &variable->qualifiers);
    if (glsl_is_arrayed(p->dialect->stage, mode, variable->qualifiers.flags))
        glsl_size_arrayed(p, variable, variable->loc);
}
