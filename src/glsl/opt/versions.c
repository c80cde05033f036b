/* A survey lists every write by its time. The walk then knows each variable's last write and its
 * next one. If the next lies in a loop that the walk is in, an earlier trip may have made it, and
 * so the variable counts as changed at the top of that loop:
 *
 *     1  x = a;  y = b;
 *     2  loop {
 *     3      f(x, y);            x has the version 1, and y the version 2
 *     4      y = c;
 *     5      f(x, y);            x has 1, and y 4
 *        }
 *
 * Nothing is merged where ways join, so the time is linear. In return, a write in one arm of an
 * `if` also counts in the other.
 */
#include "glsl/opt/versions.h"

#include "glsl/opt/body.h"
#include "ir/simplify.h"

/* Indices of writes start at 1; 0 is none. */
typedef struct history {
    uint32_t last_time;
    uint32_t next_write;
    uint32_t final_write;
    const ir_function *writer; /* the last function that the survey found to write it */
    bool has_several_writers;
    bool is_global;
} history;

typedef struct write {
    history *target;
    uint32_t time;
    uint32_t next; /* to the same target */
} write;

typedef struct span {
    uint32_t start, end;
} span;

struct opt_walk {
    util_arena *scratch;
    opt_visit_fn *visit;
    void *context;
    bool is_whole_program;

    history *variables; /* by id */
    history memory;     /* any two buffers may overlap, so they share one */
    history calls;      /* and whatever else may change globals without naming them */
    UTIL_ARRAY(write) writes;
    UTIL_ARRAY(uint32_t) ends; /* by time: that of the last statement inside */

    const ir_function *function;
    opt_moment now;
    uint32_t next_write;
    UTIL_ARRAY(span) loops;   /* around the statement in hand, outermost first */
    UTIL_ARRAY(bool) is_open; /* by block */
};

/* A uniform that is no block and no image keeps its value, and so does a push constant. */
static bool lies_in_memory(const ir_var *var)
{
    if (var->mode == IR_MODE_UNIFORM)
        return !ir_is_numeric(ir_without_arrays(var->type)) &&
               !(var->qualifiers & IR_PUSH_CONSTANT);
    return ir_is_memory(var) || var->mode == IR_MODE_TASK_PAYLOAD;
}

static bool declares_global(const opt_walk *w, const ir_stmt *stmt)
{
    return stmt->kind == IR_DECLARE && w->variables[stmt->var->id].is_global;
}

/* ---- The survey ---- */

static void note_write(opt_walk *w, history *target)
{
    target->has_several_writers |= target->final_write && target->writer != w->function;
    target->writer = w->function;

    uint32_t index = w->writes.count;
    util_push(w->scratch, &w->writes, (write){.target = target, .time = w->ends.count - 1});
    *(target->final_write ? &w->writes.items[target->final_write].next : &target->next_write) =
        index;
    target->final_write = index;
}

/* A barrier shows what others wrote to a patch's outputs, and a vertex takes its outputs along. */
static bool may_change_globals(const ir_stmt *stmt)
{
    if (stmt->kind == IR_CALL)
        return !stmt->function->intrinsic || stmt->function->intrinsic == IR_INTRINSIC_other;
    return stmt->kind == IR_BARRIER || stmt->kind == IR_EMIT_VERTEX;
}

static void note_writes(opt_walk *w, const ir_stmt *stmt)
{
    if (stmt->kind == IR_DECLARE && !declares_global(w, stmt))
        note_write(w, &w->variables[stmt->var->id]);
    for (unsigned i = 0; i < stmt->count; i++) {
        const ir_var *var =
            stmt->src[i] && opt_may_write(stmt, i) ? ir_root_var(stmt->src[i]) : NULL;
        if (var)
            note_write(w, lies_in_memory(var) ? &w->memory : &w->variables[var->id]);
    }
    if (may_change_globals(stmt))
        note_write(w, &w->calls);
    if (may_change_globals(stmt) ||
        (stmt->kind == IR_CALL && ir_intrinsic_has(stmt->function->intrinsic, IR_CALL_WRITES)))
        note_write(w, &w->memory);
}

static void survey(opt_walk *w, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        uint32_t time = w->ends.count;
        util_push(w->scratch, &w->ends, time);
        note_writes(w, stmt);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            survey(w, &stmt->blocks[i]);
        if (stmt->kind == IR_FUNCTION) {
            w->function = stmt->function;
            survey(w, &stmt->function->body);
            w->function = NULL;
        }
        w->ends.items[time] = w->ends.count - 1;
    }
}

/* ---- The walk ---- */

typedef enum certainty { NEVER, PERHAPS, SURELY } certainty;

static certainty is_entered(const ir_stmt *stmt, unsigned block)
{
    if (stmt->kind != IR_IF || !ir_is_constant(stmt->src[0]))
        return PERHAPS;
    return gll_ir_is_splat(stmt->src[0], block == 0) ? SURELY : NEVER;
}

