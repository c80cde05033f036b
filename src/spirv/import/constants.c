/* Imports constants. A specialisation constant has its default by now, and is first imported as
 * that. */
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

/* The instruction that an OpSpecConstantOp wraps. */
static const uint32_t *unwrap(importer *in, const uint32_t *instruction)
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
    return inner;
}

static ir_value *fold(importer *in, const uint32_t *inner)
{
    in->b.simplifies = true;
    if (!gll_import_operation(in, inner) && !gll_import_composite(in, inner))
        spirv_unsupported(in->module, "%s cannot make a constant",
                          spirv_describe(spirv_op(inner))->name);
    in->b.simplifies = false;
    ir_value *value = import_item_of(in, inner[2], IMPORT_VALUE)->value;
    if (!ir_is_constant(value))
        spirv_invalid(in->module, "the operation cannot make a constant");
    return value;
}

static const uint32_t *as_construction(importer *in, const uint32_t *composite)
{
    uint32_t *copy = util_duplicate(in->arena, composite, spirv_length(composite) * sizeof *copy);
    copy[0] = (copy[0] & ~SpvOpCodeMask) | SpvOpCompositeConstruct;
    return copy;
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
    const uint32_t *computation = NULL;
    ir_value *value;
    switch (spirv_op(instruction)) {
    case SpvOpUndef:
    case SpvOpConstantNull: value = gll_import_make_constant(in, type, NULL); break;
    case SpvOpSpecConstantOp:
        computation = unwrap(in, instruction);
        value = fold(in, computation);
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        computation = in->open_constants ? as_construction(in, instruction) : NULL;
        value = gll_import_join_constants(in, instruction);
        break;
    default: value = scalar_constant(in, instruction, type);
    }
    in->items[instruction[2]] = (import_item){.kind = IMPORT_VALUE, .value = value};
    if (in->open_constants)
        gll_import_open_constant(in, instruction, computation);
}
