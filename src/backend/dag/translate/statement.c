/* Translates statements, calls and the whole shader.
 *
 * The graph has no jumps. A jump sets DAG_STOPPED, and the loop or the call that it aims at clears
 * the flag again. If an arm always jumps, the rest of the block becomes the other arm:
 *
 *     if (a) return;              if a;  else;  REST;  end_if
 *     REST
 *
 * If it only may jump, the rest of the block is guarded by the flag:
 *
 *     if (a) {                    if a
 *         if (b) return;            if b;  else;  F;  end_if
 *         F                       else;  end_if
 *     }                           stopped = merge a, b, false
 *     REST                        if stopped;  else;  REST;  end_if
 *
 * Such a second arm is called open: it lasts beyond its own statement, to the end of the block.
 */
#include "backend/dag/phases.h"
#include "backend/dag/translate/flow.h"
#include "backend/dag/translate/memory.h"
#include "backend/dag/translate/place.h"

enum {
    /* Past so many open arms in one block, all are ended, and the flag guards the rest. */
    MOST_OPEN_IN_BLOCK = 8,
    /* Deeper than this only one stays open, since later phases recurse on the nesting. With none,
     * each statement would be an arm of its own, and idle lanes would lose what they compute. */
    DEEPEST_OPEN = 64,
    /* After so many attempts, arrays that are still in cells get long selects instead of memory. */
    MOST_ATTEMPTS = 4,
    USUAL_DEPTH = 64, /* of the translator's stacks */
};

static void set_fast_math(dag_translator *t, const ir_value *target)
{
    const ir_var *var = target ? ir_root_var(target) : NULL;
    bool precise = var && var->qualifiers & IR_PRECISE;
    t->g->fast_math = t->g->relaxed && !precise ? DAG_FAST_MATH : 0;
}

/* A whole variable in cells is the commonest target, and needs no place. */
static void assign(dag_translator *t, const ir_stmt *stmt)
{
    set_fast_math(t, stmt->src[0]);
    uint32_t cell = dag_first_cell(t, stmt->src[0]);
    if (cell && ir_is_scalar(stmt->src[0]->type)) {
        dag_set_cell(t, cell, gll_dag_value_of(t, stmt->src[1]));
    } else if (cell) {
        uint32_t value = gll_dag_push(t, stmt->src[1]);
        for (uint32_t i = 0; i < stmt->src[0]->type->components; i++)
            if (!stmt->mask || stmt->mask >> i & 1)
                dag_set_cell(t, cell + i, t->stack.items[value++]);
    } else {
        uint32_t value = gll_dag_push(t, stmt->src[1]);
        dag_place target = gll_dag_locate(t, stmt->src[0]);
        gll_dag_write(t, &target, stmt->mask, value);
    }
    set_fast_math(t, NULL);
}

/* ---- Jumps and branches ---- */

static void return_value(dag_translator *t, const ir_stmt *stmt)
{
    if (stmt->count > 0) {
        uint32_t value = gll_dag_push(t, stmt->src[0]);
        for (uint32_t i = 0; i < t->flow->frame.results; i++)
            dag_set_cell(t, t->flow->frame.result + i, t->stack.items[value + i]);
    }
    gll_dag_return(t);
}

static void translate_block(dag_translator *t, const ir_block *block)
{
    uint32_t scope = t->locals->scope.count;
    gll_dag_statements(t, block->first, NULL);
    gll_dag_end_scope(t, scope);
}

static bool ends_in_jump(const ir_block *block)
{
    const ir_stmt *last = block->last;
    return last && (last->kind == IR_BREAK || last->kind == IR_CONTINUE || last->kind == IR_RETURN);
}

/* An arm that always jumps comes first, and the other stays open for the rest of the block. */
static void branch(dag_translator *t, const ir_stmt *stmt)
{
    dag_ref condition = gll_dag_value_of(t, stmt->src[0]);
    if (dag_is(t->g, condition, DAG_const)) {
        translate_block(t, &stmt->blocks[condition == DAG_FALSE]);
        return;
    }
    bool swapped = ends_in_jump(&stmt->blocks[1]) && !ends_in_jump(&stmt->blocks[0]);
    uint32_t depth = t->branches->open.count;
    gll_dag_begin_if(t, swapped ? dag_op1(t->g, DAG_bnot, condition) : condition);
    translate_block(t, &stmt->blocks[swapped]);
    bool always_jumps = dag_cell_value(t, DAG_STOPPED) == DAG_TRUE;
    gll_dag_begin_else(t);
    translate_block(t, &stmt->blocks[!swapped]);
    if (!always_jumps)
        gll_dag_end_ifs(t, depth);
}

/* ---- Calls ---- */

