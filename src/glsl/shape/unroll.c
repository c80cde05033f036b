/* Repeats the body of a counted loop for each trip. The pass follows which scalars hold constants,
 * and runs each loop on those. The loop is counted if they decide a test for leaving on every trip,
 * and at last decide to leave.
 *
 *     i = 0;                                  i = 0;
 *     loop {                                  if (a[0] >= 0) {
 *         if (i >= 2) break;                      s += a[0];  i = 1;
 *         if (a[i] < 0) break;                    if (a[1] >= 0) { s += a[1];  i = 2; }
 *         s += a[i];  i++;                    }
 *     }
 */
#include "glsl/shape/unroll.h"

#include "glsl/exits.h"
#include "glsl/opt/body.h"
#include "glsl/shape/common.h"
#include "ir/evaluate.h"

enum {
    /* For one loop, with those inside it. Past this, one that has no other way out is refused. */
    MOST_UNROLLED_NODES = 1 << 21,
    /* One that may leave early stays if it could take more, since it may never take them. */
    MOST_UNCERTAIN_TRIPS = 256,
    MOST_UNCERTAIN_NODES = 1 << 18,
    TALLEST_CONSTANT = 16,
};

/* What is known of a variable at the statement in hand. */
typedef struct fact {
    uint64_t bits;
    uint64_t calls; /* made until it was set; a later one may change it */
    bool is_known;
} fact;

/* Nothing is recursive, so a call cannot change what only the calling function writes. */
typedef struct writers {
    const ir_function *last;
    bool are_several;
} writers;

typedef struct change {
    uint32_t id;
    fact before;
} change;

typedef struct unroller {
    ir_builder b;
    code_copier copier;
    uint32_t variable_count; /* copies of variables come after these, and are not followed */
    fact *facts;             /* by variable id */
    writers *written_by;     /* likewise */
    ir_function *function;   /* null among the globals */
    UTIL_ARRAY(change) log;  /* for going back to earlier facts */
    uint64_t calls;
    bool progress;

    /* If this is not null, loops are only listed. */
    util_map *short_loops;
    uint64_t most_trips;
} unroller;

/* ---- Facts ---- */

static void set_fact(unroller *u, const ir_var *var, fact now)
{
    if (var->id >= u->variable_count || (!now.is_known && !u->facts[var->id].is_known))
        return;
    util_push(u->b.shader->job->scratch, &u->log, (change){var->id, u->facts[var->id]});
    u->facts[var->id] = now;
}

static void go_back(unroller *u, size_t mark)
{
    for (; u->log.count > mark; u->log.count--)
        u->facts[util_last(&u->log).id] = util_last(&u->log).before;
}

/* Functions that targets compute differently are not evaluated. */
static bool evaluate(const unroller *u, const ir_value *value, uint64_t *bits)
{
    if (!ir_is_scalar(value->type) || value->height > TALLEST_CONSTANT)
        return false;
    if (ir_is_constant(value)) {
        *bits = value->bits[0];
        return true;
    }
    if (value->kind == IR_VAR_REF && value->var->id < u->variable_count) {
        const fact *known = &u->facts[value->var->id];
        *bits = known->bits;
        bool outlasts_calls = u->function && !u->written_by[value->var->id].are_several;
        return known->is_known && (outlasts_calls || known->calls == u->calls);
    }
    if (value->kind == IR_SWIZZLE)
        return evaluate(u, value->src[0], bits);
    if (value->kind != IR_EXPRESSION ||
        gll_ir_ops[value->op].flags & (IR_OP_CONTEXT | IR_OP_BOUNDED))
        return false;
    uint64_t words[IR_MAX_OPERANDS];
    const uint64_t *operands[] = {words, words + 1, words + 2, words + 3};
    for (unsigned i = 0; i < value->count; i++)
        if (!evaluate(u, value->src[i], &words[i]))
            return false;
    gll_ir_evaluate(value, 1, bits, operands);
    return true;
}

static void forget_block(unroller *u, const ir_block *block);

/* Forgets all that a statement may change. */
static void forget(unroller *u, const ir_stmt *stmt)
{
    if (stmt->kind == IR_DECLARE)
        set_fact(u, stmt->var, (fact){0});
    u->calls += stmt->kind == IR_CALL && !stmt->function->intrinsic;
    for (unsigned i = 0; i < stmt->count; i++)
        if (stmt->src[i] && gll_ir_is_place(stmt, i))
            set_fact(u, ir_root_var(stmt->src[i]), (fact){0});
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        forget_block(u, &stmt->blocks[i]);
}

static void forget_block(unroller *u, const ir_block *block)
{
    ir_for_each_stmt (stmt, block)
        forget(u, stmt);
}

