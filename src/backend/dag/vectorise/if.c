/* Vectorises an `if`. There are three ways to do
 *
 *     if c;  THEN;  else;  ELSE;  end_if;  x = merge c, a, b
 *
 * A uniform condition keeps its branch, unless the arms are tiny:
 *
 *     if c;  THEN;  else;  ELSE;  end_if;  x = phi a, b
 *
 * Otherwise both arms run, each with its stores under its own mask:
 *
 *     THEN under mask & c;  ELSE under mask & !c;  x = select c, a, b
 *
 * A long arm is then skipped if no lane takes it. Where `b` is known by then, the select moves in:
 *
 *     if any(mask & c);  THEN under mask & c;  s = select c, a, b;  else;  end_if;  x = phi s, b
 */
#include "backend/dag/vectorise/vectorise.h"

enum { THEN, ELSE };
enum { SLOW_COST = 4, ALWAYS_SKIPPED = UINT8_MAX };

/* What becomes a phi: a merge's value or, last of all, the loop budget. */
typedef struct joined {
    dag_ref values[2];
    unsigned unit;
    bool is_selected; /* the values are those of the whole merge, not of one arm */
    dag_ref result;   /* the merge's, if a skipped arm has settled it */
} joined;

typedef struct branch {
    dag_vectoriser *v;
    dag_ref markers[3]; /* old: if, else and end_if */
    dag_ref condition;
    uint32_t count;  /* of the merges that follow */
    joined *merges;  /* their values in each arm */
    joined *skipped; /* their values with and without an arm that may be skipped */
} branch;

static const dag_node *merge_at(const branch *b, uint32_t index)
{
    return &b->v->old[b->markers[2] + 1 + index];
}

static unsigned cost_of(const dag_node *node)
{
    switch (node->op) {
    case DAG_loop:
    case DAG_barrier: return ALWAYS_SKIPPED;
    case DAG_atomic: return 4 * SLOW_COST;
    case DAG_store: return 2 * SLOW_COST;
    default:
        return !node->uses ? 0 : dag_op_is(node->op, DAG_OP_SLOW) ? SLOW_COST : node->count > 0;
    }
}

static void sum_costs(dag_vectoriser *v)
{
    v->cost_before = UTIL_NEW_ARRAY(v->g->arena, uint32_t, v->old_count + 1);
    for (dag_ref ref = 0; ref < v->old_count; ref++)
        v->cost_before[ref + 1] = v->cost_before[ref] + cost_of(&v->old[ref]);
}

static uint32_t cost_of_arm(const branch *b, unsigned arm)
{
    return b->v->cost_before[b->markers[arm + 1]] - b->v->cost_before[b->markers[arm]];
}

static void run_arm(const branch *b, unsigned arm, dag_ref mask)
{
    dag_vectoriser *v = b->v;
    dag_ref outer = v->mask;
    v->mask = mask;
    gll_dag_vectorise_between(v, b->markers[arm], b->markers[arm + 1]);
    v->mask = outer;
    for (uint32_t i = 0; i < b->count; i++)
        if (merge_at(b, i)->uses)
            b->merges[i].values[arm] = v->value_map[merge_at(b, i)->src[1 + arm]];
    b->merges[b->count].values[arm] = v->budget;
}

/* A value that the branch has no part in needs no phi. */
static dag_ref sole_value(const dag_graph *g, dag_ref opening, const dag_ref values[2])
{
    for (unsigned side = 0; side < 2; side++)
        if (values[side] == values[!side] ||
            (dag_is(g, values[!side], DAG_undef) &&
             (values[side] < opening || dag_is(g, values[side], DAG_const))))
            return values[side];
    return 0;
}

/* Ends a real branch, and puts each item's phi, or its sole value, in both `values`. Whatever a phi
 * reads must exist before the end_if does. */
static void join(dag_graph *g, dag_ref opening, dag_ref otherwise, joined *items, uint32_t count)
{
    for (joined *item = items; item < items + count; item++) {
        dag_ref sole = sole_value(g, opening, item->values);
        item->unit = dag_unit_of(g, item->values[0]) & dag_unit_of(g, item->values[1]);
        if (g->nodes[item->values[0]].type == DAG_DOUBLE)
            item->unit &= DAG_UNIFORM;
        for (unsigned side = 0; side < 2 && item->values[side]; side++)
            item->values[side] = sole ? sole : dag_for_unit(g, item->values[side], item->unit);
    }
    gll_dag_next_marker(g, otherwise, DAG_end_if, 0);
    for (joined *item = items; item < items + count; item++)
        if (item->values[0] != item->values[1])
            item->values[0] = item->values[1] =
                dag_phi(g, item->values[0], item->values[1], item->unit);
}

static void keep_branch(const branch *b)
{
    dag_vectoriser *v = b->v;
    dag_ref budget = v->budget;
    dag_ref opening = gll_dag_next_marker(v->g, 0, DAG_if, gll_dag_as_scalar(v->g, b->condition));
    run_arm(b, THEN, v->mask);
    dag_ref otherwise = gll_dag_next_marker(v->g, opening, DAG_else, 0);
    v->budget = budget;
    run_arm(b, ELSE, v->mask);
    join(v->g, opening, otherwise, b->merges, b->count + 1);
    v->budget = b->merges[b->count].values[0];
}

/* The other arm's value, if it is known before this arm runs, or else 0. */
static dag_ref known_alternative(const branch *b, unsigned arm, uint32_t index)
{
    dag_ref old = merge_at(b, index)->src[1 + ELSE];
    if (arm == ELSE)
        return b->merges[index].values[THEN];
    return old < b->markers[0] ? b->v->value_map[old] : 0;
}

