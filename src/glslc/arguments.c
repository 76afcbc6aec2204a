/* glslc's flags are those of a C compiler, which getopt cannot read: -MD, -std=450, -Iinclude. */
#include "base/words.h"
#include "glslc/glslc.h"
#include "shale/shale.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: shale-glslc [OPTION]... FILE...\n"
    "Compile GLSL to SPIR-V, as glslc does. A FILE of - is the standard input.\n"
    "\n"
    "  -c                      compile each file to FILE.spv, not one file to a.spv\n"
    "  -S                      write SPIR-V assembly, to FILE.spvasm\n"
    "  -E                      only preprocess\n"
    "  -o FILE                 write to FILE; - is the standard output\n"
    "  -mfmt=bin|c|num         write the words as they are, as a C initialiser, or as numbers\n"
    "  -O, -Os, -O0            optimise, or do not (the default)\n"
    "  -g                      keep names and lines when optimising too\n"
    "  -D NAME[=VALUE]         define a macro\n"
    "  -I FOLDER               look there for #include\n"
    "  -w, -Werror             hide warnings, or fail on them\n"
    "  -std=VERSION            override #version: 450, 450core, 310es\n"
    "  -fshader-stage=STAGE    the stage of the files that follow: vert, frag, comp...\n"
    "  -fentry-point=NAME      accepted; the entry point of GLSL is always main\n"
    "  -fauto-bind-uniforms    give bindings to resources that state none\n"
    "  -fpreserve-bindings     declare unused resources when optimising too\n"
    "  -fKIND-binding-base [STAGE] N\n"
    "                          add N to each image, texture, sampler, ubo or ssbo binding\n"
    "  -fauto-map-locations    give locations to inputs and outputs that state none\n"
    "  --target-env=ENV        vulkan1.0 (the default) to vulkan1.4, or opengl\n"
    "  --target-spv=VERSION    spv1.0 to spv1.6\n"
    "  -M, -MD                 write a rule for make: instead of compiling, or as well\n"
    "  -MF FILE, -MT TARGET    where that rule goes, and what it is for\n"
    "  -h, --help, --version\n"
    "\n"
    "Example: shale-glslc -O -MD scene.frag -o scene.frag.spv\n";

typedef struct argument_reader {
    context *ctx;
    char **next;
    glslc_request request;
    const char *stage;
    const char *environment;
    bool optimizes;
    bool keeps_debug_info;
    bool assigns_bindings;
    bool assigns_locations;
} argument_reader;

static const char *const stages[][2] = {
    {"vert", "vertex"},   {"tesc", "tesscontrol"}, {"tese", "tesseval"},
    {"geom", "geometry"}, {"frag", "fragment"},    {"comp", "compute"},
};

const char *glslc_stage(context *ctx, const char *name)
{
    static const char *const others[] = {"mesh",  "task",      "rgen",  "raygen",  "rint",
                                         "rahit", "anyhit",    "rchit", "closest", "rmiss",
                                         "miss",  "intersect", "rcall", "callable"};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (strcmp(name, stages[i][0]) == 0 || strcmp(name, stages[i][1]) == 0)
            return stages[i][0];
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(name, others[i]) == 0)
            fail_at(ctx, NO_LOC, "mesh and ray tracing shaders are not supported");
    }
    fail_at(ctx, NO_LOC, "unknown stage '%s'; there are vert, tesc, tese, geom, frag and comp",
            name);
}

const char *glslc_stage_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(stages); i++) {
        if (strcmp(dot + 1, stages[i][0]) == 0)
            return stages[i][0];
    }
    return NULL;
}

static void add_setting(argument_reader *reader, const char *name, const char *value)
{
    VEC_PUSH(&reader->ctx->memory, &reader->request.line.settings, (setting){name, value});
}

/* What follows `flag` in an argument, or null if it does not start so. */
static const char *after(const char *argument, const char *flag)
{
    return strncmp(argument, flag, strlen(flag)) == 0 ? argument + strlen(flag) : NULL;
}

