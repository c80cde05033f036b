/* Gives types, constants, variables and signatures their new form. */
#include "glsl/types/retype/retype.h"

static const ir_type *retype_place(wide_retyper *r, ir_place place);

static const ir_type *retype_struct(wide_retyper *r, const ir_type *type)
{
    ir_member *members = util_duplicate(r->scratch, type->members, type->length * sizeof *members);
    for (uint32_t i = 0; i < type->length; i++) {
        if (!wide_changes(r, members[i].type))
            continue;
        members[i].type = retype_place(r, gll_ir_place_member((ir_place){.type = type}, i));
        members[i].matrix_stride = 0;
        members[i].row_major = false;
    }
    return gll_ir_struct_type(r->b->shader, r->b->at, type->name, members, type->length,
                              IR_STRUCT_EXPLICIT_LAYOUT | (type->is_block ? IR_STRUCT_BLOCK : 0));
}

/* The columns of a row-major matrix interleave: they lie 8 bytes apart, their components a row. */
static const ir_type *retype_sequence(wide_retyper *r, ir_place place)
{
    uint32_t stride;
    ir_place element = gll_ir_place_element(place, &stride);
    if (ir_is_scalar_or_vector(place.type))
        return gll_wide_shape_type(r->b, gll_wide_shape(WIDE_DENSE, place.type->rows), stride);
    return gll_ir_array_type(r->b->shader, r->b->at, retype_place(r, element),
                             gll_ir_element_count(place.type), stride);
}

static const ir_type *retype_place(wide_retyper *r, ir_place place)
{
    const ir_type *type = place.type;
    if (!wide_changes(r, type))
        return type;
    if (ir_is_scalar(type))
        return gll_wide_shape_type(r->b, gll_wide_shape(WIDE_DENSE, 1), 0);

    uint64_t key[] = {(uintptr_t)type, (uint64_t)place.matrix_stride << 1 | place.row_major};
    if (type->base == IR_STRUCT)
        key[1] = 0;
    const ir_type *new_type = gll_map_find(&r->new_types, key, sizeof key);
    if (!new_type) {
        new_type = type->base == IR_STRUCT ? retype_struct(r, type) : retype_sequence(r, place);
        *gll_map_copied_entry(r->scratch, &r->new_types, key, sizeof key) = (void *)new_type;
    }
    return new_type;
}

const ir_type *gll_wide_retype(wide_retyper *r, const ir_type *type)
{
    return retype_place(r, (ir_place){.type = type});
}

typedef struct constant_copy {
    ir_type_set removed;
    const uint64_t *from;
    uint64_t *to;
} constant_copy;

static void copy_scalar(void *context, ir_base base, uint32_t offset)
{
    constant_copy *copy = context;
    uint64_t bits = *copy->from++;
    (void)offset;
    if (ir_base_in(base, copy->removed)) {
        *copy->to++ = (uint32_t)bits;
        bits >>= 32;
    }
    *copy->to++ = bits;
}

ir_value *gll_wide_retype_constant(wide_retyper *r, ir_value *constant)
{
    if (!constant || !wide_changes(r, constant->type))
        return constant;
    const ir_type *type = gll_wide_retype(r, constant->type);
    uint64_t *bits = UTIL_NEW_ARRAY(r->scratch, uint64_t, type->components);
    constant_copy copy = {r->pass->types, constant->bits, bits};
    gll_ir_place_scalars((ir_place){.type = constant->type}, copy_scalar, &copy);
    return gll_ir_constant(r->b, type, bits);
}

void gll_wide_retype_variable(wide_retyper *r, ir_var *var)
{
    if (!wide_changes(r, var->type))
        return;
    r->b->at = var->at;
    if (!ir_is_private(var) && !ir_var_extras(var)->declared_type)
        gll_ir_edit_extras(r->b->shader, var)->declared_type = var->type;
    if (var->extra) {
        var->extra->initializer = gll_wide_retype_constant(r, var->extra->initializer);
        var->extra->constant_value = gll_wide_retype_constant(r, var->extra->constant_value);
    }
    bool was_per_vertex = gll_ir_is_per_vertex(r->b->shader, var);
    var->type = gll_wide_retype(r, var->type);
    if (!was_per_vertex && gll_ir_is_per_vertex(r->b->shader, var))
        gll_fail(r->b->shader->job, GLL_ERROR_INVALID, var->at,
                 "'%s' must be an array, with an element for each vertex", var->name);
    r->progress = true;
}

/* Returns whether a parameter changed. */
static bool retype_signature(wide_retyper *r, ir_function *function)
{
    bool changed = false;
    r->b->at = function->at;
    r->progress |= wide_changes(r, function->result_type);
    function->result_type = gll_wide_retype(r, function->result_type);
    util_for_each (parameter, &function->parameters) {
        changed |= wide_changes(r, (*parameter)->type);
        gll_wide_retype_variable(r, *parameter);
    }
    return changed;
}

void gll_wide_retype_top_level(wide_retyper *r)
{
    ir_shader *shader = r->b->shader;
    bool *retyped = UTIL_NEW_ARRAY(r->scratch, bool, shader->function_count);
    bool any_retyped = false;
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            gll_wide_retype_variable(r, stmt->var);
        else if (stmt->kind == IR_FUNCTION && retype_signature(r, stmt->function))
            any_retyped = retyped[stmt->function->id] = true;
    }
    if (any_retyped)
        gll_wide_separate_overloads(r->emitter.library, shader, retyped);
}
