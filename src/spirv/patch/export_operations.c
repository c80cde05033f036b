/* Chooses the SPIR-V instructions for the tree's operations. */
#include "spirv/patch/patcher.h"

/* An opcode, or this and a number in GLSL.std.450. */
enum { EXTENDED = 1 << 15 };
#define GLSL(name) (EXTENDED | GLSLstd450##name)

typedef struct opcodes {
    uint16_t on_floats;
    uint16_t on_signed;
    uint16_t on_unsigned;
    uint16_t on_bools;
} opcodes;

#define FLOATS(opcode)                                                                             \
    {                                                                                              \
        opcode, 0, 0, 0                                                                            \
    }
#define INTEGERS(opcode)                                                                           \
    {                                                                                              \
        0, opcode, opcode, 0                                                                       \
    }
#define BOOLS(opcode)                                                                              \
    {                                                                                              \
        0, 0, 0, opcode                                                                            \
    }
#define ANY(opcode)                                                                                \
    {                                                                                              \
        opcode, opcode, opcode, opcode                                                             \
    }

static const opcodes instructions[IR_OP_COUNT] = {
    [IR_neg] = {SpvOpFNegate, SpvOpSNegate, SpvOpSNegate, 0},
    [IR_abs] = {GLSL(FAbs), GLSL(SAbs), SpvOpCopyObject, 0},
    [IR_sign] = {GLSL(FSign), GLSL(SSign), 0, 0},
    [IR_add] = {SpvOpFAdd, SpvOpIAdd, SpvOpIAdd, 0},
    [IR_sub] = {SpvOpFSub, SpvOpISub, SpvOpISub, 0},
    [IR_mul] = {SpvOpFMul, SpvOpIMul, SpvOpIMul, 0},
    [IR_div] = {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv, 0},
    [IR_mod] = {SpvOpFMod, SpvOpSRem, SpvOpUMod, 0},
    [IR_min] = {GLSL(FMin), GLSL(SMin), GLSL(UMin), 0},
    [IR_max] = {GLSL(FMax), GLSL(SMax), GLSL(UMax), 0},
    [IR_less] = {SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan, 0},
    [IR_gequal] = {SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual, SpvOpUGreaterThanEqual, 0},
    [IR_equal] = {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual},
    [IR_nequal] = {SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual},
    [IR_csel] = ANY(SpvOpSelect),
    [IR_logic_not] = BOOLS(SpvOpLogicalNot),
    [IR_logic_and] = BOOLS(SpvOpLogicalAnd),
    [IR_logic_or] = BOOLS(SpvOpLogicalOr),
    [IR_logic_xor] = BOOLS(SpvOpLogicalNotEqual),
    [IR_bit_not] = INTEGERS(SpvOpNot),
    [IR_bit_and] = INTEGERS(SpvOpBitwiseAnd),
    [IR_bit_or] = INTEGERS(SpvOpBitwiseOr),
    [IR_bit_xor] = INTEGERS(SpvOpBitwiseXor),
    [IR_shl] = INTEGERS(SpvOpShiftLeftLogical),
    [IR_shr] = {0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical, 0},
    [IR_bit_count] = INTEGERS(SpvOpBitCount),
    [IR_find_lsb] = INTEGERS(GLSL(FindILsb)),
    [IR_find_msb] = {0, GLSL(FindSMsb), GLSL(FindUMsb), 0},
    [IR_bitfield_reverse] = INTEGERS(SpvOpBitReverse),
    [IR_bitfield_extract] = {0, SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, 0},
    [IR_bitfield_insert] = INTEGERS(SpvOpBitFieldInsert),
    [IR_carry] = INTEGERS(SpvOpIAddCarry),
    [IR_borrow] = INTEGERS(SpvOpISubBorrow),
    [IR_imul_high] = {0, SpvOpSMulExtended, SpvOpUMulExtended, 0},
    [IR_floor] = FLOATS(GLSL(Floor)),
    [IR_ceil] = FLOATS(GLSL(Ceil)),
    [IR_trunc] = FLOATS(GLSL(Trunc)),
    [IR_round_even] = FLOATS(GLSL(RoundEven)),
    [IR_fract] = FLOATS(GLSL(Fract)),
    [IR_fma] = FLOATS(GLSL(Fma)),
    [IR_ldexp] = FLOATS(GLSL(Ldexp)),
    [IR_frexp_sig] = FLOATS(GLSL(FrexpStruct)),
    [IR_frexp_exp] = FLOATS(GLSL(FrexpStruct)),
    [IR_sqrt] = FLOATS(GLSL(Sqrt)),
    [IR_rsq] = FLOATS(GLSL(InverseSqrt)),
    [IR_lrp] = FLOATS(GLSL(FMix)),
    [IR_dot] = FLOATS(SpvOpDot),
    [IR_exp] = FLOATS(GLSL(Exp)),
    [IR_log] = FLOATS(GLSL(Log)),
    [IR_exp2] = FLOATS(GLSL(Exp2)),
    [IR_log2] = FLOATS(GLSL(Log2)),
    [IR_pow] = FLOATS(GLSL(Pow)),
    [IR_bitcast] = ANY(SpvOpBitcast),
    [IR_pack_half_2x16] = FLOATS(GLSL(PackHalf2x16)),
    [IR_unpack_half_2x16] = INTEGERS(GLSL(UnpackHalf2x16)),
    [IR_pack_double_2x32] = INTEGERS(GLSL(PackDouble2x32)),
    [IR_unpack_double_2x32] = FLOATS(GLSL(UnpackDouble2x32)),
    [IR_pack_int_2x32] = INTEGERS(SpvOpBitcast),
    [IR_pack_uint_2x32] = INTEGERS(SpvOpBitcast),
    [IR_unpack_int_2x32] = INTEGERS(SpvOpBitcast),
    [IR_unpack_uint_2x32] = INTEGERS(SpvOpBitcast),
    [IR_vector] = ANY(SpvOpCompositeConstruct),
    [IR_vector_extract] = ANY(SpvOpVectorExtractDynamic),
    [IR_vector_insert] = ANY(SpvOpVectorInsertDynamic),
};

