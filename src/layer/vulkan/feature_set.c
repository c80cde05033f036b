/* The tables of the features that the layer gives, and of those that it must take away. */
#include "layer/vulkan/feature_set.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <string.h>

/* ---- Passes and capabilities ---- */

/* 16-bit storage holds halves and integers, so it needs two passes. */
static const struct {
    const char *name;
    feature_set features;
} passes[] = {
    {"fp64", FEATURE_FLOAT64},
    {"int64", FEATURE_INT64},
    {"fp16", FEATURE_FLOAT16 | FEATURES_STORAGE16},
    {"int16", FEATURE_INT16 | FEATURE_INT8 | FEATURES_STORAGE},
};

pass_list gll_vulkan_passes_for(feature_set features)
{
    pass_list list = {""};
    size_t length = 0;
    for (size_t i = 0; i < VULKAN_COUNT(passes); i++) {
        if (passes[i].features & features)
            length += (size_t)snprintf(list.names + length, sizeof list.names - length, "%s%s",
                                       length ? "," : "", passes[i].name);
    }
    return list;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && !memcmp(text, word, length);
}

bool gll_vulkan_read_passes(const char *list, feature_set *features)
{
    unsigned named = 0;
    for (const char *at = list; *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        unsigned matches = 0;
        for (size_t i = 0; i < VULKAN_COUNT(passes); i++)
            matches |= (is_word(at, length, passes[i].name) || is_word(at, length, "all")) << i;
        if (!matches)
            return false;
        named |= matches;
        at += length;
    }
    *features = FEATURES_ALL;
    for (size_t i = 0; i < VULKAN_COUNT(passes); i++)
        *features &= named >> i & 1 ? FEATURES_ALL : ~passes[i].features;
    return true;
}

feature_set gll_vulkan_feature_of(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityFloat64: return FEATURE_FLOAT64;
    case SpvCapabilityInt64:
    case SpvCapabilityInt64Atomics: return FEATURE_INT64;
    case SpvCapabilityFloat16: return FEATURE_FLOAT16;
    case SpvCapabilityInt16: return FEATURE_INT16;
    case SpvCapabilityInt8:
    case SpvCapabilityDotProductInput4x8Bit: return FEATURE_INT8;
    case SpvCapabilityStorageBuffer16BitAccess: return FEATURE_BUFFER16;
    case SpvCapabilityUniformAndStorageBuffer16BitAccess: return FEATURE_UNIFORM16;
    case SpvCapabilityStoragePushConstant16: return FEATURE_PUSH16;
    case SpvCapabilityStorageInputOutput16: return FEATURE_VARYING16;
    case SpvCapabilityStorageBuffer8BitAccess: return FEATURE_BUFFER8;
    case SpvCapabilityUniformAndStorageBuffer8BitAccess: return FEATURE_UNIFORM8;
    case SpvCapabilityStoragePushConstant8: return FEATURE_PUSH8;
    default: return 0;
    }
}

/* ---- Structs ---- */

/* A VkBool32 in a struct of features. */
typedef struct member {
    feature_set feature;
    VkStructureType type;
    size_t offset;
    const char *name;
} member;

/* clang-format off */
#define MEMBER(type, struct, name)                                                                 \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(VkPhysicalDevice##struct, name), #name
#define CORE(name)          MEMBER(FEATURES_2, Features2, features.name)
#define VULKAN_1_1(name)    MEMBER(VULKAN_1_1_FEATURES, Vulkan11Features, name)
#define VULKAN_1_2(name)    MEMBER(VULKAN_1_2_FEATURES, Vulkan12Features, name)
#define ARITHMETIC(name)    MEMBER(SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features, name)
#define STORAGE16(name)     MEMBER(16BIT_STORAGE_FEATURES, 16BitStorageFeatures, name)
#define STORAGE8(name)      MEMBER(8BIT_STORAGE_FEATURES, 8BitStorageFeatures, name)
#define ATOMIC_INT64(name)  MEMBER(SHADER_ATOMIC_INT64_FEATURES, ShaderAtomicInt64Features, name)
#define ATOMIC_FLOAT(name)  MEMBER(SHADER_ATOMIC_FLOAT_FEATURES_EXT, ShaderAtomicFloatFeaturesEXT, name)
#define ATOMIC_FLOAT2(name) MEMBER(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, ShaderAtomicFloat2FeaturesEXT, name)
#define ATOMIC_IMAGE(name)  MEMBER(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT, ShaderImageAtomicInt64FeaturesEXT, name)
#define SHARED_LAYOUT(name) MEMBER(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR, WorkgroupMemoryExplicitLayoutFeaturesKHR, name)
#define PROMOTED(feature, extension, core, name) {feature, extension(name)}, {feature, core(name)}

