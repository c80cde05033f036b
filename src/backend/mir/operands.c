/* Gives the operands of one instruction their registers.
 *
 * First comes all that needs a register before it runs: fixed operands, uses, tied and early
 * definitions. Then the values that die here are released, and the other definitions may take their
 * registers. A tied definition overwrites its use, so a use that lives on is copied first:
 *
 *     c = add a, b        r0 = add r0, r1                 if `a` dies here
 *                         r2 = r0;  r2 = add r2, r1       if `a` and `b` live on
 */
#include "backend/mir/allocator.h"

typedef struct assignment {
    mir_allocator *allocator;
    mir_instruction *instruction;
    mir_operand *tied_definition;
    mir_operand *tied_use;
    bool has_memory_use;
} assignment;

static void block(mir_allocator *allocator, mir_value value, unsigned reg)
{
    mir_bank *bank = mir_bank_of(allocator, value);
    mir_set_include(&bank->blocked, reg, allocator->lives[value].width);
    mir_set_include(&bank->touched, reg, allocator->lives[value].width);
}

static void unblock_all(mir_allocator *allocator, bool untouch)
{
    for (unsigned c = 0; c < MIR_CLASS_COUNT; c++) {
        allocator->banks[c].blocked = (mir_register_set){{0}};
        if (untouch)
            allocator->banks[c].touched = (mir_register_set){{0}};
    }
}

static void vacate_for(mir_allocator *allocator, const mir_operand *operand)
{
    const mir_value_info *info = &allocator->values[operand->value];
    gll_mir_vacate(allocator, info->class_id, operand->reg, info->width);
}

static bool dies_here(const mir_allocator *allocator, mir_value value)
{
    return mir_is_finished(allocator, &allocator->lives[value], allocator->position + 1);
}

static bool is_fixed_beforehand(const mir_instruction *instruction, const mir_operand *operand)
{
    return operand->value && operand->flags & MIR_FIXED &&
           (operand >= mir_uses(instruction) || operand->flags & MIR_EARLY);
}

/* A value that is elsewhere is copied to its fixed register, and also stays where it is. */
static void assign_fixed(mir_allocator *allocator, mir_instruction *instruction)
{
    mir_operand *uses = mir_uses(instruction), *end = uses + instruction->use_count;
    for (const mir_operand *operand = instruction->operands; operand < end; operand++) {
        if (is_fixed_beforehand(instruction, operand))
            block(allocator, operand->value, operand->reg);
    }
    for (const mir_operand *operand = instruction->operands; operand < end; operand++) {
        if (!is_fixed_beforehand(instruction, operand) ||
            allocator->lives[operand->value].reg == operand->reg)
            continue;
        vacate_for(allocator, operand);
        if (operand >= uses)
            gll_mir_load(allocator, operand->value, operand->reg);
    }
}

/* Best is a register that falls free; next, a value that has to be loaded anyway. */
static mir_operand *choose_tied_use(const mir_allocator *allocator,
                                    const mir_instruction *instruction,
                                    const mir_operand *definition)
{
    unsigned hint = gll_mir_hint(allocator, definition->value);
    mir_operand *best = NULL;
    int best_score = -1;
    for (unsigned rest = definition->tied; rest; rest &= rest - 1) {
        mir_operand *use = mir_uses(instruction) + util_lowest_bit(rest);
        unsigned reg = allocator->lives[use->value].reg;
        int score = reg == MIR_NO_REGISTER ? 1 : !dies_here(allocator, use->value) ? 0 : 2;
        score += score == 2 && reg == hint;
        if (score > best_score) {
            best = use;
            best_score = score;
        }
    }
    return best;
}

static bool assign_tied_use(assignment *p)
{
    mir_allocator *allocator = p->allocator;
    mir_value value = p->tied_use->value;
    unsigned reg = allocator->lives[value].reg;
    if (reg == MIR_NO_REGISTER || !dies_here(allocator, value)) {
        unsigned copy = gll_mir_claim(allocator, p->tied_definition->value);
        if (copy != MIR_NO_REGISTER) {
            gll_mir_load(allocator, value, copy);
            reg = copy;
        }
    }
    if (reg == MIR_NO_REGISTER)
        return false;
    block(allocator, value, reg);
    p->tied_use->reg = p->tied_definition->reg = (uint16_t)reg;
    return true;
}

