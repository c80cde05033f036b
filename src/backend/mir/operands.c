/* Gives the operands of one instruction their registers.
 *
 * First comes all that needs a register before it runs: fixed operands, uses, tied and early
 * definitions. Then the values that die here are released, and the other definitions may take their
 * registers. A tied definition overwrites its use, so a use that lives on is copied first:
 *
 *     c = add a, b        r0 = add r0, r1                 if `a` dies here
 *                         r2 = r0;  r2 = add r2, r1       if `a` and `b` live on
 */
#include "backend/mir/registers.h"

typedef struct assignment {
    mir_registers *r;
    mir_instruction *instruction;
    mir_operand *tied_definition;
    mir_operand *tied_use;
    bool has_memory_use;
} assignment;

static void block(mir_registers *r, mir_value value, unsigned reg)
{
    mir_bank *bank = mir_bank_of(r, value);
    mir_set_add_run(&bank->blocked, reg, r->lives[value].width);
    mir_set_add_run(&bank->touched, reg, r->lives[value].width);
}

static void unblock_all(mir_registers *r, bool untouch)
{
    for (unsigned c = 0; c < MIR_CLASS_COUNT; c++) {
        r->banks[c].blocked = (mir_register_set){{0}};
        if (untouch)
            r->banks[c].touched = (mir_register_set){{0}};
    }
}

static void vacate_for(mir_registers *r, const mir_operand *operand)
{
    const mir_value_info *info = &r->values[operand->value];
    gll_mir_vacate(r, info->class_id, operand->reg, info->width);
}

static bool dies_here(const mir_registers *r, mir_value value)
{
    return mir_is_finished(r, &r->lives[value], r->position + 1);
}

static bool is_fixed_beforehand(const mir_instruction *instruction, const mir_operand *operand)
{
    return operand->value && operand->flags & MIR_FIXED &&
           (operand >= mir_uses(instruction) || operand->flags & MIR_EARLY);
}

/* A value that is elsewhere is copied to its fixed register, and also stays where it is. */
static void assign_fixed(mir_registers *r, mir_instruction *instruction)
{
    mir_operand *uses = mir_uses(instruction), *end = uses + instruction->use_count;
    for (const mir_operand *operand = instruction->operands; operand < end; operand++) {
        if (is_fixed_beforehand(instruction, operand))
            block(r, operand->value, operand->reg);
    }
    for (const mir_operand *operand = instruction->operands; operand < end; operand++) {
        if (!is_fixed_beforehand(instruction, operand) ||
            r->lives[operand->value].reg == operand->reg)
            continue;
        vacate_for(r, operand);
        if (operand >= uses)
            gll_mir_load(&r->moves, r->position, operand->value, operand->reg);
    }
}

/* Best is a register that falls free; next, a value that has to be loaded anyway. */
static mir_operand *choose_tied_use(const mir_registers *r, const mir_instruction *instruction,
                                    const mir_operand *definition)
{
    unsigned hint = gll_mir_hint(r, definition->value);
    mir_operand *best = NULL;
    int best_score = -1;
    for (unsigned rest = definition->tied; rest; rest &= rest - 1) {
        mir_operand *use = mir_uses(instruction) + util_lowest_bit(rest);
        unsigned reg = r->lives[use->value].reg;
        int score = reg == MIR_NO_REGISTER ? 1 : !dies_here(r, use->value) ? 0 : 2;
        score += score == 2 && reg == hint;
        if (score > best_score) {
            best = use;
            best_score = score;
        }
    }
    return best;
}

static bool assign_tied_use(assignment *a)
{
    mir_registers *r = a->r;
    mir_value value = a->tied_use->value;
    unsigned reg = r->lives[value].reg;
    if (reg == MIR_NO_REGISTER || !dies_here(r, value)) {
        unsigned copy = gll_mir_claim(r, a->tied_definition->value);
        if (copy != MIR_NO_REGISTER) {
            gll_mir_load(&r->moves, r->position, value, copy);
            reg = copy;
        }
    }
    if (reg == MIR_NO_REGISTER)
        return false;
    block(r, value, reg);
    a->tied_use->reg = a->tied_definition->reg = (uint16_t)reg;
    return true;
}

