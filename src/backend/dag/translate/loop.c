/* Translates loops. Each cell that a loop may change gets a phi at its start and an exit after it:
 *
 *     for (n = 0; x > 1; n++) {       loop
 *         if (x == 7) break;            x1 = phi x, x3;  n1 = phi 0, n3
 *         x >>= 1;                      break_if !(x1 > 1)
 *     }                                 seven = x1 == 7
 *     use(n);                           if seven;  else;  x2 = x1 >> 1;  n2 = n1 + 1;  end_if
 *                                       x3 = merge seven, undef, x2
 *                                       n3 = merge seven, undef, n2
 *                                     end_loop seven
 *                                     use(exit n1, n1)
 *
 * A leading `if (...) break` is the loop's test, and becomes its break_if. Any other break sets
 * DAG_LEFT, which end_loop reads, and copies the cells into captures, which are the exits' second
 * operands.
 *
 * Every loop is first translated like that, which shows its size and whether it is counted. A short
 * counted one is then dropped from the graph, and translated again once for each trip.
 */
#include "backend/dag/translate/flow.h"
#include "backend/dag/translate/memory.h"
#include "backend/dag/translate/place.h"

enum {
    MOST_COUNTED_TRIPS = 64,
    MOST_UNROLLED_TRIPS = 32,
    MOST_UNROLLED_NODES = 768,
    /* Unrolling is worth more where it can keep an array in registers. */
    MOST_UNROLLED_INDEXING_NODES = 4096,
    /* Nested attempts multiply, and must not use up what inlining may need. */
    MOST_WORK_TO_UNROLL = DAG_MOST_WORK / 32,
    DEEPEST_COUNTER = 4,
};

/* A cell that the loop may change. */
typedef struct carried {
    uint32_t cell;
    dag_ref entry;
    dag_ref phi; /* 0 if only a return sets the cell, which therefore never goes round */
    dag_ref at_test;
} carried;

typedef struct dag_loop {
    struct dag_loop *outer;
    UTIL_ARRAY(carried) carried;
    uint32_t first_capture; /* as many cells, for the values with which a break leaves */
    const ir_stmt *test;    /* the `if (...) break` after straight-line code, or null */
    bool is_flat;           /* it runs once or is unrolled, so there is no loop in the graph */
    uint32_t scope;         /* how many variables are in scope outside it */
    unsigned breaks;
    bool continues;
    bool returns;
} dag_loop;

/* ---- What a loop changes ---- */

typedef struct scan {
    dag_translator *t;
    dag_loop *loop;
    bool in_inner_loop;
    bool in_callee;
} scan;

static void carry_cells(const scan *s, uint32_t first, uint32_t count)
{
    dag_spend(s->t, count);
    for (uint32_t cell = first; cell < first + count; cell++)
        util_push(s->t->g->arena, &s->loop->carried,
                  (carried){.cell = cell, .entry = dag_cell_value(s->t, cell)});
}

/* True the first time only. */
static bool meet(const scan *s, uint32_t *latest_scan)
{
    bool is_new = *latest_scan != s->t->flow->scans;
    *latest_scan = s->t->flow->scans;
    return is_new;
}

/* What is not in scope yet is declared inside the loop, and starts anew in each iteration. */
static void scan_variable(const scan *s, const ir_var *var)
{
    dag_variable *variable = &s->t->variables[var->id];
    if (variable->in_scope && !variable->in_memory && meet(s, &variable->scan))
        carry_cells(s, variable->first, var->type->components);
}

static void scan_target(const scan *s, const ir_value *target)
{
    if (!target)
        return;
    scan_variable(s, ir_root_var(target));
    gll_dag_note_write(s->t, ir_root_var(target));
}

static void scan_block(scan s, const ir_block *block);

static void scan_call(scan s, const ir_stmt *call)
{
    const ir_function *function = call->function;
    for (unsigned i = 0; i < call->count; i++)
        if (gll_ir_is_place(call, i))
            scan_target(&s, call->src[i]);
    gll_dag_note_call(s.t, function);
    if (function->intrinsic || !meet(&s, &s.t->flow->function_scans[function->id]))
        return;
    s.in_callee = s.in_inner_loop = true;
    scan_block(s, &function->body);
}

static void scan_block(scan s, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        dag_spend(s.t, 1);
        switch (stmt->kind) {
        case IR_DECLARE: scan_variable(&s, stmt->var); break;
        case IR_ASSIGN: scan_target(&s, stmt->src[0]); break;
        case IR_CALL: scan_call(s, stmt); break;
        case IR_BREAK: s.loop->breaks += !s.in_inner_loop; break;
        case IR_CONTINUE: s.loop->continues |= !s.in_inner_loop; break;
        case IR_RETURN: s.loop->returns |= !s.in_callee; break;
        default: break;
        }
        scan inner = s;
        inner.in_inner_loop |= stmt->kind == IR_LOOP;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            scan_block(inner, &stmt->blocks[i]);
    }
}

