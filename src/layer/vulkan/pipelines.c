/* Creates batches of pipelines, from copies whose stages and vertex input suit the driver. */
#include "layer/vulkan/handlers.h"
#include "layer/vulkan/modules.h"
#include "layer/vulkan/vertices.h"

/* How the struct of every kind of pipeline starts, and how it ends. */
typedef struct __attribute__((may_alias)) pipeline_start {
    VkStructureType sType;
    const void *pNext;
    VkPipelineCreateFlags flags;
} pipeline_start;

typedef struct __attribute__((may_alias)) pipeline_base {
    VkPipeline handle;
    int32_t index;
} pipeline_base;

typedef struct batch {
    vulkan_call call;
    VkPipelineCache cache;
    const VkAllocationCallbacks *allocator;
} batch;

typedef struct pipeline_kind {
    size_t size;
    size_t base_offset;
    VkResult (*lower)(vulkan_call *call, void *info);
    VkResult (*create)(const batch *all, uint32_t count, const void *infos, VkPipeline *pipelines);
} pipeline_kind;

#define KIND(type, lower, create)                                                                  \
    (&(pipeline_kind){sizeof(type), offsetof(type, basePipelineHandle), lower, create})

static VkFlags64 flags_of(const void *info)
{
    const VkPipelineCreateFlags2CreateInfoKHR *wide =
        gll_vulkan_find(info, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    return wide ? wide->flags : ((const pipeline_start *)info)->flags;
}

static VkResult lower_stages(vulkan_call *call, const VkPipelineShaderStageCreateInfo **stages,
                             uint32_t count)
{
    VkPipelineShaderStageCreateInfo *copy =
        gll_vulkan_copy(&call->copies, *stages, count * sizeof *copy);
    VkResult result = copy ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = gll_vulkan_lower_stage(call, &copy[i]);
    *stages = copy;
    return result;
}

/* ---- Batches ---- */

/* Vulkan wants all pipelines tried, and null for those that fail. So when some could not be
 * lowered, the others go down one by one. A derivative of one that failed fails too. */
static VkResult create_singly(const batch *all, const pipeline_kind *kind, uint32_t count,
                              char *infos, const VkResult *lowerings, VkPipeline *pipelines)
{
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        char *info = infos + i * kind->size;
        pipeline_base *base = (pipeline_base *)(info + kind->base_offset);
        VkResult result = lowerings[i];
        if (flags_of(info) & VK_PIPELINE_CREATE_DERIVATIVE_BIT && (uint32_t)base->index < i) {
            *base = (pipeline_base){pipelines[base->index], -1};
            result = base->handle ? result : worst;
        }
        if (result == VK_SUCCESS)
            result = kind->create(all, 1, info, &pipelines[i]);
        if (result == VK_SUCCESS)
            continue;
        worst = worst < 0 ? worst : result;
        if (flags_of(info) & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return worst;
}

static VkResult create_batch(VkDevice handle, VkPipelineCache cache, const pipeline_kind *kind,
                             uint32_t count, const void *given,
                             const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    batch all = {{.device = gll_vulkan_owner(handle)}, cache, allocator};
    char *infos = gll_vulkan_copy(&all.call.copies, given, count * kind->size);
    VkResult *lowerings = gll_vulkan_allocate(&all.call.copies, count * sizeof *lowerings);
    for (uint32_t i = 0; i < count; i++)
        pipelines[i] = VK_NULL_HANDLE;

    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (infos && lowerings) {
        bool are_all_lowered = true;
        for (uint32_t i = 0; i < count; i++) {
            lowerings[i] = kind->lower(&all.call, infos + i * kind->size);
            are_all_lowered &= lowerings[i] == VK_SUCCESS;
        }
        result = are_all_lowered ? kind->create(&all, count, infos, pipelines)
                                 : create_singly(&all, kind, count, infos, lowerings, pipelines);
    }
    gll_vulkan_end_call(&all.call);
    return result;
}

/* ---- Compute ---- */

static VkResult lower_compute(vulkan_call *call, void *copy)
{
    VkComputePipelineCreateInfo *info = copy;
    return gll_vulkan_lower_stage(call, &info->stage);
}

static VkResult create_compute(const batch *all, uint32_t count, const void *infos,
                               VkPipeline *pipelines)
{
    const vulkan_device *device = all->call.device;
    return device->next.CreateComputePipelines(device->handle, all->cache, count, infos,
                                               all->allocator, pipelines);
}

VkResult gll_vulkan_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                           const VkComputePipelineCreateInfo *infos,
                                           const VkAllocationCallbacks *allocator,
                                           VkPipeline *pipelines)
{
    return create_batch(handle, cache,
                        KIND(VkComputePipelineCreateInfo, lower_compute, create_compute), count,
                        infos, allocator, pipelines);
}

/* ---- Graphics. What Vulkan ignores in a struct may point anywhere, and must not be read. ---- */

enum {
    VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    EARLY_STAGES = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    FRAGMENT_STAGE = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
};

/* The parts of a pipeline that the struct itself describes. */
static VkFlags parts_of(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *stated =
        gll_vulkan_find(info, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *linked =
        gll_vulkan_find(info, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (stated)
        return stated->flags;
    if (flags_of(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || (linked && linked->libraryCount))
        return 0;
    return VERTEX_INPUT | EARLY_STAGES | FRAGMENT_STAGE;
}

static bool has_fixed_vertex_input(const VkGraphicsPipelineCreateInfo *info, VkFlags parts)
{
    if (!(parts & VERTEX_INPUT) || !info->pVertexInputState)
        return false;
    for (uint32_t i = 0; parts & EARLY_STAGES && i < info->stageCount; i++) {
        if (info->pStages[i].stage == VK_SHADER_STAGE_MESH_BIT_EXT)
            return false;
    }
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++) {
        if (info->pDynamicState->pDynamicStates[i] == VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)
            return false;
    }
    return true;
}

static VkResult lower_graphics(vulkan_call *call, void *copy)
{
    VkGraphicsPipelineCreateInfo *info = copy;
    VkFlags parts = parts_of(info);
    VkResult result = VK_SUCCESS;
    if (has_fixed_vertex_input(info, parts))
        result = gll_vulkan_map_vertex_input(call->device, &call->copies, &info->pVertexInputState);
    if (result == VK_SUCCESS && parts & (EARLY_STAGES | FRAGMENT_STAGE))
        result = lower_stages(call, &info->pStages, info->stageCount);
    return result;
}

static VkResult create_graphics(const batch *all, uint32_t count, const void *infos,
                                VkPipeline *pipelines)
{
    const vulkan_device *device = all->call.device;
    return device->next.CreateGraphicsPipelines(device->handle, all->cache, count, infos,
                                                all->allocator, pipelines);
}

VkResult gll_vulkan_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                            const VkGraphicsPipelineCreateInfo *infos,
                                            const VkAllocationCallbacks *allocator,
                                            VkPipeline *pipelines)
{
    return create_batch(handle, cache,
                        KIND(VkGraphicsPipelineCreateInfo, lower_graphics, create_graphics), count,
                        infos, allocator, pipelines);
}

/* ---- Rays ---- */

static VkResult lower_rays(vulkan_call *call, void *copy)
{
    VkRayTracingPipelineCreateInfoKHR *info = copy;
    return lower_stages(call, &info->pStages, info->stageCount);
}

static VkResult create_rays(const batch *all, uint32_t count, const void *infos,
                            VkPipeline *pipelines)
{
    const vulkan_device *device = all->call.device;
    return device->next.CreateRayTracingPipelinesKHR(device->handle, VK_NULL_HANDLE, all->cache,
                                                     count, infos, all->allocator, pipelines);
}

/* The copies end with this call, so its work is never deferred. */
VkResult gll_vulkan_CreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR deferred,
                                                 VkPipelineCache cache, uint32_t count,
                                                 const VkRayTracingPipelineCreateInfoKHR *infos,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkPipeline *pipelines)
{
    VkResult result = create_batch(handle, cache,
                                   KIND(VkRayTracingPipelineCreateInfoKHR, lower_rays, create_rays),
                                   count, infos, allocator, pipelines);
    return deferred && result == VK_SUCCESS ? VK_OPERATION_NOT_DEFERRED_KHR : result;
}
