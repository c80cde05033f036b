/* Patches a module: walks its instructions, lowers the recipes, and puts the output together. */
#include "spirv/patch/patcher.h"
#include "spirv/read/specialize.h"

static bool is_type(SpvOp op)
{
    return op >= SpvOpTypeVoid && op <= SpvOpTypeFunction;
}

/* An extension's type or constant. */
static bool is_foreign_declaration(SpvOp op)
{
    return op > SpvOpVariable;
}

/* ---- Ahead of the walk ---- */

/* The module is read on from a copy, in which the options' values are the constants' defaults. The
 * copy is in the module's arena, since a failure is described from it. */
static void specialize(patcher *p, const gll_options *options)
{
    spirv_module *module = p->module;
    spirv_specializations values = gll_spirv_specialize(module, options);
    if (values.count == 0)
        return;
    uint32_t count = spirv_offset(module, module->end);
    uint32_t *words = util_duplicate(module->arena, module->words, count * sizeof *words);
    util_for_each (value, &values) {
        uint32_t *constant = words + spirv_offset(module, value->constant);
        if (spirv_op(constant) != SpvOpSpecConstant)
            constant[0] = (constant[0] & ~SpvOpCodeMask) |
                          (value->bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        uint64_t bits = value->bits;
        for (uint32_t word = 3; word < spirv_length(constant); word++, bits >>= 32)
            constant[word] = (uint32_t)bits;
    }
    module->functions = words + spirv_offset(module, module->functions);
    module->end = words + count;
    module->words = words;
    p->changed = true;
}

static void survey_capability(patcher *p, uint32_t capability)
{
    enum { SHADER_64_BIT_INDEXING = 5426 }; /* of SPV_EXT_shader_64bit_indexing */
    switch (capability) {
    case SpvCapabilityKernel:
        spirv_unsupported(p->module, "the capability Kernel is not supported: an OpenCL kernel is "
                                     "no shader");
    case SpvCapabilityRoundToInfinityINTEL:
    case SpvCapabilityFloatingPointModeINTEL:
    case SpvCapabilityFunctionFloatControlINTEL:
        gll_spirv_refuse(p->module, "capability", gll_spirv_capability_names, capability);
    case SHADER_64_BIT_INDEXING:
        if (p->wide_types & IR_TYPES_INT64)
            spirv_unsupported(p->module, "the capability Shader64BitIndexingEXT cannot be kept "
                                         "without 64-bit integers");
        break;
    case SPIRV_CAPABILITY_FLOAT_CONTROLS_2: p->has_float_controls_2 = true; break;
    default: gll_patch_register_capability(p, capability);
    }
}

/* The modes precede the types, but are read with their help. */
static void survey(patcher *p)
{
    spirv_module *module = p->module;
    spirv_for_each_global (at, module) {
        SpvOp op = spirv_op(at);
        module->current = at;
        if (op == SpvOpCapability)
            survey_capability(p, at[1]);
        if (op == SpvOpTypeForwardPointer)
            gll_patch_survey_forward_pointer(p, at);
        if (is_type(op)) {
            gll_patch_survey_type(p, at);
            p->has_wide_types |= p->items[at[1]].is_wide;
        }
    }
    spirv_for_each_global (at, module) {
        SpvOp op = spirv_op(at);
        module->current = at;
        if (op == SpvOpName || op == SpvOpDecorate) /* the modes are over */
            break;
        if (gll_patch_drops_entry(p, at))
            continue;
        if (spirv_is_mode(op))
            gll_patch_survey_mode(p, at);
        p->changed |= gll_patch_drops_feature(p, at);
        p->has_fragment_stage |= op == SpvOpEntryPoint && at[1] == SpvExecutionModelFragment;
    }
    p->changed |= p->has_wide_types || p->only_entry;
}

/* ---- The walk ---- */

static bool is_non_semantic(const patcher *p, const uint32_t *instruction)
{
    return spirv_op(instruction) == SpvOpExtInst &&
           gll_spirv_set_of(p->module, instruction) == SPIRV_SET_NON_SEMANTIC;
}

static bool is_printf(const patcher *p, const uint32_t *instruction)
{
    const uint32_t *set = spirv_definition(p->module, instruction[3]);
    return !strcmp(gll_spirv_string(p->module, set, 2), "NonSemantic.DebugPrintf");
}

/* Whether its result or an operand is wide. Debug information may describe a value of any type. */
static bool involves_wide_type(const patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (op == SpvOpReturnValue)
        return false;
    if (spirv_describe(op)->result_word == 2 && p->items[instruction[1]].is_wide)
        return true;
    if (op == SpvOpFunction)
        return p->items[instruction[4]].is_wide;
    if (is_non_semantic(p, instruction) && !is_printf(p, instruction))
        return false;
    for (uint32_t word = 1; word < spirv_length(instruction); word++) {
        uint32_t id = instruction[word];
        if (patch_may_be_id(instruction, word) &&
            (patch_is_wide_value(p, id) || (id < p->module->bound && p->items[id].is_wide)))
            return true;
    }
    return false;
}

static _Noreturn void refuse(patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    bool is_atomic = (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT ||
                     op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT;
    if (is_non_semantic(p, instruction))
        spirv_unsupported(p->module, "DebugPrintf cannot print a value without its 64-bit type");
    spirv_unsupported(p->module, is_atomic
                                     ? "64-bit atomics cannot be kept without the 64-bit type"
                                     : "this instruction cannot be kept without its 64-bit type");
}

/* Whether an operand from `first` on is gone, or is only half of what it was. */
static bool has_lost_operand(const patcher *p, const uint32_t *instruction, uint32_t first)
{
    for (uint32_t word = first; word < spirv_length(instruction); word++) {
        uint32_t id = instruction[word];
        if (id < p->module->bound && (p->items[id].is_dropped || p->items[id].sibling))
            return true;
    }
    return false;
}

/* This follows the walk, since a phi's operands may come after it. */
static void check_passed_pointers(patcher *p)
{
    spirv_module *module = p->module;
    bool is_kept = false;
    for (const uint32_t *at = module->functions; at < module->end; at = spirv_next(at)) {
        SpvOp op = spirv_op(at);
        module->current = at;
        if (op == SpvOpFunction)
            is_kept = !p->items[at[2]].is_dropped;
        bool passes_on = op == SpvOpPhi || op == SpvOpSelect || op == SpvOpFunctionCall ||
                         op == SpvOpReturnValue;
        if (is_kept && passes_on && has_lost_operand(p, at, 1))
            spirv_unsupported(module, "a pointer into 64-bit data cannot be passed on");
    }
}

/* For instructions that hand on whole values and pointers, and so need only their type changed. */
static void retype(patcher *p, const uint32_t *instruction)
{
    p->items[instruction[2]].is_replaced = true;
    uint32_t signature =
        spirv_op(instruction) == SpvOpFunction ? gll_patch_value_type(p, instruction[4]) : 0;
    uint32_t *copy = gll_patch_retype(p, &p->code, instruction);
    if (signature)
        copy[4] = signature;
}

static void patch_wide_instruction(patcher *p, const uint32_t *instruction)
{
    if (gll_patch_access(p, instruction) || gll_patch_operation(p, instruction, true) ||
        gll_patch_move_values(p, instruction))
        return;
    switch (spirv_op(instruction)) {
    case SpvOpVariable: gll_patch_variable(p, instruction, &p->code); break;
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionCall:
    case SpvOpCopyObject:
    case SpvOpUndef:
    case SpvOpPhi: retype(p, instruction); break;
    default: refuse(p, instruction);
    }
}

static bool starts_wide_switch(const patcher *p, const uint32_t *instruction)
{
    const uint32_t *next = spirv_next(instruction);
    return spirv_op(instruction) == SpvOpSelectionMerge && next < p->module->end &&
           spirv_op(next) == SpvOpSwitch && patch_is_wide_value(p, next[1]);
}

static void note_foreign_result(patcher *p, const uint32_t *instruction)
{
    if (!p->module->has_unknown_opcodes || spirv_describe(spirv_op(instruction))->name)
        return;
    uint32_t result = patch_result_of(p->module, instruction);
    if (result && p->items[instruction[1]].numeric)
        p->items[result].foreign_type = instruction[1];
}

static void patch_declarations(patcher *p)
{
    const uint32_t *first = gll_patch_preamble_end(p->module);
    spirv_for_each_global (at, p->module) {
        SpvOp op = spirv_op(at);
        p->module->current = at;
        note_foreign_result(p, at);
        bool is_unread = at < first ? !spirv_describe(op)->name : is_foreign_declaration(op);
        if (is_unread && p->has_wide_types && involves_wide_type(p, at))
            refuse(p, at);
        if (at >= first)
            gll_patch_declaration(p, at);
    }
}

static void patch_code(patcher *p)
{
    spirv_module *module = p->module;
    util_reserve(p->arena, &p->code, (size_t)(module->end - module->functions));
    for (const uint32_t *at = module->functions; at < module->end; at = spirv_next(at)) {
        module->current = at;
        if (is_type(spirv_op(at)))
            spirv_invalid(module, "types must come before the functions");
        note_foreign_result(p, at);
        if (spirv_op(at) == SpvOpFunction)
            p->function = at[2];
        if (spirv_op(at) == SpvOpFunction && p->items[at[2]].is_dropped) {
            at = gll_patch_drop_function(p, at);
        } else if (is_non_semantic(p, at) && has_lost_operand(p, at, 5)) {
            p->items[at[2]].is_dropped = true;
        } else if (p->has_wide_types && starts_wide_switch(p, at)) {
            gll_patch_switch(p, at, spirv_next(at));
            at = spirv_next(at);
        } else if (p->has_wide_types && involves_wide_type(p, at)) {
            patch_wide_instruction(p, at);
        } else if (!gll_patch_operation(p, at, false)) {
            gll_patch_copy(p, &p->code, at);
        }
    }
}

/* ---- The output ---- */

/* SPIR-V's core has no instruction for what these remove, so no recipe may keep it. */
static void lower_recipes(patcher *p)
{
    lower_plan plan = p->plan;
    plan.flags |= GLL_PORTABLE;
    gll_plan_add_pass(&plan, LOWER_addsat);
    gll_plan_add_pass(&plan, LOWER_saturate);
    gll_plan_run(p->b.shader, &plan);
}

typedef struct request {
    const void *bytes;
    size_t size;
    const gll_options *options;
    const lower_plan *plan;
    util_text *out;
} request;

static void write_module(patcher *p, util_text *out)
{
    patch_words preamble = {0};
    gll_patch_write_preamble(p, &preamble);
    p->module->current = NULL;
    const patch_words *sections[] = {&preamble, &p->declarations, &p->code};
    for (size_t i = 0; i < UTIL_COUNT(sections); i++)
        util_put_bytes(out, sections[i]->items, sections[i]->count * sizeof(uint32_t));
}

static void patch_module(spirv_module *module, void *context)
{
    const request *asked = context;
    patcher p = {
        .module = module,
        .arena = module->job->scratch,
        .plan = *asked->plan,
        .items = UTIL_NEW_ARRAY(module->job->scratch, patch_item, module->bound),
        .bound = module->bound,
        .glsl_set = module->glsl_set,
        .b.shader = gll_ir_shader_create(module->job),
    };
    for (int pass = 0; pass < LOWER_PASS_COUNT; pass++)
        p.wide_types |= p.plan.whole_passes[pass] ? gll_passes[pass]->removes_types : 0;

    specialize(&p, asked->options);
    gll_patch_choose_entry(&p, asked->options);
    survey(&p);
    gll_patch_follow_entries(&p);
    if (p.has_wide_types)
        gll_patch_check_locations(&p);
    patch_declarations(&p);
    patch_code(&p);
    if (p.has_wide_types)
        check_passed_pointers(&p);
    module->current = NULL;

    if (!p.changed && p.unexported.count == 0) {
        util_put_bytes(asked->out, asked->bytes, asked->size);
        return;
    }
    lower_recipes(&p);
    gll_patch_export_functions(&p);
    write_module(&p, asked->out);
}

void gll_spirv_patch(gll_job *job, const void *bytes, size_t size, const gll_options *options,
                     const lower_plan *plan, util_text *out)
{
    request asked = {bytes, size, options, plan, out};
    gll_spirv_with_module(job, bytes, size, patch_module, &asked);
}
