/* Imports a module: chooses its entry point and reads its declarations. */
#include "spirv/import/importer.h"
#include "spirv/read/entry.h"
#include "spirv/spirv.h"

/* With several entry points, the inputs and outputs of the others are left out. */
static bool belongs_to_entry_point(importer *in, const uint32_t *variable)
{
    if (!in->has_other_entry_points ||
        (variable[3] != SpvStorageClassInput && variable[3] != SpvStorageClassOutput))
        return true;
    spirv_spend(in->module, spirv_length(in->entry_point));
    for (const uint32_t *id = spirv_entry_interface(in->entry_point);
         id < spirv_next(in->entry_point); id++) {
        if (*id == variable[2])
            return true;
    }
    return false;
}

static bool is_between(SpvOp op, SpvOp first, SpvOp last)
{
    return op >= first && op <= last;
}

bool gll_import_is_remark(importer *in, const uint32_t *instruction)
{
    uint32_t op = spirv_op(instruction);
    if (op == SpvOpExtInst ||
        (op == SPIRV_OP_EXT_INST_WITH_FORWARD_REFS && spirv_length(instruction) > 3))
        return gll_spirv_set_of(in->module, instruction) == SPIRV_SET_NON_SEMANTIC;
    return op == SpvOpNop || op == SpvOpLine || op == SpvOpNoLine;
}

static bool is_decoration(SpvOp op)
{
    return op == SpvOpDecorate || op == SpvOpMemberDecorate || op == SpvOpDecorateId ||
           op == SpvOpDecorateString || op == SpvOpMemberDecorateString;
}

/* What matters in these is read elsewhere. */
static bool is_annotation(SpvOp op)
{
    return is_between(op, SpvOpSourceContinued, SpvOpExtInstImport) ||
           is_between(op, SpvOpDecorationGroup, SpvOpGroupMemberDecorate) ||
           op == SpvOpModuleProcessed || spirv_is_mode(op) || op == SpvOpTypeFunction;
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

static void import_declaration(importer *in, const uint32_t *instruction)
{
    spirv_module *module = in->module;
    SpvOp op = spirv_op(instruction);
    if (is_between(op, SpvOpTypeVoid, SpvOpTypeForwardPointer)) {
        gll_import_type(in, instruction);
    } else if (is_between(op, SpvOpConstantTrue, SpvOpSpecConstantOp) || op == SpvOpUndef) {
        gll_import_constant(in, instruction);
    } else if (op == SpvOpVariable) {
        if (belongs_to_entry_point(in, instruction))
            gll_import_variable(in, instruction);
    } else if (is_decoration(op)) {
        gll_import_check_decoration(in, instruction);
    } else if (op == SpvOpCapability) {
        gll_import_capability(in, instruction[1]);
    } else if (op == SpvOpEntryPoint) {
        in->has_other_entry_points |= instruction != in->entry_point;
    } else if (op == SpvOpMemoryModel) {
        check_memory_model(in, instruction);
    } else if (spirv_describe(op)->name) {
        spirv_invalid(module, "this cannot stand outside a function");
    } else {
        spirv_unsupported(module, "this instruction is not supported");
    }
}

/* Types come before the variables that say what they are for. */
static void find_holders(importer *in)
{
    spirv_module *module = in->module;
    in->holders = UTIL_NEW_ARRAY(in->arena, uint8_t, module->bound);
    spirv_for_each_global (at, module) {
        if (spirv_op(at) != SpvOpVariable || at[3] == SpvStorageClassInput)
            continue;
        import_focus(in, at);
        const uint32_t *type = gll_spirv_innermost_type(module, at);
        if (spirv_op(type) == SpvOpTypeStruct)
            in->holders[type[1]] |=
                at[3] == SpvStorageClassOutput ? IMPORT_OUTPUT_HOLDS : IMPORT_OTHER_HOLDS;
    }
}

static void import_declarations(importer *in)
{
    spirv_module *module = in->module;
    find_holders(in);
    spirv_for_each_global (at, module) {
        import_focus(in, at);
        if (!is_annotation(spirv_op(at)) && !gll_import_is_remark(in, at))
            import_declaration(in, at);
    }
}

static void choose_entry_point(importer *in)
{
    in->entry_point = gll_spirv_choose_entry(in->module, in->options);
    import_focus(in, in->entry_point);
    in->b.shader->stage = spirv_entry_stage(in->entry_point);
    if (in->b.shader->stage == GLL_STAGE_UNKNOWN)
        gll_spirv_refuse(in->module, "stage", gll_spirv_model_names, in->entry_point[1]);
}

static void import_module(spirv_module *module, void *context)
{
    importer *in = context;
    in->module = module;
    in->arena = module->job->scratch;
    in->items = UTIL_NEW_ARRAY(in->arena, import_item, module->bound);
    choose_entry_point(in);
    in->specializations = gll_spirv_specialize(module, in->options);
    import_declarations(in);
    gll_import_modes(in);
    gll_spirv_check_group_size(module, in->options, in->b.shader->group_size);
    import_focus(in, in->entry_point);
    gll_import_functions(in);
}

ir_shader *gll_spirv_import(gll_job *job, const void *bytes, size_t size,
                            const gll_options *options)
{
    importer in = {.b.shader = gll_ir_shader_create(job), .options = options};
    gll_spirv_with_module(job, bytes, size, import_module, &in);
    return in.b.shader;
}
