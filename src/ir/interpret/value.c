/* Computes values. The arithmetic itself is gll_ir_evaluate's, which the constant folder shares. */
#include "ir/evaluate.h"
#include "ir/interpret/machine.h"

static const uint64_t *evaluate_swizzle(interp_machine *m, const ir_value *swizzle)
{
    size_t lanes = m->lanes;
    const uint64_t *vector = gll_interp_evaluate(m, swizzle->src[0]);
    if (ir_is_scalar(swizzle->type))
        return vector + ir_swizzle_component(swizzle, 0) * lanes;

    uint64_t *result = interp_push(m, swizzle->type->rows);
    for (unsigned i = 0; i < swizzle->type->rows; i++)
        memcpy(result + i * lanes, vector + ir_swizzle_component(swizzle, i) * lanes,
               lanes * sizeof *result);
    return result;
}

static uint64_t array_length(interp_machine *m, const ir_value *array)
{
    interp_place place;
    gll_interp_locate(m, array, &place);
    const ir_type *type = place.part.type;
    if (type->length > 0 || type->stride == 0)
        return type->length;
    size_t size = place.buffer->size;
    return size > place.part.offset ? (size - place.part.offset) / type->stride : 0;
}

static const uint64_t *evaluate_expression(interp_machine *m, const ir_value *expression)
{
    uint64_t *result = interp_push(m, expression->type->components);
    uint64_t *top = m->stack;
    if (expression->op == IR_unsized_array_length) {
        interp_fill(result, m->lanes, array_length(m, expression->src[0]));
    } else {
        const uint64_t *operands[IR_MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < expression->count; i++)
            operands[i] = gll_interp_evaluate(m, expression->src[i]);
        gll_ir_evaluate(expression, m->lanes, result, operands);
    }
    m->stack = top;
    return result;
}

static const uint64_t *evaluate_reference(interp_machine *m, const ir_value *reference)
{
    interp_place place;
    gll_interp_locate(m, reference, &place);
    return gll_interp_load(m, &place);
}

const uint64_t *gll_interp_evaluate(interp_machine *m, const ir_value *value)
{
    switch (value->kind) {
    case IR_EXPRESSION: return evaluate_expression(m, value);
    case IR_SWIZZLE: return evaluate_swizzle(m, value);
    default: return evaluate_reference(m, value);
    }
}

/* What an atomic leaves in a place that held `old`. All are in the form of a constant's bits, in
 * which 32-bit integers of either kind compare as signed. */
static uint64_t atomic_result(ir_intrinsic intrinsic, uint64_t old, uint64_t first, uint64_t last)
{
    switch (intrinsic) {
    case IR_INTRINSIC_atomic_add: return old + last;
    case IR_INTRINSIC_atomic_and: return old & last;
    case IR_INTRINSIC_atomic_or: return old | last;
    case IR_INTRINSIC_atomic_xor: return old ^ last;
    case IR_INTRINSIC_atomic_min: return (int64_t)last < (int64_t)old ? last : old;
    case IR_INTRINSIC_atomic_max: return (int64_t)last > (int64_t)old ? last : old;
    case IR_INTRINSIC_atomic_comp_swap: return old == first ? last : old;
    default: return last;
    }
}

const uint64_t *gll_interp_atomic(interp_machine *m, const ir_stmt *call)
{
    interp_place place;
    gll_interp_locate(m, call->src[1], &place);
    const uint64_t *first = gll_interp_evaluate(m, call->src[2]);
    const uint64_t *last = call->count > 3 ? gll_interp_evaluate(m, call->src[3]) : first;
    uint64_t *old = interp_push(m, 1);
    interp_fill(old, m->lanes, 0);

    interp_for_each_running (lane, m) {
        uint32_t *word = (uint32_t *)interp_address(&place, lane, place.part.offset, sizeof *word);
        if (!word)
            continue;
        uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
        uint32_t wanted;
        do {
            old[lane] = ir_normalize_bits(place.part.type->base, seen);
            wanted = (uint32_t)atomic_result(call->function->intrinsic, old[lane], first[lane],
                                             last[lane]);
        } while (!__atomic_compare_exchange_n(word, &seen, wanted, true, __ATOMIC_SEQ_CST,
                                              __ATOMIC_RELAXED));
    }
    return old;
}
