/* Keeps operands where results are defined, and hides what may differ between right results: the
 * bits of a NaN, and the sign of a zero from min, max or a sum in another order. */
#include "generator.h"

#include <math.h>

ir_value *without_nan(ir_builder *b, ir_value *x)
{
    if (!ir_is_float(x->type->base))
        return x;
    return ir_select(b, ir_equal(b, x, x), x, ir_real(b, x->type->base, 0.75));
}

static ir_value *within_integer_range(ir_builder *b, ir_value *x, ir_base to)
{
    double limit = ldexp(1, (int)ir_bit_width(to) - ir_is_signed(to));
    ir_value *magnitude = ir_abs(b, x);
    ir_value *fits = ir_less(b, magnitude, ir_real(b, x->type->base, limit));
    return ir_select(b, fits, ir_is_signed(to) ? x : magnitude, ir_imm(b, x, 5));
}

static ir_value *safe_divisor(ir_builder *b, ir_value *y)
{
    ir_value *is_unsafe = ir_is_signed(y->type->base)
                              ? ir_logic_or(b, ir_equal_imm(b, y, 0), ir_equal_imm(b, y, -1))
                              : ir_equal_imm(b, y, 0);
    return ir_select(b, is_unsafe, ir_imm(b, y, 7), y);
}

static void fit_field(ir_builder *b, ir_value **offset, ir_value **bits, int64_t width)
{
    *bits = ir_min_imm(b, ir_and_imm(b, *bits, 2 * width - 1), width);
    *offset =
        ir_min(b, ir_and_imm(b, *offset, width - 1), ir_sub(b, ir_imm(b, *bits, width), *bits));
}

/* Sums of a few products of these are exact, even in halves, fused or not and in any order. */
static ir_value *small_whole_numbers(generator *g, ir_value *x)
{
    ir_builder *b = g->b;
    ir_base base = x->type->base;
    if (ir_is_matrix(x->type)) {
        uint64_t bits[16];
        for (uint32_t i = 0; i < x->type->components; i++)
            bits[i] = util_float_round((int)(i * 5 % 13) - 6, ir_bit_width(base));
        return gll_ir_constant(b, x->type, bits);
    }
    ir_value *bits = ir_bitcast(b, without_nan(b, x), ir_integer_base(ir_bit_width(base), true));
    return ir_convert(b, ir_shr_imm(b, bits, ir_bit_width(base) - 4), base);
}

static bool is_polynomial(ir_op op)
{
    return op == IR_fma || op == IR_lrp || op == IR_dot || op == IR_mat_mul;
}

static bool shows_nan_bits(ir_op op)
{
    return op == IR_min || op == IR_max || op == IR_sat || op == IR_sign || op == IR_bitcast ||
           gll_ir_ops[op].signature == IR_SIG_FIXED;
}

static void guard_integers(ir_builder *b, ir_op op, unsigned count, ir_value **src)
{
    int64_t width = ir_bit_width(src[0]->type->base);
    if (op == IR_div || op == IR_mod)
        src[1] = safe_divisor(b, src[1]);
    else if (gll_ir_ops[op].signature == IR_SIG_SHIFT)
        src[1] = ir_and_imm(b, src[1], width - 1);
    else if (gll_ir_ops[op].signature == IR_SIG_FIELD)
        fit_field(b, &src[count - 2], &src[count - 1], width);
}

ir_value *defined_operation(generator *g, ir_op op, const ir_type *type, unsigned count,
                            ir_value *const *operands)
{
    /* Guards fold, so that a constant operand stays one. */
    ir_builder *b = g->b;
    b->simplifies = true;
    bool may_round_otherwise = is_polynomial(op) && !g->plan->same_functions;
    ir_value *src[IR_MAX_OPERANDS] = {operands[0]};
    for (unsigned i = 0; i < count; i++) {
        src[i] = may_round_otherwise  ? small_whole_numbers(g, operands[i])
                 : shows_nan_bits(op) ? without_nan(b, operands[i])
                                      : operands[i];
    }
    if (ir_is_integer(src[0]->type->base))
        guard_integers(b, op, count, src);
    if (op == IR_convert && ir_is_float(src[0]->type->base) && ir_is_integer(type->base))
        src[0] = within_integer_range(b, src[0], type->base);
    if (op == IR_vector_extract || op == IR_vector_insert)
        src[count - 1] = ir_and_imm(b, src[count - 1], 3);
    b->simplifies = false;

    ir_value *result = gll_ir_expression(b, op, type, count, src);
    bool has_either_zero = may_round_otherwise || op == IR_min || op == IR_max;
    return has_either_zero && ir_is_float(type->base) ? ir_add_imm(b, result, 0) : result;
}
