#include "shale/shale.h"
#include "support/unit.h"

#include <pthread.h>

static const char vertex[] = "attribute vec4 position;\n"
                             "uniform mat4 bones[4];\n"
                             "varying vec2 uv;\n"
                             "void main() {\n"
                             "    gl_Position = vec4(0);\n"
                             "    for (int i = 0; i < 4; i++) gl_Position += bones[i] * position;\n"
                             "    uv = position.xy;\n"
                             "}\n";

static const char fragment[] = "#extension GL_GOOGLE_include_directive : enable\n"
                               "#include \"shade.glsl\"\n"
                               "varying vec2 uv;\n"
                               "void main() { gl_FragColor = vec4(shade(uv)); }\n";

static const char included[] =
    "float shade(vec2 p) {\n"
    "    while (p.x < 4.0) { if (p.y > p.x) return 1.0; p += sin(p.yx); }\n"
    "    return p.y;\n"
    "}\n";

static int include(void *user, const char *name, int is_system, const char *including_path,
                   shale_include *found)
{
    (void)user;
    *found = (shale_include){name, included, strlen(included)};
    return !is_system && strcmp(including_path, "a.frag") == 0;
}

static shale_status compile_program(shale_job *job, const char *target)
{
    shale_set_option(job, "target", target);
    shale_set_option(job, "reflection", NULL);
    shale_set_option(job, "listing", NULL);
    shale_set_includer(job, include, NULL);
    shale_add_source(job, "a.vert", vertex, strlen(vertex));
    shale_add_source(job, "a.frag", fragment, strlen(fragment));
    return shale_compile(job);
}

static void gives_a_binary_and_its_facts(void **state)
{
    (void)state;
    shale_job *job = shale_create(NULL);
    assert_int_equal(compile_program(job, "mali-400"), SHALE_OK);

    const shale_output *output = shale_output_at(job, 0);
    assert_memory_equal(output->bytes, "MBS1", 4);
    assert_null(shale_output_at(job, 1));

    const shale_fact *stage = shale_fact_at(output->statistics, 1);
    assert_string_equal(shale_fact_string(shale_fact_get(stage, "stage")), "fragment");
    assert_int_equal(shale_fact_integer(shale_fact_get(stage, "loops")), 1);
    assert_int_equal(shale_fact_kind_of(output->reflection), SHALE_FACT_RECORD);
    assert_null(shale_fact_get(shale_fact_get(output->reflection, "none"), "deeper"));

    assert_int_equal(shale_compile(job), SHALE_BAD_USAGE);
    shale_destroy(job);
}

static void gives_diagnostics_as_data(void **state)
{
    (void)state;
    static const char wrong[] = "void main() {\n  gl_FragColor = colour;\n}";
    shale_job *job = shale_create(NULL);
    shale_add_source(job, "wrong.frag", wrong, strlen(wrong));
    assert_int_equal(shale_check(job), SHALE_BAD_INPUT);

    const shale_diagnostic *error = shale_diagnostic_at(job, 0);
    assert_int_equal(error->severity, SHALE_ERROR);
    assert_string_equal(error->path, "wrong.frag");
    assert_int_equal(error->line, 2);
    assert_int_equal(error->column, 18);
    assert_non_null(strstr(error->message, "colour"));
    shale_destroy(job);
}

static void keeps_the_first_failure(void **state)
{
    (void)state;
    shale_job *job = shale_create(NULL);
    assert_int_equal(shale_set_option(job, "optimise", "0"), SHALE_BAD_USAGE);
    assert_int_equal(compile_program(job, "mali-400"), SHALE_BAD_USAGE);
    assert_string_equal(shale_diagnostic_at(job, 0)->message,
                        "unknown option 'optimise'; did you mean 'optimize'?");
    assert_null(shale_diagnostic_at(job, 1));
    assert_null(shale_output_at(job, 0));
    shale_destroy(job);
}

static const char *const targets[] = {"mali-400", "spirv", "ir"};

static void *compile_on_thread(void *target)
{
    shale_job *job = shale_create(NULL);
    compile_program(job, target);
    return job;
}

static void threads_give_the_same_bytes(void **state)
{
    (void)state;
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *target = (void *)targets[i % COUNT_OF(targets)];
        assert_int_equal(pthread_create(&threads[i], NULL, compile_on_thread, target), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *job;
        pthread_join(threads[i], &job);
        shale_job *alone = compile_on_thread((void *)targets[i % COUNT_OF(targets)]);
        const shale_output *expected = shale_output_at(alone, 0);
        assert_int_equal(shale_output_at(job, 0)->size, expected->size);
        assert_memory_equal(shale_output_at(job, 0)->bytes, expected->bytes, expected->size);
        shale_destroy(alone);
        shale_destroy(job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_a_binary_and_its_facts),
        cmocka_unit_test(gives_diagnostics_as_data),
        cmocka_unit_test(keeps_the_first_failure),
        cmocka_unit_test(threads_give_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
