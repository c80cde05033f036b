/* Builds the blocks of machine IR, and the instructions that every target shares. */
#include "backend/mir/mir.h"

mir_label gll_mir_new_block(mir_function *function)
{
    util_push(function->arena, &function->blocks, (mir_block){0});
    return function->blocks.count - 1;
}

static void set_values(mir_operand *operands, const mir_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        operands[i].value = values[i];
}

void gll_mir_start_block(mir_function *function, mir_label block, const mir_value *parameters,
                         uint32_t count)
{
    if (count > UINT16_MAX)
        gll_fail(function->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "a loop or an if changes %u values; the limit is %u", count, UINT16_MAX);
    util_push(function->arena, &function->order, block);
    function->blocks.items[block].first = function->instructions.count;
    if (count)
        set_values(mir_emit(function, MIR_PARAMETERS, count, 0)->operands, parameters, count);
}

static void end_block(mir_function *function, unsigned count, mir_label first, mir_label second)
{
    mir_block *block = &function->blocks.items[util_last(&function->order)];
    block->end = function->instructions.count;
    block->successor_count = (uint8_t)count;
    block->successors[0] = first;
    block->successors[1] = second;
}

void gll_mir_jump(mir_function *function, mir_label to, const mir_value *arguments, uint32_t count)
{
    set_values(mir_emit(function, MIR_JUMP, 0, count)->operands, arguments, count);
    end_block(function, 1, to, 0);
}

void gll_mir_branch(mir_function *function, mir_label taken, mir_label not_taken)
{
    end_block(function, 2, taken, not_taken);
}

void gll_mir_exit(mir_function *function)
{
    end_block(function, 0, 0, 0);
}

void gll_mir_collect(mir_function *function, mir_value whole, const mir_value *parts,
                     unsigned count)
{
    mir_instruction *collect = mir_emit(function, MIR_COLLECT, 1, count);
    collect->flags = MIR_PURE;
    collect->operands[0].value = whole;
    set_values(mir_uses(collect), parts, count);
}

void gll_mir_split(mir_function *function, const mir_value *parts, unsigned count, mir_value whole)
{
    mir_instruction *split = mir_emit(function, MIR_SPLIT, count, 1);
    split->flags = MIR_PURE;
    set_values(split->operands, parts, count);
    mir_uses(split)->value = whole;
}

static bool is_empty(const mir_function *function, const mir_block *block)
{
    for (uint32_t i = block->first; i < block->end; i++) {
        const mir_instruction *instruction = &function->instructions.items[i];
        if (instruction->opcode >= MIR_FIRST_TARGET_OPCODE || instruction->move_count)
            return false;
    }
    return true;
}

mir_label gll_mir_destination(const mir_function *function, mir_label block)
{
    /* The entry must stay first, and the bound ends the walk round a loop with no code. */
    enum { LONGEST_WALK = 16 };
    mir_label reached = block;
    for (unsigned steps = 0; steps < LONGEST_WALK; steps++) {
        const mir_block *at = &function->blocks.items[reached];
        if (at->first == 0 || !is_empty(function, at))
            return reached;
        reached = at->successors[0];
    }
    return block;
}
