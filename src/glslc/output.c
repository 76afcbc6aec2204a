/* What is written, and under which names. */
#include "cli/depfile.h"
#include "cli/files.h"
#include "cli/folders.h"
#include "glslc/glslc.h"

enum {
    WORDS_PER_LINE = 4
};

/* "dir/a.frag" gives "a.frag.spv", and "dir/a.glsl" gives "a.spv". */
static const char *derived_name(const glslc_request *request, const char *input)
{
    const char *name = base_name(input);
    const char *dot = glslc_stage_of_path(name) ? NULL : strrchr(name, '.');
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    return arena_printf(request->line.memory, "%.*s.%s", length, name,
                        request->goal == GOAL_ASSEMBLY ? "spvasm" : "spv");
}

const char *glslc_output_path(const glslc_request *request, const char *input)
{
    if (request->line.output_path)
        return request->line.output_path;
    if (request->goal >= GOAL_PREPROCESSED)
        return "-";
    return request->goal == GOAL_LINKED ? "a.spv" : derived_name(request, input);
}

void glslc_write_module(context *ctx, const glslc_request *request, const char *path,
                        const void *bytes, size_t size)
{
    if (request->format == FORMAT_BINARY) {
        write_file(ctx, path, bytes, size);
        return;
    }

    buffer text = {.memory = &ctx->memory};
    buffer_puts(&text, request->format == FORMAT_C ? "{" : "");
    for (size_t i = 0; i < size / sizeof(uint32_t); i++) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + i * sizeof word, sizeof word);
        if (i > 0)
            buffer_puts(&text, i % WORDS_PER_LINE == 0 ? ",\n" : ",");
        buffer_printf(&text, "0x%08x", word);
    }
    buffer_puts(&text, request->format == FORMAT_C ? "}\n" : "\n");
    write_file(ctx, path, text.bytes.items, text.bytes.count);
}

void glslc_write_dependencies(context *ctx, const glslc_request *request, const char *input,
                              const string_list *includes)
{
    bool is_alone = request->goal == GOAL_DEPENDENCIES;
    const char *output = request->line.output_path;
    const char *result = output && !is_alone ? output : derived_name(request, input);

    buffer rule = {.memory = &ctx->memory};
    if (request->dependency_target)
        buffer_puts(&rule, request->dependency_target);
    else
        depfile_put_path(ctx, &rule, result);

    const char *path = request->dependency_path;
    if (!path)
        path = is_alone ? glslc_output_path(request, input)
                        : arena_printf(&ctx->memory, "%s.d", result);
    depfile_write(ctx, path, &rule, &(string_list){.items = &input, .count = 1}, includes);
}
