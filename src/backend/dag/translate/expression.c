/* Translates values into their components, which gather on the translator's stack:
 *
 *     v.zy * s        pushes  fmul v2, s  and  fmul v1, s
 *     dot(p, q)       pushes  fadd (fmul p0, q0), (fmul p1, q1)
 */
#include "backend/dag/translate/operation.h"

typedef struct operands {
    uint32_t first[IR_MAX_OPERANDS];
    uint32_t count[IR_MAX_OPERANDS];
} operands;

/* An operand with one component stands for all. */
static dag_ref component(const dag_translator *t, const operands *in, unsigned operand, uint32_t i)
{
    return t->stack.items[in->first[operand] + (in->count[operand] == 1 ? 0 : i)];
}

/* Sums from first to last. */
static dag_ref inner_product(dag_translator *t, ir_base base, uint32_t a, uint32_t a_step,
                             uint32_t b, uint32_t b_step, uint32_t length)
{
    dag_ref sum = 0;
    for (uint32_t i = 0; i < length; i++, a += a_step, b += b_step) {
        dag_ref product = dag_apply(t->g, IR_mul, base, t->stack.items[a], t->stack.items[b]);
        sum = sum ? dag_apply(t->g, IR_add, base, sum, product) : product;
    }
    return sum;
}

/* A vector on the left is a row. */
static void multiply_matrices(dag_translator *t, const ir_value *value, const operands *in)
{
    const ir_type *left = value->src[0]->type, *right = value->src[1]->type;
    uint32_t rows = ir_is_matrix(left) ? left->rows : 1;
    for (uint32_t column = 0; column < right->columns; column++)
        for (uint32_t row = 0; row < rows; row++)
            dag_push(t, inner_product(t, left->base, in->first[0] + row, rows,
                                      in->first[1] + column * right->rows, 1, right->rows));
}

typedef struct comparison {
    dag_translator *t;
    const operands *in;
    uint32_t component;
    dag_ref all_equal;
} comparison;

static void compare_component(void *context, ir_base base, uint32_t offset)
{
    comparison *c = context;
    (void)offset;
    dag_ref equal = dag_apply(c->t->g, IR_equal, base, component(c->t, c->in, 0, c->component),
                              component(c->t, c->in, 1, c->component));
    c->all_equal = dag_op2(c->t->g, DAG_band, c->all_equal, equal);
    c->component++;
}

static dag_ref compare_whole(dag_translator *t, const ir_value *value, const operands *in)
{
    comparison c = {t, in, 0, DAG_TRUE};
    const ir_type *type = value->src[in->count[1] > in->count[0]]->type;
    gll_ir_place_scalars((ir_place){.type = type}, compare_component, &c);
    return value->op == IR_all_equal ? c.all_equal : dag_op1(t->g, DAG_bnot, c.all_equal);
}

static dag_ref extract(dag_translator *t, const ir_value *value, const operands *in)
{
    dag_ref result = dag_tree_constant(t->g, value->type->base, 0);
    for (uint32_t i = 0; i < in->count[0]; i++) {
        dag_ref chosen = dag_imm(t->g, DAG_ieq, component(t, in, 1, 0), i);
        result = gll_dag_select(t->g, chosen, component(t, in, 0, i), result);
    }
    return result;
}

static void insert(dag_translator *t, const operands *in)
{
    for (uint32_t i = 0; i < in->count[0]; i++) {
        dag_ref chosen = dag_imm(t->g, DAG_ieq, component(t, in, 2, 0), i);
        dag_push(t, gll_dag_select(t->g, chosen, component(t, in, 1, 0), component(t, in, 0, i)));
    }
}

static void saturate(dag_translator *t, const ir_value *value, const operands *in)
{
    dag_ref a[4], b[4];
    unsigned count = value->type->components;
    for (unsigned i = 0; i < count; i++) {
        a[i] = component(t, in, 0, i);
        b[i] = component(t, in, 1, i);
    }
    gll_dag_saturate(t->g, value, count, a, b);
    for (unsigned i = 0; i < count; i++)
        dag_push(t, a[i]);
}

/* Where rounding is free, components with the same divisor share one reciprocal. */
static bool shares_reciprocal(dag_translator *t, const ir_value *value, const operands *in)
{
    if (value->op != IR_div || value->type->base != IR_FLOAT || !t->g->fast_math ||
        in->count[0] == 1)
        return false;
    dag_ref divisor = component(t, in, 1, 0);
    for (uint32_t i = 1; i < in->count[1]; i++)
        if (component(t, in, 1, i) != divisor)
            return false;
    return !dag_is(t->g, divisor, DAG_const);
}

