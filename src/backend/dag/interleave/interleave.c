/* Repeats each node that differs between the vectors of a run, once for each. The rest they share,
 * and that includes all control. With two vectors of eight lanes:
 *
 *     a = ishl first_index, 2             a = ishl first_index, 2
 *     x = load a [stride 4]               x0 = load a [stride 4]
 *                                         x1 = load a [offset 32, stride 4]
 *     m = flt x, limit            =>      m0 = flt x0, limit;  m1 = flt x1, limit
 *     if any m                            if any (bor m0, m1)
 *
 * A value that rises by a fixed step from one vector to the next, as `a` does, is computed only for
 * the first. An access adds the steps to its offset, and any other user gets a sum.
 *
 * The vectors take turns at several nodes, not at each. The processor looks far enough ahead to
 * overlap them, and what lives only within a turn takes its registers once.
 */
#include "backend/dag/interleave/interleave.h"

#include "backend/dag/phases.h"
#include "backend/dag/schedule/rewrite.h"

enum { LONGEST_RUN = 4, NODES_IN_TURN = 12 };

typedef struct copies {
    dag_ref of_vector[LONGEST_RUN]; /* all the same, if the vectors share it */
    uint32_t step;   /* from each vector's value to the next one's; 0 if there is no fixed one */
    bool needs_sums; /* it has a step, but some user wants each vector's value */
} copies;

typedef struct interleaver {
    const dag_program *old;
    const bool *differs;
    uint32_t lanes, vectors;
    copies *copies; /* by old node */
    dag_rewrite out;
} interleaver;

/* ---- Steps ---- */

static uint32_t step_of(const interleaver *in, const dag_node *node)
{
    uint32_t steps[2];
    if (!(in->copies[node->src[0]].step | in->copies[node->src[1]].step))
        return 0;
    for (unsigned i = 0; i < 2; i++) {
        steps[i] = in->copies[node->src[i]].step;
        if (in->differs[node->src[i]] && !steps[i])
            return 0;
    }
    const dag_node *second = &in->old->nodes[node->src[1]];
    switch (node->op) {
    case DAG_broadcast: return steps[0];
    case DAG_iadd: return steps[0] + steps[1];
    case DAG_isub: return steps[0] - steps[1];
    case DAG_imul: return second->op == DAG_const ? steps[0] * (uint32_t)second->bits : 0;
    case DAG_ishl: return second->op == DAG_const ? steps[0] << second->bits : 0;
    default: return 0;
    }
}

static bool takes_step_in_offset(const interleaver *in, const dag_node *node)
{
    return dag_op_is(node->op, DAG_OP_ACCESSES) && dag_is_checked(node->access.space) &&
           in->copies[node->src[0]].step;
}

/* Returns how many constants the steps will need. */
static uint32_t find_steps(interleaver *in)
{
    const dag_program *old = in->old;
    uint32_t constants = 0;
    for (dag_ref ref = 1; ref < old->count; ref++) {
        const dag_node *node = &old->nodes[ref];
        if (dag_names_vector(old, node)) {
            in->copies[ref].step = old->interface->tiling ? 1 : in->lanes;
            constants += old->interface->tiling != NULL;
        } else if (in->differs[ref]) {
            in->copies[ref].step = step_of(in, node);
        }
    }
    for (dag_ref ref = 1; ref < old->count; ref++) {
        const dag_node *node = &old->nodes[ref];
        uint32_t steps = 0;
        dag_for_each_source (i)
            steps |= in->copies[node->src[i]].step;
        if (!steps || in->copies[ref].step)
            continue;
        for (unsigned i = takes_step_in_offset(in, node); i < node->count; i++) {
            copies *operand = &in->copies[node->src[i]];
            if (operand->step && !operand->needs_sums) {
                operand->needs_sums = true;
                constants += in->vectors - 1;
            }
        }
    }
    return constants;
}

/* ---- New nodes ---- */

