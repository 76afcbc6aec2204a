#include "cli/figures.h"

const figure_info figures[FIGURE_COUNT] = {
    [FIGURE_INSTRUCTIONS] = {"instructions", "instructions", .has_total = true},
    [FIGURE_UNROLLED] = {"unrolled_instructions", "unrolled", .has_total = true},
    [FIGURE_BYTES] = {"code_bytes", "bytes", .has_total = true},
    [FIGURE_REGISTERS] = {"registers", "registers", .has_total = false},
    [FIGURE_LOOPS] = {"loops", "loops", .has_total = true},
    [FIGURE_SPILLS] = {"spills", "spills", .has_total = true, .should_be_zero = true},
    [FIGURE_FILLS] = {"fills", "fills", .has_total = true, .should_be_zero = true},
    [FIGURE_SGPRS] = {"sgprs", "sgprs", .has_total = false},
    [FIGURE_VGPRS] = {"vgprs", "vgprs", .has_total = false},
    [FIGURE_SCRATCH] = {"scratch_bytes", "scratch", .should_be_zero = true},
    [FIGURE_WAVES] = {"waves", "waves", .is_more_better = true},
};

long long figure_of(const json_t *stage, figure which)
{
    return json_integer_value(json_object_get(stage, figures[which].key));
}

figure count_figures(const json_t *stage)
{
    return json_object_get(stage, figures[FIGURE_WAVES].key) ? FIGURE_COUNT : FIGURE_COMMON_COUNT;
}
