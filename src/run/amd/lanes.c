/* The instructions that move values between lanes. */
#include "run/amd/units.h"

#include <string.h>

enum {
    NO_LANE = GCN_LANES,
    ROW = 16,
};

/* DPP controls. Those below the first permute a quad. */
enum {
    DPP_ROW_LEFT = 0x100,
    DPP_ROW_RIGHT = 0x110,
    DPP_ROW_ROTATE = 0x120,
    DPP_WAVE_LEFT = 0x130,
    DPP_WAVE_ROTATE_LEFT = 0x134,
    DPP_WAVE_RIGHT = 0x138,
    DPP_WAVE_ROTATE_RIGHT = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_HALF_ROW_MIRROR = 0x141,
    DPP_BROADCAST_15 = 0x142,
    DPP_BROADCAST_31 = 0x143,
    DPP_ROW_SHARE = 0x150,
    DPP_ROW_XOR = 0x160,
};

/* Controls whose low four bits are a count. */
static unsigned lane_in_row(const gcn_wave *wave, unsigned control, unsigned lane)
{
    unsigned first = lane / ROW * ROW;
    unsigned own = lane % ROW;
    unsigned count = control % ROW;
    switch (control - count) {
    case DPP_ROW_LEFT:
        return own + count < ROW ? lane + count : NO_LANE;
    case DPP_ROW_RIGHT:
        return own >= count ? lane - count : NO_LANE;
    case DPP_ROW_ROTATE:
        return first + (own - count) % ROW;
    case DPP_ROW_SHARE:
    case DPP_ROW_XOR:
        if (gcn_is_rdna(wave))
            return first + (control < DPP_ROW_XOR ? count : own ^ count);
        break;
    default:
        break;
    }
    gcn_fault(wave, "has the unknown DPP control 0x%x", control);
}

static unsigned lane_in_quad(unsigned control, unsigned lane)
{
    return lane / 4 * 4 + (control >> 2 * (lane % 4) & 3);
}

static unsigned dpp_lane(const gcn_wave *wave, unsigned control, unsigned lane)
{
    if (control < DPP_ROW_LEFT)
        return lane_in_quad(control, lane);
    if (control == DPP_ROW_MIRROR || control == DPP_HALF_ROW_MIRROR)
        return lane ^ (control == DPP_ROW_MIRROR ? 15 : 7);

    /* Only GFX8 reaches across rows. */
    switch (gcn_is_rdna(wave) ? 0 : control) {
    case DPP_WAVE_LEFT:
        return lane + 1;
    case DPP_WAVE_ROTATE_LEFT:
        return (lane + 1) % GCN_LANES;
    case DPP_WAVE_RIGHT:
        return lane > 0 ? lane - 1 : NO_LANE;
    case DPP_WAVE_ROTATE_RIGHT:
        return (lane - 1) % GCN_LANES;
    case DPP_BROADCAST_15:
        return lane >= ROW ? lane / ROW * ROW - 1 : NO_LANE;
    case DPP_BROADCAST_31:
        return lane >= 32 ? 31 : NO_LANE;
    default:
        return lane_in_row(wave, control, lane);
    }
}

/* Each of `lanes` takes the value of lane `from[lane]`, or 0 if that is not among `readable`; those
 * that do so are returned in `outside`. */
static gcn_row gather(gcn_row source, const unsigned *from, uint64_t lanes, uint64_t readable,
                      uint32_t *words, uint64_t *outside)
{
    gcn_row row = {words, 0};
    *outside = 0;
    FOR_EACH_LANE(lane, lanes) {
        bool is_inside = from[lane] < NO_LANE && (readable >> from[lane] & 1);
        words[lane] = is_inside ? source.words[from[lane]] : 0;
        row.known |= (is_inside ? source.known >> from[lane] & 1 : 1) << lane;
        *outside |= (uint64_t)!is_inside << lane;
    }
    return row;
}

gcn_row gcn_permute_source(const gcn_wave *wave, gcn_row source, uint32_t *words, uint64_t *lanes)
{
    const gcn_instr *instr = wave->instr;
    uint64_t exec = gcn_exec(wave);
    unsigned from[GCN_LANES] = {0};
    FOR_EACH_LANE(lane, exec) {
        from[lane] = dpp_lane(wave, instr->dpp_control, lane);
        if (!(instr->row_mask & BIT(lane / ROW)) || !(instr->bank_mask & BIT(lane / 4 % 4)))
            *lanes &= ~gcn_lane_bit(lane);
    }
    uint64_t outside;
    gcn_row row =
        gather(source, from, exec, instr->reads_inactive ? UINT64_MAX : exec, words, &outside);
    if (!instr->reads_zero_outside)
        *lanes &= ~outside;
    return row;
}

