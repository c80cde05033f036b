/* Imports a module: chooses its entry point and reads its declarations. */
#include "glsl/spirv/import/importer.h"
#include "glsl/spirv/spirv.h"

static bool is_supported(uint32_t capability)
{
    static const struct {
        SpvCapability first;
        SpvCapability last;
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
    };
    for (size_t i = 0; i < UTIL_COUNT(ranges); i++) {
        if (capability >= (uint32_t)ranges[i].first && capability <= (uint32_t)ranges[i].last)
            return true;
    }
    return false;
}

static void consider_entry_point(importer *in, const uint32_t *instruction)
{
    in->has_other_entry_points = in->entry_point != NULL;
    if (in->entry_point && (!strcmp((const char *)&in->entry_point[3], "main") ||
                            strcmp((const char *)&instruction[3], "main") != 0))
        return;
    in->entry_point = instruction;
    bool is_known = instruction[1] <= SpvExecutionModelGLCompute;
    in->b.shader->stage =
        is_known ? (gll_stage)(GLL_STAGE_VERTEX + instruction[1]) : GLL_STAGE_UNKNOWN;
}

/* With several entry points, the inputs and outputs of the others are left out. */
static bool belongs_to_entry_point(importer *in, const uint32_t *variable)
{
    if (!in->has_other_entry_points ||
        (variable[3] != SpvStorageClassInput && variable[3] != SpvStorageClassOutput))
        return true;
    const uint32_t *entry = in->entry_point;
    spirv_spend(in->module, spirv_length(entry));
    for (size_t word = 4 + strlen((const char *)&entry[3]) / 4; word < spirv_length(entry);
         word++) {
        if (entry[word] == variable[2])
            return true;
    }
    return false;
}

/* Returns whether the instruction gives the entry point's work-group size. */
static bool is_group_size(const importer *in, const uint32_t *mode)
{
    return in->entry_point && mode[1] == in->entry_point[2] &&
           (mode[2] == SpvExecutionModeLocalSize || mode[2] == SpvExecutionModeLocalSizeId);
}

void gll_import_group_size(importer *in, unsigned axis, uint64_t size)
{
    if (size == 0 || size > INT32_MAX)
        spirv_invalid(in->module, "a work group's size must be from 1 to %d", INT32_MAX);
    in->b.shader->group_size[axis] = (uint32_t)size;
}

static void read_group_size(importer *in, const uint32_t *mode)
{
    import_focus(in, mode);
    for (unsigned i = 0; i < 3; i++) {
        uint32_t word = spirv_word(in->module, mode, 3 + i);
        uint64_t size =
            mode[2] == SpvExecutionModeLocalSizeId ? gll_import_integer(in, word) : word;
        gll_import_group_size(in, i, size);
    }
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
        consider_entry_point(in, instruction);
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
    const uint32_t *group_size = NULL;
    for (const uint32_t *at = module->words + SPIRV_HEADER_WORDS; at < module->functions;
         at = spirv_next(at)) {
        SpvOp op = spirv_op(at);
        if ((op == SpvOpExecutionMode || op == SpvOpExecutionModeId) && is_group_size(in, at))
            group_size = at;
        if (is_annotation(op))
            continue;
        import_focus(in, at);
        if (!spirv_describe(op)->name)
            spirv_unsupported(module, "this instruction is not supported");
        import_declaration(in, at);
    }
    if (group_size && !in->has_group_size_constant)
        read_group_size(in, group_size);
}

static void import_module(spirv_module *module, void *context)
{
    importer *in = context;
    in->module = module;
    in->arena = module->job->scratch;
    in->items = UTIL_NEW_ARRAY(in->arena, import_item, module->bound);
    import_declarations(in);

    module->current = in->entry_point;
    if (!in->entry_point)
        spirv_invalid(module, "the module has no entry point");
    if (in->b.shader->stage == GLL_STAGE_UNKNOWN)
        gll_spirv_refuse(module, "stage", gll_spirv_model_names, in->entry_point[1]);
    gll_import_functions(in);
}

ir_shader *gll_spirv_import(gll_job *job, const void *bytes, size_t size,
                            const gll_options *options)
{
    importer in = {.b.shader = gll_ir_shader_create(job), .options = options};
    gll_spirv_with_module(job, bytes, size, import_module, &in);
    return in.b.shader;
}
