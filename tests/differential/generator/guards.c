/* Keeps operands where results are defined, and hides what may differ between right results: the
 * bits of a NaN, and the sign of a zero from min, max or a sum in another order; in a relaxed
 * shader also subnormals, and the rounding of what is not precise. */
#include "generator.h"

#include <math.h>

ir_value *without_nan(ir_builder *b, ir_value *x)
{
    if (!ir_is_float(x->type->base))
        return x;
    return ir_select(b, ir_equal(b, x, x), x, ir_real(b, x->type->base, 0.75));
}

/* The limit is twice the least normal number, since a result just below that may be flushed where
 * it would have rounded up. */
ir_value *flushed(generator *g, ir_value *x, ir_base format)
{
    ir_builder *b = g->b;
    ir_base base = x->type->base;
    if (!g->plan->is_relaxed || !ir_is_float(base) || ir_is_matrix(x->type))
        return x;
    double limit = format == IR_FLOAT16 ? 0x1p-13 : format == IR_FLOAT ? 0x1p-125 : 0x1p-1021;
    return ir_select(b, ir_less(b, ir_abs(b, x), ir_real(b, base, limit)), ir_imm(b, x, 0), x);
}

ir_value *moderate(generator *g, ir_value *x)
{
    ir_builder *b = g->b;
    ir_base base = x->type->base;
    double limit = base == IR_FLOAT16 ? 0x1p6 : 0x1p20, sign = one_in(g, 2) ? -1 : 1;
    ir_value *magnitude = ir_abs(b, x);
    x = ir_select(b, ir_less(b, ir_real(b, base, limit), magnitude),
                  ir_real(b, base, sign * INFINITY), x);
    return ir_select(b, ir_less(b, magnitude, ir_real(b, base, 1 / limit)),
                     ir_real(b, base, sign * 0), x);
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
    return op == IR_bitcast || op == IR_pack_half_2x16 || op == IR_unpack_double_2x32;
}

static bool becomes_clamp(const generator *g, ir_op op)
{
    return op == IR_sat && g->plan->is_for_driver;
}

static bool only_moves_bits(ir_op op)
{
    ir_signature signature = gll_ir_ops[op].signature;
    return op == IR_neg || op == IR_abs || op == IR_csel || op == IR_bitcast ||
           op == IR_pack_double_2x32 || op == IR_unpack_double_2x32 || signature == IR_SIG_VECTOR ||
           signature == IR_SIG_EXTRACT || signature == IR_SIG_INSERT;
}

/* Whether it has one right result only inside `precise`. formulas.c has these outside it. */
static bool may_be_rewritten(ir_op op)
{
    return op == IR_add || op == IR_sub || op == IR_mul || op == IR_div || op == IR_mod ||
           op == IR_min || op == IR_max || op == IR_fract || op == IR_sqrt ||
           op == IR_unpack_snorm_2x16 || op == IR_unpack_unorm_2x16 || op == IR_unpack_snorm_4x8 ||
           op == IR_unpack_unorm_4x8;
}

static ir_value *flushed_for(generator *g, ir_op op, ir_value *x)
{
    bool is_packed_half = op == IR_pack_half_2x16 || op == IR_unpack_half_2x16;
    return only_moves_bits(op) ? x : flushed(g, x, is_packed_half ? IR_FLOAT16 : x->type->base);
}

static ir_value *guard_float(generator *g, ir_op op, ir_value *x)
{
    if (is_polynomial(op) && !g->plan->same_functions)
        return small_whole_numbers(g, x);
    /* Its quotient must not be subnormal either. */
    if (op == IR_mod && g->plan->is_relaxed)
        return moderate(g, x);
    /* A relaxed pack may clamp a NaN to either end. */
    bool hides_nan = shows_nan_bits(op) || becomes_clamp(g, op) ||
                     (g->plan->is_relaxed && gll_ir_ops[op].signature == IR_SIG_FIXED);
    return flushed_for(g, op, hides_nan ? without_nan(g->b, x) : x);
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
    ir_value *src[IR_MAX_OPERANDS] = {operands[0]};
    for (unsigned i = 0; i < count; i++)
        src[i] =
            ir_is_float(operands[i]->type->base) ? guard_float(g, op, operands[i]) : operands[i];
    if (ir_is_integer(src[0]->type->base))
        guard_integers(b, op, count, src);
    if (op == IR_convert && ir_is_float(src[0]->type->base) && ir_is_integer(type->base))
        src[0] = within_integer_range(b, src[0], type->base);
    if (op == IR_vector_extract || op == IR_vector_insert)
        src[count - 1] = ir_and_imm(b, src[count - 1], 3);
    b->simplifies = false;

    ir_value *result = gll_ir_expression(b, op, type, count, src);
    if (!ir_is_float(type->base))
        return result;
    if (g->plan->is_relaxed)
        return flushed_for(g, op, may_be_rewritten(op) ? ir_precise("exact", result) : result);
    bool may_round_otherwise = is_polynomial(op) && !g->plan->same_functions;
    bool may_give_either_zero = op == IR_min || op == IR_max || becomes_clamp(g, op);
    return may_round_otherwise || may_give_either_zero ? ir_add_imm(b, result, 0) : result;
}
