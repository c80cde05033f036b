/* GLSL lets no output and no shared variable have an initialiser, so they are assigned instead:
 *
 *     shared uint count = 1u;    becomes    shared uint count;  count = 1u;
 *     void main() { A }                     void main() { barrier(); A }
 *
 * All invocations store to a shared variable, which does no harm, as they store the same.
 */
#include "ir/arithmetic.h"
#include "source/prepare/passes.h"

/* Of an output for each vertex, an invocation may write only its own. */
static void refuse_per_vertex(const ir_shader *shader, const ir_var *var)
{
    if (ir_is_per_vertex(shader, var))
        gll_fail(shader->job, GLL_ERROR_UNSUPPORTED, var->at,
                 "'%s': GLSL has no initialisers for the outputs of a patch's vertices", var->name);
}

void gll_prepare_initializers(ir_shader *shader)
{
    ir_builder b = {.shader = shader};
    bool needs_barrier = false;
    ir_for_each_stmt (stmt, &shader->body) {
        ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
        if (!var || !ir_var_extras(var)->initializer ||
            (var->mode != IR_MODE_OUTPUT && var->mode != IR_MODE_SHARED))
            continue;
        refuse_per_vertex(shader, var);
        b.at = var->at;
        gll_ir_link(&shader->body, stmt->next, ir_assign(&b, var, var->extra->initializer));
        var->extra->initializer = NULL;
        needs_barrier |= var->mode == IR_MODE_SHARED || shader->stage == GLL_STAGE_TESS_CONTROL;
    }
    ir_function *entry = needs_barrier ? gll_ir_find_main(shader) : NULL;
    if (entry)
        gll_ir_link(&entry->body, entry->body.first, gll_ir_statement(&b, IR_BARRIER, NULL));
}
