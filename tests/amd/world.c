#include "amd/world.h"

#include "random/dice.h"

enum {
    WINDOW_SIZE = 64,
    TEXTURE_SIZE = 32,
    UNSIZED_SCALARS = 256,
    ITEM_COUNT = 256, /* an integer that a compute shader is given: work for a whole group */
};

static dice dice_for(const world *self, const char *key)
{
    return seed_dice(hash_word(self->seed, name_hash(key, strlen(key))));
}

static const char *key_of(const world *self, const ir_variable *variable, const char *name)
{
    const ir_qualifiers *qualifiers = &variable->qualifiers;
    if (variable->mode == IR_MODE_PUSH_CONSTANT)
        return "push constants";
    if (!ir_has_layout(qualifiers, IR_LAYOUT_BINDING))
        return name;
    return arena_printf(self->memory, "%u.%u", qualifiers->layouts[IR_LAYOUT_SET],
                        qualifiers->layouts[IR_LAYOUT_BINDING]);
}

/* Floats are positive and below 1, and integers can index short arrays, as real shaders expect. */
static uint64_t random_scalar(const world *self, dice *d, ir_kind kind)
{
    if (!ir_kind_is_float(kind))
        return roll(d, kind == IR_B1 ? 2 : 3);
    dice nudges = seed_dice(d->state + self->nudge);
    double factor = self->nudge > 0 ? 1 + (roll_fraction(&nudges) - 0.5) * 0x1p-21 : 1;
    return ir_encode_float(kind, factor * (0.125 + 0.875 * roll_fraction(d)));
}

static uint64_t *random_scalars(const world *self, const char *key, const ir_type *type,
                                uint32_t copies)
{
    dice d = dice_for(self, key);
    uint64_t *scalars = ARENA_ARRAY(self->memory, uint64_t, copies * type->scalars);
    for (uint32_t i = 0; i < copies * type->scalars; i++)
        scalars[i] = random_scalar(self, &d, ir_base_kind(ir_type_without_arrays(type)->base));
    return scalars;
}

static world_block *find_block(world *self, const program_block *block)
{
    const char *key = key_of(self, block->declaration, block->name);
    uint32_t id = name_intern(self->memory, &self->block_keys, key, strlen(key));
    if (id == self->blocks.count)
        VEC_PUSH(
            self->memory, &self->blocks,
            (world_block){.elements = ARENA_ARRAY(self->memory, byte_range,
                                                  count_array_leaves(block->declaration->type))});
    return &self->blocks.items[id];
}

/* Stages may declare different parts of one block, so each adds its own. */
static void fill_block(world *self, const program_block *block)
{
    ir_placed_type placed = ir_place_block(block->declaration);
    const ir_type *last = placed.type->members[placed.type->length - 1].type;
    uint32_t scalars =
        placed.type->scalars + (last->base == IR_ARRAY && last->length == 0 ? UNSIZED_SCALARS : 0);
    world_block *known = find_block(self, block);
    if (scalars > known->scalars) {
        known->declaration = block->declaration;
        known->scalars = scalars;
    }

    bool has_item_counts =
        block->variables[IR_STAGE_COMPUTE] && block->declaration->mode == IR_MODE_UNIFORM_BLOCK;
    uint32_t size = round_up((uint32_t)locate_block_scalar(placed, scalars - 1).offset + 8, 64);
    dice d = dice_for(self, key_of(self, block->declaration, block->name));
    for (uint32_t k = 0; k < count_array_leaves(block->declaration->type); k++) {
        byte_range *element = &known->elements[k];
        byte_range grown = {ARENA_ARRAY(self->memory, uint8_t, MAX(size, element->size)),
                            MAX(size, element->size)};
        if (element->size > 0)
            memcpy(grown.bytes, element->bytes, element->size);
        *element = grown;
        for (uint32_t i = 0; i < scalars; i++) {
            scalar_place place = locate_block_scalar(placed, i);
            write_block_scalar(grown, place,
                               has_item_counts && place.kind == IR_I32
                                   ? ITEM_COUNT
                                   : random_scalar(self, &d, place.kind));
        }
    }
}

/* Neighbouring texels differ little, so that a small error in a coordinate stays small. */
static void fill_level(dice *d, texture_level *level)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        double slopes[3];
        for (unsigned axis = 0; axis < 3; axis++)
            slopes[axis] = roll_fraction(d) / 4 / level->size[axis];
        double base = 0.125 + roll_fraction(d) / 8;
        for (size_t i = 0; i < level_texel_count(level); i++) {
            size_t row = i / level->size[0];
            size_t place[3] = {i % level->size[0], row % level->size[1], row / level->size[1]};
            double value = base;
            for (unsigned axis = 0; axis < 3; axis++)
                value += slopes[axis] * (double)place[axis];
            level->texels[i].f[lane] = (float)value;
        }
    }
}

