/* Finds the variables and members whose new types would run into a neighbour's location.
 *
 * Between stages, a 3-vector leaves half of its second location free, and a scalar may lie there.
 * The vector is then split, so that every word stays where it was:
 *
 *     location 0    a.x  a.y        uvec4 a
 *     location 1    a.z  b          uvec2 a_z    uvec2 b
 *
 * Under OpenGL's rules a loose uniform or a vertex input of three or four components has one
 * location, and a loose matrix too. Nothing can stand in for those without a gap after them, and
 * inside a uniform array or struct there is no gap.
 */
#include "spirv/patch/phases.h"
#include "spirv/read/entry.h"

#include <stdlib.h>

/* A variable, or a member of a block's type. */
typedef struct located {
    uint32_t id;
    uint32_t member; /* or SPIRV_WHOLE */
    uint32_t type;
    uint32_t space; /* a storage class, with PER_PATCH */
    uint64_t location;
    uint32_t component;
    bool has_location;
} located;

enum { PER_PATCH = 1 << 30 };

typedef UTIL_ARRAY(located) located_list;

/* Counts a wide type as it will be if `retyped`, and otherwise as OpenGL counts a uniform or a
 * vertex input. */
static uint64_t location_count(patcher *p, uint32_t type, uint32_t space, bool retyped)
{
    const patch_item *item = &p->items[type];
    const uint32_t *definition = spirv_definition(p->module, type);
    const ir_type *numeric = item->numeric;
    bool is_uniform = space == SpvStorageClassUniformConstant;
    spirv_spend(p->module, 1);
    if (numeric && retyped && (item->is_wide || !is_uniform))
        return numeric->columns * (numeric->rows > 2 && ir_bit_width(numeric->base) == 64 ? 2 : 1);
    if (numeric)
        return is_uniform ? 1 : numeric->columns;
    if (item->depth > IR_MAX_TYPE_DEPTH)
        spirv_past_limit(p->module, "types nest deeper than %d levels", IR_MAX_TYPE_DEPTH);

    uint64_t count = 0;
    if (spirv_op(definition) == SpvOpTypeArray)
        count = gll_patch_default_value(p, definition[3]) *
                location_count(p, definition[2], space, retyped);
    for (uint32_t i = 2; spirv_op(definition) == SpvOpTypeStruct && i < spirv_length(definition);
         i++)
        count += location_count(p, definition[i], space, retyped);
    return UTIL_MIN(UTIL_MAX(count, 1), INT32_MAX);
}

/* ---- Listing an interface ---- */

static void read_decoration(located *item, const spirv_decoration *decoration)
{
    if (decoration->kind == SpvDecorationLocation) {
        item->location = decoration->value;
        item->has_location = true;
    } else if (decoration->kind == SpvDecorationComponent) {
        item->component = decoration->value;
    } else if (decoration->kind == SpvDecorationPatch) {
        item->space |= PER_PATCH;
    }
}

