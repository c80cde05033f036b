/* Finds the variables and members whose new shapes would run into a neighbour's location.
 *
 * Between stages, a 3-vector leaves half of its second location free, and a scalar may lie there.
 * The vector is then split, so that every word stays where it was:
 *
 *     location 0    a.x  a.y        uvec4 a
 *     location 1    a.z  b          uvec2 a_z    uvec2 b
 *
 * Under OpenGL's rules a loose uniform or a vertex input of three or four components has one
 * location, and a loose matrix too. Nothing can stand in for those without a gap after them.
 */
#include "glsl/types/retype/locations.h"

#include "glsl/types/retype/host_types.h"

#include <stdlib.h>

/* A variable, or a member of its block. */
typedef struct located {
    const ir_var *var;
    uint32_t member;
    const char *name;
    const ir_type *type; /* as declared */
    uint32_t space;      /* the mode, with PER_PATCH */
    uint64_t location;
    uint32_t component;
} located;

enum { PER_PATCH = 1 << 8 };

typedef UTIL_ARRAY(located) located_list;

static const ir_type *declared_type(const ir_var *var)
{
    return host_removed_types(var) ? var->extra->declared_type : var->type;
}

/* Counts the `removed` types in their new shapes. Other 64-bit vectors have one location if
 * `is_compact`. */
static uint64_t location_count(const ir_type *type, const ir_var *var, ir_type_set removed,
                               bool is_compact)
{
    if (type->base == IR_ARRAY)
        return UTIL_MAX(type->length, 1) * location_count(type->element, var, removed, is_compact);
    if (type->base == IR_STRUCT) {
        uint64_t count = 0;
        for (uint32_t i = 0; i < type->length; i++)
            count += location_count(type->members[i].type, var, removed, is_compact);
        return count;
    }
    bool is_retyped = type->contains & removed;
    if (!ir_is_numeric(type) || (var->mode == IR_MODE_UNIFORM && !is_retyped))
        return 1;
    bool is_long = type->rows > 2 && ir_bit_width(type->base) == 64;
    return (uint64_t)type->columns * (is_long && (is_retyped || !is_compact) ? 2 : 1);
}

/* ---- Listing the interface ---- */

/* A member with no location follows the one before it. */
static void list_members(util_arena *scratch, located_list *list, located block, bool has_location)
{
    for (uint32_t i = 0; i < block.type->length; i++) {
        const ir_member *member = &block.type->members[i];
        uint32_t location = member->layout[IR_LAYOUT_LOCATION];
        uint32_t component = member->layout[IR_LAYOUT_COMPONENT];
        if (!location && !has_location)
            continue;
        located item = {block.var,
                        i,
                        member->name,
                        member->type,
                        block.space | (member->qualifiers & IR_PATCH ? PER_PATCH : 0),
                        location ? location - 1 : block.location,
                        component ? component - 1 : 0};
        util_push(scratch, list, item);
        block.location = item.location + location_count(item.type, item.var, 0, false);
    }
}

static void list_variable(const ir_shader *shader, located_list *list, const ir_var *var)
{
    const int32_t *layout = ir_var_extras(var)->layout;
    bool has_location = layout[IR_LAYOUT_LOCATION] != IR_ABSENT;
    located item = {var,
                    0,
                    var->name,
                    declared_type(var),
                    var->mode | (var->qualifiers & IR_PATCH ? PER_PATCH : 0),
                    (uint32_t)layout[IR_LAYOUT_LOCATION],
                    (uint32_t)UTIL_MAX(layout[IR_LAYOUT_COMPONENT], 0)};
    if (gll_ir_is_per_vertex(shader, var))
        item.type = item.type->element;
    if (item.type->is_block && var->mode != IR_MODE_UNIFORM)
        list_members(shader->job->scratch, list, item, has_location);
    else if (has_location && !ir_without_arrays(item.type)->is_block)
        util_push(shader->job->scratch, list, item);
}

/* ---- Comparing neighbours ---- */

