/* Imports a module: its declarations in order, then each function that the entry point reaches. */
#include "spirv/import/declarations.h"
#include "spirv/import/instructions.h"
#include "spirv/read/entry.h"
#include "spirv/spirv.h"

/* With several entry points, the inputs and outputs of the others are left out. */
static bool belongs_to_entry_point(importer *in, const uint32_t *entry, const uint32_t *variable)
{
    if (variable[3] != SpvStorageClassInput && variable[3] != SpvStorageClassOutput)
        return true;
    spirv_spend(in->module, spirv_length(entry));
    for (const uint32_t *id = spirv_entry_interface(entry); id < spirv_next(entry); id++) {
        if (*id == variable[2])
            return true;
    }
    return false;
}

static bool is_between(SpvOp op, SpvOp first, SpvOp last)
{
    return op >= first && op <= last;
}

static void check_memory_model(importer *in, const uint32_t *instruction)
{
    uint32_t model = instruction[2];
    if (instruction[1] != SpvAddressingModelLogical)
        spirv_unsupported(in->module, "only Logical addressing is supported");
    if (model != SpvMemoryModelSimple && model != SpvMemoryModelGLSL450 &&
        model != SpvMemoryModelVulkan)
        gll_spirv_refuse(in->module, "memory model", gll_spirv_memory_model_names, model);
}

/* What matters in the rest of the preamble is read where it is needed. */
static void import_declaration(importer *in, const uint32_t *instruction)
{
    spirv_module *module = in->module;
    SpvOp op = spirv_op(instruction);
    if (!spirv_describe(op)->name) { /* first, as the constants' opcodes have a gap */
        spirv_unsupported(module, "this instruction is not supported");
    } else if (is_between(op, SpvOpTypeVoid, SpvOpTypeForwardPointer)) {
        gll_import_type(in, instruction);
    } else if (is_between(op, SpvOpConstantTrue, SpvOpSpecConstantOp) || op == SpvOpUndef) {
        gll_import_constant(in, instruction);
    } else if (op == SpvOpVariable) {
        gll_import_variable(in, instruction);
    } else if (spirv_decoration_word(op)) {
        gll_import_check_decoration(in, instruction);
    } else if (op == SpvOpCapability) {
        gll_import_capability(in, instruction[1]);
    } else if (op == SpvOpMemoryModel) {
        check_memory_model(in, instruction);
    } else if (gll_spirv_section_of(op) == SPIRV_DECLARATIONS) {
        spirv_invalid(module, "this cannot stand outside a function");
    }
}

static void import_declarations(importer *in, const uint32_t *entry)
{
    bool has_other_entries = false;
    gll_import_find_holders(in);
    spirv_for_each_global (at, in->module) {
        SpvOp op = spirv_op(at);
        import_focus(in, at);
        has_other_entries |= op == SpvOpEntryPoint && at != entry;
        if (op == SpvOpVariable && has_other_entries && !belongs_to_entry_point(in, entry, at))
            continue;
        if (op != SpvOpTypeFunction && !import_is_remark(in, at))
            import_declaration(in, at);
    }
}

typedef struct request {
    ir_shader *shader;
    const gll_options *options;
    bool lists_constants;
} request;

static void import_module(spirv_module *module, void *context)
{
    const request *asked = context;
    util_arena *arena = module->job->scratch;
    importer in = {
        .b.shader = asked->shader,
        .module = module,
        .arena = arena,
        .items = UTIL_NEW_ARRAY(arena, import_item, module->bound),
        .values = gll_import_start_values(arena),
    };
    if (asked->options->flags & GLL_KEEP_CONSTANT_IDS)
        in.open_constants = UTIL_NEW_ARRAY(arena, ir_var *, module->bound);
    gll_spirv_set_defaults(module, asked->options);
    const uint32_t *entry = gll_spirv_choose_entry(module, asked->options);
    import_focus(&in, entry);
    asked->shader->stage = spirv_entry_stage(entry);
    if (asked->shader->stage == GLL_STAGE_UNKNOWN)
        gll_spirv_refuse(module, "stage", gll_spirv_model_names, entry[1]);

    import_declarations(&in, entry);
    gll_import_modes(&in, entry);
    gll_spirv_check_group_size(module, asked->options, asked->shader->group_size);

    import_focus(&in, entry);
    ir_function *main_function = gll_import_main(&in, entry[2])->function;
    for (import_function *function; (function = gll_import_next_function(&in));)
        gll_import_body(&in, function);
    gll_import_initialize_shared(&in, main_function);
    gll_import_link_functions(&in);
    if (in.has_open_constants)
        gll_import_number_constants(&in);
    else if (asked->lists_constants)
        gll_import_list_constants(&in);
}

ir_shader *gll_spirv_import(gll_job *job, const void *bytes, size_t size,
                            const gll_options *options, bool lists_constants)
{
    request asked = {gll_ir_shader_create(job), options, lists_constants};
    gll_spirv_with_module(job, bytes, size, import_module, &asked);
    return asked.shader;
}
