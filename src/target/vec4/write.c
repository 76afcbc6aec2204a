/* What the three writers share. */
#include "base/number.h"
#include "target/vec4/backend.h"

#include <float.h>
#include <math.h>

static const char channel_names[] = "xyzw01";

/* It stands in a comment, which must not end within it. */
void vec4_write_name(const char *name, buffer *out)
{
    for (; *name != '\0'; name++)
        buffer_putc(out, (char)((uint8_t)*name < ' ' ? '?' : *name));
}

void vec4_write_channel(unsigned channel, buffer *out)
{
    buffer_putc(out, channel_names[channel]);
}

void vec4_write_mask(unsigned mask, buffer *out)
{
    if (mask == 15)
        return;
    buffer_putc(out, '.');
    for (; mask; mask &= mask - 1)
        vec4_write_channel(lowest_bit(mask), out);
}

void vec4_write_swizzle(const uint8_t swizzle[4], buffer *out)
{
    if (memcmp(swizzle, (const uint8_t[]){0, 1, 2, 3}, 4) == 0)
        return;
    buffer_putc(out, '.');
    for (unsigned channel = 0; channel < 4; channel++)
        vec4_write_channel(swizzle[channel], out);
}

/* ARB assembly has no infinity or NaN; in TGSI those are spelled as words. */
void vec4_write_constant(const vec4_immediate *constant, buffer *out)
{
    for (unsigned channel = 0; channel < 4; channel++) {
        float value = float_from_bits(constant->words[channel]);
        buffer_puts(out, channel == 0 ? "{" : ", ");
        if (constant->is_float)
            buffer_put_float(out, isnan(value) ? 0 : fmaxf(fminf(value, FLT_MAX), -FLT_MAX), 32);
        else
            buffer_printf(out, "%u", constant->words[channel]);
    }
    buffer_putc(out, '}');
}

bool vec4_needs_swz(const vec4_instr *instr)
{
    const vec4_source *source = &instr->sources[0];
    bool needs = source->negated != 0 && source->negated != 15;
    for (unsigned channel = 0; channel < 4; channel++)
        needs |= source->swizzle[channel] >= VEC4_ZERO;
    return instr->op == VEC4_MOV && needs;
}

void vec4_write_mnemonic(const vec4_instr *instr, buffer *out)
{
    const char *name = instr->op == VEC4_KILL_IF ? "KIL" : vec4_ops[instr->op].name;
    buffer_puts(out, vec4_needs_swz(instr) ? "SWZ" : name);
    buffer_puts(out, instr->saturates ? "_SAT" : "");
}

void vec4_write_extended_swizzle(const vec4_source *source, buffer *out)
{
    for (unsigned channel = 0; channel < 4; channel++)
        buffer_printf(out, ", %s%c", source->negated & BIT(channel) ? "-" : "",
                      channel_names[source->swizzle[channel]]);
}

/* While a construct is open, its target leads to the one around it. A jump has its loop's start. */
vec4_label *vec4_find_labels(arena *memory, const vec4_program *code)
{
    vec4_label *labels = ARENA_ARRAY(memory, vec4_label, code->instrs.count);
    uint32_t open = 0;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        vec4_op op = code->instrs.items[i].op;
        if (op == VEC4_ELSE || op == VEC4_ENDIF || op == VEC4_ENDLOOP) {
            labels[i].target = open;
            open = labels[open].target;
            labels[labels[i].target].target = i;
            depth--;
        }
        labels[i].depth = depth;
        if (op == VEC4_IF || op == VEC4_UIF || op == VEC4_ELSE || op == VEC4_BGNLOOP) {
            labels[i].target = open;
            open = i;
            depth++;
        } else if (op == VEC4_BRK || op == VEC4_CONT) {
            labels[i].target = open;
            while (code->instrs.items[labels[i].target].op != VEC4_BGNLOOP)
                labels[i].target = labels[labels[i].target].target;
        }
    }
    return labels;
}
