/* The function that a recipe starts as. For bitfield_extract with a constant count of 8:
 *
 *     uint name(uint a, int b) { return bitfield_extract(a, b, 8); }
 */
#include "ir/share.h"

ir_function *gll_ir_operation_function(ir_builder *b, const char *name, ir_op op,
                                       const ir_type *result_type, unsigned count,
                                       const ir_type *const *operand_types,
                                       ir_value *const *constants)
{
    static const char *const NAMES[IR_MAX_OPERANDS] = {"a", "b", "c", "d"};
    ir_function *function = gll_ir_function(b, name, &gll_ir_void_type);
    ir_value *operands[IR_MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        operands[i] = constants ? constants[i] : NULL;
        if (!operands[i])
            operands[i] = gll_ir_load(
                b, gll_ir_add_parameter(b, function, NAMES[i], operand_types[i], IR_MODE_IN));
    }
    ir_value *result = gll_ir_expression(b, op, result_type, count, operands);
    function->result_type = result->type;
    gll_ir_append(b, &function->body, gll_ir_statement(b, IR_RETURN, result));
    gll_ir_link(&b->shader->body, NULL, gll_ir_define(b, function));
    return function;
}
