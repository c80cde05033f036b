/* Imports what concerns other invocations: atomics, barriers, subgroups and emitted vertices. */
#include "glsl/spirv/import/importer.h"

/* ---- Atomics ---- */

typedef enum atomic_operand {
    GIVEN,
    GIVEN_SIGNED,
    GIVEN_UNSIGNED,
    NEGATED,
    ONE,
    MINUS_ONE,
} atomic_operand;

typedef struct atomic_row {
    ir_intrinsic in_memory;
    ir_intrinsic in_image;
    atomic_operand operand;
} atomic_row;

#define ATOMIC(op, name, operand)                                                                  \
    [SpvOpAtomic##op - SpvOpAtomicExchange] = {IR_INTRINSIC_atomic_##name,                         \
                                               IR_INTRINSIC_image_atomic_##name, operand}
static const atomic_row atomics[] = {
    ATOMIC(Exchange, exchange, GIVEN),
    ATOMIC(CompareExchange, comp_swap, GIVEN),
    ATOMIC(CompareExchangeWeak, comp_swap, GIVEN),
    ATOMIC(IIncrement, add, ONE),
    ATOMIC(IDecrement, add, MINUS_ONE),
    ATOMIC(IAdd, add, GIVEN),
    ATOMIC(ISub, add, NEGATED),
    ATOMIC(SMin, min, GIVEN_SIGNED),
    ATOMIC(UMin, min, GIVEN_UNSIGNED),
    ATOMIC(SMax, max, GIVEN_SIGNED),
    ATOMIC(UMax, max, GIVEN_UNSIGNED),
    ATOMIC(And, and, GIVEN),
    ATOMIC(Or, or, GIVEN),
    ATOMIC(Xor, xor, GIVEN),
};

/* Fills in the place, or the image and its coordinate; returns how many arguments that makes. */
static uint32_t atomic_place(importer *in, uint32_t pointer, ir_value **arguments)
{
    if (in->items[pointer].kind == IMPORT_TEXEL)
        return gll_import_texel_arguments(in, pointer, arguments);
    arguments[0] = gll_import_place(in, pointer);
    const ir_var *root = ir_root_var(arguments[0]);
    if (arguments[0]->type->base != IR_OPAQUE && !ir_is_memory(root))
        spirv_invalid(in->module, "'%s' is neither a buffer nor shared", root->name);
    return 1;
}

static const ir_type *atomic_type(importer *in, const ir_type *type)
{
    if (!ir_is_scalar(type) || type->base == IR_BOOL)
        gll_spirv_wrong_type(&in->b, "a scalar number", type);
    return type;
}

static ir_value *atomic_value(importer *in, const uint32_t *instruction, const atomic_row *row,
                              const ir_type *type)
{
    if (row->operand == ONE || row->operand == MINUS_ONE)
        return gll_ir_splat(&in->b, type, row->operand == ONE ? 1 : UINT64_MAX);
    if (row->operand == (ir_is_signed(type->base) ? GIVEN_UNSIGNED : GIVEN_SIGNED))
        spirv_unsupported(in->module, "the comparison's sign is not that of the memory's type");
    uint32_t word = row->in_memory == IR_INTRINSIC_atomic_comp_swap ? 7 : 6;
    ir_value *value = gll_spirv_coerce(&in->b, gll_import_value(in, instruction[word]), type);
    return row->operand == NEGATED ? ir_neg(&in->b, value) : value;
}

static void import_atomic(importer *in, const uint32_t *instruction)
{
    const atomic_row *row = &atomics[spirv_op(instruction) - SpvOpAtomicExchange];
    const ir_type *type = atomic_type(in, import_type(in, instruction[1]));
    ir_value *arguments[5];
    uint32_t count = atomic_place(in, instruction[3], arguments);
    ir_intrinsic intrinsic = count > 1 ? row->in_image : row->in_memory;
    if (intrinsic == IR_INTRINSIC_atomic_comp_swap ||
        intrinsic == IR_INTRINSIC_image_atomic_comp_swap)
        arguments[count++] = gll_spirv_coerce(&in->b, gll_import_value(in, instruction[8]), type);
    arguments[count++] = atomic_value(in, instruction, row, type);
    ir_var *old = gll_import_call_intrinsic(in, intrinsic, type, count, arguments);
    gll_import_define(in, instruction, ir_load(&in->b, old));
}

static void import_atomic_load(importer *in, const uint32_t *instruction)
{
    const ir_type *type = atomic_type(in, import_type(in, instruction[1]));
    ir_value *arguments[4];
    uint32_t count = atomic_place(in, instruction[3], arguments);
    ir_var *value;
    if (count > 1) {
        arguments[count++] = gll_ir_splat(&in->b, type, 0);
        value = gll_import_call_intrinsic(in, IR_INTRINSIC_image_atomic_or, type, count, arguments);
    } else if (arguments[0]->type->base == IR_OPAQUE) {
        value = gll_import_call_intrinsic(in, IR_INTRINSIC_atomic_read, type, 1, arguments);
    } else {
        value = gll_import_spill(in, 0, gll_spirv_coerce(&in->b, arguments[0], type));
    }
    gll_import_define(in, instruction, ir_load(&in->b, value));
}

static void import_atomic_store(importer *in, const uint32_t *instruction)
{
    ir_value *arguments[4];
    uint32_t count = atomic_place(in, instruction[1], arguments);
    ir_intrinsic intrinsic =
        count > 1 ? IR_INTRINSIC_image_atomic_exchange : IR_INTRINSIC_atomic_exchange;
    ir_value *value = gll_import_value(in, instruction[4]);
    arguments[count++] = value;
    gll_import_call_intrinsic(in, intrinsic, atomic_type(in, value->type), count, arguments);
}

/* ---- Barriers ---- */

static ir_intrinsic fence_of(uint64_t scope, uint64_t semantics)
{
    enum {
        BUFFER = SpvMemorySemanticsUniformMemoryMask,
        SHARED = SpvMemorySemanticsWorkgroupMemoryMask,
        COUNTER = SpvMemorySemanticsAtomicCounterMemoryMask,
        IMAGE = SpvMemorySemanticsImageMemoryMask,
    };
    switch (semantics & (BUFFER | SHARED | COUNTER | IMAGE)) {
    case BUFFER: return IR_INTRINSIC_memory_barrier_buffer;
    case SHARED: return IR_INTRINSIC_memory_barrier_shared;
    case COUNTER: return IR_INTRINSIC_memory_barrier_atomic_counter;
    case IMAGE: return IR_INTRINSIC_memory_barrier_image;
    default:
        return scope == SpvScopeWorkgroup ? IR_INTRINSIC_group_memory_barrier
                                          : IR_INTRINSIC_memory_barrier;
    }
}

static void import_fence(importer *in, uint32_t scope, uint32_t semantics)
{
    ir_intrinsic fence = fence_of(gll_import_integer(in, scope), gll_import_integer(in, semantics));
    gll_import_call_intrinsic(in, fence, NULL, 0, NULL);
}

static void emit_statement(importer *in, ir_stmt_kind kind, ir_value *operand)
{
    gll_import_effect(in, gll_ir_statement(&in->b, kind, operand));
}

/* GLSL's barrier() orders shared memory by itself. */
static void import_barrier(importer *in, const uint32_t *instruction)
{
    enum { OTHER_MEMORY = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask };
    if (gll_import_integer(in, instruction[1]) == SpvScopeSubgroup) {
        gll_import_call_prototype(in, "subgroupBarrier", &gll_ir_void_type, 0, NULL);
        return;
    }
    if (gll_import_integer(in, instruction[3]) & OTHER_MEMORY)
        import_fence(in, instruction[2], instruction[3]);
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
    case SpvOpAtomicLoad: import_atomic_load(in, instruction); break;
    case SpvOpAtomicStore: import_atomic_store(in, instruction); break;
    case SpvOpControlBarrier: import_barrier(in, instruction); break;
    case SpvOpMemoryBarrier: import_fence(in, instruction[1], instruction[2]); break;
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
        if (op >= SpvOpAtomicExchange && op <= SpvOpAtomicXor)
            import_atomic(in, instruction);
        else if (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap)
            import_carried(in, instruction, "OpGroupNonUniform", "subgroup");
        else
            return false;
    }
    return true;
}
