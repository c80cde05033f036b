/* The arithmetic of SPIR-V's core, and of SPV_INTEL_shader_integer_functions2. */
#include "spirv/operation.h"

#include <math.h>

/* ---- Conversions ---- */

static ir_value *convert_to(ir_builder *b, spirv_application *use, ir_type_set allowed,
                            bool is_signed)
{
    ir_base base = use->type->base;
    if (!ir_base_in(base, allowed))
        gll_spirv_wrong_type(b, allowed == IR_TYPES_FLOAT ? "a float result" : "an integer result",
                             use->type);
    return ir_convert(b, use->x[0],
                      ir_is_float(base) ? base : ir_integer_base(ir_bit_width(base), is_signed));
}

static ir_value *to_float(ir_builder *b, spirv_application *use)
{
    return convert_to(b, use, IR_TYPES_FLOAT, true);
}

static ir_value *to_signed(ir_builder *b, spirv_application *use)
{
    return convert_to(b, use, IR_TYPES_INTEGER, true);
}

static ir_value *to_unsigned(ir_builder *b, spirv_application *use)
{
    return convert_to(b, use, IR_TYPES_INTEGER, false);
}

/* Rounds to nearest, and takes the neighbour where that went the wrong way. Magnitudes are ordered
 * as their bits are, from zero up to infinity. The row may have a comparison with zero, which
 * picks the operands that round outwards. */
static ir_value *to_float_directed(ir_builder *b, spirv_application *use)
{
    ir_op test = use->operation->ops[0];
    ir_value *nearest = to_float(b, use);
    ir_value *exact = ir_abs(b, use->x[0]);
    ir_value *rounded = ir_abs(b, ir_convert(b, nearest, exact->type->base));
    ir_base word = ir_integer_base(ir_bit_width(nearest->type->base), false);
    ir_value *bits = ir_bitcast(b, nearest, word);
    ir_value *outer = ir_add(b, bits, ir_convert(b, ir_less(b, rounded, exact), word));
    ir_value *inner = ir_sub(b, bits, ir_convert(b, ir_less(b, exact, rounded), word));
    ir_value *chosen = test == IR_gequal || test == IR_less
                           ? ir_select(b, gll_ir_op2_imm(b, test, use->x[0], 0), outer, inner)
                           : inner;
    return ir_bitcast(b, chosen, nearest->type->base);
}

/* What is too small for a normal half becomes a zero of the same sign. */
static ir_value *quantize(ir_builder *b, spirv_application *use)
{
    ir_value *x = use->x[0];
    ir_value *rounded = ir_convert(b, ir_convert(b, x, IR_FLOAT16), x->type->base);
    ir_value *is_tiny = ir_less(b, ir_abs(b, rounded), spirv_real(b, x, 0x1p-14));
    return ir_select(b, is_tiny, ir_mul_imm(b, rounded, 0), rounded);
}

/* Halves each piece, the low half first. Doubles never become 64-bit integers on the way, which a
 * target with the one may lack. */
static unsigned split_pieces(ir_builder *b, ir_value **pieces, unsigned count)
{
    for (unsigned i = count; i-- > 0;) {
        ir_value *whole = pieces[i];
        ir_base base = whole->type->base;
        unsigned half = ir_bit_width(base) / 2;
        if (half == 32) {
            ir_value *words = base == IR_DOUBLE
                                  ? ir_op1(b, IR_unpack_double_2x32, whole)
                                  : ir_op1(b, IR_unpack_uint_2x32, ir_as_unsigned(b, whole));
            pieces[2 * i] = ir_component(b, words, 0);
            pieces[2 * i + 1] = ir_component(b, words, 1);
            continue;
        }
        whole = ir_as_unsigned(b, whole);
        pieces[2 * i] = ir_convert(b, whole, ir_integer_base(half, false));
        pieces[2 * i + 1] = ir_convert(b, ir_shr_imm(b, whole, half), ir_integer_base(half, false));
    }
    return count * 2;
}

static unsigned join_pieces(ir_builder *b, ir_value **pieces, unsigned count, ir_base goal)
{
    for (unsigned i = 0; i < count / 2; i++) {
        ir_value *halves[] = {ir_as_unsigned(b, pieces[2 * i]),
                              ir_as_unsigned(b, pieces[2 * i + 1])};
        unsigned half = ir_bit_width(halves[0]->type->base);
        ir_base whole = ir_integer_base(2 * half, false);
        if (half == 32)
            pieces[i] = ir_op1(b, goal == IR_DOUBLE ? IR_pack_double_2x32 : IR_pack_uint_2x32,
                               ir_vector(b, 2, halves));
        else
            pieces[i] = ir_or(b, ir_convert(b, halves[0], whole),
                              ir_shl_imm(b, ir_convert(b, halves[1], whole), half));
    }
    return count / 2;
}

