/* Writes what comes before the types, once it is known what the rest has gained and lost. */
#include "glsl/spirv/patch/patcher.h"

/* The order that SPIR-V's logical layout asks for. */
typedef enum section {
    CAPABILITIES,
    EXTENSIONS,
    MODELS_AND_NAMES,
    PROCESSES,
    ANNOTATIONS,
    DECLARATIONS,
} section;

static section section_of(SpvOp op)
{
    switch (op) {
    case SpvOpCapability: return CAPABILITIES;
    case SpvOpExtension:
    case SpvOpExtInstImport: return EXTENSIONS;
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return MODELS_AND_NAMES;
    case SpvOpModuleProcessed: return PROCESSES;
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString: return ANNOTATIONS;
    default:
        if (op >= SpvOpDecorate && op <= SpvOpGroupMemberDecorate)
            return ANNOTATIONS;
        return op >= SpvOpSourceContinued && op <= SpvOpString ? MODELS_AND_NAMES : DECLARATIONS;
    }
}

/* An extension's instruction may stand anywhere in the preamble, so it does not end it. */
const uint32_t *gll_patch_preamble_end(const spirv_module *module)
{
    const uint32_t *end = module->words + SPIRV_HEADER_WORDS;
    for (const uint32_t *at = end; at < module->functions; at = spirv_next(at)) {
        if (section_of(spirv_op(at)) != DECLARATIONS)
            end = spirv_next(at);
        else if (spirv_op(at) <= SpvOpVariable)
            break;
    }
    return end;
}

static bool drops_capability(const patcher *p, uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityFloat64: return ir_base_in(IR_DOUBLE, p->wide_types);
    case SpvCapabilityInt64:
    case SpvCapabilityInt64Atomics:
    case SpvCapabilityInt64ImageEXT: return ir_base_in(IR_INT64, p->wide_types);
    case SpvCapabilityIntegerFunctions2INTEL: return p->plan.flags & SPIRV_NO_VENDOR_FUNCTIONS;
    default: return false;
    }
}

bool gll_patch_drops_feature(const patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (op == SpvOpCapability)
        return drops_capability(p, instruction[1]);
    if (section_of(op) != EXTENSIONS || !(p->plan.flags & SPIRV_NO_VENDOR_FUNCTIONS))
        return false;
    const char *name = gll_spirv_string(p->module, instruction, op == SpvOpExtension ? 1 : 2);
    return !strcmp(name, "SPV_INTEL_shader_integer_functions2") ||
           !strcmp(name, "SPV_AMD_shader_trinary_minmax");
}

static bool is_gone(const patcher *p, uint32_t id)
{
    return id < p->module->bound && (p->items[id].is_wide || p->items[id].is_dropped);
}

static bool is_about_arithmetic(uint32_t decoration)
{
    return decoration == SpvDecorationNoContraction || decoration == SpvDecorationFPFastMathMode ||
           decoration == SpvDecorationFPRoundingMode || decoration == SpvDecorationNoSignedWrap ||
           decoration == SpvDecorationNoUnsignedWrap;
}

static void write_group(patcher *p, patch_words *to, const uint32_t *instruction)
{
    uint32_t step = spirv_op(instruction) == SpvOpGroupDecorate ? 1 : 2;
    uint32_t start = to->count;
    gll_patch_put(p, to, spirv_op(instruction), 1, &instruction[1]);
    for (const uint32_t *target = instruction + 2; target < spirv_next(instruction);
         target += step) {
        if (!is_gone(p, *target))
            gll_patch_extend(p, to, start, step, target);
    }
}

static void write_decoration(patcher *p, patch_words *to, const uint32_t *instruction)
{
    const patch_item *target = &p->items[instruction[1]];
    if (target->is_replaced && is_about_arithmetic(instruction[2]))
        return;
    if (target->moved_location && instruction[2] == SpvDecorationLocation)
        gll_patch_put(p, to, SpvOpDecorate,
                      PATCH_LIST(instruction[1], instruction[2], target->moved_location));
    else
        gll_patch_copy(p, to, instruction);
}

static void write_instruction(patcher *p, patch_words *to, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    bool has_target = op == SpvOpName || op == SpvOpMemberName || section_of(op) == ANNOTATIONS;
    if ((has_target && is_gone(p, instruction[1])) || gll_patch_drops_feature(p, instruction))
        return;
    if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate)
        write_group(p, to, instruction);
    else if (op == SpvOpDecorate)
        write_decoration(p, to, instruction);
    else
        gll_patch_copy(p, to, instruction);
}

void gll_patch_write_preamble(patcher *p, patch_words *to)
{
    const spirv_module *module = p->module;
    gll_patch_append(p, to, SPIRV_HEADER_WORDS, module->words);
    to->items[SPIRV_BOUND_WORD] = p->bound;

    patch_words imports = {0};
    if (p->glsl_set != module->glsl_set) {
        gll_patch_put(p, &imports, SpvOpExtInstImport, 1, &p->glsl_set);
        gll_patch_extend_by_string(p, &imports, 0, "GLSL.std.450");
    }
    const patch_words additions[DECLARATIONS] = {[CAPABILITIES] = p->capabilities,
                                                 [EXTENSIONS] = imports,
                                                 [MODELS_AND_NAMES] = p->names,
                                                 [ANNOTATIONS] = p->annotations};
    const uint32_t *at = module->words + SPIRV_HEADER_WORDS;
    const uint32_t *end = gll_patch_preamble_end(module);
    for (section current = CAPABILITIES; current < DECLARATIONS; current++) {
        for (; at < end; at = spirv_next(at)) {
            section own = section_of(spirv_op(at));
            if (own > current && own != DECLARATIONS)
                break;
            write_instruction(p, to, at);
        }
        gll_patch_append(p, to, additions[current].count, additions[current].items);
    }
}
