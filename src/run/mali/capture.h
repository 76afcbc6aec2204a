/* Writes what a script gives the chip as a draw record. See docs/mali-simulator.md. */
#ifndef SHALE_RUN_MALI_CAPTURE_H
#define SHALE_RUN_MALI_CAPTURE_H

#include "run/mali/record.h"

/* These four are a machine's hooks: see machine.h. Their coordinates are OpenGL's. */
void *mali_begin_capture(context *ctx, const char *path, const framebuffer *window);
void mali_capture_clear(void *capture, const float *color, const float *depth);
void mali_capture_probe(void *capture, const probe *wanted);
void mali_end_capture(void *capture, buffer *out);

/* Returns the number by which a draw names it. */
uint32_t mali_capture_program(void *capture, const mali_binary *binary);

/* The format has only the window, so a draw to another target is left out. The draw has no indices
 * and no scissor. */
void mali_capture_draw(void *capture, const framebuffer *drawn_to, const record_draw *draw);

#endif
