/* The commands. */
#ifndef SHALE_CLI_COMMANDS_H
#define SHALE_CLI_COMMANDS_H

#include "cli/command_line.h"

exit_status command_show(const command_line *line);
exit_status command_compile(const command_line *line);
exit_status command_check(const command_line *line);
exit_status command_stats(const command_line *line);
exit_status command_report(const command_line *line);
exit_status command_run(const command_line *line);
exit_status command_preview(const command_line *line);
exit_status command_replay(const command_line *line);
exit_status command_disasm(const command_line *line);

/* The first is what runs when no command is named. */
extern const command commands[];
extern const size_t command_count;

#endif
