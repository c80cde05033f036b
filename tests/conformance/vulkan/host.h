/* An ordinary Vulkan program that knows nothing of the layer. Each scenario ends it with a message
 * if something is not as Vulkan promises. */
#ifndef GLL_TESTS_VULKAN_HOST_H
#define GLL_TESTS_VULKAN_HOST_H

#include "layer/vulkan/api.h"

#include <string.h>

#define INFO(type, ...)                                                                            \
    {                                                                                              \
        .sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__                                             \
    }
#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define CHECK(call) EXPECT((call) == VK_SUCCESS)
#define COMMAND(gpu, name) ((PFN_##name)vkGetDeviceProcAddr((gpu)->device, #name))

_Noreturn void fail(const char *file, int line, const char *what);
_Noreturn void skip(const char *missing);

/* Every shader has a storage buffer at binding 0, a uniform buffer at 1, and push constants. */
enum { PUSH_BYTES = 24 };

typedef struct gpu {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
} gpu;

/* Fills the first two members. `extension` may be null. */
gpu open_instance(uint32_t version, const char *extension);
bool has_extension(const gpu *g, const char *name);
/* With all features of Vulkan 1.2, and with libraries and dynamic vertex input where it can. */
gpu open_gpu(void);
/* The same, with one more extension and its struct of one feature. Skips if that is absent. */
gpu open_gpu_with(const char *extension, VkStructureType type);
void close_gpu(const gpu *g);

/* Reads NAME.spv from the current folder. The code is from malloc. */
VkShaderModuleCreateInfo read_code(const char *name);
VkShaderModule load_module(const gpu *g, const char *name);

typedef struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    size_t size;
    void *bytes;
} buffer;

VkDeviceMemory allocate(const gpu *g, VkMemoryRequirements needs);
/* Holds zeros if `contents` is null. */
buffer create_buffer(const gpu *g, const void *contents, size_t size);
void destroy_buffer(const gpu *g, buffer b);

/* A command buffer that is being recorded, with its resources bound. */
typedef struct job {
    VkCommandPool pool;
    VkDescriptorPool descriptors;
    VkCommandBuffer commands;
} job;

job begin_job(const gpu *g, VkPipelineBindPoint point, buffer storage, buffer uniforms,
              const void *pushed);
void finish_job(const gpu *g, job work);

/* The scenarios. */
void ask_queries(void);
void create_devices(void);
void refuse_atomics(void);
void compute(void);
void compute_narrow(void);
void compute_with_objects(void);
void trace_rays(void);
void refuse_code(void);
void use_threads(void);
void draw_plainly(void);
void draw_with_libraries(void);
void draw_with_dynamic_input(void);
void draw_from_words(void);

#endif
