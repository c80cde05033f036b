/* Assembles allocated machine IR: lays out the blocks, and spells moves and operands. */
#include "backend/x86/emit.h"

typedef struct emitter {
    x86_assembler *as;
    const x86_machine *machine;
    const mir_function *function;
    const x86_layout *layout;
    x86_label data;
    x86_label epilogue;
    mir_label next; /* the block that will follow; a block's label is the same in the assembler */
} emitter;

static x86_location spill_slot_location(const emitter *e, mir_class class_id, uint32_t spill_slot)
{
    size_t size = class_id == MIR_VECTOR ? 4 * e->machine->lanes : 8;
    return x86_at(X86_RBP, e->layout->spill_slots[class_id] + spill_slot * size);
}

static void load_constant(const emitter *e, bool is_vector, x86_location to, uint64_t bits)
{
    if (!is_vector)
        x86_set(e->as, to, (uint32_t)bits);
    else if (bits & X86_ALL_ZEROS)
        X86_ASSEMBLE(e->as, X86_pxor | X86_NARROW, to, to, to);
    else if (bits & X86_ALL_ONES)
        X86_ASSEMBLE(e->as, X86_pcmpeqd, to, to, to);
    else
        X86_ASSEMBLE(e->as, X86_movaps, to, x86_at_label(e->data, (uint32_t)bits));
}

static void swap_registers(const emitter *e, bool is_vector, x86_location a, x86_location b)
{
    if (is_vector) {
        X86_ASSEMBLE(e->as, X86_pxor, a, a, b);
        X86_ASSEMBLE(e->as, X86_pxor, b, b, a);
        X86_ASSEMBLE(e->as, X86_pxor, a, a, b);
    } else if (a.reg == X86_RAX || b.reg == X86_RAX) {
        X86_ASSEMBLE(e->as, X86_xchg_rax, a.reg == X86_RAX ? b : a);
    } else {
        X86_ASSEMBLE(e->as, X86_xchg | X86_QUAD, a, b);
    }
}

/* Moves one register, and leaves the flags alone. */
static void emit_move(const emitter *e, const mir_move *move)
{
    bool is_vector = move->class_id == MIR_VECTOR;
    unsigned load = is_vector ? X86_movaps : X86_mov | X86_QUAD;
    unsigned store = is_vector ? X86_movaps_store : X86_mov_store | X86_QUAD;
    /* The short VEX prefix can extend only the reg field. */
    bool turns = is_vector && e->as->has_avx && move->from >= 8 && move->to < 8;
    x86_location to = x86_reg(move->to), from = x86_reg(move->from);
    switch ((mir_move_kind)move->kind) {
    case MIR_MOVE_COPY: X86_ASSEMBLE(e->as, turns ? store : load, to, from); break;
    case MIR_MOVE_SWAP: swap_registers(e, is_vector, to, from); break;
    case MIR_MOVE_SPILL:
        X86_ASSEMBLE(e->as, store, spill_slot_location(e, move->class_id, move->to), from);
        break;
    case MIR_MOVE_RELOAD:
        X86_ASSEMBLE(e->as, load, to, spill_slot_location(e, move->class_id, move->from));
        break;
    case MIR_MOVE_CONSTANT:
        load_constant(e, is_vector, to, mir_move_bits(e->function, move));
        break;
    }
}

/* Of an operand that is in no register. */
static x86_location storage_location(const emitter *e, const mir_operand *operand)
{
    const mir_value_info *info = &e->function->values.items[operand->value];
    if (!info->is_constant)
        return spill_slot_location(e, info->class_id, info->spill_slot);
    uint32_t bits = (uint32_t)info->bits;
    return info->class_id == MIR_VECTOR ? x86_at_label(e->data, bits) : x86_constant(bits);
}

static x86_location address_location(const emitter *e, const mir_instruction *instruction,
                                     const mir_operand *base, unsigned scale)
{
    if (base->reg == X86_LABEL_BASE)
        return x86_at_label(e->data, (uint32_t)instruction->immediate);
    unsigned index = mir_uses(instruction)[instruction->use_count - 1].reg;
    return x86_indexed(base->reg, index, scale, (size_t)instruction->immediate);
}

static void swap_locations(x86_location *a, x86_location *b)
{
    x86_location old = *a;
    *a = *b;
    *b = old;
}

/* For x * y + z, the digits of a form say which operands are x, y and z. The first operand must be
 * the source that the result replaces, and only the third can be memory. */
static unsigned arrange_fused(unsigned opcode, unsigned tied, x86_location *sources)
{
    enum { FORM_132, FORM_213, FORM_231 };
    if (tied == 1 << 2) {
        swap_locations(&sources[0], &sources[2]);
        if (sources[1].kind == X86_MEMORY)
            swap_locations(&sources[1], &sources[2]);
        return opcode + FORM_231;
    }
    if (tied == 1 << 1)
        swap_locations(&sources[0], &sources[1]);
    if (sources[1].kind != X86_MEMORY)
        return opcode + FORM_213;
    swap_locations(&sources[1], &sources[2]);
    return opcode + FORM_132;
}

