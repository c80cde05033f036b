/* The formats of images and textures. */
#include "ir/format.h"

#include "util/nearest.h"

const ir_format gll_ir_formats[] = {
#define IR_FORMAT(name, spirv, number, kind, ...)                                                  \
    {#name, number, IR_CHANNEL_##kind, {__VA_ARGS__}, "rgba"},
#define IR_TEXTURE_FORMAT(name, kind, order, ...)                                                  \
    {#name, 0, IR_CHANNEL_##kind, {__VA_ARGS__}, order},
#include "ir/formats.def"
#undef IR_TEXTURE_FORMAT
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

const ir_format *gll_ir_find_texture_format(const char *name)
{
    for (size_t i = 0; i < UTIL_COUNT(gll_ir_formats); i++) {
        if (gll_ir_formats[i].widths[0] <= 32 && !strcmp(gll_ir_formats[i].name, name))
            return &gll_ir_formats[i];
    }
    return NULL;
}

const char *gll_ir_nearest_texture_format(const char *name)
{
    util_nearest nearest = {.wanted = name, .length = strlen(name)};
    for (size_t i = 0; i < UTIL_COUNT(gll_ir_formats); i++) {
        if (gll_ir_formats[i].widths[0] <= 32)
            gll_nearest_offer(&nearest, gll_ir_formats[i].name);
    }
    return nearest.best;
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
    unsigned bits = 8 * ir_texel_bytes(format), unit = 8 * ir_texel_unit(format);
    if (unit < 32)
        return ir_vector_type(ir_integer_base(unit, false), bits / unit);
    return ir_vector_type(format->kind == IR_CHANNEL_INT ? IR_INT : IR_UINT, bits / 32);
}
