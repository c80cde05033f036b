/* How the loader finds the layer's commands: version 2 of its layer interface. */
#include "layer/vulkan/handlers.h"
#include "layer/vulkan/objects.h"

#include <string.h>

typedef enum condition { OF_INSTANCE, ALWAYS, IF_LOWERING, IF_PADDING } condition;

typedef struct hook {
    const char *name;
    PFN_vkVoidFunction handler;
    condition when;
} hook;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance handle,
                                                                  const char *name);
static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice handle, const char *name);

static const hook hooks[] = {
    {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)find_for_instance, OF_INSTANCE},
    {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)find_for_device, ALWAYS},
#define HOOK(spelling, name, when) {spelling, (PFN_vkVoidFunction)gll_vulkan_##name, when},
#define INSTANCE_HOOK(name) HOOK("vk" #name, name, OF_INSTANCE)
#define INSTANCE_ALIAS(name, suffix) HOOK("vk" #name #suffix, name, OF_INSTANCE)
#define DEVICE_HOOK(name, when) HOOK("vk" #name, name, when)
#define DEVICE_ALIAS(name, spelling, when) HOOK(spelling, name, when)
#include "layer/vulkan/hooks.def"
};

static const hook *find_hook(const char *name)
{
    for (size_t i = 0; i < VULKAN_COUNT(hooks); i++) {
        if (!strcmp(hooks[i].name, name))
            return &hooks[i];
    }
    return NULL;
}

/* A command that is absent below stays absent. */
static PFN_vkVoidFunction find_for_instance(VkInstance handle, const char *name)
{
    if (!strcmp(name, "vkCreateInstance"))
        return (PFN_vkVoidFunction)gll_vulkan_CreateInstance;
    const hook *own = find_hook(name);
    const vulkan_instance *instance = handle ? gll_vulkan_owner(handle) : NULL;
    if (!instance)
        return own ? own->handler : NULL;
    PFN_vkVoidFunction next = instance->next.GetInstanceProcAddr(handle, name);
    return own && (next || own->when == ALWAYS) ? own->handler : next;
}

static bool applies(const hook *own, const vulkan_device *device)
{
    return own->when == ALWAYS || (own->when == IF_LOWERING && device->lowered) ||
           (own->when == IF_PADDING && device->pads_buffers);
}

static PFN_vkVoidFunction find_for_device(VkDevice handle, const char *name)
{
    const vulkan_device *device = gll_vulkan_owner(handle);
    const hook *own = find_hook(name);
    PFN_vkVoidFunction next = device->next.GetDeviceProcAddr(handle, name);
    return own && next && applies(own, device) ? own->handler : next;
}

/* The library's only exported symbol. */
__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    enum { VERSION = 2 };
    if (pVersionStruct->loaderLayerInterfaceVersion < VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = find_for_instance;
    pVersionStruct->pfnGetDeviceProcAddr = find_for_device;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
