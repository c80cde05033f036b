/* Makes what cannot be interpolated flat, and has both sides of a varying say the same, as GLSL
 * before 4.40 demands. The reader decides. Integers are flat in every stage, and not only where
 * they must be, so that stages that are translated alone agree too. */
#include "link/adapt/adapt.h"
#include "link/edit.h"

static bool must_be_flat(const ir_type *type, uint32_t qualifiers)
{
    return type->contains & (IR_TYPES_INTEGER | IR_TYPES_DOUBLE) && !(qualifiers & IR_PATCH);
}

static void flatten_members(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    const ir_type *block = ir_without_arrays(item->var->type);
    ir_member *members =
        util_duplicate(b.shader->arena, block->members, block->length * sizeof *members);
    for (uint32_t i = 0; i < block->length; i++) {
        if (must_be_flat(members[i].type, members[i].qualifiers | item->var->qualifiers))
            members[i].interpolation = GLL_INTERPOLATION_FLAT;
    }
    block = gll_link_record(&b, block->name, members, block->length, true);
    item->var->type = gll_link_arrays_like(&b, block, item->var->type);
}

static void set_interpolation(const link_item *item, gll_interpolation interpolation)
{
    if (ir_var_extras(item->var)->interpolation != interpolation)
        gll_ir_edit_extras(item->stage->shader, item->var)->interpolation = interpolation;
}

static void agree(const link_item *input, const link_item *output)
{
    enum { SAMPLING = IR_CENTROID | IR_SAMPLE };
    const glsl_language *language = &input->stage->program->language;
    set_interpolation(output, ir_var_extras(input->var)->interpolation);
    output->var->qualifiers &= ~(uint32_t)SAMPLING;
    output->var->qualifiers |= input->var->qualifiers & SAMPLING;
    if (!language->es && language->version < 420) {
        output->var->qualifiers |= input->var->qualifiers & IR_INVARIANT;
        input->var->qualifiers |= output->var->qualifiers & IR_INVARIANT;
    }
}

void gll_link_match_interpolation(link_stage *stage)
{
    bool has_new_types = false;
    link_for_each_item (item, stage) {
        if (!link_is_varying(item))
            continue;
        const ir_var *var = item->var;
        if (must_be_flat(var->type, var->qualifiers) && link_is_block(var)) {
            flatten_members(item);
            has_new_types = true;
        } else if (must_be_flat(var->type, var->qualifiers)) {
            set_interpolation(item, GLL_INTERPOLATION_FLAT);
        }
        if (item->peer && item->peer->var)
            agree(item, item->peer);
    }
    if (has_new_types)
        gll_link_refresh_types(stage);
}
