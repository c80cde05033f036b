/* Division of 64-bit integers, with no loop and no 32-bit division. */
#include "glsl/types/int64/divide.h"

/* Each round divides what is left by multiplying with a 32-bit reciprocal that is slightly low. The
 * quotient still to find falls from 2^64 to 2^36, to 2^8, and then to 0 or 1. Gives the quotient
 * and the remainder. */
static ir_value *build_divide(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    word_pair remainder = parameters[0], divisor = parameters[1];
    ir_value *zeros;
    word_limbs normal = gll_limbs_normalize(b, limbs_of_pair(divisor), &zeros);
    ir_value *reciprocal = gll_word_reciprocal(b, normal.word[1]);
    ir_value *scale = ir_named("scale", ir_xor_imm(b, zeros, 63));

    word_pair quotient = pair_constant(b, 0);
    for (unsigned round = 0; round < 3; round++) {
        word_pair carried = pair_from_word(b, word_mul_high(b, remainder.low, reciprocal));
        word_pair scaled =
            gll_pair_add(b, gll_pair_product(b, remainder.high, reciprocal), carried);
        word_pair step = gll_pair_shr(b, scaled, scale, false);
        if (round == 2)
            step = pair_from_word(b, step.low);
        quotient = gll_pair_add(b, quotient, step);
        remainder = gll_pair_sub(b, remainder, gll_pair_mul(b, step, divisor));
        remainder = wide_let_pair(e, "remainder", remainder);
    }

    ir_value *is_done = ir_named("is_done", gll_pair_less(b, remainder, divisor, false));
    ir_value *last_step = word_unsigned(b, ir_logic_not(b, is_done));
    quotient = gll_pair_add(b, quotient, pair_from_word(b, last_step));
    remainder = pair_select(b, is_done, remainder, gll_pair_sub(b, remainder, divisor));
    return ir_vector(b, 4,
                     (ir_value *[]){quotient.low, quotient.high, remainder.low, remainder.high});
}

static const wide_routine divide_routine = {
    "gll_int64_divide",
    WIDE_TYPE(IR_UINT, 4),
    {{"dividend", WIDE_PAIR}, {"divisor", WIDE_PAIR}},
    build_divide,
};

static word_pair divide_unsigned(wide_emitter *e, ir_op op, word_pair x, word_pair y)
{
    ir_builder *b = e->b;
    ir_value *both = gll_wide_call(e, &divide_routine, (word_pair[]){x, y}).low;
    unsigned first = op == IR_div ? 0 : 2;
    return pair_of(ir_component(b, both, first), ir_component(b, both, first + 1));
}

word_pair gll_int64_divide(wide_emitter *e, ir_op op, word_pair x, word_pair y, bool is_signed)
{
    if (!is_signed)
        return divide_unsigned(e, op, x, y);

    ir_builder *b = e->b;
    ir_value *x_negative = word_sign_mask(b, x.high);
    ir_value *y_negative = word_sign_mask(b, y.high);
    word_pair magnitude = divide_unsigned(e, op, gll_pair_negate_if(b, x, x_negative),
                                          gll_pair_negate_if(b, y, y_negative));
    return gll_pair_negate_if(b, magnitude,
                              op == IR_div ? ir_xor(b, x_negative, y_negative) : x_negative);
}
