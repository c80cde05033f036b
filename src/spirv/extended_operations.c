/* GLSL.std.450 and SPV_AMD_shader_trinary_minmax. What the tree has no operation for is expanded
 * by the formula that GLSL's section 8 gives. */
#include "spirv/operation.h"

#include <spirv/unified1/AMD_shader_trinary_minmax.h>

static const double PI = 3.14159265358979323846;

static ir_value *one_minus(ir_builder *b, ir_value *x)
{
    return ir_sub(b, ir_imm(b, x, 1), x);
}

static ir_value *halved(ir_builder *b, ir_value *x)
{
    return ir_mul(b, x, spirv_real(b, x, 0.5));
}

/* ---- Angles ---- */

static ir_value *radians(ir_builder *b, spirv_application *use)
{
    return ir_mul(b, use->x[0], spirv_real(b, use->x[0], PI / 180));
}

static ir_value *degrees(ir_builder *b, spirv_application *use)
{
    return ir_mul(b, use->x[0], spirv_real(b, use->x[0], 180 / PI));
}

static ir_value *tangent(ir_builder *b, spirv_application *use)
{
    return ir_div(b, ir_op1(b, IR_sin, use->x[0]), ir_op1(b, IR_cos, use->x[0]));
}

/* sqrt(1 - x^2), factored so that nothing cancels near 1. */
static ir_value *other_leg(ir_builder *b, ir_value *x)
{
    return ir_op1(b, IR_sqrt, ir_mul(b, one_minus(b, x), ir_add_imm(b, x, 1)));
}

static ir_value *arc_sine(ir_builder *b, spirv_application *use)
{
    return ir_op2(b, IR_atan2, use->x[0], other_leg(b, use->x[0]));
}

static ir_value *arc_cosine(ir_builder *b, spirv_application *use)
{
    return ir_op2(b, IR_atan2, other_leg(b, use->x[0]), use->x[0]);
}

/* ---- Hyperbolic functions ---- */

/* The odd functions' formulas cancel near zero, where x + third * x^3 is within an ulp. */
static ir_value *odd_function(ir_builder *b, ir_value *x, double third, ir_value *formula)
{
    ir_value *square = ir_mul(b, x, x);
    ir_value *series = ir_mul(b, x, ir_add_imm(b, ir_mul(b, square, spirv_real(b, x, third)), 1));
    return ir_select(b, ir_less(b, square, spirv_real(b, x, 0x1p-11)), series, formula);
}

static ir_value *exponential_mean(ir_builder *b, ir_value *x, ir_op combine)
{
    return halved(b, ir_op2(b, combine, ir_op1(b, IR_exp, x), ir_op1(b, IR_exp, ir_neg(b, x))));
}

static ir_value *hyperbolic_sine(ir_builder *b, spirv_application *use)
{
    return odd_function(b, use->x[0], 1.0 / 6, exponential_mean(b, use->x[0], IR_sub));
}

static ir_value *hyperbolic_cosine(ir_builder *b, spirv_application *use)
{
    return exponential_mean(b, use->x[0], IR_add);
}

/* In terms of e^(-2|x|), which cannot overflow. */
static ir_value *hyperbolic_tangent(ir_builder *b, spirv_application *use)
{
    ir_value *x = use->x[0];
    ir_value *decay = ir_op1(b, IR_exp, ir_mul_imm(b, ir_abs(b, x), -2));
    ir_value *magnitude = ir_div(b, one_minus(b, decay), ir_add_imm(b, decay, 1));
    return odd_function(b, x, -1.0 / 3, ir_mul(b, ir_op1(b, IR_sign, x), magnitude));
}

/* log(x + sqrt(x^2 + offset)). Where the square might overflow, the root is x itself. */
static ir_value *area(ir_builder *b, ir_value *x, int offset)
{
    ir_value *root = ir_op1(b, IR_sqrt, ir_add_imm(b, ir_mul(b, x, x), offset));
    ir_value *is_large = ir_gequal_imm(b, x, x->type->base == IR_FLOAT16 ? 128 : 8192);
    return ir_op1(b, IR_log, ir_add(b, x, ir_select(b, is_large, x, root)));
}

