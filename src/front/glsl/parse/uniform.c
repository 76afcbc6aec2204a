/* Uniforms outside blocks: values, samplers, images and atomic counters (GLSL 4.60, 4.4.3-7). */
#include "front/glsl/parse/parser.h"

enum {
    COUNTER_BYTES = 4,
    MAX_UNIFORM_BLOCK_BINDINGS = 84,
    MAX_STORAGE_BLOCK_BINDINGS = 96,
};

static uint32_t element_count(const ir_type *type)
{
    uint64_t count = 1;
    for (; type->base == IR_ARRAY; type = type->element)
        count = MIN(count * MAX(type->length, 1U), UINT32_MAX);
    return (uint32_t)count;
}

static uint32_t binding_count(const glsl_qualifiers *qualifiers, ir_base base)
{
    if (base == IR_STRUCT)
        return qualifiers->words & WORD(BUFFER) ? MAX_STORAGE_BLOCK_BINDINGS
                                                : MAX_UNIFORM_BLOCK_BINDINGS;
    glsl_limit limit = GLSL_MaxCombinedTextureImageUnits;
    if (base == IR_IMAGE)
        limit = GLSL_MaxImageUnits;
    else if (base == IR_ATOMIC_COUNTER)
        limit = GLSL_MaxAtomicCounterBindings;
    return (uint32_t)glsl_limit_value(limit);
}

void glsl_check_binding(glsl_parser *p, const glsl_qualifiers *qualifiers, const ir_type *type)
{
    const glsl_layout *binding = find_layout(qualifiers, LAYOUT_BINDING);
    if (!binding || p->dialect->is_vulkan)
        return;

    ir_base base = ir_type_without_arrays(type)->base;
    if (base != IR_ATOMIC_COUNTER && !(qualifiers->words & WORD(BUFFER)))
        glsl_needs(p, FEATURE_BINDINGS, binding->loc, NULL);

    /* The counters of an array share one buffer. */
    uint64_t last = binding->value + (base == IR_ATOMIC_COUNTER ? 0ULL : element_count(type) - 1);
    uint32_t count = binding_count(qualifiers, base);
    if (last >= count) {
        glsl_error(p, binding->loc, "this needs binding %llu, but there are only %u of its kind",
                   (unsigned long long)last, count);
    }
}

void glsl_check_memory_words(glsl_parser *p, const glsl_declarator *declarator)
{
    if (!(declarator->qualifiers->words & MEMORY_WORDS))
        return;
    ir_base base = ir_type_without_arrays(declarator->type)->base;
    if (base != IR_IMAGE && base != IR_POINTER)
        glsl_allow_words(p, declarator->qualifiers, ~MEMORY_WORDS,
                         "anything but an image or buffer");
}

static void check_image(glsl_parser *p, const glsl_declarator *declarator, const ir_type *image)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    const glsl_layout *format = find_layout(qualifiers, LAYOUT_FORMAT);
    bool is_es = p->dialect->is_es;
    if (image->shape.dimension == IR_DIM_SUBPASS) {
        if (!find_layout(qualifiers, LAYOUT_ATTACHMENT))
            glsl_error(p, declarator->loc, "a subpass input needs an 'input_attachment_index'");
    } else if (!format) {
        if (is_es)
            glsl_error(p, declarator->loc, "an image needs a format, such as layout(rgba8)");
        else if (!(qualifiers->words & WORD(WRITEONLY)))
            glsl_needs(p, FEATURE_FORMATLESS_LOADS, declarator->loc, NULL);
    } else if (glsl_format_base(format->value) != image->shape.texel) {
        glsl_error(p, format->loc, "the format '%s' does not suit '%s'", format->word, image->name);
    } else if (is_es && strncmp(format->word, "r32", strlen("r32")) != 0 &&
               !(qualifiers->words & (WORD(READONLY) | WORD(WRITEONLY)))) {
        glsl_error(p, format->loc,
                   "in GLSL ES, an image of format '%s' must be 'readonly' or "
                   "'writeonly'",
                   format->word);
    }
}

