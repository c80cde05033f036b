/* Imports the instructions that operation.h has rows for, and the interpolation functions. */
#include "spirv/import/instructions.h"

/* glslang leaves these undecorated inside `precise`, so in a module that has anything precise they
 * all count as such. */
static bool may_be_precise(const spirv_operation *operation)
{
    ir_op op = operation->ops[0];
    return operation->expand || op == IR_mod || op == IR_lrp || op == IR_fma;
}

static bool is_precise(importer *in, const uint32_t *instruction, const spirv_operation *operation)
{
    if (operation->flags & SPIRV_PRECISE)
        return true;
    if (!in->module->has_no_contraction || operation->types != IR_TYPES_FLOAT)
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
                                    spirv_application *use)
{
    ir_var *result = gll_import_result_variable(in, instruction, use->type);
    result->qualifiers |= in->precise ? IR_PRECISE : 0;
    gll_import_load(in, result);
    gll_spirv_apply_into(&in->b, use, result, in->scope->block);
    return result;
}

/* Modf and Frexp return their first part and store their second. */
static void apply_with_pointer(importer *in, const uint32_t *instruction, spirv_application *use)
{
    ir_value *place = gll_import_target(in, spirv_next(instruction)[-1]);
    use->type = gll_spirv_pair_type(&in->b, use->type, place->type);
    ir_var *pair = apply_into_temporary(in, instruction, use);
    gll_import_store(in, place, gll_ir_record_ref(&in->b, ir_load(&in->b, pair), 1));
    gll_import_define(in, instruction, gll_ir_record_ref(&in->b, ir_load(&in->b, pair), 0));
}

static bool import_interpolation(importer *in, const uint32_t *instruction)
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

/* GL_NV_compute_shader_derivatives has this rule for a compute shader that forms no quads. */
static bool is_zero_derivative(const ir_shader *shader, SpvOp op)
{
    return op >= SpvOpDPdx && op <= SpvOpFwidthCoarse && shader->stage == GLL_STAGE_COMPUTE &&
           !ir_has_derivatives(shader);
}

bool gll_import_operation(importer *in, const uint32_t *instruction)
{
    uint32_t first;
    const spirv_operation *operation = gll_spirv_find_operation(in->module, instruction, &first);
    if (!operation)
        return spirv_op(instruction) == SpvOpExtInst && import_interpolation(in, instruction);
    if (in->module->has_rounding_mode)
        operation = with_rounding(in, instruction, operation);
    in->precise = is_precise(in, instruction, operation);
    spirv_application use = {operation, .type = import_type(in, instruction[1])};
    for (unsigned i = 0; i < operation->operand_count; i++)
        use.x[i] = gll_import_value(in, instruction[first + i]);

    /* Sharing does no harm to a specialisation constant's tree, which is only evaluated. */
    SpvOp op = spirv_op(instruction);
    bool is_evaluated =
        !in->scope && (op == SpvOpSMod || op == SpvOpQuantizeToF16 || op == SpvOpFConvert);
    if (is_zero_derivative(in->b.shader, op))
        gll_import_define(in, instruction,
                          gll_ir_splat(&in->b, gll_import_check_vector(in, use.type), 0));
    else if (is_evaluated || !spirv_shares(&use))
        gll_import_define(in, instruction, gll_spirv_apply(&in->b, &use));
    else if (!in->scope)
        return false;
    else if (operation->flags & SPIRV_POINTER)
        apply_with_pointer(in, instruction, &use);
    else
        gll_import_define(in, instruction,
                          ir_load(&in->b, apply_into_temporary(in, instruction, &use)));
    return true;
}
