/* How the rows of the vector ALU are run. */
#ifndef GLL_SIM_VECTOR_H
#define GLL_SIM_VECTOR_H

#include "backend/amdgpu/sim/instruction.h"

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

void gll_sim_execute_vector(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_read_lane(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_write_lane(sim_wave *wave, const sim_instruction *instruction);

#endif