/* The result has the type, the unit and the known bits of `like`. */
static dag_ref add_binary(interleaver *in, const dag_node *like, dag_op op, dag_ref a, dag_ref b)
{
    return dag_rewrite_add(&in->out,
                           &(dag_node){op, like->type, like->flags, .count = 2, .src = {a, b},
                                       .possible = like->possible, .maximum = like->maximum});
}

static dag_ref value_in(const interleaver *in, dag_ref old, uint32_t vector)
{
    return in->copies[old].of_vector[vector];
}

static void share(copies *own, dag_ref value)
{
    for (unsigned vector = 0; vector < LONGEST_RUN; vector++)
        own->of_vector[vector] = value;
}

static dag_ref add_copy(interleaver *in, const dag_node *old, uint32_t vector)
{
    dag_node *node = &in->out.nodes[dag_rewrite_add(&in->out, old)];
    dag_for_each_source (i)
        node->src[i] = value_in(in, old->src[i], vector);
    if (takes_step_in_offset(in, old)) {
        node->src[0] = value_in(in, old->src[0], 0);
        node->access.offset += vector * in->copies[old->src[0]].step;
    } else if (dag_op_is(old->op, DAG_OP_ACCESSES) && old->access.space == DAG_PRIVATE) {
        node->access.offset += vector * in->old->private_bytes;
    }
    return in->out.count - 1;
}

/* The first vector's value is a whole run's steps below the maximum, unless they may wrap. */
static dag_ref add_first_of_steps(interleaver *in, const dag_node *old, uint32_t step)
{
    dag_ref first = add_copy(in, old, 0);
    if (old->op == DAG_group_id)
        first = add_binary(
            in, old, DAG_ishl, first,
            dag_rewrite_constant(&in->out, DAG_WORD, (uint32_t)util_lowest_bit(in->vectors)));
    uint64_t rise = (uint64_t)step * (in->vectors - 1);
    if (rise <= old->maximum && old->maximum + rise <= UINT32_MAX)
        in->out.nodes[first].maximum -= (uint32_t)rise;
    return first;
}

/* Joins all the vectors' values of a bool. */
static dag_ref add_join(interleaver *in, dag_op op, dag_ref old)
{
    copies parts = in->copies[old];
    for (uint32_t left = in->vectors / 2; left > 0; left /= 2)
        for (uint32_t i = 0; i < left; i++)
            parts.of_vector[i] = add_binary(in, &in->old->nodes[old], op, parts.of_vector[i],
                                            parts.of_vector[left + i]);
    return parts.of_vector[0];
}

/* ---- Turns ---- */

/* Where vectors disagree about a branch, the vectoriser has masked what it guards. So an arm runs
 * if any of them wants it, and a loop until all are done. */
static bool asks_all_vectors(const interleaver *in, dag_ref ref)
{
    const dag_node *node = &in->old->nodes[ref];
    bool asks = node->op == DAG_if || node->op == DAG_break_if ||
                (node->op == DAG_any && !in->differs[ref]);
    return asks && in->differs[node->src[0]];
}

static void add_question(interleaver *in, dag_ref ref)
{
    dag_node node = in->old->nodes[ref];
    node.src[0] = add_join(in, node.op == DAG_break_if ? DAG_band : DAG_bor, node.src[0]);
    share(&in->copies[ref], dag_rewrite_add(&in->out, &node));
}

static void take_node(interleaver *in, dag_ref ref, uint32_t vector)
{
    const dag_node *old = &in->old->nodes[ref];
    copies *own = &in->copies[ref];
    if (vector == 0)
        share(own, own->step ? add_first_of_steps(in, old, own->step) : add_copy(in, old, 0));
    else if (own->needs_sums)
        own->of_vector[vector] =
            add_binary(in, old, DAG_iadd, own->of_vector[0],
                       dag_rewrite_constant(&in->out, DAG_WORD, vector * own->step));
    else if (in->differs[ref] && !own->step)
        own->of_vector[vector] = add_copy(in, old, vector);
}

