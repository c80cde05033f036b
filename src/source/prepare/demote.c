/* A demoted invocation goes on for its neighbours' derivatives, which one that discards need not.
 * The targets have no memory that it could write to meanwhile, so it may as well discard last:
 *
 *     void main() { if (c) demote; A }    becomes    void main() { if (c) demoted = true; A
 *                                                                  if (demoted) discard; }
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "source/prepare/passes.h"

static void raise_flag(ir_iter *it, ir_stmt *stmt)
{
    ir_var **flag = it->context;
    ir_builder *b = &it->builder;
    if (stmt->kind != IR_DEMOTE)
        return;
    if (!*flag)
        *flag = gll_ir_variable(b, "demoted", ir_scalar_type(IR_BOOL), IR_MODE_AUTO);
    gll_ir_insert_before(it, ir_assign(b, *flag, ir_bool(b, true)));
    gll_ir_remove(it);
}

static ir_stmt *discard_if(ir_builder *b, ir_var *flag)
{
    return gll_ir_statement(b, IR_DISCARD, ir_load(b, flag));
}

static void discard_at_return(ir_iter *it, ir_stmt *stmt)
{
    if (stmt->kind == IR_RETURN)
        gll_ir_insert_before(it, discard_if(&it->builder, it->context));
}

void gll_prepare_demote(ir_shader *shader, const glsl_language *language)
{
    if (!language->is_target || shader->stage != GLL_STAGE_FRAGMENT)
        return;
    ir_var *flag = NULL;
    gll_ir_iterate(shader, &(ir_visitor){.stmt = raise_flag, .context = &flag});
    if (!flag)
        return;
    ir_builder b = {.shader = shader, .at = flag->at};
    gll_ir_edit_extras(shader, flag)->initializer = ir_bool(&b, false);
    gll_ir_link(&shader->body, shader->body.first, gll_ir_declare(&b, flag));

    ir_function *entry = gll_ir_find_main(shader);
    if (!entry)
        return;
    gll_ir_iterate_function(shader, entry, &(ir_visitor){NULL, discard_at_return, flag});
    if (!entry->body.last || entry->body.last->kind != IR_RETURN)
        gll_ir_link(&entry->body, NULL, discard_if(&b, flag));
}
