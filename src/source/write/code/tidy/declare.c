/* Declares each local in the narrowest block that holds all its uses, just before the first:
 *
 *     if (c) { x = 1; y = x; } f(y);     becomes     int y; if (c) { int x = 1; y = x; } f(y);
 *
 * A declaration moves into a loop only if the first use there assigns the whole variable, since
 * otherwise a value may be carried from one iteration to the next.
 */
#include "source/write/code/tidy/steps.h"

typedef struct scope {
    struct scope *parent;
    ir_stmt *owner;   /* in the parent */
    ir_block *block;  /* null for the head of a `for` */
    ir_stmt *current; /* null once the scope has been left */
    unsigned loop_depth;
} scope;

typedef struct extent {
    scope *scope;           /* that holds all uses so far; null before the first */
    ir_stmt *first;         /* the statement of that scope which has the first use */
    bool is_assigned_first; /* by that very statement */
} extent;

typedef struct declarer {
    tidy_usage *usage;
    extent *extents; /* by variable */
    UTIL_ARRAY(ir_var *) locals;
    scope *scope;
    bool has_returned;
} declarer;

static void widen(extent *e)
{
    *e = (extent){e->scope->parent, e->scope->owner, false};
}

static void note_use(declarer *d, ir_var *var, bool assigns)
{
    extent *e = &d->extents[var->id];
    if (e->scope) {
        while (!e->scope->current)
            widen(e);
    } else if (tidy_variable_of(d->usage, var)->is_local) {
        *e = (extent){d->scope, d->scope->current, assigns};
        if (var->mode <= IR_MODE_TEMPORARY)
            util_push(d->usage->arena, &d->locals, var);
        /* SPIR-V does not tell out from inout. */
        if (var->mode == IR_MODE_INOUT && assigns && !d->scope->parent && !d->has_returned)
            var->mode = IR_MODE_OUT;
    }
}

static void visit_operands(declarer *d, const ir_value *value);

static inline void visit_value(declarer *d, const ir_value *value)
{
    if (value->kind == IR_VAR_REF)
        note_use(d, value->var, false);
    else if (value->count)
        visit_operands(d, value);
}

static void visit_operands(declarer *d, const ir_value *value)
{
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            visit_value(d, value->src[i]);
    }
}

static void visit_values(declarer *d, const ir_stmt *stmt, bool may_declare)
{
    ir_var *assigned = tidy_assigned(stmt);
    for (unsigned i = assigned != NULL; i < stmt->count; i++)
        visit_value(d, stmt->src[i]);
    if (assigned)
        note_use(d, assigned, may_declare);
}

static void enter(declarer *d, ir_block *block, bool is_loop)
{
    scope *outer = d->scope;
    d->scope = UTIL_NEW(d->usage->arena, scope);
    *d->scope = (scope){outer, outer ? outer->current : NULL, block, NULL,
                        (outer ? outer->loop_depth : 0) + is_loop};
}

static void leave(declarer *d)
{
    d->scope->current = NULL;
    d->scope = d->scope->parent;
}

static void visit_block(declarer *d, ir_block *block, bool is_loop);

static void visit_for(declarer *d, const ir_stmt *loop)
{
    enter(d, NULL, false);
    d->scope->current = loop->blocks[GLSL_FOR_START].first;
    visit_values(d, d->scope->current, true);
    visit_values(d, loop, false);
    visit_block(d, &loop->blocks[GLSL_BODY], true);
    visit_values(d, loop->blocks[GLSL_FOR_STEP].first, false);
    leave(d);
}

static void visit_block(declarer *d, ir_block *block, bool is_loop)
{
    enter(d, block, is_loop);
    ir_for_each_stmt (stmt, block) {
        d->scope->current = stmt;
        if (stmt->kind == GLSL_FOR) {
            visit_for(d, stmt);
            continue;
        }
        visit_values(d, stmt, true);
        d->has_returned |= stmt->kind == IR_RETURN;
        unsigned count =
            stmt->kind == GLSL_WHILE || stmt->kind == GLSL_DO ? 1 : ir_block_count(stmt);
        for (unsigned i = 0; i < count; i++)
            visit_block(d, &stmt->blocks[i], stmt->kind != IR_IF);
    }
    leave(d);
}

static void declare(declarer *d, ir_var *var)
{
    extent *e = &d->extents[var->id];
    if (e->is_assigned_first) {
        e->first->kind = GLSL_DEFINE;
        return;
    }
    while (!e->scope->block || e->scope->loop_depth > tidy_variable_of(d->usage, var)->loop_depth)
        widen(e);
    d->usage->b.at = var->at;
    gll_ir_link(e->scope->block, e->first, gll_ir_declare(&d->usage->b, var));
}

void gll_tidy_declare(tidy_usage *usage)
{
    const ir_shader *shader = usage->b.shader;
    declarer d = {.usage = usage};
    d.extents = UTIL_NEW_ARRAY(usage->arena, extent, shader->var_count);
    ir_for_each_stmt (stmt, &shader->body) {
        d.has_returned = false;
        if (stmt->kind == IR_FUNCTION)
            visit_block(&d, &stmt->function->body, false);
    }
    util_for_each (var, &d.locals)
        declare(&d, *var);
}
