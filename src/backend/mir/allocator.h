/* The register allocator's state, which its phases share.
 *
 * After one backward pass for liveness, one forward pass visits the blocks in dominance order and
 * keeps a model of the registers. When none is free, the value whose next use is furthest is
 * evicted (Belady's rule). With two registers:
 *
 *     a = ...                 r0 = ...
 *                             spill r0            added last, once `a` is known to be reloaded
 *     b = ...                 r1 = ...
 *     c = f(b)                r0 = f(r1)          `a` is evicted, which takes no instruction
 *     d = g(b, c)             r0 = g(r1, r0)
 *     e = h(a, d)             r1 = reload
 *                             r0 = h(r1, r0)
 *
 * Values never change, so one spill after the definition serves every reload, and a constant is
 * made again instead. A position is the index of an instruction. A value's hint is the register
 * that would save a move: one that the target asks for, or that of a value that it is copied to or
 * from.
 */
#ifndef GLL_BACKEND_MIR_ALLOCATOR_H
#define GLL_BACKEND_MIR_ALLOCATOR_H

#include "backend/mir/mir.h"

#define MIR_NEVER UINT32_MAX /* in place of a position or a block */
enum { MIR_NO_REGISTER = MIR_IN_MEMORY, MIR_SET_WORDS = MIR_MAX_REGISTERS / 64 };

