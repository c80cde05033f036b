/* Arenas on top of talloc, which no other file uses.
 *
 * A fresh page costs as much as ten thousand instructions. So chunks start small and grow slowly,
 * and an array that has grown gives its old place back: what one phase frees, the next one fills.
 */
#define _DEFAULT_SOURCE /* madvise */
#include "util/arena.h"

#include "util/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <talloc.h>

enum {
    ZEROED_AT_ONCE = 1 << 10,
    SMALLEST_CHUNK = 2 << 10,
    LARGEST_CHUNK = 64 << 10, /* stays below the size at which malloc maps fresh pages */
    KEPT_BY_MALLOC = 128 << 10,
    HUGE_PAGE = 2 << 20,
    HUGE_CHUNK = 32 << 20,
    TALLOC_LARGEST = (256 << 20) - 1,
};

/* From this size on an object is a talloc block of its own. Under AddressSanitizer every object
 * is one, so that overruns show. */
#ifdef GLL_ALLOCATE_SINGLY
static const size_t OWN_BLOCK_SIZE = 0;
#else
static const size_t OWN_BLOCK_SIZE = ZEROED_AT_ONCE;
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
    util_arena *arena = talloc(parent ? (void *)parent : (void *)job, util_arena);
    if (arena) {
        *arena = (util_arena){.job = job};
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

/* glibc hands the top of a larger heap back to the system whenever it is free, and faulting it in
 * again makes the next phase or shader a third slower. Once it has freed one large block, even an
 * untouched one, it keeps twice as much. */
static void keep_freed_pages(void)
{
    talloc_free(talloc_size(NULL, 2 << 20));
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
    if (job->memory_used < KEPT_BY_MALLOC && job->memory_used + added >= KEPT_BY_MALLOC)
        keep_freed_pages();

    block = block ? talloc_realloc_size(arena, block, new_size) : talloc_size(arena, new_size);
    if (!block)
        fail_out_of_memory(arena);
    job->memory_used += added;
    arena->bytes_held += added;
    return block;
}

/* A large shader spends a third of its time in page faults, unless it gets huge pages. */
static void ask_for_huge_pages(char *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory & (HUGE_PAGE - 1);
    if (size > skipped + HUGE_PAGE)
        madvise(memory + skipped, (size - skipped) & ~(size_t)(HUGE_PAGE - 1), MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

/* Starts every block that does not grow, so that gll_arena_holds can find them. */
typedef struct util_block {
    const struct util_block *older;
    size_t size;
} util_block;

static char *add_block(util_arena *arena, size_t size)
{
    size_t with_header = sizeof(util_block) + UTIL_MIN(size, (size_t)PTRDIFF_MAX);
    util_block *block = (void *)resize_block(arena, NULL, 0, with_header);
    *block = (util_block){arena->newest_block, size};
    arena->newest_block = block;
    return (char *)(block + 1);
}

bool gll_arena_holds(const util_arena *arena, const void *object)
{
    const util_block *block = arena->newest_block;
    while (block && (uintptr_t)object - (uintptr_t)(block + 1) >= block->size)
        block = block->older;
    return block != NULL;
}

static void add_chunk(util_arena *arena)
{
    size_t size = UTIL_MIN(UTIL_MAX(arena->bytes_held / 8, SMALLEST_CHUNK), LARGEST_CHUNK);
    if (arena->bytes_held >= HUGE_PAGE && !arena->job->memory_limit)
        size = HUGE_CHUNK;
    size = util_align_up(size, UTIL_ALIGNMENT);
    arena->cursor = arena->end = add_block(arena, size);
    arena->chunk_end = arena->end + size;
    ask_for_huge_pages(arena->end, size);
}

void *gll_arena_allocate_slowly(util_arena *arena, size_t size)
{
    if (size >= OWN_BLOCK_SIZE)
        return memset(add_block(arena, size), 0, size);
    if (size >= (size_t)(arena->chunk_end - arena->cursor))
        add_chunk(arena);

    /* Zeroing a little at a time leaves the memory in the cache for its first use. */
    size_t zeroed = UTIL_MIN((size_t)(arena->chunk_end - arena->end), (size_t)ZEROED_AT_ONCE);
    memset(arena->end, 0, zeroed);
    arena->end += zeroed;
    return util_allocate(arena, size);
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

char *gll_arena_join(util_arena *arena, const char *const *parts)
{
    size_t length = 0;
    for (size_t i = 0; parts[i]; i++)
        length += strlen(parts[i]);
    char *text = util_allocate(arena, length + 1);
    for (char *end = text; *parts; parts++)
        end = stpcpy(end, *parts);
    return text;
}

char *gll_arena_format_list(util_arena *arena, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = util_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *gll_arena_format(util_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = gll_arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}
