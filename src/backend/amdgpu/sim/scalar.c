/* The scalar ALU and the instructions that steer a wave. */
#include "backend/amdgpu/sim/integer.h"
#include "backend/amdgpu/sim/wave.h"

static void write_result(sim_wave *wave, const sim_instruction *instruction, uint64_t value)
{
    const sim_operand *result = &instruction->results[0];
    if (result->words == 2)
        sim_set_scalar_pair(wave, result->code, value);
    else if (result->words == 1)
        wave->scalars[result->code] = (uint32_t)value;
}

#define SIM_SCALAR(name, format, gfx6, gfx8, gfx9, result_types, source_types, value, condition)   \
    static void name(sim_wave *wave, const sim_instruction *instruction)                           \
    {                                                                                              \
        __attribute__((unused))                                                                    \
        const uint64_t a = sim_read_scalar(wave, instruction->sources),                            \
                       b = sim_read_scalar(wave, instruction->sources + 1), scc = wave->scc;       \
        __attribute__((unused)) const int64_t i = (int32_t)a, j = (int32_t)b,                      \
                                              k = instruction->immediate;                          \
        uint64_t d = (uint64_t)(value)&util_low_mask(32 * instruction->results[0].words);          \
        write_result(wave, instruction, d);                                                        \
        wave->scc = (condition) != 0;                                                              \
    }
#include "backend/amdgpu/sim/scalar.def"
#undef SIM_SCALAR

static void save_exec(sim_wave *wave, const sim_instruction *instruction, uint64_t after)
{
    write_result(wave, instruction, sim_scalar_pair(wave, SIM_EXEC));
    sim_set_scalar_pair(wave, SIM_EXEC, after);
    wave->scc = after != 0;
}

static void and_save_exec(sim_wave *wave, const sim_instruction *instruction)
{
    save_exec(wave, instruction,
              sim_scalar_pair(wave, SIM_EXEC) & sim_read_scalar(wave, instruction->sources));
}

static void or_save_exec(sim_wave *wave, const sim_instruction *instruction)
{
    save_exec(wave, instruction,
              sim_scalar_pair(wave, SIM_EXEC) | sim_read_scalar(wave, instruction->sources));
}

static void jump(sim_wave *wave, uint32_t target)
{
    const sim_device *device = wave->device;
    if (target <= wave->current && wave->backward_jumps++ == device->dispatch->loop_budget)
        gll_ir_fail_loop_budget(device->job, device->dispatch);
    wave->next = target;
}

static void branch(sim_wave *wave, const sim_instruction *instruction)
{
    jump(wave, wave->next + (uint32_t)instruction->immediate);
}

static void branch_if_clear(sim_wave *wave, const sim_instruction *instruction)
{
    if (!wave->scc)
        branch(wave, instruction);
}

static void branch_if_set(sim_wave *wave, const sim_instruction *instruction)
{
    if (wave->scc)
        branch(wave, instruction);
}

static void get_counter(sim_wave *wave, const sim_instruction *instruction)
{
    write_result(wave, instruction,
                 sim_code_address(wave->device->kernel) + (uint64_t)wave->next * 4);
}

static void set_counter(sim_wave *wave, const sim_instruction *instruction)
{
    uint64_t offset =
        sim_read_scalar(wave, instruction->sources) - sim_code_address(wave->device->kernel);
    if (offset >= wave->device->kernel->code_bytes || offset % 4 != 0)
        gll_sim_fault(wave, "jumps out of the code");
    jump(wave, (uint32_t)(offset / 4));
}

static void end(sim_wave *wave, const sim_instruction *instruction)
{
    (void)instruction;
    wave->state = SIM_ENDED;
}

static void barrier(sim_wave *wave, const sim_instruction *instruction)
{
    (void)instruction;
    wave->state = SIM_AT_BARRIER;
}

const sim_operation gll_sim_scalar_operations[] = {
#define SIM_SCALAR(name, format, gfx6, gfx8, gfx9, results, sources, value, condition)             \
    {#name, SIM_##format, {gfx6, gfx8, gfx9}, results, sources, .execute = (name)},
#include "backend/amdgpu/sim/scalar.def"
#undef SIM_SCALAR
    {"s_and_saveexec_b64", SIM_SOP1, {36, 32, 32}, "l", "l", .execute = and_save_exec},
    {"s_or_saveexec_b64", SIM_SOP1, {37, 33, 33}, "l", "l", .execute = or_save_exec},
    {"s_getpc_b64", SIM_SOP1, {31, 28, 28}, "l", "", .execute = get_counter},
    {"s_setpc_b64", SIM_SOP1, {32, 29, 29}, "", "l", .execute = set_counter},
    {"s_nop", SIM_SOPP, {0, 0, 0}, "", "", .execute = gll_sim_idle},
    {"s_endpgm", SIM_SOPP, {1, 1, 1}, "", "", .execute = end},
    {"s_branch", SIM_SOPP, {2, 2, 2}, "", "", .execute = branch},
    {"s_cbranch_scc0", SIM_SOPP, {4, 4, 4}, "", "", .execute = branch_if_clear},
    {"s_cbranch_scc1", SIM_SOPP, {5, 5, 5}, "", "", .execute = branch_if_set},
    {"s_barrier", SIM_SOPP, {10, 10, 10}, "", "", SIM_BARRIER, .execute = barrier},
    {"s_waitcnt", SIM_SOPP, {12, 12, 12}, "", "", .execute = gll_sim_wait},
    {0},
};
