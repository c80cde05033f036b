/* The shapes and locations of inputs and outputs. */
#ifndef GLL_LINK_VARYING_H
#define GLL_LINK_VARYING_H

#include "link/program.h"

/* Whether it is an array with an element for each vertex of a primitive or a patch. */
static inline bool link_is_per_vertex(const link_item *item)
{
    return gll_ir_is_per_vertex(item->stage->shader, item->var);
}

/* Its type for one vertex. */
const ir_type *gll_link_vertex_type(const link_item *item);

/* The type that it has if that for one vertex is `type`. */
const ir_type *gll_link_with_vertex_type(const link_item *item, const ir_type *type);

/* Its own location, or that of a block's first member, or IR_ABSENT. */
int32_t gll_link_location(const ir_var *var);

static inline int32_t link_component(const ir_var *var)
{
    return UTIL_MAX(link_layout(var, IR_LAYOUT_COMPONENT), 0);
}

/* How many locations it fills between stages; with `as_uniform`, as a loose uniform. */
uint32_t gll_link_count_locations(const ir_type *type, bool as_uniform);

/* Removes the locations and components of the variable and its members. Returns whether its type
 * has changed. */
bool gll_link_drop_location(link_item *item);

#endif
