/* Selects the nodes of a program in their order: control flow, conditions and what the launch
 * gives. Arithmetic is in the pattern tables, and memory has its own file. */
#include "backend/x86/selector.h"

static x86_condition set_flags(x86_selector *s, dag_ref ref);

static bool is_comparison(const dag_node *node)
{
    return node->op == DAG_ieq || node->op == DAG_ilt || node->op == DAG_ult;
}

static mir_value choose(x86_selector *s, dag_ref condition, mir_value if_true, mir_value if_false)
{
    x86_condition holds = set_flags(s, condition);
    return X86_DO(s, X86_cmov, if_true, if_false, holds ^ 1);
}

/* A word that is zero just when a scalar bool is false, which is cheaper than the bool itself. */
static mir_value nonzero_if(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref];
    if (node->op == DAG_any)
        return X86_DO(s, X86_movmskps, gll_x86_vector_of(s, node->src[0]));
    for (unsigned i = 0; node->op == DAG_band && i < 2; i++) {
        if (s->nodes[node->src[i]].op == DAG_any && is_comparison(&s->nodes[node->src[!i]])) {
            mir_value lanes = nonzero_if(s, node->src[i]);
            return choose(s, node->src[!i], lanes, gll_x86_word(s, 0));
        }
    }
    return gll_x86_scalar_of(s, ref);
}

/* Sets the flags from a scalar bool. A comparison is done again, which costs no more than a test.
 */
static x86_condition set_flags(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref];
    if (node->op == DAG_bnot)
        return set_flags(s, node->src[0]) ^ 1;
    if (is_comparison(node)) {
        mir_value left = gll_x86_scalar_of(s, node->src[0]);
        X86_DO(s, X86_cmp, left, gll_x86_scalar_of(s, node->src[1]));
        return node->op == DAG_ieq ? X86_EQUAL : node->op == DAG_ilt ? X86_LESS : X86_BELOW;
    }
    mir_value bits = nonzero_if(s, ref);
    X86_DO(s, X86_test, bits, bits);
    return X86_NOT_EQUAL;
}

/* The scalar operations that go through the flags; MIR_NO_VALUE for any other. */
static mir_value select_conditional(x86_selector *s, dag_ref ref)
{
    static const uint8_t takes_second[DAG_OP_COUNT] = {[DAG_imin] = X86_GREATER,
                                                       [DAG_imax] = X86_LESS,
                                                       [DAG_umin] = X86_ABOVE,
                                                       [DAG_umax] = X86_BELOW};
    const dag_node *node = &s->nodes[ref];
    if (takes_second[node->op]) {
        mir_value first = gll_x86_scalar_of(s, node->src[0]);
        mir_value second = gll_x86_scalar_of(s, node->src[1]);
        X86_DO(s, X86_cmp, first, second);
        return X86_DO(s, X86_cmov, first, second, takes_second[node->op]);
    }
    if (node->op == DAG_select) {
        mir_value if_true = gll_x86_scalar_of(s, node->src[1]);
        return choose(s, node->src[0], if_true, gll_x86_scalar_of(s, node->src[2]));
    }
    if (is_comparison(node) || node->op == DAG_any) {
        mir_value all_ones = gll_x86_word(s, UINT32_MAX);
        return choose(s, ref, all_ones, gll_x86_word(s, 0));
    }
    return MIR_NO_VALUE;
}

static bool is_phi(const x86_selector *s, dag_ref ref)
{
    return ref < s->machine->program->count && s->nodes[ref].op == DAG_phi;
}

static mir_value add_parameter(x86_selector *s, mir_class class_id)
{
    util_push(s->arena, &s->passed, mir_new_value(s->function, class_id, 1, 1));
    return util_last(&s->passed);
}

static void start_meeting(x86_selector *s, const x86_construct *construct)
{
    s->passed.count = 0;
    for (dag_ref phi = construct->phis; is_phi(s, phi); phi++) {
        x86_selected *selected = &s->selected[phi];
        if (s->nodes[phi].type == DAG_DOUBLE) {
            selected->halves[0] = add_parameter(s, MIR_VECTOR);
            selected->halves[1] = add_parameter(s, MIR_VECTOR);
        } else if (dag_is_scalar(&s->nodes[phi])) {
            selected->scalar = add_parameter(s, MIR_SCALAR);
        } else {
            selected->vector = add_parameter(s, MIR_VECTOR);
        }
    }
    gll_mir_start_block(s->function, construct->meet, s->passed.items, s->passed.count);
}

/* Passes each phi its operand number `way`. */
static void jump_to_meeting(x86_selector *s, const x86_construct *construct, unsigned way)
{
    s->passed.count = 0;
    for (dag_ref phi = construct->phis; is_phi(s, phi); phi++) {
        dag_ref source = s->nodes[phi].src[way];
        if (s->nodes[phi].type == DAG_DOUBLE) {
            util_push(s->arena, &s->passed, gll_x86_half_of(s, source, 0));
            util_push(s->arena, &s->passed, gll_x86_half_of(s, source, 1));
        } else {
            bool is_scalar = dag_is_scalar(&s->nodes[phi]);
            util_push(s->arena, &s->passed,
                      (is_scalar ? gll_x86_scalar_of : gll_x86_vector_of)(s, source));
        }
    }
    gll_mir_jump(s->function, construct->meet, s->passed.items, s->passed.count);
}

