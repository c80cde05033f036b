/* Fits the operands of lookups and intrinsics to GLSL's overloads. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_RESOURCES_H
#define GLL_SOURCE_WRITE_CODE_TIDY_RESOURCES_H

#include "source/write/code/tidy/nodes.h"

/* Each may edit the node, and gives a value of the type that it had. */
ir_value *gll_tidy_fit_lookup(ir_builder *b, ir_value *lookup);
ir_value *gll_tidy_fit_intrinsic(ir_builder *b, ir_value *call);

#endif
