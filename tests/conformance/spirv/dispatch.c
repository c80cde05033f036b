/* Runs a compute shader once on the first Vulkan 1.2 device, with all its features. MEMORY is a
 * file with 128 bytes of push constants and then eight storage buffers of one size. It is
 * rewritten. With --address, the push constants start with the address of the first buffer.
 *
 * usage: vulkan-dispatch MODULE MEMORY GROUPS [--address]
 */
#include "../../bench/peers/peer_vulkan.h"

#include <string.h>

enum { PUSH_BYTES = 128, BUFFERS = 8 };

#define INFO(type, ...)                                                                            \
    {                                                                                              \
        .sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__                                             \
    }

static struct gpu open_device(void)
{
    struct gpu gpu;
    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2);
    VkInstanceCreateInfo instance_info =
        INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application);
    VkInstance instance;
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(instance, &count, &gpu.physical) < 0 || !count)
        die("no Vulkan device");

    VkPhysicalDeviceVulkan12Features newer = INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    VkPhysicalDeviceVulkan11Features older =
        INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &newer);
    VkPhysicalDeviceFeatures2 features = INFO(PHYSICAL_DEVICE_FEATURES_2, .pNext = &older);
    vkGetPhysicalDeviceFeatures2(gpu.physical, &features);
    VkDeviceQueueCreateInfo queue =
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = (float[]){1});
    VkDeviceCreateInfo device = INFO(DEVICE_CREATE_INFO, .pNext = &features,
                                     .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue);
    CHECK(vkCreateDevice(gpu.physical, &device, NULL, &gpu.device));

    VkDescriptorSetLayoutBinding bindings[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BUFFERS, .pBindings = bindings);
    CHECK(vkCreateDescriptorSetLayout(gpu.device, &set, NULL, &gpu.set_layout));
    VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout =
        INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &gpu.set_layout,
             .pushConstantRangeCount = 1, .pPushConstantRanges = &pushed);
    CHECK(vkCreatePipelineLayout(gpu.device, &layout, NULL, &gpu.layout));
    return gpu;
}

/* The buffers are parts of one. On a driver for the processor, all memory can be mapped.
 * `address` may be null. */
static void *bind_buffers(const struct gpu *gpu, size_t size, VkDescriptorSet *set, void *address)
{
    VkBufferCreateInfo info =
        INFO(BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    info.usage |= address ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0;
    VkBuffer buffer;
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
    VkMemoryAllocateInfo allocation = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size);
    VkMemoryAllocateFlagsInfo flags =
        INFO(MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    allocation.pNext = address ? &flags : NULL;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &allocation, NULL, &memory));
    CHECK(vkBindBufferMemory(gpu->device, buffer, memory, 0));
    if (address) {
        VkBufferDeviceAddressInfo which = INFO(BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer);
        VkDeviceAddress found = vkGetBufferDeviceAddress(gpu->device, &which);
        memcpy(address, &found, sizeof found);
    }

    VkDescriptorPoolSize room = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFERS};
    VkDescriptorPoolCreateInfo pool =
        INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &room);
    VkDescriptorSetAllocateInfo wanted = INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1,
                                              .pSetLayouts = &gpu->set_layout);
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &wanted.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu->device, &wanted, set));
    for (uint32_t i = 0; i < BUFFERS; i++) {
        VkDescriptorBufferInfo part = {buffer, size / BUFFERS * i, size / BUFFERS};
        VkWriteDescriptorSet write =
            INFO(WRITE_DESCRIPTOR_SET, .dstSet = *set, .dstBinding = i, .descriptorCount = 1,
                 .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &part);
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    void *mapping;
    CHECK(vkMapMemory(gpu->device, memory, 0, size, 0, &mapping));
    return mapping;
}

static void dispatch(const struct gpu *gpu, VkPipeline pipeline, VkDescriptorSet set,
                     const void *pushed, uint32_t groups)
{
    VkCommandPoolCreateInfo pool = INFO(COMMAND_POOL_CREATE_INFO);
    VkCommandBufferAllocateInfo wanted =
        INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1);
    VkCommandBuffer commands;
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &wanted.commandPool));
    CHECK(vkAllocateCommandBuffers(gpu->device, &wanted, &commands));
    VkCommandBufferBeginInfo begin = INFO(COMMAND_BUFFER_BEGIN_INFO);
    CHECK(vkBeginCommandBuffer(commands, &begin));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->layout, 0, 1, &set, 0,
                            NULL);
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES, pushed);
    vkCmdDispatch(commands, groups, 1, 1);
    CHECK(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(gpu->device, 0, 0, &queue);
    VkSubmitInfo submit = INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4 && (argument_count != 5 || strcmp(arguments[4], "--address") != 0))
        die("usage: vulkan-dispatch MODULE MEMORY GROUPS [--address]");
    size_t size;
    char *bytes = read_file(arguments[2], &size);
    if (size <= PUSH_BYTES)
        die("%s holds no buffers", arguments[2]);

    struct gpu gpu = open_device();
    VkDescriptorSet set;
    void *mapping = bind_buffers(&gpu, size - PUSH_BYTES, &set, argument_count == 5 ? bytes : NULL);
    memcpy(mapping, bytes + PUSH_BYTES, size - PUSH_BYTES);
    double unused;
    dispatch(&gpu, create_pipeline(&gpu, arguments[1], 0, &unused), set, bytes,
             (uint32_t)strtoul(arguments[3], NULL, 10));
    memcpy(bytes + PUSH_BYTES, mapping, size - PUSH_BYTES);

    FILE *out = fopen(arguments[2], "wb");
    if (!out || fwrite(bytes, 1, size, out) != size || fclose(out))
        die("cannot write %s", arguments[2]);
    free(bytes);
    return 0;
}
