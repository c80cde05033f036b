/* Removes what a shader declares but never uses, without the passes that are under test. */
#include "generator.h"

#include "ir/iterate.h"

typedef struct uses {
    uint32_t *of_variables;
    uint32_t *of_functions;
} uses;

static void count_variable(ir_iter *it, ir_value *value)
{
    const uses *counts = it->context;
    if (value->kind == IR_VAR_REF)
        counts->of_variables[value->var->id]++;
}

static void count_call(ir_iter *it, ir_stmt *stmt)
{
    const uses *counts = it->context;
    if (stmt->kind == IR_CALL)
        counts->of_functions[stmt->function->id]++;
}

static bool only_sets(const ir_stmt *stmt, const ir_var *var)
{
    return stmt && stmt->kind == IR_ASSIGN && ir_root_var(stmt->src[0]) == var &&
           ir_is_constant(stmt->src[1]) && var->mode == IR_MODE_AUTO;
}

static void prune_variables(ir_block *block, const uses *counts)
{
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_FUNCTION)
            prune_variables(&stmt->function->body, counts);
        if (stmt->kind != IR_DECLARE)
            continue;
        uint32_t count = counts->of_variables[stmt->var->id];
        if (count == 1 && only_sets(next, stmt->var)) {
            next = next->next;
            gll_ir_unlink(block, stmt->next);
            count = 0;
        }
        if (count == 0)
            gll_ir_unlink(block, stmt);
    }
}

/* Functions call only earlier ones, and main is the last. */
void prune_shader(ir_shader *shader)
{
    uses counts = {UTIL_NEW_ARRAY(shader->arena, uint32_t, shader->var_count),
                   UTIL_NEW_ARRAY(shader->arena, uint32_t, shader->function_count)};
    const ir_visitor counter = {count_variable, count_call, &counts};
    for (ir_stmt *stmt = shader->body.last, *previous; stmt->kind == IR_FUNCTION; stmt = previous) {
        previous = stmt->previous;
        if (stmt->next && counts.of_functions[stmt->function->id] == 0)
            gll_ir_unlink(&shader->body, stmt);
        else
            gll_ir_iterate_function(shader, stmt->function, &counter);
    }
    prune_variables(&shader->body, &counts);
}
