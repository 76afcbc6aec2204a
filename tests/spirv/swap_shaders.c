/* Prints a piglit script with its GLSL swapped for our SPIR-V, so that Mesa can judge the module.
 *
 *     swap_shaders FILE.shader_test MODULE.spv
 *
 * It writes the module, and prints the line "@module" wherever that belongs as assembly. Uniforms
 * and attributes are named by their locations. A script that needs names at run time, or OpenGL's
 * fixed state, cannot be swapped: the exit status is then 77. */
#include "api/shader_test.h"
#include "support/file.h"
#include "target/spirv/interface.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_SKIPPED = 77
};

typedef struct swap {
    const char *script_path;
    const char *module_path;
    context *ctx;
    program *linked;
    buffer out;
} swap;

_Noreturn static void skip(const char *reason)
{
    printf("%s\n", reason);
    _Exit(fflush(stdout) == 0 ? EXIT_SKIPPED : EXIT_FAILURE);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const ir_variable *find_located(const ir_shader *shader, ir_mode mode, const char *name,
                                       size_t length)
{
    for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (variable->mode == mode && strlen(variable->name) == length &&
            starts_with(name, variable->name) &&
            ir_has_layout(&variable->qualifiers, IR_LAYOUT_LOCATION))
            return variable;
    }
    return NULL;
}

/* Of a path such as "[2].color" within a type. */
static uint32_t location_within(const ir_type *type, const char *path)
{
    if (*path == '[' && type->base == IR_ARRAY) {
        char *end;
        uint32_t index = (uint32_t)strtoul(path + 1, &end, 10);
        return index * spirv_count_uniform_locations(type->element) +
               location_within(type->element, end + 1);
    }

    uint32_t location = 0;
    size_t length = *path == '.' ? strcspn(path + 1, ".[ \t") : 0;
    for (uint32_t i = 0; length > 0 && type->base == IR_STRUCT && i < type->length; i++) {
        const ir_member *member = &type->members[i];
        if (strlen(member->name) == length && starts_with(path + 1, member->name))
            return location + location_within(member->type, path + 1 + length);
        location += spirv_count_uniform_locations(member->type);
    }
    return 0;
}

static void swap_uniform(swap *s, const char *line)
{
    char type[32];
    int name_start = 0;
    if (sscanf(line, "uniform %31s %n", type, &name_start) != 1)
        skip("a malformed uniform");

    const char *name = line + name_start;
    size_t length = strcspn(name, ".[ \t");
    const ir_variable *variable = NULL;
    for (ir_stage stage = 0; !variable && stage < IR_STAGE_COUNT; stage++)
        variable = find_located(s->linked->stages[stage], IR_MODE_UNIFORM, name, length);
    if (variable && variable->type->holds_opaque && name[length] != '\0' &&
        !spirv_is_descriptor(variable))
        skip("a sampler in a structure");
    if (variable)
        buffer_printf(&s->out, "uniform %s %u%s\n", type,
                      variable->qualifiers.layouts[IR_LAYOUT_LOCATION] +
                          location_within(variable->type, name + length),
                      name + strcspn(name, " \t"));
}

static void swap_command(swap *s, const char *line)
{
    static const char *const need_names[] = {"link ", "active ", "verify ", "subuniform ",
                                             "block "};
    for (size_t i = 0; i < COUNT_OF(need_names); i++) {
        if (starts_with(line, need_names[i]) && !starts_with(line, "link success"))
            skip("a command that needs names");
    }
    if (starts_with(line, "uniform "))
        swap_uniform(s, line);
    else
        buffer_printf(&s->out, "%s\n", line);
}

static void swap_columns(swap *s, char *header)
{
    char *rest;
    for (char *column = strtok_r(header, " \t", &rest); column;
         column = strtok_r(NULL, " \t", &rest)) {
        size_t length = strcspn(column, "/");
        const ir_variable *variable =
            find_located(s->linked->stages[IR_STAGE_VERTEX], IR_MODE_INPUT, column, length);
        if (!variable)
            skip("a column that is no whole attribute");
        buffer_printf(&s->out, "%u%s ", variable->qualifiers.layouts[IR_LAYOUT_LOCATION],
                      column + length);
    }
    buffer_putc(&s->out, '\n');
}

static void swap_lines(swap *s, const shader_test_section *section)
{
    char *text = arena_string(&s->ctx->memory, section->text, section->size);
    bool is_header = strcmp(section->name, "vertex data") == 0;
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        line += strspn(line, " \t");
        if (*line == '#' || *line == '\0')
            continue;
        if (is_header)
            swap_columns(s, line);
        else
            swap_command(s, line);
        is_header = false;
    }
}

