/* Reads the arguments with getopt_long(), and refuses wrong usage before any work begins. */
#include "cli/command_line.h"

#include "base/guess.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/folders.h"
#include "cli/jobs.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char short_flags[] = ":o:ScgD:O::I:j:h";

enum {
    FIRST_LONG_CODE = 256, /* past the characters of the short flags */
    MOST_THREADS = 1024,
};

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
    if (*end != '\0' || count < 1 || count > MOST_THREADS)
        usage_error(line, "-j takes a number from 1 to %d, not '%s'", MOST_THREADS, text);
    return (unsigned)count;
}

static void *member_for(command_line *line, const flag *given)
{
    if (!lists_flag(line, given->spelling))
        usage_error(line, "this command does not take %s", given->spelling);
    return (char *)line + given->offset;
}

static void apply_flag(command_line *line, flag_list flags, const flag *given, char *value)
{
    arena *memory = line->memory;
    switch (given->kind) {
    case FLAG_SETTING:
        VEC_PUSH(memory, &line->settings,
                 (setting){given->setting, value ? value : given->implied_value});
        break;
    case FLAG_VALUE:
        *(const char **)member_for(line, given) = value ? value : "";
        break;
    case FLAG_LIST: {
        string_list *list = member_for(line, given);
        VEC_PUSH(memory, list, value);
        break;
    }
    case FLAG_TARGETS:
        for (const char *name = strtok(value, ","); name; name = strtok(NULL, ","))
            VEC_PUSH(memory, &line->targets, name);
        break;
    case FLAG_INCLUDE_FOLDER:
        VEC_PUSH(memory, &line->include_folders, value);
        break;
    case FLAG_THREAD_COUNT:
        line->thread_count = parse_thread_count(line, value);
        break;
    case FLAG_HELP:
        print_help(line, flags);
        exit(STATUS_SUCCESS);
    case FLAG_VERSION:
        printf("shale %s\n", shale_version());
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
        usage_error(line, "unknown option '%s'; did you mean '%s'?", written, given->spelling);
}

_Noreturn static void refuse_flag(const command_line *line, flag_list flags, const char *written)
{
    word_guess guess = {.wrong = arena_string(line->memory, written, strcspn(written, "="))};
    for (uint32_t i = 0; i < flags.count; i++)
        guess_consider(&guess, flags.items[i].spelling);
    usage_error(line, "unknown option '%s'%s", written, guess_text(line->memory, &guess));
}

_Noreturn static void refuse_command(const command_line *line, const char *written)
{
    word_guess guess = {.wrong = written};
    for (size_t i = 1; i < command_count; i++)
        guess_consider(&guess, commands[i].name);
    usage_error(line, "'%s' is neither a command nor a file%s", written,
                guess_text(line->memory, &guess));
}

static int argument_rule(const flag *each)
{
    if (each->implied_value)
        return optional_argument;
    return each->value ? required_argument : no_argument;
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
            refuse_flag(line, flags, argv[optind - 1]);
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

static void refuse_overwriting_inputs(const command_line *line)
{
    const char *const outputs[] = {line->output_path, line->reflection_path, line->depfile_path,
                                   line->png_path, line->capture_path};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        for (uint32_t f = 0; outputs[i] && f < line->files.count; f++) {
            if (is_same_file(outputs[i], line->files.items[f]))
                usage_error(line, "'%s' is an input, and would be overwritten", outputs[i]);
        }
    }
}

/* Leaves at least one, which is null for a command that needs none. */
static void settle_targets(command_line *line)
{
    if (line->targets.count == 0 && line->command == commands)
        VEC_PUSH(line->memory, &line->targets, "mali-400");
    if (line->targets.count == 0 && lists_flag(line, "--target"))
        usage_error(line, "--target is needed, such as mali-400, amd:gfx1030 or spirv");
    if (line->targets.count == 0)
        VEC_PUSH(line->memory, &line->targets, NULL);
    if (line->targets.count > 1 && line->command->run != command_stats)
        usage_error(line, "only stats takes several targets");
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
        refuse_command(&line, first);

    refuse_overwriting_inputs(&line);
    settle_targets(&line);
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
