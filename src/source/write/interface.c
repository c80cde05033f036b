/* Declares uniforms, buffers, inputs and outputs. */
#include "source/write/interface.h"

#include "source/write/built_ins.h"
#include "source/write/code/code.h"
#include "source/write/qualifiers.h"
#include "source/write/require.h"
#include "source/write/symbols.h"
#include "source/write/types.h"

/* What glslang takes gl_MaxDrawBuffers for. No driver has that many. */
enum { GLSLANG_DRAW_BUFFERS = 32 };

typedef struct declaration {
    const ir_var *var;
    const ir_type *block; /* null if it is none */
    const char *block_name;
    bool is_bare;
    glsl_layout layout; /* of a uniform or storage block */
} declaration;

static const char *subject_of(const declaration *d)
{
    return d->block && d->block->is_block ? d->block->name : d->var->name;
}

/* ---- What the language must have ---- */

/* From sections 4.3.4 and 4.3.6 of the specifications. */
static void require_input_or_output(glsl_writer *w, const declaration *d)
{
    const ir_var *var = d->var;
    const ir_type *type = gll_ir_is_per_vertex(w->shader, var) ? var->type->element : var->type;
    const ir_type *element = ir_without_arrays(type);
    if (type->contains & IR_TYPES_BOOL)
        gll_glsl_lacks(w, var->at, "bools as inputs or outputs");
    if (ir_is_varying(w->shader->stage, var)) {
        if (d->block)
            GLSL_NEED(w, var->at, "blocks between stages", 150, 320, NULL,
                      "GL_EXT_shader_io_blocks");
        else if (w->language->es && type->depth > 1)
            gll_glsl_lacks(w, var->at, "nested arrays or structs between stages");
    } else if (element->base == IR_STRUCT) {
        gll_glsl_lacks(w, var->at, "structs as attributes or as outputs of fragments");
    } else if (var->mode == IR_MODE_OUTPUT) {
        if (ir_is_matrix(element) || type->contains & (IR_TYPES_DOUBLE | IR_TYPES_INT64))
            gll_glsl_lacks(w, var->at, "matrices or 64-bit types as outputs of fragments");
    } else if (type->base == IR_ARRAY && w->language->es) {
        gll_glsl_lacks(w, var->at,
                       "arrays as attributes, which 64-bit types past two components become");
    } else if (type->contains & IR_TYPES_DOUBLE) {
        GLSL_NEED(w, var->at, "doubles as attributes", 410, 0, "GL_ARB_vertex_attrib_64bit");
    }
}

static void require_resource(glsl_writer *w, const declaration *d)
{
    const ir_var *var = d->var;
    const ir_type *element = ir_without_arrays(var->type);
    if (var->mode == IR_MODE_STORAGE)
        GLSL_NEED(w, var->at, "storage buffers", 430, 310, "GL_ARB_shader_storage_buffer_object");
    if (var->qualifiers & IR_PUSH_CONSTANT)
        gll_glsl_need_vulkan(w, var->at, "push constants");
    if (var->qualifiers & (IR_BINDLESS | IR_BOUND))
        gll_glsl_lacks(w, var->at, "bindless textures or images");
    if (!d->block && element->base != IR_OPAQUE && w->language->vulkan)
        gll_glsl_lacks(w, var->at, "uniforms outside blocks");
    if (ir_var_extras(var)->initializer && (w->language->es || d->block))
        gll_glsl_lacks(w, var->at, "initialised uniforms");
    const char *non_uniform = w->language->vulkan ? "GL_EXT_nonuniform_qualifier" : NULL;
    if (var->type->base == IR_ARRAY && !var->type->length &&
        (element->is_block || element->base == IR_OPAQUE))
        GLSL_NEED(w, var->at, "unsized arrays of resources", 0, 0, non_uniform, non_uniform);
}

