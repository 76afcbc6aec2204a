/* The facts and refusals of the AMD target. What its code computes is for the simulator to judge.
 */
#include "target/amd/amd.h"
#include "support/program.h"
#include "support/unit.h"

#define HEAD "#version 450\n"
#define VERTEX                                                                                     \
    HEAD "layout(location = 2) in vec4 a; layout(location = 3) out vec4 v;"                        \
         "void main() { gl_Position = a; v = a * 2.0; }"
#define GEOMETRY                                                                                   \
    HEAD "layout(triangles) in; layout(line_strip, max_vertices = 2) out;"                         \
         "layout(location = 3) in vec4 v[]; out vec2 g;"                                           \
         "void main() { gl_Position = v[1]; g = v[2].xy; gl_Layer = 1; EmitVertex(); }"
#define BIG_ARRAY                                                                                  \
    HEAD "uniform int i, k; out vec4 c;"                                                           \
         "void main() { vec4 a[300]; a[i] = gl_FragCoord; c = a[k]; }"

static pipeline_job amd_job(context *ctx, const char *chip, const char *vertex,
                            const char *fragment)
{
    pipeline_job job = job_for(ctx, "amd", vertex, fragment);
    job.options.variant = chip;
    return job;
}

static const amd_program *compile(context *ctx, const pipeline_job *job)
{
    return pipeline_emit(pipeline_link(ctx, job), job)->details;
}

static void reaches_sets_through_a_table_when_sgprs_run_out(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = amd_job(ctx, "polaris10",
                               HEAD "layout(set = 3, binding = 1) uniform B { vec4 p; };"
                                    "void main() { gl_Position = p; }",
                               NULL);
    job.glsl.is_vulkan = true;
    set_target_option(ctx, &job, "push-constants", "4");
    set_target_option(ctx, &job, "binding", "0.0=uniform_buffer_dynamic,2");
    set_target_option(ctx, &job, "binding", "3.0=sampler");
    set_target_option(ctx, &job, "binding", "3.2=combined_image_sampler");
    set_target_option(ctx, &job, "binding", "3.1=uniform_buffer_dynamic");
    set_target_option(ctx, &job, "binding", "2.0=sampler");
    const amd_binary *binary = &compile(ctx, &job)->binaries.items[0];
    assert_int_equal(binary->num_user_sgprs, 15);
    assert_int_equal(binary->sets[3].sgpr, 6);
    assert_int_equal(binary->sets[1].sgpr, -1);

    set_target_option(ctx, &job, "binding", "1.0=sampler,1,vert");
    const amd_program *compiled = compile(ctx, &job);
    binary = &compiled->binaries.items[0];
    assert_int_equal(binary->num_user_sgprs, 11);
    assert_true(binary->sets[3].is_indirect);
    assert_int_equal(binary->sets[3].indirect_offset, 24);
    assert_int_equal(binary->slots[AMD_USER_SET_TABLE].sgpr, 2);
    assert_int_equal(compiled->options.layout.bindings.items[2].offset_bytes, 32);
    assert_int_equal(compiled->options.layout.bindings.items[3].offset_bytes, 48);
}

static void merges_stages_from_gfx9(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = amd_job(ctx, "polaris10", VERTEX, NULL);
    add_shader(ctx, &job, IR_STAGE_GEOMETRY, GEOMETRY);
    const amd_program *apart = compile(ctx, &job);
    assert_int_equal(apart->binaries.count, 3);
    assert_int_equal(apart->binaries.items[0].hardware, AMD_ES);
    assert_int_equal(apart->binaries.items[0].vs.esgs_itemsize, 16 * 8);
    assert_int_equal(apart->binaries.items[1].gs.gsvs_vertex_size, 16 * 3);
    assert_int_equal(apart->binaries.items[1].gs.output_prim, 3);

    const amd_vertex_facts *copy = &apart->binaries.items[2].vs;
    assert_int_equal(copy->pos_exports, 2);
    assert_int_equal(copy->param_exports, 2);
    assert_int_equal(copy->layer_output, 0);

    job.options.variant = "gfx900";
    const amd_program *merged = compile(ctx, &job);
    assert_int_equal(merged->binaries.count, 2);
    assert_int_equal(merged->binaries.items[0].slots[AMD_USER_VERTEX_BUFFERS].sgpr, 8);
    assert_int_equal(merged->binaries.items[0].num_input_vgprs, 9);
}

