/* Derivatives and subgroup operations, wherever control has led. What a lane that does not run
 * would give is undefined, so a ballot hides it. */
#include "generator.h"

#define REDUCTION(op)                                                                              \
    {                                                                                              \
        IR_INTRINSIC_subgroup_##op, IR_INTRINSIC_subgroup_inclusive_##op,                          \
            IR_INTRINSIC_subgroup_exclusive_##op, IR_INTRINSIC_subgroup_clustered_##op             \
    }

static const ir_intrinsic ARITHMETIC[4][4] = {REDUCTION(add), REDUCTION(mul), REDUCTION(min),
                                              REDUCTION(max)};
static const ir_intrinsic LOGIC[3][4] = {REDUCTION(and), REDUCTION(or), REDUCTION(xor)};

static const ir_type *const BOOL = &gll_ir_numeric_types[IR_BOOL][0][0];
static const ir_type *const WORD = &gll_ir_numeric_types[IR_UINT][0][0];

/* The arguments may be null from the last on. */
static ir_value *call(generator *g, ir_block *block, ir_intrinsic intrinsic, const ir_type *type,
                      ir_value *first, ir_value *second)
{
    ir_value *result = ir_load(g->b, add_local(g, "across", type));
    emit(block, gll_ir_call(g->b, gll_ir_intrinsic(g->b, intrinsic), result, !!first + !!second,
                            (ir_value *[]){first, second}));
    return result;
}

static ir_value *ballot(generator *g, ir_block *block, ir_value *holds)
{
    return call(g, block, IR_INTRINSIC_ballot, ir_vector_type(IR_UINT, 4), holds, NULL);
}

/* `int64` and `fp64` by themselves refuse to compute across lanes. */
static const ir_type *computed_type(generator *g, ir_type_set allowed)
{
    if (g->plan->same_functions)
        allowed &= IR_TYPES_INT32 | IR_TYPES_FLOAT32 | IR_TYPES_BOOL;
    return random_vector_type(g, g->plan->is_relaxed ? allowed & ~IR_TYPES_FLOAT : allowed);
}

/* Floats are combined in one order on every target. */
static ir_value *reduction(generator *g, ir_block *block)
{
    bool is_logic = one_in(g, 3);
    const ir_intrinsic *row = is_logic ? LOGIC[pick(g, 3)] : ARITHMETIC[pick(g, 4)];
    const ir_type *type =
        computed_type(g, is_logic ? IR_TYPES_INTEGER | IR_TYPES_BOOL : IR_TYPES_NUMBER);
    unsigned extent = pick(g, 4);
    ir_value *cluster = extent == 3 ? ir_uint(g->b, 1u << pick(g, 7)) : NULL;
    ir_value *result = call(g, block, row[extent], type, random_value(g, type, 1), cluster);
    return ir_is_float(type->base) ? ir_add_imm(g->b, result, 0) : result;
}

static ir_value *vote(generator *g, ir_block *block)
{
    static const ir_intrinsic COUNTS[] = {IR_INTRINSIC_subgroup_bit_count,
                                          IR_INTRINSIC_subgroup_inclusive_bit_count,
                                          IR_INTRINSIC_subgroup_exclusive_bit_count};
    ir_value *holds = random_value(g, BOOL, 1);
    switch (pick(g, 7)) {
    case 0: return call(g, block, IR_INTRINSIC_vote_any, BOOL, holds, NULL);
    case 1: return call(g, block, IR_INTRINSIC_vote_all, BOOL, holds, NULL);
    case 2: return call(g, block, IR_INTRINSIC_subgroup_elect, BOOL, NULL, NULL);
    case 3: return ballot(g, block, holds);
    case 4:
        if (g->b->shader->stage != GLL_STAGE_FRAGMENT)
            return holds;
        return call(g, block, IR_INTRINSIC_is_helper_invocation, BOOL, NULL, NULL);
    case 5: {
        ir_value *value = random_value(g, computed_type(g, IR_TYPES_ALL), 0);
        return call(g, block, IR_INTRINSIC_vote_eq, BOOL, value, NULL);
    }
    default: {
        ir_intrinsic count = COUNTS[pick(g, UTIL_COUNT(COUNTS))];
        return call(g, block, count, WORD, ballot(g, block, holds), NULL);
    }
    }
}

