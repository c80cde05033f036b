/* Exports calls to intrinsics: atomics, fences, subgroup operations and clocks. */
#include "spirv/write/exporter.h"

static export_result emit_result(spirv_exporter *to, SpvOp op, const ir_type *type, uint32_t count,
                                 const uint32_t *operands)
{
    return (export_result){
        gll_emit_value(to->out, op, gll_emit_type(to->out, type), count, operands), type};
}

/* ---- Atomics ---- */

static export_result locate_atomic(spirv_exporter *to, const ir_stmt *call)
{
    export_pointer pointer = gll_export_handle(to, call->src[1]).resource;
    if (!pointer.root || (!ir_is_memory(pointer.root) && pointer.type->base != IR_OPAQUE))
        gll_fail(to->out->job, GLL_ERROR_INVALID, to->at, "'%s' needs a buffer or shared memory",
                 call->function->name);
    return (export_result){gll_export_address(to, &pointer), pointer.type->base == IR_OPAQUE
                                                                 ? ir_scalar_type(IR_UINT)
                                                                 : pointer.type};
}

static SpvOp atomic_opcode(ir_intrinsic intrinsic, ir_base base)
{
    spirv_atomic_operand by_sign = ir_is_signed(base) ? SPIRV_GIVEN_SIGNED : SPIRV_GIVEN_UNSIGNED;
    for (const spirv_atomic_row *row = gll_spirv_atomics; row->op; row++) {
        if ((row->in_memory == intrinsic || row->in_image == intrinsic) &&
            (row->operand == SPIRV_GIVEN || row->operand == by_sign))
            return row->op;
    }
    return intrinsic == IR_INTRINSIC_atomic_read        ? SpvOpAtomicLoad
           : intrinsic == IR_INTRINSIC_atomic_increment ? SpvOpAtomicIIncrement
                                                        : SpvOpAtomicIDecrement;
}

static SpvOp enable_atomic(spirv_exporter *to, const ir_stmt *call, const ir_type *type)
{
    SpvOp op = atomic_opcode(call->function->intrinsic, type->base);
    unsigned width = ir_bit_width(type->base);
    bool only_moves = op == SpvOpAtomicLoad || op == SpvOpAtomicExchange;
    if (width < 32 || (ir_is_float(type->base) && !only_moves && op != SpvOpAtomicIAdd))
        EXPORT_REFUSE(to, "'%s' on %s is not supported", call->function->name, type->name);
    if (ir_is_opaque(call->src[1]->type, GLL_OPAQUE_COUNTER) && call->count > 2)
        export_enable(to, SpvCapabilityAtomicStorageOps);
    if (ir_base_in(type->base, IR_TYPES_INT64))
        export_enable(to, SpvCapabilityInt64Atomics);
    if (!ir_is_float(type->base) || only_moves)
        return op;
    export_enable(to, width == 32 ? SpvCapabilityAtomicFloat32AddEXT
                                  : SpvCapabilityAtomicFloat64AddEXT);
    return SpvOpAtomicFAddEXT;
}

static export_result export_atomic(spirv_exporter *to, const ir_stmt *call, bool is_texel)
{
    unsigned first = 2;
    export_result place =
        is_texel ? gll_export_texel_pointer(to, call, &first) : locate_atomic(to, call);
    SpvOp op = enable_atomic(to, call, place.type);
    uint32_t operands[6] = {place.id, emit_uint(to->out, SpvScopeDevice)};
    operands[2] = operands[3] = emit_uint(to->out, SpvMemorySemanticsMaskNone);
    uint32_t count = op == SpvOpAtomicCompareExchange ? 4 : 3;
    for (unsigned i = call->count; i-- > first;) /* the comparator comes last */
        operands[count++] = gll_export_value_as(to, call->src[i], place.type);
    export_result old = emit_result(to, op, place.type, count, operands);
    if (op != SpvOpAtomicIDecrement)
        return old;
    return emit_result(
        to, SpvOpIAdd, old.type,
        EMIT_LIST(old.id, gll_export_value(to, gll_ir_splat(to->b, old.type, UINT64_MAX))));
}

/* ---- Fences ---- */