/* A flag's value: the rest of its argument, or else the next argument. */
static const char *value_of(argument_reader *reader, const char *flag, const char *rest)
{
    if (*rest || flag[strlen(flag) - 1] == '=')
        return rest;
    if (!*reader->next)
        fail_at(reader->ctx, NO_LOC, "'%s' needs a value after it", flag);
    return *reader->next++;
}

static void stop_at(glslc_request *request, glslc_goal goal)
{
    request->goal = MAX(request->goal, goal);
}

static bool read_plain_flag(argument_reader *reader, const char *flag)
{
    glslc_request *request = &reader->request;
    const struct {
        const char *flag;
        bool *setting;
    } switches[] = {
        {"-O", &reader->optimizes},
        {"-Os", &reader->optimizes},
        {"-g", &reader->keeps_debug_info},
        {"-w", &request->hides_warnings},
        {"-Werror", &request->fails_on_warnings},
        {"-MD", &request->writes_dependencies},
        {"-fauto-bind-uniforms", &reader->assigns_bindings},
        {"-fauto-map-locations", &reader->assigns_locations},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcmp(flag, switches[i].flag) == 0)
            return *switches[i].setting = true;
    }

    if (strcmp(flag, "-fpreserve-bindings") == 0) {
        add_setting(reader, "keep-unused", NULL);
    } else if (strcmp(flag, "-O0") == 0) {
        reader->optimizes = false;
    } else if (strcmp(flag, "-c") == 0) {
        stop_at(request, GOAL_OBJECT);
    } else if (strcmp(flag, "-S") == 0) {
        stop_at(request, GOAL_ASSEMBLY);
    } else if (strcmp(flag, "-E") == 0) {
        stop_at(request, GOAL_PREPROCESSED);
    } else if (strcmp(flag, "-M") == 0 || strcmp(flag, "-MM") == 0) {
        stop_at(request, GOAL_DEPENDENCIES);
        request->writes_dependencies = request->hides_warnings = true;
    } else {
        return false;
    }
    return true;
}

static void set_output(argument_reader *reader, const char *value)
{
    reader->request.line.output_path = value;
}

static void add_define(argument_reader *reader, const char *value)
{
    /* A macro without a value is empty here, not 1. */
    add_setting(reader, "define",
                strchr(value, '=') ? value : arena_printf(&reader->ctx->memory, "%s=", value));
}

static void add_include_folder(argument_reader *reader, const char *value)
{
    VEC_PUSH(&reader->ctx->memory, &reader->request.line.include_folders, value);
}

static void set_dependency_path(argument_reader *reader, const char *value)
{
    reader->request.dependency_path = value;
}

static void set_dependency_target(argument_reader *reader, const char *value)
{
    reader->request.dependency_target = value;
}

static void set_language(argument_reader *reader, const char *value)
{
    if (strcmp(value, "hlsl") == 0)
        fail_at(reader->ctx, NO_LOC, "HLSL is not supported");
    choose_word(reader->ctx, "language", whole_word(value), "glsl");
}

static void set_standard(argument_reader *reader, const char *value)
{
    add_setting(reader, "std", value);
}

static void set_format(argument_reader *reader, const char *value)
{
    reader->request.format = choose_word(reader->ctx, "format", whole_word(value), "bin c num");
}

static void set_stage(argument_reader *reader, const char *value)
{
    reader->stage = glslc_stage(reader->ctx, value);
}

static void set_environment(argument_reader *reader, const char *value)
{
    reader->environment = strcmp(value, "vulkan") == 0 ? "vulkan1.0" : value;
    if (strcmp(value, "opengl4.5") == 0)
        reader->environment = "opengl";
}

static void set_spirv_version(argument_reader *reader, const char *value)
{
    add_setting(reader, "target-spv", value);
}

static bool read_valued_flag(argument_reader *reader, const char *argument)
{
    static const struct {
        const char *flag;
        void (*apply)(argument_reader *reader, const char *value); /* null if it is ignored */
    } flags[] = {
        {"-o", set_output},
        {"-D", add_define},
        {"-I", add_include_folder},
        {"-MF", set_dependency_path},
        {"-MT", set_dependency_target},
        {"-x", set_language},
        {"-std=", set_standard},
        {"-mfmt=", set_format},
        {"-fshader-stage=", set_stage},
        {"-fentry-point=", NULL},
        {"-finvert-y", NULL}, /* it concerns only HLSL */
        {"--target-env=", set_environment},
        {"--target-spv=", set_spirv_version},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const char *rest = after(argument, flags[i].flag);
        if (rest && flags[i].apply)
            flags[i].apply(reader, value_of(reader, flags[i].flag, rest));
        if (rest)
            return true;
    }
    return false;
}

