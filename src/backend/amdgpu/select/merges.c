/* Turns an or-tree of masked values into a chain of v_bfi_b32, whatever its shape and order:
 *
 *     (a & 0x3ff) | (b & 0xffc00) | (c & 0xfff00000)      bfi(0xfff00000, c, bfi(0xffc00, b, a))
 *
 * A leaf whose bits no other leaf can set is inserted under its mask, which saves its `and`. The
 * chain starts from the other leaves, or else from one whose stray bits the rest overwrite. */
#include "backend/amdgpu/select/select.h"

enum { MOST_LEAVES = 32 };

typedef struct leaf {
    dag_ref value;
    uint32_t mask;
    uint32_t bits; /* those that it may set */
} leaf;

typedef struct tree {
    leaf leaves[MOST_LEAVES];
    unsigned count;
    unsigned budget; /* of inner nodes, which bounds the recursion */
    uint32_t all_bits;
    uint32_t shared_bits; /* that several leaves may set */
} tree;

static bool is_constant(const gcn_selector *s, const dag_node *node, unsigned index)
{
    return gcn_source_node(s, node, index)->op == DAG_const;
}

static bool is_inner(const gcn_selector *s, const dag_node *node)
{
    return !dag_is_scalar(node) &&
           (node->op == DAG_ior || (node->op == DAG_bit_select && is_constant(s, node, 0)));
}

static void add_leaf(const gcn_selector *s, tree *t, dag_ref ref, uint32_t mask)
{
    uint32_t bits = mask & s->nodes[ref].possible;
    t->shared_bits |= t->all_bits & bits;
    t->all_bits |= bits;
    t->leaves[t->count++] = (leaf){ref, mask, bits};
}

/* A node that has other users is a leaf, since its code stays in any case. */
static void gather(const gcn_selector *s, tree *t, dag_ref ref, uint32_t mask, bool is_root)
{
    const dag_node *node = &s->nodes[ref];
    bool is_ours = is_root || (node->uses == 1 && !dag_is_scalar(node));
    if (is_ours && node->op == DAG_iand && is_constant(s, node, 1)) {
        add_leaf(s, t, node->src[0], mask & (uint32_t)gcn_source_node(s, node, 1)->bits);
    } else if (!is_ours || !is_inner(s, node) || !t->budget) {
        add_leaf(s, t, ref, mask);
    } else {
        bool selects = node->op == DAG_bit_select;
        uint32_t chosen = (uint32_t)gcn_source_node(s, node, 0)->bits;
        t->budget--;
        gather(s, t, node->src[selects], selects ? mask & chosen : mask, false);
        gather(s, t, node->src[selects + 1], selects ? mask & ~chosen : mask, false);
    }
}

static uint32_t stray_bits(const gcn_selector *s, const leaf *l)
{
    return s->nodes[l->value].possible & ~l->mask;
}

static bool is_inserted(const gcn_selector *s, const tree *t, const leaf *l)
{
    return stray_bits(s, l) && !(l->bits & t->shared_bits);
}

/* The widest mask under which a leaf can be inserted: where its value is zero, it may also clear
 * bits that belong to no leaf. */
static uint32_t widest_mask(const gcn_selector *s, const tree *t, const leaf *l)
{
    return ~stray_bits(s, l) & ~(t->all_bits & ~l->bits);
}

/* A leaf that can start the chain with no `and`, or null. */
static const leaf *find_bare_start(const gcn_selector *s, const tree *t)
{
    for (const leaf *start = t->leaves; start < t->leaves + t->count; start++) {
        uint32_t strays = stray_bits(s, start);
        for (const leaf *l = t->leaves; l < t->leaves + t->count; l++)
            strays &= l == start ? UINT32_MAX : ~widest_mask(s, t, l);
        if (!strays)
            return start;
    }
    return NULL;
}

static gcn_operand or_into(gcn_selector *s, gcn_operand sum, const leaf *l)
{
    const dag_node *node = &s->nodes[l->value];
    gcn_operand value = gcn_operand_of(s, l->value);
    if (stray_bits(s, l))
        value = gcn_op2(s, GCN_v_and_b32, value, gcn_constant(l->mask));
    else if (sum.kind && node->op == DAG_ishl && node->uses == 1 && s->generation == GCN_GFX9)
        return gcn_op3(s, GCN_v_lshl_or_b32, gcn_source(s, node, 0), gcn_source(s, node, 1), sum);
    return sum.kind ? gcn_op2(s, GCN_v_or_b32, sum, value) : value;
}

static gcn_operand emit_chain(gcn_selector *s, const tree *t, unsigned inserted)
{
    const leaf *end = t->leaves + t->count, *start = NULL;
    gcn_operand sum = {0};
    if (inserted == t->count) {
        start = find_bare_start(s, t);
        sum = start ? gcn_operand_of(s, start->value) : or_into(s, sum, t->leaves);
    }
    for (const leaf *l = t->leaves; l < end; l++)
        if (!is_inserted(s, t, l))
            sum = or_into(s, sum, l);
    for (const leaf *l = t->leaves + (inserted == t->count && !start); l < end; l++)
        if (is_inserted(s, t, l) && l != start)
            sum = gcn_op3(s, GCN_v_bfi_b32, gcn_constant(start ? widest_mask(s, t, l) : l->bits),
                          gcn_operand_of(s, l->value), sum);
    return sum;
}

gcn_operand gll_gcn_select_merge(gcn_selector *s, const dag_node *node)
{
    if (!is_inner(s, node) || is_inner(s, gcn_only_user(s, node)))
        return (gcn_operand){0};
    tree t = {.budget = MOST_LEAVES - 1};
    gather(s, &t, gcn_ref(s, node), UINT32_MAX, true);

    /* A constant leaf is cheaper as the literal of an `or` than as the start of a chain. */
    unsigned inserted = 0, variables = 0;
    bool is_part = false;
    for (const leaf *l = t.leaves; l < t.leaves + t.count; l++) {
        inserted += is_inserted(s, &t, l);
        is_part |= l->mask == 0xff || l->mask == 0xffff;
        variables += s->nodes[l->value].op != DAG_const;
    }
    /* One `and` is free on gfx9, beside v_and_or_b32, and on gfx8 where SDWA does it. */
    bool one_is_free = s->generation == GCN_GFX9 || (s->generation == GCN_GFX8 && is_part);
    bool pays = inserted > 1 || (inserted == 1 && variables > 1 && !one_is_free);
    return pays ? emit_chain(s, &t, inserted) : (gcn_operand){0};
}
