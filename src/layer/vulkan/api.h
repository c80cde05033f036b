/* Vulkan's headers, and what drivers have that Debian 12's headers do not. A layer that did not
 * know these would let code through to the driver as it is. */
#ifndef GLL_LAYER_VULKAN_API_H
#define GLL_LAYER_VULKAN_API_H

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vk_layer.h>

#define VULKAN_COUNT(array) (sizeof(array) / sizeof *(array))

/* How every struct of a chain starts. */
typedef struct __attribute__((may_alias)) vulkan_link {
    VkStructureType sType;
    const void *pNext;
} vulkan_link;

#define vulkan_for_each_link(link, chain)                                                          \
    for (vulkan_link * (link) = (vulkan_link *)(chain); (link);                                    \
         (link) = (vulkan_link *)(link)->pNext)

#ifndef VK_KHR_maintenance5
#define VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR ((VkStructureType)1000470005)

typedef struct VkPipelineCreateFlags2CreateInfoKHR {
    VkStructureType sType;
    const void *pNext;
    VkFlags64 flags;
} VkPipelineCreateFlags2CreateInfoKHR;
#endif

#ifndef VK_EXT_shader_object
#define VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT ((VkStructureType)1000482002)

VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)

typedef enum VkShaderCodeTypeEXT {
    VK_SHADER_CODE_TYPE_BINARY_EXT,
    VK_SHADER_CODE_TYPE_SPIRV_EXT,
} VkShaderCodeTypeEXT;

typedef struct VkShaderCreateInfoEXT {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags nextStage;
    VkShaderCodeTypeEXT codeType;
    size_t codeSize;
    const void *pCode;
    const char *pName;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout *pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange *pPushConstantRanges;
    const VkSpecializationInfo *pSpecializationInfo;
} VkShaderCreateInfoEXT;

typedef VkResult(VKAPI_PTR *PFN_vkCreateShadersEXT)(VkDevice, uint32_t,
                                                    const VkShaderCreateInfoEXT *,
                                                    const VkAllocationCallbacks *, VkShaderEXT *);
#endif

#endif
