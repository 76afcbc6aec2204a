#include "support/program.h"
#include "support/unit.h"
#include "target/mali/mbs.h"

#define INPUTS "attribute vec4 a, b;"
#define PLAIN_VERTEX "void main() { gl_Position = gl_Vertex; gl_TexCoord[0] = gl_Vertex; }"

static target_output *emit(context *ctx, const char *vertex, const char *fragment)
{
    pipeline_job job = job_for(ctx, "mali-400", vertex, fragment);
    return pipeline_emit(pipeline_link(ctx, &job), &job);
}

static const mali_program *compile(context *ctx, const char *vertex, const char *fragment)
{
    return emit(ctx, vertex, fragment)->details;
}

static symbol_place fragment_place(const symbol_list *symbols, const char *name)
{
    return symbol_named(symbols, name)->places[IR_STAGE_FRAGMENT];
}

static void packs_varyings_so_that_both_stages_agree(context *ctx, void *unused)
{
    (void)unused;
    const mali_program *compiled = compile(
        ctx,
        INPUTS
        "varying float f; varying vec3 n; varying vec2 uv;"
        "void main() { gl_Position = a; f = b.x; n = b.yzw; uv = a.xy; gl_TexCoord[5] = a * b; }",
        "varying vec2 uv; varying vec3 n; varying float f;"
        "void main() { gl_FragColor = vec4(n, f) + vec4(uv, gl_TexCoord[5].xw); }");
    const symbol_list *varyings = &compiled->linked->varyings;
    assert_int_equal(compiled->varying_count, 2);
    assert_int_equal(fragment_place(varyings, "f").component, 3);

    const symbol_place *places = symbol_named(varyings, "gl_TexCoord[5]")->places;
    assert_int_equal(places[IR_STAGE_FRAGMENT].lane_mask, 0x9);
    assert_int_equal(places[IR_STAGE_FRAGMENT].slot, 1);
    assert_int_equal(places[IR_STAGE_VERTEX].slot, 2);
    assert_int_equal(places[IR_STAGE_VERTEX].component, places[IR_STAGE_FRAGMENT].component);
}

static void drops_dead_constant_and_repeated_varyings(context *ctx, void *unused)
{
    (void)unused;
    const mali_program *compiled = compile(
        ctx,
        INPUTS
        "varying vec4 dead, fixed_, one, two;"
        "void main() { gl_Position = a; dead = b; fixed_ = vec4(3.0); one = a; two = a.wzyx; }",
        "varying vec4 fixed_, one, two; void main() { gl_FragColor = fixed_ * one + two; }");
    assert_int_equal(compiled->varying_count, 1);
    assert_int_equal(compiled->attribute_count, 1);
}

static void keeps_coordinates_where_the_sampler_takes_them(context *ctx, void *unused)
{
    (void)unused;
    const mali_program *compiled = compile(
        ctx, INPUTS "varying vec4 v; void main() { gl_Position = a; v = vec4(b.xyz, 0.5); }",
        "uniform sampler2D s; varying vec4 v;"
        "void main() { gl_FragColor = texture2D(s, v.zw) * v.x; }");
    assert_int_equal(fragment_place(&compiled->linked->varyings, "v").lane_mask, 0xf);
}

static void places_only_the_uniforms_that_are_used(context *ctx, void *unused)
{
    (void)unused;
    const mali_program *compiled =
        compile(ctx, NULL,
                "uniform vec4 idle, list[100]; uniform vec3 tint; uniform float gain, steps[3];"
                "uniform int i; uniform sampler2D spare, map;"
                "void main() { gl_FragColor = list[1] * vec4(tint, gain) * steps[i] + "
                "texture2D(map, tint.xy); }");
    const symbol_list *uniforms = &compiled->linked->uniforms;
    assert_false(fragment_place(uniforms, "idle").is_placed);
    assert_int_equal(fragment_place(uniforms, "list").vector_count, 2);
    assert_int_equal(fragment_place(uniforms, "gain").slot, fragment_place(uniforms, "tint").slot);
    assert_int_equal(fragment_place(uniforms, "steps").stride_lanes, 4);
    assert_int_equal(fragment_place(uniforms, "map").slot, 0);
    assert_int_equal(compiled->pp_uniform_rows, 7);
}

