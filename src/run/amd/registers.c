/* The register files, and the checks on every use of them. */
#include "base/buffer.h"
#include "base/number.h"
#include "run/amd/units.h"

#include <stdarg.h>

enum {
    LAST_POSITIVE = 192,
    LAST_NEGATIVE = 208,
    FIRST_FLOAT = 240,
    GFX8_SGPRS = 102,
};

void gcn_fault(const gcn_wave *wave, const char *format, ...)
{
    context *ctx = wave->device->ctx;
    buffer text = {.memory = &ctx->memory};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    fail_at(ctx, NO_LOC, "%s at 0x%x: %s %s", wave->program->name, 4 * wave->pc,
            wave->instr ? wave->instr->opcode->name : "the wave", buffer_string(&text));
}

_Noreturn static void fault_on(const gcn_wave *wave, unsigned operand, const char *what)
{
    gcn_fault(wave, "uses %c%u, %s", operand < GCN_V0 ? 's' : 'v',
              operand < GCN_V0 ? operand : operand - GCN_V0, what);
}

_Noreturn static void fault_on_unknown(const gcn_wave *wave, unsigned operand)
{
    fault_on(wave, operand, "whose value comes from a register that was never written");
}

static bool exists(const gcn_wave *wave, unsigned operand)
{
    if (operand >= GCN_V0)
        return operand - GCN_V0 < wave->program->vgprs;
    if (operand < GCN_VCC)
        return gcn_is_rdna(wave) || operand < wave->program->sgprs || operand >= GFX8_SGPRS;
    return operand <= GCN_VCC + 1 ||
           (operand >= GCN_M0 && operand < GCN_SGPRS && operand != GCN_NULL);
}

/* An operation under way on `tolerated` does not stand in the way. */
static void check_access(const gcn_wave *wave, unsigned operand, gcn_counter tolerated)
{
    if (!exists(wave, operand))
        fault_on(wave, operand, "which the launch does not have");
    gcn_pending pending = wave->pending[operand];
    if (pending.ticket > wave->finished[pending.counter] && pending.counter != tolerated)
        fault_on(wave, operand, "before an s_waitcnt for it");
}

static uint64_t constant(const gcn_wave *wave, unsigned operand, gcn_type type)
{
    /* The last is 1 / 2 pi, as the hardware rounds it. */
    static const double floats[] = {0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3};
    uint32_t literal = wave->instr->literal;
    if (operand <= LAST_POSITIVE)
        return operand - GCN_ZERO;
    if (operand <= LAST_NEGATIVE)
        return (uint64_t)LAST_POSITIVE - operand;
    if (operand == GCN_LITERAL && type.bits == 64 && type.is_float)
        return (uint64_t)literal << 32;
    if (operand == GCN_LITERAL)
        return type.is_signed ? (uint64_t)gcn_signed(literal, 32) : literal;
    if (operand - FIRST_FLOAT >= COUNT_OF(floats))
        gcn_fault(wave, "has the unknown operand %u", operand);

    double value = floats[operand - FIRST_FLOAT];
    if (type.bits == 64)
        return double_to_bits(value);
    return type.bits == 16 && type.is_float ? half_to_bits(value) : float_to_bits((float)value);
}

gcn_scalar gcn_read_scalar(const gcn_wave *wave, unsigned operand, gcn_type type)
{
    if (operand == GCN_ABSENT || (operand == GCN_NULL && gcn_is_rdna(wave)))
        return (gcn_scalar){0};
    if (operand == GCN_SCC)
        return (gcn_scalar){wave->scc, !wave->is_scc_known};
    if (operand >= GCN_V0)
        fault_on(wave, operand, "where a scalar is needed");
    if (operand >= GCN_ZERO)
        return (gcn_scalar){constant(wave, operand, type) & low_bits(MAX(type.bits, 32U)), 0};

    gcn_scalar value = {0};
    for (unsigned i = 0; 32 * i < type.bits; i++) {
        check_access(wave, operand + i, GCN_EXPORTS);
        value.bits |= (uint64_t)wave->sgprs[operand + i] << 32 * i;
        value.unknown |= (uint64_t)~wave->known_bits[operand + i] << 32 * i;
    }
    return value;
}

