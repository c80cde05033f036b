/* An invocation writes only its own vertex of a patch, and GLSL wants that said in so many words:
 *
 *     uint i = uint(gl_InvocationID);  normal[i] = n;    becomes    normal[gl_InvocationID] = n;
 */
#include "source/write/patches.h"

#include "ir/iterate.h"
#include "source/write/built_ins.h"
#include "source/write/require.h"

/* What all assignments to a variable have stored. */
typedef struct stored {
    ir_var *invocation; /* gl_InvocationID, if one has stored that */
    bool anything_else;
} stored;

typedef struct indexer {
    glsl_writer *w;
    stored *by_id;
} indexer;

/* The variable that the value is, whatever its sign; or null. */
static ir_var *variable_in(const ir_value *value)
{
    while ((ir_is_op(value, IR_convert) || ir_is_op(value, IR_bitcast)) &&
           ir_is_integer(value->type->base))
        value = value->src[0];
    return value->kind == IR_VAR_REF ? value->var : NULL;
}

static ir_var *as_invocation(const ir_value *value)
{
    ir_var *var = variable_in(value);
    return var && ir_built_in_of(var) == GLL_BUILT_IN_InvocationID ? var : NULL;
}

static ir_var *find_invocation(const indexer *x, const ir_value *index)
{
    const ir_var *var = variable_in(index);
    stored known = var ? x->by_id[var->id] : (stored){0};
    return known.invocation && !known.anything_else ? known.invocation : as_invocation(index);
}

static void note_stores(ir_iter *it, ir_stmt *stmt)
{
    indexer *x = it->context;
    if (stmt->kind == IR_FUNCTION) {
        util_for_each (parameter, &stmt->function->parameters)
            x->by_id[(*parameter)->id].anything_else = true;
    }
    if (stmt->kind == IR_DECLARE && ir_var_extras(stmt->var)->initializer)
        x->by_id[stmt->var->id].anything_else = true;
    for (unsigned i = 0; i < stmt->count; i++) {
        const ir_var *root =
            stmt->src[i] && gll_ir_is_place(stmt, i) ? ir_root_var(stmt->src[i]) : NULL;
        if (!root)
            continue;
        stored *known = &x->by_id[root->id];
        known->invocation = stmt->kind == IR_ASSIGN ? as_invocation(stmt->src[1]) : NULL;
        known->anything_else |= !known->invocation || !ir_is_private(root);
    }
}

static void index_places(ir_iter *it, ir_stmt *stmt)
{
    const indexer *x = it->context;
    for (unsigned i = 0; i < stmt->count; i++) {
        ir_value *place = stmt->src[i];
        const ir_var *root = place && gll_ir_is_place(stmt, i) ? ir_root_var(place) : NULL;
        if (!root || root->mode != IR_MODE_OUTPUT || !gll_ir_is_per_vertex(x->w->shader, root))
            continue;
        while (place->count && place->src[0]->count)
            place = place->src[0];
        ir_var *invocation = place->count ? find_invocation(x, place->src[1]) : NULL;
        if (!invocation) {
            x->w->subject = root->name;
            gll_glsl_lacks(x->w, stmt->at,
                           "way to write a vertex but by the index gl_InvocationID");
        }
        place->src[1] = gll_ir_load(&it->builder, invocation);
    }
}

void gll_glsl_index_own_vertex(glsl_writer *w)
{
    if (w->shader->stage != GLL_STAGE_TESS_CONTROL)
        return;
    indexer x = {w, UTIL_NEW_ARRAY(w->arena, stored, w->shader->var_count)};
    gll_ir_iterate(w->shader, &(ir_visitor){.stmt = note_stores, .context = &x});
    gll_ir_iterate(w->shader, &(ir_visitor){.stmt = index_places, .context = &x});
}
