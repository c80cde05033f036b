/* Lowers integer / and % of up to 32 bits: a constant divisor to a multiply or a shift, any other
 * to estimates from a float reciprocal. */
#include "glsl/lower/common/divisor.h"

/* The reciprocal is biased by this much, which outweighs every error in an estimate: GLSL allows
 * 2.5 units of 2^-23 in the reciprocal, and one in each conversion and product. So the quotient is
 * exact on any driver, in any rounding mode, and however the products are associated. */
#define BIAS 0x1p-18

static ir_value *biased_reciprocal(ir_builder *b, ir_value *divisor, double bias)
{
    ir_value *reciprocal = ir_op1(b, IR_rcp, ir_convert(b, divisor, IR_FLOAT));
    return ir_precise("reciprocal", ir_mul(b, reciprocal, ir_real(b, IR_FLOAT, 1 + bias)));
}

static ir_value *estimate(ir_builder *b, ir_value *dividend, ir_value *reciprocal, ir_base base)
{
    ir_value *product = ir_mul(b, ir_convert(b, dividend, IR_FLOAT), reciprocal);
    return ir_convert(b, ir_precise("product", product), base);
}

/* Up to 16 bits, an estimate that errs upwards by under 2^-16 stays below the next integer. */
static ir_value *narrow_quotient(ir_builder *b, ir_value *x, ir_value *y)
{
    ir_value *reciprocal = biased_reciprocal(b, ir_as_signed(b, lower_widen(b, y)), BIAS);
    ir_value *quotient = estimate(b, ir_as_signed(b, lower_widen(b, x)), reciprocal, IR_INT);
    return ir_convert(b, quotient, x->type->base);
}

/* Estimates err downwards, by under 2^-17. The first leaves a quotient of at most 2^15 + 1, which
 * the second gets right or one short. */
static ir_value *divide_unsigned(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    ir_value *reciprocal = biased_reciprocal(b, y, -BIAS);
    ir_value *first = ir_named("first", estimate(b, x, reciprocal, IR_UINT));
    ir_value *rest = ir_named("rest", ir_sub(b, x, ir_mul(b, first, y)));
    ir_value *second = ir_named("second", ir_as_unsigned(b, estimate(b, rest, reciprocal, IR_INT)));
    rest = ir_named("rest", ir_sub(b, rest, ir_mul(b, second, y)));

    /* Where y does not fit once more, the difference wraps and loses. */
    if (op == IR_mod)
        return ir_min(b, rest, ir_sub(b, rest, y));
    ir_value *last = lower_bool_to_integer(b, ir_gequal(b, rest, y), IR_UINT);
    return ir_add(b, ir_add(b, first, second), last);
}

/* abs(INT_MIN) wraps to itself, which is right when it is read as unsigned. */
static ir_value *divide_signed(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    ir_value *magnitude =
        divide_unsigned(b, op, ir_as_unsigned(b, ir_abs(b, x)), ir_as_unsigned(b, ir_abs(b, y)));
    ir_value *signs = ir_named("signs", ir_shr_imm(b, op == IR_mod ? x : ir_xor(b, x, y), 31));
    return lower_negate_if(b, ir_as_signed(b, magnitude), signs);
}

static ir_value *lower_division(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    ir_base base = expr->type->base;
    bool is_narrow = ir_bit_width(base) < 32;

    if (ir_is_constant(y) && (!is_narrow || gll_divisor_is_shift(y)))
        return gll_divide_by_constant(b, expr->op, x, y);
    if (is_narrow) {
        ir_value *quotient = narrow_quotient(b, x, y);
        if (expr->op == IR_div)
            return quotient;
        return ir_sub(b, x, ir_mul(b, ir_named("quotient", quotient), y));
    }
    return base == IR_INT ? divide_signed(b, expr->op, x, y) : divide_unsigned(b, expr->op, x, y);
}

enum { UP_TO_32_BITS = IR_TYPES_INT8 | IR_TYPES_INT16 | IR_TYPES_INT32 };

const lower_pass gll_pass_idiv = {
    .name = "idiv",
    .summary = "integer / and % of up to 32 bits",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_div, UP_TO_32_BITS}, {IR_mod, UP_TO_32_BITS}),
    .lower = lower_division,
};

/* Proof.
 * (define-fun is-remainder ((r Whole) (a Whole) (b Whole)) Bool
 *   (ite (< a 0) (and (< (- (abs b)) r) (<= r 0)) (and (<= 0 r) (< r (abs b)))))
 * (prove (T / T T) :for (int8_t uint8_t int16_t uint16_t int uint) :in numbers :by cvc5
 *        :given (and (distinct b 0) (or (distinct a smallest) (distinct b -1)))
 *        :satisfies (is-remainder (- a (* result b)) a b))
 * (prove (T / T (T 3 5 6 7 10 641 largest)) :for (int uint) :in numbers :by cvc5
 *        :satisfies (is-remainder (- a (* result b)) a b))
 * ; The estimates show that the remainder differs from a by a multiple of b.
 * (prove (T % T T) :for (int uint) :in numbers :by cvc5 :naming (first second)
 *        :given (distinct b 0)
 *        :satisfies (let ((rest (- (abs a) (* (+ first second) (abs b)))))
 *                     (and (is-remainder result a b)
 *                          (or (= (abs result) rest) (= (abs result) (- rest (abs b)))))))
 * (define-fun follows-from ((r Whole) (q Whole) (a Whole) (b Whole)) Bool
 *   (and (is-remainder (- a (* q b)) a b) (= (mod (- a (* q b) r) (- largest smallest -1)) 0)))
 * (prove (T % T T) :for (int8_t uint8_t int16_t uint16_t) :in numbers :by cvc5 :naming (quotient)
 *        :given (and (distinct b 0) (or (distinct a smallest) (distinct b -1)))
 *        :satisfies (follows-from result quotient a b))
 * (prove (T % T (T 3 7 largest)) :for (int uint) :in numbers :by cvc5 :naming (quotient)
 *        :satisfies (follows-from result quotient a b))
 * (prove (T / T (T -3 -7 -10)) :for int :in numbers :by cvc5
 *        :satisfies (is-remainder (- a (* result b)) a b))
 */

/* Proof.
 * ; Powers of two, bit for bit.
 * (prove (T / T (T 1 8 64)) :for (int8_t uint8_t int16_t uint16_t int uint)
 *        :equals (bvsdiv a b))
 * (prove (T % T (T 1 8 64)) :for (int8_t uint8_t int16_t uint16_t int uint)
 *        :equals (bvsrem a b))
 * (prove (T / T (T -2 smallest)) :for (int8_t int16_t int) :equals (bvsdiv a b))
 */
