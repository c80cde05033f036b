/* Evaluates expressions for a batch of invocations: the componentwise ones by loops that the rows
 * of ops.def expand to, and the others by hand. */
#include "ir/evaluate.h"

#include "ir/meaning.h"

static scalar_info describe(ir_base base)
{
    unsigned width = ir_bit_width(base);
    return (scalar_info){width, ir_is_signed(base), false, util_low_mask(width),
                         (uint64_t)1 << (width - 1)};
}

/* One component of a componentwise operation, in every lane. */
typedef struct batch {
    scalar_info type;
    size_t lanes;
    const uint64_t *operands[IR_MAX_OPERANDS]; /* an absent one repeats the first */
    uint64_t *result;
    uint64_t result_mask;
    uint64_t result_sign; /* its sign bit if it is a signed integer, else 0 */
} batch;

#define EACH_LANE(width_, outcome)                                                                 \
    for (size_t lane = 0; lane < in.lanes; lane++) {                                               \
        scalar_info t = in.type;                                                                   \
        t.width = (width_);                                                                        \
        uint64_t a = in.operands[0][lane], b = in.operands[1][lane];                               \
        uint64_t c = in.operands[2][lane], d = in.operands[3][lane];                               \
        (void)t, (void)a, (void)b, (void)c, (void)d;                                               \
        in.result[lane] = (outcome);                                                               \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define x util_float_value(a, t.width)
#define y util_float_value(b, t.width)
#define z util_float_value(c, t.width)
#define CUT(bits) ((((uint64_t)(bits)&in.result_mask) ^ in.result_sign) - in.result_sign)
#define EACH_FLOAT(outcome)                                                                        \
    if (in.type.width == 32)                                                                       \
        EACH_LANE(32, outcome)                                                                     \
    else                                                                                           \
        EACH_LANE(in.type.width, outcome)
#define BITS(meaning) EACH_LANE(in.type.width, CUT(meaning))
#define REAL(meaning) EACH_FLOAT(result_bits(meaning, t.width))
#define TEST(meaning) EACH_FLOAT(CUT(meaning))
#define NONE (void)in;

#define IR_OP(name, spelling, operands, signature, types, flags, on_integers, on_floats)           \
    static void evaluate_##name(const batch *given, bool is_float)                                 \
    {                                                                                              \
        const batch in = *given;                                                                   \
        if (is_float) {                                                                            \
            on_floats                                                                              \
        } else {                                                                                   \
            on_integers                                                                            \
        }                                                                                          \
    }
#include "ir/ops.def"
#undef IR_OP
#undef x
#undef y
#undef z
/* NOLINTEND(bugprone-macro-parentheses) */

static void (*const COMPONENTWISE[IR_OP_COUNT])(const batch *, bool) = {
#define IR_OP(name, ...) evaluate_##name,
#include "ir/ops.def"
#undef IR_OP
};

static void evaluate_componentwise(const ir_value *expr, size_t lanes, uint64_t *result,
                                   const uint64_t *const *operands)
{
    ir_base base = gll_ir_operation_base(expr);
    scalar_info result_type = describe(expr->type->base);
    batch in = {
        .type = describe(base),
        .lanes = lanes,
        .result_mask = result_type.mask,
        .result_sign = result_type.is_signed ? result_type.sign_bit : 0,
    };
    in.type.has_third_operand = expr->count > 2;
    for (size_t component = 0; component < expr->type->components; component++) {
        for (unsigned i = 0; i < IR_MAX_OPERANDS; i++) {
            unsigned given = i < expr->count ? i : 0;
            bool is_scalar = ir_is_scalar(expr->src[given]->type);
            in.operands[i] = operands[given] + (is_scalar ? 0 : component * lanes);
        }
        in.result = result + component * lanes;
        COMPONENTWISE[expr->op](&in, ir_is_float(base));
    }
}

/* ---- Conversions ---- */

/* Out of range, where any value will do, it saturates. */
static uint64_t float_to_integer(double value, scalar_info to)
{
    uint64_t highest = to.mask >> to.is_signed;
    double beyond = (double)to.sign_bit * (to.is_signed ? 1 : 2);
    if (isnan(value))
        return 0;
    if (value >= beyond)
        return highest;
    if (to.is_signed)
        return value <= -beyond ? ~highest : (uint64_t)(int64_t)value;
    return value <= 0 ? 0 : (uint64_t)value;
}

/* A 64-bit integer goes straight to float, since by way of double it would round twice. */
static uint64_t integer_to_float(uint64_t bits, scalar_info from, scalar_info to)
{
    if (to.width == 32)
        return util_float_bits(from.is_signed ? (float)(int64_t)bits : (float)bits);
    return util_float_round(from.is_signed ? (double)(int64_t)bits : (double)bits, to.width);
}

static void convert(ir_base from_base, ir_base to_base, size_t count, uint64_t *result,
                    const uint64_t *operand)
{
    scalar_info from = describe(from_base), to = describe(to_base);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = operand[i];
        if (!ir_is_float(from_base)) {
            result[i] = ir_is_float(to_base) ? integer_to_float(bits, from, to)
                        : to_base == IR_BOOL ? bits != 0
                                             : extend(to, bits, to.width);
            continue;
        }
        double value = util_float_value(bits, from.width);
        result[i] = ir_is_float(to_base) ? util_float_round(value, to.width)
                    : to_base == IR_BOOL ? value != 0
                                         : float_to_integer(value, to);
    }
}

