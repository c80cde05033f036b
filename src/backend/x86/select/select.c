/* Walks a program's nodes in their order. Control markers become blocks, and phis their parameters:
 *
 *     if c                        cmp ...;  branch to other unless c
 *         ...                     ...;  jump meet(a)
 *     else ...                other:  ...;  jump meet(b)
 *     end_if;  x = phi a, b   meet(x):
 *
 * Each other node is selected without regard to its users. A pattern that covers inner nodes just
 * leaves their instructions unused, and the allocator removes those.
 */
#include "backend/x86/select/select.h"

/* An `if` or a loop that has begun. */
typedef struct construct {
    dag_ref phis;    /* the first */
    mir_label meet;  /* the block after an `if`, or a loop's header */
    mir_label other; /* the else arm, or the block after a loop */
} construct;

typedef struct walk {
    x86_selector *s;
    const x86_given *given;
    UTIL_ARRAY(construct) open;
    UTIL_ARRAY(mir_value) passed; /* the parameters or arguments being gathered */
} walk;

static bool is_phi(const x86_selector *s, dag_ref ref)
{
    return ref < s->count && s->nodes[ref].op == DAG_phi;
}

static mir_value pass(walk *w, mir_value value)
{
    util_push(w->s->b->function->arena, &w->passed, value);
    return value;
}

static mir_value add_parameter(walk *w, mir_class class_id)
{
    return pass(w, mir_new_value(w->s->b->function, class_id, 1, 1));
}

static void start_meeting(walk *w, const construct *c)
{
    x86_selector *s = w->s;
    w->passed.count = 0;
    for (dag_ref phi = c->phis; is_phi(s, phi); phi++) {
        x86_selected *selected = &s->selected[phi];
        if (s->nodes[phi].type == DAG_DOUBLE) {
            selected->halves[0] = add_parameter(w, MIR_VECTOR);
            selected->halves[1] = add_parameter(w, MIR_VECTOR);
        } else if (dag_is_scalar(&s->nodes[phi])) {
            selected->scalar = add_parameter(w, MIR_SCALAR);
        } else {
            selected->vector = add_parameter(w, MIR_VECTOR);
        }
    }
    gll_mir_start_block(s->b->function, c->meet, w->passed.items, w->passed.count);
}

/* Passes each phi its operand number `way`. */
static void jump_to_meeting(walk *w, const construct *c, unsigned way)
{
    x86_selector *s = w->s;
    w->passed.count = 0;
    for (dag_ref phi = c->phis; is_phi(s, phi); phi++) {
        dag_ref source = s->nodes[phi].src[way];
        if (s->nodes[phi].type == DAG_DOUBLE) {
            pass(w, gll_x86_half_of(s, source, 0));
            pass(w, gll_x86_half_of(s, source, 1));
        } else {
            pass(w, (dag_is_scalar(&s->nodes[phi]) ? gll_x86_scalar_of
                                                   : gll_x86_vector_of)(s, source));
        }
    }
    gll_mir_jump(s->b->function, c->meet, w->passed.items, w->passed.count);
}

static const construct *begin_construct(walk *w, dag_ref phis)
{
    mir_function *function = w->s->b->function;
    mir_label meet = gll_mir_new_block(function), other = gll_mir_new_block(function);
    util_push(function->arena, &w->open, (construct){phis, meet, other});
    return &util_last(&w->open);
}

/* Goes on in a new block unless the flags send control to `away`. */
static void branch_away(x86_selector *s, x86_condition condition, mir_label away)
{
    mir_label onward = gll_mir_new_block(s->b->function);
    gll_x86_branch(s->b, condition, away, onward, onward);
}

static void select_control(walk *w, dag_ref ref)
{
    x86_selector *s = w->s;
    const dag_node *node = &s->nodes[ref];
    if (node->op == DAG_if) {
        x86_condition fails = gll_x86_set_flags(s, node->src[0]) ^ 1;
        mir_label other = begin_construct(w, s->selected[ref].end_if + 1)->other;
        mir_label arm = node->flags & DAG_SELDOM ? gll_x86_new_cold_block(s->b)
                                                 : gll_mir_new_block(s->b->function);
        gll_x86_branch(s->b, fails, other, arm, arm);
    } else if (node->op == DAG_loop) {
        const construct *loop = begin_construct(w, ref + 1);
        jump_to_meeting(w, loop, 0);
        start_meeting(w, loop);
    } else if (node->op == DAG_break_if) {
        branch_away(s, gll_x86_set_flags(s, node->src[0]), util_last(&w->open).other);
    } else {
        const construct *c = &util_last(&w->open);
        jump_to_meeting(w, c, node->op != DAG_else);
        if (node->op == DAG_end_if)
            start_meeting(w, c);
        else
            gll_mir_start_block(s->b->function, c->other, NULL, 0);
        w->open.count -= node->op != DAG_else;
        s->b->control_epoch++;
    }
    s->memory_epoch++;
}

