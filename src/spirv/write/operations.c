/* Chooses the SPIR-V instructions for the tree's operations. */
#include "spirv/write/exporter.h"

/* An opcode, or this and a number in GLSL.std.450. */
enum { EXTENDED = 1 << 15 };

/* The ops that no plain row of operation.h stands for. */
static const struct {
    ir_op op;
    ir_type_set types;
    uint16_t opcode;
} others[] = {
    {IR_abs, IR_TYPES_UNSIGNED, SpvOpCopyObject},
    {IR_sat, IR_TYPES_FLOAT, EXTENDED | GLSLstd450FClamp},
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
        EXPORT_REFUSE(to, "SPIR-V has nothing for '%s' on %s", gll_ir_ops[op].name,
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

static bool may_be_contracted(uint32_t opcode)
{
    return (opcode >= SpvOpFNegate && opcode <= SpvOpDot) || opcode == (EXTENDED | GLSLstd450Fma) ||
           opcode == (EXTENDED | GLSLstd450FMix);
}

/* The tree's min, max and sat pass over a NaN. Where nothing is precise, GLSL's need not. */
static uint32_t with_nans(uint32_t opcode)
{
    switch (opcode) {
    case EXTENDED | GLSLstd450FMin: return EXTENDED | GLSLstd450NMin;
    case EXTENDED | GLSLstd450FMax: return EXTENDED | GLSLstd450NMax;
    case EXTENDED | GLSLstd450FClamp: return EXTENDED | GLSLstd450NClamp;
    default: return opcode;
    }
}

uint32_t gll_export_extended(spirv_exporter *to, enum GLSLstd450 number, const ir_type *type,
                             uint32_t count, const uint32_t *operands)
{
    uint32_t type_id = gll_emit_type(to->out, type);
    to->out->glsl_set = to->out->glsl_set ? to->out->glsl_set : gll_emit_new_id(to->out);
    uint32_t id = EMIT_VALUE(to->out, SpvOpExtInst, type_id, to->out->glsl_set, number);
    gll_emit_more(&to->out->code, count, operands);
    return id;
}

static uint32_t emit(spirv_exporter *to, uint32_t opcode, const ir_type *type, uint32_t count,
                     const uint32_t *operands)
{
    bool is_exact = to->is_exact || to->is_precise;
    if (is_exact && to->target)
        opcode = with_nans(opcode);
    uint32_t id =
        opcode & EXTENDED
            ? gll_export_extended(to, (enum GLSLstd450)(opcode - EXTENDED), type, count, operands)
            : gll_emit_value(to->out, (SpvOp)opcode, gll_emit_type(to->out, type), count, operands);
    if (is_exact && !to->out->has_float_controls_2 && ir_is_float(type->base) &&
        may_be_contracted(opcode))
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

uint32_t gll_export_convert(spirv_exporter *to, uint32_t x, const ir_type *from,
                            const ir_type *type)
{
    if (type == from)
        return x;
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

uint32_t gll_export_extract(spirv_exporter *to, uint32_t id, const ir_type *whole, uint32_t index)
{
    const ir_type *part = ir_part_type(whole, index);
    bool is_wrapped = whole->base == IR_ARRAY && emit_is_wrapped(to->out, part);
    return emit(to, SpvOpCompositeExtract, part, 2 + is_wrapped, (const uint32_t[]){id, index, 0});
}

uint32_t gll_export_swizzle(spirv_exporter *to, uint32_t id, const ir_type *from, unsigned swizzle,
                            unsigned rows)
{
    const ir_type *type = ir_vector_type(from->base, rows);
    uint32_t operands[6] = {id, id, id, id};
    if (type == from && swizzle == ir_leading_swizzle(rows))
        return id;
    if (ir_is_scalar(from))
        return emit(to, SpvOpCompositeConstruct, type, rows, operands);
    if (rows == 1)
        return gll_export_extract(to, id, from, swizzle);
    for (unsigned i = 0; i < rows; i++)
        operands[2 + i] = swizzle >> 2 * i & 3;
    return emit(to, SpvOpVectorShuffle, type, 2 + rows, operands);
}

uint32_t gll_export_fit(spirv_exporter *to, uint32_t id, const ir_type *from, const ir_type *type)
{
    if (!ir_is_scalar_or_vector(from) || !ir_is_scalar_or_vector(type) ||
        (from->rows < type->rows && from->rows > 1))
        gll_ir_fail_type(to->out->job, to->at, "an operand or a result",
                         gll_ir_type_name(to->out->arena, type), from);
    unsigned swizzle = from->rows > 1 ? ir_leading_swizzle(type->rows) : 0;
    return gll_export_convert(to, gll_export_swizzle(to, id, from, swizzle, type->rows),
                              ir_with_base(type, from->base), type);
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

/* SPIR-V's offset and count are scalars, so vectors of them are done component by component. */
static uint32_t export_field(spirv_exporter *to, const ir_value *expression, uint32_t *operands)
{
    const ir_type *type = expression->type;
    unsigned offset = expression->count - 2U;
    if (ir_is_scalar(expression->src[offset]->type) &&
        ir_is_scalar(expression->src[offset + 1]->type)) {
        repeat_scalars(to, expression, offset, type->rows, operands);
        return emit(to, opcode_of(to, expression->op, type->base), type, expression->count,
                    operands);
    }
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

static uint32_t compare_wholes(spirv_exporter *to, const ir_value *expression, const ir_type *type,
                               const uint32_t *operands)
{
    bool is_all = expression->op == IR_all_equal;
    if (ir_is_scalar_or_vector(type)) {
        uint32_t opcode = opcode_of(to, is_all ? IR_equal : IR_nequal, type->base);
        uint32_t each =
            keep_exact(to, expression, emit(to, opcode, ir_with_base(type, IR_BOOL), 2, operands));
        return type->rows == 1 ? each
                               : emit(to, is_all ? SpvOpAll : SpvOpAny, expression->type, 1, &each);
    }
    uint32_t results[2] = {0};
    for (uint32_t i = 0; i < ir_part_count(type); i++) {
        uint32_t parts[2];
        for (unsigned side = 0; side < 2; side++)
            parts[side] = gll_export_extract(to, operands[side], type, i);
        results[i > 0] = compare_wholes(to, expression, ir_part_type(type, i), parts);
        if (i > 0)
            results[0] =
                emit(to, is_all ? SpvOpLogicalAnd : SpvOpLogicalOr, expression->type, 2, results);
    }
    return results[0];
}

/* 31 - findMSB(x), by way of the complement, as the plan may have removed subtraction. */
static uint32_t export_leading_zeros(spirv_exporter *to, const ir_type *type, uint32_t x)
{
    uint32_t highest = emit(to, opcode_of(to, IR_find_msb, IR_UINT), type, 1, &x);
    uint32_t complement = emit(to, SpvOpNot, type, 1, &highest);
    return emit(to, SpvOpIAdd, type, EMIT_LIST(complement, splat(to, type, 32)));
}

static uint32_t export_product(spirv_exporter *to, const ir_value *product,
                               const uint32_t *operands)
{
    SpvOp opcode = !ir_is_matrix(product->src[0]->type)   ? SpvOpVectorTimesMatrix
                   : !ir_is_matrix(product->src[1]->type) ? SpvOpMatrixTimesVector
                                                          : SpvOpMatrixTimesMatrix;
    return emit(to, opcode, product->type, 2, operands);
}

/* The same operation on each column. Only the types of the stand-ins for its operands are read. */
static uint32_t export_by_columns(spirv_exporter *to, const ir_value *expression,
                                  const uint32_t *operands)
{
    ir_value *column = gll_ir_copy_node(to->b, expression);
    column->type = gll_ir_element_type(expression->type);
    for (unsigned i = 0; i < expression->count; i++) {
        if (ir_is_matrix(expression->src[i]->type))
            column->src[i] = gll_ir_splat(to->b, gll_ir_element_type(expression->src[i]->type), 0);
    }
    uint32_t columns[4];
    for (uint32_t index = 0; index < expression->type->columns; index++) {
        uint32_t parts[IR_MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < expression->count; i++) {
            const ir_type *type = expression->src[i]->type;
            parts[i] =
                ir_is_matrix(type) ? gll_export_extract(to, operands[i], type, index) : operands[i];
        }
        columns[index] = gll_export_operation(to, column, parts);
    }
    return emit(to, SpvOpCompositeConstruct, expression->type, expression->type->columns, columns);
}

/* Vulkan has only those of 32-bit floats. */
static uint32_t export_derivative(spirv_exporter *to, const ir_value *expression, uint32_t x)
{
    const ir_type *type = expression->type, *single = ir_with_base(type, IR_FLOAT);
    export_require_derivatives(to, gll_ir_ops[expression->op].spelling);
    if (expression->op != IR_dfdx && expression->op != IR_dfdy)
        export_enable(to, SpvCapabilityDerivativeControl);
    x = gll_export_convert(to, x, type, single);
    return gll_export_convert(to, emit(to, opcode_of(to, expression->op, IR_FLOAT), single, 1, &x),
                              single, type);
}

static bool compares_with_itself(const ir_value *comparison)
{
    const ir_value *left = comparison->src[0], *right = comparison->src[1];
    return left->kind == IR_VAR_REF && right->kind == IR_VAR_REF && left->var == right->var;
}

/* Gives 0 where the table's opcode will do, with the operands as they are. */
static uint32_t export_special(spirv_exporter *to, const ir_value *expression, uint32_t *operands)
{
    const ir_type *type = expression->type, *first = expression->src[0]->type;
    switch (expression->op) {
    case IR_convert:
    case IR_to_mediump: return gll_export_convert(to, operands[0], first, type);
    case IR_clz: return export_leading_zeros(to, type, operands[0]);
    case IR_mat_mul: return export_product(to, expression, operands);
    case IR_rcp: return emit(to, SpvOpFDiv, type, EMIT_LIST(one(to, type), operands[0]));
    case IR_dot: return ir_is_scalar(first) ? emit(to, SpvOpFMul, type, 2, operands) : 0;
    case IR_vector_extract: return ir_is_scalar(first) ? operands[0] : 0;
    case IR_vector_insert: return ir_is_scalar(first) ? operands[1] : 0;
    case IR_sat:
        operands[1] = splat(to, type, 0);
        operands[2] = one(to, type);
        return emit(to, opcode_of(to, IR_sat, type->base), type, 3, operands);
    case IR_sign:
        if (!ir_base_in(type->base, IR_TYPES_UNSIGNED))
            return 0;
        return emit(to, EXTENDED | GLSLstd450UMin, type, EMIT_LIST(operands[0], one(to, type)));
    case IR_nequal: /* drivers fold x != x */
        return ir_is_float(first->base) && compares_with_itself(expression)
                   ? emit(to, SpvOpIsNan, type, 1, operands)
                   : 0;
    case IR_mul_wide:
        for (unsigned i = 0; i < 2; i++)
            operands[i] =
                gll_export_convert(to, operands[i], ir_with_base(type, first->base), type);
        return emit(to, SpvOpIMul, type, 2, operands);
    default:
        return gll_ir_ops[expression->op].flags & IR_OP_CONTEXT
                   ? export_derivative(to, expression, operands[0])
                   : 0;
    }
}

uint32_t gll_export_operation(spirv_exporter *to, const ir_value *expression, uint32_t *operands)
{
    ir_op op = expression->op;
    const ir_type *type = expression->type;
    if (ir_is_matrix(type) && op != IR_mat_mul)
        return export_by_columns(to, expression, operands);
    if (gll_ir_ops[op].signature == IR_SIG_FIELD)
        return export_field(to, expression, operands);
    if (gll_ir_ops[op].signature == IR_SIG_REDUCE)
        return compare_wholes(to, expression, expression->src[0]->type, operands);
    if (!(gll_ir_ops[op].flags & IR_OP_WHOLE))
        repeat_scalars(to, expression, expression->count, type->rows, operands);
    if (op == IR_carry || op == IR_borrow || op == IR_imul_high || op == IR_frexp_sig ||
        op == IR_frexp_exp)
        return export_half_of_pair(to, expression, operands);

    uint32_t id = export_special(to, expression, operands);
    if (!id)
        id = emit(to, opcode_of(to, op, gll_ir_operation_base(expression)), type, expression->count,
                  operands);
    return keep_exact(to, expression, id);
}