static ir_value *area_sine(ir_builder *b, spirv_application *use)
{
    ir_value *x = use->x[0];
    return odd_function(b, x, -1.0 / 6, ir_mul(b, ir_op1(b, IR_sign, x), area(b, ir_abs(b, x), 1)));
}

static ir_value *area_cosine(ir_builder *b, spirv_application *use)
{
    return area(b, use->x[0], -1);
}

static ir_value *area_tangent(ir_builder *b, spirv_application *use)
{
    ir_value *x = use->x[0];
    ir_value *ratio = ir_div(b, ir_add_imm(b, x, 1), one_minus(b, x));
    return odd_function(b, x, 1.0 / 3, halved(b, ir_op1(b, IR_log, ratio)));
}

/* ---- Common functions ---- */

/* As in C, the fraction of a whole number or of an infinity is a zero of its sign. */
static ir_value *split_fraction(ir_builder *b, spirv_application *use)
{
    ir_value *x = use->x[0];
    ir_value *whole = ir_op1(b, IR_trunc, x);
    ir_value *zero = ir_mul_imm(b, ir_min_imm(b, ir_max_imm(b, x, -1), 1), 0);
    use->parts[0] = ir_select(b, ir_equal(b, x, whole), zero, ir_sub(b, x, whole));
    use->parts[1] = whole;
    return NULL;
}

static ir_value *scale_by_exponent(ir_builder *b, spirv_application *use)
{
    ir_value *exponent = ir_as_signed(b, use->x[1]);
    if (exponent->type->base == IR_INT64)
        exponent = ir_min_imm(b, ir_max_imm(b, exponent, INT32_MIN), INT32_MAX);
    return ir_op2(b, IR_ldexp, use->x[0], ir_convert(b, exponent, IR_INT));
}

/* A clamp, or the least or the greatest of three. */
static ir_value *chain(ir_builder *b, spirv_application *use)
{
    const ir_op *ops = use->operation->ops;
    return ir_op2(b, ops[1], ir_op2(b, ops[0], use->x[0], use->x[1]), use->x[2]);
}

static ir_value *step(ir_builder *b, spirv_application *use)
{
    ir_value *is_past_edge = ir_logic_not(b, ir_less(b, use->x[1], use->x[0]));
    return ir_convert(b, is_past_edge, use->x[0]->type->base);
}

static ir_value *smooth_step(ir_builder *b, spirv_application *use)
{
    ir_value *low = use->x[0];
    ir_value *t =
        ir_op1(b, IR_sat, ir_div(b, ir_sub(b, use->x[2], low), ir_sub(b, use->x[1], low)));
    return ir_mul(b, ir_mul(b, t, t), ir_sub(b, ir_imm(b, t, 3), ir_mul_imm(b, t, 2)));
}

static ir_value *middle(ir_builder *b, spirv_application *use)
{
    return ir_max(b, ir_min(b, use->x[0], use->x[1]), chain(b, use));
}

/* ---- Geometry ---- */

static ir_value *dot(ir_builder *b, ir_value *x, ir_value *y)
{
    return ir_op2(b, ir_is_scalar(x->type) ? IR_mul : IR_dot, x, y);
}

static ir_value *length_of(ir_builder *b, ir_value *x)
{
    return ir_is_scalar(x->type) ? ir_abs(b, x) : ir_op1(b, IR_sqrt, dot(b, x, x));
}

static ir_value *length(ir_builder *b, spirv_application *use)
{
    return length_of(b, use->x[0]);
}

static ir_value *distance(ir_builder *b, spirv_application *use)
{
    return length_of(b, ir_sub(b, use->x[0], use->x[1]));
}

static ir_value *normalize(ir_builder *b, spirv_application *use)
{
    ir_value *x = use->x[0];
    if (ir_is_scalar(x->type))
        return ir_op1(b, IR_sign, x);
    return ir_mul(b, x, ir_op1(b, IR_rsq, dot(b, x, x)));
}

