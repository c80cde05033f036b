/* Finds a loop's condition in an exit at its start or its end:
 *
 *     i = 0; loop { if (i >= n) break; body; i++; }    becomes   for (i = 0; i < n; i++) { body; }
 *     loop { body; if (done) break; }                            do { body; } while (!done);
 *
 * A `continue` skips what is at the end of a body, so in a loop that has one, that stays there.
 */
#include "source/write/code/tidy/steps.h"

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

static void move(ir_block *from, ir_stmt *stmt, ir_block *to)
{
    gll_ir_unlink(from, stmt);
    gll_ir_link(to, NULL, stmt);
}

static void shape_loop(ir_builder *b, ir_block *block, ir_stmt *loop, bool has_continue)
{
    ir_block body = loop->blocks[GLSL_BODY];
    unsigned kind = GLSL_WHILE;
    ir_value *condition = take_exit(b, &body, body.first, true);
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
    const ir_var *counter = tidy_assigned(body.last);
    if (kind == GLSL_WHILE && !has_continue && counter &&
        counter == tidy_assigned(loop->previous) && gll_tidy_mentions(condition, counter)) {
        kind = GLSL_FOR;
        move(block, loop->previous, &shaped->blocks[GLSL_FOR_START]);
        move(&body, body.last, &shaped->blocks[GLSL_FOR_STEP]);
    }
    shaped->kind = (uint8_t)kind;
    shaped->blocks[GLSL_BODY] = body;
    gll_tidy_replace(block, loop, shaped);
}

/* Returns whether the block continues the loop that it is in. */
static bool shape_block(ir_builder *b, ir_block *block)
{
    bool continues = false;
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        continues |= stmt->kind == IR_CONTINUE;
        if (stmt->kind == IR_LOOP) {
            shape_loop(b, block, stmt, shape_block(b, &stmt->blocks[GLSL_BODY]));
        } else if (stmt->kind == IR_IF) {
            continues |= shape_block(b, &stmt->blocks[0]);
            continues |= shape_block(b, &stmt->blocks[1]);
        }
    }
    return continues;
}

void gll_tidy_loops(ir_shader *shader)
{
    ir_builder b = {.shader = shader};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION)
            shape_block(&b, &stmt->function->body);
    }
}
