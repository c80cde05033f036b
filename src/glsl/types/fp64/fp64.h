/* Doubles as pairs of words: their format, and the routines that work on them. */
#ifndef GLL_GLSL_TYPES_FP64_FP64_H
#define GLL_GLSL_TYPES_FP64_FP64_H

#include "glsl/types/wide.h"

/* The high word holds the sign, 11 bits of exponent and the top 20 bits of the fraction. */
enum {
    FP64_FRACTION_BITS = 20,
    FP64_LEADING_BIT = 1 << FP64_FRACTION_BITS,
    FP64_BIAS = 1023,
    FP64_ONE = FP64_BIAS << FP64_FRACTION_BITS,
    FP64_INFINITY = 0x7ff00000,
    FP64_NAN = 0x7ff80000,
};

static inline ir_value *fp64_sign(ir_builder *b, word_pair x)
{
    return ir_and_imm(b, x.high, WORD_SIGN);
}

/* The high word without the sign. */
static inline ir_value *fp64_magnitude(ir_builder *b, word_pair x)
{
    return ir_and_imm(b, x.high, WORD_SIGN - 1);
}

static inline ir_value *fp64_exponent_field(ir_builder *b, word_pair x)
{
    return ir_and_imm(b, ir_shr_imm(b, x.high, FP64_FRACTION_BITS), 0x7ff);
}

/* The high word of a normal number's significand. */
static inline ir_value *fp64_with_leading_bit(ir_builder *b, ir_value *high)
{
    return ir_or_imm(b, ir_and_imm(b, high, FP64_LEADING_BIT - 1), FP64_LEADING_BIT);
}

/* An int that compares with any high word as the magnitudes do: above FP64_INFINITY is a NaN. */
static inline ir_value *fp64_rank(ir_builder *b, word_pair x)
{
    return word_signed(b, pair_sticky_word(b, pair_of(x.low, fp64_magnitude(b, x))));
}

static inline ir_value *fp64_exceeds(ir_builder *b, ir_value *rank, int32_t high_word)
{
    return ir_less(b, ir_int(b, high_word), rank);
}

static inline ir_value *fp64_is_nan(ir_builder *b, word_pair x)
{
    return fp64_exceeds(b, fp64_rank(b, x), FP64_INFINITY);
}

static inline word_pair fp64_nan_if(ir_builder *b, ir_value *condition, word_pair x)
{
    return pair_of(x.low, ir_or(b, x.high, word_if(b, condition, FP64_NAN)));
}

/* ---- format.c ---- */

/* Zero and infinity get exponents so far out that products and quotients with them underflow and
 * overflow as they should, which leaves only NaNs to look for. */
enum {
    FP64_INFINITE_EXPONENT = 1 << 13,
    FP64_ZERO_EXPONENT = -FP64_INFINITE_EXPONENT,
    FP64_NAN_EXPONENT = FP64_INFINITE_EXPONENT + 1,
};

/* A magnitude: significand * 2^(exponent - 1075). */
typedef struct fp64_parts {
    word_pair significand; /* bit 52 is the leading one, also of a subnormal; zero has none */
    ir_value *exponent;    /* an int */
} fp64_parts;

fp64_parts gll_fp64_unpack(wide_emitter *e, word_pair x);

/* Zero, infinity or NaN. */
static inline ir_value *fp64_is_special(ir_builder *b, fp64_parts x)
{
    return ir_gequal_imm(b, ir_abs(b, x.exponent), FP64_INFINITE_EXPONENT);
}

/* Whether the product or the quotient, as `op` says, is NaN. */
ir_value *gll_fp64_gives_nan(ir_builder *b, ir_op op, fp64_parts x, fp64_parts y);

/* The nearest double. `fraction` is the 32 bits below the significand; its lowest is sticky. */
word_pair gll_fp64_round(wide_emitter *e, ir_value *sign, fp64_parts parts, ir_value *fraction);

/* ---- The routines. Each takes and gives what its operation does. ---- */

extern const wide_routine gll_fp64_add, gll_fp64_mul, gll_fp64_fma, gll_fp64_div, gll_fp64_sqrt;
extern const wide_routine gll_fp64_less, gll_fp64_gequal, gll_fp64_equal, gll_fp64_min,
    gll_fp64_max;
extern const wide_routine gll_fp64_trunc, gll_fp64_floor, gll_fp64_ceil, gll_fp64_round_even;
extern const wide_routine gll_fp64_ldexp, gll_fp64_frexp_sig, gll_fp64_frexp_exp;

word_pair gll_fp64_convert(wide_emitter *e, const wide_operation *operation);

#endif
