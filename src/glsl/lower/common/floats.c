/* Taking a float apart in integer arithmetic, for the portable lowerings. */
#include "glsl/lower/common/floats.h"

/* How far a magnitude must move left for its highest bit to reach the exponent field. A top word
 * that could round up in the conversion is a normal float's, which does not move anyway. */
static ir_value *normalizing_shift(ir_builder *b, lower_format format, word_pair magnitude)
{
    ir_value *highest = lower_biased_log2(b, ir_as_signed(b, pair_top(magnitude)));
    if (magnitude.high) {
        ir_value *in_low = lower_biased_log2(b, lower_thin_out(b, magnitude.low));
        highest = ir_max(b, highest, ir_sub_imm(b, in_low, 32));
    }
    ir_value *distance = ir_sub(b, ir_int(b, 127 + format.exponent_shift), highest);
    return ir_named("shift", ir_max_imm(b, distance, 0));
}

lower_normalized gll_float_normalize(ir_builder *b, ir_value *x)
{
    lower_format format = lower_format_of(x->type->base);
    word_pair bits = gll_pair_from_number(b, x);
    word_pair magnitude = pair_with_top(
        bits, ir_named("magnitude", ir_and_imm(b, pair_top(bits), format.sign_bit - 1)));
    ir_value *shift = normalizing_shift(b, format, magnitude);
    word_pair normal = gll_pair_shl(b, magnitude, shift);
    ir_value *field = ir_as_signed(b, ir_shr_imm(b, pair_top(normal), format.exponent_shift));

    /* Zero wraps round to the top, so one compare excludes both ends. */
    ir_value *previous = ir_sub_imm(b, pair_sticky_word(b, magnitude), 1);
    return (lower_normalized){
        .bits = bits,
        .is_regular = ir_named("is_regular", ir_less_imm(b, previous, format.exponent_mask - 1)),
        .sign = ir_and_imm(b, pair_top(bits), format.sign_bit),
        .exponent = ir_sub(b, field, shift),
        .fraction = pair_with_top(normal, ir_and_imm(b, pair_top(normal), format.fraction_mask)),
    };
}
