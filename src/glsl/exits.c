/* Makes jumps fall to the end of a block. What follows an `if` with one arm that always jumps moves
 * into the other arm. Elsewhere the jump sets a flag, which guards what follows:
 *
 *     if (a) return;                if (a) returned = true;
 *     loop { if (b) return;  B }    else {
 *     C                                 loop { if (b) { returned = true;  break; }  B }
 *     if (c) { D  if (d) return; }      if (!returned) { C  if (c) { D  if (d) returned = true; } }
 *     E                                 if (!returned) E
 *                                   }
 *
 * Guards follow one another and do not nest, so code gets deeper with its depth, not its length.
 */
#include "glsl/exits.h"

#include "glsl/copy.h"
#include "ir/arithmetic.h"

/* Each tail that moves into an arm nests one level deeper. */
enum { MOST_MOVED_TAILS = 16 };

typedef struct site {
    ir_block *block;
    ir_stmt *jump;
    bool in_loop;
} site;

typedef struct remover {
    ir_builder *b;
    ir_stmt_kind kind;
    const char *flag_name;
    const ir_value *result;
    ir_var *flag;           /* null until something tests it */
    UTIL_ARRAY(site) sites; /* the jumps stay until it is known whether they must set the flag */
    unsigned moved_tails;
} remover;

void gll_move_statements(ir_block *from, ir_stmt *first, ir_block *to, ir_stmt *before)
{
    if (!first)
        return;
    ir_stmt *last = from->last;
    from->last = first->previous;
    *(from->last ? &from->last->next : &from->first) = NULL;

    first->previous = before ? before->previous : to->last;
    last->next = before;
    *(first->previous ? &first->previous->next : &to->first) = first;
    *(before ? &before->previous : &to->last) = last;
}

static ir_value *flag_of(remover *r)
{
    if (!r->flag)
        r->flag = gll_ir_temporary(r->b, r->flag_name, ir_scalar_type(IR_BOOL));
    return ir_load(r->b, r->flag);
}

static ir_stmt *break_if(ir_builder *b, ir_value *condition)
{
    ir_stmt *test = gll_ir_statement(b, IR_IF, condition);
    gll_ir_link(&test->blocks[0], NULL, gll_ir_statement(b, IR_BREAK, NULL));
    return test;
}

/* ---- The walk. Each function returns whether its code may jump. ---- */

static bool visit_block(remover *r, ir_block *block, bool in_loop);

/* The arm of an `if` that goes on, where the other ends in a jump; or null. */
static ir_block *arm_that_goes_on(const remover *r, const ir_stmt *stmt)
{
    for (unsigned i = 0; stmt->kind == IR_IF && i < 2; i++)
        if (stmt->blocks[i].last && stmt->blocks[i].last->kind == r->kind)
            return &stmt->blocks[!i];
    return NULL;
}

static bool visit_statement(remover *r, ir_block *block, ir_stmt *stmt, bool in_loop)
{
    if (stmt->kind == r->kind) {
        gll_move_statements(block, stmt->next, &(ir_block){0}, NULL);
        util_push(r->b->shader->job->scratch, &r->sites, (site){block, stmt, in_loop});
        return true;
    }
    if (stmt->kind == IR_LOOP)
        return r->kind == IR_RETURN && visit_block(r, &stmt->blocks[0], true);
    bool may_jump = false;
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        may_jump |= visit_block(r, &stmt->blocks[i], in_loop);
    return may_jump;
}

/* A return in a loop becomes a break, which each loop around that one repeats. */
static bool visit_within_loop(remover *r, ir_block *block)
{
    bool may_jump = false;
    ir_for_each_stmt (stmt, block) {
        if (!visit_statement(r, block, stmt, true))
            continue;
        may_jump = true;
        r->b->at = stmt->at;
        if (stmt->kind == IR_LOOP)
            gll_ir_link(block, stmt->next, break_if(r->b, flag_of(r)));
    }
    return may_jump;
}

static bool visit_block(remover *r, ir_block *block, bool in_loop)
{
    if (in_loop)
        return visit_within_loop(r, block);
    ir_block waiting = {0};
    gll_move_statements(block, block->first, &waiting, NULL);
    ir_stmt *guard = NULL;
    bool may_jump = false;
    while (waiting.first) {
        ir_stmt *stmt = waiting.first;
        gll_ir_unlink(&waiting, stmt);
        if (stmt->kind == IR_DECLARE) {
            gll_ir_link(block, guard, stmt); /* where later guards see it too */
            continue;
        }
        ir_block *to = guard ? &guard->blocks[0] : block;
        gll_ir_link(to, NULL, stmt);

        ir_block *arm = waiting.first ? arm_that_goes_on(r, stmt) : NULL;
        if (arm && r->moved_tails++ < MOST_MOVED_TAILS)
            gll_move_statements(&waiting, waiting.first, arm, NULL);
        if (!visit_statement(r, to, stmt, false))
            continue;
        may_jump = true;
        if (stmt->kind == r->kind || !waiting.first)
            break;
        r->b->at = stmt->at;
        guard = gll_ir_statement(r->b, IR_IF, ir_logic_not(r->b, flag_of(r)));
        gll_ir_link(block, NULL, guard);
    }
    return may_jump;
}

/* ---- The jumps themselves ---- */

static void replace_jump(remover *r, site at)
{
    ir_builder *b = r->b;
    b->at = at.jump->at;
    gll_ir_unlink(at.block, at.jump);
    if (at.jump->count && r->result)
        gll_ir_link(at.block, NULL, gll_ir_assign(b, copy_plainly(b, r->result), at.jump->src[0]));
    if (r->flag)
        gll_ir_link(at.block, NULL, ir_assign(b, r->flag, ir_bool(b, true)));
    if (at.in_loop)
        gll_ir_link(at.block, NULL, gll_ir_statement(b, IR_BREAK, NULL));
}

static void remove_jumps(remover *r, ir_block *body)
{
    ir_builder *b = r->b;
    gll_location start = b->at;
    visit_block(r, body, false);
    util_for_each (at, &r->sites)
        replace_jump(r, *at);
    b->at = start;
    if (r->flag) {
        gll_ir_link(body, body->first, ir_assign(b, r->flag, ir_bool(b, false)));
        gll_ir_link(body, body->first, gll_ir_declare(b, r->flag));
    }
}

void gll_remove_returns(ir_builder *b, ir_block *body, const ir_value *result)
{
    remove_jumps(&(remover){b, IR_RETURN, "returned", .result = result}, body);
}

void gll_remove_continues(ir_builder *b, ir_block *body)
{
    remove_jumps(&(remover){b, IR_CONTINUE, .flag_name = "skips"}, body);
}

void gll_remove_breaks(ir_builder *b, ir_block *body)
{
    remove_jumps(&(remover){b, IR_BREAK, .flag_name = "leaves"}, body);
}

void gll_merge_breaks(ir_builder *b, ir_block *body)
{
    remover r = {b, IR_BREAK, .flag_name = "leaves"};
    ir_stmt *test = break_if(b, flag_of(&r));
    remove_jumps(&r, body);
    gll_ir_link(body, NULL, test);
}