static ir_value *bitcast(ir_builder *b, spirv_application *use)
{
    const ir_type *from = use->x[0]->type;
    const ir_type *to = use->type;
    if (!ir_base_in(to->base, IR_TYPES_NUMBER) || ir_is_matrix(to) ||
        to->rows * ir_bit_width(to->base) != from->rows * ir_bit_width(from->base))
        gll_spirv_wrong_type(b, "a result with as many bits as the operand", to);
    if (to->rows == from->rows)
        return ir_bitcast(b, use->x[0], to->base);
    if (from == ir_vector_type(IR_UINT, 2) && to == ir_scalar_type(IR_UINT64))
        return ir_op1(b, IR_pack_uint_2x32, use->x[0]);
    if (to == ir_vector_type(IR_UINT, 2) && from == ir_scalar_type(IR_UINT64))
        return ir_op1(b, IR_unpack_uint_2x32, use->x[0]);

    ir_value *pieces[4] = {0};
    unsigned count = from->rows;
    for (unsigned i = 0; i < count; i++)
        pieces[i] = ir_component(b, use->x[0], i);
    while (count < to->rows)
        count = split_pieces(b, pieces, count);
    while (count > to->rows)
        count = join_pieces(b, pieces, count, to->base);
    return ir_bitcast(b, ir_vector(b, count, pieces), to->base);
}

/* ---- Integers ---- */

/* The remainder with the divisor's sign. */
static ir_value *signed_modulo(ir_builder *b, spirv_application *use)
{
    ir_value *divisor = use->x[1];
    ir_value *rest = ir_op2(b, IR_mod, use->x[0], divisor);
    ir_value *signs_differ = ir_less_imm(b, ir_xor(b, rest, divisor), 0);
    ir_value *needs_wrap = ir_logic_and(b, signs_differ, ir_nequal_imm(b, rest, 0));
    return ir_select(b, needs_wrap, ir_add(b, rest, divisor), rest);
}

/* Each of the row's ops gives a part. */
ir_value *gll_spirv_two_parts(ir_builder *b, spirv_application *use)
{
    const spirv_operation *row = use->operation;
    for (unsigned i = 0; i < 2; i++)
        use->parts[i] = gll_ir_expression(b, row->ops[i], NULL, row->operand_count, use->x);
    return NULL;
}

/* The upper half of a 128-bit product, from four 64-bit ones. */
static ir_value *high_product_64(ir_builder *b, ir_value *x, ir_value *y)
{
    ir_value *x_bits = ir_as_unsigned(b, x);
    ir_value *y_bits = ir_as_unsigned(b, y);
    ir_value *x_low = ir_and_imm(b, x_bits, UINT32_MAX);
    ir_value *y_low = ir_and_imm(b, y_bits, UINT32_MAX);
    ir_value *x_high = ir_shr_imm(b, x_bits, 32);
    ir_value *y_high = ir_shr_imm(b, y_bits, 32);
    ir_value *first =
        ir_add(b, ir_mul(b, x_high, y_low), ir_shr_imm(b, ir_mul(b, x_low, y_low), 32));
    ir_value *second = ir_add(b, ir_mul(b, x_low, y_high), ir_and_imm(b, first, UINT32_MAX));
    ir_value *carries = ir_add(b, ir_shr_imm(b, first, 32), ir_shr_imm(b, second, 32));
    ir_value *high = ir_add(b, ir_mul(b, x_high, y_high), carries);
    if (!ir_is_signed(x->type->base))
        return high;
    /* Read as unsigned, a negative factor is 2^64 too large. */
    ir_value *excess =
        ir_add(b, ir_and(b, ir_shr_imm(b, x, 63), y), ir_and(b, ir_shr_imm(b, y, 63), x));
    return ir_sub(b, ir_as_signed(b, high), excess);
}

