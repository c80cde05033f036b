/* Which environments have what. */
#include "spirv/write/target.h"

#include "spirv/common.h"
#include "spirv/write/write.h"

/* By the number of an environment's bit. */
static const struct {
    const char *name;
    uint32_t version;
} environments[] = {
    {"opengl", 0x10000},    {"vulkan1.0", 0x10000}, {"vulkan1.1", 0x10300},
    {"vulkan1.2", 0x10500}, {"vulkan1.3", 0x10600},
};

typedef struct capability_row {
    SpvCapability capability;
    unsigned environments;
    const char *extension;
    unsigned built_into; /* the environments whose SPIR-V needs no extension for it */
} capability_row;

/* clang-format off */
#define CORE(name, where) {SpvCapability##name, SPIRV_##where, NULL, 0}
#define EXTENSION(name, where, extension) {SpvCapability##name, SPIRV_##where, "SPV_" extension, 0}
#define PROMOTED(name, where, extension, since)                                                    \
    {SpvCapability##name, SPIRV_##where, "SPV_" extension, SPIRV_##since}
#define INDEXING(name) PROMOTED(name, ANYWHERE, "EXT_descriptor_indexing", FROM_VULKAN_1_2)

/* A capability that has no row is everywhere. */
static const capability_row capabilities[] = {
    CORE(AtomicStorage,                  OPENGL),
    CORE(SampledRect,                    OPENGL),
    CORE(ImageRect,                      OPENGL),
    CORE(InputAttachment,                VULKAN),
    CORE(GroupNonUniform,                FROM_VULKAN_1_1),
    CORE(GroupNonUniformVote,            FROM_VULKAN_1_1),
    CORE(GroupNonUniformArithmetic,      FROM_VULKAN_1_1),
    CORE(GroupNonUniformBallot,          FROM_VULKAN_1_1),
    CORE(GroupNonUniformShuffle,         FROM_VULKAN_1_1),
    CORE(GroupNonUniformShuffleRelative, FROM_VULKAN_1_1),
    CORE(GroupNonUniformClustered,       FROM_VULKAN_1_1),
    CORE(GroupNonUniformQuad,            FROM_VULKAN_1_1),
    EXTENSION(AtomicStorageOps,            OPENGL,   "KHR_shader_atomic_counter_ops"),
    EXTENSION(AtomicFloat32AddEXT,         ANYWHERE, "EXT_shader_atomic_float_add"),
    EXTENSION(AtomicFloat64AddEXT,         ANYWHERE, "EXT_shader_atomic_float_add"),
    EXTENSION(Int64ImageEXT,               ANYWHERE, "EXT_shader_image_int64"),
    EXTENSION(SampleMaskPostDepthCoverage, ANYWHERE, "KHR_post_depth_coverage"),
    EXTENSION(ComputeDerivativeGroupQuadsNV,  ANYWHERE, "NV_compute_shader_derivatives"),
    EXTENSION(ComputeDerivativeGroupLinearNV, ANYWHERE, "NV_compute_shader_derivatives"),
    EXTENSION(ShaderClockKHR,              ANYWHERE, "KHR_shader_clock"),
    EXTENSION(ShaderViewportIndexLayerEXT, ANYWHERE, "EXT_shader_viewport_index_layer"),
    EXTENSION(StencilExportEXT,            ANYWHERE, "EXT_shader_stencil_export"),
    EXTENSION(SubgroupBallotKHR,           ANYWHERE, "KHR_shader_ballot"),
    EXTENSION(SubgroupVoteKHR,             ANYWHERE, "KHR_subgroup_vote"),
    PROMOTED(DrawParameters,           ANYWHERE, "KHR_shader_draw_parameters", FROM_VULKAN_1_1),
    PROMOTED(MultiView,                VULKAN,   "KHR_multiview",              FROM_VULKAN_1_1),
    PROMOTED(DeviceGroup,              VULKAN,   "KHR_device_group",           FROM_VULKAN_1_1),
    PROMOTED(StorageBuffer16BitAccess, ANYWHERE, "KHR_16bit_storage",          FROM_VULKAN_1_1),
    PROMOTED(StorageUniform16,         ANYWHERE, "KHR_16bit_storage",          FROM_VULKAN_1_1),
    PROMOTED(StoragePushConstant16,    ANYWHERE, "KHR_16bit_storage",          FROM_VULKAN_1_1),
    PROMOTED(StorageInputOutput16,     ANYWHERE, "KHR_16bit_storage",          FROM_VULKAN_1_1),
    PROMOTED(StorageBuffer8BitAccess,  ANYWHERE, "KHR_8bit_storage",           FROM_VULKAN_1_2),
    PROMOTED(StoragePushConstant8,     ANYWHERE, "KHR_8bit_storage",           FROM_VULKAN_1_2),
    PROMOTED(UniformAndStorageBuffer8BitAccess, ANYWHERE, "KHR_8bit_storage",  FROM_VULKAN_1_2),
    PROMOTED(DenormPreserve,           VULKAN,   "KHR_float_controls",         FROM_VULKAN_1_2),
    PROMOTED(SignedZeroInfNanPreserve, VULKAN,   "KHR_float_controls",         FROM_VULKAN_1_2),
    PROMOTED(DemoteToHelperInvocation, ANYWHERE, "EXT_demote_to_helper_invocation", VULKAN_1_3),
    PROMOTED(RuntimeDescriptorArray,   VULKAN,   "EXT_descriptor_indexing",    FROM_VULKAN_1_2),
    INDEXING(ShaderNonUniform),
    INDEXING(UniformBufferArrayNonUniformIndexing),
    INDEXING(SampledImageArrayNonUniformIndexing),
    INDEXING(StorageBufferArrayNonUniformIndexing),
    INDEXING(StorageImageArrayNonUniformIndexing),
    INDEXING(InputAttachmentArrayNonUniformIndexing),
    INDEXING(UniformTexelBufferArrayNonUniformIndexing),
    INDEXING(StorageTexelBufferArrayNonUniformIndexing),
    INDEXING(InputAttachmentArrayDynamicIndexing),
    INDEXING(UniformTexelBufferArrayDynamicIndexing),
    INDEXING(StorageTexelBufferArrayDynamicIndexing),
};
/* clang-format on */

/* ---- Choosing ---- */

static spirv_environment lowest(unsigned set)
{
    return (spirv_environment)(1U << util_lowest_bit(set));
}

static const char *name_of(unsigned set)
{
    return environments[util_lowest_bit(set)].name;
}

spirv_target gll_target_start(gll_job *job, const char *name, unsigned preferred)
{
    if (!name)
        return (spirv_target){job, lowest(preferred), .possible = SPIRV_ANYWHERE};
    for (unsigned i = 0; i < UTIL_COUNT(environments); i++) {
        if (!strcmp(name, environments[i].name))
            return (spirv_target){job, lowest(1U << i), .possible = 1U << i};
    }
    gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
             "unknown environment '%.80s': expected opengl, or vulkan1.0 to vulkan1.3", name);
}

