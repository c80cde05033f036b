/* Chooses the SPIR-V instructions for the tree's operations. */
#include "spirv/write/export.h"

/* An opcode, or this and a number in GLSL.std.450. */
enum { EXTENDED = 1 << 15 };

/* The ops that no plain row of operation.h stands for. */
static const struct {
    ir_op op;
    ir_type_set types;
    uint16_t opcode;
} others[] = {
    {IR_abs, IR_TYPES_UNSIGNED, SpvOpCopyObject},
    {IR_csel, IR_TYPES_ALL, SpvOpSelect},
    {IR_logic_xor, IR_TYPES_BOOL, SpvOpLogicalNotEqual},
    {IR_bitfield_extract, IR_TYPES_SIGNED, SpvOpBitFieldSExtract},
    {IR_bitfield_extract, IR_TYPES_UNSIGNED, SpvOpBitFieldUExtract},
    {IR_bitfield_insert, IR_TYPES_INTEGER, SpvOpBitFieldInsert},
    {IR_carry, IR_TYPES_UNSIGNED, SpvOpIAddCarry},
    {IR_borrow, IR_TYPES_UNSIGNED, SpvOpISubBorrow},
    {IR_imul_high, IR_TYPES_SIGNED, SpvOpSMulExtended},
    {IR_imul_high, IR_TYPES_UNSIGNED, SpvOpUMulExtended},
    {IR_ldexp, IR_TYPES_FLOAT, EXTENDED | GLSLstd450Ldexp},
    {IR_frexp_sig, IR_TYPES_FLOAT, EXTENDED | GLSLstd450FrexpStruct},
    {IR_frexp_exp, IR_TYPES_FLOAT, EXTENDED | GLSLstd450FrexpStruct},
    {IR_bitcast, IR_TYPES_NUMBER, SpvOpBitcast},
    {IR_pack_int_2x32, IR_TYPES_INT32, SpvOpBitcast},
    {IR_pack_uint_2x32, IR_TYPES_INT32, SpvOpBitcast},
    {IR_unpack_int_2x32, IR_TYPES_INT64, SpvOpBitcast},
    {IR_unpack_uint_2x32, IR_TYPES_INT64, SpvOpBitcast},
    {IR_vector, IR_TYPES_ALL, SpvOpCompositeConstruct},
    {IR_vector_extract, IR_TYPES_ALL, SpvOpVectorExtractDynamic},
    {IR_vector_insert, IR_TYPES_ALL, SpvOpVectorInsertDynamic},
};

static void choose(spirv_exporter *to, ir_op op, ir_type_set types, uint32_t opcode)
{
    for (; types; types &= types - 1)
        to->opcodes[op][util_lowest_bit(types)] = (uint16_t)opcode;
}

/* A row that is read as one op, with no more ado, is also how that op is written. */
static void reverse_row(spirv_exporter *to, const spirv_operation *row, uint32_t opcode)
{
    if (row && !row->expand && !(row->flags & (SPIRV_SWAP | SPIRV_NEGATE | SPIRV_VARIANT)))
        choose(to, row->ops[0], row->types, opcode);
}

void gll_export_choose_opcodes(spirv_exporter *to)
{
    for (SpvOp op = SpvOpNop; op <= SpvOpFwidthCoarse; op++)
        reverse_row(to, gll_spirv_core_operation(op), op);
    for (uint32_t number = 0; number < GLSLstd450Count; number++)
        reverse_row(to, gll_spirv_extended_operation(SPIRV_SET_GLSL, number), EXTENDED | number);
    for (size_t i = 0; i < UTIL_COUNT(others); i++)
        choose(to, others[i].op, others[i].types, others[i].opcode);
}

static uint32_t opcode_of(const spirv_exporter *to, ir_op op, ir_base base)
{
    if (!to->opcodes[op][base])
        gll_fail(to->out->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
                 "a recipe has '%s' on %s, which cannot be exported", gll_ir_ops[op].name,
                 ir_scalar_type(base)->name);
    return to->opcodes[op][base];
}

