/* Once a loop's step is in its head, a path that skips the rest of the body can say so:
 *
 *     reached = false;
 *     if (a) { if (b) { x; reached = true; } }     becomes     if (a) { if (!b) continue; x; }
 *     else reached = true;                                     y;
 *     if (reached) y;
 */
#include "source/write/code/tidy/continues.h"

/* How many ways out of a block set the flag last. */
static uint32_t count_settings(const ir_block *block, const ir_var *flag)
{
    const ir_stmt *last = block->last;
    if (last && last->kind == IR_IF)
        return count_settings(&last->blocks[0], flag) + count_settings(&last->blocks[1], flag);
    return tidy_flag_set(last, true) == flag;
}

static void move_all(ir_block *from, ir_block *to)
{
    for (ir_stmt *stmt; (stmt = from->first);) {
        gll_ir_unlink(from, stmt);
        gll_ir_link(to, NULL, stmt);
    }
}

static void end_with_continue(ir_builder *b, ir_block *block)
{
    const ir_stmt *last = block->last;
    if (!last || (last->kind != IR_BREAK && last->kind != IR_CONTINUE && last->kind != IR_RETURN))
        gll_ir_link(block, NULL, gll_ir_statement(b, IR_CONTINUE, NULL));
}

/* Returns whether any way out set the flag. If so, those do no longer, and the others continue. */
static bool replace_settings(ir_builder *b, ir_block *block, const ir_var *flag)
{
    ir_stmt *last = block->last;
    if (tidy_flag_set(last, true) == flag) {
        gll_ir_unlink(block, last);
        return true;
    }
    if (!last || last->kind != IR_IF)
        return false;
    ir_block *arms = last->blocks;
    bool then_sets = replace_settings(b, &arms[0], flag);
    bool else_sets = replace_settings(b, &arms[1], flag);
    if (!then_sets && !else_sets)
        return false;
    if (then_sets && (!else_sets || !arms[0].first)) {
        ir_block then = arms[0];
        arms[0] = arms[1];
        arms[1] = then;
        last->src[0] = gll_tidy_negate(b, last->src[0]);
    }
    if (then_sets != else_sets) {
        end_with_continue(b, &arms[0]);
        move_all(&arms[1], block);
    }
    return true;
}

/* The importer clears a flag at the start of the block that tests it. */
void gll_tidy_restore_continues(tidy_usage *usage, ir_block *body)
{
    const ir_var *flag = tidy_flag_set(body->first, false);
    if (!flag)
        return;
    const tidy_variable *variable = tidy_variable_of(usage, flag);
    ir_stmt *test = body->last;
    if (test->kind != IR_IF || !tidy_is_read_of(test->src[0], flag) || test->blocks[1].first ||
        variable->reads != 1 || variable->writes < 2 ||
        count_settings(&(ir_block){.last = test->previous}, flag) != variable->writes - 1)
        return;
    gll_ir_unlink(body, body->first);
    gll_ir_unlink(body, test);
    usage->b.at = test->at;
    replace_settings(&usage->b, body, flag);
    gll_tidy_restore_continues(usage, &test->blocks[0]);
    move_all(&test->blocks[0], body);
}
