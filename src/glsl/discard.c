/* Ends a discarded invocation by returns, or keeps one that goes on from having any effect:
 *
 *     void f() { if (c) discard; A }          void f() { if (c) { discarded = true; return; } A }
 *     void main() { f(); B }                  void main() { f(); if (discarded) return; B }
 * or
 *     data[i] = x;                            if (!discarded) data[i] = x;
 */
#include "glsl/discard.h"

#include "glsl/split.h"
#include "ir/arithmetic.h"
#include "ir/share.h"

typedef enum verdict { UNSEEN, NEVER_DISCARDS, MAY_DISCARD } verdict;

typedef struct lowerer {
    ir_builder b;
    ir_var *discarded;
    discard_kinds kinds;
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

/* A call that discards must not store its results where others can see them:
 *
 *     f(data[i]);         k = i;  t = data[k];  f(t);  if (discarded) return;  data[k] = t;
 */
static void delay_store(ir_builder *b, ir_value **result, ir_block *before, ir_block *after)
{
    gll_pin_indices(b, before, *result, PIN_VARIABLES_TOO);
    ir_value *copy = gll_pin_value(b, before, "kept", *result);
    gll_ir_link(after, NULL, gll_ir_assign(b, *result, copy));
    *result = copy;
}

static void delay_stores(ir_builder *b, ir_block *block, ir_stmt *call)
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
    delay_stores(b, block, call);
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
        bool is_discard =
            stmt->kind == IR_DISCARD || (stmt->kind == IR_DEMOTE && l->kinds == DISCARD_AND_DEMOTE);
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

void gll_return_on_discard(ir_shader *shader, ir_var *flag, discard_kinds kinds)
{
    verdict *functions = UTIL_NEW_ARRAY(shader->job->scratch, verdict, shader->function_count);
    lowerer l = {{.shader = shader}, flag, kinds, functions};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION)
            lower_function(&l, stmt->function);
    }
}

/* ---- Guards ---- */

/* A quad's operations serve for derivatives, so helpers take part in them. */
static bool joins_subgroup(ir_intrinsic intrinsic)
{
    bool is_for_quads = intrinsic >= IR_INTRINSIC_subgroup_quad_broadcast &&
                        intrinsic <= IR_INTRINSIC_subgroup_quad_swap_diagonal;
    return gll_ir_intrinsics[intrinsic].family == IR_FAMILY_SUBGROUP &&
           ir_intrinsic_has(intrinsic, IR_CALL_CONVERGENT) && !is_for_quads;
}

static bool has_effect(const ir_stmt *stmt)
{
    if (stmt->kind != IR_CALL)
        return stmt->kind == IR_ASSIGN && ir_is_memory(ir_root_var(stmt->src[0]));
    ir_intrinsic intrinsic = stmt->function->intrinsic;
    if (!intrinsic)
        return !stmt->function->body.first;
    return joins_subgroup(intrinsic) || (ir_intrinsic_has(intrinsic, IR_CALL_WRITES) &&
                                         gll_ir_intrinsics[intrinsic].family != IR_FAMILY_FENCE);
}

/* Moves a statement into an `if`, and returns that. */
static ir_stmt *unless(ir_builder *b, ir_var *flag, ir_block *block, ir_stmt *stmt)
{
    ir_stmt *branch = gll_ir_statement(b, IR_IF, ir_logic_not(b, ir_load(b, flag)));
    gll_ir_link(block, stmt, branch);
    gll_ir_unlink(block, stmt);
    gll_ir_link(&branch->blocks[0], NULL, stmt);
    return branch;
}

void gll_guard_effects(ir_builder *b, ir_block *block, ir_var *flag)
{
    ir_for_each_stmt (stmt, block) {
        b->at = stmt->at;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            gll_guard_effects(b, &stmt->blocks[i], flag);
        if (stmt->kind == IR_FUNCTION)
            gll_guard_effects(b, &stmt->function->body, flag);
        else if (has_effect(stmt))
            stmt = unless(b, flag, block, stmt);
        else if (stmt->kind == IR_CALL)
            delay_stores(b, block, stmt);
    }
}