static const x86_construct *begin_construct(x86_selector *s, dag_ref phis)
{
    mir_label meet = gll_mir_new_block(s->function), other = gll_mir_new_block(s->function);
    util_push(s->arena, &s->constructs, (x86_construct){phis, meet, other});
    return &util_last(&s->constructs);
}

/* Goes on in a new block unless the flags send control to `away`. */
static void branch_away(x86_selector *s, x86_condition condition, mir_label away)
{
    mir_label onward = gll_mir_new_block(s->function);
    gll_x86_branch(s, condition, away, onward, onward);
}

static void select_control(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref];
    if (node->op == DAG_if) {
        x86_condition fails = set_flags(s, node->src[0]) ^ 1;
        branch_away(s, fails, begin_construct(s, s->selected[ref].end_if + 1)->other);
    } else if (node->op == DAG_loop) {
        const x86_construct *loop = begin_construct(s, ref + 1);
        jump_to_meeting(s, loop, 0);
        start_meeting(s, loop);
    } else if (node->op == DAG_break_if) {
        branch_away(s, set_flags(s, node->src[0]), util_last(&s->constructs).other);
    } else {
        const x86_construct *construct = &util_last(&s->constructs);
        jump_to_meeting(s, construct, node->op != DAG_else);
        if (node->op == DAG_end_if)
            start_meeting(s, construct);
        else
            gll_mir_start_block(s->function, construct->other, NULL, 0);
        s->constructs.count -= node->op != DAG_else;
        s->control_epoch++;
    }
    s->memory_epoch++;
}

static mir_value read_launch(x86_selector *s, size_t offset)
{
    return X86_READ(s, X86_mov, x86_offset(s->launch, offset));
}

/* A scalar that is no arithmetic on other scalars; MIR_NO_VALUE for any other node. */
static mir_value select_given(x86_selector *s, const dag_node *node)
{
    switch (node->op) {
    case DAG_group_id: return s->group_id[node->component];
    case DAG_first_index: return s->first_index;
    case DAG_group_count:
        return read_launch(s, offsetof(x86_launch, groups) + sizeof(uint32_t) * node->component);
    case DAG_invocations: return read_launch(s, offsetof(x86_launch, invocations));
    case DAG_loop_budget: return read_launch(s, offsetof(x86_launch, loop_budget));
    case DAG_buffer_size: return x86_region_of(s, DAG_BUFFER, node->access.slot)->size;
    case DAG_first_lane: return gll_x86_scalar_of(s, node->src[0]);
    default: return MIR_NO_VALUE;
    }
}

/* Unlike add, lea leaves its source as it is, which saves a copy. */
static mir_value select_offset(x86_selector *s, const dag_node *node)
{
    const dag_node *offset = &s->nodes[node->src[1]];
    if (node->op != DAG_iadd || offset->op != DAG_const)
        return MIR_NO_VALUE;
    return X86_READ(s, X86_lea, x86_offset(gll_x86_scalar_of(s, node->src[0]), offset->bits));
}

static void select_value(x86_selector *s, dag_ref ref)
{
    x86_selected *selected = &s->selected[ref];
    if (dag_is_scalar(&s->nodes[ref])) {
        selected->scalar = select_given(s, &s->nodes[ref]);
        if (!selected->scalar)
            selected->scalar = select_conditional(s, ref);
        if (!selected->scalar)
            selected->scalar = select_offset(s, &s->nodes[ref]);
    }
    if (!selected->scalar)
        gll_x86_select_pure(s, ref);
}

static void select_node(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref];
    switch (node->op) {
    case DAG_undef:
    case DAG_const:
    case DAG_phi:
    case DAG_part:
    case DAG_group: break; /* each is done along with another node */
    case DAG_lane: s->selected[ref].vector = gll_x86_steps(s, 1); break;
    case DAG_broadcast: s->selected[ref].vector = gll_x86_vector_of(s, node->src[0]); break;
    case DAG_load:
    case DAG_load_wide:
    case DAG_store:
    case DAG_atomic: gll_x86_select_access(s, ref); break;
    case DAG_barrier:
        if (s->machine->suspends)
            gll_x86_yield(s);
        s->memory_epoch++;
        break;
    case DAG_fence:
        if (node->scope == DAG_SCOPE_DEVICE) /* a group runs on one thread */
            mir_emit(s->function, X86_fence, 0, 0);
        s->memory_epoch++;
        break;
    case DAG_refresh: break;
    case DAG_fail_if: gll_x86_leave_if(s, set_flags(s, node->src[0]), GLL_ERROR_LOOP_BUDGET); break;
    case DAG_if:
    case DAG_else:
    case DAG_end_if:
    case DAG_loop:
    case DAG_break_if:
    case DAG_end_loop: select_control(s, ref); break;
    default: select_value(s, ref);
    }
}

void gll_x86_select_nodes(x86_selector *s, bool hoisted)
{
    for (dag_ref ref = 1; ref < s->machine->program->count; ref++) {
        if (s->selected[ref].is_hoisted == hoisted)
            select_node(s, ref);
    }
    s->memory_epoch++;
}
