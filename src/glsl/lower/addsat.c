/* Lowers saturating add and subtract, and the other sums that must not overflow, in the operands'
 * own type. */
#include "glsl/lower.h"
#include "ir/simplify.h"

/* The low `width` bits, extended by the type's sign. */
static ir_value *extend(ir_builder *b, ir_value *x, unsigned width)
{
    if (!ir_is_signed(x->type->base))
        return ir_and_imm(b, x, (int64_t)util_low_mask(width));
    unsigned spare = ir_bit_width(x->type->base) - width;
    return ir_shr_imm(b, ir_shl_imm(b, x, spare), spare);
}

static ir_value *subtract_unsigned(ir_builder *b, ir_value *x, ir_value *y)
{
    return ir_sub(b, ir_max(b, x, y), y);
}

/* Below the type's width the plain result cannot overflow, so a clamp does it. */
static ir_value *saturate_narrow(ir_builder *b, ir_op op, ir_value *x, ir_value *y, unsigned width)
{
    x = extend(b, x, width);
    y = extend(b, y, width);
    if (ir_is_signed(x->type->base)) {
        int64_t largest = (int64_t)util_low_mask(width - 1);
        return lower_clamp(b, ir_op2(b, op, x, y), -largest - 1, largest);
    }
    return op == IR_sub ? subtract_unsigned(b, x, y)
                        : ir_min_imm(b, ir_add(b, x, y), (int64_t)util_low_mask(width));
}

static ir_value *saturate_signed(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    ir_value *zero = ir_imm(b, x, 0);
    ir_value *smallest = ir_imm(b, x, (int64_t)ir_smallest(x->type->base));
    ir_value *largest = ir_imm(b, x, (int64_t)ir_largest(x->type->base));

    /* A constant y tells how far x may go: clamp it first. */
    if (ir_is_constant(y)) {
        ir_op inverse = op == IR_add ? IR_sub : IR_add;
        ir_value *negative = ir_min(b, y, zero), *positive = ir_max(b, y, zero);
        ir_value *lowest = ir_op2(b, inverse, smallest, op == IR_add ? negative : positive);
        ir_value *highest = ir_op2(b, inverse, largest, op == IR_add ? positive : negative);
        return ir_op2(b, op, ir_min(b, ir_max(b, x, lowest), highest), y);
    }

    /* The result has wrapped if it lies on the wrong side of x. */
    ir_value *result = ir_named("result", ir_op2(b, op, x, y));
    ir_value *falls = ir_named("falls", op == IR_add ? ir_less(b, y, zero) : ir_less(b, zero, y));
    ir_value *wrapped = ir_nequal(b, ir_less(b, result, x), falls);
    return ir_select(b, wrapped, ir_select(b, falls, smallest, largest), result);
}

/* 64 bits often become a pair of words, where each min, max or select counts twice, but the test
 * for a negative number only once. A difference that has wrapped has the wrong sign. */
static ir_value *saturate_wide(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    ir_value *result = ir_op2(b, op, x, y);
    ir_value *is_less = op == IR_add ? ir_less(b, result, x) : ir_less(b, x, y);
    if (!ir_is_signed(x->type->base))
        return ir_select(b, is_less, ir_imm(b, x, op == IR_add ? -1 : 0), result);
    ir_value *is_negative = ir_less_imm(b, op == IR_add ? y : result, 0);
    int64_t limit = op == IR_add ? INT64_MIN : INT64_MAX;
    return ir_select(b, ir_nequal(b, is_less, is_negative),
                     ir_select(b, is_negative, ir_imm(b, x, limit), ir_imm(b, x, ~limit)), result);
}

static ir_value *saturate(ir_builder *b, ir_op op, ir_value *x, ir_value *y, unsigned width)
{
    if (op == IR_add && ir_is_constant(x) && !ir_is_constant(y))
        return saturate(b, op, y, x, width);
    if (width < ir_bit_width(x->type->base))
        return saturate_narrow(b, op, x, y, width);
    if (width == 64)
        return saturate_wide(b, op, x, y);
    if (ir_is_signed(x->type->base))
        return saturate_signed(b, op, x, y);

    /* ~y is the room above y. */
    return op == IR_sub ? subtract_unsigned(b, x, y) : ir_add(b, ir_min(b, x, ir_bit_not(b, y)), y);
}

/* x + y is both 2 (x & y) + (x ^ y) and 2 (x | y) - (x ^ y). */
static ir_value *average(ir_builder *b, ir_value *x, ir_value *y, bool rounds_up)
{
    ir_value *half = ir_shr_imm(b, ir_xor(b, x, y), 1);
    return rounds_up ? ir_sub(b, ir_or(b, x, y), half) : ir_add(b, ir_and(b, x, y), half);
}

static ir_value *lower_sum(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    switch (expr->op) {
    case IR_add_sat: return saturate(b, IR_add, x, y, ir_saturation_width(expr));
    case IR_sub_sat: return saturate(b, IR_sub, x, y, ir_saturation_width(expr));
    case IR_abs_sub: return ir_as_unsigned(b, ir_sub(b, ir_max(b, x, y), ir_min(b, x, y)));
    default: return average(b, x, y, expr->op == IR_average_rounded);
    }
}

const lower_pass gll_pass_addsat = {
    .name = "addsat",
    .summary = "add_sat, sub_sat, abs_sub, average and average_rounded",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_add_sat, IR_TYPES_INTEGER}, {IR_sub_sat, IR_TYPES_INTEGER},
                         {IR_abs_sub, IR_TYPES_INTEGER}, {IR_average, IR_TYPES_INTEGER},
                         {IR_average_rounded, IR_TYPES_INTEGER}),
    .lower = lower_sum,
};

/* Proof.
 * (prove (T add_sat T T) :for integers :also ((T (T smallest 100 largest)) ((T 100) T))
 *        :equals (clamp (bvadd a b) smallest largest))
 * (prove (T sub_sat T T) :for integers :also ((T (T smallest 100 largest)) ((T 100) T))
 *        :equals (clamp (bvsub a b) smallest largest))
 * (prove (T add_sat T T (int 1 to width)) :for integers
 *        :equals (clamp (bvadd (extend a c) (extend b c)) (smallest-in c) (largest-in c)))
 * (prove (T sub_sat T T (int 1 to width)) :for integers
 *        :equals (clamp (bvsub (extend a c) (extend b c)) (smallest-in c) (largest-in c)))
 * (prove (U abs_sub T T) :for integers
 *        :equals (ite (bvslt a b) (bvsub b a) (bvsub a b)))
 * (prove (T average T T) :for integers
 *        :equals (bvashr (bvadd a b) 1))
 * (prove (T average_rounded T T) :for integers
 *        :equals (bvashr (bvadd a b 1) 1))
 */
