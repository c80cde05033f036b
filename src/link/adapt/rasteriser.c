/* Has a vertex and a fragment shader do between them what WebGL2's rasteriser cannot.
 *
 * The rasteriser interpolates v / w, and divides by gl_FragCoord.w. So for `noperspective`,
 *
 *     v *= gl_Position.w;    at the end of one stage,    v * gl_FragCoord.w    in the other.
 *
 * Clip distances become a varying, and the fragment is discarded where one is negative. That comes
 * last, so that its neighbours still have derivatives. */
#include "ir/arithmetic.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"

enum { W = 3, MOST_DISTANCES = 8, MOST_COMPONENTS = 128 };

/* ---- noperspective ---- */

static void scale(ir_builder *b, ir_block *code, ir_value *place, ir_var *position)
{
    if (ir_is_numeric(place->type)) {
        ir_value *w = ir_component(b, ir_load(b, position), W);
        gll_ir_link(code, NULL, gll_ir_assign(b, place, ir_mul(b, place, w)));
        return;
    }
    for (uint32_t i = 0; i < place->type->length; i++)
        scale(b, code, gll_ir_part(b, place, i), position);
}

/* gl_FragCoord.w is that of the pixel's centre, so no other point will do. */
static bool is_linear_at_centre(const link_item *item)
{
    const ir_var *var = item->var;
    return ir_var_extras(var)->interpolation == GLL_INTERPOLATION_NOPERSPECTIVE &&
           !(var->qualifiers & (IR_CENTROID | IR_SAMPLE)) && var->type->contains == 1 << IR_FLOAT &&
           var->type->components <= MOST_COMPONENTS;
}

static void undo_perspective(link_stage *vertex, link_stage *fragment, ir_var *position)
{
    ir_block writes = {0}, reads = {0};
    link_for_each_item (input, fragment) {
        if (input->var->mode != IR_MODE_INPUT || !input->peer || !is_linear_at_centre(input))
            continue;
        ir_builder b = gll_link_builder(input->peer);
        scale(&b, &writes, ir_load(&b, input->peer->var), position);
        gll_link_note(input->peer, "was noperspective; it is multiplied by gl_Position.w");

        b = gll_link_builder(input);
        ir_var *copy = gll_link_add_copy(input);
        gll_ir_link(&reads, NULL, ir_assign(&b, copy, ir_load(&b, input->var)));
        scale(&b, &reads, ir_load(&b, copy), gll_link_frag_coord(fragment));
        input->var->extra->interpolation = GLL_INTERPOLATION_DEFAULT;
    }
    gll_link_use_copies(fragment, &reads);
    if (writes.first)
        gll_link_on_exit(vertex, &writes);
    link_for_each_item (output, vertex) {
        if (!output->reader && is_linear_at_centre(output))
            output->var->extra->interpolation = GLL_INTERPOLATION_DEFAULT;
    }
}

/* ---- Clip distances ---- */

static void make_varying(link_item *item)
{
    item->var->name = "gll_ClipDistance";
    item->origin = LINK_MADE;
    gll_ir_edit_extras(item->stage->shader, item->var)->built_in = GLL_NOT_BUILT_IN;
}

static void discard_clipped(link_stage *fragment, link_item *output)
{
    ir_builder b = {.shader = fragment->shader};
    link_item *input = gll_link_find_built_in(fragment, GLL_BUILT_IN_ClipDistance);
    if (!input)
        input = gll_link_add_item(
            fragment, gll_ir_variable(&b, "", output->var->type, IR_MODE_INPUT), LINK_MADE, NULL);
    input->var->type = output->var->type;
    gll_link_refresh_types(fragment);
    make_varying(input);
    make_varying(output);
    input->peer = output;
    output->reader = input;
    gll_link_note(output, "was gl_ClipDistance; the fragment shader discards what it clips");

    link_item *mask = gll_link_add_uniform(fragment, "gll_DisabledClipDistances", IR_INT);
    gll_link_note(mask, "is new: set its bit N in place of disabling GL_CLIP_DISTANCEN");
    ir_block tests = {0};
    for (uint32_t i = 0; i < input->var->type->length; i++) {
        ir_value *clips = ir_less_imm(&b, gll_ir_part(&b, ir_load(&b, input->var), i), 0);
        ir_value *disabled = ir_and_imm(&b, ir_load(&b, mask->var), 1 << i);
        clips = ir_logic_and(&b, ir_equal_imm(&b, disabled, 0), clips);
        gll_ir_link(&tests, NULL, gll_ir_statement(&b, IR_DISCARD, clips));
    }
    gll_link_on_exit(fragment, &tests);
}

static void replace_clip_distances(link_stage *vertex, link_stage *fragment)
{
    link_item *output = gll_link_find_built_in(vertex, GLL_BUILT_IN_ClipDistance);
    if (!output || output->var->type->length == 0 || output->var->type->length > MOST_DISTANCES)
        return;
    gll_link_count_uses(vertex);
    if (output->uses.all)
        discard_clipped(fragment, output);
}

void gll_link_help_rasteriser(link_stage *stage)
{
    link_stage *vertex = stage->previous;
    if (!vertex || vertex->shader->stage != GLL_STAGE_VERTEX ||
        stage->shader->stage != GLL_STAGE_FRAGMENT)
        return;
    const link_item *position = gll_link_find_built_in(vertex, GLL_BUILT_IN_Position);
    if (position)
        undo_perspective(vertex, stage, position->var);
    replace_clip_distances(vertex, stage);
}
