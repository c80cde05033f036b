/* Looks ids up, and checks what they stand for. */
#include "spirv/import/importer.h"

void gll_import_fail_kind(importer *in, uint32_t id, import_kind kind)
{
    static const char *const expected[] = {
        [IMPORT_TYPE] = "a type that is no pointer",
        [IMPORT_POINTER_TYPE] = "a pointer type",
        [IMPORT_VALUE] = "a value",
        [IMPORT_POINTER] = "a pointer",
        [IMPORT_BUILT_INS] = "a block",
        [IMPORT_TEXEL] = "a texel",
    };
    const char *found = spirv_describe(spirv_op(spirv_definition(in->module, id)))->name;
    import_kind actual = in->items[id].kind;
    if (actual == IMPORT_NOTHING || actual == kind)
        spirv_invalid(in->module, "expected %s, found %%%u, an %s that is not available here",
                      expected[kind], id, found);
    spirv_invalid(in->module, "%%%u: expected %s, found %s", id, expected[kind], found);
}

/* Not with printf, whose few calls would be a twentieth of a small shader's import. */
const char *gll_import_numbered_name(importer *in, const char *stem, uint32_t number)
{
    size_t length = strlen(stem);
    size_t longest = length + strlen("4294967295");
    char *first = UTIL_NEW_ARRAY(in->b.shader->arena, char, longest + 1) + longest;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    while (length > 0)
        *--first = stem[--length];
    return first;
}

const ir_type *gll_import_check_vector(importer *in, const ir_type *type)
{
    if (!ir_is_scalar_or_vector(type))
        gll_spirv_wrong_type(&in->b, "a scalar or a vector", type);
    return type;
}

uint64_t gll_import_integer(importer *in, uint32_t id)
{
    const ir_value *value = import_item_of(in, id, IMPORT_VALUE)->value;
    if (!ir_is_constant(value))
        spirv_invalid(in->module, "%%%u must be a constant", id);
    if (!ir_is_scalar(value->type) || !ir_is_integer(value->type->base))
        gll_spirv_wrong_type(&in->b, "an integer", value->type);
    in->items[id].is_fixed = true;
    return value->bits[0];
}

ir_value *gll_import_make_constant(importer *in, const ir_type *type, const uint64_t *bits)
{
    if (!import_is_data(type))
        gll_spirv_wrong_type(&in->b, "a type that can have constants", type);
    spirv_spend(in->module, type->components);
    return gll_ir_constant(&in->b, type, bits);
}
