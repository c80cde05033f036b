/* Imports constants. Specialisation constants take their values here, and are then no different. */
#include "spirv/import/importer.h"

#include "ir/evaluate.h"

static ir_value *constant_of(importer *in, uint32_t id)
{
    ir_value *value = gll_import_item(in, id, IMPORT_VALUE)->value;
    if (!ir_is_constant(value))
        spirv_invalid(in->module, "%%%u must be a constant", id);
    return value;
}

uint64_t gll_import_integer(importer *in, uint32_t id)
{
    const ir_value *value = constant_of(in, id);
    if (!ir_is_scalar(value->type) || !ir_is_integer(value->type->base))
        gll_spirv_wrong_type(&in->b, "an integer", value->type);
    return value->bits[0];
}

static ir_value *make_constant(importer *in, const ir_type *type, const uint64_t *bits)
{
    if (!type->is_concrete || type->base == IR_VOID)
        gll_spirv_wrong_type(&in->b, "a type that can have constants", type);
    spirv_spend(in->module, type->components);
    return gll_ir_constant(&in->b, type, bits);
}

ir_value *gll_import_constant_part(importer *in, const ir_value *constant, uint32_t index)
{
    const ir_type *type = constant->type;
    if (type->base != IR_STRUCT) {
        const ir_type *element = gll_ir_element_type(type);
        return make_constant(in, element, constant->bits + (size_t)index * element->components);
    }
    const uint64_t *bits = constant->bits;
    spirv_spend(in->module, index);
    for (uint32_t i = 0; i < index; i++)
        bits += type->members[i].type->components;
    return make_constant(in, type->members[index].type, bits);
}

/* A vector's parts may be vectors; any other type takes its own parts, one by one. */
static void check_part(importer *in, const ir_type *whole, uint32_t index, ir_value *part)
{
    if (ir_is_scalar_or_vector(whole)) {
        if (!ir_is_scalar_or_vector(part->type) || part->type->base != whole->base)
            gll_spirv_wrong_type(&in->b, "components of the result's type", part->type);
    } else if (whole->base != IR_STRUCT) {
        gll_spirv_coerce(&in->b, part, gll_ir_element_type(whole));
    } else if (index < whole->length) {
        gll_spirv_coerce(&in->b, part, whole->members[index].type);
    }
}

ir_value *gll_import_join_constants(importer *in, const ir_type *type, const uint32_t *ids,
                                    uint32_t count)
{
    if (count == 0 && ir_is_empty_struct(type))
        return make_constant(in, type, NULL);
    uint64_t components = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ir_value *part = gll_import_item(in, ids[i], IMPORT_VALUE)->value;
        if (!ir_is_constant(part))
            return NULL;
        components += part->type->components;
    }
    if (components != type->components || !type->is_concrete || type->base == IR_VOID)
        gll_spirv_wrong_type(&in->b, "a type that the operands fill exactly", type);

    spirv_spend(in->module, type->components);
    uint64_t *bits = UTIL_NEW_ARRAY(in->arena, uint64_t, components);
    for (uint32_t i = 0, filled = 0; i < count; i++) {
        ir_value *part = in->items[ids[i]].value;
        check_part(in, type, i, part);
        memcpy(bits + filled, part->bits, part->type->components * sizeof *bits);
        filled += part->type->components;
    }
    return gll_ir_constant(&in->b, type, bits);
}

static ir_value *scalar_constant(importer *in, const uint32_t *instruction, const ir_type *type)
{
    SpvOp op = spirv_op(instruction);
    bool is_number = op == SpvOpConstant || op == SpvOpSpecConstant;
    if (!ir_is_scalar(type) || is_number == (type->base == IR_BOOL))
        gll_spirv_wrong_type(&in->b, is_number ? "a scalar number" : "bool", type);
    uint64_t bits =
        is_number ? instruction[3] : op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
    if (ir_bit_width(type->base) == 64)
        bits |= (uint64_t)spirv_word(in->module, instruction, 4) << 32;

    if (in->next_specialization < in->specializations.count &&
        in->specializations.items[in->next_specialization].constant == instruction)
        bits = in->specializations.items[in->next_specialization++].bits;
    return gll_ir_splat(&in->b, type, bits);
}

