/* Taking doubles apart and rounding results into them. Normal numbers take a short path; all that
 * is rare stands behind one branch. */
#include "glsl/types/fp64/fp64.h"

/* Zero and the subnormals are below 1, and infinity and NaN at 0x7ff. */
static ir_value *is_outside_normal_range(ir_builder *b, ir_value *exponent)
{
    return ir_gequal_imm(b, ir_sub_imm(b, word_unsigned(b, exponent), 1), 0x7fe);
}

static ir_value *join_parts(ir_builder *b, word_pair significand, ir_value *exponent)
{
    return ir_vector(b, 3,
                     (ir_value *[]){significand.low, significand.high, word_unsigned(b, exponent)});
}

static ir_value *build_unpack_rare(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    word_pair x = parameters[0];
    ir_value *rank = ir_named("rank", fp64_rank(b, x));
    ir_value *is_finite = ir_less_imm(b, rank, FP64_INFINITY);

    ir_value *shift;
    word_pair magnitude = pair_of(x.low, fp64_magnitude(b, x));
    word_limbs normal = gll_limbs_normalize(b, limbs_of_pair(magnitude), &shift);
    ir_value *finite = ir_select(b, ir_equal_imm(b, rank, 0), ir_int(b, FP64_ZERO_EXPONENT),
                                 ir_sub(b, ir_int(b, 12), word_signed(b, shift)));
    ir_value *beyond = ir_select(b, fp64_exceeds(b, rank, FP64_INFINITY),
                                 ir_int(b, FP64_NAN_EXPONENT), ir_int(b, FP64_INFINITE_EXPONENT));
    return join_parts(b, pair_shr_imm(b, limbs_top(normal), 11),
                      ir_select(b, is_finite, finite, beyond));
}

static const wide_routine unpack_rare = {
    "gll_fp64_unpack_rare", WIDE_TYPE(IR_UINT, 3), {{"x", WIDE_PAIR}}, build_unpack_rare};

fp64_parts gll_fp64_unpack(wide_emitter *e, word_pair x)
{
    ir_builder *b = e->b;
    word_pair significand = pair_of(x.low, fp64_with_leading_bit(b, x.high));
    ir_value *parts =
        gll_wide_let(e, "parts", join_parts(b, significand, fp64_exponent_field(b, x)));
    ir_value *exponent = ir_component(b, parts, 2);

    wide_emitter rare = gll_wide_when(e, is_outside_normal_range(b, exponent));
    wide_set(&rare, parts, gll_wide_call(&rare, &unpack_rare, &x).low);
    return (fp64_parts){gll_pair_split(b, parts), word_signed(b, exponent)};
}

/* Zero times infinity has exponents as far apart as can be; 0 / 0 and inf / inf the largest sum. */
ir_value *gll_fp64_gives_nan(ir_builder *b, ir_op op, fp64_parts x, fp64_parts y)
{
    ir_value *extent = ir_abs(b, ir_op2(b, op == IR_mul ? IR_sub : IR_add, x.exponent, y.exponent));
    return ir_logic_or(b, ir_equal_imm(b, ir_max(b, x.exponent, y.exponent), FP64_NAN_EXPONENT),
                       ir_equal_imm(b, extent, FP64_INFINITE_EXPONENT - FP64_ZERO_EXPONENT));
}

/* Gives a magnitude. The significand's leading bit adds one to the exponent field, and so does a
 * carry out of the rounding, which takes the largest numbers to infinity. */
static ir_value *build_round(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    ir_value *exponent = parameters[1].low, *words = parameters[0].low;
    word_limbs exact = {3, {0}};
    for (unsigned i = 0; i < exact.count; i++)
        exact.word[i] = ir_component(b, words, i);

    wide_emitter rare = gll_wide_when(e, is_outside_normal_range(b, exponent));
    ir_value *shift = ir_min_imm(b, word_unsigned(b, ir_sub(b, ir_int(b, 1), exponent)), 63);
    word_limbs subnormal = gll_limbs_shr_sticky(b, exact, shift);
    wide_set(&rare, words, ir_vector(b, 3, subnormal.word));

    /* On overflow the shift has left no more than a sticky bit. */
    ir_value *overflows = ir_less(b, ir_int(b, 0), exponent);
    wide_set(&rare, exponent, ir_select(b, overflows, ir_int(b, 0x800), ir_int(b, 1)));

    word_pair rounded = gll_pair_round(b, limbs_top(exact), exact.word[0]);
    ir_value *field = ir_sub_imm(b, word_unsigned(b, exponent), 1);
    rounded.high = ir_add(b, rounded.high, ir_shl_imm(b, field, FP64_FRACTION_BITS));
    return gll_pair_join(b, rounded);
}

static const wide_routine round_routine = {
    "gll_fp64_round",
    WIDE_PAIR,
    {{"words", WIDE_TYPE(IR_UINT, 3)}, {"exponent", WIDE_TYPE(IR_INT, 1)}},
    build_round,
};

word_pair gll_fp64_round(wide_emitter *e, ir_value *sign, fp64_parts parts, ir_value *fraction)
{
    ir_value *words[] = {fraction, parts.significand.low, parts.significand.high};
    word_pair arguments[] = {pair_narrow(ir_vector(e->b, 3, words)), pair_narrow(parts.exponent)};
    word_pair magnitude = gll_wide_call(e, &round_routine, arguments);
    return pair_of(magnitude.low, ir_or(e->b, magnitude.high, sign));
}
