/* Applies the selection patterns, and folds a saturate into the instruction before it:
 *
 *     p = fmul a, b;  x = fsat p          v_mul_f32 x, a, b clamp
 */
#include "backend/amdgpu/select/patterns.h"
#include "backend/amdgpu/select/select.h"

static gcn_operand evaluate(gcn_selector *s, const dag_term *term, const dag_match *match);

static gcn_request build_request(gcn_selector *s, const dag_term *term, const dag_match *match)
{
    gcn_request request = {(gcn_op)term->value, .modifiers.clamp = term->kind == GCN_TERM_CLAMPED};
    for (unsigned i = 0; i < gll_gcn_ops[request.op].source_count; i++)
        request.sources[i] = evaluate(s, &term->operands[i], match);
    return request;
}

static gcn_operand evaluate(gcn_selector *s, const dag_term *term, const dag_match *match)
{
    switch (term->kind) {
    case GCN_TERM_CLAMPED:
    case GCN_TERM_INSTRUCTION: return gll_gcn_emit(s, build_request(s, term, match)).value;
    case GCN_TERM_NEGATED: return gcn_negated(evaluate(s, term->operands, match));
    case DAG_TERM_VALUE:
    case DAG_TERM_CONSTANT: return gcn_operand_of(s, match->bound[term->value]);
    default: return gcn_constant(gll_dag_term_value(s->nodes, term, match));
    }
}

static bool applies(const gcn_selector *s, const gcn_pattern *row, const dag_node *node,
                    dag_match *match)
{
    return s->generation >= row->since &&
           gcn_has(s->generation, gcn_available_form(s->generation, (gcn_op)row->emit.value)) &&
           (!(row->needs & GCN_IF_RELAXED) || s->kernel->program->relaxed) &&
           gll_dag_match(s->nodes, node, &row->match, row->when, match) &&
           (!(row->needs & GCN_IF_FAST_MATH) || match->fast_math);
}

/* The last instruction of the first row that applies; its op is GCN_none if there is none. */
static gcn_request find_request(gcn_selector *s, const dag_node *node)
{
    bool is_scalar = dag_is_scalar(node) && node->type == DAG_WORD;
    const gcn_pattern *row =
        (is_scalar ? gll_gcn_scalar_patterns : gll_gcn_vector_patterns)[node->op];
    uint32_t operand_ops = dag_operand_ops(s->nodes, node);
    for (; row && row->emit.kind; row++) {
        dag_match match;
        if (!dag_may_match(&row->match, operand_ops) || !applies(s, row, node, &match))
            continue;
        gcn_request request = build_request(s, &row->emit, &match);
        if (!(row->needs & GCN_IF_CHEAP) || gll_gcn_is_cheap(s, &request))
            return request;
    }
    return (gcn_request){.op = GCN_none};
}

gcn_operand gll_gcn_select_pattern(gcn_selector *s, const dag_node *node)
{
    if (node->op == DAG_fsat && gcn_source_node(s, node, 0)->uses == 1) {
        gcn_request request = find_request(s, gcn_source_node(s, node, 0));
        request.modifiers.clamp = true;
        if (*gll_gcn_ops[request.op].results == 'f')
            return gll_gcn_emit(s, request).value;
    }
    gcn_request request = find_request(s, node);
    return request.op ? gll_gcn_emit(s, request).value : (gcn_operand){0};
}
