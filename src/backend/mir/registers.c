/* Chooses registers for one value, and which value is evicted when there are none. */
#include "backend/mir/allocator.h"

uint64_t gll_mir_distance(const mir_allocator *allocator, mir_value value)
{
    enum { CONSTANT_DISCOUNT = 4 }; /* a constant comes back without ever being stored */
    const mir_life *life = &allocator->lives[value];
    const mir_loop *loop = allocator->loop;
    uint64_t use = life->next_use;
    if (use > loop->end) {
        bool next_time_round = life->start < loop->start && life->previous_use >= loop->start;
        use = next_time_round ? loop->end + (life->previous_use - loop->start) : use + MIR_NEVER;
    }
    uint64_t distance = use - UTIL_MIN(use, allocator->position) + 1;
    return allocator->values[value].is_constant ? distance * CONSTANT_DISCOUNT : distance;
}

unsigned gll_mir_hint(const mir_allocator *allocator, mir_value value)
{
    enum { LONGEST_CHAIN = 4 };
    unsigned part = 0;
    for (unsigned step = 0; value && step < LONGEST_CHAIN; step++) {
        const mir_life *life = &allocator->lives[value];
        if (allocator->values[value].hint)
            return allocator->values[value].hint - 1 + part;
        if (life->defined_in != MIR_NO_REGISTER)
            return life->defined_in + part;
        part += life->affinity_part;
        value = life->affinity;
    }
    return MIR_NO_REGISTER;
}

