/* Imports the instructions inside a block: arithmetic here, the rest by kind. */
#include "spirv/import/importer.h"

ir_var *gll_import_phi(importer *in, const uint32_t *instruction)
{
    import_item *item = &in->items[instruction[2]];
    if (item->kind != IMPORT_VALUE) {
        const ir_type *type = import_type(in, instruction[1]);
        if (!type->is_concrete || type->base == IR_VOID)
            gll_spirv_wrong_type(&in->b, "a type that a variable can hold", type);
        ir_var *var = gll_import_temporary(in, instruction[2], type);
        *item = (import_item){.kind = IMPORT_VALUE, .value = ir_load(&in->b, var)};
    }
    return item->value->var;
}

static void import_array_length(importer *in, const uint32_t *instruction)
{
    ir_value *array = gll_import_part(in, gll_import_place(in, instruction[3]), instruction[4]);
    gll_import_define(in, instruction, ir_op1(&in->b, IR_unsized_array_length, array));
}

static void import_copy(importer *in, const uint32_t *instruction)
{
    if (in->items[instruction[3]].kind == IMPORT_POINTER)
        gll_import_define_pointer(in, instruction, gll_import_place(in, instruction[3]));
    else
        gll_import_define(in, instruction, gll_import_value(in, instruction[3]));
}

/* ---- Arithmetic ---- */

/* glslang leaves these undecorated inside `precise`, so in a module that has anything precise they
 * all count as such. */
static bool may_be_precise(const spirv_operation *operation)
{
    return operation->view == SPIRV_FLOAT && (operation->expand || operation->op == IR_mod ||
                                              operation->op == IR_lrp || operation->op == IR_fma);
}

static bool is_precise(importer *in, const uint32_t *instruction, const spirv_operation *operation)
{
    if (operation->flags & SPIRV_PRECISE)
        return true;
    if (!in->module->has_no_contraction || operation->view != SPIRV_FLOAT)
        return false;
    bool is_undecorated =
        spirv_op(instruction) == SpvOpExtInst || spirv_op(instruction) == SpvOpFMod;
    return (is_undecorated && may_be_precise(operation)) ||
           spirv_find_decoration(in->module, instruction[2], SpvDecorationNoContraction);
}

/* The tree rounds to nearest even. Only a conversion between floats can be made to do otherwise. */
static const spirv_operation *with_rounding(importer *in, const uint32_t *instruction,
                                            const spirv_operation *operation)
{
    const spirv_decoration *mode =
        spirv_find_decoration(in->module, instruction[2], SpvDecorationFPRoundingMode);
    if (!mode || mode->value == SpvFPRoundingModeRTE)
        return operation;
    operation = gll_spirv_rounding_conversion(mode->value);
    if (!operation || spirv_op(instruction) != SpvOpFConvert)
        gll_spirv_refuse(in->module, "rounding mode", gll_spirv_rounding_names, mode->value);
    return operation;
}

static ir_var *apply_into_temporary(importer *in, const uint32_t *instruction,
                                    const spirv_operation *operation, spirv_application *use)
{
    if (!use->type->is_concrete || use->type->base == IR_VOID)
        gll_spirv_wrong_type(&in->b, "a result that a variable can hold", use->type);
    ir_var *result = gll_import_temporary(in, instruction[2], use->type);
    result->qualifiers |= in->precise ? IR_PRECISE : 0;
    gll_import_load(in, result);
    gll_spirv_apply_into(&in->b, operation, use, result, in->scope->block);
    return result;
}

/* Modf and Frexp return their first part and store their second. */
static void apply_with_pointer(importer *in, const uint32_t *instruction,
                               const spirv_operation *operation, spirv_application *use)
{
    ir_value *place = gll_import_target(in, spirv_next(instruction)[-1]);
    use->type = gll_spirv_pair_type(&in->b, use->type, place->type);
    ir_var *pair = apply_into_temporary(in, instruction, operation, use);
    gll_import_store(in, place, gll_ir_record_ref(&in->b, ir_load(&in->b, pair), 1));
    gll_import_define(in, instruction, gll_ir_record_ref(&in->b, ir_load(&in->b, pair), 0));
}

