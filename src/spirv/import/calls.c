/* Imports functions and the calls between them.
 *
 * The tree passes arguments by copying, and SPIR-V by pointer. A pointer parameter becomes an `in`,
 * or an `inout` if anything stores through it. A call for which that could show is refused.
 */
#include "spirv/import/importer.h"

/* glslang appends the parameters' types: "shade(vf3;f1;". Names end up unique. */
static const char *function_name(importer *in, uint32_t id)
{
    const char *given = id == in->entry_point[2] ? "main" : spirv_name_of(in->module, id);
    size_t length = strcspn(given, "(");
    util_arena *arena = in->b.shader->arena;
    const char *name = length ? gll_arena_string(arena, given, length) : "function";
    if (!strncmp(name, "__intrinsic_", strlen("__intrinsic_")))
        name += strlen("__");
    while (gll_map_find(&in->function_names, name, strlen(name)))
        name = gll_arena_format(arena, "%s_%u", name, id);
    *gll_map_slot(in->arena, &in->function_names, name, strlen(name)) = in;
    return name;
}

static void add_parameter(importer *in, ir_function *function, const uint32_t *instruction)
{
    const uint32_t *type = spirv_definition(in->module, instruction[1]);
    bool is_pointer = spirv_op(type) == SpvOpTypePointer;
    const import_item *item =
        gll_import_item(in, instruction[1], is_pointer ? IMPORT_POINTER_TYPE : IMPORT_TYPE);
    if (is_pointer && (type[2] == SpvStorageClassWorkgroup ||
                       type[2] == SpvStorageClassStorageBuffer || type[2] == SpvStorageClassOutput))
        gll_spirv_refuse(in->module, "pointer parameter's class", gll_spirv_storage_class_names,
                         type[2]);
    if (item->type->base == IR_VOID || function->parameters.count == IR_MAX_ARGUMENTS)
        spirv_invalid(in->module, "a function takes at most %d parameters, none of them void",
                      IR_MAX_ARGUMENTS);

    const char *name = spirv_name_of(in->module, instruction[2]);
    ir_var *var = gll_ir_add_parameter(
        &in->b, function, *name ? import_string(in, name) : "parameter", item->type, IR_MODE_IN);
    if (!item->type->is_concrete)
        gll_import_decorate_variable(in, var, instruction[2], SPIRV_WHOLE);
    gll_import_variable_info(in, var)->is_stable = !is_pointer;
    in->items[instruction[2]] = (import_item){.kind = is_pointer ? IMPORT_POINTER : IMPORT_VALUE,
                                              .value = ir_load(&in->b, var)};
}

/* Imports a function's signature when it is first called, and leaves its body for later. */
static import_function *function_of(importer *in, uint32_t id)
{
    const uint32_t *definition = gll_spirv_expect(in->module, id, SpvOpFunction);
    if (in->items[id].kind == IMPORT_FUNCTION)
        return in->items[id].function;

    const uint32_t *caller = in->module->current;
    import_focus(in, definition);
    import_function *result = UTIL_NEW(in->arena, import_function);
    result->definition = definition;
    result->function =
        gll_ir_function(&in->b, function_name(in, id), import_type(in, definition[1]));
    for (const uint32_t *at = spirv_next(definition);
         spirv_op(at) != SpvOpLabel && spirv_op(at) != SpvOpFunctionEnd; at = spirv_next(at)) {
        import_focus(in, at);
        if (spirv_op(at) == SpvOpFunctionParameter)
            add_parameter(in, result->function, at);
    }
    in->items[id] = (import_item){.kind = IMPORT_FUNCTION, .function = result};
    util_push(in->arena, &in->functions, result);
    import_focus(in, caller);
    return result;
}

static bool is_pointer_parameter(const importer *in, const ir_var *parameter)
{
    return !in->variables.items[parameter->id].is_stable;
}

static ir_stmt *emit_call(importer *in, ir_function *function, ir_var *result, uint32_t count,
                          ir_value *const *arguments)
{
    gll_import_flush(in);
    ir_value *target = result ? gll_import_load(in, result) : NULL;
    ir_stmt *stmt = gll_ir_call(&in->b, function, target, count, arguments);
    import_emit(in, stmt);
    return stmt;
}

static ir_var *result_variable(importer *in, uint32_t id, const ir_type *type)
{
    return type && type->base != IR_VOID ? gll_import_temporary(in, id, type) : NULL;
}

