/* The rules of GLSL 4.60, 4.3.4 and 4.4.1, for what lies where between stages. */
#include "link/varying.h"

#include "link/edit.h"

const ir_type *gll_link_vertex_type(const link_item *item)
{
    return link_is_per_vertex(item) ? item->var->type->element : item->var->type;
}

const ir_type *gll_link_with_vertex_type(const link_item *item, const ir_type *type)
{
    if (!link_is_per_vertex(item))
        return type;
    return gll_ir_array_type(item->stage->shader, item->var->at, type, item->var->type->length, 0);
}

int32_t gll_link_location(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    if (type->base == IR_STRUCT && type->members[0].layout[IR_LAYOUT_LOCATION])
        return (int32_t)(type->members[0].layout[IR_LAYOUT_LOCATION] - 1);
    return link_layout(var, IR_LAYOUT_LOCATION);
}

uint32_t gll_link_count_locations(const ir_type *type, bool as_uniform)
{
    uint64_t count = 0;
    if (type->base == IR_ARRAY)
        count = (uint64_t)UTIL_MAX(type->length, 1) *
                gll_link_count_locations(type->element, as_uniform);
    else if (type->base == IR_STRUCT)
        for (uint32_t i = 0; i < type->length && count < IR_MAX_TYPE_COMPONENTS; i++)
            count += gll_link_count_locations(type->members[i].type, as_uniform);
    else if (as_uniform || !ir_is_numeric(type))
        count = 1;
    else
        count = (uint64_t)type->columns * (type->rows * ir_bit_width(type->base) > 128 ? 2 : 1);
    return (uint32_t)UTIL_MIN(count, IR_MAX_TYPE_COMPONENTS);
}

bool gll_link_drop_location(link_item *item)
{
    link_set_layout(item, IR_LAYOUT_LOCATION, IR_ABSENT);
    link_set_layout(item, IR_LAYOUT_COMPONENT, IR_ABSENT);
    if (gll_link_location(item->var) == IR_ABSENT)
        return false;

    ir_builder b = gll_link_builder(item);
    const ir_type *block = ir_without_arrays(item->var->type);
    ir_member *members =
        util_duplicate(b.shader->arena, block->members, block->length * sizeof *members);
    for (uint32_t i = 0; i < block->length; i++)
        members[i].layout[IR_LAYOUT_LOCATION] = members[i].layout[IR_LAYOUT_COMPONENT] = 0;
    block = gll_link_record(&b, block->name, members, block->length, block->is_block);
    item->var->type = gll_link_arrays_like(&b, block, item->var->type);
    return true;
}