void gll_spirv_check_environment(gll_job *job, const char *name)
{
    gll_target_start(job, name, SPIRV_ANYWHERE);
}

bool gll_target_move_on(spirv_target *target)
{
    if (target->environment & target->possible)
        return false;
    target->environment = lowest(target->possible);
    target->capabilities.count = target->extensions.count = 0;
    return true;
}

uint32_t gll_target_version(const spirv_target *target)
{
    return environments[util_lowest_bit(target->environment)].version;
}

/* ---- Needs ---- */

void gll_target_needs(spirv_target *target, unsigned allowed, gll_location at, const char *what)
{
    if (!(target->possible & allowed) && target->narrowed_by)
        gll_fail(target->job, GLL_ERROR_UNSUPPORTED, at, "%s needs %s, but %s needs %s", what,
                 name_of(allowed), target->narrowed_by, name_of(target->possible));
    if (!(target->possible & allowed))
        gll_fail(target->job, GLL_ERROR_UNSUPPORTED, at, "%s cannot be written for %s: it needs %s",
                 what, name_of(target->possible), name_of(allowed));
    if (target->possible & ~allowed)
        target->narrowed_by = what;
    target->possible &= allowed;
}

void gll_target_extend(spirv_target *target, const char *extension)
{
    util_for_each (earlier, &target->extensions) {
        if (!strcmp(*earlier, extension))
            return;
    }
    util_push(target->job->scratch, &target->extensions, extension);
}