/* Where the next counter of a binding goes. */
static uint32_t *next_counter_offset(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    uint32_t binding = layout_or(qualifiers, LAYOUT_BINDING, 0);
    uint32_t *next = map_insert(p->memory, &p->defaults.counter_offsets, binding);
    *next = layout_or(qualifiers, LAYOUT_OFFSET, *next == MAP_ABSENT ? 0 : *next);
    if (!find_layout(qualifiers, LAYOUT_BINDING))
        glsl_error(p, qualifiers->loc, "an atomic counter needs a binding");
    else if (*next % COUNTER_BYTES != 0)
        glsl_error(p, qualifiers->loc, "a counter's offset must be a multiple of %d",
                   COUNTER_BYTES);
    return next;
}

void glsl_set_counter_offset(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    glsl_check_binding(p, qualifiers, &ir_atomic_counter_type);
    if (qualifiers->given_layouts)
        next_counter_offset(p, qualifiers);
}

static void place_counter(glsl_parser *p, const glsl_qualifiers *qualifiers, glsl_variable *counter)
{
    uint32_t *next = next_counter_offset(p, qualifiers);
    ir_set_layout(&counter->qualifiers, IR_LAYOUT_OFFSET, *next);
    *next = (uint32_t)MIN(*next + (uint64_t)COUNTER_BYTES * element_count(counter->type),
                          (uint64_t)INT32_MAX + 1);
}

static uint64_t allowed_layouts(const ir_type *element)
{
    if (element->base == IR_ATOMIC_COUNTER)
        return LAYOUT(BINDING) | LAYOUT(OFFSET);
    if (!ir_type_is_opaque(element))
        return LAYOUT(LOCATION);

    uint64_t layouts = LAYOUT(LOCATION) | LAYOUT(BINDING) | LAYOUT(SET);
    if (element->base == IR_IMAGE)
        layouts |= element->shape.dimension == IR_DIM_SUBPASS ? LAYOUT(ATTACHMENT) : LAYOUT(FORMAT);
    return layouts;
}

void glsl_check_uniform(glsl_parser *p, const glsl_declarator *declarator, glsl_variable *variable)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    const ir_type *element = ir_type_without_arrays(variable->type);
    glsl_allow_words(p, qualifiers,
                     WORD(UNIFORM) | WORD(LAYOUT) | PRECISION_WORDS | WORD(PRECISE) | MEMORY_WORDS |
                         WORD(SUBROUTINE),
                     "a uniform");
    glsl_check_memory_words(p, declarator);
    if (!glsl_allow_layouts(p, qualifiers, allowed_layouts(element), "a uniform of this type"))
        return;

    p->uses_vulkan |= element->base == IR_TEXTURE || element->base == IR_SAMPLER_STATE;
    if (p->dialect->is_vulkan && element->base == IR_ATOMIC_COUNTER) {
        glsl_error(p, declarator->loc, "Vulkan has no atomic counters; use a buffer");
        return;
    }
    if (p->dialect->is_vulkan && glsl_type_bases(p, element) & low_bits(IR_NUMERIC_BASE_COUNT)) {
        glsl_error(p, declarator->loc,
                   "in Vulkan, '%s' must be a member of a block, such as 'layout(binding = 0) "
                   "uniform Data { ... };'",
                   variable->name);
        return;
    }

    const glsl_layout *location = find_layout(qualifiers, LAYOUT_LOCATION);
    if (location)
        glsl_needs(p, FEATURE_UNIFORM_LOCATIONS, location->loc, NULL);
    glsl_check_binding(p, qualifiers, variable->type);
    if (element->base == IR_IMAGE)
        check_image(p, declarator, element);
    else if (element->base == IR_ATOMIC_COUNTER)
        place_counter(p, qualifiers, variable);
    else if (element->holds_opaque && glsl_type_bases(p, element) & BIT(IR_ATOMIC_COUNTER))
        glsl_error(p, declarator->loc, "a structure cannot hold an atomic counter");
}
