/* Leaves no `continue`, one `break` in a loop, a `return` only at a function's end, and a `discard`
 * only at the end of main. glsl/exits.c makes the jumps fall through.
 *
 *     loop {                          loop {
 *         if (a) break;                   leaves = false;
 *         if (b) continue;                if (a) leaves = true;
 *         if (c) break;                   else if (!b) { if (c) leaves = true; else A }
 *         A                               if (leaves) break;
 *     }                               }
 *
 * A discard sets a flag and returns. But where its neighbours may need it for derivatives, the
 * invocation goes on without effect, though not for ever in a loop that its discard was to end:
 *
 *     if (c) discard;                 if (c) discarded = true;
 *     loop { data[i] = dFdx(v); }     loop { if (discarded && ++trips > LIMIT) break;
 *                                            t = dFdx(v);  if (!discarded) data[i] = t; }
 *                                     discard if discarded;
 */
#include "glsl/discard.h"
#include "glsl/exits.h"
#include "glsl/opt/body.h"
#include "glsl/shape/common.h"

enum { MOST_TRIPS_AFTER_DISCARD = 1024 };

/* ---- Discards ---- */

typedef struct discards {
    ir_function *main;
    const ir_stmt *early; /* one that is not main's last statement, or null */
    bool must_go_on;
    ir_var *discarded;
    ir_var *trips;
} discards;

/* The derivatives are the operations that need a context and give their operand's type. */
static bool needs_neighbours(const ir_value *value)
{
    if (value->kind == IR_TEXTURE)
        return value->texture_op == IR_TEXTURE_TEX || value->texture_op == IR_TEXTURE_TXB ||
               value->texture_op == IR_TEXTURE_LOD;
    return ir_needs_context(value) && (gll_ir_ops[value->op].signature == IR_SIG_SAME ||
                                       value->op == IR_interpolate_at_offset);
}

static void survey_value(ir_iter *it, ir_value *value)
{
    ((discards *)it->context)->must_go_on |= needs_neighbours(value);
}

/* Among the globals there is no function to return from. */
static void survey_statement(ir_iter *it, ir_stmt *stmt)
{
    discards *d = it->context;
    if (stmt->kind == IR_DISCARD && !(d->main && stmt == d->main->body.last))
        d->early = stmt;
    d->must_go_on |= !it->function && (stmt->kind == IR_CALL || stmt->kind == IR_DISCARD);
    d->must_go_on |=
        stmt->kind == IR_CALL && ir_intrinsic_has(stmt->function->intrinsic, IR_CALL_CONVERGENT);
}

static ir_var *declare_global(ir_builder *b, const char *name, ir_base base)
{
    ir_block *globals = &b->shader->body;
    ir_var *var = gll_ir_temporary(b, name, ir_scalar_type(base));
    gll_ir_link(globals, globals->first, ir_assign(b, var, gll_ir_splat(b, var->type, 0)));
    gll_ir_link(globals, globals->first, gll_ir_declare(b, var));
    return var;
}

static void limit_trips(ir_builder *b, discards *d, ir_block *body)
{
    if (!d->trips)
        d->trips = declare_global(b, "trips_after_discard", IR_INT);
    ir_value *trips = ir_load(b, d->trips);
    ir_value *counts = ir_convert(b, ir_load(b, d->discarded), IR_INT);
    ir_stmt *test = gll_ir_statement(b, IR_IF, ir_gequal_imm(b, trips, MOST_TRIPS_AFTER_DISCARD));
    gll_ir_link(&test->blocks[0], NULL, gll_ir_statement(b, IR_BREAK, NULL));
    gll_ir_link(body, body->first, ir_assign(b, d->trips, ir_add(b, trips, counts)));
    gll_ir_link(body, body->first, test);
}

static void go_on(ir_iter *it, ir_stmt *stmt)
{
    discards *d = it->context;
    ir_builder *b = &it->builder;
    ir_value *discarded = ir_load(b, d->discarded);
    if (stmt->kind == IR_LOOP) {
        limit_trips(b, d, &stmt->blocks[0]);
    } else if (stmt->kind == IR_DISCARD) {
        ir_value *now = stmt->count ? ir_logic_or(b, discarded, stmt->src[0]) : ir_bool(b, true);
        gll_ir_insert_before(it, ir_assign(b, d->discarded, now));
        gll_ir_remove(it);
    } else if (stmt->kind == IR_CALL && stmt->function->intrinsic == IR_INTRINSIC_lane_is_running) {
        /* The ABI has lowered the subgroup operations, and this is how they tell who joins. */
        ir_value *joins = ir_logic_and(b, stmt->src[0], ir_logic_not(b, discarded));
        gll_ir_link(it->block, stmt->next, gll_ir_assign(b, stmt->src[0], joins));
    }
}

