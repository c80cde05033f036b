/* Builds instructions with the constraints that their shapes imply, constants and branches. */
#include "backend/x86/select/build.h"

/* The sources whose register the result may, and must, take. */
static unsigned tied_sources(const x86_builder *b, const x86_instruction_info *info,
                             bool has_address)
{
    if (info->shape.operands[1].field == X86_REPLACED)
        return 7;
    if (x86_uses_vex(info, b->has_avx) || info->shape.in_vvvv > 1)
        return 0;
    return info->flags & X86_COMMUTES && !has_address ? 3 : 1;
}

/* A bit for each operand that may be memory: r/m, and the sources that can change places with it.
 */
static unsigned memory_operands(const x86_instruction_info *info)
{
    bool any_order = (info->flags & X86_COMMUTES) | (info->shape.operands[1].field == X86_REPLACED);
    unsigned rm = 1u << info->shape.in_rm, sources = (rm - 1) & ~1u;
    bool allows = !(info->flags & X86_REGISTER_ONLY) & (rm < 1u << X86_MOST_OPERANDS);
    return allows * (rm | any_order * sources);
}

/* Few general instructions can take a constant in place of r/m. */
static void keep_constants_in_registers(const x86_builder *b, const mir_instruction *instruction)
{
    mir_operand *uses = mir_uses(instruction);
    for (mir_operand *use = uses; use < uses + instruction->use_count; use++)
        if (use->flags && b->function->values.items[use->value].is_constant)
            use->flags = 0;
}

/* Puts the base in the place of r/m, among operands that have room for it and for the index. */
static void insert_address(mir_instruction *instruction, unsigned rm, const x86_address *address)
{
    mir_operand *operands = instruction->operands;
    unsigned count = instruction->definition_count + instruction->use_count;
    if (address->scale)
        operands[--count].value = address->index;
    for (unsigned i = count - 1; i > rm; i--)
        operands[i] = operands[i - 1];
    operands[rm] = (mir_operand){address->base, .reg = address->base_register};
    instruction->immediate = address->displacement;
}

__attribute__((always_inline)) static inline mir_value
build(x86_builder *b, unsigned opcode, const x86_address *address, const uint32_t *arguments)
{
    const x86_instruction_info *info = x86_info(opcode);
    const x86_shape *shape = &info->shape;
    unsigned defines = shape->defines && !(address && shape->in_rm == 0);
    unsigned given = shape->count - shape->has_literal - defines - (address != NULL);
    mir_class class_id = x86_is_vector(shape->operands[0].size) ? MIR_VECTOR : MIR_SCALAR;
    mir_value result = defines ? mir_new_value(b->function, class_id, 1, 1) : MIR_NO_VALUE;

    mir_instruction *instruction =
        mir_emit(b->function, opcode, defines, given + (address ? 1 + (address->scale != 0) : 0));
    mir_operand *operands = instruction->operands;
    instruction->flags = defines ? MIR_PURE : info->flags & X86_SETS_FLAGS ? MIR_SERVES_NEXT : 0;
    if (defines) {
        operands[0].value = result;
        operands[0].tied = (uint8_t)tied_sources(b, info, address);
    }
    unsigned in_memory = address ? 0 : memory_operands(info);
    for (unsigned i = 0; i < given; i++) {
        operands[defines + i].value = arguments[i];
        operands[defines + i].flags = (in_memory >> (defines + i) & 1) * MIR_MEMORY_OK;
    }

    x86_modifiers modifiers = {.literal = shape->has_literal ? (uint8_t)arguments[given] : 0};
    if (address) {
        modifiers.has_address = true;
        modifiers.scale = address->scale;
        insert_address(instruction, shape->in_rm, address);
    } else if (in_memory && !x86_is_vector(shape->operands[shape->in_rm].size) &&
               !(info->flags & X86_HAS_IMMEDIATE)) {
        keep_constants_in_registers(b, instruction);
    }
    struct x86_operand_shape last = shape->operands[shape->count - 1];
    if (last.field == X86_IMPLIED) {
        operands[shape->count - 1].flags = MIR_FIXED;
        operands[shape->count - 1].reg = last.size == X86_BYTE ? X86_RCX : 0;
    }
    instruction->modifiers = modifiers.bits;
    return result;
}

/* Most have no address, and the copy that knows it is a good deal shorter. */
mir_value gll_x86_build(x86_builder *b, unsigned opcode, const x86_address *address,
                        const uint32_t *arguments)
{
    return address ? build(b, opcode, address, arguments) : build(b, opcode, NULL, arguments);
}

static size_t cache_index(uint64_t key)
{
    return (size_t)(key * 0x9e3779b97f4a7c15u >> (64 - X86_CACHE_BITS));
}