/* Mesa's dumps leave of a storage block only its members, and each gets a block of its own. */
static const ir_type *block_around(glsl_writer *w, const ir_var *var)
{
    ir_member member = {.name = var->name, .type = var->type};
    return gll_ir_struct_type(w->shader, var->at, gll_arena_format(w->arena, "%s_block", var->name),
                              &member, 1, 0);
}

static declaration plan(glsl_writer *w, const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    declaration d = {.var = var, .block = element->is_block ? element : NULL};
    if (!d.block && var->mode == IR_MODE_STORAGE && element->base != IR_UNDEFINED)
        d.block = block_around(w, var);
    w->subject = subject_of(&d);
    if (var->mode == IR_MODE_SYSTEM || var->mode == IR_MODE_TASK_PAYLOAD)
        gll_glsl_lacks(w, var->at, "such variable");
    if (!ir_is_resource(var)) {
        require_input_or_output(w, &d);
        return d;
    }
    require_resource(w, &d);
    if (d.block)
        d.layout = gll_glsl_lay_out_block(w, gll_glsl_layouts(w), var, d.block);
    return d;
}

/* ---- Names ---- */

/* OpenGL's hosts and stages find things by name, and Vulkan's only by number. */
static const char *keep_name(glsl_writer *w, const ir_var *var, const char *wanted)
{
    const char *name = gll_glsl_take_name(w, wanted, GLSL_NAME_GLOBAL);
    if (!w->language->vulkan && strcmp(name, wanted) != 0)
        gll_glsl_lacks(w, var->at, gll_arena_format(w->arena, "way to keep the name '%s'", wanted));
    return name;
}

static bool has_free_members(glsl_writer *w, const ir_type *block)
{
    for (uint32_t i = 0; i < block->length; i++) {
        const char *name = gll_glsl_member_name(w, block, i);
        if (gll_glsl_is_taken(w, name) || !gll_glsl_is_legal(w->language, name, GLSL_NAME_GLOBAL))
            return false;
    }
    return true;
}

static void name_variable(glsl_writer *w, declaration *d)
{
    const ir_var *var = d->var;
    if (!d->block || !d->block->is_block) {
        gll_glsl_call_variable(w, var, keep_name(w, var, var->name));
        d->is_bare = d->block;
    } else if (var->qualifiers & IR_ANONYMOUS && var->type == d->block &&
               (!w->language->vulkan || has_free_members(w, d->block))) {
        for (uint32_t i = 0; i < d->block->length; i++)
            keep_name(w, var, gll_glsl_member_name(w, d->block, i));
        gll_glsl_call_variable(w, var, "");
        d->is_bare = true;
    }
}

/* Blocks of different modes may share a name. */
static void name_block(glsl_writer *w, declaration *d, util_map *modes_by_name)
{
    const char *name = d->block->name;
    void **entry = gll_map_entry(w->arena, modes_by_name, name, strlen(name));
    if (!*entry)
        *entry = UTIL_NEW(w->arena, unsigned);
    unsigned *modes = *entry, mode = 1u << d->var->mode;
    if (*modes && !(*modes & mode))
        d->block_name = name;
    else if (d->block->is_block)
        d->block_name = keep_name(w, d->var, name);
    else
        d->block_name = gll_glsl_take_name(w, name, GLSL_NAME_GLOBAL);
    if (!strcmp(d->block_name, name))
        *modes |= mode;
}

/* ---- Text ---- */

/* See glslang/limits.c. */
static bool has_drivers_length(const ir_shader *shader, const ir_var *var)
{
    if (var->mode != IR_MODE_OUTPUT || shader->stage != GLL_STAGE_FRAGMENT ||
        var->type->length != GLSLANG_DRAW_BUFFERS)
        return false;
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE && stmt->var->mode == IR_MODE_UNIFORM &&
            !strcmp(stmt->var->name, "gl_MaxDrawBuffers"))
            return true;
    }
    return false;
}