static dag_ref condition_of(const branch *b, unsigned arm)
{
    return arm == THEN ? b->condition : dag_op1(b->v->g, DAG_bnot, b->condition);
}

/* Which operand of an arm's value is the other arm's value, if the first is a select that only the
 * merge uses; or 0. That is what `if (c) { if (d) x = y; }` leaves. */
static unsigned repeated_operand(const branch *b, uint32_t index, unsigned arm, dag_ref own,
                                 dag_ref other)
{
    dag_ref old = merge_at(b, index)->src[1 + arm];
    const dag_node *inner = &b->v->g->nodes[own];
    if (old < b->markers[arm] || b->v->old[old].op != DAG_merge || b->v->old[old].uses > 1 ||
        inner->op != DAG_select || inner->flags & DAG_UNIFORM)
        return 0;
    return inner->src[1] == other ? 1 : inner->src[2] == other ? 2 : 0;
}

/* A merge's value, from an arm's `own` and the `other` arm's. */
static dag_ref select_between(const branch *b, uint32_t index, unsigned arm, dag_ref own,
                              dag_ref other)
{
    dag_graph *g = b->v->g;
    unsigned repeated = repeated_operand(b, index, arm, own, other);
    if (!repeated)
        return gll_dag_select(g, b->condition, arm == THEN ? own : other,
                              arm == THEN ? other : own);
    dag_node inner = g->nodes[own];
    dag_ref changes = repeated == 2 ? inner.src[0] : dag_op1(g, DAG_bnot, inner.src[0]);
    return gll_dag_select(g, dag_op2(g, DAG_band, condition_of(b, arm), changes),
                          inner.src[3 - repeated], other);
}

/* Runs an arm behind a test for any lane. A merge whose other value is known is selected inside the
 * branch, and its phi is the result. For the rest, the phi only brings the arm's value out. */
static void skip_unless_any(const branch *b, unsigned arm, dag_ref mask)
{
    dag_vectoriser *v = b->v;
    dag_graph *g = v->g;
    dag_ref budget = v->budget;
    dag_ref opening = gll_dag_next_marker(g, 0, DAG_if, gll_dag_as_scalar(g, mask));
    run_arm(b, arm, mask);

    for (uint32_t i = 0; i < b->count; i++) {
        dag_ref own = b->merges[i].values[arm], other = known_alternative(b, arm, i);
        if (!own || b->merges[i].result || own < opening)
            b->skipped[i] = (joined){.values = {0}};
        else if (other)
            b->skipped[i] = (joined){.values = {select_between(b, i, arm, own, other), other},
                                     .is_selected = true};
        else
            b->skipped[i] = (joined){.values = {own, gll_dag_undef(g, g->nodes[own].type)}};
    }
    b->skipped[b->count] = (joined){.values = {v->budget, budget}};
    join(g, opening, gll_dag_next_marker(g, opening, DAG_else, 0), b->skipped, b->count + 1);

    for (uint32_t i = 0; i < b->count; i++) {
        if (b->skipped[i].is_selected)
            b->merges[i].result = b->skipped[i].values[0];
        else if (b->skipped[i].values[0])
            b->merges[i].values[arm] = b->skipped[i].values[0];
    }
    v->budget = b->skipped[b->count].values[0];
}

static void flatten(const branch *b)
{
    dag_graph *g = b->v->g;
    for (unsigned arm = THEN; arm <= ELSE; arm++) {
        dag_ref mask = dag_op2(g, DAG_band, b->v->mask, condition_of(b, arm));
        if (cost_of_arm(b, arm) >= g->target->skip_cost && !dag_is(g, mask, DAG_const))
            skip_unless_any(b, arm, mask);
        else
            run_arm(b, arm, mask);
    }
}

/* An arm that no lane can take may have left no value. */
static dag_ref merged_value(const branch *b, uint32_t index)
{
    const joined *merge = &b->merges[index];
    if (merge->result)
        return merge->result;
    if (!merge->values[THEN] || !merge->values[ELSE])
        return merge->values[THEN] | merge->values[ELSE];
    unsigned arm = dag_is(b->v->g, merge->values[THEN], DAG_select) ? THEN : ELSE;
    return select_between(b, index, arm, merge->values[arm], merge->values[!arm]);
}

dag_ref gll_dag_vectorise_if(dag_vectoriser *v, dag_ref opening)
{
    dag_graph *g = v->g;
    dag_ref otherwise = v->old[opening].marker.next;
    branch b = {.v = v,
                .markers = {opening, otherwise, v->old[otherwise].marker.next},
                .condition = v->value_map[v->old[opening].src[0]]};
    b.count = dag_run_length(v, b.markers[2], DAG_merge);
    b.merges = UTIL_NEW_ARRAY(g->arena, joined, 2 * (b.count + 1));
    b.skipped = b.merges + b.count + 1;

    if (!v->cost_before)
        sum_costs(v);
    uint32_t cost = cost_of_arm(&b, THEN) + cost_of_arm(&b, ELSE);
    if (dag_is_uniform(g, b.condition) && !dag_is(g, b.condition, DAG_const) &&
        !dag_splits_run(v->differs, opening) && 2 * cost >= g->target->skip_cost)
        keep_branch(&b);
    else
        flatten(&b);
    for (uint32_t i = 0; i < b.count; i++)
        v->value_map[b.markers[2] + 1 + i] = merged_value(&b, i);
    return b.markers[2] + b.count;
}
