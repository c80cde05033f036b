/* Runs statements under the mask. A lane that takes another way than the walk waits at a label,
 * and runs again when the walk gets there:
 *
 *     if (c) { A } else { B }         the lanes without c wait at `otherwise`;  A
 *                                     the rest wait at `after`;  resume `otherwise`;  B
 *                                     resume `after`
 */
#include "ir/interpret/machine.h"

static void run_block(interp_machine *m, const ir_block *block);

/* ---- The mask ---- */

static void park_all(interp_machine *m, interp_label label)
{
    interp_for_each_running (lane, m)
        m->waiting[lane] = label;
    m->running_count = 0;
}

/* Parks the running lanes in which the condition fails, and returns whether there were any. */
static bool park_unless(interp_machine *m, const ir_value *condition, interp_label label)
{
    uint64_t *top = m->stack;
    const uint64_t *holds = gll_interp_evaluate(m, condition);
    size_t kept = 0;
    interp_for_each_running (lane, m) {
        m->waiting[lane] = holds[lane] ? INTERP_RUNNING : label;
        m->running[kept] = (uint32_t)lane;
        kept += holds[lane] != 0;
    }
    bool any = kept < m->running_count;
    m->running_count = kept;
    m->stack = top;
    return any;
}

static void resume(interp_machine *m, interp_label label)
{
    if (m->running_count == m->lanes)
        return;
    size_t count = 0;
    for (size_t lane = 0, lanes = m->lanes; lane < lanes; lane++) {
        interp_label waits_at = m->waiting[lane] == label ? INTERP_RUNNING : m->waiting[lane];
        m->waiting[lane] = waits_at;
        m->running[count] = (uint32_t)lane;
        count += waits_at == INTERP_RUNNING;
    }
    m->running_count = count;
}

typedef struct lane_list {
    uint32_t *lanes;
    size_t count;
} lane_list;

/* Lets idle lanes take part in loads and stores, if that is wanted, until `narrow` is called. */
static lane_list widen_if(interp_machine *m, bool is_wanted)
{
    lane_list running = {m->running, m->running_count};
    if (is_wanted) {
        m->running = m->every_lane;
        m->running_count = m->lanes;
    }
    return running;
}

static void narrow(interp_machine *m, lane_list running)
{
    m->running = running.lanes;
    m->running_count = running.count;
}

static bool is_at_home(const interp_machine *m, const ir_var *var, const ir_block *block)
{
    return m->program->variables[var->id].home == block;
}

/* ---- Control flow ---- */

static void run_if(interp_machine *m, const ir_stmt *stmt)
{
    interp_label otherwise = m->next_label++;
    interp_label after = m->next_label++;
    bool any_otherwise = park_unless(m, stmt->src[0], otherwise);
    run_block(m, &stmt->blocks[0]);
    if (any_otherwise && !stmt->blocks[1].first) {
        resume(m, otherwise);
    } else if (any_otherwise) {
        park_all(m, after);
        resume(m, otherwise);
        run_block(m, &stmt->blocks[1]);
        resume(m, after);
    }
    m->next_label = otherwise;
}

static void run_loop(interp_machine *m, const ir_stmt *stmt)
{
    interp_exits outer = m->exits;
    interp_label after = m->exits.after_loop = m->next_label++;
    interp_label again = m->exits.next_iteration = m->next_label++;
    for (;;) {
        run_block(m, &stmt->blocks[0]);
        resume(m, again);
        if (m->running_count == 0)
            break;
        if (m->iterations_left-- == 0)
            gll_ir_fail_loop_budget(m->job, m->launch);
    }
    resume(m, after);
    m->next_label = after;
    m->exits.after_loop = outer.after_loop;
    m->exits.next_iteration = outer.next_iteration;
}

static void run_return(interp_machine *m, const ir_stmt *stmt)
{
    if (stmt->count > 0) {
        interp_place result = {.part.type = stmt->src[0]->type, .rows = m->exits.result};
        lane_list running = widen_if(m, stmt == m->exits.sole_return);
        gll_interp_store(m, &result, 0, gll_interp_evaluate(m, stmt->src[0]));
        narrow(m, running);
        m->exits.sole_return = NULL;
    }
    park_all(m, m->exits.after_call);
}

/* ---- Calls ---- */

static void assign_variable(interp_machine *m, const ir_var *var, const uint64_t *value)
{
    interp_place place = {.part.type = var->type, .rows = interp_rows_of(m, var)};
    gll_interp_store(m, &place, 0, value);
}

/* Returns the function's result, which is zero in a lane that ends without giving one. */
static const uint64_t *run_body(interp_machine *m, const ir_function *function)
{
    interp_exits outer = m->exits;
    interp_label after = m->next_label++;
    uint32_t rows = function->result_type->components;
    uint64_t *result = interp_push(m, rows);
    interp_fill(result, rows * m->lanes, 0);

    m->exits = (interp_exits){.after_call = after, .result = result};
    if (interp_crosses_lanes(m->program->interface))
        m->exits.sole_return = function->body.last;
    run_block(m, &function->body);
    resume(m, after);
    m->next_label = after;
    m->exits = outer;
    return result;
}

