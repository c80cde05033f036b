/* Removes what cannot run and what has no effect. Statements with effects are live; so are the
 * declaration of and the assignments to each variable that a live statement mentions, the branches
 * and loops around it, and the functions that it calls. Everything else goes, also variables that
 * only feed themselves. The time is linear.
 *
 *     n = 0;  loop { n = n + 1;  if (false) { out = n; }  if (done) break; }
 * becomes
 *     loop { if (done) break; }
 */
#include "glsl/opt/body.h"
#include "glsl/pass.h"
#include "ir/simplify.h"

/* There is one for each statement, in the order of the text. Indices start at 1; 0 is none. */
typedef struct record {
    const ir_stmt *stmt;
    uint32_t parent;       /* the enclosing `if` or loop */
    uint32_t next_waiting; /* for the same variable or function */
    bool is_live;
} record;

typedef struct eliminator {
    ir_shader *shader;
    util_arena *scratch;
    UTIL_ARRAY(record) records;
    UTIL_ARRAY(uint32_t) worklist;

    /* By id, the list of statements that are live as soon as the variable or function is. */
    uint32_t *waiting_for_variable;
    uint32_t *waiting_for_function;

    const ir_function *main; /* null if other shaders may use this one's functions and globals */
    uint32_t next_swept;
    bool progress;
} eliminator;

typedef struct surroundings {
    const ir_function *function;
    uint32_t parent;
    bool is_reachable;
} surroundings;

/* ---- Marking ---- */

static void mark(eliminator *e, uint32_t index)
{
    if (index == 0 || e->records.items[index].is_live)
        return;
    e->records.items[index].is_live = true;
    util_push(e->scratch, &e->worklist, index);
}

static void wait_in(eliminator *e, uint32_t *list, uint32_t index)
{
    e->records.items[index].next_waiting = *list;
    *list = index;
}

static void wake(eliminator *e, uint32_t *list)
{
    for (; *list; *list = e->records.items[*list].next_waiting)
        mark(e, *list);
}

static void wake_variables(eliminator *e, const ir_value *value)
{
    if (value && value->kind == IR_VAR_REF)
        wake(e, &e->waiting_for_variable[value->var->id]);
    for (unsigned i = 0; value && i < value->count; i++)
        wake_variables(e, value->src[i]);
}

static void propagate(eliminator *e)
{
    while (e->worklist.count) {
        record live = e->records.items[util_pop(&e->worklist)];
        mark(e, live.parent);
        for (unsigned i = 0; i < live.stmt->count; i++)
            wake_variables(e, live.stmt->src[i]);
        if (live.stmt->kind == IR_CALL && !live.stmt->function->intrinsic)
            wake(e, &e->waiting_for_function[live.stmt->function->id]);
    }
}

/* ---- Recording ---- */

/* Whether only this shader's own code can see the variable. */
static bool is_private(const ir_var *var)
{
    return var->mode == IR_MODE_AUTO || var->mode == IR_MODE_TEMPORARY || var->mode == IR_MODE_IN ||
           var->mode == IR_MODE_CONST_IN;
}

/* Whether a constant condition rules out this block of the statement. */
static bool is_never_entered(const ir_stmt *stmt, unsigned block)
{
    return stmt->kind == IR_IF && gll_ir_is_splat(stmt->src[0], block != 0);
}

static bool is_jump(const ir_stmt *stmt)
{
    return stmt->kind == IR_BREAK || stmt->kind == IR_CONTINUE || stmt->kind == IR_RETURN ||
           (stmt->kind == IR_DISCARD && stmt->count == 0);
}

/* The statement is live if the function that holds it is. */
static void record_effect(eliminator *e, const ir_function *function, uint32_t index)
{
    if (function && e->main && function != e->main && !function->is_subroutine_type)
        wait_in(e, &e->waiting_for_function[function->id], index);
    else
        mark(e, index);
}

static bool record_block(eliminator *e, const ir_block *block, surroundings around);