static bool is_lone_break(const ir_block *block)
{
    return block->first && block->first->kind == IR_BREAK;
}

static const ir_stmt *find_test(const ir_block *body)
{
    const ir_stmt *stmt = body->first;
    while (stmt && (stmt->kind == IR_DECLARE || stmt->kind == IR_ASSIGN))
        stmt = stmt->next;
    if (!stmt || stmt->kind != IR_IF)
        return NULL;
    return is_lone_break(&stmt->blocks[0]) != is_lone_break(&stmt->blocks[1]) ? stmt : NULL;
}

static void scan_loop(dag_translator *t, dag_loop *loop, const ir_block *body)
{
    scan s = {t, loop, false, false};
    t->flow->scans++;
    scan_block(s, body);
    if (loop->returns) {
        carry_cells(&s, DAG_RETURNED, 1);
        carry_cells(&s, t->flow->frame.result, t->flow->frame.results);
    }
    loop->test = find_test(body);
}

/* ---- Leaving ---- */

static dag_ref undef_like(dag_graph *g, dag_ref value)
{
    return gll_dag_undef(g, g->nodes[value].type);
}

/* An invocation that breaks never reaches the back edge, so its values there are undefined. A
 * counter then merges as (undef, n + 1), which is uniform, and not as (n, n + 1), which is not. */
static void forget_carried(dag_translator *t, const dag_loop *loop)
{
    dag_spend(t, loop->carried.count);
    for (uint32_t i = 0; i < loop->carried.count; i++) {
        const carried *item = &loop->carried.items[i];
        if (item->cell >= DAG_FLAG_END)
            dag_set_cell(t, item->cell, undef_like(t->g, item->entry));
    }
}

/* A flat loop has no end_loop, so DAG_STOPPED alone leaves it. A return goes on outwards, and
 * breaks the nearest loop that is in the graph. */
void gll_dag_break(dag_translator *t)
{
    const dag_loop *loop = t->flow->frame.loop;
    while (loop && loop->is_flat && dag_cell_value(t, DAG_RETURNED) == DAG_TRUE)
        loop = loop->outer;
    dag_set_cell(t, DAG_STOPPED, DAG_TRUE);
    if (!loop || loop->is_flat)
        return;
    dag_set_cell(t, DAG_LEFT, DAG_TRUE);
    for (uint32_t i = 0; i < loop->carried.count; i++)
        dag_set_cell(t, loop->first_capture + i, dag_cell_value(t, loop->carried.items[i].cell));
    forget_carried(t, loop);
}

void gll_dag_return(dag_translator *t)
{
    dag_set_cell(t, DAG_RETURNED, DAG_TRUE);
    gll_dag_break(t);
}

/* Goes on in the second arm of an `if`, whose first arm took all the invocations that jumped. */
static void go_on_with_the_rest(dag_translator *t)
{
    gll_dag_begin_else(t);
    for (uint32_t flag = DAG_STOPPED; flag < DAG_FLAG_END; flag++)
        dag_set_cell(t, flag, DAG_FALSE);
}

void gll_dag_guard_rest(dag_translator *t)
{
    const dag_loop *loop = t->flow->frame.loop;
    gll_dag_begin_if(t, dag_cell_value(t, DAG_STOPPED));
    dag_set_cell(t, DAG_STOPPED, DAG_TRUE);
    if (loop && !loop->is_flat && !loop->continues)
        forget_carried(t, loop);
    go_on_with_the_rest(t);
}

/* After a loop: those that left it by a return go on returning. */
static void pass_return_on(dag_translator *t)
{
    dag_ref returned = dag_cell_value(t, DAG_RETURNED);
    if (returned == DAG_FALSE)
        return;
    gll_dag_begin_if(t, returned);
    gll_dag_return(t);
    go_on_with_the_rest(t);
}

/* ---- Counting ---- */

typedef struct counter {
    const dag_graph *g;
    dag_ref loop;
    const dag_node *phi;
    uint64_t value;
} counter;

