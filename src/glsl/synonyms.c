/* Operations that other ones can spell, for a description of hardware. These are no named pass,
 * since some lead back to where a pass began: `fdiv` makes rcp of a quotient. */
#include "glsl/shape/common.h"

static ir_value *join_words(ir_builder *b, const ir_value *expr)
{
    ir_value *words = ir_as_unsigned(b, expr->src[0]);
    ir_value *low = ir_convert(b, ir_component(b, words, 0), IR_UINT64);
    ir_value *high = ir_convert(b, ir_component(b, words, 1), IR_UINT64);
    return ir_bitcast(b, ir_or(b, low, ir_shl(b, high, ir_int(b, 32))), expr->type->base);
}

static ir_value *part_words(ir_builder *b, const ir_value *expr)
{
    ir_base word = expr->type->base;
    ir_value *whole = ir_bitcast(b, expr->src[0], ir_integer_base(64, ir_is_signed(word)));
    ir_value *high = ir_shr(b, whole, ir_int(b, 32));
    return ir_vector(b, 2, (ir_value *[]){ir_convert(b, whole, word), ir_convert(b, high, word)});
}

static ir_value *extract_by_selects(ir_builder *b, ir_value *vector, ir_value *index)
{
    ir_value *chosen = ir_imm(b, vector, 0);
    for (unsigned i = 0; i < vector->type->rows; i++)
        chosen = ir_select(b, ir_equal_imm(b, index, i), ir_component(b, vector, i), chosen);
    return chosen;
}

static ir_value *lower(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    switch (expr->op) {
    case IR_rcp: return ir_div(b, ir_imm(b, x, 1), x);
    case IR_rsq: return ir_div(b, ir_imm(b, x, 1), ir_op1(b, IR_sqrt, x));
    case IR_to_mediump: return ir_convert(b, x, expr->type->base);
    case IR_all_equal:
    case IR_any_nequal: return gll_shape_compare_parts(b, expr);
    case IR_vector_extract: return extract_by_selects(b, x, expr->src[1]);
    case IR_vector_insert: return gll_shape_insert_by_select(b, expr);

    /* A coarse derivative may be any of those in the quad, and a plain one may be fine. */
    case IR_dfdx_coarse: return ir_op1(b, IR_dfdx, x);
    case IR_dfdy_coarse: return ir_op1(b, IR_dfdy, x);
    case IR_dfdx: return ir_op1(b, IR_dfdx_fine, x);
    case IR_dfdy: return ir_op1(b, IR_dfdy_fine, x);
    default: return ir_is_scalar(expr->type) ? join_words(b, expr) : part_words(b, expr);
    }
}

const lower_pass gll_synonyms = {
    .needs_tree = true,
    .removes = LOWER_OPS(
        {IR_rcp, IR_TYPES_FLOAT}, {IR_rsq, IR_TYPES_FLOAT}, {IR_to_mediump, IR_TYPES_NUMBER},
        {IR_all_equal, IR_TYPES_ALL}, {IR_any_nequal, IR_TYPES_ALL},
        {IR_vector_extract, IR_TYPES_ALL}, {IR_vector_insert, IR_TYPES_ALL},
        {IR_dfdx_coarse, IR_TYPES_FLOAT}, {IR_dfdy_coarse, IR_TYPES_FLOAT},
        {IR_dfdx, IR_TYPES_FLOAT}, {IR_dfdy, IR_TYPES_FLOAT}, {IR_pack_double_2x32, IR_TYPES_INT32},
        {IR_pack_int_2x32, IR_TYPES_INT32}, {IR_pack_uint_2x32, IR_TYPES_INT32},
        {IR_unpack_double_2x32, IR_TYPES_DOUBLE}, {IR_unpack_int_2x32, IR_TYPES_INT64},
        {IR_unpack_uint_2x32, IR_TYPES_INT64}),
    .lower = lower,
};
