/* Multiplication, alone and fused with an addition. */
#include "glsl/types/fp64/fp64.h"

static ir_value *product_exponent(ir_builder *b, fp64_parts x, fp64_parts y)
{
    return ir_sub_imm(b, ir_add(b, x.exponent, y.exponent), FP64_BIAS);
}

/* The product's leading bit is bit 104 or 105, and moves up to bit 116. */
static ir_value *build_mul(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    fp64_parts x = gll_fp64_unpack(e, parameters[0]);
    fp64_parts y = gll_fp64_unpack(e, parameters[1]);
    word_limbs product = gll_limbs_product(b, x.significand, y.significand);
    ir_value *is_long = ir_named("is_long", ir_shr_imm(b, product.word[3], 9));
    ir_value *up = ir_sub(b, ir_uint(b, 12), is_long), *down = ir_add_imm(b, is_long, 20);

    ir_value *const *word = product.word;
    fp64_parts exact = {
        pair_of(ir_or(b, ir_shl(b, word[2], up), ir_shr(b, word[1], down)),
                ir_or(b, ir_shl(b, word[3], up), ir_shr(b, word[2], down))),
        ir_add(b, product_exponent(b, x, y), word_signed(b, is_long)),
    };
    ir_value *fraction = ir_or(b, ir_shl(b, word[1], up), word_sticky(b, word[0]));
    ir_value *sign = ir_and_imm(b, ir_xor(b, parameters[0].high, parameters[1].high), WORD_SIGN);
    word_pair rounded = gll_fp64_round(e, sign, exact, fraction);
    return gll_pair_join(b, fp64_nan_if(b, gll_fp64_gives_nan(b, IR_mul, x, y), rounded));
}

const wide_routine gll_fp64_mul = {
    "gll_fp64_mul", WIDE_PAIR, {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_mul};

/* A signed number: magnitude * 2^(exponent - 1023 - 124). */
typedef struct term {
    ir_value *sign; /* in the top bit */
    ir_value *exponent;
    word_limbs magnitude;
} term;

static term select_term(ir_builder *b, ir_value *condition, term x, term y)
{
    for (unsigned i = 0; i < x.magnitude.count; i++)
        x.magnitude.word[i] = ir_select(b, condition, x.magnitude.word[i], y.magnitude.word[i]);
    return (term){ir_select(b, condition, x.sign, y.sign),
                  ir_select(b, condition, x.exponent, y.exponent), x.magnitude};
}

static word_limbs invert_if(ir_builder *b, word_limbs x, ir_value *mask)
{
    for (unsigned i = 0; i < x.count; i++)
        x.word[i] = ir_xor(b, x.word[i], mask);
    return x;
}

/* Both magnitudes are below 2^126 and end in 20 zeros, so a shift loses bits only when little can
 * cancel. A difference is ~(~first + second), or one more than that sum where second is larger. */
static term add_terms(ir_builder *b, term x, term y, ir_value *subtracts)
{
    ir_value *swaps = ir_named("swaps", ir_less(b, x.exponent, y.exponent));
    term first = select_term(b, swaps, y, x), second = select_term(b, swaps, x, y);
    ir_value *distance = word_unsigned(b, ir_sub(b, first.exponent, second.exponent));
    word_limbs aligned = gll_limbs_shr_sticky(b, second.magnitude, ir_min_imm(b, distance, 127));
    word_limbs total = gll_limbs_add(b, invert_if(b, first.magnitude, subtracts), aligned);

    ir_value *inverts = ir_named("inverts", word_sign_mask(b, total.word[3]));
    ir_value *changes_sign = ir_named("changes_sign", ir_xor(b, subtracts, inverts));
    ir_value *zero = ir_uint(b, 0);
    word_limbs one = {4, {ir_and_imm(b, changes_sign, 1), zero, zero, zero}};
    return (term){ir_xor(b, first.sign, changes_sign), first.exponent,
                  gll_limbs_add(b, invert_if(b, total, inverts), one)};
}

/* A zero is negative only if both of its terms were. */
static word_pair round_term(wide_emitter *e, term t, ir_value *sign_of_zero)
{
    ir_builder *b = e->b;
    ir_value *shift;
    word_limbs normal = gll_limbs_normalize(b, t.magnitude, &shift);
    ir_value *is_zero = ir_named("is_zero", ir_equal_imm(b, normal.word[3], 0));
    ir_value *exponent = ir_sub(b, ir_add_imm(b, t.exponent, 3), word_signed(b, shift));

    word_pair top = limbs_top(normal);
    fp64_parts exact = {pair_shr_imm(b, top, 11), ir_select(b, is_zero, ir_int(b, 1), exponent)};
    ir_value *rest = word_sticky(b, ir_or(b, normal.word[0], normal.word[1]));
    ir_value *sign = ir_and_imm(b, ir_select(b, is_zero, sign_of_zero, t.sign), WORD_SIGN);
    return gll_fp64_round(e, sign, exact, ir_or(b, ir_shl_imm(b, top.low, 21), rest));
}

static ir_value *build_fma(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    fp64_parts x = gll_fp64_unpack(e, parameters[0]);
    fp64_parts y = gll_fp64_unpack(e, parameters[1]);
    fp64_parts z = gll_fp64_unpack(e, parameters[2]);

    term product = {ir_xor(b, parameters[0].high, parameters[1].high), product_exponent(b, x, y),
                    gll_limbs_product(b, pair_shl_imm(b, x.significand, 10),
                                      pair_shl_imm(b, y.significand, 10))};
    word_pair top = pair_shl_imm(b, z.significand, 8);
    term addend = {parameters[2].high, z.exponent,
                   (word_limbs){4, {ir_uint(b, 0), ir_uint(b, 0), top.low, top.high}}};
    ir_value *subtracts =
        ir_named("subtracts", word_sign_mask(b, ir_xor(b, product.sign, addend.sign)));
    word_pair rounded = round_term(e, add_terms(b, product, addend, subtracts),
                                   ir_and(b, product.sign, addend.sign));

    ir_value *both = ir_min(b, ir_max(b, x.exponent, y.exponent), z.exponent);
    ir_value *infinities_cancel =
        ir_equal_imm(b, ir_and(b, both, word_signed(b, subtracts)), FP64_INFINITE_EXPONENT);
    ir_value *is_nan = ir_logic_or(b, gll_fp64_gives_nan(b, IR_mul, x, y),
                                   ir_equal_imm(b, z.exponent, FP64_NAN_EXPONENT));
    return gll_pair_join(b, fp64_nan_if(b, ir_logic_or(b, is_nan, infinities_cancel), rounded));
}

const wide_routine gll_fp64_fma = {
    "gll_fp64_fma", WIDE_PAIR, {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}, {"z", WIDE_PAIR}}, build_fma};
