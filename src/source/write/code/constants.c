/* Spells constants, so that they read back as the same bits. */
#include "source/write/code/code.h"
#include "source/write/code/spelling.h"
#include "util/number.h"

#include <math.h>

static void put_hexadecimal(util_text *out, uint64_t bits)
{
    util_put(out, "0x");
    for (int digit = util_highest_bit(bits | 1) / 4; digit >= 0; digit--)
        util_put_char(out, "0123456789abcdef"[bits >> 4 * digit & 15]);
}

/* Such as 0x7f800000, 0xfffff, 0x80000001 and 0x1010101, but not 1000000. */
static bool looks_like_mask(uint64_t bits)
{
    uint8_t low = (uint8_t)bits;
    bool repeats = (uint32_t)bits == low * 0x1010101u;
    return bits > 0xffff && bits % 1000 != 0 &&
           (low == 0 || low == 0xff || repeats || util_count_ones(bits) <= 2);
}

static void put_magnitude(util_text *out, uint64_t magnitude, bool is_mask)
{
    if (is_mask ? magnitude >= 0x7f : looks_like_mask(magnitude))
        put_hexadecimal(out, magnitude);
    else
        gll_text_unsigned(out, magnitude);
}

/* A narrow type gets an int's literal. */
static void put_integer(util_text *out, ir_base base, uint64_t bits, bool is_mask)
{
    bool is_wide = ir_bit_width(base) == 64;
    bool is_negative = ir_is_signed(base) && (int64_t)bits < 0;
    uint64_t magnitude = is_negative ? -bits : bits;
    if (is_negative && magnitude >> (is_wide ? 63 : 31)) {
        /* The most negative number has no literal, since its magnitude does not fit. */
        util_put(out, is_wide ? "int64_t(0x8000000000000000ul)" : "int(0x80000000u)");
        return;
    }
    util_put(out, is_negative ? "-" : "");
    put_magnitude(out, magnitude, is_mask && !is_negative);
    util_put(out, ir_is_signed(base) ? "" : "u");
    util_put(out, is_wide ? "l" : "");
}

/* Infinities and NaNs have no literals, and a compiler may flush those of subnormals. A half gets a
 * float's literal. */
static void put_float(glsl_writer *w, gll_location at, ir_base base, uint64_t bits)
{
    unsigned width = ir_bit_width(base);
    double value = util_float_value(bits, width);
    if (value == 0 || (width == 32 ? isnormal((float)value) : isnormal(value))) {
        gll_text_float(w->out, bits, width);
        util_put(w->out, width == 64 ? "lf" : "");
    } else if (width == 64) {
        util_put(w->out, "packDouble2x32(uvec2(");
        put_integer(w->out, IR_UINT, (uint32_t)bits, true);
        util_put(w->out, ", ");
        put_integer(w->out, IR_UINT, bits >> 32, true);
        util_put(w->out, "))");
    } else {
        gll_glsl_need_feature(w, at, "uintBitsToFloat", GLSL_BIT_ENCODING);
        util_put(w->out, "uintBitsToFloat(");
        put_integer(w->out, IR_UINT, width == 32 ? bits : util_float_round(value, 32), true);
        util_put_char(w->out, ')');
    }
}

static void put_component(glsl_writer *w, gll_location at, ir_base base, uint64_t bits,
                          bool is_mask)
{
    if (base == IR_BOOL)
        util_put(w->out, bits ? "true" : "false");
    else if (ir_is_float(base))
        put_float(w, at, base, bits);
    else
        put_integer(w->out, base, bits, is_mask);
}

void gll_glsl_put_literal(glsl_writer *w, gll_location at, ir_base base, uint64_t bits,
                          bool is_mask)
{
    unsigned width = ir_bit_width(base);
    size_t start = w->out->size;
    if (width != 32)
        gll_glsl_put_type(w, ir_scalar_type(base), at);
    if (width == 64) /* it has a suffix, and the type's name only asked for the extension */
        w->out->size = start;
    util_put(w->out, width < 32 ? "(" : "");
    put_component(w, at, base, bits, is_mask);
    util_put(w->out, width < 32 ? ")" : "");
}

static bool is_splat(const ir_type *type, const uint64_t *bits)
{
    return ir_is_scalar_or_vector(type) && !memcmp(bits, bits + 1, (type->rows - 1) * sizeof *bits);
}

bool gll_glsl_is_splat(const ir_value *constant)
{
    return is_splat(constant->type, constant->bits);
}

/* Whether one scalar constructs it: a vector's every component, or a matrix's diagonal. */
static bool has_one_argument(const ir_type *type, const uint64_t *bits)
{
    if (!ir_is_matrix(type))
        return is_splat(type, bits);
    for (unsigned i = 1; i < type->components; i++) {
        if (bits[i] != (i / type->rows == i % type->rows ? bits[0] : 0))
            return false;
    }
    return true;
}

static void put_part(glsl_writer *w, gll_location at, const ir_type *type, const uint64_t *bits)
{
    if (ir_is_scalar(type)) {
        gll_glsl_put_literal(w, at, type->base, *bits, false);
        return;
    }
    gll_glsl_put_type(w, type, at);
    uint32_t count = !ir_is_numeric(type)           ? type->length
                     : has_one_argument(type, bits) ? 1
                                                    : type->components;
    for (uint32_t i = 0; i < count; i++) {
        util_put(w->out, i ? ", " : "(");
        if (ir_is_numeric(type)) {
            put_component(w, at, type->base, bits[i], false);
            continue;
        }
        const ir_type *part = type->base == IR_ARRAY ? type->element : type->members[i].type;
        put_part(w, at, part, bits);
        bits += part->components;
    }
    util_put_char(w->out, ')');
}

void gll_glsl_put_constant(glsl_writer *w, const ir_value *constant)
{
    put_part(w, constant->at, constant->type, constant->bits);
}
