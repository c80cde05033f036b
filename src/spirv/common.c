/* Kinds of instructions, memory operands, and work groups. */
#include "spirv/common.h"

spirv_section gll_spirv_section_of(SpvOp op)
{
    switch (op) {
    case SpvOpCapability: return SPIRV_CAPABILITIES;
    case SpvOpExtension:
    case SpvOpExtInstImport: return SPIRV_EXTENSIONS;
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return SPIRV_MODELS_AND_NAMES;
    case SpvOpModuleProcessed: return SPIRV_PROCESSES;
    default:
        if (spirv_decoration_word(op) ||
            (op >= SpvOpDecorationGroup && op <= SpvOpGroupMemberDecorate))
            return SPIRV_ANNOTATIONS;
        return op >= SpvOpSourceContinued && op <= SpvOpString ? SPIRV_MODELS_AND_NAMES
                                                               : SPIRV_DECLARATIONS;
    }
}

void gll_spirv_check_mask(const spirv_module *module, const char *what, const spirv_name *names,
                          uint32_t mask, uint32_t allowed)
{
    if (mask & ~allowed)
        gll_spirv_refuse(module, what, names, 1u << util_lowest_bit(mask & ~allowed));
}

/* A copy's first set is the target's, and the source's too unless a second follows. */
spirv_memory_operands gll_spirv_memory_operands(const spirv_module *module,
                                                const uint32_t *instruction, bool for_reading,
                                                uint32_t allowed)
{
    spirv_memory_operands found = {0};
    uint32_t word = spirv_op(instruction) == SpvOpLoad ? 4 : 3;
    unsigned sets = for_reading && spirv_op(instruction) == SpvOpCopyMemory ? 2 : 1;
    for (; sets > 0 && word < spirv_length(instruction); sets--, word++) {
        found = (spirv_memory_operands){instruction[word], instruction + word + 1};
        gll_spirv_check_mask(module, "memory operand", gll_spirv_memory_operand_names, found.mask,
                             allowed);
        word += util_count_ones(found.mask & SPIRV_ACCESS_WITH_WORD);
        spirv_word(module, instruction, word);
    }
    return found;
}

const uint32_t *gll_spirv_find_group_size(spirv_module *module, const uint32_t *entry)
{
    const uint32_t *found = NULL;
    spirv_for_each_leading (at, module) {
        if (spirv_is_mode(spirv_op(at)) && at[1] == entry[2] &&
            (at[2] == SpvExecutionModeLocalSize || at[2] == SpvExecutionModeLocalSizeId))
            found = at;
    }
    if (entry[1] < SpvExecutionModelGLCompute)
        return found;
    spirv_for_each_global (at, module) {
        SpvOp op = spirv_op(at);
        if (op < SpvOpConstantTrue || op > SpvOpSpecConstantOp || !spirv_describe(op)->name)
            continue;
        const spirv_decoration *built_in =
            spirv_find_decoration(module, at[2], SpvDecorationBuiltIn);
        if (built_in && built_in->value == SpvBuiltInWorkgroupSize)
            found = at;
    }
    return found;
}

spirv_id_range gll_spirv_constant_operands(const uint32_t *constant)
{
    const uint32_t *end = spirv_next(constant);
    SpvOp op = spirv_op(constant);
    if (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite)
        return (spirv_id_range){constant + 3, end};
    if (op != SpvOpSpecConstantOp)
        return (spirv_id_range){end, end};
    if (constant[3] == SpvOpCompositeExtract)
        end = constant + 5;
    if (constant[3] == SpvOpCompositeInsert || constant[3] == SpvOpVectorShuffle)
        end = constant + 6;
    return (spirv_id_range){constant + 4, UTIL_MIN(end, spirv_next(constant))};
}
