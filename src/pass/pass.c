#include "pass/pass.h"

#include "ir/text.h"
#include "ir/validate.h"

typedef struct pass_info {
    const char *name;
    bool (*run)(ir_shader *shader, pass_args args);
    unsigned kept_analyses;
} pass_info;

static const pass_info passes[PASS_COUNT] = {
#define PASS(name, kept) {#name, name, kept},
#include "pass/passes.def"
};

static bool run(ir_shader *shader, const pass_info *pass, pass_args args)
{
    static const draw_key default_key = {0};
    if (!args.key)
        args.key = &default_key;

    arena *scratch = &shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    bool changed = pass->run(shader, args);
    arena_restore(scratch, mark);
    if (!changed)
        return false;

    for (uint32_t i = 0; i < shader->functions.count; i++) {
        ir_function *function = shader->functions.items[i];
        ir_settle(function);
        function->valid_analyses &= pass->kept_analyses;
    }
    if (shader->trace) {
        buffer_printf(shader->trace, "# The %s shader, after %s\n", ir_stage_name(shader->stage),
                      pass->name);
        ir_print(shader, shader->trace);
        buffer_putc(shader->trace, '\n');
    }
#ifndef NDEBUG
    ir_validate(shader, pass->name);
#endif
    return true;
}

bool run_pass_with(ir_shader *shader, pass_id pass, pass_args args)
{
    return run(shader, &passes[pass], args);
}

bool run_private_pass(ir_shader *shader, const char *name,
                      bool (*pass)(ir_shader *shader, pass_args args), pass_args args)
{
    return run(shader, &(pass_info){name, pass, IR_KEEPS_NOTHING}, args);
}

bool for_each_function(ir_shader *shader, bool (*pass)(ir_function *function, pass_args args),
                       pass_args args)
{
    bool changed = false;
    for (uint32_t i = 0; i < shader->functions.count; i++)
        changed |= pass(shader->functions.items[i], args);
    return changed;
}

pass_id find_pass(const char *name, size_t length)
{
    for (pass_id pass = 0; pass < PASS_COUNT; pass++) {
        if (strlen(passes[pass].name) == length && memcmp(passes[pass].name, name, length) == 0)
            return pass;
    }
    return PASS_COUNT;
}

const char *pass_name(pass_id pass)
{
    return passes[pass].name;
}
