/* The exact operations by their definitions: bit by bit, in 128-bit integers, or from libm. */
#include "references.h"

#include <math.h>

__extension__ typedef __int128 whole;

/* ---- Integers ---- */

static whole smallest_in(unsigned width, bool is_signed)
{
    return is_signed ? -((whole)1 << (width - 1)) : 0;
}

static whole extend(whole x, unsigned width, bool is_signed)
{
    whole smallest = smallest_in(width, is_signed);
    return ((x - smallest) & (((whole)1 << width) - 1)) + smallest;
}

static whole saturate(whole x, unsigned width, bool is_signed)
{
    whole smallest = smallest_in(width, is_signed), largest = smallest + ((whole)1 << width) - 1;
    return x < smallest ? smallest : x > largest ? largest : x;
}

static whole scan_bits(ir_op op, whole x, int width)
{
    whole result = op == IR_find_lsb || op == IR_find_msb ? -1 : op == IR_clz ? width : 0;
    for (int i = 0; i < width; i++) {
        bool is_set = (x >> i) & 1;
        if (op == IR_bit_count)
            result += is_set;
        else if (op == IR_bitfield_reverse)
            result = 2 * result + is_set;
        else if (op == IR_find_msb ? is_set != (x < 0) : is_set && (op == IR_clz || result < 0))
            result = op == IR_clz ? width - 1 - i : i;
    }
    return result;
}

static outcome field_result(const use *u, const whole *x, whole *result)
{
    whole offset = x[u->count - 2], bits = x[u->count - 1];
    if (offset < 0 || bits < 0 || offset + bits > ir_bit_width(u->base))
        return UNDEFINED;
    whole mask = (((whole)1 << bits) - 1) << offset;
    if (u->op == IR_bitfield_insert)
        *result = (x[0] & ~mask) | ((x[1] & (mask >> offset)) << offset);
    else
        *result = bits ? extend(x[0] >> offset, (unsigned)bits, ir_is_signed(u->base)) : 0;
    return DEFINED;
}

static outcome integer_result(const use *u, const whole *x, whole *result)
{
    bool is_signed = ir_is_signed(u->base);
    unsigned width = ir_bit_width(u->base);
    whole a = x[0], b = x[1];
    switch (u->op) {
    case IR_bit_count:
    case IR_bitfield_reverse:
    case IR_find_lsb:
    case IR_find_msb:
    case IR_clz: *result = scan_bits(u->op, a, (int)width); break;
    case IR_bitfield_extract:
    case IR_bitfield_insert: return field_result(u, x, result);
    case IR_carry: *result = (a + b) >> width; break;
    case IR_borrow: *result = a - b < 0; break;
    case IR_imul_high: *result = (a * b) >> 32; break;
    case IR_mul_wide: *result = a * b; break;
    case IR_mul: *result = (uint64_t)a * (uint64_t)b; break;
    case IR_sub: *result = a - b; break;
    case IR_neg: *result = -a; break;
    case IR_abs: *result = a < 0 ? -a : a; break;
    case IR_sign: *result = (a > 0) - (a < 0); break;
    case IR_min: *result = a < b ? a : b; break;
    case IR_max: *result = a > b ? a : b; break;
    case IR_gequal: *result = a >= b; break;
    case IR_nequal:
    case IR_logic_xor: *result = a != b; break;
    case IR_logic_not: *result = !a; break;
    case IR_logic_and: *result = a && b; break;
    case IR_logic_or: *result = a || b; break;
    case IR_bit_not: *result = ~a; break;
    case IR_bit_or: *result = a | b; break;
    case IR_abs_sub: *result = a < b ? b - a : a - b; break;
    case IR_average: *result = (a + b) >> 1; break;
    case IR_average_rounded: *result = (a + b + 1) >> 1; break;
    case IR_add_sat:
    case IR_sub_sat:
        width = u->count == 3 ? (unsigned)x[2] : width;
        a = extend(a, width, is_signed);
        b = extend(b, width, is_signed);
        *result = saturate(u->op == IR_add_sat ? a + b : a - b, width, is_signed);
        break;
    case IR_div:
    case IR_mod:
        if (b == 0 || (b == -1 && a == smallest_in(width, true)))
            return UNDEFINED;
        *result = u->op == IR_div ? a / b : a % b;
        break;
    default: return NO_REFERENCE;
    }
    return DEFINED;
}

/* ---- Floats, as doubles: for these operations, rounding to a double first changes nothing ---- */

static double rounded(double x, unsigned width)
{
    return util_float_value(util_float_round(x, width), width);
}

