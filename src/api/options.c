/* shale_set_option(): a table of the options, and a function to read each value. */
#include "api/options.h"

#include "base/guess.h"
#include "base/words.h"

typedef struct setting {
    shale_job *job;
    const char *name;
    const char *value;
} setting;

static void set_target(shale_job *job, const char *value)
{
    context *ctx = &job->ctx;
    text_part rest = whole_word(value);
    text_part name = take_part(&rest, ':');
    const target *found = find_target(arena_string(&ctx->memory, name.start, name.length));
    if (!found || (rest.start && !found->check_variant)) {
        buffer names = {.memory = &ctx->memory};
        for (size_t i = 0; target_at(i); i++)
            buffer_printf(&names, "%s%s%s", i > 0 ? ", " : "", target_at(i)->name,
                          target_at(i)->check_variant ? ":CHIP" : "");
        fail_at(ctx, NO_LOC, "unknown target '%s'; there are %s", value, buffer_string(&names));
    }
    job->pipeline.options.target = found;
    job->pipeline.options.variant = rest.start;
    if (found->check_variant)
        found->check_variant(ctx, rest.start ? rest.start : "");
}

static void set_optimize(shale_job *job, const char *value)
{
    job->pipeline.options.optimizes =
        choose_word(&job->ctx, "level", whole_word(value), "0 1") == 1;
}

static void add_define(shale_job *job, const char *value)
{
    VEC_PUSH(&job->ctx.memory, &job->defines, value);
    job->pipeline.glsl.defines = job->defines.items;
    job->pipeline.glsl.define_count = job->defines.count;
}

static void set_es(shale_job *job, const char *value)
{
    (void)value;
    if (job->pipeline.glsl.forces_version)
        return;
    job->pipeline.glsl.default_version = 100;
    job->pipeline.glsl.default_is_es = true;
}

static void set_standard(shale_job *job, const char *value)
{
    glsl_options *glsl = &job->pipeline.glsl;
    text_part digits = {value, strspn(value, "0123456789")};
    const char *profile = value + digits.length;
    glsl->default_is_es = strcmp(profile, "es") == 0 || word_is(digits, "100");
    choose_word(&job->ctx, "version", digits,
                glsl->default_is_es ? "100 300 310 320"
                                    : "110 120 130 140 150 330 400 410 420 430 440 450 460");
    if (*profile)
        choose_word(&job->ctx, "profile", whole_word(profile), "core compatibility es");
    glsl->default_version = (uint32_t)word_number(&job->ctx, "version", digits, UINT16_MAX);
    glsl->forces_version = true;
}

static void set_stage(shale_job *job, const char *value)
{
    job->stage =
        choose_word(&job->ctx, "stage", whole_word(value), "vert tesc tese geom frag comp auto");
}

static spirv_read_options *spirv_options_to_change(shale_job *job)
{
    if (!job->spirv || job->is_spirv_in_use)
        job->spirv = ARENA_NEW(&job->ctx.memory, spirv_read_options);
    job->is_spirv_in_use = false;
    return job->spirv;
}

static void set_entry(shale_job *job, const char *value)
{
    spirv_options_to_change(job)->entry = value;
}

static void add_specialization(shale_job *job, const char *value)
{
    text_part rest = whole_word(value);
    uint64_t id = word_number(&job->ctx, "constant's id", take_part(&rest, '='), UINT32_MAX);
    if (!rest.start)
        fail_at(&job->ctx, NO_LOC, "the option 'spec' needs ID=VALUE, not '%s'", value);
    spirv_read_options *options = spirv_options_to_change(job);
    VEC_PUSH(&job->ctx.memory, &options->specializations,
             (spirv_specialization){(uint32_t)id, rest.start});
}

static void add_dumps(shale_job *job, const char *value)
{
    for (text_part rest = whole_word(value); rest.start;) {
        unsigned index = choose_word(&job->ctx, "dump", take_part(&rest, ','),
                                     "all ir lowered nodes schedule allocation llvm passes");
        job->pipeline.options.dumps |= index == 0 ? ~0U : BIT(index - 1);
    }
}

static void add_passes(shale_job *job, const char *value)
{
    job->runs_steps = true;
    for (text_part rest = whole_word(value); rest.length > 0;)
        VEC_PUSH(&job->ctx.memory, &job->steps, parse_pass_step(&job->ctx, take_part(&rest, ',')));
}

static void set_limit(shale_job *job, const char *value)
{
    context *ctx = &job->ctx;
    context_limits *limits = &ctx->limits;
    uint32_t *const fields[] = {&limits->source_bytes, &limits->nesting,      &limits->macro_tokens,
                                &limits->type_scalars, &limits->instructions, &limits->messages,
                                &limits->spirv_ids,    &limits->steps,        &limits->drawing};
    text_part rest = whole_word(value);
    unsigned index = choose_word(ctx, "limit", take_part(&rest, '='),
                                 "source nesting macro-tokens type-size instructions messages "
                                 "spirv-ids steps drawing memory");
    if (index == COUNT_OF(fields))
        limits->memory_bytes = (size_t)word_number(ctx, "limit", rest, SIZE_MAX);
    else
        *fields[index] = (uint32_t)word_number(ctx, "limit", rest, INT32_MAX);
}

static void set_clip_planes(shale_job *job, const char *value)
{
    job->pipeline.options.key.clip_planes =
        (uint8_t)word_number(&job->ctx, "mask of clip planes", whole_word(value), UINT8_MAX);
}

