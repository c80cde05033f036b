/* Answers what a program asks of a physical device: features, extensions, properties and formats.
 */
#include "layer/vulkan/copies.h"
#include "layer/vulkan/handlers.h"
#include "layer/vulkan/support.h"
#include "layer/vulkan/vertices.h"

#include <stdlib.h>
#include <string.h>

/* ---- Features and extensions ---- */

/* A struct of an extension that the layer adds comes back from the driver as it went in. */
static void offer_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features)
{
    vulkan_support support = gll_vulkan_support(physical);
    if (!support.lowered)
        return;
    vulkan_for_each_link (link, features) {
        gll_vulkan_set_features(link, support.own | support.lowered);
        gll_vulkan_withdraw(link, support.lowered);
    }
}

void gll_vulkan_GetPhysicalDeviceFeatures(VkPhysicalDevice physical,
                                          VkPhysicalDeviceFeatures *features)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    VkPhysicalDeviceFeatures2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    instance->next.GetPhysicalDeviceFeatures(physical, &chain.features);
    offer_features(physical, &chain);
    *features = chain.features;
}

void gll_vulkan_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical,
                                           VkPhysicalDeviceFeatures2 *features)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    instance->next.GetPhysicalDeviceFeatures2(physical, features);
    offer_features(physical, features);
}

/* For a named layer, this one included, the loader answers from the manifest. */
VkResult gll_vulkan_EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                       uint32_t *count,
                                                       VkExtensionProperties *extensions)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    if (layer && layer[0])
        return instance->next.EnumerateDeviceExtensionProperties(physical, layer, count,
                                                                 extensions);
    vulkan_extensions list;
    VkResult result = gll_vulkan_list_extensions(physical, &list);
    if (result == VK_SUCCESS) {
        if (extensions && *count < list.count)
            result = VK_INCOMPLETE;
        else
            *count = list.count;
        if (extensions)
            memcpy(extensions, list.items, *count * sizeof *extensions);
    }
    free(list.items);
    return result;
}

/* ---- Float controls ---- */

/* Lowered floats round to nearest and keep their subnormals. Halves are computed in the driver's
 * floats, so only doubles are sure of their infinities and signed zeros. */
#define SET_MODES(controls, type, keeps_special_values)                                            \
    do {                                                                                           \
        (controls)->shaderRoundingModeRTE##type = VK_TRUE;                                         \
        (controls)->shaderRoundingModeRTZ##type = VK_FALSE;                                        \
        (controls)->shaderDenormPreserve##type = VK_TRUE;                                          \
        (controls)->shaderDenormFlushToZero##type = VK_FALSE;                                      \
        (controls)->shaderSignedZeroInfNanPreserve##type = (keeps_special_values);                 \
    } while (0)

void gll_vulkan_GetPhysicalDeviceProperties2(VkPhysicalDevice physical,
                                             VkPhysicalDeviceProperties2 *properties)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    instance->next.GetPhysicalDeviceProperties2(physical, properties);
    VkPhysicalDeviceFloatControlsProperties *controls =
        gll_vulkan_find(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
    VkPhysicalDeviceVulkan12Properties *core =
        gll_vulkan_find(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    feature_set lowered = controls || core ? gll_vulkan_support(physical).lowered : 0;
    if (controls && lowered & FEATURE_FLOAT64)
        SET_MODES(controls, Float64, VK_TRUE);
    if (controls && lowered & FEATURE_FLOAT16)
        SET_MODES(controls, Float16, VK_FALSE);
    if (core && lowered & FEATURE_FLOAT64)
        SET_MODES(core, Float64, VK_TRUE);
    if (core && lowered & FEATURE_FLOAT16)
        SET_MODES(core, Float16, VK_FALSE);
}

/* ---- Formats ---- */

/* Every device takes the formats that 64-bit attributes are mapped to. */
static VkFormatFeatureFlags added_uses(VkPhysicalDevice physical, VkFormat format)
{
    feature_set feature = gll_vulkan_feature_of_format(format);
    bool is_mapped = feature && gll_vulkan_support(physical).lowered & feature;
    return is_mapped ? VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT : 0;
}

void gll_vulkan_GetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                                  VkFormatProperties *properties)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    instance->next.GetPhysicalDeviceFormatProperties(physical, format, properties);
    properties->bufferFeatures |= added_uses(physical, format);
}

void gll_vulkan_GetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format,
                                                   VkFormatProperties2 *properties)
{
    const vulkan_instance *instance = gll_vulkan_owner(physical);
    instance->next.GetPhysicalDeviceFormatProperties2(physical, format, properties);
    VkFormatFeatureFlags added = added_uses(physical, format);
    properties->formatProperties.bufferFeatures |= added;
    VkFormatProperties3 *wide = gll_vulkan_find(properties, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    if (wide)
        wide->bufferFeatures |= added;
}
