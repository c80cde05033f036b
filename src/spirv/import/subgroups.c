/* Imports subgroup operations, as the intrinsics that have their meanings. */
#include "spirv/import/instructions.h"
#include "spirv/tables.h"

/* Takes what chooses among the variants off the operands, which are the words from `*first` on. */
static ir_intrinsic choose_variant(importer *in, const uint32_t *instruction,
                                   const spirv_subgroup_row *row, uint32_t *first, uint32_t *end)
{
    uint64_t variant = 0;
    if (row->op == SpvOpGroupNonUniformQuadSwap)
        variant = gll_import_integer(in, instruction[--*end]);
    else if (row->variants[1])
        variant = instruction[(*first)++];
    if (variant >= UTIL_COUNT(row->variants) || !row->variants[variant])
        spirv_unsupported(in->module, "the group operation or direction %llu is not supported",
                          (unsigned long long)variant);
    return row->variants[variant];
}

/* SPIR-V's minimum and maximum take their sign from the opcode, and the tree's from the type. */
static const ir_type *working_type(importer *in, const ir_type *type, ir_type_set types)
{
    gll_import_check_vector(in, type);
    if ((types != IR_TYPES_SIGNED && types != IR_TYPES_UNSIGNED) || !ir_is_integer(type->base))
        return type;
    return ir_with_base(type, ir_integer_base(ir_bit_width(type->base), types == IR_TYPES_SIGNED));
}

static void import_row(importer *in, const uint32_t *instruction, const spirv_subgroup_row *row)
{
    uint32_t first = 3, end = spirv_length(instruction);
    if (spirv_is_scoped(row->op)) {
        uint32_t scope = (uint32_t)gll_import_integer(in, instruction[first++]);
        if (scope != SpvScopeSubgroup)
            gll_spirv_refuse(in->module, "execution scope", gll_spirv_scope_names, scope);
    }
    ir_intrinsic intrinsic = choose_variant(in, instruction, row, &first, &end);
    const ir_type *type = working_type(in, import_type(in, instruction[1]), row->types);

    ir_value *arguments[2];
    uint32_t count = end - first;
    if (count > UTIL_COUNT(arguments))
        spirv_invalid(in->module, "there are too many operands");
    bool is_clustered = intrinsic == row->variants[SpvGroupOperationClusteredReduce];
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = (is_clustered && i == 1 ? gll_import_fixed_value
                                               : gll_import_value)(in, instruction[first + i]);
    if (count > 0 && gll_ir_intrinsics[intrinsic].types[0] == '=')
        arguments[0] = gll_spirv_coerce(&in->b, arguments[0], type);
    if (count > 1 && ir_is_integer(arguments[1]->type->base)) /* an index of any width */
        arguments[1] = ir_convert(&in->b, arguments[1], IR_UINT);
    gll_import_define(in, instruction, import_intrinsic(in, intrinsic, type, count, arguments));
}

bool gll_import_subgroup_operation(importer *in, const uint32_t *instruction)
{
    for (const spirv_subgroup_row *row = gll_spirv_subgroup_operations; row->op; row++) {
        if (row->op == spirv_op(instruction)) {
            import_row(in, instruction, row);
            return true;
        }
    }
    return false;
}