static void componentwise(dag_translator *t, const ir_value *value, const operands *in)
{
    dag_graph *g = t->g;
    bool by_reciprocal = shares_reciprocal(t, value, in);

    for (uint32_t i = 0; i < value->type->components; i++) {
        dag_ref x[IR_MAX_OPERANDS] = {0};
        for (unsigned operand = 0; operand < value->count; operand++)
            x[operand] = component(t, in, operand, i);
        if (by_reciprocal)
            dag_push(t, dag_op2(g, DAG_fmul, x[0], dag_op2(g, DAG_fdiv, dag_float(g, 1), x[1])));
        else
            dag_push(t, dag_component(g, value, x));
    }
}

/* Returns where the result starts. */
static uint32_t push_expression(dag_translator *t, const ir_value *value)
{
    operands in = {{0}, {0}};
    for (unsigned i = 0; i < value->count; i++) {
        in.first[i] = gll_dag_push(t, value->src[i]);
        in.count[i] = t->stack.count - in.first[i];
    }
    uint32_t result = t->stack.count;
    switch (gll_ir_ops[value->op].signature) {
    case IR_SIG_VECTOR: return in.first[0];
    case IR_SIG_FIXED: gll_dag_repack(t, value->op, in.first[0]); break;
    case IR_SIG_REDUCE: dag_push(t, compare_whole(t, value, &in)); break;
    case IR_SIG_PRODUCT: multiply_matrices(t, value, &in); break;
    case IR_SIG_EXTRACT: dag_push(t, extract(t, value, &in)); break;
    case IR_SIG_INSERT: insert(t, &in); break;
    case IR_SIG_SATURATE: saturate(t, value, &in); break;
    case IR_SIG_DOT:
        dag_push(t, inner_product(t, value->type->base, in.first[0], in.count[0] > 1, in.first[1],
                                  in.count[1] > 1, UTIL_MAX(in.count[0], in.count[1])));
        break;
    default: componentwise(t, value, &in); break;
    }
    return result;
}

static uint32_t push_swizzle(dag_translator *t, const ir_value *value)
{
    uint32_t vector = gll_dag_push(t, value->src[0]), result = t->stack.count;
    for (unsigned i = 0; i < value->type->components; i++)
        dag_push(t, t->stack.items[vector + ir_swizzle_component(value, i)]);
    return result;
}

static uint32_t push_reference(dag_translator *t, const ir_value *value)
{
    bool wants_length = ir_is_op(value, IR_unsized_array_length);
    dag_place place = gll_dag_locate(t, wants_length ? value->src[0] : value);
    uint32_t result = t->stack.count;
    if (wants_length)
        dag_push(t, gll_dag_unsized_length(t, &place));
    else
        gll_dag_read(t, &place);
    return result;
}

/* Leaves only the result on the stack. */
static void push_any(dag_translator *t, const ir_value *value)
{
    uint32_t first = t->stack.count, result;
    if (value->kind == IR_SWIZZLE)
        result = push_swizzle(t, value);
    else if (value->kind == IR_EXPRESSION && value->op != IR_unsized_array_length)
        result = push_expression(t, value);
    else
        result = push_reference(t, value);

    uint32_t count = t->stack.count - result;
    for (uint32_t i = 0; i < count; i++)
        t->stack.items[first + i] = t->stack.items[result + i];
    t->stack.count = first + count;
}

uint32_t gll_dag_push(dag_translator *t, const ir_value *value)
{
    uint32_t first = t->stack.count, cell = dag_first_cell(t, value);
    t->work++;
    if (cell) {
        for (uint32_t i = 0; i < value->type->components; i++)
            dag_push(t, dag_cell_value(t, cell + i));
    } else if (ir_is_scalar(value->type)) {
        dag_push(t, gll_dag_value_of(t, value));
    } else if (value->kind == IR_CONSTANT) {
        gll_dag_push_constant(t, value);
    } else {
        push_any(t, value);
    }
    return first;
}

static bool is_plain_operation(const ir_value *value)
{
    ir_signature signature = gll_ir_ops[value->op].signature;
    return signature == IR_SIG_SAME || signature == IR_SIG_COMPARE || signature == IR_SIG_SHIFT ||
           signature == IR_SIG_CONVERT;
}

/* The commonest values of one component need no stack. */
dag_ref gll_dag_value_of(dag_translator *t, const ir_value *value)
{
    bool picks = value->kind == IR_SWIZZLE;
    uint32_t cell = dag_first_cell(t, picks ? value->src[0] : value);
    t->work++;
    if (cell)
        return dag_cell_value(t, cell + (picks ? ir_swizzle_component(value, 0) : 0));
    if (value->kind == IR_CONSTANT)
        return dag_tree_constant(t->g, value->type->base, value->bits[0]);
    if (value->kind != IR_EXPRESSION || !is_plain_operation(value)) {
        push_any(t, value);
        return util_pop(&t->stack);
    }
    dag_ref x[IR_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < value->count; i++)
        x[i] = gll_dag_value_of(t, value->src[i]);
    return dag_component(t->g, value, x);
}
