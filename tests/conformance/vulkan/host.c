/* The host's set-up, and its choice of scenarios.
 *
 * usage: vulkan-host SCENARIO...
 */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

void fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
    _Exit(1);
}

void skip(const char *missing)
{
    fprintf(stderr, "the driver has no %s\n", missing);
    _Exit(77);
}

gpu open_instance(uint32_t version, const char *extension)
{
    gpu g = {0};
    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = version);
    VkInstanceCreateInfo info =
        INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
             .enabledExtensionCount = extension != NULL, .ppEnabledExtensionNames = &extension);
    CHECK(vkCreateInstance(&info, NULL, &g.instance));
    uint32_t count = 1;
    EXPECT(vkEnumeratePhysicalDevices(g.instance, &count, &g.physical) >= 0 && count == 1);
    return g;
}

bool has_extension(const gpu *g, const char *name)
{
    uint32_t count, matches = 0;
    CHECK(vkEnumerateDeviceExtensionProperties(g->physical, NULL, &count, NULL));
    VkExtensionProperties *all = calloc(count, sizeof *all);
    CHECK(vkEnumerateDeviceExtensionProperties(g->physical, NULL, &count, all));
    for (uint32_t i = 0; i < count; i++)
        matches += !strcmp(all[i].extensionName, name);
    free(all);
    EXPECT(matches <= 1);
    return matches;
}

static void create_layouts(gpu *g)
{
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayoutCreateInfo set =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 2, .pBindings = bindings);
    CHECK(vkCreateDescriptorSetLayout(g->device, &set, NULL, &g->set_layout));
    VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout =
        INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &g->set_layout,
             .pushConstantRangeCount = 1, .pPushConstantRanges = &pushed);
    CHECK(vkCreatePipelineLayout(g->device, &layout, NULL, &g->layout));
}

gpu open_gpu_with(const char *extension, VkStructureType type)
{
    gpu g = open_instance(VK_API_VERSION_1_3, NULL);
    if (extension && !has_extension(&g, extension))
        skip(extension);
    VkPhysicalDeviceVulkan13Features newest = INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    VkPhysicalDeviceVulkan12Features newer = INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &newest);
    VkPhysicalDeviceVulkan11Features older = INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &newer);
    VkPhysicalDeviceFeatures2 features = INFO(PHYSICAL_DEVICE_FEATURES_2, &older);
    vkGetPhysicalDeviceFeatures2(g.physical, &features);

    struct {
        const char *name;
        struct {
            VkStructureType sType;
            const void *pNext;
            VkBool32 members[8];
        } features;
    } optional[] = {
        {"VK_KHR_pipeline_library"},
        {"VK_EXT_graphics_pipeline_library",
         INFO(PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT)},
        {"VK_EXT_vertex_input_dynamic_state",
         INFO(PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT)},
        {extension, {type}},
    };
    const char *names[VULKAN_COUNT(optional)];
    VkDeviceQueueCreateInfo queue =
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = (float[]){1});
    VkDeviceCreateInfo info = INFO(DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue, .ppEnabledExtensionNames = names);
    for (size_t i = 0; i < VULKAN_COUNT(optional); i++) {
        if (!optional[i].name || !has_extension(&g, optional[i].name))
            continue;
        names[info.enabledExtensionCount++] = optional[i].name;
        optional[i].features.members[0] = VK_TRUE;
        optional[i].features.pNext = info.pNext;
        if (optional[i].features.sType)
            info.pNext = &optional[i].features;
    }
    CHECK(vkCreateDevice(g.physical, &info, NULL, &g.device));
    create_layouts(&g);
    return g;
}

gpu open_gpu(void)
{
    return open_gpu_with(NULL, 0);
}

void close_gpu(const gpu *g)
{
    if (g->layout) {
        vkDestroyPipelineLayout(g->device, g->layout, NULL);
        vkDestroyDescriptorSetLayout(g->device, g->set_layout, NULL);
    }
    vkDestroyDevice(g->device, NULL);
    vkDestroyInstance(g->instance, NULL);
}

VkShaderModuleCreateInfo read_code(const char *name)
{
    enum { ROOM = 1 << 16 };
    char path[64];
    snprintf(path, sizeof path, "%s.spv", name);
    FILE *file = fopen(path, "rb");
    uint32_t *words = malloc(ROOM);
    EXPECT(file && words);
    size_t size = fread(words, 1, ROOM, file);
    EXPECT(size < ROOM && !fclose(file));
    return (VkShaderModuleCreateInfo)INFO(SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                          .pCode = words);
}

VkShaderModule load_module(const gpu *g, const char *name)
{
    VkShaderModuleCreateInfo code = read_code(name);
    VkShaderModule module;
    CHECK(vkCreateShaderModule(g->device, &code, NULL, &module));
    free((void *)code.pCode);
    return module;
}