/* `draw rect` feeds location 0, and piglit binds the rest of these by name. */
static void place_piglit_attributes(const ir_shader *shader)
{
    for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        bool is_texcoord = strcmp(variable->name, "piglit_texcoord") == 0;
        if (is_texcoord || strcmp(variable->name, "piglit_vertex") == 0)
            ir_set_layout(&variable->qualifiers, IR_LAYOUT_LOCATION, is_texcoord);
        else if (variable->qualifiers.builtin > IR_BUILTIN_VERTEX &&
                 variable->qualifiers.builtin <= IR_BUILTIN_MULTI_TEX_COORD)
            skip("a fixed attribute");
    }
}

static void check_swappable(const program *linked)
{
    if (!linked->stages[IR_STAGE_COMPUTE] && !linked->stages[IR_STAGE_VERTEX])
        skip("a fixed stage");
    if (linked->stages[IR_STAGE_VERTEX] && !linked->stages[IR_STAGE_FRAGMENT])
        skip("a fixed stage");
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        if (starts_with(linked->uniforms.items[i].name, "gl_"))
            skip("fixed state");
    }
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const ir_variable *block = linked->blocks.items[i].declaration;
        if (block->mode != IR_MODE_BUFFER || !ir_has_layout(&block->qualifiers, IR_LAYOUT_BINDING))
            skip("a block that is found by name");
    }
}

static void compile(swap *s, const shader_test *test)
{
    static const char passthrough[] = "attribute vec4 piglit_vertex;\n"
                                      "void main() { gl_Position = piglit_vertex; }\n";
    pipeline_job job = {.options = {.target = find_target("spirv"), .optimizes = true}};
    job.options.target->options[0].apply(s->ctx, &job.options, "opengl");
    shader_test_add_shaders(s->ctx, test, &job);
    if (shader_test_find(test, "vertex shader passthrough")) {
        bool is_modern = job.glsl.default_version >= 130;
        const char *text = arena_printf(&s->ctx->memory, "%s%s",
                                        is_modern ? "#define attribute in\n" : "", passthrough);
        VEC_PUSH(&s->ctx->memory, &job.inputs,
                 (pipeline_input){.path = "passthrough", .bytes = text, .size = strlen(text)});
    }
    if (job.is_separable)
        skip("separate programs");

    s->linked = pipeline_link(s->ctx, &job);
    check_swappable(s->linked);
    place_piglit_attributes(s->linked->stages[IR_STAGE_VERTEX]);
    const buffer *binary = &pipeline_emit(s->linked, &job)->binary;
    FILE *stream = fopen(s->module_path, "wb");
    if (!stream || fwrite(binary->bytes.items, binary->bytes.count, 1, stream) != 1 ||
        fclose(stream))
        fail_at(s->ctx, NO_LOC, "cannot write %s", s->module_path);
}

static void swap_script(context *ctx, void *data)
{
    swap *s = data;
    const char *script = read_text_file(ctx, s->script_path);
    if (strstr(script, "\nlink error") || strstr(script, "\nGL ES") || !strstr(script, "probe"))
        skip("nothing for desktop OpenGL to draw");
    shader_test test = shader_test_split(ctx, s->script_path, script, strlen(script));
    compile(s, &test);

    buffer_puts(&s->out, "[require]\nSPIRV ONLY\nGL >= 3.3\nGLSL >= 4.50\n");
    const char *size = strstr(script, "\nSIZE ");
    if (size)
        buffer_printf(&s->out, "%.*s\n", (int)strcspn(size + 1, "\n"), size + 1);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (s->linked->stages[stage])
            buffer_printf(&s->out, "\n[%s shader spirv]\n@module\n", ir_stage_name(stage));
    }
    for (uint32_t i = 0; i < test.sections.count; i++) {
        const shader_test_section *section = &test.sections.items[i];
        if (strcmp(section->name, "test") == 0 || strcmp(section->name, "vertex data") == 0) {
            buffer_printf(&s->out, "\n[%s]\n", section->name);
            swap_lines(s, section);
        }
    }
    fputs(buffer_string(&s->out), stdout);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: swap_shaders FILE.shader_test MODULE.spv\n", stderr);
        return 2;
    }
    context ctx;
    context_init(&ctx);
    swap s = {argv[1], argv[2], &ctx, NULL, {.memory = &ctx.memory}};
    bool succeeded = context_run(&ctx, swap_script, &s);
    if (!succeeded && ctx.diagnostics.count > 0)
        puts(VEC_LAST(&ctx.diagnostics).message);
    context_free(&ctx);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
