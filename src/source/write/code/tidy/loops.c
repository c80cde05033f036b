/* Finds a loop's condition in an exit at its start or its end:
 *
 *     i = 0; loop { if (i >= n) break; body; i++; }    becomes   for (i = 0; i < n; i++) { body; }
 *     loop { body; if (done) break; }                            do { body; } while (!done);
 *
 * A `continue` skips what is at the end of a body, so in a loop that has one, that stays there.
 */
#include "source/write/code/tidy/continues.h"
#include "source/write/code/tidy/steps.h"

enum { MOST_PHIS = 8 };

/* The condition on which a statement lets its loop go on, if it does nothing else. If its other arm
 * has statements, they move to after it. */
static ir_value *take_exit(ir_builder *b, ir_block *body, ir_stmt *stmt, bool may_have_rest)
{
    if (!stmt || stmt->kind != IR_IF)
        return NULL;
    for (unsigned arm = 0; arm < 2; arm++) {
        const ir_stmt *jump = stmt->blocks[arm].first;
        ir_block *rest = &stmt->blocks[!arm];
        if (!jump || jump->kind != IR_BREAK || (rest->first && !may_have_rest))
            continue;
        for (ir_stmt *moved; (moved = rest->first);) {
            gll_ir_unlink(rest, moved);
            gll_ir_link(body, stmt, moved);
        }
        gll_ir_unlink(body, stmt);
        b->at = stmt->at;
        return arm ? stmt->src[0] : gll_tidy_negate(b, stmt->src[0]);
    }
    return NULL;
}

/* The first statement of a body, but for the clearing of flags that live only in the loop. */
static ir_stmt *after_flags(const tidy_usage *usage, const ir_block *body, unsigned loop_depth)
{
    ir_stmt *stmt = body->first;
    for (const ir_var *flag; (flag = tidy_flag_set(stmt, false)); stmt = stmt->next) {
        if (tidy_variable_of(usage, flag)->loop_depth < loop_depth)
            return NULL;
    }
    for (const ir_stmt *clearing = body->first; stmt && stmt->kind == IR_IF && clearing != stmt;
         clearing = clearing->next) {
        if (gll_tidy_mentions(stmt->src[0], tidy_assigned(clearing)))
            return NULL;
    }
    return stmt;
}

static void move(ir_block *from, ir_stmt *stmt, ir_block *to)
{
    gll_ir_unlink(from, stmt);
    gll_ir_link(to, NULL, stmt);
}

/* Whether an assignment to a counter reads nothing else, and so depends on no other assignment. */
static bool counts_alone(const ir_stmt *stmt)
{
    const ir_value *value = stmt->src[1];
    return ir_is_constant(value) ||
           (value->kind == IR_EXPRESSION && value->count == 2 &&
            tidy_is_read_of(value->src[0], stmt->src[0]->var) && ir_is_constant(value->src[1]));
}

/* The last assignment to a variable of the condition, up to `last`, if it can go to after that.
 * Phis are assigned in any order. `counter` may be null, for any. */
static ir_stmt *find_count(const tidy_usage *usage, ir_stmt *last, const ir_value *condition,
                           const ir_var *counter)
{
    ir_stmt *stmt = last;
    for (unsigned i = 0; i < MOST_PHIS && tidy_assigned(stmt); i++, stmt = stmt->previous) {
        const ir_var *var = tidy_assigned(stmt);
        if (counter ? var != counter : !gll_tidy_mentions(condition, var))
            continue;
        bool can_move = tidy_variable_of(usage, var)->is_local && counts_alone(stmt);
        for (const ir_stmt *later = last; can_move && later != stmt; later = later->previous)
            can_move = !gll_tidy_mentions(later->src[1], var);
        return stmt == last || can_move ? stmt : NULL;
    }
    return NULL;
}

static void name_counter(const tidy_usage *usage, ir_var *counter, unsigned depth)
{
    static const char *const NAMES[] = {"k", "i", "j"};
    if (tidy_variable_of(usage, counter)->is_temporary && ir_is_integer(counter->type->base))
        counter->name = NAMES[depth % UTIL_COUNT(NAMES)];
}

static void shape_loop(tidy_usage *usage, ir_block *block, ir_stmt *loop, unsigned depth,
                       bool has_continue)
{
    ir_builder *b = &usage->b;
    ir_block body = loop->blocks[GLSL_BODY];
    unsigned kind = GLSL_WHILE;
    ir_value *condition = take_exit(b, &body, after_flags(usage, &body, depth), true);
    if (!condition && !has_continue) {
        kind = GLSL_DO;
        condition = take_exit(b, &body, body.last, false);
    }
    if (!condition)
        return;

    b->at = loop->at;
    ir_stmt *shaped = gll_ir_unchecked_stmt(b, IR_RETURN, 1);
    shaped->src[0] = condition;
    shaped->blocks = UTIL_NEW_ARRAY(b->shader->arena, ir_block, GLSL_FOR_STEP + 1);
    bool may_count = kind == GLSL_WHILE && !has_continue;
    ir_stmt *step = may_count ? find_count(usage, body.last, condition, NULL) : NULL;
    ir_stmt *start =
        step ? find_count(usage, loop->previous, condition, tidy_assigned(step)) : NULL;
    if (start) {
        kind = GLSL_FOR;
        name_counter(usage, tidy_assigned(step), depth);
        move(block, start, &shaped->blocks[GLSL_FOR_START]);
        move(&body, step, &shaped->blocks[GLSL_FOR_STEP]);
    }
    gll_tidy_restore_continues(usage, &body);
    shaped->kind = (uint8_t)kind;
    shaped->blocks[GLSL_BODY] = body;
    gll_tidy_replace(block, loop, shaped);
}

/* Returns whether the block continues the loop that it is in. */
static bool shape_block(tidy_usage *usage, ir_block *block, unsigned loop_depth)
{
    bool continues = false;
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        continues |= stmt->kind == IR_CONTINUE;
        if (stmt->kind == IR_LOOP) {
            shape_loop(usage, block, stmt, loop_depth + 1,
                       shape_block(usage, &stmt->blocks[GLSL_BODY], loop_depth + 1));
        } else if (stmt->kind == IR_IF) {
            continues |= shape_block(usage, &stmt->blocks[0], loop_depth);
            continues |= shape_block(usage, &stmt->blocks[1], loop_depth);
        }
    }
    return continues;
}

void gll_tidy_loops(tidy_usage *usage)
{
    ir_for_each_stmt (stmt, &usage->b.shader->body) {
        if (stmt->kind == IR_FUNCTION)
            shape_block(usage, &stmt->function->body, 0);
    }
}
