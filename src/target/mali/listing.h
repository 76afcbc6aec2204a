/* Mali code as text. A listing is always made from the binary, so it shows what a driver gets. */
#ifndef SHALE_TARGET_MALI_LISTING_H
#define SHALE_TARGET_MALI_LISTING_H

#include "base/context.h"

/* Of what mbs_write() has made. */
void mali_list_own(context *ctx, const buffer *binary, buffer *listing);

/* Takes an MBS1 file, or the bare words of one program, as bytes or as hexadecimal text. */
bool mali_disassemble(context *ctx, const source_file *binary, buffer *listing);

#endif
