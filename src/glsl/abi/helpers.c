/* Helper invocations compute for their neighbours' sake, and never change memory. The input
 * gl_HelperInvocation says which start as helpers, and is the flag from then on. An invocation that
 * discards goes on as one while its neighbours may still need it:
 *
 *     if (c) discard;             if (c) gl_HelperInvocation = dismissed = terminated = true;
 *     data[i] = dFdx(v);          t = dFdx(v);  if (!gl_HelperInvocation) data[i] = t;
 *                                 if (dismissed) discard;
 *     REST                        REST
 *
 * `demote` is the same without `terminated`, for which see terminated.c.
 */
#include "glsl/abi/lanes.h"
#include "glsl/abi/passes.h"
#include "glsl/discard.h"

typedef struct lowerer {
    ir_builder b;
    /* Each is null until it is needed. */
    ir_var *helper;
    ir_var *dismissed;
    ir_var *terminated;
    struct function_state {
        bool is_searched;
        bool crosses_lanes;
        bool is_delayed;
        bool discards;
    } * functions; /* by id */
} lowerer;

/* ---- Delaying discards ---- */

static bool crosses_lanes(lowerer *l, const ir_stmt *stmt);

static const ir_stmt *last_crossing(lowerer *l, const ir_block *block)
{
    const ir_stmt *stmt = block->last;
    while (stmt && !crosses_lanes(l, stmt))
        stmt = stmt->previous;
    return stmt;
}

static bool crosses_lanes(lowerer *l, const ir_stmt *stmt)
{
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        if (last_crossing(l, &stmt->blocks[i]))
            return true;
    if (stmt->kind != IR_CALL || stmt->function->intrinsic)
        return abi_calls(stmt, IR_FAMILY_LANES);
    struct function_state *callee = &l->functions[stmt->function->id];
    if (!callee->is_searched)
        callee->crosses_lanes = last_crossing(l, &stmt->function->body);
    callee->is_searched = true;
    return callee->crosses_lanes;
}

static void raise_flag(lowerer *l, ir_block *arm, ir_var **flag, const char *name)
{
    ir_builder *b = &l->b;
    if (!*flag) {
        *flag = gll_ir_variable(b, name, ir_scalar_type(IR_BOOL), IR_MODE_AUTO);
        gll_ir_link(&b->shader->body, b->shader->body.first,
                    ir_assign(b, *flag, ir_bool(b, false)));
        abi_declare_global(b, *flag);
    }
    gll_ir_link(arm, NULL, ir_assign(b, *flag, ir_bool(b, true)));
}

static void delay_discard(lowerer *l, ir_block *block, ir_stmt *discard)
{
    ir_builder *b = &l->b;
    b->at = discard->at;
    ir_stmt *branch =
        gll_ir_statement(b, IR_IF, discard->count ? discard->src[0] : ir_bool(b, true));
    raise_flag(l, &branch->blocks[0], &l->dismissed, "dismissed");
    if (discard->kind == IR_DISCARD)
        raise_flag(l, &branch->blocks[0], &l->terminated, "terminated");
    if (l->helper)
        raise_flag(l, &branch->blocks[0], &l->helper, NULL);
    gll_ir_link(block, discard, branch);
    gll_ir_unlink(block, discard);
}

static bool delay_in_block(lowerer *l, ir_block *block);

/* Each returns whether its node may discard. */
static bool delay_in_statement(lowerer *l, ir_block *block, ir_stmt *stmt)
{
    if (stmt->kind == IR_DISCARD || stmt->kind == IR_DEMOTE) {
        delay_discard(l, block, stmt);
        return true;
    }
    if (abi_calls(stmt, IR_FAMILY_NONE)) {
        struct function_state *callee = &l->functions[stmt->function->id];
        if (!callee->is_delayed)
            callee->discards = delay_in_block(l, &stmt->function->body);
        callee->is_delayed = true;
        return callee->discards;
    }
    bool discards = false;
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        discards |= delay_in_block(l, &stmt->blocks[i]);
    return discards;
}

