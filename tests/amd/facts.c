/* Every reported fact. Each program must agree with the interpreter, and reflect the values that
 * are listed for it. Then each fact in turn is made wrong, and the run must notice. */
#include "amd/trial.h"
#include "shale/shale.h"
#include "support/program.h"
#include "support/unit.h"

#include <stdlib.h>

#define HEAD "#version 460\n"

enum {
    ANY = -2,      /* expected: LLVM decides it */
    HARMLESS = -2, /* wrong: the simulated launch has no use for it */
};

typedef struct fact_case {
    const char *path; /* in the reflection; null ends a list */
    size_t offset;    /* in the binary's record */
    size_t size;
    int64_t expected;
    int64_t wrong;
} fact_case;

/* clang-format off */
#define FACT_AT(path, member, expected, wrong) \
    {path, offsetof(amd_binary, member), sizeof(((amd_binary *)0)->member), expected, wrong}
#define FACT(member, expected, wrong) FACT_AT(#member, member, expected, wrong)
#define SLOT(name, slot, first, words) \
    FACT_AT("user_sgprs_locs." name ".sgpr", slots[slot].sgpr, first, (first) + 1), \
    FACT_AT("user_sgprs_locs." name ".count", slots[slot].count, words, 0)
#define FACTS(...) (const fact_case[]){__VA_ARGS__, {0}}
/* clang-format on */

static const fact *reflected(context *ctx, const fact *node, const char *path)
{
    for (const char *at = path; node && *at; at += *at == '.') {
        const char *key = arena_string(&ctx->memory, at, strcspn(at, "."));
        node = node->kind == FACT_LIST ? shale_fact_at(node, strtoul(key, NULL, 10))
                                       : shale_fact_get(node, key);
        at += strlen(key);
    }
    if (!node)
        fail_at(ctx, NO_LOC, "the reflection lacks %s", path);
    return node;
}

/* The fact is a bool, or has 32 bits. */
static void expect_notice(context *ctx, const trial *both, const char *name, void *place,
                          size_t size, int64_t wrong)
{
    uint32_t saved = 0;
    bool truth = wrong != 0;
    uint32_t word = (uint32_t)wrong;
    memcpy(&saved, place, size);
    memcpy(place, size == sizeof truth ? (void *)&truth : (void *)&word, size);
    if (!trial_run(ctx, both, 1).difference && !trial_run(ctx, both, 2).difference)
        error_at(ctx, NO_LOC, "nothing notices that %s is %lld", name, (long long)wrong);
    memcpy(place, &saved, size);
}

static void check_facts(context *ctx, const trial *both, uint32_t binary, const fact_case *cases)
{
    const target_output *output = both->subject.output;
    for (uint32_t i = 0; i < binary; i++)
        output = output->next;
    for (const fact_case *c = cases; c->path; c++) {
        int64_t value = reflected(ctx, output->reflection, c->path)->integer;
        if (c->expected != ANY && value != c->expected)
            error_at(ctx, NO_LOC, "%s is %lld, not %lld", c->path, (long long)value,
                     (long long)c->expected);
        if (c->wrong != HARMLESS)
            expect_notice(ctx, both, c->path,
                          (char *)&both->compiled->binaries.items[binary] + c->offset, c->size,
                          c->wrong);
    }
}

static pipeline_job vulkan_job(context *ctx, const char *target_name, const char *vertex,
                               const char *fragment)
{
    pipeline_job job = job_for(ctx, target_name, vertex, fragment);
    job.glsl.is_vulkan = true;
    return job;
}

static trial agreed_trial(context *ctx, const pipeline_job *job)
{
    trial both = trial_compile(ctx, job);
    assert_agreement(ctx, &both);
    return both;
}

static const char plain_vertex[] =
    HEAD "layout(location = 1) in vec4 a; layout(location = 3) out vec4 v;"
         "void main() { gl_Position = a; v = a * 2.0; }";