/* A recipe's float arithmetic is exact only as it is written. With SPV_KHR_float_controls2 that is
 * said of every instruction on floats, and NoContraction may be illegal. */
static uint32_t keep_exact(spirv_exporter *to, const ir_value *expression, uint32_t id)
{
    ir_type_set types = expression->type->contains | expression->src[0]->type->contains;
    if (to->out->has_float_controls_2 && types & IR_TYPES_FLOAT)
        EMIT(&to->out->annotations, SpvOpDecorate, id, SpvDecorationFPFastMathMode,
             SpvFPFastMathModeMaskNone);
    return id;
}

static uint32_t emit(spirv_exporter *to, uint32_t opcode, const ir_type *type, uint32_t count,
                     const uint32_t *operands)
{
    uint32_t type_id = gll_emit_type(to->out, type);
    if (opcode & EXTENDED) {
        to->out->glsl_set = to->out->glsl_set ? to->out->glsl_set : gll_emit_new_id(to->out);
        uint32_t id =
            EMIT_VALUE(to->out, SpvOpExtInst, type_id, to->out->glsl_set, opcode - EXTENDED);
        gll_emit_more(&to->out->code, count, operands);
        return id;
    }
    uint32_t id = gll_emit_value(to->out, (SpvOp)opcode, type_id, count, operands);
    if (!to->out->has_float_controls_2 && ir_is_float(type->base) && opcode >= SpvOpFNegate &&
        opcode <= SpvOpDot)
        gll_emit_decoration(to->out, id, SPIRV_WHOLE, SpvDecorationNoContraction);
    return id;
}

static uint32_t splat(spirv_exporter *to, const ir_type *type, uint64_t bits)
{
    return gll_emit_constant(to->out, type, (const uint64_t[]){bits, bits, bits, bits});
}

static uint32_t one(spirv_exporter *to, const ir_type *type)
{
    return splat(to, type,
                 ir_is_float(type->base) ? util_float_round(1, ir_bit_width(type->base)) : 1);
}

/* The tree lets a scalar stand for every component, and SPIR-V does not. */
static void repeat_scalars(spirv_exporter *to, const ir_value *expression, unsigned count,
                           unsigned rows, uint32_t *operands)
{
    for (unsigned i = 0; i < count; i++) {
        const ir_value *operand = expression->src[i];
        if (operand->type->rows == rows)
            continue;
        const ir_type *type = ir_vector_type(operand->type->base, rows);
        const uint32_t copies[] = {operands[i], operands[i], operands[i], operands[i]};
        operands[i] = ir_is_constant(operand)
                          ? splat(to, type, operand->bits[0])
                          : emit(to, SpvOpCompositeConstruct, type, rows, copies);
    }
}

static uint32_t export_conversion(spirv_exporter *to, const ir_type *from, const ir_type *type,
                                  uint32_t x)
{
    if (type->base == IR_BOOL)
        return emit(to, opcode_of(to, IR_nequal, from->base), type,
                    EMIT_LIST(x, splat(to, from, 0)));
    if (from->base == IR_BOOL) {
        uint32_t zero = splat(to, type, 0);
        return emit(to, SpvOpSelect, type, EMIT_LIST(x, one(to, type), zero));
    }
    if (ir_is_float(from->base))
        return emit(to,
                    ir_is_float(type->base)    ? SpvOpFConvert
                    : ir_is_signed(type->base) ? SpvOpConvertFToS
                                               : SpvOpConvertFToU,
                    type, 1, &x);
    bool is_signed = ir_is_signed(from->base);
    if (ir_is_float(type->base))
        return emit(to, is_signed ? SpvOpConvertSToF : SpvOpConvertUToF, type, 1, &x);

    const ir_type *resized =
        ir_with_base(type, ir_integer_base(ir_bit_width(type->base), is_signed));
    if (resized != from)
        x = emit(to, is_signed ? SpvOpSConvert : SpvOpUConvert, resized, 1, &x);
    return resized == type ? x : emit(to, SpvOpBitcast, type, 1, &x);
}

