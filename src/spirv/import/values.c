/* Temporaries, and the values that wait for their user. */
#include "spirv/import/values.h"

/* Taller trees are cut by a temporary. No tree is much taller than two of these and a type. */
enum { MAX_HEIGHT = 24 };

typedef struct import_values {
    UTIL_ARRAY(import_variable) variables; /* by id */
    UTIL_ARRAY(uint32_t) pending;
} import_values;

import_values *gll_import_start_values(util_arena *arena)
{
    return UTIL_NEW(arena, import_values);
}

/* ---- Temporaries ---- */

import_variable *gll_import_variable_info(importer *in, const ir_var *var)
{
    while (in->values->variables.count <= var->id)
        util_push(in->arena, &in->values->variables, (import_variable){0});
    return &in->values->variables.items[var->id];
}

ir_var *gll_import_temporary(importer *in, uint32_t id, const ir_type *type)
{
    const char *name = spirv_name_of(in->module, id);
    ir_var *var =
        gll_ir_variable(&in->b, *name ? import_string(in, name) : "tmp", type, IR_MODE_TEMPORARY);
    var->numbered = true;
    import_variable *info = gll_import_variable_info(in, var);
    info->is_stable = true;
    info->declaration = gll_ir_declare(&in->b, var);
    return var;
}

ir_var *gll_import_result_variable(importer *in, const uint32_t *instruction, const ir_type *type)
{
    if (!in->scope)
        spirv_unsupported(in->module, "only scalars and vectors can be computed as constants");
    if (!import_is_data(type))
        gll_spirv_wrong_type(&in->b, "a result that a variable can hold", type);
    return gll_import_temporary(in, instruction[2], type);
}