static uint32_t fence_semantics(spirv_exporter *to, ir_intrinsic intrinsic)
{
    uint32_t buffer = SpvMemorySemanticsUniformMemoryMask;
    uint32_t counter =
        export_is_for(to, SPIRV_OPENGL) ? SpvMemorySemanticsAtomicCounterMemoryMask : buffer;
    uint32_t shared = SpvMemorySemanticsWorkgroupMemoryMask;
    uint32_t image = SpvMemorySemanticsImageMemoryMask;
    uint32_t mask = intrinsic == IR_INTRINSIC_memory_barrier_buffer           ? buffer
                    : intrinsic == IR_INTRINSIC_memory_barrier_atomic_counter ? counter
                    : intrinsic == IR_INTRINSIC_memory_barrier_shared         ? shared
                    : intrinsic == IR_INTRINSIC_memory_barrier_image
                        ? image
                        : buffer | counter | shared | image;
    return emit_uint(to->out, mask | SpvMemorySemanticsAcquireReleaseMask);
}

static void export_fence(spirv_exporter *to, ir_intrinsic intrinsic)
{
    bool is_of_group =
        intrinsic == IR_INTRINSIC_group_memory_barrier && to->b->shader->stage == GLL_STAGE_COMPUTE;
    uint32_t scope = emit_uint(to->out, is_of_group ? SpvScopeWorkgroup : SpvScopeDevice);
    EMIT(&to->out->code, SpvOpMemoryBarrier, scope, fence_semantics(to, intrinsic));
}

/* ---- Subgroups ---- */

static void export_subgroup_barrier(spirv_exporter *to)
{
    export_enable(to, SpvCapabilityGroupNonUniform);
    uint32_t scope = emit_uint(to->out, SpvScopeSubgroup);
    EMIT(&to->out->code, SpvOpControlBarrier, scope, scope,
         fence_semantics(to, IR_INTRINSIC_memory_barrier));
}

/* Before Vulkan 1.1 there are only the instructions of two extensions. */
static const spirv_subgroup_row *find_subgroup_row(spirv_exporter *to, ir_intrinsic intrinsic,
                                                   ir_base base, uint32_t *variant)
{
    for (const spirv_subgroup_row *row = gll_spirv_subgroup_operations; row->op; row++) {
        if (!ir_base_in(base, row->types) ||
            (!spirv_is_scoped(row->op) && export_is_for(to, SPIRV_FROM_VULKAN_1_1)))
            continue;
        for (*variant = 0; *variant < UTIL_COUNT(row->variants); ++*variant) {
            if (row->variants[*variant] == intrinsic)
                return row;
        }
    }
    EXPORT_REFUSE(to, "'%s' is not supported on this type", gll_ir_intrinsics[intrinsic].name);
}

/* SPIR-V's ballots are uvec4s, and the tree's may be shorter. */
static uint32_t export_ballot_operand(spirv_exporter *to, const ir_value *ballot)
{
    const ir_type *pair = ir_vector_type(IR_UINT, 2);
    uint32_t id = gll_export_value(to, ballot);
    if (ballot->type->rows == 4)
        return id;
    if (ballot->type != pair)
        id = emit_result(to, SpvOpBitcast, pair, 1, &id).id;
    return emit_result(to, SpvOpCompositeConstruct, ir_vector_type(IR_UINT, 4),
                       EMIT_LIST(id, emit_null(to->out, pair)))
        .id;
}

/* Words, as the call's target wants them. */
static export_result fit_words(spirv_exporter *to, const ir_stmt *call, export_result words)
{
    if (!call->src[0] || call->src[0]->type != ir_scalar_type(IR_UINT64))
        return words;
    uint32_t pair = gll_export_fit(to, words.id, words.type, ir_vector_type(IR_UINT, 2));
    return emit_result(to, SpvOpBitcast, call->src[0]->type, 1, &pair);
}

/* Before SPIR-V 1.5, a broadcast is from a constant invocation. */
static ir_intrinsic allow_any_index(spirv_exporter *to, const ir_stmt *call)
{
    ir_intrinsic intrinsic = call->function->intrinsic;
    if (call->count < 3 || ir_is_constant(call->src[2]))
        return intrinsic;
    if (intrinsic == IR_INTRINSIC_subgroup_quad_broadcast)
        gll_target_needs(to->target, SPIRV_FROM_VULKAN_1_2, to->at,
                         "a quad broadcast from an index that is no constant");
    return intrinsic == IR_INTRINSIC_read_invocation && export_is_for(to, SPIRV_VULKAN_1_1)
               ? IR_INTRINSIC_subgroup_shuffle
               : intrinsic;
}

