/* Finds the known name that a misspelt one is nearest to. */
#ifndef GLL_UTIL_NEAREST_H
#define GLL_UTIL_NEAREST_H

#include <stddef.h>

/* Start with `{.wanted = name, .length = length}`, offer each known name, then read `best`. */
typedef struct util_nearest {
    const char *wanted;
    size_t length;
    const char *best; /* null until a name is offered */
    unsigned distance;
} util_nearest;

void gll_nearest_offer(util_nearest *nearest, const char *known);

#endif
