/* Finds what recipes do to floats, and holds that against the modes. */
#include "spirv/patch/float_modes.h"
#include "glsl/lower/common/floats.h"

ir_type_set gll_patch_mode_types(const patcher *p, const uint32_t *mode)
{
    if (mode[2] == SPIRV_MODE_FP_FAST_MATH_DEFAULT) {
        uint32_t type = spirv_word(p->module, mode, 3);
        return type < p->module->bound && p->items[type].numeric ? p->items[type].numeric->contains
                                                                 : 0;
    }
    if (mode[2] < SpvExecutionModeDenormPreserve || mode[2] > SpvExecutionModeRoundingModeRTZ)
        return 0;
    switch (spirv_word(p->module, mode, 3)) {
    case 16: return IR_TYPES_FLOAT16;
    case 32: return IR_TYPES_FLOAT32;
    case 64: return IR_TYPES_DOUBLE;
    default: return 0;
    }
}

/* How an op's lowering stands to the modes. One that has no row may round. */
enum {
    EXACT = 1,
    IN_FLOATS,  /* it is other arithmetic on the same type, to which the driver applies the modes */
    MOVES_BITS, /* no mode applies */
};

/* clang-format off */
static const uint8_t lowerings[IR_OP_COUNT] = {
    [IR_neg] = EXACT, [IR_abs] = EXACT, [IR_sign] = EXACT, [IR_min] = EXACT, [IR_max] = EXACT,
    [IR_floor] = EXACT, [IR_ceil] = EXACT, [IR_trunc] = EXACT, [IR_round_even] = EXACT,
    [IR_csel] = EXACT, [IR_frexp_sig] = EXACT, [IR_unpack_half_2x16] = EXACT,

    [IR_sub] = IN_FLOATS, [IR_div] = IN_FLOATS, [IR_mod] = IN_FLOATS, [IR_sat] = IN_FLOATS,
    [IR_sqrt] = IN_FLOATS, [IR_rsq] = IN_FLOATS, [IR_lrp] = IN_FLOATS, [IR_dot] = IN_FLOATS,
    [IR_exp] = IN_FLOATS, [IR_log] = IN_FLOATS, [IR_pow] = IN_FLOATS, [IR_fma] = IN_FLOATS,
    [IR_sin] = IN_FLOATS, [IR_cos] = IN_FLOATS, [IR_atan] = IN_FLOATS, [IR_atan2] = IN_FLOATS,

    [IR_bitcast] = MOVES_BITS, [IR_vector] = MOVES_BITS,
    [IR_pack_double_2x32] = MOVES_BITS, [IR_unpack_double_2x32] = MOVES_BITS,
};
/* clang-format on */

static bool may_round(const ir_value *expression)
{
    if (expression->op != IR_convert)
        return lowerings[expression->op] != EXACT;
    return ir_bit_width(expression->src[0]->type->base) >= ir_bit_width(expression->type->base);
}

void gll_patch_note_floats(patch_float_use *use, const ir_value *expression, bool is_wide)
{
    ir_op op = expression->op;
    if (lowerings[op] == MOVES_BITS || (lowerings[op] == IN_FLOATS && !is_wide))
        return;
    ir_type_set result = expression->type->contains & IR_TYPES_FLOAT;
    use->computed |= result | (expression->src[0]->type->contains & IR_TYPES_FLOAT);
    if (op == IR_pack_half_2x16 || op == IR_unpack_half_2x16)
        use->packed = IR_TYPES_FLOAT16;
    if (may_round(expression))
        use->rounded |= op == IR_pack_half_2x16 ? IR_TYPES_FLOAT16 : result;
}

static _Noreturn void refuse_mode(patcher *p, const char *mode, ir_type_set types, const char *why)
{
    spirv_unsupported(p->module, "the execution mode %s %u cannot be kept: %s", mode,
                      ir_bit_width((ir_base)util_lowest_bit(types)), why);
}

ir_type_set gll_patch_check_float_modes(patcher *p, uint32_t function, uint32_t result,
                                        patch_float_use use)
{
    static const char only_nearest[] = "the lowered operation rounds to nearest even";
    patch_float_modes modes = p->items[function].modes;
    const spirv_decoration *rounding =
        spirv_find_decoration(p->module, result, SpvDecorationFPRoundingMode);
    if (rounding && rounding->value > SpvFPRoundingModeRTN)
        spirv_invalid(p->module, "there is no rounding mode %u", rounding->value);
    if (rounding && rounding->value != SpvFPRoundingModeRTE && use.rounded)
        spirv_unsupported(p->module, "the decoration FPRoundingMode %s cannot be kept: %s",
                          gll_spirv_find_name(gll_spirv_rounding_names, rounding->value),
                          only_nearest);
    if (!rounding && modes.truncated & use.rounded)
        refuse_mode(p, "RoundingModeRTZ", modes.truncated & use.rounded, only_nearest);
    if (modes.flushed & use.packed)
        refuse_mode(p, "DenormFlushToZero", use.packed, "the lowered packing keeps subnormals");
    ir_type_set flushed = modes.flushed & use.computed;
    if (flushed & modes.unflushed)
        refuse_mode(p, "DenormFlushToZero", flushed & modes.unflushed,
                    "an entry point without it runs the same code; choose one with --entry");
    return flushed;
}

ir_value *gll_patch_flush(ir_builder *b, ir_value *x)
{
    lower_format format = lower_format_of(x->type->base);
    word_pair bits = gll_pair_from_number(b, x);
    ir_value *sign = ir_and_imm(b, pair_top(bits), format.sign_bit);
    word_pair zero = bits.high ? pair_of(ir_uint(b, 0), sign) : pair_narrow(sign);
    ir_value *is_tiny = ir_equal_imm(b, ir_and_imm(b, pair_top(bits), format.exponent_mask), 0);
    return gll_pair_to_number(b, pair_select(b, is_tiny, zero, bits), x->type->base);
}

/* The low word becomes a sticky bit, and an exponent far outside a half's range comes closer. */
ir_value *gll_patch_shorten_for_half(ir_builder *b, ir_value *x)
{
    enum { FAR_EXPONENT = 64 };
    lower_format format = lower_format_of(IR_DOUBLE);
    ir_value *word = pair_sticky_word(b, gll_pair_from_number(b, x));
    ir_value *magnitude = ir_and_imm(b, word, format.sign_bit - 1);
    ir_value *near =
        ir_min_imm(b, ir_max_imm(b, magnitude, lower_power_word(format, -FAR_EXPONENT)),
                   lower_power_word(format, FAR_EXPONENT));
    ir_value *is_regular = ir_logic_and(b, ir_nequal_imm(b, magnitude, 0),
                                        ir_less_imm(b, magnitude, format.exponent_mask));
    word = ir_select(b, is_regular, ir_or(b, near, ir_and_imm(b, word, format.sign_bit)), word);
    return lower_float_from_top(b, IR_DOUBLE, word);
}
