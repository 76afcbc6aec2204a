/* The table of commands, and the entry point. */
#include "cli/commands.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>

const command commands[] = {
    {"", "Compile for Mali-400, and print the listing and the statistics.", "FILE...",
     " --target -O -D -I --es --dump ", "shale scene.vert scene.frag", command_show},
    {"compile", "Link the files into one program, and emit it or print its listing.",
     "FILE... --target T", " --target -o -S --reflect --depfile -c -g -O -D -I -j * ",
     "shale compile scene.vert scene.frag --target mali-450 -o scene.mbs --reflect scene.json",
     command_compile},
    {"check", "Accept or reject each file.", "FILE|FOLDER...",
     " --es --vulkan --link --json -D -I -j ", "shale check --es --link shaders/*.frag",
     command_check},
    {"stats", "Compile each file, and report what it costs.", "FILE|FOLDER... --target T",
     " --target -c --json --baseline --budget -O -D -I -j ",
     "shale stats shaders/*.frag --target mali-400 --budget instructions=60,spills=0",
     command_stats},
    {"report", "Write a page that shows what each line costs.", "FILE|FOLDER... --target T -o OUT",
     " --target -o --mali-unproven -O -D -I -j ",
     "shale report scene.vert scene.frag --target mali-400 -o scene.html", command_report},
    {"run", "Compile and execute scripts.", "FILE.shader_test... --target T",
     " --target --png --capture --mali-unproven -O -D -I -j ",
     "shale run scene.shader_test --target mali-400 --png scene.png", command_run},
    {"preview", "Show what fp16 does to a picture, and on which lines.", "FILE...",
     " -o --size --uniform --texture --es --mali-unproven -D -I -j ",
     "shale preview water.frag --uniform time=3600 --size 1920x1080 -o water.png", command_preview},
    {"replay", "Run captured Mali draws; - is the standard input.", "FILE.jsonl",
     " --mali-unproven --mali-fp32 -j ", "xzcat draws.jsonl.xz | shale replay -", command_replay},
    {"disasm", "List a binary, or the code in a capture.", "FILE", " ", "shale disasm scene.mbs",
     command_disasm},
    {"opt", "Run named passes, and print the IR.", "FILE --passes A,B,C", " --passes -O -D -I ",
     "shale opt scene.frag --passes inline_functions,variables_to_ssa,simplify", command_compile},
};

const size_t command_count = COUNT_OF(commands);

typedef struct invocation {
    int argc;
    char **argv;
    exit_status status;
} invocation;

static void run_command(context *ctx, void *data)
{
    invocation *call = data;
    command_line line = parse_command_line(&ctx->memory, call->argc, call->argv);
    call->status = line.command->run(&line);
}

int main(int argc, char **argv)
{
#ifdef __GLIBC__
    /* Otherwise each file's memory goes back to the system, and the next faults it in again. */
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif

    invocation call = {argc, argv, STATUS_BAD_INPUT};
    context ctx;
    context_init(&ctx);
    context_run(&ctx, run_command, &call);
    if (ctx.ran_out_of_memory)
        fputs("shale: error: out of memory\n", stderr);
    context_free(&ctx);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "shale: error: cannot write the standard output: %s\n", strerror(errno));
        return STATUS_BAD_INPUT;
    }
    return (int)call.status;
}
