/* A model of what the registers hold at one position, and the choice of registers for one value.
 *
 * A value's hint is the register that would save a move: one that the target asks for, or that of a
 * value that it is copied to or from. */
#ifndef GLL_BACKEND_MIR_REGISTERS_H
#define GLL_BACKEND_MIR_REGISTERS_H

#include "backend/mir/moves.h"

typedef struct mir_bank {
    mir_register_set occupied;
    mir_register_set blocked;  /* the operand in hand must avoid these */
    mir_register_set touched;  /* the current instruction reads or writes these */
    mir_register_set reserved; /* others are chosen first, since a value is planned here */
    unsigned word_count;       /* of a set, up to the last with a usable register */
    mir_value owners[MIR_MAX_REGISTERS];
} mir_bank;

typedef struct mir_registers {
    mir_function *function;
    const mir_value_info *values;
    mir_life *lives;
    uint32_t position;
    const mir_loop *loop; /* the innermost around it */
    bool packs_tightly;   /* hints and reservations do not count */
    mir_bank banks[MIR_CLASS_COUNT];
    mir_moves moves;
} mir_registers;

static inline mir_bank *mir_bank_of(mir_registers *r, mir_value value)
{
    return &r->banks[r->lives[value].class_id];
}

static inline void mir_occupy(mir_registers *r, mir_value value, unsigned reg)
{
    mir_life *life = &r->lives[value];
    mir_bank *bank = &r->banks[life->class_id];
    bank->owners[reg] = value;
    for (unsigned i = 1; i < life->width; i++)
        bank->owners[reg + i] = value;
    mir_set_add_run(&bank->occupied, reg, life->width);
    life->reg = (uint16_t)reg;
}

/* The register also becomes the hint of the value that this one has an affinity to. */
static inline void mir_define(mir_registers *r, mir_value value, unsigned reg)
{
    mir_life *life = &r->lives[value];
    mir_life *related = &r->lives[life->affinity];
    unsigned width = life->width;
    if (width > 1 && life->defined_in != MIR_NO_REGISTER)
        mir_set_remove_run(&mir_bank_of(r, value)->reserved, life->defined_in, width);
    life->defined_in = (uint16_t)reg;
    if (life->affinity && related->defined_in == MIR_NO_REGISTER && related->width == width)
        related->defined_in = (uint16_t)reg;
    mir_occupy(r, value, reg);
    mir_set_add_run(&r->function->used[life->class_id], reg, width);
}

static inline void mir_release(mir_registers *r, mir_value value)
{
    mir_life *life = &r->lives[value];
    if (life->reg != MIR_NO_REGISTER)
        mir_set_remove_run(&r->banks[life->class_id].occupied, life->reg, life->width);
    life->reg = MIR_NO_REGISTER;
}

/* Whether nothing needs a value from position `next` on. Here x is finished throughout BODY, since
 * the loop defines it again before it can next be left:
 *
 *     loop { x = ...; break_if c; BODY }  use(x)
 */
static inline bool mir_is_finished(const mir_registers *r, const mir_life *life, uint32_t next)
{
    const mir_loop *loop = r->loop;
    bool is_redefined = r->position > loop->last_exit &&
                        ((life->next_use > loop->end) & (life->start >= loop->start));
    return (life->end < next) | is_redefined;
}

static inline void mir_pass_use(mir_registers *r, const mir_operand *use)
{
    r->lives[use->value].next_use = use->next_use;
    r->lives[use->value].previous_use = r->position;
}

/* How long a value can stay out of the registers. */
static inline uint64_t mir_distance(const mir_registers *r, mir_value value)
{
    enum { CONSTANT_DISCOUNT = 4 }; /* a constant comes back without ever being stored */
    const mir_life *life = &r->lives[value];
    const mir_loop *loop = r->loop;
    uint64_t use = life->next_use;
    if (use > loop->end) {
        bool next_time_round = life->start < loop->start && life->previous_use >= loop->start;
        use = next_time_round ? loop->end + (life->previous_use - loop->start) : use + MIR_NEVER;
    }
    uint64_t distance = use - UTIL_MIN(use, r->position) + 1;
    return distance * (1 + (CONSTANT_DISCOUNT - 1) * r->values[value].is_constant);
}

/* The register that saves a value most moves, or MIR_NO_REGISTER. */
unsigned gll_mir_hint(const mir_registers *r, mir_value value);
bool gll_mir_is_free(mir_registers *r, mir_value value, unsigned reg);
/* Free registers for a value that are not blocked, or MIR_NO_REGISTER. */
unsigned gll_mir_find_free(mir_registers *r, mir_value value);
/* The same, but makes room if there is none. */
unsigned gll_mir_claim(mir_registers *r, mir_value value);
/* Moves or evicts whatever is in a run of registers. */
void gll_mir_vacate(mir_registers *r, mir_class class_id, unsigned first, unsigned count);
void gll_mir_evict_all(mir_registers *r);

/* operands.c: gives any one instruction, at the current position, its registers. */
void gll_mir_assign_operands(mir_registers *r, mir_instruction *instruction);
/* plain.c: does so for all from there up to `end`, the common ones by a faster way. */
void gll_mir_assign_instructions(mir_registers *r, uint32_t end);

#endif
