/* Every option, by what the code then does on the simulators. The layout is among the facts. */
#include "amd/trial.h"
#include "support/program.h"
#include "support/unit.h"

#define HEAD "#version 460\n"

static const char *const chips[] = {"amd:polaris10", "amd:gfx1030"};

static const char plain_vertex[] = HEAD "layout(location = 0) in vec4 a; layout(location = 2) in "
                                        "vec4 b; layout(location = 1) out vec4 v;"
                                        "void main() { gl_Position = a; v = b; }";

static const amd_binary *last_binary(const trial *both)
{
    return &VEC_LAST(&both->compiled->binaries);
}

/* The vertex shader has the value, so that the conversion happens at run time. */
static fragment_result export_color(context *ctx, const char *chip, const char *type,
                                    const char *value, const char *format, const char *is_int8)
{
    const char *vertex = arena_printf(
        &ctx->memory,
        HEAD
        "layout(location = 0) flat out %s v; void main() { gl_Position = vec4(1); v = %s(%s); }",
        type, type, value);
    const char *fragment = arena_printf(
        &ctx->memory,
        HEAD
        "layout(location = 0) flat in %s v; layout(location = 2) out %s c; void main() { c = v; }",
        type, type);
    pipeline_job job = job_for(ctx, chip, vertex, fragment);
    job.is_separable = true;
    set_target_option(ctx, &job, "col-format", format);
    set_target_option(ctx, &job, "is-int8", is_int8);
    trial both = trial_compile(ctx, &job);
    return trial_fragment(ctx, &both);
}

/* The colour is at location 2, so the gaps before it must be closed. */
static void col_format_converts_colors(context *ctx, void *unused)
{
    (void)unused;
    static const char reals[] = "0.7, -0.3, 1.5, -2.0";
    static const char naturals[] = "7, 300, 70000, 4000000000u";
    static const char integers[] = "-200, 300, -70000, 70000";
    static const struct {
        const char *type;
        const char *value;
        const char *format;
        const char *is_int8;
        texel expected;
    } cases[] = {
        {"vec4", reals, "0x199", "0", {{0.7F, 0, 0, 1}}},
        {"vec4", reals, "0x200", "0", {{0.7F, -0.3F, 0, 1}}},
        {"vec4", reals, "0x300", "0", {{0.7F, 0, 0, -2}}},
        {"vec4", reals, "0x400", "0", {{1433 / 2048.0F, -1228 / 4096.0F, 1.5F, -2}}},
        {"vec4", "0.4, -0.3, 1.5, 0.0", "0x500", "0", {{26214 / 65535.0F, 0, 1, 0}}},
        {"vec4", reals, "0x600", "0", {{22937 / 32767.0F, -9830 / 32767.0F, 1, -1}}},
        {"uvec4", naturals, "0x700", "3", {.u = {7, 300, 65535, 65535}}},
        {"uvec4", naturals, "0x700", "4", {.u = {7, 255, 255, 255}}},
        {"ivec4", integers, "0x800", "3", {.i = {-200, 300, -32768, 32767}}},
        {"ivec4", integers, "0x800", "4", {.i = {-128, 127, -128, 127}}},
        {"vec4", reals, "0x911", "0", {{0.7F, -0.3F, 1.5F, -2}}},
    };
    for (size_t chip = 0; chip < COUNT_OF(chips); chip++) {
        assert_int_equal(export_color(ctx, chips[chip], "vec4", reals, "0x099", "0").color_mask, 0);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            fragment_result result = export_color(ctx, chips[chip], cases[i].type, cases[i].value,
                                                  cases[i].format, cases[i].is_int8);
            assert_int_equal(result.color_mask, 4);
            for (unsigned lane = 0; lane < 4; lane++)
                assert_int_equal(result.colors[2].u[lane], cases[i].expected.u[lane]);
        }
    }
}

