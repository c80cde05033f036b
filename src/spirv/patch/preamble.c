/* Writes what comes before the types, once it is known what the rest has gained and lost. */
#include "spirv/patch/float_modes.h"
#include "spirv/patch/phases.h"
#include "spirv/read/entry.h"

/* The float modes of the entry points that stay. A mode for doubles goes with the type. */
typedef struct float_controls {
    uint32_t kept; /* a bit for each kind of mode that takes a width */
    uint32_t dropped;
    bool *has_fast_math_default; /* by entry point, in the output */
} float_controls;

/* An extension's instruction may stand anywhere in the preamble, so it does not end it. */
const uint32_t *gll_patch_preamble_end(const spirv_module *module)
{
    const uint32_t *end = module->words + SPIRV_HEADER_WORDS;
    for (const uint32_t *at = end; at < module->functions; at = spirv_next(at)) {
        if (gll_spirv_section_of(spirv_op(at)) != SPIRV_DECLARATIONS)
            end = spirv_next(at);
        else if (spirv_op(at) <= SpvOpVariable)
            break;
    }
    return end;
}

/* ---- Capabilities, extensions and modes ---- */

/* The five modes that take a width are in the same order as their capabilities. */
static uint32_t control_bit(uint32_t number, uint32_t first)
{
    enum { CONTROL_COUNT = SpvExecutionModeRoundingModeRTZ - SpvExecutionModeDenormPreserve + 1 };
    return number - first < CONTROL_COUNT ? 1U << (number - first) : 0;
}

static bool drops_mode(const patcher *p, const uint32_t *mode)
{
    return gll_patch_mode_types(p, mode) & p->wide_types;
}

static float_controls read_controls(patcher *p)
{
    float_controls controls = {.has_fast_math_default =
                                   UTIL_NEW_ARRAY(p->arena, bool, p->module->bound)};
    spirv_for_each_leading (at, p->module) {
        if (!spirv_is_mode(spirv_op(at)) || gll_patch_drops_entry(p, at))
            continue;
        bool drops = drops_mode(p, at);
        *(drops ? &controls.dropped : &controls.kept) |=
            control_bit(at[2], SpvExecutionModeDenormPreserve);
        controls.has_fast_math_default[at[1]] |= at[2] == SPIRV_MODE_FP_FAST_MATH_DEFAULT && !drops;
    }
    return controls;
}

/* While an entry point has any FPFastMathDefault, the types that have none are exact. Without one
 * they would get the API's default, which is fast. */
static void replace_mode(patcher *p, float_controls *controls, spirv_stream *to,
                         const uint32_t *mode)
{
    if (mode[2] != SPIRV_MODE_FP_FAST_MATH_DEFAULT || controls->has_fast_math_default[mode[1]])
        return;
    controls->has_fast_math_default[mode[1]] = true;
    uint32_t type = gll_emit_type(p->out, ir_scalar_type(IR_FLOAT));
    EMIT(to, SpvOpExecutionModeId, mode[1], mode[2], type,
         emit_uint(p->out, SpvFPFastMathModeMaskNone));
}

static bool drops_capability(const patcher *p, const float_controls *controls, uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityFloat64:
    case SpvCapabilityAtomicFloat64AddEXT:
    case SpvCapabilityAtomicFloat64MinMaxEXT: return ir_base_in(IR_DOUBLE, p->wide_types);
    case SpvCapabilityInt64:
    case SpvCapabilityInt64Atomics:
    case SpvCapabilityInt64ImageEXT: return ir_base_in(IR_INT64, p->wide_types);
    case SpvCapabilityIntegerFunctions2INTEL: return p->plan->flags & SPIRV_NO_VENDOR_FUNCTIONS;
    default:
        return controls->dropped &&
               control_bit(capability, SpvCapabilityDenormPreserve) & ~controls->kept;
    }
}

/* Also for an instruction set. */
static bool drops_extension(const patcher *p, const float_controls *controls, const char *name)
{
    if (!strcmp(name, "SPV_KHR_float_controls"))
        return controls->dropped && !controls->kept;
    if (!strcmp(name, "SPV_EXT_shader_image_int64"))
        return ir_base_in(IR_INT64, p->wide_types);
    return p->plan->flags & SPIRV_NO_VENDOR_FUNCTIONS &&
           (!strcmp(name, "SPV_INTEL_shader_integer_functions2") ||
            !strcmp(name, "SPV_AMD_shader_trinary_minmax"));
}

static bool drops_feature(const patcher *p, const float_controls *controls,
                          const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (op == SpvOpCapability)
        return drops_capability(p, controls, instruction[1]);
    return gll_spirv_section_of(op) == SPIRV_EXTENSIONS &&
           drops_extension(p, controls,
                           gll_spirv_string(p->module, instruction, op == SpvOpExtension ? 1 : 2));
}

