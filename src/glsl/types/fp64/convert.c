/* Conversions to and from doubles. */
#include "glsl/types/fp64/fp64.h"

enum {
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_NAN = 0x7fc00000,
    BIAS_DIFFERENCE = FP64_BIAS - 127,
};

/* A subnormal float is shifted until it reads as one with exponent 1. */
static ir_value *build_from_float(wide_emitter *e, const word_pair *x)
{
    ir_builder *b = e->b;
    ir_value *magnitude = ir_named("magnitude", ir_and_imm(b, x->low, WORD_SIGN - 1));
    ir_value *shift = ir_sub_imm(b, ir_max_imm(b, ir_op1(b, IR_clz, magnitude), 8), 8);
    ir_value *rebias = ir_select(b, ir_less_imm(b, magnitude, FLOAT_INFINITY),
                                 ir_sub(b, ir_uint(b, BIAS_DIFFERENCE), ir_named("shift", shift)),
                                 ir_uint(b, 0x7ff - 0xff));
    rebias = ir_select(b, ir_equal_imm(b, magnitude, 0), magnitude, rebias);

    word_pair bits = pair_shl_imm(b, pair_from_word(b, ir_shl(b, magnitude, shift)), 29);
    bits.high = ir_add(b, bits.high, ir_shl_imm(b, rebias, FP64_FRACTION_BITS));
    return gll_pair_join(b,
                         pair_of(bits.low, ir_or(b, bits.high, ir_and_imm(b, x->low, WORD_SIGN))));
}

/* The significand is cut to 30 bits, the last one sticky, so that a shift by 31 rounds to zero. */
static ir_value *build_to_float(wide_emitter *e, const word_pair *x)
{
    ir_builder *b = e->b;
    word_pair significand = pair_shl_imm(b, pair_of(x->low, fp64_with_leading_bit(b, x->high)), 9);
    ir_value *bits = ir_named("bits", pair_sticky_word(b, significand));
    ir_value *exponent = ir_named("exponent", fp64_exponent_field(b, *x));
    ir_value *at_least_normal = ir_max_imm(b, exponent, BIAS_DIFFERENCE + 1);
    ir_value *shift = ir_min_imm(b, ir_add_imm(b, ir_sub(b, at_least_normal, exponent), 6), 31);

    ir_value *is_odd = ir_and_imm(b, ir_shr(b, bits, ir_named("shift", shift)), 1);
    ir_value *below_half = ir_shr(b, ir_uint(b, WORD_SIGN - 1), ir_sub(b, ir_uint(b, 32), shift));
    ir_value *rounded = ir_shr(b, ir_add(b, ir_add(b, bits, below_half), is_odd), shift);
    ir_value *field = ir_min_imm(b, ir_sub_imm(b, at_least_normal, BIAS_DIFFERENCE + 1), 0xff);
    ir_value *magnitude =
        ir_min_imm(b, ir_add(b, rounded, ir_shl_imm(b, field, 23)), FLOAT_INFINITY);
    return ir_or(b, ir_or(b, magnitude, fp64_sign(b, *x)),
                 word_if(b, fp64_is_nan(b, *x), FLOAT_NAN));
}

static ir_value *build_from_uint(wide_emitter *e, const word_pair *x)
{
    ir_builder *b = e->b;
    ir_value *shift = ir_named("shift", ir_op1(b, IR_clz, ir_or_imm(b, x->low, 1)));
    ir_value *normal = ir_named("normal", ir_shl(b, x->low, shift));
    ir_value *field =
        ir_shl_imm(b, ir_sub(b, ir_uint(b, FP64_BIAS + 30), shift), FP64_FRACTION_BITS);
    word_pair bits = pair_shl_imm(b, pair_from_word(b, normal), 21);
    bits.high = ir_add(b, bits.high, ir_and(b, field, word_sign_mask(b, normal)));
    return gll_pair_join(b, bits);
}

/* The magnitude, truncated. */
static ir_value *build_to_uint(wide_emitter *e, const word_pair *x)
{
    ir_builder *b = e->b;
    ir_value *top = ir_or_imm(b, pair_shl_imm(b, *x, 11).high, WORD_SIGN);
    ir_value *shift = ir_sub(b, ir_uint(b, FP64_BIAS + 31), fp64_exponent_field(b, *x));
    return ir_select(b, ir_less_imm(b, ir_named("shift", shift), 32),
                     ir_shr(b, top, ir_and_imm(b, shift, 31)), ir_uint(b, 0));
}