void gll_target_enable(spirv_target *target, SpvCapability capability, gll_location at)
{
    util_for_each (earlier, &target->capabilities) {
        if (*earlier == (uint32_t)capability)
            return;
    }
    util_push(target->job->scratch, &target->capabilities, capability);
    for (const capability_row *row = capabilities; row < capabilities + UTIL_COUNT(capabilities);
         row++) {
        if (row->capability != capability)
            continue;
        const char *name = gll_spirv_find_name(gll_spirv_capability_names, capability);
        gll_target_needs(target, row->environments, at,
                         gll_arena_format(target->job->scratch, "the capability %s", name));
        if (row->extension && !(target->environment & row->built_into))
            gll_target_extend(target, row->extension);
    }
}

/* ---- Modules from elsewhere ---- */

static unsigned environments_of_variable(spirv_module *module, const uint32_t *variable)
{
    uint32_t storage_class = variable[3];
    if (storage_class == SpvStorageClassPushConstant)
        return SPIRV_VULKAN;
    if (storage_class != SpvStorageClassUniformConstant &&
        storage_class != SpvStorageClassUniform && storage_class != SpvStorageClassStorageBuffer)
        return SPIRV_ANYWHERE;
    const spirv_decoration *set =
        spirv_find_decoration(module, variable[2], SpvDecorationDescriptorSet);
    if (!set || !spirv_find_decoration(module, variable[2], SpvDecorationBinding) ||
        spirv_find_decoration(module, variable[2], SpvDecorationLocation))
        return SPIRV_OPENGL;
    return set->value ? SPIRV_VULKAN : SPIRV_ANYWHERE;
}

unsigned gll_target_environments_of_built_in(uint32_t built_in)
{
    if (built_in == SpvBuiltInVertexId || built_in == SpvBuiltInInstanceId)
        return SPIRV_OPENGL;
    bool is_index = built_in == SpvBuiltInVertexIndex || built_in == SpvBuiltInInstanceIndex;
    return is_index ? SPIRV_VULKAN : SPIRV_ANYWHERE;
}

static unsigned environments_of(spirv_module *module, const uint32_t *instruction)
{
    switch (spirv_op(instruction)) {
    case SpvOpCapability:
        for (size_t i = 0; i < UTIL_COUNT(capabilities); i++) {
            if ((uint32_t)capabilities[i].capability == instruction[1])
                return capabilities[i].environments;
        }
        return SPIRV_ANYWHERE;
    case SpvOpExecutionMode:
        return instruction[2] == SpvExecutionModeOriginLowerLeft ||
                       instruction[2] == SpvExecutionModePixelCenterInteger
                   ? SPIRV_OPENGL
                   : SPIRV_ANYWHERE;
    case SpvOpDecorate:
        return instruction[2] == SpvDecorationBuiltIn
                   ? gll_target_environments_of_built_in(spirv_word(module, instruction, 3))
                   : SPIRV_ANYWHERE;
    case SpvOpTypeSampler: return SPIRV_VULKAN;
    case SpvOpVariable: return environments_of_variable(module, instruction);
    default: return SPIRV_ANYWHERE;
    }
}

bool gll_spirv_is_for(gll_job *job, const void *bytes, size_t size, const char *name)
{
    spirv_target target = gll_target_start(job, name, SPIRV_ANYWHERE);
    spirv_module module = gll_spirv_read(job, bytes, size);
    spirv_for_each_global (at, &module)
        target.possible &= environments_of(&module, at);
    return target.possible && module.words[SPIRV_VERSION_WORD] == gll_target_version(&target);
}
