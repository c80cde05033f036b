/* Joins the accesses of a run's vectors where the lanes of each go on from those of the last, so
 * that they need only one bounds check and one slow path. With eight lanes:
 *
 *     x0 = load a [stride 4]                      one check of 64 bytes at `a`
 *     x1 = load a [offset 32, stride 4]
 */
#include "backend/x86/select/access.h"

/* Stores are joined only if one compare can tell that all their lanes take part. */
static bool continues_mask(const x86_access *a, const dag_node *next)
{
    const dag_node *nodes = a->s->nodes;
    const dag_node *first = &nodes[a->node->src[2]], *mask = &nodes[next->src[2]];
    if (first->op != DAG_lanes_below || mask->op != DAG_lanes_below)
        return mask == first && !x86_is_masked(a);
    const dag_node *count = &nodes[mask->src[0]], *step = &nodes[count->src[1]];
    return count->op == DAG_iadd && count->src[0] == first->src[0] && step->op == DAG_const &&
           step->bits == 0u - a->vectors * a->s->b->lanes;
}

static bool continues(const x86_access *a, const dag_node *next)
{
    const dag_access *own = &a->node->access, *other = &next->access;
    return next->op == a->node->op && next->src[0] == a->node->src[0] &&
           other->offset == own->offset + x86_distance_of(a, a->vectors) &&
           other->lane_stride == own->lane_stride && other->slot == own->slot &&
           other->space == own->space && other->bytes == own->bytes && !other->is_block &&
           (next->op != DAG_store || (a->stride >= a->bytes && continues_mask(a, next)));
}

/* Shared memory is left out: there a group's first vector often starts outside, and would take the
 * others with it into the slow path. */
void gll_x86_join_neighbours(x86_access *a)
{
    x86_selector *s = a->s;
    if (!a->is_regular || !a->stride || !a->region->slot || a->node->access.is_block ||
        a->node->op == DAG_atomic)
        return;
    unsigned most = UTIL_MIN(X86_LONGEST_RUN, X86_LONGEST_STRIDE / a->stride);
    for (const dag_node *next = a->node + 1; next < s->nodes + s->count; next++) {
        if (next->op == DAG_part)
            continue;
        if (a->vectors == most || !continues(a, next))
            return;
        a->joined[a->vectors++] = next;
        s->selected[next - s->nodes].is_joined = true;
    }
}
