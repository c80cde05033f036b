/* Patches a module, once constants.c has settled it. It is copied instruction by instruction. An
 * operation that the plan removes becomes a call to its recipe, and a value of a wide type gets a
 * new type; both keep their ids. */
#include "spirv/patch/phases.h"
#include "spirv/patch/recipes.h"
#include "spirv/patch/values.h"

static void check_capability(patcher *p, uint32_t capability)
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
    case SpvCapabilityGroupNonUniformArithmetic: p->has_subgroup_arithmetic = true; break;
    default: gll_emit_adopt_capability(p->out, capability);
    }
}

/* ---- The walk ---- */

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
    if (patch_is_chain(op) || op == SpvOpArrayLength || op == SpvOpCopyMemory) {
        if (patch_refers_to_wide(p, instruction[op == SpvOpCopyMemory ? 1 : 3]))
            return true;
    }
    if (spirv_is_non_semantic(p->module, instruction) && !is_printf(p, instruction))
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
    if (spirv_is_non_semantic(p->module, instruction))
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

static bool passes_lost_pointer(const patcher *p, const uint32_t *instruction)
{
    uint32_t operand;
    switch (spirv_op(instruction)) {
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpFunctionCall:
    case SpvOpCompositeConstruct:
    case SpvOpReturnValue: return has_lost_operand(p, instruction, 1);
    case SpvOpStore: operand = instruction[2]; break;
    case SpvOpBitcast:
    case SpvOpCompositeInsert:
    case SpvOpConvertPtrToU: operand = instruction[3]; break;
    default: return false;
    }
    return p->items[operand].is_dropped;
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
        if (is_kept && passes_lost_pointer(p, at))
            spirv_unsupported(module, "a pointer into 64-bit data cannot be passed on");
    }
}

/* For instructions that hand on whole values and pointers, and so need only their type changed. */
static void retype(patcher *p, const uint32_t *instruction)
{
    p->items[instruction[2]].is_replaced = true;
    uint32_t signature =
        spirv_op(instruction) == SpvOpFunction ? gll_patch_value_type(p, instruction[4]) : 0;
    uint32_t *copy = gll_patch_retype(p, &p->out->code, instruction);
    if (signature)
        copy[4] = signature;
}

static void patch_wide_instruction(patcher *p, const uint32_t *instruction)
{
    if (gll_patch_access(p, instruction) || gll_patch_subgroup_operation(p, instruction) ||
        gll_patch_move_values(p, instruction))
        return;
    switch (spirv_op(instruction)) {
    case SpvOpVariable: gll_patch_variable(p, instruction, &p->out->code); break;
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionCall:
    case SpvOpCopyObject:
    case SpvOpReadClockKHR:
    case SpvOpUndef:
    case SpvOpPhi: retype(p, instruction); break;
    default: refuse(p, instruction);
    }
}

static void patch_instruction(patcher *p, const uint32_t *instruction, bool is_wide)
{
    uint32_t stored = 0;
    if (gll_patch_operation(p, instruction, is_wide, &stored)) {
        if (stored)
            gll_patch_store(p, spirv_next(instruction)[-1], stored);
    } else if (is_wide) {
        patch_wide_instruction(p, instruction);
    } else {
        gll_emit_copy(&p->out->code, instruction);
    }
}

static bool starts_wide_switch(const patcher *p, const uint32_t *instruction)
{
    const uint32_t *next = spirv_next(instruction);
    return spirv_op(instruction) == SpvOpSelectionMerge && next < p->module->end &&
           spirv_op(next) == SpvOpSwitch && patch_is_wide_value(p, next[1]);
}

/* 0 for none. An unknown instruction has its result in the second word, after a type. */
static uint32_t result_of(const spirv_module *module, const uint32_t *instruction)
{
    const spirv_opcode *row = spirv_describe(spirv_op(instruction));
    if (row->name)
        return row->result_word ? instruction[row->result_word] : 0;
    bool has_result = spirv_length(instruction) > 2 && instruction[1] < module->bound &&
                      instruction[2] < module->bound && !module->ids[instruction[2]].definition &&
                      !spirv_value_or_null(module, instruction[1]);
    return has_result ? instruction[2] : 0;
}

static void note_foreign_result(patcher *p, const uint32_t *instruction)
{
    if (!p->module->has_unknown_opcodes || spirv_describe(spirv_op(instruction))->name)
        return;
    uint32_t result = result_of(p->module, instruction);
    if (result && p->items[instruction[1]].numeric)
        p->items[result].foreign_type = instruction[1];
}

/* Drops all that a function defines, and returns its OpFunctionEnd. */
static const uint32_t *drop_function(patcher *p, const uint32_t *at)
{
    for (; spirv_op(at) != SpvOpFunctionEnd; at = spirv_next(at)) {
        uint32_t result = result_of(p->module, at);
        if (result)
            p->items[result].is_dropped = true;
    }
    return at;
}