static uint32_t opcode_of(patcher *p, ir_op op, ir_base base)
{
    const opcodes *row = &instructions[op];
    uint32_t opcode = base == IR_BOOL      ? row->on_bools
                      : ir_is_float(base)  ? row->on_floats
                      : ir_is_signed(base) ? row->on_signed
                                           : row->on_unsigned;
    if (!opcode)
        gll_fail(p->module->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
                 "a recipe has '%s' on %s, which cannot be exported", gll_ir_ops[op].name,
                 ir_scalar_type(base)->name);
    return opcode;
}

/* A recipe's float arithmetic is exact only as it is written. With SPV_KHR_float_controls2 that is
 * said of every instruction on floats, and NoContraction may be illegal. */
static uint32_t keep_exact(patcher *p, const ir_value *expression, uint32_t id)
{
    ir_type_set types = expression->type->contains | expression->src[0]->type->contains;
    if (p->has_float_controls_2 && types & IR_TYPES_FLOAT)
        gll_patch_put(p, &p->annotations, SpvOpDecorate,
                      PATCH_LIST(id, SpvDecorationFPFastMathMode, SpvFPFastMathModeMaskNone));
    return id;
}

static uint32_t emit(patcher *p, uint32_t opcode, const ir_type *type, uint32_t count,
                     const uint32_t *operands)
{
    uint32_t type_id = gll_patch_type(p, type);
    if (opcode & EXTENDED) {
        p->glsl_set = p->glsl_set ? p->glsl_set : gll_patch_new_id(p);
        uint32_t id =
            gll_patch_value(p, SpvOpExtInst, type_id, PATCH_LIST(p->glsl_set, opcode - EXTENDED));
        gll_patch_extend(p, &p->code, p->newest_value, count, operands);
        return id;
    }
    uint32_t id = gll_patch_value(p, (SpvOp)opcode, type_id, count, operands);
    if (!p->has_float_controls_2 && ir_is_float(type->base) && opcode >= SpvOpFNegate &&
        opcode <= SpvOpDot)
        gll_patch_decorate(p, id, SPIRV_WHOLE, SpvDecorationNoContraction);
    return id;
}

static uint32_t splat(patcher *p, const ir_type *type, uint64_t bits)
{
    return gll_patch_constant(p, type, (const uint64_t[]){bits, bits, bits, bits});
}

static uint32_t one(patcher *p, const ir_type *type)
{
    return splat(p, type,
                 ir_is_float(type->base) ? util_float_round(1, ir_bit_width(type->base)) : 1);
}

/* The tree lets a scalar stand for every component, and SPIR-V does not. */
static void repeat_scalars(patcher *p, const ir_value *expression, unsigned count, unsigned rows,
                           uint32_t *operands)
{
    for (unsigned i = 0; i < count; i++) {
        const ir_value *operand = expression->src[i];
        if (operand->type->rows == rows)
            continue;
        const ir_type *type = ir_vector_type(operand->type->base, rows);
        const uint32_t copies[] = {operands[i], operands[i], operands[i], operands[i]};
        operands[i] = ir_is_constant(operand)
                          ? splat(p, type, operand->bits[0])
                          : emit(p, SpvOpCompositeConstruct, type, rows, copies);
    }
}

