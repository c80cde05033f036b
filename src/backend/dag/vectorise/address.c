/* Gives each access the form base + offset + lane_stride * lane, keeps indices from wrapping into
 * their buffers, and joins the accesses to neighbouring words. On a target that wants strides,
 * where `first` is uniform and small:
 *
 *     x = load element(first + lane, 8, 0) [offset 0]
 *     y = load element(first + lane, 8, 0) [offset 4]
 * becomes
 *     w = load_wide first << 3 [stride 8];  x = part w, 0;  y = part w, 1
 *
 * An index that may be large is clamped first, so that its product with the stride cannot wrap.
 */
#include "backend/dag/vectorise/vectorise.h"

enum {
    DEEPEST_SPLIT = 5,
    DEEPEST_PIXEL = 10,
    WIDEST_ACCESS = 16,
    LARGEST_FOLDED_OFFSET = 1 << 20,
};

typedef struct address {
    dag_ref base;
    dag_ref guard; /* false in lanes that must not take part */
    dag_access access;
} address;

/* ---- Linear forms ---- */

static dag_ref sum(dag_graph *g, dag_ref a, dag_ref b)
{
    return b == DAG_ZERO ? a : dag_op2(g, DAG_iadd, a, b);
}

/* The result's `lanes` count the operation `taken`, if that is not DAG_const. */
static dag_linear split(dag_graph *g, dag_ref value, dag_op taken, unsigned depth)
{
    dag_node node = g->nodes[value];
    const dag_node *a = &g->nodes[node.src[0]], *b = &g->nodes[node.src[1]];
    dag_linear whole = {value, 0, 0};
    if (node.op == DAG_const)
        return (dag_linear){DAG_ZERO, 0, (uint32_t)node.bits};
    if (node.op == taken)
        return (dag_linear){DAG_ZERO, 1, 0};
    if (node.op == DAG_broadcast)
        return split(g, node.src[0], taken, depth);

    bool adds = node.op == DAG_iadd || (node.op == DAG_ior && !(a->possible & b->possible));
    bool scales = (node.op == DAG_imul || node.op == DAG_ishl) && b->op == DAG_const;
    if (depth == 0 || !(adds || scales || node.op == DAG_isub))
        return whole;
    uint32_t factor = node.op == DAG_imul ? (uint32_t)b->bits : 1u << (b->bits & 31);
    dag_linear x = split(g, node.src[0], taken, depth - 1);
    dag_linear y = scales ? (dag_linear){0} : split(g, node.src[1], taken, depth - 1);
    if (!(x.lanes | x.constant | y.lanes | y.constant))
        return whole;
    if (scales)
        return (dag_linear){dag_scaled(g, x.rest, factor), x.lanes * factor, x.constant * factor};
    if (adds)
        return (dag_linear){sum(g, x.rest, y.rest), x.lanes + y.lanes, x.constant + y.constant};
    return (dag_linear){dag_op2(g, DAG_isub, x.rest, y.rest), x.lanes - y.lanes,
                        x.constant - y.constant};
}

dag_linear gll_dag_split(dag_graph *g, dag_ref value, bool takes_lanes)
{
    return split(g, value, takes_lanes ? DAG_lane : DAG_const, DEEPEST_SPLIT);
}

static dag_linear split_index(dag_vectoriser *v, dag_ref index, bool takes_lanes)
{
    if (v->latest_index[takes_lanes] != index)
        v->latest_parts[takes_lanes] = gll_dag_split(v->g, index, takes_lanes);
    v->latest_index[takes_lanes] = index;
    return v->latest_parts[takes_lanes];
}

static bool is_within(uint32_t factor, uint32_t stride, int64_t limit)
{
    int64_t product = (int64_t)(int32_t)factor * stride;
    return product >= -limit && product <= limit;
}

/* A value's parts if their constant is small and adding it back cannot wrap; or else the whole. */
static dag_linear if_exact(const dag_graph *g, dag_ref value, dag_linear parts, uint32_t stride)
{
    bool exact = (uint64_t)g->nodes[parts.rest].maximum + parts.constant <= UINT32_MAX &&
                 (uint64_t)parts.constant * stride <= LARGEST_FOLDED_OFFSET;
    return exact ? parts : (dag_linear){value, 0, 0};
}

/* ---- Addresses ---- */

/* index * stride + rest + the access's offset, where `rest` is below the stride. */
typedef struct element {
    dag_ref index;
    uint32_t stride;
    dag_ref rest;
} element;

static void address_each_lane(dag_vectoriser *v, element e, address *at)
{
    dag_graph *g = v->g;
    dag_linear index = if_exact(g, e.index, split_index(v, e.index, false), e.stride);
    dag_linear rest = if_exact(g, e.rest, gll_dag_split(g, e.rest, false), 1);
    at->access.offset += index.constant * e.stride + rest.constant;
    uint64_t reach = (uint64_t)at->access.offset + at->access.bytes +
                     UTIL_MIN(g->nodes[rest.rest].maximum, e.stride);
    uint64_t end = (uint64_t)g->nodes[index.rest].maximum * e.stride + UTIL_MAX(reach, e.stride);
    if (end > (uint64_t)UINT32_MAX + 1)
        index.rest = dag_imm(g, DAG_umin, index.rest, (DAG_SIGN - 1) / e.stride + 1);
    at->base = sum(g, dag_scaled(g, index.rest, e.stride), rest.rest);
}