static const char plain_fragment[] =
    HEAD "layout(location = 3) in vec4 v; layout(location = 0) out vec4 c; void main() { c = v; }";

static void vertex_and_fragment(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = vulkan_job(
        ctx, "amd:polaris10",
        HEAD "#extension GL_ARB_shader_viewport_layer_array : require\n"
             "layout(location = 1) in vec4 a; layout(location = 4) in vec4 b;"
             "layout(location = 2) out vec4 v; layout(location = 5) flat out int n;"
             "layout(set = 1, binding = 0) uniform B { vec4 p; };"
             "out float gl_ClipDistance[3]; out float gl_CullDistance[2];"
             "void main() {"
             "    gl_Position = a + p; v = b; n = gl_InstanceIndex + 7 * gl_VertexIndex + 1;"
             "    gl_PointSize = b.x; gl_Layer = 3; gl_ViewportIndex = 2;"
             "    gl_ClipDistance = float[](a.x, a.y, a.z); gl_CullDistance = float[](-b.x, -b.y);"
             "}",
        HEAD "#extension GL_ARB_shader_stencil_export : require\n"
             "layout(location = 2) in vec4 v; layout(location = 5) flat in int n;"
             "layout(location = 0) out vec4 first; layout(location = 2) out vec4 third;"
             "layout(set = 0, binding = 0) buffer S { int count; };"
             "void main() {"
             "    if (gl_FragCoord.x > 11.0 && gl_FragCoord.y > 23.0) discard;"
             "    atomicAdd(count, 1);"
             "    first = v + interpolateAtSample(v, n & 0) * gl_FragCoord.w;"
             "    third = vec4(n, gl_PrimitiveID, gl_Layer, gl_SampleID + int(gl_FrontFacing));"
             "    gl_FragDepth = v.y; gl_FragStencilRefARB = n; gl_SampleMask[0] = 1;"
             "}");
    set_target_option(ctx, &job, "col-format", "0x494");
    trial both = agreed_trial(ctx, &job);
    check_facts(
        ctx, &both, 0,
        FACTS(SLOT("vertex_buffers", AMD_USER_VERTEX_BUFFERS, 4, 2),
              SLOT("draw", AMD_USER_DRAW, 6, 3),
              FACT_AT("user_sgprs_locs.sets.0.sgpr", sets[0].sgpr, -1, HARMLESS),
              FACT_AT("user_sgprs_locs.sets.1.sgpr", sets[1].sgpr, 2, 0),
              FACT_AT("user_sgprs_locs.sets.1.count", sets[1].count, 2, 1), FACT(wave_size, 64, 16),
              FACT(code_bytes, ANY, 16), FACT(num_user_sgprs, 9, 8), FACT(num_input_sgprs, 9, 10),
              FACT(num_input_vgprs, 4, 3), FACT(config.sgprs, ANY, 8), FACT(config.vgprs, ANY, 4),
              FACT(config.scratch_bytes, 0, HARMLESS), FACT(config.waves_per_simd, 8, HARMLESS),
              FACT(vs.vgpr_comp_cnt, 3, 2), FACT(vs.input_mask, 0x12, 0x11),
              FACT(vs.param_exports, 4, 3), FACT(vs.pos_exports, 4, 3),
              FACT(vs.export_mask, 0x24, 0x06), FACT(vs.writes_pointsize, true, false),
              FACT(vs.writes_layer, true, false), FACT(vs.writes_viewport_index, true, false),
              FACT(vs.clip_dist_mask, 0x07, 0x03), FACT(vs.cull_dist_mask, 0x18, 0x10),
              FACT(vs.prim_id_output, 0, 1), FACT(vs.layer_output, 1, 0),
              FACT(vs.as_es, false, true)));
    check_facts(
        ctx, &both, 1,
        FACTS(SLOT("sample_positions", AMD_USER_SAMPLE_POSITIONS, 4, 2),
              FACT(num_input_sgprs, 7, 6), FACT(num_input_vgprs, 7, 6),
              FACT(config.ps_input_ena, 0x3b02, 0x3a02), FACT(config.ps_input_addr, 0x3b02, 0x3b03),
              FACT(fs.num_interp, 4, 3), FACT(fs.input_mask, 0x24, 0x22),
              FACT(fs.flat_shaded_mask, 0xb, 0xf), FACT(fs.output_mask, 3, 1),
              FACT(fs.color_locations, 5, 3), FACT(fs.spi_col_format, 0x44, 0x54),
              FACT(fs.z_format, 9, 1), FACT(fs.prim_id_input, true, false),
              FACT(fs.layer_input, true, false), FACT(fs.can_discard, true, false),
              FACT(fs.writes_z, true, false), FACT(fs.writes_stencil, true, false),
              FACT(fs.writes_sample_mask, true, false), FACT(fs.writes_memory, true, false),
              FACT(fs.early_fragment_test, false, true), FACT(fs.force_persample, true, false),
              FACT(fs.dual_source, false, HARMLESS)));
}

