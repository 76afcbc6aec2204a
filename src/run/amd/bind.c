/* From the runner's values to descriptor sets and vertex buffers. */
#include "base/number.h"
#include "run/amd/launch.h"

enum {
    SAMPLER_OFFSET = 64, /* in a combined descriptor */
    VECTOR_BYTES = 16,
};

/* Where a binding's descriptors go. */
typedef struct binding_place {
    const amd_binding *binding;
    byte_range memory;
} binding_place;

static uint32_t offset_of(binding_place place, uint32_t element)
{
    return place.binding->offset_bytes + element * place.binding->stride_bytes;
}

static void put_sampler(gcn_machine *self, byte_range set, uint32_t offset, const texture *image)
{
    gcn_sampler fields = {
        .state = image->sampler,
        .is_unnormalized = image->dimension == IR_DIM_RECT,
        .border = GCN_BORDER_FROM_TABLE,
        .border_index = self->device.border_colors.count,
    };
    VEC_PUSH(&self->ctx->memory, &self->device.border_colors, image->sampler.border);

    uint32_t words[4];
    gcn_write_sampler(&fields, words);
    put_words(set, offset, words, 4);
}

/* A depth mode is a swizzle before the texture's own. */
static uint32_t selects_of(const texture *image, bool wants_one_lane)
{
    static const uint8_t spreads[][4] = {
        [DEPTH_MODE_LUMINANCE] = {0, 0, 0, SWIZZLE_ONE},
        [DEPTH_MODE_INTENSITY] = {0, 0, 0, 0},
        [DEPTH_MODE_ALPHA] = {SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ZERO, 0},
        [DEPTH_MODE_RED] = {0, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE},
    };
    depth_mode mode = image->sampler.depth_mode;
    if (wants_one_lane && mode == DEPTH_MODE_ALPHA)
        mode = DEPTH_MODE_INTENSITY;

    uint32_t selects = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint32_t choice = image->sampler.swizzle[i];
        if (choice < SWIZZLE_ZERO && image->format->class == TEXEL_DEPTH)
            choice = spreads[mode][choice];
        selects |= (choice < SWIZZLE_ZERO ? GCN_SELECT_X + choice : choice - SWIZZLE_ZERO) << 3 * i;
    }
    return selects;
}

static gcn_image_type image_type_of(const ir_type *type)
{
    bool is_array = type->shape.is_array;
    switch (type->shape.dimension) {
    case IR_DIM_1D:
        return is_array ? GCN_IMAGE_1D_ARRAY : GCN_IMAGE_1D;
    case IR_DIM_3D:
        return GCN_IMAGE_3D;
    case IR_DIM_CUBE:
        return type->base == IR_IMAGE ? GCN_IMAGE_2D_ARRAY : GCN_IMAGE_CUBE;
    default:
        return is_array ? GCN_IMAGE_2D_ARRAY : GCN_IMAGE_2D;
    }
}

static void put_image(gcn_machine *self, byte_range set, uint32_t offset, const ir_type *type,
                      const texture *image, uint32_t glsl_version)
{
    const uint32_t *size = image->levels[0].size;
    gcn_image fields = {
        .address = gcn_map(&self->device, (gcn_region){.image = image}),
        .type = image_type_of(type),
        .size = {size[0], size[1], size[2]},
        .selects = GCN_SELECT_XYZW,
    };
    if (fields.type == GCN_IMAGE_1D_ARRAY) {
        fields.size[1] = 1;
        fields.size[2] = size[1];
    }
    if (type->base != IR_IMAGE) {
        fields.selects = selects_of(image, type->shape.is_shadow && glsl_version >= 130);
        fields.first_level = fields.last_level = image->sampler.base_level;
        if (image->sampler.mip != FILTER_NONE)
            fields.last_level += texture_level_count(image) - 1;
    }
    uint32_t words[8];
    gcn_write_image(self->device.generation, fields, words);
    put_words(set, offset, words, 8);
}

