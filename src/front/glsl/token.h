/* The tokens that the preprocessor gives to the parser. */
#ifndef SHALE_FRONT_GLSL_TOKEN_H
#define SHALE_FRONT_GLSL_TOKEN_H

#include "ir/type.h"

/* clang-format off */
#define GLSL_PUNCTUATORS(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(DOT, ".") X(COMMA, ",") X(COLON, ":") \
    X(SEMICOLON, ";") X(QUESTION, "?") X(BANG, "!") X(TILDE, "~") \
    X(INCREMENT, "++") X(DECREMENT, "--") \
    /* Binary operators. The first ten are in the order of their assignments. */ \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^") \
    X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") \
    X(EQUAL, "==") X(NOT_EQUAL, "!=") X(AND, "&&") X(OR, "||") X(XOR, "^^") \
    X(ASSIGN, "=") \
    X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") \
    X(PERCENT_ASSIGN, "%=") X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") \
    X(AMPERSAND_ASSIGN, "&=") X(BAR_ASSIGN, "|=") X(CARET_ASSIGN, "^=")

#define GLSL_KEYWORDS(X) \
    X(BREAK, "break") X(CASE, "case") X(CONTINUE, "continue") X(DEFAULT, "default") \
    X(DISCARD, "discard") X(DEMOTE, "demote") X(DO, "do") X(ELSE, "else") X(FOR, "for") \
    X(IF, "if") X(RETURN, "return") X(SWITCH, "switch") X(WHILE, "while") X(PRINT, "debugPrintfEXT") \
    X(STRUCT, "struct") X(UNSIGNED, "unsigned") X(PRECISION, "precision") \
    /* Qualifiers, from TOKEN_FIRST_QUALIFIER to TOKEN_LAST_QUALIFIER. No kind follows them. */ \
    X(CONST, "const") X(ATTRIBUTE, "attribute") X(VARYING, "varying") X(UNIFORM, "uniform") \
    X(BUFFER, "buffer") X(SHARED, "shared") X(IN, "in") X(OUT, "out") X(INOUT, "inout") \
    X(CENTROID, "centroid") X(SAMPLE, "sample") X(PATCH, "patch") \
    X(SMOOTH, "smooth") X(FLAT, "flat") X(NOPERSPECTIVE, "noperspective") \
    X(INVARIANT, "invariant") X(PRECISE, "precise") X(LAYOUT, "layout") \
    X(LOWP, "lowp") X(MEDIUMP, "mediump") X(HIGHP, "highp") \
    X(COHERENT, "coherent") X(VOLATILE, "volatile") X(RESTRICT, "restrict") \
    X(READONLY, "readonly") X(WRITEONLY, "writeonly") \
    X(PER_VERTEX, "pervertexEXT") X(NONUNIFORM, "nonuniformEXT") X(SUBROUTINE, "subroutine")

typedef enum glsl_token_kind {
    TOKEN_END,
    TOKEN_IDENTIFIER,
    TOKEN_LITERAL, /* `true` and `false` too; if its base is void, a string with a name */
    TOKEN_TYPE,    /* the name of a built-in type, `void` too */
#define X(name, text) TOKEN_##name,
    GLSL_PUNCTUATORS(X)
    GLSL_KEYWORDS(X)
#undef X
    TOKEN_KIND_COUNT,
    TOKEN_FIRST_QUALIFIER = TOKEN_CONST,
    TOKEN_LAST_QUALIFIER = TOKEN_SUBROUTINE,
} glsl_token_kind;
/* clang-format on */

/* A word is a keyword or a type only where the shader's dialect makes it one. A reserved word is
 * reported, and arrives as an identifier. Literals have been checked against the dialect too. A
 * punctuator has only its kind and place. */
typedef struct glsl_token {
    uint8_t kind;   /* glsl_token_kind */
    uint8_t base;   /* ir_base, of a literal */
    source_loc loc; /* within a macro's body, where the macro was used */
    union {
        uint32_t name;       /* of an identifier or keyword: dense, see glsl_name() */
        uint64_t bits;       /* of a literal, as a lane of an IR constant */
        const ir_type *type; /* one object for each built-in type of a shader */
    };
} glsl_token;

/* "+=", "while"; for the first four kinds, a description such as "the end of the file". */
const char *glsl_token_kind_text(glsl_token_kind kind);

#endif
