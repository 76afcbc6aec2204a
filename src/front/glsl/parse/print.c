/* debugPrintfEXT(), the one place where GLSL has a string. */
#include "base/buffer.h"
#include "front/glsl/parse/parser.h"

static const char *unquote(glsl_parser *p, const char *quoted)
{
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    buffer text = {.memory = p->memory};
    const char *end = quoted + strlen(quoted) - 1;
    for (const char *at = quoted + 1; at < end; at++) {
        const char *letter = *at == '\\' ? strchr(letters, *++at) : NULL;
        buffer_append(&text, letter ? &meanings[letter - letters] : at, 1);
    }
    return buffer_string(&text);
}

/* print: 'debugPrintfEXT' '(' string {',' assignment} ')' */
glsl_expr *glsl_parse_print(glsl_parser *p)
{
    source_loc loc = p->token.loc;
    advance(p);
    expect(p, TOKEN_LEFT_PAREN);
    if (!is_at(p, TOKEN_LITERAL) || p->token.base != IR_VOID) {
        glsl_syntax_error(p, "a format, in quotes");
        return glsl_error_expr(p, loc);
    }
    const char *format = unquote(p, spelling(p, p->token.name));
    advance(p);

    uint32_t count = 0;
    for (; accept(p, TOKEN_COMMA); count++) {
        glsl_expr *value = glsl_parse_assignment(p);
        if (!is_error(value) && !ir_type_is_value(value->type))
            value = glsl_error(p, value->loc, "only scalars and vectors can be printed, not '%s'",
                               type_name(p, value->type));
        VEC_PUSH(p->memory, &p->operands, value);
    }
    expect(p, TOKEN_RIGHT_PAREN);
    glsl_expr **values = glsl_pop_operands(p, count);
    if (count > 0 && !values)
        return glsl_error_expr(p, loc);

    glsl_expr *print = glsl_new_expr(p, EXPR_PRINT, &ir_void_type, loc, values, count);
    print->format = format;
    print->traits |= TRAIT_VARIES | TRAIT_EFFECTS;
    return print;
}
