/* Checks that markers nest, that nodes stand where they must, and that definitions dominate uses.
 *
 * Control is structured, so a node dominates the positions from itself to the end of its region. A
 * node of a graph that floats is defined wherever its operands are, which is wherever the last
 * pinned node behind it, its anchor, is:
 *
 *     %4 = lane            no anchor: it serves everywhere
 *     if %3
 *       %6 = load %4       pinned: it serves up to the else
 *       %7 = iadd %6, 1    anchored at %6
 *       %8 = iadd %4, 1    no anchor: it serves after the end_if too
 *     else
 */
#include "backend/dag/validate/validate.h"

typedef struct position {
    dag_ref region;   /* the marker that opens the region that it stands in; 0 for the outermost */
    dag_ref anchor;   /* itself, if it is pinned */
    dag_ref last;     /* the last position that it dominates, if it is pinned */
    dag_ref previous; /* a marker's neighbours in its construct */
    dag_ref next;
} position;

typedef struct flow {
    const dag_validator *v;
    const dag_node *nodes;
    dag_form form;
    position *at; /* by node */
} flow;

/* ---- Markers ---- */

/* The marker that must come before this one in its construct, or DAG_undef. */
static dag_op predecessor_of(dag_op op)
{
    switch (op) {
    case DAG_else: return DAG_if;
    case DAG_end_if: return DAG_else;
    case DAG_break_if: return DAG_loop;
    case DAG_end_loop: return DAG_break_if;
    default: return DAG_undef;
    }
}

static void find_regions(const flow *f)
{
    dag_ref open = 0;
    for (dag_ref ref = 1; ref < f->v->program->count; ref++) {
        dag_op op = f->nodes[ref].op;
        f->at[ref].region = open;
        if (predecessor_of(op) != DAG_undef) {
            dag_require(f->v, ref, f->nodes[open].op == predecessor_of(op), "is badly nested");
            dag_require(f->v, open, f->form == DAG_PROGRAM || f->nodes[open].marker.next == ref,
                        "names the wrong marker");
            f->at[open].next = ref;
            f->at[ref].previous = open;
            f->at[ref].region = f->at[open].region;
            open = op == DAG_end_if || op == DAG_end_loop ? f->at[ref].region : ref;
        } else if (op == DAG_if || op == DAG_loop) {
            open = ref;
        }
    }
    dag_require(f->v, open, open == 0, "never ends");
    f->at[0].next = f->v->program->count;
}

/* ---- Dominance ---- */

/* A loop's HEAD dominates its BODY. In the program it also dominates what follows the loop, which
 * in the graphs it reaches only through exits. */
static dag_ref last_dominated(const flow *f, dag_ref ref)
{
    dag_ref region = f->at[ref].region, end = f->at[region].next;
    if (f->nodes[region].op != DAG_loop)
        return end;
    return f->form == DAG_PROGRAM ? f->at[region].last : f->at[end].next;
}

static void check_use(const flow *f, dag_ref user, unsigned index, dag_ref where)
{
    dag_ref operand = f->nodes[user].src[index], anchor = f->at[operand].anchor;
    dag_require(f->v, user,
                operand < UTIL_MAX(user, where) && anchor < where && where <= f->at[anchor].last,
                "has an operand that does not dominate it");
}

/* Wherever a floating node was made, it counts as standing right after its anchor. */
static void check_uses(const flow *f, dag_ref user)
{
    for (unsigned i = 0; i < f->nodes[user].count; i++)
        check_use(f, user, i, UTIL_MIN(f->at[user].anchor + 1, user));
}

/* Where paths meet, each operand is used at the end of the path that it comes by. */
static void check_join(const flow *f, dag_ref ref, dag_ref marker)
{
    const dag_node *node = &f->nodes[ref];
    dag_op after = f->nodes[marker].op;
    dag_op joins_arms = f->form == DAG_INVOCATION_GRAPH ? DAG_merge : DAG_phi;
    dag_ref middle = f->at[marker].previous, opening = f->at[middle].previous;
    bool is_adjacent = ref - 1 == marker || f->nodes[ref - 1].op == node->op;
    dag_require(f->v, ref, is_adjacent || f->form == DAG_VECTOR_GRAPH, "is apart from its marker");

    if (after == DAG_loop && node->op == DAG_phi) {
        check_use(f, ref, 0, marker);
        check_use(f, ref, 1, f->at[f->at[marker].next].next);
    } else if (after == DAG_end_if && node->op == joins_arms) {
        dag_require(f->v, ref, node->op == DAG_phi || node->src[0] == f->nodes[opening].src[0],
                    "has another condition than its if");
        check_use(f, ref, node->count - 2u, middle);
        check_use(f, ref, node->count - 1u, marker);
    } else {
        dag_require(f->v, ref, after == DAG_end_loop && node->op == DAG_exit,
                    "is apart from its marker");
        dag_require(f->v, ref, node->marker.next == opening, "names the wrong marker");
        for (unsigned i = 0; i < node->count; i++)
            check_use(f, ref, i, i == 0 ? middle : marker);
    }
}

static void find_anchors(const flow *f)
{
    for (dag_ref ref = 0; ref < f->v->program->count; ref++) {
        const dag_node *node = &f->nodes[ref];
        f->at[ref].last = last_dominated(f, ref);
        if (f->form == DAG_PROGRAM || dag_is_pinned(node))
            f->at[ref].anchor = ref;
        else if (node->uses)
            for (unsigned i = 0; i < node->count; i++)
                f->at[ref].anchor = UTIL_MAX(f->at[ref].anchor, f->at[node->src[i]].anchor);
    }
}

/* ---- The program's order ---- */

static void check_neighbours(const flow *f, dag_ref ref)
{
    const dag_node *node = &f->nodes[ref], *before = node - 1;
    if (dag_is_immediate(node)) {
        dag_require(f->v, ref, dag_is_immediate(before), "comes after an operation");
    } else if (node->op == DAG_part) {
        const dag_node *load = &f->nodes[node->src[0]];
        dag_require(f->v, ref, node->component < 4 && load->access.parts >> node->component & 1,
                    "is not among its load's parts");
        dag_require(f->v, ref,
                    before == load || (before->op == DAG_part && before->src[0] == node->src[0]),
                    "is apart from its load");
    } else if (dag_op_is(node->op, DAG_OP_PURE) && node->partner) {
        bool is_adjacent = node->partner == ref - 1 ||
                           (node->partner == ref + 1 && node->partner < f->v->program->count);
        dag_require(f->v, ref, is_adjacent && f->nodes[node->partner].partner == ref,
                    "is apart from its partner");
    }
}

void gll_dag_validate_flow(const dag_validator *v)
{
    const dag_program *program = v->program;
    flow f = {v, program->nodes, program->form,
              UTIL_NEW_ARRAY(v->job->scratch, position, program->count)};
    find_regions(&f);
    find_anchors(&f);

    dag_ref last_effect = 0;
    for (dag_ref ref = 1; ref < program->count; ref++) {
        const dag_node *node = &f.nodes[ref];
        if (!dag_is_live(node))
            continue;
        if (dag_op_is(node->op, DAG_OP_JOINS))
            check_join(&f, ref, last_effect);
        else
            check_uses(&f, ref);
        if (f.form == DAG_PROGRAM)
            check_neighbours(&f, ref);
        if (dag_op_is(node->op, DAG_OP_EFFECT))
            last_effect = ref;
    }
}
