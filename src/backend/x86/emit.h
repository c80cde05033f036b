/* From allocated machine IR to instructions on real registers. */
#ifndef GLL_BACKEND_X86_EMIT_H
#define GLL_BACKEND_X86_EMIT_H

#include "backend/x86/assembler.h"
#include "backend/x86/machine.h"

/* Offsets in the workspace and in a frame. */
typedef struct x86_layout {
    uint32_t spill_slots[MIR_CLASS_COUNT];
    uint32_t frame_bytes;
    uint32_t first_frame;
    uint32_t frames_end;
} x86_layout;

/* emit.c: assembles an allocated program. */
void gll_x86_emit(x86_assembler *as, const x86_machine *machine, const x86_layout *layout);

/* sequences.c: the code that is the same in every program. */
void gll_x86_prologue(x86_assembler *as, const x86_machine *machine, const x86_layout *layout,
                      x86_label epilogue);
void gll_x86_epilogue(x86_assembler *as);
void gll_x86_suspend(x86_assembler *as, const x86_layout *layout);
void gll_x86_fence(x86_assembler *as);

/* lane_loop.c */
void gll_x86_lane_loop(x86_assembler *as, const mir_instruction *instruction);

#endif
