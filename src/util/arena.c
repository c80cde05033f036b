/* Arenas on top of talloc, which no other file uses. */
#include "util/arena.h"

#include "util/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <talloc.h>

enum {
    SMALLEST_CHUNK = 4 << 10,
    LARGEST_CHUNK = 64 << 10, /* stays below the size at which malloc maps fresh pages */
    TALLOC_LARGEST = (256 << 20) - 1,
};

/* From this size on an object is a talloc block of its own. Under AddressSanitizer every object
 * is one, so that overruns show. */
#ifdef GLL_ALLOCATE_SINGLY
static const size_t OWN_BLOCK_SIZE = 0;
#else
static const size_t OWN_BLOCK_SIZE = SMALLEST_CHUNK / 2;
#endif

void *gll_arena_create_root(size_t size)
{
    return talloc_zero_size(NULL, size);
}

void gll_arena_destroy_root(void *root)
{
    talloc_free(root);
}

static int refund_arena(void *pointer)
{
    const util_arena *arena = pointer;
    arena->job->memory_used -= arena->bytes_held;
    return 0;
}

util_arena *gll_arena_try_create(gll_job *job, util_arena *parent)
{
    util_arena *arena = talloc_zero(parent ? (void *)parent : (void *)job, util_arena);
    if (arena) {
        arena->job = job;
        _talloc_set_destructor(arena, refund_arena);
    }
    return arena;
}

static _Noreturn void fail_out_of_memory(const util_arena *arena)
{
    gll_fail(arena->job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory");
}

util_arena *gll_arena_create(util_arena *parent)
{
    util_arena *arena = gll_arena_try_create(parent->job, parent);
    if (!arena)
        fail_out_of_memory(parent);
    return arena;
}

void gll_arena_destroy(util_arena *arena)
{
    talloc_free(arena);
}

typedef struct cleanup {
    void (*release)(void *);
    void *resource;
} cleanup;

static int run_cleanup(void *pointer)
{
    const cleanup *entry = pointer;
    entry->release(entry->resource);
    return 0;
}

void gll_arena_on_destroy(util_arena *arena, void (*release)(void *), void *resource)
{
    cleanup *entry = talloc(arena, cleanup);
    if (!entry) {
        release(resource);
        fail_out_of_memory(arena);
    }
    *entry = (cleanup){release, resource};
    _talloc_set_destructor(entry, run_cleanup);
}

/* Makes or enlarges a talloc block, and counts its bytes against the cap. */
static char *resize_block(util_arena *arena, void *block, size_t old_size, size_t new_size)
{
    gll_job *job = arena->job;
    size_t added = new_size - old_size;
    if (new_size > TALLOC_LARGEST)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "the shader needs a table of %zu bytes; the limit is 256 MiB", new_size);
    if (job->memory_limit && job->memory_used + added > job->memory_limit)
        gll_fail(job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "passed the memory cap of %zu bytes",
                 job->memory_limit);

    block = block ? talloc_realloc_size(arena, block, new_size) : talloc_size(arena, new_size);
    if (!block)
        fail_out_of_memory(arena);
    job->memory_used += added;
    arena->bytes_held += added;
    return block;
}

void *gll_arena_allocate_slowly(util_arena *arena, size_t size)
{
    if (size >= OWN_BLOCK_SIZE)
        return memset(resize_block(arena, NULL, 0, size), 0, size);

    size_t chunk = UTIL_MIN(UTIL_MAX(arena->bytes_held, SMALLEST_CHUNK), LARGEST_CHUNK);
    chunk = util_align_up(chunk, UTIL_ALIGNMENT);
    char *memory = memset(resize_block(arena, NULL, 0, chunk), 0, chunk);
    arena->cursor = memory + util_align_up(size, UTIL_ALIGNMENT);
    arena->end = memory + chunk;
    return memory;
}

void *gll_arena_grow(util_arena *arena, void *memory, size_t old_size, size_t new_size)
{
    if (old_size >= OWN_BLOCK_SIZE)
        return resize_block(arena, memory, old_size, new_size);
    void *larger = new_size >= OWN_BLOCK_SIZE ? resize_block(arena, NULL, 0, new_size)
                                              : util_allocate(arena, new_size);
    return old_size ? memcpy(larger, memory, old_size) : larger;
}

char *gll_arena_string(util_arena *arena, const char *text, size_t length)
{
    char *copy = util_allocate(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *gll_arena_format(util_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = util_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
