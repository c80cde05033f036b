/* What a rewritten source gets ahead of its code, and after it. */
#ifndef GLL_SOURCE_POLYFILL_PREAMBLE_H
#define GLL_SOURCE_POLYFILL_PREAMBLE_H

#include "source/polyfill/define.h"
#include "source/polyfill/usage.h"

typedef struct polyfill_preamble {
    util_arena *arena;
    const char *prefix;
    const polyfill_usage *usage;
    polyfill_cache *cache; /* may be null */
    bool is_called[POLYFILL_BUILTIN_COUNT];
} polyfill_preamble;

/* Whether calls keep a built-in's name, since the source may mean something of its own by it. */
static inline bool polyfill_keeps_name(const polyfill_use *use)
{
    return use->has_own_function || use->has_own_macro;
}

/* The macro that is defined while an extension is on, for one that is not surely so. */
const char *gll_polyfill_switch(const polyfill_preamble *preamble, uint32_t extension);

/* The macro that is defined until a function of the source's takes an overload. */
const char *gll_polyfill_vacancy(const polyfill_preamble *preamble, const polyfill_builtin *builtin,
                                 uint64_t overload_bit);

/* The line that a version needs for uintBitsToFloat and its kin; may be empty. */
const char *gll_polyfill_bit_cast_line(scan_version version);

const char *gll_polyfill_preamble(const polyfill_preamble *preamble);
void gll_polyfill_put_postamble(util_text *out, const polyfill_preamble *preamble);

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

/* insert.c. Puts them into a source, and keeps its line numbers. */
void gll_polyfill_insert(util_text *source, const polyfill_insertions *insertions);

#endif