static outcome float_result(const use *u, const sample *s, unsigned i, uint64_t *expected)
{
    unsigned width = ir_bit_width(u->base);
    double x = util_float_value(s->operands[0][i], width);
    double y = util_float_value(s->operands[1][i], width), result;
    int exponent = 0;
    switch (u->op) {
    case IR_ldexp: result = ldexp(x, (int)s->operands[1][i]); break;
    case IR_frexp_sig: result = frexp(x, &exponent); break;
    case IR_frexp_exp:
        (void)frexp(x, &exponent);
        *expected = (uint64_t)(isfinite(x) ? exponent : 0);
        return DEFINED;
    case IR_floor: result = floor(x); break;
    case IR_ceil: result = ceil(x); break;
    case IR_trunc: result = trunc(x); break;
    case IR_round_even: result = rint(x); break;
    case IR_fract: result = x - floor(x); break;
    case IR_sign: result = (x > 0) - (x < 0); break;
    case IR_neg: result = -x; break;
    case IR_abs: result = fabs(x); break;
    case IR_gequal: *expected = x >= y; return DEFINED;
    case IR_nequal: *expected = x != y; return DEFINED;
    case IR_min:
    case IR_max:
        if (x == 0 && y == 0)
            return UNDEFINED;
        result = isnan(x) ? y : isnan(y) ? x : u->op == IR_min ? fmin(x, y) : fmax(x, y);
        break;
    case IR_add: result = x + y; break;
    case IR_sub: result = x - y; break;
    case IR_mul: result = x * y; break;
    case IR_div: result = x / y; break;
    case IR_rcp: result = 1 / x; break;
    case IR_sqrt: result = sqrt(x); break;
    case IR_mod: result = x - rounded(y * floor(rounded(x / y, width)), width); break;
    case IR_sat:
        if (isnan(x) || (x == 0 && signbit(x)))
            return UNDEFINED;
        result = fmin(fmax(x, 0), 1);
        break;
    default: return NO_REFERENCE;
    }
    *expected = util_float_round(result, width);
    return DEFINED;
}

/* For doubles only: a narrower type would round differently. */
static outcome double_result(const use *u, const sample *s, unsigned i, uint64_t *expected)
{
    double x = util_double_from_bits(s->operands[0][i]);
    double y = util_double_from_bits(s->operands[1][i]);
    double z = util_double_from_bits(s->operands[2][i]);
    switch (u->op) {
    case IR_fma: *expected = util_double_bits(fma(x, y, z)); return DEFINED;
    case IR_rsq: *expected = util_double_bits(1 / sqrt(x)); return DEFINED;
    case IR_lrp: *expected = util_double_bits(x * (1 - z) + y * z); return DEFINED;
    default: return float_result(u, s, i, expected);
    }
}

/* ---- Packing: GLSL 4.60 section 8.4 ---- */

static outcome packing_result(const use *u, const sample *s, unsigned component, uint64_t *expected)
{
    const char *name = gll_ir_ops[u->op].name;
    unsigned width = strstr(name, "4x8") ? 8 : 16;
    bool is_half = strstr(name, "half"), is_signed = strstr(name, "snorm");
    float largest = (float)util_low_mask(width - is_signed), lowest = is_signed ? -1 : 0;

    if (!ir_is_float(u->base)) {
        whole field = extend(s->operands[0][0] >> (component * width), width, is_signed);
        *expected = util_float_bits(is_half ? (float)gll_half_to_double((uint16_t)field)
                                            : fmaxf((float)field / largest, lowest));
        return DEFINED;
    }
    *expected = 0;
    for (unsigned i = 0; i < 32 / width; i++) {
        float x = util_float_from_bits((uint32_t)s->operands[0][i]);
        if (isnan(x))
            return UNDEFINED;
        long field =
            is_half ? gll_half_from_double(x) : lrintf(fminf(fmaxf(x, lowest), 1) * largest);
        *expected |= ((uint64_t)field & util_low_mask(width)) << (i * width);
    }
    return DEFINED;
}

outcome exact_result(const use *u, const sample *s, unsigned component, uint64_t *expected)
{
    if (gll_ir_ops[u->op].signature == IR_SIG_FIXED)
        return packing_result(u, s, component, expected);
    if (u->op == IR_csel) {
        *expected = s->operands[s->operands[0][component] ? 1 : 2][component];
        return DEFINED;
    }
    if (u->base == IR_DOUBLE)
        return double_result(u, s, component, expected);
    if (ir_is_float(u->base))
        return float_result(u, s, component, expected);

    whole operands[IR_MAX_OPERANDS] = {0}, result = 0;
    for (unsigned i = 0; i < u->count; i++) {
        uint64_t bits = s->operands[i][component];
        operands[i] = ir_is_signed(u->types[i]->base) ? (whole)(int64_t)bits : (whole)bits;
    }
    outcome found = integer_result(u, operands, &result);
    *expected = (uint64_t)result;
    return found;
}
