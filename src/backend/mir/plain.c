/* Assigns registers in the common case, which is most of the allocator's time: the uses are where
 * they may be, and the one result has a register to go to. The rest is left to operands.c. */
#include "backend/mir/registers.h"

enum { MOST_USES = 8 };

typedef struct plain_uses {
    unsigned dying_count;
    unsigned dying_bits; /* by use */
    mir_value dying[MOST_USES];
} plain_uses;

/* Giving up half way does no harm, since operands.c then does the same steps again. */
static bool find_uses(mir_registers *r, const mir_instruction *instruction, plain_uses *found)
{
    mir_life *lives = r->lives;
    mir_operand *uses = mir_uses(instruction);
    uint32_t position = r->position;
    unsigned dying_count = 0, dying_bits = 0;
    bool has_memory_use = false;
    for (unsigned i = 0, count = instruction->use_count; i < count; i++) {
        mir_operand use = uses[i];
        if (!use.value)
            continue;
        mir_life *life = &lives[use.value];
        if (use.flags & MIR_FIXED)
            return false;
        mir_pass_use(r, &use);
        if (life->reg == MIR_NO_REGISTER) {
            if (!(use.flags & MIR_MEMORY_OK) || has_memory_use)
                return false;
            has_memory_use = true;
            life->needs_spill_slot = !r->values[use.value].is_constant;
            uses[i].reg = MIR_IN_MEMORY;
            continue;
        }
        uses[i].reg = life->reg + use.part;
        bool dies = mir_is_finished(r, life, position + 1);
        found->dying[dying_count] = use.value;
        dying_count += dies;
        dying_bits |= (unsigned)dies << i;
    }
    found->dying_count = dying_count;
    found->dying_bits = dying_bits;
    return true;
}

static inline void release_uses(mir_registers *r, const plain_uses *found)
{
    for (unsigned i = 0; i < found->dying_count; i++)
        mir_release(r, found->dying[i]);
}

/* Of the tied uses that die here, the one in the register that the result wants, or the first. */
static unsigned take_tied(const mir_registers *r, mir_instruction *instruction, unsigned choices)
{
    mir_operand *definition = instruction->operands;
    const mir_operand *uses = mir_uses(instruction);
    int chosen = util_lowest_bit(choices), last = util_highest_bit(choices);
    if (chosen != last && uses[last].reg == gll_mir_hint(r, definition->value))
        chosen = last;
    definition->tied = (uint8_t)(1u << chosen);
    return uses[chosen].reg;
}

static bool assign_plainly(mir_registers *r, mir_instruction *instruction)
{
    plain_uses found;
    if (instruction->definition_count > 1 || instruction->use_count > MOST_USES ||
        instruction->flags & MIR_CLOBBERS_ALL || !find_uses(r, instruction, &found))
        return false;
    if (instruction->definition_count == 0) {
        release_uses(r, &found);
        return true;
    }

    mir_operand *definition = instruction->operands;
    mir_value value = definition->value;
    mir_life *life = &r->lives[value];
    const mir_value_info *info = &r->values[value];
    if (definition->flags || life->width != 1 || info->alignment != 1)
        return false;
    mir_bank *bank = &r->banks[life->class_id];
    uint64_t usable = r->function->usable[life->class_id].words[0];
    if (definition->tied ? !(definition->tied & found.dying_bits)
                         : !(usable & ~bank->occupied.words[0]))
        return false;

    release_uses(r, &found);
    uint64_t unwanted = usable & ~bank->occupied.words[0] & ~bank->reserved.words[0];
    if (definition->tied)
        definition->reg = (uint16_t)take_tied(r, instruction, definition->tied & found.dying_bits);
    else if (unwanted && !life->affinity && !info->hint && life->defined_in == MIR_NO_REGISTER)
        definition->reg = (uint16_t)util_lowest_bit(unwanted);
    else
        definition->reg = (uint16_t)gll_mir_find_free(r, value);
    mir_define(r, value, definition->reg);
    if (life->end == r->position)
        mir_release(r, value);
    return true;
}

void gll_mir_assign_instructions(mir_registers *r, uint32_t end)
{
    mir_instruction *instructions = r->function->instructions.items;
    for (; r->position < end; r->position++) {
        mir_instruction *instruction = &instructions[r->position];
        unsigned opcode = instruction->opcode;
        if (opcode >= MIR_FIRST_TARGET_OPCODE && assign_plainly(r, instruction))
            continue;
        if (opcode != MIR_JUMP && opcode != MIR_PARAMETERS && opcode != MIR_NOTHING)
            gll_mir_assign_operands(r, instruction);
    }
}