/* Steps over a statement that is sure to run. */
static void learn(unroller *u, const ir_stmt *stmt)
{
    const ir_var *var = NULL;
    const ir_value *value = NULL;
    if (stmt->kind == IR_ASSIGN && stmt->src[0]->kind == IR_VAR_REF) {
        var = stmt->src[0]->var;
        value = stmt->src[1];
    } else if (stmt->kind == IR_DECLARE && u->function) {
        var = stmt->var;
        value = ir_var_extras(var)->initializer;
    }
    fact now = {.calls = u->calls, .is_known = true};
    if (value && ir_is_private(var) && ir_is_scalar(var->type) && evaluate(u, value, &now.bits))
        set_fact(u, var, now);
    else
        forget(u, stmt);
}

/* ---- Running a loop ---- */

typedef struct trip {
    ir_block *copy;  /* null while the trips are only counted */
    bool has_tested; /* the facts have decided an `if` that holds a break */
    bool may_leave;  /* by a jump that they do not decide */
    bool may_skip;   /* the rest of the trip, likewise */
    bool leaves;     /* for sure */
} trip;

static bool holds(const ir_stmt *stmt, ir_stmt_kind kind)
{
    bool enters = stmt->kind != IR_LOOP || (kind != IR_BREAK && kind != IR_CONTINUE);
    for (unsigned i = 0; enters && i < ir_block_count(stmt); i++) {
        ir_for_each_stmt (inner, &stmt->blocks[i])
            if (holds(inner, kind))
                return true;
    }
    return stmt->kind == kind;
}

static ir_value *known_value(void *context, const ir_value *value)
{
    unroller *u = context;
    uint64_t bits;
    return evaluate(u, value, &bits) ? gll_ir_splat(&u->b, value->type, bits) : NULL;
}

/* An assignment reads the old facts. Other statements may read what they themselves change. */
static void copy_and_learn(unroller *u, trip *t, const ir_stmt *stmt)
{
    size_t mark = u->log.count;
    ir_value *value = stmt->kind == IR_ASSIGN ? gll_copy_value(&u->copier, stmt->src[1]) : NULL;
    forget(u, stmt);
    if (!value) {
        gll_copy_statement(&u->copier, t->copy, stmt);
    } else {
        ir_value *target = gll_copy_value(&u->copier, stmt->src[0]);
        u->b.at = stmt->at;
        gll_ir_link(t->copy, NULL, gll_ir_assign_masked(&u->b, target, stmt->mask, value));
    }
    go_back(u, mark);
}

/* Returns whether it reaches the end of the block. */
static bool run_block(unroller *u, trip *t, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        uint64_t holds_true;
        if (stmt->kind == IR_IF && evaluate(u, stmt->src[0], &holds_true)) {
            t->has_tested |= holds(stmt, IR_BREAK);
            if (!run_block(u, t, &stmt->blocks[!holds_true]))
                return false;
            continue;
        }
        if (stmt->kind == IR_CONTINUE)
            return false;
        if (t->copy)
            copy_and_learn(u, t, stmt);
        if (stmt->kind == IR_BREAK || stmt->kind == IR_RETURN) {
            t->leaves = !t->may_skip;
            t->may_leave |= t->may_skip;
            return false;
        }
        if (t->may_skip)
            forget(u, stmt);
        else
            learn(u, stmt);
        t->may_skip |= holds(stmt, IR_CONTINUE);
        t->may_leave |= holds(stmt, IR_BREAK) || holds(stmt, IR_RETURN) || holds(stmt, IR_DISCARD);
    }
    return true;
}

/* Whether a constant has changed since the mark. Otherwise the next trip would be the same. */
static bool has_stepped(const unroller *u, size_t mark)
{
    for (const change *c = u->log.items + mark; c < u->log.items + u->log.count; c++)
        if (c->before.is_known && u->facts[c->id].is_known &&
            u->facts[c->id].bits != c->before.bits)
            return true;
    return false;
}

/* Returns how often the body starts, or 0 if the loop stays. */
static uint64_t count_trips(unroller *u, const ir_stmt *loop, uint64_t size)
{
    bool may_leave = false;
    for (uint64_t count = 1; count <= u->most_trips; count++) {
        trip t = {0};
        size_t mark = u->log.count;
        run_block(u, &t, loop->blocks);
        may_leave |= t.may_leave;
        if (t.leaves)
            return count;
        if (!t.has_tested || !has_stepped(u, mark))
            return 0;
        if (may_leave && (count * size > MOST_UNCERTAIN_NODES || count > MOST_UNCERTAIN_TRIPS))
            return 0;
        if (count * size > MOST_UNROLLED_NODES)
            gll_fail(u->b.shader->job, GLL_ERROR_LIMIT, loop->at,
                     "unrolling this loop passes the limit of %d nodes after %u trips",
                     MOST_UNROLLED_NODES, (unsigned)count);
    }
    return 0;
}

