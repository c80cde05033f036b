/* Builds machine IR for x86: instructions with the constraints that their shapes imply, constants,
 * and the conversions between a value's forms. */
#include "backend/x86/selector.h"

static mir_class class_of(x86_size size)
{
    return size <= X86_XMM ? MIR_VECTOR : MIR_SCALAR;
}

static mir_operand source_operand(const x86_selector *s, const x86_instruction_info *info,
                                  struct x86_slot slot, mir_value value, bool may_be_memory)
{
    if (slot.field == X86_IMPLIED)
        return (mir_operand){value, .reg = slot.size == X86_BYTE ? X86_RCX : 0, .flags = MIR_FIXED};
    if (class_of(slot.size) == MIR_SCALAR && s->function->values.items[value].is_constant)
        may_be_memory &= (info->flags & X86_HAS_IMMEDIATE) != 0;
    return (mir_operand){value, .flags = may_be_memory ? MIR_MEMORY_OK : 0};
}

/* The sources whose register the result may, and must, take. */
static unsigned tied_sources(const x86_selector *s, const x86_instruction_info *info,
                             bool has_address)
{
    const struct x86_slot *slots = info->shape.operands;
    if (slots[1].field == X86_REPLACED)
        return 7;
    if (x86_uses_vex(info, s->has_avx) ||
        (slots[0].field != X86_IN_VVVV && slots[1].field != X86_IN_VVVV))
        return 0;
    return info->flags & X86_COMMUTES && !has_address ? 3 : 1;
}

mir_value gll_x86_build(x86_selector *s, unsigned opcode, const x86_address *address,
                        const uint32_t *arguments)
{
    const x86_instruction_info *info = x86_info(opcode);
    const struct x86_slot *slots = info->shape.operands;
    bool defines = info->shape.defines && !(address && slots[0].field == X86_IN_RM);
    bool has_literal = x86_is_literal(slots[info->shape.count - 1].field);
    unsigned count = info->shape.count - has_literal;
    mir_value result = defines ? mir_new_value(s->function, class_of(slots[0].size), 1, 1) : 0;

    mir_instruction *instruction =
        mir_emit(s->function, opcode, defines, count - defines + (address && address->scale));
    mir_operand *operands = instruction->operands;
    instruction->flags = defines ? MIR_PURE : info->flags & X86_SETS_FLAGS ? MIR_SERVES_NEXT : 0;
    if (defines)
        operands[0] = (mir_operand){result, .tied = (uint8_t)tied_sources(s, info, address)};

    bool allows_memory = !address && !(info->flags & X86_REGISTER_ONLY);
    bool any_order = info->flags & X86_COMMUTES || slots[1].field == X86_REPLACED;
    for (unsigned i = defines; i < count; i++) {
        bool is_rm = slots[i].field == X86_IN_RM;
        operands[i] = address && is_rm ? (mir_operand){address->base, .reg = address->base_register}
                                       : source_operand(s, info, slots[i], *arguments++,
                                                        allows_memory && (is_rm || any_order));
    }

    x86_modifiers modifiers = {.literal = has_literal ? (uint8_t)*arguments : 0};
    if (address) {
        modifiers.has_address = true;
        modifiers.scale = address->scale;
        instruction->immediate = address->displacement;
        if (address->scale)
            operands[count].value = address->index;
    }
    instruction->modifiers = modifiers.bits;
    return result;
}

static size_t cache_index(uint64_t key)
{
    return (size_t)(key * 0x9e3779b97f4a7c15u >> (64 - X86_CACHE_BITS));
}

mir_value gll_x86_build_once(x86_selector *s, unsigned opcode, const uint32_t arguments[3])
{
    x86_known_result wanted = {
        .key = {s->control_epoch, opcode, arguments[0], arguments[1], arguments[2]}};
    x86_known_result *known = &s->results[cache_index(opcode + ((uint64_t)arguments[0] << 10) +
                                                      ((uint64_t)arguments[1] << 30))];
    if (memcmp(known->key, wanted.key, sizeof wanted.key) != 0) {
        wanted.value = gll_x86_build(s, opcode, NULL, arguments);
        *known = wanted;
    }
    return known->value;
}

/* The entry for a constant, whose value is MIR_NO_VALUE if it has yet to be made. */
static x86_known_constant *find_constant(x86_selector *s, mir_class class_id, uint64_t low,
                                         uint64_t high)
{
    x86_known_constant *known = &s->constants[cache_index(low + 3 * high) ^ class_id];
    if (!known->value || known->bits[0] != low || known->bits[1] != high ||
        s->function->values.items[known->value].class_id != class_id)
        *known = (x86_known_constant){{low, high}, MIR_NO_VALUE};
    return known;
}

mir_value gll_x86_word(x86_selector *s, uint32_t bits)
{
    x86_known_constant *known = find_constant(s, MIR_SCALAR, bits, 0);
    if (!known->value)
        known->value = mir_new_constant(s->function, MIR_SCALAR, 1, bits);
    return known->value;
}

