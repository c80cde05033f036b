/* The shapes that a host sees of 64-bit values. */
#ifndef GLL_GLSL_TYPES_RETYPE_INTERFACE_H
#define GLL_GLSL_TYPES_RETYPE_INTERFACE_H

#include "ir/ir.h"

/* After `int64` or `fp64`: gives each retyped uniform, buffer, input and output the shape that a
 * driver can declare, with the same bytes. `locates_uniforms`: whether the output will keep the
 * locations of uniforms, for which the new shapes must then have room. */
void gll_reshape_interface(ir_shader *shader, bool locates_uniforms);

#endif
