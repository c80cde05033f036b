/* Finds the texels that a filter reads. Along an axis that repeats, for the linear filter:
 *
 *     u = fract(s) * size - 0.5;    i = floor(u);    weight = u - i;
 *     first = min(uint(i), size - 1);    second = uint(i + 1) < size ? i + 1 : 0;
 *
 * The floats are bounded before they become integers, so every target gives the same for a NaN or
 * an infinity. Each index ends in an unsigned test, so it is in range even under fast math.
 * An inner footprint has none of that: its user tests that it meets no edge.
 */
#include "glsl/abi/sample/lookup.h"

typedef struct axis_taps {
    ir_value *indices[2];
    ir_value *is_outside[2]; /* before wrapping; only for a border or a cube */
    ir_value *weight;
} axis_taps;

static ir_value *scaled(ir_builder *b, ir_value *x, int32_t factor)
{
    return factor == 1 ? x : ir_mul_imm(b, x, factor);
}

static ir_value *in_units(const sample_lookup *l, ir_value *texels, int32_t unit)
{
    return sample_to_float(l, scaled(l->b, texels, unit));
}

/* The texels after which the wrap repeats, or null. */
static ir_value *period_of(ir_builder *b, gll_wrap wrap, ir_value *size)
{
    return wrap == GLL_WRAP_REPEAT ? size : wrap == GLL_WRAP_MIRROR ? ir_shl_imm(b, size, 1) : NULL;
}

/* A coordinate's distance from the level's edge, where a texel is `unit` long. With a period it has
 * been wrapped, and the offset is yet to be added. */
static ir_value *position_of(const sample_lookup *l, gll_wrap wrap, ir_value *coordinate,
                             ir_value *size, ir_value *offset, int32_t unit)
{
    ir_builder *b = l->b;
    if (wrap == GLL_WRAP_REPEAT)
        return ir_mul(b, ir_op1(b, IR_fract, coordinate), in_units(l, size, unit));
    if (wrap == GLL_WRAP_MIRROR) { /* whose period, in units, may not fit an int */
        ir_value *turn = ir_op1(b, IR_fract, ir_mul(b, coordinate, sample_float(l, 0.5)));
        return ir_mul(b, turn, scaled(b, in_units(l, size, unit), 2));
    }
    ir_value *position = l->sampler.is_unnormalized
                             ? scaled(b, coordinate, unit)
                             : ir_mul(b, coordinate, in_units(l, size, unit));
    return offset ? ir_add(b, position, in_units(l, offset, unit)) : position;
}

/* A number, and at most two texels past those that the wrap tells apart. */
static ir_value *bounded(const sample_lookup *l, gll_wrap wrap, ir_value *position, ir_value *size,
                         int32_t unit)
{
    ir_builder *b = l->b;
    if (wrap == GLL_WRAP_REPEAT || wrap == GLL_WRAP_MIRROR)
        return ir_max(b, position, sample_float(l, -0.5 * unit));
    ir_value *highest = in_units(l, size, unit);
    ir_value *lowest = wrap == GLL_WRAP_MIRROR_CLAMP
                           ? ir_sub(b, sample_float(l, -2 * unit), highest)
                           : sample_float(l, -2 * unit);
    return ir_min(b, ir_max(b, position, lowest), highest);
}

/* The first tap before it is wrapped, and the second's weight. An inner footprint needs no bounds:
 * x86 turns what is too large into an index that lies outside. */
static axis_taps locate(const sample_lookup *l, const sample_point *point, unsigned axis,
                        ir_value *size, ir_value *offset, gll_filter filter, bool is_inner)
{
    ir_builder *b = l->b;
    gll_wrap wrap = l->sampler.wrap[axis];
    bool is_linear = filter == GLL_FILTER_LINEAR;
    unsigned bits = is_linear && sample_blends_bytes(l) ? sample_fraction_bits(axis) : 0;
    int32_t unit = 1 << bits;
    ir_value *position =
        position_of(l, wrap, ir_component(b, point->coordinate, axis), size, offset, unit);
    if (is_linear)
        position = ir_sub(b, position, sample_float(l, 0.5 * unit));
    if (!is_inner)
        position = bounded(l, wrap, position, size, unit);
    if (bits) {
        ir_value *fixed = ir_convert(b, ir_op1(b, IR_round_even, position), IR_INT);
        return (axis_taps){.indices = {ir_as_unsigned(b, ir_shr_imm(b, fixed, bits))},
                           .weight = ir_as_unsigned(b, fixed)};
    }
    ir_value *whole = ir_op1(b, IR_floor, position);
    return (axis_taps){.indices = {sample_to_uint(l, whole)},
                       .weight = is_linear ? ir_sub(b, position, whole) : NULL};
}

