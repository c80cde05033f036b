/* Takes out of a tree what SPIR-V has no form for. */
#ifndef GLL_SPIRV_WRITE_PREPARE_H
#define GLL_SPIRV_WRITE_PREPARE_H

#include "ir/ir.h"

/* Afterwards the shader has only declarations and functions at its top level. Returns
 * its main. */
ir_function *gll_spirv_prepare(ir_shader *shader);

#endif
