/* Asks the driver what a physical device has, and works out what the layer makes of that. Nothing
 * is kept: programs ask rarely, and a physical device has no command that ends its life. */
#include "layer/vulkan/support.h"

#include <stdlib.h>
#include <string.h>

/* The extensions that carry features of the layer's. The manifest lists them too. */
static const struct {
    VkExtensionProperties extension;
    uint32_t core_from;
    VkStructureType type;
    feature_set features;
} carriers[] = {
    {{VK_KHR_16BIT_STORAGE_EXTENSION_NAME, 1},
     VK_API_VERSION_1_1,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
     FEATURES_STORAGE16},
    {{VK_KHR_8BIT_STORAGE_EXTENSION_NAME, 1},
     VK_API_VERSION_1_2,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES,
     FEATURES_STORAGE8},
    {{VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, 1},
     VK_API_VERSION_1_2,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
     FEATURE_FLOAT16 | FEATURE_INT8},
};

/* The extensions that are of no use once a feature is lowered. */
static const struct {
    const char *name;
    feature_set feature;
} hidden[] = {
    {"VK_KHR_shader_atomic_int64", FEATURE_INT64},
    {"VK_EXT_shader_image_atomic_int64", FEATURE_INT64},
    {"VK_KHR_cooperative_matrix", FEATURE_FLOAT16},
    {"VK_NV_cooperative_matrix", FEATURE_FLOAT16},
};

/* Leaves room for the carriers. */
static VkResult list_own_extensions(VkPhysicalDevice physical, vulkan_extensions *list)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    PFN_vkEnumerateDeviceExtensionProperties enumerate =
        instance->next.EnumerateDeviceExtensionProperties;
    *list = (vulkan_extensions){0};
    VkResult result = enumerate(physical, NULL, &list->count, NULL);
    if (result != VK_SUCCESS)
        return result;
    list->items = calloc(list->count + VULKAN_COUNT(carriers), sizeof *list->items);
    return list->items ? enumerate(physical, NULL, &list->count, list->items)
                       : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static bool is_listed(const vulkan_extensions *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (!strcmp(list->items[i].extensionName, name))
            return true;
    }
    return false;
}

/* The driver is shown only such structs as it knows. */
static feature_set ask_for_features(VkPhysicalDevice physical, const vulkan_extensions *own)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    VkPhysicalDeviceProperties properties;
    instance->next.GetPhysicalDeviceProperties(physical, &properties);
    VkPhysicalDeviceFeatures2 core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDevice16BitStorageFeatures structs[VULKAN_COUNT(carriers)]; /* the largest of them */
    for (size_t i = 0; i < VULKAN_COUNT(carriers); i++) {
        uint32_t needed = carriers[i].core_from;
        bool is_core = instance->version >= needed && properties.apiVersion >= needed;
        if (is_core || is_listed(own, carriers[i].extension.extensionName)) {
            structs[i] = (VkPhysicalDevice16BitStorageFeatures){.sType = carriers[i].type,
                                                                .pNext = core.pNext};
            core.pNext = &structs[i];
        }
    }
    if (instance->has_chained_queries)
        instance->next.GetPhysicalDeviceFeatures2(physical, &core);
    else
        instance->next.GetPhysicalDeviceFeatures(physical, &core.features);

    feature_set features = 0;
    vulkan_for_each_link (link, &core)
        features |= gll_vulkan_get_features(link);
    return features;
}

static vulkan_support find_support(VkPhysicalDevice physical, const vulkan_extensions *own)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    vulkan_support support = {.own = ask_for_features(physical, own)};
    support.lowered = (instance->offered & ~support.own) | instance->forced;
    /* Vulkan 1.0 shows narrow features only through chained queries. */
    if (!instance->has_chained_queries)
        support.lowered &= ~FEATURES_NARROW | FEATURE_INT16;
    for (size_t i = 0; i < VULKAN_COUNT(carriers); i++) {
        if (carriers[i].features & support.lowered &&
            !is_listed(own, carriers[i].extension.extensionName))
            support.added |= 1U << i;
    }
    return support;
}

vulkan_support gll_vulkan_support(VkPhysicalDevice physical)
{
    vulkan_extensions own;
    vulkan_support support = {0};
    if (list_own_extensions(physical, &own) == VK_SUCCESS)
        support = find_support(physical, &own);
    free(own.items);
    return support;
}

VkResult gll_vulkan_list_extensions(VkPhysicalDevice physical, vulkan_extensions *list)
{
    VkResult result = list_own_extensions(physical, list);
    if (result != VK_SUCCESS)
        return result;
    vulkan_support support = find_support(physical, list);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!gll_vulkan_hides_extension(&support, list->items[i].extensionName))
            list->items[count++] = list->items[i];
    }
    for (size_t i = 0; i < VULKAN_COUNT(carriers); i++) {
        if (support.added >> i & 1)
            list->items[count++] = carriers[i].extension;
    }
    list->count = count;
    return VK_SUCCESS;
}

bool gll_vulkan_adds_extension(const vulkan_support *support, const char *name)
{
    for (size_t i = 0; i < VULKAN_COUNT(carriers); i++) {
        if (support->added >> i & 1 && !strcmp(carriers[i].extension.extensionName, name))
            return true;
    }
    return false;
}

bool gll_vulkan_hides_extension(const vulkan_support *support, const char *name)
{
    for (size_t i = 0; i < VULKAN_COUNT(hidden); i++) {
        if (hidden[i].feature & support->lowered && !strcmp(hidden[i].name, name))
            return true;
    }
    return false;
}
