/* From a footprint to a colour: reading its texels, comparing depths, and blending. */
#include "glsl/abi/calls.h"
#include "glsl/abi/sample/lookup.h"

#include <math.h>

static unsigned channels_read(const sample_lookup *l)
{
    return l->operands[SAMPLE_REFERENCE] ? 1 : ir_channel_count(l->texture->format);
}

/* It is clamped to what the format can hold, as section 8.14.2 of OpenGL 4.6 says. */
static ir_value *border_colour(const sample_lookup *l)
{
    static const double RANGES[][2] = {
        [IR_CHANNEL_FLOAT] = {-INFINITY, INFINITY},
        [IR_CHANNEL_UNORM] = {0, 1},
        [IR_CHANNEL_SNORM] = {-1, 1},
        [IR_CHANNEL_INT] = {INT32_MIN, INT32_MAX},
        [IR_CHANNEL_UINT] = {0, UINT32_MAX},
        [IR_CHANNEL_SRGB] = {0, 1},
        [IR_CHANNEL_SHARED] = {0, INFINITY},
    };
    const double *range = RANGES[l->texture->format->kind];
    ir_base base = ir_colour_base(l->texture->format);
    uint64_t bits[4];
    for (unsigned i = 0; i < 4; i++) {
        double value = fmin(fmax(l->sampler.border[i], range[0]), range[1]);
        bits[i] = base == IR_FLOAT ? sample_float(l, value)->bits[0] : (uint64_t)(int64_t)value;
    }
    return gll_ir_constant(l->b, ir_vector_type(base, channels_read(l)), bits);
}

/* Only three texels meet at a cube's corner, and their mean stands for the fourth. */
static ir_value *corner_colour(const sample_lookup *l, const sample_footprint *footprint,
                               ir_value *const colours[8])
{
    ir_builder *b = l->b;
    ir_value *sum = NULL;
    for (unsigned tap = 0; tap < 4; tap++) {
        ir_value *term = ir_select(b, footprint->is_missing[tap], sample_float(l, 0), colours[tap]);
        sum = sum ? ir_add(b, sum, term) : term;
    }
    return ir_mul(b, sum, sample_float(l, 1.0 / 3));
}

/* The curve is the byte times a cubic, or times the slope of the straight part if that is more.
 * That is within 0.37 of the step between two bytes. */
static ir_value *rough_srgb(const sample_lookup *l, ir_value *texel)
{
    static const double TERMS[] = {-0.23149976, 0.74575609, 0.43426142, 0.05148225};
    ir_builder *b = l->b;
    ir_format whole = *l->texture->format;
    whole.kind = IR_CHANNEL_UINT;
    ir_value *bytes = sample_to_float(l, gll_abi_decode_texel(b, &whole, texel, 4)), *channels[4];
    for (unsigned i = 0; i < 3; i++) {
        ir_value *byte = ir_component(b, bytes, i), *slope = NULL;
        for (int power = 4; power > 0; power--) {
            ir_value *term = sample_float(l, TERMS[4 - power] / pow(UINT8_MAX, power));
            slope = slope ? ir_add(b, ir_mul(b, slope, byte), term) : term;
        }
        channels[i] = ir_mul(b, byte, ir_max(b, slope, sample_float(l, 1 / 12.92 / UINT8_MAX)));
    }
    channels[3] = ir_div_imm(b, ir_component(b, bytes, 3), UINT8_MAX);
    return ir_vector(b, 4, channels);
}

static ir_value *read_tap(const sample_lookup *l, const sample_footprint *footprint, unsigned tap)
{
    ir_value *texel = gll_sample_texel(l, footprint->addresses[tap]);
    if (sample_is_rough(l) && l->texture->format->kind == IR_CHANNEL_SRGB)
        return rough_srgb(l, texel);
    return gll_abi_decode_texel(l->b, l->texture->format, texel, channels_read(l));
}

ir_value *gll_sample_stand_in(const sample_lookup *l, const sample_footprint *footprint)
{
    if (!sample_is_cube(l->texture))
        return border_colour(l);
    ir_value *colours[8];
    for (unsigned tap = 0; tap < 4; tap++)
        colours[tap] = read_tap(l, footprint, tap);
    return corner_colour(l, footprint, colours);
}

void gll_sample_read_taps(const sample_lookup *l, const sample_footprint *footprint,
                          ir_value *colours[8])
{
    ir_builder *b = l->b;
    const ir_format *format = l->texture->format;
    bool is_cube = sample_is_cube(l->texture);
    ir_value *reference = l->operands[SAMPLE_REFERENCE];
    if (reference && format->kind == IR_CHANNEL_UNORM)
        reference = ir_op1(b, IR_sat, reference);

    for (unsigned tap = 0; tap < footprint->count; tap++) {
        ir_value *colour = read_tap(l, footprint, tap);
        if (footprint->is_missing[tap] && !is_cube)
            colour = ir_select(b, footprint->is_missing[tap], border_colour(l), colour);
        if (reference)
            colour =
                ir_convert(b, gll_abi_compare(b, l->sampler.compare, reference, colour), IR_FLOAT);
        colours[tap] = colour;
    }
    if (!is_cube || !footprint->is_missing[0] || footprint->count != 4 ||
        ir_colour_base(format) != IR_FLOAT)
        return;
    ir_value *mean = corner_colour(l, footprint, colours);
    for (unsigned tap = 0; tap < 4; tap++)
        colours[tap] = ir_select(b, footprint->is_missing[tap], mean, colours[tap]);
}

ir_value *gll_sample_mix(const sample_lookup *l, ir_value *from, ir_value *to, ir_value *share)
{
    return ir_add(l->b, from, ir_mul(l->b, ir_sub(l->b, to, from), share));
}

ir_value *gll_sample_blend(const sample_lookup *l, const sample_footprint *footprint)
{
    ir_value *colours[8] = {0};
    gll_sample_read_taps(l, footprint, colours);
    for (size_t axis = 0, count = footprint->count / 2; count > 0; axis++, count /= 2) {
        for (size_t i = 0; i < count; i++)
            colours[i] =
                gll_sample_mix(l, colours[2 * i], colours[2 * i + 1], footprint->weights[axis]);
    }
    return colours[0];
}

/* A comparison gives (r, r, r, 1), as OpenGL's old shadow2D does. */
ir_value *gll_sample_swizzle(const sample_lookup *l, ir_value *colour, int32_t one)
{
    static const char CHANNELS[] = "rgba10";
    ir_builder *b = l->b;
    const char *swizzle = l->operands[SAMPLE_REFERENCE] ? "rrr1" : l->texture->swizzle;
    if (colour->type->rows == 4 && !strcmp(swizzle, "rgba"))
        return colour;
    ir_value *components[4];
    for (unsigned i = 0; i < 4; i++) {
        unsigned channel = (unsigned)(strchr(CHANNELS, swizzle[i]) - CHANNELS);
        components[i] = channel < colour->type->rows
                            ? ir_component(b, colour, channel)
                            : ir_imm(b, colour, swizzle[i] == 'a' || swizzle[i] == '1' ? one : 0);
    }
    return ir_vector(b, 4, components);
}