/* Steps over the writes up to the present time. */
static void pass_writes(opt_walk *w, bool take_place)
{
    for (; w->next_write < w->writes.count; w->next_write++) {
        const write *next = &w->writes.items[w->next_write];
        if (next->time > w->now.time)
            break;
        next->target->next_write = next->next;
        if (take_place)
            next->target->last_time = next->time;
    }
}

static void walk_block(opt_walk *w, ir_block *block, certainty entered);

static void walk_statement(opt_walk *w, ir_block *block, ir_stmt *stmt)
{
    uint32_t time = ++w->now.time;
    if (!declares_global(w, stmt))
        w->visit(w, block, stmt, w->context);
    pass_writes(w, true);

    if (stmt->kind == IR_LOOP)
        util_push(w->scratch, &w->loops, (span){time, w->ends.items[time]});
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        walk_block(w, &stmt->blocks[i], is_entered(stmt, i));
    w->loops.count -= stmt->kind == IR_LOOP;

    /* A function does not run where it stands, so nothing that is known there holds in it. */
    if (stmt->kind == IR_FUNCTION) {
        w->function = stmt->function;
        w->is_open.items[w->now.block] = false;
        walk_block(w, &stmt->function->body, PERHAPS);
        w->is_open.items[w->now.block] = true;
        w->function = NULL;
    }
}

static void walk_block(opt_walk *w, ir_block *block, certainty entered)
{
    opt_moment outside = w->now;
    w->now.block = w->is_open.count;
    w->now.region = entered == SURELY ? outside.region : w->now.block;
    util_push(w->scratch, &w->is_open, true);
    ir_for_each_stmt (stmt, block) {
        if (entered != NEVER) {
            walk_statement(w, block, stmt);
        } else {
            w->now.time = w->ends.items[w->now.time + 1];
            pass_writes(w, false);
        }
    }
    w->is_open.items[w->now.block] = false;
    w->now = (opt_moment){w->now.time, outside.block, outside.region};
}

void gll_opt_walk(ir_shader *shader, util_arena *scratch, opt_visit_fn *visit, void *context)
{
    opt_walk w = {
        .scratch = scratch,
        .visit = visit,
        .context = context,
        .is_whole_program = opt_main_of_whole_program(shader),
        .variables = UTIL_NEW_ARRAY(scratch, history, shader->var_count),
        .next_write = 1,
    };
    util_push(scratch, &w.writes, (write){0});
    util_push(scratch, &w.ends, 0);
    util_push(scratch, &w.is_open, false);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            w.variables[stmt->var->id].is_global = true;
    }
    survey(&w, &shader->body);
    walk_block(&w, &shader->body, PERHAPS);
}

/* ---- Questions ---- */

opt_moment gll_opt_now(const opt_walk *walk)
{
    return walk->now;
}

bool gll_opt_has_passed(const opt_walk *walk, opt_moment then)
{
    return walk->is_open.items[then.region];
}

bool gll_opt_is_in_scope(const opt_walk *walk, opt_moment then)
{
    return walk->is_open.items[then.block];
}

/* The loops that hold the next write are the outer ones. Bisection finds the innermost. */
static uint32_t version_of(const opt_walk *w, const history *target)
{
    uint32_t next_time = w->writes.items[target->next_write].time;
    uint32_t holding = 0, end = target->next_write ? w->loops.count : 0;
    while (holding < end) {
        uint32_t middle = (holding + end) / 2;
        if (w->loops.items[middle].end >= next_time)
            holding = middle + 1;
        else
            end = middle;
    }
    return UTIL_MAX(target->last_time, holding ? w->loops.items[holding - 1].start : 0);
}

uint32_t gll_opt_memory_version(const opt_walk *walk)
{
    return version_of(walk, &walk->memory);
}

/* Nothing is recursive, so a call cannot change what only the calling function writes. */
static bool may_change_in_calls(const opt_walk *w, const ir_var *var)
{
    const history *own = &w->variables[var->id];
    return var->mode == IR_MODE_OUTPUT || own->has_several_writers ||
           (own->writer && own->writer != w->function) ||
           (own->is_global && ir_is_private(var) && !w->is_whole_program);
}

uint32_t gll_opt_version(const opt_walk *walk, const ir_var *var)
{
    if (ir_is_coherent(var) || ir_built_in_of(var) == GLL_BUILT_IN_HelperInvocation)
        return OPT_VOLATILE;
    if (lies_in_memory(var))
        return gll_opt_memory_version(walk);
    uint32_t own = version_of(walk, &walk->variables[var->id]);
    uint32_t by_calls = may_change_in_calls(walk, var) ? version_of(walk, &walk->calls) : 0;
    return UTIL_MAX(own, by_calls);
}

/* The host may replace the initializer of a specialisation constant. */
ir_value *gll_opt_lasting_value(const opt_walk *walk, const ir_var *var)
{
    const ir_var_extra *extras = ir_var_extras(var);
    bool lasts = ir_is_private(var) && walk->is_whole_program &&
                 !walk->variables[var->id].final_write &&
                 extras->layout[IR_LAYOUT_CONSTANT_ID] == IR_ABSENT;
    return lasts && walk->variables[var->id].is_global ? extras->initializer : NULL;
}
