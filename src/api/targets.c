/* The list of targets. Declared in pipeline.h. */
#include "api/pipeline.h"
#include "target/amd/amd.h"
#include "target/ir/ir_target.h"
#include "target/mali/mali.h"
#include "target/spirv/spirv.h"
#include "target/vec4/vec4.h"

static const target *const targets[] = {
    &mali_400_target,  &mali_450_target,  &amd_target,      &spirv_target,
    &vec4_mesa_target, &vec4_tgsi_target, &vec4_arb_target, &ir_target,
};

const target *target_at(size_t index)
{
    return index < COUNT_OF(targets) ? targets[index] : NULL;
}

const target *find_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    }
    return NULL;
}
