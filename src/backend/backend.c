/* The back end's pipeline, and what the tree passes must remove before it. */
#include "backend/backend.h"

#include "backend/amdgpu/amdgpu.h"
#include "backend/x86/x86.h"

enum { UP_TO_FLOAT = IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32 };

/* The operations that are left to the tree passes on a target without the DAG's operation. The DAG
 * itself expands the smaller ones, whose operands it may find to be constants. */
static const struct {
    dag_op needed;
    lower_op operation;
} LOWERED_WITHOUT[] = {
    {DAG_bit_count, {IR_bit_count, IR_TYPES_INTEGER}},
    {DAG_bit_reverse, {IR_bitfield_reverse, IR_TYPES_INTEGER}},
    {DAG_find_lsb, {IR_find_lsb, IR_TYPES_INTEGER}},
    {DAG_count_zeros, {IR_find_msb, IR_TYPES_INTEGER}},
    {DAG_count_zeros, {IR_clz, IR_TYPES_INT32}},
    {DAG_fldexp, {IR_ldexp, UP_TO_FLOAT}},
    {DAG_fsignificand, {IR_frexp_sig, UP_TO_FLOAT}},
    {DAG_fexponent, {IR_frexp_exp, UP_TO_FLOAT}},
    {DAG_dldexp, {IR_ldexp, IR_TYPES_DOUBLE}},
    {DAG_dsignificand, {IR_frexp_sig, IR_TYPES_DOUBLE}},
    {DAG_dexponent, {IR_frexp_exp, IR_TYPES_DOUBLE}},
    {DAG_dfloor, {IR_floor, IR_TYPES_DOUBLE}},
    {DAG_dfloor, {IR_fract, IR_TYPES_DOUBLE}},
    {DAG_dfloor, {IR_mod, IR_TYPES_DOUBLE}},
    {DAG_dceil, {IR_ceil, IR_TYPES_DOUBLE}},
    {DAG_dtrunc, {IR_trunc, IR_TYPES_DOUBLE}},
    {DAG_dround, {IR_round_even, IR_TYPES_DOUBLE}},
};

void gll_backend_plan(backend_target target, dag_target *description, lower_plan *plan)
{
    *description = (dag_target){0};
    (target < BACKEND_GFX6 ? gll_x86_describe : gll_gcn_describe)(target, description);
    gll_plan_add_pass(plan, LOWER_int64);
    plan->blends_bytes = description->has[DAG_blend_halves];
    for (size_t i = 0; i < UTIL_COUNT(LOWERED_WITHOUT); i++)
        if (!description->has[LOWERED_WITHOUT[i].needed])
            gll_plan_add_operations(plan, LOWER_OPS(LOWERED_WITHOUT[i].operation));
}

static dag_form form_of(gll_format format)
{
    switch (format) {
    case GLL_FORMAT_DAG_INVOCATION: return DAG_INVOCATION_GRAPH;
    case GLL_FORMAT_DAG_VECTOR: return DAG_VECTOR_GRAPH;
    default: return DAG_PROGRAM;
    }
}

backend_code gll_backend_compile(ir_shader *shader, const ir_interface *interface,
                                 const dag_target *description, const backend_request *request)
{
    gll_job *job = shader->job;
    dag_form form = request->out ? form_of(request->format) : DAG_PROGRAM;
    dag_program program =
        gll_dag_compile(shader, interface, description, request->flags, form, job->scratch);
    if (form != DAG_PROGRAM || (request->out && request->format == GLL_FORMAT_DAG)) {
        gll_dag_print(request->out, &program);
        return (backend_code){.target = request->target};
    }
    return request->target < BACKEND_GFX6 ? gll_x86_compile(job, &program, request, job->arena)
                                          : gll_gcn_compile(job, &program, request, job->arena);
}

bool gll_backend_host(backend_target *target)
{
    return gll_x86_host(target);
}

void gll_backend_run(gll_job *job, const backend_code *code, const ir_launch *launch)
{
    gll_backend_require_host(job, code);
    if (!gll_backend_call(code, launch, util_allocate(job->scratch, code->workspace_bytes)))
        gll_ir_fail_loop_budget(job, launch);
}

void gll_backend_require_host(gll_job *job, const backend_code *code)
{
    gll_x86_require_host(job, code->target);
}

bool gll_backend_call(const backend_code *code, const ir_launch *launch, void *workspace)
{
    return gll_x86_call(code, launch, workspace);
}