static gcn_buffer vector_buffer(gcn_machine *self, byte_range range, uint32_t stride,
                                gcn_number_format number)
{
    gcn_buffer fields = gcn_plain_buffer(self, range);
    fields.stride = stride;
    fields.records /= self->device.generation == GCN_GFX8 ? 1 : stride;
    fields.format = gcn_format_code(self->device.generation, (gcn_format){4, 4, number});
    fields.check = GCN_CHECK_INDEX;
    return fields;
}

static const texture *texture_for(gcn_machine *self, const ir_type *type, uint64_t unit)
{
    const texture *const *units =
        type->base == IR_IMAGE ? self->call->images : self->call->textures;
    const texture *found = units && unit < TEXTURE_UNITS ? units[unit] : NULL;
    if (type->base == IR_IMAGE || (found && type->base == IR_SAMPLER_STATE) ||
        texture_suits(found, type->shape))
        return found;
    return texture_new_black(&self->ctx->scratch, type->shape);
}

static void bind_opaque(gcn_machine *self, binding_place place, uint32_t element,
                        const ir_type *type, uint64_t unit, uint32_t glsl_version)
{
    const texture *image = texture_for(self, type, unit);
    uint32_t offset = offset_of(place, element);
    if (!image || element >= place.binding->count)
        return;
    if (type->base != IR_SAMPLER_STATE && type->shape.dimension == IR_DIM_BUFFER) {
        const texture_level *level = &image->levels[0];
        byte_range texels = {(uint8_t *)level->texels, level->size[0] * VECTOR_BYTES};
        gcn_put_buffer(self, place.memory, offset,
                       vector_buffer(self, texels, VECTOR_BYTES, GCN_UINT));
        return;
    }
    if (type->base != IR_SAMPLER_STATE)
        put_image(self, place.memory, offset, type, image, glsl_version);
    if (place.binding->type == AMD_COMBINED_IMAGE_SAMPLER)
        put_sampler(self, place.memory, offset + SAMPLER_OFFSET, image);
    else if (place.binding->type == AMD_SAMPLER)
        put_sampler(self, place.memory, offset, image);
}

static void bind_buffer(gcn_machine *self, binding_place place, uint32_t element, byte_range range)
{
    gcn_put_buffer(self, place.memory, offset_of(place, element), gcn_plain_buffer(self, range));
}

static void bind_variable(gcn_machine *self, binding_place place, const ir_variable *variable,
                          ir_stage stage)
{
    const program *linked = self->compiled->linked;
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        if (linked->blocks.items[i].variables[stage] != variable)
            continue;
        for (uint32_t k = 0; k < MIN(count_array_leaves(variable->type), place.binding->count); k++)
            bind_buffer(self, place, k, self->call->blocks[i][k]);
    }
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        if (symbol->places[stage].variable != variable || !symbol->type->holds_opaque)
            continue;
        for (uint32_t k = 0; k < symbol->type->scalars; k++)
            bind_opaque(self, place, symbol->opaque_index + k, ir_type_without_arrays(symbol->type),
                        self->call->uniforms[i][k],
                        linked->stages[stage]->properties[IR_PROPERTY_VERSION]);
    }
}

static void bind_resource(gcn_machine *self, binding_place place, const amd_resource *resource)
{
    if (resource->holds_counters) {
        if (resource->counter_binding < BUFFER_BINDINGS)
            bind_buffer(self, place, 0, self->call->counter_buffers[resource->counter_binding]);
        return;
    }
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (resource->variables[stage])
            bind_variable(self, place, resource->variables[stage], stage);
    }
}

static void fill_loose_uniforms(gcn_machine *self)
{
    const amd_program *compiled = self->compiled;
    self->loose_uniforms = gcn_call_memory(self, compiled->loose_bytes);
    for (uint32_t i = 0; i < compiled->loose_uniforms.count; i++) {
        amd_loose_uniform loose = compiled->loose_uniforms.items[i];
        for (uint32_t k = 0; k < compiled->linked->uniforms.items[loose.symbol].type->scalars; k++)
            range_write(self->loose_uniforms, loose.offset_bytes + k * loose.scalar_bytes,
                        loose.scalar_bytes, self->call->uniforms[loose.symbol][k]);
    }
}

