/* Follows what each register is waiting for, and stops code that does not wait. */
#ifndef GLL_SIM_CHECK_H
#define GLL_SIM_CHECK_H

#include "backend/amdgpu/sim/wave.h"

/* Stops the run, and names the current instruction. */
__attribute__((noreturn, cold, format(printf, 2, 3))) void gll_sim_fault(const sim_wave *wave,
                                                                         const char *format, ...);

/* Makes every register unwritten, except those that are then preloaded. */
void gll_sim_forget(sim_wave *wave);
void gll_sim_preload(sim_wave *wave, unsigned code, unsigned count);

/* Before each instruction; and as s_waitcnt and s_nop. */
void gll_sim_check(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_wait(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_idle(sim_wave *wave, const sim_instruction *instruction);

#endif
