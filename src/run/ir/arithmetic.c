/* Arithmetic, by the same evaluator as the folder's; and derivatives. */
#include "base/number.h"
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
    FOR_EACH_ACTIVE(self, invocation) {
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

static uint64_t filtered(const interpreter *self, const ir_instr *instr, int source, uint64_t bits)
{
    const float_filter *filter = self->host->filter;
    ir_kind kind = source == FILTERED_RESULT ? instr->kind : ir_kind_of(instr->sources[source]);
    if (kind != IR_F32)
        return bits;
    return float_to_bits(
        filter->apply(filter->data, instr, source, float_from_bits((uint32_t)bits)));
}

static uint64_t evaluate_filtered(const interpreter *self, const ir_instr *instr, unsigned lane,
                                  uint32_t invocation)
{
    bool is_dot = instr->op == OP_fdot;
    ir_kind kinds[IR_MAX_OPERANDS] = {0};
    uint64_t sources[IR_MAX_OPERANDS] = {0};
    uint64_t vectors[IR_MAX_OPERANDS][IR_MAX_LANES] = {0};
    for (int i = 0; i < (int)instr->source_count; i++) {
        ir_value source = instr->sources[i];
        for (unsigned k = 0; k < (is_dot ? source.lanes : 1); k++)
            vectors[i][k] = filtered(self, instr, i, read_lane(self, source, lane + k, invocation));
        kinds[i] = ir_kind_of(source);
        sources[i] = vectors[i][0];
    }
    uint64_t result =
        is_dot ? ir_evaluate_dot(instr->kind, instr->sources[0].lanes, vectors[0], vectors[1])
               : ir_evaluate(instr->op, instr->kind, kinds, sources);
    return filtered(self, instr, FILTERED_RESULT, result);
}

static void execute_filtered(const interpreter *self, const ir_instr *instr)
{
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        FOR_EACH_ACTIVE(self, invocation)
            result_row(self, instr, lane)[invocation] =
                evaluate_filtered(self, instr, lane, invocation);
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
    FOR_EACH_ACTIVE(self, invocation) {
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
        FOR_EACH_ACTIVE(self, invocation) {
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
    const float_filter *filter = self->host->filter;
    if (filter && is_evaluated(instr) && filter->wants(filter->data, instr)) {
        execute_filtered(self, instr);
    } else if (ir_has(instr, IR_OP_LANEWISE)) {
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
