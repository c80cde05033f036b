/* Walks the code that main reaches. */
#include "source/write/reach.h"

typedef struct walker {
    util_arena *arena;
    glsl_reach found;
    bool *is_reached; /* by the function's id */
} walker;

static void note_variable(walker *w, const ir_var *var, const ir_value *user)
{
    abi_use *use = &w->found.usage.uses[var->id];
    use->is_used = true;
    use->is_used_beyond_x |= !user || user->kind != IR_SWIZZLE || user->swizzle != 0;
    w->found.is_indexed_freely[var->id] |=
        !user || user->kind != IR_ARRAY_REF || !ir_is_constant(user->src[1]);
    w->found.is_read_in_place[var->id] |=
        !user || user->kind != IR_ARRAY_REF || ir_is_constant(user->src[1]);
}

static void note_member(walker *w, const ir_value *member)
{
    const ir_type *block = member->src[0]->type;
    const ir_var *root = block->is_block ? ir_root_var(member) : NULL;
    if (!root)
        return;
    gll_built_in built_in = block->members[member->member].built_in;
    glsl_member_use *use = &w->found.members[built_in][root->mode == IR_MODE_OUTPUT];
    if (!use->is_used)
        *use = (glsl_member_use){.is_used = true, .at = member->at};
}

static void visit_node(walker *w, const ir_value *value);

static inline void visit_value(walker *w, const ir_value *value, const ir_value *user)
{
    if (value->type->depth && (!user || user->kind == IR_EXPRESSION)) {
        w->found.moves_aggregates = true;
        w->found.compares_aggregates |= user != NULL;
    }
    if (value->kind == IR_VAR_REF)
        note_variable(w, value->var, user);
    else if (value->count)
        visit_node(w, value);
}

static void visit_node(walker *w, const ir_value *value)
{
    if (value->kind == IR_RECORD_REF)
        note_member(w, value);
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            visit_value(w, value->src[i], value);
    }
}

static void visit_function(walker *w, ir_function *function);

static void visit_block(walker *w, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        for (unsigned i = 0; i < stmt->count; i++) {
            if (!stmt->src[i])
                continue;
            visit_value(w, stmt->src[i], NULL);
            const ir_var *root = gll_ir_is_place(stmt, i) ? ir_root_var(stmt->src[i]) : NULL;
            if (root)
                w->found.usage.uses[root->id].is_written = true;
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            visit_block(w, &stmt->blocks[i]);
        if (stmt->kind == IR_CALL && !stmt->function->intrinsic)
            visit_function(w, stmt->function);
        w->found.usage.has_barrier |= stmt->kind == IR_BARRIER;
    }
}

/* Calls count towards the limit on nesting, so this recursion is bounded. */
static void visit_function(walker *w, ir_function *function)
{
    if (w->is_reached[function->id])
        return;
    w->is_reached[function->id] = true;
    visit_block(w, &function->body);
    util_push(w->arena, &w->found.functions, function);
}

glsl_reach gll_glsl_find_reach(util_arena *arena, const ir_shader *shader)
{
    walker w = {arena, .is_reached = UTIL_NEW_ARRAY(arena, bool, shader->function_count)};
    w.found.usage.count = shader->var_count;
    w.found.usage.uses = UTIL_NEW_ARRAY(arena, abi_use, shader->var_count);
    w.found.is_indexed_freely = UTIL_NEW_ARRAY(arena, bool, shader->var_count);
    w.found.is_read_in_place = UTIL_NEW_ARRAY(arena, bool, shader->var_count);
    visit_block(&w, &shader->body);

    ir_function *main = gll_ir_find_main(shader);
    if (main)
        visit_function(&w, main);
    for (const ir_stmt *stmt = shader->body.first; stmt && !main; stmt = stmt->next) {
        if (stmt->kind == IR_FUNCTION && stmt->function->body.first)
            visit_function(&w, stmt->function);
    }
    return w.found;
}