static bool read_binding_base(argument_reader *reader, const char *argument)
{
    arena *memory = &reader->ctx->memory;
    const char *kind = after(argument, "-f");
    const char *end = kind ? strchr(kind, '-') : NULL;
    if (!end || strcmp(end, "-binding-base") != 0)
        return false;

    const char *stage = "";
    const char *number = value_of(reader, argument, "");
    if (strspn(number, "0123456789") == 0) {
        stage = arena_printf(memory, ",%s", glslc_stage(reader->ctx, number));
        number = value_of(reader, argument, "");
    }
    add_setting(reader, "binding-base",
                arena_printf(memory, "%.*s=%s%s", (int)(end - kind), kind, number, stage));
    return true;
}

static void read_argument(argument_reader *reader, const char *argument)
{
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
        fputs(help, stdout);
        exit(EXIT_SUCCESS);
    }
    if (strcmp(argument, "--version") == 0) {
        printf("shale-glslc %s\n\nTarget: SPIR-V 1.0\n", shale_version());
        exit(EXIT_SUCCESS);
    }
    if (argument[0] != '-' || argument[1] == '\0') {
        VEC_PUSH(&reader->ctx->memory, &reader->request.inputs,
                 (glslc_input){argument, reader->stage});
    } else if (after(argument, "-fhlsl")) {
        set_language(reader, "hlsl");
    } else if (!read_plain_flag(reader, argument) && !read_valued_flag(reader, argument) &&
               !read_binding_base(reader, argument)) {
        fail_at(reader->ctx, NO_LOC, "unsupported option '%s'; see --help", argument);
    }
}

static const char *conflict_in(const glslc_request *request)
{
    bool names_dependencies = request->dependency_path || request->dependency_target;
    if (request->inputs.count == 0)
        return "no input files";
    if (request->inputs.count > 1 && request->goal == GOAL_LINKED)
        return "several files cannot be linked into one module; use -c";
    if (request->inputs.count > 1 && request->line.output_path && request->goal <= GOAL_ASSEMBLY)
        return "-o cannot name the outputs of several files";
    if (names_dependencies && !request->writes_dependencies)
        return "-MF and -MT need -M or -MD";
    if (names_dependencies && request->inputs.count > 1)
        return "-MF and -MT need a single input file";
    if (request->format != FORMAT_BINARY && request->goal >= GOAL_ASSEMBLY)
        return "-mfmt cannot be combined with -S, -E or -M";
    return NULL;
}

static void add_final_settings(argument_reader *reader)
{
    add_setting(reader, "target-env", reader->environment);
    add_setting(reader, strcmp(reader->environment, "opengl") == 0 ? "opengl" : "vulkan", NULL);
    add_setting(reader, "separate", NULL);
    add_setting(reader, "optimize", reader->optimizes ? "1" : "0");

    /* Tools that reflect on a module expect its names, unless it has been optimised. */
    if (reader->keeps_debug_info || !reader->optimizes)
        add_setting(reader, "debug-info", NULL);
    if (!reader->assigns_bindings)
        add_setting(reader, "require-bindings", NULL);
    if (!reader->assigns_locations)
        add_setting(reader, "require-locations", NULL);
    if (reader->request.goal == GOAL_ASSEMBLY)
        add_setting(reader, "listing", NULL);
}

glslc_request glslc_parse_arguments(context *ctx, int argc, char **argv)
{
    argument_reader reader = {.ctx = ctx, .next = argv + MIN(argc, 1), .environment = "vulkan1.0"};
    reader.request.line.memory = &ctx->memory;
    while (*reader.next)
        read_argument(&reader, *reader.next++);

    const char *conflict = conflict_in(&reader.request);
    if (conflict)
        fail_at(ctx, NO_LOC, "%s", conflict);
    add_final_settings(&reader);
    return reader.request;
}