static ir_value *zero_unless(generator *g, ir_value *holds, ir_value *value)
{
    return ir_select(g->b, holds, value, gll_ir_constant(g->b, value->type, NULL));
}

static ir_value *move(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    ir_value *value = random_value(g, random_vector_type(g, IR_TYPES_ALL), 1);
    ir_value *lane = ir_load(b, g->lane), *size = ir_load(b, g->subgroup_size);
    ir_value *index = one_in(g, 2) ? ir_uint(b, pick(g, 64)) : random_value(g, WORD, 1);
    index = ir_and(b, index, ir_sub_imm(b, size, 1));
    ir_value *source = index;
    ir_intrinsic intrinsic = IR_INTRINSIC_subgroup_shuffle;
    switch (pick(g, 7)) {
    case 0: return call(g, block, IR_INTRINSIC_read_first_invocation, value->type, value, NULL);
    case 1: intrinsic = IR_INTRINSIC_subgroup_shuffle_xor, source = ir_xor(b, lane, index); break;
    case 2: intrinsic = IR_INTRINSIC_subgroup_shuffle_up, source = ir_sub(b, lane, index); break;
    case 3: intrinsic = IR_INTRINSIC_subgroup_shuffle_down, source = ir_add(b, lane, index); break;
    case 4:
        intrinsic = IR_INTRINSIC_subgroup_quad_broadcast, index = ir_uint(b, pick(g, 4));
        source = ir_or(b, ir_and_imm(b, lane, ~3), index);
        break;
    case 5:
        intrinsic = IR_INTRINSIC_subgroup_quad_swap_diagonal, index = NULL;
        source = ir_xor_imm(b, lane, 3);
        break;
    default: break;
    }
    ir_value *moved = call(g, block, intrinsic, value->type, value, index);
    ir_value *running = ballot(g, block, ir_bool(b, true));
    ir_value *runs = call(g, block, IR_INTRINSIC_subgroup_bit_extract, BOOL, running,
                          ir_min(b, source, ir_sub_imm(b, size, 1)));
    return zero_unless(g, ir_logic_and(b, runs, ir_less(b, source, size)), moved);
}

ir_value *zero_in_broken_quads(generator *g, ir_block *block, ir_value *value)
{
    ir_builder *b = g->b;
    ir_value *running =
        call(g, block, IR_INTRINSIC_subgroup_clustered_add, WORD, ir_uint(b, 1), ir_uint(b, 4));
    return zero_unless(g, ir_equal_imm(b, running, 4), value);
}

/* Of whole numbers, so that it is exact however it is relaxed. */
static ir_value *derivative(generator *g, ir_block *block)
{
    static const ir_op OPS[] = {IR_dfdx, IR_dfdx_fine, IR_dfdx_coarse,
                                IR_dfdy, IR_dfdy_fine, IR_dfdy_coarse};
    ir_builder *b = g->b;
    ir_value *bits = random_value(g, ir_vector_type(IR_INT, 1 + pick(g, 4)), 2);
    ir_value *value = ir_convert(b, ir_shr_imm(b, bits, 12), IR_FLOAT);
    ir_value *slope = ir_convert(b, ir_op1(b, OPS[pick(g, UTIL_COUNT(OPS))], value), IR_INT);
    return zero_in_broken_quads(g, block, slope);
}

void choose_lanes(generator *g)
{
    if (g->plan->is_for_driver || !one_in(g, 3))
        return;
    g->lane = add_built_in(g, GLL_BUILT_IN_SubgroupInvocationID, 1);
    g->subgroup_size = add_built_in(g, GLL_BUILT_IN_SubgroupSize, 1);
}

void emit_crossing(generator *g, ir_block *block)
{
    static ir_value *(*const KINDS[])(generator *, ir_block *) = {reduction, vote, move,
                                                                  derivative};
    bool is_fragment = g->b->shader->stage == GLL_STAGE_FRAGMENT;
    ir_value *result = KINDS[pick(g, UTIL_COUNT(KINDS) - !is_fragment)](g, block);
    ir_value *target = variable_of(g, result->type);
    emit(block, gll_ir_assign(g->b, target, result));
    if (one_in(g, 2))
        emit_observation(g, block, target);
}
