#include "pass/optimize/branch.h"

bool take_known_branch(ir_function *function, ir_construct *branch)
{
    ir_value condition = branch->begin->sources[0];
    if (!ir_has(condition.def, IR_OP_FLOATS))
        return false;

    bool is_true = ir_is_constant(condition) && ir_constant_is_true(condition, 0);
    if (is_true)
        ir_remove_range(function, branch->middle->next, branch->end);
    else
        ir_remove_range(function, branch->begin->next, branch->middle);
    ir_collapse_join(function, is_true ? branch->middle : branch->end);
    ir_remove_markers(function, branch);
    return true;
}
