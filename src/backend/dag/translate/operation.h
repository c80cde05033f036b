/* What the tree's operations are in the graph, for the files that translate expressions. */
#ifndef GLL_BACKEND_DAG_TRANSLATE_OPERATION_H
#define GLL_BACKEND_DAG_TRANSLATE_OPERATION_H

#include "backend/dag/translate/translate.h"

/* Builds `op`, which gives one word, from its lowering. `operands` has the components of `count`
 * operands of one 32-bit type, one after the other. */
dag_ref gll_dag_lower(dag_graph *g, ir_op op, const ir_type *type, unsigned count,
                      const dag_ref *operands);

/* x * y + z, fused where the target can. */
dag_ref gll_dag_multiply_add(dag_graph *g, dag_ref x, dag_ref y, dag_ref z);

/* IR_exp to IR_atan2 on floats, within GLSL's bounds. `y` is 0 for those with one operand. */
dag_ref gll_dag_transcendental(dag_graph *g, ir_op op, dag_ref x, dag_ref y);

/* Pushes the result of an IR_SIG_FIXED operation on the components from `from` to the top. */
void gll_dag_repack(dag_translator *t, ir_op op, uint32_t from);

/* Saturating arithmetic on `count` components, in place of `a`'s. */
void gll_dag_saturate(dag_graph *g, const ir_value *expression, unsigned count, dag_ref *a,
                      const dag_ref *b);

static inline dag_ref dag_apply(dag_graph *g, ir_op op, ir_base base, dag_ref a, dag_ref b)
{
    return gll_dag_componentwise(g, op, base, (dag_ref[4]){a, b});
}

/* One component of a componentwise expression or a conversion, from those of its operands. */
static inline dag_ref dag_component(dag_graph *g, const ir_value *expression, const dag_ref x[4])
{
    ir_base base = expression->src[0]->type->base, result = expression->type->base;
    if (expression->op == IR_convert || expression->op == IR_to_mediump)
        return gll_dag_convert(g, x[0], base, result);
    if (expression->op == IR_bitcast)
        return gll_dag_extend(g, x[0], ir_bit_width(result), ir_is_signed(result));
    return gll_dag_componentwise(g, expression->op, base, x);
}

/* On integers of up to 32 bits, which words hold extended. */
static inline dag_ref dag_lower_words(dag_graph *g, ir_op op, bool is_signed, unsigned count,
                                      const dag_ref *operands)
{
    return gll_dag_lower(g, op, ir_scalar_type(is_signed ? IR_INT : IR_UINT), count, operands);
}

#endif
