/* ES has no arrays as attributes, so each element becomes an attribute.
 *
 *     layout(location = 3) in vec4 w[2];
 * becomes
 *     layout(location = 3) in vec4 w_0;   layout(location = 4) in vec4 w_1;
 *     vec4 w[2];   w[0] = w_0;   w[1] = w_1;
 */
#include "ir/arithmetic.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"
#include "link/varying.h"

enum { MOST_LOCATIONS = 64 }; /* more than any driver has */

/* One that a pass has retyped may no longer have a location for each element. */
static bool can_be_split(const link_item *item)
{
    const ir_var *var = item->var;
    return var->mode == IR_MODE_INPUT && var->type->base == IR_ARRAY && var->type->is_concrete &&
           !ir_var_extras(var)->declared_type &&
           link_layout(var, IR_LAYOUT_LOCATION) < MOST_LOCATIONS &&
           gll_link_count_locations(var->type, false) <= MOST_LOCATIONS;
}

static void split(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    ir_var *array = item->var;
    const ir_type *type = array->type->element;
    int32_t location = link_layout(array, IR_LAYOUT_LOCATION);
    ir_block copies = {0};
    for (uint32_t i = 0; i < array->type->length; i++) {
        const char *name = gll_arena_format(b.shader->arena, "%s_%u", array->name, i);
        ir_var *var = gll_ir_variable(&b, name, type, IR_MODE_INPUT);
        link_item *element = gll_link_add_item(item->stage, var, LINK_MADE, item);
        gll_link_note(element, "is element %u of the attribute %s", i, item->was.name);
        if (location != IR_ABSENT)
            link_set_layout(element, IR_LAYOUT_LOCATION,
                            location + (int32_t)(i * gll_link_count_locations(type, false)));
        gll_ir_link(&copies, NULL,
                    gll_ir_assign(&b, gll_ir_part(&b, ir_load(&b, array), i), ir_load(&b, var)));
    }
    gll_link_make_private(item);
    gll_link_on_entry(item->stage, &copies);
}

void gll_link_split_attributes(link_stage *stage)
{
    link_for_each_item (item, stage) {
        if (stage->shader->stage == GLL_STAGE_VERTEX && can_be_split(item))
            split(item);
    }
}
