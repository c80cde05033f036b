/* Lowers carry to a compare: x + y overflows when x exceeds the room above y, which is ~y. */
#include "glsl/lower.h"

static ir_value *lower_carry(ir_builder *b, ir_value *expr)
{
    bool swap = ir_is_constant(expr->src[0]);
    ir_value *room = ir_bit_not(b, expr->src[!swap]);
    return lower_bool_to_integer(b, ir_less(b, room, expr->src[swap]), expr->type->base);
}

const lower_pass gll_pass_carry = {
    .name = "carry",
    .summary = "carry",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_carry, IR_TYPES_UNSIGNED}),
    .lower = lower_carry,
};

/* Proof.
 * (prove (T carry T T) :for unsigned :also ((T (T 0 100 largest)) ((T 100) T))
 *        :equals (ite (bvsgt (bvadd a b) largest) 1 0))
 */