static bool assign_use(assignment *a, mir_operand *use)
{
    mir_registers *r = a->r;
    mir_life *life = &r->lives[use->value];
    if (use == a->tied_use)
        return assign_tied_use(a);
    if (life->reg == MIR_NO_REGISTER) {
        if (use->flags & MIR_MEMORY_OK && !a->has_memory_use) {
            a->has_memory_use = true;
            life->needs_spill_slot = !r->values[use->value].is_constant;
            use->reg = MIR_IN_MEMORY;
            return true;
        }
        unsigned reg = gll_mir_claim(r, use->value);
        if (reg == MIR_NO_REGISTER)
            return false;
        gll_mir_load(&r->moves, r->position, use->value, reg);
        mir_occupy(r, use->value, reg);
        block(r, use->value, reg);
    }
    use->reg = life->reg + use->part;
    return true;
}

static bool assign_definition(mir_registers *r, mir_operand *definition)
{
    definition->reg = (uint16_t)gll_mir_claim(r, definition->value);
    if (definition->reg == MIR_NO_REGISTER)
        return false;
    block(r, definition->value, definition->reg);
    return true;
}

/* Assigns the uses and the early definitions of one width, or with 0 of any. */
static bool assign_inputs(assignment *a, unsigned width)
{
    mir_operand *uses = mir_uses(a->instruction);
    for (mir_operand *operand = uses + a->instruction->use_count;
         operand-- != a->instruction->operands;) {
        if (!operand->value || operand->flags & MIR_FIXED ||
            (width && a->r->values[operand->value].width != width))
            continue;
        if (operand >= uses ? !assign_use(a, operand)
                            : operand->flags & MIR_EARLY && !assign_definition(a->r, operand))
            return false;
    }
    return true;
}

static _Noreturn void fail_too_few_registers(const mir_registers *r)
{
    gll_fail(r->function->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
             "one instruction needs more registers than the register limit allows");
}

/* The operands that are in registers leave no run long enough for the rest: start afresh. */
static void assign_widest_first(assignment *a)
{
    gll_mir_evict_all(a->r);
    unblock_all(a->r, true);
    assign_fixed(a->r, a->instruction);
    a->has_memory_use = false;
    a->r->packs_tightly = true;
    for (unsigned width = MIR_MAX_WIDTH; width > 0; width--) {
        if (!assign_inputs(a, width))
            fail_too_few_registers(a->r);
    }
    a->r->packs_tightly = false;
}

static void hold_uses(mir_registers *r, const mir_instruction *instruction)
{
    const mir_operand *uses = mir_uses(instruction);
    for (const mir_operand *use = uses; use < uses + instruction->use_count; use++) {
        if (!use->value)
            continue;
        mir_pass_use(r, use);
        if (r->lives[use->value].reg != MIR_NO_REGISTER && !(use->flags & MIR_FIXED))
            block(r, use->value, r->lives[use->value].reg);
    }
}

static void release_dying(mir_registers *r, const mir_operand *operands, unsigned count)
{
    for (const mir_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->value && dies_here(r, operand->value))
            mir_release(r, operand->value);
    }
}

static void assign_outputs(assignment *a)
{
    mir_registers *r = a->r;
    mir_operand *first = a->instruction->operands, *end = mir_uses(a->instruction);
    unblock_all(r, false);
    for (mir_operand *definition = first; definition < end; definition++) {
        if (definition->value && (definition->flags || definition->tied))
            block(r, definition->value, definition->reg);
    }
    for (mir_operand *definition = first; definition < end; definition++) {
        if (!definition->value)
            continue;
        if (definition->flags || definition->tied)
            vacate_for(r, definition);
        else if (!assign_definition(r, definition))
            fail_too_few_registers(r);
        mir_define(r, definition->value, definition->reg);
    }
}