static mir_value read_launch(const walk *w, size_t offset)
{
    return X86_READ(w->s->b, X86_mov, x86_offset(w->given->launch, offset));
}

/* A scalar that is no arithmetic on other scalars; MIR_NO_VALUE for any other node. */
static mir_value select_given(const walk *w, const dag_node *node)
{
    switch (node->op) {
    case DAG_group_id: return w->given->group_id[node->component];
    case DAG_first_index: return w->given->first_index;
    case DAG_group_count:
        return read_launch(w, offsetof(x86_launch, groups) + sizeof(uint32_t) * node->component);
    case DAG_invocations: return read_launch(w, offsetof(x86_launch, invocations));
    case DAG_loop_budget: return read_launch(w, offsetof(x86_launch, loop_budget));
    case DAG_buffer_size:
        return x86_region_of(w->given->regions, DAG_BUFFER, node->access.slot)->size;
    case DAG_first_lane: return gll_x86_scalar_of(w->s, node->src[0]);
    case DAG_ballot: return X86_DO(w->s->b, X86_movmskps, gll_x86_signs_of(w->s, node->src[0]));
    default: return MIR_NO_VALUE;
    }
}

/* Unlike add, lea leaves its source as it is, which saves a copy. */
static mir_value select_offset(x86_selector *s, const dag_node *node)
{
    const dag_node *offset = &s->nodes[node->src[1]];
    if (node->op != DAG_iadd || offset->op != DAG_const)
        return MIR_NO_VALUE;
    return X86_READ(s->b, X86_lea, x86_offset(gll_x86_scalar_of(s, node->src[0]), offset->bits));
}

static void select_value(const walk *w, dag_ref ref)
{
    x86_selector *s = w->s;
    x86_selected *selected = &s->selected[ref];
    if (dag_is_scalar(&s->nodes[ref])) {
        selected->scalar = select_given(w, &s->nodes[ref]);
        if (!selected->scalar)
            selected->scalar = gll_x86_select_conditional(s, ref);
        if (!selected->scalar)
            selected->scalar = select_offset(s, &s->nodes[ref]);
    }
    if (!selected->scalar)
        gll_x86_select_pure(s, ref);
}

static void select_node(walk *w, dag_ref ref)
{
    x86_selector *s = w->s;
    const dag_node *node = &s->nodes[ref];
    switch (node->op) {
    case DAG_undef:
    case DAG_const:
    case DAG_phi:
    case DAG_part:
    case DAG_group: break; /* each is done along with another node */
    case DAG_lane: s->selected[ref].vector = gll_x86_steps(s->b, 1); break;
    case DAG_lanes_below: s->selected[ref].vector = gll_x86_lanes_below(s, node); break;
    case DAG_broadcast: s->selected[ref].vector = gll_x86_vector_of(s, node->src[0]); break;
    case DAG_shuffle:
    case DAG_swizzle: s->selected[ref].vector = gll_x86_select_shuffle(s, node); break;
    case DAG_load:
    case DAG_load_wide:
    case DAG_store:
    case DAG_atomic: gll_x86_select_access(s, w->given->regions, ref); break;
    case DAG_barrier:
        if (w->given->suspends)
            gll_x86_yield(s->b);
        s->memory_epoch++;
        break;
    case DAG_fence:
        if (node->scope == DAG_SCOPE_DEVICE) /* a group runs on one thread */
            mir_emit(s->b->function, X86_fence, 0, 0);
        s->memory_epoch++;
        break;
    case DAG_refresh: break;
    case DAG_fail_if:
        gll_x86_leave_if(s->b, gll_x86_set_flags(s, node->src[0]), GLL_ERROR_LOOP_BUDGET);
        break;
    case DAG_if:
    case DAG_else:
    case DAG_end_if:
    case DAG_loop:
    case DAG_break_if:
    case DAG_end_loop: select_control(w, ref); break;
    default: select_value(w, ref);
    }
}

void gll_x86_select_nodes(x86_selector *s, const x86_given *given, x86_rate rate)
{
    walk w = {.s = s, .given = given};
    const x86_selected *selected = s->selected;
    for (dag_ref ref = 1, end = s->ends[rate]; ref < end; ref++) {
        if (selected[ref].rate != rate)
            continue;
        if (dag_op_is(s->nodes[ref].op, DAG_OP_PURE)) /* most are, and skip the switch */
            select_value(&w, ref);
        else
            select_node(&w, ref);
    }
    s->memory_epoch++;
}