/* Returns the flag that the discards now set, or null if they need not move. */
static ir_var *delay_discards(ir_builder *b, ir_function *main)
{
    discards d = {.main = main};
    gll_ir_iterate(b->shader, &(ir_visitor){survey_value, survey_statement, &d});
    if (!d.early)
        return NULL;
    b->at = d.early->at;
    if (!main || !main->body.first)
        gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, b->at,
                 "'jumps' moves a discard to the end of main, and the shader has no main");
    d.discarded = declare_global(b, "discarded", IR_BOOL);
    if (d.must_go_on) {
        gll_ir_iterate(b->shader, &(ir_visitor){.stmt = go_on, .context = &d});
        gll_guard_effects(b, &b->shader->body, d.discarded);
    } else {
        gll_return_on_discard(b->shader, d.discarded, DISCARD_ONLY);
    }
    return d.discarded;
}

/* ---- Returns, continues and breaks ---- */

/* Those that leave the block, which for a break or a continue is a loop's body. */
static size_t count_jumps(const ir_block *block, ir_stmt_kind kind)
{
    size_t count = 0;
    ir_for_each_stmt (stmt, block) {
        count += stmt->kind == kind;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            count +=
                stmt->kind == IR_IF || kind == IR_RETURN ? count_jumps(&stmt->blocks[i], kind) : 0;
    }
    return count;
}

static bool lower_returns(ir_builder *b, ir_function *function, bool may_end_in_one)
{
    ir_block *body = &function->body;
    bool ends_in_one = may_end_in_one && body->last && body->last->kind == IR_RETURN;
    if (count_jumps(body, IR_RETURN) == ends_in_one)
        return false;
    b->at = function->at;
    if (function->result_type->base == IR_VOID) {
        gll_remove_returns(b, body, NULL);
        return true;
    }
    ir_var *result = gll_ir_temporary(b, "result", function->result_type);
    gll_ir_link(body, body->first, gll_ir_declare(b, result));
    gll_remove_returns(b, body, ir_load(b, result));
    gll_ir_link(body, NULL, gll_ir_statement(b, IR_RETURN, ir_load(b, result)));
    return true;
}

static void lower_loop(ir_iter *it, ir_stmt *stmt)
{
    bool *progress = it->context;
    if (stmt->kind == IR_LOOP && count_jumps(stmt->blocks, IR_CONTINUE) > 0) {
        gll_remove_continues(&it->builder, stmt->blocks);
        *progress = true;
    }
    if (stmt->kind == IR_LOOP && count_jumps(stmt->blocks, IR_BREAK) > 1) {
        gll_merge_breaks(&it->builder, stmt->blocks);
        *progress = true;
    }
}

static bool run(ir_shader *shader)
{
    ir_builder b = {.shader = shader};
    ir_function *main = gll_ir_find_main(shader);
    ir_var *discarded = delay_discards(&b, main);
    bool progress = discarded;
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_FUNCTION || !stmt->function->body.first)
            continue;
        bool takes_discard = discarded && stmt->function == main;
        progress |= lower_returns(&b, stmt->function, !takes_discard);
        if (takes_discard)
            gll_ir_link(&main->body, NULL,
                        gll_ir_statement(&b, IR_DISCARD, ir_load(&b, discarded)));
        opt_keep_defined(shader, stmt->function);
    }
    gll_ir_iterate(shader, &(ir_visitor){.stmt = lower_loop, .context = &progress});
    if (progress)
        gll_ir_check_control_flow(shader->job, shader); /* guards nest */
    return progress;
}

const lower_pass gll_pass_jumps = {
    .name = "jumps",
    .summary = "continue, early returns and discards, and all breaks of a loop but one",
    .accuracy = GLL_TIDYING,
    .runs_late = true,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
