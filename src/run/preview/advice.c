/* What is said of each kind of fault, and its remedy. */
#include "run/preview/blame.h"

#include <math.h>

/* From one fp16 value to the next. */
static double step_at(float value)
{
    return value > 0 ? ldexp(1, ilogbf(value) - 10) : 0;
}

static const char *explain(arena *memory, const finding *found)
{
    double value = found->value;
    double step = step_at(found->value);
    switch (found->kind) {
    case FAULT_OVERFLOW:
        return arena_printf(memory, "overflow: this reaches %.4g, and fp16 ends at 65504", value);
    case FAULT_LONG_VECTOR:
        return arena_printf(
            memory, "overflow: the square of a length of %.4g is past 65504, where fp16 ends",
            sqrt(value));
    case FAULT_UNDERFLOW:
        return arena_printf(memory, "underflow: %.3g becomes 0, as all below 6.1e-05 does", value);
    case FAULT_HASH:
        return "cancellation: this hash keeps the low bits of a sine, and fp16 has none";
    case FAULT_LARGE_UNIFORM:
        return arena_printf(memory, "'%s' is too large: at %.5g, fp16 moves in steps of %.3g",
                            found->subject, value, step);
    case FAULT_FRAG_COORD:
        return arena_printf(
            memory, "gl_FragCoord arithmetic loses precision: at %.5g, fp16 moves in steps of %.3g",
            value, step);
    case FAULT_COORDINATE:
        return arena_printf(
            memory, "a texture coordinate loses precision: at %.4g, fp16 moves in steps of %.3g",
            value, step);
    case FAULT_CANCELLATION:
        return arena_printf(
            memory,
            "cancellation: most of %.5g is taken away, and fp16 has rounded the rest to "
            "steps of %.3g",
            value, step);
    default:
        return arena_printf(memory, "rounding shows: at %.4g, fp16 moves in steps of %.3g", value,
                            step);
    }
}

static const char *const remedies[] = {
    [FAULT_OVERFLOW] = "work in smaller units, divide before multiplying, or clamp the operands",
    [FAULT_LONG_VECTOR] =
        "length(), distance() and normalize() overflow beyond 255: scale the vector "
        "down first, in the vertex shader or by its largest component",
    [FAULT_UNDERFLOW] = "work in larger units, multiply by the large factor first, and keep any "
                        "epsilon above 0.0001",
    [FAULT_HASH] = "look the noise up in a small repeating texture",
    [FAULT_LARGE_UNIFORM] =
        "wrap it to its period on the CPU, or pass what is computed from it, such "
        "as its sine",
    [FAULT_FRAG_COORD] =
        "gl_FragCoord loses its half beyond 1024, and whole pixels beyond 2048: pass "
        "a varying from the vertex shader, and take fine patterns from a repeating "
        "texture",
    [FAULT_COORDINATE] = "compute it in the vertex shader and give the varying to the lookup "
                         "untouched, which keeps about 24 bits",
    [FAULT_CANCELLATION] =
        "take the difference in the vertex shader or on the CPU, or move the origin "
        "so that the terms are small",
    [FAULT_ROUNDING] =
        "later steps magnify this: move it to the vertex shader or the CPU, keep its "
        "values near 0, or soften the edge that it decides",
};

void advise(context *ctx, const finding *found, double pixel_count)
{
    source_loc loc = NO_LOC;
    if (found->line > 0) {
        size_t length = strlen(found->line_text);
        const char *path = arena_printf(&ctx->memory, "%s", found->path);
        const source_file *line = source_add_text(ctx, path, found->line_text, length, found->line);
        loc = line->start + MIN(found->offset, line->size);
    }
    warning_at(ctx, loc, "%s (spoils about %.0f%% of the picture, by %.0f/255 on average)",
               explain(&ctx->memory, found), fmin(fmax(100 * found->spoiled / pixel_count, 1), 100),
               255 * fmin(found->harm / found->spoiled, 1));
    note_at(ctx, NO_LOC, "%s", remedies[found->kind]);
}
