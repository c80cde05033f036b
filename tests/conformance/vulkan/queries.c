/* Scenarios that ask for the features in every form, and enable them. */
#define _DEFAULT_SOURCE
#include "host.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *const carriers[] = {
    "VK_KHR_16bit_storage", "VK_KHR_8bit_storage", "VK_KHR_shader_float16_int8",
    "VK_KHR_storage_buffer_storage_class", "VK_KHR_timeline_semaphore"};

#define HAS_CORE(f) ((f).shaderFloat64 && (f).shaderInt64 && (f).shaderInt16)
#define HAS_ARITHMETIC(f) ((f).shaderFloat16 && (f).shaderInt8)
#define HAS_STORAGE8(f)                                                                            \
    ((f).storageBuffer8BitAccess && (f).uniformAndStorageBuffer8BitAccess &&                       \
     (f).storagePushConstant8)
#define HAS_STORAGE16(f)                                                                           \
    ((f).storageBuffer16BitAccess && (f).uniformAndStorageBuffer16BitAccess &&                     \
     (f).storagePushConstant16 && (f).storageInputOutput16)

/* The features as a program for Vulkan 1.0 and 1.1 chains them. */
typedef struct extension_features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDevice16BitStorageFeatures storage16;
    VkPhysicalDevice8BitStorageFeatures storage8;
    VkPhysicalDeviceShaderFloat16Int8Features arithmetic;
} extension_features;

static void ask_extensions(const gpu *g, const char *command, extension_features *f)
{
    *f = (extension_features){INFO(PHYSICAL_DEVICE_FEATURES_2, &f->storage16),
                              INFO(PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, &f->storage8),
                              INFO(PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, &f->arithmetic),
                              INFO(PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES)};
    PFN_vkVoidFunction ask = vkGetInstanceProcAddr(g->instance, command);
    ((PFN_vkGetPhysicalDeviceFeatures2)ask)(g->physical, &f->core);
    EXPECT(HAS_CORE(f->core.features) && HAS_ARITHMETIC(f->arithmetic));
    EXPECT(HAS_STORAGE16(f->storage16) && HAS_STORAGE8(f->storage8));
    for (size_t i = 0; i < VULKAN_COUNT(carriers); i++)
        EXPECT(has_extension(g, carriers[i]));
}

static void ask_versions(const gpu *g)
{
    VkPhysicalDeviceVulkan12Features newer = INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    VkPhysicalDeviceVulkan11Features older = INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &newer);
    VkPhysicalDeviceFeatures2 core = INFO(PHYSICAL_DEVICE_FEATURES_2, &older);
    vkGetPhysicalDeviceFeatures2(g->physical, &core);
    EXPECT(HAS_CORE(core.features) && HAS_STORAGE16(older));
    EXPECT(HAS_ARITHMETIC(newer) && HAS_STORAGE8(newer) && newer.timelineSemaphore);
    EXPECT(!newer.shaderBufferInt64Atomics && !newer.shaderSharedInt64Atomics);
    EXPECT(!has_extension(g, "VK_KHR_shader_atomic_int64"));

    VkPhysicalDeviceFloatControlsProperties controls =
        INFO(PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
    VkPhysicalDeviceVulkan12Properties same =
        INFO(PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, &controls);
    VkPhysicalDeviceProperties2 properties = INFO(PHYSICAL_DEVICE_PROPERTIES_2, &same);
    vkGetPhysicalDeviceProperties2(g->physical, &properties);
    EXPECT(controls.shaderDenormPreserveFloat64 && controls.shaderRoundingModeRTEFloat16);
    EXPECT(same.shaderDenormPreserveFloat64 && same.shaderRoundingModeRTEFloat16);
    EXPECT(!controls.shaderRoundingModeRTZFloat64 && !same.shaderRoundingModeRTZFloat16);
}

