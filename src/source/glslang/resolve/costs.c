/* Measures glslang's work in writing SPIR-V, where that is more than the size of the source shows:
 * it depends on the values of constants and the lengths of arrays. */
#include "source/glslang/resolve/resolver.h"

enum {
    MAX_COPIED = 1 << 14,
    MAX_CONSTANTS = 1 << 15,
    MAX_INTERFACE_VARIABLES = 1 << 14,
    MAX_INTERFACE_ELEMENTS = 1 << 24,
};

/* glslang searches a list from its start for each constant or type that it needs. Returns the
 * position there. */
static uint32_t search(resolver *r, util_map *list, const void *key, size_t size,
                       const scan_token *use)
{
    enum { STEPS_TO_START = 64 };
    uint32_t end = list->count;
    void **entry = gll_map_copied_entry(r->arena, list, key, size);
    if (!*entry)
        *entry = util_duplicate(r->arena, &end, sizeof end);
    uint32_t position = *(const uint32_t *)*entry;
    r->costs.search_steps += STEPS_TO_START + position;
    if (r->costs.search_steps > MAX_CONSTANTS * (MAX_CONSTANTS / 2.0 + STEPS_TO_START))
        gll_front_fail_limit(r->files, use, MAX_CONSTANTS,
                             "different constants and types (fewer, where they are used often)");
    return position;
}

/* Each use of a constant searches for all of its parts again. */
static uint32_t search_constant(resolver *r, resolve_constant c, const scan_token *use)
{
    if (resolve_components(c.type) == 1) {
        const uint64_t key[] = {c.type->base, c.numbers->integer};
        return search(r, &r->costs.scalars, key, sizeof key, use);
    }
    uint64_t hash = 0; /* stands for the parts, well enough to count */
    for (uint32_t i = 0; i < resolve_part_count(c.type); i++) {
        uint32_t position = search_constant(r, gll_constant_part(&r->types, &c, i), use);
        hash = (hash + position + 1) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return search(r, &r->costs.composites, &hash, sizeof hash, use);
}

void gll_resolve_count_constant(resolver *r, const resolve_value *value)
{
    search_constant(r, *value->constant, value->first);
}

/* glslang searches for an array's or a struct's type, and then for a pointer to it. */
void gll_resolve_count_variable(resolver *r, const resolve_value *variable)
{
    uintptr_t key = (uintptr_t)variable->type;
    for (int i = 0; i < 2 && resolve_is_aggregate(variable->type) && !variable->constant; i++)
        search(r, &r->costs.types, &key, sizeof key, variable->first);
}

/* glslang writes code for each element, and searches the indices of the others for its own. */
void gll_resolve_count_copy(resolver *r, const resolve_value *value)
{
    if (!resolve_is_aggregate(value->type))
        return;
    r->costs.copying += value->type->leaves * UTIL_MAX(value->type->leaves, 1024);
    if (r->costs.copying > (double)MAX_COPIED * MAX_COPIED)
        gll_front_fail_limit(r->files, value->first, MAX_COPIED,
                             "elements that are compared, or copied to or from a block, at once "
                             "(fewer, where that is done often)");
}

void gll_resolve_count_interface(resolver *r, const scan_token *name, double elements)
{
    gll_front_check_count(r->files, name, ++r->costs.interface_variables, MAX_INTERFACE_VARIABLES,
                          "inputs, outputs and uniforms");
    r->costs.interface_elements += elements;
    if (r->costs.interface_elements > MAX_INTERFACE_ELEMENTS)
        gll_front_fail_limit(r->files, name, MAX_INTERFACE_ELEMENTS,
                             "elements in inputs, outputs and uniforms");
}
