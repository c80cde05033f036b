/* Rounding to whole numbers: the portable sequences of dround, as routines. */
#include "glsl/lower/common/rounding.h"
#include "glsl/types/fp64/fp64.h"

static ir_value *build_trunc(wide_emitter *e, const word_pair *x)
{
    return gll_pair_join(e->b, gll_float_round_bits(e->b, IR_trunc, IR_DOUBLE, *x));
}

static ir_value *build_floor(wide_emitter *e, const word_pair *x)
{
    return gll_pair_join(e->b, gll_float_round_bits(e->b, IR_floor, IR_DOUBLE, *x));
}

static ir_value *build_ceil(wide_emitter *e, const word_pair *x)
{
    return gll_pair_join(e->b, gll_float_round_bits(e->b, IR_ceil, IR_DOUBLE, *x));
}

static ir_value *build_round_even(wide_emitter *e, const word_pair *x)
{
    return gll_pair_join(e->b, gll_float_round_bits(e->b, IR_round_even, IR_DOUBLE, *x));
}

const wide_routine gll_fp64_trunc = {"gll_fp64_trunc", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_trunc};
const wide_routine gll_fp64_floor = {"gll_fp64_floor", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_floor};
const wide_routine gll_fp64_ceil = {"gll_fp64_ceil", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_ceil};
const wide_routine gll_fp64_round_even = {
    "gll_fp64_round_even", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_round_even};
