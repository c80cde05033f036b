/* Arithmetic on halves that are held as floats. Each result is computed in floats, and rounded:
 *
 *     float16_t r = x * y + z;      becomes      float r = rounded(rounded(x * y) + z);
 *
 * A float has twice a half's digits and two more, so for + - * / and sqrt its own rounding changes
 * nothing (Figueroa, "When is double rounding innocuous?", 1995). An integer that a float rounds
 * overflows a half. That leaves fma and doubles, which are first rounded to odd: the lowest bit
 * then tells whether any were lost (Boldo and Melquiond, 2008). */
#include "glsl/lower/common/halves.h"
#include "glsl/lower.h"
#include "glsl/lower/common/floats.h"
#include "glsl/types/narrow/narrow.h"

enum {
    HALF_FRACTION_BITS = 10,
    FIRST_OVERFLOW = 0x477ff000, /* 65520, halfway from the largest half to 2^16 */
    FLOAT_NAN = 0x7fc00000,
    WIDEST_SCALE = 64, /* takes any half out of range, and no half out of a float's */
};

/* Scales the half's last digit to 1, rounds to a whole number, and scales back. Both products are
 * exact, and no driver can merge them. */
ir_value *gll_narrow_round(const narrower *n, ir_value *x)
{
    ir_builder *b = n->b;
    if (!n->rounds)
        return ir_convert(b, x, IR_FLOAT16);
    lower_format single = lower_format_of(IR_FLOAT), half = lower_format_of(IR_FLOAT16);
    ir_value *bits = ir_named("unrounded", ir_as_unsigned(b, narrow_widened(b, x)));
    ir_value *magnitude = ir_named("magnitude", ir_and_imm(b, bits, single.sign_bit - 1));
    ir_value *power = ir_max_imm(b, ir_and_imm(b, bits, single.exponent_mask),
                                 lower_power_word(single, 1 - half.bias));
    ir_value *unit =
        ir_named("unit", ir_sub_imm(b, power, HALF_FRACTION_BITS << single.exponent_shift));
    ir_value *inverse = ir_sub(b, ir_uint(b, 2 * lower_power_word(single, 0)), unit);
    ir_value *units =
        ir_mul(b, ir_bitcast(b, magnitude, IR_FLOAT), ir_bitcast(b, inverse, IR_FLOAT));
    ir_value *rounded = ir_mul(b, ir_op1(b, IR_round_even, units), ir_bitcast(b, unit, IR_FLOAT));

    ir_value *beyond = ir_select(b, ir_gequal_imm(b, magnitude, single.exponent_mask + 1),
                                 ir_uint(b, FLOAT_NAN), ir_uint(b, single.exponent_mask));
    ir_value *result =
        ir_select(b, ir_less_imm(b, magnitude, FIRST_OVERFLOW), ir_as_unsigned(b, rounded), beyond);
    result = ir_or(b, result, ir_and_imm(b, bits, single.sign_bit));
    return ir_convert(b, ir_bitcast(b, result, IR_FLOAT), IR_FLOAT16);
}

ir_value *gll_narrow_half_from_bits(const narrower *n, ir_value *bits)
{
    ir_builder *b = n->b;
    if (n->is_relaxed && ir_is_scalar(bits->type))
        return ir_convert(b, ir_component(b, ir_op1(b, IR_unpack_half_2x16, bits), 0), IR_FLOAT16);
    return ir_convert(b, gll_half_decode(b, ir_shl_imm(b, bits, 16)), IR_FLOAT16);
}

/* A NaN keeps its payload, so that copying halves copies any bytes. */
ir_value *gll_narrow_half_to_bits(const narrower *n, ir_value *half)
{
    ir_builder *b = n->b;
    ir_value *x = narrow_widened(b, half);
    if (n->is_relaxed && ir_is_scalar(x->type))
        return ir_op1(b, IR_pack_half_2x16,
                      ir_vector(b, 2, (ir_value *[]){x, ir_real(b, IR_FLOAT, 0)}));
    lower_format format = lower_format_of(IR_FLOAT16);
    ir_value *nan =
        ir_and_imm(b, ir_shr_imm(b, ir_as_unsigned(b, x), HALF_SHIFT), format.sign_bit - 1);
    return gll_half_encode(b, x, ir_max_imm(b, nan, format.exponent_mask + 1));
}

