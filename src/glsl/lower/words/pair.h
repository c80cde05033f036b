/* The bits of any number as one or two words, so that no pass needs 64-bit integers. */
#ifndef GLL_GLSL_LOWER_WORDS_PAIR_H
#define GLL_GLSL_LOWER_WORDS_PAIR_H

#include "glsl/lower/words/word.h"

/* 64 bits. Anything narrower is `low` alone, with a null `high`, and only the functions that say so
 * take it. */
typedef struct word_pair {
    ir_value *low;
    ir_value *high;
    bool sign_extended; /* `high` is known to be copies of the top bit of `low` */
} word_pair;

static inline word_pair pair_of(ir_value *low, ir_value *high)
{
    return (word_pair){.low = low, .high = high};
}

static inline word_pair pair_narrow(ir_value *value)
{
    return (word_pair){.low = value};
}

static inline word_pair pair_from_word(ir_builder *b, ir_value *word)
{
    return pair_of(word, ir_uint(b, 0));
}

static inline word_pair pair_constant(ir_builder *b, uint64_t bits)
{
    return pair_of(ir_uint(b, (uint32_t)bits), ir_uint(b, (uint32_t)(bits >> 32)));
}

/* Whether it is one scalar constant. */
static inline bool pair_is_constant(word_pair x)
{
    return ir_is_constant(x.low) && ir_is_scalar(x.low->type) && ir_is_constant(x.high) &&
           ir_is_scalar(x.high->type);
}

static inline uint64_t pair_constant_bits(word_pair x)
{
    return x.high->bits[0] << 32 | x.low->bits[0];
}

/* From and to a uvec2, low word first. Splitting also takes the first two of a longer vector. */
word_pair gll_pair_split(ir_builder *b, ir_value *words);
ir_value *gll_pair_join(ir_builder *b, word_pair x);

word_pair gll_pair_add(ir_builder *b, word_pair x, word_pair y);
word_pair gll_pair_sub(ir_builder *b, word_pair x, word_pair y);
word_pair gll_pair_mul(ir_builder *b, word_pair x, word_pair y);

/* The whole product of two uints, or of two ints. */
word_pair gll_pair_product(ir_builder *b, ir_value *x, ir_value *y);

/* Negates if the mask is all ones. */
word_pair gll_pair_negate_if(ir_builder *b, word_pair x, ir_value *mask);

ir_value *gll_pair_less(ir_builder *b, word_pair x, word_pair y, bool is_signed);
ir_value *gll_pair_equal(ir_builder *b, word_pair x, word_pair y);

/* Rounds x + fraction / 2^32 to the nearest integer, ties to even. */
word_pair gll_pair_round(ir_builder *b, word_pair x, ir_value *fraction);

/* The same as gll_pair_shl, but shorter, for a count below 32. */
word_pair gll_pair_shl_short(ir_builder *b, word_pair x, ir_value *count);

/* ---- On one word or on two ---- */

/* The bits of a scalar or a vector, zero-extended to a word if they are fewer; and back. */
word_pair gll_pair_from_number(ir_builder *b, ir_value *number);
ir_value *gll_pair_to_number(ir_builder *b, word_pair x, ir_base base);

/* The most significant word, which holds a float's sign and exponent. */
static inline ir_value *pair_top(word_pair x)
{
    return x.high ? x.high : x.low;
}

static inline word_pair pair_with_top(word_pair x, ir_value *top)
{
    return x.high ? pair_of(x.low, top) : pair_narrow(top);
}

/* The top word, with its lowest bit set if any bit below it is. It compares with an even constant
 * as the whole number does with that constant followed by a word of zeros. */
static inline ir_value *pair_sticky_word(ir_builder *b, word_pair x)
{
    return x.high ? ir_or(b, x.high, word_sticky(b, x.low)) : x.low;
}

static inline word_pair pair_select(ir_builder *b, ir_value *condition, word_pair x, word_pair y)
{
    return pair_of(ir_select(b, condition, x.low, y.low),
                   x.high ? ir_select(b, condition, x.high, y.high) : NULL);
}

/* `op` is bit_and, bit_or or bit_xor. */
static inline word_pair pair_bitwise(ir_builder *b, ir_op op, word_pair x, word_pair y)
{
    return pair_of(ir_op2(b, op, x.low, y.low), x.high ? ir_op2(b, op, x.high, y.high) : NULL);
}

static inline word_pair pair_not(ir_builder *b, word_pair x)
{
    return pair_of(ir_bit_not(b, x.low), x.high ? ir_bit_not(b, x.high) : NULL);
}

/* Inverts every bit if the mask is all ones. */
static inline word_pair pair_invert_if(ir_builder *b, word_pair x, ir_value *mask)
{
    return pair_bitwise(b, IR_bit_xor, x, pair_of(mask, mask));
}

/* A word that is zero only if the pair is. */
static inline ir_value *pair_any_bits(ir_builder *b, word_pair x)
{
    return x.high ? ir_or(b, x.low, x.high) : x.low;
}

/* One operation longer than gll_pair_add, but without `carry`, which a target may lack. */
word_pair gll_pair_add_by_compare(ir_builder *b, word_pair x, word_pair y);

/* The count is an int or a uint below the whole width. */
word_pair gll_pair_shl(ir_builder *b, word_pair x, ir_value *count);
word_pair gll_pair_shr(ir_builder *b, word_pair x, ir_value *count, bool is_signed);

static inline word_pair pair_shl_imm(ir_builder *b, word_pair x, unsigned count)
{
    return gll_pair_shl(b, x, ir_uint(b, count));
}

static inline word_pair pair_shr_imm(ir_builder *b, word_pair x, unsigned count)
{
    return gll_pair_shr(b, x, ir_uint(b, count), false);
}

#endif