static void points_with_two_sources(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = vulkan_job(
        ctx, "amd:gfx1030", plain_vertex,
        HEAD "layout(early_fragment_tests) in; layout(location = 3) in vec4 v;"
             "layout(location = 0) out vec4 c; layout(location = 0, index = 1) out vec4 weight;"
             "void main() { c = v + gl_PointCoord.x; weight = c; }");
    set_target_option(ctx, &job, "col-format", "0x99");
    trial both = trial_compile(ctx, &job);
    both.key.col_format = 9; /* the interpreter keeps no second source */
    assert_agreement(ctx, &both);
    check_facts(ctx, &both, 0,
                FACTS(FACT(vs.vgpr_comp_cnt, 0, HARMLESS),
                      FACT(vs.prim_id_output, AMD_NO_PARAMETER, 0),
                      FACT(vs.layer_output, AMD_NO_PARAMETER, 0),
                      FACT(config.waves_per_simd, 16, HARMLESS)));
    check_facts(ctx, &both, 1,
                FACTS(FACT(fs.has_pcoord, true, false), FACT(fs.early_fragment_test, true, false),
                      FACT(fs.output_mask, 3, 1), FACT(fs.dual_source, true, HARMLESS),
                      FACT(fs.can_discard, false, HARMLESS),
                      FACT(fs.writes_memory, false, HARMLESS),
                      FACT(fs.force_persample, false, HARMLESS)));
}

