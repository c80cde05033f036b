/* Scenarios with compute shaders, which enter in every way that Vulkan has. The processor gives the
 * right values. */
#include "host.h"

#include <pthread.h>
#include <stdlib.h>

/* ---- wide.comp ---- */

typedef struct constants {
    double scale;
    uint64_t salt;
    int32_t count;
    VkBool32 negates;
} constants;

static const constants defaults = {0.1, 0x100000001, 2, false};
static const constants chosen = {1.0 / 3, 0xfedcba9876543210, 5, true};

static VkSpecializationInfo specialise(const constants *values)
{
    static const VkSpecializationMapEntry entries[] = {{3, offsetof(constants, negates), 4},
                                                       {0, offsetof(constants, scale), 8},
                                                       {1, offsetof(constants, salt), 8},
                                                       {2, offsetof(constants, count), 4},
                                                       {99, 0, 4}};
    return (VkSpecializationInfo){VULKAN_COUNT(entries), entries, sizeof *values, values};
}

static VkComputePipelineCreateInfo describe(const gpu *g, VkShaderModule module, const char *entry,
                                            const VkSpecializationInfo *values)
{
    return (VkComputePipelineCreateInfo)INFO(
        COMPUTE_PIPELINE_CREATE_INFO, .layout = g->layout, .basePipelineIndex = -1,
        .stage = INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                      .module = module, .pName = entry, .pSpecializationInfo = values));
}

