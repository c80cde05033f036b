/* The int64 pass: removes the 64-bit integer types. It is exact for every defined input.
 *
 *     uint64_t r = x + y;
 * becomes
 *     uvec2 r = uvec2(x.x + y.x, x.y + y.y + carry(x.x, y.x));
 *
 * Its claims are in tests/prove/passes. */
#include "glsl/lower/common/divisor.h"
#include "glsl/types/int64/divide.h"

static word_pair extend(ir_builder *b, ir_value *x)
{
    if (!ir_is_signed(x->type->base))
        return pair_from_word(b, word_unsigned(b, x));
    ir_value *word = word_signed(b, x);
    return (word_pair){word_unsigned(b, word), word_sign_mask(b, word), .sign_extended = true};
}

static word_pair convert_to_int64(ir_builder *b, ir_value *x, bool is_signed)
{
    switch (x->type->base) {
    case IR_DOUBLE: return gll_wide_double_to_int64(b, gll_pair_from_number(b, x), is_signed);
    case IR_FLOAT:
    case IR_FLOAT16: return gll_wide_float_to_int64(b, ir_convert(b, x, IR_FLOAT), is_signed);
    default: return extend(b, x);
    }
}

/* A half by way of a float rounds once, since an integer that a float rounds overflows a half. */
static ir_value *convert_from_int64(ir_builder *b, word_pair x, bool is_signed, ir_base to)
{
    switch (to) {
    case IR_DOUBLE: return gll_pair_to_number(b, gll_wide_int64_to_double(b, x, is_signed), to);
    case IR_FLOAT:
    case IR_FLOAT16: return ir_convert(b, gll_wide_int64_to_float(b, x, is_signed), to);
    case IR_BOOL: return ir_nequal_imm(b, pair_any_bits(b, x), 0);
    default: return ir_convert(b, x.low, to);
    }
}

static word_pair convert(ir_builder *b, const wide_operation *operation)
{
    word_pair x = operation->src[0];
    if (!x.high)
        return convert_to_int64(b, x.low, ir_is_signed(operation->to));
    if (ir_base_in(operation->to, IR_TYPES_INT64))
        return x;
    return pair_narrow(convert_from_int64(b, x, ir_is_signed(operation->from), operation->to));
}

static word_pair sign(ir_builder *b, word_pair x, ir_value *negative)
{
    return pair_of(ir_or(b, negative, word_sticky(b, pair_any_bits(b, x))), negative);
}

/* A count has any integer type. One that does not fit a word is too large for any shift. */
static word_pair shift(ir_builder *b, const wide_operation *operation)
{
    word_pair x = operation->src[0];
    ir_value *count = word_unsigned(b, operation->src[1].low);
    if (!x.high)
        return pair_narrow(ir_op2(b, operation->op, x.low, count));

    /* GLSL leaves a count from 64 up undefined, but shaders expect it to wrap as on hardware. */
    count = ir_and_imm(b, count, 63);
    if (operation->op == IR_shl)
        return gll_pair_shl(b, x, count);
    return gll_pair_shr(b, x, count, ir_is_signed(operation->from));
}

static word_pair lower(wide_emitter *e, const wide_operation *operation)
{
    ir_builder *b = e->b;
    word_pair x = operation->src[0], y = operation->src[1];
    bool is_signed = ir_is_signed(operation->from);

    switch (operation->op) {
    case IR_add: return gll_pair_add(b, x, y);
    case IR_sub: return gll_pair_sub(b, x, y);
    case IR_neg: return gll_pair_sub(b, pair_constant(b, 0), x);
    case IR_abs: return is_signed ? gll_pair_negate_if(b, x, word_sign_mask(b, x.high)) : x;
    case IR_sign: return sign(b, x, is_signed ? word_sign_mask(b, x.high) : ir_uint(b, 0));
    case IR_mul: return gll_pair_mul(b, x, y);
    case IR_mul_wide: return gll_pair_product(b, x.low, y.low);
    case IR_div:
    case IR_mod: return gll_int64_divide(e, operation->op, x, y, is_signed);
    case IR_bit_not: return pair_not(b, x);
    case IR_bit_and:
    case IR_bit_or:
    case IR_bit_xor: return pair_bitwise(b, operation->op, x, y);
    case IR_shl:
    case IR_shr: return shift(b, operation);
    case IR_min: return pair_select(b, gll_pair_less(b, x, y, is_signed), x, y);
    case IR_max: return pair_select(b, gll_pair_less(b, x, y, is_signed), y, x);
    case IR_less: return pair_narrow(gll_pair_less(b, x, y, is_signed));
    case IR_gequal: return pair_narrow(ir_logic_not(b, gll_pair_less(b, x, y, is_signed)));
    case IR_equal: return pair_narrow(gll_pair_equal(b, x, y));
    case IR_convert: return convert(b, operation);
    default: gll_wide_refuse(e, operation);
    }
}

static ir_value *lower_constant_division(ir_builder *b, ir_value *expr)
{
    ir_value *divisor = gll_ir_simplify(b, expr->src[1]);
    return ir_is_constant(divisor) ? gll_divide_by_constant(b, expr->op, expr->src[0], divisor)
                                   : NULL;
}

static bool run(ir_shader *shader)
{
    return gll_wide_remove_types(shader, &(wide_pass){"int64", IR_TYPES_INT64, lower});
}

const lower_pass gll_pass_int64 = {
    .name = "int64",
    .summary = "the 64-bit integer types",
    .accuracy = GLL_EXACT,
    .run = run,
    .removes_types = IR_TYPES_INT64,
    .lowers_first = LOWER_OPS(
        {IR_add_sat, IR_TYPES_INT64}, {IR_sub_sat, IR_TYPES_INT64}, {IR_abs_sub, IR_TYPES_INT64},
        {IR_average, IR_TYPES_INT64}, {IR_average_rounded, IR_TYPES_INT64},
        {IR_carry, IR_TYPES_INT64}, {IR_borrow, IR_TYPES_INT64}, {IR_find_lsb, IR_TYPES_INT64},
        {IR_find_msb, IR_TYPES_INT64}, {IR_bitfield_reverse, IR_TYPES_INT64},
        {IR_bitfield_extract, IR_TYPES_INT64}, {IR_bitfield_insert, IR_TYPES_INT64},
        {IR_bit_count, IR_TYPES_INT64}, {IR_div, IR_TYPES_INT64}, {IR_mod, IR_TYPES_INT64}),
    .lower = lower_constant_division,
};
