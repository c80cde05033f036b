/* Finds the texels that a filter reads. Along an axis that repeats, for the linear filter:
 *
 *     u = fract(s) * size - 0.5;    i = floor(u);    weight = u - i;
 *     first = min(uint(i), size - 1);    second = uint(i + 1) < size ? i + 1 : 0;
 *
 * The floats are bounded before they become integers, so every target gives the same for a NaN or
 * an infinity. Each index ends in an unsigned test, so it is in range even under fast math.
 */
#include "glsl/abi/sample/lookup.h"

typedef struct axis_taps {
    ir_value *indices[2];
    ir_value *is_outside[2]; /* before wrapping; only for a border or a cube */
    ir_value *weight;
} axis_taps;

/* The texels after which the wrap repeats, or null. */
static ir_value *period_of(ir_builder *b, gll_wrap wrap, ir_value *size)
{
    return wrap == GLL_WRAP_REPEAT ? size : wrap == GLL_WRAP_MIRROR ? ir_shl_imm(b, size, 1) : NULL;
}

/* In texels, from 0 to the period. */
static ir_value *repeated_position(const sample_lookup *l, gll_wrap wrap, ir_value *coordinate,
                                   ir_value *period)
{
    ir_builder *b = l->b;
    ir_value *turns =
        wrap == GLL_WRAP_MIRROR ? ir_mul(b, coordinate, sample_float(l, 0.5)) : coordinate;
    return ir_mul(b, ir_max_imm(b, ir_op1(b, IR_fract, turns), 0), sample_to_float(l, period));
}

/* In texels, and at most one past those that the wrap tells apart. */
static ir_value *clamped_position(const sample_lookup *l, gll_wrap wrap, ir_value *coordinate,
                                  ir_value *size, ir_value *offset)
{
    ir_builder *b = l->b;
    ir_value *extent = sample_to_float(l, size), *highest = ir_add_imm(b, extent, 1);
    ir_value *lowest = wrap == GLL_WRAP_MIRROR_CLAMP ? ir_neg(b, highest) : sample_float(l, -1);
    ir_value *position = l->sampler.is_unnormalized ? coordinate : ir_mul(b, coordinate, extent);
    if (offset)
        position = ir_add(b, position, ir_convert(b, offset, IR_FLOAT));
    return ir_min(b, ir_max(b, position, lowest), highest);
}

/* (whole + offset) modulo the period, in floats. The half keeps the quotient clear of rounding. */
static ir_value *shift_within_period(const sample_lookup *l, ir_value *whole, ir_value *offset,
                                     ir_value *period)
{
    ir_builder *b = l->b;
    offset = ir_min_imm(b, ir_max_imm(b, offset, -GLL_MAX_TEXTURE_SIZE), GLL_MAX_TEXTURE_SIZE);
    ir_value *shifted = ir_add(b, whole, ir_convert(b, offset, IR_FLOAT));
    ir_value *length = sample_to_float(l, period);
    ir_value *turns =
        ir_mul(b, ir_add(b, shifted, sample_float(l, 0.5)), ir_op1(b, IR_rcp, length));
    return ir_sub(b, shifted, ir_mul(b, ir_op1(b, IR_floor, turns), length));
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

static axis_taps find_taps(const sample_lookup *l, gll_wrap wrap, gll_filter filter,
                           ir_value *coordinate, ir_value *size, ir_value *offset)
{
    ir_builder *b = l->b;
    bool is_linear = filter == GLL_FILTER_LINEAR;
    ir_value *period = period_of(b, wrap, size);
    ir_value *position = period ? repeated_position(l, wrap, coordinate, period)
                                : clamped_position(l, wrap, coordinate, size, offset);
    if (is_linear)
        position = ir_sub(b, position, sample_float(l, 0.5));
    ir_value *whole = ir_op1(b, IR_floor, position);
    axis_taps taps = {.weight = is_linear ? ir_sub(b, position, whole) : NULL};
    if (period && offset)
        whole = shift_within_period(l, whole, offset, period);

    ir_value *first = sample_to_uint(l, whole);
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

sample_footprint gll_sample_footprint(const sample_lookup *l, const sample_point *point,
                                      const sample_level *level, ir_value *offset,
                                      gll_filter filter)
{
    ir_builder *b = l->b;
    unsigned axes = sample_filtered_axes(l->texture);
    sample_footprint footprint = {.count = 1, .addresses = {level->start}};
    if (point->layer)
        footprint.addresses[0] = ir_add(b, level->start, ir_mul(b, point->layer, level->pitch[2]));

    axis_taps taps[3] = {0};
    for (unsigned axis = 0; axis < axes; axis++) {
        taps[axis] =
            find_taps(l, l->sampler.wrap[axis], filter, ir_component(b, point->coordinate, axis),
                      level->size[axis], offset ? ir_component(b, offset, axis) : NULL);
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
