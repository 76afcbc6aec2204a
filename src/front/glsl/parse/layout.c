/* Reads layout(...). What each word means, and which dialects have it, is one table. */
#include "base/guess.h"
#include "front/glsl/parse/parser.h"

typedef struct layout_word {
    char word[32];
    uint8_t id;
    uint8_t feature;
    uint32_t value;
} layout_word;

#define TAKES_VALUE UINT32_MAX
#define ROW(word, id, feature, value)                                                              \
    {                                                                                              \
        word, LAYOUT_##id, FEATURE_##feature, value                                                \
    }
#define FORMAT(word, feature, number) ROW(word, FORMAT, feature, number)
#define BLEND(word, number) ROW("blend_support_" word, BLEND_EQUATIONS, ADVANCED_BLENDING, number)

/* Formats are numbered as in SPIR-V: the floats, then the signed integers, then the unsigned. */
enum {
    FIRST_SIGNED_FORMAT = 21,
    FIRST_UNSIGNED_FORMAT = 30,
    FIRST_WIDE_FORMAT = 40,
};

/* clang-format off */
static const layout_word words[] = {
    /* What a location or an index needs depends on where it stands. */
    ROW("location",               LOCATION,             ALWAYS,               TAKES_VALUE),
    ROW("index",                  INDEX,                ALWAYS,               TAKES_VALUE),
    ROW("binding",                BINDING,              ALWAYS,               TAKES_VALUE),
    ROW("offset",                 OFFSET,               ALWAYS,               TAKES_VALUE),
    ROW("set",                    SET,                  VULKAN,               TAKES_VALUE),
    ROW("std140",                 PACKING,              UNIFORM_BLOCKS,       IR_STD140),
    ROW("std430",                 PACKING,              STORAGE_BUFFERS,      IR_STD430),
    ROW("shared",                 PACKING,              UNIFORM_BLOCKS,       IR_SHARED_LAYOUT),
    ROW("packed",                 PACKING,              UNIFORM_BLOCKS,       IR_PACKED_LAYOUT),
    ROW("scalar",                 PACKING,              SCALAR_LAYOUT,        IR_SCALAR_LAYOUT),
    ROW("row_major",              MATRIX_ORDER,         UNIFORM_BLOCKS,       IR_ROW_MAJOR),
    ROW("column_major",           MATRIX_ORDER,         UNIFORM_BLOCKS,       0),
    ROW("component",              COMPONENT,            ENHANCED_LAYOUTS,     TAKES_VALUE),
    ROW("align",                  ALIGN,                BLOCK_OFFSETS,        TAKES_VALUE),
    ROW("xfb_buffer",             XFB_BUFFER,           ENHANCED_LAYOUTS,     TAKES_VALUE),
    ROW("xfb_offset",             XFB_OFFSET,           ENHANCED_LAYOUTS,     TAKES_VALUE),
    ROW("xfb_stride",             XFB_STRIDE,           ENHANCED_LAYOUTS,     TAKES_VALUE),
    ROW("stream",                 STREAM,               STREAMS,              TAKES_VALUE),
    ROW("push_constant",          PUSH_CONSTANT,        VULKAN,               1),
    ROW("constant_id",            CONSTANT_ID,          VULKAN,               TAKES_VALUE),
    ROW("input_attachment_index", ATTACHMENT,           VULKAN,               TAKES_VALUE),
    ROW("buffer_reference",       REFERENCE,            BUFFER_REFERENCES,    1),
    ROW("buffer_reference_align", REFERENCE_ALIGN,      BUFFER_REFERENCES,    TAKES_VALUE),

    ROW("origin_upper_left",      ORIGIN_UPPER_LEFT,    COORD_CONVENTIONS,    1),
    ROW("pixel_center_integer",   PIXEL_CENTER_INTEGER, COORD_CONVENTIONS,    1),
    ROW("depth_any",              DEPTH,                CONSERVATIVE_DEPTH,   IR_DEPTH_ANY),
    ROW("depth_greater",          DEPTH,                CONSERVATIVE_DEPTH,   IR_DEPTH_GREATER),
    ROW("depth_less",             DEPTH,                CONSERVATIVE_DEPTH,   IR_DEPTH_LESS),
    ROW("depth_unchanged",        DEPTH,                CONSERVATIVE_DEPTH,   IR_DEPTH_UNCHANGED),
    ROW("early_fragment_tests",   EARLY_FRAGMENT_TESTS, EARLY_FRAGMENT_TESTS, 1),
    ROW("post_depth_coverage",    POST_DEPTH_COVERAGE,  POST_DEPTH_COVERAGE,  1),
    ROW("pixel_interlock_ordered",    INTERLOCK, INTERLOCK, IR_INTERLOCK_PIXEL_ORDERED),
    ROW("pixel_interlock_unordered",  INTERLOCK, INTERLOCK, IR_INTERLOCK_PIXEL_UNORDERED),
    ROW("sample_interlock_ordered",   INTERLOCK, INTERLOCK, IR_INTERLOCK_SAMPLE_ORDERED),
    ROW("sample_interlock_unordered", INTERLOCK, INTERLOCK, IR_INTERLOCK_SAMPLE_UNORDERED),
    ROW("derivative_group_quadsKHR",  DERIVATIVE_GROUP, COMPUTE_DERIVATIVES, IR_GROUP_QUADS),
    ROW("derivative_group_quadsNV",   DERIVATIVE_GROUP, COMPUTE_DERIVATIVES, IR_GROUP_QUADS),
    ROW("derivative_group_linearKHR", DERIVATIVE_GROUP, COMPUTE_DERIVATIVES, IR_GROUP_LINEAR),
    ROW("derivative_group_linearNV",  DERIVATIVE_GROUP, COMPUTE_DERIVATIVES, IR_GROUP_LINEAR),

    ROW("points",                 PRIMITIVE, ALWAYS, IR_PRIMITIVE_POINTS),
    ROW("lines",                  PRIMITIVE, ALWAYS, IR_PRIMITIVE_LINES),
    ROW("lines_adjacency",        PRIMITIVE, ALWAYS, IR_PRIMITIVE_LINES_ADJACENCY),
    ROW("line_strip",             PRIMITIVE, ALWAYS, IR_PRIMITIVE_LINE_STRIP),
    ROW("triangles",              PRIMITIVE, ALWAYS, IR_PRIMITIVE_TRIANGLES),
    ROW("triangles_adjacency",    PRIMITIVE, ALWAYS, IR_PRIMITIVE_TRIANGLES_ADJACENCY),
    ROW("triangle_strip",         PRIMITIVE, ALWAYS, IR_PRIMITIVE_TRIANGLE_STRIP),
    ROW("quads",                  PRIMITIVE, ALWAYS, IR_PRIMITIVE_QUADS),
    ROW("isolines",               PRIMITIVE, ALWAYS, IR_PRIMITIVE_ISOLINES),
    ROW("equal_spacing",           SPACING,  ALWAYS, IR_SPACING_EQUAL),
    ROW("fractional_even_spacing", SPACING,  ALWAYS, IR_SPACING_FRACTIONAL_EVEN),
    ROW("fractional_odd_spacing",  SPACING,  ALWAYS, IR_SPACING_FRACTIONAL_ODD),
    ROW("cw",                     CLOCKWISE,            ALWAYS,               1),
    ROW("ccw",                    CLOCKWISE,            ALWAYS,               0),
    ROW("point_mode",             POINT_MODE,           ALWAYS,               1),
    ROW("vertices",               VERTICES,             ALWAYS,               TAKES_VALUE),
    ROW("max_vertices",           MAX_VERTICES,         ALWAYS,               TAKES_VALUE),
    ROW("invocations",            INVOCATIONS,          GEOMETRY_INVOCATIONS, TAKES_VALUE),
    ROW("local_size_x",           LOCAL_SIZE_X,         ALWAYS,               TAKES_VALUE),
    ROW("local_size_y",           LOCAL_SIZE_Y,         ALWAYS,               TAKES_VALUE),
    ROW("local_size_z",           LOCAL_SIZE_Z,         ALWAYS,               TAKES_VALUE),
    ROW("local_size_x_id",        LOCAL_SIZE_X_ID,      VULKAN,               TAKES_VALUE),
    ROW("local_size_y_id",        LOCAL_SIZE_Y_ID,      VULKAN,               TAKES_VALUE),
    ROW("local_size_z_id",        LOCAL_SIZE_Z_ID,      VULKAN,               TAKES_VALUE),

    FORMAT("rgba32f", IMAGES, 1),                   FORMAT("rgba16f", IMAGES, 2),
    FORMAT("r32f", IMAGES, 3),                      FORMAT("rgba8", IMAGES, 4),
    FORMAT("rgba8_snorm", IMAGES, 5),               FORMAT("rg32f", ALL_IMAGE_FORMATS, 6),
    FORMAT("rg16f", ALL_IMAGE_FORMATS, 7),          FORMAT("r11f_g11f_b10f", ALL_IMAGE_FORMATS, 8),
    FORMAT("r16f", ALL_IMAGE_FORMATS, 9),           FORMAT("rgba16", ALL_IMAGE_FORMATS, 10),
    FORMAT("rgb10_a2", ALL_IMAGE_FORMATS, 11),      FORMAT("rg16", ALL_IMAGE_FORMATS, 12),
    FORMAT("rg8", ALL_IMAGE_FORMATS, 13),           FORMAT("r16", ALL_IMAGE_FORMATS, 14),
    FORMAT("r8", ALL_IMAGE_FORMATS, 15),            FORMAT("rgba16_snorm", ALL_IMAGE_FORMATS, 16),
    FORMAT("rg16_snorm", ALL_IMAGE_FORMATS, 17),    FORMAT("rg8_snorm", ALL_IMAGE_FORMATS, 18),
    FORMAT("r16_snorm", ALL_IMAGE_FORMATS, 19),     FORMAT("r8_snorm", ALL_IMAGE_FORMATS, 20),
    FORMAT("rgba32i", IMAGES, 21),                  FORMAT("rgba16i", IMAGES, 22),
    FORMAT("rgba8i", IMAGES, 23),                   FORMAT("r32i", IMAGES, 24),
    FORMAT("rg32i", ALL_IMAGE_FORMATS, 25),         FORMAT("rg16i", ALL_IMAGE_FORMATS, 26),
    FORMAT("rg8i", ALL_IMAGE_FORMATS, 27),          FORMAT("r16i", ALL_IMAGE_FORMATS, 28),
    FORMAT("r8i", ALL_IMAGE_FORMATS, 29),           FORMAT("rgba32ui", IMAGES, 30),
    FORMAT("rgba16ui", IMAGES, 31),                 FORMAT("rgba8ui", IMAGES, 32),
    FORMAT("r32ui", IMAGES, 33),                    FORMAT("rgb10_a2ui", ALL_IMAGE_FORMATS, 34),
    FORMAT("rg32ui", ALL_IMAGE_FORMATS, 35),        FORMAT("rg16ui", ALL_IMAGE_FORMATS, 36),
    FORMAT("rg8ui", ALL_IMAGE_FORMATS, 37),         FORMAT("r16ui", ALL_IMAGE_FORMATS, 38),
    FORMAT("r8ui", ALL_IMAGE_FORMATS, 39),          FORMAT("r64ui", INT64_IMAGES, 40),
    FORMAT("r64i", INT64_IMAGES, 41),

    BLEND("multiply", BIT(0)),        BLEND("screen", BIT(1)),          BLEND("overlay", BIT(2)),
    BLEND("darken", BIT(3)),          BLEND("lighten", BIT(4)),         BLEND("colordodge", BIT(5)),
    BLEND("colorburn", BIT(6)),       BLEND("hardlight", BIT(7)),       BLEND("softlight", BIT(8)),
    BLEND("difference", BIT(9)),      BLEND("exclusion", BIT(10)),      BLEND("hsl_hue", BIT(11)),
    BLEND("hsl_saturation", BIT(12)), BLEND("hsl_color", BIT(13)),
    BLEND("hsl_luminosity", BIT(14)), BLEND("all_equations", BIT(15) - 1),
};
/* clang-format on */