static void patch_declarations(patcher *p, bool has_wide_types)
{
    const uint32_t *first = gll_patch_preamble_end(p->module);
    spirv_for_each_global (at, p->module) {
        SpvOp op = spirv_op(at);
        p->module->current = at;
        note_foreign_result(p, at);
        /* Past the core's types, constants and variables come those of extensions. */
        bool is_foreign = at < first ? !spirv_describe(op)->name : op > SpvOpVariable;
        if (is_foreign && has_wide_types && involves_wide_type(p, at))
            refuse(p, at);
        if (at < first || (op == SpvOpVariable && p->items[at[2]].is_dropped))
            continue;
        if (op == SpvOpVariable && p->items[at[1]].is_wide)
            gll_patch_variable(p, at, &p->out->declarations);
        else
            gll_patch_declaration(p, at);
    }
}

static void patch_code(patcher *p, bool has_wide_types)
{
    spirv_module *module = p->module;
    util_reserve(p->arena, &p->out->code.words, (size_t)(module->end - module->functions));
    for (const uint32_t *at = module->functions; at < module->end; at = spirv_next(at)) {
        module->current = at;
        if (patch_is_type(spirv_op(at)))
            spirv_invalid(module, "types must come before the functions");
        note_foreign_result(p, at);
        if (spirv_op(at) == SpvOpFunction)
            p->function = at[2];
        if (spirv_op(at) == SpvOpFunction && p->items[at[2]].is_dropped) {
            at = drop_function(p, at);
        } else if (spirv_op(at) == SpvOpExtInst && spirv_is_non_semantic(p->module, at) &&
                   has_lost_operand(p, at, 5)) {
            p->items[at[2]].is_dropped = true;
        } else if (has_wide_types && starts_wide_switch(p, at)) {
            gll_patch_switch(p, at, spirv_next(at));
            at = spirv_next(at);
        } else {
            patch_instruction(p, at, has_wide_types && involves_wide_type(p, at));
        }
    }
}

/* ---- The output ---- */

typedef struct request {
    const void *bytes;
    size_t size;
    const gll_options *options;
    const lower_plan *plan;
    util_text *out;
    bool is_resolved; /* the bytes have been replaced by those from constants.c */
} request;

/* Where nothing has changed, the input keeps its byte order too. */
static void write_module(patcher *p, const uint32_t *input, const request *asked)
{
    spirv_stream whole = {.job = p->module->job};
    gll_patch_write_preamble(p, &whole);
    p->module->current = NULL;
    gll_emit_words(&whole, p->out->declarations.words.count, p->out->declarations.words.items);
    gll_emit_words(&whole, p->out->code.words.count, p->out->code.words.items);
    gll_emit_words(&whole, p->helpers.words.count, p->helpers.words.items);
    size_t size = whole.words.count * sizeof *input;
    bool is_same = size == asked->size && !memcmp(whole.words.items, input, size);
    util_put_bytes(asked->out, is_same ? asked->bytes : whole.words.items, size);
}

static void patch_module(spirv_module *module, void *context)
{
    request *asked = context;
    const uint32_t *input = module->words;
    util_arena *arena = module->job->scratch;
    patcher p = {
        .module = module,
        .arena = arena,
        .plan = asked->plan,
        .wide_types = gll_plan_removed_types(asked->plan),
        .items = UTIL_NEW_ARRAY(arena, patch_item, module->bound),
        .out = gll_emit_start(module->job, module->bound),
        .helpers.job = module->job,
        .b.shader = gll_ir_shader_create(module->job),
    };
    p.out->glsl_set = module->glsl_set;
    p.out->wraps_inner_arrays = true;
    gll_patch_apply_options(&p, asked->options);
    spirv_for_each_global (at, module) {
        module->current = at;
        if (spirv_op(at) == SpvOpCapability)
            check_capability(&p, at[1]);
    }
    bool has_wide_types = gll_patch_read_types(&p);
    spirv_stream copy;
    if (has_wide_types && !asked->is_resolved && gll_patch_resolve_constants(&p, &copy)) {
        asked->size = copy.words.count * sizeof *input;
        asked->bytes = util_duplicate(module->arena, copy.words.items, asked->size);
        asked->is_resolved = true;
        return;
    }
    gll_patch_follow_entries(&p);
    if (has_wide_types)
        gll_patch_check_locations(&p);

    patch_declarations(&p, has_wide_types);
    patch_code(&p, has_wide_types);
    if (has_wide_types)
        check_passed_pointers(&p);
    module->current = NULL;
    uint32_t first_recipe = p.out->code.words.count;
    gll_patch_write_recipes(&p);
    if (has_wide_types && p.exporter)
        gll_patch_share_calls(&p, first_recipe);
    write_module(&p, input, asked);
}

void gll_spirv_patch(gll_job *job, const void *bytes, size_t size, const gll_options *options,
                     const lower_plan *plan, util_text *out)
{
    request asked = {bytes, size, options, plan, .out = out};
    gll_spirv_with_module(job, bytes, size, patch_module, &asked);
    if (!asked.is_resolved)
        return;
    gll_options rest = *options;
    rest.constants = NULL;
    rest.specialization_count = 0;
    asked.options = &rest;
    gll_spirv_with_module(job, asked.bytes, asked.size, patch_module, &asked);
}
