/* Shorthands for words: uints, or vectors of them. The passes build with `simplifies` set, so one
 * general sequence also gives the short ones for constant operands, constant shifts and
 * zero-extended values. */
#ifndef GLL_GLSL_LOWER_WORDS_WORD_H
#define GLL_GLSL_LOWER_WORDS_WORD_H

#include "glsl/lower.h"
#include "ir/simplify.h"

#define WORD_SIGN 0x80000000u

static inline bool word_is_zero(const ir_value *x)
{
    return gll_ir_is_splat(x, 0);
}

/* Converts to int or uint, and undoes a change of sign rather than adding another. */
static inline ir_value *word_convert(ir_builder *b, ir_value *x, ir_base base)
{
    bool is_round_trip = ir_is_op(x, IR_convert) && x->src[0]->type->base == base &&
                         ir_base_in(x->type->base, IR_TYPES_INT32);
    return is_round_trip ? x->src[0] : ir_convert(b, x, base);
}

static inline ir_value *word_signed(ir_builder *b, ir_value *x)
{
    return word_convert(b, x, IR_INT);
}

static inline ir_value *word_unsigned(ir_builder *b, ir_value *x)
{
    return word_convert(b, x, IR_UINT);
}

static inline ir_value *word_mul_high(ir_builder *b, ir_value *x, ir_value *y)
{
    return ir_op2(b, IR_imul_high, x, y);
}

static inline ir_value *word_carry(ir_builder *b, ir_value *x, ir_value *y)
{
    return word_is_zero(x) ? x : word_is_zero(y) ? y : ir_op2(b, IR_carry, x, y);
}

static inline ir_value *word_borrow(ir_builder *b, ir_value *x, ir_value *y)
{
    return word_is_zero(y) ? y : ir_op2(b, IR_borrow, x, y);
}

/* `shift` is shl or shr. */
static inline ir_value *word_shift(ir_builder *b, ir_op shift, ir_value *x, ir_value *count)
{
    return word_is_zero(x) ? x : ir_op2(b, shift, x, count);
}

static inline ir_value *word_shr_signed(ir_builder *b, ir_value *x, ir_value *count)
{
    return word_unsigned(b, ir_shr(b, word_signed(b, x), count));
}

/* All ones if the top bit is set, else zero. */
static inline ir_value *word_sign_mask(ir_builder *b, ir_value *x)
{
    return word_shr_signed(b, x, ir_uint(b, 31));
}

/* 1 if any bit is set, else 0. */
static inline ir_value *word_sticky(ir_builder *b, ir_value *x)
{
    return ir_min_imm(b, x, 1);
}

/* `bits` where the condition holds, else zero. */
static inline ir_value *word_if(ir_builder *b, ir_value *condition, uint32_t bits)
{
    return ir_select(b, condition, ir_uint(b, bits), ir_uint(b, 0));
}

/* The bits that a shift by 0 to 31 pushes out of a word, as they enter its neighbour. */
ir_value *gll_word_shifted_out(ir_builder *b, ir_op shift, ir_value *x, ir_value *count);

/* A little less than 2^63 / (x + f) for every fraction f, given an x with its top bit set. The
 * relative error is below 6 * 2^-31. */
ir_value *gll_word_reciprocal(ir_builder *b, ir_value *x);

#endif
