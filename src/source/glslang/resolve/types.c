/* Makes each type when it is first needed. */
#include "source/glslang/resolve/types.h"

/* The first row for a base has the names that we write. */
static const struct {
    const char *scalar;
    const char *prefix; /* of its vectors and matrices */
    resolve_base base;
} spellings[] = {
    {"float", "", BASE_FLOAT},        {"int", "i", BASE_INT},
    {"uint", "u", BASE_UINT},         {"bool", "b", BASE_BOOL},
    {"double", "d", BASE_DOUBLE},     {"int64_t", "i64", BASE_INT64},
    {"uint64_t", "u64", BASE_UINT64}, {"float16_t", "f16", BASE_HALF},
    {"float32_t", "f32", BASE_FLOAT}, {"float64_t", "f64", BASE_DOUBLE},
    {"int32_t", "i32", BASE_INT},     {"uint32_t", "u32", BASE_UINT},
};

static const char *name_of(util_arena *arena, resolve_base base, unsigned columns, unsigned rows)
{
    size_t i = 0;
    while (spellings[i].base != base)
        i++;
    if (columns > 1)
        return gll_arena_format(arena, "%smat%ux%u", spellings[i].prefix, columns, rows);
    return rows > 1 ? gll_arena_format(arena, "%svec%u", spellings[i].prefix, rows)
                    : spellings[i].scalar;
}

const resolve_type *gll_resolve_numeric(resolve_types *types, resolve_base base, unsigned columns,
                                        unsigned rows)
{
    if (base == BASE_NONE || columns < 1 || columns > 4 || rows > 4)
        return NULL;
    resolve_type **type = &types->numeric[base][columns - 1][rows];
    if (!*type) {
        *type = UTIL_NEW(types->arena, resolve_type);
        **type = (resolve_type){name_of(types->arena, base, columns, rows), base, rows, columns,
                                .leaves = 1};
    }
    return *type;
}

static unsigned size_of(char digit)
{
    return digit >= '2' && digit <= '4' ? (unsigned)(digit - '0') : 0;
}

/* For what follows a prefix: vec3, mat2 or mat2x4. */
static const resolve_type *named_shape(resolve_types *types, resolve_base base, scan_token shape)
{
    bool has_two_sizes = shape.length == 6 && shape.text[4] == 'x';
    if (shape.length != 4 && !has_two_sizes)
        return NULL;
    unsigned rows = size_of(shape.text[shape.length - 1]);
    if (rows && scan_starts_with(&shape, "vec") && !has_two_sizes)
        return resolve_vector(types, base, rows);
    if (rows && scan_starts_with(&shape, "mat") && resolve_is_float(base))
        return gll_resolve_numeric(types, base, size_of(shape.text[3]), rows);
    return NULL;
}

const resolve_type *gll_resolve_named_numeric(resolve_types *types, const scan_token *word)
{
    bool may_have_shape = word->length > 0 && size_of(word->text[word->length - 1]);
    for (size_t i = 0; i < UTIL_COUNT(spellings); i++) {
        if (scan_is(word, spellings[i].scalar))
            return resolve_vector(types, spellings[i].base, 1);
        if (!may_have_shape || !scan_starts_with(word, spellings[i].prefix))
            continue;
        uint32_t skipped = (uint32_t)strlen(spellings[i].prefix);
        scan_token shape = {.text = word->text + skipped, .length = word->length - skipped};
        const resolve_type *type = named_shape(types, spellings[i].base, shape);
        if (type)
            return type;
    }
    return NULL;
}

static resolve_base texel_of(const char *name)
{
    if (util_starts_with(name, "isampler") || util_starts_with(name, "iimage"))
        return BASE_INT;
    return util_starts_with(name, "usampler") || util_starts_with(name, "uimage") ? BASE_UINT
                                                                                  : BASE_NONE;
}

static unsigned sizes_of(const char *name)
{
    unsigned dimensions = strstr(name, "3D")                             ? 3
                          : strstr(name, "1D") || strstr(name, "Buffer") ? 1
                                                                         : 2;
    return strstr(name, "Array") ? dimensions + 1 : dimensions;
}

const resolve_type *gll_resolve_opaque(resolve_types *types, const scan_token *word)
{
    void **entry = scan_entry(types->arena, &types->opaque, word);
    if (!*entry) {
        const char *name = gll_arena_format(types->arena, "%.*s", SCAN_TEXT(word));
        resolve_type opaque = {.texel = texel_of(name), .sizes = sizes_of(name), .leaves = 1};
        *entry = util_duplicate(types->arena, &opaque, sizeof opaque);
    }
    return *entry;
}

const resolve_type *gll_resolve_array(resolve_types *types, const resolve_type *element,
                                      uint32_t length, bool is_estimate)
{
    if (!element)
        return NULL;
    const uintptr_t key[] = {(uintptr_t)element, length, is_estimate};
    void **entry = gll_map_copied_entry(types->arena, &types->arrays, key, sizeof key);
    if (!*entry) {
        resolve_type array = {.element = element,
                              .length = length,
                              .has_estimated_length = is_estimate,
                              .leaves = element->leaves * UTIL_MAX(length, 1),
                              .depth = element->depth + 1};
        *entry = util_duplicate(types->arena, &array, sizeof array);
    }
    return *entry;
}

void gll_resolve_add_member(resolve_types *types, resolve_type *owner, const scan_token *name,
                            const resolve_type *type)
{
    uint32_t index = owner->members.count;
    util_push(types->arena, &owner->members, type);
    *scan_entry(types->arena, &owner->member_indices, name) =
        util_duplicate(types->arena, &index, sizeof index);
    if (!owner->is_reference) {
        owner->leaves += type->leaves;
        owner->depth = UTIL_MAX(owner->depth, type->depth + 1);
    }
}

const resolve_type *gll_resolve_part_type(resolve_types *types, const resolve_type *type,
                                          uint64_t index)
{
    if (!resolve_base_of(type))
        return resolve_inner_type(type, index);
    return resolve_vector(types, type->base, type->columns > 1 ? type->rows : 1);
}