/* Evaluates what depends on constants and on one of the loop's phis alone; false for all else. */
static bool simulate(counter *c, dag_ref ref, unsigned depth, uint64_t *value)
{
    const dag_node *node = dag_staying_value(c->g->nodes, ref);
    if (!c->phi && node->op == DAG_phi && node > &c->g->nodes[c->loop] &&
        dag_is(c->g, node->src[0], DAG_const)) {
        c->phi = node;
        c->value = c->g->nodes[node->src[0]].bits;
    }
    if (node == c->phi || node->op == DAG_const) {
        *value = node == c->phi ? c->value : node->bits;
        return true;
    }
    if (depth == 0 || !dag_op_is(node->op, DAG_OP_PURE))
        return false;
    uint64_t operands[3] = {0};
    for (unsigned i = 0; i < node->count; i++)
        if (!simulate(c, node->src[i], depth - 1, &operands[i]))
            return false;
    *value = gll_dag_evaluate(node->op, operands);
    return true;
}

/* How often the test is passed, at most; or more than MOST_COUNTED_TRIPS. */
static uint32_t count_trips(const dag_graph *g, dag_ref loop, dag_ref ends)
{
    counter c = {g, loop, NULL, 0};
    uint64_t ended = 0, next = 0;
    for (uint32_t trips = 0; trips <= MOST_COUNTED_TRIPS; trips++) {
        if (!simulate(&c, ends, DEEPEST_COUNTER, &ended))
            break;
        if (ended)
            return trips;
        if (!c.phi || !simulate(&c, c.phi->src[1], DEEPEST_COUNTER, &next))
            break;
        c.value = next;
    }
    return MOST_COUNTED_TRIPS + 1;
}

/* ---- Translating ---- */

/* Translates up to the test, and gives the condition on which it leaves. */
static dag_ref translate_head(dag_translator *t, const dag_loop *loop, const ir_block *body)
{
    gll_dag_end_scope(t, loop->scope);
    if (!loop->test)
        return DAG_FALSE;
    gll_dag_statements(t, body->first, loop->test);
    dag_ref condition = gll_dag_value_of(t, loop->test->src[0]);
    return is_lone_break(&loop->test->blocks[0]) ? condition : dag_op1(t->g, DAG_bnot, condition);
}

static void translate_rest(dag_translator *t, const dag_loop *loop, const ir_block *body)
{
    const ir_stmt *test = loop->test;
    uint32_t scope = t->locals->scope.count;
    if (test)
        gll_dag_statements(t, test->blocks[is_lone_break(&test->blocks[0])].first, NULL);
    gll_dag_end_scope(t, scope);
    gll_dag_statements(t, test ? test->next : body->first, NULL);
    dag_set_cell(t, DAG_STOPPED, DAG_FALSE);
}

/* Gives the cell's value at the start of an iteration. */
static dag_ref open_phi(dag_translator *t, carried *item)
{
    if (item->cell < DAG_FLAG_END)
        return DAG_FALSE;
    if (item->cell - t->flow->frame.result < t->flow->frame.results)
        return item->entry;
    dag_node phi = {.op = DAG_phi, .type = t->g->nodes[item->entry].type, .count = 2};
    phi.src[0] = phi.src[1] = item->entry;
    return item->phi = gll_dag_append(t->g, &phi);
}

static void begin_carrying(dag_translator *t, dag_loop *loop)
{
    util_for_each (item, &loop->carried)
        dag_set_cell(t, item->cell, open_phi(t, item));
    uint32_t outer_block = dag_begin_block(t);
    loop->first_capture = t->cells.count;
    util_for_each (item, &loop->carried)
        gll_dag_new_cell(t, undef_like(t->g, item->entry));
    t->branches->block_arm = outer_block;
}

static void end_carrying(dag_translator *t, const dag_loop *loop, dag_ref marker)
{
    dag_graph *g = t->g;
    for (uint32_t i = 0; i < loop->carried.count; i++) {
        const carried *item = &loop->carried.items[i];
        if (item->phi)
            g->nodes[item->phi].src[1] = dag_cell_value(t, item->cell);
        dag_node exit = {.op = DAG_exit,
                         .type = g->nodes[item->entry].type,
                         .count = 2,
                         .src = {item->at_test, dag_cell_value(t, loop->first_capture + i)},
                         .marker = {.next = marker}};
        /* Outer loops rely on a flag that no jump sets being the constant. */
        bool stays_false = item->cell < DAG_FLAG_END &&
                           (exit.src[1] == DAG_FALSE || dag_is(g, exit.src[1], DAG_undef));
        dag_set_cell(t, item->cell, stays_false ? DAG_FALSE : gll_dag_append(g, &exit));
    }
}

