/* The memory that a random shader runs on. */
#ifndef GLL_TESTS_DIFFERENTIAL_MEMORY_H
#define GLL_TESTS_DIFFERENTIAL_MEMORY_H

#include "contract.h"
#include "glsl-lower/program.h"
#include "util/job.h"

typedef struct shader_memory {
    const gll_program *program; /* whose slots these are */
    uint32_t slot_count;
    gll_buffer *buffers;
    uint8_t *pools[POOL_END];
} shader_memory;

/* Its data depends only on the variables' names and types. */
shader_memory memory_create(util_arena *arena, const gll_program *program);
shader_memory memory_copy(util_arena *arena, const shader_memory *original);

/* The same memory in the slots of a program that was written out and read afresh, which may have
 * other bindings, and its loose uniforms elsewhere. */
shader_memory memory_view(gll_job *job, const shader_memory *memory, const gll_program *program);

/* After a run, makes alike what may differ: the bits of NaNs, and discarded outputs. */
void memory_normalise(const shader_memory *memory);

gll_slot memory_slot(const shader_memory *memory, uint32_t index);

static inline bool slot_is_named(const gll_slot *slot, const char *name)
{
    return slot->name && strcmp(slot->name, name) == 0;
}

/* A view for the same shader after int16 or fp16, with its own inputs, outputs and loose uniforms.
 * memory_convert copies one kind from one to the other. */
shader_memory memory_widened(util_arena *arena, const shader_memory *memory,
                             const gll_program *program);
void memory_convert(util_arena *arena, const shader_memory *to, const shader_memory *from,
                    gll_slot_kind kind);

#endif
