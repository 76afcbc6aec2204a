#include "shaderc.h"

#include "measure.h"

#include <dlfcn.h>

enum {
    OPTIMIZE_FOR_PERFORMANCE = 2
};

struct shaderc {
    void *compiler;
    void *options[2]; /* by whether it optimises */
    void *(*compile)(void *compiler, const char *text, size_t size, int kind, const char *path,
                     const char *entry, void *options);
    size_t (*result_length)(void *result);
    void (*release_result)(void *result);
};

/* ISO C has no cast from an object pointer to a function pointer; POSIX promises that the bytes
 * are the same. */
static bool load(void *library, const char *name, void *function_pointer)
{
    void *address = dlsym(library, name);
    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

static void *make_options(void *library, bool optimizes)
{
    static const char *const switches[] = {
        "shaderc_compile_options_set_vulkan_rules_relaxed",
        "shaderc_compile_options_set_auto_bind_uniforms",
        "shaderc_compile_options_set_auto_map_locations",
    };
    void *(*initialize)(void);
    void (*set_level)(void *options, int level);
    if (!load(library, "shaderc_compile_options_initialize", &initialize) ||
        !load(library, "shaderc_compile_options_set_optimization_level", &set_level))
        return NULL;

    void *options = initialize();
    set_level(options, optimizes ? OPTIMIZE_FOR_PERFORMANCE : 0);
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        void (*set)(void *options, bool value);
        if (!load(library, switches[i], &set))
            return NULL;
        set(options, true);
    }
    return options;
}

shaderc *shaderc_start(arena *memory, const char *prefix)
{
    void *library = dlopen(arena_printf(memory, "%s/lib/libshaderc.so", prefix), RTLD_NOW);
    shaderc *peer = ARENA_NEW(memory, shaderc);
    void *(*initialize)(void);
    if (!library || !load(library, "shaderc_compiler_initialize", &initialize) ||
        !load(library, "shaderc_compile_into_spv", &peer->compile) ||
        !load(library, "shaderc_result_get_length", &peer->result_length) ||
        !load(library, "shaderc_result_release", &peer->release_result))
        return NULL;

    peer->compiler = initialize();
    peer->options[false] = make_options(library, false);
    peer->options[true] = make_options(library, true);
    return peer->options[true] ? peer : NULL;
}

double shaderc_compile(const shaderc *peer, const pipeline_job *job, bool optimizes, size_t *bytes)
{
    static const int kinds[IR_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = 0,   [IR_STAGE_FRAGMENT] = 1,     [IR_STAGE_COMPUTE] = 2,
        [IR_STAGE_GEOMETRY] = 3, [IR_STAGE_TESS_CONTROL] = 4, [IR_STAGE_TESS_EVALUATION] = 5,
    };
    double start = cpu_milliseconds();
    for (uint32_t i = 0; i < job->inputs.count; i++) {
        const pipeline_input *input = &job->inputs.items[i];
        void *result = peer->compile(peer->compiler, input->bytes, input->size, kinds[input->stage],
                                     input->path, "main", peer->options[optimizes]);
        size_t length = peer->result_length(result);
        peer->release_result(result);
        if (length == 0)
            return -1;
        *bytes += length;
    }
    return cpu_milliseconds() - start;
}
