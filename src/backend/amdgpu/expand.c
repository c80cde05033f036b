/* Turns allocated machine IR into plain instructions: moves, spills, branches, and what sets EXEC
 * and SCC. Its own registers lie just above those that the allocator used:
 *
 *                                            s_and_saveexec_b64 s[20:21], s[4:5]
 *     buffer_store_dword v1 under s[4:5]  => buffer_store_dword v1
 *                                            s_mov_b64 exec, s[20:21]
 */
#include "backend/amdgpu/kernel.h"

typedef struct expander {
    gcn_kernel *kernel;
    const mir_function *function;
    gcn_location scratch_descriptor;
    unsigned first_lane_holder; /* scalar spills go to the lanes of vector registers from here */
} expander;

static gcn_instruction *append(expander *e, gcn_instruction instruction)
{
    util_push(e->kernel->arena, &e->kernel->instructions, instruction);
    return &util_last(&e->kernel->instructions);
}

static gcn_instruction *append_unary(expander *e, gcn_op op, gcn_location result,
                                     gcn_location source)
{
    return append(e, (gcn_instruction){op, .results = {result}, .sources = {source}});
}

static gcn_instruction *append_binary(expander *e, gcn_op op, gcn_location result,
                                      gcn_location first, gcn_location second)
{
    return append(e, (gcn_instruction){op, .results = {result}, .sources = {first, second}});
}

static gcn_location location(unsigned code, unsigned words)
{
    return (gcn_location){(uint16_t)code, (uint16_t)words};
}

static gcn_location word_of(gcn_location whole, unsigned word)
{
    return location(whole.code + word, 1);
}

static bool same_location(gcn_location a, gcn_location b)
{
    return a.code == b.code && a.words == b.words;
}

static bool is_vector(gcn_location at)
{
    return at.code >= GCN_FIRST_VGPR;
}

/* ---- Moves. None of them changes SCC. ---- */

static unsigned first_code(mir_class class_id)
{
    return class_id == MIR_VECTOR ? GCN_FIRST_VGPR : 0;
}

static gcn_op move_op(gcn_location to)
{
    return is_vector(to) ? GCN_v_mov_b32 : to.words == 2 ? GCN_s_mov_b64 : GCN_s_mov_b32;
}

static void load_constant(expander *e, gcn_location to, uint32_t bits)
{
    unsigned code = gll_gcn_constant_code(e->kernel->generation, bits, 1);
    if (code == GCN_LITERAL && !is_vector(to) && (int32_t)bits == (int16_t)bits)
        append(e, (gcn_instruction){GCN_s_movk_i32, .immediate = (int16_t)bits, .results = {to}});
    else
        append_unary(e, move_op(to), to, location(code, 1))->literal = bits;
}

static void expand_constant(expander *e, gcn_location to, uint64_t bits)
{
    unsigned code = gll_gcn_constant_code(e->kernel->generation, bits, 2);
    if (to.words == 2 && !is_vector(to) && to.code % 2 == 0 && code != GCN_LITERAL) {
        append_unary(e, GCN_s_mov_b64, to, location(code, 2));
        return;
    }
    for (unsigned word = 0; word < to.words; word++)
        load_constant(e, word_of(to, word), (uint32_t)(bits >> 32 * word));
}

static void expand_copy(expander *e, gcn_location to, unsigned from)
{
    for (unsigned done = 0, words; done < to.words; done += words) {
        bool is_aligned = ((to.code + done) | (from + done)) % 2 == 0;
        words = !is_vector(to) && is_aligned && done + 1 < to.words ? 2 : 1;
        gcn_location piece = location(to.code + done, words);
        append_unary(e, move_op(piece), piece, location(from + done, words));
    }
}

static void expand_swap(expander *e, gcn_location a, gcn_location b)
{
    if (is_vector(a)) {
        append_binary(e, GCN_v_xor_b32, a, a, b);
        append_binary(e, GCN_v_xor_b32, b, a, b);
        append_binary(e, GCN_v_xor_b32, a, a, b);
        return;
    }
    gcn_location spare = word_of(e->kernel->spare_pair, 0);
    append_unary(e, GCN_s_mov_b32, spare, a);
    append_unary(e, GCN_s_mov_b32, a, b);
    append_unary(e, GCN_s_mov_b32, b, spare);
}

static void transfer_scalar(expander *e, gcn_location reg, uint32_t spill_slot, bool spills)
{
    gcn_location holder =
        location(GCN_FIRST_VGPR + e->first_lane_holder + spill_slot / GCN_LANES, 1);
    gcn_location lane = location(GCN_ZERO + spill_slot % GCN_LANES, 1);
    if (spills)
        append_binary(e, GCN_v_writelane_b32, holder, reg, lane);
    else
        append_binary(e, GCN_v_readlane_b32, reg, holder, lane);
}

