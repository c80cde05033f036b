/* Atomics in memory that has become words. Those that a uint can do stay; the others swap the
 * whole word until nobody has come between:
 *
 *                                           uint seen = word;
 *     r = atomicAdd(half, x);   becomes     loop { r = field(seen);
 *                                                  found = atomicCompSwap(word, seen, with(r + x));
 *                                                  if (found == seen) break;  seen = found; }
 */
#include "glsl/types/narrow/narrow.h"

/* What the atomic leaves in place of `old`. */
static ir_value *updated(const narrower *n, ir_intrinsic intrinsic, ir_value *old,
                         ir_value *const *operands)
{
    ir_builder *b = n->b;
    ir_value *x = operands[0], *sum;
    switch (intrinsic) {
    case IR_INTRINSIC_atomic_and: return ir_and(b, old, x);
    case IR_INTRINSIC_atomic_or: return ir_or(b, old, x);
    case IR_INTRINSIC_atomic_xor: return ir_xor(b, old, x);
    case IR_INTRINSIC_atomic_min: return ir_min(b, old, x);
    case IR_INTRINSIC_atomic_max: return ir_max(b, old, x);
    case IR_INTRINSIC_atomic_exchange: return x;
    case IR_INTRINSIC_atomic_read: return old;
    case IR_INTRINSIC_atomic_comp_swap:
        return ir_select(b, ir_equal(b, gll_narrow_to_bits(n, old), gll_narrow_to_bits(n, x)),
                         operands[1], old);
    case IR_INTRINSIC_atomic_increment: sum = ir_add_imm(b, old, 1); break;
    case IR_INTRINSIC_atomic_predecrement: sum = ir_sub_imm(b, old, 1); break;
    default: sum = ir_add(b, old, x); break;
    }
    return narrow_is_removed(n, sum->type) ? narrow_fit(n, sum) : sum;
}

static ir_value *emit_call(wide_emitter *e, ir_intrinsic intrinsic, unsigned count,
                           ir_value *const *arguments)
{
    ir_builder *b = e->b;
    ir_value *result = ir_load(b, gll_ir_temporary(b, "found", arguments[0]->type));
    wide_emit(e, gll_ir_call(b, gll_ir_intrinsic(b, intrinsic), result, count, arguments));
    return result;
}

static ir_value *swap_until_done(const narrower *n, wide_emitter *e, ir_intrinsic intrinsic,
                                 narrow_address address, ir_value *const *operands)
{
    ir_builder *b = n->b;
    ir_base base = address.place.type->base;
    narrow_field field = gll_narrow_field(b, address);
    ir_value *seen = gll_wide_let(e, "seen", field.word);
    ir_value *shift =
        ir_is_constant(field.shift) ? field.shift : gll_wide_let(e, "shift", field.shift);

    wide_emitter body = gll_wide_loop(e);
    ir_value *old = gll_narrow_from_bits(n, ir_shr(b, seen, shift), base);
    ir_value *mask = ir_shl(b, ir_uint(b, (uint32_t)util_low_mask(ir_bit_width(base))), shift);
    ir_value *bits = ir_shl(b, gll_narrow_to_bits(n, updated(n, intrinsic, old, operands)), shift);
    ir_value *wanted = ir_or(b, ir_and(b, seen, ir_bit_not(b, mask)), bits);
    ir_value *found = emit_call(&body, IR_INTRINSIC_atomic_comp_swap, 3,
                                (ir_value *[]){field.word, seen, wanted});
    wide_emitter done = gll_wide_when(&body, ir_equal(b, found, seen));
    wide_emit(&done, gll_ir_statement(b, IR_BREAK, NULL));
    wide_set(&body, seen, found);

    ir_value *result = gll_narrow_from_bits(n, ir_shr(b, seen, shift), base);
    return intrinsic == IR_INTRINSIC_atomic_predecrement ? updated(n, intrinsic, result, operands)
                                                         : result;
}

static bool works_on_bits(ir_intrinsic intrinsic, ir_base base)
{
    bool compares = intrinsic == IR_INTRINSIC_atomic_min || intrinsic == IR_INTRINSIC_atomic_max;
    bool moves = intrinsic == IR_INTRINSIC_atomic_exchange || intrinsic == IR_INTRINSIC_atomic_read;
    return base == IR_UINT || (base == IR_INT && !compares) || (base == IR_FLOAT && moves);
}

ir_value *gll_narrow_atomic(const narrower *n, wide_emitter *e, const ir_stmt *call,
                            narrow_address address)
{
    ir_builder *b = n->b;
    ir_intrinsic intrinsic = call->function->intrinsic;
    ir_base base = address.place.type->base;
    if (ir_bit_width(base) == 64)
        gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, call->at,
                 "%s cannot keep a 64-bit atomic in '%s', which becomes words", n->name,
                 ir_root_var(address.words)->name);

    bool stays = works_on_bits(intrinsic, base);
    ir_value *arguments[3] = {gll_narrow_field(b, address).word};
    for (unsigned i = 2; i < call->count; i++)
        arguments[i - 1] =
            stays ? gll_narrow_to_bits(n, call->src[i]) : gll_wide_let(e, "operand", call->src[i]);
    return stays
               ? gll_narrow_from_bits(n, emit_call(e, intrinsic, call->count - 1u, arguments), base)
               : swap_until_done(n, e, intrinsic, address, arguments + 1);
}
