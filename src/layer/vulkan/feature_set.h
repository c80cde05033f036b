/* The features that the layer gives: their passes, their capabilities, and their places in
 * Vulkan's structs. */
#ifndef GLL_LAYER_VULKAN_FEATURE_SET_H
#define GLL_LAYER_VULKAN_FEATURE_SET_H

#include "layer/vulkan/api.h"

typedef uint32_t feature_set;
enum {
    FEATURE_FLOAT64 = 1 << 0,
    FEATURE_INT64 = 1 << 1,
    FEATURE_FLOAT16 = 1 << 2,
    FEATURE_INT16 = 1 << 3,
    FEATURE_INT8 = 1 << 4,
    FEATURE_BUFFER16 = 1 << 5,
    FEATURE_UNIFORM16 = 1 << 6,
    FEATURE_PUSH16 = 1 << 7,
    FEATURE_VARYING16 = 1 << 8,
    FEATURE_BUFFER8 = 1 << 9,
    FEATURE_UNIFORM8 = 1 << 10,
    FEATURE_PUSH8 = 1 << 11,

    FEATURES_STORAGE16 = FEATURE_BUFFER16 | FEATURE_UNIFORM16 | FEATURE_PUSH16 | FEATURE_VARYING16,
    FEATURES_STORAGE8 = FEATURE_BUFFER8 | FEATURE_UNIFORM8 | FEATURE_PUSH8,
    FEATURES_STORAGE = FEATURES_STORAGE16 | FEATURES_STORAGE8,
    FEATURES_NARROW = FEATURE_FLOAT16 | FEATURE_INT16 | FEATURE_INT8 | FEATURES_STORAGE,
    FEATURES_ALL = FEATURE_FLOAT64 | FEATURE_INT64 | FEATURES_NARROW,
};

/* ---- Passes and capabilities ---- */

typedef struct pass_list {
    char names[sizeof "fp64,int64,fp16,int16"];
} pass_list;

/* The passes that remove the features, as for gll_options.passes. */
pass_list gll_vulkan_passes_for(feature_set features);

/* Reads such a list, or "all", as the features that those passes remove. */
bool gll_vulkan_read_passes(const char *list, feature_set *features);

/* What a SPIR-V capability needs, if anything. */
feature_set gll_vulkan_feature_of(uint32_t capability);

/* ---- Structs. Each function takes one struct, of any type. ---- */

/* Those that it sets. */
feature_set gll_vulkan_get_features(const vulkan_link *link);

/* Sets or clears each feature that it has a member for. */
void gll_vulkan_set_features(vulkan_link *link, feature_set features);

/* Clears what cannot be had once the features are lowered, such as 64-bit atomics. */
void gll_vulkan_withdraw(vulkan_link *link, feature_set lowered);

/* The name of such a member that is set, or null. */
const char *gll_vulkan_find_withdrawn(const vulkan_link *link, feature_set lowered);

#endif
