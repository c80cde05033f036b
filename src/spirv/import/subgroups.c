/* Imports subgroup operations, as the intrinsics that have their meanings. */
#include "spirv/import/instructions.h"

typedef enum operand_sign { ANY_SIGN, SIGNED, UNSIGNED } operand_sign;

typedef struct subgroup_row {
    SpvOp op;
    ir_intrinsic variants[4]; /* by the GroupOperation or the direction, if there is one */
    operand_sign sign;
} subgroup_row;

/* clang-format off */
#define ONE(op, name) {SpvOp##op, {IR_INTRINSIC_##name}, ANY_SIGN}
#define REDUCTIONS(op, name, sign)                                                                 \
    {SpvOpGroupNonUniform##op,                                                                     \
     {IR_INTRINSIC_subgroup_##name, IR_INTRINSIC_subgroup_inclusive_##name,                        \
      IR_INTRINSIC_subgroup_exclusive_##name, IR_INTRINSIC_subgroup_clustered_##name}, sign}

static const subgroup_row rows[] = {
    ONE(SubgroupBallotKHR,               ballot),
    ONE(SubgroupFirstInvocationKHR,      read_first_invocation),
    ONE(SubgroupReadInvocationKHR,       read_invocation),
    ONE(SubgroupAllKHR,                  vote_all),
    ONE(SubgroupAnyKHR,                  vote_any),
    ONE(SubgroupAllEqualKHR,             vote_eq),
    ONE(GroupNonUniformBallot,           ballot),
    ONE(GroupNonUniformBroadcastFirst,   read_first_invocation),
    ONE(GroupNonUniformBroadcast,        read_invocation),
    ONE(GroupNonUniformAll,              vote_all),
    ONE(GroupNonUniformAny,              vote_any),
    ONE(GroupNonUniformAllEqual,         vote_eq),
    ONE(GroupNonUniformElect,            subgroup_elect),
    ONE(GroupNonUniformInverseBallot,    subgroup_inverse_ballot),
    ONE(GroupNonUniformBallotBitExtract, subgroup_bit_extract),
    ONE(GroupNonUniformBallotFindLSB,    subgroup_find_lsb),
    ONE(GroupNonUniformBallotFindMSB,    subgroup_find_msb),
    ONE(GroupNonUniformShuffle,          subgroup_shuffle),
    ONE(GroupNonUniformShuffleXor,       subgroup_shuffle_xor),
    ONE(GroupNonUniformShuffleUp,        subgroup_shuffle_up),
    ONE(GroupNonUniformShuffleDown,      subgroup_shuffle_down),
    ONE(GroupNonUniformQuadBroadcast,    subgroup_quad_broadcast),
    {SpvOpGroupNonUniformQuadSwap,
     {IR_INTRINSIC_subgroup_quad_swap_horizontal, IR_INTRINSIC_subgroup_quad_swap_vertical,
      IR_INTRINSIC_subgroup_quad_swap_diagonal}, ANY_SIGN},
    {SpvOpGroupNonUniformBallotBitCount,
     {IR_INTRINSIC_subgroup_bit_count, IR_INTRINSIC_subgroup_inclusive_bit_count,
      IR_INTRINSIC_subgroup_exclusive_bit_count}, ANY_SIGN},
    REDUCTIONS(IAdd,       add, ANY_SIGN),
    REDUCTIONS(FAdd,       add, ANY_SIGN),
    REDUCTIONS(IMul,       mul, ANY_SIGN),
    REDUCTIONS(FMul,       mul, ANY_SIGN),
    REDUCTIONS(SMin,       min, SIGNED),
    REDUCTIONS(UMin,       min, UNSIGNED),
    REDUCTIONS(FMin,       min, ANY_SIGN),
    REDUCTIONS(SMax,       max, SIGNED),
    REDUCTIONS(UMax,       max, UNSIGNED),
    REDUCTIONS(FMax,       max, ANY_SIGN),
    REDUCTIONS(BitwiseAnd, and, ANY_SIGN),
    REDUCTIONS(BitwiseOr,  or,  ANY_SIGN),
    REDUCTIONS(BitwiseXor, xor, ANY_SIGN),
    REDUCTIONS(LogicalAnd, and, ANY_SIGN),
    REDUCTIONS(LogicalOr,  or,  ANY_SIGN),
    REDUCTIONS(LogicalXor, xor, ANY_SIGN),
};
/* clang-format on */

/* Takes what chooses among the variants off the operands, which are the words from `*first` on. */
static ir_intrinsic choose_variant(importer *in, const uint32_t *instruction,
                                   const subgroup_row *row, uint32_t *first, uint32_t *end)
{
    uint64_t variant = 0;
    if (row->op == SpvOpGroupNonUniformQuadSwap)
        variant = gll_import_integer(in, instruction[--*end]);
    else if (row->variants[1])
        variant = instruction[(*first)++];
    if (variant >= UTIL_COUNT(row->variants) || !row->variants[variant])
        spirv_unsupported(in->module, "the group operation or direction %llu is not supported",
                          (unsigned long long)variant);
    return row->variants[variant];
}

/* SPIR-V's minimum and maximum take their sign from the opcode, and the tree's from the type. */
static const ir_type *working_type(importer *in, const ir_type *type, operand_sign sign)
{
    gll_import_check_vector(in, type);
    if (sign == ANY_SIGN || !ir_is_integer(type->base))
        return type;
    return ir_with_base(type, ir_integer_base(ir_bit_width(type->base), sign == SIGNED));
}

static void import_row(importer *in, const uint32_t *instruction, const subgroup_row *row)
{
    uint32_t first = 3, end = spirv_length(instruction);
    if (row->op >= SpvOpGroupNonUniformElect && row->op <= SpvOpGroupNonUniformQuadSwap) {
        uint32_t scope = (uint32_t)gll_import_integer(in, instruction[first++]);
        if (scope != SpvScopeSubgroup)
            gll_spirv_refuse(in->module, "execution scope", gll_spirv_scope_names, scope);
    }
    ir_intrinsic intrinsic = choose_variant(in, instruction, row, &first, &end);
    const ir_type *type = working_type(in, import_type(in, instruction[1]), row->sign);

    ir_value *arguments[2];
    uint32_t count = end - first;
    if (count > UTIL_COUNT(arguments))
        spirv_invalid(in->module, "there are too many operands");
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = gll_import_value(in, instruction[first + i]);
    if (count > 0 && gll_ir_intrinsics[intrinsic].types[0] == '=')
        arguments[0] = gll_spirv_coerce(&in->b, arguments[0], type);
    if (count > 1 && ir_is_integer(arguments[1]->type->base)) /* an index of any width */
        arguments[1] = ir_convert(&in->b, arguments[1], IR_UINT);
    gll_import_define(in, instruction, import_intrinsic(in, intrinsic, type, count, arguments));
}

bool gll_import_subgroup_operation(importer *in, const uint32_t *instruction)
{
    for (const subgroup_row *row = rows; row < rows + UTIL_COUNT(rows); row++) {
        if (row->op == spirv_op(instruction)) {
            import_row(in, instruction, row);
            return true;
        }
    }
    return false;
}