/* The spill slots follow the private arrays. A scalar offset counts the bytes of all lanes. */
static void transfer_vector(expander *e, gcn_location reg, uint32_t spill_slot, bool spills)
{
    enum { OFFSET_RANGE = 4096 };
    uint32_t offset = e->kernel->program->private_bytes + 4 * spill_slot;
    gcn_instruction access = {spills ? GCN_buffer_store_dword : GCN_buffer_load_dword,
                              .immediate = (int32_t)(offset % OFFSET_RANGE)};
    *(spills ? &access.sources[GCN_DATA] : access.results) = reg;
    access.sources[GCN_DESCRIPTOR] = e->scratch_descriptor;
    access.sources[GCN_SCALAR_OFFSET] = location(GCN_ZERO, 1);
    if (offset >= OFFSET_RANGE) {
        access.sources[GCN_SCALAR_OFFSET] = word_of(e->kernel->spare_pair, 0);
        load_constant(e, access.sources[GCN_SCALAR_OFFSET],
                      (offset - offset % OFFSET_RANGE) * GCN_LANES);
    }
    append(e, access);
}

static void expand_move(expander *e, const mir_move *move)
{
    unsigned first = first_code(move->class_id);
    gcn_location to = location(first + move->to, move->width);
    switch (move->kind) {
    case MIR_MOVE_COPY: expand_copy(e, to, first + move->from); return;
    case MIR_MOVE_SWAP: expand_swap(e, to, location(first + move->from, 1)); return;
    case MIR_MOVE_CONSTANT: expand_constant(e, to, mir_move_bits(e->function, move)); return;
    default: break;
    }
    bool spills = move->kind == MIR_MOVE_SPILL;
    for (unsigned word = 0; word < move->width; word++) {
        gcn_location reg = location(first + (spills ? move->from : move->to) + word, 1);
        uint32_t spill_slot = (spills ? move->to : move->from) + word;
        (move->class_id == MIR_VECTOR ? transfer_vector : transfer_scalar)(e, reg, spill_slot,
                                                                           spills);
    }
}

/* ---- Instructions ---- */

static gcn_location location_of(const expander *e, const mir_operand *operand, char type)
{
    unsigned words = gcn_type_words(type);
    if (operand->value)
        return location(
            first_code(e->function->values.items[operand->value].class_id) + operand->reg, words);
    if (operand->reg == GCN_SCRATCH_DESCRIPTOR)
        return e->scratch_descriptor;
    return location(operand->reg, operand->reg == GCN_ABSENT ? 0 : words);
}

static void set_sources(const expander *e, gcn_instruction *instruction, const mir_operand *uses)
{
    const gcn_op_info *info = &gll_gcn_ops[instruction->op];
    for (unsigned i = 0; i < info->source_count; i++) {
        instruction->sources[i] = location_of(e, &uses[i], info->sources[i]);
        if (instruction->sources[i].code == GCN_LITERAL)
            instruction->literal = uses[i].literal;
    }
}

static bool keeps_scc(gcn_op op)
{
    return gll_gcn_ops[op].format >= GCN_VALU || op == GCN_s_mov_b32 || op == GCN_s_mov_b64 ||
           op == GCN_s_movk_i32 || op == GCN_s_cselect_b32 || op == GCN_s_cselect_b64;
}

/* Masks have no bits outside EXEC, so the logic that made one has already tested it. */
static bool made_the_mask(const gcn_instruction *earlier, const gcn_instruction *test)
{
    return test->op == GCN_s_and_b64 && test->sources[1].code == GCN_EXEC &&
           gll_gcn_ops[earlier->op].format == GCN_SOP2 && !keeps_scc(earlier->op) &&
           same_location(earlier->results[0], test->sources[0]);
}

static bool is_already_tested(const expander *e, const gcn_instruction *test)
{
    enum { LOOK_BACK = 32 };
    const gcn_instructions *done = &e->kernel->instructions;
    for (uint32_t back = 1; back <= UTIL_MIN(done->count, LOOK_BACK); back++) {
        const gcn_instruction *earlier = &done->items[done->count - back];
        if (made_the_mask(earlier, test))
            return true;
        for (unsigned i = 0; i < GCN_MAX_RESULTS; i++)
            if (gcn_overlap(earlier->results[i], test->sources[0]) ||
                gcn_overlap(earlier->results[i], test->sources[1]))
                return false;
        if (!keeps_scc(earlier->op))
            return earlier->op == test->op && earlier->literal == test->literal &&
                   same_location(earlier->sources[0], test->sources[0]) &&
                   same_location(earlier->sources[1], test->sources[1]);
    }
    return false;
}

