/* Imports the instructions that build composites, take them apart or choose between them. */
#include "spirv/import/instructions.h"

static uint32_t part_count(const ir_type *type)
{
    if (type->base == IR_STRUCT)
        return type->length;
    return gll_ir_element_type(type) ? gll_ir_element_count(type) : 0;
}

static ir_value *constant_part(importer *in, const ir_value *constant, uint32_t index)
{
    const ir_type *type = constant->type;
    if (type->base != IR_STRUCT) {
        const ir_type *element = gll_ir_element_type(type);
        return gll_import_make_constant(in, element,
                                        constant->bits + (size_t)index * element->components);
    }
    const uint64_t *bits = constant->bits;
    spirv_spend(in->module, index);
    for (uint32_t i = 0; i < index; i++)
        bits += type->members[i].type->components;
    return gll_import_make_constant(in, type->members[index].type, bits);
}

/* A vector's parts may be vectors; any other type takes its own parts, one by one. */
static void check_part(importer *in, const ir_type *whole, uint32_t index, ir_value *part)
{
    if (ir_is_scalar_or_vector(whole)) {
        if (!ir_is_scalar_or_vector(part->type) || part->type->base != whole->base)
            gll_spirv_wrong_type(&in->b, "components of the result's type", part->type);
    } else if (whole->base != IR_STRUCT) {
        gll_spirv_coerce(&in->b, part, gll_ir_element_type(whole));
    } else if (index < whole->length) {
        gll_spirv_coerce(&in->b, part, whole->members[index].type);
    }
}

ir_value *gll_import_join_constants(importer *in, const uint32_t *instruction)
{
    const ir_type *type = import_type(in, instruction[1]);
    const uint32_t *ids = instruction + 3;
    uint32_t count = spirv_length(instruction) - 3;
    if (count == 0 && ir_is_empty_struct(type))
        return gll_import_make_constant(in, type, NULL);
    uint64_t components = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ir_value *part = import_item_of(in, ids[i], IMPORT_VALUE)->value;
        if (!ir_is_constant(part) || (in->scope && in->items[ids[i]].is_open))
            return NULL;
        components += part->type->components;
    }
    if (components != type->components || !import_is_data(type))
        gll_spirv_wrong_type(&in->b, "a type that the operands fill exactly", type);

    spirv_spend(in->module, type->components);
    uint64_t *bits = UTIL_NEW_ARRAY(in->arena, uint64_t, components);
    for (uint32_t i = 0, filled = 0; i < count; i++) {
        ir_value *part = in->items[ids[i]].value;
        check_part(in, type, i, part);
        memcpy(bits + filled, part->bits, part->type->components * sizeof *bits);
        filled += part->type->components;
    }
    return gll_ir_constant(&in->b, type, bits);
}

/* Swizzles of swizzles and of constants are folded, so that the result stays cheap to repeat. */
static ir_value *swizzle(importer *in, ir_value *vector, const uint32_t *components, unsigned count)
{
    uint64_t bits[4];
    unsigned packed = 0;
    bool is_nested = vector->kind == IR_SWIZZLE;
    for (unsigned i = 0; i < count; i++) {
        bits[i] = ir_is_constant(vector) ? vector->bits[components[i]] : 0;
        packed |= (is_nested ? ir_swizzle_component(vector, components[i]) : components[i])
                  << 2 * i;
    }
    if (ir_is_constant(vector))
        return gll_ir_constant(&in->b, ir_vector_type(vector->type->base, count), bits);
    return gll_ir_swizzle(&in->b, is_nested ? vector->src[0] : vector, packed, count);
}

ir_value *gll_import_part(importer *in, ir_value *whole, uint64_t index)
{
    if (index >= part_count(whole->type))
        spirv_invalid(in->module, "%s has no part %llu", gll_ir_type_name(in->arena, whole->type),
                      (unsigned long long)index);
    uint32_t part = (uint32_t)index;
    if (ir_is_scalar_or_vector(whole->type))
        return swizzle(in, whole, &part, 1);
    return ir_is_constant(whole) ? constant_part(in, whole, part) : spirv_part(&in->b, whole, part);
}

static ir_value *extract(importer *in, const uint32_t *instruction)
{
    ir_value *value = gll_import_value(in, instruction[3]);
    for (uint32_t word = 4; word < spirv_length(instruction); word++)
        value = gll_import_part(in, value, instruction[word]);
    return value;
}

