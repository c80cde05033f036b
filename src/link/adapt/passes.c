/* Catches up with what the lowering passes have done to the declarations. Those of 64-bit types add
 * one, `v_z`, right after a vector of three that has no room to grow. */
#include "link/adapt/adapt.h"
#include "link/varying.h"

static void adopt_sibling(link_item *sibling)
{
    const ir_stmt *before = sibling->declaration->previous;
    link_item *vector =
        before && before->kind == IR_DECLARE ? link_item_of(sibling->stage, before->var) : NULL;
    if (!vector || !ir_var_extras(vector->var)->declared_type)
        return;
    vector->sibling = sibling;
    sibling->origin = LINK_MADE;
    sibling->peer = vector->peer ? vector->peer->sibling : NULL;
    gll_link_note(sibling, "holds the third component of %s", vector->was.name);
}

void gll_link_follow_passes(link_stage *stage)
{
    uint32_t known = stage->items.count;
    stage->epilogue = NULL; /* it may have been inlined */
    gll_link_list_items(stage);
    for (link_item *item; (item = link_next_item(stage, &known));)
        adopt_sibling(item);

    link_for_each_item (item, stage) {
        const link_item *peer = item->peer;
        if (peer && peer->var &&
            !gll_ir_same_type(gll_link_vertex_type(item), gll_link_vertex_type(peer)))
            gll_link_fail(item, GLL_ERROR_UNSUPPORTED,
                          "'%s' is retyped otherwise at %s, where it has other neighbours",
                          link_name(&item->was), gll_link_where(peer));
    }
}
