/* SPIRV-Cross silently drops some of what a module demands of floats and of memory. Where GLSL can
 * make the demand, it is kept, and otherwise the module is refused. */
#include "source/glslang/cross/writer.h"

/* ---- Qualifiers ---- */

/* SPIRV-Cross writes `coherent` for a block only if all its members are, and never `volatile`. */
static void qualify_struct(glsl_writer *writer, bool *is_coherent, const uint32_t *type)
{
    spvc_compiler compiler = writer->compiler;
    SpvId id = type[1];
    unsigned count = spirv_length(type) - 2;
    for (unsigned i = 0; i < count; i++) {
        bool is_volatile =
            spvc_compiler_has_member_decoration(compiler, id, i, SpvDecorationVolatile);
        writer->has_volatile |= is_volatile;
        is_coherent[id] |=
            is_volatile || is_coherent[type[2 + i]] ||
            spvc_compiler_has_member_decoration(compiler, id, i, SpvDecorationCoherent);
    }
    for (unsigned i = 0; is_coherent[id] && i < count; i++)
        spvc_compiler_set_member_decoration(compiler, id, i, SpvDecorationCoherent, 0);
}

static void qualify_variable(glsl_writer *writer, SpvId id)
{
    if (spvc_compiler_has_decoration(writer->compiler, id, SpvDecorationVolatile) &&
        !spvc_compiler_has_decoration(writer->compiler, id, SpvDecorationBuiltIn)) {
        writer->has_volatile = true;
        spvc_compiler_set_decoration(writer->compiler, id, SpvDecorationCoherent, 0);
    }
}

/* A type `is_coherent` if any member inside it is. */
static void qualify(glsl_writer *writer, bool *is_coherent, const uint32_t *words)
{
    switch (spirv_op(words)) {
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: is_coherent[words[1]] = is_coherent[words[2]]; break;
    case SpvOpTypeStruct: qualify_struct(writer, is_coherent, words); break;
    case SpvOpVariable:
    case SpvOpFunctionParameter: qualify_variable(writer, words[2]); break;
    default: break;
    }
}

/* ---- What GLSL cannot say; each function names it, or gives null ---- */

static const char *lost_mode(uint32_t mode)
{
    switch (mode) {
    case SpvExecutionModeRoundingModeRTZ: return "the execution mode RoundingModeRTZ";
    case SpvExecutionModeDenormFlushToZero: return "the execution mode DenormFlushToZero";
    case SpvExecutionModeDenormPreserve: return "the execution mode DenormPreserve";
    case SpvExecutionModeSignedZeroInfNanPreserve:
        return "the execution mode SignedZeroInfNanPreserve";
    default: return NULL;
    }
}

static uint32_t mask_at(const uint32_t *words, uint32_t word)
{
    return word < spirv_length(words) ? words[word] : 0;
}

static const char *lost_memory_operand(const spirv_module *module, uint32_t pointer, uint32_t mask)
{
    if (!mask)
        return NULL;
    SpvStorageClass storage =
        gll_spirv_expect(module, spirv_type_of(module, pointer), SpvOpTypePointer)[2];
    if (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer &&
        storage != SpvStorageClassPhysicalStorageBuffer)
        return NULL;
    return mask & SpvMemoryAccessVolatileMask               ? "the memory operand Volatile"
           : mask & SpvMemoryAccessMakePointerVisibleMask   ? "the operand MakePointerVisible"
           : mask & SpvMemoryAccessMakePointerAvailableMask ? "the operand MakePointerAvailable"
                                                            : NULL;
}

/* A second mask, if there is one, is the source's. */
static const char *lost_in_copy(const spirv_module *module, const uint32_t *words)
{
    enum {
        WITH_A_WORD = SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
                      SpvMemoryAccessMakePointerVisibleMask,
    };
    uint32_t first = mask_at(words, 3);
    uint32_t second = mask_at(words, 4 + (uint32_t)__builtin_popcount(first & WITH_A_WORD));
    const char *lost = lost_memory_operand(module, words[1], first);
    return lost ? lost : lost_memory_operand(module, words[2], first | second);
}

static const char *lost_image_operand(uint32_t mask)
{
    return mask & SpvImageOperandsVolatileTexelMask        ? "the operand VolatileTexel"
           : mask & SpvImageOperandsMakeTexelVisibleMask   ? "the operand MakeTexelVisible"
           : mask & SpvImageOperandsMakeTexelAvailableMask ? "the operand MakeTexelAvailable"
                                                           : NULL;
}

/* An order with no kind of memory to apply to does nothing. */
static const char *lost_order(const spirv_module *module, uint32_t id)
{
    enum {
        ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                 SpvMemorySemanticsAcquireReleaseMask |
                 SpvMemorySemanticsSequentiallyConsistentMask,
    };
    const uint32_t *constant = spirv_definition(module, id);
    uint32_t semantics = spirv_op(constant) == SpvOpConstant ? constant[3] : 0;
    return semantics & ORDERS && semantics & ~(uint32_t)ORDERS
               ? "an atomic operation with Acquire or Release semantics"
               : NULL;
}

/* GLSL compares by the memory's sign, and SPIR-V by the opcode's. */
static const char *lost_in_atomic(const spirv_module *module, const uint32_t *words)
{
    SpvOp op = spirv_op(words);
    if (op == SpvOpAtomicStore)
        return lost_order(module, words[3]);
    const uint32_t *type = spirv_definition(module, words[1]);
    if (spirv_op(type) == SpvOpTypeInt && type[3] ? op == SpvOpAtomicUMin || op == SpvOpAtomicUMax
                                                  : op == SpvOpAtomicSMin || op == SpvOpAtomicSMax)
        return "an atomic minimum or maximum whose sign is not the memory's";
    return lost_order(module, words[5]);
}

static const char *lost_demand(const spirv_module *module, const uint32_t *words)
{
    SpvOp op = spirv_op(words);
    switch (op) {
    case SpvOpExecutionMode: return lost_mode(words[2]);
    case SpvOpDecorate:
        return words[2] == SpvDecorationFPRoundingMode && words[3] != SpvFPRoundingModeRTE
                   ? "the decoration FPRoundingMode"
                   : NULL;
    case SpvOpLoad: return lost_memory_operand(module, words[3], mask_at(words, 4));
    case SpvOpStore: return lost_memory_operand(module, words[1], mask_at(words, 3));
    case SpvOpCopyMemory: return lost_in_copy(module, words);
    case SpvOpImageRead: return lost_image_operand(mask_at(words, 5));
    case SpvOpImageWrite: return lost_image_operand(mask_at(words, 4));
    case SpvOpVariable:
        return words[3] == SpvStorageClassWorkgroup && spirv_length(words) > 4
                   ? "the initialiser of a shared variable"
                   : NULL;
    default:
        return op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor ? lost_in_atomic(module, words) : NULL;
    }
}

void gll_writer_keep_guarantees(glsl_writer *writer)
{
    bool *is_coherent = UTIL_NEW_ARRAY(writer->job->arena, bool, writer->module.bound);
    spirv_for_each (words, &writer->module) {
        qualify(writer, is_coherent, words);
        const char *lost = lost_demand(&writer->module, words);
        if (lost)
            gll_writer_refuse(writer, NULL, "GLSL output cannot express %s", lost);
    }
}