static const member given[] = {
    {FEATURE_FLOAT64, CORE(shaderFloat64)},
    {FEATURE_INT64,   CORE(shaderInt64)},
    {FEATURE_INT16,   CORE(shaderInt16)},
    PROMOTED(FEATURE_FLOAT16,   ARITHMETIC, VULKAN_1_2, shaderFloat16),
    PROMOTED(FEATURE_INT8,      ARITHMETIC, VULKAN_1_2, shaderInt8),
    PROMOTED(FEATURE_BUFFER16,  STORAGE16,  VULKAN_1_1, storageBuffer16BitAccess),
    PROMOTED(FEATURE_UNIFORM16, STORAGE16,  VULKAN_1_1, uniformAndStorageBuffer16BitAccess),
    PROMOTED(FEATURE_PUSH16,    STORAGE16,  VULKAN_1_1, storagePushConstant16),
    PROMOTED(FEATURE_VARYING16, STORAGE16,  VULKAN_1_1, storageInputOutput16),
    PROMOTED(FEATURE_BUFFER8,   STORAGE8,   VULKAN_1_2, storageBuffer8BitAccess),
    PROMOTED(FEATURE_UNIFORM8,  STORAGE8,   VULKAN_1_2, uniformAndStorageBuffer8BitAccess),
    PROMOTED(FEATURE_PUSH8,     STORAGE8,   VULKAN_1_2, storagePushConstant8),
};

/* Each goes when the feature in its row is lowered. */
static const member withdrawn[] = {
    PROMOTED(FEATURE_INT64, ATOMIC_INT64, VULKAN_1_2, shaderBufferInt64Atomics),
    PROMOTED(FEATURE_INT64, ATOMIC_INT64, VULKAN_1_2, shaderSharedInt64Atomics),
    {FEATURE_INT64,   ATOMIC_IMAGE(shaderImageInt64Atomics)},
    {FEATURE_INT64,   ATOMIC_IMAGE(sparseImageInt64Atomics)},
    {FEATURE_FLOAT64, ATOMIC_FLOAT(shaderBufferFloat64Atomics)},
    {FEATURE_FLOAT64, ATOMIC_FLOAT(shaderBufferFloat64AtomicAdd)},
    {FEATURE_FLOAT64, ATOMIC_FLOAT(shaderSharedFloat64Atomics)},
    {FEATURE_FLOAT64, ATOMIC_FLOAT(shaderSharedFloat64AtomicAdd)},
    {FEATURE_FLOAT64, ATOMIC_FLOAT2(shaderBufferFloat64AtomicMinMax)},
    {FEATURE_FLOAT64, ATOMIC_FLOAT2(shaderSharedFloat64AtomicMinMax)},
    {FEATURE_FLOAT16, ATOMIC_FLOAT2(shaderBufferFloat16Atomics)},
    {FEATURE_FLOAT16, ATOMIC_FLOAT2(shaderBufferFloat16AtomicAdd)},
    {FEATURE_FLOAT16, ATOMIC_FLOAT2(shaderBufferFloat16AtomicMinMax)},
    {FEATURE_FLOAT16, ATOMIC_FLOAT2(shaderSharedFloat16Atomics)},
    {FEATURE_FLOAT16, ATOMIC_FLOAT2(shaderSharedFloat16AtomicAdd)},
    {FEATURE_FLOAT16, ATOMIC_FLOAT2(shaderSharedFloat16AtomicMinMax)},
    {FEATURE_INT8,    SHARED_LAYOUT(workgroupMemoryExplicitLayout8BitAccess)},
    {FEATURE_INT16 | FEATURE_FLOAT16, SHARED_LAYOUT(workgroupMemoryExplicitLayout16BitAccess)},
};
/* clang-format on */

/* Null if the member belongs to another type of struct. */
static VkBool32 *member_in(const vulkan_link *link, const member *row)
{
    return row->type == link->sType ? (VkBool32 *)((char *)link + row->offset) : NULL;
}

feature_set gll_vulkan_get_features(const vulkan_link *link)
{
    feature_set features = 0;
    for (const member *row = given; row < given + VULKAN_COUNT(given); row++) {
        const VkBool32 *value = member_in(link, row);
        features |= value && *value ? row->feature : 0;
    }
    return features;
}

void gll_vulkan_set_features(vulkan_link *link, feature_set features)
{
    for (const member *row = given; row < given + VULKAN_COUNT(given); row++) {
        VkBool32 *value = member_in(link, row);
        if (value)
            *value = (features & row->feature) != 0;
    }
}

void gll_vulkan_withdraw(vulkan_link *link, feature_set lowered)
{
    for (const member *row = withdrawn; row < withdrawn + VULKAN_COUNT(withdrawn); row++) {
        VkBool32 *value = member_in(link, row);
        if (value && row->feature & lowered)
            *value = VK_FALSE;
    }
}

const char *gll_vulkan_find_withdrawn(const vulkan_link *link, feature_set lowered)
{
    for (const member *row = withdrawn; row < withdrawn + VULKAN_COUNT(withdrawn); row++) {
        const VkBool32 *value = member_in(link, row);
        if (value && *value && row->feature & lowered)
            return row->name;
    }
    return NULL;
}