static void assign_ordinary(mir_registers *r, mir_instruction *instruction)
{
    assignment a = {.r = r, .instruction = instruction};
    mir_operand *uses = mir_uses(instruction);
    unsigned flags = 0;
    for (mir_operand *operand = instruction->operands; operand < uses + instruction->use_count;
         operand++) {
        flags |= operand->flags;
        if (operand < uses && operand->tied)
            a.tied_definition = operand;
    }

    if (flags & MIR_FIXED)
        assign_fixed(r, instruction);
    hold_uses(r, instruction);
    if (a.tied_definition) {
        a.tied_use = choose_tied_use(r, instruction, a.tied_definition);
        a.tied_definition->tied = (uint8_t)(1u << (a.tied_use - uses));
    }
    if (!assign_inputs(&a, 0))
        assign_widest_first(&a);

    release_dying(r, uses, instruction->use_count);
    if (instruction->flags & MIR_CLOBBERS_ALL)
        gll_mir_evict_all(r);
    assign_outputs(&a);
}

/* Takes `reg` if it is free, so that a part need not move. */
static void define_near(mir_registers *r, mir_operand *definition, unsigned reg)
{
    definition->reg = (uint16_t)reg;
    if (gll_mir_is_free(r, definition->value, reg))
        block(r, definition->value, reg);
    else if (!assign_definition(r, definition))
        fail_too_few_registers(r);
    mir_define(r, definition->value, definition->reg);
}

static void assign_collect(mir_registers *r, mir_instruction *collect)
{
    mir_operand *whole = collect->operands, *parts = mir_uses(collect);
    unsigned offset = 0, without_moves = MIR_NO_REGISTER;
    hold_uses(r, collect);
    for (mir_operand *part = parts; part < parts + collect->use_count; part++) {
        unsigned width = part->value ? r->values[part->value].width : 1;
        if (part->value) {
            part->reg = r->lives[part->value].reg;
            if (without_moves == MIR_NO_REGISTER && part->reg != MIR_NO_REGISTER &&
                dies_here(r, part->value) && part->reg >= offset)
                without_moves = part->reg - offset;
            mir_add_transfer(&r->moves, (mir_transfer){part->value, .from = part->reg, .to = offset,
                                                       .width = width});
        }
        offset += width;
    }
    release_dying(r, parts, collect->use_count);
    unblock_all(r, false);
    define_near(r, whole, without_moves);
    util_for_each (transfer, &r->moves.transfers[r->lives[whole->value].class_id])
        transfer->to += whole->reg;
    gll_mir_copy_in_parallel(&r->moves, r->position);
}

/* A tuple that a part of another will join is best built around that part. */
static void plan_around(mir_registers *r, mir_value part)
{
    const mir_life *life = &r->lives[part];
    mir_life *whole = &r->lives[life->affinity];
    if (whole->width <= life->width || whole->defined_in != MIR_NO_REGISTER ||
        life->reg < life->affinity_part)
        return;
    unsigned first = life->reg - life->affinity_part;
    if (first % r->values[life->affinity].alignment == 0 && first % 64 + whole->width <= 64) {
        whole->defined_in = (uint16_t)first;
        mir_set_add_run(&mir_bank_of(r, part)->reserved, first, whole->width);
    }
}

static void assign_split(mir_registers *r, mir_instruction *split)
{
    mir_operand *whole = mir_uses(split);
    hold_uses(r, split);
    whole->reg = r->lives[whole->value].reg;
    release_dying(r, whole, 1);
    unblock_all(r, false);

    unsigned offset = 0;
    for (mir_operand *part = split->operands; part < whole; part++) {
        unsigned width = r->values[part->value].width;
        unsigned from = whole->reg == MIR_IN_MEMORY ? MIR_IN_MEMORY : whole->reg + offset;
        part->reg = MIR_NO_REGISTER;
        if (!dies_here(r, part->value)) {
            define_near(r, part, from);
            plan_around(r, part->value);
            mir_add_transfer(&r->moves, (mir_transfer){whole->value, MIR_NO_VALUE, from, part->reg,
                                                       offset, width, false});
        }
        offset += width;
    }
    gll_mir_copy_in_parallel(&r->moves, r->position);
}

void gll_mir_assign_operands(mir_registers *r, mir_instruction *instruction)
{
    if (instruction->opcode == MIR_COLLECT)
        assign_collect(r, instruction);
    else if (instruction->opcode == MIR_SPLIT)
        assign_split(r, instruction);
    else
        assign_ordinary(r, instruction);
    release_dying(r, instruction->operands, instruction->definition_count);
    unblock_all(r, true);
}