static void permute_row(gcn_wave *wave, const gcn_instr *instr)
{
    uint64_t selectors = gcn_require_word(wave, instr->sources[1]) |
                         (uint64_t)gcn_require_word(wave, instr->sources[2]) << 32;
    uint64_t exec = gcn_exec(wave);
    unsigned from[GCN_LANES];
    for (unsigned lane = 0; lane < GCN_LANES; lane++)
        from[lane] =
            ((lane / ROW * ROW) ^ instr->opcode->detail) + (selectors >> 4 * (lane % ROW) & 15);

    /* op_sel holds the two bits that DPP has for lanes that are off. */
    uint32_t words[GCN_LANES];
    uint64_t outside;
    gcn_row row = gather(gcn_read_row(wave, instr->sources[0]), from, exec,
                         instr->op_sel & 1 ? UINT64_MAX : exec, words, &outside);
    gcn_write_row(wave, instr->result, instr->op_sel & 2 ? exec : exec & ~outside, row);
}

static unsigned swizzled_lane(const gcn_wave *wave, uint32_t pattern, unsigned lane)
{
    if (pattern >= 0xc000 && gcn_is_rdna(wave))
        gcn_fault(wave, "has the unknown pattern 0x%x", pattern);
    if (pattern & 0x8000)
        return lane_in_quad(pattern, lane);
    return (lane & 32) | (((lane & gcn_field(pattern, 4, 0)) | gcn_field(pattern, 9, 5)) ^
                          gcn_field(pattern, 14, 10));
}

/* On GFX10 a lane reaches only its own half of a wave. */
static void permute_through_lds(gcn_wave *wave, const gcn_instr *instr)
{
    gcn_operation operation = instr->opcode->operation;
    uint64_t exec = gcn_exec(wave);
    unsigned reach = gcn_is_rdna(wave) ? 32 : 64;
    gcn_row addresses = gcn_read_row(wave, instr->sources[GCN_ADDRESS]);
    unsigned from[GCN_LANES];
    for (unsigned lane = 0; lane < GCN_LANES; lane++)
        from[lane] = NO_LANE;
    FOR_EACH_LANE(lane, exec) {
        unsigned other =
            lane / reach * reach + (addresses.words[lane] + (uint32_t)instr->immediate) / 4 % reach;
        if (operation == GCN_PUSH)
            from[other] = lane;
        else
            from[lane] = operation == GCN_PULL
                             ? other
                             : swizzled_lane(wave, (uint32_t)instr->immediate, lane);
    }

    uint32_t words[GCN_LANES];
    uint64_t outside;
    gcn_row data =
        operation == GCN_SWIZZLE ? addresses : gcn_read_row(wave, instr->sources[GCN_DATA]);
    gcn_row row = gather(data, from, exec, exec, words, &outside);
    row.known &= operation == GCN_SWIZZLE ? UINT64_MAX : addresses.known;
    gcn_issue(wave, GCN_LDS);
    gcn_load_row(wave, GCN_LDS, instr->result, row);
}

static unsigned named_lane(const gcn_wave *wave, const gcn_instr *instr)
{
    if (instr->sources[1] != GCN_ABSENT)
        return gcn_require_word(wave, instr->sources[1]) % wave->program->wave_size;
    return gcn_next_lane(gcn_exec(wave), 0) % GCN_LANES;
}

static void read_one_lane(gcn_wave *wave, const gcn_instr *instr)
{
    unsigned lane = named_lane(wave, instr);
    gcn_row row = gcn_read_row(wave, instr->sources[0]);
    gcn_write_scalar(wave, instr->result, 32,
                     (gcn_scalar){row.words[lane], row.known >> lane & 1 ? 0 : UINT64_MAX});
}

/* A lane is known as a whole, so a mask that is spilled here counts as known if any bit is. */
static void write_one_lane(gcn_wave *wave, const gcn_instr *instr)
{
    unsigned lane = named_lane(wave, instr);
    gcn_scalar value = gcn_read_scalar(wave, instr->sources[0], gcn_type_of('u'));
    uint32_t words[GCN_LANES];
    words[lane] = (uint32_t)value.bits;
    gcn_write_row(wave, instr->result, gcn_lane_bit(lane),
                  (gcn_row){words, value.unknown == UINT32_MAX ? 0 : UINT64_MAX});
}

static void swap_registers(gcn_wave *wave, const gcn_instr *instr)
{
    uint32_t words[GCN_LANES];
    gcn_row old = gcn_read_row(wave, instr->result);
    old.words = memcpy(words, old.words, sizeof words);
    gcn_write_row(wave, instr->result, gcn_exec(wave), gcn_read_row(wave, instr->sources[0]));
    gcn_write_row(wave, instr->sources[0], gcn_exec(wave), old);
}

void gcn_execute_across_lanes(gcn_wave *wave, const gcn_instr *instr)
{
    switch (instr->opcode->operation) {
    case GCN_READ_LANE:
        read_one_lane(wave, instr);
        break;
    case GCN_WRITE_LANE:
        write_one_lane(wave, instr);
        break;
    case GCN_SWAP_REGISTERS:
        swap_registers(wave, instr);
        break;
    case GCN_PERMUTE_ROW:
        permute_row(wave, instr);
        break;
    default:
        permute_through_lds(wave, instr);
        break;
    }
}
