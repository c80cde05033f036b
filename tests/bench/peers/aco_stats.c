/* Compiles a SPIR-V compute kernel with RADV for a GPU that need not be present,
 * and prints the compile time and the driver's statistics. -o saves the
 * disassembly. Set RADV_FORCE_FAMILY (tahiti, fiji, vega10, ...) to pick the
 * chip, and RADV_DEBUG=llvm for the LLVM back end instead of ACO.
 *
 * Build: cc -O2 aco_stats.c -lvulkan
 */
#include "peer_vulkan.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_ITEMS = 64 };

#define DEVICE_FUNCTION(device, name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

static void print_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *executable)
{
    VkPipelineExecutableStatisticKHR items[MAX_ITEMS] = {0};
    uint32_t count = MAX_ITEMS;
    for (uint32_t i = 0; i < count; i++)
        items[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    CHECK(DEVICE_FUNCTION(device, vkGetPipelineExecutableStatisticsKHR)(device, executable, &count,
                                                                        items));
    for (uint32_t i = 0; i < count; i++) {
        if (items[i].format != VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            continue;
        putchar(' ');
        for (const char *c = items[i].name; *c; c++)
            putchar(isalnum((unsigned char)*c) ? tolower((unsigned char)*c) : '_');
        printf("=%" PRIu64, items[i].value.u64);
    }
    putchar('\n');
}

static void save_disassembly(VkDevice device, const VkPipelineExecutableInfoKHR *executable,
                             const char *path)
{
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR query =
        DEVICE_FUNCTION(device, vkGetPipelineExecutableInternalRepresentationsKHR);
    VkPipelineExecutableInternalRepresentationKHR items[MAX_ITEMS] = {0};
    uint32_t count = MAX_ITEMS;
    for (uint32_t i = 0; i < count; i++)
        items[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;

    /* The first query gives the sizes and the second fills the buffers. */
    CHECK(query(device, executable, &count, items));
    for (uint32_t i = 0; i < count; i++)
        items[i].pData = allocate(items[i].dataSize + 1);
    CHECK(query(device, executable, &count, items));

    int saved = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(items[i].name, "Assembly") == 0) {
            write_file(path, items[i].pData, strlen(items[i].pData));
            saved = 1;
        }
        free(items[i].pData);
    }
    if (!saved)
        die("the driver gave no disassembly");
}

int main(int argc, char **argv)
{
    struct options o = parse_options(argc, argv);
    if (!getenv("RADV_FORCE_FAMILY"))
        die("set RADV_FORCE_FAMILY, for example to tahiti, fiji or vega10");
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);

    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE,
    };
    struct gpu gpu = open_gpu(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, &features);

    /* Time a plain compile, once: a repeat could hit RADV's in-memory cache, and
     * capturing statistics and text costs extra. */
    double ms;
    if (o.warmup_path)
        create_pipeline(&gpu, o.warmup_path, 0, &ms);
    create_pipeline(&gpu, o.kernel_path, 0, &ms);
    printf("compile_ms=%.3f", ms);

    VkPipelineCreateFlags capture = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (o.output_path)
        capture |= VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    VkPipelineExecutableInfoKHR executable = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
        .pipeline = create_pipeline(&gpu, o.kernel_path, capture, &ms),
    };
    print_statistics(gpu.device, &executable);
    if (o.output_path)
        save_disassembly(gpu.device, &executable, o.output_path);
    return 0;
}