/* The value of a tree whose leaves are constants. */
static ir_value *fold(importer *in, ir_value *value)
{
    if (ir_is_constant(value))
        return value;
    bool is_pure = value->kind == IR_EXPRESSION && !(gll_ir_ops[value->op].flags & IR_OP_CONTEXT);
    if (!is_pure && value->kind != IR_SWIZZLE)
        spirv_invalid(in->module, "the operation cannot make a constant");

    const uint64_t *operands[IR_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < value->count; i++)
        operands[i] = fold(in, value->src[i])->bits;
    uint64_t bits[16] = {0};
    if (is_pure)
        gll_ir_evaluate(value, 1, bits, operands);
    for (unsigned i = 0; !is_pure && operands[0] && i < value->type->rows; i++)
        bits[i] = operands[0][ir_swizzle_component(value, i)];
    return gll_ir_constant(&in->b, value->type, bits);
}

/* Imports the instruction that an OpSpecConstantOp wraps. Outside a function that emits nothing. */
static ir_value *computed_constant(importer *in, const uint32_t *instruction)
{
    uint32_t length = spirv_length(instruction) - 1;
    uint32_t op = instruction[3];
    const spirv_opcode *row = spirv_describe(op & SpvOpCodeMask);
    if (op > SpvOpCodeMask || op == SpvOpExtInst || row->result_word != 2 ||
        length < row->fewest_words)
        spirv_invalid(in->module, "opcode %u cannot make a constant from these operands", op);

    uint32_t *inner = util_duplicate(in->arena, instruction + 1, length * sizeof *inner);
    inner[0] = length << SpvWordCountShift | op;
    inner[1] = instruction[1];
    inner[2] = instruction[2];
    if (!gll_import_operation(in, inner) && !gll_import_composite(in, inner))
        spirv_unsupported(in->module, "%s cannot make a constant", row->name);
    return fold(in, gll_import_item(in, instruction[2], IMPORT_VALUE)->value);
}

static ir_value *build_constant(importer *in, const uint32_t *instruction)
{
    const ir_type *type = import_type(in, instruction[1]);
    uint32_t count = spirv_length(instruction) - 3;
    switch (spirv_op(instruction)) {
    case SpvOpUndef:
    case SpvOpConstantNull: return make_constant(in, type, NULL);
    case SpvOpSpecConstantOp: return computed_constant(in, instruction);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        /* Only constants have been imported so far. */
        return gll_import_join_constants(in, type, instruction + 3, count);
    default: return scalar_constant(in, instruction, type);
    }
}

/* Optimisers leave undefined pointers for debug information to name. Only a real use is refused. */
static bool is_undefined_reference(importer *in, const uint32_t *instruction)
{
    const import_item *type = &in->items[instruction[1]];
    return spirv_op(instruction) == SpvOpUndef &&
           (type->kind == IMPORT_POINTER_TYPE ||
            (type->kind == IMPORT_TYPE &&
             (!type->type->is_concrete || type->type->base == IR_VOID)));
}

void gll_import_constant(importer *in, const uint32_t *instruction)
{
    if (is_undefined_reference(in, instruction))
        return;
    ir_value *value = build_constant(in, instruction);
    in->items[instruction[2]] = (import_item){.kind = IMPORT_VALUE, .value = value};

    const spirv_decoration *built_in =
        spirv_find_decoration(in->module, instruction[2], SpvDecorationBuiltIn);
    if (!built_in || built_in->value != SpvBuiltInWorkgroupSize ||
        in->b.shader->stage != GLL_STAGE_COMPUTE)
        return;
    value = gll_spirv_coerce(&in->b, value, ir_vector_type(IR_UINT, 3));
    for (unsigned i = 0; i < 3; i++)
        gll_import_group_size(in, i, value->bits[i]);
    in->has_group_size_constant = true;
}