static void put_lengths(glsl_writer *w, const ir_var *var)
{
    if (has_drivers_length(w->shader, var)) {
        util_put(w->out, "[gl_MaxDrawBuffers]");
        return;
    }
    if (!gll_ir_is_per_vertex(w->shader, var)) {
        gll_glsl_put_lengths(w, var->type, var->at);
        return;
    }
    if (var->type->element->base == IR_ARRAY && w->language->is_target)
        gll_glsl_lacks(w, var->at, "array for each vertex, except in a block, which `link` makes");
    if (var->type->element->base == IR_ARRAY)
        GLSL_NEED(w, var->at, "arrays of arrays", 430, 310, "GL_ARB_arrays_of_arrays");
    util_put(w->out, "[]");
    gll_glsl_put_lengths(w, var->type->element, var->at);
}

static const char *keyword_of(const ir_var *var)
{
    switch (var->mode) {
    case IR_MODE_UNIFORM: return "uniform ";
    case IR_MODE_STORAGE: return "buffer ";
    case IR_MODE_INPUT: return "in ";
    default: return "out ";
    }
}

/* From section 4.4.7 of ES 3.10. */
static void require_es_format(glsl_writer *w, const ir_var *var, const ir_format *format)
{
    unsigned width = format->widths[0];
    if (width == 32 && !format->widths[1])
        return;
    bool is_normalized = format->kind == IR_CHANNEL_UNORM || format->kind == IR_CHANNEL_SNORM;
    if (format->widths[3] != width || (is_normalized && width != 8))
        gll_glsl_lacks(w, var->at, gll_arena_format(w->arena, "format %s", format->name));
    if (!(var->qualifiers & (IR_READONLY | IR_WRITEONLY)))
        gll_glsl_lacks(w, var->at, "images of several channels that are both read and written");
}

static void list_format(glsl_writer *w, glsl_layout_list *list, const ir_var *var)
{
    const ir_format *format = gll_ir_image_format(var);
    if (format && w->language->es)
        require_es_format(w, var, format);
    if (format)
        gll_glsl_list_word(w, list, format->name);
    else if (!(var->qualifiers & IR_WRITEONLY) || w->language->es)
        GLSL_NEED(w, var->at, "images without a format", 0, 0, "GL_EXT_shader_image_load_formatted",
                  NULL);
}

static void put_loose(glsl_writer *w, const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    glsl_layout_list list = {0};
    gll_glsl_list_numbers(w, &list, var, NULL);
    bool is_image = ir_is_opaque(element, GLL_OPAQUE_IMAGE);
    if (is_image) {
        GLSL_NEED(w, var->at, "images", 420, 310, "GL_ARB_shader_image_load_store");
        list_format(w, &list, var);
    }
    if (ir_is_opaque(element, GLL_OPAQUE_COUNTER) &&
        ir_var_extras(var)->layout[IR_LAYOUT_BINDING] == IR_ABSENT)
        gll_glsl_list_number(w, &list, "binding", 0);
    gll_glsl_end_list(w, &list);

    gll_glsl_put_qualifiers(w, is_image ? var->qualifiers & GLSL_MEMORY_QUALIFIERS : 0);
    gll_glsl_put_interpolation(w, var, NULL);
    util_put(w->out, keyword_of(var));
    gll_glsl_put_typed_name(w, element, gll_glsl_declare_name(w, var), var->qualifiers, var->at);
    put_lengths(w, var);
    const ir_value *initializer = ir_var_extras(var)->initializer;
    if (initializer && var->mode == IR_MODE_UNIFORM) {
        util_put(w->out, " = ");
        gll_glsl_put_constant(w, initializer);
    }
    util_put(w->out, ";\n");
}

static void put_member(glsl_writer *w, const declaration *d, uint32_t index)
{
    const char *name = d->block->is_block ? gll_glsl_member_name(w, d->block, index)
                                          : gll_glsl_declare_name(w, d->var);
    gll_glsl_put_typed_name(w, d->block->members[index].type, name, 0, d->var->at);
    util_put(w->out, ";\n");
}

