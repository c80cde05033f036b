/* The shorthands that are too large to repeat at each use. */
#include "ir/arithmetic.h"

ir_value *gll_ir_op2(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    ir_value *operands[] = {x, y};
    return gll_ir_expression(b, op, NULL, 2, operands);
}

ir_value *gll_ir_op3(ir_builder *b, ir_op op, ir_value *x, ir_value *y, ir_value *z)
{
    ir_value *operands[] = {x, y, z};
    return gll_ir_expression(b, op, NULL, 3, operands);
}

ir_value *gll_ir_real(ir_builder *b, ir_base base, double value)
{
    return gll_ir_splat(b, ir_scalar_type(base), util_float_round(value, ir_bit_width(base)));
}

ir_value *gll_ir_imm(ir_builder *b, const ir_value *like, int64_t value)
{
    ir_base base = like->type->base;
    return ir_is_float(base) ? ir_real(b, base, (double)value)
                             : gll_ir_splat(b, ir_scalar_type(base), (uint64_t)value);
}

ir_value *gll_ir_convert(ir_builder *b, ir_value *x, ir_base base)
{
    const ir_type *type = ir_with_base(x->type, base);
    return type == x->type ? x : gll_ir_expression(b, IR_convert, type, 1, &x);
}

ir_value *gll_ir_bitcast(ir_builder *b, ir_value *x, ir_base base)
{
    if (ir_is_float(x->type->base) == ir_is_float(base))
        return ir_convert(b, x, base);
    return gll_ir_expression(b, IR_bitcast, ir_with_base(x->type, base), 1, &x);
}

ir_value *gll_ir_as_unsigned(ir_builder *b, ir_value *x)
{
    return ir_bitcast(b, x, ir_integer_base(ir_bit_width(x->type->base), false));
}

ir_value *gll_ir_as_signed(ir_builder *b, ir_value *x)
{
    return ir_bitcast(b, x, ir_integer_base(ir_bit_width(x->type->base), true));
}

ir_value *gll_ir_component(ir_builder *b, ir_value *x, unsigned index)
{
    if (ir_is_scalar(x->type))
        return x;
    if (ir_is_constant(x))
        return gll_ir_splat(b, ir_scalar_type(x->type->base), x->bits[index]);
    return gll_ir_swizzle(b, x, index, 1);
}

ir_value *gll_ir_broadcast(ir_builder *b, ir_value *x, unsigned rows)
{
    if (x->type->rows == rows)
        return x;
    if (ir_is_constant(x))
        return gll_ir_splat(b, ir_vector_type(x->type->base, rows), x->bits[0]);
    return gll_ir_swizzle(b, x, 0, rows);
}

ir_value *gll_ir_op2_imm(ir_builder *b, ir_op op, ir_value *x, int64_t y)
{
    return ir_op2(b, op, x, ir_imm(b, x, y));
}
