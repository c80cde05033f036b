/* Shader modules, and the stages of pipelines that use them. */
#ifndef GLL_LAYER_VULKAN_MODULES_H
#define GLL_LAYER_VULKAN_MODULES_H

#include "layer/vulkan/copies.h"
#include "layer/vulkan/objects.h"

/* What one command makes for the driver, and undoes before it returns. */
typedef struct vulkan_call {
    vulkan_device *device;
    vulkan_copies copies;
    struct vulkan_temporary *modules;
} vulkan_call;

/* Makes the copy of a stage fit for the driver. */
VkResult gll_vulkan_lower_stage(vulkan_call *call, VkPipelineShaderStageCreateInfo *stage);

void gll_vulkan_end_call(vulkan_call *call);

/* For a device that is destroyed before its modules. */
void gll_vulkan_forget_modules(vulkan_device *device);

#endif
