/* What the register allocator knows about each value, loop and block. A position is the index of
 * an instruction. */
#ifndef GLL_BACKEND_MIR_LIVENESS_H
#define GLL_BACKEND_MIR_LIVENESS_H

#include "backend/mir/mir.h"

#define MIR_NEVER UINT32_MAX /* in place of a position or a block */

/* The forward pass keeps `next_use` up to date, and fills in all that concerns registers. */
typedef struct mir_life {
    uint32_t start; /* its definition */
    uint32_t end;   /* its last use, or the end of a loop that it must last through */
    uint32_t next_use;
    union {
        uint32_t last_loop; /* the innermost around its last use, until `end` is settled */
        uint32_t previous_use;
    };
    mir_value affinity;  /* it saves a move to be `affinity_part` registers into this value */
    uint16_t reg;        /* where it is now */
    uint16_t defined_in; /* the register where it was defined, or is planned to be */
    uint8_t affinity_part;
    uint8_t class_id; /* these two are copied here, to be at hand */
    uint8_t width;
    bool needs_spill_slot : 1;
    bool born_in_memory : 1;  /* a parameter for which there was no register */
    bool takes_over_slot : 1; /* it is the next value of `affinity`, and has its spill slot */
} mir_life;

/* Loop 0 stands for the whole function. */
typedef struct mir_loop {
    uint32_t start;
    uint32_t end;       /* the position of its last back edge */
    uint32_t last_exit; /* the position of the last branch or jump out of it */
    uint32_t parent;
    uint32_t own_pressure[MIR_CLASS_COUNT]; /* the most registers that its own values need */
    bool has_inner_loop;
} mir_loop;

typedef struct mir_flow {
    mir_label first_predecessor; /* of those that come earlier */
    mir_label next_predecessor;  /* of the block that this one jumps to */
    mir_label dominator;
    uint32_t loop;
    uint32_t loop_end; /* nonzero for a loop's header */
    bool is_reachable;
    bool has_several_back_edges;
} mir_flow;

typedef struct mir_liveness {
    mir_function *function;
    mir_life *lives; /* by value */
    mir_flow *flows; /* by label */
    UTIL_ARRAY(mir_loop) loops;
} mir_liveness;

/* Also removes the dead instructions. The tables by value and by position go in `scratch`. */
mir_liveness gll_mir_analyse(mir_function *function, util_arena *scratch);

#endif