bool gll_mir_is_free(mir_allocator *allocator, mir_value value, unsigned reg)
{
    const mir_value_info *info = &allocator->values[value];
    const mir_bank *bank = mir_bank_of(allocator, value);
    const mir_register_set *usable = &allocator->function->usable[info->class_id];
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
static unsigned lowest_free(mir_allocator *allocator, mir_value value,
                            const mir_register_set *avoided)
{
    const mir_value_info *info = &allocator->values[value];
    const mir_bank *bank = mir_bank_of(allocator, value);
    const mir_register_set *usable = &allocator->function->usable[info->class_id];
    unsigned second_best = MIR_NO_REGISTER;
    for (unsigned w = 0; w < MIR_SET_WORDS; w++) {
        uint64_t available = usable->words[w] & ~bank->occupied.words[w] & ~avoided->words[w];
        uint64_t starts = run_starts(available & ~bank->reserved.words[w], info);
        if (starts && !allocator->packs_tightly)
            return 64 * w + (unsigned)util_lowest_bit(starts);
        starts = run_starts(available, info);
        if (starts && second_best == MIR_NO_REGISTER)
            second_best = 64 * w + (unsigned)util_lowest_bit(starts);
    }
    return second_best;
}

/* The first part of a tuple to be defined picks the registers of the whole. */
static void plan_tuple(mir_allocator *allocator, mir_value whole)
{
    mir_bank *bank = mir_bank_of(allocator, whole);
    unsigned reg = lowest_free(allocator, whole, &bank->blocked);
    if (reg != MIR_NO_REGISTER) {
        allocator->lives[whole].defined_in = (uint16_t)reg;
        mir_set_include(&bank->reserved, reg, allocator->values[whole].width);
    }
}

unsigned gll_mir_find_free(mir_allocator *allocator, mir_value value)
{
    mir_value related = allocator->lives[value].affinity;
    unsigned hint = gll_mir_hint(allocator, value);
    if (hint == MIR_NO_REGISTER && related &&
        allocator->values[related].width > allocator->values[value].width) {
        plan_tuple(allocator, related);
        hint = gll_mir_hint(allocator, value);
    }
    if (hint != MIR_NO_REGISTER && !allocator->packs_tightly &&
        gll_mir_is_free(allocator, value, hint))
        return hint;
    return lowest_free(allocator, value, &mir_bank_of(allocator, value)->blocked);
}

static uint64_t nearest_use_in_run(const mir_allocator *allocator, const mir_bank *bank,
                                   unsigned first, unsigned count)
{
    uint64_t nearest = UINT64_MAX;
    for (unsigned reg = first; reg < first + count; reg++) {
        if (mir_set_has(&bank->occupied, reg)) {
            uint64_t distance = gll_mir_distance(allocator, bank->owners[reg]);
            nearest = UTIL_MIN(nearest, distance);
        }
    }
    return nearest;
}

static unsigned least_needed_run(mir_allocator *allocator, mir_value value)
{
    const mir_value_info *info = &allocator->values[value];
    const mir_bank *bank = mir_bank_of(allocator, value);
    const mir_register_set *usable = &allocator->function->usable[info->class_id];
    unsigned best = MIR_NO_REGISTER;
    uint64_t furthest = 0;
    for (unsigned w = 0; w < MIR_SET_WORDS; w++) {
        uint64_t starts = run_starts(usable->words[w] & ~bank->blocked.words[w], info);
        for (; starts; starts &= starts - 1) {
            unsigned first = 64 * w + (unsigned)util_lowest_bit(starts);
            uint64_t distance = nearest_use_in_run(allocator, bank, first, info->width);
            if (distance > furthest) {
                furthest = distance;
                best = first;
            }
        }
    }
    return best;
}

void gll_mir_vacate(mir_allocator *allocator, mir_class class_id, unsigned first, unsigned count)
{
    mir_bank *bank = &allocator->banks[class_id];
    mir_set_include(&bank->touched, first, count);
    for (unsigned reg = first; reg < first + count; reg++) {
        if (!mir_set_has(&bank->occupied, reg))
            continue;
        mir_value value = bank->owners[reg];
        unsigned refuge = allocator->values[value].is_constant
                              ? MIR_NO_REGISTER
                              : lowest_free(allocator, value, &bank->touched);
        if (refuge != MIR_NO_REGISTER)
            gll_mir_load(allocator, value, refuge);
        mir_release(allocator, value);
        if (refuge != MIR_NO_REGISTER)
            mir_occupy(allocator, value, refuge);
    }
}

unsigned gll_mir_claim(mir_allocator *allocator, mir_value value)
{
    unsigned reg = gll_mir_find_free(allocator, value);
    if (reg != MIR_NO_REGISTER)
        return reg;
    const mir_value_info *info = &allocator->values[value];
    reg = least_needed_run(allocator, value);
    if (reg != MIR_NO_REGISTER)
        gll_mir_vacate(allocator, info->class_id, reg, info->width);
    return reg;
}

void gll_mir_evict_all(mir_allocator *allocator)
{
    for (mir_bank *bank = allocator->banks; bank < allocator->banks + MIR_CLASS_COUNT; bank++) {
        for (unsigned w = 0; w < MIR_SET_WORDS; w++) {
            for (uint64_t left = bank->occupied.words[w]; left; left &= left - 1)
                allocator->lives[bank->owners[64 * w + util_lowest_bit(left)]].reg =
                    MIR_NO_REGISTER;
        }
        bank->occupied = (mir_register_set){{0}};
    }
}

mir_snapshot gll_mir_take_snapshot(mir_allocator *allocator)
{
    uint32_t first = allocator->residents.count;
    util_reserve(allocator->arena, &allocator->residents,
                 first + MIR_CLASS_COUNT * MIR_MAX_REGISTERS);
    mir_resident *end = allocator->residents.items + first;
    for (const mir_bank *bank = allocator->banks; bank < allocator->banks + MIR_CLASS_COUNT;
         bank++) {
        for (unsigned w = 0; w < MIR_SET_WORDS; w++) {
            for (uint64_t left = bank->occupied.words[w]; left; left &= left - 1) {
                unsigned reg = 64 * w + (unsigned)util_lowest_bit(left);
                if (allocator->lives[bank->owners[reg]].reg == reg)
                    *end++ = (mir_resident){bank->owners[reg], (uint16_t)reg};
            }
        }
    }
    allocator->residents.count = (uint32_t)(end - allocator->residents.items);
    return (mir_snapshot){first, allocator->residents.count};
}

void gll_mir_restore(mir_allocator *allocator, mir_snapshot snapshot)
{
    gll_mir_evict_all(allocator);
    for (uint32_t i = snapshot.first; i < snapshot.end; i++)
        mir_occupy(allocator, allocator->residents.items[i].value,
                   allocator->residents.items[i].reg);
}