/* Returns its trips, as count_trips does. */
static uint32_t translate_real_loop(dag_translator *t, dag_loop *loop, const ir_block *body)
{
    dag_graph *g = t->g;
    dag_ref opening = gll_dag_next_marker(g, 0, DAG_loop, 0);
    begin_carrying(t, loop);
    dag_ref ends = translate_head(t, loop, body);
    util_for_each (item, &loop->carried)
        item->at_test =
            ends == DAG_FALSE ? undef_like(g, item->entry) : dag_cell_value(t, item->cell);
    dag_ref test = gll_dag_next_marker(g, opening, DAG_break_if, ends);
    translate_rest(t, loop, body);
    gll_dag_next_marker(g, test, DAG_end_loop, dag_cell_value(t, DAG_LEFT));
    dag_set_cell(t, DAG_LEFT, DAG_FALSE);
    end_carrying(t, loop, opening);

    uint32_t trips = count_trips(g, opening, ends);
    g->nodes[opening].marker.trips = trips <= MOST_COUNTED_TRIPS ? trips + 1 : 0;
    return trips;
}

static bool is_worth_unrolling(const dag_graph *g, dag_ref first, uint32_t trips, bool indexes)
{
    uint32_t most = indexes ? MOST_UNROLLED_INDEXING_NODES : MOST_UNROLLED_NODES;
    if (trips > (indexes ? MOST_COUNTED_TRIPS : MOST_UNROLLED_TRIPS) ||
        g->count > DAG_MAX_NODES / 4 || g->count - first > 4 * most)
        return false;
    uint32_t size = 0;
    for (dag_ref ref = first; ref < g->count; ref++) {
        dag_op op = g->nodes[ref].op;
        /* Where a barrier is one instruction, it costs far more than the loop around it. */
        if (op == DAG_barrier && g->target->hardware_launch)
            return false;
        size += op != DAG_const && op != DAG_phi && !dag_op_is(op, DAG_OP_INTERNAL);
    }
    return size * trips <= most;
}

/* What translating a loop adds to, so that it can be undone. */
typedef struct checkpoint {
    dag_ref first;
    dag_ref states[DAG_SPACE_COUNT];
    uint32_t indexed;
    uint32_t dynamic_indices;
} checkpoint;

static void roll_back(dag_translator *t, const dag_loop *loop, const checkpoint *start)
{
    for (uint32_t i = 0; i < loop->carried.count; i++)
        dag_set_cell(t, loop->carried.items[i].cell, loop->carried.items[i].entry);
    gll_dag_truncate(t->g, start->first);
    memcpy(t->g->states, start->states, sizeof start->states);
    t->locals->indexed.count = start->indexed;
    t->locals->dynamic_indices = start->dynamic_indices;
}

/* Gives up, and returns false, at an inner loop that does not unroll too. */
static bool unroll(dag_translator *t, dag_loop *loop, const ir_block *body, uint32_t trips)
{
    translate_head(t, loop, body);
    for (uint32_t trip = 0; trip < trips; trip++) {
        dag_ref first = t->g->count;
        translate_rest(t, loop, body);
        if (trips > 1 && dag_has_loop_from(t->g, first))
            return false;
        translate_head(t, loop, body);
    }
    return true;
}

static void translate_or_unroll(dag_translator *t, dag_loop *loop, const ir_block *body)
{
    checkpoint start = {t->g->count, {0}, t->locals->indexed.count, t->locals->dynamic_indices};
    memcpy(start.states, t->g->states, sizeof start.states);

    uint32_t trips = translate_real_loop(t, loop, body);
    bool indexes = t->locals->dynamic_indices != start.dynamic_indices;
    if (!loop->test || loop->breaks > 1 || loop->returns || t->work > MOST_WORK_TO_UNROLL ||
        !is_worth_unrolling(t->g, start.first, trips, indexes))
        return;

    roll_back(t, loop, &start);
    loop->is_flat = true;
    if (unroll(t, loop, body, trips))
        return;
    roll_back(t, loop, &start);
    loop->is_flat = false;
    translate_real_loop(t, loop, body);
}

void gll_dag_loop(dag_translator *t, const ir_stmt *stmt)
{
    const ir_block *body = &stmt->blocks[0];
    dag_loop loop = {.outer = t->flow->frame.loop, .scope = t->locals->scope.count};
    scan_loop(t, &loop, body);
    loop.is_flat = body->last && body->last->kind == IR_BREAK && !loop.continues;

    t->flow->frame.loop = &loop;
    if (loop.is_flat) {
        gll_dag_statements(t, body->first, NULL);
        t->flow->frame.loop = loop.outer;
        dag_set_cell(t, DAG_STOPPED, dag_cell_value(t, DAG_RETURNED));
    } else {
        translate_or_unroll(t, &loop, body);
        t->flow->frame.loop = loop.outer;
        pass_return_on(t);
    }
    gll_dag_end_scope(t, loop.scope);
}
