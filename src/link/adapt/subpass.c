/* OpenGL has no subpasses, so the host binds the attachment as a texture.
 *
 *     subpassLoad(colour)      becomes      texelFetch(colour, ivec2(gl_FragCoord.xy), 0)
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"

static bool make_texture(ir_opaque *opaque)
{
    if (opaque->kind != GLL_OPAQUE_SUBPASS_INPUT)
        return false;
    opaque->kind = GLL_OPAQUE_COMBINED;
    opaque->dimension = GLL_DIMENSION_2D;
    return true;
}

static ir_value *own_pixel(link_stage *stage, ir_builder *b)
{
    ir_value *position = ir_load(b, gll_link_frag_coord(stage));
    return ir_convert(b, gll_ir_swizzle(b, position, ir_leading_swizzle(2), 2), IR_INT);
}

static void fetch_instead(ir_iter *it, ir_stmt *stmt)
{
    if (stmt->kind != IR_CALL || stmt->function->intrinsic != IR_INTRINSIC_image_load ||
        !ir_is_texture(stmt->src[1]->type))
        return;
    ir_builder *b = &it->builder;
    bool has_sample = stmt->count > 3;
    gll_ir_remove(it);
    if (!stmt->src[0])
        return;
    ir_value *operands[IR_TEXTURE_OPERAND_COUNT] = {
        [IR_TEXTURE_SAMPLER] = stmt->src[1],
        [IR_TEXTURE_COORDINATE] = own_pixel(it->context, b),
        [IR_TEXTURE_LEVEL] = has_sample ? stmt->src[3] : ir_int(b, 0),
    };
    ir_value *texel = gll_ir_texture(b, has_sample ? IR_TEXTURE_TXF_MS : IR_TEXTURE_TXF,
                                     stmt->src[0]->type, operands);
    gll_ir_insert_before(it, gll_ir_assign(b, stmt->src[0], texel));
}

void gll_link_replace_subpass_inputs(link_stage *stage)
{
    bool has_any = false;
    link_for_each_item (item, stage) {
        if (!gll_link_change_opaque(stage, item->var, make_texture))
            continue;
        gll_link_note(item, "was the input attachment %d; bind that as a texture",
                      UTIL_MAX(link_layout(item->var, IR_LAYOUT_INPUT_ATTACHMENT), 0));
        link_set_layout(item, IR_LAYOUT_INPUT_ATTACHMENT, IR_ABSENT);
        has_any = true;
    }
    if (!has_any)
        return;
    /* The fragment's position must count rows as the texture does. */
    stage->shader->settings[IR_SETTING_origin_upper_left].is_set = false;
    gll_link_change_local_opaques(stage, make_texture);
    gll_ir_iterate(stage->shader, &(ir_visitor){.stmt = fetch_instead, .context = stage});
}
