/* Declares what the host and the other stages see. */
#ifndef GLL_SOURCE_WRITE_INTERFACE_H
#define GLL_SOURCE_WRITE_INTERFACE_H

#include "source/write/reach.h"
#include "source/write/writer.h"

/* Names and writes the uniforms, buffers, inputs and outputs, in their order. It comes before all
 * else that takes a name or spells a type, since these names may not change. */
void gll_glsl_put_interface(glsl_writer *w, const glsl_reach *reach);

#endif
