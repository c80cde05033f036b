/* Lowers SPIR-V for a device. */
#ifndef GLL_LAYER_VULKAN_CODE_H
#define GLL_LAYER_VULKAN_CODE_H

#include "layer/vulkan/copies.h"
#include "layer/vulkan/objects.h"

typedef struct vulkan_code {
    const uint32_t *words;
    size_t size; /* in bytes */
} vulkan_code;

/* What a pipeline or a shader object makes of a module. */
typedef struct vulkan_use {
    VkShaderStageFlagBits stage;
    const char *entry;
    const VkSpecializationInfo *constants; /* may be null */
} vulkan_use;

/* Replaces `*code` by one of the copies if the driver cannot take it, and else leaves it. With a
 * `use`, the constants' values become the copy's defaults. `label` names the code in messages. */
VkResult gll_vulkan_lower(const vulkan_device *device, vulkan_copies *copies, const char *label,
                          const vulkan_use *use, vulkan_code *code);

/* What can make one use of a module differ from another. */
typedef struct vulkan_choices {
    bool has_constants;
    bool has_several_entries;
} vulkan_choices;

vulkan_choices gll_vulkan_choices(vulkan_code code);

#endif
