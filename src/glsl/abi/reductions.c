/* Reductions and scans over a subgroup, by doubling (Sklansky, 1960). Idle lanes hold the identity
 * and pass values on. At each step a block of lanes is two halves, whose last lanes hold their
 * totals. For a sum in which lane 2 is idle:
 *
 *                     reduction: all add the              scan: the upper half adds
 *                     other half's total                  the lower half's total
 *     at first        a      b      0      d              a    b    0    d
 *     blocks of 2     a+b    a+b    d      d              a    a+b  0    d
 *     blocks of 4     a+b+d  a+b+d  a+b+d  a+b+d          a    a+b  a+b  a+b+d
 *
 * An exclusive scan adds the same totals to the identity. The order is the same on every target.
 */
#include "glsl/abi/lanes.h"

#include <math.h>

typedef enum extent { WHOLE, INCLUSIVE, EXCLUSIVE, CLUSTERED, EXTENT_COUNT } extent;

/* clang-format off */
#define ROW(name, op, on_bools)                                                                    \
    {IR_##op, IR_##on_bools,                                                                       \
     {IR_INTRINSIC_subgroup_##name, IR_INTRINSIC_subgroup_inclusive_##name,                        \
      IR_INTRINSIC_subgroup_exclusive_##name, IR_INTRINSIC_subgroup_clustered_##name}}

static const struct {
    ir_op op;
    ir_op on_bools;
    ir_intrinsic intrinsics[EXTENT_COUNT];
} REDUCTIONS[] = {
    ROW(add, add, add), ROW(mul, mul, mul), ROW(min, min, min), ROW(max, max, max),
    ROW(and, bit_and, logic_and), ROW(or, bit_or, logic_or), ROW(xor, bit_xor, logic_xor),
};
/* clang-format on */

static ir_value *identity_of(ir_builder *b, ir_op op, const ir_value *like)
{
    ir_base base = like->type->base;
    if (op == IR_mul || op == IR_logic_and)
        return ir_imm(b, like, 1);
    if (op != IR_min && op != IR_max)
        return ir_imm(b, like, op == IR_bit_and ? -1 : 0);
    if (ir_is_float(base))
        return ir_real(b, base, op == IR_min ? INFINITY : -INFINITY);
    uint64_t largest = util_low_mask(ir_bit_width(base) - ir_is_signed(base));
    return gll_ir_splat(b, ir_scalar_type(base), op == IR_min ? largest : ~largest);
}

typedef struct reduction {
    ir_iter *it;
    const abi_subgroup *subgroup;
    ir_value *identity;
    ir_value *running_lanes; /* null if idle lanes can pass values on */
} reduction;

/* Soft doubles branch, so idle lanes cannot compute with them. But the last lane of a half that
 * runs has its total too. */
static ir_value *from_last_running(const reduction *r, ir_value *value, uint32_t half)
{
    ir_builder *b = &r->it->builder;
    ir_value *last = ir_xor_imm(b, ir_or_imm(b, ir_load(b, r->subgroup->lane), half - 1), half);
    ir_value *source =
        gll_abi_highest_lane(b, ir_and(b, r->running_lanes, gll_abi_lanes_up_to(b, last)));
    ir_value *total =
        abi_insert_shuffle(r->it, value, ir_and_imm(b, source, r->subgroup->size - 1));
    return ir_select(b, ir_less_imm(b, ir_xor(b, source, last), half), total, r->identity);
}

static ir_value *total_of_other_half(const reduction *r, ir_value *value, uint32_t half)
{
    ir_builder *b = &r->it->builder;
    if (r->running_lanes)
        return from_last_running(r, value, half);
    if (half < IR_WIDEST_SWIZZLE)
        return abi_insert_swizzle(r->it, value, ~(half - 1), 2 * half - 1);
    ir_value *lower = abi_insert_shuffle(r->it, value, ir_uint(b, half - 1));
    ir_value *upper = abi_insert_shuffle(r->it, value, ir_uint(b, 2 * half - 1));
    return ir_select(b, abi_has_bits(b, ir_load(b, r->subgroup->lane), half), lower, upper);
}

/* A cluster that is larger than the subgroup is the subgroup. */
static uint32_t cluster_size(ir_iter *it, const abi_subgroup *subgroup, const ir_stmt *call)
{
    const ir_value *size = call->src[2];
    if (!ir_is_constant(size) || !util_is_power_of_two(size->bits[0]))
        gll_fail(it->builder.shader->job, GLL_ERROR_INVALID, call->at,
                 "'%s': the size of a cluster must be a constant power of two",
                 call->function->name);
    return (uint32_t)UTIL_MIN(size->bits[0], subgroup->size);
}

static ir_value *reduce(ir_iter *it, const abi_subgroup *subgroup, const ir_stmt *call, ir_op op,
                        extent over)
{
    ir_builder *b = &it->builder;
    ir_value *value = call->src[1], *running = abi_insert_running(it);
    reduction r = {it, subgroup,
                   .identity = ir_broadcast(b, identity_of(b, op, value), value->type->rows)};
    if (subgroup->has_soft_doubles && value->type->base == IR_DOUBLE)
        r.running_lanes = abi_insert_ballot(it, running);

    ir_value *total = ir_select(b, running, value, r.identity), *before = r.identity;
    uint32_t size = over == CLUSTERED ? cluster_size(it, subgroup, call) : subgroup->size;
    for (uint32_t half = 1; half < size; half *= 2) {
        ir_value *other = total_of_other_half(&r, total, half);
        if (over == INCLUSIVE || over == EXCLUSIVE)
            other =
                ir_select(b, abi_has_bits(b, ir_load(b, subgroup->lane), half), other, r.identity);
        total = ir_op2(b, op, other, total);
        if (over == EXCLUSIVE)
            before = ir_op2(b, op, other, before);
    }
    return over == EXCLUSIVE ? before : total;
}

ir_value *gll_abi_insert_reduction(ir_iter *it, const abi_subgroup *subgroup, const ir_stmt *call)
{
    for (size_t i = 0; i < UTIL_COUNT(REDUCTIONS); i++) {
        for (extent over = 0; over < EXTENT_COUNT; over++) {
            if (REDUCTIONS[i].intrinsics[over] != call->function->intrinsic)
                continue;
            bool is_logic = call->src[1]->type->base == IR_BOOL;
            return reduce(it, subgroup, call, is_logic ? REDUCTIONS[i].on_bools : REDUCTIONS[i].op,
                          over);
        }
    }
    return NULL;
}
