/* Saturating add and subtract on 64 bits. The addsat pass leans on min and max, which for pairs of
 * words cost more than the one select here. */
#include "glsl/types/int64/int64.h"

static word_pair saturate_unsigned(ir_builder *b, bool adds, word_pair x, word_pair y)
{
    if (!adds)
        return pair_select(b, gll_pair_less(b, x, y, false), pair_constant(b, 0),
                           gll_pair_sub(b, x, y));
    word_pair sum = gll_pair_add(b, x, y);
    return pair_select(b, gll_pair_less(b, sum, x, false), pair_constant(b, UINT64_MAX), sum);
}

/* A result that has wrapped has the wrong sign, so that sign tells the limit. */
static word_pair saturate_signed(ir_builder *b, bool adds, word_pair x, word_pair y)
{
    word_pair result = adds ? gll_pair_add(b, x, y) : gll_pair_sub(b, x, y);
    ir_value *is_less = adds ? gll_pair_less(b, result, x, true) : gll_pair_less(b, x, y, true);
    ir_value *is_negative = ir_less_imm(b, word_signed(b, adds ? y.high : result.high), 0);
    word_pair limit =
        pair_invert_if(b, pair_constant(b, (uint64_t)INT64_MIN), word_sign_mask(b, result.high));
    return pair_select(b, ir_nequal(b, is_less, is_negative), limit, result);
}

/* A narrower width saturates at the top of the pair. */
word_pair gll_int64_saturate(ir_builder *b, const wide_operation *operation)
{
    const ir_value *width = operation->src[2].low;
    ir_value *spare = ir_uint(b, width ? 64 - (uint32_t)width->bits[0] : 0);
    word_pair x = gll_pair_shl(b, operation->src[0], spare);
    word_pair y = gll_pair_shl(b, operation->src[1], spare);
    bool adds = operation->op == IR_add_sat, is_signed = ir_is_signed(operation->from);
    word_pair result = (is_signed ? saturate_signed : saturate_unsigned)(b, adds, x, y);
    return gll_pair_shr(b, result, spare, is_signed);
}
