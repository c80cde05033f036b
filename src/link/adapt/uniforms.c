/* Vulkan has no loose uniforms. Those of all stages go into one block, laid out as std140:
 *
 *     uniform float k;  uniform mat4 m;     become     uniform gll_Uniforms { float k; mat4 m; };
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/adapt/std140.h"
#include "link/edit.h"

static void use_member(ir_iter *it, ir_value *value)
{
    const link_item *item =
        value->kind == IR_VAR_REF ? link_item_of(it->context, value->var) : NULL;
    if (item && item->holder) {
        ir_value *block = ir_load(&it->builder, item->holder->var);
        gll_ir_replace(it, gll_ir_record_ref(&it->builder, block, item->member));
    }
}

static void check_movable(const link_item *item)
{
    if (ir_var_extras(item->var)->initializer)
        gll_link_fail(item, GLL_ERROR_UNSUPPORTED, "'%s': Vulkan has no initialised uniforms",
                      item->var->name);
    if (!item->var->type->is_concrete)
        gll_link_fail(item, GLL_ERROR_UNSUPPORTED,
                      "'%s': Vulkan has no uniforms that are unsized, or structs with samplers",
                      item->var->name);
}

/* Returns the stage's block, or null if it needs none. */
static link_item *move_into_block(link_stage *stage, const ir_type *type)
{
    link_item *block = NULL;
    link_for_each_item (item, stage) {
        if (!link_is_loose(item->var))
            continue;
        if (!block) {
            ir_builder b = gll_link_builder(item);
            ir_var *var = gll_ir_variable(&b, type->name, type, IR_MODE_UNIFORM);
            var->qualifiers = IR_ANONYMOUS;
            block = gll_link_add_item(stage, var, LINK_MADE, item);
            gll_link_note(block, "is new: it holds the loose uniforms, laid out as std140");
        }
        item->holder = block;
        gll_link_note(item, "lies in %s, at offset %u", type->name,
                      type->members[item->member].offset);
    }
    if (!block)
        return NULL;
    gll_ir_iterate(stage->shader, &(ir_visitor){.value = use_member, .context = stage});
    link_for_each_item (item, stage) {
        if (item->holder)
            gll_link_remove(item);
    }
    gll_link_refresh_types(stage);
    return block;
}

void gll_link_gather_uniforms(link_program *program)
{
    UTIL_ARRAY(ir_member) members = {0};
    link_for_each_stage (stage, program) {
        link_for_each_item (item, stage) {
            if (!link_is_loose(item->var))
                continue;
            check_movable(item);
            item->member = item->peer ? item->peer->member : members.count;
            if (!item->peer)
                util_push(program->arena, &members,
                          (ir_member){.name = item->var->name, .type = item->var->type});
        }
    }
    if (members.count == 0)
        return;

    ir_builder b = {.shader = program->first->shader};
    const ir_type *type = gll_link_record(&b, "gll_Uniforms", members.items, members.count, true);
    type = gll_link_std140(&b, type);
    link_item *first = NULL;
    link_for_each_stage (stage, program) {
        link_item *block = move_into_block(stage, type);
        if (block && first)
            block->peer = first;
        else if (block)
            first = block;
    }
}
