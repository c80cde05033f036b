/* Lowers packing floats into the fields of a uint, and unpacking them. All the fields are converted
 * at once, as a vector. No sequence has a subnormal result or a division. */
#include "glsl/lower/common/floats.h"
#include "glsl/lower/common/halves.h"

typedef enum encoding { HALF, SNORM, UNORM } encoding;

static const struct layout {
    encoding encoding;
    unsigned width; /* of a field */
} LAYOUTS[IR_OP_COUNT] = {
    [IR_pack_half_2x16] = {HALF, 16},   [IR_unpack_half_2x16] = {HALF, 16},
    [IR_pack_snorm_2x16] = {SNORM, 16}, [IR_unpack_snorm_2x16] = {SNORM, 16},
    [IR_pack_unorm_2x16] = {UNORM, 16}, [IR_unpack_unorm_2x16] = {UNORM, 16},
    [IR_pack_snorm_4x8] = {SNORM, 8},   [IR_unpack_snorm_4x8] = {SNORM, 8},
    [IR_pack_unorm_4x8] = {UNORM, 8},   [IR_unpack_unorm_4x8] = {UNORM, 8},
};

/* The field that stands for 1.0. */
static int64_t largest_field(struct layout layout)
{
    return (int64_t)util_low_mask(layout.width - (layout.encoding == SNORM));
}

/* ---- Packing ---- */

static ir_value *encode_normalized(ir_builder *b, struct layout layout, ir_value *x)
{
    ir_value *clamped =
        ir_named("clamped", lower_clamp(b, x, layout.encoding == SNORM ? -1 : 0, 1));
    ir_value *scaled = ir_precise("scaled", ir_mul_imm(b, clamped, largest_field(layout)));
    ir_value *fields = ir_as_unsigned(b, ir_convert(b, ir_op1(b, IR_round_even, scaled), IR_INT));

    /* The mask cuts a sign short, and keeps what a NaN gives out of the other fields. */
    return ir_and_imm(b, fields, (int64_t)util_low_mask(layout.width));
}

static ir_value *pack(ir_builder *b, struct layout layout, ir_value *x)
{
    ir_value *fields =
        ir_named("fields", layout.encoding == HALF ? gll_half_encode(b, x, ir_uint(b, HALF_NAN))
                                                   : encode_normalized(b, layout, x));
    ir_value *word = ir_component(b, fields, 0);
    for (unsigned i = 1; i < x->type->rows; i++)
        word = ir_or(b, word, ir_shl_imm(b, ir_component(b, fields, i), i * layout.width));
    return word;
}

/* ---- Unpacking ---- */

/* A uint for each field, with the field at its top. */
static ir_value *raise_fields(ir_builder *b, struct layout layout, ir_value *word)
{
    unsigned count = 32 / layout.width;
    uint64_t above[4];
    for (unsigned i = 0; i < count; i++)
        above[i] = 32 - (i + 1) * layout.width;
    ir_value *shifts = gll_ir_constant(b, ir_vector_type(IR_UINT, count), above);
    return ir_named("raised", ir_shl(b, ir_broadcast(b, word, count), shifts));
}

/* Dividing by 2^n - 1 is multiplying by 2^-n and by the rest of the reciprocal. For every field the
 * sum rounds as the quotient does, fused or not; a driver's own division need not. A driver that
 * reassociates would factor the sum, so `portable` gives the second product a factor of its own. */
static ir_value *decode_normalized(ir_builder *b, struct layout layout, ir_value *raised,
                                   bool portable)
{
    bool is_signed = layout.encoding == SNORM;
    ir_value *lowered =
        ir_shr_imm(b, is_signed ? ir_as_signed(b, raised) : raised, 32 - layout.width);
    ir_value *fields = ir_named("fields", ir_as_signed(b, lowered));
    ir_value *units = ir_named("units", ir_convert(b, fields, IR_FLOAT));
    ir_value *factor = portable ? ir_convert(b, ir_shl_imm(b, fields, 1), IR_FLOAT) : units;

    double largest = (double)largest_field(layout);
    double remainder = (portable ? 0.5 : 1) / (largest * (largest + 1));
    ir_value *most = ir_mul(b, units, ir_real(b, IR_FLOAT, 1 / (largest + 1)));
    ir_value *rest = ir_mul(b, factor, ir_real(b, IR_FLOAT, remainder));
    ir_value *quotient = ir_precise("quotient", ir_add(b, most, rest));
    return is_signed ? ir_max_imm(b, quotient, -1) : quotient;
}