static ir_value *cross(ir_builder *b, spirv_application *use)
{
    enum { YZX = 1 | 2 << 2 | 0 << 4, ZXY = 2 | 0 << 2 | 1 << 4 };
    ir_value *x = use->x[0];
    ir_value *y = use->x[1];
    return ir_sub(b, ir_mul(b, gll_ir_swizzle(b, x, YZX, 3), gll_ir_swizzle(b, y, ZXY, 3)),
                  ir_mul(b, gll_ir_swizzle(b, x, ZXY, 3), gll_ir_swizzle(b, y, YZX, 3)));
}

static ir_value *face_forward(ir_builder *b, spirv_application *use)
{
    ir_value *faces_away = ir_less_imm(b, dot(b, use->x[2], use->x[1]), 0);
    return ir_select(b, faces_away, use->x[0], ir_neg(b, use->x[0]));
}

static ir_value *reflect(ir_builder *b, spirv_application *use)
{
    ir_value *incident = use->x[0];
    ir_value *normal = use->x[1];
    return ir_sub(b, incident, ir_mul(b, ir_mul_imm(b, dot(b, normal, incident), 2), normal));
}

static ir_value *refract(ir_builder *b, spirv_application *use)
{
    ir_value *incident = use->x[0];
    ir_value *normal = use->x[1];
    ir_value *eta = ir_convert(b, use->x[2], incident->type->base);
    ir_value *cosine = dot(b, normal, incident);
    ir_value *k =
        one_minus(b, ir_mul(b, ir_mul(b, eta, eta), one_minus(b, ir_mul(b, cosine, cosine))));
    ir_value *bend = ir_add(b, ir_mul(b, eta, cosine), ir_op1(b, IR_sqrt, k));
    ir_value *refracted = ir_sub(b, ir_mul(b, eta, incident), ir_mul(b, bend, normal));
    return ir_select(b, ir_less_imm(b, k, 0), gll_ir_splat(b, incident->type, 0), refracted);
}

/* ---- Tables ---- */

#define GLSL(name) [GLSLstd450##name]
#define FREXP(flags)                                                                               \
    SPIRV_USING(1, FLOAT, gll_spirv_two_parts, frexp_sig, frexp_exp,                               \
                SPIRV_SHARES | SPIRV_RESIZE | (flags))