/* Returns whether control may go on to the next statement. */
static bool record_statement(eliminator *e, const ir_stmt *stmt, surroundings around)
{
    uint32_t index = e->records.count;
    util_push(e->scratch, &e->records, (record){.stmt = stmt, .parent = around.parent});

    const ir_var *var = stmt->kind == IR_DECLARE  ? stmt->var
                        : stmt->kind == IR_ASSIGN ? ir_root_var(stmt->src[0])
                                                  : NULL;
    if (stmt->kind == IR_FUNCTION) {
        record_effect(e, stmt->function, index);
        record_block(e, &stmt->function->body, (surroundings){stmt->function, 0, true});
    } else if (around.is_reachable || stmt->kind == IR_DECLARE) {
        if (var && is_private(var))
            wait_in(e, &e->waiting_for_variable[var->id], index);
        else if (stmt->kind != IR_IF)
            record_effect(e, around.function, index);
    }

    bool goes_on = stmt->kind != IR_IF && !is_jump(stmt);
    for (unsigned i = 0; i < ir_block_count(stmt); i++) {
        bool is_reachable = around.is_reachable && !is_never_entered(stmt, i);
        goes_on |=
            record_block(e, &stmt->blocks[i], (surroundings){around.function, index, is_reachable});
    }
    return goes_on;
}

/* Returns whether its end can be reached. */
static bool record_block(eliminator *e, const ir_block *block, surroundings around)
{
    ir_for_each_stmt (stmt, block)
        around.is_reachable &= record_statement(e, stmt, around);
    return around.is_reachable;
}

/* ---- Sweeping ---- */

/* An `if` on a constant gives way to the arm that runs. */
static void dissolve_if(eliminator *e, ir_block *block, ir_stmt *stmt)
{
    for (unsigned i = 0; i < ir_block_count(stmt); i++) {
        if (!is_never_entered(stmt, i) || stmt->blocks[i].first)
            continue;
        for (ir_block *taken = &stmt->blocks[!i]; taken->first;) {
            ir_stmt *moved = taken->first;
            gll_ir_unlink(taken, moved);
            gll_ir_link(block, stmt, moved);
        }
        gll_ir_unlink(block, stmt);
        e->progress = true;
    }
}

static void sweep(eliminator *e, ir_block *block)
{
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        bool is_live = e->records.items[e->next_swept++].is_live;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            sweep(e, &stmt->blocks[i]);
        if (stmt->kind == IR_FUNCTION && stmt->function->body.first) {
            sweep(e, &stmt->function->body);
            opt_keep_defined(e->shader, stmt->function);
        }
        if (is_live) {
            dissolve_if(e, block, stmt);
        } else {
            gll_ir_unlink(block, stmt);
            e->progress = true;
        }
    }
}

static bool run(ir_shader *shader)
{
    util_arena *scratch = gll_arena_create(shader->job->scratch);
    eliminator e = {
        .shader = shader,
        .scratch = scratch,
        .waiting_for_variable = UTIL_NEW_ARRAY(scratch, uint32_t, shader->var_count),
        .waiting_for_function = UTIL_NEW_ARRAY(scratch, uint32_t, shader->function_count),
        .main = opt_main_of_whole_program(shader),
        .next_swept = 1,
    };
    util_push(scratch, &e.records, (record){0});
    record_block(&e, &shader->body, (surroundings){.is_reachable = true});
    ir_for_each_stmt (stmt, &shader->body) {
        if (!e.main && stmt->kind == IR_DECLARE && stmt->var->mode == IR_MODE_AUTO)
            wake(&e, &e.waiting_for_variable[stmt->var->id]);
    }
    propagate(&e);
    sweep(&e, &shader->body);
    gll_arena_destroy(scratch);
    return e.progress;
}

const lower_pass gll_pass_dce = {
    .name = "dce",
    .summary = "dead code",
    .accuracy = GLL_TIDYING,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
