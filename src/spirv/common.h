/* What the importer and the patcher both work out from a module, apart from its arithmetic. */
#ifndef GLL_SPIRV_COMMON_H
#define GLL_SPIRV_COMMON_H

#include "spirv/read/module.h"

/* In the order that SPIR-V's logical layout asks for. */
typedef enum spirv_section {
    SPIRV_CAPABILITIES,
    SPIRV_EXTENSIONS,
    SPIRV_MODELS_AND_NAMES,
    SPIRV_PROCESSES,
    SPIRV_ANNOTATIONS,
    SPIRV_DECLARATIONS, /* and all that is unknown */
} spirv_section;

spirv_section gll_spirv_section_of(SpvOp op);

/* The word of an OpDecorate or its kin that says which decoration it is; 0 for other opcodes. */
static inline uint32_t spirv_decoration_word(SpvOp op)
{
    if (op == SpvOpMemberDecorate || op == SpvOpMemberDecorateString)
        return 3;
    return op == SpvOpDecorate || op == SpvOpDecorateId || op == SpvOpDecorateString ? 2 : 0;
}

/* Whether this is an instruction of a set that changes no result, such as debug information. */
static inline bool spirv_is_non_semantic(const spirv_module *module, const uint32_t *instruction)
{
    uint32_t op = spirv_op(instruction);
    return (op == SpvOpExtInst ||
            (op == SPIRV_OP_EXT_INST_WITH_FORWARD_REFS && spirv_length(instruction) > 4)) &&
           gll_spirv_set_of(module, instruction) == SPIRV_SET_NON_SEMANTIC;
}

/* Of a load, a store or a copy. */
typedef struct spirv_memory_operands {
    uint32_t mask;
    const uint32_t *words; /* one for each of its bits in SPIRV_ACCESS_WITH_WORD, lowest first */
} spirv_memory_operands;

enum {
    SPIRV_ACCESS_SCOPED =
        SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask,
    SPIRV_ACCESS_ALIASING =
        SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask,
    SPIRV_ACCESS_WITH_WORD =
        SpvMemoryAccessAlignedMask | SPIRV_ACCESS_SCOPED | SPIRV_ACCESS_ALIASING,
    SPIRV_ACCESS_KNOWN = SPIRV_ACCESS_WITH_WORD | SpvMemoryAccessVolatileMask |
                         SpvMemoryAccessNontemporalMask | SpvMemoryAccessNonPrivatePointerMask,
};

/* Those for what the instruction writes, or for what it reads. Refuses bits not `allowed`. */
spirv_memory_operands gll_spirv_memory_operands(const spirv_module *module,
                                                const uint32_t *instruction, bool for_reading,
                                                uint32_t allowed);

/* Refuses, by name, a bit of the mask that is not `allowed`. */
void gll_spirv_check_mask(const spirv_module *module, const char *what, const spirv_name *names,
                          uint32_t mask, uint32_t allowed);

typedef struct spirv_id_range {
    const uint32_t *first, *end;
} spirv_id_range;

/* The ids that a constant is made from. Literals may follow them. */
spirv_id_range gll_spirv_constant_operands(const uint32_t *constant);

/* What states an entry point's work group: the constant that is the built-in WorkgroupSize, or
 * else a mode; or null. */
const uint32_t *gll_spirv_find_group_size(spirv_module *module, const uint32_t *entry);

#endif