ir_base glsl_format_base(uint32_t format)
{
    if (format >= FIRST_WIDE_FORMAT)
        return format == FIRST_WIDE_FORMAT ? IR_UINT64 : IR_INT64;
    if (format >= FIRST_UNSIGNED_FORMAT)
        return IR_UINT;
    return format >= FIRST_SIGNED_FORMAT ? IR_INT : IR_FLOAT;
}

/* Desktop GLSL ignores the case of these words. */
static bool is_spelled(const char *word, const char *written, bool ignores_case)
{
    for (; *word; word++, written++) {
        bool is_capital = *written >= 'A' && *written <= 'Z';
        if (*word != *written &&
            *word != (is_capital && ignores_case ? *written - 'A' + 'a' : *written))
            return false;
    }
    return *written == '\0';
}

static const layout_word *find_word(glsl_parser *p, const char *written, source_loc loc)
{
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (is_spelled(words[i].word, written, !p->dialect->is_es))
            return &words[i];
    }

    word_guess guess = {.wrong = written};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        guess_consider(&guess, words[i].word);
    glsl_error(p, loc, "unknown layout '%s'%s", written, guess_text(p->memory, &guess));
    return NULL;
}

static bool check_value(glsl_parser *p, const layout_word *row, const glsl_expr *expr,
                        glsl_layout *layout)
{
    if ((row->value == TAKES_VALUE) != (expr != NULL)) {
        glsl_error(p, layout->loc, "the layout '%s' %s", row->word,
                   expr ? "takes no value" : "needs a value");
        return false;
    }
    if (!expr)
        return true;

    int64_t value;
    if (!glsl_constant_integer(p, expr, "a layout's value", &value))
        return false;
    if (expr->traits & TRAIT_SPECIALIZED) {
        glsl_error(p, expr->loc, "a layout's value cannot be a specialisation constant");
        return false;
    }
    if (value < 0 || value > INT32_MAX) {
        glsl_error(p, expr->loc, "'%s' cannot be %lld", row->word, (long long)value);
        return false;
    }
    if (expr->kind != EXPR_LITERAL)
        glsl_needs(p, FEATURE_LAYOUT_EXPRESSIONS, expr->loc, NULL);
    layout->value = (uint32_t)value;
    return true;
}

