/* What each generation has, its limits, and the steps from the DAG to code. */
#include "backend/amdgpu/amdgpu.h"

#include "backend/amdgpu/kernel.h"
#include "backend/amdgpu/select/patterns.h"

/* Enough for any one instruction and its copies. */
enum { FEWEST_REGISTERS = 8 };

static const char *const names[GCN_GENERATION_COUNT] = {"gfx6", "gfx8", "gfx9"};

static const gcn_chip chips[] = {
    [BACKEND_GFX6] = {"gfx600", GCN_GFX6, .elf_machine = 0x20},
    [BACKEND_GFX8] = {"gfx803", GCN_GFX8, .elf_machine = 0x2a},
    [BACKEND_GFX9] = {"gfx900", GCN_GFX9, 0x2c, .has_xnack = true},
    [BACKEND_GFX902] = {"gfx902", GCN_GFX9, 0x2d, .has_xnack = true},
    [BACKEND_GFX906] = {"gfx906", GCN_GFX9, 0x2f, .has_xnack = true, .has_sram_ecc = true},
    [BACKEND_GFX90C] = {"gfx90c", GCN_GFX9, 0x32, .has_xnack = true},
};

/* Whether the last of an operation's rows, which is the general one, is there. */
static bool has_pattern(gcn_generation generation, const gcn_pattern *row)
{
    while (row && row[1].emit.kind)
        row++;
    return row && gcn_has(generation, gcn_available_form(generation, (gcn_op)row->emit.value));
}

void gll_gcn_describe(backend_target target, dag_target *description)
{
    /* These have code in place of patterns. */
    static const dag_op selected[] = {DAG_carry, DAG_fsignificand, DAG_fexponent, DAG_dsignificand,
                                      DAG_dexponent};
    static const dag_op scalar[] = {DAG_ieq, DAG_ilt,  DAG_ult,  DAG_carry,  DAG_band,
                                    DAG_bor, DAG_bxor, DAG_bnot, DAG_select, DAG_shuffle};
    gcn_generation generation = chips[target].generation;
    for (dag_op op = 0; op < DAG_OP_COUNT; op++) {
        description->has[op] =
            dag_op_is(op, DAG_OP_OPTIONAL) && has_pattern(generation, gll_gcn_vector_patterns[op]);
        description->scalar[op] = has_pattern(generation, gll_gcn_scalar_patterns[op]);
    }
    for (unsigned i = 0; i < UTIL_COUNT(selected); i++)
        description->has[selected[i]] = true;
    for (unsigned i = 0; i < UTIL_COUNT(scalar); i++)
        description->scalar[scalar[i]] = true;
    description->has[DAG_shuffle] = gcn_has(generation, GCN_ds_bpermute_b32);

    uint8_t halves = generation >= GCN_GFX8 ? DAG_SATURATE_16 | DAG_SATURATE_PAIR : 0;
    description->saturates[0] = halves | (generation >= GCN_GFX8 ? DAG_SATURATE_32 : 0);
    description->saturates[1] = halves | (generation >= GCN_GFX9 ? DAG_SATURATE_32 : 0);
    description->lanes = GCN_LANES;
    description->registers = 64;
    description->scalar_spaces = 1 << DAG_READ_ONLY | 1 << DAG_TABLE;
    description->skip_cost = 16;
    description->hardware_launch = true;
    description->skips_either_nan = true;
    description->most_invocations = 1 << 27;
    description->tables = true;
}

static void check_limit(const gcn_kernel *kernel, const char *what, uint64_t amount, uint32_t limit)
{
    if (amount > limit)
        gll_fail(kernel->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "the shader needs %llu bytes of %s, and %s has %u", (unsigned long long)amount,
                 what, names[kernel->generation], limit);
}

/* COMPUTE_TMPRING_SIZE counts a wave's scratch in 13 bits of kibibytes. */
static void check_scratch(const gcn_kernel *kernel)
{
    check_limit(kernel, "scratch memory for each invocation",
                kernel->program->private_bytes +
                    4 * (uint64_t)kernel->function.spill_slot_count[MIR_VECTOR],
                8191 * 1024 / GCN_LANES);
}

/* All the waves of a group must fit on the four SIMDs of one compute unit. */
static unsigned vector_register_budget(const gcn_kernel *kernel, uint32_t limit)
{
    unsigned waves_per_simd = (gcn_waves_per_group(kernel) + 3) / 4;
    unsigned budget = MIR_MAX_REGISTERS / waves_per_simd / 4 * 4;
    return limit ? UTIL_MIN(budget, UTIL_MAX(limit, FEWEST_REGISTERS)) : budget;
}

/* Spilled scalars live in the lanes of vector registers, and how many shows only afterwards. */
static void select_and_allocate(gcn_kernel *kernel, uint32_t register_limit)
{
    mir_function *function = &kernel->function;
    unsigned budget = vector_register_budget(kernel, register_limit);
    for (unsigned reserved = 0;;) {
        *function = (mir_function){.arena = kernel->arena};
        mir_set_add(&function->usable[MIR_SCALAR], 0, GCN_ALLOCATED_SGPRS);
        mir_set_add(&function->usable[MIR_VECTOR], 0, budget - reserved);
        gll_gcn_select(kernel);
        gll_mir_allocate(function);

        unsigned holders = (function->spill_slot_count[MIR_SCALAR] + GCN_LANES - 1) / GCN_LANES;
        if (holders <= reserved ||
            gcn_first_unused(&function->used[MIR_VECTOR], MIR_MAX_REGISTERS) + holders <= budget)
            return;
        if (holders >= budget)
            gll_fail(kernel->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                     "the shader's spilled scalars need %u vector registers, and it may use %u",
                     holders, budget);
        reserved = holders;
    }
}

backend_code gll_gcn_compile(gll_job *job, const dag_program *program,
                             const backend_request *request, util_arena *result)
{
    gcn_kernel kernel = {
        .job = job,
        .arena = job->scratch,
        .chip = &chips[request->target],
        .generation = chips[request->target].generation,
        .is_for_hsa = request->format == GLL_FORMAT_HSACO,
        .program = program,
    };
    check_limit(&kernel, "shared memory", program->interface->shared_bytes,
                kernel.generation == GCN_GFX6 ? 32 << 10 : 64 << 10);
    check_scratch(&kernel);
    select_and_allocate(&kernel, request->register_limit);
    gll_arena_destroy(program->arena);
    check_scratch(&kernel);
    if (request->flags & GLL_SELF_CHECK)
        gll_mir_check(&kernel.function);
    gll_gcn_expand(&kernel);
    gll_gcn_resolve_hazards(&kernel);
    gll_gcn_assemble(&kernel);

    if (request->out && request->format == GLL_FORMAT_ASSEMBLY)
        gll_gcn_write_assembly(request->out, &kernel);
    else if (request->out && kernel.is_for_hsa)
        gll_gcn_write_code_object(request->out, &kernel);
    else if (request->out)
        gll_gcn_write_object(request->out, &kernel);
    size_t size = kernel.words.count * sizeof *kernel.words.items;
    return (backend_code){
        .target = request->target,
        .bytes = util_duplicate(result, kernel.words.items, size),
        .size = size,
        .instructions = kernel.instruction_count,
        .vector_registers = kernel.vector_registers,
        .scalar_registers = kernel.scalar_registers,
        .spills = kernel.function.spill_count,
        .scratch_bytes = kernel.scratch_bytes,
    };
}