static void set_scc(expander *e, gcn_op op, const mir_operand *uses)
{
    gcn_instruction test = {.op = op};
    unsigned words = gcn_type_words(*gll_gcn_ops[op].results);
    test.results[0] = location(words ? e->kernel->spare_pair.code : 0, words);
    set_sources(e, &test, uses);
    if (!is_already_tested(e, &test))
        append(e, test);
}

/* Takes back the instruction that widened EXEC, if that was the last. */
static bool stay_narrow(expander *e)
{
    gcn_instructions *done = &e->kernel->instructions;
    bool widened = done->count && util_last(done).results[0].code == GCN_EXEC;
    done->count -= widened;
    return widened;
}

static void append_masked(expander *e, gcn_instruction access, gcn_location mask)
{
    gcn_instructions *done = &e->kernel->instructions;
    gcn_location exec = location(GCN_EXEC, 2);
    if (stay_narrow(e)) {
        const gcn_instruction *narrowing = &util_last(done);
        while (gll_gcn_ops[narrowing->op].format > GCN_VALU)
            narrowing--;
        if (!same_location(narrowing->sources[0], mask))
            append_unary(e, GCN_s_mov_b64, exec, mask);
    } else {
        append_unary(e, GCN_s_and_saveexec_b64, e->kernel->spare_pair, mask);
    }
    append(e, access);
    append_unary(e, GCN_s_mov_b64, exec, e->kernel->spare_pair);
}

static void append_table_address(expander *e, gcn_location pair)
{
    append(e, (gcn_instruction){GCN_s_getpc_b64, .results = {pair}});
    gcn_instruction *add = append_binary(e, GCN_s_add_u32, word_of(pair, 0), word_of(pair, 0),
                                         location(GCN_LITERAL, 1));
    add->modifiers.relative = true;
    add->immediate = (int32_t)e->kernel->table_label;
    append_binary(e, GCN_s_addc_u32, word_of(pair, 1), word_of(pair, 1), location(GCN_ZERO, 1));
}

/* v_mac_f32 is half as long. */
static bool accumulates(const gcn_instruction *instruction)
{
    return instruction->op == GCN_v_mad_f32 && !instruction->modifiers.all &&
           is_vector(instruction->sources[1]) &&
           same_location(instruction->results[0], instruction->sources[2]);
}

static void expand_instruction(expander *e, const mir_instruction *from)
{
    gcn_op op = from->opcode - MIR_FIRST_TARGET_OPCODE;
    const gcn_op_info *info = &gll_gcn_ops[op];
    const mir_operand *more_uses = mir_uses(from) + info->source_count;
    gcn_instruction instruction = {op, {.all = from->modifiers}, .immediate = from->immediate};
    for (unsigned i = 0; i < from->definition_count; i++)
        instruction.results[i] = location_of(e, &from->operands[i], info->results[i]);
    set_sources(e, &instruction, mir_uses(from));

    if (gcn_reads_scc(op))
        set_scc(e, (gcn_op)from->immediate, more_uses);
    else if (op == GCN_s_endpgm)
        stay_narrow(e);
    else if (accumulates(&instruction))
        instruction.op = GCN_v_mac_f32;

    if (op == GCN_s_getpc_b64)
        append_table_address(e, instruction.results[0]);
    else if (info->format > GCN_VALU && from->use_count > info->source_count)
        append_masked(e, instruction, location_of(e, more_uses, 'm'));
    else
        append(e, instruction);
}

/* ---- Blocks ---- */

/* Gives a block's branch its label, and jumps on unless the way leads to `next`. */
static void finish_block(expander *e, const mir_block *block, mir_label next)
{
    if (!block->successor_count)
        return;
    mir_label onward = gll_mir_destination(e->function, block->successors[0]);
    if (block->successor_count == 2) {
        gcn_instruction *branch = &util_last(&e->kernel->instructions);
        mir_label taken = onward;
        onward = gll_mir_destination(e->function, block->successors[1]);
        if (taken == next) {
            branch->op = branch->op == GCN_s_cbranch_scc0 ? GCN_s_cbranch_scc1 : GCN_s_cbranch_scc0;
            taken = onward;
            onward = next;
        }
        branch->immediate = (int32_t)taken;
    }
    if (onward != next)
        append(e, (gcn_instruction){GCN_s_branch, .immediate = (int32_t)onward});
}

static void expand_block(expander *e, const mir_block *block)
{
    for (uint32_t i = block->first; i < block->end; i++) {
        const mir_instruction *instruction = &e->function->instructions.items[i];
        for (uint32_t move = 0; move < instruction->move_count; move++)
            expand_move(e, &e->function->moves[instruction->first_move + move]);
        if (instruction->opcode >= MIR_FIRST_TARGET_OPCODE)
            expand_instruction(e, instruction);
    }
}

