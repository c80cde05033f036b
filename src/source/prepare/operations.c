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

/* What troubles only GLSL, which would take an unsigned operand of abs or sign as a float. */
static const struct {
    lower_op operation;
    unsigned desktop, es; /* the first versions in which it can stay */
} rewrites[] = {
    {{IR_mod, IR_TYPES_SIGNED}, 0, 0},          {{IR_abs, IR_TYPES_UNSIGNED}, 0, 0},
    {{IR_sign, IR_TYPES_UNSIGNED}, 0, 0},       {{IR_dfdx_coarse, IR_TYPES_FLOAT}, 450, 0},
    {{IR_dfdy_coarse, IR_TYPES_FLOAT}, 450, 0},
};

void gll_prepare_operations(ir_shader *shader, const glsl_language *language)
{
    /* `idiv` would remove the remainder too, but at far greater length. */
    const lower_pass rewriting = {.removes = LOWER_OPS({IR_mod, IR_TYPES_SIGNED}),
                                  .lower = signed_remainder};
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
