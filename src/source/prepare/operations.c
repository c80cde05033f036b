/* Lowers the operations that a language lacks, or whose spelling there means something else. */
#include "glsl/pass.h"
#include "ir/arithmetic.h"
#include "source/polyfill/gl_targets.h"
#include "source/prepare/passes.h"

/* GLSL leaves % undefined if an operand is negative, but not the quotient. */
static ir_value *signed_remainder(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    return ir_sub(b, x, ir_mul(b, y, ir_div(b, x, y)));
}

/* GLSL would take an unsigned operand of abs or sign as a float. */
static ir_value *unsigned_magnitude(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    return expr->op == IR_abs ? x : ir_op2(b, IR_min, x, ir_imm(b, x, 1));
}

/* A coarse derivative may be any of those in the quad, and so it may be the plain one. */
static ir_value *plain_derivative(ir_builder *b, ir_value *expr)
{
    return ir_op1(b, expr->op == IR_dfdx_coarse ? IR_dfdx : IR_dfdy, expr->src[0]);
}

/* What no pass removes, since only GLSL is troubled by it. */
static const struct {
    lower_op operation;
    unsigned desktop, es; /* the first versions in which it can stay */
    lower_fn *lower;
} rewrites[] = {
    {{IR_mod, IR_TYPES_SIGNED}, 0, 0, signed_remainder},
    {{IR_abs, IR_TYPES_UNSIGNED}, 0, 0, unsigned_magnitude},
    {{IR_sign, IR_TYPES_UNSIGNED}, 0, 0, unsigned_magnitude},
    {{IR_dfdx_coarse, IR_TYPES_FLOAT}, 450, 0, plain_derivative},
    {{IR_dfdy_coarse, IR_TYPES_FLOAT}, 450, 0, plain_derivative},
};

static ir_value *rewrite(ir_builder *b, ir_value *expr)
{
    size_t row = 0;
    while (rewrites[row].operation.op != expr->op)
        row++;
    return rewrites[row].lower(b, expr);
}

void gll_prepare_operations(ir_shader *shader, const glsl_language *language)
{
    /* `idiv` would remove the remainder too, but at far greater length. */
    const lower_pass rewriting = {.removes = LOWER_OPS({IR_mod, IR_TYPES_SIGNED}),
                                  .lower = rewrite};
    lower_plan plan = {.fallback = &rewriting};
    gll_plan_add_missing_builtins(&plan, language->version, language->es);
    enum { ODD = IR_TYPES_UNSIGNED & ~IR_TYPES_INT32 };
    gll_plan_add_odd_bit_operations(&plan);
    gll_plan_add_operations(&plan, LOWER_OPS({IR_carry, ODD}, {IR_borrow, ODD}));
    if (!glsl_has(language, 400, 320))
        gll_plan_add_pass(&plan, LOWER_fma);
    for (size_t row = 0; row < UTIL_COUNT(rewrites); row++) {
        if (!glsl_has(language, rewrites[row].desktop, rewrites[row].es))
            plan.operations[rewrites[row].operation.op] |= rewrites[row].operation.types;
    }
    gll_plan_run(shader, &plan);
}