bool gll_import_operation(importer *in, const uint32_t *instruction)
{
    uint32_t first;
    const spirv_operation *operation = gll_spirv_find_operation(in->module, instruction, &first);
    if (!operation)
        return false;
    if (in->module->has_rounding_mode)
        operation = with_rounding(in, instruction, operation);
    in->precise = is_precise(in, instruction, operation);
    spirv_application use = {.type = import_type(in, instruction[1])};
    for (unsigned i = 0; i < operation->operand_count; i++)
        use.x[i] = gll_import_value(in, instruction[first + i]);

    /* Sharing does no harm to a specialisation constant's tree, which is only evaluated. */
    SpvOp op = spirv_op(instruction);
    bool is_evaluated =
        !in->scope && (op == SpvOpSMod || op == SpvOpQuantizeToF16 || op == SpvOpFConvert);
    if (is_evaluated || !spirv_shares(operation, &use))
        gll_import_define(in, instruction, gll_spirv_apply(&in->b, operation, &use));
    else if (!in->scope)
        return false;
    else if (operation->flags & SPIRV_POINTER)
        apply_with_pointer(in, instruction, operation, &use);
    else
        gll_import_define(in, instruction,
                          ir_load(&in->b, apply_into_temporary(in, instruction, operation, &use)));
    return true;
}

/* The extended instructions that are no arithmetic. */
static bool import_extended(importer *in, const uint32_t *instruction)
{
    spirv_set set = gll_spirv_set_of(in->module, instruction);
    uint32_t which = instruction[4] - GLSLstd450InterpolateAtCentroid;
    static const ir_op ops[] = {IR_interpolate_at_centroid, IR_interpolate_at_sample,
                                IR_interpolate_at_offset};
    if (set != SPIRV_SET_GLSL || which >= UTIL_COUNT(ops))
        return false;

    ir_value *operands[2] = {gll_import_place(in, spirv_word(in->module, instruction, 5))};
    if (which > 0)
        operands[1] = gll_import_value(in, spirv_word(in->module, instruction, 6));
    gll_import_define(in, instruction,
                      gll_ir_expression(&in->b, ops[which], NULL, which > 0 ? 2 : 1, operands));
    return true;
}

static bool import_rare_instruction(importer *in, const uint32_t *instruction)
{
    if (gll_import_is_remark(in, instruction))
        return true;
    switch (spirv_op(instruction)) {
    case SpvOpPhi:
        if (in->items[instruction[2]].kind != IMPORT_VALUE)
            spirv_invalid(in->module, "phis must come first, in a block that is branched to");
        gll_import_load(in, gll_import_phi(in, instruction));
        return true;
    case SpvOpUndef: gll_import_constant(in, instruction); return true;
    case SpvOpVariable: gll_import_variable(in, instruction); return true;
    case SpvOpFunctionCall: gll_import_call(in, instruction); return true;
    case SpvOpArrayLength: import_array_length(in, instruction); return true;
    case SpvOpCopyObject: import_copy(in, instruction); return true;
    case SpvOpExtInst: return import_extended(in, instruction);
    default:
        return gll_import_composite(in, instruction) ||
               gll_import_image_operation(in, instruction) || gll_import_atomic(in, instruction) ||
               gll_import_synchronization(in, instruction) ||
               gll_import_subgroup_operation(in, instruction);
    }
}

void gll_import_instruction(importer *in, const uint32_t *instruction)
{
    import_focus(in, instruction);
    in->precise = false;
    switch (spirv_op(instruction)) {
    case SpvOpLoad: gll_import_load_instruction(in, instruction); break;
    case SpvOpStore:
    case SpvOpCopyMemory: gll_import_store_instruction(in, instruction); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: gll_import_access_chain(in, instruction); break;
    default:
        if (!gll_import_operation(in, instruction) && !import_rare_instruction(in, instruction))
            spirv_unsupported(in->module, "this instruction is not supported in a function");
    }
}