/* SPIR-V gives both halves of these in a struct. */
static uint32_t export_half_of_pair(spirv_exporter *to, const ir_value *expression,
                                    const uint32_t *operands)
{
    const ir_type *first = expression->src[0]->type;
    first = ir_vector_type(first->base, expression->type->rows);
    const ir_type *second = ir_is_float(first->base) ? ir_with_base(first, IR_INT) : first;
    uint32_t pair = emit(to, opcode_of(to, expression->op, first->base),
                         gll_spirv_pair_type(to->b, first, second), expression->count, operands);
    return emit(to, SpvOpCompositeExtract, expression->type,
                EMIT_LIST(keep_exact(to, expression, pair), expression->op != IR_frexp_sig));
}

/* SPIR-V's offset and count are scalars, so a vector is done component by component. */
static uint32_t export_field(spirv_exporter *to, const ir_value *expression,
                             const uint32_t *operands)
{
    const ir_type *type = expression->type;
    uint32_t components[4];
    for (uint32_t row = 0; row < type->rows; row++) {
        uint32_t scalars[IR_MAX_OPERANDS];
        for (unsigned i = 0; i < expression->count; i++) {
            const ir_type *operand = expression->src[i]->type;
            scalars[i] = operand->rows == 1
                             ? operands[i]
                             : emit(to, SpvOpCompositeExtract, ir_scalar_type(operand->base),
                                    EMIT_LIST(operands[i], row));
        }
        components[row] = emit(to, opcode_of(to, expression->op, type->base),
                               ir_scalar_type(type->base), expression->count, scalars);
    }
    return type->rows == 1 ? components[0]
                           : emit(to, SpvOpCompositeConstruct, type, type->rows, components);
}

static uint32_t export_reduction(spirv_exporter *to, const ir_value *expression, uint32_t *operands)
{
    bool is_all = expression->op == IR_all_equal;
    unsigned rows = UTIL_MAX(expression->src[0]->type->rows, expression->src[1]->type->rows);
    repeat_scalars(to, expression, 2, rows, operands);
    uint32_t opcode =
        opcode_of(to, is_all ? IR_equal : IR_nequal, gll_ir_operation_base(expression));
    uint32_t each =
        keep_exact(to, expression, emit(to, opcode, ir_vector_type(IR_BOOL, rows), 2, operands));
    return rows == 1 ? each : emit(to, is_all ? SpvOpAll : SpvOpAny, expression->type, 1, &each);
}

/* 31 - findMSB(x), by way of the complement, as the plan may have removed subtraction. */
static uint32_t export_leading_zeros(spirv_exporter *to, const ir_type *type, uint32_t x)
{
    uint32_t highest = emit(to, opcode_of(to, IR_find_msb, IR_UINT), type, 1, &x);
    uint32_t complement = emit(to, SpvOpNot, type, 1, &highest);
    return emit(to, SpvOpIAdd, type, EMIT_LIST(complement, splat(to, type, 32)));
}

uint32_t gll_export_operation(spirv_exporter *to, const ir_value *expression, uint32_t *operands)
{
    ir_op op = expression->op;
    const ir_type *type = expression->type;
    if (op == IR_bitfield_extract || op == IR_bitfield_insert)
        return export_field(to, expression, operands);
    if (!(gll_ir_ops[op].flags & IR_OP_WHOLE))
        repeat_scalars(to, expression, expression->count, type->rows, operands);

    uint32_t id;
    switch (op) {
    case IR_all_equal:
    case IR_any_nequal: return export_reduction(to, expression, operands);
    case IR_carry:
    case IR_borrow:
    case IR_imul_high:
    case IR_frexp_sig:
    case IR_frexp_exp: return export_half_of_pair(to, expression, operands);
    case IR_clz: return export_leading_zeros(to, type, operands[0]);
    case IR_convert: id = export_conversion(to, expression->src[0]->type, type, operands[0]); break;
    case IR_rcp: id = emit(to, SpvOpFDiv, type, EMIT_LIST(one(to, type), operands[0])); break;
    default:
        id = emit(to, opcode_of(to, op, gll_ir_operation_base(expression)), type, expression->count,
                  operands);
    }
    return keep_exact(to, expression, id);
}
