/* Makes compute pipelines from a SPIR-V file, and prints the least processor time of
 * vkCreateShaderModule and of vkCreateComputePipelines. No cache is used.
 *
 * usage: vulkan_pipeline MODULE ROUNDS
 * Build: cc -O2 vulkan_pipeline.c -lvulkan
 */
#include "peer_vulkan.h"

#include <math.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        die("usage: vulkan_pipeline MODULE ROUNDS");
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    code.pCode = read_file(argv[1], &code.codeSize);
    struct gpu gpu = open_gpu(NULL, NULL);
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.pName = "main",
        .layout = gpu.layout,
    };

    double module_ms = INFINITY, pipeline_ms = INFINITY;
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
        VkPipeline pipeline;
        double start = cpu_ms();
        CHECK(vkCreateShaderModule(gpu.device, &code, NULL, &info.stage.module));
        double middle = cpu_ms();
        CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
        pipeline_ms = min_ms(pipeline_ms, cpu_ms() - middle);
        module_ms = min_ms(module_ms, middle - start);
        vkDestroyPipeline(gpu.device, pipeline, NULL);
        vkDestroyShaderModule(gpu.device, info.stage.module, NULL);
    }
    printf("module_ms=%.4f pipeline_ms=%.4f\n", module_ms, pipeline_ms);
    free((void *)code.pCode);
    return 0;
}
