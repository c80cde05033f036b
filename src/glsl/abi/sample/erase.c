/* Textures and samplers go. In a struct each leaves an empty struct, so the members keep their
 * numbers, and hosts see only the others:
 *
 *     uniform sampler2D sky;    uniform struct { sampler2D map; float gain; } m;
 * becomes
 *                               uniform struct { struct {} map; float gain; } m;
 */
#include "glsl/abi/sample/erase.h"

#include "glsl/abi/sample/references.h"
#include "util/map.h"

typedef struct eraser {
    ir_shader *shader;
    bool with_images;
    const ir_type *empty;
    util_map types; /* by the old type's address */
} eraser;

static bool is_dropped(const ir_var *var)
{
    return ir_without_arrays(var->type)->base == IR_OPAQUE &&
           sample_holds_textures(var->type, false);
}

static const ir_type *without_textures(eraser *e, gll_location at, const ir_type *type);

static const ir_type *rebuild_struct(eraser *e, gll_location at, const ir_type *type)
{
    ir_member *members =
        util_duplicate(e->shader->job->scratch, type->members, type->length * sizeof *members);
    for (uint32_t i = 0; i < type->length; i++)
        members[i].type = without_textures(e, at, members[i].type);
    if (type->is_block)
        gll_fail(e->shader->job, GLL_ERROR_UNSUPPORTED, at,
                 "cannot sample from the block '%s': bindless textures are not supported",
                 type->name);
    return gll_ir_struct_type(e->shader, at, type->name, members, type->length, 0);
}

static const ir_type *without_textures(eraser *e, gll_location at, const ir_type *type)
{
    if (!sample_holds_textures(type, e->with_images))
        return type;
    if (type->base == IR_OPAQUE)
        return e->empty;
    if (type->base == IR_ARRAY)
        return gll_ir_array_type(e->shader, at, without_textures(e, at, type->element),
                                 type->length, 0);
    const ir_type *rebuilt = gll_map_find(&e->types, &type, sizeof(ir_type *));
    if (!rebuilt) {
        rebuilt = rebuild_struct(e, at, type);
        *gll_map_copied_entry(e->shader->job->scratch, &e->types, &type, sizeof(ir_type *)) =
            (void *)rebuilt;
    }
    return rebuilt;
}

static void erase_declaration(ir_iter *it, ir_stmt *stmt)
{
    if (stmt->kind != IR_DECLARE)
        return;
    const eraser *e = it->context;
    const ir_type *declared = ir_var_extras(stmt->var)->declared_type;
    if (declared && ir_without_arrays(declared)->base == IR_STRUCT &&
        sample_holds_textures(declared, e->with_images))
        gll_fail(e->shader->job, GLL_ERROR_UNSUPPORTED, stmt->at,
                 "cannot sample from '%s', whose other members have been retyped: run `sample` "
                 "first, or name the passes when compiling",
                 stmt->var->name);
    if (is_dropped(stmt->var))
        gll_ir_remove(it);
    else if (ir_without_arrays(stmt->var->type)->base == IR_STRUCT)
        stmt->var->type = without_textures(it->context, stmt->at, stmt->var->type);
}

/* A leaf may stand in many places, but it takes the same new type in each. */
static void retype_value(ir_iter *it, ir_value *value)
{
    const ir_var *var = value->type->is_concrete ? NULL : ir_root_var(value);
    if (var && is_dropped(var))
        gll_fail(it->builder.shader->job, GLL_ERROR_UNSUPPORTED, it->stmt->at,
                 "cannot sample '%s': it is used for more than lookups", var->name);
    if (var && ir_without_arrays(var->type)->base == IR_STRUCT)
        value->type = without_textures(it->context, value->at, value->type);
}

void gll_sample_erase_textures(ir_shader *shader, bool with_images)
{
    ir_member placeholder = {.name = IR_PLACEHOLDER, .type = ir_scalar_type(IR_UINT)};
    eraser e = {shader, with_images,
                .empty =
                    gll_ir_struct_type(shader, GLL_NOWHERE, "gll_texture", &placeholder, 1, 0)};
    gll_ir_iterate(shader, &(ir_visitor){retype_value, erase_declaration, &e});
}