static texture *random_texture(const world *self, const char *key, const ir_type *type)
{
    ir_shape shape = type->shape;
    bool is_plain = type->base == IR_SAMPLER_STATE || shape.dimension >= IR_DIM_SUBPASS;
    ir_dimension dimension = is_plain ? IR_DIM_2D : (ir_dimension)shape.dimension;
    const texel_format *format =
        shape.is_shadow ? &texel_depth32 : texel_format_named("GL_RGBA32F");
    texture *image = texture_new(self->memory, dimension, shape.is_array, format);
    image->sampler.min = image->sampler.mag = FILTER_LINEAR;

    uint32_t depth = dimension == IR_DIM_3D || shape.is_array ? 3 : 1;
    dice d = dice_for(self, key);
    fill_level(&d, texture_add_level(self->memory, image, TEXTURE_SIZE, TEXTURE_SIZE,
                                     dimension == IR_DIM_CUBE ? 6 * depth : depth));
    return image;
}

static const uint64_t *uniform_value(world *self, const program_symbol *symbol)
{
    const ir_type *type = ir_type_without_arrays(symbol->type);
    if (!ir_type_is_opaque(type))
        return random_scalars(self, symbol->name, symbol->type, 1);

    const symbol_place *place = symbol->places;
    while (!place->variable)
        place++;
    uint64_t *units = ARENA_ARRAY(self->memory, uint64_t, symbol->type->scalars);
    for (uint32_t i = 0; i < symbol->type->scalars; i++) {
        const char *key =
            arena_printf(self->memory, "%s[%u]", key_of(self, place->variable, symbol->name), i);
        units[i] = name_intern(self->memory, &self->unit_keys, key, strlen(key)) % TEXTURE_UNITS;
        const texture **unit =
            type->base == IR_IMAGE ? &self->images[units[i]] : &self->textures[units[i]];
        if (!*unit)
            *unit = random_texture(self, key, type);
    }
    return units;
}

static const attribute_feed *feed_attributes(const world *self, const program *linked,
                                             uint32_t instance_locations)
{
    attribute_feed *feeds = ARENA_ARRAY(self->memory, attribute_feed, linked->attributes.count);
    for (uint32_t i = 0; i < linked->attributes.count; i++) {
        const program_symbol *symbol = &linked->attributes.items[i];
        const char *key = symbol->location == NO_LOCATION
                              ? symbol->name
                              : arena_printf(self->memory, "%u", symbol->location);
        feeds[i] = (attribute_feed){random_scalars(self, key, symbol->type, WORLD_VERTICES),
                                    symbol->type->scalars};
        if (symbol->location < 32 && (instance_locations & BIT(symbol->location)))
            feeds[i] = (attribute_feed){feeds[i].lanes + WORLD_INSTANCE * feeds[i].stride, 0};
    }
    return feeds;
}

draw_call world_draw(world *self, const program *linked, uint32_t instance_locations)
{
    arena *memory = self->memory;
    const uint64_t **uniforms = ARENA_ARRAY(memory, const uint64_t *, linked->uniforms.count);
    for (uint32_t i = 0; i < linked->uniforms.count; i++)
        uniforms[i] = uniform_value(self, &linked->uniforms.items[i]);
    const byte_range **blocks = ARENA_ARRAY(memory, const byte_range *, linked->blocks.count);
    for (uint32_t i = 0; i < linked->blocks.count; i++)
        blocks[i] = find_block(self, &linked->blocks.items[i])->elements;

    framebuffer *window = ARENA_NEW(memory, framebuffer);
    window->width = window->height = WINDOW_SIZE;
    for (unsigned i = 0; i < COLOR_TARGETS; i++)
        window->colors[i] = texture_new(memory, IR_DIM_2D, false, &texel_rgba8);
    const float half = WINDOW_SIZE / 2.0F;
    return (draw_call){
        .uniforms = uniforms,
        .attributes = feed_attributes(self, linked, instance_locations),
        .textures = self->textures,
        .images = self->images,
        .blocks = blocks,
        .topology = TOPOLOGY_TRIANGLES,
        .vertex_count = WORLD_VERTICES,
        .instance = WORLD_INSTANCE,
        .target = window,
        .viewport = {{half, half, 0.5F}, {half, half, 0.5F}},
        .point_size = 1,
    };
}

world *world_new(arena *memory, const program *model, uint64_t seed, uint64_t nudge)
{
    world *self = ARENA_NEW(memory, world);
    self->memory = memory;
    self->seed = seed;
    self->nudge = nudge;
    for (uint32_t i = 0; i < model->blocks.count; i++)
        fill_block(self, &model->blocks.items[i]);
    world_draw(self, model, 0);
    return self;
}
