#include "support/program.h"
#include "support/unit.h"

#define POSITION "gl_Position = vec4(0.0);"
#define NO_WORK "void main() { " POSITION " }"

typedef struct link_case {
    const char *vertex;
    const char *fragment;
    const char *message; /* null if it links */
} link_case;

static const link_case cases[] = {
    {"varying vec3 v;\nvoid main() { v = vec3(1.0); " POSITION " }",
     "varying vec4 v; void main() { gl_FragColor = v; }",
     "input 'v' does not match the vertex shader's: the type is 'vec4' here, but 'vec3' there"},
    {NO_WORK, "varying vec4 v; void main() { gl_FragColor = v; }", "no output of that name"},
    {NO_WORK, "varying vec4 v; void main() { }", NULL},
    {"varying vec4 v;" NO_WORK, "varying vec4 v; void main() { gl_FragColor = v; }",
     "never writes it"},
    {"#version 130\nout vec4 v;" NO_WORK,
     "#version 130\nin vec4 v; void main() { gl_FragColor = v; }", NULL},
    {"void main() { }", "void main() { }", "must write gl_Position"},
    {"#version 140\nvoid main() { }", "#version 140\nvoid main() { }", NULL},
    {"#version 100\n" NO_WORK, "#version 120\nvoid main() { }",
     "is GLSL ES, but another is desktop GLSL"},
    {"#version 130\nflat out vec4 v;" NO_WORK, "#version 130\nin vec4 v; void main() { }",
     "the interpolation is the default here, but flat there"},
    {"#version 440\nflat out vec4 v;" NO_WORK, "#version 440\nin vec4 v; void main() { }", NULL},
    {"#version 150\nout B { vec4 a; vec4 b; } x;" NO_WORK,
     "#version 150\nin B { vec4 b; vec4 a; } y; void main() { }",
     "a member is 'b' here, but 'a' there"},
    {"#version 440\nlayout(location = 1) out vec3 a; layout(location = 1, component = 2) out "
     "float b;" NO_WORK,
     NULL, "output 'b' shares location 1 with 'a', and their components overlap"},
    {"#version 440\nlayout(location = 1) out vec3 a; layout(location = 1, component = 3) out "
     "float b;" NO_WORK,
     NULL, NULL},

    {"uniform float u;" NO_WORK, "uniform int u; void main() { }", "uniform 'u' does not match"},
    {"struct S { float a; }; uniform S u;" NO_WORK,
     "struct S { float a; }; uniform S u; void main() { }", NULL},
    {"struct S { float a; }; uniform S u;" NO_WORK,
     "struct S { vec2 a; }; uniform S u; void main() { }", "in member 'a', the type is 'vec2'"},
    {"#version 120\nuniform float u = 1.0;" NO_WORK,
     "#version 120\nuniform float u = 2.0; void main() { }", "the initial value is not the same"},
    {"#version 430\nlayout(location = 0) uniform float a[4];" NO_WORK,
     "#version 430\nlayout(location = 3) uniform float b; void main() { }",
     "the location of uniform 'b' overlaps that of 'a'"},
    {"#version 150\nuniform B { mat4 m; };" NO_WORK,
     "#version 150\nuniform B { layout(row_major) mat4 m; }; void main() { }",
     "member 'm' is row_major in only one"},
};

static void gives_each_verdict(context *ctx, void *unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pipeline_job job = job_for(ctx, "ir", cases[i].vertex, cases[i].fragment);
        if (cases[i].message)
            assert_contains(messages_of(ctx, &job), cases[i].message);
        else
            assert_string_equal(messages_of(ctx, &job), "");
    }
}

static void shows_both_places(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job =
        job_for(ctx, "ir", "\nuniform float u;" NO_WORK, "uniform int u; void main() { }");
    const char *messages = messages_of(ctx, &job);
    assert_contains(messages, "fragment:1:13: error:");
    assert_contains(messages, "vertex:2:15: note: the vertex shader declares it here");
}

static void takes_structures_apart(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = job_for(ctx, "ir", "uniform sampler2D first;" NO_WORK,
                               "struct L { vec3 color; sampler2D maps[2]; };"
                               "uniform L lights[2]; void main() { }");
    const program *linked = pipeline_link(ctx, &job);
    assert_int_equal(linked->uniforms.count, 5);
    assert_int_equal(symbol_named(&linked->uniforms, "lights[1].color")->first_scalar, 5);
    assert_int_equal(symbol_named(&linked->uniforms, "lights[1].maps")->sampler_number, 3);
}

static void shares_initial_values_and_sizes(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = job_for(
        ctx, "ir",
        "#version 120\nuniform float u; uniform vec4 a[]; void main() { gl_Position = a[1]; }",
        "#version 120\nuniform float u = 2.0; uniform vec4 a[]; void main() { gl_FragColor = a[5]; "
        "}");
    const program *linked = pipeline_link(ctx, &job);
    assert_int_equal(symbol_named(&linked->uniforms, "u")->initializer[0],
                     ir_encode_float(IR_F32, 2));
    assert_int_equal(symbol_named(&linked->uniforms, "a")->type->length, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(gives_each_verdict),
        CONTEXT_TEST(shows_both_places),
        CONTEXT_TEST(takes_structures_apart),
        CONTEXT_TEST(shares_initial_values_and_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
