#include "cli/pipeline_state.h"

#include "target/amd/amd.h"

#include <ctype.h>
#include <stdlib.h>

static json_int_t number_of(const json_t *record, const char *key)
{
    return json_integer_value(json_object_get(record, key));
}

static void read_binding(context *ctx, size_t set, const json_t *binding, recipe *result)
{
    buffer stages = {.memory = &ctx->memory};
    const json_t *list = json_object_get(binding, "stages");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *stage = json_string_value(json_array_get(list, i));
        buffer_printf(&stages, "%c%s", i == 0 ? ',' : '+', stage ? stage : "");
    }
    recipe_add_option(ctx, result, "binding", "%zu.%lld=%s,%lld%s", set,
                      number_of(binding, "binding"), json_text_of(binding, "type"),
                      number_of(binding, "count"), buffer_string(&stages));
}

static void read_layout(context *ctx, const json_t *record, recipe *result)
{
    const json_t *sets = json_object_get(record, "sets");
    const json_t *ranges = json_object_get(record, "push_constants");
    if (!sets && !ranges)
        return;
    for (size_t set = 0; set < json_array_size(sets); set++) {
        const json_t *bindings = json_array_get(sets, set);
        for (size_t i = 0; i < json_array_size(bindings); i++)
            read_binding(ctx, set, json_array_get(bindings, i), result);
    }

    uint64_t end = 0;
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        const json_t *range = json_array_get(ranges, i);
        end = MAX(end, (uint64_t)number_of(range, "offset") + (uint64_t)number_of(range, "size"));
    }
    recipe_add_option(ctx, result, "push-constants", "%llu", (unsigned long long)end);
}

static uint32_t instance_rate_inputs(const json_t *record)
{
    const json_t *bindings = json_object_get(record, "vertex_bindings");
    const json_t *attributes = json_object_get(record, "vertex_attributes");
    uint32_t mask = 0;
    for (size_t i = 0; i < MIN(json_array_size(attributes), AMD_MAX_LOCATIONS); i++) {
        const json_t *attribute = json_array_get(attributes, i);
        uint64_t location = (uint64_t)number_of(attribute, "location");
        for (size_t k = 0; location < AMD_MAX_LOCATIONS && k < json_array_size(bindings); k++) {
            const json_t *binding = json_array_get(bindings, k);
            if (number_of(binding, "binding") == number_of(attribute, "binding") &&
                strcmp(json_text_of(binding, "rate"), "instance") == 0)
                mask |= BIT(location);
        }
    }
    return mask;
}

/* What a name such as R16G16_SFLOAT says. */
typedef struct attachment_format {
    unsigned channels;
    unsigned long widest_bits;
    const char *numbers;
} attachment_format;

static attachment_format parse_format(const char *name)
{
    attachment_format format = {0};
    while (isupper((unsigned char)*name)) {
        char *end;
        unsigned long bits = strtoul(name + 1, &end, 10);
        format.widest_bits = MAX(format.widest_bits, bits);
        format.channels++;
        name = end;
    }
    format.numbers = name;
    return format;
}

/* An equation is the source's factor, the destination's, and an operation. */
static bool equation_has_factor(const json_t *equation, const char *part)
{
    for (size_t i = 0; i < 2; i++) {
        const char *factor = json_string_value(json_array_get(equation, i));
        if (factor && strstr(factor, part))
            return true;
    }
    return false;
}

static bool has_factor(const json_t *blend, const char *part)
{
    return equation_has_factor(json_object_get(blend, "color"), part) ||
           equation_has_factor(json_object_get(blend, "alpha"), part);
}

/* The narrowest export that loses nothing of the attachment's format. */
static amd_color_format export_format(attachment_format format, bool is_blended, bool needs_alpha)
{
    bool is_normalized = strstr(format.numbers, "NORM");
    if (format.widest_bits > 16 || (format.widest_bits == 16 && is_normalized && is_blended)) {
        if (format.channels == 1)
            return needs_alpha ? AMD_COLOR_32_AR : AMD_COLOR_32_R;
        return format.channels == 2 && !needs_alpha ? AMD_COLOR_32_GR : AMD_COLOR_32_ABGR;
    }
    if (strstr(format.numbers, "INT"))
        return strstr(format.numbers, "UINT") ? AMD_COLOR_UINT16_ABGR : AMD_COLOR_SINT16_ABGR;
    if (format.widest_bits == 16 && is_normalized)
        return strstr(format.numbers, "UNORM") ? AMD_COLOR_UNORM16_ABGR : AMD_COLOR_SNORM16_ABGR;
    return AMD_COLOR_FP16_ABGR;
}

static void read_colors(context *ctx, const json_t *record, recipe *result)
{
    const json_t *colors = json_object_get(record, "colors");
    bool covers_by_alpha = json_is_true(json_object_get(record, "alpha_to_coverage"));
    uint32_t formats = 0;
    uint32_t is_int8 = 0;
    for (unsigned i = 0; i < MIN(json_array_size(colors), AMD_MAX_COLORS); i++) {
        const json_t *color = json_array_get(colors, i);
        const json_t *blend = json_object_get(color, "blend");
        attachment_format format = parse_format(json_text_of(color, "format"));
        bool needs_alpha = has_factor(blend, "src_alpha") || (i == 0 && covers_by_alpha);
        bool is_masked =
            json_object_get(color, "write_mask") && number_of(color, "write_mask") == 0;
        if (is_masked || format.widest_bits == 0)
            continue;
        formats |= (uint32_t)export_format(format, blend != NULL, needs_alpha) << 4 * i;
        is_int8 |= format.widest_bits == 8 && strstr(format.numbers, "INT") ? BIT(i) : 0;
        if (i == 0 && has_factor(blend, "src1"))
            formats |= formats << 4;
    }
    if (covers_by_alpha && (formats & 15) == AMD_COLOR_ZERO)
        formats |= AMD_COLOR_32_AR;
    if (colors) {
        recipe_add_option(ctx, result, "col-format", "0x%x", formats);
        recipe_add_option(ctx, result, "is-int8", "%u", is_int8);
    }
}

void read_pipeline_state(context *ctx, const json_t *record, recipe *result)
{
    read_layout(ctx, record, result);
    read_colors(ctx, record, result);
    recipe_add_option(ctx, result, "instance-rate-inputs", "%u", instance_rate_inputs(record));
    if (json_object_get(record, "patch_points"))
        recipe_add_option(ctx, result, "patch-points", "%lld", number_of(record, "patch_points"));
}