static bool assign_use(assignment *p, mir_operand *use)
{
    mir_allocator *allocator = p->allocator;
    mir_life *life = &allocator->lives[use->value];
    if (use == p->tied_use)
        return assign_tied_use(p);
    if (life->reg == MIR_NO_REGISTER) {
        if (use->flags & MIR_MEMORY_OK && !p->has_memory_use) {
            p->has_memory_use = true;
            life->needs_spill_slot = !allocator->values[use->value].is_constant;
            use->reg = MIR_IN_MEMORY;
            return true;
        }
        unsigned reg = gll_mir_claim(allocator, use->value);
        if (reg == MIR_NO_REGISTER)
            return false;
        gll_mir_load(allocator, use->value, reg);
        mir_occupy(allocator, use->value, reg);
        block(allocator, use->value, reg);
    }
    use->reg = life->reg + use->part;
    return true;
}

static bool assign_definition(mir_allocator *allocator, mir_operand *definition)
{
    definition->reg = (uint16_t)gll_mir_claim(allocator, definition->value);
    if (definition->reg == MIR_NO_REGISTER)
        return false;
    block(allocator, definition->value, definition->reg);
    return true;
}

/* Assigns the uses and the early definitions of one width, or with 0 of any. */
static bool assign_inputs(assignment *p, unsigned width)
{
    mir_operand *uses = mir_uses(p->instruction);
    for (mir_operand *operand = uses + p->instruction->use_count;
         operand-- != p->instruction->operands;) {
        if (!operand->value || operand->flags & MIR_FIXED ||
            (width && p->allocator->values[operand->value].width != width))
            continue;
        if (operand >= uses
                ? !assign_use(p, operand)
                : operand->flags & MIR_EARLY && !assign_definition(p->allocator, operand))
            return false;
    }
    return true;
}

static _Noreturn void fail_too_few_registers(const mir_allocator *allocator)
{
    gll_fail(allocator->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
             "one instruction needs more registers than the register limit allows");
}

/* The operands that are in registers leave no run long enough for the rest: start afresh. */
static void assign_widest_first(assignment *p)
{
    gll_mir_evict_all(p->allocator);
    unblock_all(p->allocator, true);
    assign_fixed(p->allocator, p->instruction);
    p->has_memory_use = false;
    p->allocator->packs_tightly = true;
    for (unsigned width = MIR_MAX_WIDTH; width > 0; width--) {
        if (!assign_inputs(p, width))
            fail_too_few_registers(p->allocator);
    }
    p->allocator->packs_tightly = false;
}

static void hold_uses(mir_allocator *allocator, const mir_instruction *instruction)
{
    const mir_operand *uses = mir_uses(instruction);
    for (const mir_operand *use = uses; use < uses + instruction->use_count; use++) {
        if (!use->value)
            continue;
        mir_pass_use(allocator, use);
        if (allocator->lives[use->value].reg != MIR_NO_REGISTER && !(use->flags & MIR_FIXED))
            block(allocator, use->value, allocator->lives[use->value].reg);
    }
}

static void release_dying(mir_allocator *allocator, const mir_operand *operands, unsigned count)
{
    for (const mir_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->value && dies_here(allocator, operand->value))
            mir_release(allocator, operand->value);
    }
}

static void assign_outputs(assignment *p)
{
    mir_allocator *allocator = p->allocator;
    mir_operand *first = p->instruction->operands, *end = mir_uses(p->instruction);
    unblock_all(allocator, false);
    for (mir_operand *definition = first; definition < end; definition++) {
        if (definition->value && (definition->flags || definition->tied))
            block(allocator, definition->value, definition->reg);
    }
    for (mir_operand *definition = first; definition < end; definition++) {
        if (!definition->value)
            continue;
        if (definition->flags || definition->tied)
            vacate_for(allocator, definition);
        else if (!assign_definition(allocator, definition))
            fail_too_few_registers(allocator);
        mir_define(allocator, definition->value, definition->reg);
    }
}

