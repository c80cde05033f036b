/* The limit on growth, taking values apart, and assigning under a condition. */
#include "glsl/shape/common.h"

#include "ir/typecheck.h"

#include <inttypes.h>

/* The limit grows with the shader, so that size alone never passes it. */
enum { BASE_ALLOWANCE = 1 << 21, ALLOWANCE_PER_STATEMENT = 256 };

enum { TALLEST_OPERAND = 24 };

static void allow_for(ir_iter *it, ir_stmt *stmt)
{
    it->builder.shader->growth.limit += ALLOWANCE_PER_STATEMENT;
    (void)stmt;
}

void gll_shape_grow(ir_builder *b, uint64_t nodes, const char *doing, const ir_var *var)
{
    ir_growth *growth = &b->shader->growth;
    if (!growth->limit) {
        growth->limit = BASE_ALLOWANCE;
        gll_ir_iterate(b->shader, &(ir_visitor){.stmt = allow_for});
    }
    growth->added += nodes;
    if (growth->added <= growth->limit)
        return;
    gll_job *job = b->shader->job;
    gll_fail(job, GLL_ERROR_LIMIT, b->at, "%s passes the limit of %" PRIu64 " added nodes",
             var ? gll_arena_format(job->scratch, "%s '%s'", doing, var->name) : doing,
             growth->limit);
}

/* ---- Parts ---- */

/* The type of an operand that a Mesa dump does not state, if only one fits; or else null. */
static const ir_type *only_fitting_type(const ir_value *expr, unsigned index)
{
    const ir_value *operand = expr->src[index];
    if (shape_compares_wholes(expr))
        return ir_is_unknown(expr->src[!index]) ? NULL : expr->src[!index]->type;
    if (expr->op == IR_mat_mul) {
        const ir_type *matrix = expr->src[!index]->type;
        unsigned rows = index == 1 ? matrix->columns : matrix->rows;
        return ir_is_matrix(expr->type) ? NULL : ir_vector_type(matrix->base, rows);
    }
    ir_base base = gll_ir_is_principal(expr, index) ? gll_ir_operation_base(expr)
                   : expr->op == IR_csel            ? IR_BOOL
                                                    : IR_INT;
    if (base >= IR_VOID)
        return NULL;
    if (operand->type->rows)
        return ir_vector_type(base, operand->type->rows);
    for (unsigned i = 0; i < expr->count && expr->op != IR_csel; i++)
        if (i != index && expr->src[i]->type->rows != 1)
            return NULL;
    return ir_with_base(expr->type, base);
}

void gll_shape_ready_operands(ir_iter *it, ir_value *expr)
{
    ir_builder *b = &it->builder;
    for (unsigned i = 0; i < expr->count; i++) {
        ir_value **operand = &expr->src[i];
        const ir_type *type = (*operand)->type;
        if (ir_is_unknown(*operand) && !(type = only_fitting_type(expr, i)))
            gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, expr->at,
                     "cannot take '%s' apart without the type of %s, which the dump never defines",
                     gll_ir_ops[expr->op].spelling, (*operand)->type->name);
        if (!ir_is_unknown(*operand) && (*operand)->height <= TALLEST_OPERAND)
            continue;
        ir_var *temporary = ir_temporary_for(b, "tmp", type, it->stmt);
        gll_ir_insert_before(it, ir_assign(b, temporary, *operand));
        *operand = ir_load(b, temporary);
    }
}

ir_value *gll_shape_read_part(ir_builder *b, ir_value *whole, uint32_t index)
{
    if (ir_is_scalar(whole->type))
        return whole;
    if (!ir_is_scalar_or_vector(whole->type))
        return gll_split_part(b, whole, index);
    if (whole->kind == IR_SWIZZLE && !ir_is_unknown(whole->src[0]))
        return gll_shape_read_part(b, whole->src[0], ir_swizzle_component(whole, index));
    if (ir_is_op(whole, IR_vector) && !ir_is_unknown(whole->src[index]))
        return whole->src[index];
    return ir_component(b, whole, index);
}

/* By halves, so that a long array gives no tall expression. */
static ir_value *compare_range(ir_builder *b, const ir_value *expr, uint32_t first, uint32_t end)
{
    bool all = expr->op == IR_all_equal;
    if (end - first > 1) {
        uint32_t middle = first + (end - first) / 2;
        return ir_op2(b, all ? IR_logic_and : IR_logic_or, compare_range(b, expr, first, middle),
                      compare_range(b, expr, middle, end));
    }
    ir_value *left = gll_shape_read_part(b, expr->src[0], first);
    ir_op op = !ir_is_scalar(left->type) ? expr->op : all ? IR_equal : IR_nequal;
    return ir_op2(b, op, left, gll_shape_read_part(b, expr->src[1], first));
}

ir_value *gll_shape_compare_parts(ir_builder *b, const ir_value *comparison)
{
    return compare_range(b, comparison, 0, shape_part_count(comparison->src[0]->type));
}

/* ---- Selects ---- */

ir_value *gll_shape_insert_by_select(ir_builder *b, ir_value *insert)
{
    gll_ir_settle_operands(b, insert);
    const ir_type *type = ir_with_base(insert->type, insert->src[2]->type->base);
    ir_value *numbers = gll_ir_constant(b, type, (const uint64_t[]){0, 1, 2, 3});
    ir_value *fits = ir_equal(b, ir_broadcast(b, insert->src[2], type->rows), numbers);
    return ir_select(b, fits, ir_broadcast(b, insert->src[1], type->rows), insert->src[0]);
}

/* The invocations of a patch or of a mesh share their outputs, which are arrays or `patch`. */
bool gll_shape_is_own(const ir_shader *shader, const ir_var *var)
{
    if (var->mode == IR_MODE_OUTPUT && shader->stage == GLL_STAGE_TESS_CONTROL)
        return false;
    if (var->mode == IR_MODE_OUTPUT && shader->stage == GLL_STAGE_UNKNOWN)
        return var->type->base != IR_ARRAY && !(var->qualifiers & IR_PATCH);
    return !ir_is_memory(var) && var->mode != IR_MODE_TASK_PAYLOAD;
}

void gll_shape_make_conditional(ir_builder *b, ir_stmt *assignment, ir_value *condition)
{
    ir_value *old = copy_plainly(b, assignment->src[0]);
    unsigned swizzle = 0, count = 0;
    for (unsigned i = 0; i < old->type->rows; i++)
        swizzle |= assignment->mask >> i & 1 ? i << 2 * count++ : 0;
    if (count < old->type->rows)
        old = gll_ir_swizzle(b, old, swizzle, count);
    ir_value *operands[] = {condition, assignment->src[1], old};
    assignment->src[1] = gll_ir_expression(b, IR_csel, old->type, 3, operands);
}
