/* Finds out what main reaches, and refuses by name whatever no target runs. */
#include "ir/interface/steps.h"

typedef struct surveyor {
    gll_job *job;
    ir_survey survey;
    bool *reached; /* by function id */
    UTIL_ARRAY(const ir_function *) pending;
    bool uses_invocation_id;
} surveyor;

#define REFUSE(s, at, ...) gll_fail((s)->job, GLL_ERROR_UNSUPPORTED, at, __VA_ARGS__)

static _Noreturn void refuse_subgroups(surveyor *s, gll_location at, const char *name)
{
    REFUSE(s, at, "cannot run '%s': subgroup operations are not supported", name);
}

/* ---- Variables ---- */

static bool is_unsized_array(const ir_type *type)
{
    return type->base == IR_ARRAY && type->length == 0 && type->element->is_concrete;
}

bool gll_ir_has_layout(const ir_var *var)
{
    const ir_type *type = var->type;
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

static _Noreturn void refuse_type(surveyor *s, gll_location at, const char *holder,
                                  const ir_type *type)
{
    const ir_type *part = abstract_part(type);
    if (part->base == IR_ARRAY)
        REFUSE(s, at, "cannot run '%s': an array in it has no size, and does not end one buffer",
               holder);
    if (part->base != IR_OPAQUE)
        REFUSE(s, at, "cannot run '%s': the input never defines its type '%s'", holder, part->name);
    if (ir_is_texture(part) || ir_is_opaque(part, GLL_OPAQUE_SAMPLER))
        REFUSE(s, at, "cannot run '%s', a %s: texture sampling is not supported", holder,
               part->name);
    REFUSE(s, at, "cannot run '%s': a value of type '%s' must be a uniform that is used directly",
           holder, part->name);
}

static void use_variable(surveyor *s, const ir_var *var, gll_location at)
{
    ir_usage *usage = &s->survey.usage[var->id];
    if (usage->used)
        return;
    usage->used = true;

    bool is_supplied = var->mode == IR_MODE_SYSTEM || var->mode == IR_MODE_INPUT;
    ir_built_in built_in = is_supplied ? ir_built_in_of(var) : IR_NOT_BUILT_IN;
    if (gll_ir_built_ins[built_in].flags & IR_BUILT_IN_SUBGROUP)
        refuse_subgroups(s, at, var->name);
    s->uses_invocation_id |= built_in == IR_BUILT_IN_InvocationID;
    if (var->mode == IR_MODE_TASK_PAYLOAD)
        REFUSE(s, at, "cannot run '%s': task payloads are not supported", var->name);
    if (!gll_ir_has_layout(var))
        refuse_type(s, at, var->name, var->type);
}

static void write_variable(surveyor *s, const ir_value *place)
{
    const ir_var *var = ir_root_var(place);
    if (var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_INPUT || var->mode == IR_MODE_SYSTEM)
        gll_fail(s->job, GLL_ERROR_INVALID, place->at, "'%s' is read-only", var->name);
    s->survey.usage[var->id].written = true;
}

/* ---- Values ---- */

static void check_context_operation(surveyor *s, const ir_value *value)
{
    const char *spelling = gll_ir_ops[value->op].spelling;
    const ir_var *array = ir_root_var(value->src[0]);
    switch (value->op) {
    case IR_unsized_array_length:
        if (!array || array->mode != IR_MODE_STORAGE)
            gll_fail(s->job, GLL_ERROR_INVALID, value->at, "'%s' needs an array in a buffer",
                     spelling);
        return;
    case IR_interpolate_at_centroid:
    case IR_interpolate_at_sample: s->survey.needs_rewrite = true; return;
    case IR_dfdx:
    case IR_dfdx_coarse:
    case IR_dfdx_fine:
    case IR_dfdy:
    case IR_dfdy_coarse:
    case IR_dfdy_fine:
    case IR_interpolate_at_offset:
        REFUSE(s, value->at, "cannot run '%s': derivatives are not supported", spelling);
    default: REFUSE(s, value->at, "cannot run '%s': only a linker or a driver can", spelling);
    }
}

static bool is_x_of_variable(const ir_value *value)
{
    bool is_indexed = value->kind == IR_ARRAY_REF || ir_is_op(value, IR_vector_extract);
    bool takes_x = is_indexed ? ir_is_constant(value->src[1]) && value->src[1]->bits[0] == 0
                              : value->kind == IR_SWIZZLE && value->swizzle == 0;
    return takes_x && value->src[0]->kind == IR_VAR_REF && ir_is_numeric(value->src[0]->type);
}

static void survey_value(surveyor *s, const ir_value *value)
{
    if (is_x_of_variable(value)) {
        use_variable(s, value->src[0]->var, value->at);
        return;
    }
    if (value->kind == IR_VAR_REF) {
        use_variable(s, value->var, value->at);
        s->survey.usage[value->var->id].beyond_x = true;
        return;
    }
    if (value->kind == IR_TEXTURE) {
        const ir_var *sampler = ir_root_var(value->src[IR_TEXTURE_SAMPLER]);
        REFUSE(s, value->at, "cannot run a lookup in '%s': texture sampling is not supported",
               sampler ? sampler->name : "a texture");
    }
    for (unsigned i = 0; i < value->count; i++)
        survey_value(s, value->src[i]);

    if (value->kind == IR_ARRAY_REF || value->kind == IR_RECORD_REF)
        return;
    if (!value->type->is_concrete)
        refuse_type(s, value->at, "a value", value->type);
    if (value->kind == IR_EXPRESSION && (gll_ir_ops[value->op].flags & IR_OP_CONTEXT))
        check_context_operation(s, value);
}

/* A value that is read or written whole, which an unsized array cannot be. */
static void survey_whole_value(surveyor *s, const ir_value *value)
{
    survey_value(s, value);
    if (!value->type->is_concrete)
        refuse_type(s, value->at, "a value", value->type);
}

/* ---- Calls ---- */

static void survey_counter(surveyor *s, const ir_value *counter)
{
    for (; counter->kind == IR_ARRAY_REF; counter = counter->src[0])
        survey_value(s, counter->src[1]);
    if (counter->kind != IR_VAR_REF || counter->var->mode != IR_MODE_UNIFORM) {
        survey_whole_value(s, counter);
        return;
    }
    s->survey.usage[counter->var->id].written = true;
}

static void survey_atomic(surveyor *s, const ir_stmt *call)
{
    const ir_value *place = call->src[1];
    if (ir_is_counter_type(place->type)) {
        survey_counter(s, place);
        return;
    }
    survey_whole_value(s, place);

    const ir_var *var = ir_root_var(place);
    ir_intrinsic intrinsic = call->function->intrinsic;
    if (!var || !ir_is_memory(var))
        gll_fail(s->job, GLL_ERROR_INVALID, call->at, "'%s' needs a buffer or shared memory",
                 call->function->name);
    bool is_integer = ir_base_in(place->type->base, IR_TYPES_INT32);
    bool only_reads = !ir_intrinsic_has(intrinsic, IR_CALL_WRITES);
    bool only_moves =
        place->type->base == IR_FLOAT && (only_reads || intrinsic == IR_INTRINSIC_atomic_exchange);
    if (!ir_is_scalar(place->type) || !(is_integer || only_moves))
        REFUSE(s, call->at, "cannot run '%s' on %s: atomics must be 32-bit integers",
               call->function->name, gll_ir_type_name(s->job->scratch, place->type));
    s->survey.usage[var->id].written |= !only_reads;
    s->survey.needs_rewrite |= ir_intrinsic_has(intrinsic, IR_CALL_SHORTHAND);
}

static void survey_image(surveyor *s, const ir_stmt *call)
{
    const ir_value *image = call->src[1];
    if (image->kind == IR_ARRAY_REF)
        REFUSE(s, call->at, "cannot run '%s': arrays of images are not supported",
               call->function->name);
    if (image->kind != IR_VAR_REF || image->var->mode != IR_MODE_UNIFORM ||
        image->type->base != IR_OPAQUE) {
        survey_whole_value(s, image);
        gll_fail(s->job, GLL_ERROR_INVALID, call->at, "'%s' needs an image", call->function->name);
    }

    ir_intrinsic intrinsic = call->function->intrinsic;
    ir_opaque opaque = image->type->opaque;
    if (opaque.kind != GLL_OPAQUE_IMAGE || opaque.is_multisampled ||
        ir_base_in(opaque.sampled, IR_TYPES_INT64) || intrinsic == IR_INTRINSIC_image_samples)
        REFUSE(s, call->at, "cannot run '%s' on '%s': %s is not supported", call->function->name,
               image->var->name, image->type->name);

    ir_usage *usage = &s->survey.usage[image->var->id];
    usage->format = gll_ir_texel_format(s->job, image->var);
    usage->written |= ir_intrinsic_has(intrinsic, IR_CALL_WRITES);
    s->survey.needs_rewrite = true;
}

static void reach(surveyor *s, const ir_function *function)
{
    if (s->reached[function->id])
        return;
    s->reached[function->id] = true;
    util_push(s->job->scratch, &s->pending, function);
}

static void survey_function_call(surveyor *s, const ir_stmt *call)
{
    const ir_function *function = call->function;
    if (!function->result_type->is_concrete && function->result_type->base != IR_VOID)
        refuse_type(s, call->at, function->name, function->result_type);
    if (!function->body.first)
        REFUSE(s, call->at, "cannot run '%s': the function has no body", function->name);
    reach(s, function);
}

/* Returns whether it has dealt with the first argument. */
static bool survey_callee(surveyor *s, const ir_stmt *call)
{
    const ir_function *function = call->function;
    if (function->intrinsic == IR_NOT_INTRINSIC) {
        survey_function_call(s, call);
        return false;
    }
    switch (gll_ir_intrinsics[function->intrinsic].family) {
    case IR_FAMILY_FENCE: return false;
    case IR_FAMILY_ATOMIC: survey_atomic(s, call); return true;
    case IR_FAMILY_IMAGE: survey_image(s, call); return true;
    case IR_FAMILY_SAMPLER:
        REFUSE(s, call->at, "cannot run '%s': texture sampling is not supported", function->name);
    case IR_FAMILY_SUBGROUP: refuse_subgroups(s, call->at, function->name);
    default: REFUSE(s, call->at, "cannot run '%s': it is not supported", function->name);
    }
}

/* ---- Statements ---- */

static void survey_block(surveyor *s, const ir_block *block);

static void survey_stmt(surveyor *s, const ir_stmt *stmt)
{
    bool has_resource = false;
    switch (stmt->kind) {
    case IR_DECLARE:
        s->survey.needs_rewrite |=
            stmt->var->mode == IR_MODE_UNIFORM && ir_is_counter_type(stmt->var->type);
        return;
    case IR_CALL: has_resource = survey_callee(s, stmt); break;
    case IR_DEMOTE: s->survey.needs_rewrite = s->survey.discards = true; break;
    case IR_DISCARD: s->survey.discards = true; break;
    case IR_BARRIER: s->survey.has_barrier = true; break;
    case IR_EMIT_VERTEX:
    case IR_END_PRIMITIVE:
        REFUSE(s, stmt->at, "cannot run '%s': geometry shaders are not supported",
               stmt->kind == IR_EMIT_VERTEX ? "emit-vertex" : "end-primitive");
    default: break;
    }

    for (unsigned i = 0; i < stmt->count; i++) {
        if (!stmt->src[i] || (has_resource && i == 1))
            continue;
        survey_whole_value(s, stmt->src[i]);
        if (gll_ir_is_place(stmt, i))
            write_variable(s, stmt->src[i]);
    }
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        survey_block(s, &stmt->blocks[i]);
}

static void survey_block(surveyor *s, const ir_block *block)
{
    ir_for_each_stmt (stmt, block)
        survey_stmt(s, stmt);
}

static void drop_unreached_functions(const surveyor *s, ir_shader *shader)
{
    for (ir_stmt *stmt = shader->body.first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_FUNCTION && !s->reached[stmt->function->id])
            gll_ir_unlink(&shader->body, stmt);
    }
}

ir_survey gll_ir_survey(ir_shader *shader)
{
    util_arena *scratch = shader->job->scratch;
    surveyor s = {
        .job = shader->job,
        .survey.usage = UTIL_NEW_ARRAY(scratch, ir_usage, shader->var_count),
        .survey.var_count = shader->var_count,
        .reached = UTIL_NEW_ARRAY(scratch, bool, shader->function_count),
    };
    const ir_function *entry = gll_ir_find_main(shader);
    if (!entry)
        REFUSE(&s, GLL_NOWHERE, "cannot run a shader that has no function 'main'");

    survey_block(&s, &shader->body);
    if (entry->parameters.count > 0)
        gll_fail(s.job, GLL_ERROR_INVALID, entry->at, "'main' must have no parameters");
    reach(&s, entry);
    while (s.pending.count > 0)
        survey_block(&s, &util_pop(&s.pending)->body);
    if (shader->stage == GLL_STAGE_TESS_CONTROL ||
        (shader->stage == GLL_STAGE_UNKNOWN && s.uses_invocation_id))
        REFUSE(&s, entry->at,
               "cannot run a tessellation control shader: a patch's invocations share outputs");
    drop_unreached_functions(&s, shader);
    return s.survey;
}