static void instance_rate_inputs_step_by_instance(context *ctx, void *unused)
{
    (void)unused;
    for (size_t chip = 0; chip < COUNT_OF(chips); chip++) {
        pipeline_job job =
            job_for(ctx, chips[chip], plain_vertex,
                    HEAD "layout(location = 1) in vec4 v; out vec4 c; void main() { c = v; }");
        set_target_option(ctx, &job, "instance-rate-inputs", "4");
        trial both = trial_compile(ctx, &job);
        assert_agreement(ctx, &both);
        both.key.instance_rate_inputs = 0;
        assert_non_null(trial_run(ctx, &both, 1).difference);
    }
}

/* An ES that is compiled apart takes the place of the one that was compiled with its GS. */
static void as_es_feeds_a_geometry_shader(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = job_for(ctx, chips[0], plain_vertex, NULL);
    trial plain = trial_compile(ctx, &job);
    pipeline_job keyed = job;
    set_target_option(ctx, &keyed, "as-es", NULL);
    trial apart = trial_compile(ctx, &keyed);

    add_shader(ctx, &job, IR_STAGE_GEOMETRY,
               HEAD "layout(triangles) in; layout(points, max_vertices = 1) out; layout(location = "
                    "1) in vec4 v[];"
                    "void main() { gl_Position = v[1] + gl_in[2].gl_Position; EmitVertex(); }");
    trial both = trial_compile(ctx, &job);
    assert_true(both.key.as_es);
    both.compiled->binaries.items[0] = *last_binary(&apart);
    assert_agreement(ctx, &both);

    both.compiled->binaries.items[0].code = last_binary(&plain)->code;
    both.compiled->binaries.items[0].code_bytes = last_binary(&plain)->code_bytes;
    assert_non_null(trial_run(ctx, &both, 1).difference);
}

/* Adds a small number to a huge one, and takes the huge one away again. */
static float cancel(context *ctx, const char *qualifier, bool is_unsafe)
{
    const char *fragment = arena_printf(&ctx->memory,
                                        HEAD "layout(location = 1) in vec4 v; out vec4 c;"
                                             "void main() { float huge = exp2(80.0 + v.y); %s "
                                             "float left = (v.x + huge) - huge; c = vec4(left); }",
                                        qualifier);
    pipeline_job job = job_for(ctx, is_unsafe ? "amd:polaris10+unsafe-math" : "amd:polaris10",
                               plain_vertex, fragment);
    trial both = trial_compile(ctx, &job);
    return trial_fragment(ctx, &both).colors[0].f[0];
}

static void unsafe_math_regroups_sums(context *ctx, void *unused)
{
    (void)unused;
    assert_true(cancel(ctx, "", false) == 0);
    assert_true(cancel(ctx, "", true) >= 0.125F);
    assert_true(cancel(ctx, "precise", true) == 0);
}

/* The loop keeps 48 floats alive in each lane, and 120 that are the same in all. */
static const char crowded_fragment[] =
    HEAD "layout(location = 1) in vec4 v; out vec4 c; uniform int trips; uniform uvec4 start[30];"
         "void main() {"
         "    vec4 a[12]; uvec4 s[30] = start;"
         "    for (int i = 0; i < 12; i++) a[i] = v + float(i);"
         "    for (int trip = 0; trip <= trips; trip++) {"
         "        for (int i = 0; i < 12; i++) a[i] = 0.5 * a[i] + a[(i + 1) % 12].yzwx;"
         "        for (int i = 0; i < 30; i++) s[i] ^= s[(i + 1) % 30].yzwx;"
         "    }"
         "    c = vec4(0);"
         "    for (int i = 0; i < 12; i++) c += a[i];"
         "    for (int i = 0; i < 30; i++) c += vec4(s[i]);"
         "}";

