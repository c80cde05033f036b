/* Converts between texels and colours, by section 2.3.5 of OpenGL 4.6. For rg8:
 *
 *     decode      vec4((t & 255) / 255.0, (t >> 8 & 255) / 255.0, 0, 1)
 *     encode      round(clamp(c.r, 0, 1) * 255) | round(clamp(c.g, 0, 1) * 255) << 8
 */
#include "glsl/abi/calls.h"

enum { SHARED_BIAS = 15 + 9 };

static bool is_signed(ir_channel_kind kind)
{
    return kind == IR_CHANNEL_SNORM || kind == IR_CHANNEL_INT;
}

static int64_t largest(ir_channel_kind kind, unsigned width)
{
    return (int64_t)util_low_mask(width - is_signed(kind));
}

/* The 10-bit and 11-bit floats are halves without the sign and this many low bits. */
static unsigned bits_short_of_half(unsigned width)
{
    return width == 16 ? 0 : 15 - width;
}

static ir_value *decode_channel(ir_builder *b, ir_channel_kind kind, unsigned width,
                                ir_value *field)
{
    if (kind == IR_CHANNEL_INT || kind == IR_CHANNEL_UINT)
        return field;
    if (kind == IR_CHANNEL_SHARED)
        return ir_convert(b, field, IR_FLOAT);
    if (kind != IR_CHANNEL_FLOAT) {
        ir_value *ratio = ir_div_imm(b, ir_convert(b, field, IR_FLOAT), largest(kind, width));
        return kind == IR_CHANNEL_SNORM ? ir_max_imm(b, ratio, -1) : ratio;
    }
    if (width == 32)
        return ir_bitcast(b, field, IR_FLOAT);
    ir_value *half = ir_shl_imm(b, field, bits_short_of_half(width));
    return ir_component(b, ir_op1(b, IR_unpack_half_2x16, half), 0);
}

/* Above the straight part, a polynomial that is within 2^-15 of the curve at each 8-bit value. */
static ir_value *srgb_to_linear(ir_builder *b, ir_value *x)
{
    static const double TERMS[] = {-0.07636627, 0.29249712, -0.5096422,   0.7570417,
                                   0.50139118,  0.03419779, 0.00088068434};
    ir_value *curve = ir_real(b, IR_FLOAT, TERMS[0]);
    for (size_t i = 1; i < UTIL_COUNT(TERMS); i++)
        curve = ir_add(b, ir_mul(b, curve, x), ir_real(b, IR_FLOAT, TERMS[i]));
    return ir_select(b, ir_less(b, x, ir_real(b, IR_FLOAT, 0.04045)),
                     ir_mul(b, x, ir_real(b, IR_FLOAT, 1 / 12.92)), ir_min_imm(b, curve, 1));
}

static void split_fields(ir_builder *b, const ir_format *format, ir_value *texel,
                         ir_value *fields[4])
{
    unsigned unit = ir_bit_width(texel->type->base);
    ir_value *words = ir_convert(b, texel, is_signed(format->kind) ? IR_INT : IR_UINT);
    for (unsigned i = 0, position = 0; i < 4 && format->widths[i];
         position += format->widths[i++]) {
        unsigned width = format->widths[i];
        ir_value *word = ir_component(b, words, position / unit);
        fields[i] = ir_shr_imm(b, ir_shl_imm(b, word, 32 - width - position % unit), 32 - width);
    }
}

ir_value *gll_abi_decode_texel(ir_builder *b, const ir_format *format, ir_value *texel,
                               unsigned count)
{
    ir_value *fields[4] = {0}, *channels[4];
    split_fields(b, format, texel, fields);
    for (unsigned i = 0; i < count; i++) {
        if (i >= ir_channel_count(format)) {
            channels[i] = ir_convert(b, ir_int(b, i == 3), ir_colour_base(format));
            continue;
        }
        size_t field = (size_t)(strchr(format->order, "rgba"[i]) - format->order);
        channels[i] = decode_channel(b, format->kind, format->widths[field], fields[field]);
        if (format->kind == IR_CHANNEL_SRGB && i < 3)
            channels[i] = srgb_to_linear(b, channels[i]);
        if (format->kind == IR_CHANNEL_SHARED) {
            ir_value *power = ir_shl_imm(b, ir_add_imm(b, fields[3], 127 - SHARED_BIAS), 23);
            channels[i] = ir_mul(b, channels[i], ir_bitcast(b, power, IR_FLOAT));
        }
    }
    return ir_vector(b, count, channels);
}

static ir_value *clamp(ir_builder *b, ir_value *x, int64_t low, int64_t high)
{
    return ir_min_imm(b, ir_max_imm(b, x, low), high);
}

