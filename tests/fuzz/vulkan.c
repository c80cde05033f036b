/* The Vulkan layer's own reading and rewriting of a module, with no driver below it. */
#include "fuzz.h"
#include "layer/vulkan/code.h"

void fuzz_vulkan_layer(const void *data, size_t size)
{
    static const uint64_t VALUES[] = {3, 0x4004000000000000};
    static const VkSpecializationMapEntry ENTRIES[] = {{0, 0, 4}, {1, 8, 8}};
    static const VkSpecializationInfo CONSTANTS = {FUZZ_COUNT(ENTRIES), ENTRIES, sizeof VALUES,
                                                   VALUES};
    vulkan_device device = {.lowered = FEATURES_ALL, .spirv_version = 0x10300};
    device.enabled = fuzz_choose(2) ? fuzz_choose(FEATURES_ALL + 1) : 0;
    device.lowered &= ~device.enabled;
    vulkan_use use = {VK_SHADER_STAGE_COMPUTE_BIT, "main", &CONSTANTS};

    vulkan_code code = {data, size};
    vulkan_copies copies = {0};
    gll_vulkan_choices(code);
    gll_vulkan_lower(&device, &copies, "the module", fuzz_choose(2) ? &use : NULL, &code);
    gll_vulkan_free_copies(&copies);
}