static void fill_push_constants(const gcn_machine *self, byte_range constants)
{
    const program *linked = self->compiled->linked;
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        if (linked->blocks.items[i].declaration->mode != IR_MODE_PUSH_CONSTANT)
            continue;
        byte_range given = *self->call->blocks[i];
        for (uint32_t k = 0; k < MIN(constants.size, given.size); k++)
            constants.bytes[k] = given.bytes[k];
    }
}

uint64_t gcn_bind_resources(gcn_machine *self)
{
    const amd_program *compiled = self->compiled;
    const amd_layout *layout = &compiled->options.layout;
    byte_range push =
        gcn_call_memory(self, layout->push_constant_bytes + VECTOR_BYTES * layout->dynamic_count);
    fill_push_constants(self, (byte_range){push.bytes, layout->push_constant_bytes});
    byte_range sets[AMD_MAX_SETS];
    for (unsigned set = 0; set < AMD_MAX_SETS; set++) {
        sets[set] = gcn_call_memory(self, layout->set_bytes[set]);
        self->set_addresses[set] = gcn_map_bytes(self, sets[set]);
    }

    for (uint32_t i = 0; i < compiled->resources.count; i++) {
        const amd_binding *binding = &layout->bindings.items[compiled->resources.items[i].binding];
        binding_place place = {binding, amd_is_dynamic(binding->type) ? push : sets[binding->set]};
        bind_resource(self, place, &compiled->resources.items[i]);
    }
    if (compiled->loose_uniforms.count > 0) {
        const amd_binding *binding = &layout->bindings.items[compiled->loose_binding];
        fill_loose_uniforms(self);
        bind_buffer(self, (binding_place){binding, sets[binding->set]}, 0, self->loose_uniforms);
    }
    return gcn_map_bytes(self, push);
}

/* Narrow lanes are widened to 32 bits, as a format would. */
static void fill_attribute(const program_symbol *symbol, const uint64_t *scalars, byte_range vertex)
{
    const symbol_place *place = &symbol->places[IR_STAGE_VERTEX];
    const ir_type *type = ir_type_without_arrays(symbol->type);
    ir_kind kind = ir_base_kind(type->base);
    uint32_t size = ir_kind_bits(kind) == 64 ? 8 : 4;
    for (uint32_t i = 0; place->is_placed && i < symbol->type->scalars; i++) {
        uint32_t word = 4 * place->slot + place->component + i / type->lanes * place->stride_lanes;
        range_write(vertex, 4 * word + i % type->lanes * size, size,
                    kind == IR_F16 ? float_to_bits(half_from_bits((uint16_t)scalars[i]))
                                   : scalars[i]);
    }
}

uint64_t gcn_bind_attributes(gcn_machine *self, uint32_t locations)
{
    const draw_call *call = self->call;
    const symbol_list *attributes = &self->compiled->linked->attributes;
    uint32_t stride = VECTOR_BYTES * (highest_bit(locations | 1) + 1);
    byte_range vertices = gcn_call_memory(self, stride * (call->first_vertex + call->vertex_count));
    for (uint32_t v = 0; v < call->vertex_count; v++) {
        byte_range vertex = {vertices.bytes + (size_t)(call->first_vertex + v) * stride, stride};
        for (uint32_t i = 0; i < attributes->count; i++)
            fill_attribute(&attributes->items[i],
                           call->attributes[i].lanes + (size_t)v * call->attributes[i].stride,
                           vertex);
    }

    byte_range table = gcn_call_memory(self, stride);
    gcn_buffer fields = vector_buffer(self, vertices, stride, GCN_FLOAT);
    for (uint32_t offset = 0; offset < stride;
         offset += VECTOR_BYTES, fields.address += VECTOR_BYTES) {
        if (locations & BIT(offset / VECTOR_BYTES))
            gcn_put_buffer(self, table, offset, fields);
    }
    return gcn_map_bytes(self, table);
}
