/* Refuses undefined types and whatever else no target runs.
 * usage.c asks only about what main reaches, so the rest of a shader may hold anything. */
#include "glsl/abi/calls.h"
#include "glsl/abi/passes.h"
#include "ir/alignment.h"

/* ---- Types and variables ---- */

static bool is_unsized_array(const ir_type *type)
{
    return type->base == IR_ARRAY && type->length == 0 && type->element->is_concrete;
}

bool gll_abi_has_layout(const ir_var *var)
{
    const ir_type *type = abi_declared_type(var);
    if (var->mode == IR_MODE_UNIFORM && is_unsized_array(type))
        return type->element->is_block;
    if (type->is_concrete || var->mode != IR_MODE_STORAGE)
        return type->is_concrete;
    if (type->base != IR_STRUCT)
        return is_unsized_array(type);
    for (uint32_t i = 0; i + 1 < type->length; i++)
        if (!type->members[i].type->is_concrete)
            return false;
    return type->length > 0 && is_unsized_array(type->members[type->length - 1].type);
}

/* The innermost part of a type that is not concrete. */
static const ir_type *abstract_part(const ir_type *type)
{
    if (type->base == IR_ARRAY && !type->element->is_concrete)
        return abstract_part(type->element);
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++)
        if (!type->members[i].type->is_concrete)
            return abstract_part(type->members[i].type);
    return type;
}

static _Noreturn void refuse_type(gll_job *job, gll_location at, const char *holder,
                                  const ir_type *type)
{
    const ir_type *part = abstract_part(type);
    if (part->base == IR_ARRAY)
        ABI_REFUSE(job, at, "'%s': an array in it has no size, and does not end one buffer",
                   holder);
    if (part->base != IR_OPAQUE)
        ABI_REFUSE(job, at, "'%s': the input never defines its type '%s'", holder, part->name);
    ABI_REFUSE(job, at, "'%s': a value of type '%s' must be a uniform that is used directly",
               holder, part->name);
}

void gll_abi_check_variable(gll_job *job, const ir_var *var, gll_location at)
{
    if (var->mode == IR_MODE_TASK_PAYLOAD)
        ABI_REFUSE(job, at, "'%s': task payloads are not supported", var->name);
    if (!gll_abi_has_layout(var))
        refuse_type(job, at, var->name, abi_declared_type(var));
    gll_ir_require_aligned(job, var->type, var->at);
}

/* ---- Values ---- */

void gll_abi_check_value(gll_job *job, const ir_value *value)
{
    if (!value->type->is_concrete)
        refuse_type(job, value->at, "a value", value->type);

    const char *spelling = gll_ir_ops[value->op].spelling;
    const ir_var *array = ir_root_var(value->src[0]);
    switch (value->op) {
    case IR_unsized_array_length:
        if (!array || array->mode != IR_MODE_STORAGE)
            gll_fail(job, GLL_ERROR_INVALID, value->at, "'%s' needs an array in a buffer",
                     spelling);
        return;
    case IR_interpolate_at_centroid:
    case IR_interpolate_at_sample:
    case IR_dfdx:
    case IR_dfdx_coarse:
    case IR_dfdx_fine:
    case IR_dfdy:
    case IR_dfdy_coarse:
    case IR_dfdy_fine:
    case IR_interpolate_at_offset: return;
    default: ABI_REFUSE(job, value->at, "'%s': only a linker or a driver can", spelling);
    }
}

/* ---- Calls ---- */

static void check_function(gll_job *job, const ir_stmt *call)
{
    const ir_function *function = call->function;
    if (!function->result_type->is_concrete && function->result_type->base != IR_VOID)
        refuse_type(job, call->at, function->name, function->result_type);
    if (!function->body.first)
        ABI_REFUSE(job, call->at, "'%s': the function has no body", function->name);
}

static void check_atomic(gll_job *job, const ir_stmt *call)
{
    const ir_type *type = call->src[1]->type;
    ir_intrinsic intrinsic = call->function->intrinsic;
    if (abi_holds_counters(type))
        return;
    if (!ir_is_memory(ir_root_var(call->src[1])))
        gll_fail(job, GLL_ERROR_INVALID, call->at, "'%s' needs a buffer or shared memory",
                 call->function->name);
    bool takes_floats = !ir_intrinsic_has(intrinsic, IR_CALL_WRITES) ||
                        intrinsic == IR_INTRINSIC_atomic_exchange ||
                        gll_abi_is_float_atomic(intrinsic, type->base);
    if (!ir_base_in(type->base, IR_TYPES_INT32 | (takes_floats ? IR_TYPES_FLOAT32 : 0)))
        ABI_REFUSE(job, call->at,
                   "'%s' on %s: atomics must be 32-bit integers, or sums, extremes and exchanges "
                   "of floats",
                   call->function->name, type->name);
}

/* `sample` has taken all that are not plain uniforms. */
static void check_image(gll_job *job, const ir_stmt *call)
{
    const ir_value *image = call->src[1];
    if (image->kind != IR_VAR_REF || image->type->base != IR_OPAQUE)
        ABI_REFUSE(job, call->at, "'%s': the input does not say which image is meant",
                   call->function->name);
    if (call->function->intrinsic == IR_INTRINSIC_image_samples)
        ABI_REFUSE(job, call->at, "'%s' on '%s': it is not multisampled", call->function->name,
                   image->var->name);
}

void gll_abi_refuse_own_intrinsics(gll_job *job, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        if (abi_calls(stmt, IR_FAMILY_LANES) || abi_calls(stmt, IR_FAMILY_BLEND))
            ABI_REFUSE(job, stmt->at, "'%s': it is not supported", stmt->function->name);
        if (stmt->kind == IR_FUNCTION)
            gll_abi_refuse_own_intrinsics(job, &stmt->function->body);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            gll_abi_refuse_own_intrinsics(job, &stmt->blocks[i]);
    }
}

void gll_abi_check_call(gll_job *job, const ir_stmt *call)
{
    const char *name = call->function->name;
    switch (gll_ir_intrinsics[call->function->intrinsic].family) {
    case IR_FAMILY_NONE: check_function(job, call); break;
    case IR_FAMILY_ATOMIC: check_atomic(job, call); break;
    case IR_FAMILY_IMAGE: check_image(job, call); break;
    case IR_FAMILY_FENCE:
    case IR_FAMILY_SUBGROUP:
    case IR_FAMILY_LANES:
    case IR_FAMILY_BLEND: break;
    case IR_FAMILY_SAMPLER:
    case IR_FAMILY_OTHER:
        if (call->function->intrinsic != IR_INTRINSIC_is_helper_invocation)
            ABI_REFUSE(job, call->at, "'%s': it is not supported", name);
    }
}
