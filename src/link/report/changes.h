/* What both reports tell of an item. */
#ifndef GLL_LINK_REPORT_CHANGES_H
#define GLL_LINK_REPORT_CHANGES_H

#include "link/program.h"

/* Whether the host or another stage knew it, or now does. */
static inline bool link_is_reported(const link_item *item)
{
    return item->origin != LINK_DRIVERS && !item->pieces &&
           (item->var || item->origin == LINK_DECLARED);
}

/* Whether 64-bit values in it have become pairs of words. */
static inline bool link_is_retyped(const link_item *item)
{
    const ir_type *now = item->var      ? item->var->type
                         : item->holder ? item->holder->var->type->members[item->member].type
                                        : item->was.type;
    return item->was.type->contains & ~now->contains & (IR_TYPES_INT64 | IR_TYPES_DOUBLE);
}

#endif