static void refuses_with_the_limit_and_the_place(context *ctx, void *unused)
{
    (void)unused;
    static const char *const cases[][3] = {
        {"uniform vec4 u[400]; void main() { gl_Position = u[399]; }", NULL,
         "vertex:1:14: error: the vertex shader needs 402 vec4 rows of uniforms"},
        {NULL, "varying vec4 v[13]; uniform int i; void main() { gl_FragColor = v[i]; }",
         "fragment:1:14: error: the fragment shader needs 13 vec4 slots of varyings; Mali-400 has "
         "12"},
        {NULL, "uniform sampler2D s[17]; void main() { gl_FragColor = texture2D(s[16], vec2(0)); }",
         "needs 17 samplers; Mali-400 has 16"},
        {"uniform sampler2D s; void main() {\ngl_Position = texture2D(s, vec2(0)); }", NULL,
         "error: Mali-400 has no texture lookups in a vertex shader"},
        {PLAIN_VERTEX, "void main() { gl_FragData[0] = gl_FragData[2] = gl_TexCoord[0]; }",
         "needs 3 colour outputs; Mali-400 has 1"},
        {NULL,
         "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
         "in float x; out vec4 c; void main() { c = vec4(int8_t(x) + int8_t(100)); }",
         "error: Mali-400 has no 8-bit types"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pipeline_job job = job_for(ctx, "mali-400", cases[i][0], cases[i][1]);
        assert_contains(messages_of(ctx, &job), cases[i][2]);
    }
}

static target_output *emit_sample(context *ctx)
{
    return emit(ctx, INPUTS "void main() { gl_Position = a * 3.0; gl_PointSize = b.x; }",
                "#version 120\nuniform vec2 tint = vec2(0.5, 2);"
                "void main() { if (tint.x > 1) discard; gl_FragDepth = tint.y; }");
}

static void reads_back_its_binary(context *ctx, void *unused)
{
    (void)unused;
    const target_output *output = emit_sample(ctx);
    const mali_program *compiled = output->details;
    mbs_file file = mbs_read(ctx, output->binary.bytes.items, output->binary.bytes.count, NO_LOC);
    assert_int_equal(file.count, 2);

    const mbs_shader *fragment = &file.items[0];
    assert_true(fragment->discards);
    assert_int_equal(fragment->depth_register, compiled->pp->depth_register);
    assert_int_equal(fragment->word_count, compiled->pp->word_count);
    assert_memory_equal(fragment->words, compiled->pp->words, fragment->word_count * 4);
    assert_string_equal(fragment->tables[MBS_UNIFORMS].items[0].name, "tint");
    assert_true(fragment->tables[MBS_UNIFORMS].items[0].values[1] == 2);

    const mbs_shader *vertex = &file.items[1];
    assert_int_equal(vertex->prefetch, compiled->gp->prefetch);
    assert_int_equal(vertex->output_count, 2);
    assert_int_equal(vertex->outputs[1].role, MALI_OUTPUT_POINT_SIZE);
    assert_int_equal(vertex->tables[MBS_ATTRIBUTES].items[1].offset, 4);
}

static void list(context *ctx, void *data)
{
    const buffer *bytes = data;
    buffer listing = {.memory = &ctx->memory};
    mali_400_target.disassemble(
        ctx, source_add_binary(ctx, "binary", bytes->bytes.items, bytes->bytes.count), &listing);
}

static uint32_t errors_in_listing(buffer bytes)
{
    context own;
    context_init(&own);
    context_run(&own, list, &bytes);
    uint32_t count = own.error_count;
    context_free(&own);
    return count;
}

static void gives_one_message_for_a_damaged_binary(context *ctx, void *unused)
{
    (void)unused;
    buffer whole = emit_sample(ctx)->binary;
    assert_int_equal(errors_in_listing(whole), 0);
    for (uint32_t at = MBS_TAG_BYTES; at < whole.bytes.count; at++) {
        buffer cut = whole;
        cut.bytes.count = at;
        assert_int_equal(errors_in_listing(cut), 1);

        whole.bytes.items[at] = (char)~whole.bytes.items[at];
        assert_in_range(errors_in_listing(whole), 0, 1);
        whole.bytes.items[at] = (char)~whole.bytes.items[at];
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(packs_varyings_so_that_both_stages_agree),
        CONTEXT_TEST(drops_dead_constant_and_repeated_varyings),
        CONTEXT_TEST(keeps_coordinates_where_the_sampler_takes_them),
        CONTEXT_TEST(places_only_the_uniforms_that_are_used),
        CONTEXT_TEST(refuses_with_the_limit_and_the_place),
        CONTEXT_TEST(reads_back_its_binary),
        CONTEXT_TEST(gives_one_message_for_a_damaged_binary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
