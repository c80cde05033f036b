/* Known bits and ranges: for each word, the bits that may be set and its largest unsigned value.
 * They hold for any result that a target may give for a shift count past 31. */
#include "backend/dag/graph/graph.h"

typedef struct known_bits {
    uint32_t possible;
    uint32_t maximum;
} known_bits;

static const known_bits UNKNOWN = {UINT32_MAX, UINT32_MAX};

static known_bits within_bits(uint32_t possible)
{
    return (known_bits){possible, possible};
}

/* A result that is at most `maximum` unless that wraps, and whose lowest `zeros` bits are clear. */
static known_bits arithmetic(uint64_t maximum, unsigned zeros)
{
    return (known_bits){~(uint32_t)util_low_mask(zeros), (uint32_t)UTIL_MIN(maximum, UINT32_MAX)};
}

static unsigned low_zeros(uint32_t possible)
{
    return (unsigned)util_lowest_bit(possible | (uint64_t)1 << 32);
}

static known_bits either(const dag_node *a, const dag_node *b)
{
    return (known_bits){a->possible | b->possible, UTIL_MAX(a->maximum, b->maximum)};
}

static known_bits of_sum(const dag_node *a, const dag_node *b)
{
    known_bits sum =
        arithmetic((uint64_t)a->maximum + b->maximum, low_zeros(a->possible | b->possible));
    if ((a->possible & b->possible) == 0)
        sum.possible = a->possible | b->possible;
    return sum;
}

static known_bits of_shift(dag_op op, const dag_node *value, const dag_node *count)
{
    if (count->op != DAG_const || count->bits > 31)
        return op == DAG_ushr ? (known_bits){UINT32_MAX, value->maximum} : UNKNOWN;
    if (op == DAG_ushr)
        return (known_bits){value->possible >> count->bits, value->maximum >> count->bits};
    uint64_t maximum = (uint64_t)value->maximum << count->bits;
    return (known_bits){value->possible << count->bits, (uint32_t)UTIL_MIN(maximum, UINT32_MAX)};
}

static known_bits of_signed_minimum(const dag_node *a, const dag_node *b)
{
    known_bits result = either(a, b);
    if (result.maximum < DAG_SIGN)
        result.maximum = UTIL_MIN(a->maximum, b->maximum);
    return result;
}

static known_bits of_signed_maximum(const dag_node *a, const dag_node *b)
{
    known_bits result = either(a, b);
    if (a->maximum < DAG_SIGN || b->maximum < DAG_SIGN)
        result.maximum = UTIL_MIN(result.maximum, DAG_SIGN - 1);
    return result;
}

static known_bits of_node(const dag_node *nodes, const dag_node *node)
{
    const dag_node *a = &nodes[node->src[0]], *b = &nodes[node->src[1]], *c = &nodes[node->src[2]];

    switch (node->op) {
    case DAG_const: return within_bits((uint32_t)node->bits);
    case DAG_group_id:
    case DAG_group_count:
    case DAG_buffer_size:
    case DAG_local_id:
    case DAG_ballot:
    case DAG_lane: return (known_bits){UINT32_MAX, node->maximum};
    case DAG_first_index: return (known_bits){node->possible, node->maximum};
    case DAG_iadd: return of_sum(a, b);
    case DAG_isub:
        return arithmetic(a->op == DAG_const && b->maximum <= a->maximum ? a->maximum : UINT32_MAX,
                          low_zeros(a->possible | b->possible));
    case DAG_imul:
        return arithmetic((uint64_t)a->maximum * b->maximum,
                          low_zeros(a->possible) + low_zeros(b->possible));
    case DAG_umul_high: return arithmetic((uint64_t)a->maximum * b->maximum >> 32, 0);
    case DAG_iand: return (known_bits){a->possible & b->possible, UTIL_MIN(a->maximum, b->maximum)};
    case DAG_ior:
    case DAG_ixor: return within_bits(a->possible | b->possible);
    case DAG_ishl:
    case DAG_ushr: return of_shift(node->op, a, b);
    case DAG_umin: return (known_bits){a->possible | b->possible, UTIL_MIN(a->maximum, b->maximum)};
    case DAG_umax: return either(a, b);
    case DAG_imin: return of_signed_minimum(a, b);
    case DAG_imax: return of_signed_maximum(a, b);
    case DAG_bit_count: return arithmetic(32, 0);
    case DAG_ufield:
        return c->op == DAG_const ? within_bits((uint32_t)util_low_mask(c->bits & 63)) : UNKNOWN;
    case DAG_select:
    case DAG_merge: return either(b, c);
    case DAG_bit_select: return within_bits(b->possible | c->possible);
    case DAG_fabs: return within_bits(~DAG_SIGN);
    case DAG_f2h: return within_bits(0xffff);
    case DAG_broadcast:
    case DAG_shuffle:
    case DAG_swizzle:
    case DAG_first_lane: return (known_bits){a->possible, a->maximum};
    case DAG_load: return within_bits((uint32_t)util_low_mask(8 * node->access.bytes));
    default: return UNKNOWN;
    }
}

void gll_dag_derive_known_bits(const dag_node *nodes, dag_node *node)
{
    known_bits known = node->type == DAG_WORD ? of_node(nodes, node) : UNKNOWN;
    node->possible =
        known.maximum ? known.possible & UINT32_MAX >> __builtin_clz(known.maximum) : 0;
    node->maximum = UTIL_MIN(known.maximum, node->possible);
}