/* A temporary for a result that takes statements to build. */
static ir_var *result_variable(importer *in, const uint32_t *instruction)
{
    return gll_import_result_variable(in, instruction, import_type(in, instruction[1]));
}

static void assign(importer *in, ir_value *target, ir_value *value)
{
    import_emit(in, gll_ir_assign(&in->b, target, gll_spirv_coerce(&in->b, value, target->type)));
}

static ir_value *insert(importer *in, const uint32_t *instruction)
{
    ir_builder *b = &in->b;
    ir_value *part = gll_import_value(in, instruction[3]);
    ir_value *whole = gll_import_value(in, instruction[4]);
    if (!in->scope && ir_is_scalar_or_vector(whole->type))
        return ir_op3(b, IR_vector_insert, whole, part,
                      ir_uint(b, spirv_word(in->module, instruction, 5)));

    ir_var *result = result_variable(in, instruction);
    assign(in, gll_import_load(in, result), whole);
    ir_value *target = ir_load(b, result);
    for (uint32_t word = 5; word < spirv_length(instruction); word++)
        target = gll_import_part(in, target, instruction[word]);
    if (target->kind == IR_SWIZZLE)
        import_emit(in, gll_ir_assign_masked(b, target->src[0], 1u << target->swizzle, part));
    else
        assign(in, target, part);
    return ir_load(b, result);
}

static const ir_type *operand_type(importer *in, uint32_t id)
{
    return gll_import_check_vector(in, import_item_of(in, id, IMPORT_VALUE)->value->type);
}

static ir_value *vector_operand(importer *in, uint32_t id)
{
    operand_type(in, id);
    return gll_import_value(in, id);
}

static ir_value *construct_vector(importer *in, const uint32_t *ids, uint32_t count)
{
    bool is_splat = count > 1 && count <= 4 && operand_type(in, ids[0])->rows == 1;
    for (uint32_t i = 1; i < count; i++)
        is_splat &= ids[i] == ids[0];
    if (is_splat)
        return swizzle(in, vector_operand(in, ids[0]), (const uint32_t[4]){0}, count);

    ir_value *components[4];
    uint32_t filled = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rows = operand_type(in, ids[i])->rows;
        if (filled + rows > UTIL_COUNT(components))
            spirv_invalid(in->module, "the operands have more than 4 components");
        if (rows > 1)
            gll_import_settle(in, ids[i]);
        for (uint32_t row = 0; row < rows; row++) {
            ir_value *operand = gll_import_value(in, ids[i]);
            components[filled++] = rows > 1 ? swizzle(in, operand, &row, 1) : operand;
        }
    }
    return ir_vector(&in->b, filled, components);
}

static ir_value *construct(importer *in, const uint32_t *instruction)
{
    const ir_type *type = import_type(in, instruction[1]);
    const uint32_t *ids = instruction + 3;
    uint32_t count = spirv_length(instruction) - 3;
    ir_value *constant = gll_import_join_constants(in, instruction);
    if (constant)
        return constant;
    if (ir_is_scalar_or_vector(type))
        return construct_vector(in, ids, count);

    if (count != part_count(type))
        spirv_invalid(in->module, "expected %u operands, found %u", part_count(type), count);
    ir_var *result = result_variable(in, instruction);
    for (uint32_t i = 0; i < count; i++) {
        ir_value *part = gll_import_value(in, ids[i]);
        assign(in, gll_import_part(in, gll_import_load(in, result), i), part);
    }
    return ir_load(&in->b, result);
}

static ir_value *shuffle(importer *in, const uint32_t *instruction)
{
    uint32_t count = spirv_length(instruction) - 5;
    uint32_t first_rows = operand_type(in, instruction[3])->rows;
    uint32_t all_rows = first_rows + operand_type(in, instruction[4])->rows;
    if (count < 2 || count > 4)
        spirv_invalid(in->module, "expected from 2 to 4 components, found %u", count);

    uint32_t sources[4];
    uint32_t components[4];
    bool has_one_source = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = instruction[5 + i] == UINT32_MAX ? 0 : instruction[5 + i];
        if (index >= all_rows)
            spirv_invalid(in->module, "the operands have no component %u", index);
        sources[i] = instruction[index < first_rows ? 3 : 4];
        components[i] = index < first_rows ? index : index - first_rows;
        has_one_source &= sources[i] == sources[0];
    }
    if (has_one_source)
        return swizzle(in, gll_import_value(in, sources[0]), components, count);

    ir_value *scalars[4];
    for (uint32_t i = 0; i < count; i++) {
        gll_import_settle(in, sources[i]);
        scalars[i] = swizzle(in, gll_import_value(in, sources[i]), &components[i], 1);
    }
    return ir_vector(&in->b, count, scalars);
}

