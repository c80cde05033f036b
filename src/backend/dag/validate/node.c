/* Checks one node: its operands' number and types, its unit, and that the target has it. */
#include "backend/dag/validate/validate.h"

static const dag_node *operand_of(const dag_validator *v, const dag_node *node, unsigned index)
{
    return &v->program->nodes[node->src[index]];
}

static bool is_in_form(dag_form form, dag_op op)
{
    if (form == DAG_INVOCATION_GRAPH)
        return !dag_op_is(op, DAG_OP_VECTOR);
    return !dag_op_is(op, DAG_OP_INTERNAL) || (op == DAG_exit && form == DAG_VECTOR_GRAPH);
}

/* ---- Types ---- */

static bool has_right_count(dag_form form, const dag_node *node)
{
    switch (node->op) {
    case DAG_group: return node->count >= 2;
    case DAG_atomic: return node->count == 3 + (node->access.atomic == DAG_ATOMIC_COMPARE_SWAP);
    case DAG_end_loop: return node->count == (form == DAG_INVOCATION_GRAPH);
    case DAG_exit: return node->count == 1 + (form == DAG_INVOCATION_GRAPH);
    default: return node->count == gll_dag_ops[node->op].operand_count;
    }
}

static bool fits(const dag_node *node, unsigned index, const dag_node *operand)
{
    if (node->op == DAG_part)
        return operand->op == DAG_load_wide;
    if (node->op == DAG_store && index == 1 && operand->op == DAG_group)
        return true;
    if (dag_op_is(node->op, DAG_OP_ACCESSES))
        return operand->type == (index == 2 ? DAG_BOOL : DAG_WORD);
    if (node->op == DAG_end_loop || (index == 0 && dag_op_is(node->op, DAG_OP_CHOOSES)))
        return operand->type == DAG_BOOL;
    if (index == 1 && dag_op_is(node->op, DAG_OP_SCALES))
        return operand->type == DAG_WORD;
    dag_type listed = gll_dag_ops[node->op].operand_type;
    return operand->type == (listed == DAG_ANY ? node->type : listed);
}

static void check_types(const dag_validator *v, dag_ref ref, const dag_node *node)
{
    dag_type listed = gll_dag_ops[node->op].result_type;
    dag_require(v, ref, has_right_count(v->program->form, node),
                "has the wrong number of operands");
    dag_require(v, ref,
                listed == DAG_ANY ? node->type != DAG_VOID && node->type < DAG_ANY
                                  : node->type == listed,
                "has the wrong type");
    for (unsigned i = 0; i < node->count; i++)
        dag_require(v, ref, fits(node, i, operand_of(v, node, i)),
                    "has an operand of the wrong type");
    if (dag_op_is(node->op, DAG_OP_COMMUTES))
        dag_require(v, ref,
                    operand_of(v, node, 0)->op != DAG_const ||
                        operand_of(v, node, 1)->op == DAG_const,
                    "has its constant first");
    if (node->flags & DAG_FAST_MATH)
        dag_require(v, ref, v->program->relaxed && dag_op_is(node->op, DAG_OP_ROUNDS),
                    "may not use fast math");
}

/* ---- The target ---- */

static bool has_saturation(const dag_validator *v, const dag_node *node, bool is_signed)
{
    const dag_node *kind = operand_of(v, node, 2);
    return kind->op == DAG_const && v->target->saturates[is_signed] & kind->bits;
}

static bool target_has(const dag_validator *v, const dag_node *node)
{
    switch (node->op) {
    case DAG_present:
    case DAG_local_id: return v->target->hardware_launch;
    case DAG_shuffle:
        return v->program->form == DAG_INVOCATION_GRAPH || v->target->has[DAG_shuffle] ||
               dag_is_scalar(node) || operand_of(v, node, 1)->op == DAG_const;
    case DAG_first_index:
    case DAG_invocations:
    case DAG_loop_budget:
    case DAG_lanes_below:
    case DAG_fail_if: return !v->target->hardware_launch;
    case DAG_uadd_sat:
    case DAG_usub_sat: return has_saturation(v, node, false);
    case DAG_iadd_sat:
    case DAG_isub_sat: return has_saturation(v, node, true);
    default: return !dag_op_is(node->op, DAG_OP_OPTIONAL) || v->target->has[node->op];
    }
}

/* ---- Memory ---- */

static bool has_space(const dag_validator *v, const dag_node *node)
{
    bool has_slot = node->access.slot < v->program->interface->slots.count;
    switch (node->access.space) {
    case DAG_READ_ONLY: return has_slot && dag_is_load(node);
    case DAG_BUFFER: return has_slot;
    case DAG_SHARED: return true;
    case DAG_PRIVATE: return node->access.offset + 4 <= v->program->private_bytes;
    case DAG_TABLE:
        return v->target->tables && dag_is_load(node) &&
               node->access.offset / 4 < v->program->table_words;
    case DAG_MEMO:
        return v->target->memoises && node->access.offset + 4 <= v->program->memo_bytes &&
               dag_is_scalar(operand_of(v, node, 0)) &&
               (dag_is_load(node) || operand_of(v, node, 1)->flags & DAG_UNIFORM);
    default: return false;
    }
}