static ir_value *multiply_extended(ir_builder *b, spirv_application *use)
{
    ir_value *x = use->x[0];
    ir_value *y = use->x[1];
    ir_base base = x->type->base;
    unsigned width = ir_bit_width(base);
    if (width == 32)
        return gll_spirv_two_parts(b, use);
    use->parts[0] = ir_mul(b, x, y);
    if (width == 64) {
        use->parts[1] = high_product_64(b, x, y);
        return NULL;
    }
    ir_base wider = ir_integer_base(32, ir_is_signed(base));
    ir_value *product = ir_mul(b, ir_convert(b, x, wider), ir_convert(b, y, wider));
    use->parts[1] = ir_convert(b, ir_shr_imm(b, product, width), base);
    return NULL;
}

/* The tree takes the offset and the count as ints. */
static ir_value *bit_field(ir_builder *b, spirv_application *use)
{
    const spirv_operation *row = use->operation;
    for (ir_value **x = use->x + row->typed_count; x < use->x + row->operand_count; x++)
        *x = ir_is_constant(*x) ? gll_ir_constant(b, ir_with_base((*x)->type, IR_INT), (*x)->bits)
                                : ir_convert(b, *x, IR_INT);
    return gll_ir_expression(b, row->ops[0], NULL, row->operand_count, use->x);
}

static ir_value *trailing_zeros(ir_builder *b, spirv_application *use)
{
    ir_value *lowest = ir_as_unsigned(b, ir_op1(b, IR_find_lsb, use->x[0]));
    return ir_min_imm(b, lowest, ir_bit_width(use->x[0]->type->base));
}

static ir_value *multiply_by_16_bits(ir_builder *b, spirv_application *use)
{
    return ir_mul(b, use->x[0], ir_shr_imm(b, ir_shl_imm(b, use->x[1], 16), 16));
}

/* ---- Floats and bools ---- */

static ir_value *float_remainder(ir_builder *b, spirv_application *use)
{
    ir_value *quotient = ir_op1(b, IR_trunc, ir_div(b, use->x[0], use->x[1]));
    return ir_sub(b, use->x[0], ir_mul(b, use->x[1], quotient));
}

static ir_value *less_or_greater(ir_builder *b, spirv_application *use)
{
    return ir_logic_or(b, ir_less(b, use->x[0], use->x[1]), ir_less(b, use->x[1], use->x[0]));
}

static ir_value *is_nan(ir_builder *b, spirv_application *use)
{
    return ir_nequal(b, use->x[0], use->x[0]);
}

static ir_value *is_infinite(ir_builder *b, spirv_application *use)
{
    return ir_equal(b, ir_abs(b, use->x[0]), spirv_real(b, use->x[0], INFINITY));
}

/* All are true if all equal true, and any is if any differs from false. */
static ir_value *reduce(ir_builder *b, spirv_application *use)
{
    ir_op op = use->operation->ops[0];
    return ir_op2(b, op, use->x[0], gll_ir_splat(b, use->x[0]->type, op == IR_all_equal));
}

static ir_value *fwidth(ir_builder *b, spirv_application *use)
{
    const ir_op *slopes = use->operation->ops;
    return ir_add(b, ir_abs(b, ir_op1(b, slopes[0], use->x[0])),
                  ir_abs(b, ir_op1(b, slopes[1], use->x[0])));
}

/* ---- Tables ---- */

