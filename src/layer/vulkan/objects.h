/* What the layer knows of each instance and each device. */
#ifndef GLL_LAYER_VULKAN_OBJECTS_H
#define GLL_LAYER_VULKAN_OBJECTS_H

#include "layer/vulkan/feature_set.h"

#include <pthread.h>

typedef struct vulkan_object {
    struct vulkan_object *older;
    const void *key;
} vulkan_object;

typedef struct vulkan_instance {
    vulkan_object object;
    VkInstance handle;
    uint32_t version;         /* of Vulkan, that the program asks for */
    bool has_chained_queries; /* vkGetPhysicalDeviceFeatures2 and its kin may be called */
    feature_set offered;      /* where a device lacks them */
    feature_set forced;       /* even where it has them */
    struct {
        PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
        PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties;
#define INSTANCE_HOOK(name) PFN_vk##name name;
#include "layer/vulkan/hooks.def"
    } next;
} vulkan_instance;

typedef struct vulkan_device {
    vulkan_object object;
    VkDevice handle;
    feature_set lowered; /* a module that declares one of these is lowered */
    feature_set enabled; /* in the driver */
    bool pads_buffers;
    bool has_subgroup_arithmetic;
    uint32_t attribute_limit;
    uint32_t spirv_version; /* the newest that the driver reads, as in a module's header */
    pthread_mutex_t modules_lock;
    void *modules; /* a tree of <search.h>: see modules.c */
    struct {
        PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
#define DEVICE_HOOK(name, when) PFN_vk##name name;
#include "layer/vulkan/hooks.def"
    } next;
} vulkan_device;

void gll_vulkan_remember(vulkan_object *object, const void *handle);
void gll_vulkan_forget(vulkan_object *object);

/* Gives the instance of a VkInstance or a VkPhysicalDevice, and the device of a VkDevice or a
 * VkCommandBuffer. */
void *gll_vulkan_owner(const void *handle);

#endif
