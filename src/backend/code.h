/* What a target is asked for, and what it gives back. */
#ifndef GLL_BACKEND_CODE_H
#define GLL_BACKEND_CODE_H

#include "ir/interface.h"
#include "util/text.h"

typedef enum backend_target {
    BACKEND_SSE2,
    BACKEND_SSE4_1,
    BACKEND_AVX2,
    BACKEND_GFX6,
    BACKEND_GFX8,
    BACKEND_GFX9,
    BACKEND_GFX902,
    BACKEND_GFX906,
    BACKEND_GFX90C,
} backend_target;

typedef struct backend_request {
    backend_target target;
    uint32_t flags; /* GLL_RELAXED, GLL_SELF_CHECK */
    uint32_t register_limit;
    util_text *out;    /* null to get code that can be run */
    gll_format format; /* what `out` gets: a dump of the DAG, assembly or an object */
} backend_request;

typedef struct backend_code {
    backend_target target;
    const uint8_t *bytes;
    size_t size;
    uint32_t instructions;
    uint32_t vector_registers;
    uint32_t scalar_registers;
    uint32_t spills;
    uint32_t interleave; /* vectors of lanes that run in step on x86 */
    uint32_t scratch_bytes;
    uint32_t workspace_bytes; /* that a call on x86 needs */
} backend_code;

#endif
