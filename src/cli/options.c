/* Flags, and the help that is made from their tables. Declared in command_line.h.
 *
 * The command has a few flags of its own. Each option of the library is a long flag too. */
#include "api/options.h"

#include "cli/commands.h"
#include "cli/jobs.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct flag {
    const char *spelling;
    const char *value; /* its placeholder; null if it takes none */
    const char *help;
    size_t offset;       /* of the member of command_line that takes its value, or 0 */
    const char *setting; /* or the library's option that it sets */
} flag;

typedef VEC(flag) flag_list;

#define MEMBER(name) offsetof(command_line, name), NULL

static const flag own_flags[] = {
    {"--target", "T", "what to compile for", 0, NULL},
    {"-o", "OUT", "where to write; without it, the listing is printed", MEMBER(output_path)},
    {"-S", NULL, "write the listing, not the binary", MEMBER(wants_listing)},
    {"--reflect", "OUT.json", "write what a driver needs to know", MEMBER(reflection_path)},
    {"--depfile", "OUT.d", "write the files that were read, for Make", MEMBER(depfile_path)},
    {"--json", NULL, "write one JSON object for each file", MEMBER(writes_json)},
    {"--baseline", "OLD.jsonl", "compare with an earlier run of --json", MEMBER(baseline_path)},
    {"--budget", "KEY=N,...", "fail a stage with more of these, or fewer waves", MEMBER(budget)},
    {"--png", "OUT.png", "write the picture", MEMBER(png_path)},
    {"--capture", "OUT.jsonl", "write the Mali draws, for replay", MEMBER(capture_path)},
    {"--size", "WxH", "the size of the picture", MEMBER(picture_size)},
    {"--uniform", "NAME=X,...", "give a uniform its value", 0, NULL},
    {"--texture", "[NAME=]PNG", "give a sampler, or the next one, its texture", 0, NULL},
    {"--mali-fp32", NULL, "compute in fp32, to see what fp16 causes", MEMBER(simulates_fp32)},
    {"-c", NULL, "compile each stage on its own, unlinked", 0, "separate"},
    {"-g", NULL, "keep names and lines", 0, "debug-info"},
    {"-D", "NAME[=VALUE]", "define a macro", 0, "define"},
    {"-O", NULL, "optimise, as by default; -O0 does not", 0, "optimize"},
    {"-I", "FOLDER", "look here for #include", 0, NULL},
    {"-j", "N", "work on N files at once (default: all cores)", 0, NULL},
    {"--help", NULL, "print this", 0, NULL},
    {"--version", NULL, "print the version", 0, NULL},
};

static const char short_flags[] = ":o:ScgD:O::I:j:h";

enum {
    FIRST_LONG_CODE = 256
};

static void add_library_flag(arena *memory, flag_list *flags, const char *name, const char *value,
                             const char *help)
{
    /* These have flags of the command's own. */
    if (strstr(" listing reflection ", arena_printf(memory, " %s ", name)))
        return;
    const char *spelling = arena_printf(memory, "--%s", name);
    for (uint32_t i = 0; i < flags->count; i++) {
        const flag *known = &flags->items[i];
        if (strcmp(known->spelling, spelling) == 0 ||
            (known->setting && strcmp(known->setting, name) == 0))
            return;
    }
    VEC_PUSH(memory, flags, (flag){spelling, value, help, 0, name});
}

static flag_list list_flags(arena *memory)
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

static bool lists_flag(const command_line *line, const char *spelling)
{
    return strstr(line->command->flags, arena_printf(line->memory, " %s ", spelling)) != NULL;
}

static int argument_rule(const flag *each)
{
    if (strcmp(each->spelling, "--dump") == 0)
        return optional_argument;
    return each->value ? required_argument : no_argument;
}

static void print_targets(void)
{
    fputs("\nTargets:", stdout);
    for (size_t i = 0; target_at(i); i++)
        printf(" %s%s", target_at(i)->name, target_at(i)->check_variant ? ":CHIP" : "");
    putchar('\n');
}

