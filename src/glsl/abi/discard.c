/* Turns `discard` into an output and returns, so that targets know no jump out of a call.
 *
 * helpers.c has left only those after which no other lane needs the invocation. Then nothing can
 * tell a helper from an invocation that has ended, so `demote` is the same.
 */
#include "glsl/discard.h"

#include "glsl/abi/passes.h"

ir_function *gll_abi_gather_top_level(ir_builder *b)
{
    ir_block *top_level = &b->shader->body;
    ir_function *function = gll_ir_function(b, "invocation", &gll_ir_void_type);
    for (ir_stmt *stmt = top_level->first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_DECLARE || stmt->kind == IR_FUNCTION)
            continue;
        gll_ir_unlink(top_level, stmt);
        gll_ir_link(&function->body, NULL, stmt);
    }
    gll_ir_link(top_level, NULL, gll_ir_define(b, function));
    return function;
}

void gll_abi_lower_discards(ir_shader *shader, abi_usage *usage)
{
    if (!usage->discards)
        return;
    ir_builder b = {.shader = shader};

    /* The initialisers of globals may discard too, and need a function to return from. */
    ir_function *invocation = gll_abi_gather_top_level(&b);
    gll_ir_link(&shader->body, NULL, gll_ir_call(&b, invocation, NULL, 0, NULL));
    ir_var *flag = gll_ir_variable(&b, "discarded", ir_scalar_type(IR_BOOL), IR_MODE_OUTPUT);
    gll_ir_link(&shader->body, NULL, gll_ir_declare(&b, flag));
    usage->discarded = flag;
    gll_return_on_discard(shader, flag, DISCARD_AND_DEMOTE);
}
