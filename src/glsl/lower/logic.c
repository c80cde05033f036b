/* Lowers the logic of bools to that of integers, and that to & and ^. */
#include "glsl/lower.h"

static ir_value *as_integers(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    return ir_equal_imm(b, ir_op2(b, op, ir_convert(b, x, IR_INT), ir_convert(b, y, IR_INT)), 1);
}

static ir_value *lower_logic(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[expr->count - 1];
    switch (expr->op) {
    case IR_logic_not: return ir_equal(b, x, ir_bool(b, false));
    case IR_logic_and: return as_integers(b, IR_bit_and, x, y);
    case IR_logic_or: return as_integers(b, IR_bit_or, x, y);
    case IR_logic_xor: return as_integers(b, IR_bit_xor, x, y);
    case IR_bit_not: return ir_xor_imm(b, x, -1);
    default: return ir_xor(b, ir_xor(b, x, y), ir_and(b, x, y));
    }
}

const lower_pass gll_pass_logic = {
    .name = "logic",
    .summary = "!, &&, ||, ^^, ~ and |",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .removes = LOWER_OPS({IR_logic_not, IR_TYPES_BOOL}, {IR_logic_and, IR_TYPES_BOOL},
                         {IR_logic_or, IR_TYPES_BOOL}, {IR_logic_xor, IR_TYPES_BOOL},
                         {IR_bit_not, IR_TYPES_INTEGER}, {IR_bit_or, IR_TYPES_INTEGER}),
    .lower = lower_logic,
};

/* Proof.
 * (prove (T ! T) :for bool :equals (not a))
 * (prove (T && T T) :for bool :equals (and a b))
 * (prove (T || T T) :for bool :equals (or a b))
 * (prove (T ^^ T T) :for bool :equals (xor a b))
 * (prove (T ~ T) :for integers :equals (extend (bvnot a) width))
 * (prove (T | T T) :for integers :equals (bvor a b))
 */
