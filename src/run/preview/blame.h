/* Finds the lines whose rounding spoils a pixel, by experiment: the interpreter shades it with one
 * line in fp16 and all the others exact. If that spoils it, each operation of the line is tried
 * alone, and the one that does most harm says where the fault is, and of what kind. */
#ifndef SHALE_RUN_PREVIEW_BLAME_H
#define SHALE_RUN_PREVIEW_BLAME_H

#include "run/ir/ir_machine.h"

typedef enum fault_kind {
    FAULT_OVERFLOW,
    FAULT_LONG_VECTOR,
    FAULT_UNDERFLOW,
    FAULT_HASH,
    FAULT_LARGE_UNIFORM,
    FAULT_FRAG_COORD,
    FAULT_COORDINATE,
    FAULT_CANCELLATION,
    FAULT_ROUNDING,
} fault_kind;

/* The same source gives the same places in each compilation, so findings can be merged by them. */
typedef struct finding {
    source_loc line_start;
    fault_kind kind;
    float value;    /* the largest that fp16 was seen to harm */
    double spoiled; /* pixels */
    double harm;    /* the sum of their errors */

    /* Copies, since the compilation does not last. A text that is too long is cut short. */
    char path[256];
    char subject[64]; /* the name of a uniform */
    char line_text[512];
    uint32_t line;
    uint32_t offset; /* in the line */
} finding;

typedef VEC(finding) finding_list;

/* Adds to the finding of the same line and kind; with `joins_kinds`, to the first of that line. */
void merge_finding(arena *memory, finding_list *list, const finding *added, bool joins_kinds);

typedef struct detective detective;

/* For a fragment shader that has been optimised for the `ir` target. */
detective *detective_new(arena *memory, const ir_shader *shader);

/* Adds what it finds in the covered pixels of a quad, each of which stands for `weight` pixels. */
void detective_examine(detective *self, machine *host, const raster_primitive *primitive,
                       const raster_quad *quad, double weight, finding_list *findings);

/* advice.c: reports a finding as a warning, with a remedy. */
void advise(context *ctx, const finding *found, double pixel_count);

#endif
