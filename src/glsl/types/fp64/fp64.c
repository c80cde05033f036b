/* The fp64 pass: removes the double types. Each basic operation is a correctly rounded routine, and
 * the others are made of those, step by step as ops.def defines them:
 *
 *     double r = fract(x);
 * becomes
 *     uvec2 f = gll_fp64_floor(x);  uvec2 r = gll_fp64_add(x, uvec2(f.x, f.y ^ 0x80000000));
 *
 * Its claims are in tests/prove/passes. */
#include "glsl/types/fp64/fp64.h"

#include "glsl/lower/common/sign.h"

#include <math.h>

static const wide_routine *const ROUTINES[IR_OP_COUNT] = {
    [IR_add] = &gll_fp64_add,
    [IR_mul] = &gll_fp64_mul,
    [IR_fma] = &gll_fp64_fma,
    [IR_div] = &gll_fp64_div,
    [IR_sqrt] = &gll_fp64_sqrt,
    [IR_less] = &gll_fp64_less,
    [IR_gequal] = &gll_fp64_gequal,
    [IR_equal] = &gll_fp64_equal,
    [IR_min] = &gll_fp64_min,
    [IR_max] = &gll_fp64_max,
    [IR_trunc] = &gll_fp64_trunc,
    [IR_floor] = &gll_fp64_floor,
    [IR_ceil] = &gll_fp64_ceil,
    [IR_round_even] = &gll_fp64_round_even,
    [IR_ldexp] = &gll_fp64_ldexp,
    [IR_frexp_sig] = &gll_fp64_frexp_sig,
    [IR_frexp_exp] = &gll_fp64_frexp_exp,
};

static word_pair unary(wide_emitter *e, ir_op op, word_pair x)
{
    return gll_wide_call(e, ROUTINES[op], &x);
}

static word_pair binary(wide_emitter *e, ir_op op, word_pair x, word_pair y)
{
    return gll_wide_call(e, ROUTINES[op], (word_pair[]){x, y});
}

static word_pair one(ir_builder *b)
{
    return pair_constant(b, (uint64_t)FP64_ONE << 32);
}

static word_pair negate(ir_builder *b, word_pair x)
{
    return pair_of(x.low, ir_xor_imm(b, x.high, WORD_SIGN));
}

static word_pair subtract(wide_emitter *e, word_pair x, word_pair y)
{
    return binary(e, IR_add, x, negate(e->b, y));
}

/* Zero wraps round to the top, where the negative numbers and NaN are. */
static word_pair saturate(ir_builder *b, word_pair x)
{
    ir_value *is_positive = ir_less_imm(b, ir_sub_imm(b, pair_sticky_word(b, x), 1), FP64_INFINITY);
    word_pair capped = pair_select(b, ir_less_imm(b, x.high, FP64_ONE), x, one(b));
    return pair_select(b, is_positive, capped, pair_constant(b, 0));
}

static word_pair modulo(wide_emitter *e, word_pair x, word_pair y)
{
    return subtract(e, x, binary(e, IR_mul, y, unary(e, IR_floor, binary(e, IR_div, x, y))));
}

static word_pair interpolate(wide_emitter *e, word_pair x, word_pair y, word_pair weight)
{
    word_pair from_x = binary(e, IR_mul, x, subtract(e, one(e->b), weight));
    return binary(e, IR_add, from_x, binary(e, IR_mul, y, weight));
}

/* A positive or negative normal constant with no fraction. */
static bool is_power_of_two(word_pair x)
{
    double value = pair_is_constant(x) ? util_double_from_bits(pair_constant_bits(x)) : 0;
    return isnormal(value) && (util_double_bits(value) & util_low_mask(52)) == 0;
}

static word_pair scale(wide_emitter *e, word_pair x, int exponent)
{
    return exponent == 0 ? x : binary(e, IR_ldexp, x, pair_narrow(ir_int(e->b, exponent)));
}

/* `op` is mul or div. With a power of two, ldexp rounds alike in a third of the operations. */
static word_pair multiply_or_divide(wide_emitter *e, ir_op op, word_pair x, word_pair y)
{
    if (!is_power_of_two(y))
        return op == IR_mul && is_power_of_two(x) ? multiply_or_divide(e, op, y, x)
                                                  : binary(e, op, x, y);
    double factor = util_double_from_bits(pair_constant_bits(y));
    return scale(e, factor < 0 ? negate(e->b, x) : x,
                 op == IR_mul ? ilogb(factor) : -ilogb(factor));
}

static word_pair lower(wide_emitter *e, const wide_operation *operation)
{
    ir_builder *b = e->b;
    word_pair x = operation->src[0], y = operation->src[1];
    switch (operation->op) {
    case IR_neg: return negate(b, x);
    case IR_abs: return pair_of(x.low, fp64_magnitude(b, x));
    case IR_sign: return gll_float_sign_bits(b, IR_DOUBLE, x);
    case IR_sat: return saturate(b, x);
    case IR_sub: return subtract(e, x, y);
    case IR_mul:
    case IR_div: return multiply_or_divide(e, operation->op, x, y);
    case IR_mod: return modulo(e, x, y);
    case IR_fract: return subtract(e, x, unary(e, IR_floor, x));
    case IR_rcp: return binary(e, IR_div, one(b), x);
    case IR_rsq: return binary(e, IR_div, one(b), unary(e, IR_sqrt, x));
    case IR_lrp: return interpolate(e, x, y, operation->src[2]);
    case IR_convert: return gll_fp64_convert(e, operation);
    default: break;
    }
    if (!ROUTINES[operation->op])
        gll_wide_refuse(e, operation);
    return gll_wide_call(e, ROUTINES[operation->op], operation->src);
}

static bool run(ir_shader *shader)
{
    return gll_wide_remove_types(shader, &(wide_pass){"fp64", IR_TYPES_DOUBLE, lower});
}

const lower_pass gll_pass_fp64 = {
    .name = "fp64",
    .summary = "the double types",
    .accuracy = GLL_EXACT,
    .run = run,
    .removes_types = IR_TYPES_DOUBLE,
};
