/* Creates a device, with the layer's features and extensions taken out of the request. */
#include "layer/report.h"
#include "layer/vulkan/handlers.h"
#include "layer/vulkan/modules.h"
#include "layer/vulkan/support.h"

#include <stdlib.h>

/* A request on its way to the driver. */
typedef struct request {
    VkDeviceCreateInfo info;
    VkPhysicalDeviceFeatures2 core; /* info.pEnabledFeatures, as a struct of a chain */
    vulkan_support support;
    feature_set wanted; /* by the program */
    vulkan_copies copies;
} request;

static VkResult check_for_withdrawn(const request *asked)
{
    vulkan_for_each_link (link, asked->info.pNext) {
        const char *name = gll_vulkan_find_withdrawn(link, asked->support.lowered);
        if (name) {
            gll_layer_complain("the device cannot have %s, since its type is lowered", name);
            return VK_ERROR_FEATURE_NOT_PRESENT;
        }
    }
    return VK_SUCCESS;
}

static VkResult take_out_extensions(request *asked)
{
    VkDeviceCreateInfo *info = &asked->info;
    const char **kept =
        gll_vulkan_allocate(&asked->copies, info->enabledExtensionCount * sizeof *kept);
    if (!kept)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        const char *name = info->ppEnabledExtensionNames[i];
        if (gll_vulkan_hides_extension(&asked->support, name)) {
            gll_layer_complain("the device cannot have %s, since its type is lowered", name);
            return VK_ERROR_EXTENSION_NOT_PRESENT;
        }
        if (!gll_vulkan_adds_extension(&asked->support, name))
            kept[count++] = name;
    }
    info->ppEnabledExtensionNames = kept;
    info->enabledExtensionCount = count;
    return VK_SUCCESS;
}

/* An extension's struct goes once nothing in it is left, since the driver may not know it. */
static bool is_spent(const vulkan_link *link, feature_set lowered)
{
    return (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES ||
            link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES ||
            link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES) &&
           !(gll_vulkan_get_features(link) & ~lowered);
}

static void take_out_of_struct(request *asked, vulkan_link *copy)
{
    gll_vulkan_set_features(copy, gll_vulkan_get_features(copy) & ~asked->support.lowered);
}

static VkResult take_out_features(request *asked)
{
    feature_set lowered = asked->support.lowered;
    if (asked->info.pEnabledFeatures) {
        asked->core.features = *asked->info.pEnabledFeatures;
        asked->info.pEnabledFeatures = &asked->core.features;
        asked->wanted = gll_vulkan_get_features((vulkan_link *)&asked->core);
        take_out_of_struct(asked, (vulkan_link *)&asked->core);
    }

    const void **uncopied = &asked->info.pNext;
    vulkan_for_each_link (link, asked->info.pNext) {
        feature_set features = gll_vulkan_get_features(link);
        asked->wanted |= features;
        if (!(features & lowered) && !(lowered && is_spent(link, lowered)))
            continue;
        vulkan_link *copy = gll_vulkan_copy_chain(&asked->copies, uncopied, link);
        if (!copy)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        while (*uncopied != copy)
            uncopied = &((vulkan_link *)*uncopied)->pNext;
        if (is_spent(copy, lowered)) {
            *uncopied = copy->pNext;
        } else {
            take_out_of_struct(asked, copy);
            uncopied = &copy->pNext;
        }
    }
    return VK_SUCCESS;
}

/* The loader's note of what lies below this layer. Each layer moves it on by one. */
static VkLayerDeviceCreateInfo *find_note(const VkDeviceCreateInfo *info)
{
    vulkan_for_each_link (link, info->pNext) {
        VkLayerDeviceCreateInfo *note = (VkLayerDeviceCreateInfo *)link;
        if (link->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO &&
            note->function == VK_LAYER_LINK_INFO)
            return note;
    }
    return NULL;
}

static void find_commands(vulkan_device *device)
{
#define FIND(name, spelling)                                                                       \
    if (!device->next.name)                                                                        \
        device->next.name = (PFN_vk##name)device->next.GetDeviceProcAddr(device->handle, spelling);
#define DEVICE_HOOK(name, when) FIND(name, "vk" #name)
#define DEVICE_ALIAS(name, spelling, when) FIND(name, spelling)
#include "layer/vulkan/hooks.def"
}

static void decide_what_to_lower(vulkan_device *device, const request *asked)
{
    feature_set given = asked->wanted & asked->support.lowered;
    device->lowered = asked->support.lowered;
    device->enabled = asked->wanted & ~given;
    device->pads_buffers = given & FEATURES_NARROW && asked->wanted & FEATURES_STORAGE;
    /* A stage that is lowered for any narrow feature has its varyings widened, so its neighbours
     * must have theirs widened too. */
    if (given & FEATURES_NARROW)
        device->lowered |= FEATURE_VARYING16;
}

static void read_limits(vulkan_device *device, VkPhysicalDevice physical)
{
    static const uint32_t spirv_by_minor[] = {0x10000, 0x10300, 0x10500, 0x10600};
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &subgroups};
    instance->next.GetPhysicalDeviceProperties(physical, &all.properties);
    uint32_t minor = VK_API_VERSION_MINOR(all.properties.apiVersion);
    if (minor >= 1 && instance->version >= VK_API_VERSION_1_1)
        instance->next.GetPhysicalDeviceProperties2(physical, &all);

    uint32_t last = VULKAN_COUNT(spirv_by_minor) - 1;
    device->spirv_version = spirv_by_minor[minor < last ? minor : last];
    device->has_subgroup_arithmetic =
        subgroups.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    device->attribute_limit = all.properties.limits.maxVertexInputAttributes;
}

static VkResult create_below(VkPhysicalDevice physical, request *asked,
                             const VkAllocationCallbacks *allocator, vulkan_device *device)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    VkLayerDeviceCreateInfo *note = find_note(&asked->info);
    if (!note)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink *below = note->u.pLayerInfo;
    note->u.pLayerInfo = below->pNext;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    device->next.GetDeviceProcAddr = below->pfnNextGetDeviceProcAddr;

    VkResult result = check_for_withdrawn(asked);
    if (result == VK_SUCCESS)
        result = take_out_extensions(asked);
    if (result == VK_SUCCESS)
        result = take_out_features(asked);
    return result == VK_SUCCESS ? create(physical, &asked->info, allocator, &device->handle)
                                : result;
}

VkResult gll_vulkan_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    vulkan_device *device = malloc(sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    /* The loader hands its own device down through the chain in `*handle`. */
    *device = (vulkan_device){.handle = *handle, .modules_lock = PTHREAD_MUTEX_INITIALIZER};
    request asked = {*info, .core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                     .support = gll_vulkan_support(physical)};
    VkResult result = create_below(physical, &asked, allocator, device);
    gll_vulkan_free_copies(&asked.copies);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }

    read_limits(device, physical);
    decide_what_to_lower(device, &asked);
    find_commands(device);
    gll_vulkan_remember(&device->object, device->handle);
    gll_layer_report("a new device lowers with %s",
                     device->lowered ? gll_vulkan_passes_for(device->lowered).names : "nothing");
    *handle = device->handle;
    return VK_SUCCESS;
}

void gll_vulkan_DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    vulkan_device *device = gll_vulkan_owner(handle);
    gll_vulkan_forget(&device->object);
    device->next.DestroyDevice(handle, allocator);
    gll_vulkan_forget_modules(device);
    pthread_mutex_destroy(&device->modules_lock);
    free(device);
}
