/* The list of machines. */
#include "run/amd/driver.h"
#include "run/ir/ir_machine.h"
#include "run/mali/driver.h"
#include "run/vec4/driver.h"

static const machine_class *const machines[] = {
    &ir_machine_class,  &mali_machine,      &amd_machine,
    &vec4_mesa_machine, &vec4_tgsi_machine, &vec4_arb_machine,
};

const machine_class *find_machine(const target *for_target)
{
    if (strcmp(for_target->name, "spirv") == 0)
        return &ir_machine_class; /* see script/round_trip.h */
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        if (strncmp(for_target->name, machines[i]->prefix, strlen(machines[i]->prefix)) == 0)
            return machines[i];
    }
    return NULL;
}
