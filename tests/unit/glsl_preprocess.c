#include "base/number.h"
#include "front/glsl/preprocess.h"
#include "support/unit.h"

static const source_file *include_header(void *data, context *ctx, const char *name, bool is_system,
                                         const source_file *includer)
{
    (void)data;
    (void)includer;
    const char *text = is_system ? "#include <itself>\n" : "#define FROM_HEADER 7\nheader";
    return strcmp(name, "absent") == 0 ? NULL : source_add_text(ctx, name, text, strlen(text), 1);
}

static const char *const defines[] = {"GIVEN", "TWICE(x)=x x"};
static const glsl_options options = {
    .defines = defines, .define_count = COUNT_OF(defines), .include = include_header};

static const source_file *add_shader(context *ctx, const char *text)
{
    return source_add_text(ctx, "test.frag", text, strlen(text), 1);
}

static void remove_white_space(char *text)
{
    char *kept = text;
    for (; *text != '\0'; text++) {
        if (*text != ' ' && *text != '\n')
            *kept++ = *text;
    }
    *kept = '\0';
}

static void expands_macros_and_conditions(context *ctx, void *unused)
{
    (void)unused;
    static const char *const cases[][2] = {
        {"#define A B\n#define B A\nA B", "AB"},
        {"#define f(x) x + f(x)\nf(f(1))", "1+f(1)+f(1+f(1))"},
        {"#define f(x) [x]\nf f\n(a) f((b, c)) f()", "f[a][(b,c)][]"},
        {"#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g"},
        {"#define N 3\n#define cat(a, b) a ## b\n#define x3 ok\n#define via(a, b) cat(a, b)\n"
         "cat(x, N) via(x, N) cat(, y) cat(+, =)",
         "xNoky+="},
        {"#define g() 1\n#define h g\nh()", "1"},
        {"#define f(x) x\nf(\n#if 0\na\n#else\nb\n#endif\n)", "b"},
        {"#def\\\r\nine lo\\\nng a \\\n b\r\nlong // \\\n gone\rkept", "abkept"},
        {"#if 0\n#if 1\n#else\n#endif\n/*\n#else */ it's\n/**/ # elif 2>1\na\n#else\nb\n#endif",
         "a"},
        {"#if defined GIVEN && !defined(NO) && (0 && 1/0 || -1 >> 1 == -1) && 010 == "
         "0x8\na\n#endif",
         "a"},
        {"#if 1\na\n#elif 1/0\nb\n#endif", "a"},
        {"/* \xe9 /*/ a /**/ b // \xff", "ab"},
        {"\n__LINE__ __VERSION__ __FILE__\n#line 9 4\n__LINE__ __FILE__", "21100#line94104"},
        {"#version 330\n#line 9\n__LINE__ GL_core_profile GL_ES", "#version330#line991GL_ES"},
        {"#version 100\nGL_ES GL_OES_standard_derivatives GL_ARB_draw_buffers",
         "#version10011GL_ARB_draw_buffers"},
        {"#include \"header\"\nFROM_HEADER TWICE(GIVEN)", "header711"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer out = {.memory = &ctx->memory};
        glsl_preprocess_to_text(ctx, add_shader(ctx, cases[i][0]), IR_STAGE_FRAGMENT, &options,
                                &out);
        buffer_putc(&out, '\0');
        remove_white_space(out.bytes.items);
        assert_string_equal(out.bytes.items, cases[i][1]);
    }
}

static void keeps_lines_and_tokens_apart_in_text(context *ctx, void *unused)
{
    (void)unused;
    buffer out = {.memory = &ctx->memory};
    const char *text = "#version 120\n#define M -\n\nx=-M M-1; /* a\n*/ y.z\n#pragma once";
    glsl_preprocess_to_text(ctx, add_shader(ctx, text), IR_STAGE_FRAGMENT, NULL, &out);
    assert_string_equal(buffer_string(&out), "#version 120\n\n\nx=- - - -1;\ny.z\n#pragma once\n");
}

static glsl_token last_token(context *ctx, const char *text)
{
    glsl_dialect dialect;
    glsl_preprocessor *pp =
        glsl_begin_preprocessing(ctx, add_shader(ctx, text), IR_STAGE_FRAGMENT, &options, &dialect);
    glsl_token last = {0};
    for (glsl_token token; glsl_next_token(pp, &token), token.kind != TOKEN_END;)
        last = token;
    return last;
}

static void classifies_words_by_dialect(context *ctx, void *unused)
{
    (void)unused;
    assert_int_equal(last_token(ctx, "flat").kind, TOKEN_IDENTIFIER);
    assert_int_equal(last_token(ctx, "#version 130\nflat").kind, TOKEN_FLAT);
    assert_int_equal(last_token(ctx, "#version 450\ntexture2D").kind, TOKEN_IDENTIFIER);
    assert_int_equal(last_token(ctx, "a>>=").kind, TOKEN_SHIFT_RIGHT_ASSIGN);
    assert_int_equal(
        last_token(ctx, "layout\n#extension GL_ARB_uniform_buffer_object : enable\nlayout").kind,
        TOKEN_LAYOUT);

    static const char *const types[] = {"dmat2x4",     "uvec3",      "isampler2DMSArray",
                                        "image2D",     "iimageCube", "samplerCubeArrayShadow",
                                        "atomic_uint", "void"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        glsl_token token =
            last_token(ctx, arena_printf(&ctx->memory, "#version 450\n%s", types[i]));
        assert_int_equal(token.kind, TOKEN_TYPE);
        assert_string_equal(token.type->name, types[i]);
    }
}

static void converts_literals(context *ctx, void *unused)
{
    (void)unused;
    const struct {
        const char *text;
        ir_base base;
        uint64_t bits;
    } cases[] = {
        {"017", IR_INT, 15},
        {"0xFFFFFFFFu", IR_UINT, UINT32_MAX},
        {"0x1e+2", IR_INT, 2},
        {"09.", IR_FLOAT, float_to_bits(9)},
        {".5e+1f", IR_FLOAT, float_to_bits(5)},
        {"0.1LF", IR_DOUBLE, double_to_bits(0.1)},
        {"true", IR_BOOL, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glsl_token token =
            last_token(ctx, arena_printf(&ctx->memory, "#version 400\n%s", cases[i].text));
        assert_int_equal(token.kind, TOKEN_LITERAL);
        assert_int_equal(token.base, cases[i].base);
        assert_int_equal(token.bits, cases[i].bits);
    }
}

static void read_all(context *ctx, void *text)
{
    last_token(ctx, *(const char **)text);
}

static void reports_faults(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"/* open", "1:1: error: this comment is never closed"},
        {"#version 300\n", "write 'es' after it"},
        {"a\n#version 110", "2:1: error: #version must come first"},
        {"#if 1\n", "has no #endif"},
        {"#if 0\n#else\n#else\n#endif", "3:2: error: this #else comes after"},
        {"#endif", "has no #if"},
        {"#if 1 2\n#endif", "expected an operator"},
        {"#if 1 % 0\n#endif", "divides by zero"},
        {"#version 100\n#if NO\n#endif", "'NO' is not a macro"},
        {"#define A 1\n#define A 2", "another definition"},
        {"#define GL_A", "reserved"},
        {"#define f(a, a)", "already has a parameter"},
        {"#define f(a) a\nf(1, 2)", "takes 1 argument, not 2"},
        {"#define f(a) a\nf(1", "lack their ')'"},
        {"#define f(a) a ## +\nf(x)", "cannot make one token"},
        {"#define a TWICE(TWICE(TWICE(TWICE(x))))\nTWICE(TWICE(TWICE(TWICE(TWICE(a)))))",
         "limit 'macro-tokens' of 500"},
        {"#include <itself>", "nested past the limit"},
        {"#include \"absent\"", "cannot find"},
        {"#extension GL_FOO_bar : require", "not supported"},
        {"#error stop here", "#error stop here"},
        {"x \\\n  08", "2:3: error: '08' is not a valid number"},
        {"#version 130\n4294967296", "does not fit in 32 bits"},
        {"#version 100\n1.0f", "needs GLSL ES 3.00"},
        {"#line 19\n\n@", "test.frag:21:1: error"},
        {"#version 450\n#extension GL_GOOGLE_include_directive : enable\n#line 7 \"a.h\"\n@",
         "a.h:7:1: error"},
        {"#define s(x) #x", "no strings"},
        {"goto", "reserved word"},
        {"\xc3\xa9", "the byte 0xc3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        context ctx;
        context_init(&ctx);
        ctx.limits.macro_tokens = 500;
        const char *text = cases[i][0];
        assert_false(context_run(&ctx, read_all, &text));
        if (!strstr(ctx.diagnostics.items[0].rendered, cases[i][1]))
            fail_msg("%s\ngave %s", text, ctx.diagnostics.items[0].rendered);
        context_free(&ctx);
    }
}

static void assert_sorted(const char *const *names, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (strcmp(names[i - 1], names[i]) >= 0)
            fail_msg("%s is out of order", names[i]);
    }
}

static void has_sorted_tables(void **state)
{
    (void)state;
    static const char *const extensions[] = {
#define EXTENSION(name, ...) #name,
#include "front/glsl/extensions.def"
    };
    static const char *const keywords[] = {
#define KEYWORD(name, ...) name,
#define SCALAR(name, ...) name,
#define RESERVED(name, ...) name,
#define BOOLEAN(name, ...) name,
#include "front/glsl/keywords.def"
    };
    assert_sorted(extensions, COUNT_OF(extensions));
    assert_sorted(keywords, COUNT_OF(keywords));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(expands_macros_and_conditions),
        CONTEXT_TEST(keeps_lines_and_tokens_apart_in_text),
        CONTEXT_TEST(classifies_words_by_dialect),
        CONTEXT_TEST(converts_literals),
        cmocka_unit_test(reports_faults),
        cmocka_unit_test(has_sorted_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