static void print_help(const command_line *line, flag_list flags)
{
    const command *chosen = line->command;
    printf("Usage: shale %s%s%s [OPTION]...\n%s\n\n", chosen->name, *chosen->name ? " " : "",
           chosen->arguments, chosen->summary);
    if (chosen == commands) {
        puts("Commands (shale COMMAND --help says more):");
        for (size_t i = 1; i < command_count; i++)
            printf("  %-9s %s\n", commands[i].name, commands[i].summary);
        putchar('\n');
    }

    bool lists_all = lists_flag(line, "*");
    puts(lists_all ? "Options:" : "Options, besides those of the compiler (shale compile --help):");
    for (const flag *each = flags.items; each < flags.items + flags.count; each++) {
        bool is_general = strstr("--help --version", each->spelling) && each->spelling[1] == '-';
        if (is_general || lists_flag(line, each->spelling) || (lists_all && each->setting))
            printf("  %s%c%-*s %s\n", each->spelling,
                   argument_rule(each) == optional_argument ? '=' : ' ',
                   25 - (int)strlen(each->spelling), each->value ? each->value : "", each->help);
    }
    if (lists_flag(line, "--target"))
        print_targets();
    printf("\nExample:\n  %s\n", chosen->example);
}

void usage_error(const command_line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("shale: error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry 'shale %s%s--help'.\n", line->command->name,
            *line->command->name ? " " : "");
    exit(STATUS_BAD_USAGE);
}

static unsigned parse_thread_count(const command_line *line, const char *text)
{
    char *end;
    long count = strtol(text, &end, 10);
    if (*end != '\0' || count < 1 || count > 1024)
        usage_error(line, "-j takes a number from 1 to 1024, not '%s'", text);
    return (unsigned)count;
}

static void require_flag(const command_line *line, const flag *given)
{
    if (!lists_flag(line, given->spelling))
        usage_error(line, "this command does not take %s", given->spelling);
}

static void apply_flag(command_line *line, flag_list flags, const flag *given, char *value)
{
    arena *memory = line->memory;
    if (given->offset != 0) {
        require_flag(line, given);
        *(const char **)(void *)((char *)line + given->offset) = value ? value : "";
    } else if (strcmp(given->spelling, "-O") == 0) {
        VEC_PUSH(memory, &line->settings, (setting){given->setting, value ? value : "1"});
    } else if (strcmp(given->spelling, "--dump") == 0) {
        VEC_PUSH(memory, &line->settings, (setting){given->setting, value ? value : "all"});
    } else if (given->setting) {
        VEC_PUSH(memory, &line->settings, (setting){given->setting, value});
    } else if (strcmp(given->spelling, "--target") == 0) {
        for (const char *name = strtok(value, ","); name; name = strtok(NULL, ","))
            VEC_PUSH(memory, &line->targets, name);
    } else if (strcmp(given->spelling, "-I") == 0) {
        VEC_PUSH(memory, &line->include_folders, value);
    } else if (strcmp(given->spelling, "--uniform") == 0) {
        require_flag(line, given);
        VEC_PUSH(memory, &line->uniforms, value);
    } else if (strcmp(given->spelling, "--texture") == 0) {
        require_flag(line, given);
        VEC_PUSH(memory, &line->textures, value);
    } else if (strcmp(given->spelling, "-j") == 0) {
        line->thread_count = parse_thread_count(line, value);
    } else if (strcmp(given->spelling, "--version") == 0) {
        printf("shale %s\n", shale_version());
        exit(STATUS_SUCCESS);
    } else {
        print_help(line, flags);
        exit(STATUS_SUCCESS);
    }
}

static const flag *flag_of_code(flag_list flags, int code)
{
    if (code >= FIRST_LONG_CODE)
        return &flags.items[code - FIRST_LONG_CODE];

    const char short_spelling[] = {'-', (char)code, '\0'};
    const flag *found = flags.items;
    while (strcmp(found->spelling, code == 'h' ? "--help" : short_spelling) != 0)
        found++;
    return found;
}