static const spirv_operation glsl_operations[] = {
    GLSL(Round) = SPIRV_ROW(1, FLOAT, round_even, SPIRV_VARIANT),
    GLSL(RoundEven) = SPIRV_ROW(1, FLOAT, round_even, 0),
    GLSL(Trunc) = SPIRV_ROW(1, FLOAT, trunc, 0),
    GLSL(FAbs) = SPIRV_ROW(1, FLOAT, abs, 0),
    GLSL(SAbs) = SPIRV_ROW(1, SIGNED, abs, 0),
    GLSL(FSign) = SPIRV_ROW(1, FLOAT, sign, 0),
    GLSL(SSign) = SPIRV_ROW(1, SIGNED, sign, 0),
    GLSL(Floor) = SPIRV_ROW(1, FLOAT, floor, 0),
    GLSL(Ceil) = SPIRV_ROW(1, FLOAT, ceil, 0),
    GLSL(Fract) = SPIRV_ROW(1, FLOAT, fract, 0),
    GLSL(Radians) = SPIRV_EXPAND(1, FLOAT, radians, SPIRV_COMPOUND),
    GLSL(Degrees) = SPIRV_EXPAND(1, FLOAT, degrees, SPIRV_COMPOUND),
    GLSL(Sin) = SPIRV_ROW(1, FLOAT, sin, 0),
    GLSL(Cos) = SPIRV_ROW(1, FLOAT, cos, 0),
    GLSL(Tan) = SPIRV_EXPAND(1, FLOAT, tangent, SPIRV_EXPANDED),
    GLSL(Asin) = SPIRV_EXPAND(1, FLOAT, arc_sine, SPIRV_EXPANDED),
    GLSL(Acos) = SPIRV_EXPAND(1, FLOAT, arc_cosine, SPIRV_EXPANDED),
    GLSL(Atan) = SPIRV_ROW(1, FLOAT, atan, 0),
    GLSL(Sinh) = SPIRV_EXPAND(1, FLOAT, hyperbolic_sine, SPIRV_EXPANDED),
    GLSL(Cosh) = SPIRV_EXPAND(1, FLOAT, hyperbolic_cosine, SPIRV_EXPANDED),
    GLSL(Tanh) = SPIRV_EXPAND(1, FLOAT, hyperbolic_tangent, SPIRV_EXPANDED),
    GLSL(Asinh) = SPIRV_EXPAND(1, FLOAT, area_sine, SPIRV_EXPANDED),
    GLSL(Acosh) = SPIRV_EXPAND(1, FLOAT, area_cosine, SPIRV_EXPANDED),
    GLSL(Atanh) = SPIRV_EXPAND(1, FLOAT, area_tangent, SPIRV_EXPANDED),
    GLSL(Atan2) = SPIRV_ROW(2, FLOAT, atan2, 0),
    GLSL(Pow) = SPIRV_ROW(2, FLOAT, pow, 0),
    GLSL(Exp) = SPIRV_ROW(1, FLOAT, exp, 0),
    GLSL(Log) = SPIRV_ROW(1, FLOAT, log, 0),
    GLSL(Exp2) = SPIRV_ROW(1, FLOAT, exp2, 0),
    GLSL(Log2) = SPIRV_ROW(1, FLOAT, log2, 0),
    GLSL(Sqrt) = SPIRV_ROW(1, FLOAT, sqrt, 0),
    GLSL(InverseSqrt) = SPIRV_ROW(1, FLOAT, rsq, 0),
    GLSL(Determinant) =
        SPIRV_EXPAND(1, FLOAT, gll_spirv_determinant, SPIRV_EXPANDED | SPIRV_MATRIX),
    GLSL(MatrixInverse) = SPIRV_EXPAND(1, FLOAT, gll_spirv_inverse, SPIRV_EXPANDED | SPIRV_MATRIX),
    GLSL(Modf) = SPIRV_EXPAND(1, FLOAT, split_fraction, SPIRV_EXPANDED | SPIRV_POINTER),
    GLSL(ModfStruct) = SPIRV_EXPAND(1, FLOAT, split_fraction, SPIRV_EXPANDED),
    GLSL(FMin) = SPIRV_ROW(2, FLOAT, min, 0),
    GLSL(UMin) = SPIRV_ROW(2, UNSIGNED, min, 0),
    GLSL(SMin) = SPIRV_ROW(2, SIGNED, min, 0),
    GLSL(FMax) = SPIRV_ROW(2, FLOAT, max, 0),
    GLSL(UMax) = SPIRV_ROW(2, UNSIGNED, max, 0),
    GLSL(SMax) = SPIRV_ROW(2, SIGNED, max, 0),
    GLSL(FClamp) = SPIRV_USING(3, FLOAT, chain, max, min, SPIRV_COMPOUND),
    GLSL(UClamp) = SPIRV_USING(3, UNSIGNED, chain, max, min, SPIRV_COMPOUND),
    GLSL(SClamp) = SPIRV_USING(3, SIGNED, chain, max, min, SPIRV_COMPOUND),
    GLSL(FMix) = SPIRV_ROW(3, FLOAT, lrp, 0),
    GLSL(Step) = SPIRV_EXPAND(2, FLOAT, step, SPIRV_COMPOUND),
    GLSL(SmoothStep) = SPIRV_EXPAND(3, FLOAT, smooth_step, SPIRV_EXPANDED),
    GLSL(Fma) = SPIRV_ROW(3, FLOAT, fma, 0),
    GLSL(Frexp) = FREXP(SPIRV_POINTER),
    GLSL(FrexpStruct) = FREXP(0),
    GLSL(Ldexp) = {2, 1, IR_TYPES_FLOAT, 0, {0}, scale_by_exponent},
    GLSL(PackSnorm4x8) = SPIRV_ROW(1, FLOAT, pack_snorm_4x8, 0),
    GLSL(PackUnorm4x8) = SPIRV_ROW(1, FLOAT, pack_unorm_4x8, 0),
    GLSL(PackSnorm2x16) = SPIRV_ROW(1, FLOAT, pack_snorm_2x16, 0),
    GLSL(PackUnorm2x16) = SPIRV_ROW(1, FLOAT, pack_unorm_2x16, 0),
    GLSL(PackHalf2x16) = SPIRV_ROW(1, FLOAT, pack_half_2x16, 0),
    GLSL(PackDouble2x32) = SPIRV_ROW(1, UNSIGNED, pack_double_2x32, 0),
    GLSL(UnpackSnorm2x16) = SPIRV_ROW(1, UNSIGNED, unpack_snorm_2x16, 0),
    GLSL(UnpackUnorm2x16) = SPIRV_ROW(1, UNSIGNED, unpack_unorm_2x16, 0),
    GLSL(UnpackHalf2x16) = SPIRV_ROW(1, UNSIGNED, unpack_half_2x16, 0),
    GLSL(UnpackSnorm4x8) = SPIRV_ROW(1, UNSIGNED, unpack_snorm_4x8, 0),
    GLSL(UnpackUnorm4x8) = SPIRV_ROW(1, UNSIGNED, unpack_unorm_4x8, 0),
    GLSL(UnpackDouble2x32) = SPIRV_ROW(1, FLOAT, unpack_double_2x32, 0),
    GLSL(Length) = SPIRV_EXPAND(1, FLOAT, length, SPIRV_EXPANDED),
    GLSL(Distance) = SPIRV_EXPAND(2, FLOAT, distance, SPIRV_EXPANDED),
    GLSL(Cross) = SPIRV_EXPAND(2, FLOAT, cross, SPIRV_EXPANDED),
    GLSL(Normalize) = SPIRV_EXPAND(1, FLOAT, normalize, SPIRV_EXPANDED),
    GLSL(FaceForward) = SPIRV_EXPAND(3, FLOAT, face_forward, SPIRV_EXPANDED),
    GLSL(Reflect) = SPIRV_EXPAND(2, FLOAT, reflect, SPIRV_EXPANDED),
    GLSL(Refract) = SPIRV_EXPAND(3, FLOAT, refract, SPIRV_EXPANDED),
    GLSL(FindILsb) = {1, 0, IR_TYPES_INTEGER, SPIRV_RESIZE, {IR_find_lsb}, NULL},
    GLSL(FindSMsb) = SPIRV_ROW(1, SIGNED, find_msb, SPIRV_RESIZE),
    GLSL(FindUMsb) = SPIRV_ROW(1, UNSIGNED, find_msb, SPIRV_RESIZE),
    GLSL(NMin) = SPIRV_ROW(2, FLOAT, min, SPIRV_PRECISE | SPIRV_VARIANT),
    GLSL(NMax) = SPIRV_ROW(2, FLOAT, max, SPIRV_PRECISE | SPIRV_VARIANT),
    GLSL(NClamp) = SPIRV_USING(3, FLOAT, chain, max, min, SPIRV_COMPOUND | SPIRV_PRECISE),
};