static import_scope *common_scope(importer *in, import_scope *a, import_scope *b)
{
    for (; a != b; spirv_spend(in->module, 1)) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

/* A value may be used outside the block that defines it: after a loop, or after an arm whose
 * sibling returns. Its declaration then moves out as far as it must. */
static void cover_use(importer *in, import_variable *info)
{
    if (!info->scope) {
        import_emit(in, info->declaration);
        info->scope = in->scope;
        return;
    }
    import_scope *wider = common_scope(in, info->scope, in->scope);
    if (wider == info->scope)
        return;
    gll_ir_unlink(info->scope->block, info->declaration);
    gll_ir_link(wider->block, wider->block->first, info->declaration);
    info->scope = wider;
}

ir_value *gll_import_load(importer *in, ir_var *var)
{
    import_variable *info = &in->values->variables.items[var->id];
    in->function->uses_private |= info->is_private;
    info->is_mentioned = true;
    if (info->declaration && info->scope != in->scope)
        cover_use(in, info);
    return ir_load(&in->b, var);
}

ir_value *gll_import_spill(importer *in, uint32_t id, ir_value *value)
{
    ir_var *var = gll_import_temporary(in, id, value->type);
    import_emit(in, gll_ir_assign(&in->b, gll_import_load(in, var), value));
    return ir_load(&in->b, var);
}

void gll_import_note_access(const ir_value *place, uint32_t qualifiers)
{
    ir_var *var = ir_root_var(place);
    if (var && (!ir_is_private(var) || !var->type->is_concrete))
        var->qualifiers |= qualifiers & IMPORT_ACCESS_QUALIFIERS;
}

/* ---- Pending values ---- */

static bool is_cheap(const importer *in, const ir_value *value)
{
    if (value->kind == IR_SWIZZLE)
        value = value->src[0];
    return ir_is_constant(value) ||
           (value->kind == IR_VAR_REF && in->values->variables.items[value->var->id].is_stable);
}

static bool is_reference(const ir_value *value)
{
    return value->kind == IR_ARRAY_REF || value->kind == IR_RECORD_REF;
}

static void settle_indices(importer *in, ir_value *place)
{
    if (!is_reference(place))
        return;
    settle_indices(in, place->src[0]);
    if (place->kind == IR_ARRAY_REF && !is_cheap(in, place->src[1]))
        place->src[1] = gll_import_spill(in, 0, place->src[1]);
    unsigned index_height = place->kind == IR_ARRAY_REF ? place->src[1]->height : 0;
    place->height = 1 + UTIL_MAX(place->src[0]->height, index_height);
}

/* Samplers and images stay references to their uniforms, as no temporary can hold them. */
static bool stays_in_place(const import_item *item)
{
    return item->kind == IMPORT_POINTER ||
           (!item->value->type->is_concrete && ir_root_var(item->value));
}

void gll_import_settle(importer *in, uint32_t id)
{
    import_item *item = &in->items[id];
    if (!item->pending)
        return;
    item->pending = false;
    if (stays_in_place(item)) {
        settle_indices(in, item->value);
        return;
    }
    item->value = gll_import_spill(in, id, item->value);
    item->value->var->qualifiers |= item->precise ? IR_PRECISE : 0;
}

void gll_import_flush(importer *in)
{
    util_for_each (id, &in->values->pending)
        gll_import_settle(in, *id);
    in->values->pending.count = 0;
}

void gll_import_effect(importer *in, ir_stmt *stmt)
{
    gll_import_flush(in);
    import_emit(in, stmt);
}

ir_value *gll_import_emit_call(importer *in, ir_function *function, uint32_t id,
                               const ir_type *result_type, uint32_t count,
                               ir_value *const *arguments)
{
    bool has_result = result_type && result_type->base != IR_VOID;
    ir_var *result = has_result ? gll_import_temporary(in, id, result_type) : NULL;
    gll_import_flush(in);
    ir_value *target = result ? gll_import_load(in, result) : NULL;
    import_emit(in, gll_ir_call(&in->b, function, target, count, arguments));
    return result ? ir_load(&in->b, result) : NULL;
}

/* ---- Uses ---- */

ir_value *gll_import_copy_tree(importer *in, const ir_value *value)
{
    if (value->kind == IR_VAR_REF)
        return gll_import_load(in, value->var);
    ir_value *copy = gll_ir_copy_node(&in->b, value);
    copy->at = in->b.at;
    for (unsigned i = 0; i < value->count; i++)
        copy->src[i] = gll_import_copy_tree(in, value->src[i]);
    return copy;
}

static inline ir_value *take(importer *in, uint32_t id, import_kind kind)
{
    import_item *item = import_item_of(in, id, kind);
    if (item->is_open && in->scope)
        return gll_import_load(in, in->open_constants[id]);
    if (item->precise && !in->precise)
        gll_import_settle(in, id);
    if (!item->pending)
        return gll_import_copy_tree(in, item->value);
    item->pending = false;
    item->kind = IMPORT_NOTHING;
    return item->value;
}

ir_value *gll_import_value(importer *in, uint32_t id)
{
    return take(in, id, IMPORT_VALUE);
}

ir_value *gll_import_fixed_value(importer *in, uint32_t id)
{
    import_item *item = import_item_of(in, id, IMPORT_VALUE);
    item->is_fixed = true;
    return item->is_open ? gll_import_copy_tree(in, item->value) : gll_import_value(in, id);
}

ir_value *gll_import_place(importer *in, uint32_t id)
{
    return take(in, id, IMPORT_POINTER);
}

/* A pointer parameter is an `in` until something stores through it. */
void gll_import_note_store(importer *in, ir_var *var)
{
    if (var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_INPUT || var->mode == IR_MODE_SYSTEM)
        spirv_invalid(in->module, "'%s' cannot be written to", var->name);
    if (var->mode == IR_MODE_IN)
        var->mode = IR_MODE_INOUT;
}

ir_value *gll_import_target(importer *in, uint32_t id)
{
    ir_value *place = gll_import_place(in, id);
    gll_import_note_store(in, ir_root_var(place));
    return place;
}

/* ---- Definitions ---- */

static void define(importer *in, uint32_t id, import_kind kind, ir_value *value, bool is_repeatable)
{
    import_item *item = &in->items[id];
    *item = (import_item){.value = value, .kind = (uint8_t)kind};
    if (is_repeatable || !in->scope)
        return;
    item->pending = true;
    item->precise = in->precise;
    if (in->module->ids[id].uses > 1 || value->height > MAX_HEIGHT)
        gll_import_settle(in, id);
    else
        util_push(in->arena, &in->values->pending, id);
}

void gll_import_define(importer *in, const uint32_t *instruction, ir_value *value)
{
    const ir_type *type = import_type(in, instruction[1]);
    if (value->type != type && (type->base != IR_OPAQUE || value->type->base != IR_OPAQUE))
        value = gll_spirv_coerce(&in->b, value, type);
    define(in, instruction[2], IMPORT_VALUE, value, is_cheap(in, value));
}

void gll_import_define_pointer(importer *in, const uint32_t *instruction, ir_value *place)
{
    define(in, instruction[2], IMPORT_POINTER, place, place->kind == IR_VAR_REF);
}