static void max_vgprs_forces_spills(context *ctx, void *unused)
{
    (void)unused;
    for (size_t chip = 0; chip < COUNT_OF(chips); chip++) {
        pipeline_job job = job_for(ctx, chips[chip], plain_vertex, crowded_fragment);
        set_target_option(ctx, &job, "max-vgprs", "32");
        trial both = trial_compile(ctx, &job);
        assert_agreement(ctx, &both);

        amd_config *config = &VEC_LAST(&both.compiled->binaries).config;
        assert_in_range(config->vgprs, 1, 32);
        assert_in_range(config->spilled_sgprs, 120 - 106, 1000);
        assert_in_range(config->spilled_vgprs, 48 - 32, 1000);
        assert_in_range(config->scratch_bytes, (48 - 32) * 4 * 64, 1000 * 4 * 64);
        config->scratch_bytes /= 2;
        assert_non_null(trial_run(ctx, &both, 1).difference);
    }
}

static void no_spill_frees_two_sgprs_or_refuses(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = job_for(ctx, chips[0], plain_vertex, crowded_fragment);
    set_target_option(ctx, &job, "no-spill", NULL);
    trial both = trial_compile(ctx, &job);
    assert_agreement(ctx, &both);
    assert_int_equal(last_binary(&both)->sets[0].sgpr, 0);
    assert_int_equal(last_binary(&both)->config.spilled_vgprs, 0);
    assert_int_equal(last_binary(&both)->config.waves_per_simd,
                     256 / last_binary(&both)->config.vgprs);

    set_target_option(ctx, &job, "max-vgprs", "32");
    assert_contains(messages_of(ctx, &job), "and the driver supplies none");
}

static void wave32_halves_the_subgroup(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = job_for(ctx, "amd:gfx1030", plain_vertex,
                               HEAD "#extension GL_KHR_shader_subgroup_ballot : require\n"
                                    "out vec4 c; void main() { c = vec4(gl_SubgroupSize, "
                                    "gl_SubgroupGeMask.y, subgroupBallot(true).x, 0); }");
    trial wide = trial_compile(ctx, &job);
    set_target_option(ctx, &job, "wave32", NULL);
    trial narrow = trial_compile(ctx, &job);
    assert_memory_equal(trial_fragment(ctx, &wide).colors[0].f, ((float[]){64, 0x1p32F, 15, 0}),
                        sizeof(texel));
    assert_memory_equal(trial_fragment(ctx, &narrow).colors[0].f, ((float[]){32, 0, 15, 0}),
                        sizeof(texel));
}

/* What is written runs in place of what the target keeps. */
static void bare_code_is_what_runs(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = job_for(ctx, chips[0], plain_vertex, NULL);
    assert_memory_equal(trial_compile(ctx, &job).subject.output->binary.bytes.items, "\177ELF", 4);
    set_target_option(ctx, &job, "bare-code", NULL);
    trial both = trial_compile(ctx, &job);
    const buffer *written = &both.subject.output->binary;
    both.compiled->binaries.items[0].code = (const uint8_t *)written->bytes.items;
    both.compiled->binaries.items[0].code_bytes = written->bytes.count;
    assert_agreement(ctx, &both);
}

static void code_runs_only_on_its_own_chip(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = job_for(ctx, "amd:fiji", plain_vertex, NULL);
    trial both = trial_compile(ctx, &job);
    assert_agreement(ctx, &both);
    both.compiled->chip = amd_find_chip(ctx, "gfx1030");
    assert_non_null(trial_run(ctx, &both, 1).difference);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(col_format_converts_colors),
        CONTEXT_TEST(instance_rate_inputs_step_by_instance),
        CONTEXT_TEST(as_es_feeds_a_geometry_shader),
        CONTEXT_TEST(unsafe_math_regroups_sums),
        CONTEXT_TEST(max_vgprs_forces_spills),
        CONTEXT_TEST(no_spill_frees_two_sgprs_or_refuses),
        CONTEXT_TEST(wave32_halves_the_subgroup),
        CONTEXT_TEST(bare_code_is_what_runs),
        CONTEXT_TEST(code_runs_only_on_its_own_chip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