static void set_shadow(shale_job *job, const char *value)
{
    context *ctx = &job->ctx;
    draw_key *key = &job->pipeline.options.key;
    text_part rest = whole_word(value);
    uint64_t sampler = word_number(ctx, "sampler", take_part(&rest, '='), KEY_SAMPLERS - 1);
    key->samplers[sampler].compare =
        (uint8_t)choose_word(ctx, "comparison", take_part(&rest, ','),
                             "lequal gequal less greater equal notequal always never");
    if (rest.start)
        key->samplers[sampler].depth_mode =
            (uint8_t)choose_word(ctx, "depth mode", rest, "luminance intensity alpha red");
}

#define FLAG(member) NULL, offsetof(shale_job, member)

const job_option job_options[] = {
    {"target", "T", "what to compile for", set_target, 0},
    {"optimize", "0|1", "whether to optimise", set_optimize, 0},
    {"define", "NAME[=VALUE]", "define a macro", add_define, 0},
    {"es", NULL, "take a shader with no #version as GLSL ES 1.00", set_es, 0},
    {"vulkan", NULL, "read GLSL by Vulkan's rules", FLAG(pipeline.glsl.is_vulkan)},
    {"opengl", NULL, "read GLSL by OpenGL's rules", FLAG(pipeline.is_opengl)},
    {"std", "450|310es|...", "take GLSL as this version, whatever #version says", set_standard, 0},
    {"require-bindings", NULL, "refuse a resource that states no binding",
     FLAG(pipeline.glsl.requires_bindings)},
    {"require-locations", NULL, "refuse an input or output that states no location",
     FLAG(pipeline.glsl.requires_locations)},
    {"stage", "vert|frag|...", "read sources as GLSL of this stage", set_stage, 0},
    {"entry", "NAME", "the entry point of SPIR-V modules", set_entry, 0},
    {"spec", "ID=VALUE", "set a specialisation constant of SPIR-V modules", add_specialization, 0},
    {"separate", NULL, "compile each stage on its own", FLAG(compiles_apart)},
    {"link", NULL, "check that the sources link too", FLAG(links)},
    {"listing", NULL, "make the listing", FLAG(pipeline.options.wants_listing)},
    {"reflection", NULL, "make the reflection", FLAG(pipeline.options.wants_reflection)},
    {"debug-info", NULL, "keep names and lines", FLAG(pipeline.options.keeps_debug_info)},
    {"dump", "WHAT,...", "ir, passes, lowered, nodes, schedule, allocation, llvm, all", add_dumps,
     0},
    {"passes", "A,B=N,...", "run only these passes, or normalize or optimize", add_passes, 0},
    {"limit", "NAME=N", "change a limit on the input", set_limit, 0},
    {"clip-planes", "MASK", "the user clip planes that are on", set_clip_planes, 0},
    {"two-sided", NULL, "back faces take the back colours",
     FLAG(pipeline.options.key.is_two_sided)},
    {"flat-shade", NULL, "the shade model is flat", FLAG(pipeline.options.key.is_flat_shaded)},
    {"clamp-vertex-color", NULL, "clamp the colours that vertices give",
     FLAG(pipeline.options.key.clamps_vertex_color)},
    {"clamp-fragment-color", NULL, "clamp the colours that fragments give",
     FLAG(pipeline.options.key.clamps_fragment_color)},
    {"flip-y", NULL, "the hardware's y runs against OpenGL's", FLAG(pipeline.options.key.flips_y)},
    {"shadow", "N=FUNC[,MODE]", "the comparison and depth mode of sampler N", set_shadow, 0},
    {"mali-unproven", NULL, "allow Mali features that no shipping compiler uses",
     FLAG(pipeline.options.mali_unproven)},
    {0},
};

/* The value as the job's own, once it is known to be there just when one is wanted. */
static const char *take_value(context *ctx, const setting *given, const char *placeholder)
{
    if (placeholder && !given->value)
        fail_at(ctx, NO_LOC, "the option '%s' needs a value: %s", given->name, placeholder);
    if (!placeholder && given->value)
        fail_at(ctx, NO_LOC, "the option '%s' takes no value", given->name);
    return placeholder ? arena_string(&ctx->memory, given->value, strlen(given->value)) : NULL;
}

static bool apply_target_option(context *ctx, const setting *given, const target *owner)
{
    for (const target_option *option = owner->options; option && option->name; option++) {
        if (strcmp(option->name, given->name) == 0) {
            option->apply(ctx, &given->job->pipeline.options,
                          take_value(ctx, given, option->value));
            return true;
        }
    }
    return false;
}

_Noreturn static void refuse_option(context *ctx, const char *name)
{
    word_guess guess = {.wrong = name};
    for (const job_option *option = job_options; option->name; option++)
        guess_consider(&guess, option->name);
    for (size_t i = 0; target_at(i); i++) {
        for (const target_option *option = target_at(i)->options; option && option->name; option++)
            guess_consider(&guess, option->name);
    }
    fail_at(ctx, NO_LOC, "unknown option '%s'%s", name, guess_text(&ctx->memory, &guess));
}

static void apply_option(context *ctx, void *data)
{
    const setting *given = data;
    for (const job_option *option = job_options; option->name; option++) {
        if (strcmp(option->name, given->name) != 0)
            continue;
        const char *value = take_value(ctx, given, option->value);
        if (option->apply)
            option->apply(given->job, value);
        else
            *(bool *)((char *)given->job + option->flag_offset) = true;
        return;
    }
    for (size_t i = 0; target_at(i); i++) {
        if (apply_target_option(ctx, given, target_at(i)))
            return;
    }
    refuse_option(ctx, given->name);
}

shale_status shale_set_option(shale_job *job, const char *name, const char *value)
{
    return job_run(job, SHALE_BAD_USAGE, apply_option, &(setting){job, name, value});
}