void gll_import_call(importer *in, const uint32_t *instruction)
{
    import_function *callee = function_of(in, instruction[3]);
    ir_function *function = callee->function;
    uint32_t count = spirv_length(instruction) - 4;
    if (count != function->parameters.count)
        spirv_invalid(in->module, "arguments of '%s': expected %u, found %u", function->name,
                      function->parameters.count, count);

    ir_value **arguments = UTIL_NEW_ARRAY(in->arena, ir_value *, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = is_pointer_parameter(in, function->parameters.items[i])
                           ? gll_import_place(in, instruction[4 + i])
                           : gll_import_value(in, instruction[4 + i]);
    }
    ir_var *result = result_variable(in, instruction[2], function->result_type);
    import_call *call = UTIL_NEW(in->arena, import_call);
    *call = (import_call){instruction, emit_call(in, function, result, count, arguments), callee,
                          in->scope->depth, in->function->calls};
    in->function->calls = call;
    if (result)
        gll_import_define(in, instruction, ir_load(&in->b, result));
}

ir_var *gll_import_call_intrinsic(importer *in, ir_intrinsic intrinsic, const ir_type *result_type,
                                  uint32_t count, ir_value *const *arguments)
{
    ir_var *result = result_variable(in, 0, result_type);
    emit_call(in, gll_ir_intrinsic(&in->b, intrinsic), result, count, arguments);
    return result;
}

/* ---- The call graph ---- */

static void check_pointer_argument(importer *in, const import_call *call, uint32_t index)
{
    ir_value *const *arguments = call->stmt->src + 1;
    const ir_function *function = call->callee->function;
    ir_var *root = ir_root_var(arguments[index]);
    bool is_written = function->parameters.items[index]->mode == IR_MODE_INOUT;
    if (is_written)
        gll_import_note_store(in, root);

    bool is_aliased = ir_is_memory(root) ||
                      (in->variables.items[root->id].is_private && call->callee->uses_private);
    for (uint32_t i = 0; is_written && i < function->parameters.count; i++) {
        is_aliased |= i != index && is_pointer_parameter(in, function->parameters.items[i]) &&
                      ir_root_var(arguments[i]) == root;
    }
    if (is_aliased)
        spirv_unsupported(in->module, "'%s' may reach '%s' in two ways; inline the call first",
                          function->name, root->name);
}

static void check_nesting(importer *in, uint32_t nesting)
{
    if (nesting > GLL_MAX_NESTING)
        spirv_past_limit(in->module, "calls and control flow nest deeper than %d levels",
                         GLL_MAX_NESTING);
}

/* Finishes the functions that one calls, then that one, so callees come first in the shader. */
static void finish_function(importer *in, import_function *caller, uint32_t nesting)
{
    check_nesting(in, nesting);
    caller->state = IMPORT_BEING_CHECKED;
    for (const import_call *call = caller->calls; call; call = call->next) {
        import_function *callee = call->callee;
        uint32_t levels = call->depth + 1;
        import_focus(in, call->instruction);
        if (callee->state == IMPORT_BEING_CHECKED)
            spirv_invalid(in->module, "recursion: '%s' calls itself", callee->function->name);
        if (callee->state == IMPORT_UNCHECKED)
            finish_function(in, callee, nesting + levels);

        import_focus(in, call->instruction);
        caller->nesting = UTIL_MAX(caller->nesting, levels + callee->nesting);
        caller->uses_private |= callee->uses_private;
        check_nesting(in, caller->nesting);
        for (uint32_t i = 0; i < callee->function->parameters.count; i++) {
            const ir_var *parameter = callee->function->parameters.items[i];
            gll_import_note_access(call->stmt->src[1 + i], parameter->qualifiers);
            if (is_pointer_parameter(in, parameter))
                check_pointer_argument(in, call, i);
        }
    }
    caller->state = IMPORT_CHECKED;
    import_focus(in, caller->definition);
    gll_ir_link(&in->b.shader->body, NULL, gll_ir_define(&in->b, caller->function));
}

static void import_function_body(importer *in, import_function *function)
{
    const uint32_t *first_label = NULL;
    const uint32_t *at = function->definition;
    for (; spirv_op(at) != SpvOpFunctionEnd; at = spirv_next(at)) {
        if (!first_label && spirv_op(at) == SpvOpLabel)
            first_label = at;
    }
    in->function = function;
    in->function_end = at;
    import_focus(in, function->definition);
    if (!first_label)
        spirv_invalid(in->module, "'%s' has no body", function->function->name);
    gll_import_body(in, first_label);
}

void gll_import_functions(importer *in)
{
    import_function *entry = function_of(in, in->entry_point[2]);
    if (entry->function->parameters.count || entry->function->result_type->base != IR_VOID)
        spirv_invalid(in->module, "an entry point takes nothing and returns nothing");
    for (uint32_t i = 0; i < in->functions.count; i++)
        import_function_body(in, in->functions.items[i]);
    gll_import_initialize_shared(in, entry->function);
    finish_function(in, entry, 0);

    /* Expressions count too, but are too low to matter unless the statements nest deeply. */
    ir_note_nesting(in->b.shader, entry->nesting);
    if (in->b.shader->is_deep)
        gll_ir_check_control_flow(in->module->job, in->b.shader);
}
