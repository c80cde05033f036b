/* SPIRV-Cross silently drops some of what a module demands of floats and of memory. Where GLSL can
 * make the demand, it is kept, and otherwise the module is refused. */
#include "source/glslang/writer.h"

typedef struct id_facts {
    uint32_t value;    /* of a constant */
    bool is_signed;    /* an integer type */
    bool is_coherent;  /* a type, in any member */
    bool is_in_shader; /* a pointer to anything but a buffer: it needs no qualifier */
} id_facts;

/* ---- Qualifiers ---- */

/* SPIRV-Cross writes `coherent` for a block only if all its members are, and never `volatile`. */
static void qualify_struct(glsl_writer *writer, id_facts *ids, const uint32_t *type)
{
    spvc_compiler compiler = writer->compiler;
    SpvId id = type[1];
    unsigned count = length_of(type) - 2;
    for (unsigned i = 0; i < count; i++) {
        bool is_volatile =
            spvc_compiler_has_member_decoration(compiler, id, i, SpvDecorationVolatile);
        writer->has_volatile |= is_volatile;
        ids[id].is_coherent |=
            is_volatile || ids[type[2 + i]].is_coherent ||
            spvc_compiler_has_member_decoration(compiler, id, i, SpvDecorationCoherent);
    }
    for (unsigned i = 0; ids[id].is_coherent && i < count; i++)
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

static void follow(glsl_writer *writer, id_facts *ids, const uint32_t *words)
{
    switch (op_of(words)) {
    case SpvOpConstant: ids[words[2]].value = words[3]; break;
    case SpvOpTypeInt: ids[words[1]].is_signed = words[3]; break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: ids[words[1]] = ids[words[2]]; break;
    case SpvOpTypeStruct: qualify_struct(writer, ids, words); break;
    case SpvOpTypePointer:
        ids[words[1]].is_in_shader = words[2] != SpvStorageClassUniform &&
                                     words[2] != SpvStorageClassStorageBuffer &&
                                     words[2] != SpvStorageClassPhysicalStorageBuffer;
        break;
    case SpvOpVariable:
    case SpvOpFunctionParameter: qualify_variable(writer, words[2]); /* fall through */
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject: ids[words[2]].is_in_shader = ids[words[1]].is_in_shader; break;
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
    return word < length_of(words) ? words[word] : 0;
}

static const char *lost_memory_operand(id_facts pointer, uint32_t mask)
{
    if (pointer.is_in_shader)
        return NULL;
    return mask & SpvMemoryAccessVolatileMask               ? "the memory operand Volatile"
           : mask & SpvMemoryAccessMakePointerVisibleMask   ? "the operand MakePointerVisible"
           : mask & SpvMemoryAccessMakePointerAvailableMask ? "the operand MakePointerAvailable"
                                                            : NULL;
}

/* A second mask, if there is one, is the source's. */
static const char *lost_in_copy(const id_facts *ids, const uint32_t *words)
{
    enum {
        WITH_A_WORD = SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
                      SpvMemoryAccessMakePointerVisibleMask,
    };
    uint32_t first = mask_at(words, 3);
    uint32_t second = mask_at(words, 4 + (uint32_t)__builtin_popcount(first & WITH_A_WORD));
    const char *lost = lost_memory_operand(ids[words[1]], first);
    return lost ? lost : lost_memory_operand(ids[words[2]], first | second);
}

static const char *lost_image_operand(uint32_t mask)
{
    return mask & SpvImageOperandsVolatileTexelMask        ? "the operand VolatileTexel"
           : mask & SpvImageOperandsMakeTexelVisibleMask   ? "the operand MakeTexelVisible"
           : mask & SpvImageOperandsMakeTexelAvailableMask ? "the operand MakeTexelAvailable"
                                                           : NULL;
}

/* An order with no kind of memory to apply to does nothing. */
static const char *lost_order(uint32_t semantics)
{
    enum {
        ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                 SpvMemorySemanticsAcquireReleaseMask |
                 SpvMemorySemanticsSequentiallyConsistentMask,
    };
    return semantics & ORDERS && semantics & ~(uint32_t)ORDERS
               ? "an atomic operation with Acquire or Release semantics"
               : NULL;
}

/* GLSL compares by the memory's sign, and SPIR-V by the opcode's. */
static const char *lost_in_atomic(const id_facts *ids, const uint32_t *words)
{
    SpvOp op = op_of(words);
    if (op == SpvOpAtomicStore)
        return lost_order(ids[words[3]].value);
    if (ids[words[1]].is_signed ? op == SpvOpAtomicUMin || op == SpvOpAtomicUMax
                                : op == SpvOpAtomicSMin || op == SpvOpAtomicSMax)
        return "an atomic minimum or maximum whose sign is not the memory's";
    return lost_order(ids[words[5]].value);
}

static const char *lost_demand(const id_facts *ids, const uint32_t *words)
{
    SpvOp op = op_of(words);
    switch (op) {
    case SpvOpExecutionMode: return lost_mode(words[2]);
    case SpvOpDecorate:
        return words[2] == SpvDecorationFPRoundingMode && words[3] != SpvFPRoundingModeRTE
                   ? "the decoration FPRoundingMode"
                   : NULL;
    case SpvOpLoad: return lost_memory_operand(ids[words[3]], mask_at(words, 4));
    case SpvOpStore: return lost_memory_operand(ids[words[1]], mask_at(words, 3));
    case SpvOpCopyMemory: return lost_in_copy(ids, words);
    case SpvOpImageRead: return lost_image_operand(mask_at(words, 5));
    case SpvOpImageWrite: return lost_image_operand(mask_at(words, 4));
    case SpvOpVariable:
        return words[3] == SpvStorageClassWorkgroup && length_of(words) > 4
                   ? "the initialiser of a shared variable"
                   : NULL;
    default:
        return op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor ? lost_in_atomic(ids, words) : NULL;
    }
}

void gll_writer_keep_guarantees(glsl_writer *writer)
{
    id_facts *ids =
        UTIL_NEW_ARRAY(writer->job->arena, id_facts, writer->module.words[SPIRV_BOUND_WORD]);
    for_each_instruction (words, writer->module) {
        follow(writer, ids, words);
        const char *lost = lost_demand(ids, words);
        if (lost)
            gll_writer_refuse(writer, NULL, "GLSL output cannot express %s", lost);
    }
}