/* On a driver for the processor, all memory can be mapped. */
VkDeviceMemory allocate(const gpu *g, VkMemoryRequirements needs)
{
    VkMemoryAllocateInfo info = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size);
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(g->device, &info, NULL, &memory));
    return memory;
}

buffer create_buffer(const gpu *g, const void *contents, size_t size)
{
    buffer b = {.size = size};
    VkBufferCreateInfo info =
        INFO(BUFFER_CREATE_INFO, .size = size,
             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                      VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    CHECK(vkCreateBuffer(g->device, &info, NULL, &b.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(g->device, b.handle, &needs);
    VkDeviceBufferMemoryRequirements ahead = INFO(DEVICE_BUFFER_MEMORY_REQUIREMENTS, NULL, &info);
    VkMemoryRequirements2 foretold = INFO(MEMORY_REQUIREMENTS_2);
    vkGetDeviceBufferMemoryRequirements(g->device, &ahead, &foretold);
    EXPECT(foretold.memoryRequirements.size == needs.size);
    b.memory = allocate(g, needs);
    CHECK(vkBindBufferMemory(g->device, b.handle, b.memory, 0));
    CHECK(vkMapMemory(g->device, b.memory, 0, size, 0, &b.bytes));
    memset(b.bytes, 0, size);
    if (contents)
        memcpy(b.bytes, contents, size);
    return b;
}

void destroy_buffer(const gpu *g, buffer b)
{
    vkDestroyBuffer(g->device, b.handle, NULL);
    vkFreeMemory(g->device, b.memory, NULL);
}

job begin_job(const gpu *g, VkPipelineBindPoint point, buffer storage, buffer uniforms,
              const void *pushed)
{
    job work;
    VkDescriptorPoolSize room[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                   {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    VkDescriptorPoolCreateInfo descriptors =
        INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = room);
    CHECK(vkCreateDescriptorPool(g->device, &descriptors, NULL, &work.descriptors));
    VkDescriptorSetAllocateInfo one_set =
        INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = work.descriptors,
             .descriptorSetCount = 1, .pSetLayouts = &g->set_layout);
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(g->device, &one_set, &set));
    VkDescriptorBufferInfo parts[] = {{storage.handle, 0, storage.size},
                                      {uniforms.handle, 0, uniforms.size}};
    for (uint32_t i = 0; i < 2; i++) {
        VkWriteDescriptorSet write =
            INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i, .descriptorCount = 1,
                 .descriptorType = room[i].type, .pBufferInfo = &parts[i]);
        vkUpdateDescriptorSets(g->device, 1, &write, 0, NULL);
    }

    VkCommandPoolCreateInfo pool = INFO(COMMAND_POOL_CREATE_INFO);
    CHECK(vkCreateCommandPool(g->device, &pool, NULL, &work.pool));
    VkCommandBufferAllocateInfo one_buffer =
        INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = work.pool, .commandBufferCount = 1);
    CHECK(vkAllocateCommandBuffers(g->device, &one_buffer, &work.commands));
    VkCommandBufferBeginInfo begin = INFO(COMMAND_BUFFER_BEGIN_INFO);
    CHECK(vkBeginCommandBuffer(work.commands, &begin));
    vkCmdBindDescriptorSets(work.commands, point, g->layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(work.commands, g->layout, VK_SHADER_STAGE_ALL, 0, PUSH_BYTES, pushed);
    return work;
}

void finish_job(const gpu *g, job work)
{
    VkMemoryBarrier to_host = INFO(MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
    vkCmdPipelineBarrier(work.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(work.commands));
    VkQueue queue;
    vkGetDeviceQueue(g->device, 0, 0, &queue);
    VkSubmitInfo submit =
        INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &work.commands);
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(g->device, work.pool, NULL);
    vkDestroyDescriptorPool(g->device, work.descriptors, NULL);
}

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    {"queries", ask_queries},
    {"devices", create_devices},
    {"atomics", refuse_atomics},
    {"compute", compute},
    {"narrow", compute_narrow},
    {"objects", compute_with_objects},
    {"rays", trace_rays},
    {"refusals", refuse_code},
    {"threads", use_threads},
    {"draw", draw_plainly},
    {"libraries", draw_with_libraries},
    {"dynamic", draw_with_dynamic_input},
    {"words", draw_from_words},
};

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        size_t row = 0;
        while (row < VULKAN_COUNT(scenarios) && strcmp(scenarios[row].name, arguments[i]) != 0)
            row++;
        EXPECT(row < VULKAN_COUNT(scenarios));
        scenarios[row].run();
    }
    return 0;
}
