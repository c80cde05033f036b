/* The state of a running wave, and the checks that it is held to. */
#ifndef GLL_SIM_WAVE_H
#define GLL_SIM_WAVE_H

#include "backend/amdgpu/sim/instruction.h"
#include "ir/interface.h"

/* The high word of an address numbers a region, and the low word is an offset in it. */
typedef struct sim_device {
    gll_job *job;
    const sim_kernel *kernel;
    sim_instruction *code; /* by word; each is decoded when it is first reached */
    const gll_buffer *regions;
    uint32_t region_count;
    gll_buffer lds;
    const ir_launch *dispatch;
} sim_device;

typedef enum sim_wave_state { SIM_RUNNING, SIM_AT_BARRIER, SIM_ENDED } sim_wave_state;

struct sim_wave {
    const sim_device *device;
    sim_wave_state state;
    uint32_t current; /* in words */
    uint32_t next;
    uint32_t backward_jumps;
    bool scc;
    uint32_t scalars[SIM_FIRST_CONSTANT];
    uint32_t (*vectors)[SIM_LANES];
    struct sim_history *history; /* check.c's own */
};

/* The code straddles a multiple of 4 GiB, so that address arithmetic must get its carry right. */
static inline uint64_t sim_code_address(const sim_kernel *kernel)
{
    return ((uint64_t)0xffff << 32) - kernel->code_bytes / 8 * 4;
}

/* Word 3 of a scratch descriptor. With ADD_TID_ENABLE, gfx8 and gfx9 take DATA_FORMAT for the high
 * bits of the stride, and gfx9 has no ELEMENT_SIZE. */
static inline uint32_t sim_scratch_format(sim_chip chip)
{
    enum { FLOAT = 7 << 12, DATA_32 = 4 << 15, WORD_ELEMENTS = 1 << 19 };
    enum { STRIDE_64 = 3 << 21, ADD_LANE = 1 << 23 };
    return STRIDE_64 | ADD_LANE | (chip == SIM_GFX6 ? FLOAT | DATA_32 : 0) |
           (chip != SIM_GFX9 ? WORD_ELEMENTS : 0);
}

static inline uint64_t sim_scalar_pair(const sim_wave *wave, unsigned code)
{
    return wave->scalars[code] | (uint64_t)wave->scalars[code + 1] << 32;
}

static inline void sim_set_scalar_pair(sim_wave *wave, unsigned code, uint64_t value)
{
    wave->scalars[code] = (uint32_t)value;
    wave->scalars[code + 1] = (uint32_t)(value >> 32);
}

/* A constant, or one or two scalar registers; zero if the operand is absent. */
static inline uint64_t sim_read_scalar(const sim_wave *wave, const sim_operand *operand)
{
    if (!operand->words || operand->code >= SIM_FIRST_CONSTANT)
        return operand->constant;
    return operand->words == 1 ? wave->scalars[operand->code]
                               : sim_scalar_pair(wave, operand->code);
}

static inline uint32_t *sim_vector(const sim_wave *wave, const sim_operand *operand, unsigned word)
{
    return wave->vectors[operand->code - SIM_FIRST_VGPR + word];
}

/* check.c: stops the run, and names the current instruction. */
__attribute__((noreturn, cold, format(printf, 2, 3))) void gll_sim_fault(const sim_wave *wave,
                                                                         const char *format, ...);

/* Makes every register unwritten, except those that are then preloaded. */
void gll_sim_forget(sim_wave *wave);
void gll_sim_preload(sim_wave *wave, unsigned code, unsigned count);

/* Before each instruction; and as s_waitcnt and s_nop. */
void gll_sim_check(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_wait(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_idle(sim_wave *wave, const sim_instruction *instruction);

/* launch.c: runs a dispatch of a kernel. */
void gll_sim_launch(gll_job *job, const sim_kernel *kernel, const ir_launch *dispatch);

#endif