static const spirv_operation core_operations[] = {
    [SpvOpTranspose] = SPIRV_EXPAND(1, FLOAT, gll_spirv_transpose, SPIRV_EXPANDED | SPIRV_MATRIX),
    [SpvOpConvertFToU] = SPIRV_EXPAND(1, FLOAT, to_unsigned, 0),
    [SpvOpConvertFToS] = SPIRV_EXPAND(1, FLOAT, to_signed, 0),
    [SpvOpConvertSToF] = SPIRV_EXPAND(1, SIGNED, to_float, 0),
    [SpvOpConvertUToF] = SPIRV_EXPAND(1, UNSIGNED, to_float, 0),
    [SpvOpUConvert] = SPIRV_EXPAND(1, UNSIGNED, to_unsigned, 0),
    [SpvOpSConvert] = SPIRV_EXPAND(1, SIGNED, to_signed, 0),
    [SpvOpFConvert] = SPIRV_EXPAND(1, FLOAT, to_float, SPIRV_MATRIX),
    [SpvOpQuantizeToF16] = SPIRV_EXPAND(1, FLOAT, quantize, SPIRV_EXPANDED),
    [SpvOpBitcast] = SPIRV_EXPAND(1, NUMBER, bitcast, SPIRV_RESHAPES | SPIRV_COMPOUND),

    [SpvOpSNegate] = SPIRV_ROW(1, INTEGER, neg, 0),
    [SpvOpFNegate] = SPIRV_ROW(1, FLOAT, neg, SPIRV_MATRIX),
    [SpvOpIAdd] = SPIRV_ROW(2, INTEGER, add, 0),
    [SpvOpFAdd] = SPIRV_ROW(2, FLOAT, add, 0),
    [SpvOpISub] = SPIRV_ROW(2, INTEGER, sub, 0),
    [SpvOpFSub] = SPIRV_ROW(2, FLOAT, sub, 0),
    [SpvOpIMul] = SPIRV_ROW(2, INTEGER, mul, 0),
    [SpvOpFMul] = SPIRV_ROW(2, FLOAT, mul, 0),
    [SpvOpUDiv] = SPIRV_ROW(2, UNSIGNED, div, SPIRV_DIVIDES),
    [SpvOpSDiv] = SPIRV_ROW(2, SIGNED, div, SPIRV_DIVIDES),
    [SpvOpFDiv] = SPIRV_ROW(2, FLOAT, div, 0),
    [SpvOpUMod] = SPIRV_ROW(2, UNSIGNED, mod, SPIRV_DIVIDES),
    [SpvOpSRem] = SPIRV_ROW(2, SIGNED, mod, SPIRV_DIVIDES),
    [SpvOpSMod] = SPIRV_EXPAND(2, SIGNED, signed_modulo, SPIRV_SHARES | SPIRV_DIVIDES),
    [SpvOpFRem] = SPIRV_EXPAND(2, FLOAT, float_remainder, SPIRV_EXPANDED),
    [SpvOpFMod] = SPIRV_ROW(2, FLOAT, mod, 0),
    [SpvOpVectorTimesScalar] = SPIRV_ROW(2, FLOAT, mul, SPIRV_VARIANT),
    [SpvOpMatrixTimesScalar] = SPIRV_ROW(2, FLOAT, mul, SPIRV_MATRIX | SPIRV_VARIANT),
    [SpvOpVectorTimesMatrix] = SPIRV_ROW(2, FLOAT, mat_mul, SPIRV_MATRIX | SPIRV_VARIANT),
    [SpvOpMatrixTimesVector] = SPIRV_ROW(2, FLOAT, mat_mul, SPIRV_MATRIX | SPIRV_VARIANT),
    [SpvOpMatrixTimesMatrix] = SPIRV_ROW(2, FLOAT, mat_mul, SPIRV_MATRIX | SPIRV_VARIANT),
    [SpvOpOuterProduct] = SPIRV_EXPAND(2, FLOAT, gll_spirv_outer_product, SPIRV_EXPANDED),
    [SpvOpDot] = SPIRV_ROW(2, FLOAT, dot, 0),
    [SpvOpIAddCarry] = SPIRV_USING(2, UNSIGNED, gll_spirv_two_parts, add, carry, SPIRV_SHARES),
    [SpvOpISubBorrow] = SPIRV_USING(2, UNSIGNED, gll_spirv_two_parts, sub, borrow, SPIRV_SHARES),
    [SpvOpUMulExtended] = SPIRV_USING(2, UNSIGNED, multiply_extended, mul, imul_high, SPIRV_SHARES),
    [SpvOpSMulExtended] = SPIRV_USING(2, SIGNED, multiply_extended, mul, imul_high, SPIRV_SHARES),

    [SpvOpAny] = {1, 1, IR_TYPES_BOOL, 0, {IR_any_nequal}, reduce},
    [SpvOpAll] = {1, 1, IR_TYPES_BOOL, 0, {IR_all_equal}, reduce},
    [SpvOpIsNan] = SPIRV_EXPAND(1, FLOAT, is_nan, SPIRV_EXPANDED),
    [SpvOpIsInf] = SPIRV_EXPAND(1, FLOAT, is_infinite, SPIRV_COMPOUND),
    [SpvOpLogicalEqual] = SPIRV_ROW(2, BOOL, equal, 0),
    [SpvOpLogicalNotEqual] = SPIRV_ROW(2, BOOL, nequal, 0),
    [SpvOpLogicalOr] = SPIRV_ROW(2, BOOL, logic_or, 0),
    [SpvOpLogicalAnd] = SPIRV_ROW(2, BOOL, logic_and, 0),
    [SpvOpLogicalNot] = SPIRV_ROW(1, BOOL, logic_not, 0),
    [SpvOpIEqual] = SPIRV_ROW(2, INTEGER, equal, 0),
    [SpvOpINotEqual] = SPIRV_ROW(2, INTEGER, nequal, 0),
    [SpvOpUGreaterThan] = SPIRV_ROW(2, UNSIGNED, less, SPIRV_SWAP),
    [SpvOpSGreaterThan] = SPIRV_ROW(2, SIGNED, less, SPIRV_SWAP),
    [SpvOpUGreaterThanEqual] = SPIRV_ROW(2, UNSIGNED, gequal, 0),
    [SpvOpSGreaterThanEqual] = SPIRV_ROW(2, SIGNED, gequal, 0),
    [SpvOpULessThan] = SPIRV_ROW(2, UNSIGNED, less, 0),
    [SpvOpSLessThan] = SPIRV_ROW(2, SIGNED, less, 0),
    [SpvOpULessThanEqual] = SPIRV_ROW(2, UNSIGNED, gequal, SPIRV_SWAP),
    [SpvOpSLessThanEqual] = SPIRV_ROW(2, SIGNED, gequal, SPIRV_SWAP),
    [SpvOpFOrdEqual] = SPIRV_ROW(2, FLOAT, equal, 0),
    [SpvOpFUnordEqual] = SPIRV_EXPAND(2, FLOAT, less_or_greater, SPIRV_EXPANDED | SPIRV_NEGATE),
    [SpvOpFOrdNotEqual] = SPIRV_EXPAND(2, FLOAT, less_or_greater, SPIRV_EXPANDED),
    [SpvOpFUnordNotEqual] = SPIRV_ROW(2, FLOAT, nequal, 0),
    [SpvOpFOrdLessThan] = SPIRV_ROW(2, FLOAT, less, 0),
    [SpvOpFUnordLessThan] = SPIRV_ROW(2, FLOAT, gequal, SPIRV_NEGATE),
    [SpvOpFOrdGreaterThan] = SPIRV_ROW(2, FLOAT, less, SPIRV_SWAP),
    [SpvOpFUnordGreaterThan] = SPIRV_ROW(2, FLOAT, gequal, SPIRV_SWAP | SPIRV_NEGATE),
    [SpvOpFOrdLessThanEqual] = SPIRV_ROW(2, FLOAT, gequal, SPIRV_SWAP),
    [SpvOpFUnordLessThanEqual] = SPIRV_ROW(2, FLOAT, less, SPIRV_SWAP | SPIRV_NEGATE),
    [SpvOpFOrdGreaterThanEqual] = SPIRV_ROW(2, FLOAT, gequal, 0),
    [SpvOpFUnordGreaterThanEqual] = SPIRV_ROW(2, FLOAT, less, SPIRV_NEGATE),

    [SpvOpShiftRightLogical] = {2, 1, IR_TYPES_UNSIGNED, 0, {IR_shr}, NULL},
    [SpvOpShiftRightArithmetic] = {2, 1, IR_TYPES_SIGNED, 0, {IR_shr}, NULL},
    [SpvOpShiftLeftLogical] = {2, 1, IR_TYPES_INTEGER, 0, {IR_shl}, NULL},
    [SpvOpBitwiseOr] = SPIRV_ROW(2, INTEGER, bit_or, 0),
    [SpvOpBitwiseXor] = SPIRV_ROW(2, INTEGER, bit_xor, 0),
    [SpvOpBitwiseAnd] = SPIRV_ROW(2, INTEGER, bit_and, 0),
    [SpvOpNot] = SPIRV_ROW(1, INTEGER, bit_not, 0),
    [SpvOpBitFieldInsert] = {4, 2, IR_TYPES_INTEGER, 0, {IR_bitfield_insert}, bit_field},
    [SpvOpBitFieldSExtract] = {3, 1, IR_TYPES_SIGNED, 0, {IR_bitfield_extract}, bit_field},
    [SpvOpBitFieldUExtract] = {3, 1, IR_TYPES_UNSIGNED, 0, {IR_bitfield_extract}, bit_field},
    [SpvOpBitReverse] = SPIRV_ROW(1, INTEGER, bitfield_reverse, 0),
    [SpvOpBitCount] = {1, 0, IR_TYPES_INTEGER, SPIRV_RESIZE, {IR_bit_count}, NULL},

    [SpvOpDPdx] = SPIRV_ROW(1, FLOAT, dfdx, 0),
    [SpvOpDPdy] = SPIRV_ROW(1, FLOAT, dfdy, 0),
    [SpvOpFwidth] = SPIRV_USING(1, FLOAT, fwidth, dfdx, dfdy, SPIRV_EXPANDED),
    [SpvOpDPdxFine] = SPIRV_ROW(1, FLOAT, dfdx_fine, 0),
    [SpvOpDPdyFine] = SPIRV_ROW(1, FLOAT, dfdy_fine, 0),
    [SpvOpFwidthFine] = SPIRV_USING(1, FLOAT, fwidth, dfdx_fine, dfdy_fine, SPIRV_EXPANDED),
    [SpvOpDPdxCoarse] = SPIRV_ROW(1, FLOAT, dfdx_coarse, 0),
    [SpvOpDPdyCoarse] = SPIRV_ROW(1, FLOAT, dfdy_coarse, 0),
    [SpvOpFwidthCoarse] = SPIRV_USING(1, FLOAT, fwidth, dfdx_coarse, dfdy_coarse, SPIRV_EXPANDED),
};