static ir_value *encode_channel(ir_builder *b, ir_channel_kind kind, unsigned width, ir_value *x)
{
    if (width == 32)
        return x;
    int64_t most = largest(kind, width);
    if (kind == IR_CHANNEL_INT || kind == IR_CHANNEL_UINT)
        return clamp(b, x, is_signed(kind) ? -most - 1 : 0, most);
    if (kind != IR_CHANNEL_FLOAT) {
        ir_value *scaled = ir_mul_imm(b, clamp(b, x, is_signed(kind) ? -1 : 0, 1), most);
        return ir_convert(b, ir_op1(b, IR_round_even, scaled), IR_INT);
    }
    ir_value *pair[] = {width == 16 ? x : ir_max_imm(b, x, 0), ir_imm(b, x, 0)};
    ir_value *half = ir_op1(b, IR_pack_half_2x16, ir_vector(b, 2, pair));
    return ir_shr_imm(b, half, bits_short_of_half(width));
}

static ir_value *linear_to_srgb(ir_builder *b, ir_value *x)
{
    x = clamp(b, x, 0, 1);
    ir_value *power = ir_op2(b, IR_pow, x, ir_real(b, IR_FLOAT, 1 / 2.4));
    ir_value *curve =
        ir_sub(b, ir_mul(b, power, ir_real(b, IR_FLOAT, 1.055)), ir_real(b, IR_FLOAT, 0.055));
    return ir_select(b, ir_less(b, x, ir_real(b, IR_FLOAT, 0.0031308)),
                     ir_mul(b, x, ir_real(b, IR_FLOAT, 12.92)), curve);
}

/* Section 8.5.2. The exponent is that of the largest channel, once it is rounded to nine bits. */
static void share_exponent(ir_builder *b, ir_value *colour, ir_value *fields[4])
{
    enum { LARGEST = 511 << 7, HALF_OF_NINTH_BIT = 1 << 14, LOWEST = 127 - 16 };
    ir_value *most = NULL;
    for (unsigned i = 0; i < 3; i++) {
        fields[i] = clamp(b, ir_component(b, colour, i), 0, LARGEST);
        most = most ? ir_max(b, most, fields[i]) : fields[i];
    }
    ir_value *rounded = ir_add_imm(b, ir_bitcast(b, most, IR_INT), HALF_OF_NINTH_BIT);
    fields[3] = ir_sub_imm(b, ir_max_imm(b, ir_shr_imm(b, rounded, 23), LOWEST), LOWEST);
    ir_value *scale = ir_shl_imm(b, ir_sub(b, ir_int(b, 127 + SHARED_BIAS), fields[3]), 23);
    for (unsigned i = 0; i < 3; i++) {
        ir_value *scaled = ir_mul(b, fields[i], ir_bitcast(b, scale, IR_FLOAT));
        fields[i] = ir_convert(b, ir_add(b, scaled, ir_real(b, IR_FLOAT, 0.5)), IR_INT);
    }
}

static ir_value *encode_field(ir_builder *b, const ir_format *format, unsigned field,
                              ir_value *colour)
{
    static const char CHANNELS[] = "rgba";
    if (format->order[field] == 'x')
        return ir_uint(b, 0);
    unsigned index = (unsigned)(strchr(CHANNELS, format->order[field]) - CHANNELS);
    ir_value *channel = ir_component(b, colour, index);
    if (format->kind == IR_CHANNEL_SRGB && index < 3)
        channel = linear_to_srgb(b, channel);
    return encode_channel(b, format->kind, format->widths[field], channel);
}

ir_value *gll_abi_encode_texel(ir_builder *b, const ir_format *format, ir_value *colour)
{
    const ir_type *type = gll_ir_texel_type(format);
    unsigned unit = ir_bit_width(type->base);
    ir_value *words[4] = {0}, *shared[4] = {0};
    colour = ir_convert(b, colour, ir_colour_base(format));
    if (format->kind == IR_CHANNEL_SHARED)
        share_exponent(b, colour, shared);
    for (unsigned i = 0, position = 0; i < 4 && format->widths[i];
         position += format->widths[i++]) {
        unsigned width = format->widths[i];
        ir_value *channel = shared[i] ? shared[i] : encode_field(b, format, i, colour);
        ir_value *field = ir_and_imm(b, ir_as_unsigned(b, channel), (int64_t)util_low_mask(width));
        ir_value **word = &words[position / unit];
        *word = *word ? ir_or(b, *word, ir_shl_imm(b, field, position % unit)) : field;
    }
    return ir_convert(b, ir_vector(b, type->rows, words), type->base);
}

ir_value *gll_abi_compare(ir_builder *b, gll_compare compare, ir_value *reference, ir_value *depth)
{
    switch (compare) {
    case GLL_COMPARE_LESS_EQUAL: return ir_gequal(b, depth, reference);
    case GLL_COMPARE_LESS: return ir_less(b, reference, depth);
    case GLL_COMPARE_GREATER_EQUAL: return ir_gequal(b, reference, depth);
    case GLL_COMPARE_GREATER: return ir_less(b, depth, reference);
    case GLL_COMPARE_EQUAL: return ir_equal(b, reference, depth);
    case GLL_COMPARE_NOT_EQUAL: return ir_nequal(b, reference, depth);
    default: return ir_bool(b, compare == GLL_COMPARE_ALWAYS);
    }
}