static int compare_locations(const void *first, const void *second)
{
    const located *a = first, *b = second;
    const uint64_t keys[][2] = {{a->space, b->space},
                                {a->location, b->location},
                                {a->component, b->component},
                                {a->var->id, b->var->id},
                                {a->member, b->member}};
    for (size_t i = 0; i < UTIL_COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static void make_room(gll_job *job, bool **is_split, const located *item, const located *next)
{
    const ir_var *var = item->var;
    uint64_t count = location_count(item->type, var, host_removed_types(var), true);
    if (next->space != item->space || item->location + count <= next->location ||
        count == location_count(item->type, var, 0, true))
        return;
    if (!ir_is_scalar_or_vector(item->type) || item->type->rows != 3 || next->component < 2)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, var->at,
                 "'%s' cannot keep location %llu: without its 64-bit type it fills %llu "
                 "locations, but '%s' is at location %llu; leave a gap between them",
                 item->name, (unsigned long long)item->location, (unsigned long long)count,
                 next->name, (unsigned long long)next->location);
    if (!is_split[var->id])
        is_split[var->id] =
            UTIL_NEW_ARRAY(job->scratch, bool, 1 + ir_without_arrays(declared_type(var))->length);
    is_split[var->id][item->member] = true;
}

/* A host finds each part of a uniform by counting from its location, so only the last may grow. */
static void check_parts(gll_job *job, const ir_var *var)
{
    const ir_type *type = declared_type(var), *last = type;
    int32_t location = var->extra->layout[IR_LAYOUT_LOCATION];
    if (location == IR_ABSENT || ir_without_arrays(type)->is_block)
        return;
    while (last->depth && last->length)
        last = last->base == IR_ARRAY ? last->element : last->members[last->length - 1].type;
    ir_type_set removed = host_removed_types(var);
    if (location_count(type, var, removed, true) - location_count(last, var, removed, true) !=
        location_count(type, var, 0, true) - location_count(last, var, 0, true))
        gll_fail(job, GLL_ERROR_UNSUPPORTED, var->at,
                 "'%s' cannot keep location %d and those after it: without its 64-bit type one "
                 "part fills more locations, and moves the next; put it in a block",
                 var->name, location);
}

/* ---- Transform feedback ---- */

/* Whether the new shape puts each word at the same offset in the buffer: it has no 3-vectors of 24
 * bytes, and no padding to a multiple of 8. Adds the bytes that the type takes to `size`. */
static bool is_captured_alike(const ir_type *type, ir_type_set removed, uint32_t *size)
{
    bool is_retyped = type->contains & removed;
    bool is_alike = !is_retyped || *size % sizeof(uint64_t) == 0;
    if (type->base == IR_ARRAY) {
        uint32_t element = 0;
        is_alike &= is_captured_alike(type->element, removed, &element);
        *size += type->length * element;
    } else if (type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length; i++)
            is_alike &= is_captured_alike(type->members[i].type, removed, size);
    } else if (ir_is_numeric(type)) {
        is_alike &= !is_retyped || type->rows != 3;
        *size += type->components * ir_bit_width(type->base) / 8;
    }
    return is_alike && (!is_retyped || *size % sizeof(uint64_t) == 0);
}

/* An output is captured if it has an offset, and so is a member of its block. */
static void check_capture(gll_job *job, const ir_var *var)
{
    ir_type_set removed = host_removed_types(var);
    const ir_type *type = ir_without_arrays(declared_type(var));
    bool is_alike = var->extra->layout[IR_LAYOUT_XFB_OFFSET] == IR_ABSENT ||
                    is_captured_alike(type, removed, &(uint32_t){0});
    for (uint32_t i = 0; type->is_block && i < type->length; i++) {
        if (type->members[i].layout[IR_LAYOUT_XFB_OFFSET])
            is_alike &= is_captured_alike(type->members[i].type, removed, &(uint32_t){0});
    }
    if (!is_alike)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, var->at,
                 "'%s' cannot be kept: it is captured by transform feedback, where its words "
                 "would leave their offsets",
                 var->name);
}

bool **gll_wide_check_locations(ir_shader *shader, bool locates_uniforms)
{
    gll_job *job = shader->job;
    located_list list = {0};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || ir_built_in_of(stmt->var))
            continue;
        const ir_var *var = stmt->var;
        bool is_located_uniform = locates_uniforms && var->mode == IR_MODE_UNIFORM;
        if (is_located_uniform || var->mode == IR_MODE_INPUT || var->mode == IR_MODE_OUTPUT)
            list_variable(shader, &list, var);
        /* Unless GLSL was read, a front end may have chosen a location that no host uses. */
        if (is_located_uniform && host_removed_types(var) && shader->dialect.version)
            check_parts(job, var);
        if (var->mode == IR_MODE_OUTPUT && host_removed_types(var))
            check_capture(job, var);
    }

    bool **is_split = UTIL_NEW_ARRAY(job->scratch, bool *, shader->var_count);
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare_locations);
    for (uint32_t i = 0, next = 1; i < list.count; i++, next = UTIL_MAX(next, i + 1)) {
        const located *item = &list.items[i];
        while (next < list.count && list.items[next].space == item->space &&
               list.items[next].location == item->location)
            next++;
        if (next < list.count)
            make_room(job, is_split, item, &list.items[next]);
    }
    return is_split;
}