static x86_known_result *find_result(x86_builder *b, unsigned opcode, const uint32_t arguments[3])
{
    x86_known_result wanted = {
        .key = {b->control_epoch, opcode, arguments[0], arguments[1], arguments[2]}};
    x86_known_result *known = &b->results[cache_index(opcode + ((uint64_t)arguments[0] << 10) +
                                                      ((uint64_t)arguments[1] << 30))];
    if (memcmp(known->key, wanted.key, sizeof wanted.key) != 0)
        *known = wanted;
    return known;
}

mir_value gll_x86_build_once(x86_builder *b, unsigned opcode, const uint32_t arguments[3])
{
    x86_known_result *known = find_result(b, opcode, arguments);
    if (!known->value)
        known->value = gll_x86_build(b, opcode, NULL, arguments);
    return known->value;
}

void gll_x86_offer_result(x86_builder *b, unsigned opcode, const uint32_t arguments[3],
                          mir_value result)
{
    find_result(b, opcode, arguments)->value = result;
}

/* The entry for a constant, whose value is MIR_NO_VALUE if it has yet to be made. */
static x86_known_constant *find_constant(x86_builder *b, mir_class class_id, uint64_t low,
                                         uint64_t high)
{
    x86_known_constant *known = &b->constants[cache_index(low + 3 * high) ^ class_id];
    if (!known->value || known->bits[0] != low || known->bits[1] != high ||
        b->function->values.items[known->value].class_id != class_id)
        *known = (x86_known_constant){{low, high}, MIR_NO_VALUE};
    return known;
}

mir_value gll_x86_word(x86_builder *b, uint32_t bits)
{
    x86_known_constant *known = find_constant(b, MIR_SCALAR, bits, 0);
    if (!known->value)
        known->value = mir_new_constant(b->function, MIR_SCALAR, 1, bits);
    return known->value;
}

static mir_value add_to_data(x86_builder *b, const void *vector, uint64_t marks)
{
    uint64_t offset = b->data->size;
    util_put_bytes(b->data, vector, 4 * (size_t)b->lanes);
    return mir_new_constant(b->function, MIR_VECTOR, 1, offset | marks);
}

mir_value gll_x86_repeat(x86_builder *b, uint64_t low, uint64_t high)
{
    x86_known_constant *known = find_constant(b, MIR_VECTOR, low, high);
    if (!known->value) {
        uint64_t marks = !(low | high) ? X86_ALL_ZEROS : !~(low & high) ? X86_ALL_ONES : 0;
        known->value = add_to_data(b, (const uint64_t[]){low, high, low, high}, marks);
    }
    return known->value;
}

mir_value gll_x86_splat(x86_builder *b, uint32_t bits)
{
    uint64_t pair = (uint64_t)bits << 32 | bits;
    return gll_x86_repeat(b, pair, pair);
}

mir_value gll_x86_words(x86_builder *b, const uint32_t *words)
{
    return add_to_data(b, words, 0);
}

mir_value gll_x86_steps(x86_builder *b, uint32_t step)
{
    uint32_t words[X86_MOST_LANES];
    for (unsigned lane = 0; lane < X86_MOST_LANES; lane++)
        words[lane] = step * lane;
    return gll_x86_words(b, words);
}

mir_value gll_x86_broadcast(x86_builder *b, mir_value scalar)
{
    mir_value first = X86_DO(b, X86_movd, scalar);
    return b->has_avx ? X86_DO(b, X86_pbroadcastd, first) : X86_DO(b, X86_pshufd, first, 0);
}

void gll_x86_branch(x86_builder *b, x86_condition condition, mir_label taken, mir_label not_taken,
                    mir_label next)
{
    mir_emit(b->function, X86_branch, 0, 0)->immediate = condition;
    gll_mir_branch(b->function, taken, not_taken);
    gll_mir_start_block(b->function, next, NULL, 0);
}

mir_label gll_x86_new_cold_block(x86_builder *b)
{
    mir_label label = gll_mir_new_block(b->function);
    b->function->blocks.items[label].is_cold = true;
    return label;
}

void gll_x86_leave(x86_builder *b, gll_status status)
{
    mir_emit(b->function, X86_leave, 0, 0)->immediate = status;
    gll_mir_exit(b->function);
}

void gll_x86_leave_if(x86_builder *b, x86_condition condition, gll_status status)
{
    mir_label failure = gll_x86_new_cold_block(b), onward = gll_mir_new_block(b->function);
    gll_x86_branch(b, condition, failure, onward, failure);
    gll_x86_leave(b, status);
    gll_mir_start_block(b->function, onward, NULL, 0);
}

void gll_x86_yield(x86_builder *b)
{
    mir_emit(b->function, X86_suspend, 0, 0)->flags = MIR_CLOBBERS_ALL;
}
