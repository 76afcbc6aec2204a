/* The help, which is made from the tables of commands and flags. */
#include "api/pipeline.h"
#include "cli/commands.h"
#include "cli/flags.h"

#include <stdio.h>

enum {
    FLAG_COLUMN_WIDTH = 26
};

static void print_flag(arena *memory, const flag *each)
{
    const char *form = arena_printf(memory, "%s%s%s", each->spelling,
                                    each->implied_value && each->value ? "=" : " ",
                                    each->value ? each->value : "");
    if (strlen(form) > FLAG_COLUMN_WIDTH) {
        printf("  %s\n", form);
        form = "";
    }
    printf("  %-*s %s\n", FLAG_COLUMN_WIDTH, form, each->help);
}

static void print_targets(void)
{
    fputs("\nTargets:", stdout);
    for (size_t i = 0; target_at(i); i++)
        printf(" %s%s", target_at(i)->name, target_at(i)->check_variant ? ":CHIP" : "");
    putchar('\n');
}

void print_help(const command_line *line, flag_list flags)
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
        if (lists_flag(line, each->spelling) || (lists_all && each->setting))
            print_flag(line->memory, each);
    }
    for (const flag *each = flags.items; each < flags.items + flags.count; each++) {
        if (each->kind == FLAG_HELP || each->kind == FLAG_VERSION)
            print_flag(line->memory, each);
    }
    if (lists_flag(line, "--target"))
        print_targets();
    printf("\nExample:\n  %s\n", chosen->example);
}
