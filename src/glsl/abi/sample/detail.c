/* The level of detail, and the level that it chooses: sections 8.14.1 and 8.14.3 of OpenGL 4.6. */
#include "glsl/abi/sample/lookup.h"

/* A float's bits are a piecewise linear log2. A parabola over each piece brings that within 0.008,
 * and keeps it exact at the powers of two; without, it is within 0.087. It is finite for zero,
 * infinities and NaNs too. */
static ir_value *rough_log2(const sample_lookup *l, ir_value *x)
{
    ir_builder *b = l->b;
    ir_value *bits = ir_sub_imm(b, ir_bitcast(b, x, IR_INT), 127 << 23);
    ir_value *linear = ir_mul(b, ir_convert(b, bits, IR_FLOAT), sample_float(l, 0x1p-23));
    if (sample_is_rough(l))
        return linear;
    ir_value *part = ir_op1(b, IR_fract, linear);
    ir_value *bulge = ir_sub(b, part, ir_mul(b, part, part));
    return ir_add(b, linear, ir_mul(b, bulge, sample_float(l, 0.346607)));
}

/* log2 of the texels that the longer gradient spans on the first level. */
static ir_value *lod_of_gradients(const sample_lookup *l, const sample_point *point)
{
    ir_builder *b = l->b;
    unsigned axes = sample_filtered_axes(l->texture);
    ir_value *sizes[3], *squares[2];
    for (unsigned axis = 0; axis < axes; axis++)
        sizes[axis] = gll_sample_field(l, SAMPLE_WIDTH + axis);
    ir_value *size = sample_to_float(l, ir_vector(b, axes, sizes));
    for (unsigned i = 0; i < 2; i++) {
        ir_value *step = point->gradients[i];
        step = l->sampler.is_unnormalized ? step : ir_mul(b, step, size);
        squares[i] = ir_op2(b, IR_dot, step, step);
    }
    /* A NaN's bits differ among targets, so it counts as zero. */
    ir_value *longest =
        ir_max(b, squares[0], sample_is_rough(l) ? squares[1] : ir_max_imm(b, squares[1], 0));
    return ir_mul(b, rough_log2(l, longest), sample_float(l, 0.5));
}

ir_value *gll_sample_lod(const sample_lookup *l, const sample_point *point)
{
    ir_builder *b = l->b;
    ir_value *lod = l->operands[SAMPLE_LOD];
    if (point->gradients[0])
        lod = lod ? ir_add(b, lod_of_gradients(l, point), lod) : lod_of_gradients(l, point);
    if (!lod)
        lod = sample_float(l, 0);
    return l->sampler.lod_bias != 0 ? ir_add(b, lod, sample_float(l, l->sampler.lod_bias)) : lod;
}

ir_value *gll_sample_clamp_lod(const sample_lookup *l, ir_value *lod)
{
    ir_builder *b = l->b;
    if (l->operands[SAMPLE_MIN_LOD])
        lod = ir_max(b, lod, l->operands[SAMPLE_MIN_LOD]);
    if (!l->sampler.clamps_lod)
        return lod;
    return ir_min(b, ir_max(b, lod, sample_float(l, l->sampler.min_lod)),
                  sample_float(l, l->sampler.max_lod));
}

ir_value *gll_sample_choose_level(const sample_lookup *l, ir_value *lod)
{
    ir_builder *b = l->b;
    if (l->sampler.mipmap == GLL_MIPMAP_NONE)
        return sample_float(l, 0);
    if (l->sampler.mipmap == GLL_MIPMAP_NEAREST)
        lod = ir_op1(b, IR_ceil, ir_sub(b, lod, sample_float(l, 0.5)));
    lod = ir_max_imm(b, lod, 0);
    if (ir_is_constant(lod) && (lod->bits[0] & INT32_MAX) == 0)
        return sample_float(l, 0);
    return ir_min(b, lod, sample_to_float(l, gll_sample_last(l, SAMPLE_LEVEL_COUNT)));
}
