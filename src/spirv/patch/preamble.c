/* Writes what comes before the types, once it is known what the rest has gained and lost. */
#include "spirv/patch/patcher.h"
#include "spirv/read/entry.h"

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
    case SpvCapabilityFloat64:
    case SpvCapabilityAtomicFloat64AddEXT:
    case SpvCapabilityAtomicFloat64MinMaxEXT: return ir_base_in(IR_DOUBLE, p->wide_types);
    case SpvCapabilityInt64:
    case SpvCapabilityInt64Atomics:
    case SpvCapabilityInt64ImageEXT: return ir_base_in(IR_INT64, p->wide_types);
    case SpvCapabilityIntegerFunctions2INTEL: return p->plan.flags & SPIRV_NO_VENDOR_FUNCTIONS;
    default: return false;
    }
}

/* Also for an instruction set. */
static bool drops_extension(const patcher *p, const char *name)
{
    if (!strcmp(name, "SPV_EXT_shader_image_int64"))
        return drops_capability(p, SpvCapabilityInt64ImageEXT);
    return p->plan.flags & SPIRV_NO_VENDOR_FUNCTIONS &&
           (!strcmp(name, "SPV_INTEL_shader_integer_functions2") ||
            !strcmp(name, "SPV_AMD_shader_trinary_minmax"));
}

bool gll_patch_drops_feature(const patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (gll_patch_drops_float_control(p, instruction))
        return true;
    if (op == SpvOpCapability)
        return drops_capability(p, instruction[1]);
    return section_of(op) == EXTENSIONS &&
           drops_extension(p,
                           gll_spirv_string(p->module, instruction, op == SpvOpExtension ? 1 : 2));
}

static bool is_gone(const patcher *p, uint32_t id)
{
    return id < p->module->bound && (p->items[id].is_wide || p->items[id].is_dropped);
}

/* A target that loses a decoration of its group leaves the group, and gets the rest one by one. */
static bool stays_in_group(patcher *p, uint32_t group, uint32_t target)
{
    bool keeps_all = true;
    spirv_for_each_decoration (decoration, p->module, group) {
        keeps_all &= gll_patch_keeps_decoration(p, target, decoration->kind);
    }
    spirv_for_each_decoration (decoration, p->module, group) {
        if (!keeps_all && gll_patch_keeps_decoration(p, target, decoration->kind))
            gll_patch_copy_decoration(p, decoration, target, SPIRV_WHOLE);
    }
    return keeps_all;
}

static void write_group(patcher *p, patch_words *to, const uint32_t *instruction)
{
    uint32_t step = spirv_op(instruction) == SpvOpGroupDecorate ? 1 : 2;
    uint32_t start = to->count;
    gll_patch_put(p, to, spirv_op(instruction), 1, &instruction[1]);
    for (const uint32_t *target = instruction + 2; target < spirv_next(instruction);
         target += step) {
        if (!is_gone(p, *target) && stays_in_group(p, instruction[1], *target))
            gll_patch_extend(p, to, start, step, target);
    }
}

static void write_entry(patcher *p, patch_words *to, const uint32_t *entry)
{
    uint32_t start = to->count;
    gll_patch_copy(p, to, entry);
    for (const uint32_t *id = spirv_entry_interface(entry); id < spirv_next(entry); id++) {
        if (*id < p->module->bound && p->items[*id].sibling)
            gll_patch_extend(p, to, start, 1, &p->items[*id].sibling);
    }
}

/* The ids that follow a mode or a decoration must keep their types. */
static void check_id_operands(patcher *p, const uint32_t *instruction)
{
    for (uint32_t word = 3; word < spirv_length(instruction); word++) {
        if (!patch_is_wide_value(p, instruction[word]) && !is_gone(p, instruction[word]))
            continue;
        bool is_mode = spirv_is_mode(spirv_op(instruction));
        gll_spirv_refuse(
            p->module,
            is_mode ? "64-bit form of the execution mode" : "64-bit form of the decoration",
            is_mode ? gll_spirv_mode_names : gll_spirv_decoration_names, instruction[2]);
    }
}

static void write_instruction(patcher *p, patch_words *to, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    bool has_target = op == SpvOpName || op == SpvOpMemberName || section_of(op) == ANNOTATIONS;
    p->module->current = instruction;
    if (has_target ? is_gone(p, instruction[1]) : gll_patch_drops_entry(p, instruction))
        return;
    if (!has_target && gll_patch_drops_feature(p, instruction)) {
        if (spirv_is_mode(op))
            gll_patch_replace_mode(p, to, instruction);
        return;
    }
    if (op == SpvOpExecutionModeId || op == SpvOpDecorateId)
        check_id_operands(p, instruction);
    if (op == SpvOpEntryPoint)
        write_entry(p, to, instruction);
    else if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate)
        write_group(p, to, instruction);
    else if (op != SpvOpDecorate || gll_patch_keeps_decoration(p, instruction[1], instruction[2]))
        gll_patch_copy(p, to, instruction);
}

void gll_patch_write_preamble(patcher *p, patch_words *to)
{
    const spirv_module *module = p->module;
    gll_patch_append(p, to, SPIRV_HEADER_WORDS, module->words);

    patch_words imports = {0};
    if (p->glsl_set != module->glsl_set) {
        gll_patch_put(p, &imports, SpvOpExtInstImport, 1, &p->glsl_set);
        gll_patch_extend_by_string(p, &imports, 0, "GLSL.std.450");
    }
    const patch_words *additions[DECLARATIONS] = {[CAPABILITIES] = &p->capabilities,
                                                  [EXTENSIONS] = &imports,
                                                  [MODELS_AND_NAMES] = &p->names,
                                                  [ANNOTATIONS] = &p->annotations};
    const uint32_t *at = module->words + SPIRV_HEADER_WORDS;
    const uint32_t *end = gll_patch_preamble_end(module);
    for (section current = CAPABILITIES; current < DECLARATIONS; current++) {
        for (; at < end; at = spirv_next(at)) {
            section own = section_of(spirv_op(at));
            if (own > current && own != DECLARATIONS)
                break;
            write_instruction(p, to, at);
        }
        if (additions[current])
            gll_patch_append(p, to, additions[current]->count, additions[current]->items);
    }
    to->items[SPIRV_BOUND_WORD] = p->bound;
}