/* Lane 0's index may be just below zero while later lanes' are valid. So it is clamped as a signed
 * number, to a range whose two ends both lie far outside any buffer. What first_index adds is small
 * and comes afterwards, so that one clamp serves a whole group. */
static dag_ref clamped_address(dag_vectoriser *v, dag_ref index, uint32_t stride)
{
    dag_graph *g = v->g;
    dag_linear parts = split(g, index, DAG_first_index, DEEPEST_SPLIT);
    if (!parts.lanes || parts.constant || !is_within(parts.lanes, stride, DAG_LARGEST_LANE_STRIDE))
        parts = (dag_linear){index, 0, 0};
    uint32_t bias = (1u << 28) / stride;
    dag_ref biased = dag_imm(g, DAG_iadd, parts.rest, bias);
    dag_ref clamped = dag_imm(g, DAG_umin, biased, (3u << 30) / stride);
    dag_ref base = dag_imm(g, DAG_isub, dag_scaled(g, clamped, stride), bias * stride);
    if (!parts.lanes)
        return base;
    dag_ref first = gll_dag_first_index(g, v->program->interface);
    return sum(g, base, dag_scaled(g, first, parts.lanes * stride));
}

static dag_ref clamp_once(dag_vectoriser *v, dag_ref index, uint32_t stride)
{
    if (v->latest_clamp.index != index || v->latest_clamp.stride != stride)
        v->latest_clamp = (struct dag_clamp){index, stride, clamped_address(v, index, stride)};
    return v->latest_clamp.address;
}

static bool address_by_stride(dag_vectoriser *v, element e, address *at)
{
    dag_graph *g = v->g;
    dag_linear index = split_index(v, e.index, true), rest = gll_dag_split(g, e.rest, true);
    uint32_t lane_stride = index.lanes * e.stride + rest.lanes;
    if (!dag_is_uniform(g, index.rest) || !dag_is_uniform(g, rest.rest) ||
        e.stride > DAG_LARGEST_LANE_STRIDE ||
        !is_within(index.lanes, e.stride, DAG_LARGEST_LANE_STRIDE) ||
        !is_within(lane_stride, 1, DAG_LARGEST_LANE_STRIDE) ||
        !is_within(index.constant, e.stride, LARGEST_FOLDED_OFFSET))
        return false;

    bool clamps = (uint64_t)g->nodes[index.rest].maximum * e.stride > DAG_SIGN;
    bool may_be_negative = clamps || (index.constant | index.lanes) >= DAG_SIGN;
    bool follows_header = at->access.offset + at->access.bytes > e.stride || e.rest != DAG_ZERO;
    if (may_be_negative && follows_header)
        at->guard = dag_op2(g, DAG_ilt, dag_word(g, UINT32_MAX), e.index);
    dag_ref base =
        clamps ? clamp_once(v, index.rest, e.stride) : dag_scaled(g, index.rest, e.stride);
    at->access.offset += index.constant * e.stride + rest.constant;
    at->access.lane_stride = (int32_t)lane_stride;
    at->base = gll_dag_as_scalar(g, sum(g, base, rest.rest));
    return true;
}

/* A value in lane 0, or 0 if it is no short arithmetic on the lane and uniform values. */
static dag_ref in_first_lane(dag_graph *g, dag_ref value, unsigned depth)
{
    dag_node node = g->nodes[value];
    if (node.flags & DAG_UNIFORM || node.op == DAG_lane)
        return node.op == DAG_lane ? DAG_ZERO : value;
    if (depth == 0 || !dag_op_is(node.op, DAG_OP_PURE))
        return 0;
    for (unsigned i = 0; i < node.count; i++) {
        node.src[i] = in_first_lane(g, node.src[i], depth - 1);
        if (!node.src[i])
            return 0;
    }
    return gll_dag_op(g, node.op, node.src[0], node.src[1], node.src[2]);
}

/* Each lane is at its own pixel, so the first tells where all are. A pixel that is covered lies
 * inside its surface, and needs no clamp. */
static bool address_block(dag_vectoriser *v, element e, address *at)
{
    const ir_interface *interface = v->program->interface;
    if (!interface->tiling || at->access.space == DAG_SHARED)
        return false;
    const gll_slot *slot = &interface->slots.items[at->access.slot];
    bool is_word = slot->stride == 4 && e.stride == 4 && at->access.bytes == 4;
    dag_ref first =
        slot->kind == GLL_SLOT_SURFACE && is_word ? in_first_lane(v->g, e.index, DEEPEST_PIXEL) : 0;
    if (!first)
        return false;
    at->base = gll_dag_as_scalar(v->g, dag_scaled(v->g, first, 4));
    at->access.lane_stride = 4;
    at->access.is_block = true;
    return true;
}

