/* The formats of images. */
#include "ir/format.h"

const ir_format gll_ir_formats[IR_FORMAT_COUNT] = {
#define IR_FORMAT(name, spirv, number, kind, ...) {#name, number, IR_CHANNEL_##kind, {__VA_ARGS__}},
#include "ir/formats.def"
#undef IR_FORMAT
};

const ir_format *gll_ir_find_format(const char *name, size_t length)
{
    for (size_t i = 0; i < IR_FORMAT_COUNT; i++) {
        if (strlen(gll_ir_formats[i].name) == length &&
            !memcmp(gll_ir_formats[i].name, name, length))
            return &gll_ir_formats[i];
    }
    return NULL;
}

const ir_format *gll_ir_image_format(const ir_var *var)
{
    const ir_var_extra *extra = ir_var_extras(var);
    int32_t number = extra->layout[IR_LAYOUT_FORMAT];
    for (size_t i = 0; !extra->image_format && number > 0 && i < IR_FORMAT_COUNT; i++) {
        if (gll_ir_formats[i].mesa_number == number)
            return &gll_ir_formats[i];
    }
    return extra->image_format;
}

const ir_type *gll_ir_texel_type(const ir_format *format)
{
    unsigned bits = format->widths[0] + format->widths[1] + format->widths[2] + format->widths[3];
    if (bits < 32)
        return ir_scalar_type(ir_integer_base(bits, false));
    return ir_vector_type(format->kind == IR_CHANNEL_INT ? IR_INT : IR_UINT, bits / 32);
}
