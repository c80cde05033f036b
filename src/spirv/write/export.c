/* Exports statements and functions. The tree's control flow is structured as SPIR-V's is, so each
 * `if` is a selection and each loop a loop with an empty continue block. */
#include "spirv/write/exporter.h"

/* Where `break` and `continue` go. */
typedef struct loop_labels {
    uint32_t merge;
    uint32_t next;
    bool is_left;
} loop_labels;

static export_variable *variable_of(spirv_exporter *to, const ir_var *var)
{
    return &to->variables[var->id];
}

static void set_handle(spirv_exporter *to, const ir_var *var, export_handle handle)
{
    variable_of(to, var)->handle = util_duplicate(to->out->arena, &handle, sizeof handle);
}

/* ---- Variables ---- */

static void name_local(spirv_exporter *to, const ir_var *var, uint32_t id)
{
    gll_emit_name(to->out, id, SPIRV_WHOLE, var->name);
    gll_export_decorate_variable(to, var, id);
}

/* `value` is what it starts with, or 0. The author's own variables stay, and so do their names. */
static void start_variable(spirv_exporter *to, const ir_var *var, uint32_t value, bool is_constant)
{
    export_variable *variable = variable_of(to, var);
    if (!variable->in_memory && !(to->target && var->mode == IR_MODE_AUTO)) {
        variable->value = value;
        return;
    }
    bool is_fixed = is_constant && !variable->is_written;
    export_pointer local = gll_export_local(to, var->type, is_fixed ? value : 0);
    set_handle(to, var, (export_handle){.resource = local});
    if (to->target)
        name_local(to, var, local.base);
    if (value && !is_fixed)
        gll_export_store(to, &local, value);
}

static void declare(spirv_exporter *to, const ir_var *var)
{
    if (!ir_is_private(var))
        gll_fail(to->out->job, GLL_ERROR_INVALID, to->at,
                 "'%s' is not private, so it must be declared at the top level", var->name);
    const ir_value *initializer = ir_var_extras(var)->initializer;
    if (variable_of(to, var)->is_used && var->type->is_concrete)
        start_variable(to, var, initializer ? gll_export_value(to, initializer) : 0, true);
}

/* ---- Assignments ---- */

/* The pointer has no type if the target is an SSA value. */
static export_pointer locate(spirv_exporter *to, const ir_value *target)
{
    const ir_var *var = ir_root_var(target);
    if (var->mode == IR_MODE_INPUT || var->mode == IR_MODE_SYSTEM)
        gll_fail(to->out->job, GLL_ERROR_INVALID, to->at, "'%s' is read-only", var->name);
    to->is_precise = var->qualifiers & IR_PRECISE;
    return variable_of(to, var)->handle || !var->type->is_concrete ? gll_export_pointer(to, target)
                                                                   : (export_pointer){.root = var};
}

static void put(spirv_exporter *to, const export_pointer *target, uint32_t value)
{
    if (target->type)
        gll_export_store(to, target, value);
    else
        variable_of(to, target->root)->value = value;
}

/* Others may be writing the neighbours, so each component is stored by itself. */
static void store_components(spirv_exporter *to, const export_pointer *target, unsigned mask,
                             uint32_t value)
{
    const ir_type *type = ir_vector_type(target->type->base, util_count_ones(mask));
    for (unsigned next = 0; mask; mask &= mask - 1, next++) {
        export_pointer component =
            gll_export_element(to, *target, emit_uint(to->out, util_lowest_bit(mask)));
        gll_export_store(to, &component, gll_export_swizzle(to, value, type, next, 1));
    }
}

static void merge_components(spirv_exporter *to, const export_pointer *target, unsigned mask,
                             uint32_t value)
{
    uint32_t rows = target->type->rows;
    uint32_t operands[6] = {gll_export_load(to, target), value};
    for (uint32_t i = 0, next = rows; i < rows; i++)
        operands[2 + i] = mask >> i & 1 ? next++ : i;
    uint32_t type = gll_emit_type(to->out, target->type);
    gll_export_store(to, target,
                     gll_emit_value(to->out, SpvOpVectorShuffle, type, 2 + rows, operands));
}

static void assign_handle(spirv_exporter *to, const ir_value *target, export_handle handle)
{
    const ir_var *var = ir_root_var(target);
    if (variable_of(to, var)->in_memory)
        EXPORT_REFUSE(to, "'%s': SPIR-V has no variables of type %s, and this one may change",
                      var->name, gll_ir_type_name(to->out->arena, var->type));
    set_handle(to, var, handle);
}

