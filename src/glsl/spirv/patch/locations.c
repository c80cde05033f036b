/* Under OpenGL's rules a loose uniform or a vertex input of three or four doubles has one location,
 * and a loose matrix too, but what stands in for them needs more. A variable that would then run
 * into the next one moves to the first locations past all the others. */
#include "glsl/spirv/patch/patcher.h"

#include <stdlib.h>

typedef struct located {
    uint32_t id;
    uint32_t location;
    uint64_t count;
    bool has_grown;
} located;

/* Counts a wide type as it will be if `retyped`, and otherwise as OpenGL counts it now. */
static uint64_t location_count(patcher *p, uint32_t type, bool is_input, bool retyped)
{
    const patch_item *item = &p->items[type];
    const uint32_t *definition = spirv_definition(p->module, type);
    spirv_spend(p->module, 1);
    if (item->numeric && retyped && item->is_wide)
        return item->numeric->columns * (item->numeric->rows > 2 ? 2 : 1);
    if (item->numeric)
        return is_input ? item->numeric->columns : 1;
    if (item->depth > IR_MAX_TYPE_DEPTH)
        spirv_past_limit(p->module, "types nest deeper than %d levels", IR_MAX_TYPE_DEPTH);

    uint64_t count = 0;
    uint32_t length = 1;
    if (spirv_op(definition) == SpvOpTypeArray) {
        gll_patch_read_integer(p, definition[3], &length);
        count = length * location_count(p, definition[2], is_input, retyped);
    }
    for (uint32_t i = 2; spirv_op(definition) == SpvOpTypeStruct && i < spirv_length(definition);
         i++)
        count += location_count(p, definition[i], is_input, retyped);
    return UTIL_MIN(UTIL_MAX(count, 1), INT32_MAX);
}

static int compare_locations(const void *first, const void *second)
{
    const located *a = first;
    const located *b = second;
    if (a->location != b->location)
        return a->location < b->location ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

void gll_patch_move_locations(patcher *p, const uint32_t *declarations, SpvStorageClass class_)
{
    spirv_module *module = p->module;
    bool is_input = class_ == SpvStorageClassInput;
    UTIL_ARRAY(located) variables = {0};
    uint64_t next_free = 0;
    for (const uint32_t *at = declarations; at < module->functions; at = spirv_next(at)) {
        if (spirv_op(at) != SpvOpVariable || at[3] != (uint32_t)class_)
            continue;
        module->current = at;
        const spirv_decoration *location =
            spirv_find_decoration(module, at[2], SpvDecorationLocation);
        if (!location)
            continue;
        uint32_t type = gll_spirv_expect(module, at[1], SpvOpTypePointer)[3];
        uint64_t count = location_count(p, type, is_input, true);
        bool has_grown = count > location_count(p, type, is_input, false);
        util_push(p->arena, &variables, (located){at[2], location->value, count, has_grown});
        next_free = UTIL_MAX(next_free, location->value + count);
    }
    if (variables.count > 1)
        qsort(variables.items, variables.count, sizeof *variables.items, compare_locations);

    for (uint32_t i = 0; i + 1 < variables.count; i++) {
        const located *variable = &variables.items[i];
        uint32_t room = variable[1].location - variable->location;
        if (!variable->has_grown || variable->count <= room || room == 0)
            continue;
        if (next_free + variable->count > INT32_MAX)
            spirv_unsupported(module, "'%s' no longer fits its locations",
                              spirv_name_of(module, variable->id));
        p->items[variable->id].moved_location = (uint32_t)next_free;
        next_free += variable->count;
    }
}
