/* The sequences for frexp_sig and frexp_exp on every float type. Scaling by 2^64 towards one makes
 * subnormals normal, and changes every number but zero, infinity and NaN, which are thus found. */
#include "glsl/lower/common/exponents.h"
#include "glsl/lower/common/floats.h"

enum { SCALE = 64 };

static ir_value *exponent_field(ir_builder *b, lower_format format, word_pair words)
{
    return ir_named("field", ir_and_imm(b, pair_top(words), format.exponent_mask));
}

static ir_value *significand_of(ir_builder *b, ir_value *x)
{
    ir_base base = x->type->base;
    lower_format format = lower_format_of(base);
    ir_value *field = exponent_field(b, format, gll_pair_from_number(b, x));
    ir_value *is_small = ir_less_imm(b, field, lower_power_word(format, 0));
    ir_value *factor = ir_select(b, is_small, ir_real(b, base, 0x1p64), ir_real(b, base, 0x1p-64));

    word_pair scaled = gll_pair_from_number(b, ir_precise("scaled", ir_mul(b, x, factor)));
    ir_value *scaled_field = exponent_field(b, format, scaled);
    ir_value *top =
        ir_or_imm(b, ir_xor(b, pair_top(scaled), scaled_field), lower_power_word(format, -1));
    ir_value *significand = gll_pair_to_number(b, pair_with_top(scaled, top), base);
    return ir_select(b, ir_equal(b, scaled_field, field), x, significand);
}

/* A small magnitude also changes its sign, so that every regular one falls and one ordered compare
 * finds them. The sign bit stays above the exponent, and the bias takes it away. */
static ir_value *exponent_of(ir_builder *b, ir_value *x)
{
    ir_base base = x->type->base;
    lower_format format = lower_format_of(base);
    ir_value *magnitude = ir_named("magnitude", ir_abs(b, x));
    ir_value *is_small = ir_named("is_small", ir_less_imm(b, magnitude, 1));
    ir_value *factor = ir_select(b, is_small, ir_real(b, base, -0x1p64), ir_real(b, base, 0x1p-64));
    ir_value *scaled = ir_precise("scaled", ir_mul(b, magnitude, factor));

    int sign = (int)(format.sign_bit >> format.exponent_shift);
    ir_value *bias = ir_select(b, is_small, ir_int(b, format.bias - 1 + SCALE + sign),
                               ir_int(b, format.bias - 1 - SCALE));
    ir_value *field =
        ir_shr_imm(b, pair_top(gll_pair_from_number(b, scaled)), format.exponent_shift);
    ir_value *exponent = ir_sub(b, ir_as_signed(b, field), bias);
    return ir_select(b, ir_less(b, scaled, magnitude), exponent, ir_int(b, 0));
}

ir_value *gll_lower_frexp(ir_builder *b, ir_value *expr)
{
    /* A half has no room for the scaling. */
    ir_value *x = expr->src[0];
    if (x->type->base == IR_FLOAT16)
        x = ir_convert(b, x, IR_FLOAT);
    return expr->op == IR_frexp_exp ? exponent_of(b, x)
                                    : ir_convert(b, significand_of(b, x), expr->type->base);
}

ir_value *gll_lower_frexp_portably(ir_builder *b, ir_value *expr)
{
    ir_base base = expr->src[0]->type->base;
    lower_format format = lower_format_of(base);
    lower_normalized x = gll_float_normalize(b, expr->src[0]);
    if (expr->op == IR_frexp_exp)
        return ir_select(b, x.is_regular, ir_sub_imm(b, x.exponent, format.bias - 1), ir_int(b, 0));

    ir_value *half = ir_or_imm(b, x.sign, lower_power_word(format, -1));
    word_pair significand = pair_with_top(x.fraction, ir_or(b, pair_top(x.fraction), half));
    return gll_pair_to_number(b, pair_select(b, x.is_regular, significand, x.bits), base);
}
