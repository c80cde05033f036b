/* Lowers code wherever it enters: as a module, chained into a stage, or as a shader object.
 *
 * A module is lowered when it is created, so its handle is the driver's own and holds nothing that
 * the driver lacks. But a pipeline may set constants, which can be 64 bits wide or size an array,
 * or choose one entry point of several. For such modules the original is kept, and the pipeline is
 * made from a temporary module that is lowered for it.
 */
#include "layer/vulkan/modules.h"

#include "layer/vulkan/code.h"
#include "layer/vulkan/handlers.h"

#include <search.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Modules are numbered as they are created, for messages. */
typedef struct label {
    char text[128];
} label;

typedef struct original {
    VkShaderModule handle;
    unsigned number;
    vulkan_choices choices;
    size_t size;
    uint32_t words[];
} original;

typedef struct vulkan_temporary {
    struct vulkan_temporary *older;
    VkShaderModule handle;
} vulkan_temporary;

static label label_of(const char *kind, unsigned number, const vulkan_use *use)
{
    label made;
    snprintf(made.text, sizeof made.text, use ? "%s %u, for its stage '%.64s'," : "%s %u", kind,
             number, use ? use->entry : "");
    return made;
}

static unsigned next_number(void)
{
    static _Atomic unsigned count;
    return atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) + 1;
}

/* ---- Originals ---- */

static int compare_handles(const void *first, const void *second)
{
    const original *a = first, *b = second;
    return memcmp(&a->handle, &b->handle, sizeof a->handle);
}

static bool keep_original(vulkan_device *device, VkShaderModule handle, unsigned number,
                          vulkan_code code)
{
    vulkan_choices choices = gll_vulkan_choices(code);
    if (!choices.has_constants && !choices.has_several_entries)
        return true;
    original *kept = malloc(sizeof *kept + code.size);
    if (!kept)
        return false;
    *kept = (original){handle, number, choices, code.size};
    memcpy(kept->words, code.words, code.size);
    pthread_mutex_lock(&device->modules_lock);
    original **node = tsearch(kept, &device->modules, compare_handles);
    bool is_added = node && *node == kept;
    pthread_mutex_unlock(&device->modules_lock);
    if (!is_added)
        free(kept);
    return node != NULL;
}

/* The program may not destroy a module while it uses it, so the result needs no lock. */
static original *find_original(vulkan_device *device, VkShaderModule handle)
{
    pthread_mutex_lock(&device->modules_lock);
    original **node = tfind(&(original){.handle = handle}, &device->modules, compare_handles);
    original *found = node ? *node : NULL;
    pthread_mutex_unlock(&device->modules_lock);
    return found;
}

static void forget_original(vulkan_device *device, original *kept)
{
    pthread_mutex_lock(&device->modules_lock);
    tdelete(kept, &device->modules, compare_handles);
    pthread_mutex_unlock(&device->modules_lock);
    free(kept);
}

void gll_vulkan_forget_modules(vulkan_device *device)
{
    while (device->modules)
        forget_original(device, *(original **)device->modules);
}

/* ---- Modules ---- */

/* Changes a copy of the program's struct. */
static VkResult lower_module(vulkan_call *call, label name, const vulkan_use *use,
                             VkShaderModuleCreateInfo *info)
{
    vulkan_code code = {info->pCode, info->codeSize};
    VkResult result = gll_vulkan_lower(call->device, &call->copies, name.text, use, &code);
    info->pCode = code.words;
    info->codeSize = code.size;
    return result;
}