static ir_value *pack_or_unpack(ir_builder *b, ir_value *expr, bool portable)
{
    struct layout layout = LAYOUTS[expr->op];
    if (expr->type->base == IR_UINT)
        return pack(b, layout, expr->src[0]);
    ir_value *raised = raise_fields(b, layout, expr->src[0]);
    return layout.encoding == HALF ? gll_half_decode(b, raised)
                                   : decode_normalized(b, layout, raised, portable);
}

static ir_value *lower_packing(ir_builder *b, ir_value *expr)
{
    return pack_or_unpack(b, expr, false);
}

static ir_value *lower_packing_portably(ir_builder *b, ir_value *expr)
{
    return pack_or_unpack(b, expr, true);
}

const lower_pass gll_pass_pack = {
    .name = "pack",
    .summary = "[un]pack{Half,Snorm,Unorm}*",
    .accuracy = GLL_EXACT,
    .removes =
        LOWER_OPS({IR_pack_half_2x16, IR_TYPES_FLOAT32}, {IR_unpack_half_2x16, IR_TYPES_INT32},
                  {IR_pack_snorm_2x16, IR_TYPES_FLOAT32}, {IR_unpack_snorm_2x16, IR_TYPES_INT32},
                  {IR_pack_unorm_2x16, IR_TYPES_FLOAT32}, {IR_unpack_unorm_2x16, IR_TYPES_INT32},
                  {IR_pack_snorm_4x8, IR_TYPES_FLOAT32}, {IR_unpack_snorm_4x8, IR_TYPES_INT32},
                  {IR_pack_unorm_4x8, IR_TYPES_FLOAT32}, {IR_unpack_unorm_4x8, IR_TYPES_INT32}),
    .lower = lower_packing,
    .portable = lower_packing_portably,
};

/* Proof.
 * ; Each proof is for one field i, and the component that goes with it.
 * (define-fun unsigned-field ((word Whole) (index Whole) (count Whole)) Whole
 *   (low-bits (bvlshr word (bvmul index count)) count))
 * (define-fun signed-field ((word Whole) (index Whole) (count Whole)) Whole
 *   (let ((x (unsigned-field word index count))) (bvsub x (bvshl (bit x (bvsub count 1)) count))))
 * (define-fun half-in ((word Whole) (index Whole)) Float16
 *   ((_ to_fp 5 11) ((_ extract 15 0) (unsigned-field word index 16))))
 * (define-fun clamped ((x T) (lowest T)) T (ite (fp.lt x lowest) lowest (ite (fp.gt x 1.0) 1.0 x)))
 * (define-fun nearest ((x T)) Whole ((_ fp.to_sbv whole-width) RNE x))
 * (define-fun from-field ((field Whole) (largest-field Float32)) Float32
 *   (let ((x (fp.div RNE ((_ to_fp 8 24) RNE field) largest-field))) (ite (fp.lt x -1.0) -1.0 x)))
 *
 * (prove (uint packHalf2x16 vec2) :for float :each 2
 *        :satisfies (= (half-in result i) ((_ to_fp 5 11) RNE a)))
 * (prove (vec2 unpackHalf2x16 uint) :for float :each 2
 *        :equals ((_ to_fp 8 24) RNE (half-in a i)))
 * (prove (uint packUnorm2x16 vec2) :for float :each 2 :given (not (fp.isNaN a))
 *        :step (fp.mul RNE (clamped a 0.0) 65535.0)
 *        :satisfies (= (unsigned-field result i 16) (nearest step)))
 * (prove (vec2 unpackUnorm2x16 uint) :for float :each 2 :by cvc5
 *        :equals (from-field (unsigned-field a i 16) 65535.0))
 * (prove (uint packSnorm2x16 vec2) :for float :each 2 :given (not (fp.isNaN a))
 *        :step (fp.mul RNE (clamped a -1.0) 32767.0)
 *        :satisfies (= (signed-field result i 16) (nearest step)))
 * (prove (vec2 unpackSnorm2x16 uint) :for float :each 2 :by cvc5
 *        :equals (from-field (signed-field a i 16) 32767.0))
 * (prove (uint packUnorm4x8 vec4) :for float :each 4 :given (not (fp.isNaN a))
 *        :step (fp.mul RNE (clamped a 0.0) 255.0)
 *        :satisfies (= (unsigned-field result i 8) (nearest step)))
 * (prove (vec4 unpackUnorm4x8 uint) :for float :each 4 :by cvc5
 *        :equals (from-field (unsigned-field a i 8) 255.0))
 * (prove (uint packSnorm4x8 vec4) :for float :each 4 :given (not (fp.isNaN a))
 *        :step (fp.mul RNE (clamped a -1.0) 127.0)
 *        :satisfies (= (signed-field result i 8) (nearest step)))
 * (prove (vec4 unpackSnorm4x8 uint) :for float :each 4 :by cvc5
 *        :equals (from-field (signed-field a i 8) 127.0))
 */
