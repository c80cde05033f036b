/* OpenGL has no push constants. They become uniforms that the host sets by the same names:
 *
 *     uniform PC { mat4 mvp; } pc;     a uniform struct, with `pc.mvp`
 *     uniform PC { mat4 mvp; };        a uniform block, if it lies as std140 does;
 *                                      or else a loose uniform for each member
 */
#include "link/adapt/adapt.h"
#include "link/adapt/std140.h"
#include "link/edit.h"
#include "link/split.h"

static bool is_bare_and_irregular(const link_item *item)
{
    ir_builder b = gll_link_builder(item);
    uint32_t qualifiers = item->var->qualifiers;
    return qualifiers & IR_PUSH_CONSTANT && qualifiers & IR_ANONYMOUS &&
           !gll_link_is_std140(&b, item->var->type);
}

/* Only a block can be row-major. */
static void note_rows(link_item *item, const ir_member *member)
{
    const ir_type *type = ir_without_arrays(member->type);
    if (member->row_major && ir_is_matrix(type))
        gll_link_note(item, "had %s row-major; set it with transpose = true", member->name);
    for (uint32_t i = 0; type->base == IR_STRUCT && type->contains && i < type->length; i++)
        note_rows(item, &type->members[i]);
}

static void make_struct(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    const ir_type *block = item->var->type;
    item->var->type = gll_link_record(&b, block->name, block->members, block->length, false);
    gll_link_note(item, "was the push constants; it is a uniform struct");
    for (uint32_t i = 0; i < block->length; i++)
        note_rows(item, &block->members[i]);
}

static void make_loose(link_item *item, const ir_type *block)
{
    for (uint32_t i = 0; i < block->length; i++) {
        item->pieces[i]->var->qualifiers &= ~(uint32_t)IR_PUSH_CONSTANT;
        gll_link_note(item->pieces[i], "was the push constant at offset %u; it is a uniform",
                      block->members[i].offset);
        note_rows(item->pieces[i], &block->members[i]);
    }
}

void gll_link_replace_push_constants(link_stage *stage)
{
    link_for_each_item (item, stage) {
        ir_var *var = item->var;
        if (!(var->qualifiers & IR_PUSH_CONSTANT) || var->type->base != IR_STRUCT)
            continue;
        if (is_bare_and_irregular(item)) {
            gll_link_split(stage, is_bare_and_irregular);
            make_loose(item, var->type);
        } else if (var->qualifiers & IR_ANONYMOUS) {
            gll_link_note(item, "was the push constants; it is a uniform block");
        } else {
            make_struct(item);
            gll_link_refresh_types(stage);
        }
        var->qualifiers &= ~(uint32_t)IR_PUSH_CONSTANT;
    }
}
