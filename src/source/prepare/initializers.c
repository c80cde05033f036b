/* GLSL lets no output and no shared variable have an initialiser, so they are assigned instead:
 *
 *     shared uint count = 1u;    becomes    shared uint count;  count = 1u;
 *     void main() { A }                     void main() { barrier(); A }
 *
 * All invocations store to a shared variable, which does no harm, as they store the same.
 * A global is assigned too if it holds a float that has no literal, since not every compiler takes
 * a bit cast for a constant.
 */
#include "ir/arithmetic.h"
#include "source/prepare/passes.h"
#include "util/number.h"

#include <math.h>

typedef struct literal_search {
    const uint64_t *next;
    bool lacks_one;
} literal_search;

static void check_literal(void *context, ir_base base, uint32_t offset)
{
    (void)offset;
    literal_search *search = context;
    uint64_t bits = *search->next++;
    if (!ir_is_float(base))
        return;
    double value = util_float_value(bits, ir_bit_width(base));
    search->lacks_one |=
        value != 0 && !(base == IR_FLOAT ? isnormal((float)value) : isnormal(value));
}

static bool must_be_assigned(const ir_var *var, const ir_value *initializer)
{
    literal_search search = {initializer->bits, false};
    if (ir_is_private(var))
        gll_ir_place_scalars((ir_place){.type = var->type}, check_literal, &search);
    return search.lacks_one || var->mode == IR_MODE_OUTPUT || var->mode == IR_MODE_SHARED;
}

/* Of an output for each vertex, an invocation may write only its own. */
static void refuse_per_vertex(const ir_shader *shader, const ir_var *var)
{
    if (gll_ir_is_per_vertex(shader, var))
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
            !must_be_assigned(var, var->extra->initializer))
            continue;
        refuse_per_vertex(shader, var);
        b.at = var->at;
        gll_ir_link(&shader->body, stmt->next, ir_assign(&b, var, var->extra->initializer));
        var->extra->initializer = NULL;
        needs_barrier |= var->mode == IR_MODE_SHARED ||
                         (var->mode == IR_MODE_OUTPUT && shader->stage == GLL_STAGE_TESS_CONTROL);
    }
    ir_function *entry = needs_barrier ? gll_ir_find_main(shader) : NULL;
    if (entry)
        gll_ir_link(&entry->body, entry->body.first, gll_ir_statement(&b, IR_BARRIER, NULL));
}
