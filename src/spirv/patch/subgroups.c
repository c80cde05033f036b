/* Subgroup operations that look at wide values, made of those on words. They need no built-in
 * variable, and no capability but GroupNonUniformArithmetic. */
#include "spirv/patch/helpers.h"
#include "spirv/patch/phases.h"
#include "spirv/patch/recipes.h"
#include "spirv/patch/values.h"

/* The words of a reduction or a scan. */
enum { SCOPE = 3, GROUP_OPERATION = 4, VALUE = 5, CLUSTER_SIZE = 6 };

typedef struct reduction {
    SpvOp op;
    SpvOp step; /* what joins two values; or else: */
    enum GLSLstd450 extended;
    uint32_t identity[2]; /* low word first */
} reduction;

/* Those that go through the invocations one by one. */
static const reduction REDUCTIONS[] = {
    {SpvOpGroupNonUniformFAdd, .step = SpvOpFAdd},
    {SpvOpGroupNonUniformFMul, .step = SpvOpFMul, .identity = {0, 0x3ff00000}},
    {SpvOpGroupNonUniformIMul, .step = SpvOpIMul, .identity = {1, 0}},
    {SpvOpGroupNonUniformFMin, .extended = GLSLstd450NMin, .identity = {0, 0x7ff00000}},
    {SpvOpGroupNonUniformFMax, .extended = GLSLstd450NMax, .identity = {0, 0xfff00000}},
    {SpvOpGroupNonUniformSMin, .extended = GLSLstd450SMin, .identity = {UINT32_MAX, INT32_MAX}},
    {SpvOpGroupNonUniformSMax, .extended = GLSLstd450SMax, .identity = {0, 0x80000000}},
    {SpvOpGroupNonUniformUMin, .extended = GLSLstd450UMin, .identity = {UINT32_MAX, UINT32_MAX}},
    {SpvOpGroupNonUniformUMax, .extended = GLSLstd450UMax},
};

static uint32_t pair_constant(patcher *p, uint32_t low, uint32_t high)
{
    return gll_emit_constant(p->out, ir_vector_type(IR_UINT, 2), (const uint64_t[]){low, high});
}

static uint32_t word_at(patcher *p, uint32_t words, uint32_t index)
{
    return EMIT_VALUE(p->out, SpvOpCompositeExtract, patch_words_type(p, 1), words, index);
}

/* The instruction itself, with another type and another value in one word. */
static uint32_t repeat(patcher *p, const uint32_t *instruction, uint32_t type, uint32_t word,
                       uint32_t value)
{
    uint32_t result = gll_emit_value(p->out, spirv_op(instruction), type,
                                     spirv_length(instruction) - 3, instruction + 3);
    p->out->code.words.items[p->out->code.newest + word] = value;
    return result;
}

/* ---- Votes ---- */

/* Doubles are equal if their bits are, except that zeros are and NaNs are not. */
static uint32_t all_equal(patcher *p, const uint32_t *instruction, uint32_t word,
                          const ir_type *type, uint32_t x)
{
    const ir_type *truth = ir_scalar_type(IR_BOOL);
    uint32_t boolean = gll_emit_type(p->out, truth), is_number = 0;
    if (type->base == IR_DOUBLE) {
        const spirv_operation *equal = gll_spirv_core_operation(SpvOpFOrdEqual);
        uint32_t zero = pair_constant(p, 0, 0);
        is_number = gll_patch_compute(p, equal, "FOrdEqual", truth, type, x, x);
        x = gll_patch_choose(p, gll_patch_compute(p, equal, "FOrdEqual", truth, type, x, zero),
                             zero, x);
    }
    uint32_t low = repeat(p, instruction, boolean, word, word_at(p, x, 0));
    uint32_t high = repeat(p, instruction, boolean, word, word_at(p, x, 1));
    uint32_t same = EMIT_VALUE(p->out, SpvOpLogicalAnd, boolean, low, high);
    return is_number ? EMIT_VALUE(p->out, SpvOpLogicalAnd, boolean, same, is_number) : same;
}

/* ---- Sums of integers ---- */

static uint32_t with_constant(patcher *p, SpvOp op, uint32_t words, uint32_t constant)
{
    uint32_t both = pair_constant(p, constant, constant);
    return EMIT_VALUE(p->out, op, patch_words_type(p, 2), words, both);
}

