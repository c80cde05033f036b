/* The state of a running wave, and the parts of the simulator that work on it. */
#ifndef GLL_SIM_WAVE_H
#define GLL_SIM_WAVE_H

#include "backend/amdgpu/sim/instruction.h"
#include "ir/interface.h"

enum { SIM_LANES = 64 };

/* What a register can be waiting for. Nothing of the first kind ever completes. */
typedef enum sim_queue {
    SIM_QUEUE_UNWRITTEN,
    SIM_QUEUE_BUFFER,
    SIM_QUEUE_LDS,
    SIM_QUEUE_SCALAR,
    SIM_QUEUE_STORE_DATA, /* gfx6 reads a store's data late */
    SIM_QUEUE_COUNT,
} sim_queue;

typedef struct sim_register_history {
    sim_queue queue;
    uint64_t ready_after; /* so many operations of that queue have completed */
    uint64_t free_after;  /* the same, for SIM_QUEUE_STORE_DATA */
    /* By the wave's clock; 0 for never. */
    uint64_t vector_write;
    uint64_t scalar_write;
    uint64_t wide_store;
} sim_register_history;

typedef struct sim_history {
    uint64_t clock; /* counts wait states */
    uint64_t issued[SIM_QUEUE_COUNT];
    uint64_t completed[SIM_QUEUE_COUNT];
    uint64_t last_store[SIM_QUEUE_COUNT]; /* that another wave could see */
    sim_register_history registers[SIM_OPERAND_CODES];
} sim_history;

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
    sim_history history;
};

/* The results of a vector ALU instruction, before EXEC picks among them. */
struct sim_lanes {
    uint32_t low[SIM_LANES];
    uint32_t high[SIM_LANES];
    uint32_t flag[SIM_LANES];
};

/* Its sources, with the modifiers applied. A mask has become 0 or 1 in each lane. */
struct sim_inputs {
    const uint32_t *low[4];
    const uint32_t *high[4];
    sim_chip chip;
    uint32_t condition;
    bool clamp;
    bool errs; /* see approximate.h */
};

/* The code straddles a multiple of 4 GiB, so that address arithmetic must get its carry right. */
static inline uint64_t sim_code_address(const sim_kernel *kernel)
{
    return ((uint64_t)0xffff << 32) - kernel->code_bytes / 8 * 4;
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

/* Stops the run, and names the current instruction. */
__attribute__((noreturn, cold, format(printf, 2, 3))) void gll_sim_fault(const sim_wave *wave,
                                                                         const char *format, ...);

/* check.c: all registers start unwritten. */
void gll_sim_forget(sim_history *history);
void gll_sim_preload(sim_wave *wave, unsigned code, unsigned count);
void gll_sim_check(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_wait(sim_wave *wave, const sim_instruction *instruction);

/* vector.c */
void gll_sim_execute_vector(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_read_lane(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_write_lane(sim_wave *wave, const sim_instruction *instruction);

/* launch.c */
void gll_sim_launch(gll_job *job, const sim_kernel *kernel, const ir_launch *dispatch);

#endif
