/* Shorthands, so that building an expression reads as arithmetic. A scalar mixes with a vector
 * anywhere, and an `_imm` operand becomes a scalar constant of the other operand's type. */
#ifndef GLL_IR_ARITHMETIC_H
#define GLL_IR_ARITHMETIC_H

#include "ir/build.h"
#include "util/number.h"

static inline ir_value *ir_op1(ir_builder *b, ir_op op, ir_value *x)
{
    return gll_ir_expression(b, op, NULL, 1, &x);
}

static inline ir_value *ir_op2(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    ir_value *operands[] = {x, y};
    return gll_ir_expression(b, op, NULL, 2, operands);
}

static inline ir_value *ir_op3(ir_builder *b, ir_op op, ir_value *x, ir_value *y, ir_value *z)
{
    ir_value *operands[] = {x, y, z};
    return gll_ir_expression(b, op, NULL, 3, operands);
}

static inline ir_value *ir_op4(ir_builder *b, ir_op op, ir_value *x, ir_value *y, ir_value *z,
                               ir_value *w)
{
    ir_value *operands[] = {x, y, z, w};
    return gll_ir_expression(b, op, NULL, 4, operands);
}

static inline ir_value *ir_named(const char *name, ir_value *value)
{
    return gll_ir_named(name, value);
}

static inline ir_value *ir_precise(const char *name, ir_value *value)
{
    return gll_ir_precise(name, value);
}

static inline ir_value *ir_load(ir_builder *b, ir_var *var)
{
    return gll_ir_load(b, var);
}

/* Assigns to a whole variable. */
static inline ir_stmt *ir_assign(ir_builder *b, ir_var *var, ir_value *value)
{
    return gll_ir_assign(b, gll_ir_load(b, var), value);
}

/* ---- Constants ---- */

static inline ir_value *ir_bool(ir_builder *b, bool value)
{
    return gll_ir_splat(b, ir_scalar_type(IR_BOOL), value);
}

static inline ir_value *ir_int(ir_builder *b, int32_t value)
{
    return gll_ir_splat(b, ir_scalar_type(IR_INT), (uint64_t)value);
}

static inline ir_value *ir_uint(ir_builder *b, uint32_t value)
{
    return gll_ir_splat(b, ir_scalar_type(IR_UINT), value);
}

/* A scalar of a float type, rounded to it. */
static inline ir_value *ir_real(ir_builder *b, ir_base base, double value)
{
    return gll_ir_splat(b, ir_scalar_type(base), util_float_round(value, ir_bit_width(base)));
}

/* A scalar of the same scalar type as `like`, integer or float. */
static inline ir_value *ir_imm(ir_builder *b, const ir_value *like, int64_t value)
{
    ir_base base = like->type->base;
    return ir_is_float(base) ? ir_real(b, base, (double)value)
                             : gll_ir_splat(b, ir_scalar_type(base), (uint64_t)value);
}

/* ---- Operations ---- */

#define IR_UNARY_SHORTHAND(name, op)                                                               \
    static inline ir_value *ir_##name(ir_builder *b, ir_value *x)                                  \
    {                                                                                              \
        return ir_op1(b, op, x);                                                                   \
    }

/* Defines ir_add(b, x, y) and ir_add_imm(b, x, number). */
#define IR_BINARY_SHORTHAND(name, op)                                                              \
    static inline ir_value *ir_##name(ir_builder *b, ir_value *x, ir_value *y)                     \
    {                                                                                              \
        return ir_op2(b, op, x, y);                                                                \
    }                                                                                              \
    static inline ir_value *ir_##name##_imm(ir_builder *b, ir_value *x, int64_t y)                 \
    {                                                                                              \
        return ir_op2(b, op, x, ir_imm(b, x, y));                                                  \
    }

IR_UNARY_SHORTHAND(neg, IR_neg)
IR_UNARY_SHORTHAND(abs, IR_abs)
IR_UNARY_SHORTHAND(bit_not, IR_bit_not)
IR_UNARY_SHORTHAND(logic_not, IR_logic_not)
IR_BINARY_SHORTHAND(add, IR_add)
IR_BINARY_SHORTHAND(sub, IR_sub)
IR_BINARY_SHORTHAND(mul, IR_mul)
IR_BINARY_SHORTHAND(div, IR_div)
IR_BINARY_SHORTHAND(min, IR_min)
IR_BINARY_SHORTHAND(max, IR_max)
IR_BINARY_SHORTHAND(and, IR_bit_and)
IR_BINARY_SHORTHAND(or, IR_bit_or)
IR_BINARY_SHORTHAND(xor, IR_bit_xor)
IR_BINARY_SHORTHAND(shl, IR_shl)
IR_BINARY_SHORTHAND(shr, IR_shr)
IR_BINARY_SHORTHAND(less, IR_less)
IR_BINARY_SHORTHAND(gequal, IR_gequal)
IR_BINARY_SHORTHAND(equal, IR_equal)
IR_BINARY_SHORTHAND(nequal, IR_nequal)
IR_BINARY_SHORTHAND(logic_and, IR_logic_and)
IR_BINARY_SHORTHAND(logic_or, IR_logic_or)
IR_BINARY_SHORTHAND(logic_xor, IR_logic_xor)

static inline ir_value *ir_select(ir_builder *b, ir_value *condition, ir_value *x, ir_value *y)
{
    return ir_op3(b, IR_csel, condition, x, y);
}

/* ---- Conversions. Each gives `x` itself if it has the type already. ---- */

static inline ir_value *ir_convert(ir_builder *b, ir_value *x, ir_base base)
{
    const ir_type *type = ir_with_base(x->type, base);
    return type == x->type ? x : gll_ir_expression(b, IR_convert, type, 1, &x);
}

/* The same bits as another type of the same width. */
static inline ir_value *ir_bitcast(ir_builder *b, ir_value *x, ir_base base)
{
    if (ir_is_float(x->type->base) == ir_is_float(base))
        return ir_convert(b, x, base);
    return gll_ir_expression(b, IR_bitcast, ir_with_base(x->type, base), 1, &x);
}

static inline ir_value *ir_as_unsigned(ir_builder *b, ir_value *x)
{
    return ir_bitcast(b, x, ir_integer_base(ir_bit_width(x->type->base), false));
}

static inline ir_value *ir_as_signed(ir_builder *b, ir_value *x)
{
    return ir_bitcast(b, x, ir_integer_base(ir_bit_width(x->type->base), true));
}

/* ---- Vectors ---- */

/* One component; a scalar stands for every one. */
static inline ir_value *ir_component(ir_builder *b, ir_value *x, unsigned index)
{
    if (ir_is_scalar(x->type))
        return x;
    if (ir_is_constant(x))
        return gll_ir_splat(b, ir_scalar_type(x->type->base), x->bits[index]);
    return gll_ir_swizzle(b, x, index, 1);
}

/* A vector of `count` scalars, or the one scalar. */
static inline ir_value *ir_vector(ir_builder *b, unsigned count, ir_value *const *components)
{
    return count == 1 ? components[0] : gll_ir_expression(b, IR_vector, NULL, count, components);
}

/* A scalar repeated to `rows` components; a vector stays as it is. */
static inline ir_value *ir_broadcast(ir_builder *b, ir_value *x, unsigned rows)
{
    if (x->type->rows == rows)
        return x;
    if (ir_is_constant(x))
        return gll_ir_splat(b, ir_vector_type(x->type->base, rows), x->bits[0]);
    return gll_ir_swizzle(b, x, 0, rows);
}

#endif