#define NOTICED(ctx, both, place, wrong)                                                           \
    expect_notice(ctx, both, #place, &(place), sizeof(place), wrong)

/* With the vertex shader's own, they would take 17 SGPRs. */
static void four_sets_and_push_constants(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = vulkan_job(ctx, "amd:polaris10",
                                  HEAD "layout(push_constant) uniform P { vec4 p; float q; };"
                                       "layout(set = 0, binding = 0) uniform A { vec4 v; } a[2];"
                                       "layout(set = 1, binding = 4) uniform B { vec4 v; } b[2];"
                                       "layout(set = 2, binding = 1) uniform sampler2D t;"
                                       "layout(set = 3, binding = 0) uniform D { vec4 d; };"
                                       "layout(set = 3, binding = 1) uniform E { vec4 e; };"
                                       "void main() { gl_Position = p * q + a[1].v + 2.0 * b[1].v "
                                       "+ 3.0 * d + 4.0 * e + texture(t, p.xy); }",
                                  NULL);
    static const char *const bindings[] = {
        "0.0=uniform_buffer_dynamic,2", "1.4=uniform_buffer,2", "2.0=sampler",
        "2.1=combined_image_sampler",   "3.0=uniform_buffer",   "3.1=uniform_buffer_dynamic",
    };
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        set_target_option(ctx, &job, "binding", bindings[i]);
    set_target_option(ctx, &job, "push-constants", "20");
    trial both = agreed_trial(ctx, &job);
    check_facts(
        ctx, &both, 0,
        FACTS(SLOT("set_table", AMD_USER_SET_TABLE, 2, 2),
              SLOT("push_constants", AMD_USER_PUSH_CONSTANTS, 4, 2), FACT(num_user_sgprs, 11, 17),
              FACT_AT("user_sgprs_locs.sets.3.sgpr", sets[3].sgpr, -1, HARMLESS),
              FACT_AT("user_sgprs_locs.sets.3.indirect", sets[3].is_indirect, true, false),
              FACT_AT("user_sgprs_locs.sets.3.indirect_offset", sets[3].indirect_offset, 24, 32)));

    const fact *reflection = both.subject.output->reflection;
    assert_int_equal(reflected(ctx, reflection, "layout.push_constant_bytes")->integer, 32);
    assert_int_equal(reflected(ctx, reflection, "layout.set_bytes.2")->integer, 128);
    assert_int_equal(reflected(ctx, reflection, "layout.bindings.3.offset_bytes")->integer, 32);
    assert_int_equal(reflected(ctx, reflection, "layout.bindings.5.offset_bytes")->integer, 64);
    amd_layout *layout = &both.compiled->options.layout;
    NOTICED(ctx, &both, layout->push_constant_bytes, 16);
    NOTICED(ctx, &both, layout->dynamic_count, 2);
    NOTICED(ctx, &both, layout->set_bytes[1], 16);
    NOTICED(ctx, &both, layout->bindings.items[1].stride_bytes, 0);
    NOTICED(ctx, &both, layout->bindings.items[3].offset_bytes, 16);
    NOTICED(ctx, &both, layout->bindings.items[5].offset_bytes, 32);
}

static void a_derived_layout(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job =
        job_for(ctx, "amd:gfx1030",
                HEAD "uniform float f; uniform dvec2 d; uniform sampler2D t; uniform B { vec4 b; };"
                     "void main() { gl_Position = vec4(d, f, 1.0) + texture(t, b.xy); }",
                NULL);
    trial both = agreed_trial(ctx, &job);
    const fact *reflection = both.subject.output->reflection;
    assert_string_equal(reflected(ctx, reflection, "loose_uniforms.uniforms.1.name")->string, "d");
    assert_int_equal(reflected(ctx, reflection, "loose_uniforms.uniforms.1.offset_bytes")->integer,
                     8);
    assert_string_equal(reflected(ctx, reflection, "resources.0.name")->string, "t");
    assert_int_equal(reflected(ctx, reflection, "resources.0.binding")->integer, 1);

    amd_program *compiled = both.compiled;
    NOTICED(ctx, &both, compiled->loose_binding, 2);
    NOTICED(ctx, &both, compiled->loose_bytes, 16);
    NOTICED(ctx, &both, compiled->loose_uniforms.items[1].offset_bytes, 4);
    NOTICED(ctx, &both, compiled->loose_uniforms.items[1].scalar_bytes, 4);
    NOTICED(ctx, &both, compiled->resources.items[1].binding, 0);
}

static trial geometry_trial(context *ctx, const char *target_name)
{
    pipeline_job job = vulkan_job(ctx, target_name, plain_vertex, plain_fragment);
    add_shader(ctx, &job, IR_STAGE_GEOMETRY,
               HEAD
               "layout(triangles, invocations = 20) in; layout(line_strip, max_vertices = 3) out;"
               "layout(location = 3) in vec4 v[]; layout(location = 3) out vec4 g;"
               "void main() {"
               "    for (int i = 0; i < 2 + gl_InvocationID % 2; i++) {"
               "        gl_Position = gl_in[i].gl_Position + float(gl_InvocationID);"
               "        g = v[2 - i]; gl_Layer = gl_PrimitiveIDIn; EmitVertex();"
               "    }"
               "}");
    return agreed_trial(ctx, &job);
}

static void geometry_with_rings(context *ctx, void *unused)
{
    (void)unused;
    trial both = geometry_trial(ctx, "amd:polaris10");
    check_facts(ctx, &both, 0,
                FACTS(SLOT("ring_table", AMD_USER_RING_TABLE, 0, 2), FACT(num_input_sgprs, 8, 7),
                      FACT(vs.as_es, true, false), FACT(vs.esgs_itemsize, 128, 112),
                      FACT(vs.param_exports, 0, HARMLESS)));
    check_facts(ctx, &both, 1,
                FACTS(SLOT("gsvs", AMD_USER_GSVS, 2, 2), FACT(num_input_vgprs, 8, 7),
                      FACT(gs.vertices_in, 3, 2), FACT(gs.vertices_out, 3, 2),
                      FACT(gs.invocations, 20, 19), FACT(gs.output_prim, 3, 5),
                      FACT(gs.gsvs_vertex_size, 48, 32), FACT(gs.max_gsvs_emit_size, 144, 128)));
    check_facts(ctx, &both, 2,
                FACTS(SLOT("ring_table", AMD_USER_RING_TABLE, 0, 2), FACT(num_user_sgprs, 2, 1),
                      FACT(num_input_vgprs, 1, 0), FACT(vs.pos_exports, 2, 1),
                      FACT(vs.param_exports, 2, 1), FACT(vs.export_mask, 8, 4),
                      FACT(vs.writes_layer, true, false)));
}

static void merged_geometry(context *ctx, void *unused)
{
    (void)unused;
    trial both = geometry_trial(ctx, "amd:gfx1030");
    check_facts(ctx, &both, 0,
                FACTS(SLOT("vertex_buffers", AMD_USER_VERTEX_BUFFERS, 8, 2),
                      FACT(num_user_sgprs, 9, 8), FACT(num_input_sgprs, 15, 9),
                      FACT(num_input_vgprs, 9, 5), FACT(config.lds_bytes, 64 * 128, 128),
                      FACT(vs.esgs_itemsize, 128, 112), FACT(gs.es_vertices_per_group, 64, 2),
                      FACT(gs.primitives_per_group, 3, 4)));
}

static trial tessellation_trial(context *ctx, const char *target_name)
{
    pipeline_job job = vulkan_job(ctx, target_name, plain_vertex, plain_fragment);
    add_shader(
        ctx, &job, IR_STAGE_TESS_CONTROL,
        HEAD "layout(vertices = 2) out; layout(location = 3) in vec4 v[];"
             "layout(location = 0) out vec4 c[]; layout(location = 1) patch out float shared_value;"
             "void main() {"
             "    c[gl_InvocationID] = v[gl_InvocationID + gl_PatchVerticesIn - 2];"
             "    barrier();"
             "    if (gl_InvocationID == 1) return;"
             "    shared_value = c[1].x + float(gl_PrimitiveID);"
             "    gl_TessLevelOuter = float[](v[0].x, v[1].x, v[2].x, v[3].x);"
             "    gl_TessLevelInner = float[](v[4].x, v[4].y);"
             "}");
    add_shader(
        ctx, &job, IR_STAGE_TESS_EVALUATION,
        HEAD "layout(quads, fractional_odd_spacing, cw, point_mode) in;"
             "layout(location = 0) in vec4 c[]; layout(location = 1) patch in float shared_value;"
             "layout(location = 3) out vec4 e;"
             "void main() { gl_Position = mix(c[0], c[1], gl_TessCoord.x);"
             "    e = vec4(shared_value, gl_TessCoord.y, gl_PrimitiveID, gl_TessLevelInner[1]); }");
    set_target_option(ctx, &job, "patch-points", "5");
    return agreed_trial(ctx, &job);
}

#define TESSELLATION_FACTS                                                                         \
    FACT(tess.input_points, 5, 4), FACT(tess.output_points, 2, 1),                                 \
        FACT(tess.patches_per_group, 12, 13), FACT(tess.offchip_patch_bytes, 256, 128),            \
        FACT(tess.domain, ANY, IR_PRIMITIVE_TRIANGLES), FACT(tess.spacing, ANY, IR_SPACING_EQUAL), \
        FACT(tess.is_clockwise, true, false), FACT(tess.point_mode, true, false)

static void tessellation(context *ctx, void *unused)
{
    (void)unused;
    trial both = tessellation_trial(ctx, "amd:polaris10");
    check_facts(ctx, &both, 0,
                FACTS(FACT(vs.vgpr_comp_cnt, 1, 0), FACT(config.lds_bytes, 12 * 5 * 128, 128)));
    check_facts(ctx, &both, 1, FACTS(TESSELLATION_FACTS, FACT(num_input_vgprs, 2, 1)));
    check_facts(ctx, &both, 2, FACTS(FACT(vs.vgpr_comp_cnt, 3, 2), FACT(num_input_sgprs, 4, 2)));

    both = tessellation_trial(ctx, "amd:gfx1030");
    check_facts(ctx, &both, 0, FACTS(TESSELLATION_FACTS, FACT(num_input_vgprs, 6, 2)));
    const fact *reflection = both.subject.output->reflection;
    assert_string_equal(reflected(ctx, reflection, "tess.domain")->string, "quads");
    assert_string_equal(reflected(ctx, reflection, "tess.spacing")->string, "fractional_odd");
}

/* A group is two waves, and its LDS lets two waves share a SIMD. */
static void compute(context *ctx, void *unused)
{
    (void)unused;
    pipeline_job job = vulkan_job(ctx, "amd:polaris10", NULL, NULL);
    add_shader(
        ctx, &job, IR_STAGE_COMPUTE,
        HEAD
        "layout(local_size_x = 8, local_size_y = 4, local_size_z = 3) in;"
        "layout(binding = 0) buffer S { uint seed; float tiny; uint results[]; };"
        "shared uint cells[4000];"
        "void main() {"
        "    uint own = gl_LocalInvocationIndex, table[17];"
        "    for (uint i = 0; i < 17; i++) table[(i + own) % 17] = i * own;"
        "    cells[3999 - own] = table[seed] + gl_LocalInvocationID.z;"
        "    barrier();"
        "    results[gl_WorkGroupID.x * 96 + own] = cells[3904 + own] + 100 * gl_NumWorkGroups.x;"
        "}");
    trial both = agreed_trial(ctx, &job);
    check_facts(ctx, &both, 0,
                FACTS(SLOT("ring_table", AMD_USER_RING_TABLE, 0, 2),
                      SLOT("group_counts", AMD_USER_GROUP_COUNTS, 4, 3),
                      FACT(num_input_sgprs, 11, 10), FACT(num_input_vgprs, 3, 2),
                      FACT(config.lds_bytes, 16000, 15000), FACT(config.scratch_bytes, 5120, 4096),
                      FACT(config.float_mode, 0xc0, 0xc3), FACT(config.waves_per_simd, 2, HARMLESS),
                      FACT(config.spilled_vgprs, 0, HARMLESS),
                      FACT_AT("cs.block_size.0", block_size[0], 8, 4),
                      FACT_AT("cs.block_size.1", block_size[1], 4, 3),
                      FACT_AT("cs.block_size.2", block_size[2], 3, 2)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(vertex_and_fragment),
        CONTEXT_TEST(points_with_two_sources),
        CONTEXT_TEST(four_sets_and_push_constants),
        CONTEXT_TEST(a_derived_layout),
        CONTEXT_TEST(geometry_with_rings),
        CONTEXT_TEST(merged_geometry),
        CONTEXT_TEST(tessellation),
        CONTEXT_TEST(compute),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
