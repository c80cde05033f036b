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

ir_value *gll_ir_op2(ir_builder *b, ir_op op, ir_value *x, ir_value *y);
#define ir_op2 gll_ir_op2

ir_value *gll_ir_op3(ir_builder *b, ir_op op, ir_value *x, ir_value *y, ir_value *z);
#define ir_op3 gll_ir_op3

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
ir_value *gll_ir_real(ir_builder *b, ir_base base, double value);
#define ir_real gll_ir_real

/* A scalar of the same scalar type as `like`, integer or float. */
ir_value *gll_ir_imm(ir_builder *b, const ir_value *like, int64_t value);
#define ir_imm gll_ir_imm

/* ---- Operations ---- */

ir_value *gll_ir_op2_imm(ir_builder *b, ir_op op, ir_value *x, int64_t y);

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
        return gll_ir_op2_imm(b, op, x, y);                                                        \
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

ir_value *gll_ir_convert(ir_builder *b, ir_value *x, ir_base base);
#define ir_convert gll_ir_convert

/* The same bits as another type of the same width. */
ir_value *gll_ir_bitcast(ir_builder *b, ir_value *x, ir_base base);
#define ir_bitcast gll_ir_bitcast

ir_value *gll_ir_as_unsigned(ir_builder *b, ir_value *x);
#define ir_as_unsigned gll_ir_as_unsigned

ir_value *gll_ir_as_signed(ir_builder *b, ir_value *x);
#define ir_as_signed gll_ir_as_signed

/* ---- Vectors ---- */

/* One component; a scalar stands for every one. */
ir_value *gll_ir_component(ir_builder *b, ir_value *x, unsigned index);
#define ir_component gll_ir_component

/* A vector of `count` scalars, or the one scalar. */
static inline ir_value *ir_vector(ir_builder *b, unsigned count, ir_value *const *components)
{
    return count == 1 ? components[0] : gll_ir_expression(b, IR_vector, NULL, count, components);
}

/* A scalar repeated to `rows` components; a vector stays as it is. */
ir_value *gll_ir_broadcast(ir_builder *b, ir_value *x, unsigned rows);
#define ir_broadcast gll_ir_broadcast

#endif
