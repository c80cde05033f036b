/* Making variables, functions and statements. */
#include "ir/typecheck.h"

ir_var *gll_ir_variable(ir_builder *b, const char *name, const ir_type *type, ir_mode mode)
{
    ir_var *var = UTIL_NEW(b->shader->arena, ir_var);
    var->name = name;
    var->type = type;
    var->mode = (uint8_t)mode;
    var->at = b->at;
    var->id = b->shader->var_count++;
    b->shader->scalar_types |= type->contains;
    return var;
}

ir_var *gll_ir_built_in_variable(ir_builder *b, gll_built_in built_in, const ir_type *type,
                                 ir_mode mode)
{
    ir_var *var = gll_ir_variable(b, gll_ir_built_ins[built_in].name, type, mode);
    gll_ir_edit_extras(b->shader, var)->built_in = built_in;
    return var;
}

ir_var *gll_ir_temporary(ir_builder *b, const char *name, const ir_type *type)
{
    ir_var *var = gll_ir_variable(b, name, type, IR_MODE_TEMPORARY);
    var->numbered = true;
    var->awaits_declaration = true;
    return var;
}

ir_function *gll_ir_function(ir_builder *b, const char *name, const ir_type *result_type)
{
    ir_function *function = UTIL_NEW(b->shader->arena, ir_function);
    function->name = name;
    function->result_type = result_type;
    function->at = b->at;
    function->id = b->shader->function_count++;
    b->shader->scalar_types |= result_type->contains;
    return function;
}

void gll_ir_attach_parameter(ir_builder *b, ir_function *function, ir_var *parameter)
{
    if (function->parameters.count == IR_MAX_ARGUMENTS)
        gll_fail(b->shader->job, GLL_ERROR_LIMIT, b->at, "'%s' has more than %d parameters",
                 function->name, IR_MAX_ARGUMENTS);
    gll_ir_check_variable(b->shader->job, parameter);
    util_push(b->shader->arena, &function->parameters, parameter);
}

ir_var *gll_ir_add_parameter(ir_builder *b, ir_function *function, const char *name,
                             const ir_type *type, ir_mode mode)
{
    ir_var *parameter = gll_ir_variable(b, name, type, mode);
    gll_ir_attach_parameter(b, function, parameter);
    return parameter;
}

ir_function *gll_ir_intrinsic(ir_builder *b, ir_intrinsic intrinsic)
{
    ir_function *function =
        gll_ir_function(b, gll_ir_intrinsics[intrinsic].name, &gll_ir_void_type);
    function->intrinsic = intrinsic;
    return function;
}

ir_stmt *gll_ir_unchecked_stmt(ir_builder *b, ir_stmt_kind kind, unsigned count)
{
    ir_stmt *stmt = util_allocate(b->shader->arena, sizeof *stmt + count * sizeof(ir_value *));
    stmt->kind = (uint8_t)kind;
    stmt->count = (uint8_t)count;
    stmt->at = b->at;
    if (ir_block_count(stmt))
        stmt->blocks = UTIL_NEW_ARRAY(b->shader->arena, ir_block, ir_block_count(stmt));
    return stmt;
}

static ir_stmt *checked(ir_builder *b, ir_stmt *stmt)
{
    gll_ir_check_stmt(b->shader->job, stmt);
    return stmt;
}

ir_stmt *gll_ir_declare(ir_builder *b, ir_var *var)
{
    ir_stmt *stmt = gll_ir_unchecked_stmt(b, IR_DECLARE, 0);
    stmt->var = var;
    var->awaits_declaration = false;
    return checked(b, stmt);
}

ir_stmt *gll_ir_define(ir_builder *b, ir_function *function)
{
    ir_stmt *stmt = gll_ir_unchecked_stmt(b, IR_FUNCTION, 0);
    stmt->function = function;
    return stmt;
}

ir_stmt *gll_ir_assign_masked(ir_builder *b, ir_value *target, unsigned mask, ir_value *value)
{
    ir_stmt *stmt = gll_ir_unchecked_stmt(b, IR_ASSIGN, 2);
    stmt->src[0] = target;
    stmt->src[1] = value;
    stmt->mask = (uint8_t)mask;
    return checked(b, stmt);
}

ir_stmt *gll_ir_assign(ir_builder *b, ir_value *target, ir_value *value)
{
    const ir_type *type = ir_is_unknown(target) ? value->type : target->type;
    unsigned mask = ir_is_matrix(type) ? 0 : (unsigned)util_low_mask(type->rows);
    return gll_ir_assign_masked(b, target, mask, value);
}

ir_stmt *gll_ir_call(ir_builder *b, ir_function *function, ir_value *result, unsigned count,
                     ir_value *const *arguments)
{
    if (count > IR_MAX_ARGUMENTS)
        gll_fail(b->shader->job, GLL_ERROR_LIMIT, b->at, "a call has more than %d arguments",
                 IR_MAX_ARGUMENTS);
    ir_stmt *stmt = gll_ir_unchecked_stmt(b, IR_CALL, count + 1);
    stmt->function = function;
    stmt->src[0] = result;
    for (unsigned i = 0; i < count; i++)
        stmt->src[i + 1] = arguments[i];
    return checked(b, stmt);
}

ir_stmt *gll_ir_statement(ir_builder *b, ir_stmt_kind kind, ir_value *operand)
{
    ir_stmt *stmt = gll_ir_unchecked_stmt(b, kind, operand != NULL);
    if (operand)
        stmt->src[0] = operand;
    return checked(b, stmt);
}