/* (index + offset) modulo the period, in floats. The half keeps the quotient clear of rounding. */
static ir_value *shift_within_period(const sample_lookup *l, ir_value *index, ir_value *offset,
                                     ir_value *period)
{
    ir_builder *b = l->b;
    offset = ir_min_imm(b, ir_max_imm(b, offset, -GLL_MAX_TEXTURE_SIZE), GLL_MAX_TEXTURE_SIZE);
    ir_value *shifted = sample_to_float(l, ir_add(b, index, ir_as_unsigned(b, offset)));
    ir_value *length = sample_to_float(l, period);
    ir_value *turns =
        ir_mul(b, ir_add(b, shifted, sample_float(l, 0.5)), ir_op1(b, IR_rcp, length));
    return sample_to_uint(l, ir_sub(b, shifted, ir_mul(b, ir_op1(b, IR_floor, turns), length)));
}

/* With a period, the first tap lies from -1 to its end, and the second from 0 to just past it. */
static ir_value *wrap_index(ir_builder *b, gll_wrap wrap, ir_value *index, unsigned tap,
                            ir_value *size, ir_value *period)
{
    if (period) {
        ir_value *last = ir_sub_imm(b, period, 1);
        index = tap == 0 ? ir_min(b, index, last)
                         : ir_select(b, ir_less(b, index, period), index, ir_uint(b, 0));
        return wrap == GLL_WRAP_MIRROR ? ir_min(b, index, ir_sub(b, last, index)) : index;
    }
    ir_value *whole = ir_as_signed(b, index);
    if (wrap != GLL_WRAP_BORDER)
        whole = ir_max(b, whole, wrap == GLL_WRAP_CLAMP ? ir_int(b, 0) : ir_bit_not(b, whole));
    return ir_min(b, ir_as_unsigned(b, whole), ir_sub_imm(b, size, 1));
}

static axis_taps find_taps(const sample_lookup *l, const sample_point *point, unsigned axis,
                           ir_value *size, ir_value *offset, gll_filter filter)
{
    ir_builder *b = l->b;
    gll_wrap wrap = l->sampler.wrap[axis];
    bool is_linear = filter == GLL_FILTER_LINEAR;
    axis_taps taps = locate(l, point, axis, size, offset, filter, false);
    ir_value *period = period_of(b, wrap, size), *first = taps.indices[0];
    if (period && offset)
        first = shift_within_period(l, first, offset, period);
    for (unsigned tap = 0; tap <= is_linear; tap++) {
        ir_value *index = ir_add_imm(b, first, tap);
        taps.indices[tap] = wrap_index(b, wrap, index, tap, size, period);
        if (wrap == GLL_WRAP_BORDER || (is_linear && sample_is_cube(l->texture)))
            taps.is_outside[tap] = ir_gequal(b, index, size);
    }
    return taps;
}

/* ---- Footprints ---- */

/* Each axis in turn doubles the taps, so they share the sums of their addresses. */
static void spread_taps(ir_builder *b, sample_footprint *footprint, const axis_taps *taps,
                        ir_value *pitch)
{
    unsigned count = footprint->count, sides = taps->weight ? 2 : 1;
    for (unsigned side = sides; side-- > 0;) {
        ir_value *step = ir_mul(b, taps->indices[side], pitch), *outside = taps->is_outside[side];
        for (unsigned i = 0; i < count; i++) {
            ir_value *missing = footprint->is_missing[i];
            footprint->addresses[side * count + i] = ir_add(b, footprint->addresses[i], step);
            footprint->is_missing[side * count + i] = missing && outside
                                                          ? ir_logic_or(b, missing, outside)
                                                      : missing ? missing
                                                                : outside;
        }
    }
    footprint->count *= sides;
}

