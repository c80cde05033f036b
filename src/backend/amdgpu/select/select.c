/* Walks a program's nodes in their order. Control markers become blocks, and phis their parameters:
 *
 *     loop;  i = phi 0, next          jump head(0)
 *         break_if c              head(i):  s_cmp ...;  s_cbranch_scc1 after
 *         next = ...                  next = ...;  jump head(next)
 *     end_loop                    after:
 *
 * Each other node gets code of its own. Where a later instruction takes in an earlier node's work,
 * the earlier code is left without a user, and the allocator drops it.
 */
#include "backend/amdgpu/select/select.h"

/* An `if` or a loop that is open. */
typedef struct construct {
    mir_label other; /* the else arm, or the loop's head */
    mir_label after;
    dag_ref phis;
} construct;

typedef UTIL_ARRAY(construct) construct_stack;

/* What is tried ahead of the patterns. */
static gcn_select_fn *const selectors[DAG_OP_COUNT] = {
    [DAG_iadd] = gll_gcn_select_integer,
    [DAG_isub] = gll_gcn_select_integer,
    [DAG_imul] = gll_gcn_select_integer,
    [DAG_umul_high] = gll_gcn_select_integer,
    [DAG_carry] = gll_gcn_select_integer,
    [DAG_ult] = gll_gcn_select_integer,
    [DAG_uadd_sat] = gll_gcn_select_saturation,
    [DAG_usub_sat] = gll_gcn_select_saturation,
    [DAG_iadd_sat] = gll_gcn_select_saturation,
    [DAG_isub_sat] = gll_gcn_select_saturation,
    [DAG_ior] = gll_gcn_select_merge,
    [DAG_bit_select] = gll_gcn_select_merge,
    [DAG_pack_halves] = gll_gcn_select_memory,
    [DAG_band] = gll_gcn_select_condition,
    [DAG_bor] = gll_gcn_select_pair,
    [DAG_select] = gll_gcn_select_pair,
};

/* What the patterns leave is a bool, a choice, or a float operation that takes a sequence. */
static gcn_operand select_value(gcn_selector *s, const dag_node *node)
{
    gcn_operand result = selectors[node->op] ? selectors[node->op](s, node) : (gcn_operand){0};
    if (!result.kind)
        result = gll_gcn_select_pattern(s, node);
    if (result.kind)
        return result;
    bool is_condition = node->type == DAG_BOOL || node->op == DAG_select || node->op == DAG_dselect;
    return (is_condition ? gll_gcn_select_condition : gll_gcn_select_float)(s, node);
}

/* ---- Blocks ---- */

static bool is_control(const dag_node *node)
{
    static const bool is_marker[DAG_OP_COUNT] = {
        [DAG_if] = true,   [DAG_else] = true,     [DAG_end_if] = true,
        [DAG_loop] = true, [DAG_break_if] = true, [DAG_end_loop] = true};
    return is_marker[node->op];
}

static unsigned words_of(const dag_node *node)
{
    return node->type == DAG_WORD ? 1 : 2;
}

static gcn_operand_kind kind_of(const dag_node *node)
{
    bool is_scalar = node->type == DAG_BOOL || (dag_is_scalar(node) && node->type == DAG_WORD);
    return is_scalar ? GCN_SCALAR : GCN_VECTOR;
}

static uint32_t count_phis(const gcn_selector *s, dag_ref first)
{
    dag_ref end = first;
    while (first && end < s->kernel->program->count && s->nodes[end].op == DAG_phi)
        end++;
    return end - first;
}

/* `phis` is the first of the block's, if it has any. */
static void start_block(gcn_selector *s, mir_label label, dag_ref phis)
{
    uint32_t count = count_phis(s, phis);
    mir_value *parameters = UTIL_NEW_ARRAY(s->kernel->arena, mir_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const dag_node *phi = &s->nodes[phis + i];
        gcn_define(s, phis + i, gll_gcn_new_value(s, kind_of(phi), words_of(phi)));
        parameters[i] = gcn_operand_of(s, phis + i).value;
    }
    gll_mir_start_block(s->function, label, parameters, count);
    s->block++;
    s->vcc_owner = MIR_NO_VALUE;
}

/* Gives each phi its operand number `edge`. */
static void jump(gcn_selector *s, mir_label to, dag_ref phis, unsigned edge)
{
    uint32_t count = count_phis(s, phis);
    mir_value *arguments = UTIL_NEW_ARRAY(s->kernel->arena, mir_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const dag_node *phi = &s->nodes[phis + i];
        arguments[i] =
            gll_gcn_own_value(s, gcn_source(s, phi, edge), kind_of(phi), words_of(phi)).value;
        if (phi->type == DAG_BOOL)
            s->function->values.items[arguments[i]].hint = 0;
    }
    gll_mir_jump(s->function, to, arguments, count);
}

/* Goes to `taken` if the condition has this value, and else on into a new block. */
static void branch(gcn_selector *s, dag_ref condition, bool value, mir_label taken)
{
    gcn_test test = gll_gcn_test(s, condition);
    gcn_op op = value != test.is_inverted ? GCN_s_cbranch_scc1 : GCN_s_cbranch_scc0;
    gll_gcn_emit_tested(s, op, (gcn_operand){0}, (gcn_operand){0}, test);
    mir_label onward = gll_mir_new_block(s->function);
    gll_mir_branch(s->function, taken, onward);
    start_block(s, onward, 0);
}

