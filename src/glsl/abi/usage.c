/* Walks what main reaches, notes what it does with each variable, and has all of it checked. */
#include "glsl/abi/passes.h"

#define HOW_TO_STATE_IT ": where the input states none, give --stage (gll_options.stage)"

typedef struct walker {
    gll_job *job;
    gll_stage stage;
    abi_usage usage;
} walker;

/* ---- Values ---- */

static inline abi_use *use_variable(walker *w, const ir_var *var, gll_location at)
{
    abi_use *use = &w->usage.uses[var->id];
    if (!use->is_used && (!ir_is_private(var) || !var->type->is_concrete)) {
        gll_abi_check_variable(w->job, var, at);
        w->usage.has_subgroups |= abi_is_built_in(var, IR_BUILT_IN_SUBGROUP);
    }
    use->is_used = true;
    return use;
}

static bool is_x_of_variable(const ir_value *value)
{
    bool is_indexed = value->kind == IR_ARRAY_REF || ir_is_op(value, IR_vector_extract);
    bool takes_x = is_indexed ? ir_is_constant(value->src[1]) && value->src[1]->bits[0] == 0
                              : value->kind == IR_SWIZZLE && value->swizzle == 0;
    return takes_x && value->src[0]->kind == IR_VAR_REF && ir_is_numeric(value->src[0]->type);
}

static void walk_computation(walker *w, const ir_value *value);

/* A part of a buffer may be used even if the whole, with its unsized array, may not. */
static inline void walk_value(walker *w, const ir_value *value, bool is_used_whole)
{
    if (value->kind == IR_VAR_REF)
        use_variable(w, value->var, value->at)->is_used_beyond_x = true;
    else if (value->kind != IR_CONSTANT)
        walk_computation(w, value);
    if (is_used_whole && !value->type->is_concrete)
        gll_abi_check_value(w->job, value);
}

static void walk_computation(walker *w, const ir_value *value)
{
    w->usage.has_derivatives |= gll_abi_takes_derivatives(value);
    if (is_x_of_variable(value)) {
        use_variable(w, value->src[0]->var, value->at);
        return;
    }
    bool is_reference = value->kind == IR_ARRAY_REF || value->kind == IR_RECORD_REF;
    bool needs_context = ir_needs_context(value);
    for (unsigned i = 0; i < value->count; i++)
        walk_value(w, value->src[i], i > 0 || !(is_reference || needs_context));
    if (needs_context)
        gll_abi_check_value(w->job, value);
}

static void walk_target(walker *w, const ir_value *target)
{
    const ir_var *var = ir_root_var(target);
    walk_value(w, target, true);
    if (var->mode == IR_MODE_UNIFORM || abi_is_supplied(var))
        gll_fail(w->job, GLL_ERROR_INVALID, target->at, "'%s' is read-only", var->name);
    w->usage.uses[var->id].is_written = true;
}

/* ---- Calls ---- */

/* The first argument of an atomic or of an image's intrinsic, which alone may be opaque. */
static void walk_resource(walker *w, const ir_value *resource, ir_intrinsic intrinsic)
{
    const ir_var *var = ir_root_var(resource);
    if (var && var->mode == IR_MODE_UNIFORM && ir_without_arrays(var->type)->base == IR_OPAQUE) {
        for (; resource->kind == IR_ARRAY_REF; resource = resource->src[0])
            walk_value(w, resource->src[1], true);
        w->usage.uses[var->id].is_resource = true;
    } else {
        walk_value(w, resource, true);
    }
    if (var && ir_intrinsic_has(intrinsic, IR_CALL_WRITES))
        w->usage.uses[var->id].is_written = true;
}

static void walk_call(walker *w, const ir_stmt *call)
{
    ir_intrinsic_family family = gll_ir_intrinsics[call->function->intrinsic].family;
    bool takes_resource = family == IR_FAMILY_ATOMIC || family == IR_FAMILY_IMAGE;
    if (takes_resource)
        walk_resource(w, call->src[1], call->function->intrinsic);
    gll_abi_check_call(w->job, call);
    w->usage.has_atomics |= family == IR_FAMILY_ATOMIC;
    w->usage.has_subgroups |= family == IR_FAMILY_SUBGROUP;
    w->usage.asks_if_helper |= call->function->intrinsic == IR_INTRINSIC_is_helper_invocation;

    if (call->src[0])
        walk_target(w, call->src[0]);
    for (unsigned i = 1 + takes_resource; i < call->count; i++) {
        if (gll_ir_is_place(call, i))
            walk_target(w, call->src[i]);
        else
            walk_value(w, call->src[i], true);
    }
}

/* ---- Statements ---- */

static void walk_block(walker *w, const ir_block *block, bool is_top_level)
{
    ir_for_each_stmt (stmt, block) {
        switch (stmt->kind) {
        case IR_DECLARE:
            if (!ir_is_private(stmt->var) && !is_top_level)
                gll_fail(w->job, GLL_ERROR_INVALID, stmt->at,
                         "'%s' is not private, so it must be declared at the top level",
                         stmt->var->name);
            continue;
        case IR_FUNCTION: walk_block(w, &stmt->function->body, false); continue;
        case IR_CALL: walk_call(w, stmt); continue;
        case IR_ASSIGN: walk_target(w, stmt->src[0]); break;
        case IR_DEMOTE:
        case IR_DISCARD: w->usage.discards = true; break;
        case IR_BARRIER: w->usage.has_barrier = true; break;
        case IR_EMIT_VERTEX:
        case IR_END_PRIMITIVE:
            if (w->stage != GLL_STAGE_GEOMETRY)
                ABI_REFUSE(w->job, stmt->at, "'%s' unless the stage is geometry" HOW_TO_STATE_IT,
                           stmt->kind == IR_EMIT_VERTEX ? "emit-vertex" : "end-primitive");
            w->usage.emits = true;
            break;
        default: break;
        }
        /* An assignment's value, a condition or a result. */
        if (stmt->count > 0)
            walk_value(w, stmt->src[stmt->count - 1], true);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            walk_block(w, &stmt->blocks[i], false);
    }
}

/* What gl_InvocationID counts, and whether outputs are shared, depends on the stage. */
static void require_stage(const ir_shader *shader, const abi_usage *usage)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE && abi_is_supplied(stmt->var) &&
            ir_built_in_of(stmt->var) == GLL_BUILT_IN_InvocationID &&
            abi_use_of(usage, stmt->var).is_used)
            ABI_REFUSE(shader->job, stmt->at,
                       "'%s' unless the stage is geometry or tessellation control" HOW_TO_STATE_IT,
                       stmt->var->name);
    }
}

abi_usage gll_abi_find_usage(ir_shader *shader)
{
    gll_job *job = shader->job;
    walker w = {
        .job = job,
        .stage = shader->stage,
        .usage.uses = UTIL_NEW_ARRAY(job->scratch, abi_use, shader->var_count),
        .usage.count = shader->var_count,
    };
    if (!gll_ir_find_main(shader))
        ABI_REFUSE(job, GLL_NOWHERE, "a shader that has no function 'main'");

    walk_block(&w, &shader->body, true);
    if (shader->stage != GLL_STAGE_GEOMETRY && shader->stage != GLL_STAGE_TESS_CONTROL)
        require_stage(shader, &w.usage);
    return w.usage;
}
