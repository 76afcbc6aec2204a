/* Arithmetic, by the same evaluator as the folder's; and derivatives. */
#include "run/ir/state.h"

static void execute_lane(const interpreter *self, const ir_instr *instr, unsigned lane)
{
    static const uint64_t zero = 0;
    ir_kind kinds[IR_MAX_OPERANDS] = {0};
    operand operands[IR_MAX_OPERANDS] = {{&zero, 0}, {&zero, 0}, {&zero, 0}, {&zero, 0}};
    for (uint32_t i = 0; i < instr->source_count; i++) {
        kinds[i] = ir_kind_of(instr->sources[i]);
        operands[i] = operand_of(self, instr->sources[i], lane);
    }

    /* Neighbours mostly have the same sources, and then share one evaluation. */
    uint64_t *row = result_row(self, instr, lane);
    uint64_t sources[IR_MAX_OPERANDS] = {0};
    uint64_t result = 0;
    uint64_t changes = 1;
    FOR_EACH_ACTIVE(self, invocation)
    {
        for (uint32_t i = 0; i < instr->source_count; i++) {
            uint64_t word = operands[i].words[invocation & operands[i].index_mask];
            changes |= word ^ sources[i];
            sources[i] = word;
        }
        if (changes)
            result = ir_evaluate((ir_op)instr->op, (ir_kind)instr->kind, kinds, sources);
        row[invocation] = result;
        changes = 0;
    }
}

static void execute_vec(const interpreter *self, const ir_instr *instr)
{
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        operand source = operand_of(self, instr->sources[lane], 0);
        uint64_t *row = result_row(self, instr, lane);
        FOR_EACH_ACTIVE(self, invocation)
        row[invocation] = source.words[invocation & source.index_mask];
    }
}

static void execute_dot(const interpreter *self, const ir_instr *instr)
{
    unsigned lanes = instr->sources[0].lanes;
    FOR_EACH_ACTIVE(self, invocation)
    {
        uint64_t left[IR_MAX_LANES];
        uint64_t right[IR_MAX_LANES];
        for (unsigned lane = 0; lane < lanes; lane++) {
            left[lane] = read_lane(self, instr->sources[0], lane, invocation);
            right[lane] = read_lane(self, instr->sources[1], lane, invocation);
        }
        result_row(self, instr, 0)[invocation] =
            ir_evaluate_dot((ir_kind)instr->kind, lanes, left, right);
    }
}

static void execute_derivative(const interpreter *self, const ir_instr *instr)
{
    uint32_t step = instr->op == OP_ddx ? 1 : 2;
    uint32_t ignored = instr->immediate == IR_DERIVATIVE_COARSE ? 3 : step;
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        FOR_EACH_ACTIVE(self, invocation)
        {
            uint32_t first = invocation & ~ignored;
            uint32_t second = first + step < self->count ? first + step : first;
            double difference = read_float(self, instr->sources[0], lane, second) -
                                read_float(self, instr->sources[0], lane, first);
            result_row(self, instr, lane)[invocation] =
                ir_encode_float((ir_kind)instr->kind, difference);
        }
    }
}

bool execute_arithmetic(const interpreter *self, const ir_instr *instr)
{
    if (ir_has(instr, IR_OP_LANEWISE)) {
        for (unsigned lane = 0; lane < instr->lanes; lane++)
            execute_lane(self, instr, lane);
    } else if (instr->op == OP_vec) {
        execute_vec(self, instr);
    } else if (instr->op == OP_fdot) {
        execute_dot(self, instr);
    } else if (instr->op == OP_ddx || instr->op == OP_ddy) {
        execute_derivative(self, instr);
    } else {
        return false;
    }
    return true;
}
