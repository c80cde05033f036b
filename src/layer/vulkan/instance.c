/* Joins the call chain of an instance, and reads the user's settings for it. */
#include "layer/report.h"
#include "layer/vulkan/handlers.h"
#include "layer/vulkan/objects.h"

#include <stdlib.h>
#include <string.h>

/* Leaves `features` as it is if the variable is unset or empty. */
static bool read_setting(const char *variable, feature_set *features)
{
    const char *value = getenv(variable);
    if (!value || !value[0])
        return true;
    if (!strcmp(value, "0") || !strcmp(value, "1"))
        value = value[0] == '1' ? "all" : "";
    if (gll_vulkan_read_passes(value, features))
        return true;
    gll_layer_complain("%s: expected all, or some of %s, found '%.80s'", variable,
                       gll_vulkan_passes_for(FEATURES_ALL).names, value);
    return false;
}

/* The loader's note of what lies below this layer. Each layer moves it on by one. */
static VkLayerInstanceCreateInfo *find_note(const VkInstanceCreateInfo *info)
{
    vulkan_for_each_link (link, info->pNext) {
        VkLayerInstanceCreateInfo *note = (VkLayerInstanceCreateInfo *)link;
        if (link->sType == VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO &&
            note->function == VK_LAYER_LINK_INFO)
            return note;
    }
    return NULL;
}

static bool enables(const VkInstanceCreateInfo *info, const char *extension)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (!strcmp(info->ppEnabledExtensionNames[i], extension))
            return true;
    }
    return false;
}

static void find_commands(vulkan_instance *instance, const VkInstanceCreateInfo *info)
{
#define FIND(name, spelling)                                                                       \
    instance->next.name =                                                                          \
        (PFN_vk##name)instance->next.GetInstanceProcAddr(instance->handle, "vk" spelling);
    FIND(GetPhysicalDeviceProperties, "GetPhysicalDeviceProperties")
#define INSTANCE_HOOK(name) FIND(name, #name)
#include "layer/vulkan/hooks.def"

    instance->has_chained_queries = instance->version >= VK_API_VERSION_1_1;
    if (enables(info, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)) {
        instance->has_chained_queries = true;
#define INSTANCE_ALIAS(name, suffix) FIND(name, #name #suffix)
#include "layer/vulkan/hooks.def"
    }
}

VkResult gll_vulkan_CreateInstance(const VkInstanceCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *note = find_note(info);
    feature_set offered = FEATURES_ALL, forced = 0;
    if (!note || !read_setting("GLSL_LOWER_OFFER", &offered) ||
        !read_setting("GLSL_LOWER_FORCE", &forced))
        return VK_ERROR_INITIALIZATION_FAILED;
    vulkan_instance *instance = malloc(sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    PFN_vkGetInstanceProcAddr find = note->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    note->u.pLayerInfo = note->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(instance);
        return result;
    }
    *instance = (vulkan_instance){
        .handle = *handle,
        .version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : VK_API_VERSION_1_0,
        .offered = offered,
        .forced = forced,
        .next.GetInstanceProcAddr = find,
    };
    find_commands(instance, info);
    gll_vulkan_remember(&instance->object, *handle);
    return VK_SUCCESS;
}

/* It is forgotten first, since another thread's new instance may get its key at once. */
void gll_vulkan_DestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    vulkan_instance *instance = gll_vulkan_owner(handle);
    gll_vulkan_forget(&instance->object);
    instance->next.DestroyInstance(handle, allocator);
    free(instance);
}
