/* The moves that the register allocator has decided on, until their instructions get them. */
#ifndef GLL_BACKEND_MIR_MOVES_H
#define GLL_BACKEND_MIR_MOVES_H

#include "backend/mir/liveness.h"

/* One of several moves that happen at once. Either end may be MIR_IN_MEMORY. */
typedef struct mir_transfer {
    mir_value value;
    mir_value to_value; /* whose spill slot it goes to */
    uint16_t from;
    uint16_t to;
    uint8_t part;
    uint8_t width;
    bool is_overwritten; /* it comes from a spill slot that another of these moves may write */
} mir_transfer;

typedef UTIL_ARRAY(mir_transfer) mir_transfers;

typedef struct mir_pending_move {
    mir_move move;
    uint32_t position;
} mir_pending_move;

typedef struct mir_moves {
    mir_function *function;
    mir_life *lives;
    mir_transfers transfers[MIR_CLASS_COUNT]; /* the parallel copy that is being gathered */
    UTIL_ARRAY(mir_pending_move) pending;
    uint32_t temporary_spill_slots[MIR_CLASS_COUNT]; /* in moves of MIR_NO_VALUE */
} mir_moves;

static inline void mir_add_transfer(mir_moves *moves, mir_transfer transfer)
{
    mir_transfers *transfers = &moves->transfers[moves->lives[transfer.value].class_id];
    util_push(moves->function->arena, transfers, transfer);
}

/* moves.c: these add moves before `position`. The second does and empties `transfers`. */
void gll_mir_load(mir_moves *moves, uint32_t position, mir_value value, unsigned reg);
void gll_mir_copy_in_parallel(mir_moves *moves, uint32_t position);

/* spill_slots.c: numbers them, adds the stores, and hands the moves to their instructions. */
void gll_mir_finish_moves(mir_moves *moves, const mir_flow *flows);

#endif
