/* The reference interpreter. It walks the tree for a batch of invocations in lockstep, so the cost
 * of the walk is shared, and a barrier costs nothing when the batch is a work group. */
#ifndef GLL_IR_INTERPRET_H
#define GLL_IR_INTERPRET_H

#include "ir/interface.h"

typedef struct ir_interpreter ir_interpreter;

/* The result is in the shader's arena. Neither argument may change any more. */
const ir_interpreter *gll_ir_prepare_interpreter(const ir_shader *shader,
                                                 const ir_interface *interface);

/* Changes only the launch's buffers and the job's scratch, so threads may share an interpreter. */
void gll_ir_interpret(gll_job *job, const ir_interpreter *interpreter, const ir_launch *launch);

#endif
