/* Arithmetic on integers that are held in several uints. */
#ifndef GLL_GLSL_TYPES_PAIR_H
#define GLL_GLSL_TYPES_PAIR_H

#include "glsl/types/word.h"

/* 64 bits. Where operands of all types travel together, a narrower one is `low` alone. */
typedef struct wide_pair {
    ir_value *low;
    ir_value *high;
    bool sign_extended; /* `high` is known to be copies of the top bit of `low` */
} wide_pair;

static inline wide_pair pair_of(ir_value *low, ir_value *high)
{
    return (wide_pair){.low = low, .high = high};
}

static inline wide_pair pair_narrow(ir_value *value)
{
    return (wide_pair){.low = value};
}

static inline wide_pair pair_from_word(ir_builder *b, ir_value *word)
{
    return pair_of(word, ir_uint(b, 0));
}

static inline wide_pair pair_constant(ir_builder *b, uint64_t bits)
{
    return pair_of(ir_uint(b, (uint32_t)bits), ir_uint(b, (uint32_t)(bits >> 32)));
}

static inline bool pair_is_constant(wide_pair x)
{
    return ir_is_constant(x.low) && ir_is_constant(x.high);
}

static inline uint64_t pair_constant_bits(wide_pair x)
{
    return x.high->bits[0] << 32 | x.low->bits[0];
}

static inline wide_pair pair_select(ir_builder *b, ir_value *condition, wide_pair x, wide_pair y)
{
    return pair_of(ir_select(b, condition, x.low, y.low), ir_select(b, condition, x.high, y.high));
}

/* `op` is bit_and, bit_or or bit_xor. */
static inline wide_pair pair_bitwise(ir_builder *b, ir_op op, wide_pair x, wide_pair y)
{
    return pair_of(ir_op2(b, op, x.low, y.low), ir_op2(b, op, x.high, y.high));
}

static inline wide_pair pair_not(ir_builder *b, wide_pair x)
{
    return pair_of(ir_bit_not(b, x.low), ir_bit_not(b, x.high));
}

/* Inverts every bit if the mask is all ones. */
static inline wide_pair pair_invert_if(ir_builder *b, wide_pair x, ir_value *mask)
{
    return pair_bitwise(b, IR_bit_xor, x, pair_of(mask, mask));
}

/* A word that is zero only if the pair is. */
static inline ir_value *pair_any_bits(ir_builder *b, wide_pair x)
{
    return ir_or(b, x.low, x.high);
}

/* From and to a uvec2, low word first. Splitting also takes the first two of a longer vector. */
wide_pair gll_pair_split(ir_builder *b, ir_value *words);
ir_value *gll_pair_join(ir_builder *b, wide_pair x);

wide_pair gll_pair_add(ir_builder *b, wide_pair x, wide_pair y);
wide_pair gll_pair_sub(ir_builder *b, wide_pair x, wide_pair y);
wide_pair gll_pair_mul(ir_builder *b, wide_pair x, wide_pair y);

/* The whole product of two uints, or of two ints. */
wide_pair gll_pair_product(ir_builder *b, ir_value *x, ir_value *y);

/* Negates if the mask is all ones. */
wide_pair gll_pair_negate_if(ir_builder *b, wide_pair x, ir_value *mask);

ir_value *gll_pair_less(ir_builder *b, wide_pair x, wide_pair y, bool is_signed);
ir_value *gll_pair_equal(ir_builder *b, wide_pair x, wide_pair y);

/* The count is a uint, of which the low six bits are used. */
wide_pair gll_pair_shl(ir_builder *b, wide_pair x, ir_value *count);
wide_pair gll_pair_shr(ir_builder *b, wide_pair x, ir_value *count, bool is_signed);

/* The same as gll_pair_shl, but shorter, for a count below 32. */
wide_pair gll_pair_shl_short(ir_builder *b, wide_pair x, ir_value *count);

static inline wide_pair pair_shl_imm(ir_builder *b, wide_pair x, unsigned count)
{
    return gll_pair_shl(b, x, ir_uint(b, count));
}

static inline wide_pair pair_shr_imm(ir_builder *b, wide_pair x, unsigned count)
{
    return gll_pair_shr(b, x, ir_uint(b, count), false);
}

/* Rounds x + fraction / 2^32 to the nearest integer, ties to even. */
wide_pair gll_pair_round(ir_builder *b, wide_pair x, ir_value *fraction);

/* ---- Up to 128 bits ---- */

typedef struct wide_limbs {
    unsigned count;
    ir_value *word[4]; /* the least significant first */
} wide_limbs;

static inline wide_limbs limbs_of_pair(wide_pair x)
{
    return (wide_limbs){2, {x.low, x.high}};
}

/* The two most significant words. */
static inline wide_pair limbs_top(wide_limbs x)
{
    return pair_of(x.word[x.count - 2], x.word[x.count - 1]);
}

/* The whole product of two unsigned pairs. */
wide_limbs gll_limbs_product(ir_builder *b, wide_pair x, wide_pair y);

wide_limbs gll_limbs_add(ir_builder *b, wide_limbs x, wide_limbs y);

/* Shifts right by less than 64, or for four words by less than 128, and sets the lowest bit if any
 * set bit was lost. That is all that rounding needs to know of them. */
wide_limbs gll_limbs_shr_sticky(ir_builder *b, wide_limbs x, ir_value *count);

/* Shifts two or four words left until the top bit is set; `*shift` says how far. Zero stays. */
wide_limbs gll_limbs_normalize(ir_builder *b, wide_limbs x, ir_value **shift);

#endif
