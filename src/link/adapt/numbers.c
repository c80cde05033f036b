/* Two sweeps over sorted claims: one grants what is wanted, and one fills the gaps. */
#include "link/adapt/numbers.h"

#include <stdlib.h>

/* Those that want no number come last in their space. */
static int compare_claims(const void *first, const void *second)
{
    const link_claim *a = first, *b = second;
    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    if (a->first != b->first)
        return (uint32_t)a->first < (uint32_t)b->first ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static int64_t end_of(const link_claim *claim)
{
    return (int64_t)claim->first + claim->count;
}

/* Returns whether it rejected any. */
static bool reject_overlaps(link_claim *claim, const link_claim *end)
{
    bool has_rejected = false;
    for (const link_claim *held = NULL; claim < end; claim++) {
        bool overlaps = held && held->space == claim->space && claim->first < end_of(held);
        if (overlaps && memcmp(held->owner, claim->owner, sizeof claim->owner) != 0) {
            claim->first = IR_ABSENT;
            has_rejected = true;
        }
        if (claim->first != IR_ABSENT && (!overlaps || end_of(claim) > end_of(held)))
            held = claim;
    }
    return has_rejected;
}

/* Within one space. */
static void fill_gaps(link_claim *granted, const link_claim *end)
{
    link_claim *open = granted;
    while (open < end && open->first != IR_ABSENT)
        open++;
    const link_claim *granted_end = open;
    for (int64_t next = 0; open < end; open++) {
        for (; granted < granted_end && granted->first < next + open->count; granted++)
            next = UTIL_MAX(next, end_of(granted));
        if (next > INT32_MAX)
            gll_link_fail(open->item, GLL_ERROR_LIMIT, "no number below 2^31 is left for '%s'",
                          link_name(&open->item->was));
        open->first = (int32_t)next;
        next += open->count;
    }
}

void gll_link_number(link_claims *claims, ir_layout layout)
{
    if (claims->count == 0)
        return;
    link_claim *all = claims->items, *end = all + claims->count;
    for (uint32_t i = 0; i < claims->count; i++)
        all[i].order = i;
    qsort(all, claims->count, sizeof *all, compare_claims);
    if (reject_overlaps(all, end))
        qsort(all, claims->count, sizeof *all, compare_claims);
    for (link_claim *space = all, *next = all; space < end; space = next) {
        while (next < end && next->space == space->space)
            next++;
        fill_gaps(space, next);
    }
    util_for_each (claim, claims) {
        if (claim->item)
            link_set_layout(claim->item, layout, claim->first);
    }
}