/* ---- Operations on whole vectors, one lane at a time ---- */

/* One lane of an operand or a result. */
typedef struct lane_view {
    const uint64_t *first;
    size_t stride;
} lane_view;

static uint64_t at(lane_view view, size_t component)
{
    return view.first[component * view.stride];
}

/* Every `step`th component, from `start` on. */
static lane_view slice(lane_view view, size_t start, size_t step)
{
    return (lane_view){view.first + start * view.stride, view.stride * step};
}

static uint64_t dot(scalar_info t, unsigned count, lane_view left, lane_view right)
{
    double sum = -0.0;
    for (unsigned i = 0; i < count; i++) {
        double product =
            util_float_value(at(left, i), t.width) * util_float_value(at(right, i), t.width);
        sum = rounded(t, sum + rounded(t, product));
    }
    return result_bits(sum, t.width);
}

static uint64_t product_component(const ir_value *expr, unsigned index, const lane_view *src)
{
    const ir_type *left = expr->src[0]->type;
    unsigned rows = ir_is_matrix(left) ? left->rows : 1;
    unsigned inner = expr->src[1]->type->rows;
    return dot(describe(left->base), inner, slice(src[0], index % rows, rows),
               slice(src[1], index / rows * inner, 1));
}

typedef struct comparison {
    lane_view left, right;
    size_t next;
    bool is_equal;
} comparison;

static void compare_next(void *context, ir_base base, uint32_t offset)
{
    comparison *c = context;
    uint64_t a = at(c->left, c->next), b = at(c->right, c->next);
    unsigned width = ir_bit_width(base);
    c->is_equal &=
        ir_is_float(base) ? util_float_value(a, width) == util_float_value(b, width) : a == b;
    c->next++;
    (void)offset;
}

static bool all_equal(const ir_type *type, const lane_view *src)
{
    comparison c = {src[0], src[1], 0, true};
    gll_ir_place_scalars((ir_place){.type = type}, compare_next, &c);
    return c.is_equal;
}