static const ir_type *subgroup_result_type(const ir_stmt *call, char letter)
{
    if (letter == '=')
        return call->src[1]->type;
    return letter == 'w' ? ir_vector_type(IR_UINT, 4)
                         : ir_scalar_type(letter == 'b' ? IR_BOOL : IR_UINT);
}

static export_result export_subgroup_operation(spirv_exporter *to, const ir_stmt *call)
{
    ir_intrinsic intrinsic = allow_any_index(to, call);
    const char *letters = gll_ir_intrinsics[intrinsic].types;
    const ir_type *type = call->count > 1 ? call->src[1]->type : ir_scalar_type(IR_BOOL);
    uint32_t variant;
    const spirv_subgroup_row *row =
        find_subgroup_row(to, intrinsic, ir_is_matrix(type) ? IR_VOID : type->base, &variant);
    if (row->op == SpvOpSubgroupAllEqualKHR && type != ir_scalar_type(IR_BOOL))
        export_enable(to, SpvCapabilityGroupNonUniformVote);
    bool swaps = row->op == SpvOpGroupNonUniformQuadSwap;
    bool is_clustered = variant == SpvGroupOperationClusteredReduce;
    export_enable(to, is_clustered ? SpvCapabilityGroupNonUniformClustered : row->capability);
    if (is_clustered && !ir_is_constant(call->src[2]))
        EXPORT_REFUSE(to, "'%s': the size of a cluster must be a constant", call->function->name);

    uint32_t operands[4];
    uint32_t count = 0;
    if (spirv_is_scoped(row->op))
        operands[count++] = emit_uint(to->out, SpvScopeSubgroup);
    if (row->variants[1] && !swaps)
        operands[count++] = variant;
    if (call->count > 1)
        operands[count++] = letters[1] == 'w' ? export_ballot_operand(to, call->src[1])
                                              : gll_export_value(to, call->src[1]);
    if (call->count > 2)
        operands[count++] = gll_export_value_as(to, call->src[2], ir_scalar_type(IR_UINT));
    if (swaps)
        operands[count++] = emit_uint(to->out, variant);
    export_result result =
        emit_result(to, row->op, subgroup_result_type(call, letters[0]), count, operands);
    return letters[0] == 'w' ? fit_words(to, call, result) : result;
}

/* ---- The rest ---- */

static export_result read_clock(spirv_exporter *to, const ir_stmt *call, SpvScope scope)
{
    export_enable(to, SpvCapabilityShaderClockKHR);
    return fit_words(to, call,
                     emit_result(to, SpvOpReadClockKHR, ir_vector_type(IR_UINT, 2),
                                 EMIT_LIST(emit_uint(to->out, scope))));
}

export_result gll_export_intrinsic(spirv_exporter *to, const ir_stmt *call)
{
    ir_intrinsic intrinsic = call->function->intrinsic;
    switch (intrinsic) {
    case IR_INTRINSIC_image_load:
    case IR_INTRINSIC_image_store:
    case IR_INTRINSIC_image_size:
    case IR_INTRINSIC_image_samples: return gll_export_image_call(to, call);
    case IR_INTRINSIC_subgroup_barrier: export_subgroup_barrier(to); return (export_result){0};
    case IR_INTRINSIC_shader_clock: return read_clock(to, call, SpvScopeSubgroup);
    case IR_INTRINSIC_device_clock: return read_clock(to, call, SpvScopeDevice);
    case IR_INTRINSIC_is_helper_invocation:
        export_require_stage(to, EXPORT_STAGE(FRAGMENT), call->function->name);
        export_enable(to, SpvCapabilityDemoteToHelperInvocation);
        return emit_result(to, SpvOpIsHelperInvocationEXT, ir_scalar_type(IR_BOOL), 0, NULL);
    default: break;
    }
    switch (gll_ir_intrinsics[intrinsic].family) {
    case IR_FAMILY_ATOMIC: return export_atomic(to, call, false);
    case IR_FAMILY_IMAGE: return export_atomic(to, call, true);
    case IR_FAMILY_FENCE: export_fence(to, intrinsic); return (export_result){0};
    case IR_FAMILY_SUBGROUP: return export_subgroup_operation(to, call);
    default: EXPORT_REFUSE(to, "SPIR-V has nothing for '%s'", call->function->name);
    }
}
