/* Checks an allocation by running it on symbols, in the manner of regalloc2's checker.
 *
 * Each register and spill slot holds one part of one value, or nothing known. Where paths meet,
 * only what they agree on is kept, until nothing changes. It shares no code with the allocator.
 */
#include "backend/mir/mir.h"

typedef struct symbol {
    mir_value value;
    uint32_t part;
} symbol;

typedef struct checker {
    const mir_function *function;
    util_arena *arena;
    size_t starts[MIR_CLASS_COUNT]; /* in a state: of a class's registers, then its spill slots */
    size_t size;
    symbol *state;
    symbol **entries; /* by label; null until reached */
    uint32_t position;
    bool changed;
} checker;

static void require(const checker *c, bool holds, mir_value value, const char *fault)
{
    if (!holds)
        gll_fail(c->arena->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
                 "register allocation: at instruction %u, value %u %s", c->position, value, fault);
}

static const mir_value_info *info_of(const checker *c, const mir_operand *operand)
{
    return &c->function->values.items[operand->value];
}

static symbol *registers_at(const checker *c, mir_class class_id, uint32_t reg, unsigned width)
{
    require(c, reg + width <= MIR_MAX_REGISTERS, MIR_NO_VALUE, "has no register");
    return c->state + c->starts[class_id] + reg;
}

static symbol *spill_slots_at(const checker *c, mir_class class_id, uint32_t spill_slot,
                              unsigned width)
{
    require(c, spill_slot + width <= c->function->spill_slot_count[class_id], MIR_NO_VALUE,
            "has no spill slot");
    return c->state + c->starts[class_id] + MIR_MAX_REGISTERS + spill_slot;
}

static symbol *location_of(const checker *c, const mir_value_info *info, unsigned reg)
{
    return reg == MIR_IN_MEMORY ? spill_slots_at(c, info->class_id, info->spill_slot, info->width)
                                : registers_at(c, info->class_id, reg, info->width);
}

static void name(symbol *location, mir_value value, unsigned first_part, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        location[i] = (symbol){value, first_part + i};
}

static void expect(const checker *c, const symbol *location, mir_value value, unsigned first_part,
                   unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        require(c, location[i].value == value && location[i].part == first_part + i, value,
                "is not where it is read");
}

static bool overlap(unsigned a, unsigned a_width, unsigned b, unsigned b_width)
{
    return a < b + b_width && b < a + a_width;
}

static void run_move(checker *c, const mir_move *move)
{
    symbol *to = (move->kind == MIR_MOVE_SPILL ? spill_slots_at : registers_at)(
        c, move->class_id, move->to, move->width);
    if (move->kind == MIR_MOVE_CONSTANT) {
        require(c, c->function->values.items[move->value].is_constant, move->value,
                "is no constant");
        name(to, move->value, move->from, move->width);
        return;
    }
    symbol *from = (move->kind == MIR_MOVE_RELOAD ? spill_slots_at : registers_at)(
        c, move->class_id, move->from, move->width);
    require(c, to + move->width <= from || from + move->width <= to, move->value,
            "is moved onto itself");
    symbol old = *to;
    memcpy(to, from, move->width * sizeof *to);
    if (move->kind == MIR_MOVE_SWAP)
        *from = old;
}

static void check_register(const checker *c, const mir_operand *operand, unsigned reg)
{
    const mir_value_info *info = info_of(c, operand);
    require(c, operand->flags & MIR_FIXED || reg % info->alignment == 0, operand->value,
            "is misaligned");
    for (unsigned i = reg; i < reg + info->width; i++)
        require(c, i < MIR_MAX_REGISTERS && mir_set_has(&c->function->used[info->class_id], i),
                operand->value, "is in a register that is not counted as used");
}

static void check_uses(const checker *c, const mir_instruction *instruction)
{
    unsigned in_memory = 0;
    const mir_operand *uses = mir_uses(instruction);
    for (const mir_operand *use = uses; use < uses + instruction->use_count; use++) {
        if (!use->value)
            continue;
        const mir_value_info *info = info_of(c, use);
        unsigned reg = use->reg;
        if (reg == MIR_IN_MEMORY)
            require(c, use->flags & MIR_MEMORY_OK && ++in_memory == 1, use->value, "is in memory");
        else
            check_register(c, use, reg -= use->part);
        if (reg != MIR_IN_MEMORY || !info->is_constant)
            expect(c, location_of(c, info, reg), use->value, 0, info->width);
    }
}

static void check_definition(const checker *c, const mir_instruction *instruction,
                             const mir_operand *definition)
{
    const mir_operand *uses = mir_uses(instruction);
    const mir_value_info *info = info_of(c, definition);
    check_register(c, definition, definition->reg);
    if (definition->tied)
        require(c, uses[util_lowest_bit(definition->tied)].reg == definition->reg,
                definition->value, "is not in its tied register");
    const mir_operand *end = definition->flags & MIR_EARLY ? uses + instruction->use_count : uses;
    for (const mir_operand *other = definition + 1; other < end; other++) {
        if (!other->value || info_of(c, other)->class_id != info->class_id)
            continue;
        unsigned reg = other->reg - (other >= uses ? other->part : 0);
        require(c, !overlap(definition->reg, info->width, reg, info_of(c, other)->width),
                definition->value, "overlaps another operand");
    }
}