/* ---- Instructions ---- */

static bool is_gone(const patcher *p, uint32_t id)
{
    return id < p->module->bound && (p->items[id].is_wide || p->items[id].is_dropped);
}

/* A target that loses a decoration of its group leaves the group, and gets the rest one by one. */
static bool stays_in_group(patcher *p, uint32_t group, uint32_t target)
{
    bool keeps_all = true;
    spirv_for_each_decoration (decoration, p->module, group)
        keeps_all &= gll_patch_keeps_decoration(p, target, decoration->kind);
    spirv_for_each_decoration (decoration, p->module, group) {
        if (!keeps_all && gll_patch_keeps_decoration(p, target, decoration->kind))
            gll_patch_copy_decoration(p, decoration, target, SPIRV_WHOLE);
    }
    return keeps_all;
}

static void write_group(patcher *p, spirv_stream *to, const uint32_t *instruction)
{
    uint32_t step = spirv_op(instruction) == SpvOpGroupDecorate ? 1 : 2;
    EMIT(to, spirv_op(instruction), instruction[1]);
    for (const uint32_t *target = instruction + 2; target < spirv_next(instruction);
         target += step) {
        if (!is_gone(p, *target) && stays_in_group(p, instruction[1], *target))
            gll_emit_more(to, step, target);
    }
}

static void write_entry(patcher *p, spirv_stream *to, const uint32_t *entry)
{
    gll_emit_copy(to, entry);
    for (const uint32_t *id = spirv_entry_interface(entry); id < spirv_next(entry); id++) {
        if (*id < p->module->bound && p->items[*id].sibling)
            gll_emit_more(to, 1, &p->items[*id].sibling);
    }
}

/* Only the later of the two extensions lets an address be a uvec2. */
static void write_extension(patcher *p, spirv_stream *to, const uint32_t *instruction)
{
    const char *name = gll_spirv_string(p->module, instruction, 1);
    if (!p->casts_addresses || strcmp(name, "SPV_EXT_physical_storage_buffer") != 0) {
        gll_emit_copy(to, instruction);
        return;
    }
    gll_emit(to, SpvOpExtension, 0, NULL);
    gll_emit_string(to, "SPV_KHR_physical_storage_buffer");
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

static void write_instruction(patcher *p, float_controls *controls, spirv_stream *to,
                              const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    bool has_target =
        op == SpvOpName || op == SpvOpMemberName || gll_spirv_section_of(op) == SPIRV_ANNOTATIONS;
    p->module->current = instruction;
    if ((has_target && is_gone(p, instruction[1])) || gll_patch_drops_entry(p, instruction) ||
        drops_feature(p, controls, instruction))
        return;
    if (spirv_is_mode(op) && drops_mode(p, instruction)) {
        replace_mode(p, controls, to, instruction);
        return;
    }
    if (op == SpvOpExecutionModeId || op == SpvOpDecorateId)
        check_id_operands(p, instruction);
    if (op == SpvOpExtension)
        write_extension(p, to, instruction);
    else if (op == SpvOpEntryPoint)
        write_entry(p, to, instruction);
    else if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate)
        write_group(p, to, instruction);
    else if (op != SpvOpDecorate || gll_patch_keeps_decoration(p, instruction[1], instruction[2]))
        gll_emit_copy(to, instruction);
}

void gll_patch_write_preamble(patcher *p, spirv_stream *to)
{
    const spirv_module *module = p->module;
    gll_emit_words(to, SPIRV_HEADER_WORDS, module->words);

    spirv_stream imports = {.job = module->job};
    if (p->out->glsl_set != module->glsl_set) {
        EMIT(&imports, SpvOpExtInstImport, p->out->glsl_set);
        gll_emit_string(&imports, "GLSL.std.450");
    }
    const spirv_stream *additions[SPIRV_DECLARATIONS] = {
        [SPIRV_CAPABILITIES] = &p->out->capabilities,
        [SPIRV_EXTENSIONS] = &imports,
        [SPIRV_MODELS_AND_NAMES] = &p->out->names,
        [SPIRV_ANNOTATIONS] = &p->out->annotations};
    const uint32_t *at = module->words + SPIRV_HEADER_WORDS;
    const uint32_t *end = gll_patch_preamble_end(module);
    float_controls controls = read_controls(p);
    for (spirv_section current = SPIRV_CAPABILITIES; current < SPIRV_DECLARATIONS; current++) {
        for (; at < end; at = spirv_next(at)) {
            spirv_section own = gll_spirv_section_of(spirv_op(at));
            if (own > current && own != SPIRV_DECLARATIONS)
                break;
            write_instruction(p, &controls, to, at);
        }
        if (additions[current])
            gll_emit_words(to, additions[current]->words.count, additions[current]->words.items);
    }
    to->words.items[SPIRV_BOUND_WORD] = p->out->bound;
}
