/* The type rules of statements, and of the values that are no expressions. */
#include "ir/texture.h"
#include "ir/typecheck.h"

static void require_same(gll_job *job, gll_location at, const char *role, const ir_type *wanted,
                         const ir_type *found)
{
    if (!gll_ir_same_type(wanted, found))
        gll_ir_fail_type(job, at, role, gll_ir_type_name(job->scratch, wanted), found);
}

static void require_integer(gll_job *job, gll_location at, const char *role, const ir_value *value)
{
    bool fits = ir_is_scalar(value->type) &&
                ir_base_in(value->type->base, IR_TYPES_INTEGER & ~IR_TYPES_INT64);
    if (!fits && !ir_is_unknown(value))
        gll_ir_fail_type(job, at, role, "an int or a uint", value->type);
}

static const ir_type *check_array_ref(gll_job *job, const ir_value *ref)
{
    require_integer(job, ref->at, "an index", ref->src[1]);
    if (ir_is_unknown(ref->src[0]))
        return ref->type;
    const ir_type *element = gll_ir_element_type(ref->src[0]->type);
    if (!element)
        gll_ir_fail_type(job, ref->at, "array_ref", "an array, a matrix or a vector",
                         ref->src[0]->type);
    return element;
}

static const ir_type *check_record_ref(gll_job *job, const ir_value *ref)
{
    const ir_type *record = ref->src[0]->type;
    if (record->base == IR_UNDEFINED || record->base == IR_UNKNOWN)
        return ref->type;
    if (record->base != IR_STRUCT)
        gll_ir_fail_type(job, ref->at, "record_ref", "a struct", record);
    if (ref->member >= record->length)
        gll_fail(job, GLL_ERROR_INVALID, ref->at, "%s has no member '%s'", record->name,
                 ref->name ? ref->name : gll_arena_format(job->scratch, "%u", ref->member));
    return record->members[ref->member].type;
}

static const ir_type *check_swizzle(gll_job *job, const ir_value *swizzle)
{
    const ir_type *vector = swizzle->src[0]->type;
    if (vector->base == IR_UNKNOWN)
        return swizzle->type;
    if (!ir_is_scalar_or_vector(vector))
        gll_ir_fail_type(job, swizzle->at, "swiz", "a scalar or a vector", vector);
    for (unsigned i = 0; i < swizzle->type->rows; i++) {
        unsigned component = ir_swizzle_component(swizzle, i);
        if (component >= vector->rows)
            gll_fail(job, GLL_ERROR_INVALID, swizzle->at, "%s has no component '%c'", vector->name,
                     "xyzw"[component]);
    }
    return ir_vector_type(vector->base, swizzle->type->rows);
}

static const ir_type *check_texture(gll_job *job, const ir_value *texture)
{
    const char *name = gll_ir_texture_forms[texture->texture_op].name;
    if (!gll_ir_texture_layout(texture))
        gll_fail(job, GLL_ERROR_INVALID, texture->at, "'%s' does not take these operands", name);
    const ir_value *sampler = texture->src[IR_TEXTURE_SAMPLER];
    if (!ir_is_texture(sampler->type) && !ir_is_unknown(sampler))
        gll_ir_fail_type(job, texture->at, name, "a sampler", sampler->type);
    for (unsigned i = IR_TEXTURE_COORDINATE; i < texture->count; i++) {
        const ir_value *operand = texture->src[i];
        if (operand && !ir_is_unknown(operand) && !(operand->type->contains & IR_TYPES_NUMBER))
            gll_ir_fail_type(job, texture->at, name, "numbers", operand->type);
    }
    return texture->type;
}

const ir_type *gll_ir_check_value(gll_job *job, const ir_value *value)
{
    switch ((ir_value_kind)value->kind) {
    case IR_VAR_REF: return value->var->type;
    case IR_ARRAY_REF: return check_array_ref(job, value);
    case IR_RECORD_REF: return check_record_ref(job, value);
    case IR_SWIZZLE: return check_swizzle(job, value);
    case IR_EXPRESSION: return gll_ir_check_expression(job, value);
    case IR_TEXTURE: return check_texture(job, value);
    case IR_CONSTANT: break;
    }
    if (!value->type->is_concrete)
        gll_ir_fail_type(job, value->at, "a constant", "a type of known size", value->type);
    return value->type;
}