static void numbers_attributes_and_colors_without_gaps(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job =
        amd_job(ctx, "gfx1100", NULL,
                HEAD "layout(location = 1) in float s; layout(location = 5) flat in int n;"
                     "layout(location = 0) out vec4 first; layout(location = 2) out vec4 third;"
                     "void main() { first = vec4(s); third = vec4(gl_PointCoord, n, gl_Layer); }");
    set_target_option(ctx, &job, "col-format", "0x194");
    const amd_fragment_facts *fs = &compile(ctx, &job)->binaries.items[0].fs;
    assert_int_equal(fs->num_interp, 4);
    assert_int_equal(fs->input_mask, 0x22);
    assert_int_equal(fs->flat_shaded_mask, 0x9);
    assert_int_equal(fs->output_mask, 3);
    assert_int_equal(fs->spi_col_format, 0x14);
}

static uint32_t count_listed(const char *listing)
{
    uint32_t count = 0;
    for (const char *at = listing; (at = strstr(at, "\n\t")); at++)
        count++;
    return count;
}

static void counts_the_instructions_that_llvm_lists(context *ctx, void *unused)
{
    (void)unused;
    static const char chips[][12] = {"tahiti",  "hawaii",  "polaris10", "gfx900",
                                     "gfx1010", "gfx1030", "gfx1100"};
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        pipeline_job job = amd_job(
            ctx, chips[i], NULL,
            HEAD "in vec4 v; out vec4 c; uniform sampler2DArray s; uniform dvec2 d; uniform int n;"
                 "void main() { c = textureGrad(s, v.zxy, dFdx(v.xy), v.wz) * 1.7 + 0.3;"
                 "for (int i = 0; i < n; i++) c = sin(c * v + 12.5) * float(d.x / d.y); }");
        const amd_binary *binary = &compile(ctx, &job)->binaries.items[0];
        assert_int_equal(binary->instructions, count_listed(binary->listing));
    }
}

static void refuses_clearly(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = amd_job(ctx, "polaris12000", VERTEX, NULL);
    assert_contains(messages_of(ctx, &job),
                    "unknown AMD chip 'polaris12000'; the chips are tahiti, ");
    job.options.variant = "gfx1100";
    assert_contains(messages_of(ctx, &job), "only through NGG");

    job = amd_job(ctx, "tahiti", NULL, BIG_ARRAY);
    assert_true(compile(ctx, &job)->binaries.items[0].config.scratch_bytes >= 300 * 16 * 64);
    set_target_option(ctx, &job, "no-spill", NULL);
    assert_contains(messages_of(ctx, &job), "bytes of scratch memory for each wave");

    job = amd_job(ctx, "tahiti", NULL,
                  HEAD "layout(binding = 4) uniform sampler2D s; layout(location = 0) out vec4 c;"
                       "void main() { c = texture(s, vec2(0)); }");
    set_target_option(ctx, &job, "binding", "0.3=combined_image_sampler");
    assert_contains(messages_of(ctx, &job),
                    "fragment:2:39: error: 's' is at set 0, binding 4, which the layout lacks");
    set_target_option(ctx, &job, "binding", "0.4=storage_buffer");
    assert_contains(messages_of(ctx, &job),
                    "type combined_image_sampler, but the layout has storage_buffer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(reaches_sets_through_a_table_when_sgprs_run_out),
        CONTEXT_TEST(merges_stages_from_gfx9),
        CONTEXT_TEST(numbers_attributes_and_colors_without_gaps),
        CONTEXT_TEST(counts_the_instructions_that_llvm_lists),
        CONTEXT_TEST(refuses_clearly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
