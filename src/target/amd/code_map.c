/* The code map of an AMD binary. Declared in object.h.
 *
 * LLVM compiles the binary once more, with each instruction's place as its line number. So the
 * object that the user gets has no debug information, and is the same with and without the map. */
#include "target/code_map.h"

#include "target/amd/llvm/llvm.h"
#include "target/amd/object.h"

static const char *const units[] = {"valu", "salu",   "vmem",   "smem",
                                    "lds",  "export", "branch", "wait"};

static const char *unit_of(const char *text)
{
    static const struct {
        char prefix[12];
        char unit[8];
    } rules[] = {
        {"v_", "valu"},         {"ds_", "lds"},          {"exp", "export"},
        {"lds_", "lds"},        {"s_load", "smem"},      {"s_buffer", "smem"},
        {"s_branch", "branch"}, {"s_cbranch", "branch"}, {"s_endpgm", "branch"},
        {"s_waitcnt", "wait"},  {"s_nop", "wait"},       {"s_barrier", "wait"},
        {"s_", "salu"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strncmp(text, rules[i].prefix, strlen(rules[i].prefix)) == 0)
            return rules[i].unit;
    }
    return "vmem";
}

static void add_instructions(fact *list, context *ctx, const buffer *object)
{
    const uint32_t *places = amd_read_lines(&ctx->memory, object);
    amd_line_list lines = amd_list_code(&ctx->memory, amd_find_section(object, ".text"),
                                        amd_find_section(object, ".AMDGPU.disasm"));
    for (uint32_t i = 0; i < lines.count; i++) {
        const amd_line *line = &lines.items[i];
        fact *record = fact_add_record(list, NULL);
        if (line->label && i > 0)
            fact_add_string(record, "label", line->label);
        code_map_add_operation(fact_add_list(record, "operations"), ctx, unit_of(line->text),
                               line->text, places[line->first_word]);
    }
}

typedef enum resource {
    VGPRS,
    SGPRS,
    LDS,
} resource;

/* The waves that fit if nothing else is needed. */
static uint32_t waves_with(const amd_plan *plan, const amd_binary *binary, resource kind,
                           uint32_t amount)
{
    return amd_waves_per_simd(plan->compiled->chip, binary->wave_size, kind == SGPRS ? amount : 0,
                              kind == VGPRS ? amount : 0, kind == LDS ? amount : 0);
}

static void add_occupancy(fact *list, const amd_plan *plan, const amd_binary *binary)
{
    static const char *const names[] = {"VGPRs", "SGPRs", "bytes of LDS a wave"};
    const uint32_t used[] = {binary->config.vgprs, binary->config.sgprs,
                             amd_lds_bytes_per_wave(plan, binary)};
    for (resource kind = VGPRS; kind <= LDS; kind++) {
        /* From GFX10 every wave has all the SGPRs. */
        if (kind == SGPRS && plan->generation >= AMD_GFX10)
            continue;
        uint32_t waves = waves_with(plan, binary, kind, used[kind]);
        fact *record = fact_add_record(list, NULL);
        fact_add_string(record, "name", names[kind]);
        fact_add_integer(record, "used", used[kind]);
        fact_add_integer(record, "waves", waves);

        uint32_t less = used[kind];
        while (less > 0 && waves_with(plan, binary, kind, less) == waves)
            less--;
        if (less > 0)
            fact_add_integer(record, "more_waves_at", less);
    }
}

void amd_map_code(const amd_plan *plan, const amd_launch *launch, fact *reflection)
{
    const amd_binary *binary = launch->binary;
    fact *stage = fact_add_record(code_map_begin(plan->ctx, reflection),
                                  ir_stage_name(launch->main->shader->stage));
    fact *names = fact_add_list(stage, "units");
    for (size_t i = 0; i < COUNT_OF(units); i++)
        fact_add_string(names, NULL, units[i]);
    fact_add_integer(stage, "most_waves", plan->compiled->chip->wave_limit);
    add_occupancy(fact_add_list(stage, "occupancy"), plan, binary);

    buffer object = amd_compile_with_places(plan, launch);
    add_instructions(fact_add_list(stage, "instructions"), plan->ctx, &object);
}
