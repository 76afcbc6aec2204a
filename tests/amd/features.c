/* What piglit leaves out. Each shader must agree with the interpreter on the simulators, and
 * compile for a chip of every other generation. */
#include "amd/trial.h"
#include "support/program.h"
#include "support/unit.h"

#define HEAD "#version 460\n"
#define EXTENSION(name) "#extension GL_" #name " : require\n"
#define TYPES EXTENSION(EXT_shader_explicit_arithmetic_types) EXTENSION(EXT_shader_16bit_storage)

/* The group is no larger than the interpreter's subgroup. */
#define COMPUTE(extensions, declarations, body)                                                    \
    HEAD extensions                                                                                \
        "layout(local_size_x = 24) in;"                                                            \
        "layout(binding = 0) buffer Out { uint n; float x; uvec4 u[2][48]; vec4 f[2][48]; "        \
        "};" declarations                                                                          \
        "void main() { uint i = gl_GlobalInvocationID.x, own = gl_LocalInvocationIndex;" body "}"

static const char vertex[] = HEAD "layout(location = 0) in vec4 a; layout(location = 0) out vec4 v;"
                                  "void main() { gl_Position = a; v = a; }";

static void check(context *ctx, ir_stage stage, const char *source)
{
    static const char *const simulated[] = {"amd:polaris10", "amd:gfx1030", "amd:gfx1030+wave32"};
    static const char *const others[] = {"amd:tahiti", "amd:hawaii", "amd:gfx900", "amd:gfx1010",
                                         "amd:gfx1100"};
    for (size_t i = 0; i < COUNT_OF(simulated); i++) {
        pipeline_job job =
            job_for(ctx, simulated[i], stage == IR_STAGE_FRAGMENT ? vertex : NULL, NULL);
        job.glsl.is_vulkan = true;
        add_shader(ctx, &job, stage, source);
        trial both = trial_compile(ctx, &job);
        assert_agreement(ctx, &both);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        pipeline_job job = job_for(ctx, others[i], NULL, NULL);
        job.glsl.is_vulkan = true;
        add_shader(ctx, &job, stage, source);
        assert_string_equal(messages_of(ctx, &job), "");
    }
}

