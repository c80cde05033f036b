/* Copies of a caller's structs, which the layer may change. They last for one call. */
#ifndef GLL_LAYER_VULKAN_COPIES_H
#define GLL_LAYER_VULKAN_COPIES_H

#include "layer/vulkan/api.h"

/* Starts as zeros. */
typedef struct vulkan_copies {
    union vulkan_block *newest;
} vulkan_copies;

/* These three give null when they fail. Allocated memory is zeroed. */
void *gll_vulkan_allocate(vulkan_copies *copies, size_t size);
void *gll_vulkan_copy(vulkan_copies *copies, const void *original, size_t size);

/* Copies the chain that `*link` points to, up to and including its struct `last`, and points
 * `*link` at the copy. What follows `last` is shared. Gives the copy of `last`. */
void *gll_vulkan_copy_chain(vulkan_copies *copies, const void **link, const void *last);

void gll_vulkan_free_copies(vulkan_copies *copies);

/* The first struct of a type in a chain, or null. */
void *gll_vulkan_find(const void *chain, VkStructureType type);

#endif
