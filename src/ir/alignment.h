/* Holds the offsets and strides that an input states to what memory can do. */
#ifndef GLL_IR_ALIGNMENT_H
#define GLL_IR_ALIGNMENT_H

#include "ir/ir.h"

/* Fails unless each part of a type lies at a multiple of its scalars' size. For 64-bit scalars,
 * 4 bytes will do. */
void gll_ir_require_aligned(gll_job *job, const ir_type *type, gll_location at);

#endif