static void ask_formats(const gpu *g)
{
    for (VkFormat format = VK_FORMAT_R64_UINT; format <= VK_FORMAT_R64G64B64A64_SFLOAT; format++) {
        VkFormatProperties plain;
        VkFormatProperties3 wide = INFO(FORMAT_PROPERTIES_3);
        VkFormatProperties2 chained = INFO(FORMAT_PROPERTIES_2, &wide);
        vkGetPhysicalDeviceFormatProperties(g->physical, format, &plain);
        vkGetPhysicalDeviceFormatProperties2(g->physical, format, &chained);
        EXPECT(plain.bufferFeatures & chained.formatProperties.bufferFeatures &
               wide.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
    }
}

/* The instances live at the same time, and each has its own version. */
void ask_queries(void)
{
    gpu plain = open_instance(VK_API_VERSION_1_0, NULL);
    gpu extended = open_instance(VK_API_VERSION_1_0, "VK_KHR_get_physical_device_properties2");
    gpu recent = open_instance(VK_API_VERSION_1_3, NULL);
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(plain.physical, &features);
    EXPECT(HAS_CORE(features) && features.robustBufferAccess);
    close_gpu(&plain);

    extension_features chain;
    ask_extensions(&extended, "vkGetPhysicalDeviceFeatures2KHR", &chain);
    ask_extensions(&recent, "vkGetPhysicalDeviceFeatures2", &chain);
    ask_versions(&recent);
    ask_formats(&recent);
    VkExtensionProperties two[2];
    uint32_t count = 2;
    EXPECT(vkEnumerateDeviceExtensionProperties(recent.physical, NULL, &count, two) ==
               VK_INCOMPLETE &&
           count == 2);
    close_gpu(&recent);
    close_gpu(&extended);
}

static VkResult create_device(gpu *g, VkDeviceCreateInfo info)
{
    VkDeviceQueueCreateInfo queue =
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = (float[]){1});
    info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    return vkCreateDevice(g->physical, &info, NULL, &g->device);
}

/* The request lies in memory that cannot be written. It starts with a struct whose size the layer
 * does not know, right before memory that cannot be read. */
static void create_from_guarded_chain(uint32_t version, const char *extension, const char *command)
{
    gpu g = open_instance(version, extension);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(pages != MAP_FAILED);
    ask_extensions(&g, command, (extension_features *)pages);
    VkPhysicalDeviceTimelineSemaphoreFeatures *first = (void *)(pages + page - sizeof *first);
    *first = (VkPhysicalDeviceTimelineSemaphoreFeatures)INFO(
        PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, pages, VK_TRUE);
    EXPECT(!mprotect(pages, page, PROT_READ) && !mprotect(pages + page, page, PROT_NONE));
    CHECK(create_device(&g, (VkDeviceCreateInfo){.pNext = first,
                                                 .enabledExtensionCount = VULKAN_COUNT(carriers),
                                                 .ppEnabledExtensionNames = carriers}));

    /* Validation below the layer sees whether that struct has arrived. */
    VkSemaphoreTypeCreateInfo timeline =
        INFO(SEMAPHORE_TYPE_CREATE_INFO, .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE);
    VkSemaphoreCreateInfo info = INFO(SEMAPHORE_CREATE_INFO, &timeline);
    VkSemaphore semaphore;
    CHECK(vkCreateSemaphore(g.device, &info, NULL, &semaphore));
    vkDestroySemaphore(g.device, semaphore, NULL);
    close_gpu(&g);
    munmap(pages, 2 * page);
}

void create_devices(void)
{
    static const VkPhysicalDeviceFeatures constant = {.shaderFloat64 = 1, .shaderInt64 = 1};
    gpu g = open_instance(VK_API_VERSION_1_0, NULL);
    CHECK(create_device(&g, (VkDeviceCreateInfo){.pEnabledFeatures = &constant}));
    EXPECT(!vkGetDeviceProcAddr(g.device, "vkCreateRayTracingPipelinesKHR"));
    close_gpu(&g);
    create_from_guarded_chain(VK_API_VERSION_1_0, "VK_KHR_get_physical_device_properties2",
                              "vkGetPhysicalDeviceFeatures2KHR");
    create_from_guarded_chain(VK_API_VERSION_1_1, NULL, "vkGetPhysicalDeviceFeatures2");
}

void refuse_atomics(void)
{
    gpu g = open_instance(VK_API_VERSION_1_2, NULL);
    VkPhysicalDeviceVulkan12Features atomics =
        INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .shaderBufferInt64Atomics = VK_TRUE);
    EXPECT(create_device(&g, (VkDeviceCreateInfo){.pNext = &atomics}) ==
           VK_ERROR_FEATURE_NOT_PRESENT);
    const char *name = "VK_KHR_shader_atomic_int64";
    EXPECT(create_device(&g, (VkDeviceCreateInfo){.enabledExtensionCount = 1,
                                                  .ppEnabledExtensionNames = &name}) ==
           VK_ERROR_EXTENSION_NOT_PRESENT);
    vkDestroyInstance(g.instance, NULL);
}
