/* Arithmetic on up to four words. */
#include "glsl/lower/words/limbs.h"

/* A product of two words leaves room to add two more words, so no carry leaves a pair. */
word_limbs gll_limbs_product(ir_builder *b, word_pair x, word_pair y)
{
    word_pair bottom = gll_pair_product(b, x.low, y.low);
    word_pair first =
        gll_pair_add(b, gll_pair_product(b, x.low, y.high), pair_from_word(b, bottom.high));
    word_pair second =
        gll_pair_add(b, gll_pair_product(b, x.high, y.low), pair_from_word(b, first.low));
    word_pair top =
        gll_pair_add(b, gll_pair_product(b, x.high, y.high), pair_from_word(b, first.high));
    top = gll_pair_add(b, top, pair_from_word(b, second.high));
    return (word_limbs){4, {bottom.low, second.low, top.low, top.high}};
}

word_limbs gll_limbs_add(ir_builder *b, word_limbs x, word_limbs y)
{
    ir_value *carry = ir_uint(b, 0);
    for (unsigned i = 0; i < x.count; i++) {
        word_pair sum = gll_pair_add(b, pair_from_word(b, x.word[i]), pair_from_word(b, y.word[i]));
        sum = gll_pair_add(b, sum, pair_from_word(b, carry));
        x.word[i] = sum.low;
        carry = sum.high;
    }
    return x;
}

/* A word of the number, or one of the zeros on either side of it. */
static ir_value *word_at(ir_builder *b, const word_limbs *x, int index)
{
    return index >= 0 && index < (int)x->count ? x->word[index] : ir_uint(b, 0);
}

/* Where the condition holds, moves down by `distance` words, or up if that is negative. */
static word_limbs move_words_if(ir_builder *b, ir_value *condition, word_limbs x, int distance)
{
    word_limbs moved = x;
    for (int i = 0; i < (int)x.count; i++)
        moved.word[i] = ir_select(b, condition, word_at(b, &x, i + distance), x.word[i]);
    return moved;
}

/* `shift` is shl or shr, by less than 32. */
static word_limbs move_bits(ir_builder *b, ir_op shift, word_limbs x, ir_value *count)
{
    word_limbs moved = x;
    for (int i = 0; i < (int)x.count; i++) {
        ir_value *neighbour = word_at(b, &x, shift == IR_shl ? i - 1 : i + 1);
        moved.word[i] = ir_or(b, word_shift(b, shift, x.word[i], count),
                              gll_word_shifted_out(b, shift, neighbour, count));
    }
    return moved;
}

/* The bitwise or of one or two words. */
static ir_value *any_bits(ir_builder *b, ir_value *const *words, unsigned count)
{
    return count == 1 ? words[0] : ir_or(b, words[0], words[1]);
}

word_limbs gll_limbs_shr_sticky(ir_builder *b, word_limbs x, ir_value *count)
{
    ir_value *lost = ir_uint(b, 0);
    for (unsigned words = x.count / 2; words > 0; words /= 2) {
        ir_value *moves = ir_nequal_imm(b, ir_and_imm(b, count, 32 * (int64_t)words), 0);
        lost = ir_or(b, lost, ir_select(b, moves, any_bits(b, x.word, words), ir_uint(b, 0)));
        x = move_words_if(b, moves, x, (int)words);
    }
    ir_value *bits = ir_and_imm(b, count, 31);
    lost = ir_named("lost", ir_or(b, lost, gll_word_shifted_out(b, IR_shr, x.word[0], bits)));
    x = move_bits(b, IR_shr, x, bits);
    x.word[0] = ir_or(b, x.word[0], word_sticky(b, lost));
    return x;
}

word_limbs gll_limbs_normalize(ir_builder *b, word_limbs x, ir_value **shift)
{
    ir_value *whole_words = ir_uint(b, 0);
    for (unsigned words = x.count / 2; words > 0; words /= 2) {
        ir_value *empty = ir_equal_imm(b, any_bits(b, &x.word[x.count - words], words), 0);
        ir_value *moved = word_if(b, empty, 32 * words);
        whole_words = ir_or(b, whole_words, moved);
        x = move_words_if(b, empty, x, -(int)words);
    }
    /* The extra bit keeps the count of a zero below 32. */
    ir_value *bits = ir_op1(b, IR_clz, ir_or_imm(b, x.word[x.count - 1], 1));
    *shift = ir_or(b, whole_words, ir_named("leading_zeros", bits));
    return move_bits(b, IR_shl, x, bits);
}