static void require_writable(gll_job *job, gll_location at, const ir_value *place)
{
    const ir_var *var = ir_root_var(place);
    if (!var)
        gll_fail(job, GLL_ERROR_INVALID, at,
                 "only a var_ref, an array_ref or a record_ref can be written to");
    if (var->mode == IR_MODE_UNIFORM)
        gll_fail(job, GLL_ERROR_INVALID, at, "the uniform '%s' cannot be written to", var->name);
}

static void check_assignment(gll_job *job, const ir_stmt *stmt)
{
    const ir_type *target = stmt->src[0]->type;
    require_writable(job, stmt->at, stmt->src[0]);
    if (target->base == IR_UNKNOWN)
        return;
    if (ir_is_scalar_or_vector(target) ? !stmt->mask || stmt->mask >> target->rows : stmt->mask)
        gll_fail(job, GLL_ERROR_INVALID, stmt->at, "the write mask does not fit %s",
                 gll_ir_type_name(job->scratch, target));
    if (stmt->mask)
        target = ir_vector_type(target->base, util_count_ones(stmt->mask));
    require_same(job, stmt->at, "the assigned value", target, stmt->src[1]->type);
}

bool gll_ir_arguments_fit(const ir_function *function, unsigned count, ir_value *const *arguments)
{
    bool fit = count == function->parameters.count;
    for (unsigned i = 0; fit && i < count; i++)
        fit = gll_ir_same_type(function->parameters.items[i]->type, arguments[i]->type);
    return fit;
}

static void check_call(gll_job *job, const ir_stmt *call)
{
    const ir_function *callee = call->function;
    const ir_intrinsic_info *intrinsic = &gll_ir_intrinsics[callee->intrinsic];
    unsigned found = call->count - 1u;
    unsigned fewest = callee->intrinsic ? intrinsic->fewest_arguments : callee->parameters.count;
    unsigned most = callee->intrinsic ? intrinsic->most_arguments : callee->parameters.count;
    if (found < fewest || found > most)
        gll_fail(job, GLL_ERROR_INVALID, call->at, "arguments of '%s': expected %u, found %u",
                 callee->name, found < fewest ? fewest : most, found);
    if (call->src[0])
        require_writable(job, call->at, call->src[0]);

    if (callee->intrinsic) {
        gll_ir_check_intrinsic(job, call);
        return;
    }

    if (call->src[0])
        require_same(job, call->at, "the call's result", callee->result_type, call->src[0]->type);
    for (unsigned i = 1; i < call->count; i++) {
        const ir_var *parameter = callee->parameters.items[i - 1];
        require_same(job, call->at, "an argument", parameter->type, call->src[i]->type);
        if (gll_ir_is_place(call, i))
            require_writable(job, call->at, call->src[i]);
    }
}

void gll_ir_check_variable(gll_job *job, const ir_var *var)
{
    if (var->type->base == IR_VOID || var->type->base == IR_UNKNOWN)
        gll_ir_fail_type(job, var->at, "a variable", "a type with values", var->type);
    const ir_var_extra *extra = ir_var_extras(var);
    if (extra->initializer)
        require_same(job, var->at, "the initialiser", var->type, extra->initializer->type);
}

void gll_ir_check_stmt(gll_job *job, const ir_stmt *stmt)
{
    switch ((ir_stmt_kind)stmt->kind) {
    case IR_DECLARE: gll_ir_check_variable(job, stmt->var); break;
    case IR_ASSIGN: check_assignment(job, stmt); break;
    case IR_CALL: check_call(job, stmt); break;
    case IR_IF:
    case IR_DISCARD:
        if (stmt->count)
            require_same(job, stmt->at, "the condition", ir_scalar_type(IR_BOOL),
                         stmt->src[0]->type);
        break;
    case IR_EMIT_VERTEX:
    case IR_END_PRIMITIVE: require_integer(job, stmt->at, "the stream", stmt->src[0]); break;
    default: break;
    }
}
