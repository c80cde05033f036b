/* Vulkan set-up shared by lavapipe_run.c and aco_stats.c. The driver is chosen
 * by the loader's VK_ICD_FILENAMES variable. */
#ifndef PEER_VULKAN_H
#define PEER_VULKAN_H

#include "peer.h"

#include <vulkan/vulkan.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        VkResult result_ = (call);                                                                 \
        if (result_ != VK_SUCCESS)                                                                 \
            die("%s failed: %d", #call, result_);                                                  \
    } while (0)

struct gpu {
    VkPhysicalDevice physical;
    VkDevice device;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
};

/* Opens the first device. extension and its feature struct may be NULL. */
static inline struct gpu open_gpu(const char *extension, const void *extension_features)
{
    struct gpu gpu;
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_1,
    };
    VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    VkInstance instance;
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(instance, &count, &gpu.physical) < 0 || !count)
        die("no Vulkan device");

    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu.physical, &properties);
    VkPhysicalDeviceFeatures supported;
    vkGetPhysicalDeviceFeatures(gpu.physical, &supported);
    fprintf(stderr, "%s, fp64 %u, int64 %u\n", properties.deviceName, supported.shaderFloat64,
            supported.shaderInt64);

    VkPhysicalDeviceFeatures features = {
        .shaderFloat64 = supported.shaderFloat64,
        .shaderInt64 = supported.shaderInt64,
    };
    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueCount = 1,
        .pQueuePriorities = (float[]){1},
    };
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = extension_features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = extension ? 1 : 0,
        .ppEnabledExtensionNames = &extension,
        .pEnabledFeatures = &features,
    };
    CHECK(vkCreateDevice(gpu.physical, &device_info, NULL, &gpu.device));

    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 2,
        .pBindings = bindings,
    };
    CHECK(vkCreateDescriptorSetLayout(gpu.device, &set_info, NULL, &gpu.set_layout));
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &gpu.set_layout,
    };
    CHECK(vkCreatePipelineLayout(gpu.device, &layout_info, NULL, &gpu.layout));
    return gpu;
}

/* Builds a compute pipeline from a SPIR-V file; *ms excludes reading the file. */
static inline VkPipeline create_pipeline(const struct gpu *gpu, const char *path,
                                         VkPipelineCreateFlags flags, double *ms)
{
    size_t size;
    uint32_t *code = read_file(path, &size);
    if (size < 20 || size % 4 || code[0] != 0x07230203)
        die("%s: not SPIR-V", path);

    double start = cpu_ms();
    VkShaderModuleCreateInfo module_info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = size,
        .pCode = code,
    };
    VkShaderModule module;
    CHECK(vkCreateShaderModule(gpu->device, &module_info, NULL, &module));
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = flags,
        .stage =
            {
                .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = "main",
            },
        .layout = gpu->layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    *ms = cpu_ms() - start;

    vkDestroyShaderModule(gpu->device, module, NULL);
    free(code);
    return pipeline;
}

#endif
