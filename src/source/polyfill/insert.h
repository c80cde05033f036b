/* Puts definitions and directives into a source, and keeps its line numbers. */
#ifndef GLL_SOURCE_POLYFILL_INSERT_H
#define GLL_SOURCE_POLYFILL_INSERT_H

#include "source/scan.h"

/* Whole lines that go ahead of the token at an offset. */
typedef struct polyfill_note {
    size_t at;
    const char *lines;
} polyfill_note;

typedef struct polyfill_insertions {
    const char *definitions; /* may be inserted several times, so they need an include guard */
    size_t last_switch; /* the offset of the last directive that counts as an #extension line */
    UTIL_ARRAY(polyfill_note) notes; /* in the order of the text */
} polyfill_insertions;

void gll_polyfill_insert(util_text *source, const polyfill_insertions *insertions);

#endif