static void define_all(checker *c, const mir_instruction *instruction)
{
    for (const mir_operand *definition = instruction->operands; definition < mir_uses(instruction);
         definition++) {
        if (!definition->value ||
            (definition->reg == MIR_IN_MEMORY && instruction->opcode == MIR_SPLIT))
            continue;
        const mir_value_info *info = info_of(c, definition);
        check_definition(c, instruction, definition);
        name(location_of(c, info, definition->reg), definition->value, 0, info->width);
    }
}

/* The moves have done the work, so the parts are expected in the definitions' registers. */
static void check_tuple(const checker *c, const mir_instruction *instruction)
{
    bool collects = instruction->opcode == MIR_COLLECT;
    const mir_operand *whole = collects ? instruction->operands : mir_uses(instruction);
    const mir_operand *parts = collects ? mir_uses(instruction) : instruction->operands;
    unsigned count = collects ? instruction->use_count : instruction->definition_count, offset = 0;
    for (const mir_operand *part = parts; part < parts + count; part++) {
        unsigned width = part->value ? info_of(c, part)->width : 1;
        if (collects && part->value)
            expect(c, location_of(c, info_of(c, whole), whole->reg) + offset, part->value, 0,
                   width);
        else if (!collects && part->reg != MIR_IN_MEMORY)
            expect(c, location_of(c, info_of(c, part), part->reg), whole->value, offset, width);
        offset += width;
    }
    require(c, offset == info_of(c, whole)->width, whole->value, "is not as wide as its parts");
}

static void pass_arguments(checker *c, const mir_instruction *jump, mir_label to)
{
    const mir_instruction *first =
        &c->function->instructions.items[c->function->blocks.items[to].first];
    unsigned count = first->opcode == MIR_PARAMETERS ? first->definition_count : 0;
    require(c, count == jump->use_count, MIR_NO_VALUE, "is missing from a jump");
    for (unsigned i = 0; i < count; i++) {
        const mir_operand *parameter = &first->operands[i];
        if (!parameter->value)
            continue; /* nothing uses it */
        const mir_value_info *info = info_of(c, parameter);
        symbol *location = location_of(c, info, parameter->reg);
        if (jump->operands[i].value)
            expect(c, location, jump->operands[i].value, 0, info->width);
        name(location, parameter->value, 0, info->width);
    }
}

static void run_instruction(checker *c, const mir_block *block, const mir_instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->move_count; i++)
        run_move(c, &c->function->moves[instruction->first_move + i]);
    switch (instruction->opcode) {
    case MIR_PARAMETERS: return;
    case MIR_JUMP: pass_arguments(c, instruction, block->successors[0]); return;
    case MIR_COLLECT:
    case MIR_SPLIT: check_tuple(c, instruction); break;
    default: check_uses(c, instruction);
    }
    for (unsigned i = 0; instruction->flags & MIR_CLOBBERS_ALL && i < MIR_CLASS_COUNT; i++)
        name(registers_at(c, i, 0, 0), MIR_NO_VALUE, 0, MIR_MAX_REGISTERS);
    define_all(c, instruction);
}

static void flow_into(checker *c, mir_label label)
{
    symbol *entry = c->entries[label];
    if (!entry) {
        c->entries[label] = util_duplicate(c->arena, c->state, c->size * sizeof(symbol));
        return;
    }
    for (size_t i = 0; i < c->size; i++) {
        if (entry[i].value && memcmp(&entry[i], &c->state[i], sizeof(symbol)) != 0) {
            entry[i].value = MIR_NO_VALUE;
            c->changed |= c->function->blocks.items[label].first <= c->position;
        }
    }
}

static void run_block(checker *c, mir_label label)
{
    const mir_block *block = &c->function->blocks.items[label];
    memcpy(c->state, c->entries[label], c->size * sizeof(symbol));
    for (uint32_t position = block->first; position < block->end; position++) {
        c->position = position;
        run_instruction(c, block, &c->function->instructions.items[position]);
    }
    for (unsigned i = 0; i < block->successor_count; i++)
        flow_into(c, block->successors[i]);
}

void gll_mir_check(const mir_function *function)
{
    checker c = {.function = function, .arena = gll_arena_create(function->arena)};
    for (unsigned i = 0; i < MIR_CLASS_COUNT; i++) {
        c.starts[i] = c.size;
        c.size += MIR_MAX_REGISTERS + function->spill_slot_count[i];
    }
    c.state = UTIL_NEW_ARRAY(c.arena, symbol, c.size);
    c.entries = UTIL_NEW_ARRAY(c.arena, symbol *, function->blocks.count);
    flow_into(&c, function->order.items[0]);
    do {
        c.changed = false;
        for (uint32_t i = 0; i < function->order.count; i++) {
            if (c.entries[function->order.items[i]])
                run_block(&c, function->order.items[i]);
        }
    } while (c.changed);
    gll_arena_destroy(c.arena);
}
