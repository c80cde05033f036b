/* The code that converts between a texel's bits and a shader's vector of four channels. */
#ifndef GLL_GLSL_ABI_TEXEL_H
#define GLL_GLSL_ABI_TEXEL_H

#include "ir/build.h"
#include "ir/format.h"

ir_value *gll_abi_decode_texel(ir_builder *b, const ir_format *format, ir_value *texel);
ir_value *gll_abi_encode_texel(ir_builder *b, const ir_format *format, ir_value *colour);

#endif
