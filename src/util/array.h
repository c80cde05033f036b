/* Growing arrays in an arena. A zeroed one is empty; growing may move the items. */
#ifndef GLL_UTIL_ARRAY_H
#define GLL_UTIL_ARRAY_H

#include "util/arena.h"
#include "util/bits.h"

#define UTIL_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

void *gll_array_grow(util_arena *arena, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size);

/* Makes room for `needed` items in all. New items are not zeroed. */
#define util_reserve(arena, array, needed)                                                         \
    ((size_t)(needed) > (array)->capacity                                                          \
         ? (void)((array)->items = (__typeof__((array)->items))gll_array_grow(                     \
                      arena, (array)->items, &(array)->capacity, needed, sizeof *(array)->items))  \
         : (void)0)

/* Appends an item, whose expression may itself read or grow the array. */
#define util_push(arena, array, ...)                                                               \
    do {                                                                                           \
        __typeof__(*(array)->items) pushed_item_ = __VA_ARGS__;                                    \
        util_reserve(arena, array, (size_t)(array)->count + 1);                                    \
        (array)->items[(array)->count++] = pushed_item_;                                           \
    } while (0)

#define util_last(array) ((array)->items[(array)->count - 1])
#define util_pop(array) ((array)->items[--(array)->count])

/* Declares `item` as a pointer to each item in turn. The array must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define util_for_each(item, array)                                                                 \
    for (__typeof__(&*(array)->items) item = (array)->items;                                       \
         item && item != (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
