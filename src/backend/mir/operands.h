/* Gives instructions their registers. */
#ifndef GLL_BACKEND_MIR_OPERANDS_H
#define GLL_BACKEND_MIR_OPERANDS_H

#include "backend/mir/registers.h"

/* operands.c: any one instruction, at the current position. */
void gll_mir_assign_operands(mir_registers *r, mir_instruction *instruction);

/* plain.c: all from the current position up to `end`, the common ones by a faster way. */
void gll_mir_assign_instructions(mir_registers *r, uint32_t end);

#endif