/* The halves of both words are summed apart, so that no carry is lost. */
static uint32_t add_integers(patcher *p, const uint32_t *instruction, uint32_t x)
{
    uint32_t pair = patch_words_type(p, 2), word = patch_words_type(p, 1);
    uint32_t lower =
        repeat(p, instruction, pair, VALUE, with_constant(p, SpvOpBitwiseAnd, x, 0xffff));
    uint32_t upper =
        repeat(p, instruction, pair, VALUE, with_constant(p, SpvOpShiftRightLogical, x, 16));
    uint32_t sums = EMIT_VALUE(p->out, SpvOpIAdd, pair, lower,
                               with_constant(p, SpvOpShiftLeftLogical, upper, 16));
    uint32_t tops = EMIT_VALUE(p->out, SpvOpIAdd, pair, upper,
                               with_constant(p, SpvOpShiftRightLogical, lower, 16));
    uint32_t carry = word_at(p, with_constant(p, SpvOpShiftRightLogical, tops, 16), 0);
    uint32_t high = EMIT_VALUE(p->out, SpvOpIAdd, word, word_at(p, sums, 1), carry);
    return EMIT_VALUE(p->out, SpvOpCompositeInsert, pair, high, sums, 1);
}

/* ---- Other reductions and scans ---- */

/* A reduction of words over the instruction's cluster, or else its subgroup. */
static uint32_t reduce(patcher *p, const uint32_t *instruction, SpvOp op, unsigned words,
                       uint32_t x)
{
    bool is_clustered = instruction[GROUP_OPERATION] == SpvGroupOperationClusteredReduce;
    uint32_t result =
        EMIT_VALUE(p->out, op, patch_words_type(p, words), instruction[SCOPE],
                   is_clustered ? SpvGroupOperationClusteredReduce : SpvGroupOperationReduce, x);
    gll_emit_more(&p->out->code, is_clustered, instruction + CLUSTER_SIZE);
    return result;
}

static uint32_t join_two(patcher *p, const reduction *row, const ir_type *type, uint32_t x,
                         uint32_t y)
{
    if (row->step)
        return patch_compute(p, row->step, type, x, y);
    return gll_patch_compute(p, gll_spirv_extended_operation(SPIRV_SET_GLSL, row->extended),
                             gll_spirv_find_name(gll_spirv_extended_names, row->extended), type,
                             type, x, y);
}

/* Writes a function that joins the values in the order of the active invocations. All of those go
 * round equally often, so they stay together:
 *
 *     rank = subgroupExclusiveAdd(1);  count = subgroupAdd(1);  total = identity;
 *     for (i = 0; i < count; i++) {
 *         joined = total + subgroupOr(rank == i ? x : 0);
 *         total = i < limit ? joined : total;      // count, rank + 1 or rank
 *     }
 */
static uint32_t write_reduction(patcher *p, const uint32_t *instruction, const reduction *row,
                                const ir_type *type)
{
    spirv_emitter *out = p->out;
    uint32_t pair = patch_words_type(p, 2), word = patch_words_type(p, 1), one = emit_uint(out, 1);
    uint32_t boolean = patch_bools_type(p, 1), kind = instruction[GROUP_OPERATION], x;
    const char *name = gll_arena_format(p->arena, "gll_%s_%s",
                                        spirv_describe(row->op)->name + strlen("Op"), type->name);
    uint32_t function = gll_patch_open_function(p, name, 1, (const uint32_t[]){pair, pair}, &x);
    uint32_t entry = gll_patch_start_block(p);
    uint32_t rank = EMIT_VALUE(out, SpvOpGroupNonUniformIAdd, word, instruction[SCOPE],
                               SpvGroupOperationExclusiveScan, one);
    uint32_t rounds = reduce(p, instruction, SpvOpGroupNonUniformIAdd, 1, one), limit = rounds;
    if (kind == SpvGroupOperationClusteredReduce) {
        rank = EMIT_VALUE(out, SpvOpISub, word, rank,
                          reduce(p, instruction, SpvOpGroupNonUniformUMin, 1, rank));
        rounds = instruction[CLUSTER_SIZE];
    } else if (kind != SpvGroupOperationReduce) {
        limit = kind == SpvGroupOperationExclusiveScan
                    ? rank
                    : EMIT_VALUE(out, SpvOpIAdd, word, rank, one);
    }

    uint32_t identity = pair_constant(p, row->identity[0], row->identity[1]);
    uint32_t zero = pair_constant(p, 0, 0), result = gll_emit_new_id(out);
    patch_counted_loop loop = gll_patch_open_loop(p, entry);
    uint32_t total = EMIT_VALUE(out, SpvOpPhi, pair, identity, entry, result, loop.tail);
    gll_patch_enter_loop(p, &loop);
    uint32_t offered =
        gll_patch_choose(p, EMIT_VALUE(out, SpvOpIEqual, boolean, rank, loop.counter), x, zero);
    uint32_t joined = join_two(p, row, type, total,
                               reduce(p, instruction, SpvOpGroupNonUniformBitwiseOr, 2, offered));
    uint32_t counts = EMIT_VALUE(out, SpvOpULessThan, boolean, loop.counter, limit);
    EMIT(&out->code, SpvOpCopyObject, pair, result, gll_patch_choose(p, counts, joined, total));
    gll_patch_close_loop(p, &loop, rounds);
    gll_patch_close_function(p, result);
    return function;
}

