/* Runs of float arithmetic for relaxed shaders, with no guard between the operations, so that the
 * rewrites find them. Each kind has its own reason why the result can still be judged. */
#include "generator.h"

#include <math.h>

/* ---- Whole numbers: every step is exact, in any order and fused or not. ---- */

static ir_value *whole_number(generator *g, const ir_type *type, unsigned bits)
{
    ir_builder *b = g->b;
    const ir_type *integers = ir_with_base(type, IR_INT);
    ir_value *x = one_in(g, 3) ? gll_ir_splat(b, integers, (uint64_t)pick(g, 5) - 1)
                               : random_value(g, integers, 0);
    int64_t unused = 31 - UTIL_MIN(bits, 31u);
    b->simplifies = true;
    x = ir_convert(b, ir_shr_imm(b, ir_shl_imm(b, x, unused), unused), type->base);
    b->simplifies = false;
    return x;
}

/* Its magnitude is at most 2^bits. */
static ir_value *whole_formula(generator *g, const ir_type *type, unsigned bits, unsigned depth)
{
    static const struct {
        ir_op op;
        unsigned carries, factors;
    } STEPS[] = {
        {IR_add, 1, 1}, {IR_add, 1, 1}, {IR_sub, 1, 1}, {IR_sub, 1, 1},   {IR_mul, 0, 2},
        {IR_mul, 0, 2}, {IR_mul, 0, 2}, {IR_fma, 1, 2}, {IR_lrp, 2, 2},   {IR_neg, 0, 1},
        {IR_abs, 0, 1}, {IR_min, 0, 1}, {IR_max, 0, 1}, {IR_floor, 0, 1}, {IR_fract, 0, 1},
    };
    if (depth == 0 || bits < 4)
        return whole_number(g, type, bits);
    ir_builder *b = g->b;
    uint32_t step = pick(g, UTIL_COUNT(STEPS));
    ir_op op = STEPS[step].op;
    ir_value *operands[3] = {0};
    for (unsigned i = 0; i < gll_ir_ops[op].operand_count; i++)
        operands[i] = whole_formula(g, type, (bits - STEPS[step].carries) / STEPS[step].factors,
                                    depth - 1 - (depth > 1 && one_in(g, 3)));
    if (op == IR_floor || op == IR_fract)
        return ir_mul_imm(b, ir_op1(b, op, ir_div_imm(b, operands[0], 4)), op == IR_floor ? 2 : 4);
    return gll_ir_expression(b, op, NULL, gll_ir_ops[op].operand_count, operands);
}

/* ---- Precise: nothing may be rewritten, and two steps cannot reach a subnormal. ---- */

static ir_value *moderate_formula(generator *g, const ir_type *type, unsigned depth)
{
    static const ir_op OPS[] = {IR_add, IR_add, IR_sub,  IR_mul, IR_mul,
                                IR_div, IR_neg, IR_sqrt, IR_mod, IR_fract};
    if (depth == 0) {
        ir_value *x = random_value(g, type, 0);
        g->b->simplifies = true;
        x = moderate(g, x);
        g->b->simplifies = false;
        return x;
    }
    ir_op op = OPS[pick(g, UTIL_COUNT(OPS))];
    ir_value *operands[2];
    for (unsigned i = 0; i < gll_ir_ops[op].operand_count; i++)
        operands[i] = moderate_formula(g, type, one_in(g, 3) ? 0 : depth - 1);
    return gll_ir_expression(g->b, op, NULL, gll_ir_ops[op].operand_count, operands);
}

ir_value *random_formula(generator *g, const ir_type *type)
{
    ir_base base = type->base;
    if (base == IR_FLOAT16 || one_in(g, 2)) {
        unsigned precision = base == IR_FLOAT16 ? 11 : base == IR_FLOAT ? 24 : 53;
        return flushed(g, whole_formula(g, type, precision, 1 + pick(g, 3)), base);
    }
    ir_value *result = ir_precise("exact", moderate_formula(g, type, 2));
    if (one_in(g, 2))
        return result;
    /* A sum outside `precise` must not reach into it. */
    return flushed(g, ir_add(g->b, result, moderate_formula(g, type, 0)), base);
}

/* ---- Positive numbers: nothing cancels, so relative errors only add up. ---- */

/* Each step's own error is GLSL's bound for it; a root is the reciprocal of an inverse root. */
bounded_value positive_formula(generator *g, ir_base base, unsigned depth)
{
    static const struct {
        ir_op op;
        double error;
    } STEPS[] = {{IR_add, 0.5}, {IR_mul, 0.5}, {IR_mul, 0.5}, {IR_div, 2.5},
                 {IR_div, 2.5}, {IR_rcp, 2.5}, {IR_rsq, 2},   {IR_sqrt, 4.5}};
    if (depth == 0 && one_in(g, 3))
        return (bounded_value){ir_real(g->b, base, (1 + pick(g, 40)) / 10.0), 0};
    if (depth == 0)
        return (bounded_value){random_in_range(g, ir_vector_type(base, 1 + one_in(g, 3)), 0.25, 4),
                               0};

    uint32_t step = pick(g, UTIL_COUNT(STEPS));
    ir_op op = STEPS[step].op;
    ir_value *operands[2];
    double inherited = 0;
    for (unsigned i = 0; i < gll_ir_ops[op].operand_count; i++) {
        bounded_value operand = positive_formula(g, base, pick(g, depth));
        operands[i] = operand.value;
        inherited = op == IR_add ? fmax(inherited, operand.error) : inherited + operand.error;
    }
    return (bounded_value){
        gll_ir_expression(g->b, op, NULL, gll_ir_ops[op].operand_count, operands),
        inherited + STEPS[step].error};
}
