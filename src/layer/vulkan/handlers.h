/* The layer's own versions of Vulkan's commands. */
#ifndef GLL_LAYER_VULKAN_HANDLERS_H
#define GLL_LAYER_VULKAN_HANDLERS_H

#include "layer/vulkan/api.h"

#define VULKAN_HANDLER(name) __typeof__(*(PFN_vk##name)NULL) gll_vulkan_##name;

VULKAN_HANDLER(CreateInstance)
#define INSTANCE_HOOK(name) VULKAN_HANDLER(name)
#define DEVICE_HOOK(name, when) VULKAN_HANDLER(name)
#include "layer/vulkan/hooks.def"

#endif
