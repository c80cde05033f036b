/* The bits of any number as 32-bit words, so that no lowering needs 64-bit integers. */
#ifndef GLL_GLSL_LOWER_COMMON_WORDS_H
#define GLL_GLSL_LOWER_COMMON_WORDS_H

#include "glsl/lower.h"

/* Each is a uint or a vector of them. A number of up to 32 bits is all in `high`, zero-extended,
 * and has a null `low`; so `high` always holds a float's sign and exponent. */
typedef struct lower_words {
    ir_value *low;
    ir_value *high;
} lower_words;

lower_words gll_words_split(ir_builder *b, ir_value *number);

/* The number of type `base` with these bits. For a 64-bit type, a null `low` means zero. */
ir_value *gll_words_join(ir_builder *b, ir_base base, lower_words words);

/* Arithmetic on one word or on two. A count is an int below the total width. */
lower_words gll_words_shift_left(ir_builder *b, lower_words x, ir_value *count);
lower_words gll_words_shift_right(ir_builder *b, lower_words x, ir_value *count);
lower_words gll_words_add(ir_builder *b, lower_words x, lower_words y);
lower_words gll_words_select(ir_builder *b, ir_value *condition, lower_words x, lower_words y);

/* `high`, with its lowest bit set if any bit of `low` is. It compares with an even constant as the
 * whole number does with that constant followed by a word of zeros. */
static inline ir_value *lower_sticky_word(ir_builder *b, lower_words x)
{
    return x.low ? ir_or(b, x.high, ir_min_imm(b, x.low, 1)) : x.high;
}

/* 1 or 0 of an integer type. Mesa's grammar converts a bool to the signed types only. */
static inline ir_value *lower_bool_to_integer(ir_builder *b, ir_value *condition, ir_base base)
{
    return ir_convert(b, ir_convert(b, condition, ir_integer_base(ir_bit_width(base), true)), base);
}

/* An integer of up to 32 bits, extended by its own sign to an int or a uint. */
static inline ir_value *lower_widen(ir_builder *b, ir_value *x)
{
    return ir_convert(b, x, ir_is_signed(x->type->base) ? IR_INT : IR_UINT);
}

static inline ir_value *lower_clamp(ir_builder *b, ir_value *x, int64_t lowest, int64_t highest)
{
    return ir_min_imm(b, ir_max_imm(b, x, lowest), highest);
}

#endif
