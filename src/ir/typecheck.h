/* The type rules, which the builder applies to each new node and the validator to all. */
#ifndef GLL_IR_TYPECHECK_H
#define GLL_IR_TYPECHECK_H

#include "ir/build.h"

/* The type of a node, given its operands'. Fails if it is ill-typed, or states another type. */
const ir_type *gll_ir_check_value(gll_job *job, const ir_value *value);
const ir_type *gll_ir_check_expression(gll_job *job, const ir_value *expression);

void gll_ir_check_variable(gll_job *job, const ir_var *var);

/* Checks what a statement says by itself, without its blocks and its surroundings. */
void gll_ir_check_stmt(gll_job *job, const ir_stmt *stmt);

/* The part of that for a call to an intrinsic, once the number of its arguments is right. */
void gll_ir_check_intrinsic(gll_job *job, const ir_stmt *call);

/* Whether a call's arguments fit a function's parameters. */
bool gll_ir_arguments_fit(const ir_function *function, unsigned count, ir_value *const *arguments);

/* The operand's and the result's type of an IR_SIG_FIXED operation. */
const ir_type *gll_ir_fixed_operand_type(ir_op op);
const ir_type *gll_ir_fixed_result_type(ir_op op);

static inline bool ir_is_unknown(const ir_value *value)
{
    return value->type->base == IR_UNKNOWN;
}

/* Whether an operand has the scalar type that the expression works on. */
bool gll_ir_is_principal(const ir_value *expr, unsigned index);

/* Gives a type to each operand of unknown type, from what the expression's other types imply, so
 * that it can be lowered. Fails, naming the member, where they do not tell enough. */
void gll_ir_settle_operands(ir_builder *b, ir_value *expression);

#endif
