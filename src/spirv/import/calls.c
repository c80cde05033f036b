/* Imports functions and the calls between them.
 *
 * The tree passes arguments by copying, and SPIR-V by pointer. A pointer parameter becomes an `in`,
 * or an `inout` or an `out` if anything stores through it. A call for which that could show is
 * refused.
 */
#include "spirv/import/declarations.h"
#include "spirv/import/instructions.h"
#include "util/map.h"

typedef struct import_call {
    const uint32_t *instruction;
    ir_stmt *stmt;
    struct import_callee *callee;
    uint32_t depth;
    struct import_call *next;
} import_call;

/* A node of the call graph. */
typedef struct import_callee {
    import_function own;
    import_call *calls;
    enum { UNCHECKED, BEING_CHECKED, CHECKED } state;
} import_callee;

typedef struct import_call_graph {
    UTIL_ARRAY(import_callee *) functions; /* as they were first called, from main on */
    uint32_t with_body;                    /* how many of them */
    util_map names;
} import_call_graph;

/* glslang appends the parameters' types: "shade(vf3;f1;". Names end up unique. */
static const char *function_name(importer *in, uint32_t id)
{
    const char *given = in->calls->functions.count == 0 ? "main" : spirv_name_of(in->module, id);
    const char *types = strchr(given, '(');
    size_t length = types ? (size_t)(types - given) : strlen(given);
    util_arena *arena = in->b.shader->arena;
    const char *name = length ? gll_arena_string(arena, given, length) : "function";
    if (!strncmp(name, "__intrinsic_", strlen("__intrinsic_")))
        name += strlen("__");
    while (gll_map_find(&in->calls->names, name, strlen(name)))
        name = gll_arena_format(arena, "%s_%u", name, id);
    *gll_map_entry(in->arena, &in->calls->names, name, strlen(name)) = in;
    return name;
}

static void add_parameter(importer *in, ir_function *function, const uint32_t *instruction)
{
    const uint32_t *type = spirv_definition(in->module, instruction[1]);
    bool is_pointer = spirv_op(type) == SpvOpTypePointer;
    const import_item *item =
        import_item_of(in, instruction[1], is_pointer ? IMPORT_POINTER_TYPE : IMPORT_TYPE);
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
    else if (spirv_find_decoration(in->module, instruction[2], SpvDecorationRelaxedPrecision))
        var->qualifiers |= IR_MEDIUMP;
    gll_import_variable_info(in, var)->is_stable = !is_pointer;
    in->items[instruction[2]] = (import_item){.kind = is_pointer ? IMPORT_POINTER : IMPORT_VALUE,
                                              .value = ir_load(&in->b, var)};
}

/* Imports a function's signature when it is first called, and leaves its body for later. */
static import_callee *function_of(importer *in, uint32_t id)
{
    const uint32_t *definition = gll_spirv_expect(in->module, id, SpvOpFunction);
    if (in->items[id].kind == IMPORT_FUNCTION)
        return in->items[id].callee;

    const uint32_t *caller = in->module->current;
    import_focus(in, definition);
    ir_function *function =
        gll_ir_function(&in->b, function_name(in, id), import_type(in, definition[1]));
    for (const uint32_t *at = spirv_next(definition);
         spirv_op(at) != SpvOpLabel && spirv_op(at) != SpvOpFunctionEnd; at = spirv_next(at)) {
        import_focus(in, at);
        if (spirv_op(at) == SpvOpFunctionParameter)
            add_parameter(in, function, at);
    }
    import_callee *result = UTIL_NEW(in->arena, import_callee);
    result->own = (import_function){.definition = definition, .function = function};
    in->items[id] = (import_item){.kind = IMPORT_FUNCTION, .callee = result};
    util_push(in->arena, &in->calls->functions, result);
    import_focus(in, caller);
    return result;
}

static bool is_pointer_parameter(importer *in, const ir_var *parameter)
{
    return !gll_import_variable_info(in, parameter)->is_stable;
}

void gll_import_call(importer *in, const uint32_t *instruction)
{
    import_callee *callee = function_of(in, instruction[3]);
    ir_function *function = callee->own.function;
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
    ir_value *result =
        gll_import_emit_call(in, function, instruction[2], function->result_type, count, arguments);
    import_callee *caller = in->items[in->function->definition[2]].callee;
    import_call *call = UTIL_NEW(in->arena, import_call);
    *call =
        (import_call){instruction, in->scope->block->last, callee, in->scope->depth, caller->calls};
    caller->calls = call;
    if (result)
        gll_import_define(in, instruction, result);
}

import_function *gll_import_main(importer *in, uint32_t id)
{
    in->calls = UTIL_NEW(in->arena, import_call_graph);
    import_function *entry = &function_of(in, id)->own;
    if (entry->function->parameters.count || entry->function->result_type->base != IR_VOID)
        spirv_invalid(in->module, "an entry point takes nothing and returns nothing");
    return entry;
}

import_function *gll_import_next_function(importer *in)
{
    import_call_graph *graph = in->calls;
    return graph->with_body < graph->functions.count
               ? &graph->functions.items[graph->with_body++]->own
               : NULL;
}

/* ---- The call graph ---- */

static void check_pointer_argument(importer *in, const import_call *call, uint32_t index)
{
    ir_value *const *arguments = call->stmt->src + 1;
    const ir_function *function = call->callee->own.function;
    ir_var *root = ir_root_var(arguments[index]);
    bool is_written = function->parameters.items[index]->mode != IR_MODE_IN;
    if (is_written)
        gll_import_note_store(in, root);

    bool is_aliased = ir_is_memory(root) || (gll_import_variable_info(in, root)->is_private &&
                                             call->callee->own.uses_private);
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
static void finish_function(importer *in, import_callee *caller, uint32_t nesting)
{
    check_nesting(in, nesting);
    caller->state = BEING_CHECKED;
    for (const import_call *call = caller->calls; call; call = call->next) {
        import_callee *callee = call->callee;
        uint32_t levels = call->depth + 1;
        import_focus(in, call->instruction);
        if (callee->state == BEING_CHECKED)
            spirv_invalid(in->module, "recursion: '%s' calls itself", callee->own.function->name);
        if (callee->state == UNCHECKED)
            finish_function(in, callee, nesting + levels);

        import_focus(in, call->instruction);
        caller->own.nesting = UTIL_MAX(caller->own.nesting, levels + callee->own.nesting);
        caller->own.uses_private |= callee->own.uses_private;
        check_nesting(in, caller->own.nesting);
        for (uint32_t i = 0; i < callee->own.function->parameters.count; i++) {
            const ir_var *parameter = callee->own.function->parameters.items[i];
            gll_import_note_access(call->stmt->src[1 + i], parameter->qualifiers);
            if (is_pointer_parameter(in, parameter))
                check_pointer_argument(in, call, i);
        }
    }
    caller->state = CHECKED;
    import_focus(in, caller->own.definition);
    gll_ir_link(&in->b.shader->body, NULL, gll_ir_define(&in->b, caller->own.function));
}

void gll_import_link_functions(importer *in)
{
    import_callee *entry = in->calls->functions.items[0];
    finish_function(in, entry, 0);

    /* Expressions count too, but are too low to matter unless the statements nest deeply. */
    ir_note_nesting(in->b.shader, entry->own.nesting);
    if (in->b.shader->is_deep)
        gll_ir_check_control_flow(in->module->job, in->b.shader);
}
