#include "cli/flags.h"

#include "api/options.h"

#define MEMBER(name) .kind = FLAG_VALUE, .offset = offsetof(command_line, name)
#define LIST(name) .kind = FLAG_LIST, .offset = offsetof(command_line, name)

static const flag own_flags[] = {
    {"--target", "T", "what to compile for", .kind = FLAG_TARGETS},
    {"-o", "OUT", "where to write; - is the standard output", MEMBER(output_path)},
    {"-S", NULL, "write the listing, not the binary", MEMBER(wants_listing)},
    {"--reflect", "OUT.json", "write what a driver needs to know", MEMBER(reflection_path)},
    {"--depfile", "OUT.d", "write the files that were read, for Make", MEMBER(depfile_path)},
    {"--json", NULL, "write one JSON object for each file", MEMBER(writes_json)},
    {"--baseline", "OLD.jsonl", "compare with an earlier run of --json", MEMBER(baseline_path)},
    {"--budget", "KEY=N,...", "fail a stage with more of these, or fewer waves", LIST(budgets)},
    {"--png", "OUT.png", "write the picture", MEMBER(png_path)},
    {"--capture", "OUT.jsonl", "write the Mali draws, for replay", MEMBER(capture_path)},
    {"--size", "WxH", "the size of the picture", MEMBER(picture_size)},
    {"--uniform", "NAME=X,...", "give a uniform its value", LIST(uniforms)},
    {"--texture", "[NAME=]PNG", "give a sampler, or the next one, its texture", LIST(textures)},
    {"--mali-fp32", NULL, "compute in fp32, to see what fp16 causes", MEMBER(simulates_fp32)},
    {"-c", NULL, "compile each stage on its own, unlinked", .setting = "separate"},
    {"-g", NULL, "keep names and lines; with --reflect, add the code map", .setting = "debug-info"},
    {"-D", "NAME[=VALUE]", "define a macro", .setting = "define"},
    {"-O", NULL, "optimise, as by default; -O0 does not", .setting = "optimize",
     .implied_value = "1"},
    {"-I", "FOLDER", "look here for #include", .kind = FLAG_INCLUDE_FOLDER},
    {"-j", "N", "work on N threads (default: one for each core)", .kind = FLAG_THREAD_COUNT},
    {"--help", NULL, "print this", .kind = FLAG_HELP},
    {"--version", NULL, "print the version", .kind = FLAG_VERSION},
};

static void add_library_flag(arena *memory, flag_list *flags, const char *name, const char *value,
                             const char *help)
{
    /* -S and --reflect stand for these. */
    if (strcmp(name, "listing") == 0 || strcmp(name, "reflection") == 0)
        return;
    const char *spelling = arena_printf(memory, "--%s", name);
    for (uint32_t i = 0; i < flags->count; i++) {
        const flag *known = &flags->items[i];
        if (strcmp(known->spelling, spelling) == 0 ||
            (known->setting && strcmp(known->setting, name) == 0))
            return;
    }
    flag added = {spelling, value, help, .setting = name};
    if (strcmp(name, "dump") == 0)
        added.implied_value = "all";
    VEC_PUSH(memory, flags, added);
}

flag_list list_flags(arena *memory)
{
    flag_list flags = {0};
    for (size_t i = 0; i < COUNT_OF(own_flags); i++)
        VEC_PUSH(memory, &flags, own_flags[i]);
    for (const job_option *option = job_options; option->name; option++)
        add_library_flag(memory, &flags, option->name, option->value, option->help);
    for (size_t i = 0; target_at(i); i++) {
        for (const target_option *option = target_at(i)->options; option && option->name; option++)
            add_library_flag(memory, &flags, option->name, option->value, option->help);
    }
    return flags;
}

bool lists_flag(const command_line *line, const char *spelling)
{
    return strstr(line->command->flags, arena_printf(line->memory, " %s ", spelling)) != NULL;
}
