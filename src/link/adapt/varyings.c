/* Gives varyings shapes that the language has. Where it has no locations they link by name, so one
 * whose other side is not in the program is named after its location:
 *
 *     layout(location = 2) out vec3 normal;      becomes      out vec3 gll_location2;
 *
 * A geometry shader could not give that name to an input and to an output, as it can with a block.
 * So where the language has geometry shaders, it becomes
 *
 *     out gll_location2 { vec3 value; } normal;
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"
#include "link/split.h"
#include "link/varying.h"

static bool has_location(const link_item *item)
{
    return link_is_varying(item) && gll_link_location(item->var) != IR_ABSENT;
}

static bool loses_location(const link_item *item)
{
    const glsl_language *language = &item->stage->program->language;
    return has_location(item) && (!glsl_has(language, 410, 310) ||
                                  (link_component(item->var) && !glsl_has(language, 440, 0)));
}

static bool is_lone(const link_item *item)
{
    return !(item->var->mode == IR_MODE_INPUT ? item->stage->previous : item->stage->next);
}

static bool must_be_split(const link_item *item)
{
    const link_program *program = item->stage->program;
    const glsl_language *language = &program->language;
    if (!link_is_varying(item) || program->is_spirv)
        return false;
    const ir_type *type = gll_link_vertex_type(item);
    if (link_is_block(item->var) && !glsl_has(language, 150, 320))
        return true;
    if (language->es && !link_is_block(item->var) && type->depth > 1)
        return true; /* ES has only plain structs between stages */
    /* By name, the members' names would have to agree too. */
    if (loses_location(item) && is_lone(item))
        return true;
    return has_location(item) && link_is_block(item->var) && !glsl_has(language, 440, 320);
}

void gll_link_shape_varyings(link_stage *stage)
{
    gll_link_split(stage, must_be_split);
}

/* No target can state transform feedback in the shader, and each lets the host state it. */
void gll_link_drop_captures(link_stage *stage)
{
    link_for_each_item (item, stage) {
        const ir_var *var = item->var;
        if (link_has(var, IR_LAYOUT_XFB_OFFSET))
            gll_link_note(item,
                          "was captured to buffer %d at offset %d; the host must ask for that",
                          UTIL_MAX(link_layout(var, IR_LAYOUT_XFB_BUFFER), 0),
                          link_layout(var, IR_LAYOUT_XFB_OFFSET));
        for (ir_layout layout = IR_LAYOUT_XFB_BUFFER; layout <= IR_LAYOUT_XFB_STRIDE; layout++)
            link_set_layout(item, layout, IR_ABSENT);
    }
}

/* ---- Naming after locations ---- */

static const char *name_after_location(const link_item *item)
{
    int32_t component = link_component(item->var);
    return gll_arena_format(item->stage->shader->arena, "gll_location%d%s%.0d",
                            gll_link_location(item->var), component ? "_" : "", component);
}

typedef struct wrapper {
    link_stage *stage;
    ir_var **blocks; /* by the id of the variable that each replaces */
    uint32_t count;
} wrapper;

static ir_var *make_block(link_item *item, const char *name)
{
    ir_builder b = gll_link_builder(item);
    const ir_var *var = item->var;
    ir_member member = {
        .name = "value",
        .type = gll_link_vertex_type(item),
        .interpolation = (uint8_t)ir_var_extras(var)->interpolation,
        .qualifiers = var->qualifiers & IR_MEMBER_QUALIFIERS & ~(uint32_t)IR_PATCH,
    };
    const ir_type *type = gll_link_record(&b, name, &member, 1, true);
    ir_var *block =
        gll_ir_variable(&b, var->name, gll_link_with_vertex_type(item, type), var->mode);
    block->qualifiers = var->qualifiers & (IR_PATCH | IR_PRECISE);
    gll_ir_edit_extras(b.shader, block)->layout[IR_LAYOUT_STREAM] =
        link_layout(var, IR_LAYOUT_STREAM);
    gll_link_add_item(item->stage, block, item->origin, item)->was = item->was;
    item->origin = LINK_MADE; /* the block speaks for it now */
    return block;
}

static void copy_from_block(link_item *item, ir_var *block)
{
    ir_builder b = gll_link_builder(item);
    ir_var *copy = gll_link_shadow(item);
    ir_block copies = {0};
    for (int32_t i = 0; i < (int32_t)copy->type->length; i++) {
        ir_value *from = gll_ir_array_ref(&b, ir_load(&b, block), ir_int(&b, i));
        ir_value *to = gll_ir_array_ref(&b, ir_load(&b, copy), ir_int(&b, i));
        gll_ir_link(&copies, NULL, gll_ir_assign(&b, to, gll_ir_record_ref(&b, from, 0)));
    }
    gll_link_on_entry(item->stage, &copies);
}

static void use_block(ir_iter *it, ir_value *value)
{
    const wrapper *w = it->context;
    const ir_value *root = value->kind == IR_ARRAY_REF ? value->src[0] : value;
    ir_var *block =
        root->kind == IR_VAR_REF && root->var->id < w->count ? w->blocks[root->var->id] : NULL;
    if (!block || (block->type->base == IR_ARRAY) != (value->kind == IR_ARRAY_REF))
        return;
    ir_builder *b = &it->builder;
    gll_ir_replace(it, gll_ir_record_ref(b, gll_link_index_like(b, ir_load(b, block), value), 0));
}

/* An array for each vertex would be an array of arrays, which the targets lack. */
static bool is_array_for_vertices(const link_item *item)
{
    const link_item *reader = item->peer ? item : item->reader;
    return item->stage->program->language.is_target && link_is_varying(item) && reader &&
           reader->var && link_is_per_vertex(reader) && !link_is_block(item->var) &&
           gll_link_vertex_type(item)->base == IR_ARRAY;
}

static const char *name_after_output(const link_item *item)
{
    const link_item *output = item->peer ? item->peer : item;
    return gll_arena_format(item->stage->shader->arena, "gll_block_%s", link_name(&output->was));
}

static void wrap(wrapper *w, link_item *item, const char *name)
{
    if (!w->blocks) {
        w->count = w->stage->shader->var_count;
        w->blocks = UTIL_NEW_ARRAY(w->stage->program->arena, ir_var *, w->count);
        gll_link_count_uses(w->stage);
    }
    ir_var *block = make_block(item, name);
    if (link_is_per_vertex(item) && item->uses.all != item->uses.of_elements) {
        copy_from_block(item, block);
    } else {
        w->blocks[item->var->id] = block;
        gll_link_remove(item);
    }
}

void gll_link_name_by_location(link_stage *stage)
{
    wrapper w = {.stage = stage};
    bool has_new_types = false;
    link_for_each_item (item, stage) {
        if (is_array_for_vertices(item)) {
            wrap(&w, item, name_after_output(item));
            continue;
        }
        if (!loses_location(item))
            continue;
        if (is_lone(item) && glsl_has(&stage->program->language, 150, 320)) {
            wrap(&w, item, name_after_location(item));
            continue;
        }
        if (is_lone(item))
            item->var->name = name_after_location(item);
        has_new_types |= gll_link_drop_location(item);
    }
    if (w.blocks)
        gll_ir_iterate(stage->shader, &(ir_visitor){.value = use_block, .context = &w});
    if (has_new_types)
        gll_link_refresh_types(stage);
}