static mir_value add_to_data(x86_selector *s, const void *vector, uint64_t marks)
{
    uint64_t offset = s->machine->data.size;
    util_put_bytes(&s->machine->data, vector, 4 * (size_t)s->lanes);
    return mir_new_constant(s->function, MIR_VECTOR, 1, offset | marks);
}

mir_value gll_x86_repeat(x86_selector *s, uint64_t low, uint64_t high)
{
    x86_known_constant *known = find_constant(s, MIR_VECTOR, low, high);
    if (!known->value) {
        uint64_t marks = !(low | high) ? X86_ALL_ZEROS : !~(low & high) ? X86_ALL_ONES : 0;
        known->value = add_to_data(s, (const uint64_t[]){low, high, low, high}, marks);
    }
    return known->value;
}

mir_value gll_x86_splat(x86_selector *s, uint32_t bits)
{
    uint64_t pair = (uint64_t)bits << 32 | bits;
    return gll_x86_repeat(s, pair, pair);
}

mir_value gll_x86_steps(x86_selector *s, uint32_t step)
{
    uint32_t words[X86_MOST_LANES];
    for (unsigned lane = 0; lane < X86_MOST_LANES; lane++)
        words[lane] = step * lane;
    return add_to_data(s, words, 0);
}

mir_value gll_x86_broadcast(x86_selector *s, mir_value scalar)
{
    mir_value first = X86_DO(s, X86_movd, scalar);
    return s->has_avx ? X86_DO(s, X86_pbroadcastd, first) : X86_DO(s, X86_pshufd, first, 0);
}

static bool is_made_where_used(const dag_node *node)
{
    return node->op == DAG_const || node->op == DAG_undef;
}

static uint64_t constant_bits(const dag_node *node)
{
    return node->op == DAG_undef ? 0 : node->type == DAG_BOOL ? -node->bits : node->bits;
}

mir_value gll_x86_scalar_of(x86_selector *s, dag_ref ref)
{
    x86_selected *selected = &s->selected[ref];
    if (!selected->scalar && is_made_where_used(&s->nodes[ref]))
        selected->scalar = gll_x86_word(s, (uint32_t)constant_bits(&s->nodes[ref]));
    return selected->scalar ? selected->scalar : X86_DO(s, X86_movd_out, selected->vector);
}

mir_value gll_x86_vector_of(x86_selector *s, dag_ref ref)
{
    x86_selected *selected = &s->selected[ref];
    if (!selected->vector && is_made_where_used(&s->nodes[ref]))
        selected->vector = gll_x86_splat(s, (uint32_t)constant_bits(&s->nodes[ref]));
    if (selected->vector)
        return selected->vector;

    const x86_address *address = gll_x86_reloadable(s, ref);
    if (!address)
        return gll_x86_broadcast(s, selected->scalar);
    return s->has_avx ? X86_READ(s, X86_pbroadcastd, *address)
                      : X86_DO(s, X86_pshufd, X86_READ(s, X86_movd, *address), 0);
}

mir_value gll_x86_half_of(x86_selector *s, dag_ref ref, unsigned half)
{
    const dag_node *node = &s->nodes[ref];
    if (is_made_where_used(node))
        return gll_x86_repeat(s, constant_bits(node), constant_bits(node));
    if (s->selected[ref].halves[half])
        return s->selected[ref].halves[half];
    mir_value mask = gll_x86_vector_of(s, ref);
    if (node->flags & DAG_UNIFORM)
        return mask;
    return gll_x86_build_once(s, half ? X86_unpckhps : X86_unpcklps,
                              (const uint32_t[3]){mask, mask});
}

const x86_address *gll_x86_reloadable(const x86_selector *s, dag_ref ref)
{
    uint32_t index = s->selected[ref].load;
    if (!index || s->loads.items[index - 1].epoch != s->memory_epoch)
        return NULL;
    return &s->loads.items[index - 1].address;
}

void gll_x86_branch(x86_selector *s, x86_condition condition, mir_label taken, mir_label not_taken,
                    mir_label next)
{
    mir_emit(s->function, X86_branch, 0, 0)->immediate = condition;
    gll_mir_branch(s->function, taken, not_taken);
    gll_mir_start_block(s->function, next, NULL, 0);
}

mir_label gll_x86_new_cold_block(x86_selector *s)
{
    mir_label label = gll_mir_new_block(s->function);
    s->function->blocks.items[label].is_cold = true;
    return label;
}

void gll_x86_leave(x86_selector *s, gll_status status)
{
    mir_emit(s->function, X86_leave, 0, 0)->immediate = status;
    gll_mir_exit(s->function);
}

void gll_x86_yield(x86_selector *s)
{
    mir_emit(s->function, X86_suspend, 0, 0)->flags = MIR_CLOBBERS_ALL;
}