/* A member with no location follows the one before it. */
static void list_members(patcher *p, located_list *list, located block)
{
    const uint32_t *definition = gll_spirv_expect(p->module, block.type, SpvOpTypeStruct);
    uint32_t count = spirv_length(definition) - 2;
    located *members = UTIL_NEW_ARRAY(p->arena, located, count);
    spirv_spend(p->module, 16 * count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = (located){block.type, i, definition[2 + i], .space = block.space};
    spirv_for_each_decoration (decoration, p->module, block.type) {
        if (decoration->member < count)
            read_decoration(&members[decoration->member], decoration);
    }
    for (located *member = members; member < members + count; member++) {
        if (!member->has_location && !block.has_location)
            continue;
        if (!member->has_location)
            member->location = block.location;
        util_push(p->arena, list, *member);
        block.location = member->location + location_count(p, member->type, block.space, true);
    }
}

/* Whether the variable is an array with an element for each vertex, all at the same locations. */
static bool is_per_vertex(patcher *p, SpvExecutionModel model, const located *variable)
{
    bool is_input = variable->space == SpvStorageClassInput;
    bool is_output = variable->space == SpvStorageClassOutput;
    switch (model) {
    case SpvExecutionModelTessellationControl: return is_input || is_output;
    case SpvExecutionModelTessellationEvaluation:
    case SpvExecutionModelGeometry: return is_input;
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT: return is_output;
    default: return spirv_find_decoration(p->module, variable->id, SpvDecorationPerVertexKHR);
    }
}

static void list_variable(patcher *p, located_list *list, SpvExecutionModel model,
                          const uint32_t *variable)
{
    spirv_module *module = p->module;
    located item = {variable[2], SPIRV_WHOLE,
                    gll_spirv_expect(module, variable[1], SpvOpTypePointer)[3],
                    .space = variable[3]};
    spirv_for_each_decoration (decoration, module, variable[2])
        read_decoration(&item, decoration);
    const uint32_t *type = spirv_definition(module, item.type);
    if (spirv_op(type) == SpvOpTypeArray && is_per_vertex(p, model, &item))
        item.type = type[2];
    if (spirv_find_decoration(module, item.type, SpvDecorationBlock))
        list_members(p, list, item);
    else if (item.has_location)
        util_push(p->arena, list, item);
}

/* ---- Comparing neighbours ---- */

static int compare_locations(const void *first, const void *second)
{
    const located *a = first;
    const located *b = second;
    const uint64_t keys[][2] = {{a->space, b->space},
                                {a->location, b->location},
                                {a->component, b->component},
                                {a->id, b->id},
                                {a->member, b->member}};
    for (size_t i = 0; i < UTIL_COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static const char *name_of(patcher *p, const located *named)
{
    return named->member == SPIRV_WHOLE ? gll_patch_label(p, named->id)
                                        : gll_patch_member_name(p, named->id, named->member);
}

static void make_room(patcher *p, const located *item, const located *next)
{
    if (!p->items[item->type].is_wide || next->space != item->space)
        return;
    uint64_t count = location_count(p, item->type, item->space, true);
    if (item->location + count <= next->location ||
        count == location_count(p, item->type, item->space, false))
        return;
    const ir_type *numeric = p->items[item->type].numeric;
    if (numeric && numeric->components == 3 && next->component >= 2) {
        bool **is_split = &p->items[item->id].is_split;
        if (!*is_split)
            *is_split =
                UTIL_NEW_ARRAY(p->arena, bool, spirv_length(spirv_definition(p->module, item->id)));
        (*is_split)[item->member == SPIRV_WHOLE ? 0 : item->member] = true;
        return;
    }
    p->module->current = spirv_definition(p->module, item->id);
    spirv_unsupported(p->module,
                      "'%s' cannot keep location %llu: without its 64-bit type it fills %llu "
                      "locations, but '%s' is at location %llu; leave a gap between them",
                      name_of(p, item), (unsigned long long)item->location,
                      (unsigned long long)count, name_of(p, next),
                      (unsigned long long)next->location);
}

static void check_neighbours(patcher *p, located_list *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_locations);
    for (uint32_t i = 0, next = 1; i < list->count; i++) {
        const located *item = &list->items[i];
        while (next < list->count && list->items[next].space == item->space &&
               list->items[next].location == item->location)
            next++;
        if (next < list->count)
            make_room(p, item, &list->items[next]);
        next = UTIL_MAX(next, i + 2);
    }
}

/* ---- Inside a uniform ---- */

static bool uniform_grows(patcher *p, uint32_t type)
{
    uint32_t space = SpvStorageClassUniformConstant;
    return location_count(p, type, space, true) != location_count(p, type, space, false);
}

/* Whether an element or a member follows one that grows. */
static bool has_moved_part(patcher *p, uint32_t type)
{
    const uint32_t *definition = spirv_definition(p->module, type);
    if (!p->items[type].is_wide)
        return false;
    if (spirv_op(definition) == SpvOpTypeArray) {
        uint32_t length;
        bool is_single = gll_patch_read_integer(p, definition[3], &length) && length == 1;
        return is_single ? has_moved_part(p, definition[2]) : uniform_grows(p, definition[2]);
    }
    if (spirv_op(definition) != SpvOpTypeStruct)
        return false;
    const uint32_t *last = spirv_next(definition) - 1;
    for (const uint32_t *member = definition + 2; member < last; member++) {
        if (uniform_grows(p, *member))
            return true;
    }
    return has_moved_part(p, *last);
}

/* No host can rely on a location that our own front end chose, and that it notes in the module. */
static bool is_assigned(patcher *p, uint64_t location)
{
    const char *note =
        gll_arena_format(p->arena, "GLL_assigned_location_%llu", (unsigned long long)location);
    spirv_for_each_global (at, p->module) {
        spirv_spend(p->module, 1);
        if (spirv_op(at) == SpvOpSourceExtension &&
            !strcmp(gll_spirv_string(p->module, at, 1), note))
            return true;
    }
    return false;
}

static void check_parts(patcher *p, const located *uniform)
{
    if (!has_moved_part(p, uniform->type) || is_assigned(p, uniform->location))
        return;
    p->module->current = spirv_definition(p->module, uniform->id);
    spirv_unsupported(p->module,
                      "'%s' cannot keep location %llu and those after it: without its 64-bit type "
                      "one part fills more locations, and moves the next; put it in a block",
                      name_of(p, uniform), (unsigned long long)uniform->location);
}

/* ---- The module ---- */

/* Each entry point has its own inputs and outputs. */
static void check_entry(patcher *p, const uint32_t *entry)
{
    located_list list = {0};
    for (const uint32_t *id = spirv_entry_interface(entry); id < spirv_next(entry); id++) {
        const uint32_t *variable = spirv_value_or_null(p->module, *id);
        if (variable && spirv_op(variable) == SpvOpVariable &&
            gll_patch_rules(variable[3]) == PATCH_STAGE)
            list_variable(p, &list, entry[1], variable);
    }
    check_neighbours(p, &list);
}

void gll_patch_check_locations(patcher *p)
{
    located_list uniforms = {0};
    spirv_for_each_global (at, p->module) {
        p->module->current = at;
        if (spirv_op(at) == SpvOpEntryPoint && !gll_patch_drops_entry(p, at))
            check_entry(p, at);
        else if (spirv_op(at) == SpvOpVariable && at[3] == SpvStorageClassUniformConstant &&
                 !p->items[at[2]].is_dropped)
            list_variable(p, &uniforms, SpvExecutionModelMax, at);
    }
    check_neighbours(p, &uniforms);
    util_for_each (uniform, &uniforms)
        check_parts(p, uniform);
}
