/* Takes variables apart by the rules of OpenGL 4.6, 7.3.1.1:
 *
 *     uniform B { struct { float x[2]; } s[2]; } b[2];
 * gives the blocks B[0] and B[1], and the uniforms B.s[0].x[0] and B.s[1].x[0].
 *
 * A block and all its members are active, since every layout here is std140 or std430. So is all of
 * any other uniform that the code mentions.
 */
#include "cli/test/program/resources.h"

#include "cli/test/program/types.h"
#include "glsl-lower/pass.h"
#include "pipeline/memory.h"
#include "pipeline/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RESOURCES = 1 << 14 };

static resource blank(resource_interface interface)
{
    return (resource){interface, NULL, "", -1, -1, -1, -1, 0, -1, -1, -1, -1};
}

/* Takes the name over. What several stages share is listed once. */
static void add(resource_list *list, resource r, char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].interface == r.interface && !strcmp(list->items[i].name, name)) {
            free(name);
            return;
        }
    }
    r.name = name;
    list->items = must_grow(list->items, list->count, sizeof r);
    list->items[list->count++] = r;
}

static void name_type(resource *r, gll_scalar scalar, uint32_t columns, uint32_t rows)
{
    static const char *const scalars[] = {"BOOL",           "INT8",    "UNSIGNED_INT8", "INT16",
                                          "UNSIGNED_INT16", "INT",     "UNSIGNED_INT",  "INT64",
                                          "UNSIGNED_INT64", "FLOAT16", "FLOAT",         "DOUBLE"};
    const char *format = columns == 1      ? rows == 1 ? "GL_%s" : "GL_%s_VEC%u"
                         : columns == rows ? "GL_%s_MAT%u"
                                           : "GL_%s_MAT%ux%u";
    snprintf(r->type, sizeof r->type, format, scalars[scalar], columns == 1 ? rows : columns, rows);
}

/* ---- Uniforms and blocks, from the tree ---- */

/* A part of a variable. Its offset is negative outside a block. */
typedef struct part {
    resource_interface interface;
    const gll_type *type;
    int64_t offset;
    uint32_t matrix_stride;
    bool is_row_major;
    bool shows_first_only; /* it is an array at the top level of a storage block */
    bool was_bool;
} part;

/* What a walk over one variable has met so far. */
typedef struct walk {
    resource_list *list;
    int64_t leaf_count;
    int64_t end; /* of the last byte, with one element for an unsized array */
} walk;

static void add_leaf(walk *w, part p, const char *name)
{
    gll_type_info whole = type_info(p.type);
    bool is_array = whole.kind == GLL_TYPE_ARRAY;
    gll_type_info type = is_array ? type_info(whole.element) : whole;
    resource r = blank(p.interface);
    if (type.kind != GLL_TYPE_OPAQUE)
        name_type(&r, p.was_bool ? GLL_BOOL : type.scalar, type.columns, type.rows);
    r.array_size = is_array ? whole.length : 1;
    if (p.offset >= 0) {
        r.offset = p.offset;
        r.array_stride = is_array ? whole.stride : 0;
        r.matrix_stride = type.columns > 1 ? p.matrix_stride : 0;
        r.is_row_major = type.columns > 1 && p.is_row_major;
        int64_t vectors = r.is_row_major ? type.rows : type.columns;
        int64_t last =
            (int64_t)scalar_size(type.scalar) * (r.is_row_major ? type.columns : type.rows);
        int64_t size = (vectors - 1) * r.matrix_stride + last;
        int64_t end = r.offset + (r.array_size > 1 ? r.array_size - 1 : 0) * r.array_stride + size;
        w->end = end > w->end ? end : w->end;
    }
    w->leaf_count++;
    add(w->list, r, must_format("%s%s", name, is_array ? "[0]" : ""));
}

/* Takes the name over. */
static void add_part(walk *w, part p, char *name)
{
    gll_type_info type = type_info(p.type);
    gll_type_kind inner = type.kind == GLL_TYPE_ARRAY ? type_info(type.element).kind : type.kind;
    if (inner != GLL_TYPE_ARRAY && inner != GLL_TYPE_STRUCT) {
        add_leaf(w, p, name);
    } else if (type.kind == GLL_TYPE_ARRAY) {
        uint32_t length = type.length > 0 ? type.length : 1;
        for (uint32_t i = 0; i < (p.shows_first_only ? 1 : length); i++) {
            if (w->leaf_count > MOST_RESOURCES)
                break;
            part element = p;
            element.type = type.element;
            element.offset = p.offset < 0 ? -1 : p.offset + (int64_t)i * type.stride;
            element.shows_first_only = false;
            add_part(w, element, must_format("%s[%u]", name, i));
        }
        if (p.offset >= 0 && p.offset + (int64_t)length * type.stride > w->end)
            w->end = p.offset + (int64_t)length * type.stride;
    } else {
        gll_member m = {.size = sizeof m};
        for (uint32_t i = 0; w->leaf_count <= MOST_RESOURCES && gll_type_get_member(p.type, i, &m);
             i++) {
            part member = {p.interface,
                           m.type,
                           p.offset < 0 ? -1 : p.offset + m.offset,
                           m.matrix_stride,
                           m.row_major,
                           type.is_block && p.interface == RESOURCE_BUFFER_VARIABLE,
                           m.was_bool};
            add_part(w, member, must_format("%s%s%s", name, *name ? "." : "", m.name));
        }
    }
    free(name);
}

