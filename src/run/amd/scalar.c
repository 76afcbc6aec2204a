/* The scalar unit: arithmetic, branches and waits. */
#include "run/amd/units.h"

enum {
    REGISTER_MODE = 1
};

static gcn_scalar is_nonzero(gcn_scalar value)
{
    return (gcn_scalar){value.bits != 0, value.unknown && !(value.bits & ~value.unknown)};
}

static void compute(gcn_wave *wave, const gcn_instr *instr)
{
    gcn_alu alu = gcn_prepare_alu(wave->device->generation, instr, wave->mode);
    uint32_t flags = instr->opcode->flags;
    unsigned index =
        flags & (GCN_INDEXES_SOURCE | GCN_INDEXES_RESULT) ? gcn_require_word(wave, GCN_M0) : 0;
    gcn_scalar sources[3] = {0};
    gcn_lane lane = {0};
    bool is_unknown = false;
    for (unsigned i = 0; i < alu.source_count; i++) {
        sources[i] = gcn_read_scalar(
            wave, instr->sources[i] + (flags & GCN_INDEXES_SOURCE ? index : 0), alu.sources[i]);
        lane.sources[i] = sources[i].bits;
        is_unknown |= sources[i].unknown != 0;
    }

    gcn_scalar result = {gcn_evaluate(&alu, &lane), 0};
    if (is_unknown)
        result.unknown = gcn_unknown_result(
            &alu, lane, (uint64_t[]){sources[0].unknown, sources[1].unknown, sources[2].unknown});
    if (flags & GCN_CARRIES)
        gcn_write_scalar(wave, GCN_SCC, 1, (gcn_scalar){lane.flag, is_unknown});
    if (flags & GCN_TESTS)
        gcn_write_scalar(wave, GCN_SCC, 1, is_nonzero(result));
    if (flags & GCN_WRITES_EXEC) {
        gcn_write_scalar(wave, GCN_EXEC, alu.result.bits, result);
        result = sources[1];
    }
    gcn_write_scalar(wave, instr->result + (flags & GCN_INDEXES_RESULT ? index : 0),
                     alu.result.bits, result);
}

static void branch_on(gcn_wave *wave, const gcn_instr *instr, unsigned operand)
{
    gcn_type mask = {.bits = (uint8_t)wave->program->wave_size};
    gcn_scalar condition = is_nonzero(gcn_read_scalar(wave, operand, mask));
    if (condition.unknown)
        gcn_fault(wave, "depends on a register that was never written");
    if (condition.bits == instr->opcode->detail)
        wave->next_pc += (uint32_t)instr->immediate;
}

static void jump(gcn_wave *wave, const gcn_instr *instr)
{
    gcn_scalar next = {wave->program->address + UINT64_C(4) * wave->next_pc, 0};
    if (instr->sources[0] != GCN_ABSENT) {
        uint32_t address[2];
        gcn_require_words(wave, instr->sources[0], 2, address);
        uint64_t offset = (address[0] | (uint64_t)address[1] << 32) - wave->program->address;
        wave->next_pc = (uint32_t)MIN(offset / 4, UINT32_MAX);
    }
    gcn_write_scalar(wave, instr->result, 64, next);
}

static void leave_at_most(gcn_wave *wave, gcn_counter counter, uint32_t count)
{
    if (count != GCN_NO_WAIT && wave->issued[counter] - wave->finished[counter] > count)
        wave->finished[counter] = wave->issued[counter] - count;
}

static void wait_for_counters(gcn_wave *wave, const gcn_instr *instr)
{
    leave_at_most(wave, GCN_VECTOR_MEMORY, instr->most_memory);
    leave_at_most(wave, GCN_EXPORTS, instr->most_exports);
    leave_at_most(wave, GCN_LDS, instr->most_shared);
    if (instr->most_shared == 0)
        leave_at_most(wave, GCN_SCALAR_MEMORY, 0);
}

static void set_mode(gcn_wave *wave, unsigned first, unsigned count, uint32_t value)
{
    uint32_t mask = (uint32_t)(low_bits(count) << first);
    wave->mode = (wave->mode & ~mask) | (value << first & mask);
    if (wave->mode & GCN_MODE_ROUNDING)
        gcn_fault(wave, "asks for a rounding mode other than to nearest");
}

static void control(gcn_wave *wave, const gcn_instr *instr)
{
    uint32_t immediate = (uint16_t)instr->immediate;
    switch (instr->opcode->operation) {
    case GCN_END:
        wave->state = GCN_ENDED;
        break;
    case GCN_BARRIER:
        wave->state = GCN_AT_BARRIER;
        break;
    case GCN_BRANCH:
        wave->next_pc += (uint32_t)instr->immediate;
        break;
    case GCN_BRANCH_SCC:
        branch_on(wave, instr, GCN_SCC);
        break;
    case GCN_BRANCH_VCC:
        branch_on(wave, instr, GCN_VCC);
        break;
    case GCN_BRANCH_EXEC:
        branch_on(wave, instr, GCN_EXEC);
        break;
    case GCN_JUMP:
        jump(wave, instr);
        break;
    case GCN_WAIT:
        wait_for_counters(wave, instr);
        break;
    case GCN_DENORM_MODE:
        set_mode(wave, 4, 4, immediate);
        break;
    case GCN_SET_MODE:
        if (gcn_field(immediate, 5, 0) != REGISTER_MODE)
            gcn_fault(wave, "writes a register other than MODE");
        set_mode(wave, gcn_field(immediate, 10, 6), gcn_field(immediate, 15, 11) + 1,
                 gcn_require_word(wave, instr->sources[0]));
        break;
    case GCN_MESSAGE:
        if (!wave->outputs)
            gcn_fault(wave, "has nowhere to go in this stage");
        VEC_PUSH(&wave->device->ctx->memory, &wave->outputs->messages,
                 (gcn_message){immediate, gcn_require_word(wave, GCN_M0), gcn_exec(wave)});
        break;
    default:
        gcn_fault(wave, "was reached");
    }
}

void gcn_execute_scalar(gcn_wave *wave, const gcn_instr *instr)
{
    (instr->opcode->operation < GCN_NOP ? compute : control)(wave, instr);
}
