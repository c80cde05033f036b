/* Calls a lowering on a scratch expression, and translates the sequence that it gives. Unlike a
 * pass on the tree, this sees the constants that inlining and unrolling have found:
 *
 *     %4 / 10                        the operation, on nodes
 *     operand / 10u                  the scratch expression
 *     imul_high(operand, K) >> 3     what its lowering gives
 *     ushr (umul_high %4, K), 3      the result
 */
#include "backend/dag/translate/operation.h"
#include "glsl/pass.h"

typedef struct translated {
    const ir_value *value;
    unsigned component;
    dag_ref node;
} translated;

typedef struct sequence {
    dag_graph *g;
    util_arena *arena;
    const dag_ref *variables[IR_MAX_OPERANDS]; /* by id: their components */
    UTIL_ARRAY(translated) done;               /* a lowering may use one value many times */
} sequence;

static dag_ref component_of(sequence *s, const ir_value *value, unsigned component)
{
    if (ir_is_scalar(value->type))
        component = 0;
    if (value->kind == IR_CONSTANT)
        return dag_tree_constant(s->g, value->type->base, value->bits[component]);
    if (value->kind == IR_VAR_REF)
        return s->variables[value->var->id][component];
    if (value->kind == IR_SWIZZLE)
        return component_of(s, value->src[0], ir_swizzle_component(value, component));
    util_for_each (known, &s->done)
        if (known->value == value && known->component == component)
            return known->node;

    dag_ref x[IR_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < value->count; i++)
        x[i] = component_of(s, value->src[i], component);
    dag_ref node = dag_component(s->g, value, x);
    util_push(s->arena, &s->done, (translated){value, component, node});
    return node;
}

static ir_value *operand_for(sequence *s, ir_builder *b, const ir_type *type, const dag_ref *nodes)
{
    if (ir_is_scalar(type) && dag_is(s->g, *nodes, DAG_const))
        return gll_ir_splat(b, type, s->g->nodes[*nodes].bits);
    ir_var *var = gll_ir_variable(b, "operand", type, IR_MODE_IN);
    s->variables[var->id] = nodes;
    return gll_ir_load(b, var);
}

dag_ref gll_dag_lower(dag_graph *g, ir_op op, const ir_type *type, unsigned count,
                      const dag_ref *operands)
{
    sequence s = {.g = g, .arena = gll_arena_create(g->arena)};
    ir_shader scratch = {.job = s.arena->job, .arena = s.arena};
    ir_builder b = {.shader = &scratch};
    ir_value *values[IR_MAX_OPERANDS];
    for (size_t i = 0; i < count; i++)
        values[i] = operand_for(&s, &b, type, operands + i * type->rows);
    ir_value *expression = gll_ir_expression(&b, op, NULL, count, values);
    b.simplifies = true;
    ir_value *lowered = gll_find_lowering(op, type->base)->lower(&b, expression);

    /* Fast math is no licence for the floats that an operation on integers uses. */
    uint8_t fast_math = g->fast_math;
    if (ir_is_integer(type->base))
        g->fast_math = 0;
    dag_ref result = component_of(&s, lowered, 0);
    g->fast_math = fast_math;
    gll_arena_destroy(s.arena);
    return result;
}
