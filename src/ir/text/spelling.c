#include "ir/text/spelling.h"

const char ir_op_words[] =
#define ARITHMETIC(name, signature, properties, value) #name " "
#define OTHER(name, signature, payload, properties) #name " "
#include "ir/opcodes.def"
    ;

#define WORD(name, text) #text " "

const char ir_property_words[] = IR_PROPERTIES(WORD);
const char ir_qualifier_words[] = IR_QUALIFIER_FLAGS(WORD);
const char ir_layout_words[] = IR_LAYOUTS(WORD);
const char ir_builtin_words[] = IR_BUILTINS(WORD);

const char ir_kind_words[] = "void b1 i8 i16 i32 i64 f16 f32 f64 ref ";
const char ir_stage_words[] = "vertex tess_control tess_evaluation geometry fragment compute ";
const char ir_mode_words[] = "input output system uniform uniform_block push_constant "
                             "specialization buffer shared global local ";
const char ir_precision_words[] = "- lowp mediump highp ";
const char ir_role_words[] = "texture sampler unit_index coord projector comparator bias lod "
                             "min_lod ddx ddy offset sample data ";
const char ir_flag_words[] = "exact relaxed nonuniform ";

static const char primitive_words[] = "none points lines lines_adjacency line_strip triangles "
                                      "triangles_adjacency triangle_strip quads isolines ";
static const char atomic_words[] =
    "add imin umin imax umax and or xor exchange compare_swap fmin fmax ";
const char ir_hint_words[] = "none expand keep ";

ir_word ir_nth_word(const char *words, uint32_t index)
{
    for (; index > 0 && *words; index--)
        words = strchr(words, ' ') + 1;
    return (ir_word){words, (uint32_t)strcspn(words, " ")};
}

uint32_t ir_find_word(const char *words, ir_word word)
{
    for (uint32_t index = 0; *words; index++) {
        const char *end = strchr(words, ' ');
        if ((size_t)(end - words) == word.length && !memcmp(words, word.characters, word.length))
            return index;
        words = end + 1;
    }
    return WORD_ABSENT;
}

ir_field ir_property_field(ir_property property)
{
    switch (property) {
    case IR_PROPERTY_INPUT_PRIMITIVE:
    case IR_PROPERTY_OUTPUT_PRIMITIVE:
        return (ir_field){.words = primitive_words};
    case IR_PROPERTY_SPACING:
        return (ir_field){.words = "equal fractional_even fractional_odd "};
    case IR_PROPERTY_DEPTH_LAYOUT:
        return (ir_field){.words = "any greater less unchanged "};
    case IR_PROPERTY_INTERLOCK:
        return (ir_field){
            .words = "none pixel_ordered pixel_unordered sample_ordered sample_unordered "};
    case IR_PROPERTY_DERIVATIVE_GROUP:
        return (ir_field){.words = "none quads linear "};
    default:
        return (ir_field){0};
    }
}

ir_field ir_immediate_field(ir_op op)
{
    switch (op) {
    case OP_atomic:
    case OP_image_atomic:
        return (ir_field){"operation", atomic_words, false};
    case OP_reduce:
    case OP_inclusive_scan:
    case OP_exclusive_scan:
        return (ir_field){"operation", ir_op_words, false};
    case OP_load_system:
        return (ir_field){"builtin", ir_builtin_words, false};
    case OP_ddx:
    case OP_ddy:
        return (ir_field){"grain", "any coarse fine ", false};
    case OP_barrier:
        return (ir_field){"orders", "wait buffers images shared workgroup subgroup lock unlock ",
                          true};
    case OP_emit_vertex:
    case OP_end_primitive:
        return (ir_field){.key = "stream"};
    case OP_shuffle:
        return (ir_field){"pattern",
                          "any across down diagonal quad_0 quad_1 quad_2 quad_3 uniform ", false};
    case OP_clock:
        return (ir_field){"scope", "subgroup device ", false};
    case OP_gather:
        return (ir_field){.key = "component"};
    default:
        return (ir_field){.key = "immediate"};
    }
}

static bool take_prefix(ir_word *word, const char *prefix, size_t length)
{
    if (word->length < length || memcmp(word->characters, prefix, length) != 0)
        return false;
    word->characters += length;
    word->length -= (uint32_t)length;
    return true;
}

static bool take(ir_word *word, const char *prefix)
{
    return take_prefix(word, prefix, strlen(prefix));
}

/* The rest of an opaque type's name, after the prefix of its texel. */
static const ir_type *find_opaque_type(arena *memory, ir_word name, ir_base texel)
{
    /* Where one is the start of another, the longer comes first. */
    static const struct {
        char spelling[12];
        uint8_t dimension;
    } dimensions[] = {
        {"1D", IR_DIM_1D},
        {"2DRect", IR_DIM_RECT},
        {"2D", IR_DIM_2D},
        {"3D", IR_DIM_3D},
        {"Cube", IR_DIM_CUBE},
        {"Buffer", IR_DIM_BUFFER},
        {"ExternalOES", IR_DIM_EXTERNAL},
    };

    ir_shape shape = {.texel = (uint8_t)texel, .dimension = IR_DIM_SUBPASS};
    ir_base base = IR_IMAGE;
    if (!take(&name, "subpassInput")) {
        if (take(&name, "sampler"))
            base = IR_SAMPLER;
        else if (take(&name, "texture"))
            base = IR_TEXTURE;
        else if (!take(&name, "image"))
            return NULL;

        size_t i = 0;
        while (i < COUNT_OF(dimensions) && !take(&name, dimensions[i].spelling))
            i++;
        if (i == COUNT_OF(dimensions))
            return NULL;
        shape.dimension = dimensions[i].dimension;
    }
    shape.is_multisample = take(&name, "MS");
    shape.is_array = take(&name, "Array");
    shape.is_shadow = take(&name, "Shadow");
    return name.length == 0 ? ir_opaque_type(memory, base, shape) : NULL;
}

static const ir_type *find_numeric_type(ir_word name, ir_base base)
{
    unsigned widest = ir_kind_is_float(ir_base_kind(base)) ? IR_MAX_LANES : 1;
    for (unsigned columns = 1; columns <= widest; columns++) {
        for (unsigned rows = columns > 1 ? 2 : 1; rows <= IR_MAX_LANES; rows++) {
            const ir_type *type = ir_matrix_type(base, columns, rows);
            if (ir_word_is(name, type->name))
                return type;
        }
    }
    return NULL;
}

const ir_type *ir_find_named_type(arena *memory, ir_word name)
{
    for (ir_base base = 0; base < (ir_base)IR_NUMERIC_BASE_COUNT; base++) {
        const ir_type *type = find_numeric_type(name, base);
        if (type)
            return type;

        const char *vector = ir_vector_type(base, 2)->name;
        ir_word rest = name;
        if (take_prefix(&rest, vector, strlen(vector) - strlen("vec2")))
            type = find_opaque_type(memory, rest, base);
        if (type)
            return type;
    }

    bool is_shadow = ir_word_is(name, "samplerShadow");
    if (is_shadow || ir_word_is(name, "sampler"))
        return ir_opaque_type(memory, IR_SAMPLER_STATE, (ir_shape){.is_shadow = is_shadow});
    return ir_word_is(name, ir_atomic_counter_type.name) ? &ir_atomic_counter_type : NULL;
}
