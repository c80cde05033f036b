/* SPIR-V's numeric types as the tree's, and the check that a value has the type that is asked. */
#include "spirv/operation.h"

void gll_spirv_wrong_type(ir_builder *b, const char *expected, const ir_type *found)
{
    gll_job *job = b->shader->job;
    gll_fail(job, GLL_ERROR_INVALID, b->at, "expected %s, found %s", expected,
             gll_ir_type_name(job->scratch, found));
}

ir_value *gll_spirv_with_sign(ir_builder *b, ir_value *value, bool is_signed)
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
        value = gll_spirv_with_sign(b, value, ir_is_signed(type->base));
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
