/* Chooses registers for one value, and which value is evicted when there are none. */
#include "backend/mir/registers.h"

unsigned gll_mir_hint(const mir_registers *r, mir_value value)
{
    enum { LONGEST_CHAIN = 4 };
    unsigned part = 0;
    for (unsigned step = 0; value && step < LONGEST_CHAIN; step++) {
        const mir_life *life = &r->lives[value];
        if (r->values[value].hint)
            return r->values[value].hint - 1 + part;
        if (life->defined_in != MIR_NO_REGISTER)
            return life->defined_in + part;
        part += life->affinity_part;
        value = life->affinity;
    }
    return MIR_NO_REGISTER;
}

bool gll_mir_is_free(mir_registers *r, mir_value value, unsigned reg)
{
    const mir_value_info *info = &r->values[value];
    const mir_bank *bank = mir_bank_of(r, value);
    const mir_register_set *usable = &r->function->usable[info->class_id];
    if (reg >= MIR_MAX_REGISTERS || reg % 64 + info->width > 64 || reg & (info->alignment - 1u))
        return false;
    uint64_t taken = bank->occupied.words[reg / 64] | bank->blocked.words[reg / 64];
    if (info->hint != reg + 1)
        taken |= ~usable->words[reg / 64];
    return !(taken & mir_run_bits(reg, info->width));
}

/* Of 64 registers, those at which the value could start. */
static uint64_t run_starts(uint64_t available, const mir_value_info *info)
{
    if (info->width == 1 && info->alignment == 1)
        return available;
    uint64_t starts = available & (UINT64_MAX / util_low_mask(info->alignment));
    for (unsigned i = 1; i < info->width; i++)
        starts &= available >> i;
    return starts;
}

/* The lowest free run outside `avoided`, and outside the reservations if there is one. */
static unsigned lowest_free(mir_registers *r, mir_value value, const mir_register_set *avoided)
{
    const mir_value_info *info = &r->values[value];
    const mir_bank *bank = mir_bank_of(r, value);
    const mir_register_set *usable = &r->function->usable[info->class_id];
    unsigned second_best = MIR_NO_REGISTER;
    for (unsigned w = 0; w < bank->word_count; w++) {
        uint64_t available = usable->words[w] & ~bank->occupied.words[w] & ~avoided->words[w];
        uint64_t starts = run_starts(available & ~bank->reserved.words[w], info);
        if (starts && !r->packs_tightly)
            return 64 * w + (unsigned)util_lowest_bit(starts);
        starts = run_starts(available, info);
        if (starts && second_best == MIR_NO_REGISTER)
            second_best = 64 * w + (unsigned)util_lowest_bit(starts);
    }
    return second_best;
}

/* The first part of a tuple to be defined picks the registers of the whole. */
static void plan_tuple(mir_registers *r, mir_value whole)
{
    mir_bank *bank = mir_bank_of(r, whole);
    unsigned reg = lowest_free(r, whole, &bank->blocked);
    if (reg != MIR_NO_REGISTER) {
        r->lives[whole].defined_in = (uint16_t)reg;
        mir_set_add_run(&bank->reserved, reg, r->values[whole].width);
    }
}

unsigned gll_mir_find_free(mir_registers *r, mir_value value)
{
    mir_value related = r->lives[value].affinity;
    unsigned hint = gll_mir_hint(r, value);
    if (hint == MIR_NO_REGISTER && related && r->values[related].width > r->values[value].width) {
        plan_tuple(r, related);
        hint = gll_mir_hint(r, value);
    }
    if (hint != MIR_NO_REGISTER && !r->packs_tightly && gll_mir_is_free(r, value, hint))
        return hint;
    return lowest_free(r, value, &mir_bank_of(r, value)->blocked);
}

static uint64_t nearest_use_in_run(const mir_registers *r, const mir_bank *bank, unsigned first,
                                   unsigned count)
{
    uint64_t nearest = UINT64_MAX;
    for (unsigned reg = first; reg < first + count; reg++) {
        if (mir_set_has(&bank->occupied, reg)) {
            uint64_t distance = mir_distance(r, bank->owners[reg]);
            nearest = UTIL_MIN(nearest, distance);
        }
    }
    return nearest;
}

static unsigned least_needed_run(mir_registers *r, mir_value value)
{
    const mir_value_info *info = &r->values[value];
    const mir_bank *bank = mir_bank_of(r, value);
    const mir_register_set *usable = &r->function->usable[info->class_id];
    unsigned best = MIR_NO_REGISTER;
    uint64_t furthest = 0;
    for (unsigned w = 0; w < bank->word_count; w++) {
        uint64_t starts = run_starts(usable->words[w] & ~bank->blocked.words[w], info);
        for (; starts; starts &= starts - 1) {
            unsigned first = 64 * w + (unsigned)util_lowest_bit(starts);
            uint64_t distance = nearest_use_in_run(r, bank, first, info->width);
            best = distance > furthest ? first : best;
            furthest = UTIL_MAX(furthest, distance);
        }
    }
    return best;
}

void gll_mir_vacate(mir_registers *r, mir_class class_id, unsigned first, unsigned count)
{
    mir_bank *bank = &r->banks[class_id];
    mir_set_add_run(&bank->touched, first, count);
    for (unsigned reg = first; reg < first + count; reg++) {
        if (!mir_set_has(&bank->occupied, reg))
            continue;
        mir_value value = bank->owners[reg];
        unsigned refuge =
            r->values[value].is_constant ? MIR_NO_REGISTER : lowest_free(r, value, &bank->touched);
        if (refuge != MIR_NO_REGISTER)
            gll_mir_load(&r->moves, r->position, value, refuge);
        mir_release(r, value);
        if (refuge != MIR_NO_REGISTER)
            mir_occupy(r, value, refuge);
    }
}

unsigned gll_mir_claim(mir_registers *r, mir_value value)
{
    unsigned reg = gll_mir_find_free(r, value);
    if (reg != MIR_NO_REGISTER)
        return reg;
    const mir_value_info *info = &r->values[value];
    reg = least_needed_run(r, value);
    if (reg != MIR_NO_REGISTER)
        gll_mir_vacate(r, info->class_id, reg, info->width);
    return reg;
}

void gll_mir_evict_all(mir_registers *r)
{
    for (mir_bank *bank = r->banks; bank < r->banks + MIR_CLASS_COUNT; bank++) {
        for (unsigned w = 0; w < MIR_SET_WORDS; w++) {
            for (uint64_t left = bank->occupied.words[w]; left; left &= left - 1)
                r->lives[bank->owners[64 * w + util_lowest_bit(left)]].reg = MIR_NO_REGISTER;
        }
        bank->occupied = (mir_register_set){{0}};
    }
}