/* Its base is 0 if the old address was never copied. */
static address lower_address(dag_vectoriser *v, const dag_node *old)
{
    dag_graph *g = v->g;
    const dag_node *from = &v->old[old->src[0]];
    address at = {.guard = DAG_TRUE, .access = old->access};
    element e = {DAG_ZERO, 1, v->value_map[old->src[0]]};
    if (from->op == DAG_element)
        e = (element){v->value_map[from->src[0]], UTIL_MAX((uint32_t)v->old[from->src[1]].bits, 1),
                      v->value_map[from->src[2]]};
    if (!e.index || !e.rest)
        return at;

    if (!dag_is_checked(at.access.space)) {
        /* An idle lane's index can be anything. */
        uint32_t size = at.access.space == DAG_PRIVATE ? v->program->private_bytes
                                                       : 4 * v->program->table_words;
        at.base = dag_imm(g, DAG_umin, e.rest, size - at.access.bytes - at.access.offset);
    } else if (!g->target->strided || !(address_block(v, e, &at) || address_by_stride(v, e, &at))) {
        address_each_lane(v, e, &at);
    }
    return at;
}

/* ---- Accesses ---- */

/* A word for each lane, side by side, is already one move. */
static bool may_join(dag_access access)
{
    return dag_is_checked(access.space) && access.bytes % 4 == 0 && access.offset % 4 == 0 &&
           access.lane_stride != 4 && access.lane_stride != -4;
}

/* A word is part of a load of the 16 bytes around it, of which scheduling keeps what is used. */
dag_ref gll_dag_vectorise_load(dag_vectoriser *v, const dag_node *load)
{
    dag_graph *g = v->g;
    address at = lower_address(v, load);
    if (!at.base)
        return 0;
    dag_node node = {.op = DAG_load,
                     .type = DAG_WORD,
                     .flags = dag_unit_of_load(g->target, at.access) & dag_unit_of(g, at.base),
                     .count = 1,
                     .src = {at.base, [DAG_STATE] = g->states[at.access.space]},
                     .access = at.access};
    v->read_states[at.access.space] = node.src[DAG_STATE];
    if (may_join(at.access)) {
        dag_node wide = node;
        wide.op = DAG_load_wide;
        wide.type = DAG_VOID;
        wide.access.bytes = WIDEST_ACCESS;
        wide.access.offset &= ~(WIDEST_ACCESS - 1u);
        node = dag_part(gll_dag_intern(g, &wide), at.access.offset % WIDEST_ACCESS / 4, wide.flags);
    }
    return gll_dag_select(g, at.guard, gll_dag_intern(g, &node), DAG_ZERO);
}

/* If a store continues the one before it, that one moves into it. */
static void absorb_previous(dag_vectoriser *v, dag_node *store)
{
    dag_graph *g = v->g;
    dag_ref previous = g->states[store->access.space];
    dag_node *before = &g->nodes[previous];
    if (before->op != DAG_store || v->read_states[store->access.space] == previous ||
        before->src[0] != store->src[0] || before->src[2] != store->src[2] ||
        before->access.slot != store->access.slot || !may_join(before->access) ||
        before->access.lane_stride != store->access.lane_stride || store->access.bytes != 4 ||
        before->access.bytes == WIDEST_ACCESS ||
        before->access.offset + before->access.bytes != store->access.offset)
        return;

    dag_node group = {.op = DAG_group, .count = 1, .src = {before->src[1]}};
    if (dag_is(g, before->src[1], DAG_group))
        group = g->nodes[before->src[1]];
    group.src[group.count++] = store->src[1];
    store->access = before->access;
    store->access.bytes += 4;
    *before = (dag_node){.op = DAG_undef};
    store->src[1] = gll_dag_append(g, &group);
}

dag_ref gll_dag_vectorise_write(dag_vectoriser *v, const dag_node *write)
{
    dag_graph *g = v->g;
    address at = lower_address(v, write);
    dag_ref in_range = dag_op2(g, DAG_band, v->value_map[write->src[2]], at.guard);
    dag_ref mask = dag_op2(g, DAG_band, v->mask, in_range);
    if (mask == DAG_FALSE)
        return DAG_ZERO;

    dag_node node = {
        .op = write->op, .type = write->type, .count = write->count, .access = at.access};
    node.src[0] = at.base;
    for (unsigned i = 1; i < node.count; i++)
        node.src[i] = gll_dag_as_vector(g, i == 2 ? mask : v->value_map[write->src[i]]);
    if (node.op == DAG_atomic)
        return gll_dag_select(g, at.guard, gll_dag_effect(g, &node), DAG_ZERO);
    absorb_previous(v, &node);
    return gll_dag_effect(g, &node);
}
