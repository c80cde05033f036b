/* Imports what concerns other invocations: barriers, subgroups and emitted vertices. */
#include "spirv/import/importer.h"

/* ---- Barriers ---- */

enum {
    BUFFER = SpvMemorySemanticsUniformMemoryMask,
    SHARED = SpvMemorySemanticsWorkgroupMemoryMask,
    COUNTER = SpvMemorySemanticsAtomicCounterMemoryMask,
    IMAGE = SpvMemorySemanticsImageMemoryMask,
    ALL_MEMORY = BUFFER | SHARED | COUNTER | IMAGE | SpvMemorySemanticsOutputMemoryMask |
                 SpvMemorySemanticsSubgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask,
};

uint32_t gll_import_semantics(importer *in, uint32_t id)
{
    /* Every barrier of the tree acquires and releases, and makes available and visible. */
    enum {
        ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                 SpvMemorySemanticsAcquireReleaseMask |
                 SpvMemorySemanticsSequentiallyConsistentMask |
                 SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask,
    };
    uint32_t mask = (uint32_t)gll_import_integer(in, id);
    import_check_mask(in, "memory semantics bit", gll_spirv_semantics_names, mask,
                      ALL_MEMORY | ORDERS | SpvMemorySemanticsVolatileMask);
    return mask;
}

static ir_intrinsic fence_of(uint64_t scope, uint32_t semantics)
{
    switch (semantics & ALL_MEMORY) {
    case BUFFER: return IR_INTRINSIC_memory_barrier_buffer;
    case SHARED: return IR_INTRINSIC_memory_barrier_shared;
    case COUNTER: return IR_INTRINSIC_memory_barrier_atomic_counter;
    case IMAGE: return IR_INTRINSIC_memory_barrier_image;
    default:
        return scope == SpvScopeWorkgroup ? IR_INTRINSIC_group_memory_barrier
                                          : IR_INTRINSIC_memory_barrier;
    }
}

void gll_import_fence(importer *in, uint32_t scope, uint32_t semantics)
{
    gll_import_call_intrinsic(in, fence_of(gll_import_integer(in, scope), semantics), NULL, 0,
                              NULL);
}

static void emit_statement(importer *in, ir_stmt_kind kind, ir_value *operand)
{
    gll_import_effect(in, gll_ir_statement(&in->b, kind, operand));
}

/* GLSL's barrier() orders shared memory and outputs by itself. */
static void import_barrier(importer *in, const uint32_t *instruction)
{
    uint32_t scope = (uint32_t)gll_import_integer(in, instruction[1]);
    uint32_t semantics = gll_import_semantics(in, instruction[3]);
    if (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup)
        gll_spirv_refuse(in->module, "execution scope", gll_spirv_scope_names, scope);
    if (semantics & (BUFFER | COUNTER | IMAGE))
        gll_import_fence(in, instruction[2], semantics);
    if (scope == SpvScopeSubgroup)
        gll_import_call_prototype(in, "subgroupBarrier", &gll_ir_void_type, 0, NULL);
    else
        emit_statement(in, IR_BARRIER, NULL);
}

/* ---- What the tree only carries ---- */

/* The call is named after the instruction, and has its literals as constants. */
static void import_carried(importer *in, const uint32_t *instruction, const char *old_prefix,
                           const char *new_prefix)
{
    const spirv_opcode *row = spirv_describe(spirv_op(instruction));
    ir_value *arguments[4];
    uint32_t count = spirv_length(instruction) - 3;
    if (count > UTIL_COUNT(arguments))
        spirv_invalid(in->module, "there are too many operands");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = instruction[3 + i];
        arguments[i] =
            spirv_word_is_id(row, 3 + i) ? gll_import_value(in, word) : ir_uint(&in->b, word);
    }
    const ir_type *type = import_type(in, instruction[1]);
    if (!ir_is_scalar_or_vector(type))
        gll_spirv_wrong_type(&in->b, "a scalar or a vector", type);
    const char *name =
        gll_arena_format(in->arena, "%s%s", new_prefix, row->name + strlen(old_prefix));
    gll_import_define(in, instruction,
                      ir_load(&in->b, gll_import_call_prototype(in, name, type, count, arguments)));
}

static ir_value *stream_of(importer *in, const uint32_t *instruction)
{
    return ir_int(&in->b, spirv_op(instruction) >= SpvOpEmitStreamVertex
                              ? (int32_t)gll_import_integer(in, instruction[1])
                              : 0);
}

bool gll_import_synchronization(importer *in, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    switch (op) {
    case SpvOpControlBarrier: import_barrier(in, instruction); break;
    case SpvOpMemoryBarrier:
        gll_import_fence(in, instruction[1], gll_import_semantics(in, instruction[2]));
        break;
    case SpvOpDemoteToHelperInvocation: emit_statement(in, IR_DEMOTE, NULL); break;
    case SpvOpEmitVertex:
    case SpvOpEmitStreamVertex:
        emit_statement(in, IR_EMIT_VERTEX, stream_of(in, instruction));
        break;
    case SpvOpEndPrimitive:
    case SpvOpEndStreamPrimitive:
        emit_statement(in, IR_END_PRIMITIVE, stream_of(in, instruction));
        break;
    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR:
    case SpvOpSubgroupAllEqualKHR:
    case SpvOpSubgroupReadInvocationKHR: import_carried(in, instruction, "OpS", "s"); break;
    case SpvOpIsHelperInvocationEXT: import_carried(in, instruction, "OpI", "i"); break;
    case SpvOpReadClockKHR: import_carried(in, instruction, "OpR", "r"); break;
    default:
        if (op < SpvOpGroupNonUniformElect || op > SpvOpGroupNonUniformQuadSwap)
            return false;
        import_carried(in, instruction, "OpGroupNonUniform", "subgroup");
    }
    return true;
}
