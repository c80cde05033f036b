/* The formats of images. */
#ifndef GLL_IR_FORMAT_H
#define GLL_IR_FORMAT_H

#include "ir/ir.h"

typedef enum ir_channel_kind {
    IR_CHANNEL_FLOAT,
    IR_CHANNEL_UNORM,
    IR_CHANNEL_SNORM,
    IR_CHANNEL_INT,
    IR_CHANNEL_UINT,
} ir_channel_kind;

/* Channels are packed from the lowest bit up, and none crosses a 32-bit word. */
typedef struct ir_format {
    const char *name;
    int32_t mesa_number;
    ir_channel_kind kind;
    uint8_t widths[4]; /* 0 for a channel that is absent */
} ir_format;

enum {
#define IR_FORMAT(name, ...) IR_FORMAT_##name,
#include "ir/formats.def"
#undef IR_FORMAT
    IR_FORMAT_COUNT
};

extern const ir_format gll_ir_formats[IR_FORMAT_COUNT];

/* Null for an unknown name. For whatever makes a tree from names. */
const ir_format *gll_ir_find_format(const char *name, size_t length);

/* An image's format, from either qualifier; null if it has none. */
const ir_format *gll_ir_image_format(const ir_var *var);

/* The scalar or vector that holds one texel's bits; signed where atomics must compare so. */
const ir_type *gll_ir_texel_type(const ir_format *format);

/* The type of a channel in the shader. */
static inline ir_base ir_colour_base(const ir_format *format)
{
    if (format->kind == IR_CHANNEL_INT)
        return IR_INT;
    return format->kind == IR_CHANNEL_UINT ? IR_UINT : IR_FLOAT;
}

#endif
