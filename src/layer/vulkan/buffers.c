/* Pads buffers and their descriptors to whole words. A lowered shader reads 8- and 16-bit values
 * as parts of words, and a driver that checks bounds would drop a last word that is cut short. */
#include "layer/vulkan/copies.h"
#include "layer/vulkan/handlers.h"
#include "layer/vulkan/objects.h"

static VkDeviceSize padded(VkDeviceSize size)
{
    return size == VK_WHOLE_SIZE ? size : (size + 3) / 4 * 4;
}

static VkBufferCreateInfo pad_buffer(const vulkan_device *device, VkBufferCreateInfo info)
{
    info.size = device->pads_buffers ? padded(info.size) : info.size;
    return info;
}

VkResult gll_vulkan_CreateBuffer(VkDevice handle, const VkBufferCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
    const vulkan_device *device = gll_vulkan_owner(handle);
    VkBufferCreateInfo copy = pad_buffer(device, *info);
    return device->next.CreateBuffer(handle, &copy, allocator, buffer);
}

void gll_vulkan_GetDeviceBufferMemoryRequirements(VkDevice handle,
                                                  const VkDeviceBufferMemoryRequirements *info,
                                                  VkMemoryRequirements2 *needs)
{
    const vulkan_device *device = gll_vulkan_owner(handle);
    VkBufferCreateInfo buffer = pad_buffer(device, *info->pCreateInfo);
    VkDeviceBufferMemoryRequirements copy = {info->sType, info->pNext, &buffer};
    device->next.GetDeviceBufferMemoryRequirements(handle, &copy, needs);
}

static bool is_cut_short(const VkWriteDescriptorSet *write)
{
    bool has_buffers = write->descriptorType >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
                       write->descriptorType <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    for (uint32_t i = 0; has_buffers && i < write->descriptorCount; i++) {
        if (padded(write->pBufferInfo[i].range) != write->pBufferInfo[i].range)
            return true;
    }
    return false;
}

/* These commands cannot fail, so without memory the writes stay as they are. */
static const VkWriteDescriptorSet *pad_writes(const vulkan_device *device, vulkan_copies *copies,
                                              const VkWriteDescriptorSet *given, uint32_t count)
{
    VkWriteDescriptorSet *writes = NULL;
    for (uint32_t i = 0; device->pads_buffers && i < count; i++) {
        if (!is_cut_short(&given[i]))
            continue;
        if (!writes)
            writes = gll_vulkan_copy(copies, given, count * sizeof *given);
        VkDescriptorBufferInfo *buffers = gll_vulkan_copy(
            copies, given[i].pBufferInfo, given[i].descriptorCount * sizeof *buffers);
        if (!writes || !buffers)
            return given;
        for (uint32_t k = 0; k < given[i].descriptorCount; k++)
            buffers[k].range = padded(buffers[k].range);
        writes[i].pBufferInfo = buffers;
    }
    return writes ? writes : given;
}

void gll_vulkan_UpdateDescriptorSets(VkDevice handle, uint32_t count,
                                     const VkWriteDescriptorSet *writes, uint32_t move_count,
                                     const VkCopyDescriptorSet *moves)
{
    const vulkan_device *device = gll_vulkan_owner(handle);
    vulkan_copies copies = {0};
    device->next.UpdateDescriptorSets(handle, count, pad_writes(device, &copies, writes, count),
                                      move_count, moves);
    gll_vulkan_free_copies(&copies);
}

void gll_vulkan_CmdPushDescriptorSetKHR(VkCommandBuffer commands, VkPipelineBindPoint point,
                                        VkPipelineLayout layout, uint32_t set, uint32_t count,
                                        const VkWriteDescriptorSet *writes)
{
    const vulkan_device *device = gll_vulkan_owner(commands);
    vulkan_copies copies = {0};
    device->next.CmdPushDescriptorSetKHR(commands, point, layout, set, count,
                                         pad_writes(device, &copies, writes, count));
    gll_vulkan_free_copies(&copies);
}
