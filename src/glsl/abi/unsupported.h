/* What no target runs. Each check fails with the name of what it finds, or returns. */
#ifndef GLL_GLSL_ABI_UNSUPPORTED_H
#define GLL_GLSL_ABI_UNSUPPORTED_H

#include "ir/ir.h"

/* Whether a variable has a layout in bytes; only a buffer may end in an unsized array. */
bool gll_abi_has_layout(const ir_var *var);

/* For a variable that is used at `at`. */
void gll_abi_check_variable(gll_job *job, const ir_var *var, gll_location at);

/* For a lookup, an IR_OP_CONTEXT operation, or a value that is used whole but is not concrete. */
void gll_abi_check_value(gll_job *job, const ir_value *value);

void gll_abi_check_call(gll_job *job, const ir_stmt *call);

#define ABI_REFUSE(job, at, ...) gll_fail(job, GLL_ERROR_UNSUPPORTED, at, "cannot run " __VA_ARGS__)

#endif
