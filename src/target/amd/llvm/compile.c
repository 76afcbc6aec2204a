/* Loads the module that links LLVM, and has it compile one binary. */
#include "target/amd/llvm/llvm.h"
#include "target/amd/llvm/module.h"
#include "target/amd/llvm/writer.h"

#include <dlfcn.h>

/* It is beside the library or program, or in the library folder of the program's prefix. A search
 * path in the program would do, but the loader would try that for libc too, in every run. */
static void *open_module(void)
{
    static const char *const paths[] = {
        "$ORIGIN/" LLVM_MODULE_FILE,
        "$ORIGIN/" SHALE_LIBRARIES_FROM_PROGRAMS "/" LLVM_MODULE_FILE,
        LLVM_MODULE_FILE,
    };
    void *handle = NULL;
    for (size_t i = 0; !handle && i < COUNT_OF(paths); i++)
        handle = dlopen(paths[i], RTLD_LAZY | RTLD_NODELETE);
    return handle;
}

/* The module stays loaded, so after the first time this is a look-up. */
static const llvm_module *load_module(context *ctx)
{
    void *handle = open_module();
    const llvm_module *module = handle ? dlsym(handle, LLVM_MODULE_SYMBOL) : NULL;
    if (!module) {
        const char *reason = dlerror();
        error_at(ctx, NO_LOC,
                 "the AMD targets need " LLVM_MODULE_FILE
                 ": install the package shale-amd, or build shale with LLVM 19 (llvm-19-dev)");
        note_at(ctx, NO_LOC, "%s", reason ? reason : "the module is empty");
        note_at(ctx, NO_LOC,
                "a program that links libshale.a needs the module's folder in its run path");
        context_abandon(ctx);
    }
    dlclose(handle);
    return module;
}

typedef struct copying {
    const llvm_result *result;
    buffer *object;
} copying;

static void copy_object(context *ctx, void *data)
{
    (void)ctx;
    const copying *work = data;
    buffer_append(work->object, work->result->object, work->result->size);
}

/* Should memory run out, LLVM's must still be freed. */
static void take_result(context *ctx, const llvm_module *module, llvm_result *result, buffer *out)
{
    bool is_copied = context_run(ctx, copy_object, &(copying){result, out});
    module->release(result);
    if (!is_copied)
        context_abandon(ctx);
}

static const char *features_for(context *ctx, amd_generation generation, uint32_t wave_size,
                                bool lists)
{
    return arena_printf(&ctx->scratch, "+wavefrontsize%d%s%s", wave_size == 32 ? 32 : 64,
                        generation >= AMD_GFX9 && generation <= AMD_GFX10 ? ",-xnack" : "",
                        lists ? ",+DumpCode" : "");
}

static void run_llvm(const amd_plan *plan, const amd_launch *launch, buffer *text, bool lists,
                     buffer *object)
{
    context *ctx = plan->ctx;

    /* With this triple, LLVM finds the scratch memory through s0 and s1. */
    llvm_request request = {
        .triple = plan->compiled->options.lacks_spill ? "amdgcn--" : "amdgcn-mesa-mesa3d",
        .processor = plan->compiled->chip->processor,
        .features = features_for(ctx, plan->generation, launch->binary->wave_size, lists),
        .text = buffer_string(text),
        .size = text->bytes.count,
    };
    const llvm_module *module = load_module(ctx);
    llvm_result result = {0};
    module->compile(&request, &result);
    if (!result.object)
        AMD_REFUSE(ctx, launch->main->shader->loc, "LLVM cannot compile this shader: %s",
                   result.message);
    take_result(ctx, module, &result, object);
}

void amd_compile_with_llvm(const amd_plan *plan, const amd_launch *launch,
                           const target_options *options)
{
    context *ctx = plan->ctx;
    arena_mark mark = arena_save(&ctx->scratch);
    buffer text = {.memory = &ctx->scratch};
    write_llvm_function(plan, launch, false, &text);
    if (options->dumps & DUMP_LLVM)
        buffer_printf(options->dump, "; The LLVM IR of the %s\n%s\n",
                      amd_stage_name(launch->binary->hardware), buffer_string(&text));

    run_llvm(plan, launch, &text, options->wants_listing, &launch->binary->object);
    arena_restore(&ctx->scratch, mark);
}

buffer amd_compile_with_places(const amd_plan *plan, const amd_launch *launch)
{
    buffer text = {.memory = &plan->ctx->scratch};
    buffer object = {.memory = &plan->ctx->scratch};
    write_llvm_function(plan, launch, true, &text);
    run_llvm(plan, launch, &text, true, &object);
    return object;
}

buffer amd_disassemble_with_llvm(context *ctx, const amd_chip *chip, uint32_t wave_size,
                                 const uint8_t *code, uint32_t size)
{
    llvm_request request = {"amdgcn--", chip->processor,
                            features_for(ctx, chip->generation, wave_size, false),
                            (const char *)code, size};
    const llvm_module *module = load_module(ctx);
    llvm_result result = {0};
    module->disassemble(&request, &result);
    if (!result.object)
        fail_at(ctx, NO_LOC, "LLVM cannot list this code: %s", result.message);

    buffer text = {.memory = &ctx->memory};
    take_result(ctx, module, &result, &text);
    return text;
}
