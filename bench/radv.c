#include "radv.h"

#include "cli/json.h"
#include "measure.h"

#include <stdlib.h>
#include <vulkan/vulkan.h>

struct radv {
    VkDevice device;
};

radv *radv_start(arena *memory, bool uses_llvm)
{
    setenv("RADV_FORCE_FAMILY", "polaris10", 1);
    setenv("RADV_DEBUG", uses_llvm ? "llvm,nocache" : "nocache", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);

    VkInstance instance;
    VkPhysicalDevice chips[8];
    uint32_t count = COUNT_OF(chips);
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    if (vkCreateInstance(&instance_info, NULL, &instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &count, chips) < 0)
        return NULL;

    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(chips[i], &properties);
        VkDeviceCreateInfo device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
        radv *peer = ARENA_NEW(memory, radv);
        if (strstr(properties.deviceName, "POLARIS10") &&
            vkCreateDevice(chips[i], &device_info, NULL, &peer->device) == VK_SUCCESS)
            return peer;
    }
    return NULL;
}

typedef struct named_value {
    const char *name;
    int value;
} named_value;

#define FORMAT(name)                                                                               \
    {                                                                                              \
#name, VK_FORMAT_##name                                                                    \
    }

/* The enumerants that the corpus uses. No two share a name. */
static const named_value enumerants[] = {
    FORMAT(R8_UNORM),
    FORMAT(R8G8B8A8_UNORM),
    FORMAT(B8G8R8A8_UNORM),
    FORMAT(R16G16_SFLOAT),
    FORMAT(R16G16B16A16_SFLOAT),
    FORMAT(R32_SINT),
    FORMAT(R32_SFLOAT),
    FORMAT(R32G32_SFLOAT),
    FORMAT(R32G32B32_SFLOAT),
    FORMAT(R32G32B32A32_SINT),
    FORMAT(R32G32B32A32_SFLOAT),
    FORMAT(D16_UNORM),
    FORMAT(D32_SFLOAT_S8_UINT),
    {"vert", VK_SHADER_STAGE_VERTEX_BIT},
    {"tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
    {"tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
    {"geom", VK_SHADER_STAGE_GEOMETRY_BIT},
    {"frag", VK_SHADER_STAGE_FRAGMENT_BIT},
    {"comp", VK_SHADER_STAGE_COMPUTE_BIT},
    {"sampler", VK_DESCRIPTOR_TYPE_SAMPLER},
    {"combined_image_sampler", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
    {"sampled_image", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
    {"storage_image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
    {"uniform_buffer", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
    {"storage_buffer", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
    {"uniform_buffer_dynamic", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
    {"input_attachment", VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
    {"vertex", VK_VERTEX_INPUT_RATE_VERTEX},
    {"instance", VK_VERTEX_INPUT_RATE_INSTANCE},
    {"point_list", VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
    {"triangle_list", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
    {"triangle_strip", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
    {"patch_list", VK_PRIMITIVE_TOPOLOGY_PATCH_LIST},
    {"add", VK_BLEND_OP_ADD},
    {"zero", VK_BLEND_FACTOR_ZERO},
    {"one", VK_BLEND_FACTOR_ONE},
    {"src_color", VK_BLEND_FACTOR_SRC_COLOR},
    {"one_minus_src_color", VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR},
    {"src_alpha", VK_BLEND_FACTOR_SRC_ALPHA},
    {"one_minus_src_alpha", VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
    {"dst_alpha", VK_BLEND_FACTOR_DST_ALPHA},
};

/* Objects other than the pipeline are small, and last until the process ends. */
typedef struct creation {
    context *ctx;
    VkDevice device;
    const json_t *record;
} creation;

static uint32_t enumerant(const creation *c, const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(enumerants); i++) {
        if (strcmp(enumerants[i].name, name) == 0)
            return (uint32_t)enumerants[i].value;
    }
    fail_at(c->ctx, NO_LOC, "the benchmark does not know the Vulkan name '%s'", name ? name : "");
}

static uint32_t enumerant_at(const creation *c, const json_t *list, size_t index)
{
    return enumerant(c, json_string_value(json_array_get(list, index)));
}

static uint32_t number_of(const json_t *record, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(record, key));
}

static uint32_t count_of(const json_t *record, const char *key)
{
    return (uint32_t)json_array_size(json_object_get(record, key));
}

static const json_t *item_of(const json_t *record, const char *key, size_t index)
{
    return json_array_get(json_object_get(record, key), index);
}

static VkShaderStageFlags stage_flags(const creation *c, const json_t *record)
{
    VkShaderStageFlags flags = 0;
    for (uint32_t i = 0; i < count_of(record, "stages"); i++)
        flags |= enumerant_at(c, json_object_get(record, "stages"), i);
    return flags;
}

static VkDescriptorSetLayout create_set_layout(const creation *c, const json_t *list)
{
    uint32_t count = (uint32_t)json_array_size(list);
    VkDescriptorSetLayoutBinding *bindings =
        ARENA_ARRAY(&c->ctx->memory, VkDescriptorSetLayoutBinding, count);
    for (uint32_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(list, i);
        bindings[i] = (VkDescriptorSetLayoutBinding){
            number_of(item, "binding"), enumerant(c, json_text_of(item, "type")),
            number_of(item, "count"), stage_flags(c, item), NULL};
    }
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            NULL, 0, count, bindings};
    vkCreateDescriptorSetLayout(c->device, &info, NULL, &layout);
    return layout;
}

static VkPipelineLayout create_layout(const creation *c)
{
    uint32_t set_count = count_of(c->record, "sets");
    uint32_t range_count = count_of(c->record, "push_constants");
    VkDescriptorSetLayout *sets = ARENA_ARRAY(&c->ctx->memory, VkDescriptorSetLayout, set_count);
    VkPushConstantRange *ranges = ARENA_ARRAY(&c->ctx->memory, VkPushConstantRange, range_count);
    for (uint32_t i = 0; i < set_count; i++)
        sets[i] = create_set_layout(c, item_of(c->record, "sets", i));
    for (uint32_t i = 0; i < range_count; i++) {
        const json_t *item = item_of(c->record, "push_constants", i);
        ranges[i] = (VkPushConstantRange){stage_flags(c, item), number_of(item, "offset"),
                                          number_of(item, "size")};
    }
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       NULL,
                                       0,
                                       set_count,
                                       sets,
                                       range_count,
                                       ranges};
    vkCreatePipelineLayout(c->device, &info, NULL, &layout);
    return layout;
}

static VkPipelineShaderStageCreateInfo create_stage(const creation *c, const char *folder,
                                                    const char *name, const json_t *stage)
{
    arena *memory = &c->ctx->memory;
    buffer code =
        read_file(c->ctx, arena_printf(memory, "%s/%s", folder, json_text_of(stage, "file")));
    VkShaderModuleCreateInfo module_info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                            code.bytes.count,
                                            arena_copy(memory, code.bytes.items, code.bytes.count)};
    uint32_t count = count_of(stage, "spec");
    VkSpecializationMapEntry *entries = ARENA_ARRAY(memory, VkSpecializationMapEntry, count);
    uint32_t *values = ARENA_ARRAY(memory, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        entries[i] =
            (VkSpecializationMapEntry){number_of(item_of(stage, "spec", i), "id"), 4 * i, 4};
        values[i] = number_of(item_of(stage, "spec", i), "bits");
    }
    VkSpecializationInfo constants = {count, entries, 4 * count, values};
    VkPipelineShaderStageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = enumerant(c, name),
        .pName = json_text_of(stage, "entry"),
        .pSpecializationInfo = arena_copy(memory, &constants, sizeof constants)};
    vkCreateShaderModule(c->device, &module_info, NULL, &info.module);
    return info;
}

/* Polaris has at most 8 samples. */
static uint32_t samples_of(const creation *c)
{
    return MIN(number_of(c->record, "samples"), 8);
}

static VkRenderPass create_render_pass(const creation *c)
{
    uint32_t colors = count_of(c->record, "colors");
    uint32_t inputs = count_of(c->record, "input_attachments");
    const char *depth = json_string_value(json_object_get(c->record, "depth"));
    uint32_t count = colors + inputs + (depth != NULL);
    VkAttachmentDescription *attachments =
        ARENA_ARRAY(&c->ctx->memory, VkAttachmentDescription, count);
    VkAttachmentReference *references = ARENA_ARRAY(&c->ctx->memory, VkAttachmentReference, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *format =
            i < colors ? json_text_of(item_of(c->record, "colors", i), "format") : depth;
        if (i >= colors && i < colors + inputs)
            format = json_string_value(item_of(c->record, "input_attachments", i - colors));
        attachments[i] = (VkAttachmentDescription){.format = enumerant(c, format),
                                                   .samples = samples_of(c),
                                                   .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
        references[i] = (VkAttachmentReference){i, VK_IMAGE_LAYOUT_GENERAL};
    }
    VkSubpassDescription subpass = {.inputAttachmentCount = inputs,
                                    .pInputAttachments = references + colors,
                                    .colorAttachmentCount = colors,
                                    .pColorAttachments = references,
                                    .pDepthStencilAttachment =
                                        depth ? &references[count - 1] : NULL};
    VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   NULL,
                                   0,
                                   count,
                                   attachments,
                                   1,
                                   &subpass,
                                   0,
                                   NULL};
    VkRenderPass pass = VK_NULL_HANDLE;
    vkCreateRenderPass(c->device, &info, NULL, &pass);
    return pass;
}

static VkPipelineVertexInputStateCreateInfo describe_vertices(const creation *c)
{
    uint32_t binding_count = count_of(c->record, "vertex_bindings");
    uint32_t attribute_count = count_of(c->record, "vertex_attributes");
    VkVertexInputBindingDescription *bindings =
        ARENA_ARRAY(&c->ctx->memory, VkVertexInputBindingDescription, binding_count);
    VkVertexInputAttributeDescription *attributes =
        ARENA_ARRAY(&c->ctx->memory, VkVertexInputAttributeDescription, attribute_count);
    for (uint32_t i = 0; i < binding_count; i++) {
        const json_t *item = item_of(c->record, "vertex_bindings", i);
        bindings[i] =
            (VkVertexInputBindingDescription){number_of(item, "binding"), number_of(item, "stride"),
                                              enumerant(c, json_text_of(item, "rate"))};
    }
    for (uint32_t i = 0; i < attribute_count; i++) {
        const json_t *item = item_of(c->record, "vertex_attributes", i);
        attributes[i] = (VkVertexInputAttributeDescription){
            number_of(item, "location"), number_of(item, "binding"),
            enumerant(c, json_text_of(item, "format")), number_of(item, "offset")};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        NULL,
        0,
        binding_count,
        bindings,
        attribute_count,
        attributes};
}

static VkPipelineColorBlendStateCreateInfo describe_blending(const creation *c)
{
    uint32_t count = count_of(c->record, "colors");
    VkPipelineColorBlendAttachmentState *states =
        ARENA_ARRAY(&c->ctx->memory, VkPipelineColorBlendAttachmentState, count);
    for (uint32_t i = 0; i < count; i++) {
        const json_t *item = item_of(c->record, "colors", i);
        const json_t *color = json_object_get(json_object_get(item, "blend"), "color");
        const json_t *alpha = json_object_get(json_object_get(item, "blend"), "alpha");
        if (color)
            states[i] = (VkPipelineColorBlendAttachmentState){VK_TRUE,
                                                              enumerant_at(c, color, 0),
                                                              enumerant_at(c, color, 1),
                                                              enumerant_at(c, color, 2),
                                                              enumerant_at(c, alpha, 0),
                                                              enumerant_at(c, alpha, 1),
                                                              enumerant_at(c, alpha, 2),
                                                              0};
        states[i].colorWriteMask = number_of(item, "write_mask");
    }
    return (VkPipelineColorBlendStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = count,
        .pAttachments = states};
}

/* Returns when the creation itself began. */
static double create_graphics(const creation *c, const VkPipelineShaderStageCreateInfo *stages,
                              uint32_t count, VkPipeline *pipeline)
{
    const json_t *shading = json_object_get(c->record, "sample_shading");
    VkPipelineVertexInputStateCreateInfo vertices = describe_vertices(c);
    VkPipelineColorBlendStateCreateInfo blending = describe_blending(c);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = count,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = enumerant(c, json_text_of(c->record, "topology"))},
        .pTessellationState =
            &(VkPipelineTessellationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                .patchControlPoints = number_of(c->record, "patch_points")},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1,
                &(VkViewport){.width = 1, .height = 1}, 1, &(VkRect2D){.extent = {1, 1}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = samples_of(c),
                .sampleShadingEnable = shading != NULL,
                .minSampleShading = (float)json_number_value(shading),
                .alphaToCoverageEnable =
                    json_is_true(json_object_get(c->record, "alpha_to_coverage"))},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO},
        .pColorBlendState = &blending,
        .layout = create_layout(c),
        .renderPass = create_render_pass(c),
    };
    double start = cpu_milliseconds();
    vkCreateGraphicsPipelines(c->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
    return start;
}

double radv_compile(context *ctx, const radv *peer, const char *folder, const json_t *pipeline)
{
    creation c = {ctx, peer->device, pipeline};
    VkPipelineShaderStageCreateInfo stages[IR_STAGE_COUNT] = {0};
    uint32_t count = 0;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const json_t *given =
            json_object_get(json_object_get(pipeline, "stages"), ir_stage_extension(stage));
        if (given)
            stages[count++] = create_stage(&c, folder, ir_stage_extension(stage), given);
    }

    VkPipeline made = VK_NULL_HANDLE;
    double start;
    if (stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = stages[0],
                                            .layout = create_layout(&c)};
        start = cpu_milliseconds();
        vkCreateComputePipelines(c.device, VK_NULL_HANDLE, 1, &info, NULL, &made);
    } else {
        start = create_graphics(&c, stages, count, &made);
    }
    double time = made ? cpu_milliseconds() - start : -1;
    vkDestroyPipeline(c.device, made, NULL);
    return time;
}
