/* Blends texels of bytes in fixed point, two channels to a word. For a square of four, a b and c d:
 *
 *     low = blend_halves(blend_low_bytes(a, b, x), blend_low_bytes(c, d, x), y);
 *     red = -(int(low) << 16 >> 16);    green = -(int(low) >> 16);
 *
 * and likewise blue and alpha from the high bytes. The DAG's ops.def says what the intrinsics give.
 */
#include "glsl/abi/calls.h"
#include "glsl/abi/sample/lookup.h"

static ir_value *blend(const sample_lookup *l, ir_intrinsic intrinsic, ir_value *const pair[2],
                       ir_value *share)
{
    return sample_intrinsic(l, intrinsic, ir_scalar_type(IR_UINT), 3,
                            (ir_value *[]){pair[0], pair[1], share});
}

/* What stands for a missing texel is rounded to bytes. */
static void read_words(const sample_lookup *l, const sample_footprint *footprint,
                       ir_value *words[8])
{
    ir_builder *b = l->b;
    ir_value *stand_in = NULL;
    if (footprint->is_missing[0]) {
        ir_value *colour = gll_sample_stand_in(l, footprint);
        stand_in = ir_convert(b, gll_abi_encode_texel(b, l->texture->format, colour), IR_UINT);
    }
    for (unsigned tap = 0; tap < footprint->count; tap++) {
        words[tap] = ir_convert(b, gll_sample_texel(l, footprint->addresses[tap]), IR_UINT);
        if (stand_in)
            words[tap] = ir_select(b, footprint->is_missing[tap], stand_in, words[tap]);
    }
}

static ir_value *blend_two_channels(const sample_lookup *l, const sample_footprint *footprint,
                                    ir_intrinsic first_step, ir_value *const words[8])
{
    ir_value *halves[4] = {0};
    for (size_t axis = 0, count = footprint->count / 2; count > 0; axis++, count /= 2) {
        for (size_t i = 0; i < count; i++)
            halves[i] = blend(l, axis == 0 ? first_step : IR_INTRINSIC_blend_halves,
                              (axis == 0 ? words : halves) + 2 * i, footprint->weights[axis]);
    }
    return halves[0];
}

ir_value *gll_sample_blend_bytes(const sample_lookup *l, const sample_footprint *footprint)
{
    ir_builder *b = l->b;
    const ir_format *format = l->texture->format;
    unsigned count = ir_channel_count(format);
    ir_value *words[8] = {0}, *halves[2] = {0}, *channels[4];
    read_words(l, footprint, words);
    halves[0] = blend_two_channels(l, footprint, IR_INTRINSIC_blend_low_bytes, words);
    if (count > 2)
        halves[1] = blend_two_channels(l, footprint, IR_INTRINSIC_blend_high_bytes, words);
    for (unsigned i = 0; i < count; i++) {
        size_t field = (size_t)(strchr(format->order, "rgba"[i]) - format->order);
        ir_value *word = ir_as_signed(b, halves[field / 2]);
        channels[i] = ir_neg(b, ir_shr_imm(b, field % 2 ? word : ir_shl_imm(b, word, 16), 16));
    }
    return sample_to_float(l, ir_vector(b, count, channels));
}