/* Each element of an array of blocks is a block. Takes the name over. */
static void add_blocks(resource_list *list, resource *block, const gll_type *type, char *name)
{
    gll_type_info info = type_info(type);
    if (info.kind != GLL_TYPE_ARRAY) {
        add(list, *block, name);
        block->binding += block->binding >= 0;
        return;
    }
    for (uint32_t i = 0; i < info.length && list->count <= MOST_RESOURCES; i++)
        add_blocks(list, block, info.element, must_format("%s[%u]", name, i));
    free(name);
}

typedef struct search {
    const gll_var *var;
    bool is_found;
} search;

static void find_mention(gll_iter *it, gll_value *value, void *context)
{
    (void)it;
    search *s = context;
    s->is_found |= gll_value_var(value) == s->var;
}

static bool is_mentioned(gll_shader *shader, const gll_var *var)
{
    search s = {var, false};
    gll_visitor visitor = {sizeof visitor, find_mention, .context = &s};
    gll_shader_iterate(shader, &visitor, NULL, NULL);
    return s.is_found;
}

/* Returns false if it has too many parts. Without names, only its block's binding tells a member
 * apart. */
static bool add_variable(resource_list *list, gll_shader *shader, const gll_var *var,
                         bool has_names)
{
    gll_var_info info = {.size = sizeof info};
    gll_var_get_info(var, &info);
    bool is_storage = info.mode == GLL_MODE_STORAGE;
    if (info.mode != GLL_MODE_UNIFORM && !is_storage)
        return true;
    const gll_type *inner = type_without_arrays(info.type);

    walk w = {list, 0, 0};
    gll_type_info type = type_info(inner);
    if (type.is_block) {
        part whole = {is_storage ? RESOURCE_BUFFER_VARIABLE : RESOURCE_UNIFORM, inner, .offset = 0};
        add_part(&w, whole,
                 has_names ? must_format("%s", info.flags & GLL_VAR_ANONYMOUS ? "" : type.name)
                           : must_format("binding%u", info.binding));
        resource block = blank(is_storage ? RESOURCE_STORAGE_BLOCK : RESOURCE_UNIFORM_BLOCK);
        block.data_size = (w.end + 15) / 16 * 16;
        block.variable_count = w.leaf_count;
        block.binding = info.flags & GLL_VAR_HAS_BINDING ? (int64_t)info.binding : -1;
        add_blocks(list, &block, info.type, must_format("%s", type.name));
    } else if (is_mentioned(shader, var)) {
        add_part(&w, (part){RESOURCE_UNIFORM, info.type, .offset = -1},
                 must_format("%s", info.name));
    }
    return w.leaf_count <= MOST_RESOURCES && list->count <= MOST_RESOURCES;
}

static gll_status list_buffered(const test_program *p, resource_list *list, gll_error *error)
{
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= GLL_STAGE_COMPUTE; kind++) {
        gll_shader *shader = p->shaders[kind];
        const gll_stmt *stmt = shader ? gll_block_first(gll_shader_body(shader)) : NULL;
        for (; stmt; stmt = gll_stmt_next(stmt)) {
            if (gll_stmt_get_kind(stmt) != GLL_STMT_DECLARE ||
                add_variable(list, shader, gll_stmt_var(stmt), !p->is_spirv))
                continue;
            snprintf(error->message, sizeof error->message,
                     "the program has more than the limit of %d resources", MOST_RESOURCES);
            return error->status = GLL_ERROR_LIMIT;
        }
    }
    return GLL_OK;
}

/* ---- Inputs and outputs, from a program's reflection ---- */

static const gll_shader *outermost_shader(const test_program *p, resource_interface interface)
{
    const gll_shader *found = NULL;
    gll_stage last = interface == RESOURCE_CAPTURED ? GLL_STAGE_GEOMETRY : GLL_STAGE_FRAGMENT;
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= last; kind++) {
        if (p->shaders[kind] && (!found || interface != RESOURCE_INPUT))
            found = p->shaders[kind];
    }
    return found;
}

static gll_status list_varying(const test_program *p, resource_interface interface,
                               resource_list *list, gll_error *error)
{
    const gll_shader *shader = outermost_shader(p, interface);
    gll_options options = {.size = sizeof options, .target = "interp"};
    stage_code code = {0};
    if (!shader || gll_program_compile(shader, &options, &code.program, error) != GLL_OK)
        return error->status;
    stage s;
    stage_open(&s, code);
    for (const gll_variable *v = s.variables; v < s.variables + s.info.variable_count; v++) {
        if (!stage_slot_is(&s, v->slot,
                           interface == RESOURCE_INPUT ? STAGE_INPUTS : STAGE_OUTPUTS) ||
            (interface == RESOURCE_CAPTURED && v->xfb_offset < 0))
            continue;
        resource r = blank(interface);
        name_type(&r, v->scalar, v->columns, v->rows);
        r.array_size = v->length;
        r.component = v->component;
        r.offset = interface == RESOURCE_CAPTURED ? v->xfb_offset : -1;
        add(list, r, must_format("%s%s", v->link_name, v->array_stride ? "[0]" : ""));
    }
    stage_close(&s);
    return GLL_OK;
}

gll_status resources_list(const test_program *p, resource_interface interface, resource_list *list,
                          gll_error *error)
{
    *list = (resource_list){0};
    error->status = GLL_OK;
    return interface < RESOURCE_INPUT ? list_buffered(p, list, error)
                                      : list_varying(p, interface, list, error);
}

void resources_free(resource_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
}