/* 0 for an instruction that needs none. */
static uint32_t reduction_function(patcher *p, const uint32_t *instruction, const ir_type *type)
{
    const reduction *row = REDUCTIONS;
    while (row->op != spirv_op(instruction)) {
        if (++row == REDUCTIONS + UTIL_COUNT(REDUCTIONS))
            return 0;
    }
    if (instruction[GROUP_OPERATION] > SpvGroupOperationClusteredReduce)
        spirv_unsupported(p->module,
                          "a partitioned operation cannot be kept without its 64-bit type");
    if (instruction[GROUP_OPERATION] == SpvGroupOperationClusteredReduce)
        spirv_word(p->module, instruction, CLUSTER_SIZE);
    if (!p->has_subgroup_arithmetic)
        EMIT(&p->out->capabilities, SpvOpCapability, SpvCapabilityGroupNonUniformArithmetic);
    p->has_subgroup_arithmetic = true;
    return write_reduction(p, instruction, row, type);
}

/* ---- Any of them ---- */

/* The word with the value that a subgroup operation takes from each invocation, or 0. */
static uint32_t value_word(SpvOp op)
{
    switch (op) {
    case SpvOpSubgroupAllEqualKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupReadInvocationKHR: return 3;
    case SpvOpGroupNonUniformAllEqual:
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformRotateKHR:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap: return 4;
    default: break;
    }
    if (op >= SpvOpGroupNonUniformShuffle && op <= SpvOpGroupNonUniformShuffleDown)
        return 4;
    return op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformBitwiseXor ? VALUE : 0;
}

/* An invocation's number or a cluster's size may be wide too, and becomes its low word. */
static const uint32_t *with_narrow_numbers(patcher *p, const uint32_t *instruction, uint32_t word)
{
    uint32_t length = spirv_length(instruction), number;
    uint32_t *copy = util_duplicate(p->arena, instruction, length * sizeof *copy);
    while (++word < length) {
        if (patch_is_wide_value(p, copy[word]))
            copy[word] = gll_patch_read_integer(p, copy[word], &number) ? emit_uint(p->out, number)
                                                                        : word_at(p, copy[word], 0);
    }
    return copy;
}

bool gll_patch_subgroup_operation(patcher *p, const uint32_t *original)
{
    SpvOp op = spirv_op(original);
    uint32_t word = value_word(op);
    if (!word)
        return false;
    const uint32_t *instruction = with_narrow_numbers(p, original, word);
    if (!patch_is_wide_value(p, instruction[word])) {
        gll_emit_copy(&p->out->code, instruction);
        return true;
    }

    const ir_type *type = gll_patch_vector_type(p, instruction[word]);
    const ir_type *scalar = ir_scalar_type(type->base);
    bool is_vote = op == SpvOpGroupNonUniformAllEqual || op == SpvOpSubgroupAllEqualKHR;
    uint32_t function = reduction_function(p, instruction, scalar), parts[4] = {0};
    for (uint32_t i = 0; i < type->rows; i++) {
        uint32_t x = gll_patch_component(p, type, instruction[word], i);
        if (function)
            parts[i] = EMIT_VALUE(p->out, SpvOpFunctionCall, patch_words_type(p, 2), function, x);
        else if (op == SpvOpGroupNonUniformIAdd)
            parts[i] = add_integers(p, instruction, x);
        else if (is_vote)
            parts[i] = all_equal(p, instruction, word, scalar, x);
        else
            parts[i] = repeat(p, instruction, patch_words_type(p, 2), word, x);
        if (is_vote && i > 0)
            parts[0] = EMIT_VALUE(p->out, SpvOpLogicalAnd, instruction[1], parts[0], parts[i]);
    }
    gll_patch_finish(p, instruction, is_vote ? parts[0] : gll_patch_join(p, type, parts));
    return true;
}