void gcn_write_scalar(gcn_wave *wave, unsigned operand, unsigned bits, gcn_scalar value)
{
    if (operand == GCN_ABSENT || (operand == GCN_NULL && gcn_is_rdna(wave)))
        return;
    if (operand == GCN_SCC) {
        wave->scc = value.bits & 1;
        wave->is_scc_known = !(value.unknown & 1);
        return;
    }
    if (operand >= GCN_SGPRS || (bits == 64 && operand % 2))
        gcn_fault(wave, "cannot write to operand %u", operand);
    if (operand >= GCN_EXEC && (value.unknown & low_bits(bits)))
        gcn_fault(wave, "sets EXEC from a register that was never written");

    for (unsigned i = 0; 32 * i < bits; i++) {
        check_access(wave, operand + i, GCN_COUNTERS);
        wave->sgprs[operand + i] = (uint32_t)(value.bits >> 32 * i);
        wave->known_bits[operand + i] = ~(uint32_t)(value.unknown >> 32 * i);
    }
}

uint32_t gcn_require_word(const gcn_wave *wave, unsigned operand)
{
    gcn_scalar value = gcn_read_scalar(wave, operand, gcn_type_of('u'));
    if (value.unknown)
        fault_on_unknown(wave, operand);
    return (uint32_t)value.bits;
}

void gcn_require_words(const gcn_wave *wave, unsigned first, unsigned count, uint32_t *words)
{
    for (unsigned i = 0; i < count; i++)
        words[i] = gcn_require_word(wave, first + i);
}

gcn_row gcn_read_row(const gcn_wave *wave, unsigned operand)
{
    if (operand < GCN_V0)
        fault_on(wave, operand, "where a vector is needed");
    check_access(wave, operand, GCN_EXPORTS);
    return (gcn_row){wave->vgprs[operand - GCN_V0], wave->known_lanes[operand - GCN_V0]};
}

const uint32_t *gcn_require_row(const gcn_wave *wave, unsigned operand, uint64_t lanes)
{
    gcn_row row = gcn_read_row(wave, operand);
    if (lanes & ~row.known)
        fault_on_unknown(wave, operand);
    return row.words;
}

static void store_row(gcn_wave *wave, unsigned number, uint64_t lanes, gcn_row row)
{
    FOR_EACH_LANE(lane, lanes)
        wave->vgprs[number][lane] = row.words[lane];
    wave->known_lanes[number] = (wave->known_lanes[number] & ~lanes) | (row.known & lanes);
}

void gcn_write_row(gcn_wave *wave, unsigned operand, uint64_t lanes, gcn_row row)
{
    check_access(wave, operand, GCN_COUNTERS);
    store_row(wave, operand - GCN_V0, lanes, row);
}

void gcn_issue(gcn_wave *wave, gcn_counter counter)
{
    wave->issued[counter]++;
}

void gcn_issue_access(gcn_wave *wave)
{
    if (!gcn_is_rdna(wave) || wave->instr->result != GCN_ABSENT)
        gcn_issue(wave, GCN_VECTOR_MEMORY);
}

/* Results of one counter arrive in order, so a later one may share a register with an earlier. */
void gcn_load_row(gcn_wave *wave, gcn_counter counter, unsigned operand, gcn_row row)
{
    check_access(wave, operand, counter);
    store_row(wave, operand - GCN_V0, gcn_exec(wave), row);
    wave->pending[operand] = (gcn_pending){counter, wave->issued[counter]};
}

void gcn_load_word(gcn_wave *wave, unsigned operand, uint32_t word)
{
    gcn_write_scalar(wave, operand, 32, (gcn_scalar){word, 0});
    wave->pending[operand] = (gcn_pending){GCN_SCALAR_MEMORY, wave->issued[GCN_SCALAR_MEMORY]};
}

void gcn_set_sgpr(gcn_wave *wave, unsigned number, uint32_t value)
{
    gcn_write_scalar(wave, number, 32, (gcn_scalar){value, 0});
}

void gcn_set_vgpr(gcn_wave *wave, unsigned number, unsigned lane, uint32_t value)
{
    check_access(wave, GCN_V0 + number, GCN_COUNTERS);
    wave->vgprs[number][lane] = value;
    wave->known_lanes[number] |= gcn_lane_bit(lane);
}