/* getopt_long() takes any unique prefix, and a later flag could break a script that used one. */
static void refuse_abbreviation(const command_line *line, const flag *given, char **argv)
{
    const char *written = optarg == argv[optind - 1] ? argv[optind - 2] : argv[optind - 1];
    if (strcspn(written, "=") != strlen(given->spelling))
        usage_error(line, "unknown option '%s'; did you mean %s?", written, given->spelling);
}

static void parse_flags(command_line *line, int argc, char **argv)
{
    flag_list flags = list_flags(line->memory);
    struct option *long_flags = ARENA_ARRAY(line->memory, struct option, flags.count + 1);
    for (uint32_t i = 0, count = 0; i < flags.count; i++) {
        const flag *each = &flags.items[i];
        if (each->spelling[1] == '-')
            long_flags[count++] = (struct option){each->spelling + 2, argument_rule(each), NULL,
                                                  FIRST_LONG_CODE + (int)i};
    }

    for (int code; (code = getopt_long(argc, argv, short_flags, long_flags, NULL)) != -1;) {
        if (code == ':')
            usage_error(line, "%s needs a value", flag_of_code(flags, optopt)->spelling);
        if (code == '?' && optopt >= FIRST_LONG_CODE)
            usage_error(line, "%s takes no value", flag_of_code(flags, optopt)->spelling);
        if (code == '?' && optopt != 0)
            usage_error(line, "unknown option '-%c'", optopt);
        if (code == '?')
            usage_error(line, "unknown option '%s'", argv[optind - 1]);
        if (code >= FIRST_LONG_CODE)
            refuse_abbreviation(line, flag_of_code(flags, code), argv);
        apply_flag(line, flags, flag_of_code(flags, code), optarg);
    }
    for (int i = optind; i < argc; i++)
        VEC_PUSH(line->memory, &line->files, argv[i]);
}

/* So that a bad value is wrong usage, and is said once however many files there are. */
static void check_settings(const command_line *line, const char *target_name)
{
    shale_job *job = new_job(line, target_name, NULL);
    for (size_t i = 0; shale_diagnostic_at(job, i); i++) {
        if (shale_diagnostic_at(job, i)->severity == SHALE_ERROR)
            usage_error(line, "%s", shale_diagnostic_at(job, i)->message);
    }
    shale_destroy(job);
}

command_line parse_command_line(arena *memory, int argc, char **argv)
{
    command_line line = {.command = commands, .memory = memory};
    for (size_t i = 1; argc > 1 && i < command_count; i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            line.command = &commands[i];
    }
    int skipped = line.command != commands;
    parse_flags(&line, argc - skipped, argv + skipped);

    if (line.files.count == 0)
        usage_error(&line, "no input files");
    const char *first = line.files.items[0];
    if (line.command == commands && !strpbrk(first, ".-") && access(first, F_OK) != 0)
        usage_error(&line, "'%s' is neither a command nor a file", first);

    if (line.targets.count == 0 && line.command == commands)
        VEC_PUSH(memory, &line.targets, "mali-400");
    if (line.targets.count == 0 && lists_flag(&line, "--target"))
        usage_error(&line, "--target is needed");
    if (line.targets.count == 0)
        VEC_PUSH(memory, &line.targets, NULL);
    if (line.targets.count > 1 && line.command->run != command_stats)
        usage_error(&line, "only stats takes several targets");

    for (uint32_t i = 0; i < line.targets.count; i++)
        check_settings(&line, line.targets.items[i]);
    return line;
}

bool has_setting(const command_line *line, const char *name)
{
    for (uint32_t i = 0; i < line->settings.count; i++) {
        if (strcmp(line->settings.items[i].name, name) == 0)
            return true;
    }
    return false;
}
