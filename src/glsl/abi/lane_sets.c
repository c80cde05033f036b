/* Arithmetic on sets of up to 64 lanes, as two words. Where a subgroup fits in the first, the back
 * end knows that the second is zero, and folds it away. */
#include "glsl/abi/lanes.h"

static ir_value *low(ir_builder *b, ir_value *set)
{
    return ir_component(b, set, 0);
}

static ir_value *high(ir_builder *b, ir_value *set)
{
    return ir_component(b, set, 1);
}

static ir_value *from_words(ir_builder *b, ir_value *first, ir_value *second)
{
    return ir_vector(b, 2, (ir_value *[]){first, second});
}

ir_value *gll_abi_first_lanes(ir_builder *b, uint32_t count)
{
    uint64_t bits = util_low_mask(count);
    return gll_ir_constant(b, ir_vector_type(IR_UINT, 2), (uint64_t[]){bits, bits >> 32});
}

ir_value *gll_abi_only_lane(ir_builder *b, ir_value *lane)
{
    ir_value *bit = ir_shl(b, ir_uint(b, 1), ir_and_imm(b, lane, 31)), *zero = ir_uint(b, 0);
    ir_value *is_high = abi_has_bits(b, lane, 32);
    return from_words(b, ir_select(b, is_high, zero, bit), ir_select(b, is_high, bit, zero));
}

ir_value *gll_abi_lanes_below(ir_builder *b, ir_value *lane)
{
    ir_value *words = ir_sub_imm(b, gll_abi_only_lane(b, lane), 1);
    return from_words(b, low(b, words),
                      ir_select(b, abi_has_bits(b, lane, 32), high(b, words), ir_uint(b, 0)));
}

ir_value *gll_abi_lanes_up_to(ir_builder *b, ir_value *lane)
{
    return ir_or(b, gll_abi_lanes_below(b, lane), gll_abi_only_lane(b, lane));
}

ir_value *gll_abi_is_empty(ir_builder *b, ir_value *set)
{
    return ir_equal_imm(b, ir_or(b, low(b, set), high(b, set)), 0);
}

ir_value *gll_abi_count_lanes(ir_builder *b, ir_value *set)
{
    ir_value *counts = ir_as_unsigned(b, ir_op1(b, IR_bit_count, set));
    return ir_add(b, low(b, counts), high(b, counts));
}

/* Where `op` finds a bit in each word. The -1 of an empty word stays. */
static ir_value *find_lanes(ir_builder *b, ir_op op, ir_value *set)
{
    return ir_or(b, ir_op1(b, op, set), from_words(b, ir_int(b, 0), ir_int(b, 32)));
}

ir_value *gll_abi_lowest_lane(ir_builder *b, ir_value *set)
{
    ir_value *lanes = ir_as_unsigned(b, find_lanes(b, IR_find_lsb, set));
    return ir_min(b, low(b, lanes), high(b, lanes));
}

ir_value *gll_abi_highest_lane(ir_builder *b, ir_value *set)
{
    ir_value *lanes = find_lanes(b, IR_find_msb, set);
    return ir_as_unsigned(b, ir_max(b, low(b, lanes), high(b, lanes)));
}

ir_value *gll_abi_read_set(ir_builder *b, ir_value *words)
{
    if (ir_is_scalar(words->type))
        return ir_op1(b, IR_unpack_uint_2x32, words);
    return from_words(b, low(b, words), high(b, words));
}

ir_value *gll_abi_write_set(ir_builder *b, ir_value *set, const ir_type *type)
{
    if (ir_is_scalar(type))
        return ir_op1(b, IR_pack_uint_2x32, set);
    ir_value *zero = ir_uint(b, 0);
    return ir_vector(b, type->rows, (ir_value *[]){low(b, set), high(b, set), zero, zero});
}
