/* How generated code is called, and how it lays out its memory. docs/x86.md is the users' view. */
#ifndef GLL_BACKEND_X86_ABI_H
#define GLL_BACKEND_X86_ABI_H

#include "glsl-lower/program.h"

/* An address in the running code. The structs below have x86-64's layout on every host. */
typedef uint64_t x86_pointer;

/* A gll_buffer. */
typedef struct x86_buffer {
    x86_pointer data;
    uint64_t size;
} x86_buffer;

typedef struct x86_launch {
    x86_pointer buffers;   /* an x86_buffer for each slot */
    x86_pointer workspace; /* of x86_needs' size, at any alignment, with any contents */
    uint64_t group_count;  /* how many groups to run, counting along x, then y, then z */
    uint32_t first_group[3];
    uint32_t groups[3];
    uint32_t invocations;
    uint32_t loop_budget;
} x86_launch;

/* Returns GLL_OK, GLL_ERROR_LOOP_BUDGET, or GLL_ERROR_LIMIT for a buffer that is too large. */
typedef int x86_entry(const x86_launch *launch);

/* A gll_slot's numbers. */
typedef struct x86_slot_needs {
    uint32_t kind;
    int32_t binding;
    int32_t location;
    uint32_t bytes;
    uint32_t stride;
} x86_slot_needs;

typedef struct x86_needs {
    uint32_t workspace_bytes;
    uint32_t group_size[3];
    uint32_t slot_count;
    x86_slot_needs slots[]; /* and after them, the set of each as an int32_t */
} x86_needs;

enum {
    X86_MOST_LANES = 8,
    X86_LONGEST_RUN = 4,
    X86_ALIGNMENT = 4 * X86_MOST_LANES,
    X86_WIDEST_ACCESS = 16,
    X86_LONGEST_STRIDE = 256, /* beyond it, lanes are treated as scattered */
};

/* The start of the workspace, at rbx. Shared memory follows it, and then the frames. */
typedef struct x86_common {
    /* Where a lane loop finds its operands. */
    _Alignas(X86_ALIGNMENT) uint32_t offsets[X86_MOST_LANES];
    uint32_t words[X86_WIDEST_ACCESS / 4][X86_LONGEST_RUN * X86_MOST_LANES];

    x86_pointer launch;
    uint64_t zero; /* what a scalar load reads in place of memory outside its buffer */
    uint32_t callers_mxcsr;
    uint32_t our_mxcsr;
    uint32_t arrivals; /* how often runs have reached the end of a group */

    /* A vector load that is partly outside its buffer reads a padded copy from here instead. */
    _Alignas(X86_ALIGNMENT) uint8_t bounce[X86_MOST_LANES * X86_LONGEST_STRIDE];
} x86_common;

/* Where the lanes' words of that index are staged. */
static inline size_t x86_staged_row(unsigned index)
{
    return offsetof(x86_common, words) + index * sizeof(((x86_common *)0)->words[0]);
}

/* The start of a frame, at rbp. Private memory follows it, then the memo, then the spill slots.
 * With barriers each run of a group has its own frame, and runs as a coroutine. */
typedef struct x86_frame {
    _Alignas(X86_ALIGNMENT) uint32_t sink[X86_MOST_LANES]; /* takes idle lanes' private stores */
    x86_pointer resume;
    uint32_t first_index;
} x86_frame;

#endif