/* Finds the places of out arguments before the call, which may change their indices. */
static void pass_arguments(interp_machine *m, const ir_stmt *call, interp_place *places)
{
    for (unsigned i = 1; i < call->count; i++) {
        const ir_var *parameter = call->function->parameters.items[i - 1];
        lane_list running = widen_if(m, is_at_home(m, parameter, &call->function->body));
        gll_interp_locate(m, call->src[i], &places[i - 1]);
        if (parameter->mode != IR_MODE_OUT)
            assign_variable(m, parameter, gll_interp_load(m, &places[i - 1]));
        narrow(m, running);
    }
}

static const uint64_t *call_function(interp_machine *m, const ir_stmt *call)
{
    const ir_function *function = call->function;
    interp_place *places = m->arguments + m->program->first_argument[function->id];
    pass_arguments(m, call, places);
    const uint64_t *result = run_body(m, function);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const ir_var *parameter = function->parameters.items[i];
        if (parameter->mode == IR_MODE_OUT || parameter->mode == IR_MODE_INOUT)
            gll_interp_store(m, &places[i], 0, interp_rows_of(m, parameter));
    }
    return result;
}

static const uint64_t *make_call(interp_machine *m, const ir_stmt *call)
{
    switch (gll_ir_intrinsics[call->function->intrinsic].family) {
    case IR_FAMILY_FENCE: __atomic_thread_fence(__ATOMIC_SEQ_CST); return NULL;
    case IR_FAMILY_ATOMIC: return gll_interp_atomic(m, call);
    case IR_FAMILY_LANES: {
        lane_list running = widen_if(m, true);
        const uint64_t *result = gll_interp_cross_lanes(m, call);
        narrow(m, running);
        return result;
    }
    default: return call_function(m, call);
    }
}

static void run_call(interp_machine *m, const ir_stmt *call, const ir_block *block)
{
    if (!call->src[0]) {
        make_call(m, call);
        return;
    }
    bool is_for_all = is_at_home(m, ir_root_var(call->src[0]), block);
    interp_place target;
    lane_list running = widen_if(m, is_for_all);
    gll_interp_locate(m, call->src[0], &target);
    narrow(m, running);
    const uint64_t *result = make_call(m, call);
    running = widen_if(m, is_for_all);
    gll_interp_store(m, &target, 0, result);
    narrow(m, running);
}

/* ---- Statements ---- */

static void run_assignment(interp_machine *m, const ir_stmt *stmt, const ir_block *block)
{
    interp_place target;
    lane_list running = widen_if(m, is_at_home(m, ir_root_var(stmt->src[0]), block));
    gll_interp_locate(m, stmt->src[0], &target);
    gll_interp_store(m, &target, stmt->mask, gll_interp_evaluate(m, stmt->src[1]));
    narrow(m, running);
}

/* A local with an initializer starts anew each time that it is declared. */
static void run_declaration(interp_machine *m, const ir_var *var)
{
    const ir_value *initializer = ir_var_extras(var)->initializer;
    bool is_local = m->exits.after_call != INTERP_RUNNING;
    if (!initializer || !is_local || !m->program->variables[var->id].written)
        return;
    uint64_t *rows = interp_rows_of(m, var);
    for (size_t i = 0; i < var->type->components; i++)
        interp_for_each_running (lane, m)
            rows[i * m->lanes + lane] = initializer->bits[i];
}

static void run_block(interp_machine *m, const ir_block *block)
{
    uint64_t *top = m->stack;
    for (const ir_stmt *stmt = block->first; stmt && m->running_count > 0; stmt = stmt->next) {
        switch (stmt->kind) {
        case IR_DECLARE: run_declaration(m, stmt->var); break;
        case IR_ASSIGN: run_assignment(m, stmt, block); break;
        case IR_CALL: run_call(m, stmt, block); break;
        case IR_IF: run_if(m, stmt); break;
        case IR_LOOP: run_loop(m, stmt); break;
        case IR_BREAK: park_all(m, m->exits.after_loop); break;
        case IR_CONTINUE: park_all(m, m->exits.next_iteration); break;
        case IR_RETURN: run_return(m, stmt); break;
        default: break; /* a function's definition, or a barrier, which the whole group is at */
        }
        m->stack = top;
    }
}

void gll_interp_run_shader(interp_machine *m)
{
    for (size_t lane = 0; lane < m->lanes; lane++)
        m->every_lane[lane] = (uint32_t)lane;
    m->running_count = 0;
    resume(m, INTERP_RUNNING);
    m->next_label = INTERP_FIRST_LABEL;
    m->iterations_left = m->launch->loop_budget;
    run_block(m, &m->program->shader->body);
}
