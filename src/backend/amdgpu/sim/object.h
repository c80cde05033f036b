/* A code object for the HSA runtime, as the simulator reads it. The layouts follow LLVM's AMDGPU
 * guide, and nothing here comes from the back end's writer. */
#ifndef GLL_SIM_OBJECT_H
#define GLL_SIM_OBJECT_H

#include "backend/amdgpu/sim/instruction.h"

typedef struct sim_bytes {
    const uint8_t *data;
    uint64_t size;
} sim_bytes;

/* What the metadata says of the object's one kernel. */
typedef struct sim_metadata {
    const char *target;
    const char *symbol;
    uint32_t group_size[3];
    uint32_t shared_bytes;
    uint32_t scratch_bytes;
    uint32_t argument_bytes;
} sim_metadata;

static inline void sim_require(gll_job *job, bool holds, const char *otherwise)
{
    if (!holds)
        gll_fail(job, GLL_ERROR_INVALID, GLL_NOWHERE, "the code object %s", otherwise);
}

static inline sim_bytes sim_part(gll_job *job, sim_bytes whole, uint64_t offset, uint64_t size)
{
    sim_require(job, offset <= whole.size && size <= whole.size - offset,
                "is cut short, or points outside itself");
    return (sim_bytes){whole.data + offset, size};
}

/* metadata.c */
sim_metadata gll_sim_read_metadata(gll_job *job, sim_bytes message_pack);

/* object.c: the kernel's code stays in `file`. */
sim_kernel gll_sim_load(gll_job *job, sim_bytes file);

#endif