static bool has_right_size(const dag_validator *v, const dag_node *node)
{
    unsigned bytes = node->access.bytes;
    if (node->op == DAG_load_wide)
        return bytes == 8 || bytes == 12 || bytes == 16;
    if (node->op == DAG_store && operand_of(v, node, 1)->op == DAG_group)
        return bytes == 4u * operand_of(v, node, 1)->count;
    bool may_be_narrow = node->op != DAG_atomic && dag_is_checked(node->access.space);
    return bytes == 4 || (may_be_narrow && (bytes == 1 || bytes == 2));
}

static void check_access(const dag_validator *v, dag_ref ref, const dag_node *node)
{
    int32_t stride = node->access.lane_stride;
    dag_require(v, ref, has_space(v, node), "reaches memory that it may not");
    dag_require(v, ref, has_right_size(v, node), "moves the wrong number of bytes");
    if (node->access.is_block)
        dag_require(v, ref,
                    stride == 4 && node->access.bytes == 4 &&
                        v->program->interface->slots.items[node->access.slot].kind ==
                            GLL_SLOT_SURFACE,
                    "is no block of a surface");
    if (stride)
        dag_require(v, ref,
                    v->target->strided && dag_is_scalar(operand_of(v, node, 0)) &&
                        stride >= -DAG_LARGEST_LANE_STRIDE && stride <= DAG_LARGEST_LANE_STRIDE,
                    "may not have that lane stride");
}

/* ---- Units ---- */

static bool differs_by_lane(const dag_node *node)
{
    return node->op == DAG_lane || node->op == DAG_local_id || node->op == DAG_present ||
           node->op == DAG_lanes_below || node->op == DAG_atomic ||
           (dag_is_load(node) && (node->access.space == DAG_PRIVATE || node->access.lane_stride));
}

static bool scalar_unit_has(const dag_target *target, const dag_node *node)
{
    if (dag_is_load(node))
        return target->scalar_spaces >> node->access.space & 1 && node->access.bytes >= 4;
    if (dag_op_is(node->op, DAG_OP_PURE) || node->op == DAG_shuffle)
        return target->scalar[node->op];
    return dag_is_immediate(node) || (node->op != DAG_broadcast && node->type != DAG_DOUBLE);
}

static bool takes_scalars(const dag_node *node)
{
    return dag_is_scalar(node) || node->op == DAG_broadcast || node->op == DAG_if ||
           node->op == DAG_break_if || node->op == DAG_fail_if || node->op == DAG_lanes_below;
}

static void check_operand_unit(const dag_validator *v, dag_ref ref, const dag_node *node,
                               unsigned index)
{
    const dag_node *operand = operand_of(v, node, index);
    if (node->flags & DAG_UNIFORM)
        dag_require(v, ref, operand->flags & DAG_UNIFORM, "is uniform, but an operand is not");
    if (takes_scalars(node))
        dag_require(v, ref, dag_is_scalar(operand), "needs a scalar operand");
    else if (index == 0 && dag_op_is(node->op, DAG_OP_ACCESSES))
        dag_require(v, ref, operand->op != DAG_broadcast, "has a broadcast address");
    else if (dag_is_scalar(operand) && !dag_is_immediate(operand))
        dag_require(v, ref, operand->type == DAG_WORD && !v->target->broadcasts_words,
                    "takes a scalar operand without a broadcast");
}

static void check_unit(const dag_validator *v, dag_ref ref, const dag_node *node)
{
    bool is_uniform = node->flags & DAG_UNIFORM;
    bool leaves_vector_unit =
        node->op == DAG_any || node->op == DAG_first_lane || node->op == DAG_ballot;
    dag_require(v, ref, !is_uniform || !differs_by_lane(node), "cannot be uniform");
    if (dag_is_scalar(node)) {
        dag_require(v, ref, is_uniform, "is scalar, but not uniform");
        dag_require(v, ref, scalar_unit_has(v->target, node),
                    "is an operation that the scalar unit lacks");
    } else {
        dag_require(v, ref, !dag_is_immediate(node) && !leaves_vector_unit, "must be scalar");
    }
    /* Only its lane decides a shuffle's unit. */
    for (unsigned i = node->op == DAG_shuffle; i < node->count && !leaves_vector_unit; i++)
        check_operand_unit(v, ref, node, i);
}

void gll_dag_validate_node(const dag_validator *v, dag_ref ref)
{
    const dag_node *node = &v->program->nodes[ref];
    dag_require(v, ref, is_in_form(v->program->form, node->op), "belongs to another form");
    check_types(v, ref, node);
    dag_require(v, ref, target_has(v, node), "is an operation that the target lacks");
    if (dag_op_is(node->op, DAG_OP_ACCESSES))
        check_access(v, ref, node);
    if (v->program->form != DAG_INVOCATION_GRAPH)
        check_unit(v, ref, node);
}
