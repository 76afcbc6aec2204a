/* Fetches instructions and hands them to the units; also interpolates and exports. */
#include "base/number.h"
#include "run/amd/units.h"

#include <math.h>

/* v_interp_p1, v_interp_p2 and v_interp_mov. */
enum {
    STEP_P1,
    STEP_P2,
    STEP_MOVE,
};

void gcn_start(gcn_wave *wave, gcn_device *device, gcn_program *code, uint64_t exec)
{
    if (!code->decoded)
        code->decoded = ARENA_ARRAY(&device->ctx->memory, gcn_instr *, code->code_bytes / 4);
    memset(wave, 0, offsetof(gcn_wave, vgprs));
    wave->device = device;
    wave->program = code;
    wave->mode = code->float_mode;
    if (code->vgprs > GCN_VGPRS)
        gcn_fault(wave, "asks for %u VGPRs", code->vgprs);

    memset(wave->sgprs, GCN_GARBAGE, sizeof wave->sgprs);
    memset(wave->vgprs, GCN_GARBAGE, code->vgprs * sizeof wave->vgprs[0]);
    gcn_write_scalar(wave, GCN_EXEC, 64, (gcn_scalar){exec, 0});
}

static const gcn_instr *fetch(gcn_wave *wave)
{
    gcn_program *code = wave->program;
    wave->instr = NULL;
    if (wave->pc >= code->code_bytes / 4)
        gcn_fault(wave, "has left its code");
    if (!code->decoded[wave->pc]) {
        gcn_instr *instr = ARENA_NEW(&wave->device->ctx->memory, gcn_instr);
        const uint8_t *at = code->code + 4 * wave->pc;
        if (!gcn_decode(wave->device->generation, at, code->code_bytes - 4 * wave->pc, instr))
            gcn_fault(wave, "meets the unknown encoding %02x%02x%02x%02x", at[3], at[2], at[1],
                      at[0]);
        code->decoded[wave->pc] = instr;
    }
    return code->decoded[wave->pc];
}

static void interpolate_attribute(gcn_wave *wave, const gcn_instr *instr)
{
    const gcn_attributes *attributes = wave->attributes;
    if (!attributes || (uint32_t)instr->immediate >= attributes->count)
        gcn_fault(wave, "reads attribute %d, which the launch does not have", instr->immediate);
    if (gcn_require_word(wave, GCN_M0) != attributes->primitive_mask)
        gcn_fault(wave, "needs the primitive mask in M0");

    const uint32_t *plane = attributes->words[instr->immediate][instr->channels];
    unsigned step = instr->opcode->detail; /* p1 and p2 take the plane of their number */
    uint32_t words[GCN_LANES];
    gcn_row start = {words, UINT64_MAX};
    for (unsigned lane = 0; lane < GCN_LANES; lane++)
        words[lane] = plane[step == STEP_MOVE ? instr->literal : GCN_PLANE_P0];
    if (step == STEP_P2)
        start = gcn_read_row(wave, instr->result);

    if (step != STEP_MOVE) {
        gcn_row weights = gcn_read_row(wave, instr->sources[0]);
        start.known &= weights.known;
        for (unsigned lane = 0; lane < GCN_LANES; lane++)
            words[lane] = float_to_bits(fmaf(float_from_bits(plane[step]),
                                             float_from_bits(weights.words[lane]),
                                             float_from_bits(start.words[lane])));
    }
    gcn_write_row(wave, instr->result, gcn_exec(wave), (gcn_row){words, start.known});
}

static void export_values(gcn_wave *wave, const gcn_instr *instr)
{
    gcn_outputs *outputs = wave->outputs;
    uint64_t target = UINT64_C(1) << instr->immediate;
    if (!outputs)
        gcn_fault(wave, "has nowhere to go in this stage");
    if (outputs->done_targets && instr->immediate < GCN_TARGET_PARAMETER)
        gcn_fault(wave, "follows the export that was marked done");
    if (outputs->targets & target)
        gcn_fault(wave, "sends target %d twice", instr->immediate);

    gcn_export *sent = &outputs->exports[instr->immediate];
    sent->lanes = gcn_exec(wave);
    sent->channels = instr->channels;
    sent->is_compressed = instr->is_compressed;
    gcn_issue(wave, GCN_EXPORTS);
    for (unsigned i = 0; i < 4; i++) {
        unsigned source = instr->sources[i];
        if (source == GCN_ABSENT)
            continue;
        memcpy(sent->words[i], gcn_require_row(wave, source, sent->lanes), sizeof sent->words[i]);
        wave->pending[source] = (gcn_pending){GCN_EXPORTS, wave->issued[GCN_EXPORTS]};
    }

    outputs->targets |= target;
    outputs->done_targets |= instr->is_done ? target : 0;
    if (instr->has_valid_mask) {
        outputs->has_valid_mask = true;
        outputs->valid_lanes = sent->lanes;
    }
}

static void execute(gcn_wave *wave, const gcn_instr *instr)
{
    gcn_operation operation = instr->opcode->operation;
    switch (instr->opcode->encoding) {
    case GCN_VALU:
    case GCN_VOP3P:
        (operation < GCN_NOP ? gcn_execute_vector : gcn_execute_across_lanes)(wave, instr);
        break;
    case GCN_VINTRP:
        interpolate_attribute(wave, instr);
        break;
    case GCN_EXP:
        export_values(wave, instr);
        break;
    case GCN_SMEM:
        gcn_execute_scalar_memory(wave, instr);
        break;
    case GCN_DS:
    case GCN_FLAT:
    case GCN_MUBUF:
    case GCN_MTBUF:
        (operation < GCN_SWIZZLE ? gcn_execute_memory : gcn_execute_across_lanes)(wave, instr);
        break;
    case GCN_MIMG:
        gcn_execute_image(wave, instr);
        break;
    default:
        gcn_execute_scalar(wave, instr);
        break;
    }
}

static uint32_t steps_of(const gcn_wave *wave)
{
    bool is_scalar = wave->instr->opcode->encoding <= GCN_SMEM;
    return is_scalar ? 1 : MAX(steps_for_lanes(count_bits(gcn_exec(wave))), 1);
}

/* `steps` are those of the whole group. */
static void run_to_barrier(gcn_wave *wave, uint64_t *steps)
{
    context *ctx = wave->device->ctx;
    for (wave->state = GCN_RUNNING; wave->state == GCN_RUNNING; wave->pc = wave->next_pc) {
        wave->instr = fetch(wave);
        wave->next_pc = wave->pc + wave->instr->words;
        wave->device->clock++;
        *steps += steps_of(wave);
        if (*steps > ctx->limits.steps)
            fail_past_steps(ctx, wave->program->name);
        if (wave->instr->opcode->operation != GCN_NOP)
            execute(wave, wave->instr);
    }
}

void gcn_run(gcn_wave *waves, uint32_t count)
{
    uint64_t steps = 0;
    for (bool is_waiting = true; is_waiting;) {
        is_waiting = false;
        for (uint32_t i = 0; i < count; i++) {
            if (waves[i].state != GCN_ENDED)
                run_to_barrier(&waves[i], &steps);
            is_waiting |= waves[i].state == GCN_AT_BARRIER;
        }
    }

    /* Setting up the lanes took about a step each. */
    count_drawing(waves->device->meter, steps + (uint64_t)count * GCN_LANES);
}
