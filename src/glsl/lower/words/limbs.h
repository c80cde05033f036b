/* Arithmetic on integers of up to four words. */
#ifndef GLL_GLSL_LOWER_WORDS_LIMBS_H
#define GLL_GLSL_LOWER_WORDS_LIMBS_H

#include "glsl/lower/words/pair.h"

typedef struct word_limbs {
    unsigned count;
    ir_value *word[4]; /* the least significant first */
} word_limbs;

static inline word_limbs limbs_of_pair(word_pair x)
{
    return (word_limbs){2, {x.low, x.high}};
}

/* The two most significant words. */
static inline word_pair limbs_top(word_limbs x)
{
    return pair_of(x.word[x.count - 2], x.word[x.count - 1]);
}

/* The whole product of two unsigned pairs. */
word_limbs gll_limbs_product(ir_builder *b, word_pair x, word_pair y);

word_limbs gll_limbs_add(ir_builder *b, word_limbs x, word_limbs y);

/* Shifts right by less than 64, or for four words by less than 128, and sets the lowest bit if any
 * set bit was lost. That is all that rounding needs to know of them. */
word_limbs gll_limbs_shr_sticky(ir_builder *b, word_limbs x, ir_value *count);

/* Shifts two or four words left until the top bit is set; `*shift` says how far. Zero stays. */
word_limbs gll_limbs_normalize(ir_builder *b, word_limbs x, ir_value **shift);

#endif
