/* SPIR-V passes pointers, so a parameter that a function assigns arrives as inout. If no caller
 * reads what is copied out, it is a plain one:
 *
 *     float f(inout float x) { x *= x; return x; }  ...  t = a + b; y = f(t);
 * becomes
 *     float f(float x) { x *= x; return x; }        ...  t = a + b; y = f(t);
 */
#include "source/write/code/tidy/steps.h"

typedef struct passing {
    ir_var *parameter;
    const ir_var *argument;
} passing;

typedef struct variable_note {
    const ir_block *assigned_in; /* where it was last assigned as a whole */
    bool is_copied_out;          /* of a parameter: to where it may be read */
} variable_note;

typedef struct call_search {
    tidy_usage *usage;
    variable_note *notes; /* by variable */
    UTIL_ARRAY(passing) unread;
} call_search;

/* Only the call reads it, and each time after it has been assigned afresh. */
static bool is_unread(const call_search *s, const ir_block *block, const ir_value *argument)
{
    if (argument->kind != IR_VAR_REF)
        return false;
    const tidy_variable *variable = tidy_variable_of(s->usage, argument->var);
    return variable->is_temporary && variable->reads == 1 &&
           s->notes[argument->var->id].assigned_in == block;
}

static void note_call(call_search *s, const ir_block *block, const ir_value *call)
{
    for (unsigned i = 0; i < call->count; i++) {
        ir_var *parameter = call->callee->parameters.items[i];
        if (parameter->mode != IR_MODE_INOUT)
            continue;
        if (is_unread(s, block, call->src[i]))
            util_push(s->usage->arena, &s->unread, (passing){parameter, call->src[i]->var});
        else
            s->notes[parameter->id].is_copied_out = true;
    }
}

/* Before folding, a call is all that its statement computes. */
static void search_block(call_search *s, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        const ir_value *value = stmt->count ? stmt->src[stmt->count - 1] : NULL;
        if (value && value->kind == GLSL_CALL && !value->callee->intrinsic)
            note_call(s, block, value);
        if (tidy_assigned(stmt))
            s->notes[tidy_assigned(stmt)->id].assigned_in = block;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            search_block(s, &stmt->blocks[i]);
    }
}

void gll_tidy_parameters(tidy_usage *usage)
{
    if (!usage->has_inout)
        return;
    const ir_shader *shader = usage->b.shader;
    call_search s = {.usage = usage};
    s.notes = UTIL_NEW_ARRAY(usage->arena, variable_note, shader->var_count);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION)
            search_block(&s, &stmt->function->body);
    }
    util_for_each (item, &s.unread) {
        if (s.notes[item->parameter->id].is_copied_out)
            continue;
        item->parameter->mode = IR_MODE_IN;
        tidy_variable_of(usage, item->argument)->writes--;
    }
}
