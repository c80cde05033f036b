/* Imports barriers, emitted vertices, and questions about the invocation. */
#include "spirv/import/instructions.h"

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
    gll_spirv_check_mask(in->module, "memory semantics bit", gll_spirv_semantics_names, mask,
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
    import_intrinsic(in, fence_of(gll_import_integer(in, scope), semantics), NULL, 0, NULL);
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
        import_intrinsic(in, IR_INTRINSIC_subgroup_barrier, NULL, 0, NULL);
    else
        emit_statement(in, IR_BARRIER, NULL);
}

/* ---- The rest ---- */

static void ask(importer *in, const uint32_t *instruction, ir_intrinsic question)
{
    const ir_type *type = gll_import_check_vector(in, import_type(in, instruction[1]));
    gll_import_define(in, instruction, import_intrinsic(in, question, type, 0, NULL));
}

static ir_intrinsic clock_of(importer *in, uint32_t id)
{
    uint32_t scope = (uint32_t)gll_import_integer(in, id);
    if (scope != SpvScopeSubgroup && scope != SpvScopeDevice)
        gll_spirv_refuse(in->module, "clock's scope", gll_spirv_scope_names, scope);
    return scope == SpvScopeDevice ? IR_INTRINSIC_device_clock : IR_INTRINSIC_shader_clock;
}

static ir_value *stream_of(importer *in, const uint32_t *instruction)
{
    return ir_int(&in->b, spirv_op(instruction) >= SpvOpEmitStreamVertex
                              ? (int32_t)gll_import_integer(in, instruction[1])
                              : 0);
}

bool gll_import_synchronization(importer *in, const uint32_t *instruction)
{
    switch (spirv_op(instruction)) {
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
    case SpvOpIsHelperInvocationEXT: ask(in, instruction, IR_INTRINSIC_is_helper_invocation); break;
    case SpvOpReadClockKHR: ask(in, instruction, clock_of(in, instruction[3])); break;
    default: return false;
    }
    return true;
}
