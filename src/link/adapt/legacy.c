/* Turns the variables of the compatibility profile into ordinary ones, and does for them what the
 * fixed functions did.
 *
 *     gl_FragColor = gl_Color;
 * becomes
 *     gll_FragColor = gll_FrontColor;   gll_OtherFragColors[0] = gll_FragColor;  ...
 */
#include "ir/arithmetic.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"
#include "link/varying.h"

/* The draw buffers that every driver has. */
enum { DESKTOP_DRAW_BUFFERS = 8, ES_DRAW_BUFFERS = 4 };

static bool is_named(const link_item *item, const char *name)
{
    return !strcmp(item->was.name, name);
}

/* With no target, desktop GLSL keeps them, and with them the host's fixed-function state. */
static bool stays_built_in(const link_item *item)
{
    const glsl_language *language = &item->stage->program->language;
    if (language->vulkan || is_named(item, "gl_FragColor") || is_named(item, "gl_FragData"))
        return false;
    return is_named(item, "gl_DepthRange") || (!language->is_target && !language->es);
}

static void write_every_draw_buffer(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    int32_t others =
        (item->stage->program->language.es ? ES_DRAW_BUFFERS : DESKTOP_DRAW_BUFFERS) - 1;
    const ir_type *type = gll_ir_array_type(b.shader, b.at, item->var->type, (uint32_t)others, 0);
    ir_var *var = gll_ir_variable(&b, "gll_OtherFragColors", type, IR_MODE_OUTPUT);
    link_item *added = gll_link_add_item(item->stage, var, LINK_MADE, item);
    link_set_layout(added, IR_LAYOUT_LOCATION, 1);
    gll_link_note(added, "repeats gl_FragColor for the draw buffers 1 to %d", others);

    ir_block copies = {0};
    for (int32_t i = 0; i < others; i++) {
        ir_value *other = gll_ir_array_ref(&b, ir_load(&b, var), ir_int(&b, i));
        gll_ir_link(&copies, NULL, gll_ir_assign(&b, other, ir_load(&b, item->var)));
    }
    gll_link_on_exit(item->stage, &copies);
}

/* As GL_CLAMP_VERTEX_COLOR does by default. */
static void clamp_color(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    ir_value *above_zero = ir_max_imm(&b, ir_load(&b, item->var), 0);
    ir_block clamp = {0};
    gll_ir_link(&clamp, NULL, ir_assign(&b, item->var, ir_min_imm(&b, above_zero, 1)));
    gll_link_on_exit(item->stage, &clamp);
}

static void make_ordinary(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    ir_var *var = item->var;
    bool is_vec4 = var->type == ir_vector_type(IR_FLOAT, 4);
    bool is_color = is_vec4 && link_is_varying(item) && strstr(var->name, "Color");
    if (var->extra)
        var->extra->built_in = GLL_NOT_BUILT_IN;
    if (is_named(item, "gl_FragColor") || is_named(item, "gl_FragData"))
        link_set_layout(item, IR_LAYOUT_LOCATION, 0);
    if (item->stage->program->is_spirv)
        return;

    const char *side = is_color && var->mode == IR_MODE_INPUT ? "Front" : "";
    var->name = gll_arena_format(b.shader->arena, "gll_%s%s", side, var->name + strlen("gl_"));
    if (is_color && var->mode == IR_MODE_OUTPUT)
        clamp_color(item);
    if (is_vec4 && is_named(item, "gl_FragColor"))
        write_every_draw_buffer(item);
}

void gll_link_replace_legacy(link_stage *stage)
{
    link_for_each_item (item, stage) {
        if (!gll_link_is_legacy(item->var, stage->shader->stage))
            continue;
        if (!stage->program->is_spirv && link_is_per_vertex(item))
            gll_link_fail(item, GLL_ERROR_UNSUPPORTED,
                          "'%s': legacy members of gl_in and gl_out cannot be written as GLSL",
                          item->var->name);
        bool stays = !stage->program->is_spirv && stays_built_in(item);
        if (stays && item->var->mode == IR_MODE_OUTPUT &&
            stage->shader->stage >= GLL_STAGE_FRAGMENT)
            gll_link_fail(item, GLL_ERROR_INVALID, "'%s' is no output of a %s shader",
                          item->var->name, gll_link_stage_name(stage));
        if (stays)
            item->origin = LINK_DRIVERS;
        else if (item->var->mode == IR_MODE_INPUT && stage->previous && !item->peer)
            gll_link_make_private(item); /* nothing writes it, so any value will do */
        else
            make_ordinary(item);
    }
}
