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
#include "backend/dag/translate/translate.h"

enum {
    /* Past so many open arms in one block, all are ended, and the flag guards the rest. */
    MOST_OPEN_IN_BLOCK = 8,
    /* Deeper than this no arm stays open, since later phases recurse on the nesting. */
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

void gll_dag_return(dag_translator *t)
{
    dag_set_cell(t, DAG_RETURNED, DAG_TRUE);
    gll_dag_break(t);
}

static void return_value(dag_translator *t, const ir_stmt *stmt)
{
    if (stmt->count > 0 && stmt->src[0]) {
        uint32_t value = gll_dag_push(t, stmt->src[0]);
        for (uint32_t i = 0; i < t->results; i++)
            dag_set_cell(t, t->result + i, t->stack.items[value + i]);
    }
    gll_dag_return(t);
}

/* An invocation that is still running has taken no jump. */
static void clear_flags(dag_translator *t)
{
    for (uint32_t flag = DAG_STOPPED; flag < DAG_FLAG_END; flag++)
        dag_set_cell(t, flag, DAG_FALSE);
}

static void leave_if(dag_translator *t, dag_ref condition, bool discards)
{
    if (condition == DAG_FALSE)
        return;
    if (condition != DAG_TRUE)
        gll_dag_begin_if(t, condition);
    if (discards)
        dag_set_cell(t, DAG_DISCARDED, DAG_TRUE);
    gll_dag_return(t);
    if (condition != DAG_TRUE) {
        gll_dag_begin_else(t);
        clear_flags(t);
    }
}

void gll_dag_return_if(dag_translator *t, dag_ref condition)
{
    leave_if(t, condition, false);
}

static void discard(dag_translator *t, const ir_stmt *stmt)
{
    bool conditional = stmt->count > 0 && stmt->src[0];
    leave_if(t, conditional ? gll_dag_value_of(t, stmt->src[0]) : DAG_TRUE, true);
}

static void translate_block(dag_translator *t, const ir_block *block)
{
    uint32_t scope = t->scope.count;
    gll_dag_statements(t, block->first, NULL);
    gll_dag_end_scope(t, scope);
}

static bool ends_in_jump(const ir_block *block)
{
    return block->last && block->last->kind >= IR_BREAK && block->last->kind <= IR_DISCARD;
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
    uint32_t depth = t->branches.count;
    gll_dag_begin_if(t, swapped ? dag_op1(t->g, DAG_bnot, condition) : condition);
    translate_block(t, &stmt->blocks[swapped]);
    bool always_jumps = dag_cell_value(t, DAG_STOPPED) == DAG_TRUE;
    gll_dag_begin_else(t);
    translate_block(t, &stmt->blocks[!swapped]);
    if (!always_jumps)
        gll_dag_end_ifs(t, depth);
}

/* Opens an arm for the invocations that have not jumped. */
static void guard_rest(dag_translator *t)
{
    gll_dag_begin_if(t, dag_cell_value(t, DAG_STOPPED));
    dag_set_cell(t, DAG_STOPPED, DAG_TRUE);
    gll_dag_forget_stopped(t);
    gll_dag_begin_else(t);
    clear_flags(t);
}

/* ---- Calls ---- */

static dag_atomic_kind atomic_kind(ir_intrinsic intrinsic, bool is_signed)
{
    switch (intrinsic) {
    case IR_INTRINSIC_atomic_add: return DAG_ATOMIC_ADD;
    case IR_INTRINSIC_atomic_and: return DAG_ATOMIC_AND;
    case IR_INTRINSIC_atomic_or: return DAG_ATOMIC_OR;
    case IR_INTRINSIC_atomic_xor: return DAG_ATOMIC_XOR;
    case IR_INTRINSIC_atomic_min: return is_signed ? DAG_ATOMIC_IMIN : DAG_ATOMIC_UMIN;
    case IR_INTRINSIC_atomic_max: return is_signed ? DAG_ATOMIC_IMAX : DAG_ATOMIC_UMAX;
    case IR_INTRINSIC_atomic_exchange: return DAG_ATOMIC_EXCHANGE;
    default: return DAG_ATOMIC_COMPARE_SWAP;
    }
}

static void call_atomic(dag_translator *t, const ir_stmt *call)
{
    dag_place place = gll_dag_locate(t, call->src[1]);
    dag_atomic_kind kind =
        atomic_kind(call->function->intrinsic, ir_is_signed(place.layout.type->base));
    dag_ref comparand = call->count > 3 ? gll_dag_value_of(t, call->src[2]) : 0;
    dag_ref value = gll_dag_value_of(t, call->src[call->count - 1]);
    dag_push(t, gll_dag_atomic(t, &place, kind, value, comparand));
}

static void declare_result(void *context, ir_base base, uint32_t offset)
{
    dag_translator *t = context;
    (void)offset;
    gll_dag_new_cell(t, gll_dag_undef(t->g, dag_type_of(base)));
}

/* A function that runs off its end gives zeros, and not what some register held. */
static void declare_zero_result(void *context, ir_base base, uint32_t offset)
{
    dag_translator *t = context;
    (void)offset;
    gll_dag_new_cell(t, dag_tree_constant(t->g, base, 0));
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
    dag_loop *loop = t->loop;
    uint32_t result = t->result, results = t->results;

    t->loop = NULL;
    t->result = t->cells.count;
    t->results = function->result_type->components;
    if (t->results)
        gll_ir_place_scalars((ir_place){.type = function->result_type},
                             always_returns(&function->body) ? declare_result : declare_zero_result,
                             t);
    if (t->hoists_locals)
        declare_all(t, &function->body);
    translate_block(t, &function->body);
    for (uint32_t i = 0; i < t->results; i++)
        dag_push(t, dag_cell_value(t, t->result + i));
    dag_set_cell(t, DAG_STOPPED, DAG_FALSE);
    dag_set_cell(t, DAG_RETURNED, DAG_FALSE);

    t->loop = loop;
    t->result = result;
    t->results = results;
}

static bool is_copied_out(const ir_var *parameter)
{
    return parameter->mode == IR_MODE_OUT || parameter->mode == IR_MODE_INOUT;
}

/* Finds the places of out arguments now, since the call may change their indices. */
static void pass_arguments(dag_translator *t, const ir_stmt *call)
{
    for (unsigned i = 1; i < call->count; i++) {
        const ir_var *parameter = call->function->parameters.items[i - 1];
        uint32_t value = t->stack.count;
        if (is_copied_out(parameter)) {
            util_push(t->g->arena, &t->arguments, gll_dag_locate(t, call->src[i]));
            gll_dag_read(t, &util_last(&t->arguments));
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

static void copy_out(dag_translator *t, const ir_function *function, uint32_t argument)
{
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const ir_var *parameter = function->parameters.items[i];
        if (!is_copied_out(parameter))
            continue;
        uint32_t value = t->stack.count;
        dag_place place = gll_dag_place_of_variable(t, parameter);
        gll_dag_read(t, &place);
        gll_dag_write(t, &t->arguments.items[argument++], 0, value);
    }
}

/* A discarded invocation must not write the results, which may lie in memory. */
static void call(dag_translator *t, const ir_stmt *stmt)
{
    const ir_function *function = stmt->function;
    if (gll_ir_intrinsics[function->intrinsic].family == IR_FAMILY_FENCE) {
        gll_dag_fence(t, function);
        return;
    }
    uint32_t target = t->arguments.count, value = t->stack.count, block_arm = t->block_arm;
    if (stmt->src[0])
        util_push(t->g->arena, &t->arguments, gll_dag_locate(t, stmt->src[0]));
    uint32_t first_argument = t->arguments.count, scope = t->scope.count;

    if (function->intrinsic) {
        call_atomic(t, stmt);
    } else {
        t->block_arm = t->arm;
        pass_arguments(t, stmt);
        inline_body(t, function);
        t->block_arm = block_arm;
        gll_dag_return_if(t, dag_cell_value(t, DAG_DISCARDED));
    }
    if (dag_cell_value(t, DAG_STOPPED) == DAG_FALSE) {
        copy_out(t, function, first_argument);
        if (stmt->src[0])
            gll_dag_write(t, &t->arguments.items[target], 0, value);
    }
    t->arguments.count = target;
    gll_dag_end_scope(t, scope);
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
    case IR_DISCARD: discard(t, stmt); break;
    case IR_BARRIER: gll_dag_effect(t->g, &(dag_node){.op = DAG_barrier}); break;
    default: break;
    }
}

void gll_dag_statements(dag_translator *t, const ir_stmt *first, const ir_stmt *end)
{
    uint32_t depth = t->branches.count, top = t->stack.count, block_arm = t->block_arm;
    t->block_arm = t->arm;
    for (const ir_stmt *stmt = first; stmt != end; stmt = stmt->next) {
        if (t->branches.count - depth > MOST_OPEN_IN_BLOCK || t->branches.count > DEEPEST_OPEN)
            gll_dag_end_ifs(t, depth);
        if (dag_cell_value(t, DAG_STOPPED) == DAG_TRUE)
            break;
        if (dag_cell_value(t, DAG_STOPPED) != DAG_FALSE)
            guard_rest(t);
        dag_spend(t, 1);
        statement(t, stmt);
        t->stack.count = top;
    }
    gll_dag_end_ifs(t, depth);
    t->block_arm = block_arm;
}

/* ---- The shader ---- */

static void store_for_invocation(dag_translator *t, const ir_type *type, ir_home home)
{
    dag_place place = {.kind = DAG_IN_MEMORY,
                       .layout = {.type = type, .offset = home.offset},
                       .in_range = DAG_TRUE,
                       .slot = home.slot,
                       .element = gll_dag_built_in(t->g, t->interface, IR_HOME_GLOBAL_ID, 0),
                       .stride = t->interface->slots.items[home.slot].stride};
    gll_dag_write(t, &place, 0, 0);
    t->stack.count = 0;
}

static void store_outputs(dag_translator *t)
{
    ir_for_each_stmt (stmt, &t->shader->body) {
        if (stmt->kind != IR_DECLARE || stmt->var->mode != IR_MODE_OUTPUT)
            continue;
        ir_home home = ir_home_of(t->interface, stmt->var);
        if (home.kind != IR_HOME_INVOCATION)
            continue;
        dag_place place = gll_dag_place_of_variable(t, stmt->var);
        gll_dag_read(t, &place);
        store_for_invocation(t, stmt->var->type, home);
    }
    if (t->interface->discarded_slot >= 0) {
        dag_push(t, dag_cell_value(t, DAG_DISCARDED));
        store_for_invocation(t, ir_scalar_type(IR_BOOL),
                             (ir_home){.slot = (uint32_t)t->interface->discarded_slot});
    }
}

static void translate_shader(dag_translator *t)
{
    for (uint32_t flag = 0; flag < DAG_FLAG_END; flag++)
        gll_dag_new_cell(t, DAG_FALSE);
    set_fast_math(t, NULL);
    declare_all(t, &t->shader->body);
    ir_for_each_stmt (stmt, &t->shader->body) {
        if (stmt->kind != IR_DECLARE && stmt->kind != IR_FUNCTION)
            gll_dag_statements(t, stmt, stmt->next);
    }
    const ir_function *main_function = gll_ir_find_main(t->shader);
    if (main_function)
        inline_body(t, main_function);
    t->stack.count = 0;
    store_outputs(t);
}

/* Whether an array needs memory shows only once loops are unrolled. So all start in cells, and
 * translation starts again if some turn out to. */
void gll_dag_translate(dag_graph *g, const ir_shader *shader, dag_program *program)
{
    dag_variable *variables = UTIL_NEW_ARRAY(g->arena, dag_variable, shader->var_count);
    dag_ref start = g->count;
    bool hoists_locals = false;
    for (unsigned attempt = 1;; attempt++) {
        dag_translator t = {
            .g = g,
            .shader = shader,
            .interface = program->interface,
            .variables = variables,
            .function_scans = UTIL_NEW_ARRAY(g->arena, uint32_t, shader->function_count),
            .may_retry = attempt < MOST_ATTEMPTS,
            .hoists_locals = hoists_locals,
        };
        util_reserve(g->arena, &t.cells, 2 * (size_t)shader->var_count + USUAL_DEPTH);
        util_reserve(g->arena, &t.stack, USUAL_DEPTH);
        util_reserve(g->arena, &t.scope, USUAL_DEPTH);
        translate_shader(&t);
        hoists_locals |= t.scope_escaped;
        if (t.indexed.count == 0 && hoists_locals == t.hoists_locals) {
            program->private_bytes = t.private_bytes;
            program->table = t.table.items;
            program->table_words = t.table.count;
            return;
        }
        for (uint32_t id = 0; id < shader->var_count; id++)
            variables[id] = (dag_variable){.in_memory = variables[id].in_memory};
        for (uint32_t i = 0; i < t.indexed.count; i++)
            variables[t.indexed.items[i]->id].in_memory = true;
        gll_dag_truncate(g, start);
        memset(g->states, 0, sizeof g->states);
    }
}