static void export_assignment(spirv_exporter *to, const ir_stmt *stmt)
{
    if (!stmt->src[0]->type->is_concrete) {
        assign_handle(to, stmt->src[0], gll_export_handle(to, stmt->src[1]));
        return;
    }
    export_pointer target = locate(to, stmt->src[0]);
    uint32_t value = gll_export_value(to, stmt->src[1]);
    if (!stmt->mask || stmt->mask == util_low_mask(stmt->src[0]->type->rows))
        put(to, &target, value);
    else if (util_is_power_of_two(stmt->mask) || !ir_is_private(ir_root_var(stmt->src[0])))
        store_components(to, &target, stmt->mask, value);
    else
        merge_components(to, &target, stmt->mask, value);
}

/* ---- Calls ---- */

static bool is_copied_out(const ir_var *parameter)
{
    return parameter->mode == IR_MODE_OUT || parameter->mode == IR_MODE_INOUT;
}

/* An argument that is copied out is passed as a pointer to a copy, so the callee sees no alias. */
static uint32_t call_function(spirv_exporter *to, const ir_stmt *call)
{
    const ir_function *function = call->function;
    if (!function->body.first)
        EXPORT_REFUSE(to, "'%s': the function has no body", function->name);
    uint32_t *operands = UTIL_NEW_ARRAY(to->out->arena, uint32_t, call->count);
    struct {
        export_pointer target, copy;
    } *outputs = util_allocate(to->out->arena, call->count * sizeof *outputs);
    uint32_t output_count = 0;
    operands[0] = gll_export_function_id(to, call->function);
    for (unsigned i = 1; i < call->count; i++) {
        const ir_var *parameter = function->parameters.items[i - 1];
        if (!is_copied_out(parameter)) {
            operands[i] = gll_export_value(to, call->src[i]);
            continue;
        }
        export_pointer target = locate(to, call->src[i]);
        export_pointer copy = gll_export_local(to, parameter->type, 0);
        if (parameter->mode == IR_MODE_INOUT)
            gll_export_store(to, &copy, gll_export_load(to, &target));
        operands[i] = copy.base;
        outputs[output_count].target = target;
        outputs[output_count++].copy = copy;
    }
    uint32_t type = gll_emit_type(to->out, function->result_type);
    uint32_t result = gll_emit_value(to->out, SpvOpFunctionCall, type, call->count, operands);
    for (uint32_t i = 0; i < output_count; i++)
        gll_export_store(to, &outputs[i].target, gll_export_load(to, &outputs[i].copy));
    return result;
}

static void combine_sampler(spirv_exporter *to, const ir_stmt *call)
{
    export_handle handle = gll_export_handle(to, call->src[1]);
    handle.sampler = gll_export_handle(to, call->src[2]).resource;
    if (call->src[0])
        assign_handle(to, call->src[0], handle);
}

static void export_call(spirv_exporter *to, const ir_stmt *call)
{
    if (call->function->intrinsic == IR_INTRINSIC_combine_sampler) {
        combine_sampler(to, call);
        return;
    }
    export_pointer target = call->src[0] ? locate(to, call->src[0]) : (export_pointer){0};
    uint32_t id;
    if (call->function->intrinsic) {
        export_result result = gll_export_intrinsic(to, call);
        id = call->src[0] ? gll_export_fit(to, result.id, result.type, call->src[0]->type) : 0;
    } else {
        id = call_function(to, call);
    }
    if (call->src[0])
        put(to, &target, id);
}

/* ---- Effects ---- */

static void export_barrier(spirv_exporter *to)
{
    export_require_stage(to, EXPORT_STAGE(COMPUTE) | EXPORT_STAGE(TESS_CONTROL), "barrier");
    bool is_compute = to->b->shader->stage == GLL_STAGE_COMPUTE;
    uint32_t group = emit_uint(to->out, SpvScopeWorkgroup);
    uint32_t scope = is_compute ? group : emit_uint(to->out, SpvScopeInvocation);
    uint32_t shared = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
    EMIT(&to->out->code, SpvOpControlBarrier, group, scope,
         emit_uint(to->out, is_compute ? shared : 0));
}

static void export_emission(spirv_exporter *to, const ir_stmt *stmt)
{
    bool is_vertex = stmt->kind == IR_EMIT_VERTEX;
    const char *name = is_vertex ? "emit-vertex" : "end-primitive";
    export_require_stage(to, EXPORT_STAGE(GEOMETRY), name);
    if (!ir_is_constant(stmt->src[0]))
        EXPORT_REFUSE(to, "'%s': the stream must be a constant", name);
    if (stmt->src[0]->bits[0] == 0) {
        gll_emit(&to->out->code, is_vertex ? SpvOpEmitVertex : SpvOpEndPrimitive, 0, NULL);
        return;
    }
    export_enable(to, SpvCapabilityGeometryStreams);
    EMIT(&to->out->code, is_vertex ? SpvOpEmitStreamVertex : SpvOpEndStreamPrimitive,
         gll_export_value(to, stmt->src[0]));
}

