/* The formats of images. */
#ifndef GLL_IR_INTERFACE_TEXEL_H
#define GLL_IR_INTERFACE_TEXEL_H

#include "ir/ir.h"

typedef enum ir_channel_kind {
    IR_CHANNEL_FLOAT,
    IR_CHANNEL_UNORM,
    IR_CHANNEL_SNORM,
    IR_CHANNEL_INT,
    IR_CHANNEL_UINT,
} ir_channel_kind;

/* Channels are packed from the lowest bit up, and none crosses a 32-bit word. */
typedef struct ir_texel_format {
    const char *name;
    ir_channel_kind kind;
    uint8_t widths[4]; /* 0 for a channel that is absent */
} ir_texel_format;

/* An image that states no format keeps four 32-bit channels, so that nothing stored is lost. */
const ir_texel_format *gll_ir_texel_format(gll_job *job, const ir_var *image);

/* The scalar or vector that holds one texel's bits; signed where atomics must compare so. */
const ir_type *gll_ir_texel_type(const ir_texel_format *format);

/* The type of a channel in the shader. */
static inline ir_base ir_colour_base(const ir_texel_format *format)
{
    if (format->kind == IR_CHANNEL_INT)
        return IR_INT;
    return format->kind == IR_CHANNEL_UINT ? IR_UINT : IR_FLOAT;
}

#endif
