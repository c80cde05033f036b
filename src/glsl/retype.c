/* Gives every variable, signature and value of a shader its new type. */
#include "glsl/retype.h"

#include "ir/iterate.h"

static void *recall(const code_retyper *r, const void *old)
{
    return gll_map_find(&r->known, &old, sizeof old);
}

static void *remember(code_retyper *r, const void *old, const void *made)
{
    util_arena *scratch = r->b.shader->job->scratch;
    return *gll_map_copied_entry(scratch, &r->known, &old, sizeof old) = (void *)made;
}

static const ir_type *new_struct(code_retyper *r, const ir_type *type)
{
    ir_member *members =
        util_duplicate(r->b.shader->job->scratch, type->members, type->length * sizeof *members);
    bool changes = false;
    for (uint32_t i = 0; i < type->length; i++) {
        members[i].type = gll_retype_type(r, members[i].type);
        changes |= members[i].type != type->members[i].type;
    }
    for (uint32_t i = 0; r->moves_members && i < type->length; i++) {
        members[i].matrix_stride = 0;
        members[i].row_major = false;
    }
    unsigned flags = (r->moves_members ? 0 : IR_STRUCT_EXPLICIT_LAYOUT) |
                     (type->is_block ? IR_STRUCT_BLOCK : 0) |
                     (type->is_implied ? IR_STRUCT_IMPLIED : 0);
    return changes
               ? gll_ir_struct_type(r->b.shader, r->b.at, type->name, members, type->length, flags)
               : type;
}

const ir_type *gll_retype_type(code_retyper *r, const ir_type *type)
{
    if (type->depth == 0)
        return r->new_type(r, type);
    const ir_type *known = recall(r, type);
    if (known)
        return known;
    return remember(r, type, type->base == IR_STRUCT ? new_struct(r, type) : r->new_type(r, type));
}

/* An aggregate that stood in many places still does, as one node. */
static ir_value *new_constant(code_retyper *r, ir_value *constant)
{
    const ir_type *type = gll_retype_type(r, constant->type);
    if (type == constant->type)
        return constant;
    ir_value *made = recall(r, constant);
    if (made)
        return made;
    made = r->new_value(r, constant);
    if (!made) {
        made = gll_ir_copy_node(&r->b, constant);
        made->type = type;
    }
    return remember(r, constant, made);
}

ir_value *gll_retype_value(code_retyper *r, ir_value *value)
{
    if (!value)
        return NULL;
    if (value->kind == IR_VAR_REF)
        return value->type == value->var->type ? value : gll_ir_load(&r->b, value->var);
    if (ir_is_constant(value))
        return new_constant(r, value);

    r->b.at = value->at;
    ir_value *made = r->new_value(r, value);
    if (made)
        return made;
    for (unsigned i = 0; i < value->count; i++)
        value->src[i] = gll_retype_value(r, value->src[i]);
    value->type = gll_retype_type(r, value->type);
    ir_measure_height(value);
    return value;
}

static void retype_variable(code_retyper *r, ir_var *var)
{
    r->b.at = var->at;
    const ir_type *own = r->variable_type ? r->variable_type(r, var) : NULL;
    var->type = own ? own : gll_retype_type(r, var->type);
    if (var->extra) {
        var->extra->initializer = gll_retype_value(r, var->extra->initializer);
        var->extra->constant_value = NULL;
    }
}

static void retype_declaration(ir_iter *it, ir_stmt *stmt)
{
    code_retyper *r = it->context;
    if (stmt->kind == IR_DECLARE)
        retype_variable(r, stmt->var);
    if (stmt->kind != IR_FUNCTION)
        return;
    stmt->function->result_type = gll_retype_type(r, stmt->function->result_type);
    util_for_each (parameter, &stmt->function->parameters)
        retype_variable(r, *parameter);
}

static void retype_values(ir_iter *it, ir_stmt *stmt)
{
    for (unsigned i = 0; i < stmt->count; i++)
        stmt->src[i] = gll_retype_value(it->context, stmt->src[i]);
}

/* A global may be used above its declaration, so all declarations go first. */
void gll_retype_shader(code_retyper *r)
{
    gll_ir_iterate(r->b.shader, &(ir_visitor){.stmt = retype_declaration, .context = r});
    gll_ir_iterate(r->b.shader, &(ir_visitor){.stmt = retype_values, .context = r});
}