static void emit_table_instruction(const emitter *e, const mir_instruction *instruction)
{
    unsigned opcode = instruction->opcode;
    const x86_instruction_info *info = x86_info(opcode);
    x86_modifiers modifiers = {.bits = instruction->modifiers};
    const mir_operand *operands = instruction->operands;
    x86_location locations[X86_MOST_OPERANDS];
    unsigned count =
        instruction->definition_count + instruction->use_count - (modifiers.scale != 0);
    if (count < X86_MOST_OPERANDS)
        locations[count] = x86_constant(modifiers.literal);
    for (unsigned i = 0; i < count; i++) {
        locations[i] = x86_reg(operands[i].reg);
        if (operands[i].reg == MIR_IN_MEMORY)
            locations[i] = storage_location(e, &operands[i]);
    }
    if (modifiers.has_address)
        locations[info->shape.in_rm] =
            address_location(e, instruction, &operands[info->shape.in_rm], modifiers.scale);

    unsigned tied = instruction->operands->tied;
    if (info->shape.operands[1].field == X86_REPLACED)
        opcode = arrange_fused(opcode, tied, &locations[1]);
    else if (info->flags & X86_COMMUTES && (tied == 1 << 1 || locations[1].kind != X86_REGISTER))
        swap_locations(&locations[1], &locations[2]);
    gll_x86_assemble(e->as, opcode, locations);
}

static void go_to(const emitter *e, x86_label label)
{
    if (label != e->next)
        gll_x86_jump(e->as, X86_ALWAYS, label);
}

static void emit_branch(const emitter *e, const mir_block *block, x86_condition condition)
{
    mir_label taken = gll_mir_destination(e->function, block->successors[0]);
    mir_label not_taken = gll_mir_destination(e->function, block->successors[1]);
    bool inverts = taken == e->next;
    gll_x86_jump(e->as, condition ^ inverts, inverts ? not_taken : taken);
    go_to(e, inverts ? taken : not_taken);
}

static void emit_instruction(const emitter *e, const mir_block *block,
                             const mir_instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->move_count; i++) {
        mir_move move = e->function->moves[instruction->first_move + i];
        for (unsigned left = move.width; left > 0; left--, move.to++, move.from++)
            emit_move(e, &move);
    }
    switch (instruction->opcode) {
    case MIR_JUMP: go_to(e, gll_mir_destination(e->function, block->successors[0])); break;
    case X86_branch: emit_branch(e, block, instruction->immediate); break;
    case X86_suspend: gll_x86_suspend(e->as, e->layout); break;
    case X86_fence: gll_x86_fence(e->as); break;
    case X86_lane_loop: gll_x86_lane_loop(e->as, instruction); break;
    case X86_leave:
        x86_set(e->as, x86_reg(X86_RAX), (uint32_t)instruction->immediate);
        go_to(e, e->epilogue);
        break;
    default:
        if (instruction->opcode >= MIR_FIRST_TARGET_OPCODE)
            emit_table_instruction(e, instruction);
    }
}

/* The hot blocks in their order, then the epilogue, then the cold ones, then the data. */
static x86_label *lay_out(const emitter *e)
{
    const mir_function *function = e->function;
    x86_label *sequence = UTIL_NEW_ARRAY(function->arena, x86_label, function->order.count + 2);
    x86_label *end = sequence;
    for (unsigned cold = 0; cold < 2; cold++) {
        for (uint32_t i = 0; i < function->order.count; i++) {
            mir_label label = function->order.items[i];
            if (function->blocks.items[label].is_cold == cold &&
                gll_mir_destination(function, label) == label)
                *end++ = label;
        }
        *end++ = cold ? e->data : e->epilogue;
    }
    return sequence;
}

void gll_x86_emit(x86_assembler *as, const x86_machine *machine, const x86_layout *layout)
{
    enum { USUAL_LENGTH = 6, SEQUENCE_BYTES = 512 };
    const mir_function *function = &machine->function;
    util_reserve(as->arena, &as->bytes,
                 (size_t)function->instructions.count * USUAL_LENGTH + SEQUENCE_BYTES +
                     machine->data.size);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        gll_x86_new_label(as);
    emitter e = {.as = as, .machine = machine, .function = function, .layout = layout};
    e.data = gll_x86_new_label(as);
    e.epilogue = gll_x86_new_label(as);

    gll_x86_prologue(as, machine, layout, e.epilogue);
    for (const x86_label *label = lay_out(&e); *label != e.data; label++) {
        gll_x86_bind_label(as, *label);
        e.next = label[1];
        if (*label == e.epilogue) {
            gll_x86_epilogue(as);
            continue;
        }
        const mir_block *block = &function->blocks.items[*label];
        for (uint32_t i = block->first; i < block->end; i++)
            emit_instruction(&e, block, &function->instructions.items[i]);
    }
    gll_x86_finish(as, e.data, machine->data.bytes, machine->data.size, 4 * machine->lanes);
}
