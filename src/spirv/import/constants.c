/* Imports constants. Specialisation constants have their values by now, and are no different. */
#include "spirv/import/declarations.h"
#include "spirv/import/instructions.h"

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
    return gll_ir_splat(&in->b, type, bits);
}

/* Imports the instruction that an OpSpecConstantOp wraps, with a builder that folds it. */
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
    in->b.simplifies = true;
    if (!gll_import_operation(in, inner) && !gll_import_composite(in, inner))
        spirv_unsupported(in->module, "%s cannot make a constant", row->name);
    in->b.simplifies = false;
    ir_value *value = import_item_of(in, instruction[2], IMPORT_VALUE)->value;
    if (!ir_is_constant(value))
        spirv_invalid(in->module, "the operation cannot make a constant");
    return value;
}

/* Optimisers leave undefined pointers for debug information to name. Only a real use is refused. */
static bool is_undefined_reference(importer *in, const uint32_t *instruction)
{
    const import_item *type = &in->items[instruction[1]];
    return spirv_op(instruction) == SpvOpUndef &&
           (type->kind == IMPORT_POINTER_TYPE ||
            (type->kind == IMPORT_TYPE && !import_is_data(type->type)));
}

void gll_import_constant(importer *in, const uint32_t *instruction)
{
    if (is_undefined_reference(in, instruction))
        return;
    const ir_type *type = import_type(in, instruction[1]);
    ir_value *value;
    switch (spirv_op(instruction)) {
    case SpvOpUndef:
    case SpvOpConstantNull: value = gll_import_make_constant(in, type, NULL); break;
    case SpvOpSpecConstantOp: value = computed_constant(in, instruction); break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: value = gll_import_join_constants(in, instruction); break;
    default: value = scalar_constant(in, instruction, type);
    }
    in->items[instruction[2]] = (import_item){.kind = IMPORT_VALUE, .value = value};
}