static construct open_construct(gcn_selector *s, const dag_node *node)
{
    dag_ref ref = gcn_ref(s, node);
    construct c = {.other = gll_mir_new_block(s->function)};
    c.after = gll_mir_new_block(s->function);
    if (node->op == DAG_if) {
        c.phis = s->states[ref].user + 1;
        branch(s, node->src[0], false, c.other);
        return c;
    }
    c.phis = ref + 1;
    s->loop_depth++;
    jump(s, c.other, c.phis, 0);
    start_block(s, c.other, c.phis);
    return c;
}

static void continue_construct(gcn_selector *s, construct_stack *open, const dag_node *node)
{
    const construct *c = &util_last(open);
    switch (node->op) {
    case DAG_break_if: branch(s, node->src[0], true, c->after); return;
    case DAG_else:
        jump(s, c->after, c->phis, 0);
        start_block(s, c->other, 0);
        return;
    case DAG_end_if:
        jump(s, c->after, c->phis, 1);
        start_block(s, c->after, c->phis);
        break;
    default:
        jump(s, c->other, c->phis, 1);
        start_block(s, c->after, 0);
        s->loop_depth--;
    }
    open->count--;
}

/* ---- Nodes ---- */

/* An undefined value is zero, so that no register is read before it is written. */
static gcn_operand constant(const dag_node *node)
{
    uint64_t bits = node->op == DAG_const ? node->bits : 0;
    return node->type == DAG_BOOL && bits ? gcn_special(GCN_EXEC) : gcn_constant(bits);
}

static gcn_operand select_node(gcn_selector *s, const dag_node *node)
{
    switch (node->op) {
    case DAG_const:
    case DAG_undef: return constant(node);
    case DAG_group_id:
    case DAG_group_count:
    case DAG_local_id:
    case DAG_present:
    case DAG_buffer_size: return gll_gcn_select_given(s, node);
    case DAG_lane:
    case DAG_ballot:
    case DAG_shuffle:
    case DAG_swizzle: return gll_gcn_select_lanes(s, node);
    case DAG_broadcast: return gcn_source(s, node, 0);
    case DAG_first_lane: return gll_gcn_in_registers(s, gcn_source(s, node, 0), GCN_SCALAR, 1);
    case DAG_any: return gll_gcn_select_condition(s, node);
    default:
        return (dag_op_is(node->op, DAG_OP_PURE) ? select_value : gll_gcn_select_memory)(s, node);
    }
}

/* An `if` counts as used by its end_if. */
static void find_users(gcn_selector *s)
{
    UTIL_ARRAY(dag_ref) ends = {0};
    for (dag_ref ref = s->kernel->program->count - 1; ref > 0; ref--) {
        const dag_node *node = &s->nodes[ref];
        for (unsigned i = 0; i < node->count; i++)
            s->states[node->src[i]].user = ref;
        s->states[ref].next_sharer = s->states[node->src[0]].first_sharer;
        s->states[node->src[0]].first_sharer = ref;
        if (node->op == DAG_end_if)
            util_push(s->kernel->arena, &ends, ref);
        else if (node->op == DAG_if && ends.count)
            s->states[ref].user = util_pop(&ends);
        s->synchronises |= node->op == DAG_atomic || node->op == DAG_fence;
    }
}

/* Selects the nodes from `first` up to the next that changes the flow, which it gives. */
static dag_ref select_block(gcn_selector *s, dag_ref first)
{
    s->block_start = s->block_end = first;
    while (s->block_end < s->kernel->program->count && !is_control(&s->nodes[s->block_end]))
        s->block_end++;
    s->last_effect = first - 1;
    for (dag_ref ref = first; ref < s->block_end; ref++) {
        if (!s->states[ref].operand.kind)
            gcn_define(s, ref, select_node(s, &s->nodes[ref]));
        if (dag_op_is(s->nodes[ref].op, DAG_OP_EFFECT))
            s->last_effect = ref;
    }
    return s->block_end;
}

void gll_gcn_select(gcn_kernel *kernel)
{
    const dag_program *program = kernel->program;
    gcn_selector s = {
        .kernel = kernel,
        .function = &kernel->function,
        .generation = kernel->generation,
        .nodes = program->nodes,
        .states = UTIL_NEW_ARRAY(program->arena, gcn_node_state, program->count),
    };
    util_reserve(kernel->arena, &s.function->instructions, program->count + 16);
    util_reserve(kernel->arena, &s.function->values, 2 * (size_t)program->count + 16);
    find_users(&s);
    start_block(&s, gll_mir_new_block(s.function), 0);
    gll_gcn_select_entry(&s);

    construct_stack open = {0};
    for (dag_ref ref = 0; (ref = select_block(&s, ref + 1)) < program->count;) {
        const dag_node *node = &s.nodes[ref];
        if (node->op == DAG_if || node->op == DAG_loop)
            util_push(kernel->arena, &open, open_construct(&s, node));
        else if (open.count)
            continue_construct(&s, &open, node);
    }
    gll_gcn_append(&s, GCN_s_endpgm, NULL, 0, NULL, "");
    gll_mir_exit(s.function);
}
