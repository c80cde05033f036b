/* Computes vectors component by component. Lookups and loads stay whole.
 *
 *     u = (v + w) * s;      becomes      u = vec2((v.x + w.x) * s, (v.y + w.y) * s);
 *     c = v == w;                        c = v.x == w.x && v.y == w.y;
 */
#include "glsl/shape/common.h"
#include "ir/typecheck.h"

static ir_value *by_components(ir_builder *b, const ir_value *expr)
{
    ir_value *results[4], *operands[IR_MAX_OPERANDS];
    for (unsigned row = 0; row < expr->type->rows; row++) {
        for (unsigned i = 0; i < expr->count; i++)
            operands[i] = gll_shape_read_part(b, expr->src[i], row);
        results[row] =
            gll_ir_expression(b, expr->op, ir_scalar_type(expr->type->base), expr->count, operands);
    }
    return ir_vector(b, expr->type->rows, results);
}

/* Gives vector arithmetic, which the next round takes apart. */
static ir_value *unpack_fields(ir_builder *b, ir_value *expr, const lower_plan *plan)
{
    return plan->flags & GLL_PORTABLE ? gll_pass_pack.portable(b, expr)
                                      : gll_pass_pack.lower(b, expr);
}

/* Null for what stays. Without 64-bit integers, nothing else gives the words of a double. */
static ir_value *lower(ir_iter *it, ir_value *expr, const lower_plan *plan)
{
    ir_builder *b = &it->builder;
    if (gll_ir_ops[expr->op].signature != IR_SIG_FIXED) {
        gll_shape_ready_operands(it, expr);
        return shape_compares_wholes(expr) ? gll_shape_compare_parts(b, expr)
                                           : by_components(b, expr);
    }
    gll_ir_settle_operands(b, expr);
    if (ir_is_float(expr->type->base))
        return unpack_fields(b, expr, plan);
    return plan->whole_passes[LOWER_int64] ? NULL : gll_synonyms.lower(b, expr);
}

static bool is_vector(const ir_type *type)
{
    return ir_is_scalar_or_vector(type) && type->rows > 1;
}

static bool works_on_vectors(const ir_value *expr)
{
    switch ((ir_signature)gll_ir_ops[expr->op].signature) {
    case IR_SIG_REDUCE: return is_vector(expr->src[0]->type) || is_vector(expr->src[1]->type);
    case IR_SIG_VECTOR:
    case IR_SIG_INSERT:
    case IR_SIG_INTERPOLATE:
    case IR_SIG_DECLARED: return false;
    default: return is_vector(expr->type);
    }
}

static void visit(ir_iter *it, ir_value *value)
{
    if (value->kind != IR_EXPRESSION || !works_on_vectors(value))
        return;
    ir_value *lowered = lower(it, value, it->context);
    if (lowered)
        gll_ir_replace(it, lowered);
}

/* A matrix times a vector gives a vector, so that goes too. */
static bool run(ir_shader *shader, const lower_plan *plan)
{
    bool progress = gll_pass_matrices.run(shader);
    return gll_ir_iterate(shader, &(ir_visitor){.value = visit, .context = (void *)plan}) ||
           progress;
}

const lower_pass gll_pass_scalarize = {
    .name = "scalarize",
    .summary = "operations that give a vector",
    .accuracy = GLL_TIDYING,
    .runs_late = true,
    .run_with_plan = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
