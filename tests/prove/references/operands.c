/* Structured and random operands. */
#include "references.h"

#include "ir/evaluate.h"

/* SplitMix64 (Steele, Lea and Flood). */
uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

static int between(uint64_t *state, int lowest, int highest)
{
    return lowest + (int)(((next_random(state) >> 32) * (uint64_t)(highest - lowest + 1)) >> 32);
}

static uint64_t draw_bits(uint64_t *state, unsigned width)
{
    uint64_t bits = next_random(state);
    int first = between(state, 0, (int)width - 1), second = between(state, 0, (int)width - 1);
    switch (between(state, 0, 5)) {
    case 0: bits = ((uint64_t)1 << first) + (uint64_t)between(state, -2, 1); break;
    case 1: bits = ((uint64_t)1 << first) - ((uint64_t)1 << second); break;
    case 2: bits = (bits & util_low_mask(width)) >> first; break;
    case 3: bits <<= first; break;
    case 4: bits = (uint64_t)between(state, 0, 12); break;
    default: break;
    }
    return (between(state, 0, 3) ? bits : ~bits) & util_low_mask(width);
}

static unsigned fraction_width(unsigned width)
{
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

static int bias_of(unsigned width)
{
    return (int)util_low_mask(width - fraction_width(width) - 2);
}

/* An exponent outside the format's range gives a subnormal or zero, or an infinity or NaN. */
static uint64_t float_with_exponent(uint64_t *state, unsigned width, int64_t exponent)
{
    int64_t field = UTIL_MAX(0, UTIL_MIN(exponent + bias_of(width), 2 * bias_of(width) + 1));
    uint64_t sign = next_random(state) & 1;
    return sign << (width - 1) | (uint64_t)field << fraction_width(width) |
           draw_bits(state, fraction_width(width));
}

static uint64_t draw_float(uint64_t *state, unsigned width)
{
    int bias = bias_of(width);
    switch (between(state, 0, 7)) {
    case 0: return float_with_exponent(state, width, between(state, -bias - 2, -bias + 2));
    case 1: return float_with_exponent(state, width, between(state, bias - 1, bias + 1));
    case 2:
    case 3: return float_with_exponent(state, width, between(state, -bias, bias));
    case 4: return float_with_exponent(state, width, between(state, -2, (int)width - 8));
    case 5: return float_with_exponent(state, width, between(state, -27, 16));
    default: return float_with_exponent(state, width, between(state, -3, 3));
    }
}

/* The result lands among the subnormals, or beside the overflow. */
static uint64_t draw_for_ldexp(uint64_t *state, unsigned width, int64_t scaling)
{
    int bias = bias_of(width);
    int landing = between(state, 0, 2)
                      ? 2 - bias - between(state, 0, (int)fraction_width(width) + 4)
                      : bias + between(state, -1, 1);
    return float_with_exponent(state, width, landing - scaling);
}

/* Beside a multiple of the divisor, and often the last one. */
static uint64_t draw_dividend(uint64_t *state, ir_base base, uint64_t divisor)
{
    unsigned width = ir_bit_width(base);
    uint64_t near = between(state, 0, 1) ? util_low_mask(width - ir_is_signed(base))
                                         : next_random(state) & util_low_mask(width);
    uint64_t magnitude =
        ir_is_signed(base) && (int64_t)divisor < 0 ? -divisor : UTIL_MAX(divisor, 1);
    uint64_t dividend = near - near % magnitude - (uint64_t)between(state, 0, 1);
    return ir_is_signed(base) && between(state, 0, 1) ? -dividend : dividend;
}

/* Beside a tie between two fields. */
static uint64_t draw_for_packing(uint64_t *state)
{
    static const int LARGEST[] = {127, 255, 32767, 65535};
    int largest = LARGEST[between(state, 0, 3)];
    double tie = (between(state, -largest, largest) + 0.5) / largest;
    return util_float_round(tie, 32) + (uint64_t)between(state, -1, 1);
}

static uint64_t draw_aimed(const use *u, unsigned index, uint64_t next_operand, uint64_t *state)
{
    ir_base base = u->types[index]->base;
    int width = (int)ir_bit_width(u->base);
    const ir_op_info *info = &gll_ir_ops[u->op];

    if (info->signature == IR_SIG_FIELD && index + 1 == u->count)
        return (uint64_t)between(state, 0, width);
    if (info->signature == IR_SIG_FIELD && index + 2 == u->count)
        return (uint64_t)between(state, 0, width - (int)UTIL_MIN(next_operand, (uint64_t)width));
    if (info->signature == IR_SIG_FIXED && ir_is_float(base))
        return draw_for_packing(state);
    if (u->op == IR_ldexp && index == 0)
        return draw_for_ldexp(state, (unsigned)width, (int64_t)next_operand);
    if (u->op == IR_ldexp) {
        int limit = 2 * bias_of((unsigned)width) + width;
        return (uint64_t)between(state, -limit, limit);
    }
    if ((u->op == IR_div || u->op == IR_mod) && ir_is_integer(base) && index == 0)
        return draw_dividend(state, base, next_operand);
    return next_random(state);
}

static uint64_t draw(const use *u, unsigned index, uint64_t next_operand, uint64_t *state)
{
    ir_base base = u->types[index]->base;
    if (gll_ir_ops[u->op].signature == IR_SIG_SATURATE && index == 2)
        return (uint64_t)between(state, 1, (int)ir_bit_width(u->base));

    bool names_field = gll_ir_ops[u->op].signature == IR_SIG_FIELD && index + 2 >= u->count;
    if (between(state, 0, names_field ? 15 : 1) != 0)
        return draw_aimed(u, index, next_operand, state);
    return ir_is_float(base) ? draw_float(state, ir_bit_width(base))
                             : draw_bits(state, ir_bit_width(base));
}

void draw_operands(const use *u, unsigned end, sample *s, uint64_t *state)
{
    for (unsigned index = end; index-- > 0;) {
        const ir_type *type = u->types[index];
        uint64_t *operand = s->operands[index];
        for (unsigned i = 0; i < 4 && !u->is_constant[index]; i++) {
            uint64_t next_operand = index + 1 < u->count ? s->operands[index + 1][i] : 0;
            operand[i] = i < type->rows
                             ? ir_normalize_bits(type->base, draw(u, index, next_operand, state))
                             : operand[0];
        }
    }
}
