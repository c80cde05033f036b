/* Copies a caller's structs and chains.
 *
 * To change a struct in a chain, all before it must be copied too, since each points at the next:
 *
 *     the caller's    info ─► A ─► B ─► C
 *     the driver's    info'─► A'─► B'───┘     B is changed
 *
 * A may be newer than this layer, and no struct states its size. So more is copied than any struct
 * holds, and whoever knows A reads only what belongs to it. The kernel makes that copy, since it
 * stops at the end of readable memory where memcpy would crash.
 */
#define _GNU_SOURCE
#include "layer/vulkan/copies.h"

#include "layer/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* VkPhysicalDeviceFeatures2, the largest that these chains can hold today, has 240 bytes. */
enum { MORE_THAN_ANY_STRUCT = 1024 };

typedef union vulkan_block {
    union vulkan_block *older;
    max_align_t alignment;
} vulkan_block;

/* The usual ones need no system call. */
static const struct {
    VkStructureType type;
    size_t size;
} known[] = {
#define KNOWN(type, name)                                                                          \
    {                                                                                              \
        VK_STRUCTURE_TYPE_##type, sizeof(Vk##name)                                                 \
    }
    KNOWN(LOADER_DEVICE_CREATE_INFO, LayerDeviceCreateInfo),
    KNOWN(SHADER_MODULE_CREATE_INFO, ShaderModuleCreateInfo),
    KNOWN(PHYSICAL_DEVICE_FEATURES_2, PhysicalDeviceFeatures2),
    KNOWN(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, PhysicalDeviceVulkan11Features),
    KNOWN(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, PhysicalDeviceVulkan12Features),
    KNOWN(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, PhysicalDeviceVulkan13Features),
    KNOWN(PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, PhysicalDevice16BitStorageFeatures),
    KNOWN(PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, PhysicalDevice8BitStorageFeatures),
    KNOWN(PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, PhysicalDeviceShaderFloat16Int8Features),
};

void *gll_vulkan_allocate(vulkan_copies *copies, size_t size)
{
    vulkan_block *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->older = copies->newest;
    copies->newest = block;
    return block + 1;
}

void *gll_vulkan_copy(vulkan_copies *copies, const void *original, size_t size)
{
    void *copy = gll_vulkan_allocate(copies, size);
    return copy && size ? memcpy(copy, original, size) : copy;
}

void gll_vulkan_free_copies(vulkan_copies *copies)
{
    while (copies->newest) {
        vulkan_block *block = copies->newest;
        copies->newest = block->older;
        free(block);
    }
}

/* The kernel copies each part whole or not at all, so the first ends with its page. */
static bool copy_what_is_readable(void *to, const void *from, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t in_page = page - (uintptr_t)from % page;
    size_t first = in_page < size ? in_page : size;
    struct iovec parts[] = {{(char *)from, first}, {(char *)from + first, size - first}};
    return process_vm_readv(getpid(), &(struct iovec){to, size}, 1, parts, 2, 0) > 0;
}

static void *copy_struct(vulkan_copies *copies, const vulkan_link *original)
{
    for (size_t i = 0; i < VULKAN_COUNT(known); i++) {
        if (known[i].type == original->sType)
            return gll_vulkan_copy(copies, original, known[i].size);
    }
    void *copy = gll_vulkan_allocate(copies, MORE_THAN_ANY_STRUCT);
    if (!copy || copy_what_is_readable(copy, original, MORE_THAN_ANY_STRUCT))
        return copy;
    gll_layer_complain("a struct of type %u cannot be copied: process_vm_readv is not allowed",
                       (unsigned)original->sType);
    return NULL;
}

void *gll_vulkan_copy_chain(vulkan_copies *copies, const void **link, const void *last)
{
    for (;;) {
        const void *original = *link;
        vulkan_link *copy = copy_struct(copies, original);
        if (!copy)
            return NULL;
        *link = copy;
        if (original == last)
            return copy;
        link = &copy->pNext;
    }
}

void *gll_vulkan_find(const void *chain, VkStructureType type)
{
    vulkan_for_each_link (link, chain) {
        if (link->sType == type)
            return link;
    }
    return NULL;
}
