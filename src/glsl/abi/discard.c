/* Turns `discard` into an output and returns, so that targets know no jump out of a call:
 *
 *     void f() { if (c) discard; A }          void f() { if (c) { discarded = true; return; } A }
 *     void main() { f(); B }                  void main() { f(); if (discarded) return; B }
 *
 * helpers.c has left only those after which no other lane needs the invocation. Then nothing can
 * tell a helper from an invocation that has ended, so `demote` is the same.
 */
#include "glsl/abi/passes.h"
#include "ir/arithmetic.h"
#include "ir/share.h"

typedef enum verdict { UNSEEN, NEVER_DISCARDS, MAY_DISCARD } verdict;

typedef struct lowerer {
    ir_builder b;
    ir_var *discarded;
    verdict *functions; /* by id */
} lowerer;

/* The result of a function that discards is never used. */
static ir_stmt *return_from(ir_builder *b, const ir_function *function)
{
    const ir_type *type = function->result_type;
    return gll_ir_statement(b, IR_RETURN,
                            type->base == IR_VOID ? NULL : gll_ir_constant(b, type, NULL));
}

static void lower_discard(lowerer *l, const ir_function *function, ir_block *block, ir_stmt *stmt)
{
    ir_builder *b = &l->b;
    ir_block *arm = block;
    ir_stmt *before = stmt;
    if (stmt->count > 0) {
        ir_stmt *branch = gll_ir_statement(b, IR_IF, stmt->src[0]);
        gll_ir_link(block, stmt, branch);
        arm = &branch->blocks[0];
        before = NULL;
    }
    gll_ir_link(arm, before, ir_assign(b, l->discarded, ir_bool(b, true)));
    gll_ir_link(arm, before, return_from(b, function));
    gll_ir_unlink(block, stmt);
}

/* ---- Calls ---- */

/* A copy of a value in a new temporary, made by a statement at the end of `block`. */
static ir_value *keep(ir_builder *b, ir_block *block, ir_value *value)
{
    ir_var *copy = gll_ir_temporary(b, "kept", value->type);
    gll_ir_link(block, NULL, ir_assign(b, copy, value));
    return ir_load(b, copy);
}

/* A call that discards must not store its results where others can see them:
 *
 *     f(data[i]);         k = i;  t = data[k];  f(t);  if (discarded) return;  data[k] = t;
 */
static void delay_store(ir_builder *b, ir_value **result, ir_block *before, ir_block *after)
{
    for (ir_value *part = *result; part->kind != IR_VAR_REF; part = part->src[0]) {
        if (part->kind == IR_ARRAY_REF && !ir_is_constant(part->src[1]))
            part->src[1] = keep(b, before, part->src[1]);
    }
    ir_value *copy = keep(b, before, *result);
    gll_ir_link(after, NULL, gll_ir_assign(b, *result, copy));
    *result = copy;
}

void gll_abi_delay_stores(ir_builder *b, ir_block *block, ir_stmt *call)
{
    ir_block before = {0}, after = {0};

    /* The arguments are stored first, and then the result. */
    for (unsigned turn = 1; turn <= call->count; turn++) {
        unsigned i = turn % call->count;
        if (call->src[i] && gll_ir_is_place(call, i) && ir_is_memory(ir_root_var(call->src[i])))
            delay_store(b, &call->src[i], &before, &after);
    }
    gll_ir_insert(b, block, call, &before);
    gll_ir_insert(b, block, call->next, &after);
}

static void return_after(lowerer *l, const ir_function *function, ir_block *block, ir_stmt *call)
{
    ir_builder *b = &l->b;
    ir_stmt *branch = gll_ir_statement(b, IR_IF, ir_load(b, l->discarded));
    gll_ir_link(&branch->blocks[0], NULL, return_from(b, function));
    gll_abi_delay_stores(b, block, call);
    gll_ir_link(block, call->next, branch);
}

/* ---- The walk. Each function returns whether its node may discard. ---- */

static bool lower_function(lowerer *l, ir_function *function);

static bool lower_block(lowerer *l, const ir_function *function, ir_block *block)
{
    bool discards = false;
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            discards |= lower_block(l, function, &stmt->blocks[i]);
        bool callee_discards = stmt->kind == IR_CALL && lower_function(l, stmt->function);
        bool is_discard = stmt->kind == IR_DISCARD || stmt->kind == IR_DEMOTE;
        l->b.at = stmt->at;
        if (is_discard)
            lower_discard(l, function, block, stmt);
        if (callee_discards)
            return_after(l, function, block, stmt);
        discards |= is_discard || callee_discards;
    }
    return discards;
}

static bool lower_function(lowerer *l, ir_function *function)
{
    verdict *known = &l->functions[function->id];
    if (*known == UNSEEN)
        *known = lower_block(l, function, &function->body) ? MAY_DISCARD : NEVER_DISCARDS;
    return *known == MAY_DISCARD;
}

ir_function *gll_abi_gather_top_level(ir_builder *b)
{
    ir_block *top_level = &b->shader->body;
    ir_function *function = gll_ir_function(b, "invocation", &gll_ir_void_type);
    for (ir_stmt *stmt = top_level->first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_DECLARE || stmt->kind == IR_FUNCTION)
            continue;
        gll_ir_unlink(top_level, stmt);
        gll_ir_link(&function->body, NULL, stmt);
    }
    gll_ir_link(top_level, NULL, gll_ir_define(b, function));
    return function;
}

void gll_abi_lower_discards(ir_shader *shader, abi_usage *usage)
{
    if (!usage->discards)
        return;
    lowerer l = {.b.shader = shader};

    /* The initialisers of globals may discard too, and need a function to return from. */
    ir_function *invocation = gll_abi_gather_top_level(&l.b);
    gll_ir_link(&shader->body, NULL, gll_ir_call(&l.b, invocation, NULL, 0, NULL));
    l.functions = UTIL_NEW_ARRAY(shader->job->scratch, verdict, shader->function_count);
    l.discarded = gll_ir_variable(&l.b, "discarded", ir_scalar_type(IR_BOOL), IR_MODE_OUTPUT);
    gll_ir_link(&shader->body, NULL, gll_ir_declare(&l.b, l.discarded));
    usage->discarded = l.discarded;
    lower_function(&l, invocation);
}