/* A double's top word has 21 digits: enough for the rounding, and few enough for a float. */
static ir_value *double_to_odd_float(ir_builder *b, ir_value *x)
{
    ir_value *floats[4];
    for (unsigned i = 0; i < x->type->rows; i++) {
        word_pair bits = gll_pair_from_number(b, ir_component(b, x, i));
        ir_value *odd = lower_float_from_top(b, IR_DOUBLE, pair_sticky_word(b, bits));
        floats[i] = ir_convert(b, odd, IR_FLOAT);
    }
    return ir_vector(b, x->type->rows, floats);
}

/* The product is exact, and Knuth's two-sum gives what the sum has lost. */
static ir_value *fma_to_odd_float(ir_builder *b, ir_value *const *src)
{
    ir_value *product = ir_mul(b, narrow_widened(b, src[0]), narrow_widened(b, src[1]));
    ir_value *z = narrow_widened(b, src[2]);
    ir_value *sum = ir_precise("sum", ir_add(b, product, z));
    ir_value *z_part = ir_sub(b, sum, product), *product_part = ir_sub(b, sum, z_part);
    ir_value *lost =
        ir_precise("lost", ir_add(b, ir_sub(b, product, product_part), ir_sub(b, z, z_part)));

    ir_value *bits = ir_as_unsigned(b, sum);
    ir_value *went_up = ir_shr_imm(b, ir_xor(b, bits, ir_as_unsigned(b, lost)), 31);
    ir_value *odd = ir_or_imm(b, ir_sub(b, bits, went_up), 1);
    ir_value *is_inexact = ir_less(b, ir_real(b, IR_FLOAT, 0), ir_abs(b, lost));
    return ir_bitcast(b, ir_select(b, is_inexact, odd, bits), IR_FLOAT);
}

static ir_value *convert(const narrower *n, ir_value *x)
{
    ir_base from = x->type->base;
    if (ir_base_in(from, IR_TYPES_BOOL | IR_TYPES_INT8))
        return NULL;
    return gll_narrow_round(n, from == IR_DOUBLE && n->rounds ? double_to_odd_float(n->b, x)
                                                              : ir_convert(n->b, x, IR_FLOAT));
}

/* ---- Operations of several steps, which round after each as the interpreter does ---- */

static ir_value *step(const narrower *n, ir_op op, ir_value *x, ir_value *y)
{
    return gll_narrow_round(n, ir_op2(n->b, op, x, y));
}

static ir_value *dot(const narrower *n, ir_value *x, ir_value *y)
{
    ir_value *products = step(n, IR_mul, x, y), *sum = ir_component(n->b, products, 0);
    for (unsigned i = 1; i < x->type->rows; i++)
        sum = step(n, IR_add, sum, ir_component(n->b, products, i));
    return sum;
}

static ir_value *lower_steps(const narrower *n, const ir_value *expr)
{
    ir_builder *b = n->b;
    ir_value *x = expr->src[0], *y = expr->src[1];
    if (expr->op == IR_dot)
        return dot(n, x, y);
    if (expr->op == IR_mod)
        return step(n, IR_sub, x, step(n, IR_mul, y, ir_op1(b, IR_floor, step(n, IR_div, x, y))));
    ir_value *share = expr->src[2], *rest = step(n, IR_sub, ir_imm(b, share, 1), share);
    return step(n, IR_add, step(n, IR_mul, x, rest), step(n, IR_mul, y, share));
}

/* Whether the result of an operation on halves is always a half. */
static bool is_exact(ir_op op)
{
    switch (op) {
    case IR_neg:
    case IR_abs:
    case IR_sign:
    case IR_min:
    case IR_max:
    case IR_csel:
    case IR_floor:
    case IR_ceil:
    case IR_trunc:
    case IR_round_even:
    case IR_sat:
    case IR_frexp_sig:
    case IR_vector:
    case IR_vector_extract:
    case IR_vector_insert: return true;
    default: return false;
    }
}

ir_value *gll_narrow_lower_halves(const narrower *n, ir_value *expr)
{
    ir_builder *b = n->b;
    if (expr->type->base != IR_FLOAT16 || is_exact(expr->op))
        return NULL;
    if (expr->op == IR_convert || expr->op == IR_to_mediump)
        return convert(n, expr->src[0]);
    if (!n->rounds)
        return NULL;
    switch (expr->op) {
    case IR_fma: return gll_narrow_round(n, fma_to_odd_float(b, expr->src));
    case IR_dot:
    case IR_mod:
    case IR_lrp: return lower_steps(n, expr);
    case IR_ldexp:
        return step(n, IR_ldexp, expr->src[0],
                    lower_clamp(b, expr->src[1], -WIDEST_SCALE, WIDEST_SCALE));
    default: return gll_narrow_round(n, expr);
    }
}