#define SHADER_TEST(name, stage, source)                                                           \
    static void name(context *ctx, void *unused)                                                   \
    {                                                                                              \
        (void)unused;                                                                              \
        check(ctx, IR_STAGE_##stage, source);                                                      \
    }

/* clang-format off */
SHADER_TEST(integers_of_16_bits, COMPUTE, COMPUTE(TYPES,
    "layout(binding = 1) buffer Narrow { u16vec3 given[48]; int16_t kept[48]; };"
    "layout(push_constant) uniform Push { int16_t pad; int16_t step; };",
    "int16_t a = int16_t(i * 2731u) - step; uint16_t b = given[i].z + uint16_t(i + 1);"
    "u[0][i] = uvec4(a / int16_t(b), uint16_t(a) % b, abs(a) >> (own & 15), min(a, int16_t(b)));"
    "u[1][i] = uvec4(a * a, sign(a), uint16_t(a) << (own & 15), int(a < int16_t(b)));"
    "kept[i] = -a;"))

SHADER_TEST(floats_of_16_bits, COMPUTE, COMPUTE(TYPES,
    "layout(binding = 1) buffer Narrow { f16vec2 kept[48]; }; shared float16_t cells[24];",
    "float16_t a = float16_t(i) * 0.25hf - 3.0hf; cells[own] = a; barrier();"
    "float16_t b = cells[23 - own];"
    "f[0][i] = vec4(a * b + a, floor(a) + ceil(b) + trunc(a), fract(a), clamp(a, 0.0hf, 1.0hf));"
    "f[1][i] = vec4(sign(a), roundEven(b), ldexp(a, int(own & 3)), a / 4.0hf);"
    "kept[i] = f16vec2(max(a, b), abs(b)); u[0][i].x = int16_t(a);"))

SHADER_TEST(numbers_of_64_bits, COMPUTE, COMPUTE(TYPES, "",
    "int64_t a = int64_t(i + n) * -0x123456789abl, b = int64_t(own + 1) << own;"
    "u[0][i] = uvec4(unpackInt2x32(a / b), unpackUint2x32(uint64_t(a) % uint64_t(b)));"
    "double d = double(a) / 1024.0lf;"
    "u[1][i] = uvec4(unpackInt2x32(int64_t(d)), unpackDouble2x32(floor(d)));"
    "f[0][i] = vec4(sqrt(-d + 1.0lf), fract(d), float(a), roundEven(d) - trunc(d) + ceil(d));"))

SHADER_TEST(division_by_zero_is_no_trap, COMPUTE, COMPUTE("", "",
    "u[0][i] = uvec4(i / (own & 3), i % (own & 1), -int(i) / int(own & 2), int(i) % int(own & 4));"))

SHADER_TEST(unsigned_division_of_small_negative_numbers, COMPUTE, COMPUTE(TYPES, "",
    "int a = int(i & 15) - 8, b = (int(own & 15) - 3) | 1;"
    "u[0][i] = uvec4(uint(a) / uint(b), uint(a) % uint(b), unpackUint2x32(uint64_t(a) / uint64_t(b)));"))

/* These are the same whether a subgroup has 32 lanes or 64, and cross the halves if it has 64. */
SHADER_TEST(operations_span_the_wave, COMPUTE, HEAD EXTENSION(KHR_shader_subgroup_arithmetic)
    EXTENSION(KHR_shader_subgroup_shuffle)
    "layout(local_size_x = 64) in; layout(binding = 0) buffer Out { ivec4 errors[64]; };"
    "void main() {"
    "    uint own = gl_SubgroupInvocationID, size = gl_SubgroupSize, last = size - 1;"
    "    errors[gl_LocalInvocationIndex] = ivec4("
    "        subgroupAdd(own) - size * last / 2, subgroupInclusiveAdd(own) - own * (own + 1) / 2,"
    "        subgroupExclusiveAdd(own) - own * (own - 1) / 2,"
    "        subgroupShuffle(own * own, own * 5 & last) - (own * 5 & last) * (own * 5 & last));"
    "}")

SHADER_TEST(votes_and_shuffles, COMPUTE, COMPUTE(
    EXTENSION(KHR_shader_subgroup_vote) EXTENSION(KHR_shader_subgroup_ballot)
    EXTENSION(KHR_shader_subgroup_shuffle) EXTENSION(KHR_shader_subgroup_quad), "",
    "f[0][i] = vec4(subgroupShuffle(x * i, 23 - own), subgroupQuadSwapVertical(float(i)),"
    "               subgroupBroadcast(x + i, 7), subgroupShuffleXor(double(i), 1));"
    "if (own % 3 == 0) return;"
    "u[0][i] = uvec4(subgroupElect(), subgroupAll(own > n), subgroupAny(own == 3), subgroupAllEqual(x));"
    "u[1][i] = uvec4(subgroupBallot(own > 9).x, subgroupBroadcastFirst(i), gl_SubgroupLtMask.x,"
    "                gl_SubgroupID + subgroupBallotBitCount(subgroupBallot(true)));"))

SHADER_TEST(reductions_and_scans, COMPUTE, COMPUTE(
    EXTENSION(KHR_shader_subgroup_arithmetic) EXTENSION(KHR_shader_subgroup_clustered), "",
    "if (own % 5 == 0) return;"
    "u[0][i] = uvec4(subgroupAdd(i), subgroupExclusiveMin(9 - int(i)), subgroupInclusiveXor(i),"
    "                subgroupClusteredMax(i, 4));"
    "u[1][i] = uvec4(subgroupExclusiveAnd(own != 7), subgroupInclusiveMul(i), 0, 0);"
    "f[0][i] = vec4(subgroupInclusiveAdd(x * i), subgroupMin(double(i) - x), 0, 0);"))

SHADER_TEST(descriptors_that_differ_by_lane, COMPUTE, COMPUTE(EXTENSION(EXT_nonuniform_qualifier),
    "layout(binding = 1) uniform U { vec4 v; } blocks[3];"
    "layout(binding = 2) buffer B { vec4 v[48]; } buffers[2];"
    "layout(binding = 3) uniform sampler2D pictures[3];"
    "layout(push_constant) uniform Push { vec2 pushed[3]; };",
    "f[0][i] = blocks[nonuniformEXT(i % 3)].v;"
    "buffers[nonuniformEXT(i % 2)].v[i] += texture(pictures[nonuniformEXT(i % 3)], pushed[own % 3]);"))

SHADER_TEST(arrays_on_both_sides_of_16_scalars, COMPUTE, COMPUTE("", "",
    "uint small[16], large[17];"
    "for (uint k = 0; k < 16; k++) small[(k + i) % 16] = k;"
    "for (uint k = 0; k < 17; k++) large[(k + i) % 17] = k;"
    "u[0][i] = uvec4(small[n], large[n], small[15], large[16]);"))

/* The last has one element changed, so it is no table. */
SHADER_TEST(tables_of_constants, COMPUTE, COMPUTE(TYPES,
    "\n#define EIGHT(f, n) f(n##1), f(n##2), f(n##3), f(n##4), f(n##5), f(n##6), f(n##7), f(n##8)"
    "\n#define TABLE(f) { EIGHT(f, 1), EIGHT(f, 2), EIGHT(f, 3) }"
    "\n#define WORDS(n) uvec4(n, n * n, -n, n << 20)"
    "\n#define MIXED(n) Mixed(n * 0.1lf, float16_t(n), int8_t(-n), n % 3 == 0)\n"
    "struct Mixed { double wide; float16_t small; int8_t tiny; bool truth; };"
    "const uvec4 words[] = TABLE(WORDS); const Mixed mixed[] = TABLE(MIXED);",
    "uvec4 changed[] = TABLE(WORDS); if (own % 2 == 0) changed[4] = uvec4(7);"
    "Mixed m = mixed[own]; f[0][i] = vec4(m.wide, m.small, m.tiny, m.truth);"
    "u[0][i] = words[23 - own] + words[gl_WorkGroupID.x]; u[1][i] = changed[own];"))

SHADER_TEST(atomics_on_floats, COMPUTE, COMPUTE(
    EXTENSION(EXT_shader_atomic_float) EXTENSION(EXT_shader_atomic_float2), "shared float total;",
    "total = 0.0; barrier(); atomicAdd(total, float(i)); barrier();"
    "atomicAdd(x, float(i)); atomicMax(f[0][0].x, total - own); f[1][i].x = atomicMin(f[0][i].y, 0.5);"))

SHADER_TEST(a_discard_is_the_only_way_out_of_a_loop, FRAGMENT, HEAD
    "layout(location = 0) in vec4 v; layout(location = 0) out vec4 c;"
    "void main() {"
    "    c = v;"
    "    while (gl_FragCoord.x > 11.0 || c.w < 3.0) {"
    "        c.w += 1.0;"
    "        if (c.w > 5.0) discard;"
    "    }"
    "    c.x = clamp(dFdyFine(v.x), 1.0, 2.0) + dFdyFine(v.y);"
    "}")

SHADER_TEST(derivatives_outlive_a_discard, FRAGMENT, HEAD
    "layout(location = 0) in vec4 v; layout(location = 0) out vec4 c;"
    "layout(binding = 0) uniform sampler2D picture;"
    "void main() {"
    "    vec4 t = texture(picture, v.xy);"
    "    if (gl_FragCoord.x > 11.0) discard;"
    "    c = vec4(dFdxFine(t.x * v.z), dFdyCoarse(v.w), interpolateAtOffset(v.x, v.yz - 0.6), 1);"
    "}")
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(integers_of_16_bits),
        CONTEXT_TEST(floats_of_16_bits),
        CONTEXT_TEST(numbers_of_64_bits),
        CONTEXT_TEST(division_by_zero_is_no_trap),
        CONTEXT_TEST(unsigned_division_of_small_negative_numbers),
        CONTEXT_TEST(operations_span_the_wave),
        CONTEXT_TEST(votes_and_shuffles),
        CONTEXT_TEST(reductions_and_scans),
        CONTEXT_TEST(descriptors_that_differ_by_lane),
        CONTEXT_TEST(arrays_on_both_sides_of_16_scalars),
        CONTEXT_TEST(tables_of_constants),
        CONTEXT_TEST(atomics_on_floats),
        CONTEXT_TEST(a_discard_is_the_only_way_out_of_a_loop),
        CONTEXT_TEST(derivatives_outlive_a_discard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
