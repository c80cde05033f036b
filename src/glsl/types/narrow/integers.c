/* Arithmetic on 8- and 16-bit integers that are held extended by their own sign. Comparisons,
 * minima, bitwise operations and searches then need nothing; most others are wrapped:
 *
 *     uint8_t r = x + y;      becomes      uint r = (x + y) & 0xff;
 *     int16_t r = x * y;                   int r = (x * y) << 16 >> 16;
 *
 * The claims are in tests/prove/passes. */
#include "glsl/types/narrow/narrow.h"

ir_value *gll_narrow_wrap(ir_builder *b, ir_value *x, ir_base base)
{
    unsigned width = ir_bit_width(base);
    x = ir_convert(b, x, narrow_wide_base(base));
    x = ir_is_signed(base) ? ir_shr_imm(b, ir_shl_imm(b, x, 32 - width), 32 - width)
                           : ir_and_imm(b, x, (int64_t)util_low_mask(width));
    return ir_convert(b, x, base);
}

static bool holds_all_of(ir_base to, ir_base from)
{
    return from == IR_BOOL || (ir_is_integer(from) && ir_bit_width(from) < ir_bit_width(to) &&
                               ir_is_signed(from) <= ir_is_signed(to));
}

static ir_value *convert(const narrower *n, const ir_value *expr)
{
    ir_base to = expr->type->base;
    if (!ir_base_in(to, n->types) || holds_all_of(to, expr->src[0]->type->base))
        return NULL;
    return gll_narrow_wrap(n->b, expr->src[0], to);
}

/* GLSL leaves a count from the width up undefined, but shaders expect it to wrap as on hardware. */
static ir_value *shift(const narrower *n, const ir_value *expr)
{
    ir_builder *b = n->b;
    ir_value *count = ir_and_imm(b, expr->src[1], ir_bit_width(expr->type->base) - 1);
    ir_value *shifted = ir_op2(b, expr->op, expr->src[0], count);
    return expr->op == IR_shl ? narrow_fit(n, shifted) : shifted;
}

ir_value *gll_narrow_lower_integers(const narrower *n, ir_value *expr)
{
    ir_builder *b = n->b;
    ir_value *x = expr->src[0], *y = expr->src[expr->count > 1];
    if (expr->op == IR_convert || expr->op == IR_to_mediump)
        return convert(n, expr);
    if (!narrow_is_removed(n, x->type))
        return NULL;

    ir_base base = x->type->base;
    unsigned width = ir_bit_width(base);
    switch (expr->op) {
    case IR_neg:
    case IR_abs:
    case IR_add:
    case IR_sub:
    case IR_mul:
    case IR_div:
    case IR_mod:
    case IR_bit_not:
    case IR_bitfield_extract:
    case IR_bitfield_insert: return narrow_fit(n, expr);
    case IR_shl:
    case IR_shr: return shift(n, expr);
    case IR_bit_count:
        return ir_op1(b, IR_bit_count, gll_narrow_wrap(b, x, ir_integer_base(width, false)));
    case IR_bitfield_reverse:
        x = ir_op1(b, IR_bitfield_reverse, narrow_widened(b, x));
        return ir_convert(b, ir_shr_imm(b, x, 32 - width), base);
    case IR_carry:
        x = ir_add(b, narrow_widened(b, x), narrow_widened(b, y));
        return ir_convert(b, ir_shr_imm(b, x, width), base);
    case IR_add_sat:
    case IR_sub_sat:
        return ir_op3(b, expr->op, x, y, ir_int(b, (int32_t)ir_saturation_width(expr)));
    default: return NULL;
    }
}
