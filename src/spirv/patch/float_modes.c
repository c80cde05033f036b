/* The execution modes of SPV_KHR_float_controls and SPV_KHR_float_controls2.
 *
 * A driver applies them to float instructions, but most recipes work on a float's bits. These round
 * to nearest even and keep subnormals, zeros' signs, infinities and NaNs. So a recipe flushes by
 * itself where a mode asks for that, and is refused where it would have to round otherwise. A mode
 * for doubles goes with the type.
 */
#include "glsl/lower/common/floats.h"
#include "spirv/patch/patcher.h"

/* ---- In the preamble ---- */

/* The five modes that take a width are in the same order as their capabilities. */
static uint32_t control_bit(uint32_t number, uint32_t first)
{
    enum { CONTROL_COUNT = SpvExecutionModeRoundingModeRTZ - SpvExecutionModeDenormPreserve + 1 };
    return number - first < CONTROL_COUNT ? 1U << (number - first) : 0;
}

static uint32_t control_of_mode(const uint32_t *mode)
{
    return control_bit(mode[2], SpvExecutionModeDenormPreserve);
}

/* The types that a mode is about, if any. */
static ir_type_set types_of_mode(const patcher *p, const uint32_t *mode)
{
    if (control_of_mode(mode)) {
        switch (spirv_word(p->module, mode, 3)) {
        case 16: return IR_TYPES_FLOAT16;
        case 32: return IR_TYPES_FLOAT32;
        case 64: return IR_TYPES_DOUBLE;
        default: return 0;
        }
    }
    if (mode[2] != SPIRV_MODE_FP_FAST_MATH_DEFAULT)
        return 0;
    uint32_t type = spirv_word(p->module, mode, 3);
    return type < p->module->bound && p->items[type].numeric ? p->items[type].numeric->contains : 0;
}

void gll_patch_survey_mode(patcher *p, const uint32_t *mode)
{
    ir_type_set types = types_of_mode(p, mode);
    bool is_wide = types & p->wide_types;
    if (is_wide)
        p->dropped_controls |= control_of_mode(mode);
    else
        p->kept_controls |= control_of_mode(mode);
    p->items[mode[1]].has_fast_math_default |=
        mode[2] == SPIRV_MODE_FP_FAST_MATH_DEFAULT && !is_wide;

    bool flushes = mode[2] == SpvExecutionModeDenormFlushToZero;
    if (!flushes && mode[2] != SpvExecutionModeRoundingModeRTZ)
        return;
    if (!p->float_modes)
        p->float_modes = UTIL_NEW_ARRAY(p->arena, patch_float_modes, p->module->bound);
    if (flushes)
        p->float_modes[mode[1]].flushed |= types;
    else
        p->float_modes[mode[1]].truncated |= types;
}

bool gll_patch_drops_float_control(const patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (spirv_is_mode(op))
        return types_of_mode(p, instruction) & p->wide_types;
    if (op == SpvOpCapability && p->dropped_controls)
        return control_bit(instruction[1], SpvCapabilityDenormPreserve) & ~p->kept_controls;
    return op == SpvOpExtension && p->dropped_controls && !p->kept_controls &&
           !strcmp(gll_spirv_string(p->module, instruction, 1), "SPV_KHR_float_controls");
}

/* While an entry point has any FPFastMathDefault, the types that have none are exact. Without one
 * they would get the API's default, which is fast. */
void gll_patch_replace_mode(patcher *p, patch_words *to, const uint32_t *mode)
{
    patch_item *entry = &p->items[mode[1]];
    if (mode[2] != SPIRV_MODE_FP_FAST_MATH_DEFAULT || entry->has_fast_math_default)
        return;
    entry->has_fast_math_default = true;
    uint32_t type = gll_patch_type(p, ir_scalar_type(IR_FLOAT));
    gll_patch_put(p, to, SpvOpExecutionModeId,
                  PATCH_LIST(mode[1], mode[2], type, gll_patch_uint(p, SpvFPFastMathModeMaskNone)));
}

/* ---- In recipes ---- */

/* Their lowerings are other arithmetic on the same type, to which the driver applies the modes. */
static bool stays_in_floats(ir_op op)
{
    switch (op) {
    case IR_sub:
    case IR_div:
    case IR_mod:
    case IR_sat:
    case IR_sqrt:
    case IR_rsq:
    case IR_lrp:
    case IR_dot:
    case IR_exp:
    case IR_log:
    case IR_pow: return true;
    default: return false;
    }
}

static bool only_moves_bits(ir_op op)
{
    return op == IR_bitcast || op == IR_vector || op == IR_pack_double_2x32 ||
           op == IR_unpack_double_2x32;
}

static bool may_round(const ir_value *expression)
{
    switch (expression->op) {
    case IR_neg:
    case IR_abs:
    case IR_sign:
    case IR_min:
    case IR_max:
    case IR_csel:
    case IR_floor:
    case IR_ceil:
    case IR_trunc:
    case IR_round_even:
    case IR_frexp_sig:
    case IR_unpack_half_2x16: return false;
    case IR_convert:
        return ir_bit_width(expression->src[0]->type->base) >= ir_bit_width(expression->type->base);
    default: return true;
    }
}

void gll_patch_note_floats(patch_float_use *use, const ir_value *expression, bool is_wide)
{
    ir_op op = expression->op;
    if (only_moves_bits(op) || (stays_in_floats(op) && !is_wide))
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

ir_type_set gll_patch_check_float_modes(patcher *p, uint32_t result, patch_float_use use)
{
    static const char *const rounding_names[] = {"RTE", "RTZ", "RTP", "RTN"};
    static const char only_nearest[] = "the lowered operation rounds to nearest even";
    patch_float_modes modes = p->float_modes ? p->float_modes[p->function] : (patch_float_modes){0};
    const spirv_decoration *rounding =
        spirv_find_decoration(p->module, result, SpvDecorationFPRoundingMode);
    if (rounding && rounding->value >= UTIL_COUNT(rounding_names))
        spirv_invalid(p->module, "there is no rounding mode %u", rounding->value);
    if (rounding && rounding->value != SpvFPRoundingModeRTE && use.rounded)
        spirv_unsupported(p->module, "the decoration FPRoundingMode %s cannot be kept: %s",
                          rounding_names[rounding->value], only_nearest);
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
