/* The words that the printer and the parser share. */
#ifndef SHALE_IR_TEXT_SPELLING_H
#define SHALE_IR_TEXT_SPELLING_H

#include "ir/shader.h"

/* A word list spells an enum: its words in order, each followed by a space. */
extern const char ir_op_words[];
extern const char ir_kind_words[];
extern const char ir_stage_words[];
extern const char ir_mode_words[];
extern const char ir_property_words[];
extern const char ir_qualifier_words[];
extern const char ir_layout_words[];
extern const char ir_precision_words[];
extern const char ir_builtin_words[];
extern const char ir_role_words[];
extern const char ir_flag_words[];
extern const char ir_hint_words[];

#define IR_LANE_LETTERS "xyzw"
#define WORD_ABSENT UINT32_MAX

typedef struct ir_word {
    const char *characters;
    uint32_t length;
} ir_word;

/* Empty past the end of the list. */
ir_word ir_nth_word(const char *words, uint32_t index);
uint32_t ir_find_word(const char *words, ir_word word);

static inline bool ir_word_is(ir_word word, const char *spelling)
{
    return word.length == strlen(spelling) && memcmp(word.characters, spelling, word.length) == 0;
}

static inline bool ir_is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/* How a number is written, as `key=value`. */
typedef struct ir_field {
    const char *key;
    const char *words; /* null for a plain number */
    bool is_set;       /* a word for each bit, joined by '|' */
} ir_field;

ir_field ir_property_field(ir_property property);

/* The immediate of an opcode, or the detail of a texture opcode. A store's mask is not a field. */
ir_field ir_immediate_field(ir_op op);

/* A numeric or opaque type by its GLSL name, or null. */
const ir_type *ir_find_named_type(arena *memory, ir_word name);

/* The kind in which an initialiser holds the lanes of a type that is no array or structure. */
static inline ir_kind ir_initializer_kind(const ir_type *type)
{
    return ir_type_is_opaque(type) ? IR_I32 : ir_base_kind(type->base);
}

#endif
