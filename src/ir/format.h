/* The formats of images and textures. */
#ifndef GLL_IR_FORMAT_H
#define GLL_IR_FORMAT_H

#include "ir/ir.h"

typedef enum ir_channel_kind {
    IR_CHANNEL_FLOAT,
    IR_CHANNEL_UNORM,
    IR_CHANNEL_SNORM,
    IR_CHANNEL_INT,
    IR_CHANNEL_UINT,
    IR_CHANNEL_SRGB,   /* UNORM, with red, green and blue on the sRGB curve */
    IR_CHANNEL_SHARED, /* three significands, and then their one exponent */
} ir_channel_kind;

/* Fields are packed from the lowest bit up, and none crosses a 32-bit word. */
typedef struct ir_format {
    const char *name;
    int32_t mesa_number;
    ir_channel_kind kind;
    uint8_t widths[4]; /* 0 for a field that is absent */
    char order[5];     /* each field's channel: r, g, b, a, or x for none */
} ir_format;

enum {
#define IR_FORMAT(name, ...) IR_FORMAT_##name,
#include "ir/formats.def"
#undef IR_FORMAT
    IR_FORMAT_COUNT /* of images; the textures' own follow */
};

extern const ir_format gll_ir_formats[];

/* Null for an unknown name. For whatever makes a tree from names. */
const ir_format *gll_ir_find_format(const char *name, size_t length);

/* The same among all that can be sampled. */
const ir_format *gll_ir_find_texture_format(const char *name);

/* The name among those that a misspelt one is nearest to. */
const char *gll_ir_nearest_texture_format(const char *name);

/* An image's format, from either qualifier; null if it has none. */
const ir_format *gll_ir_image_format(const ir_var *var);

/* The scalar or vector that holds one texel's bits; signed where atomics must compare so. */
const ir_type *gll_ir_texel_type(const ir_format *format);

static inline unsigned ir_texel_bytes(const ir_format *format)
{
    return (format->widths[0] + format->widths[1] + format->widths[2] + format->widths[3]) / 8u;
}

/* The bytes by which texels are addressed: a texel's, or a channel's where three make one. */
static inline unsigned ir_texel_unit(const ir_format *format)
{
    unsigned bytes = ir_texel_bytes(format);
    return bytes % 3 ? bytes : bytes / 3;
}

/* They are the first of red, green, blue and alpha. */
static inline unsigned ir_channel_count(const ir_format *format)
{
    unsigned count = 0;
    for (unsigned i = 0; i < 4; i++)
        count += format->widths[i] && format->order[i] != 'x';
    return count;
}

/* The type of a channel in the shader. */
static inline ir_base ir_colour_base(const ir_format *format)
{
    if (format->kind == IR_CHANNEL_INT)
        return IR_INT;
    return format->kind == IR_CHANNEL_UINT ? IR_UINT : IR_FLOAT;
}

#endif