typedef struct mir_life {
    uint32_t start; /* its definition */
    uint32_t end;   /* its last use, or the end of a loop that it must last through */
    uint32_t next_use;
    uint32_t previous_use;
    uint32_t last_loop;  /* the innermost loop around its last use */
    mir_value affinity;  /* it saves a move to be `affinity_part` registers into this value */
    uint16_t reg;        /* where it is now */
    uint16_t on_edge;    /* where it is on the edge that is being connected */
    uint16_t defined_in; /* the register where it was defined, or is planned to be */
    uint8_t affinity_part;
    uint8_t class_id; /* these two are copied here, to be at hand */
    uint8_t width;
    bool needs_spill_slot;
    bool born_in_memory; /* a parameter for which there was no register */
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

typedef struct mir_resident {
    mir_value value;
    uint16_t reg;
} mir_resident;

/* What the registers hold at some point, as a range of the allocator's `residents`. */
typedef struct mir_snapshot {
    uint32_t first;
    uint32_t end;
} mir_snapshot;

typedef struct mir_flow {
    mir_label first_predecessor; /* of those that come earlier */
    mir_label next_predecessor;  /* of the block that this one jumps to */
    mir_label dominator;
    uint32_t loop;
    uint32_t loop_end; /* nonzero for a loop's header */
    bool is_reachable;
    mir_snapshot entry;
    mir_snapshot exit;
} mir_flow;

/* One of several moves that happen at once. Either end may be MIR_IN_MEMORY. */
typedef struct mir_transfer {
    mir_value value;
    mir_value to_value; /* whose spill slot it goes to */
    uint16_t from;
    uint16_t to;
    uint8_t part;
    uint8_t width;
} mir_transfer;

typedef struct mir_pending_move {
    mir_move move;
    uint32_t position;
} mir_pending_move;

typedef struct mir_bank {
    mir_register_set occupied;
    mir_register_set blocked;       /* the operand in hand must avoid these */
    mir_register_set touched;       /* the current instruction reads or writes these */
    mir_register_set reserved;      /* others are chosen first, since a value is planned here */
    uint32_t temporary_spill_slots; /* those that parallel copies use, in moves of MIR_NO_VALUE */
    mir_value owners[MIR_MAX_REGISTERS];
} mir_bank;

typedef struct mir_allocator {
    mir_function *function;
    util_arena *arena;
    const mir_value_info *values;
    mir_life *lives;
    mir_flow *flows; /* by label */
    UTIL_ARRAY(mir_loop) loops;
    UTIL_ARRAY(mir_resident) residents;
    UTIL_ARRAY(mir_transfer) transfers;
    UTIL_ARRAY(mir_pending_move) moves;
    uint32_t position;
    const mir_loop *loop;
    bool packs_tightly; /* hints and reservations do not count */
    mir_bank banks[MIR_CLASS_COUNT];
} mir_allocator;

static inline mir_bank *mir_bank_of(mir_allocator *allocator, mir_value value)
{
    return &allocator->banks[allocator->lives[value].class_id];
}

/* No value's registers straddle two words of a set. */
static inline uint64_t mir_run_bits(unsigned first, unsigned count)
{
    return (((uint64_t)1 << count) - 1) << (first % 64);
}

static inline void mir_set_include(mir_register_set *set, unsigned first, unsigned count)
{
    set->words[first / 64] |= mir_run_bits(first, count);
}

static inline void mir_set_remove(mir_register_set *set, unsigned first, unsigned count)
{
    set->words[first / 64] &= ~mir_run_bits(first, count);
}

/* The first member from `reg` on, or MIR_NO_REGISTER. */
static inline unsigned mir_set_next(const mir_register_set *set, unsigned reg)
{
    for (; reg < MIR_MAX_REGISTERS; reg = (reg | 63) + 1) {
        uint64_t rest = set->words[reg / 64] >> (reg % 64);
        if (rest)
            return reg + (unsigned)util_lowest_bit(rest);
    }
    return MIR_NO_REGISTER;
}

static inline void mir_occupy(mir_allocator *allocator, mir_value value, unsigned reg)
{
    mir_life *life = &allocator->lives[value];
    mir_bank *bank = &allocator->banks[life->class_id];
    bank->owners[reg] = value;
    for (unsigned i = 1; i < life->width; i++)
        bank->owners[reg + i] = value;
    mir_set_include(&bank->occupied, reg, life->width);
    life->reg = (uint16_t)reg;
}

/* The register also becomes the hint of the value that this one has an affinity to. */
static inline void mir_define(mir_allocator *allocator, mir_value value, unsigned reg)
{
    mir_life *life = &allocator->lives[value];
    mir_life *related = &allocator->lives[life->affinity];
    unsigned width = life->width;
    if (width > 1 && life->defined_in != MIR_NO_REGISTER)
        mir_set_remove(&mir_bank_of(allocator, value)->reserved, life->defined_in, width);
    life->defined_in = (uint16_t)reg;
    if (life->affinity && related->defined_in == MIR_NO_REGISTER && related->width == width)
        related->defined_in = (uint16_t)reg;
    mir_occupy(allocator, value, reg);
    mir_set_include(&allocator->function->used[life->class_id], reg, width);
}

static inline void mir_release(mir_allocator *allocator, mir_value value)
{
    mir_life *life = &allocator->lives[value];
    if (life->reg != MIR_NO_REGISTER)
        mir_set_remove(&allocator->banks[life->class_id].occupied, life->reg, life->width);
    life->reg = MIR_NO_REGISTER;
}

/* Whether nothing needs a value from position `next` on. Here x is finished throughout BODY, since
 * the loop defines it again before it can next be left:
 *
 *     loop { x = ...; break_if c; BODY }  use(x)
 */
static inline bool mir_is_finished(const mir_allocator *allocator, const mir_life *life,
                                   uint32_t next)
{
    const mir_loop *loop = allocator->loop;
    return life->end < next || (allocator->position > loop->last_exit &&
                                life->next_use > loop->end && life->start >= loop->start);
}

static inline void mir_pass_use(mir_allocator *allocator, const mir_operand *use)
{
    allocator->lives[use->value].next_use = use->next_use;
    allocator->lives[use->value].previous_use = allocator->position;
}

/* liveness.c: fills in `flows`, `loops` and `lives`, and removes dead instructions. */
void gll_mir_analyse(mir_allocator *allocator);

/* registers.c: how long a value can stay out of the registers. */
uint64_t gll_mir_distance(const mir_allocator *allocator, mir_value value);
/* The register that saves a value most moves, or MIR_NO_REGISTER. */
unsigned gll_mir_hint(const mir_allocator *allocator, mir_value value);
bool gll_mir_is_free(mir_allocator *allocator, mir_value value, unsigned reg);
/* Free registers for a value that are not blocked, or MIR_NO_REGISTER. */
unsigned gll_mir_find_free(mir_allocator *allocator, mir_value value);
/* The same, but makes room if there is none. */
unsigned gll_mir_claim(mir_allocator *allocator, mir_value value);
/* Moves or evicts whatever is in a run of registers. */
void gll_mir_vacate(mir_allocator *allocator, mir_class class_id, unsigned first, unsigned count);
void gll_mir_evict_all(mir_allocator *allocator);
mir_snapshot gll_mir_take_snapshot(mir_allocator *allocator);
void gll_mir_restore(mir_allocator *allocator, mir_snapshot snapshot);

/* moves.c: these insert their moves before the current position. */
void gll_mir_load(mir_allocator *allocator, mir_value value, unsigned reg);
void gll_mir_copy_in_parallel(mir_allocator *allocator); /* does and empties `transfers` */

/* operands.c */
void gll_mir_assign_operands(mir_allocator *allocator, mir_instruction *instruction);

/* plain.c: does the same for the instructions from the current position up to `end`. */
void gll_mir_assign_instructions(mir_allocator *allocator, uint32_t end);

/* spill_slots.c: numbers them, adds the stores, and hands the moves to their instructions. */
void gll_mir_finish_moves(mir_allocator *allocator);

#endif