static void assign_ordinary(mir_allocator *allocator, mir_instruction *instruction)
{
    assignment p = {.allocator = allocator, .instruction = instruction};
    mir_operand *uses = mir_uses(instruction);
    unsigned flags = 0;
    for (mir_operand *operand = instruction->operands; operand < uses + instruction->use_count;
         operand++) {
        flags |= operand->flags;
        if (operand < uses && operand->tied)
            p.tied_definition = operand;
    }

    if (flags & MIR_FIXED)
        assign_fixed(allocator, instruction);
    hold_uses(allocator, instruction);
    if (p.tied_definition) {
        p.tied_use = choose_tied_use(allocator, instruction, p.tied_definition);
        p.tied_definition->tied = (uint8_t)(1u << (p.tied_use - uses));
    }
    if (!assign_inputs(&p, 0))
        assign_widest_first(&p);

    release_dying(allocator, uses, instruction->use_count);
    if (instruction->flags & MIR_CLOBBERS_ALL)
        gll_mir_evict_all(allocator);
    assign_outputs(&p);
}

/* Takes `reg` if it is free, so that a part need not move. */
static void define_near(mir_allocator *allocator, mir_operand *definition, unsigned reg)
{
    definition->reg = (uint16_t)reg;
    if (gll_mir_is_free(allocator, definition->value, reg))
        block(allocator, definition->value, reg);
    else if (!assign_definition(allocator, definition))
        fail_too_few_registers(allocator);
    mir_define(allocator, definition->value, definition->reg);
}

static void assign_collect(mir_allocator *allocator, mir_instruction *collect)
{
    mir_operand *whole = collect->operands, *parts = mir_uses(collect);
    unsigned offset = 0, without_moves = MIR_NO_REGISTER;
    hold_uses(allocator, collect);
    for (mir_operand *part = parts; part < parts + collect->use_count; part++) {
        unsigned width = part->value ? allocator->values[part->value].width : 1;
        if (part->value) {
            part->reg = allocator->lives[part->value].reg;
            if (without_moves == MIR_NO_REGISTER && part->reg != MIR_NO_REGISTER &&
                dies_here(allocator, part->value) && part->reg >= offset)
                without_moves = part->reg - offset;
            util_push(allocator->arena, &allocator->transfers,
                      (mir_transfer){part->value, .from = part->reg, .to = offset, .width = width});
        }
        offset += width;
    }
    release_dying(allocator, parts, collect->use_count);
    unblock_all(allocator, false);
    define_near(allocator, whole, without_moves);
    util_for_each (transfer, &allocator->transfers)
        transfer->to += whole->reg;
    gll_mir_copy_in_parallel(allocator);
}

/* A tuple that a part of another will join is best built around that part. */
static void plan_around(mir_allocator *allocator, mir_value part)
{
    const mir_life *life = &allocator->lives[part];
    mir_life *whole = &allocator->lives[life->affinity];
    if (whole->width <= life->width || whole->defined_in != MIR_NO_REGISTER ||
        life->reg < life->affinity_part)
        return;
    unsigned first = life->reg - life->affinity_part;
    if (first % allocator->values[life->affinity].alignment == 0 &&
        first % 64 + whole->width <= 64) {
        whole->defined_in = (uint16_t)first;
        mir_set_include(&mir_bank_of(allocator, part)->reserved, first, whole->width);
    }
}

static void assign_split(mir_allocator *allocator, mir_instruction *split)
{
    mir_operand *whole = mir_uses(split);
    hold_uses(allocator, split);
    whole->reg = allocator->lives[whole->value].reg;
    release_dying(allocator, whole, 1);
    unblock_all(allocator, false);

    unsigned offset = 0;
    for (mir_operand *part = split->operands; part < whole; part++) {
        unsigned width = allocator->values[part->value].width;
        unsigned from = whole->reg == MIR_IN_MEMORY ? MIR_IN_MEMORY : whole->reg + offset;
        part->reg = MIR_NO_REGISTER;
        if (!dies_here(allocator, part->value)) {
            define_near(allocator, part, from);
            plan_around(allocator, part->value);
            util_push(allocator->arena, &allocator->transfers,
                      (mir_transfer){whole->value, MIR_NO_VALUE, from, part->reg, offset, width});
        }
        offset += width;
    }
    gll_mir_copy_in_parallel(allocator);
}

void gll_mir_assign_operands(mir_allocator *allocator, mir_instruction *instruction)
{
    if (instruction->opcode == MIR_COLLECT)
        assign_collect(allocator, instruction);
    else if (instruction->opcode == MIR_SPLIT)
        assign_split(allocator, instruction);
    else
        assign_ordinary(allocator, instruction);
    release_dying(allocator, instruction->operands, instruction->definition_count);
    unblock_all(allocator, true);
}
