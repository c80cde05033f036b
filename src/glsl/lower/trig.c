/* Lowers sin, cos, atan and atan2 to a range reduction and a polynomial. Halves are computed as
 * floats. NaNs, infinities and zeros give what they give in C, so there is no min or max, with
 * which a driver may drop a NaN. */
#include "glsl/lower/common/floats.h"
#include "util/trigonometry.h"

static ir_value *real(ir_builder *b, double value)
{
    return ir_real(b, IR_FLOAT, value);
}

static ir_value *odd_polynomial(ir_builder *b, ir_value *x, const float *coefficients, size_t count)
{
    ir_value *square = ir_named("square", ir_mul(b, x, x));
    ir_value *sum = real(b, coefficients[0]);
    for (size_t i = 1; i < count; i++)
        sum = ir_add(b, ir_mul(b, sum, square), real(b, coefficients[i]));
    return ir_mul(b, x, sum);
}

/* sin(x + shift * pi). Takes off the nearest multiple of pi; an odd one turns the sign. */
static ir_value *sine(ir_builder *b, ir_value *x, double shift)
{
    ir_value *half_turns = ir_add(b, ir_mul(b, x, real(b, 1 / UTIL_PI)), real(b, shift + 0.5));
    ir_value *whole = ir_named("whole", ir_op1(b, IR_floor, half_turns));
    ir_value *multiple = shift == 0 ? whole : ir_sub(b, whole, real(b, shift));
    ir_value *rest = x;
    for (size_t i = 0; i < UTIL_COUNT(UTIL_MINUS_PI); i++)
        rest = ir_add(b, rest, ir_mul(b, multiple, real(b, UTIL_MINUS_PI[i])));
    rest = ir_precise("rest", rest);

    ir_value *turns = ir_named("turns", ir_mul(b, whole, real(b, 0.5)));
    ir_value *is_odd = ir_less(b, ir_op1(b, IR_floor, turns), turns);
    ir_value *angle = ir_named("angle", ir_select(b, is_odd, ir_neg(b, rest), rest));
    ir_value *sine = ir_named("sine", odd_polynomial(b, angle, UTIL_SINE, UTIL_COUNT(UTIL_SINE)));

    /* A huge argument has no meaningful remainder, but its sine still lies in [-1, 1]. */
    ir_value *at_most_one = ir_select(b, ir_less(b, real(b, 1), sine), real(b, 1), sine);
    return ir_select(b, ir_less_imm(b, sine, -1), real(b, -1), at_most_one);
}

static ir_value *small_arctangent(ir_builder *b, ir_value *ratio)
{
    return ir_named("angle", odd_polynomial(b, ir_named("ratio", ratio), UTIL_ARCTANGENT,
                                            UTIL_COUNT(UTIL_ARCTANGENT)));
}

static ir_value *mirror_if(ir_builder *b, ir_value *condition, ir_value *angle, ir_value *full)
{
    return ir_select(b, condition, ir_sub(b, full, angle), angle);
}

static ir_value *arctangent(ir_builder *b, ir_value *x)
{
    ir_value *is_steep = ir_named("is_steep", ir_less(b, real(b, 1), ir_abs(b, x)));
    ir_value *angle = small_arctangent(b, ir_select(b, is_steep, ir_op1(b, IR_rcp, x), x));
    ir_value *right_angle =
        ir_select(b, ir_less_imm(b, x, 0), real(b, -UTIL_PI / 2), real(b, UTIL_PI / 2));
    return mirror_if(b, is_steep, angle, right_angle);
}

/* GLSL bounds a quotient only for a moderate divisor, so both sides are scaled first. Two zeros
 * give 0, and two infinities 1. */
static ir_value *ratio_of(ir_builder *b, ir_value *smaller, ir_value *larger)
{
    ir_value *is_huge = ir_less(b, real(b, 0x1p64), larger);
    ir_value *scale = ir_named("scale", ir_select(b, is_huge, real(b, 0x1p-32), real(b, 0x1p32)));
    ir_value *quotient =
        ir_precise("quotient", ir_div(b, ir_mul(b, smaller, scale), ir_mul(b, larger, scale)));
    ir_value *of_equals = ir_select(b, ir_equal_imm(b, larger, 0), real(b, 0), real(b, 1));
    return ir_select(b, ir_equal(b, smaller, larger), of_equals, quotient);
}

static ir_value *angle_of(ir_builder *b, ir_value *y, ir_value *x)
{
    ir_value *height = ir_named("height", ir_abs(b, y)), *width = ir_named("width", ir_abs(b, x));
    ir_value *is_steep = ir_named("is_steep", ir_less(b, width, height));
    ir_value *smaller = ir_named("smaller", ir_select(b, is_steep, width, height));
    ir_value *larger = ir_named("larger", ir_select(b, is_steep, height, width));

    ir_value *angle = small_arctangent(b, ratio_of(b, smaller, larger));
    angle = mirror_if(b, is_steep, angle, real(b, UTIL_PI / 2));
    angle = mirror_if(b, ir_less_imm(b, ir_as_signed(b, x), 0), angle, real(b, UTIL_PI));
    return lower_copy_sign(b, angle, y);
}

static ir_value *in_floats(ir_builder *b, const ir_value *expr)
{
    ir_value *first = ir_convert(b, expr->src[0], IR_FLOAT);
    switch (expr->op) {
    case IR_sin: return sine(b, first, 0);
    case IR_cos: return sine(b, first, 0.5);
    case IR_atan: return arctangent(b, first);
    default: return angle_of(b, first, ir_convert(b, expr->src[1], IR_FLOAT));
    }
}

static ir_value *lower_trig(ir_builder *b, ir_value *expr)
{
    return ir_convert(b, in_floats(b, expr), expr->type->base);
}

enum { UP_TO_FLOAT = IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32 };

const lower_pass gll_pass_trig = {
    .name = "trig",
    .summary = "sin, cos, atan and atan2",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_sin, UP_TO_FLOAT}, {IR_cos, UP_TO_FLOAT}, {IR_atan, UP_TO_FLOAT},
                         {IR_atan2, UP_TO_FLOAT}),
    .lower = lower_trig,
};

/* Proof.
 * (test (T sin T) :for (float16_t float))
 * (test (T cos T) :for (float16_t float))
 * (test (T atan T) :for (float16_t float))
 * (test (T atan2 T T) :for (float16_t float))
 */
