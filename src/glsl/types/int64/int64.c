/* The int64 pass: removes the 64-bit integer types. Exact for every defined input. */
#include "glsl/types/int64/int64.h"

#include "glsl/pass.h"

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

static word_pair from_bool(ir_builder *b, ir_value *truth)
{
    return pair_from_word(b, word_unsigned(b, truth));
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
    case IR_add_sat:
    case IR_sub_sat: return gll_int64_saturate(b, operation);
    case IR_carry: return from_bool(b, gll_pair_less(b, pair_not(b, x), y, false));
    case IR_borrow: return from_bool(b, gll_pair_less(b, x, y, false));
    case IR_min: return pair_select(b, gll_pair_less(b, x, y, is_signed), x, y);
    case IR_max: return pair_select(b, gll_pair_less(b, x, y, is_signed), y, x);
    case IR_less: return pair_narrow(gll_pair_less(b, x, y, is_signed));
    case IR_gequal: return pair_narrow(ir_logic_not(b, gll_pair_less(b, x, y, is_signed)));
    case IR_equal: return pair_narrow(gll_pair_equal(b, x, y));
    case IR_convert: return convert(b, operation);
    default: return gll_int64_lower_bits(e, operation);
    }
}

/* Proof.
 * (check :pass int64 :test wide-routines
 *        :how "structured and random operands against the processor's 64-bit integers")
 */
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
    .lowers_first = LOWER_OPS({IR_abs_sub, IR_TYPES_INT64}, {IR_average, IR_TYPES_INT64},
                              {IR_average_rounded, IR_TYPES_INT64}),
};
