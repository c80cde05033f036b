/* Translates between Vulkan's and OpenGL's built-ins. Both count vertices from the draw's base, but
 * only Vulkan counts instances so:
 *
 *     gl_VertexIndex = gl_VertexID        gl_InstanceIndex = gl_InstanceID + gl_BaseInstance
 *
 * What a language does not tell of the draw becomes a uniform, which is 0 until the host sets it.
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"

typedef struct translator {
    link_stage *stage;
    bool is_foreign[IR_BUILT_IN_COUNT];
    ir_var *vars[IR_BUILT_IN_COUNT]; /* what each is read from, once it has been */
} translator;

static const char *const how_to_set[IR_BUILT_IN_COUNT] = {
    [GLL_BUILT_IN_BaseVertex] = "set it to the draw's first vertex, unless that is 0",
    [GLL_BUILT_IN_BaseInstance] = "set it to the draw's first instance, unless that is 0",
    [GLL_BUILT_IN_DrawID] = "make each draw by itself, and set it to the draw's index",
    [GLL_BUILT_IN_ViewIndex] = "draw each view by itself, and set it to the view's index",
};

static ir_var *declare(translator *t, ir_builder *b, gll_built_in built_in)
{
    const ir_type *type = ir_scalar_type(IR_INT);
    if (t->is_foreign[built_in]) {
        const char *name = gll_arena_format(b->shader->arena, "gll_%s",
                                            gll_ir_built_ins[built_in].name + strlen("gl_"));
        link_item *uniform = gll_link_add_uniform(t->stage, name, IR_INT);
        gll_link_note(uniform, "is new: %s", how_to_set[built_in]);
        return uniform->var;
    }
    link_item *item = gll_link_find_built_in(t->stage, built_in);
    if (!item)
        item =
            gll_link_add_item(t->stage, gll_ir_built_in_variable(b, built_in, type, IR_MODE_INPUT),
                              LINK_DRIVERS, NULL);
    return item->var;
}

static ir_value *read_int(translator *t, ir_builder *b, gll_built_in built_in)
{
    if (!t->vars[built_in])
        t->vars[built_in] = declare(t, b, built_in);
    return ir_convert(b, ir_load(b, t->vars[built_in]), IR_INT);
}

static ir_value *stand_in(translator *t, ir_builder *b, gll_built_in built_in)
{
    if (built_in == GLL_BUILT_IN_VertexIndex)
        return read_int(t, b, GLL_BUILT_IN_VertexID);
    if (built_in == GLL_BUILT_IN_VertexID)
        return read_int(t, b, GLL_BUILT_IN_VertexIndex);
    if (built_in != GLL_BUILT_IN_InstanceIndex && built_in != GLL_BUILT_IN_InstanceID)
        return read_int(t, b, built_in);

    bool adds = built_in == GLL_BUILT_IN_InstanceIndex;
    ir_value *base = read_int(t, b, GLL_BUILT_IN_BaseInstance);
    ir_value *instance =
        read_int(t, b, adds ? GLL_BUILT_IN_InstanceID : GLL_BUILT_IN_InstanceIndex);
    return ir_op2(b, adds ? IR_add : IR_sub, instance, base);
}

static void translate(ir_iter *it, ir_value *value)
{
    translator *t = it->context;
    if (value->kind != IR_VAR_REF || !t->is_foreign[ir_built_in_of(value->var)])
        return;
    ir_value *number = stand_in(t, &it->builder, ir_built_in_of(value->var));
    gll_ir_replace(it, ir_convert(&it->builder, number, value->type->base));
}

/* Every Vulkan shader has this origin, so only one written for OpenGL has asked for it. */
static void use_default_origin(link_stage *stage)
{
    ir_shader *shader = stage->shader;
    if (!stage->program->is_spirv && (shader->dialect.vulkan || !shader->dialect.version))
        shader->settings[IR_SETTING_origin_upper_left].is_set = false;
}

/* ES has the centres of pixels only at halves. */
static void shift_centres(link_stage *stage)
{
    ir_setting_value *are_whole = &stage->shader->settings[IR_SETTING_pixel_center_integer];
    link_item *item = gll_link_find_built_in(stage, GLL_BUILT_IN_FragCoord);
    if (!are_whole->is_set || !item)
        return;
    are_whole->is_set = false;
    ir_builder b = gll_link_builder(item);
    ir_value *half = ir_real(&b, IR_FLOAT, 0.5), *zero = ir_real(&b, IR_FLOAT, 0);
    ir_value *shift = ir_vector(&b, 4, (ir_value *[]){half, half, zero, zero});
    ir_var *copy = gll_link_add_copy(item);
    copy->name = "pixel";
    ir_block code = {0};
    gll_ir_link(&code, NULL, ir_assign(&b, copy, ir_sub(&b, ir_load(&b, item->var), shift)));
    gll_link_use_copies(stage, &code);
}

void gll_link_translate_built_ins(link_stage *stage)
{
    const glsl_language *language = &stage->program->language;
    if (!language->vulkan)
        use_default_origin(stage);
    if (language->es)
        shift_centres(stage);

    translator t = {.stage = stage};
    t.is_foreign[language->vulkan ? GLL_BUILT_IN_VertexID : GLL_BUILT_IN_VertexIndex] = true;
    t.is_foreign[language->vulkan ? GLL_BUILT_IN_InstanceID : GLL_BUILT_IN_InstanceIndex] = true;
    t.is_foreign[GLL_BUILT_IN_BaseVertex] = t.is_foreign[GLL_BUILT_IN_BaseInstance] =
        language->is_target || language->es;
    t.is_foreign[GLL_BUILT_IN_DrawID] = t.is_foreign[GLL_BUILT_IN_ViewIndex] =
        language->is_target && stage->program->count > 1;

    bool has_any = false;
    util_for_each (item, &stage->items) {
        if ((*item)->var && t.is_foreign[ir_built_in_of((*item)->var)]) {
            gll_link_remove(*item);
            has_any = true;
        }
    }
    if (has_any)
        gll_ir_iterate(stage->shader, &(ir_visitor){.value = translate, .context = &t});
}
