#include "target/shares.h"

#include "base/map.h"

enum {
    MOST_NOTES = 3,
    SMALLEST_PART = 10, /* a line with less than this part of the whole is not worth a note */
};

/* Each line stands at its leftmost place. */
static share_list sum_by_line(context *ctx, const share_list *shares)
{
    share_list lines = {0};
    map positions = {0};
    source_loc last = NO_LOC;
    source_place place = {0};
    for (uint32_t i = 0; i < shares->count; i++) {
        limit_share share = shares->items[i];
        if (share.loc != last)
            place = source_locate(ctx, share.loc);
        last = share.loc;
        if (!place.line_text)
            continue;

        uint32_t *position = map_insert(&ctx->memory, &positions, pointer_key(place.line_text));
        if (*position == MAP_ABSENT) {
            *position = lines.count;
            VEC_PUSH(&ctx->memory, &lines, (limit_share){share.loc, 0});
        }
        limit_share *line = &lines.items[*position];
        line->loc = MIN(line->loc, share.loc);
        line->amount += share.amount;
    }
    return lines;
}

void note_largest_shares(context *ctx, const share_list *shares, uint32_t used)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < shares->count; i++)
        total += shares->items[i].amount;

    share_list lines = sum_by_line(ctx, shares);
    for (unsigned note = 0; note < MIN(lines.count, MOST_NOTES) && total > 0; note++) {
        limit_share *largest = lines.items;
        for (uint32_t i = 1; i < lines.count; i++) {
            if (lines.items[i].amount > largest->amount)
                largest = &lines.items[i];
        }
        if ((uint64_t)largest->amount * SMALLEST_PART < total)
            return;
        note_at(ctx, largest->loc, "this line accounts for %s%u", total == used ? "" : "about ",
                (uint32_t)((uint64_t)largest->amount * used / total));
        largest->amount = 0;
    }
}
