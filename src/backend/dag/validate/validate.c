/* Finds the live nodes anew, checks their use counts, and hands them to the other checks. */
#include "backend/dag/validate/validate.h"

/* All else may then follow a node's operands. */
static void check_references(const dag_validator *v, dag_ref ref)
{
    const dag_node *node = &v->program->nodes[ref];
    dag_require(v, ref, node->count <= DAG_MAX_OPERANDS, "has the wrong number of operands");
    for (unsigned i = 0; i < node->count; i++)
        dag_require(v, ref, node->src[i] > 0 && node->src[i] < v->program->count,
                    "has an operand that is no node");
    for (unsigned i = node->count; v->program->form == DAG_PROGRAM && i < DAG_MAX_OPERANDS; i++)
        dag_require(v, ref, node->src[i] == 0, "has the wrong number of operands");
}

/* Counts from the effects, so a cycle that only uses itself gets no uses. */
static const uint32_t *count_uses(const dag_validator *v)
{
    const dag_node *nodes = v->program->nodes;
    util_arena *arena = v->job->scratch;
    uint32_t *uses = UTIL_NEW_ARRAY(arena, uint32_t, v->program->count);
    UTIL_ARRAY(dag_ref) pending = {0};

    for (dag_ref ref = 1; ref < v->program->count; ref++) {
        dag_require(v, ref, nodes[ref].op < DAG_OP_COUNT, "is no operation");
        if (dag_op_is(nodes[ref].op, DAG_OP_EFFECT))
            util_push(arena, &pending, ref);
    }
    while (pending.count > 0) {
        dag_ref ref = util_pop(&pending);
        check_references(v, ref);
        for (unsigned i = 0; i < nodes[ref].count; i++) {
            dag_ref operand = nodes[ref].src[i];
            if (uses[operand]++ == 0 && !dag_op_is(nodes[operand].op, DAG_OP_EFFECT))
                util_push(arena, &pending, operand);
        }
    }
    return uses;
}

void gll_dag_validate(gll_job *job, const dag_program *program, const dag_target *target)
{
    dag_validator v = {job, program, target};
    const uint32_t *uses = count_uses(&v);
    for (dag_ref ref = 1; ref < program->count; ref++) {
        const dag_node *node = &program->nodes[ref];
        bool is_live = uses[ref] || dag_op_is(node->op, DAG_OP_EFFECT);
        dag_require(&v, ref, is_live || program->form != DAG_PROGRAM, "is dead");
        dag_require(&v, ref, node->uses == uses[ref], "has the wrong use count");
        if (is_live)
            gll_dag_validate_node(&v, ref);
    }
    gll_dag_validate_flow(&v);
}
