/* What may share a location, by GLSL 4.60, 4.4.1 and 4.4.3. Inputs or outputs may, if their
 * components differ and their kinds of number and their interpolation do not. Uniforms may not. */
#include "link/check/check.h"
#include "link/varying.h"

#include <stdlib.h>

/* ---- Inputs and outputs ---- */

/* Far more than any driver has. */
enum { MOST_LOCATIONS = 1024, COMPONENTS = 4 };

/* A variable, or a member of a block. */
typedef struct tenant {
    const link_item *item;
    const char *name;
    gll_interpolation interpolation;
    uint32_t qualifiers;
    uint32_t first_component;
} tenant;

typedef struct place {
    tenant first;
    ir_base base;
    unsigned taken; /* a bit for each component */
} place;

static bool is_sampled_alike(const tenant *a, const tenant *b)
{
    return UTIL_MAX(a->interpolation, GLL_INTERPOLATION_SMOOTH) ==
               UTIL_MAX(b->interpolation, GLL_INTERPOLATION_SMOOTH) &&
           !((a->qualifiers ^ b->qualifiers) & (IR_CENTROID | IR_SAMPLE | IR_PATCH));
}

static void take(util_map *places, const tenant *t, uint32_t location, ir_base base, unsigned mask)
{
    if (location >= MOST_LOCATIONS)
        gll_link_fail(t->item, GLL_ERROR_LIMIT, "'%s' goes past the limit of %d locations", t->name,
                      MOST_LOCATIONS);
    util_arena *arena = t->item->stage->program->arena;
    const ir_var *var = t->item->var;
    uint32_t key[] = {var->mode, link_layout(var, IR_LAYOUT_INDEX) > 0, location};
    place **entry = (place **)gll_map_copied_entry(arena, places, key, sizeof key);
    if (!*entry)
        *entry = util_duplicate(arena, &(place){*t, base, 0}, sizeof(place));

    place *p = *entry;
    bool is_same_kind =
        ir_is_float(p->base) == ir_is_float(base) && ir_bit_width(p->base) == ir_bit_width(base);
    const char *problem = p->taken & mask                   ? "their components overlap"
                          : !is_same_kind                   ? "their kinds of number differ"
                          : !is_sampled_alike(&p->first, t) ? "their interpolation differs"
                                                            : NULL;
    if (problem)
        gll_link_fail(t->item, GLL_ERROR_INVALID, "'%s' shares location %u with '%s', but %s",
                      t->name, location, p->first.name, problem);
    p->taken |= mask;
}

/* Returns the location that follows. */
static uint32_t take_all(util_map *places, const tenant *t, uint32_t location, const ir_type *type)
{
    if (ir_is_scalar_or_vector(type)) {
        unsigned count = type->rows * (ir_bit_width(type->base) == 64 ? 2u : 1u);
        unsigned mask = ((1u << count) - 1) << t->first_component % COMPONENTS;
        for (; mask; mask >>= COMPONENTS)
            take(places, t, location++, type->base, mask & ((1u << COMPONENTS) - 1));
    } else if (type->base == IR_STRUCT) {
        for (const ir_member *m = type->members; m < type->members + type->length; m++) {
            const uint32_t *layout = m->layout;
            tenant member = {
                t->item, m->name, m->interpolation ? m->interpolation : t->interpolation,
                m->qualifiers | t->qualifiers, UTIL_MAX(layout[IR_LAYOUT_COMPONENT], 1) - 1};
            if (layout[IR_LAYOUT_LOCATION] && type == gll_link_vertex_type(t->item))
                location = layout[IR_LAYOUT_LOCATION] - 1;
            location = take_all(places, &member, location, m->type);
        }
    } else if (type->base == IR_ARRAY || ir_is_matrix(type)) {
        for (uint32_t i = 0; i < gll_ir_element_count(type); i++)
            location = take_all(places, t, location, gll_ir_element_type(type));
    }
    return location;
}

void gll_link_check_locations(link_stage *stage)
{
    util_map places = {0};
    link_for_each_item (item, stage) {
        const ir_var *var = item->var;
        bool may_alias = var->mode == IR_MODE_INPUT && stage->shader->stage == GLL_STAGE_VERTEX &&
                         !stage->shader->dialect.es;
        if (ir_is_resource(var) || may_alias || gll_link_location(var) == IR_ABSENT)
            continue;
        tenant t = {item, link_name(var), ir_var_extras(var)->interpolation, var->qualifiers,
                    (uint32_t)link_component(var)};
        take_all(&places, &t, (uint32_t)gll_link_location(var), gll_link_vertex_type(item));
    }
}

/* ---- Uniforms ---- */

typedef struct range {
    uint32_t first;
    uint32_t order;
    const link_item *item;
} range;

static int compare_ranges(const void *left, const void *right)
{
    const range *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void gll_link_check_uniform_locations(link_program *program)
{
    UTIL_ARRAY(range) ranges = {0};
    link_for_each_stage (stage, program) {
        link_for_each_item (item, stage) {
            int32_t location = link_layout(item->var, IR_LAYOUT_LOCATION);
            if (item->var->mode == IR_MODE_UNIFORM && !item->peer && location != IR_ABSENT)
                util_push(program->arena, &ranges, (range){(uint32_t)location, ranges.count, item});
        }
    }
    if (ranges.count > 1)
        qsort(ranges.items, ranges.count, sizeof(range), compare_ranges);
    for (uint32_t i = 1; i < ranges.count; i++) {
        const range *earlier = &ranges.items[i - 1], *later = &ranges.items[i];
        const ir_var *var = earlier->item->var;
        if (later->first - earlier->first < gll_link_count_locations(var->type, true))
            gll_link_fail(later->item, GLL_ERROR_INVALID,
                          "the uniform '%s' shares location %u with '%s' at %s",
                          later->item->var->name, later->first, var->name,
                          gll_link_where(earlier->item));
    }
}