static void expand_blocks(expander *e)
{
    const mir_function *function = e->function;
    const mir_block *block = &function->blocks.items[function->order.items[0]];
    expand_block(e, block);
    for (uint32_t i = 1; i < function->order.count; i++) {
        mir_label label = function->order.items[i];
        if (gll_mir_destination(function, label) != label)
            continue;
        finish_block(e, block, label);
        append(e, (gcn_instruction){GCN_label, .immediate = (int32_t)label});
        block = &function->blocks.items[label];
        expand_block(e, block);
    }
    finish_block(e, block, e->kernel->table_label);
}

static void load_from_launch_table(expander *e, gcn_location descriptor, unsigned offset)
{
    append(e, (gcn_instruction){GCN_s_load_dwordx4, .immediate = (int32_t)offset,
                                .results = {descriptor},
                                .sources[GCN_DESCRIPTOR] = location(GCN_LAUNCH_TABLE_SGPR, 2)});
}

/* Makes the scratch descriptor start at the wave's own part. Its address is in `base`. */
static void add_wave_offset(expander *e, gcn_location base, unsigned offset_register)
{
    append_binary(e, GCN_s_add_u32, word_of(e->scratch_descriptor, 0), word_of(base, 0),
                  location(offset_register, 1));
    append_binary(e, GCN_s_addc_u32, word_of(e->scratch_descriptor, 1), word_of(base, 1),
                  location(GCN_ZERO, 1));
}

static void move_scalars(expander *e, unsigned to, unsigned from, unsigned words)
{
    append_unary(e, move_op(location(to, words)), location(to, words), location(from, words));
}

/* The moves come first, since the descriptors overwrite what the hardware gave. The wait leaves
 * nothing in flight, so the shader's own code needs no other waits than it has without HSA. */
static void enter_from_hsa(expander *e)
{
    if (e->kernel->scratch_bytes) {
        add_wave_offset(e, location(GCN_HSA_SCRATCH_SGPR, 2), GCN_HSA_SCRATCH_OFFSET_SGPR);
        move_scalars(e, e->scratch_descriptor.code + 2, GCN_HSA_SCRATCH_SGPR + 2, 2);
    }
    move_scalars(e, GCN_LAUNCH_TABLE_SGPR, GCN_HSA_ARGUMENTS_SGPR, 2);
    move_scalars(e, GCN_GROUP_ID_SGPR, GCN_HSA_GROUP_ID_SGPR, 2);
    move_scalars(e, GCN_GROUP_ID_SGPR + 2, GCN_HSA_GROUP_ID_SGPR + 2, 1);
    uint32_t slots = e->kernel->program->interface->slots.count;
    for (unsigned slot = 0; slot < UTIL_MIN(slots, GCN_DIRECT_SLOTS); slot++)
        load_from_launch_table(e, location(4 * slot, 4), GCN_TABLE_SLOTS + 16 * slot);
    append(e, (gcn_instruction){.op = GCN_s_waitcnt});
}

static void append_prologue(expander *e)
{
    if (e->kernel->is_for_hsa)
        enter_from_hsa(e);
    if (e->kernel->uses_lds && e->kernel->generation != GCN_GFX9)
        load_constant(e, location(GCN_M0, 1), UINT32_MAX);
    if (e->kernel->scratch_bytes && !e->kernel->is_for_hsa) {
        load_from_launch_table(e, e->scratch_descriptor, GCN_TABLE_SCRATCH);
        add_wave_offset(e, e->scratch_descriptor, GCN_SCRATCH_OFFSET_SGPR);
    }
}

void gll_gcn_expand(gcn_kernel *kernel)
{
    const mir_function *function = &kernel->function;
    unsigned scalars = gcn_first_unused(&function->used[MIR_SCALAR], GCN_ALLOCATED_SGPRS);
    kernel->spare_pair = location(util_align_up(UTIL_MAX(scalars, GCN_LAUNCH_SGPRS), 2), 2);
    kernel->scratch_bytes =
        kernel->program->private_bytes + 4 * function->spill_slot_count[MIR_VECTOR];
    kernel->table_label = function->blocks.count;
    kernel->label_count = function->blocks.count + 1;
    expander e = {
        .kernel = kernel,
        .function = function,
        .scratch_descriptor = location(util_align_up(kernel->spare_pair.code + 2, 4), 4),
        .first_lane_holder = gcn_first_unused(&function->used[MIR_VECTOR], MIR_MAX_REGISTERS),
    };
    util_reserve(kernel->arena, &kernel->instructions, function->instructions.count + 16);
    append_prologue(&e);
    expand_blocks(&e);
    if (kernel->program->table_words)
        append(&e, (gcn_instruction){GCN_label, .immediate = (int32_t)kernel->table_label});
}