VkResult gll_vulkan_CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                       const VkAllocationCallbacks *allocator,
                                       VkShaderModule *module)
{
    vulkan_call call = {.device = gll_vulkan_owner(handle)};
    unsigned number = next_number();
    VkShaderModuleCreateInfo lowered = *info;
    VkResult result = lower_module(&call, label_of("module", number, NULL), NULL, &lowered);
    if (result == VK_SUCCESS)
        result = call.device->next.CreateShaderModule(handle, &lowered, allocator, module);
    if (result == VK_SUCCESS && lowered.pCode != info->pCode &&
        !keep_original(call.device, *module, number, (vulkan_code){info->pCode, info->codeSize})) {
        call.device->next.DestroyShaderModule(handle, *module, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (result != VK_SUCCESS)
        *module = VK_NULL_HANDLE;
    gll_vulkan_end_call(&call);
    return result;
}

/* It is forgotten first, since another thread's new module may get its handle at once. */
void gll_vulkan_DestroyShaderModule(VkDevice handle, VkShaderModule module,
                                    const VkAllocationCallbacks *allocator)
{
    vulkan_device *device = gll_vulkan_owner(handle);
    original *kept = find_original(device, module);
    if (kept)
        forget_original(device, kept);
    device->next.DestroyShaderModule(handle, module, allocator);
}

/* It must equal the identifier of the module that the same code would make. */
void gll_vulkan_GetShaderModuleCreateInfoIdentifierEXT(VkDevice handle,
                                                       const VkShaderModuleCreateInfo *info,
                                                       VkShaderModuleIdentifierEXT *identifier)
{
    vulkan_call call = {.device = gll_vulkan_owner(handle)};
    VkShaderModuleCreateInfo lowered = *info;
    if (lower_module(&call, label_of("module", next_number(), NULL), NULL, &lowered) == VK_SUCCESS)
        call.device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, &lowered, identifier);
    else
        identifier->identifierSize = 0;
    gll_vulkan_end_call(&call);
}

/* ---- Stages ---- */

static VkResult lower_chained_code(vulkan_call *call, const vulkan_use *use,
                                   VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo *chained =
        gll_vulkan_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (!chained) /* The stage has only an identifier, which can find nothing but lowered code. */
        return VK_SUCCESS;
    VkShaderModuleCreateInfo lowered = *chained;
    VkResult result =
        lower_module(call, label_of("chained module", next_number(), NULL), use, &lowered);
    if (result != VK_SUCCESS || lowered.pCode == chained->pCode)
        return result;
    VkShaderModuleCreateInfo *copy = gll_vulkan_copy_chain(&call->copies, &stage->pNext, chained);
    if (!copy)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *copy = lowered;
    stage->pSpecializationInfo = NULL;
    return VK_SUCCESS;
}

static VkResult lower_again(vulkan_call *call, const original *kept, const vulkan_use *use,
                            VkPipelineShaderStageCreateInfo *stage)
{
    vulkan_temporary *temporary = gll_vulkan_allocate(&call->copies, sizeof *temporary);
    if (!temporary)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = kept->size, .pCode = kept->words};
    VkResult result = lower_module(call, label_of("module", kept->number, use), use, &info);
    if (result == VK_SUCCESS)
        result = call->device->next.CreateShaderModule(call->device->handle, &info, NULL,
                                                       &stage->module);
    if (result != VK_SUCCESS)
        return result;
    *temporary = (vulkan_temporary){call->modules, stage->module};
    call->modules = temporary;
    stage->pSpecializationInfo = NULL;
    return VK_SUCCESS;
}

VkResult gll_vulkan_lower_stage(vulkan_call *call, VkPipelineShaderStageCreateInfo *stage)
{
    vulkan_use use = {stage->stage, stage->pName, stage->pSpecializationInfo};
    if (!stage->module)
        return lower_chained_code(call, &use, stage);
    const original *kept = find_original(call->device, stage->module);
    bool sets_constants = use.constants && use.constants->mapEntryCount > 0;
    return kept && (sets_constants || kept->choices.has_several_entries)
               ? lower_again(call, kept, &use, stage)
               : VK_SUCCESS;
}

void gll_vulkan_end_call(vulkan_call *call)
{
    for (const vulkan_temporary *module = call->modules; module; module = module->older)
        call->device->next.DestroyShaderModule(call->device->handle, module->handle, NULL);
    gll_vulkan_free_copies(&call->copies);
}

/* ---- Shader objects ---- */

static VkResult lower_object(vulkan_call *call, VkShaderCreateInfoEXT *info)
{
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT)
        return VK_SUCCESS;
    vulkan_use use = {info->stage, info->pName, info->pSpecializationInfo};
    vulkan_code code = {info->pCode, info->codeSize};
    VkResult result = gll_vulkan_lower(call->device, &call->copies,
                                       label_of("shader", next_number(), NULL).text, &use, &code);
    if (code.words != info->pCode)
        info->pSpecializationInfo = NULL;
    info->pCode = code.words;
    info->codeSize = code.size;
    return result;
}

/* The shaders may be linked, so none is made if one cannot be lowered. */
VkResult gll_vulkan_CreateShadersEXT(VkDevice handle, uint32_t count,
                                     const VkShaderCreateInfoEXT *infos,
                                     const VkAllocationCallbacks *allocator, VkShaderEXT *shaders)
{
    vulkan_call call = {.device = gll_vulkan_owner(handle)};
    VkShaderCreateInfoEXT *lowered = gll_vulkan_copy(&call.copies, infos, count * sizeof *infos);
    VkResult result = lowered ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        shaders[i] = VK_NULL_HANDLE;
        if (result == VK_SUCCESS)
            result = lower_object(&call, &lowered[i]);
    }
    if (result == VK_SUCCESS)
        result = call.device->next.CreateShadersEXT(handle, count, lowered, allocator, shaders);
    gll_vulkan_end_call(&call);
    return result;
}