static void put_fields(glsl_writer *w, const declaration *d)
{
    bool has_offsets = glsl_has(w->language, 440, 0) || w->language->vulkan;
    for (const glsl_field *field = d->layout.fields; field->member < d->block->length; field++) {
        if (!has_offsets)
            gll_glsl_put_padding(w, d->block_name, d->layout.packing, *field);
        util_put(w->out, "    ");
        glsl_layout_list list = {0};
        if (has_offsets && field->gap_end)
            gll_glsl_list_number(w, &list, "offset", d->block->members[field->member].offset);
        if (field->is_row_major)
            gll_glsl_list_word(w, &list, "row_major");
        gll_glsl_end_list(w, &list);
        put_member(w, d, field->member);
    }
}

static void put_varying_members(glsl_writer *w, const declaration *d)
{
    for (uint32_t i = 0; i < d->block->length; i++) {
        util_put(w->out, "    ");
        glsl_layout_list list = {0};
        gll_glsl_list_numbers(w, &list, d->var, &d->block->members[i]);
        gll_glsl_end_list(w, &list);
        gll_glsl_put_interpolation(w, d->var, &d->block->members[i]);
        put_member(w, d, i);
    }
}

static void put_block(glsl_writer *w, const declaration *d)
{
    static const char *const packings[GLSL_PACKING_COUNT] = {"std140", "std430", "scalar"};
    const ir_var *var = d->var;
    if (glsl_is_webgl(w->language))
        gll_glsl_require_depth(w, d->block, var->at);
    glsl_layout_list list = {0};
    if (var->qualifiers & IR_PUSH_CONSTANT)
        gll_glsl_list_word(w, &list, "push_constant");
    if (ir_is_resource(var))
        gll_glsl_list_word(w, &list, packings[d->layout.packing]);
    gll_glsl_list_numbers(w, &list, var, NULL);
    gll_glsl_end_list(w, &list);

    uint32_t qualifiers = var->qualifiers | (d->block->members[0].qualifiers & IR_PATCH);
    gll_glsl_put_qualifiers(
        w, qualifiers & (var->mode == IR_MODE_STORAGE ? GLSL_MEMORY_QUALIFIERS : IR_PATCH));
    util_put(w->out, keyword_of(var));
    util_put(w->out, d->block_name);
    util_put(w->out, " {\n");
    if (ir_is_resource(var))
        put_fields(w, d);
    else
        put_varying_members(w, d);
    util_put_char(w->out, '}');
    if (!d->is_bare) {
        util_put_char(w->out, ' ');
        gll_glsl_put_variable(w, var);
        put_lengths(w, var);
    }
    util_put(w->out, ";\n");
}

/* A variable of a type that the input does not define can only be left out. */
static bool is_declared(const glsl_reach *reach, const ir_var *var)
{
    return !ir_is_private(var) && var->mode != IR_MODE_SHARED && !gll_glsl_is_built_in(var) &&
           (glsl_is_used(reach, var) || ir_without_arrays(var->type)->base != IR_UNDEFINED);
}

void gll_glsl_put_interface(glsl_writer *w, const glsl_reach *reach)
{
    UTIL_ARRAY(declaration) declarations = {0};
    ir_for_each_stmt (stmt, &w->shader->body) {
        if (stmt->kind == IR_DECLARE && is_declared(reach, stmt->var))
            util_push(w->arena, &declarations, plan(w, stmt->var));
    }
    util_map modes_by_name = {0};
    util_for_each (d, &declarations) {
        w->subject = subject_of(d);
        if (d->block)
            name_block(w, d, &modes_by_name);
        name_variable(w, d);
    }
    util_for_each (d, &declarations) {
        w->subject = subject_of(d);
        if (d->block)
            put_block(w, d);
        else
            put_loose(w, d->var);
    }
    w->subject = NULL;
}
