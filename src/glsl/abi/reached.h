/* The first of the ABI passes, which `sample` also needs when it runs alone. */
#ifndef GLL_GLSL_ABI_REACHED_H
#define GLL_GLSL_ABI_REACHED_H

#include "ir/ir.h"

/* Drops the functions that main does not reach. If a texture, an image or a counter is passed to
 * one of the others, it inlines them: such a thing has an address only once its uniform is known.
 */
void gll_abi_keep_reached(ir_shader *shader);

#endif
