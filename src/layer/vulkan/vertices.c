/* Maps 64-bit vertex attributes to the words that lowered shaders read. Three or four components
 * fill two locations, as they did before, and so become two attributes:
 *
 *     location 2, offset 8, R64G64B64_SFLOAT      location 2, offset  8, R32G32B32A32_UINT
 *                                                 location 3, offset 24, R32G32_UINT
 */
#include "layer/vulkan/vertices.h"

#include "layer/report.h"
#include "layer/vulkan/handlers.h"

typedef VkVertexInputAttributeDescription attribute;

/* The formats run UINT, SINT, SFLOAT for one component, then for two, and so on. */
enum { KINDS = 3, FIRST = VK_FORMAT_R64_UINT, LAST = VK_FORMAT_R64G64B64A64_SFLOAT };

feature_set gll_vulkan_feature_of_format(VkFormat format)
{
    if ((int)format < FIRST || (int)format > LAST)
        return 0;
    return (format - FIRST) % KINDS == KINDS - 1 ? FEATURE_FLOAT64 : FEATURE_INT64;
}

static VkFormat words_for(uint32_t components)
{
    return components == 1 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
}

/* A shader that reads only two components of more leaves the next location to others. */
static bool is_free(const vulkan_device *device, const attribute *list, uint32_t count,
                    uint32_t location)
{
    for (uint32_t i = 0; i < count; i++) {
        if (list[i].location == location)
            return false;
    }
    return location < device->attribute_limit;
}

/* `list` has room for twice `count`. Gives the new count. */
static uint32_t map_attributes(const vulkan_device *device, attribute *list, uint32_t count)
{
    uint32_t total = count;
    for (attribute *at = list; at < list + count; at++) {
        if (!(gll_vulkan_feature_of_format(at->format) & device->lowered))
            continue;
        uint32_t components = (at->format - FIRST) / KINDS + 1;
        at->format = words_for(components);
        if (components > 2 && is_free(device, list, count, at->location + 1))
            list[total++] = (attribute){at->location + 1, at->binding, words_for(components - 2),
                                        at->offset + 2 * sizeof(uint64_t)};
    }
    return total;
}

VkResult gll_vulkan_map_vertex_input(const vulkan_device *device, vulkan_copies *copies,
                                     const VkPipelineVertexInputStateCreateInfo **state)
{
    VkPipelineVertexInputStateCreateInfo *copy = gll_vulkan_copy(copies, *state, sizeof *copy);
    uint32_t count = (*state)->vertexAttributeDescriptionCount;
    attribute *list = gll_vulkan_allocate(copies, 2 * sizeof *list * count);
    if (!copy || !list)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        list[i] = copy->pVertexAttributeDescriptions[i];
    copy->pVertexAttributeDescriptions = list;
    copy->vertexAttributeDescriptionCount = map_attributes(device, list, count);
    *state = copy;
    return VK_SUCCESS;
}

void gll_vulkan_CmdSetVertexInputEXT(VkCommandBuffer commands, uint32_t binding_count,
                                     const VkVertexInputBindingDescription2EXT *bindings,
                                     uint32_t count,
                                     const VkVertexInputAttributeDescription2EXT *given)
{
    const vulkan_device *device = gll_vulkan_owner(commands);
    vulkan_copies copies = {0};
    attribute *list = gll_vulkan_allocate(&copies, 2 * sizeof *list * count);
    VkVertexInputAttributeDescription2EXT *mapped =
        gll_vulkan_allocate(&copies, 2 * sizeof *mapped * count);
    if (list && mapped) {
        for (uint32_t i = 0; i < count; i++)
            list[i] =
                (attribute){given[i].location, given[i].binding, given[i].format, given[i].offset};
        uint32_t total = map_attributes(device, list, count);
        for (uint32_t i = 0; i < total; i++)
            mapped[i] = (VkVertexInputAttributeDescription2EXT){
                VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT,
                i < count ? given[i].pNext : NULL,
                list[i].location,
                list[i].binding,
                list[i].format,
                list[i].offset};
        device->next.CmdSetVertexInputEXT(commands, binding_count, bindings, total, mapped);
    } else {
        gll_layer_complain("vkCmdSetVertexInputEXT is dropped: out of memory");
    }
    gll_vulkan_free_copies(&copies);
}
