/* Comparisons, minimum and maximum. */
#include "glsl/types/fp64/fp64.h"

/* Doubles order as their bits do as signed integers, in reverse if both are negative. That is wrong
 * only for a NaN and for two zeros, and the greater of their ranks tells both. */
static ir_value *bits_are_less(ir_builder *b, word_pair x, word_pair y)
{
    ir_value *reverses = ir_named("reverses", word_sign_mask(b, ir_and(b, x.high, y.high)));
    return gll_pair_less(b, pair_invert_if(b, x, reverses), pair_invert_if(b, y, reverses), true);
}

static ir_value *greater_rank(ir_builder *b, word_pair x, word_pair y)
{
    return ir_named("rank", ir_max(b, fp64_rank(b, x), fp64_rank(b, y)));
}

static ir_value *is_ordered(ir_builder *b, ir_value *rank)
{
    return ir_less_imm(b, rank, FP64_INFINITY + 1);
}

static ir_value *build_less(wide_emitter *e, const word_pair *operands)
{
    ir_builder *b = e->b;
    ir_value *rank = greater_rank(b, operands[0], operands[1]);
    ir_value *bits_tell = ir_logic_and(b, is_ordered(b, rank), fp64_exceeds(b, rank, 0));
    return ir_logic_and(b, bits_tell, bits_are_less(b, operands[0], operands[1]));
}

/* Gives a relation that includes equality, from the one between the bits. */
static ir_value *or_both_zero(ir_builder *b, const word_pair *operands, ir_value *by_bits)
{
    ir_value *rank = greater_rank(b, operands[0], operands[1]);
    return ir_logic_and(b, is_ordered(b, rank), ir_logic_or(b, by_bits, ir_equal_imm(b, rank, 0)));
}

static ir_value *build_gequal(wide_emitter *e, const word_pair *operands)
{
    ir_builder *b = e->b;
    return or_both_zero(b, operands, ir_logic_not(b, bits_are_less(b, operands[0], operands[1])));
}

static ir_value *build_equal(wide_emitter *e, const word_pair *operands)
{
    return or_both_zero(e->b, operands, gll_pair_equal(e->b, operands[0], operands[1]));
}

/* A NaN gives way to the other operand. */
static ir_value *choose(wide_emitter *e, const word_pair *operands, word_pair below,
                        word_pair above)
{
    ir_builder *b = e->b;
    ir_value *is_better = gll_wide_call(e, &gll_fp64_less, (word_pair[]){below, above}).low;
    return ir_select(b, ir_logic_or(b, is_better, fp64_is_nan(b, operands[0])),
                     gll_pair_join(b, operands[1]), gll_pair_join(b, operands[0]));
}

static ir_value *build_min(wide_emitter *e, const word_pair *operands)
{
    return choose(e, operands, operands[1], operands[0]);
}

static ir_value *build_max(wide_emitter *e, const word_pair *operands)
{
    return choose(e, operands, operands[0], operands[1]);
}

const wide_routine gll_fp64_less = {
    "gll_fp64_less", WIDE_TYPE(IR_BOOL, 1), {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_less};
const wide_routine gll_fp64_gequal = {
    "gll_fp64_gequal", WIDE_TYPE(IR_BOOL, 1), {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_gequal};
const wide_routine gll_fp64_equal = {
    "gll_fp64_equal", WIDE_TYPE(IR_BOOL, 1), {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_equal};
const wide_routine gll_fp64_min = {
    "gll_fp64_min", WIDE_PAIR, {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_min};
const wide_routine gll_fp64_max = {
    "gll_fp64_max", WIDE_PAIR, {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_max};