#define INTEL(name) [SpvOp##name##INTEL - SpvOpUCountLeadingZerosINTEL]
static const spirv_operation intel_operations[] = {
    INTEL(UCountLeadingZeros) = SPIRV_ROW(1, UNSIGNED, clz, SPIRV_VENDOR),
    INTEL(UCountTrailingZeros) =
        SPIRV_EXPAND(1, UNSIGNED, trailing_zeros, SPIRV_VENDOR | SPIRV_RESIZE),
    INTEL(AbsISub) = SPIRV_ROW(2, SIGNED, abs_sub, SPIRV_VENDOR),
    INTEL(AbsUSub) = SPIRV_ROW(2, UNSIGNED, abs_sub, SPIRV_VENDOR),
    INTEL(IAddSat) = SPIRV_ROW(2, SIGNED, add_sat, SPIRV_VENDOR),
    INTEL(UAddSat) = SPIRV_ROW(2, UNSIGNED, add_sat, SPIRV_VENDOR),
    INTEL(IAverage) = SPIRV_ROW(2, SIGNED, average, SPIRV_VENDOR),
    INTEL(UAverage) = SPIRV_ROW(2, UNSIGNED, average, SPIRV_VENDOR),
    INTEL(IAverageRounded) = SPIRV_ROW(2, SIGNED, average_rounded, SPIRV_VENDOR),
    INTEL(UAverageRounded) = SPIRV_ROW(2, UNSIGNED, average_rounded, SPIRV_VENDOR),
    INTEL(ISubSat) = SPIRV_ROW(2, SIGNED, sub_sat, SPIRV_VENDOR),
    INTEL(USubSat) = SPIRV_ROW(2, UNSIGNED, sub_sat, SPIRV_VENDOR),
    INTEL(IMul32x16) = SPIRV_EXPAND(2, SIGNED, multiply_by_16_bits, SPIRV_VENDOR),
    INTEL(UMul32x16) = SPIRV_EXPAND(2, UNSIGNED, multiply_by_16_bits, SPIRV_VENDOR),
};

