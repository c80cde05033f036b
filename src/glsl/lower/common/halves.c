/* Converts between floats and the bits of halves. No sequence has a subnormal result. */
#include "glsl/lower/common/halves.h"

#include "glsl/lower/common/floats.h"

ir_value *gll_half_encode(ir_builder *b, ir_value *x, ir_value *nan)
{
    lower_format single = lower_format_of(IR_FLOAT), half = lower_format_of(IR_FLOAT16);
    ir_value *bits = ir_as_unsigned(b, x);
    ir_value *magnitude = ir_named("magnitude", ir_and_imm(b, bits, single.sign_bit - 1));

    /* Add just under half a unit, and one more if that rounds a tie to even. */
    ir_value *odd = ir_and_imm(b, ir_shr_imm(b, magnitude, HALF_SHIFT), 1);
    ir_value *rounded = ir_add_imm(b, ir_add(b, magnitude, odd), 0xfff - HALF_REBIAS);
    ir_value *normal = ir_min_imm(b, ir_shr_imm(b, rounded, HALF_SHIFT), half.exponent_mask);

    /* The lowest bit of 0.5 weighs as a subnormal half's, so the add does the rounding. */
    ir_value *aligned = ir_add(b, ir_bitcast(b, magnitude, IR_FLOAT), ir_real(b, IR_FLOAT, 0.5));
    ir_value *subnormal = ir_sub_imm(b, ir_as_unsigned(b, ir_precise("aligned", aligned)),
                                     lower_power_word(single, -1));

    ir_value *is_subnormal = ir_less_imm(b, magnitude, lower_power_word(single, 1 - half.bias));
    ir_value *number = ir_named("number", ir_select(b, is_subnormal, subnormal, normal));
    ir_value *is_nan = ir_gequal_imm(b, magnitude, single.exponent_mask + 1);
    ir_value *sign = ir_and_imm(b, ir_shr_imm(b, bits, 16), half.sign_bit);
    return ir_or(b, ir_select(b, is_nan, nan, number), sign);
}

ir_value *gll_half_decode(ir_builder *b, ir_value *raised)
{
    lower_format single = lower_format_of(IR_FLOAT), half = lower_format_of(IR_FLOAT16);
    ir_value *magnitude =
        ir_named("magnitude", ir_and_imm(b, ir_shr_imm(b, raised, 16), half.sign_bit - 1));
    ir_value *rebias = ir_select(b, ir_less_imm(b, magnitude, half.exponent_mask),
                                 ir_uint(b, HALF_REBIAS), ir_uint(b, 2 * HALF_REBIAS));
    ir_value *normal = ir_add(b, ir_shl_imm(b, magnitude, HALF_SHIFT), rebias);

    ir_value *units = ir_convert(b, ir_as_signed(b, magnitude), IR_FLOAT);
    ir_value *subnormal = ir_precise("subnormal", ir_mul(b, units, ir_real(b, IR_FLOAT, 0x1p-24)));
    ir_value *is_subnormal = ir_less_imm(b, magnitude, half.fraction_mask + 1);
    ir_value *bits = ir_select(b, is_subnormal, ir_as_unsigned(b, subnormal), normal);
    return ir_bitcast(b, ir_or(b, bits, ir_and_imm(b, raised, single.sign_bit)), IR_FLOAT);
}