#define TRINARY(name, types, ...)                                                                  \
    [AMD_shader_trinary_minmax##name##AMD] =                                                       \
        SPIRV_USING(3, types, __VA_ARGS__, SPIRV_EXPANDED | SPIRV_VENDOR)
static const spirv_operation trinary_operations[] = {
    TRINARY(FMin3, FLOAT, chain, min, min),    TRINARY(UMin3, UNSIGNED, chain, min, min),
    TRINARY(SMin3, SIGNED, chain, min, min),   TRINARY(FMax3, FLOAT, chain, max, max),
    TRINARY(UMax3, UNSIGNED, chain, max, max), TRINARY(SMax3, SIGNED, chain, max, max),
    TRINARY(FMid3, FLOAT, middle, max, min),   TRINARY(UMid3, UNSIGNED, middle, max, min),
    TRINARY(SMid3, SIGNED, middle, max, min),
};

const spirv_operation *gll_spirv_extended_operation(spirv_set set, uint32_t number)
{
    const spirv_operation *row = NULL;
    if (set == SPIRV_SET_GLSL && number < UTIL_COUNT(glsl_operations))
        row = &glsl_operations[number];
    if (set == SPIRV_SET_TRINARY_MINMAX && number < UTIL_COUNT(trinary_operations))
        row = &trinary_operations[number];
    return row && row->operand_count ? row : NULL;
}
