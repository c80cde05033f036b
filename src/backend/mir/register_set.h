/* Sets of the registers of one class. */
#ifndef GLL_BACKEND_MIR_REGISTER_SET_H
#define GLL_BACKEND_MIR_REGISTER_SET_H

#include "util/bits.h"

enum { MIR_MAX_REGISTERS = 256, MIR_SET_WORDS = MIR_MAX_REGISTERS / 64, MIR_NO_REGISTER = 0xffff };

typedef struct mir_register_set {
    uint64_t words[MIR_SET_WORDS];
} mir_register_set;

static inline void mir_set_add(mir_register_set *set, unsigned first, unsigned count)
{
    for (unsigned reg = first; reg < first + count; reg++)
        set->words[reg / 64] |= (uint64_t)1 << (reg % 64);
}

static inline bool mir_set_has(const mir_register_set *set, unsigned reg)
{
    return set->words[reg / 64] >> (reg % 64) & 1;
}

/* These three are for the run of registers that holds one value, which never straddles two words.
 */
static inline uint64_t mir_run_bits(unsigned first, unsigned count)
{
    return (((uint64_t)1 << count) - 1) << (first % 64);
}

static inline void mir_set_add_run(mir_register_set *set, unsigned first, unsigned count)
{
    set->words[first / 64] |= mir_run_bits(first, count);
}

static inline void mir_set_remove_run(mir_register_set *set, unsigned first, unsigned count)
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

#endif
