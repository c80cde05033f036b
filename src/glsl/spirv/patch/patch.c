/* Patches a module: walks its instructions, lowers the recipes, and puts the output together. */
#include "glsl/spirv/patch/patcher.h"

static bool is_type(SpvOp op)
{
    return op >= SpvOpTypeVoid && op <= SpvOpTypeFunction;
}

/* An extension's type or constant. */
static bool is_foreign_declaration(SpvOp op)
{
    return op > SpvOpVariable;
}

static void survey(patcher *p)
{
    spirv_module *module = p->module;
    for (const uint32_t *at = module->words + SPIRV_HEADER_WORDS; at < module->functions;
         at = spirv_next(at)) {
        SpvOp op = spirv_op(at);
        module->current = at;
        if (is_type(op)) {
            gll_patch_survey_type(p, at);
            p->has_wide_types |= p->items[at[1]].is_wide;
        }
        p->changed |= gll_patch_drops_feature(p, at);
        p->has_fragment_stage |= op == SpvOpEntryPoint && at[1] == SpvExecutionModelFragment;
        p->has_vertex_stage |= op == SpvOpEntryPoint && at[1] == SpvExecutionModelVertex;
    }
    p->changed |= p->has_wide_types;
}

/* Whether its result or an operand is wide. Any word of an unknown instruction may be an id. */
static bool involves_wide_type(const patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    const spirv_opcode *row = spirv_describe(op);
    if (!p->has_wide_types || op == SpvOpReturnValue)
        return false;
    if (row->result_word == 2 && p->items[instruction[1]].is_wide)
        return true;
    if (op == SpvOpFunction)
        return p->items[instruction[4]].is_wide;
    if (op == SpvOpExtInst && gll_spirv_set_of(p->module, instruction) == SPIRV_SET_NON_SEMANTIC)
        return false;
    for (uint32_t word = 1; word < spirv_length(instruction); word++) {
        uint32_t id = instruction[word];
        if ((spirv_word_is_id(row, word) || !row->name) &&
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
    spirv_unsupported(p->module, is_atomic
                                     ? "64-bit atomics cannot be kept without the 64-bit type"
                                     : "this instruction cannot be kept without its 64-bit type");
}

static void check_pointers_exist(patcher *p, const uint32_t *instruction)
{
    const spirv_opcode *row = spirv_describe(spirv_op(instruction));
    for (uint32_t word = 3; word < spirv_length(instruction); word++) {
        bool is_id = spirv_word_is_id(row, word) || spirv_op(instruction) == SpvOpPhi;
        if (is_id && p->items[instruction[word]].is_dropped)
            spirv_unsupported(p->module, "a pointer into 64-bit data cannot be passed on");
    }
}

/* For instructions that hand on whole values and pointers, and so need only their type changed. */
static void retype(patcher *p, const uint32_t *instruction)
{
    check_pointers_exist(p, instruction);
    uint32_t signature =
        spirv_op(instruction) == SpvOpFunction ? gll_patch_value_type(p, instruction[4]) : 0;
    uint32_t *copy = gll_patch_retype(p, &p->code, instruction);
    if (signature)
        copy[4] = signature;
}

static void patch_wide_instruction(patcher *p, const uint32_t *instruction)
{
    if (spirv_op(instruction) == SpvOpSelect)
        check_pointers_exist(p, instruction);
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

static void patch_code(patcher *p)
{
    spirv_module *module = p->module;
    util_reserve(p->arena, &p->code, (size_t)(module->end - module->functions));
    for (const uint32_t *at = module->functions; at < module->end; at = spirv_next(at)) {
        module->current = at;
        if (is_type(spirv_op(at)))
            spirv_invalid(module, "types must come before the functions");
        if (starts_wide_switch(p, at)) {
            gll_patch_switch(p, at, spirv_next(at));
            at = spirv_next(at);
        } else if (involves_wide_type(p, at)) {
            patch_wide_instruction(p, at);
        } else if (!gll_patch_operation(p, at, false)) {
            gll_patch_copy(p, &p->code, at);
        }
    }
}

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
    const lower_plan *plan;
    util_text *out;
} request;

static void write_module(patcher *p, util_text *out)
{
    patch_words preamble = {0};
    gll_patch_write_preamble(p, &preamble);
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

    survey(&p);
    const uint32_t *declarations = gll_patch_preamble_end(module);
    for (const uint32_t *at = declarations; at < module->functions; at = spirv_next(at)) {
        module->current = at;
        if (is_foreign_declaration(spirv_op(at)) && involves_wide_type(&p, at))
            refuse(&p, at);
        gll_patch_declaration(&p, at);
    }
    patch_code(&p);
    if (p.has_wide_types)
        gll_patch_move_locations(&p, declarations, SpvStorageClassUniformConstant);
    if (p.has_wide_types && p.has_vertex_stage)
        gll_patch_move_locations(&p, declarations, SpvStorageClassInput);
    module->current = NULL;

    if (!p.changed && p.unexported.count == 0) {
        util_put_bytes(asked->out, asked->bytes, asked->size);
        return;
    }
    lower_recipes(&p);
    gll_patch_export_functions(&p);
    write_module(&p, asked->out);
}

void gll_spirv_patch(gll_job *job, const void *bytes, size_t size, const lower_plan *plan,
                     util_text *out)
{
    request asked = {bytes, size, plan, out};
    gll_spirv_with_module(job, bytes, size, patch_module, &asked);
}
