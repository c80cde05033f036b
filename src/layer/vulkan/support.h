/* What a physical device has of its own, and what the layer adds to that or takes away. */
#ifndef GLL_LAYER_VULKAN_SUPPORT_H
#define GLL_LAYER_VULKAN_SUPPORT_H

#include "layer/vulkan/objects.h"

typedef struct vulkan_support {
    feature_set own;     /* the driver's */
    feature_set lowered; /* the layer's; forced ones are in both sets */
    unsigned added;      /* a bit for each extension that only the layer has */
} vulkan_support;

/* Asks the driver. If that runs out of memory, the layer adds nothing. */
vulkan_support gll_vulkan_support(VkPhysicalDevice physical);

typedef struct vulkan_extensions {
    VkExtensionProperties *items; /* from malloc */
    uint32_t count;
} vulkan_extensions;

/* The extensions that the program sees. */
VkResult gll_vulkan_list_extensions(VkPhysicalDevice physical, vulkan_extensions *list);

bool gll_vulkan_adds_extension(const vulkan_support *support, const char *name);
bool gll_vulkan_hides_extension(const vulkan_support *support, const char *name);

#endif