static uint32_t export_conversion(patcher *p, const ir_type *from, const ir_type *to, uint32_t x)
{
    if (to->base == IR_BOOL)
        return emit(p, opcode_of(p, IR_nequal, from->base), to, PATCH_LIST(x, splat(p, from, 0)));
    if (from->base == IR_BOOL) {
        uint32_t zero = splat(p, to, 0);
        return emit(p, SpvOpSelect, to, PATCH_LIST(x, one(p, to), zero));
    }
    if (ir_is_float(from->base))
        return emit(p,
                    ir_is_float(to->base)    ? SpvOpFConvert
                    : ir_is_signed(to->base) ? SpvOpConvertFToS
                                             : SpvOpConvertFToU,
                    to, 1, &x);
    bool is_signed = ir_is_signed(from->base);
    if (ir_is_float(to->base))
        return emit(p, is_signed ? SpvOpConvertSToF : SpvOpConvertUToF, to, 1, &x);

    const ir_type *resized = ir_with_base(to, ir_integer_base(ir_bit_width(to->base), is_signed));
    if (resized != from)
        x = emit(p, is_signed ? SpvOpSConvert : SpvOpUConvert, resized, 1, &x);
    return resized == to ? x : emit(p, SpvOpBitcast, to, 1, &x);
}

/* SPIR-V gives both halves of these in a struct. */
static uint32_t export_half_of_pair(patcher *p, const ir_value *expression,
                                    const uint32_t *operands)
{
    const ir_type *first = expression->src[0]->type;
    first = ir_vector_type(first->base, expression->type->rows);
    const ir_type *second = ir_is_float(first->base) ? ir_with_base(first, IR_INT) : first;
    uint32_t pair = emit(p, opcode_of(p, expression->op, first->base),
                         gll_spirv_pair_type(&p->b, first, second), expression->count, operands);
    return emit(p, SpvOpCompositeExtract, expression->type,
                PATCH_LIST(keep_exact(p, expression, pair), expression->op != IR_frexp_sig));
}

/* SPIR-V's offset and count are scalars, so a vector is done component by component. */
static uint32_t export_field(patcher *p, const ir_value *expression, const uint32_t *operands)
{
    const ir_type *type = expression->type;
    uint32_t components[4];
    for (uint32_t row = 0; row < type->rows; row++) {
        uint32_t scalars[IR_MAX_OPERANDS];
        for (unsigned i = 0; i < expression->count; i++) {
            const ir_type *operand = expression->src[i]->type;
            scalars[i] = operand->rows == 1
                             ? operands[i]
                             : emit(p, SpvOpCompositeExtract, ir_scalar_type(operand->base),
                                    PATCH_LIST(operands[i], row));
        }
        components[row] = emit(p, opcode_of(p, expression->op, type->base),
                               ir_scalar_type(type->base), expression->count, scalars);
    }
    return type->rows == 1 ? components[0]
                           : emit(p, SpvOpCompositeConstruct, type, type->rows, components);
}

static uint32_t export_reduction(patcher *p, const ir_value *expression, uint32_t *operands)
{
    bool is_all = expression->op == IR_all_equal;
    unsigned rows = UTIL_MAX(expression->src[0]->type->rows, expression->src[1]->type->rows);
    repeat_scalars(p, expression, 2, rows, operands);
    uint32_t opcode =
        opcode_of(p, is_all ? IR_equal : IR_nequal, gll_ir_operation_base(expression));
    uint32_t each =
        keep_exact(p, expression, emit(p, opcode, ir_vector_type(IR_BOOL, rows), 2, operands));
    return rows == 1 ? each : emit(p, is_all ? SpvOpAll : SpvOpAny, expression->type, 1, &each);
}

/* 31 - findMSB(x), by way of the complement, as the plan may have removed subtraction. */
static uint32_t export_leading_zeros(patcher *p, const ir_type *type, uint32_t x)
{
    uint32_t highest = emit(p, GLSL(FindUMsb), type, 1, &x);
    uint32_t complement = emit(p, SpvOpNot, type, 1, &highest);
    return emit(p, SpvOpIAdd, type, PATCH_LIST(complement, splat(p, type, 32)));
}

uint32_t gll_patch_export_operation(patcher *p, const ir_value *expression, uint32_t *operands)
{
    ir_op op = expression->op;
    const ir_type *type = expression->type;
    if (op == IR_bitfield_extract || op == IR_bitfield_insert)
        return export_field(p, expression, operands);
    if (!(gll_ir_ops[op].flags & IR_OP_WHOLE))
        repeat_scalars(p, expression, expression->count, type->rows, operands);

    uint32_t id;
    switch (op) {
    case IR_all_equal:
    case IR_any_nequal: return export_reduction(p, expression, operands);
    case IR_carry:
    case IR_borrow:
    case IR_imul_high:
    case IR_frexp_sig:
    case IR_frexp_exp: return export_half_of_pair(p, expression, operands);
    case IR_clz: return export_leading_zeros(p, type, operands[0]);
    case IR_convert: id = export_conversion(p, expression->src[0]->type, type, operands[0]); break;
    case IR_rcp: id = emit(p, SpvOpFDiv, type, PATCH_LIST(one(p, type), operands[0])); break;
    default:
        id = emit(p, opcode_of(p, op, gll_ir_operation_base(expression)), type, expression->count,
                  operands);
    }
    return keep_exact(p, expression, id);
}