static VkPipeline create(const gpu *g, VkPipelineCache cache, VkComputePipelineCreateInfo info)
{
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(g->device, cache, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* A pipeline, or else a shader object. */
typedef struct kernel {
    VkPipeline pipeline;
    VkShaderEXT object;
} kernel;

/* Runs the kernel once, and destroys it. */
static void run(const gpu *g, kernel k, const void *given, size_t given_size, const void *pushed,
                void *results, size_t results_size)
{
    typedef void bind_shaders(VkCommandBuffer, uint32_t, const VkShaderStageFlagBits *,
                              const VkShaderEXT *);
    typedef void destroy_shader(VkDevice, VkShaderEXT, const VkAllocationCallbacks *);
    buffer storage = create_buffer(g, NULL, results_size);
    buffer uniforms = create_buffer(g, given, given_size);
    job work = begin_job(g, VK_PIPELINE_BIND_POINT_COMPUTE, storage, uniforms, pushed);
    if (k.object)
        ((bind_shaders *)vkGetDeviceProcAddr(g->device, "vkCmdBindShadersEXT"))(
            work.commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &k.object);
    else
        vkCmdBindPipeline(work.commands, VK_PIPELINE_BIND_POINT_COMPUTE, k.pipeline);
    vkCmdDispatch(work.commands, 1, 1, 1);
    finish_job(g, work);
    memcpy(results, storage.bytes, results_size);
    destroy_buffer(g, storage);
    destroy_buffer(g, uniforms);
    if (k.object)
        ((destroy_shader *)vkGetDeviceProcAddr(g->device, "vkDestroyShaderEXT"))(g->device,
                                                                                 k.object, NULL);
    vkDestroyPipeline(g->device, k.pipeline, NULL);
}

static void expect_wide(const gpu *g, kernel k, const constants *values)
{
    struct {
        double real;
        uint64_t whole;
    } given = {0.7, 0x123456789}, results;
    const double pushed[] = {1, 2, 1e-3};
    run(g, k, &given, sizeof given, pushed, &results, sizeof results);
    uint64_t power = 1;
    for (int i = 0; i < values->count; i++)
        power *= given.whole;
    double sum = given.real * values->scale + pushed[2];
    EXPECT(results.real == (values->negates ? -sum : sum));
    EXPECT(results.whole == (power ^ values->salt));
}

static void expect_constant(const gpu *g, VkPipeline pipeline, uint32_t value)
{
    uint32_t unused[PUSH_BYTES / 4] = {0}, result;
    run(g, (kernel){pipeline}, unused, sizeof unused, unused, &result, sizeof result);
    EXPECT(result == value);
}

/* The pipelines share a cache, and outlive their module. */
static void compute_from_module(const gpu *g)
{
    VkPipelineCacheCreateInfo empty = INFO(PIPELINE_CACHE_CREATE_INFO);
    VkPipelineCache cache;
    CHECK(vkCreatePipelineCache(g->device, &empty, NULL, &cache));
    VkShaderModule module = load_module(g, "wide");
    VkSpecializationInfo values = specialise(&chosen);
    VkComputePipelineCreateInfo infos[] = {describe(g, module, "main", &values),
                                           describe(g, module, "main", NULL)};
    VkPipeline pipelines[2];
    CHECK(vkCreateComputePipelines(g->device, cache, 2, infos, NULL, pipelines));
    EXPECT(infos[0].stage.module == module && infos[0].stage.pSpecializationInfo == &values);
    vkDestroyShaderModule(g->device, module, NULL);
    vkDestroyPipelineCache(g->device, cache, NULL);
    expect_wide(g, (kernel){pipelines[0]}, &chosen);
    expect_wide(g, (kernel){pipelines[1]}, &defaults);
}

static void compute_from_chained_code(const gpu *g)
{
    VkShaderModuleCreateInfo code = read_code("wide"), before = code;
    VkSpecializationInfo values = specialise(&chosen);
    VkComputePipelineCreateInfo info = describe(g, VK_NULL_HANDLE, "main", &values);
    info.stage.pNext = &code;
    expect_wide(g, (kernel){create(g, VK_NULL_HANDLE, info)}, &chosen);
    EXPECT(code.pCode == before.pCode && code.codeSize == before.codeSize);
    free((void *)code.pCode);
}

/* The module's entry points `first` and `second` store 1 and 2. */
static void compute_from_entries(const gpu *g, const char *name)
{
    VkShaderModule module = load_module(g, name);
    expect_constant(g, create(g, VK_NULL_HANDLE, describe(g, module, "second", NULL)), 2);
    expect_constant(g, create(g, VK_NULL_HANDLE, describe(g, module, "first", NULL)), 1);
    vkDestroyShaderModule(g->device, module, NULL);
}

static void compute_from_single(const gpu *g, const char *name)
{
    VkShaderModule module = load_module(g, name);
    expect_constant(g, create(g, VK_NULL_HANDLE, describe(g, module, "first", NULL)), 1);
    vkDestroyShaderModule(g->device, module, NULL);
}

void compute(void)
{
    gpu g = open_gpu();
    compute_from_module(&g);
    compute_from_chained_code(&g);
    compute_from_entries(&g, "wide-entries");
    compute_from_single(&g, "plain");
    close_gpu(&g);
}

/* ---- narrow.comp ---- */

/* Neither buffer ends at a whole word. In halves, 2048 + 3 is a tie that rounds to 2052. */
void compute_narrow(void)
{
    gpu g = open_gpu();
    struct {
        uint16_t step;
        int8_t bias;
        double tail;
    } narrow = {0x4200, -7, 0.1};
    VkSpecializationMapEntry entries[] = {{0, 0, 2}, {1, 2, 1}, {2, 8, 8}};
    VkSpecializationInfo values = {3, entries, sizeof narrow, &narrow};
    VkShaderModule module = load_module(&g, "narrow");
    VkPipeline pipeline = create(&g, VK_NULL_HANDLE, describe(&g, module, "main", &values));

    const int16_t given[] = {0x6800, -300, 250}, pushed[PUSH_BYTES / 2] = {12, 301};
    struct {
        double real;
        uint16_t half_sum;
        int16_t product;
        uint8_t bytes[3];
    } results;
    run(&g, (kernel){pipeline}, given, 5, pushed, &results, 15);
    EXPECT(results.half_sum == 0x6802 && results.real == 2052 + 0.1);
    EXPECT(results.product == (int16_t)(-300 * 301));
    EXPECT(results.bytes[0] == 255 && results.bytes[1] == 0 && results.bytes[2] == 1);
    vkDestroyShaderModule(g.device, module, NULL);

    compute_from_entries(&g, "narrow-entries");
    compute_from_single(&g, "half");
    compute_from_single(&g, "idle-capabilities");
    close_gpu(&g);
}

/* ---- Newer ways in ---- */

void compute_with_objects(void)
{
    enum { SHADER_OBJECT_FEATURES = 1000482000 };
    gpu g = open_gpu_with("VK_EXT_shader_object", (VkStructureType)SHADER_OBJECT_FEATURES);
    VkShaderModuleCreateInfo code = read_code("wide");
    VkSpecializationInfo values = specialise(&chosen);
    VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, PUSH_BYTES};
    VkShaderCreateInfoEXT info =
        INFO(SHADER_CREATE_INFO_EXT, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
             .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT, .codeSize = code.codeSize,
             .pCode = code.pCode, .pName = "main", .setLayoutCount = 1,
             .pSetLayouts = &g.set_layout, .pushConstantRangeCount = 1,
             .pPushConstantRanges = &pushed, .pSpecializationInfo = &values);
    VkShaderEXT object;
    CHECK(COMMAND(&g, vkCreateShadersEXT)(g.device, 1, &info, NULL, &object));
    expect_wide(&g, (kernel){.object = object}, &chosen);
    free((void *)code.pCode);
    close_gpu(&g);
}

/* Only creates the pipeline; the layer's messages tell that its stage was lowered. */
void trace_rays(void)
{
    gpu g = open_gpu_with("VK_KHR_ray_tracing_pipeline",
                          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR);
    VkSpecializationInfo values = specialise(&chosen);
    VkPipelineShaderStageCreateInfo stage =
        describe(&g, load_module(&g, "rays"), "main", &values).stage;
    stage.stage = VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    VkRayTracingShaderGroupCreateInfoKHR group =
        INFO(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, .closestHitShader = VK_SHADER_UNUSED_KHR,
             .anyHitShader = VK_SHADER_UNUSED_KHR, .intersectionShader = VK_SHADER_UNUSED_KHR);
    VkRayTracingPipelineCreateInfoKHR info =
        INFO(RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = 1, .pStages = &stage,
             .groupCount = 1, .pGroups = &group, .layout = g.layout);
    VkPipeline pipeline;
    CHECK(COMMAND(&g, vkCreateRayTracingPipelinesKHR)(g.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1,
                                                      &info, NULL, &pipeline));
    vkDestroyPipeline(g.device, pipeline, NULL);
    vkDestroyShaderModule(g.device, stage.module, NULL);
    close_gpu(&g);
}

/* ---- Code that cannot be lowered ---- */

/* The second of four fails. The fourth derives from the third. */
static void refuse_in_batch(const gpu *g, const VkShaderModuleCreateInfo *bad, VkFlags flags)
{
    VkShaderModule module = load_module(g, "plain");
    VkComputePipelineCreateInfo good = describe(g, module, "first", NULL);
    VkComputePipelineCreateInfo infos[] = {good, describe(g, VK_NULL_HANDLE, "main", NULL), good,
                                           good};
    infos[1].stage.pNext = bad;
    infos[1].flags = flags;
    infos[2].flags = VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
    infos[3].flags = VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    infos[3].basePipelineIndex = 2;
    VkPipeline pipelines[4];
    memset(pipelines, 0xff, sizeof pipelines);
    EXPECT(vkCreateComputePipelines(g->device, VK_NULL_HANDLE, 4, infos, NULL, pipelines) ==
           VK_ERROR_UNKNOWN);
    for (int i = 0; i < 4; i++) {
        EXPECT(!pipelines[i] == (i == 1 || (i > 1 && flags)));
        if (pipelines[i])
            expect_constant(g, pipelines[i], 1);
    }
    vkDestroyShaderModule(g->device, module, NULL);
}

void refuse_code(void)
{
    gpu g = open_gpu();
    VkShaderModuleCreateInfo atomic = read_code("atomic"), cut = read_code("wide");
    cut.codeSize -= 12;
    VkShaderModule module;
    EXPECT(vkCreateShaderModule(g.device, &atomic, NULL, &module) == VK_ERROR_UNKNOWN);
    EXPECT(vkCreateShaderModule(g.device, &cut, NULL, &module) == VK_ERROR_UNKNOWN);
    refuse_in_batch(&g, &atomic, 0);
    refuse_in_batch(&g, &atomic, VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT);
    free((void *)atomic.pCode);
    free((void *)cut.pCode);
    close_gpu(&g);
}

/* ---- Threads ---- */

enum { THREADS = 4, ROUNDS = 3 };

typedef struct worker {
    pthread_t thread;
    pthread_barrier_t *barrier;
    const gpu *shared;
    VkShaderModule module;
    constants values;
    VkPipeline pipelines[ROUNDS];
} worker;

/* Uses the shared device's module and modules of its own, while other devices come and go. Between
 * the barriers no lock of the driver's orders the threads, and so none hides a race. */
static void *make_pipelines(void *context)
{
    worker *w = context;
    VkSpecializationInfo values = specialise(&w->values);
    gpu own = open_gpu();
    for (int i = 0; i < ROUNDS; i++) {
        pthread_barrier_wait(w->barrier);
        VkShaderModule module = load_module(w->shared, "wide");
        pthread_barrier_wait(w->barrier);
        w->pipelines[i] = create(w->shared, VK_NULL_HANDLE,
                                 describe(w->shared, i ? module : w->module, "main", &values));
        vkDestroyShaderModule(w->shared->device, module, NULL);
    }
    compute_from_single(&own, "half");
    close_gpu(&own);
    return NULL;
}

void use_threads(void)
{
    gpu g = open_gpu();
    VkShaderModule module = load_module(&g, "wide");
    worker workers[THREADS];
    pthread_barrier_t barrier;
    EXPECT(!pthread_barrier_init(&barrier, NULL, THREADS));
    for (int i = 0; i < THREADS; i++) {
        workers[i] =
            (worker){.barrier = &barrier, &g, module, {i + 0.3, (uint64_t)i << 40, i + 1, i % 2}};
        EXPECT(!pthread_create(&workers[i].thread, NULL, make_pipelines, &workers[i]));
    }
    for (int i = 0; i < THREADS; i++)
        EXPECT(!pthread_join(workers[i].thread, NULL));
    pthread_barrier_destroy(&barrier);
    for (int i = 0; i < THREADS * ROUNDS; i++) {
        const worker *w = &workers[i / ROUNDS];
        expect_wide(&g, (kernel){w->pipelines[i % ROUNDS]}, &w->values);
    }
    vkDestroyShaderModule(g.device, module, NULL);
    close_gpu(&g);
}