static void call_atomic(dag_translator *t, const ir_stmt *call)
{
    dag_place place = gll_dag_locate(t, call->src[1]);
    dag_ref comparand = call->count > 3 ? gll_dag_value_of(t, call->src[2]) : 0;
    dag_ref value = gll_dag_value_of(t, call->src[call->count - 1]);
    dag_push(t, gll_dag_atomic(t, &place, call->function->intrinsic, value, comparand));
}

static void declare_undefined_result(void *t, ir_base base, uint32_t offset)
{
    (void)offset;
    gll_dag_new_cell(t, gll_dag_undef(((dag_translator *)t)->g, dag_type_of(base)));
}

/* A function that runs off its end gives zeros, and not what some register held. */
static void declare_zero_result(void *t, ir_base base, uint32_t offset)
{
    (void)offset;
    gll_dag_new_cell(t, dag_tree_constant(((dag_translator *)t)->g, base, 0));
}

static bool always_returns(const ir_block *block)
{
    const ir_stmt *last = block->last;
    if (last && last->kind == IR_IF)
        return always_returns(&last->blocks[0]) && always_returns(&last->blocks[1]);
    return last && last->kind == IR_RETURN;
}

static void declare_all(dag_translator *t, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        if (stmt->kind == IR_DECLARE)
            gll_dag_declare(t, stmt->var);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            declare_all(t, &stmt->blocks[i]);
    }
}

/* Pushes the result. */
static void inline_body(dag_translator *t, const ir_function *function)
{
    dag_frame caller = t->flow->frame;
    dag_frame callee = {.result = t->cells.count, .results = function->result_type->components};
    gll_ir_place_scalars(
        (ir_place){.type = function->result_type},
        always_returns(&function->body) ? declare_undefined_result : declare_zero_result, t);
    if (t->locals->are_hoisted)
        declare_all(t, &function->body);

    t->flow->frame = callee;
    translate_block(t, &function->body);
    t->flow->frame = caller;
    dag_set_cell(t, DAG_STOPPED, DAG_FALSE);
    dag_set_cell(t, DAG_RETURNED, DAG_FALSE);
    for (uint32_t i = 0; i < callee.results; i++)
        dag_push(t, dag_cell_value(t, callee.result + i));
}

/* Finds the places of out arguments now, since the call may change their indices. */
static void pass_arguments(dag_translator *t, const ir_stmt *call)
{
    for (unsigned i = 1; i < call->count; i++) {
        const ir_var *parameter = call->function->parameters.items[i - 1];
        uint32_t value = t->stack.count;
        if (gll_ir_is_place(call, i)) {
            util_push(t->g->arena, &t->flow->targets, gll_dag_locate(t, call->src[i]));
            gll_dag_read(t, &util_last(&t->flow->targets));
        } else {
            gll_dag_push(t, call->src[i]);
        }
        gll_dag_declare(t, parameter);
        dag_place place = gll_dag_place_of_variable(t, parameter);
        if (parameter->mode != IR_MODE_OUT)
            gll_dag_write(t, &place, 0, value);
        t->stack.count = value;
    }
}

static void copy_out(dag_translator *t, const ir_stmt *call, uint32_t target)
{
    for (unsigned i = 1; i < call->count; i++) {
        if (!gll_ir_is_place(call, i))
            continue;
        uint32_t value = t->stack.count;
        dag_place parameter = gll_dag_place_of_variable(t, call->function->parameters.items[i - 1]);
        gll_dag_read(t, &parameter);
        gll_dag_write(t, &t->flow->targets.items[target++], 0, value);
    }
}

/* Pushes the result. */
static void call_function(dag_translator *t, const ir_stmt *call)
{
    uint32_t targets = t->flow->targets.count, scope = t->locals->scope.count;
    uint32_t outer_block = dag_begin_block(t);
    pass_arguments(t, call);
    inline_body(t, call->function);
    t->branches->block_arm = outer_block;
    copy_out(t, call, targets);
    t->flow->targets.count = targets;
    gll_dag_end_scope(t, scope);
}

static void call_blend(dag_translator *t, const ir_stmt *call)
{
    ir_intrinsic intrinsic = call->function->intrinsic;
    dag_op op = intrinsic == IR_INTRINSIC_blend_low_bytes    ? DAG_blend_low_bytes
                : intrinsic == IR_INTRINSIC_blend_high_bytes ? DAG_blend_high_bytes
                                                             : DAG_blend_halves;
    dag_ref from = gll_dag_value_of(t, call->src[1]), to = gll_dag_value_of(t, call->src[2]);
    dag_push(t, gll_dag_op(t->g, op, from, to, gll_dag_value_of(t, call->src[3])));
}

