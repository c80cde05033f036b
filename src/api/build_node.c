/* The public constructors of values and statements. */
#include "api/builder.h"
#include "ir/texture.h"

/* The call's array of values, none of which may be null. */
static ir_value *const *own_values(const api_call *call, unsigned most)
{
    ir_value *const *values = call->items;
    api_require(call, values || call->count == 0, "the operands are null");
    api_require(call, call->count <= most, "there are too many operands");
    for (uint32_t i = 0; i < call->count; i++)
        gll_api_own_node(call, values[i]);
    return values;
}

static ir_value *own_value_or_null(const api_call *call, ir_value *value)
{
    return value ? gll_api_own_node(call, value) : NULL;
}

static const void *constant(api_call *call)
{
    return gll_ir_constant(&call->b, gll_api_own_type(call, call->type), call->items);
}

gll_value *gll_build_constant(gll_shader *shader, const gll_type *type, const uint64_t *bits)
{
    return API_BUILD(shader, constant, .type = type, .items = bits);
}

static const void *var_ref(api_call *call)
{
    return gll_ir_load(&call->b, gll_api_own_node(call, call->node));
}

gll_value *gll_build_var_ref(gll_shader *shader, gll_var *var)
{
    return API_BUILD(shader, var_ref, .node = var);
}

static const void *array_ref(api_call *call)
{
    ir_value *const *values = own_values(call, 2);
    return gll_ir_array_ref(&call->b, values[0], values[1]);
}

gll_value *gll_build_array_ref(gll_shader *shader, gll_value *array, gll_value *index)
{
    gll_value *values[] = {array, index};
    return API_BUILD(shader, array_ref, .items = values, .count = 2);
}

static const void *record_ref(api_call *call)
{
    ir_value *record = gll_api_own_node(call, call->value);
    return gll_ir_record_ref_by_name(&call->b, record, gll_api_own_text(call));
}

gll_value *gll_build_record_ref(gll_shader *shader, gll_value *record, const char *member)
{
    return API_BUILD(shader, record_ref, .value = record, .text = member);
}

static const void *swizzle(api_call *call)
{
    const char *letters = call->text ? call->text : "";
    size_t count = strlen(letters);
    unsigned components = 0;
    api_require(call, count > 0 && ir_read_swizzle(letters, count, &components),
                "the components must be from one to four of the letters xyzw");
    return gll_ir_swizzle(&call->b, gll_api_own_node(call, call->value), components,
                          (unsigned)count);
}

gll_value *gll_build_swizzle(gll_shader *shader, gll_value *vector, const char *components)
{
    return API_BUILD(shader, swizzle, .value = vector, .text = components);
}

static const void *expression(api_call *call)
{
    api_require(call, api_is_op((gll_op)call->number), "there is no such operation");
    const ir_type *type = call->type ? gll_api_own_type(call, call->type) : NULL;
    return gll_ir_expression(&call->b, call->number, type, call->count,
                             own_values(call, IR_MAX_OPERANDS));
}

gll_value *gll_build_expression(gll_shader *shader, gll_op op, const gll_type *type,
                                gll_value *const *operands, unsigned count)
{
    return API_BUILD(shader, expression, .number = (uint32_t)op, .type = type, .items = operands,
                     .count = count);
}

static const void *texture(api_call *call)
{
    ir_value *const *given = call->items;
    ir_value *operands[IR_TEXTURE_OPERAND_COUNT] = {0};
    api_require(call, given && call->text, "an argument is null");
    api_require(call, call->count <= IR_TEXTURE_OPERAND_COUNT, "there are too many operands");
    for (uint32_t i = 0; i < call->count; i++)
        operands[i] = own_value_or_null(call, given[i]);
    for (ir_texture_op op = 0; op < IR_TEXTURE_OP_COUNT; op++) {
        if (!strcmp(gll_ir_texture_forms[op].name, call->text))
            return gll_ir_texture(&call->b, op, gll_api_own_type(call, call->type), operands);
    }
    gll_api_fail_argument(call, "there is no such texture operation");
}

gll_value *gll_build_texture(gll_shader *shader, const char *operation, const gll_type *type,
                             gll_value *const *operands, unsigned count)
{
    return API_BUILD(shader, texture, .text = operation, .type = type, .items = operands,
                     .count = count);
}

static const void *declare(api_call *call)
{
    return gll_ir_declare(&call->b, gll_api_own_node(call, call->node));
}

gll_stmt *gll_build_declare(gll_shader *shader, gll_var *var)
{
    return API_BUILD(shader, declare, .node = var);
}

static const void *assign(api_call *call)
{
    ir_value *const *values = own_values(call, 2);
    api_require(call, call->number < 16, "the mask has more than four bits");
    return call->number ? gll_ir_assign_masked(&call->b, values[0], call->number, values[1])
                        : gll_ir_assign(&call->b, values[0], values[1]);
}

gll_stmt *gll_build_assign(gll_shader *shader, gll_value *target, unsigned mask, gll_value *value)
{
    gll_value *values[] = {target, value};
    return API_BUILD(shader, assign, .items = values, .count = 2, .number = mask);
}

static const void *call_function(api_call *call)
{
    ir_function *function = gll_api_own_node(call, call->node);
    ir_value *result = own_value_or_null(call, call->value);
    return gll_ir_call(&call->b, function, result, call->count, own_values(call, IR_MAX_ARGUMENTS));
}

gll_stmt *gll_build_call(gll_shader *shader, gll_function *function, gll_value *result,
                         gll_value *const *arguments, unsigned count)
{
    return API_BUILD(shader, call_function, .node = function, .value = result, .items = arguments,
                     .count = count);
}

static const void *statement(api_call *call)
{
    ir_stmt_kind kind = call->number;
    api_require(call, kind >= IR_IF && kind <= IR_END_PRIMITIVE,
                "this kind of statement has a constructor of its own");
    if (call->value)
        api_require(call, ir_takes_operand(kind), "this kind of statement takes no operand");
    else
        api_require(call, !ir_needs_operand(kind), "this kind of statement needs an operand");
    return gll_ir_statement(&call->b, kind, own_value_or_null(call, call->value));
}

gll_stmt *gll_build_stmt(gll_shader *shader, gll_stmt_kind kind, gll_value *operand)
{
    return API_BUILD(shader, statement, .number = kind, .value = operand);
}
