/* Applies a row of the operation tables to operands, whose types are not yet trusted. */
#include "spirv/operation.h"

#include "ir/share.h"

const spirv_operation *gll_spirv_find_operation(const spirv_module *module,
                                                const uint32_t *instruction, uint32_t *first)
{
    bool is_extended = spirv_op(instruction) == SpvOpExtInst;
    const spirv_operation *operation =
        is_extended
            ? gll_spirv_extended_operation(gll_spirv_set_of(module, instruction), instruction[4])
            : gll_spirv_core_operation(spirv_op(instruction));
    if (!operation)
        return NULL;
    *first = is_extended ? 5 : 3;
    uint32_t expected = *first + operation->operand_count + !!(operation->flags & SPIRV_POINTER);
    if (spirv_length(instruction) != expected)
        spirv_invalid(module, "expected %u words, found %u", expected, spirv_length(instruction));
    return operation;
}

static void check_operands(ir_builder *b, spirv_application *use)
{
    const spirv_operation *operation = use->operation;
    bool takes_integers = !(operation->types & ~IR_TYPES_INTEGER);
    bool is_signed = operation->types == IR_TYPES_SIGNED;
    if (operation->types == IR_TYPES_INTEGER)
        is_signed =
            ir_is_signed((ir_is_integer(use->type->base) ? use->type : use->x[0]->type)->base);

    for (unsigned i = 0; i < operation->operand_count; i++) {
        bool is_typed = i < operation->typed_count;
        ir_type_set allowed = is_typed && !takes_integers ? operation->types : IR_TYPES_INTEGER;
        const ir_type *type = use->x[i]->type;
        if (!ir_base_in(type->base, allowed))
            gll_spirv_wrong_type(b,
                                 allowed == IR_TYPES_INTEGER ? "an integer operand"
                                 : allowed == IR_TYPES_FLOAT ? "a float operand"
                                 : allowed == IR_TYPES_BOOL  ? "a bool operand"
                                                             : "a numeric operand",
                                 type);
        if (ir_is_matrix(type) && !(operation->flags & SPIRV_MATRIX))
            gll_spirv_wrong_type(b, "a scalar or a vector", type);
        if (is_typed && takes_integers)
            use->x[i] = gll_spirv_with_sign(b, use->x[i], is_signed);
    }
}

static ir_value *compute(ir_builder *b, spirv_application *use)
{
    const spirv_operation *operation = use->operation;
    check_operands(b, use);
    if (operation->flags & SPIRV_SWAP) {
        ir_value *first = use->x[0];
        use->x[0] = use->x[1];
        use->x[1] = first;
    }
    ir_value *value = operation->expand ? operation->expand(b, use)
                                        : gll_ir_expression(b, operation->ops[0], NULL,
                                                            operation->operand_count, use->x);
    return operation->flags & SPIRV_NEGATE ? ir_logic_not(b, value) : value;
}

static ir_value *fit(ir_builder *b, const spirv_application *use, ir_value *value,
                     const ir_type *type)
{
    if (use->operation->flags & SPIRV_RESIZE && ir_is_integer(type->base) &&
        ir_is_integer(value->type->base))
        value = ir_convert(b, value, type->base);
    return gll_spirv_coerce(b, value, type);
}

ir_value *gll_spirv_apply(ir_builder *b, spirv_application *use)
{
    return fit(b, use, compute(b, use), use->type);
}

static void assign_parts(ir_builder *b, spirv_application *use, ir_var *result,
                         ir_block *statements)
{
    unsigned count = 0;
    while (count < UTIL_COUNT(use->parts) && use->parts[count])
        count++;
    if (use->type->base == IR_ARRAY || count != spirv_part_count(use->type))
        gll_spirv_wrong_type(b, "a result with a member or a column for each part", use->type);

    for (unsigned i = 0; i < count; i++) {
        ir_value *part = spirv_part(b, ir_load(b, result), i);
        gll_ir_link(statements, NULL,
                    gll_ir_assign(b, part, fit(b, use, use->parts[i], part->type)));
    }
}

void gll_spirv_apply_into(ir_builder *b, spirv_application *use, ir_var *result, ir_block *block)
{
    ir_block statements = {0};
    ir_value *value = compute(b, use);
    if (value)
        gll_ir_link(&statements, NULL, ir_assign(b, result, fit(b, use, value, use->type)));
    else
        assign_parts(b, use, result, &statements);
    gll_ir_insert(b, block, NULL, &statements);
}
