/* Applies the selection tables: finds a node's row, and emits its tree of instructions. A load with
 * no other user becomes a memory operand, if memory cannot have changed since:
 *
 *     m = load p;  n = inot x;  y = iand n, m         vpandn y, x, [p]
 */
#include "backend/x86/select/select.h"

#include "backend/x86/select/patterns.h"

enum { WHOLE = 2, EVEN_WORDS = 0x88 };

typedef struct emission {
    x86_selector *s;
    const dag_match *match;
    unsigned half; /* 0, 1 or WHOLE */
} emission;

static mir_value emit_term(emission e, const dag_term *term, x86_size size);

static inline mir_value variable_value(emission e, dag_ref ref, x86_size size)
{
    if (!x86_is_vector(size))
        return gll_x86_scalar_of(e.s, ref);
    if (e.half != WHOLE && e.s->nodes[ref].type != DAG_WORD)
        return gll_x86_half_of(e.s, ref, e.half);
    return e.s->selected[ref].vector ? e.s->selected[ref].vector : gll_x86_vector_of(e.s, ref);
}

static mir_value constant_value(emission e, const dag_term *term, x86_size size)
{
    uint64_t bits = gll_dag_term_value(e.s->nodes, term, e.match);
    if (!x86_is_vector(size))
        return gll_x86_word(e.s->b, (uint32_t)bits);
    return term->type == DAG_DOUBLE ? gll_x86_repeat(e.s->b, bits, bits)
                                    : gll_x86_splat(e.s->b, (uint32_t)bits);
}

/* Where a term is in memory, if it is a load with no other user that fills an operand exactly. */
static const x86_address *foldable(emission e, const dag_term *term, x86_size size)
{
    if (term->kind != DAG_TERM_VALUE)
        return NULL;
    dag_ref ref = e.match->bound[term->value];
    const x86_selected *selected = &e.s->selected[ref];
    if (!selected->load || e.s->nodes[ref].uses != 1 ||
        size != (selected->scalar ? X86_NATURAL : X86_FULL_VECTOR))
        return NULL;
    return gll_x86_reloadable(e.s, ref);
}

/* Finds a load to fold into a binary instruction, and gives the term that is left. */
static const x86_address *fold_load(emission e, const dag_term *term, const dag_term **other)
{
    const x86_instruction_info *info = x86_info((unsigned)term->value);
    struct x86_operand_shape last = info->shape.operands[2];
    if (info->shape.count != 3 || last.field != X86_IN_RM || term->value & X86_QUAD)
        return NULL;
    for (unsigned i = 0; i < (info->flags & X86_COMMUTES ? 2 : 1); i++) {
        const x86_address *address = foldable(e, &term->operands[1 - i], last.size);
        *other = &term->operands[i];
        if (address)
            return address;
    }
    return NULL;
}

static mir_value emit_instruction(emission e, const dag_term *term)
{
    unsigned opcode = (unsigned)term->value;
    const x86_shape *shape = &x86_info(opcode)->shape;
    uint32_t arguments[3] = {0};
    const dag_term *other = NULL;
    const x86_address *address =
        e.s->loads.count && util_last(&e.s->loads).epoch == e.s->memory_epoch
            ? fold_load(e, term, &other)
            : NULL;
    if (address) {
        arguments[0] = emit_term(e, other, shape->operands[1].size);
        return gll_x86_build(e.s->b, opcode, address, arguments);
    }

    for (unsigned i = 1; i < shape->count; i++) {
        const dag_term *operand = &term->operands[i - 1];
        struct x86_operand_shape expected = shape->operands[i];
        if (operand->kind == DAG_TERM_VALUE)
            arguments[i - 1] = variable_value(e, e.match->bound[operand->value], expected.size);
        else if (x86_is_literal(expected.field))
            arguments[i - 1] = (uint32_t)gll_dag_term_value(e.s->nodes, operand, e.match);
        else
            arguments[i - 1] = emit_term(e, operand, expected.size);
    }
    return term->kind == X86_TERM_SHARED ? gll_x86_build_once(e.s->b, opcode, arguments)
                                         : gll_x86_build(e.s->b, opcode, NULL, arguments);
}

static mir_value emit_term(emission e, const dag_term *term, x86_size size)
{
    switch (term->kind) {
    case DAG_TERM_VALUE: return variable_value(e, e.match->bound[term->value], size);
    case X86_TERM_INSTRUCTION:
    case X86_TERM_SHARED: return emit_instruction(e, term);
    case X86_TERM_BYTES:
        return gll_x86_repeat(e.s->b, term->operands[0].value, term->operands[1].value);
    case X86_TERM_HALF:
        return emit_term((emission){e.s, e.match, (unsigned)term->value}, term->operands, size);
    case X86_TERM_BY_HALF: return emit_term(e, &term->operands[e.half], size);
    default: return constant_value(e, term, size);
    }
}

static const x86_pattern *find_row(const x86_selector *s, const dag_node *node, dag_match *match)
{
    const x86_pattern *row =
        (dag_is_scalar(node) ? gll_x86_scalar_patterns : gll_x86_vector_patterns)[node->op];
    uint32_t operand_ops = dag_operand_ops(s->nodes, node);
    for (; row && row->name; row++) {
        if (row->needs > s->b->target)
            continue;
        if (!row->match.operands) {
            memcpy(match->bound, node->src, sizeof node->src);
            return row;
        }
        if (dag_may_match(&row->match, operand_ops) &&
            gll_dag_match(s->nodes, node, &row->match, row->when, match))
            return row;
    }
    gll_fail(s->b->function->arena->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
             "x86 has no pattern for '%s'", gll_dag_ops[node->op].name);
}

/* Whether a node is logic on masks that all came from doubles, and so has their width too. */
static bool has_wide_operands(const x86_selector *s, const dag_node *node)
{
    bool are_wide = node->type == DAG_BOOL;
    for (unsigned i = 0; are_wide && i < node->count; i++)
        are_wide = s->selected[node->src[i]].halves[0];
    return are_wide;
}

void gll_x86_select_pure(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref];
    x86_selected *selected = &s->selected[ref];
    dag_match match;
    const dag_term *tree = &find_row(s, node, &match)->emit;
    if (dag_is_scalar(node)) {
        selected->scalar = emit_term((emission){s, &match, WHOLE}, tree, X86_NATURAL);
        return;
    }

    bool compares_doubles =
        node->type == DAG_BOOL && gll_dag_ops[node->op].operand_type == DAG_DOUBLE;
    if (node->type == DAG_DOUBLE || compares_doubles || has_wide_operands(s, node)) {
        for (unsigned half = 0; half < 2; half++)
            selected->halves[half] = emit_term((emission){s, &match, half}, tree, X86_FULL_VECTOR);
    }
    if (compares_doubles)
        selected->vector =
            X86_DO(s->b, X86_shufps, selected->halves[0], selected->halves[1], EVEN_WORDS);
    else if (node->type != DAG_DOUBLE)
        selected->vector = emit_term((emission){s, &match, WHOLE}, tree, X86_FULL_VECTOR);
}
