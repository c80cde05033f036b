/* Writes a tree as SPIR-V. */
#ifndef GLL_SPIRV_WRITE_WRITE_H
#define GLL_SPIRV_WRITE_WRITE_H

#include "ir/ir.h"
#include "util/text.h"

/* For the options' `target_env`. The shader is a working copy, which this may change. */
void gll_spirv_write(ir_shader *shader, const gll_options *options, util_text *out);

#endif