/* The last of several wins, but the shape of primitives and work groups is stated once. */
static void merge_layout(glsl_parser *p, const glsl_layout *earlier, glsl_layout_id id,
                         glsl_layout *layout, bool is_same_list)
{
    if (id == LAYOUT_BLEND_EQUATIONS) {
        layout->value |= earlier->value;
    } else if (id >= LAYOUT_PRIMITIVE && id <= LAYOUT_CLOCKWISE &&
               earlier->value != layout->value) {
        glsl_error(p, layout->loc, "'%s' conflicts with '%s'", layout->word, earlier->word);
    } else if (is_same_list && id != LAYOUT_PACKING && id != LAYOUT_MATRIX_ORDER) {
        glsl_needs(p, FEATURE_REPEATED_LAYOUTS, layout->loc, NULL);
    }
}

/* layout: '(' word ['=' expression] {',' word ['=' expression]} ')' */
void glsl_parse_layout(glsl_parser *p, glsl_qualifiers *qualifiers)
{
    uint64_t in_this_list = 0;
    if (!qualifiers->layouts)
        qualifiers->layouts = arena_alloc(p->memory, LAYOUT_ID_COUNT * sizeof(glsl_layout));
    expect(p, TOKEN_LEFT_PAREN);
    do {
        if (!is_at(p, TOKEN_IDENTIFIER) && !is_at(p, TOKEN_SHARED)) {
            glsl_syntax_error(p, "the name of a layout");
            return;
        }
        source_loc loc = p->token.loc;
        const layout_word *row = find_word(p, spelling(p, p->token.name), loc);
        advance(p);
        const glsl_expr *expr = accept(p, TOKEN_ASSIGN) ? glsl_parse_conditional(p) : NULL;
        if (!row)
            continue;

        glsl_layout layout = {row->word, row->value, loc};
        p->uses_vulkan |= row->feature == FEATURE_VULKAN;
        if (!has_feature(p, row->feature))
            glsl_needs(p, row->feature, loc, arena_printf(p->memory, "the layout '%s'", row->word));
        if (!check_value(p, row, expr, &layout))
            continue;
        const glsl_layout *earlier = find_layout(qualifiers, row->id);
        if (earlier)
            merge_layout(p, earlier, row->id, &layout, (in_this_list & LAYOUT_OF(row->id)) != 0);
        qualifiers->layouts[row->id] = layout;
        qualifiers->given_layouts |= LAYOUT_OF(row->id);
        in_this_list |= LAYOUT_OF(row->id);
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_PAREN);
}
