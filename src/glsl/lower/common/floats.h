/* The layout of floats, for the lowerings that work on their bits. */
#ifndef GLL_GLSL_LOWER_COMMON_FLOATS_H
#define GLL_GLSL_LOWER_COMMON_FLOATS_H

#include "glsl/lower/words/pair.h"

/* The fields of a float's top word. */
typedef struct lower_format {
    int bias;
    int exponent_shift;
    uint32_t sign_bit;
    uint32_t exponent_mask; /* also the bits of infinity */
    uint32_t fraction_mask;
} lower_format;

static inline lower_format lower_format_of(ir_base base)
{
    switch (base) {
    case IR_FLOAT16: return (lower_format){15, 10, 0x8000, 0x7c00, 0x3ff};
    case IR_FLOAT: return (lower_format){127, 23, 0x80000000, 0x7f800000, 0x7fffff};
    default: return (lower_format){1023, 20, 0x80000000, 0x7ff00000, 0xfffff};
    }
}

/* The top word of a normal 2^exponent. */
static inline uint32_t lower_power_word(lower_format format, int exponent)
{
    return (uint32_t)(format.bias + exponent) << format.exponent_shift;
}

/* The float with this top word, and zeros below it: as bits, and as a number. */
static inline word_pair lower_bits_from_top(ir_builder *b, ir_base base, ir_value *top)
{
    return base == IR_DOUBLE ? pair_of(ir_uint(b, 0), top) : pair_narrow(top);
}

static inline ir_value *lower_float_from_top(ir_builder *b, ir_base base, ir_value *top)
{
    return gll_pair_to_number(b, lower_bits_from_top(b, base, top), base);
}

/* `magnitude`, whose sign bit is clear, with that of x. */
static inline ir_value *lower_copy_sign(ir_builder *b, ir_value *magnitude, ir_value *x)
{
    ir_base base = x->type->base;
    word_pair words = gll_pair_from_number(b, magnitude);
    ir_value *sign =
        ir_and_imm(b, pair_top(gll_pair_from_number(b, x)), lower_format_of(base).sign_bit);
    return gll_pair_to_number(b, pair_with_top(words, ir_or(b, pair_top(words), sign)), base);
}

/* 127 plus the index of an integer's highest bit, or 0 for zero: the exponent field of its
 * conversion to float. The integer is not negative, and must not round up to a power of 2. */
static inline ir_value *lower_biased_log2(ir_builder *b, ir_value *integer)
{
    return ir_shr_imm(b, ir_as_signed(b, ir_convert(b, integer, IR_FLOAT)), 23);
}

/* The index itself, or -1 for zero. */
static inline ir_value *lower_highest_bit(ir_builder *b, ir_value *integer)
{
    return ir_max_imm(b, ir_sub_imm(b, lower_biased_log2(b, integer), 127), -1);
}

/* Clears the bit below the highest one, among others, so that no conversion can round it up. */
static inline ir_value *lower_thin_out(ir_builder *b, ir_value *word)
{
    return ir_and(b, word, ir_bit_not(b, ir_shr_imm(b, word, 1)));
}

/* A float taken apart with no float arithmetic, and with subnormals made normal. */
typedef struct lower_normalized {
    word_pair bits;       /* as they were */
    ir_value *is_regular; /* not zero, infinite or NaN; the rest holds only then */
    ir_value *sign;       /* the sign bit, where the top word has it */
    ir_value *exponent;   /* a biased int, below 1 for a subnormal */
    word_pair fraction;   /* where a float has it, without the leading one */
} lower_normalized;

lower_normalized gll_float_normalize(ir_builder *b, ir_value *x);

#endif
