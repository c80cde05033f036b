/* Holds the offsets and strides that an input states to what memory can do. */
#ifndef GLL_IR_ALIGNMENT_H
#define GLL_IR_ALIGNMENT_H

#include "ir/ir.h"

/* Gives a new array or struct back, or fails unless each of its parts lies at a multiple of its
 * scalars' size. For 64-bit scalars, 4 bytes will do. */
const ir_type *gll_ir_require_aligned(const ir_type *type, gll_location at);

#endif