static void export_demotion(spirv_exporter *to)
{
    export_require_stage(to, EXPORT_STAGE(FRAGMENT), "demote");
    export_enable(to, SpvCapabilityDemoteToHelperInvocation);
    gll_emit(&to->out->code, SpvOpDemoteToHelperInvocation, 0, NULL);
}

/* ---- Control flow. Each function returns whether control may go on past what it wrote. ---- */

static bool export_block(spirv_exporter *to, const ir_block *block, loop_labels *loop);

static bool merge_at(spirv_exporter *to, uint32_t label, bool is_reached)
{
    EMIT(&to->out->code, SpvOpLabel, label);
    if (!is_reached)
        gll_emit(&to->out->code, SpvOpUnreachable, 0, NULL);
    return is_reached;
}

/* Gives the labels of the two arms, and returns that of the merge block. */
static uint32_t start_selection(spirv_exporter *to, const ir_value *test, bool has_else,
                                uint32_t arms[2])
{
    uint32_t condition = gll_export_value(to, test);
    uint32_t merge = gll_emit_new_id(to->out);
    arms[0] = gll_emit_new_id(to->out);
    arms[1] = has_else ? gll_emit_new_id(to->out) : merge;
    EMIT(&to->out->code, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    EMIT(&to->out->code, SpvOpBranchConditional, condition, arms[0], arms[1]);
    return merge;
}

static bool export_if(spirv_exporter *to, const ir_stmt *stmt, loop_labels *loop)
{
    uint32_t arms[2];
    uint32_t merge = start_selection(to, stmt->src[0], stmt->blocks[1].first, arms);
    bool goes_on = arms[1] == merge;
    for (unsigned i = 0; i < 2 && arms[i] != merge; i++) {
        EMIT(&to->out->code, SpvOpLabel, arms[i]);
        if (export_block(to, &stmt->blocks[i], loop)) {
            EMIT(&to->out->code, SpvOpBranch, merge);
            goes_on = true;
        }
    }
    return merge_at(to, merge, goes_on);
}

static bool export_loop(spirv_exporter *to, const ir_stmt *stmt)
{
    emit_loop loop = gll_emit_start_loop(to->out);
    loop_labels labels = {.merge = loop.merge, .next = loop.next};
    if (export_block(to, &stmt->blocks[0], &labels))
        EMIT(&to->out->code, SpvOpBranch, loop.next);
    EMIT(&to->out->code, SpvOpLabel, loop.next);
    EMIT(&to->out->code, SpvOpBranch, loop.header);
    return merge_at(to, loop.merge, labels.is_left);
}

static bool export_discard(spirv_exporter *to, const ir_stmt *stmt)
{
    export_require_stage(to, EXPORT_STAGE(FRAGMENT), "discard");
    uint32_t arms[2];
    uint32_t merge = stmt->count ? start_selection(to, stmt->src[0], false, arms) : 0;
    if (merge)
        EMIT(&to->out->code, SpvOpLabel, arms[0]);
    gll_emit(&to->out->code,
             export_is_for(to, SPIRV_VULKAN_1_3) ? SpvOpTerminateInvocation : SpvOpKill, 0, NULL);
    return merge && merge_at(to, merge, true);
}

static bool export_jump(spirv_exporter *to, const ir_stmt *stmt, loop_labels *loop)
{
    loop->is_left |= stmt->kind == IR_BREAK;
    if (stmt->kind != IR_RETURN)
        EMIT(&to->out->code, SpvOpBranch, stmt->kind == IR_BREAK ? loop->merge : loop->next);
    else if (stmt->count)
        EMIT(&to->out->code, SpvOpReturnValue, gll_export_value(to, stmt->src[0]));
    else
        gll_emit(&to->out->code, SpvOpReturn, 0, NULL);
    return false;
}

static bool export_statement(spirv_exporter *to, const ir_stmt *stmt, loop_labels *loop)
{
    to->at = stmt->at;
    to->is_precise = false;
    switch ((ir_stmt_kind)stmt->kind) {
    case IR_DECLARE: declare(to, stmt->var); break;
    case IR_FUNCTION: break;
    case IR_ASSIGN: export_assignment(to, stmt); break;
    case IR_CALL: export_call(to, stmt); break;
    case IR_IF: return export_if(to, stmt, loop);
    case IR_LOOP: return export_loop(to, stmt);
    case IR_BREAK:
    case IR_CONTINUE:
    case IR_RETURN: return export_jump(to, stmt, loop);
    case IR_DISCARD: return export_discard(to, stmt);
    case IR_DEMOTE: export_demotion(to); break;
    case IR_BARRIER: export_barrier(to); break;
    case IR_EMIT_VERTEX:
    case IR_END_PRIMITIVE: export_emission(to, stmt); break;
    }
    return true;
}

static bool export_block(spirv_exporter *to, const ir_block *block, loop_labels *loop)
{
    ir_for_each_stmt (stmt, block) {
        if (!export_statement(to, stmt, loop))
            return false;
    }
    return true;
}

/* ---- Functions ---- */

/* Returns the ids of the parameters. */
static const uint32_t *export_signature(spirv_exporter *to, ir_function *function)
{
    uint32_t count = function->parameters.count;
    uint32_t *ids = UTIL_NEW_ARRAY(to->out->arena, uint32_t, 1 + count);
    ids[0] = gll_emit_type(to->out, function->result_type);
    for (uint32_t i = 0; i < count; i++) {
        const ir_var *parameter = function->parameters.items[i];
        ids[1 + i] = gll_emit_type(to->out, parameter->type);
        if (is_copied_out(parameter))
            ids[1 + i] = emit_pointer_type(to->out, SpvStorageClassFunction, ids[1 + i]);
    }
    uint32_t id = gll_export_function_id(to, function);
    gll_emit_name(to->out, id, SPIRV_WHOLE, function->name);
    EMIT(&to->out->code, SpvOpFunction, ids[0], id, SpvFunctionControlMaskNone,
         gll_emit_intern_type(to->out, SpvOpTypeFunction, 1 + count, ids));
    for (uint32_t i = 0; i < count; i++) {
        ids[1 + i] = gll_emit_value(to->out, SpvOpFunctionParameter, ids[1 + i], 0, NULL);
        name_local(to, function->parameters.items[i], ids[1 + i]);
    }
    return ids + 1;
}

static void receive(spirv_exporter *to, const ir_var *parameter, uint32_t id)
{
    export_pointer copy = {parameter->type, .storage_class = SpvStorageClassFunction, .base = id};
    if (is_copied_out(parameter))
        set_handle(to, parameter, (export_handle){.resource = copy});
    else
        start_variable(to, parameter, id, false);
}

/* Variables must open the first block, but are not all known until the last is written. */
static void insert_locals(spirv_exporter *to, uint32_t position)
{
    spirv_words *code = &to->out->code.words, *locals = &to->locals.words;
    if (locals->count == 0)
        return;
    uint32_t later = code->count - position;
    gll_emit_words(&to->out->code, locals->count, locals->items);
    memmove(code->items + position + locals->count, code->items + position,
            later * sizeof *code->items);
    memcpy(code->items + position, locals->items, locals->count * sizeof *code->items);
    locals->count = 0;
}

static void export_function(spirv_exporter *to, ir_function *function)
{
    to->at = function->at;
    const uint32_t *parameters = export_signature(to, function);
    EMIT(&to->out->code, SpvOpLabel, gll_emit_new_id(to->out));
    uint32_t start = to->out->code.words.count;
    for (uint32_t i = 0; i < function->parameters.count; i++)
        receive(to, function->parameters.items[i], parameters[i]);

    bool reaches_end = export_block(to, &function->body, &(loop_labels){0});
    if (reaches_end && function->result_type->base == IR_VOID)
        gll_emit(&to->out->code, SpvOpReturn, 0, NULL);
    else if (reaches_end)
        EMIT(&to->out->code, SpvOpReturnValue, emit_null(to->out, function->result_type));
    gll_emit(&to->out->code, SpvOpFunctionEnd, 0, NULL);
    insert_locals(to, start);
}

spirv_exporter *gll_export_start(spirv_emitter *out, ir_builder *b)
{
    spirv_exporter *to = UTIL_NEW(out->arena, spirv_exporter);
    to->out = out;
    to->b = b;
    to->is_exact = true;
    to->locals.job = out->job;
    return to;
}

void gll_export_bodies(spirv_exporter *to)
{
    gll_export_choose_opcodes(to);
    for (uint32_t i = 0; i < to->functions.count; i++)
        export_function(to, to->functions.items[i]);
}

void gll_export_functions(spirv_exporter *to)
{
    gll_export_find_uses(to);
    gll_export_bodies(to);
}
