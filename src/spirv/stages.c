/* What can be told of a module at a glance: its stages, and whether it has narrow types. */
#include "spirv/read/entry.h"
#include "spirv/spirv.h"

uint32_t gll_spirv_stages(gll_job *job, const void *bytes, size_t size)
{
    spirv_module module = gll_spirv_read(job, bytes, size);
    uint32_t stages = 0;
    spirv_for_each_leading (at, &module) {
        if (spirv_op(at) == SpvOpEntryPoint)
            stages |= 1u << spirv_entry_stage(at);
    }
    return stages;
}

bool gll_spirv_has_narrow_types(gll_job *job, const void *bytes, size_t size)
{
    spirv_module module = gll_spirv_read(job, bytes, size);
    spirv_for_each_global (at, &module) {
        if ((spirv_op(at) == SpvOpTypeInt || spirv_op(at) == SpvOpTypeFloat) &&
            spirv_word(&module, at, 2) < 32)
            return true;
    }
    return false;
}
