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

void gll_spirv_wrong_type(ir_builder *b, const char *expected, const ir_type *found)
{
    gll_job *job = b->shader->job;
    gll_fail(job, GLL_ERROR_INVALID, b->at, "expected %s, found %s", expected,
             gll_ir_type_name(job->scratch, found));
}

static ir_value *with_sign(ir_builder *b, ir_value *value, bool is_signed)
{
    if (ir_is_signed(value->type->base) == is_signed)
        return value;
    ir_base base = ir_integer_base(ir_bit_width(value->type->base), is_signed);
    if (ir_is_constant(value))
        return gll_ir_constant(b, ir_with_base(value->type, base), value->bits);
    if (ir_is_op(value, IR_convert) && value->src[0]->type->base == base)
        return value->src[0];
    return ir_convert(b, value, base);
}

ir_value *gll_spirv_coerce(ir_builder *b, ir_value *value, const ir_type *type)
{
    if (value->type == type)
        return value;
    if (ir_is_integer(type->base) && ir_is_integer(value->type->base))
        value = with_sign(b, value, ir_is_signed(type->base));
    if (!gll_ir_same_type(value->type, type))
        gll_spirv_wrong_type(b, gll_ir_type_name(b->shader->job->scratch, type), value->type);
    return value;
}

const ir_type *gll_spirv_number_type(const spirv_module *module, const uint32_t *instruction)
{
    uint32_t width = instruction[2];
    bool is_float = spirv_op(instruction) == SpvOpTypeFloat;
    if (!util_is_power_of_two(width) || width < (is_float ? 16 : 8) || width > 64)
        spirv_unsupported(module, "there is no such type of %u bits", width);
    if (!is_float)
        return ir_scalar_type(ir_integer_base(width, instruction[3]));
    return ir_scalar_type(width == 16 ? IR_FLOAT16 : width == 32 ? IR_FLOAT : IR_DOUBLE);
}

const ir_type *gll_spirv_shaped_type(ir_builder *b, const uint32_t *instruction,
                                     const ir_type *part)
{
    uint32_t count = instruction[3];
    if (count < 2 || count > 4)
        spirv_invalid(b->shader, "expected from 2 to 4 parts, found %u", count);
    if (spirv_op(instruction) == SpvOpTypeVector) {
        if (!ir_is_scalar(part))
            gll_spirv_wrong_type(b, "a scalar type", part);
        return ir_vector_type(part->base, count);
    }
    if (!ir_is_float(part->base) || part->rows < 2 || ir_is_matrix(part))
        gll_spirv_wrong_type(b, "a vector of floats", part);
    return ir_matrix_type(part->base, count, part->rows);
}

const ir_type *gll_spirv_pair_type(ir_builder *b, const ir_type *first, const ir_type *second)
{
    const ir_member members[] = {{.name = "first", .type = first},
                                 {.name = "second", .type = second}};
    return gll_ir_struct_type(b->shader, b->at, "pair", members, UTIL_COUNT(members), 0);
}

static void view_operands(ir_builder *b, const spirv_operation *operation, spirv_application *use)
{
    static const struct {
        ir_type_set types;
        const char *text;
    } views[] = {
        [SPIRV_FLOAT] = {IR_TYPES_FLOAT, "a float operand"},
        [SPIRV_BOOL] = {IR_TYPES_BOOL, "a bool operand"},
        [SPIRV_NUMBER] = {IR_TYPES_NUMBER, "a numeric operand"},
        [SPIRV_INTEGER] = {IR_TYPES_INTEGER, "an integer operand"},
        [SPIRV_SIGNED] = {IR_TYPES_INTEGER, "an integer operand"},
        [SPIRV_UNSIGNED] = {IR_TYPES_INTEGER, "an integer operand"},
    };
    bool is_signed = operation->view == SPIRV_SIGNED;
    if (operation->view == SPIRV_INTEGER)
        is_signed =
            ir_is_signed((ir_is_integer(use->type->base) ? use->type : use->x[0]->type)->base);

    for (unsigned i = 0; i < operation->operand_count; i++) {
        bool is_viewed = i < operation->viewed_count;
        spirv_view view = is_viewed ? operation->view : SPIRV_INTEGER;
        const ir_type *type = use->x[i]->type;
        if (!ir_base_in(type->base, views[view].types))
            gll_spirv_wrong_type(b, views[view].text, type);
        if (ir_is_matrix(type) && !(operation->flags & SPIRV_MATRIX))
            gll_spirv_wrong_type(b, "a scalar or a vector", type);
        if (is_viewed && view >= SPIRV_INTEGER)
            use->x[i] = with_sign(b, use->x[i], is_signed);
    }
}

static ir_value *compute(ir_builder *b, const spirv_operation *operation, spirv_application *use)
{
    view_operands(b, operation, use);
    if (operation->flags & SPIRV_SWAP) {
        ir_value *first = use->x[0];
        use->x[0] = use->x[1];
        use->x[1] = first;
    }
    ir_value *value = operation->expand ? operation->expand(b, use)
                                        : gll_ir_expression(b, operation->op, NULL,
                                                            operation->operand_count, use->x);
    return operation->flags & SPIRV_NEGATE ? ir_logic_not(b, value) : value;
}

static ir_value *fit(ir_builder *b, const spirv_operation *operation, ir_value *value,
                     const ir_type *type)
{
    if (operation->flags & SPIRV_RESIZE && ir_is_integer(type->base) &&
        ir_is_integer(value->type->base))
        value = ir_convert(b, value, type->base);
    return gll_spirv_coerce(b, value, type);
}

ir_value *gll_spirv_apply(ir_builder *b, const spirv_operation *operation, spirv_application *use)
{
    return fit(b, operation, compute(b, operation, use), use->type);
}

static void assign_parts(ir_builder *b, const spirv_operation *operation, spirv_application *use,
                         ir_var *result, ir_block *statements)
{
    bool is_struct = use->type->base == IR_STRUCT;
    unsigned count = 0;
    while (count < UTIL_COUNT(use->parts) && use->parts[count])
        count++;
    if (count != (is_struct ? use->type->length : use->type->columns))
        gll_spirv_wrong_type(b, "a result with a member or a column for each part", use->type);

    for (unsigned i = 0; i < count; i++) {
        ir_value *whole = ir_load(b, result);
        ir_value *part = is_struct ? gll_ir_record_ref(b, whole, i)
                                   : gll_ir_array_ref(b, whole, ir_int(b, (int32_t)i));
        ir_value *value = fit(b, operation, use->parts[i], part->type);
        gll_ir_link(statements, NULL, gll_ir_assign(b, part, value));
    }
}

void gll_spirv_apply_into(ir_builder *b, const spirv_operation *operation, spirv_application *use,
                          ir_var *result, ir_block *block)
{
    ir_block statements = {0};
    ir_value *value = compute(b, operation, use);
    if (value)
        gll_ir_link(&statements, NULL, ir_assign(b, result, fit(b, operation, value, use->type)));
    else
        assign_parts(b, operation, use, result, &statements);
    gll_ir_place(b, block, NULL, &statements);
}
