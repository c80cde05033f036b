/* Writes functions of the tree as SPIR-V: those of a whole shader, or the patcher's recipes. */
#ifndef GLL_SPIRV_WRITE_EXPORT_H
#define GLL_SPIRV_WRITE_EXPORT_H

#include "spirv/write/emit.h"

typedef struct spirv_exporter spirv_exporter;

/* For recipes, which have no globals and no effects, and whose arithmetic is exact as written.
 * `b` is of the shader that holds them. */
spirv_exporter *gll_export_start(spirv_emitter *out, ir_builder *b);

uint32_t gll_export_function_id(spirv_exporter *to, ir_function *function);

/* Writes each function that has an id, and all that those call. */
void gll_export_functions(spirv_exporter *to);

#endif
