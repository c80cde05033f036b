/* ldexp and frexp, from the routines that the arithmetic has anyway. For a normal number they take
 * a third of the operations of the lowerings' portable sequences, which may not branch. */
#include "glsl/types/fp64/fp64.h"

/* It takes any double to zero or to infinity, yet leaves their own exponents out of range. */
enum { LARGEST_SCALE = 2200 };

static ir_value *build_ldexp(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    fp64_parts x = gll_fp64_unpack(e, parameters[0]);
    ir_value *scale = lower_clamp(b, parameters[1].low, -LARGEST_SCALE, LARGEST_SCALE);
    fp64_parts scaled = {x.significand, ir_add(b, x.exponent, scale)};
    word_pair rounded = gll_fp64_round(e, fp64_sign(b, parameters[0]), scaled, ir_uint(b, 0));
    return gll_pair_join(b,
                         fp64_nan_if(b, ir_equal_imm(b, x.exponent, FP64_NAN_EXPONENT), rounded));
}

static ir_value *build_frexp_sig(wide_emitter *e, const word_pair *x)
{
    ir_builder *b = e->b;
    fp64_parts parts = gll_fp64_unpack(e, *x);
    ir_value *high = ir_add_imm(b, parts.significand.high, (FP64_BIAS - 2) << FP64_FRACTION_BITS);
    word_pair below_one = pair_of(parts.significand.low, ir_or(b, high, fp64_sign(b, *x)));
    return gll_pair_join(b, pair_select(b, fp64_is_special(b, parts), *x, below_one));
}

static ir_value *build_frexp_exp(wide_emitter *e, const word_pair *x)
{
    ir_builder *b = e->b;
    fp64_parts parts = gll_fp64_unpack(e, *x);
    return ir_select(b, fp64_is_special(b, parts), ir_int(b, 0),
                     ir_sub_imm(b, parts.exponent, FP64_BIAS - 1));
}

const wide_routine gll_fp64_ldexp = {
    "gll_fp64_ldexp", WIDE_PAIR, {{"x", WIDE_PAIR}, {"scale", WIDE_TYPE(IR_INT, 1)}}, build_ldexp};
const wide_routine gll_fp64_frexp_sig = {
    "gll_fp64_frexp_sig", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_frexp_sig};
const wide_routine gll_fp64_frexp_exp = {
    "gll_fp64_frexp_exp", WIDE_TYPE(IR_INT, 1), {{"x", WIDE_PAIR}}, build_frexp_exp};
