/* Inputs for a shader that comes with no script, chosen by their names. */
#include "base/portable_math.h"
#include "run/preview/scene.h"

#include <strings.h>

bool name_suggests(const char *name, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        for (const char *rest = name; *rest; rest++) {
            if (strncasecmp(rest, words, length) == 0)
                return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

void guess_uniform(const program_symbol *symbol, const uint32_t window_size[2],
                   const uint32_t texture_size[2], double *values)
{
    const ir_type *type = ir_type_without_arrays(symbol->type);
    const char *name = symbol->name;
    const uint32_t *size = name_suggests(name, "tex input source") ? texture_size : window_size;
    for (uint32_t i = 0; i < type->scalars; i++) {
        if (ir_type_is_matrix(type))
            values[i] = i % (type->lanes + 1U) == 0;
        else
            values[i] = type->base != IR_BOOL && !name_suggests(name, "offset bias translat");
    }
    if (type->base == IR_BOOL || type->lanes < 2 || ir_type_is_matrix(type))
        return;

    for (unsigned axis = 0; axis < 2; axis++) {
        if (name_suggests(name, "texel pixelsize pixel_size inv rcp")) {
            values[axis] = 1.0 / size[axis];
        } else if (name_suggests(name, SIZE_WORDS)) {
            values[axis] = size[axis];
            if (type->lanes == 4)
                values[2 + axis] = 1.0 / size[axis];
        } else if (name_suggests(name, "mouse")) {
            values[axis] = size[axis] / 2.0;
        }
    }
}

void guess_attribute(const program_symbol *symbol, const float corner[2], double values[4])
{
    const char *name = symbol->name;
    bool is_position =
        name_suggests(name, "pos") ||
        (name_suggests(name, "vertex") && !name_suggests(name, "col norm uv texc xtex"));
    bool is_coordinate = !is_position && name_suggests(name, "tex uv coord");
    values[2] = 0;
    values[3] = 1;
    for (unsigned axis = 0; axis < 2; axis++)
        values[axis] = is_coordinate ? corner[axis] : 2 * corner[axis] - 1;

    if (!is_position && !is_coordinate && name_suggests(name, "col norm")) {
        values[0] = values[1] = name_suggests(name, "col");
        values[2] = 1;
    }
}

static void write_varying(buffer *declarations, buffer *body, const program_symbol *symbol,
                          const char *keyword)
{
    const ir_type *type = ir_type_without_arrays(symbol->type);
    bool is_array = symbol->type->base == IR_ARRAY;
    const char *name = symbol->name;
    if (symbol_builtin(symbol) == IR_BUILTIN_COLOR) {
        name = "gl_FrontColor";
    } else if (symbol_builtin(symbol) == IR_BUILTIN_SECONDARY_COLOR) {
        name = "gl_FrontSecondaryColor";
    } else if (symbol_builtin(symbol) == IR_BUILTIN_NONE) {
        buffer_printf(declarations, "%s%s%s %s %s",
                      symbol->flags & IR_INVARIANT ? "invariant " : "",
                      symbol->flags & IR_FLAT ? "flat " : "", keyword, type->name, name);
        if (is_array)
            buffer_printf(declarations, "[%u]", symbol->type->length);
        buffer_puts(declarations, ";\n");
    }

    const char *value = "vec4(shale_position.xy * 0.5 + 0.5, 0.0, 1.0)";
    if (ir_type_is_matrix(type) || name_suggests(name, "col"))
        value = "1.0";
    else if (name_suggests(name, "norm"))
        value = "vec4(shale_position.xy * 0.5, 0.75, 0.0)";
    for (uint32_t i = 0; i < count_array_leaves(symbol->type); i++) {
        buffer_puts(body, name);
        if (is_array)
            buffer_printf(body, "[%u]", i);
        buffer_printf(body, " = %s(%s);\n", type->name, value);
    }
}

const char *guess_vertex_shader(arena *memory, const program *linked)
{
    const uint32_t *properties = linked->stages[IR_STAGE_FRAGMENT]->properties;
    uint32_t version = properties[IR_PROPERTY_VERSION];
    bool is_modern = version >= 130;
    const char *profile = "";
    if (version >= 150)
        profile = properties[IR_PROPERTY_IS_ES] ? "es" : "compatibility";

    buffer text = {.memory = memory};
    buffer body = {.memory = memory};
    buffer_printf(&text, "#version %u %s\n%s vec4 shale_position;\n", version, profile,
                  is_modern ? "in" : "attribute");
    for (uint32_t i = 0; i < linked->varyings.count; i++) {
        const program_symbol *symbol = &linked->varyings.items[i];
        if (symbol->flags & IR_IS_READ)
            write_varying(&text, &body, symbol, is_modern ? "out" : "varying");
    }
    buffer_printf(&text, "void main() {\ngl_Position = shale_position;\n%s}\n",
                  buffer_string(&body));
    return buffer_string(&text);
}

texture *guess_texture(arena *memory, ir_dimension dimension)
{
    const uint32_t side = 256;
    texture *image = texture_new(memory, dimension, false, &texel_rgba8);
    texture_level *level = texture_add_level(memory, image, side, dimension == IR_DIM_1D ? 1 : side,
                                             dimension == IR_DIM_CUBE ? CUBE_FACES : 1);
    for (size_t i = 0; i < level_texel_count(level); i++) {
        double across = 2 * MATH_PI * (double)(i % side) / side;
        double up = 2 * MATH_PI * (double)(i / side % side) / side;
        texel color = {{(float)(0.5 - 0.4 * portable_cos(across)),
                        (float)(0.5 - 0.4 * portable_cos(up)),
                        (float)(0.5 + 0.3 * portable_sin(2 * across) * portable_sin(2 * up)), 1}};
        level->texels[i] = texel_round(image->format, color);
    }
    return image;
}
