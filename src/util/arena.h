/* Memory. An arena bumps small objects out of chunks and frees them all at once. Running out of
 * memory, or past the job's cap, unwinds. */
#ifndef GLL_UTIL_ARENA_H
#define GLL_UTIL_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct gll_job;

typedef struct util_arena {
    char *cursor; /* the free, zeroed part of the newest chunk */
    char *end;
    char *chunk_end;
    const struct util_block *newest_block;
    struct gll_job *job;
    size_t bytes_held;
} util_arena;

enum { UTIL_ALIGNMENT = 8 };

/* A child arena, which goes with its parent unless it is destroyed earlier. */
util_arena *gll_arena_create(util_arena *parent);
void gll_arena_destroy(util_arena *arena);

/* Calls `release(resource)` when the arena goes. If this call unwinds, it has released it. */
void gll_arena_on_destroy(util_arena *arena, void (*release)(void *), void *resource);

void *gll_arena_allocate_slowly(util_arena *arena, size_t size);

/* Zeroed memory, never null. */
static inline void *util_allocate(util_arena *arena, size_t size)
{
    if (size >= (size_t)(arena->end - arena->cursor))
        return gll_arena_allocate_slowly(arena, size);
    void *memory = arena->cursor;
    arena->cursor += (size + UTIL_ALIGNMENT - 1) & ~(size_t)(UTIL_ALIGNMENT - 1);
    return memory;
}

/* The bytes of an array. What a 32-bit size_t cannot hold becomes a size that is refused. */
static inline size_t util_array_bytes(size_t item_size, uint64_t count)
{
    return count > PTRDIFF_MAX / item_size ? PTRDIFF_MAX : item_size * (size_t)count;
}

#define UTIL_NEW(arena, type) ((type *)util_allocate(arena, sizeof(type)))
#define UTIL_NEW_ARRAY(arena, type, count)                                                         \
    ((type *)util_allocate(arena, util_array_bytes(sizeof(type), (uint64_t)(count))))

static inline void *util_duplicate(util_arena *arena, const void *bytes, size_t size)
{
    void *copy = util_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

/* Whether an address lies in something that util_allocate gave. */
bool gll_arena_holds(const util_arena *arena, const void *object);

/* Enlarges memory that this function gave, or null. It may move; the new part is not zeroed. */
void *gll_arena_grow(util_arena *arena, void *memory, size_t old_size, size_t new_size);

/* A terminated copy of `length` bytes. */
char *gll_arena_string(util_arena *arena, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *gll_arena_format(util_arena *arena, const char *format,
                                                             ...);
__attribute__((format(printf, 2, 0))) char *
gll_arena_format_list(util_arena *arena, const char *format, va_list arguments);

/* Strings joined into one, in a fraction of the time that printf takes. A null ends the list. */
char *gll_arena_join(util_arena *arena, const char *const *parts);
#define UTIL_JOIN(arena, ...) gll_arena_join(arena, (const char *const[]){__VA_ARGS__, NULL})

/* For job.c, which cannot unwind yet: these return null when out of memory. */
void *gll_arena_create_root(size_t size);
void gll_arena_destroy_root(void *root);
util_arena *gll_arena_try_create(struct gll_job *job, util_arena *parent);

#endif