static bool delay_in_block(lowerer *l, ir_block *block)
{
    bool discards = false;
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        discards |= delay_in_statement(l, block, stmt);
    }
    return discards;
}

/* Up to main's last statement that crosses lanes. Before that, a subgroup ends once all of it has
 * discarded. The flag is read after main too, which may return early, or call more that sets it. */
static void delay_early_discards(lowerer *l, ir_stmt *call_of_main)
{
    ir_builder *b = &l->b;
    ir_block *top_level = &b->shader->body, *body = &call_of_main->function->body;
    const ir_stmt *last = last_crossing(l, body);
    ir_stmt *rest = last ? last->next : body->first;
    for (ir_stmt *stmt = top_level->first, *next; stmt != call_of_main; stmt = next) {
        next = stmt->next;
        delay_in_statement(l, top_level, stmt);
    }
    for (ir_stmt *stmt = body->first, *next; stmt != rest; stmt = next) {
        next = stmt->next;
        if (delay_in_statement(l, body, stmt) && next != rest)
            gll_abi_jump_if_all(b, body, next, l->dismissed, IR_DISCARD);
    }
    if (!l->dismissed)
        return;
    if (rest)
        gll_ir_link(body, rest, gll_ir_statement(b, IR_DISCARD, ir_load(b, l->dismissed)));
    gll_ir_link(top_level, NULL, gll_ir_statement(b, IR_DISCARD, ir_load(b, l->dismissed)));
}

/* ---- Telling helpers ---- */

static void answer_question(ir_iter *it, ir_stmt *stmt)
{
    if (stmt->kind == IR_CALL && stmt->function->intrinsic == IR_INTRINSIC_is_helper_invocation)
        abi_replace_call(it, ir_load(&it->builder, it->context));
}

/* The flag costs the host an input, so a shader gets one only if something can tell a helper. */
static ir_var *find_helper_flag(lowerer *l, const abi_usage *usage, const ir_interface *interface)
{
    const ir_shader *shader = l->b.shader;
    ir_var *flag = NULL;
    bool writes_memory = false;
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE)
            continue;
        writes_memory |= ir_is_memory(stmt->var) && abi_use_of(usage, stmt->var).is_written;
        if (abi_is_supplied(stmt->var) && stmt->var->type == ir_scalar_type(IR_BOOL) &&
            ir_built_in_of(stmt->var) == GLL_BUILT_IN_HelperInvocation)
            flag = stmt->var;
    }
    bool has_helpers = interface->uses_quads || (interface->uses_subgroups && usage->discards);
    if (!usage->asks_if_helper && !(has_helpers && writes_memory) &&
        !(flag && abi_use_of(usage, flag).is_used))
        return NULL;
    return flag ? flag
                : abi_declare_global(
                      &l->b, gll_ir_built_in_variable(&l->b, GLL_BUILT_IN_HelperInvocation,
                                                      ir_scalar_type(IR_BOOL), IR_MODE_SYSTEM));
}

void gll_abi_lower_helpers(ir_shader *shader, abi_usage *usage, const ir_interface *interface)
{
    ir_stmt *call_of_main = shader->body.last;
    lowerer l = {.b = {.shader = shader, .at = call_of_main->at}};
    usage->helper = l.helper = find_helper_flag(&l, usage, interface);
    if (usage->discards && (interface->uses_quads || interface->uses_subgroups)) {
        l.functions =
            UTIL_NEW_ARRAY(shader->job->scratch, struct function_state, shader->function_count);
        delay_early_discards(&l, call_of_main);
    }
    if (l.terminated)
        gll_abi_contain_terminated(shader, l.terminated);
    if (usage->asks_if_helper)
        gll_ir_iterate(shader, &(ir_visitor){.stmt = answer_question, .context = l.helper});
    if (l.helper)
        gll_guard_effects(&l.b, &shader->body, l.helper);
}