static ir_value *select_value(importer *in, const uint32_t *instruction)
{
    ir_builder *b = &in->b;
    ir_value *condition = vector_operand(in, instruction[3]);
    ir_value *choices[] = {gll_import_value(in, instruction[4]),
                           gll_import_value(in, instruction[5])};
    if (ir_is_scalar_or_vector(choices[0]->type))
        return ir_select(b, condition, choices[0], choices[1]);

    condition = gll_spirv_coerce(b, condition, ir_scalar_type(IR_BOOL));
    if (ir_is_constant(condition))
        return choices[!condition->bits[0]];
    ir_var *result = result_variable(in, instruction);
    gll_import_load(in, result);
    ir_stmt *stmt = gll_ir_statement(b, IR_IF, condition);
    for (unsigned i = 0; i < 2; i++)
        gll_ir_link(&stmt->blocks[i], NULL, ir_assign(b, result, choices[i]));
    import_emit(in, stmt);
    return ir_load(b, result);
}

static ir_value *dynamic_component(importer *in, const uint32_t *instruction, ir_op op)
{
    ir_value *operands[3];
    unsigned count = op == IR_vector_insert ? 3 : 2;
    for (unsigned i = 0; i < count; i++)
        operands[i] = vector_operand(in, instruction[3 + i]);
    ir_value **index = &operands[count - 1];
    if (ir_is_integer((*index)->type->base) && ir_bit_width((*index)->type->base) != 32)
        *index = ir_convert(&in->b, *index, IR_INT);
    return gll_ir_expression(&in->b, op, NULL, count, operands);
}

/* Copies between types that have the same shape, but whose structs may be named differently. */
static void copy_parts(importer *in, ir_var *to, uint32_t from, uint32_t *path, uint32_t depth)
{
    ir_value *target = gll_import_load(in, to);
    ir_value *source = gll_import_value(in, from);
    spirv_spend(in->module, 16 * (depth + 1));
    for (uint32_t i = 0; i < depth; i++) {
        target = gll_import_part(in, target, path[i]);
        source = gll_import_part(in, source, path[i]);
    }
    if (ir_is_numeric(target->type) || gll_ir_same_type(target->type, source->type)) {
        assign(in, target, source);
        return;
    }
    for (path[depth] = 0; path[depth] < part_count(target->type); path[depth]++)
        copy_parts(in, to, from, path, depth + 1);
}

static ir_value *copy_logically(importer *in, const uint32_t *instruction)
{
    uint32_t path[IR_MAX_TYPE_DEPTH + 1];
    ir_var *result = result_variable(in, instruction);
    import_item_of(in, instruction[3], IMPORT_VALUE);
    gll_import_settle(in, instruction[3]);
    copy_parts(in, result, instruction[3], path, 0);
    return ir_load(&in->b, result);
}

bool gll_import_composite(importer *in, const uint32_t *instruction)
{
    ir_value *value;
    switch (spirv_op(instruction)) {
    case SpvOpCompositeExtract: value = extract(in, instruction); break;
    case SpvOpCompositeInsert: value = insert(in, instruction); break;
    case SpvOpCompositeConstruct: value = construct(in, instruction); break;
    case SpvOpVectorShuffle: value = shuffle(in, instruction); break;
    case SpvOpSelect: value = select_value(in, instruction); break;
    case SpvOpCopyLogical: value = copy_logically(in, instruction); break;
    case SpvOpVectorExtractDynamic:
        value = dynamic_component(in, instruction, IR_vector_extract);
        break;
    case SpvOpVectorInsertDynamic:
        value = dynamic_component(in, instruction, IR_vector_insert);
        break;
    default: return false;
    }
    gll_import_define(in, instruction, value);
    return true;
}