/* Returns whether the facts still hold after the copies, as they do if none may leave early. */
static bool copy_trips(unroller *u, const ir_stmt *loop, uint64_t count, ir_block *to)
{
    bool may_leave = false;
    for (uint64_t i = 0; i < count; i++) {
        ir_block copy = {0};
        trip t = {.copy = &copy};
        run_block(u, &t, loop->blocks);
        may_leave |= t.may_leave;
        if (t.may_skip)
            gll_remove_continues(&u->b, &copy);
        gll_move_statements(&copy, copy.first, to, NULL);
    }
    gll_remove_breaks(&u->b, to);
    return !may_leave;
}

/* ---- The walk ---- */

static void visit_block(unroller *u, ir_block *block);

static void visit_loop(unroller *u, ir_block *block, ir_stmt *loop)
{
    size_t mark = u->log.count;
    uint64_t calls = u->calls;
    forget(u, loop);
    visit_block(u, loop->blocks);
    go_back(u, mark);

    u->calls = calls;
    /* A loop that is only listed adds no nodes. */
    uint64_t size = u->short_loops ? 0 : gll_statement_size(loop),
             count = count_trips(u, loop, size);
    go_back(u, mark);
    u->calls = calls;
    if (count > 0 && u->short_loops)
        *gll_map_copied_entry(u->b.shader->job->scratch, u->short_loops, &loop, sizeof(ir_stmt *)) =
            loop;
    if (count == 0 || u->short_loops) {
        forget(u, loop);
        return;
    }
    u->b.at = loop->at;
    gll_shape_grow(&u->b, (count - 1) * size, "unrolling this loop", NULL);
    ir_block copies = {0};
    if (!copy_trips(u, loop, count, &copies))
        forget(u, loop);
    gll_move_statements(&copies, copies.first, block, loop);
    gll_ir_unlink(block, loop);
    u->progress = true;
}

static void visit_block(unroller *u, ir_block *block)
{
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_LOOP) {
            visit_loop(u, block, stmt);
            continue;
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++) {
            size_t mark = u->log.count;
            visit_block(u, &stmt->blocks[i]);
            go_back(u, mark);
        }
        learn(u, stmt);
    }
}

static void note_writes(ir_iter *it, ir_stmt *stmt)
{
    for (unsigned i = 0; it->function && i < stmt->count; i++) {
        if (!stmt->src[i] || !gll_ir_is_place(stmt, i))
            continue;
        writers *known = (writers *)it->context + ir_root_var(stmt->src[i])->id;
        known->are_several |= known->last && known->last != it->function;
        known->last = it->function;
    }
}

static void find_writers(unroller *u)
{
    ir_shader *shader = u->b.shader;
    bool has_unseen_code = !opt_main_of_whole_program(shader);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            u->written_by[stmt->var->id].are_several = has_unseen_code;
    }
    gll_ir_iterate(shader, &(ir_visitor){.stmt = note_writes, .context = u->written_by});
}

static bool visit_shader(ir_shader *shader, util_map *short_loops, uint64_t most_trips)
{
    util_arena *scratch = shader->job->scratch;
    unroller u = {
        .b.shader = shader,
        .copier = {.b = &u.b, .replace = known_value, .context = &u},
        .variable_count = shader->var_count,
        .facts = UTIL_NEW_ARRAY(scratch, fact, shader->var_count),
        .written_by = UTIL_NEW_ARRAY(scratch, writers, shader->var_count),
        .short_loops = short_loops,
        .most_trips = most_trips,
    };
    find_writers(&u);
    visit_block(&u, &shader->body);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_FUNCTION || !stmt->function->body.first)
            continue;
        go_back(&u, 0);
        u.function = stmt->function;
        visit_block(&u, &stmt->function->body);
        if (!short_loops)
            opt_keep_defined(shader, stmt->function);
    }
    if (u.progress)
        gll_ir_check_control_flow(shader->job, shader); /* the guards of early exits nest */
    return u.progress;
}

util_map gll_find_short_loops(ir_shader *shader, uint32_t most_trips)
{
    util_map loops = {0};
    visit_shader(shader, &loops, most_trips);
    return loops;
}

static bool run(ir_shader *shader)
{
    return visit_shader(shader, NULL, UINT64_MAX);
}

const lower_pass gll_pass_unroll = {
    .name = "unroll",
    .summary = "counted loops",
    .accuracy = GLL_TIDYING,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
