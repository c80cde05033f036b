/* The formats of images. */
#include "ir/interface/texel.h"

/* clang-format off */
#define FORMAT_FAMILY(bits, suffix, kind)                  \
    {"rgba" #bits suffix, kind, {bits, bits, bits, bits}}, \
    {"rg" #bits suffix, kind, {bits, bits}},               \
    {"r" #bits suffix, kind, {bits}}
/* clang-format on */

static const ir_texel_format formats[] = {
    FORMAT_FAMILY(32, "f", IR_CHANNEL_FLOAT),
    FORMAT_FAMILY(16, "f", IR_CHANNEL_FLOAT),
    FORMAT_FAMILY(16, "", IR_CHANNEL_UNORM),
    FORMAT_FAMILY(8, "", IR_CHANNEL_UNORM),
    FORMAT_FAMILY(16, "_snorm", IR_CHANNEL_SNORM),
    FORMAT_FAMILY(8, "_snorm", IR_CHANNEL_SNORM),
    FORMAT_FAMILY(32, "i", IR_CHANNEL_INT),
    FORMAT_FAMILY(16, "i", IR_CHANNEL_INT),
    FORMAT_FAMILY(8, "i", IR_CHANNEL_INT),
    FORMAT_FAMILY(32, "ui", IR_CHANNEL_UINT),
    FORMAT_FAMILY(16, "ui", IR_CHANNEL_UINT),
    FORMAT_FAMILY(8, "ui", IR_CHANNEL_UINT),
    {"r11f_g11f_b10f", IR_CHANNEL_FLOAT, {11, 11, 10}},
    {"rgb10_a2", IR_CHANNEL_UNORM, {10, 10, 10, 2}},
    {"rgb10_a2ui", IR_CHANNEL_UINT, {10, 10, 10, 2}},
};

const ir_texel_format *gll_ir_texel_format(gll_job *job, const ir_var *image)
{
    ir_base sampled = image->type->opaque.sampled, base = ir_is_float(sampled) ? IR_FLOAT : sampled;
    const char *name = gll_ir_image_format(image);
    if (!name)
        name = base == IR_UINT ? "rgba32ui" : base == IR_INT ? "rgba32i" : "rgba32f";

    for (size_t i = 0; i < UTIL_COUNT(formats); i++)
        if (strcmp(formats[i].name, name) == 0 && ir_colour_base(&formats[i]) == base)
            return &formats[i];
    gll_fail(job, GLL_ERROR_UNSUPPORTED, image->at, "cannot run '%s': a %s with the format '%s'",
             image->name, image->type->name, name);
}

const ir_type *gll_ir_texel_type(const ir_texel_format *format)
{
    unsigned bits = format->widths[0] + format->widths[1] + format->widths[2] + format->widths[3];
    if (bits < 32)
        return ir_scalar_type(ir_integer_base(bits, false));
    return ir_vector_type(format->kind == IR_CHANNEL_INT ? IR_INT : IR_UINT, bits / 32);
}
