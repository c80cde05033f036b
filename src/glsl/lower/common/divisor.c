/* Division by a constant, as a multiply or a shift. After Granlund and Montgomery, "Division by
 * Invariant Integers using Multiplication", 1994. The components of a vector share the longest
 * sequence that one of them needs. */
#include "glsl/lower/common/divisor.h"

#include "glsl/lower/words/limbs.h"

typedef struct constant_divisor {
    const ir_type *type;
    unsigned precision; /* the number of bits in a dividend's magnitude */
    uint64_t magnitudes[4];
    uint64_t logarithms[4]; /* to base 2, rounded up */
    bool all_powers_of_two;
} constant_divisor;

/* Division by zero is undefined, and is taken for division by one. */
static constant_divisor read_divisor(const ir_value *y)
{
    bool is_signed = ir_is_signed(y->type->base);
    constant_divisor divisor = {.type = y->type,
                                .precision = ir_bit_width(y->type->base) - is_signed,
                                .all_powers_of_two = true};
    for (unsigned i = 0; i < y->type->rows; i++) {
        uint64_t bits = UTIL_MAX(y->bits[i], 1);
        uint64_t magnitude = is_signed && (int64_t)bits < 0 ? -bits : bits;
        divisor.magnitudes[i] = magnitude;
        divisor.logarithms[i] =
            (uint64_t)util_highest_bit(magnitude) + !util_is_power_of_two(magnitude);
        divisor.all_powers_of_two &= util_is_power_of_two(magnitude);
    }
    return divisor;
}

bool gll_divisor_is_shift(const ir_value *y)
{
    return read_divisor(y).all_powers_of_two;
}

typedef struct division {
    uint64_t quotient; /* its low 64 bits */
    uint64_t remainder;
} division;

/* numerator * 2^shift / divisor, by long division. */
static division divide_shifted(uint64_t numerator, unsigned shift, uint64_t divisor)
{
    division d = {numerator / divisor, numerator % divisor};
    while (shift--) {
        bool fits = d.remainder >= divisor - d.remainder;
        d = (division){2 * d.quotient + fits, 2 * d.remainder - (fits ? divisor : 0)};
    }
    return d;
}

/* Finds for each component the multiplier 2^(p + l - 1) / d, rounded up, where p is the precision
 * and l is the logarithm. Returns whether all are precise enough. */
static bool find_short_multipliers(const constant_divisor *divisor, uint64_t *multipliers)
{
    for (unsigned i = 0; i < divisor->type->rows; i++) {
        uint64_t magnitude = divisor->magnitudes[i];
        if (util_is_power_of_two(magnitude))
            return false;
        uint64_t tolerance = (uint64_t)1 << (divisor->logarithms[i] - 1);
        division exact = divide_shifted(tolerance, divisor->precision, magnitude);
        multipliers[i] = exact.quotient + 1;
        if (magnitude - exact.remainder > tolerance)
            return false;
    }
    return true;
}

/* One more bit is always enough. These wrap round in their type, which the caller makes up by an
 * add. */
static void find_long_multipliers(const constant_divisor *divisor, uint64_t *multipliers)
{
    for (unsigned i = 0; i < divisor->type->rows; i++) {
        uint64_t logarithm = UTIL_MAX(divisor->logarithms[i], ir_is_signed(divisor->type->base));
        unsigned shift = divisor->precision + (unsigned)logarithm;
        multipliers[i] = divide_shifted(1, shift, divisor->magnitudes[i]).quotient + 1;
    }
}

/* The IR has imul_high for 32 bits only. Read as unsigned, a negative factor is 2^64 too large, and
 * so adds the other factor to the high half. */
static ir_value *multiply_high(ir_builder *b, ir_value *x, ir_value *y)
{
    ir_base base = x->type->base;
    if (ir_bit_width(base) == 32)
        return word_mul_high(b, x, y);
    word_limbs product =
        gll_limbs_product(b, gll_pair_from_number(b, x), gll_pair_from_number(b, y));
    ir_value *high = gll_pair_to_number(b, limbs_top(product), base);
    if (!ir_is_signed(base))
        return high;
    high = ir_sub(b, high, ir_and(b, ir_shr_imm(b, x, 63), y));
    return ir_sub(b, high, ir_and(b, ir_shr_imm(b, y, 63), x));
}

/* x / |divisor|; but one too low for a negative x. */
static ir_value *multiply_by_inverse(ir_builder *b, ir_value *x, const constant_divisor *divisor)
{
    bool is_signed = ir_is_signed(divisor->type->base);
    uint64_t multipliers[4];
    bool is_short = find_short_multipliers(divisor, multipliers);
    if (!is_short)
        find_long_multipliers(divisor, multipliers);

    ir_value *high = multiply_high(b, x, gll_ir_constant(b, divisor->type, multipliers));
    ir_value *logarithm = gll_ir_constant(b, divisor->type, divisor->logarithms);
    if (is_short)
        return ir_shr(b, high, ir_sub_imm(b, logarithm, 1 + is_signed));

    /* An unsigned x + high could overflow, so the first step of the shift comes early. */
    ir_value *first_step = ir_min_imm(b, logarithm, 1);
    ir_value *sum =
        is_signed ? ir_add(b, x, high) : ir_add(b, ir_shr(b, ir_sub(b, x, high), first_step), high);
    return ir_shr(b, sum, ir_sub(b, logarithm, first_step));
}

ir_value *gll_divide_by_constant(ir_builder *b, ir_op op, ir_value *x, ir_value *y)
{
    constant_divisor divisor = read_divisor(y);
    ir_value *magnitude = gll_ir_constant(b, y->type, divisor.magnitudes);
    ir_value *low_bits = ir_sub_imm(b, magnitude, 1);
    bool is_signed = ir_is_signed(y->type->base);
    unsigned width = ir_bit_width(y->type->base);
    ir_value *signs = is_signed ? ir_shr_imm(b, x, width - 1) : ir_imm(b, x, 0);

    ir_value *quotient;
    if (divisor.all_powers_of_two) {
        if (op == IR_mod && !is_signed)
            return ir_and(b, x, low_bits);
        /* A shift rounds down, so a negative x first moves up by just under the divisor. */
        ir_value *moved = ir_add(b, x, ir_and(b, signs, low_bits));
        if (op == IR_mod)
            return ir_sub(b, x, ir_and(b, moved, ir_bit_not(b, low_bits)));
        quotient = ir_shr(b, moved, gll_ir_constant(b, y->type, divisor.logarithms));
    } else {
        quotient = ir_sub(b, multiply_by_inverse(b, x, &divisor), signs);
    }
    if (op == IR_mod)
        return ir_sub(b, x, ir_mul(b, ir_named("quotient", quotient), magnitude));
    return is_signed ? ir_mul(b, quotient, ir_op1(b, IR_sign, y)) : quotient;
}
