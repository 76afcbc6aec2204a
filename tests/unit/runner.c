/* Scripts that must not pass, and what the runner says of them. */
#include "run/mali/replay.h"
#include "support/scripts.h"
#include "support/unit.h"

#include <png.h>

#define SHADERS(body)                                                                              \
    "[require]\nGLSL >= 1.10\nSIZE 8 4\n[vertex shader passthrough]\n[fragment shader]\n"          \
    "uniform vec4 color;\nvoid main() { " body " }\n[test]\n"
#define PLAIN SHADERS("gl_FragColor = color;")
#define DRAW "uniform vec4 color 0 1 0 1\ndraw rect -1 -1 2 2\n"

static void expect_outcome(const char *target_name, const char *text, verdict wanted,
                           const char *reason)
{
    script_outcome outcome = run_script_text("test", text, strlen(text), target_name, true);
    if (outcome.verdict != wanted || !strstr(outcome.reason, reason))
        fail_msg("%s\ngave %s: %s", text, verdict_name(outcome.verdict), outcome.reason);
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {PLAIN DRAW "probe rgba 3 2 1 0 0 1",
         "line 11: at pixel (3, 2), expected (1, 0, 0, 1) but observed (0, 1, 0, 1)"},
        {PLAIN DRAW "uniform vec4 color 1 1 1 1\ndraw rect ortho 7 3 1 1\nprobe all rgb 0 1 0",
         "at pixel (7, 3)"},
        {SHADERS("gl_FragColor = gl_FragCoord.x > 7.0 ? vec4(1) : color;") DRAW
         "probe all rgb 0 1 0",
         "at pixel (7, 0)"},
        {PLAIN DRAW "probe rgb 8 0 0 1 0", "outside the 8x4"},
        {PLAIN DRAW "probe rgb 0 0 0 1", "ends too soon: expected a number"},
        {PLAIN "paint it black", "line 9: unknown command 'paint it black'"},
        {PLAIN "enable GL_FOG", "unknown capability 'GL_FOG'"},
        {PLAIN "uniform vec4 colour 0 0 0 0", "no uniform 'colour'"},
        {PLAIN "uniform int color 0", "has type vec4, not int"},
        {PLAIN "draw arrays GL_SPHERES 0 1",
         "'GL_SPHERES' is out of place: expected one of GL_POINTS"},
        {PLAIN "texture rgbw 0 (0, 8)", "the texture size is 0"},
        {PLAIN "texparameter 2D mag linear", "unit 0 has no texture"},
        {PLAIN "ssbo 0 4\nprobe ssbo int 0 0 == 1", "expected a value == 1 but observed 0"},
        {PLAIN "ssbo 0 4\nprobe ssbo int 0 4 == 0", "outside a buffer of 4"},
        {PLAIN "link error", "the program links"},
        {SHADERS("mistake;") "link error", "line 7: "},
        {PLAIN "newlist GL_COMPILE\nnewlist GL_COMPILE", "line 10: 'newlist' comes before"},
        {"[fragment shader]\nuniform float env_fp[2];\nvoid main() {}\n"
         "[test]\nparameter env_fp 1 (1, 2, 3, 4)",
         "has type float, not vec4"},
        {"[require]\nGLSL >= 4.00\nSEPARABLE PROGRAM ENABLED\n[vertex shader passthrough]\n"
         "[tessellation control shader]\nlayout(vertices = 1) out;\nvoid main() {}\n"
         "[test]\ndraw rect -1 -1 2 2",
         "evaluation shader"},
        {"void main() {}", "no script"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_outcome("ir", cases[i][0], VERDICT_FAIL, cases[i][1]);
}

static void a_skip_names_the_limit(void **state)
{
    (void)state;
    const char *text = "[require]\nGLSL >= 1.10\n[vertex shader]\nuniform sampler2D heights;\n"
                       "void main() { gl_Position = texture2D(heights, gl_Vertex.xy); }\n[test]\n";
    expect_outcome("ir", text, VERDICT_PASS, "");
    expect_outcome("mali-400", text, VERDICT_SKIP, "line 5: ");
}

static void a_saved_file_runs_like_a_clean_one(void **state)
{
    (void)state;
    expect_outcome("ir",
                   "\xef\xbb\xbf[require]\r\nGLSL >= 1.10\r\n[fragment shader]\r\n"
                   "void main() { gl_FragColor = gl_Color; }\r\n[test]\r\n# caf\xe9\r\n"
                   "color 0 0 1 1\r\ndraw rect -1 -1 2 2\r\nprobe rgb 0 0 1 0 1",
                   VERDICT_FAIL,
                   "line 9: at pixel (0, 0), expected (1, 0, 1) but observed (0, 0, 1)");
    expect_outcome("ir",
                   "[fragment shader]\rvoid main() { gl_FragColor = gl_Color; }\r[test]\r"
                   "draw rect -1 -1 2 2\rprobe rgb 0 0 1 0 1\r",
                   VERDICT_FAIL, "line 5: at pixel (0, 0)");
}

static void a_target_without_feedback_skips(void **state)
{
    (void)state;
    const char *text = "[require]\nGLSL >= 4.40\n[vertex shader]\n"
                       "layout(xfb_offset = 0) out float x;\n"
                       "void main() { x = 1.0; gl_Position = vec4(1); }\n"
                       "[test]\nxfb buffer object 0 4\nxfb draw arrays GL_POINTS 0 1\n"
                       "probe xfb buffer float 0 0 1.0\n";
    expect_outcome("ir", text, VERDICT_PASS, "");
    expect_outcome("mali-400", text, VERDICT_SKIP, "transform feedback");
}

static void the_picture_has_unprobed_pixels_with_y_upwards(void **state)
{
    (void)state;
    const char *text = PLAIN "uniform vec4 color 0 1 0 1\ndraw rect ortho 0 0 8 1\n";
    pipeline_job job = {.options.target = find_target("ir")};
    context ctx;
    context_init(&ctx);
    run_result result =
        run_script(&ctx, &(run_request){"test", text, strlen(text), &job, .wants_picture = true});

    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t pixels[4][8][4];
    assert_true(
        png_image_begin_read_from_memory(&image, result.png.bytes.items, result.png.bytes.count));
    assert_int_equal(PNG_IMAGE_SIZE(image), sizeof pixels);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_memory_equal(pixels[3][7], "\0\xff\0\xff", 4);
    assert_memory_equal(pixels[2][7], "\0\0\0\0", 4);
    context_free(&ctx);
}

static void a_capture_holds_only_the_window(void **state)
{
    (void)state;
    const char *text = PLAIN DRAW "probe rgb 0 0 0 1 0\nprobe rect rgb (0, 0, 0, 0) (1, 1, 1)\n"
                                  "texture rgbw 0 (2, 2)\nfb tex 2d 0\nprobe rgb 0 0 1 0 0\n";
    pipeline_job job = {.options.target = find_target("mali-400")};
    context running;
    context replaying;
    context_init(&running);
    context_init(&replaying);
    run_result result = run_script(
        &running, &(run_request){"test", text, strlen(text), &job, .wants_capture = true});
    assert_int_equal(result.verdict, VERDICT_PASS);
    replay_result replayed = mali_replay(&replaying, result.capture.bytes.items,
                                         result.capture.bytes.count, (mali_options){0});
    assert_string_equal(replayed.reason, "");
    context_free(&running);
    context_free(&replaying);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failures_name_their_cause),
        cmocka_unit_test(a_skip_names_the_limit),
        cmocka_unit_test(a_target_without_feedback_skips),
        cmocka_unit_test(a_saved_file_runs_like_a_clean_one),
        cmocka_unit_test(the_picture_has_unprobed_pixels_with_y_upwards),
        cmocka_unit_test(a_capture_holds_only_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