/* Whether each vector's lanes of a buffer go on where the last vector's end. */
static bool is_seamless(const interleaver *in, const dag_node *node)
{
    return takes_step_in_offset(in, node) && node->access.space != DAG_SHARED &&
           in->copies[node->src[0]].step == (uint32_t)node->access.lane_stride * in->lanes;
}

/* All vectors must have come as far before any of them passes an effect, a phi or an `any`. The
 * copies of a seamless load stand together so that the target can check their bounds at once. */
static bool stands_alone(const interleaver *in, const dag_node *node)
{
    return dag_op_is(node->op, DAG_OP_EFFECT | DAG_OP_JOINS) || node->op == DAG_any ||
           is_seamless(in, node);
}

static dag_ref end_of_turn(const interleaver *in, dag_ref first)
{
    const dag_node *nodes = in->old->nodes;
    uint32_t most = stands_alone(in, &nodes[first]) ? 1 : NODES_IN_TURN;
    dag_ref end = first + 1;
    for (uint32_t repeated = 1; end < in->old->count; repeated += in->differs[end++])
        if (nodes[end].op != DAG_part && (repeated >= most || stands_alone(in, &nodes[end])))
            break;
    return end;
}

static void take_turns(interleaver *in, dag_ref first)
{
    for (dag_ref end; first < in->old->count; first = end) {
        end = end_of_turn(in, first);
        if (asks_all_vectors(in, first)) {
            add_question(in, first);
            continue;
        }
        for (uint32_t vector = 0; vector < in->vectors; vector++)
            for (dag_ref ref = first; ref < end; ref++)
                take_node(in, ref, vector);
    }
}

/* ---- The program ---- */

static void connect_back_edges(interleaver *in)
{
    for (dag_ref ref = 1, count = in->old->count; ref < count; ref++) {
        const dag_node *old = &in->old->nodes[ref];
        for (uint32_t vector = 0; old->op == DAG_phi && vector < in->vectors; vector++)
            in->out.nodes[value_in(in, ref, vector)].src[1] = value_in(in, old->src[1], vector);
    }
}

/* A question joins all vectors' answers, and a group_id may take a shift besides. */
static size_t most_nodes(const interleaver *in)
{
    size_t most = in->old->count;
    for (dag_ref ref = 1; ref < in->old->count; ref++) {
        const dag_node *node = &in->old->nodes[ref];
        bool repeats = in->differs[ref] | in->differs[node->src[0]];
        most += repeats * (in->vectors - 1) + (node->op == DAG_group_id);
    }
    return most;
}

static void repeat(interleaver *in, dag_program *program, util_arena *arena)
{
    uint32_t constants = find_steps(in);
    in->out = dag_start_rewrite(program, most_nodes(in), constants, arena);
    for (dag_ref ref = 0; ref < in->out.first_operation; ref++)
        share(&in->copies[ref], ref);
    take_turns(in, in->out.first_operation);
    connect_back_edges(in);
    dag_finish_rewrite(&in->out, program);
    program->private_bytes *= in->vectors;
    program->vectors = in->vectors;
}

void gll_dag_interleave(dag_program *program, const dag_target *target, util_arena *arena)
{
    uint32_t longest = gll_dag_longest_run(program, target);
    if (longest == 1)
        return;
    util_arena *scratch = gll_arena_create(arena);
    interleaver in = {program, gll_dag_find_differences(program, scratch), target->lanes,
                      .vectors = longest};
    if (!target->forces_run)
        in.vectors = gll_dag_choose_run(program, target, in.differs, longest, scratch);
    if (in.vectors > 1) {
        in.copies = UTIL_NEW_ARRAY(scratch, copies, program->count);
        repeat(&in, program, arena);
    }
    gll_arena_destroy(scratch);
}
