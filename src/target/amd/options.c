/* The options of the AMD target, by name. */
#include "target/amd/options.h"

#include "base/words.h"

enum {
    MAX_DESCRIPTORS = 1 << 20, /* in one binding */
    MAX_PUSH_CONSTANT_BYTES = 4096,
    MIN_VGPRS = 24, /* with fewer, LLVM may find no room for an instruction's own operands */
};

const char *amd_descriptor_type_name(amd_descriptor_type type)
{
    static const char names[][24] = {
        "sampler",
        "combined_image_sampler",
        "sampled_image",
        "storage_image",
        "uniform_texel_buffer",
        "storage_texel_buffer",
        "uniform_buffer",
        "storage_buffer",
        "uniform_buffer_dynamic",
        "storage_buffer_dynamic",
        "input_attachment",
    };
    return names[type];
}

static amd_descriptor_type choose_descriptor_type(context *ctx, text_part given)
{
    buffer choices = {.memory = &ctx->memory};
    for (amd_descriptor_type type = 0; type <= AMD_INPUT_ATTACHMENT; type++)
        buffer_printf(&choices, "%s%s", type > 0 ? " " : "", amd_descriptor_type_name(type));
    return (amd_descriptor_type)choose_word(ctx, "descriptor type", given, buffer_string(&choices));
}

static amd_options *own(context *ctx, target_options *options)
{
    if (!options->amd)
        options->amd = ARENA_NEW(&ctx->memory, amd_options);
    return options->amd;
}

static uint32_t number(context *ctx, const char *what, text_part given, uint32_t maximum)
{
    return (uint32_t)word_number(ctx, what, given, maximum);
}

static void add_binding(context *ctx, target_options *options, const char *value)
{
    text_part rest = whole_word(value);
    amd_binding binding = {.count = 1, .stages = ir_lane_mask(IR_STAGE_COUNT)};
    binding.set = number(ctx, "set", take_part(&rest, '.'), AMD_MAX_SETS - 1);
    binding.binding = number(ctx, "binding", take_part(&rest, '='), UINT32_MAX);
    binding.type = choose_descriptor_type(ctx, take_part(&rest, ','));
    if (rest.start)
        binding.count = number(ctx, "count", take_part(&rest, ','), MAX_DESCRIPTORS);
    if (rest.start)
        binding.stages = 0;
    while (rest.start)
        binding.stages |=
            BIT(choose_word(ctx, "stage", take_part(&rest, '+'), "vert tesc tese geom frag comp"));

    own(ctx, options)->has_layout = true;
    VEC_PUSH(&ctx->memory, &options->amd->layout.bindings, binding);
}

static void set_push_constants(context *ctx, target_options *options, const char *value)
{
    own(ctx, options)->has_layout = true;
    options->amd->layout.push_constant_bytes =
        number(ctx, "size", whole_word(value), MAX_PUSH_CONSTANT_BYTES);
}

static void set_col_format(context *ctx, target_options *options, const char *value)
{
    amd_options *amd = own(ctx, options);
    amd->has_col_format = true;
    amd->col_format = number(ctx, "col_format", whole_word(value), UINT32_MAX);
    for (uint32_t rest = amd->col_format; rest; rest >>= 4) {
        if ((rest & 15) > AMD_COLOR_32_ABGR)
            fail_at(ctx, NO_LOC,
                    "col_format has the format %u; each is a hexadecimal digit up to 9", rest & 15);
    }
}

static void set_instance_rate(context *ctx, target_options *options, const char *value)
{
    own(ctx, options)->instance_rate_inputs = number(ctx, "mask", whole_word(value), UINT32_MAX);
}

static void set_is_int8(context *ctx, target_options *options, const char *value)
{
    own(ctx, options)->is_int8 =
        number(ctx, "mask", whole_word(value), ir_lane_mask(AMD_MAX_COLORS));
}

static void set_patch_points(context *ctx, target_options *options, const char *value)
{
    own(ctx, options)->patch_points = number(ctx, "count", whole_word(value), AMD_MAX_PATCH_POINTS);
}

static void set_max_vgprs(context *ctx, target_options *options, const char *value)
{
    own(ctx, options)->max_vgprs = number(ctx, "count", whole_word(value), 256);
    if (options->amd->max_vgprs < MIN_VGPRS)
        fail_at(ctx, NO_LOC, "the most VGPRs must be %d or more", MIN_VGPRS);
}

#define SWITCH(member)                                                                             \
    static void set_##member(context *ctx, target_options *options, const char *value)             \
    {                                                                                              \
        (void)value;                                                                               \
        own(ctx, options)->member = true;                                                          \
    }

SWITCH(as_es)
SWITCH(unsafe_math)
SWITCH(lacks_spill)
SWITCH(wave32)
SWITCH(writes_bare_code)

const target_option amd_target_options[] = {
    {"binding", "SET.N=TYPE[,COUNT[,STAGE+STAGE]]", "add a binding to the pipeline layout",
     add_binding},
    {"push-constants", "BYTES", "the size of the layout's push constants", set_push_constants},
    {"instance-rate-inputs", "MASK", "the attribute locations that step by instance",
     set_instance_rate},
    {"as-es", NULL, "a geometry shader follows, and is compiled apart", set_as_es},
    {"col-format", "0xDIGITS", "the export format of each colour, the first lowest",
     set_col_format},
    {"is-int8", "MASK", "the colours that have 8-bit integer channels", set_is_int8},
    {"patch-points", "N", "the control points of an input patch (3)", set_patch_points},
    {"unsafe-math", NULL, "assume no NaN or infinity, and allow approximation", set_unsafe_math},
    {"no-spill", NULL, "the driver supplies no scratch memory", set_lacks_spill},
    {"wave32", NULL, "waves of 32 lanes, from GFX10", set_wave32},
    {"max-vgprs", "N", "use no more vector registers than this", set_max_vgprs},
    {"bare-code", NULL, "write the code alone, not an ELF object", set_writes_bare_code},
    {0},
};
