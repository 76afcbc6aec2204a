/* Which lines use up a limit. */
#ifndef SHALE_TARGET_SHARES_H
#define SHALE_TARGET_SHARES_H

#include "base/context.h"

/* What the code at one place takes of the limit. */
typedef struct limit_share {
    source_loc loc;
    uint32_t amount;
} limit_share;

typedef VEC(limit_share) share_list;

/* Follows the error that names a limit with a note for each of the few lines that take most of it.
 * The amounts need only be in proportion: they are scaled to add up to `used`. */
void note_largest_shares(context *ctx, const share_list *shares, uint32_t used);

#endif
