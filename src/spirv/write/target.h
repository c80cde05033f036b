/* The environment that a module is written for, and what the module needs of it. */
#ifndef GLL_SPIRV_WRITE_TARGET_H
#define GLL_SPIRV_WRITE_TARGET_H

#include "spirv/read/stream.h"

/* A bit each, so that they make sets. */
typedef enum spirv_environment {
    SPIRV_OPENGL = 1 << 0,
    SPIRV_VULKAN_1_0 = 1 << 1,
    SPIRV_VULKAN_1_1 = 1 << 2,
    SPIRV_VULKAN_1_2 = 1 << 3,
    SPIRV_VULKAN_1_3 = 1 << 4,

    SPIRV_FROM_VULKAN_1_2 = SPIRV_VULKAN_1_2 | SPIRV_VULKAN_1_3,
    SPIRV_FROM_VULKAN_1_1 = SPIRV_VULKAN_1_1 | SPIRV_FROM_VULKAN_1_2,
    SPIRV_VULKAN = SPIRV_VULKAN_1_0 | SPIRV_FROM_VULKAN_1_1,
    SPIRV_ANYWHERE = SPIRV_OPENGL | SPIRV_VULKAN,
} spirv_environment;

typedef struct spirv_target {
    gll_job *job;
    spirv_environment environment; /* the one in hand */
    unsigned possible;             /* those that can hold all that has been written */
    const char *narrowed_by;       /* what last took some of them away; null if an option did */
    spirv_words capabilities;
    UTIL_ARRAY(const char *) extensions;
} spirv_target;

/* Starts with the named environment, or else with the lowest of `preferred`. */
spirv_target gll_target_start(gll_job *job, const char *name, unsigned preferred);

/* If the one in hand has been ruled out, takes the lowest that is left and returns true. */
bool gll_target_move_on(spirv_target *target);

/* Notes that only these environments have `what`, and refuses it if none of them is possible. */
void gll_target_needs(spirv_target *target, unsigned allowed, gll_location at, const char *what);

/* The same for a capability, which the module then declares, with its extension if it needs one. */
void gll_target_enable(spirv_target *target, SpvCapability capability, gll_location at);
void gll_target_extend(spirv_target *target, const char *extension);

unsigned gll_target_environments_of_built_in(uint32_t built_in);
uint32_t gll_target_version(const spirv_target *target);

#endif
