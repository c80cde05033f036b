/* Imports a module: chooses its entry point and reads its declarations. */
#include "glsl/spirv/entry.h"
#include "glsl/spirv/import/importer.h"
#include "glsl/spirv/spirv.h"

static bool is_supported(uint32_t capability)
{
    static const struct {
        uint32_t first;
        uint32_t last;
    } ranges[] = {
        {SpvCapabilityMatrix, SpvCapabilityTessellation},
        {SpvCapabilityFloat16, SpvCapabilityInt64},
        {SpvCapabilityAtomicStorage, SpvCapabilitySampledRect},
        {SpvCapabilityInt8, SpvCapabilityInputAttachment},
        {SpvCapabilityMinLod, SpvCapabilityMultiViewport},
        {SpvCapabilityGroupNonUniform, SpvCapabilityUniformDecoration},
        {SpvCapabilitySubgroupBallotKHR, SpvCapabilityDrawParameters},
        {SpvCapabilitySubgroupVoteKHR, SpvCapabilityMultiView},
        {SpvCapabilityAtomicStorageOps, SpvCapabilityStoragePushConstant8},
        {SpvCapabilityDenormPreserve, SpvCapabilityDenormPreserve},
        {SpvCapabilitySignedZeroInfNanPreserve, SpvCapabilityRoundingModeRTE},
        {SpvCapabilityStencilExportEXT, SpvCapabilityStencilExportEXT},
        {SpvCapabilityShaderClockKHR, SpvCapabilityShaderClockKHR},
        {SpvCapabilityShaderViewportIndexLayerEXT, SpvCapabilityShaderViewportIndexLayerEXT},
        {SpvCapabilityShaderNonUniform, SpvCapabilityStorageTexelBufferArrayNonUniformIndexing},
        {SpvCapabilityVulkanMemoryModel, SpvCapabilityVulkanMemoryModelDeviceScope},
        {SpvCapabilityDemoteToHelperInvocation, SpvCapabilityDemoteToHelperInvocation},
        {SpvCapabilityIntegerFunctions2INTEL, SpvCapabilityIntegerFunctions2INTEL},
        {SPIRV_CAPABILITY_FLOAT_CONTROLS_2, SPIRV_CAPABILITY_FLOAT_CONTROLS_2},
    };
    for (size_t i = 0; i < UTIL_COUNT(ranges); i++) {
        if (capability >= ranges[i].first && capability <= ranges[i].last)
            return true;
    }
    return false;
}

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

/* The reader has taken what matters from these. */
static bool is_annotation(SpvOp op)
{
    return is_between(op, SpvOpSourceContinued, SpvOpExtInstImport) ||
           is_between(op, SpvOpDecorate, SpvOpGroupMemberDecorate) ||
           is_between(op, SpvOpModuleProcessed, SpvOpDecorateId) || op == SpvOpNop ||
           op == SpvOpNoLine || op == SpvOpExecutionMode || op == SpvOpTypeFunction ||
           op == SpvOpDecorateString || op == SpvOpMemberDecorateString;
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
    } else if (op == SpvOpCapability) {
        if (!is_supported(instruction[1]))
            gll_spirv_refuse(module, "capability", gll_spirv_capability_names, instruction[1]);
    } else if (op == SpvOpEntryPoint) {
        in->has_other_entry_points |= instruction != in->entry_point;
    } else if (op == SpvOpMemoryModel) {
        if (instruction[1] != SpvAddressingModelLogical)
            spirv_unsupported(module, "only Logical addressing is supported");
    } else if (op != SpvOpExtInst ||
               gll_spirv_set_of(module, instruction) != SPIRV_SET_NON_SEMANTIC) {
        spirv_invalid(module, "this cannot stand outside a function");
    }
}

static void import_declarations(importer *in)
{
    spirv_module *module = in->module;
    for (const uint32_t *at = module->words + SPIRV_HEADER_WORDS; at < module->functions;
         at = spirv_next(at)) {
        SpvOp op = spirv_op(at);
        if (is_annotation(op))
            continue;
        import_focus(in, at);
        if (!spirv_describe(op)->name)
            spirv_unsupported(module, "this instruction is not supported");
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

/* A module states its own work group, so one in the options can only agree. */
static void check_group_size(importer *in)
{
    const uint32_t *given = in->options->group_size;
    const uint32_t *own = in->b.shader->group_size;
    in->module->current = NULL;
    if (!(given[0] | given[1] | given[2]))
        return;
    if (!own[0])
        spirv_invalid(in->module, "a work group is given, but the entry point has none");
    for (unsigned axis = 0; axis < 3; axis++) {
        if (UTIL_MAX(given[axis], 1) != own[axis])
            spirv_invalid(in->module, "the shader's work group is %u,%u,%u, not the one given",
                          own[0], own[1], own[2]);
    }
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
    check_group_size(in);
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