const spirv_operation *gll_spirv_core_operation(SpvOp op)
{
    uint32_t intel_index = (uint32_t)op - SpvOpUCountLeadingZerosINTEL;
    if ((size_t)op < UTIL_COUNT(core_operations))
        return core_operations[op].operand_count ? &core_operations[op] : NULL;
    return intel_index < UTIL_COUNT(intel_operations) ? &intel_operations[intel_index] : NULL;
}

const spirv_operation *gll_spirv_rounding_conversion(uint32_t mode)
{
    enum { FLAGS = SPIRV_EXPANDED | SPIRV_PRECISE };
    static const spirv_operation conversions[] = {
        [SpvFPRoundingModeRTE] = SPIRV_EXPAND(1, FLOAT, to_float, SPIRV_MATRIX),
        [SpvFPRoundingModeRTZ] = SPIRV_EXPAND(1, FLOAT, to_float_directed, FLAGS),
        [SpvFPRoundingModeRTP] = {1, 1, IR_TYPES_FLOAT, FLAGS, {IR_gequal}, to_float_directed},
        [SpvFPRoundingModeRTN] = {1, 1, IR_TYPES_FLOAT, FLAGS, {IR_less}, to_float_directed},
    };
    return mode < UTIL_COUNT(conversions) ? &conversions[mode] : NULL;
}