static ir_value *build_from_uint64(wide_emitter *e, const word_pair *x)
{
    return gll_pair_join(e->b, gll_wide_int64_to_double(e->b, *x, false));
}

static ir_value *build_to_uint64(wide_emitter *e, const word_pair *x)
{
    return gll_pair_join(e->b, gll_wide_double_to_int64(e->b, *x, false));
}

/* Floats come and go as their bits, which no driver flushes. */
#define WORD WIDE_TYPE(IR_UINT, 1)
static const wide_routine from_float = {
    "gll_fp64_from_float", WIDE_PAIR, {{"bits", WORD}}, build_from_float};
static const wide_routine from_uint = {
    "gll_fp64_from_uint", WIDE_PAIR, {{"x", WORD}}, build_from_uint};
static const wide_routine from_uint64 = {
    "gll_fp64_from_uint64", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_from_uint64};
static const wide_routine to_float = {
    "gll_fp64_to_float", WORD, {{"x", WIDE_PAIR}}, build_to_float};
static const wide_routine to_uint = {"gll_fp64_to_uint", WORD, {{"x", WIDE_PAIR}}, build_to_uint};
static const wide_routine to_uint64 = {
    "gll_fp64_to_uint64", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_to_uint64};

static word_pair from_integer(wide_emitter *e, ir_value *x)
{
    ir_builder *b = e->b;
    bool is_signed = ir_is_signed(x->type->base);
    bool is_long = ir_base_in(x->type->base, IR_TYPES_INT64);
    word_pair bits = is_long ? gll_pair_from_number(b, x) : pair_narrow(word_unsigned(b, x));
    ir_value *negative =
        is_signed ? word_sign_mask(b, is_long ? bits.high : bits.low) : ir_uint(b, 0);
    word_pair magnitude = is_long ? gll_pair_negate_if(b, bits, negative)
                                  : pair_narrow(lower_negate_if(b, bits.low, negative));
    word_pair result = gll_wide_call(e, is_long ? &from_uint64 : &from_uint, &magnitude);
    return pair_of(result.low, ir_or(b, result.high, ir_and_imm(b, negative, WORD_SIGN)));
}

static ir_value *to_integer(wide_emitter *e, word_pair x, ir_base to)
{
    ir_builder *b = e->b;
    ir_value *negative = ir_is_signed(to) ? word_sign_mask(b, x.high) : ir_uint(b, 0);
    if (ir_base_in(to, IR_TYPES_INT64))
        return gll_pair_to_number(
            b, gll_pair_negate_if(b, gll_wide_call(e, &to_uint64, &x), negative), to);
    return ir_convert(b, lower_negate_if(b, gll_wide_call(e, &to_uint, &x).low, negative), to);
}

static word_pair to_double(wide_emitter *e, ir_value *x)
{
    ir_builder *b = e->b;
    if (x->type->base == IR_BOOL)
        return pair_of(ir_uint(b, 0), word_if(b, x, FP64_ONE));
    if (ir_is_constant(x))
        return gll_pair_from_number(b, ir_convert(b, x, IR_DOUBLE));
    if (ir_is_integer(x->type->base))
        return from_integer(e, x);
    word_pair bits = pair_narrow(ir_bitcast(b, ir_convert(b, x, IR_FLOAT), IR_UINT));
    return gll_wide_call(e, &from_float, &bits);
}

static ir_value *from_double(wide_emitter *e, word_pair x, ir_base to)
{
    ir_builder *b = e->b;
    if (to == IR_BOOL)
        return ir_nequal_imm(b, ir_or(b, x.low, fp64_magnitude(b, x)), 0);
    if (ir_is_integer(to))
        return to_integer(e, x, to);

    /* With the low word as a sticky bit the float is exact, so a half is rounded only once. */
    if (to == IR_FLOAT16)
        x = pair_of(ir_uint(b, 0), pair_sticky_word(b, x));
    return ir_convert(b, ir_bitcast(b, gll_wide_call(e, &to_float, &x).low, IR_FLOAT), to);
}

word_pair gll_fp64_convert(wide_emitter *e, const wide_operation *operation)
{
    if (operation->to == IR_DOUBLE)
        return to_double(e, operation->src[0].low);
    return pair_narrow(from_double(e, operation->src[0], operation->to));
}