static void call(dag_translator *t, const ir_stmt *stmt)
{
    if (stmt->src[0])
        util_push(t->g->arena, &t->flow->targets, gll_dag_locate(t, stmt->src[0]));
    uint32_t result = t->stack.count;
    switch (gll_ir_intrinsics[stmt->function->intrinsic].family) {
    case IR_FAMILY_FENCE: gll_dag_fence(t, stmt->function); break;
    case IR_FAMILY_ATOMIC: call_atomic(t, stmt); break;
    case IR_FAMILY_LANES: gll_dag_cross_lanes(t, stmt); break;
    case IR_FAMILY_BLEND: call_blend(t, stmt); break;
    default: call_function(t, stmt); break;
    }
    if (stmt->src[0])
        gll_dag_write(t, &util_pop(&t->flow->targets), 0, result);
}

/* ---- Blocks ---- */

static void statement(dag_translator *t, const ir_stmt *stmt)
{
    switch (stmt->kind) {
    case IR_DECLARE:
        if (t->variables[stmt->var->id].in_scope)
            gll_dag_initialise(t, stmt->var);
        else
            gll_dag_declare(t, stmt->var);
        break;
    case IR_ASSIGN: assign(t, stmt); break;
    case IR_CALL: call(t, stmt); break;
    case IR_IF: branch(t, stmt); break;
    case IR_LOOP: gll_dag_loop(t, stmt); break;
    case IR_BREAK: gll_dag_break(t); break;
    case IR_CONTINUE: dag_set_cell(t, DAG_STOPPED, DAG_TRUE); break;
    case IR_RETURN: return_value(t, stmt); break;
    case IR_BARRIER: gll_dag_effect(t->g, &(dag_node){.op = DAG_barrier}); break;
    default: break;
    }
}

void gll_dag_statements(dag_translator *t, const ir_stmt *first, const ir_stmt *end)
{
    uint32_t depth = t->branches->open.count, top = t->stack.count;
    uint32_t outer_block = dag_begin_block(t);
    for (const ir_stmt *stmt = first; stmt != end; stmt = stmt->next) {
        uint32_t open = t->branches->open.count;
        if (open - depth > (open > DEEPEST_OPEN ? 1 : MOST_OPEN_IN_BLOCK))
            gll_dag_end_ifs(t, depth);
        if (dag_cell_value(t, DAG_STOPPED) == DAG_TRUE)
            break;
        if (dag_cell_value(t, DAG_STOPPED) != DAG_FALSE)
            gll_dag_guard_rest(t);
        dag_spend(t, 1);
        statement(t, stmt);
        t->stack.count = top;
    }
    gll_dag_end_ifs(t, depth);
    t->branches->block_arm = outer_block;
}

/* ---- The shader ---- */

/* A global may be used above its declaration, so all are declared first. */
static void translate_shader(dag_translator *t, const ir_shader *shader)
{
    util_reserve(t->g->arena, &t->cells, 2 * (size_t)shader->var_count + USUAL_DEPTH);
    util_reserve(t->g->arena, &t->stack, USUAL_DEPTH);
    util_reserve(t->g->arena, &t->locals->scope, USUAL_DEPTH);
    for (uint32_t flag = 0; flag < DAG_FLAG_END; flag++)
        gll_dag_new_cell(t, DAG_FALSE);
    set_fast_math(t, NULL);
    declare_all(t, &shader->body);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE && stmt->kind != IR_FUNCTION)
            gll_dag_statements(t, stmt, stmt->next);
    }
}

/* Whether an array needs memory shows only once loops are unrolled. So all start in cells, and
 * translation starts again if some turn out to. */
void gll_dag_translate(dag_graph *g, const ir_shader *shader, dag_program *program)
{
    dag_variable *variables = UTIL_NEW_ARRAY(g->arena, dag_variable, shader->var_count);
    const dag_program empty = *program;
    dag_ref start = g->count;
    bool hoists = false;
    for (unsigned attempt = 1;; attempt++) {
        struct dag_branches branches = {0};
        struct dag_locals locals = {.may_move_to_memory = attempt < MOST_ATTEMPTS,
                                    .are_hoisted = hoists};
        struct dag_flow flow = {.function_scans =
                                    UTIL_NEW_ARRAY(g->arena, uint32_t, shader->function_count)};
        dag_translator t = {g,
                            program,
                            .variables = variables,
                            .branches = &branches,
                            .locals = &locals,
                            .memory = gll_dag_start_memory(g->arena),
                            .flow = &flow};
        translate_shader(&t, shader);
        hoists |= locals.has_escaped;
        if (locals.indexed.count == 0 && hoists == locals.are_hoisted)
            return;

        for (uint32_t id = 0; id < shader->var_count; id++)
            variables[id] = (dag_variable){.in_memory = variables[id].in_memory};
        util_for_each (var, &locals.indexed)
            variables[(*var)->id].in_memory = true;
        *program = empty;
        gll_dag_truncate(g, start);
        memset(g->states, 0, sizeof g->states);
    }
}
