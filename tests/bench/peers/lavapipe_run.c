/* Runs a SPIR-V compute kernel on a CPU Vulkan driver (lavapipe, SwiftShader),
 * and prints its compile latency and its time per invocation.
 *
 * Build: cc -O2 lavapipe_run.c -lvulkan
 */
#include "peer_vulkan.h"

#include <math.h>
#include <string.h>

struct runner {
    struct gpu gpu;
    VkQueue queue;
    VkCommandBuffer commands;
    VkDescriptorSet set;
};

static uint32_t host_memory_type(const struct gpu *gpu, uint32_t allowed)
{
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        if ((allowed >> i & 1) && (memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    }
    die("no host-visible memory");
}

/* Creates a storage buffer at the given binding and returns its mapping. */
static void *bind_buffer(const struct runner *r, uint32_t binding, size_t size)
{
    VkDevice device = r->gpu.device;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    VkBuffer buffer;
    CHECK(vkCreateBuffer(device, &info, NULL, &buffer));

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = host_memory_type(&r->gpu, needs.memoryTypeBits),
    };
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, &allocation, NULL, &memory));
    CHECK(vkBindBufferMemory(device, buffer, memory, 0));

    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = r->set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, size},
    };
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);

    void *mapping;
    CHECK(vkMapMemory(device, memory, 0, size, 0, &mapping));
    return mapping;
}

static struct runner create_runner(void)
{
    struct runner r = {.gpu = open_gpu(NULL, NULL)};
    VkDevice device = r.gpu.device;
    vkGetDeviceQueue(device, 0, 0, &r.queue);

    VkCommandPoolCreateInfo command_pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
    };
    VkCommandBufferAllocateInfo commands_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandBufferCount = 1,
    };
    CHECK(vkCreateCommandPool(device, &command_pool_info, NULL, &commands_info.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &commands_info, &r.commands));

    VkDescriptorPoolCreateInfo set_pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2},
    };
    VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = 1,
        .pSetLayouts = &r.gpu.set_layout,
    };
    CHECK(vkCreateDescriptorPool(device, &set_pool_info, NULL, &set_info.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &set_info, &r.set));
    return r;
}

static double dispatch_ms(const struct runner *r, VkPipeline pipeline, size_t groups)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier to_host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &r->commands,
    };

    double start = cpu_ms();
    CHECK(vkBeginCommandBuffer(r->commands, &begin));
    vkCmdBindPipeline(r->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(r->commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->gpu.layout, 0, 1,
                            &r->set, 0, NULL);
    vkCmdDispatch(r->commands, (uint32_t)groups, 1, 1);
    vkCmdPipelineBarrier(r->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(r->commands));
    CHECK(vkQueueSubmit(r->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(r->queue));
    return cpu_ms() - start;
}

/* A driver may generate machine code only at the first dispatch, so *ms includes
 * that dispatch, less the cost of a second one. */
static VkPipeline compile(const struct runner *r, const char *path, double *ms)
{
    VkPipeline pipeline = create_pipeline(&r->gpu, path, 0, ms);
    *ms += dispatch_ms(r, pipeline, 1);
    *ms -= dispatch_ms(r, pipeline, 1);
    return pipeline;
}

int main(int argc, char **argv)
{
    struct options o = parse_options(argc, argv);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("LP_NUM_THREADS", "0", 0);
    struct runner r = create_runner();

    uint32_t *input = load_input(&o);
    size_t output_size = o.invocations * sizeof(uint32_t);
    memcpy(bind_buffer(&r, 0, output_size * WORDS_IN), input, output_size * WORDS_IN);
    const uint32_t *output = bind_buffer(&r, 1, output_size);
    free(input);

    double compile_ms;
    if (o.warmup_path)
        compile(&r, o.warmup_path, &compile_ms);
    VkPipeline pipeline = compile(&r, o.kernel_path, &compile_ms);

    double best = INFINITY;
    for (int run = 0; run < o.runs; run++)
        best = min_ms(best, dispatch_ms(&r, pipeline, o.invocations / GROUP_SIZE));

    printf("compile_ms=%.3f ", compile_ms);
    report_run(&o, best, output);
    return 0;
}