/* GLSL 4.60 section 8.4, in float arithmetic and with ties to even. */
static uint64_t pack_normalized(lane_view vector, unsigned count, bool is_signed)
{
    unsigned width = 32 / count;
    float scale = (float)util_low_mask(width - is_signed);
    uint64_t word = 0;
    for (unsigned i = 0; i < count; i++) {
        float value = util_float_from_bits((uint32_t)at(vector, i));
        float lowest = is_signed ? -1.0f : 0.0f;
        float clamped = value > 1 ? 1 : value > lowest ? value : lowest;
        word |= ((uint64_t)lrintf(clamped * scale) & util_low_mask(width)) << (i * width);
    }
    return word;
}

static uint64_t unpack_normalized(uint64_t word, unsigned index, unsigned count, bool is_signed)
{
    unsigned width = 32 / count;
    uint64_t field = word >> (index * width) & util_low_mask(width);
    float value = is_signed ? (float)util_sign_extend(field, width) : (float)field;
    return util_float_bits(fmaxf(value / (float)util_low_mask(width - is_signed), -1.0f));
}

static uint64_t to_half(uint64_t bits)
{
    return gll_half_from_double(util_float_value(bits, 32));
}

static uint64_t whole_component(const ir_value *expr, unsigned i, const lane_view *src)
{
    const ir_type *type = expr->src[0]->type;
    switch (expr->op) {
    case IR_all_equal: return all_equal(type, src);
    case IR_any_nequal: return !all_equal(type, src);
    case IR_dot: return dot(describe(type->base), type->rows, src[0], src[1]);
    case IR_mat_mul: return product_component(expr, i, src);
    case IR_vector: return at(src[i], 0);
    case IR_vector_extract: return at(src[1], 0) < type->rows ? at(src[0], at(src[1], 0)) : 0;
    case IR_vector_insert: return at(src[2], 0) == i ? at(src[1], 0) : at(src[0], i);
    case IR_pack_half_2x16: return to_half(at(src[0], 0)) | to_half(at(src[0], 1)) << 16;
    case IR_pack_snorm_2x16:
    case IR_pack_snorm_4x8: return pack_normalized(src[0], type->rows, true);
    case IR_pack_unorm_2x16:
    case IR_pack_unorm_4x8: return pack_normalized(src[0], type->rows, false);
    case IR_unpack_half_2x16:
        return util_float_round(util_float_value(at(src[0], 0) >> (16 * i), 16), 32);
    case IR_unpack_snorm_2x16:
    case IR_unpack_snorm_4x8: return unpack_normalized(at(src[0], 0), i, expr->type->rows, true);
    case IR_unpack_unorm_2x16:
    case IR_unpack_unorm_4x8: return unpack_normalized(at(src[0], 0), i, expr->type->rows, false);
    case IR_pack_double_2x32:
    case IR_pack_int_2x32:
    case IR_pack_uint_2x32: return (uint32_t)at(src[0], 0) | at(src[0], 1) << 32;
    default: return ir_normalize_bits(expr->type->base, at(src[0], 0) >> (32 * i)); /* unpack2x32 */
    }
}

static void evaluate_whole(const ir_value *expr, size_t lanes, uint64_t *result,
                           const uint64_t *const *operands)
{
    for (size_t lane = 0; lane < lanes; lane++) {
        lane_view src[IR_MAX_OPERANDS];
        for (unsigned i = 0; i < IR_MAX_OPERANDS; i++)
            src[i] = (lane_view){operands[i < expr->count ? i : 0] + lane, lanes};
        for (unsigned i = 0; i < expr->type->components; i++)
            result[i * lanes + lane] = whole_component(expr, i, src);
    }
}

void gll_ir_evaluate(const ir_value *expression, size_t lanes, uint64_t *result,
                     const uint64_t *const *operands)
{
    if (expression->op == IR_convert || expression->op == IR_to_mediump)
        convert(expression->src[0]->type->base, expression->type->base,
                expression->type->components * lanes, result, operands[0]);
    else if (gll_ir_ops[expression->op].flags & IR_OP_WHOLE)
        evaluate_whole(expression, lanes, result, operands);
    else
        evaluate_componentwise(expression, lanes, result, operands);
}
