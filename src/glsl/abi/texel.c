/* Converts between texels and colours, by section 2.3.5 of OpenGL 4.6. For rg8:
 *
 *     decode      vec4((t & 255) / 255.0, (t >> 8 & 255) / 255.0, 0, 1)
 *     encode      round(clamp(c.r, 0, 1) * 255) | round(clamp(c.g, 0, 1) * 255) << 8
 */
#include "glsl/abi/calls.h"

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
    if (kind != IR_CHANNEL_FLOAT) {
        ir_value *ratio = ir_div_imm(b, ir_convert(b, field, IR_FLOAT), largest(kind, width));
        return kind == IR_CHANNEL_SNORM ? ir_max_imm(b, ratio, -1) : ratio;
    }
    if (width == 32)
        return ir_bitcast(b, field, IR_FLOAT);
    ir_value *half = ir_shl_imm(b, field, bits_short_of_half(width));
    return ir_component(b, ir_op1(b, IR_unpack_half_2x16, half), 0);
}

ir_value *gll_abi_decode_texel(ir_builder *b, const ir_format *format, ir_value *texel)
{
    ir_value *words = ir_convert(b, texel, is_signed(format->kind) ? IR_INT : IR_UINT);
    ir_value *channels[4];
    for (unsigned i = 0, position = 0; i < 4; position += format->widths[i++]) {
        unsigned width = format->widths[i];
        if (width == 0) {
            channels[i] = ir_convert(b, ir_int(b, i == 3), ir_colour_base(format));
            continue;
        }
        ir_value *word = ir_component(b, words, position / 32);
        ir_value *at_top = ir_shl_imm(b, word, 32 - width - position % 32);
        channels[i] = decode_channel(b, format->kind, width, ir_shr_imm(b, at_top, 32 - width));
    }
    return ir_vector(b, 4, channels);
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

ir_value *gll_abi_encode_texel(ir_builder *b, const ir_format *format, ir_value *colour)
{
    ir_value *words[4] = {0};
    colour = ir_convert(b, colour, ir_colour_base(format));
    for (unsigned i = 0, position = 0; i < 4 && format->widths[i];
         position += format->widths[i++]) {
        unsigned width = format->widths[i];
        ir_value *channel = encode_channel(b, format->kind, width, ir_component(b, colour, i));
        ir_value *field = ir_and_imm(b, ir_as_unsigned(b, channel), (int64_t)util_low_mask(width));
        ir_value **word = &words[position / 32];
        *word = *word ? ir_or(b, *word, ir_shl_imm(b, field, position % 32)) : field;
    }
    const ir_type *type = gll_ir_texel_type(format);
    return ir_convert(b, ir_vector(b, type->rows, words), type->base);
}