/* Any of the four may lie on another face. */
static void spread_over_faces(const sample_lookup *l, sample_footprint *footprint,
                              const axis_taps taps[2], const sample_level *level, ir_value *face)
{
    ir_builder *b = l->b;
    ir_value *start = footprint->addresses[0];
    footprint->count = 4;
    for (unsigned tap = 0; tap < 4; tap++) {
        ir_value *position[] = {taps[0].indices[tap & 1], taps[1].indices[tap >> 1], face};
        ir_value *is_outside[] = {taps[0].is_outside[tap & 1], taps[1].is_outside[tap >> 1]};
        gll_sample_cross_edge(l, level->size[0], tap, is_outside, position);
        ir_value *address = start;
        for (unsigned axis = 0; axis < 3; axis++)
            address = ir_add(b, address, ir_mul(b, position[axis], level->pitch[axis]));
        footprint->addresses[tap] = address;
        footprint->is_missing[tap] = ir_logic_and(b, is_outside[0], is_outside[1]);
    }
}

static ir_value *start_of_layer(ir_builder *b, const sample_point *point, const sample_level *level)
{
    return point->layer ? ir_add(b, level->start, ir_mul(b, point->layer, level->pitch[2]))
                        : level->start;
}

sample_footprint gll_sample_footprint(const sample_lookup *l, const sample_point *point,
                                      const sample_level *level, ir_value *offset,
                                      gll_filter filter)
{
    ir_builder *b = l->b;
    unsigned axes = sample_filtered_axes(l->texture);
    sample_footprint footprint = {.count = 1, .addresses = {start_of_layer(b, point, level)}};
    axis_taps taps[3] = {0};
    for (unsigned axis = 0; axis < axes; axis++) {
        taps[axis] = find_taps(l, point, axis, level->size[axis],
                               offset ? ir_component(b, offset, axis) : NULL, filter);
        footprint.weights[axis] = taps[axis].weight;
    }
    if (point->face && filter == GLL_FILTER_LINEAR) {
        spread_over_faces(l, &footprint, taps, level, point->face);
        return footprint;
    }
    if (point->face)
        taps[axes++].indices[0] = point->face;
    for (unsigned axis = 0; axis < axes; axis++)
        spread_taps(b, &footprint, &taps[axis], level->pitch[axis]);
    return footprint;
}

/* Along each axis a word's sign says whether the first tap lies outside 0 to size - 2. */
sample_footprint gll_sample_inner_footprint(const sample_lookup *l, const sample_point *point,
                                            const sample_level *level, ir_value *offset,
                                            ir_value **meets_edge)
{
    ir_builder *b = l->b;
    unsigned axes = sample_filtered_axes(l->texture);
    sample_footprint footprint = {.count = 1u << axes, .is_inner = true};
    ir_value *first = start_of_layer(b, point, level), *signs = NULL;
    if (point->face)
        first = ir_add(b, first, ir_mul(b, point->face, level->pitch[2]));
    for (unsigned axis = 0; axis < axes; axis++) {
        ir_value *size = level->size[axis], *shift = offset ? ir_component(b, offset, axis) : NULL;
        axis_taps taps = locate(l, point, axis, size, shift, GLL_FILTER_LINEAR, true);
        bool adds_shift = shift && period_of(b, l->sampler.wrap[axis], size);
        bool is_unsigned = sample_blends_bytes(l) && !adds_shift; /* -1 is then just large */
        ir_value *index =
            is_unsigned ? ir_shr_imm(b, taps.weight, sample_fraction_bits(axis)) : taps.indices[0];
        if (adds_shift)
            index = ir_add(b, index, ir_as_unsigned(b, shift));
        ir_value *sign = ir_add(b, index, ir_sub(b, ir_uint(b, (1u << 31) + 1), size));
        sign = is_unsigned ? sign : ir_or(b, sign, index);
        signs = signs ? ir_or(b, signs, sign) : sign;
        first = ir_add(b, first, ir_mul(b, index, level->pitch[axis]));
        footprint.weights[axis] = taps.weight;
    }
    *meets_edge = ir_less_imm(b, ir_as_signed(b, signs), 0);

    /* The mask changes no true address. It shows that the next one cannot wrap round. */
    uint32_t mask = INT32_MAX / ir_texel_unit(l->texture->format);
    for (unsigned tap = 0; tap < footprint.count; tap += 2) {
        ir_value *row = first;
        for (unsigned axis = 1; axis < axes; axis++)
            row = tap >> axis & 1 ? ir_add(b, row, level->pitch[axis]) : row;
        footprint.addresses[tap] = ir_and_imm(b, row, mask);
        footprint.addresses[tap + 1] = ir_add(b, footprint.addresses[tap], level->pitch[0]);
    }
    return footprint;
}
