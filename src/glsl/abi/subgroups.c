/* Writes subgroup operations and their built-ins with the intrinsics on lanes:
 *
 *     subgroupAny(c)                  lane_ballot(lane_is_running() && c) != 0
 *     subgroupBroadcastFirst(x)       lane_shuffle(x, findLSB(lane_ballot(lane_is_running())))
 *     subgroupQuadSwapVertical(x)     lane_swizzle(x, ~0, 2)
 *     in uvec4 gl_SubgroupEqMask;     uvec4 gl_SubgroupEqMask = uvec4(1 << lane, 0, 0, 0);
 */
#include "glsl/abi/lanes.h"
#include "glsl/abi/passes.h"
#include "ir/share.h"

/* ---- Operations ---- */

/* The lanes that run, and in which a condition holds. */
static ir_value *lanes_with(ir_iter *it, ir_value *holds)
{
    return abi_insert_ballot(it, ir_logic_and(&it->builder, abi_insert_running(it), holds));
}

static ir_value *holds_in_all(ir_iter *it, ir_value *holds)
{
    return gll_abi_is_empty(&it->builder, lanes_with(it, ir_logic_not(&it->builder, holds)));
}

static ir_value *first_running(ir_iter *it)
{
    return gll_abi_lowest_lane(&it->builder, abi_insert_ballot(it, abi_insert_running(it)));
}

/* Any number gives some lane's value. */
static ir_value *read_lane(ir_iter *it, ir_value *value, ir_value *lane)
{
    const abi_subgroup *subgroup = it->context;
    return abi_insert_shuffle(it, value, ir_and_imm(&it->builder, lane, subgroup->size - 1));
}

static ir_value *read_first(ir_iter *it, ir_value *value)
{
    return read_lane(it, value, first_running(it));
}

static ir_value *read_in_quad(ir_iter *it, ir_value *value, ir_value *index, ir_value *lane)
{
    ir_builder *b = &it->builder;
    uint32_t within = IR_QUAD_SIZE - 1;
    if (ir_is_constant(index))
        return abi_insert_swizzle(it, value, ~within, index->bits[0] & within);
    return read_lane(it, value,
                     ir_or(b, ir_and_imm(b, lane, ~within), ir_and_imm(b, index, within)));
}

static ir_value *contains(ir_builder *b, ir_value *set, ir_value *lane)
{
    return ir_logic_not(b, gll_abi_is_empty(b, ir_and(b, set, gll_abi_only_lane(b, lane))));
}

/* The operations whose first argument is a ballot, of which only the subgroup's bits count. */
static ir_value *inspect_ballot(ir_iter *it, const ir_stmt *call, ir_value *index, ir_value *lane)
{
    const abi_subgroup *subgroup = it->context;
    ir_builder *b = &it->builder;
    ir_value *set =
        ir_and(b, gll_abi_read_set(b, call->src[1]), gll_abi_first_lanes(b, subgroup->size));
    switch (call->function->intrinsic) {
    case IR_INTRINSIC_subgroup_inverse_ballot: return contains(b, set, lane);
    case IR_INTRINSIC_subgroup_bit_extract: return contains(b, set, index);
    case IR_INTRINSIC_subgroup_find_lsb: return gll_abi_lowest_lane(b, set);
    case IR_INTRINSIC_subgroup_find_msb: return gll_abi_highest_lane(b, set);
    case IR_INTRINSIC_subgroup_inclusive_bit_count:
        return gll_abi_count_lanes(b, ir_and(b, set, gll_abi_lanes_up_to(b, lane)));
    case IR_INTRINSIC_subgroup_exclusive_bit_count:
        return gll_abi_count_lanes(b, ir_and(b, set, gll_abi_lanes_below(b, lane)));
    default: return gll_abi_count_lanes(b, set);
    }
}

static ir_value *result_of(ir_iter *it, const ir_stmt *call)
{
    const abi_subgroup *subgroup = it->context;
    ir_builder *b = &it->builder;
    ir_value *lane = ir_load(b, subgroup->lane);
    if (call->function->intrinsic == IR_INTRINSIC_subgroup_elect)
        return ir_equal(b, lane, first_running(it));

    ir_value *x = call->src[1];
    ir_value *index = ir_convert(b, call->count > 2 ? call->src[2] : lane, IR_UINT);
    switch (call->function->intrinsic) {
    case IR_INTRINSIC_ballot: return gll_abi_write_set(b, lanes_with(it, x), call->src[0]->type);
    case IR_INTRINSIC_vote_all: return holds_in_all(it, x);
    case IR_INTRINSIC_vote_any: return ir_logic_not(b, gll_abi_is_empty(b, lanes_with(it, x)));
    case IR_INTRINSIC_vote_eq:
        return holds_in_all(it, ir_op2(b, IR_all_equal, x, read_first(it, x)));
    case IR_INTRINSIC_read_first_invocation: return read_first(it, x);
    /* The lanes that run agree on the index. Taking it from one lets the back end know that. */
    case IR_INTRINSIC_read_invocation: return read_lane(it, x, read_first(it, index));
    case IR_INTRINSIC_subgroup_shuffle: return read_lane(it, x, index);
    case IR_INTRINSIC_subgroup_shuffle_xor: return read_lane(it, x, ir_xor(b, lane, index));
    case IR_INTRINSIC_subgroup_shuffle_up: return read_lane(it, x, ir_sub(b, lane, index));
    case IR_INTRINSIC_subgroup_shuffle_down: return read_lane(it, x, ir_add(b, lane, index));
    case IR_INTRINSIC_subgroup_quad_broadcast: return read_in_quad(it, x, index, lane);
    case IR_INTRINSIC_subgroup_quad_swap_horizontal: return abi_insert_swizzle(it, x, ~0u, 1);
    case IR_INTRINSIC_subgroup_quad_swap_vertical: return abi_insert_swizzle(it, x, ~0u, 2);
    case IR_INTRINSIC_subgroup_quad_swap_diagonal: return abi_insert_swizzle(it, x, ~0u, 3);
    default: break;
    }
    ir_value *reduced = gll_abi_insert_reduction(it, subgroup, call);
    return reduced ? reduced : inspect_ballot(it, call, index, lane);
}

static void lower_call(ir_iter *it, ir_stmt *call)
{
    ir_builder *b = &it->builder;
    if (!abi_calls(call, IR_FAMILY_SUBGROUP))
        return;
    if (call->function->intrinsic == IR_INTRINSIC_subgroup_barrier) {
        /* Lanes run in step, so only their accesses need ordering. */
        call->function = gll_ir_intrinsic(b, IR_INTRINSIC_group_memory_barrier);
    } else if (call->src[0]) {
        ir_value *result = result_of(it, call);
        bool is_count = gll_ir_intrinsics[call->function->intrinsic].types[0] == 'u';
        abi_replace_call(it, is_count ? ir_convert(b, result, call->src[0]->type->base) : result);
    } else {
        gll_ir_remove(it);
    }
}

/* ---- Built-ins ---- */

static ir_value *local_index(ir_builder *b)
{
    ir_var *index = gll_ir_built_in_variable(b, GLL_BUILT_IN_LocalInvocationIndex,
                                             ir_scalar_type(IR_UINT), IR_MODE_SYSTEM);
    return ir_load(b, abi_declare_global(b, index));
}

/* A uint, or a set of lanes. */
static ir_value *value_of_built_in(ir_builder *b, const abi_subgroup *subgroup,
                                   gll_built_in built_in, const uint32_t group_size[3])
{
    ir_value *lane = ir_load(b, subgroup->lane), *all = gll_abi_first_lanes(b, subgroup->size);
    switch (built_in) {
    case GLL_BUILT_IN_SubgroupSize:
    case GLL_BUILT_IN_SubGroupSizeARB: return ir_uint(b, subgroup->size);
    case GLL_BUILT_IN_NumSubgroups:
        return ir_uint(b, (group_size[0] * group_size[1] * group_size[2] - 1) / subgroup->size + 1);
    case GLL_BUILT_IN_SubgroupID:
        return ir_shr_imm(b, local_index(b), util_lowest_bit(subgroup->size));
    case GLL_BUILT_IN_SubgroupEqMask:
    case GLL_BUILT_IN_SubGroupEqMaskARB: return gll_abi_only_lane(b, lane);
    case GLL_BUILT_IN_SubgroupLtMask:
    case GLL_BUILT_IN_SubGroupLtMaskARB: return gll_abi_lanes_below(b, lane);
    case GLL_BUILT_IN_SubgroupLeMask:
    case GLL_BUILT_IN_SubGroupLeMaskARB: return gll_abi_lanes_up_to(b, lane);
    case GLL_BUILT_IN_SubgroupGeMask:
    case GLL_BUILT_IN_SubGroupGeMaskARB: return ir_xor(b, all, gll_abi_lanes_below(b, lane));
    case GLL_BUILT_IN_SubgroupGtMask:
    case GLL_BUILT_IN_SubGroupGtMaskARB: return ir_xor(b, all, gll_abi_lanes_up_to(b, lane));
    default: return lane;
    }
}

static ir_value *as_declared(ir_builder *b, const ir_var *var, ir_value *value)
{
    const ir_type *type = var->type;
    bool is_set = !ir_is_scalar(value->type);
    if (is_set && (type == ir_vector_type(IR_UINT, 4) || type == ir_scalar_type(IR_UINT64)))
        return gll_abi_write_set(b, value, type);
    if (!is_set && ir_is_scalar(type) && ir_is_integer(type->base))
        return ir_convert(b, value, type->base);
    gll_fail(b->shader->job, GLL_ERROR_INVALID, var->at, "the type of '%s': expected %s, found %s",
             var->name, is_set ? "uvec4 or uint64_t" : "uint",
             gll_ir_type_name(b->shader->job->scratch, type));
}

/* Each that is used becomes a private variable, and is set before all else. */
static void lower_built_ins(ir_shader *shader, const abi_usage *usage, const abi_subgroup *subgroup,
                            const uint32_t group_size[3])
{
    ir_block settings = {0};
    ir_builder b = {.shader = shader};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !abi_is_built_in(stmt->var, IR_BUILT_IN_SUBGROUP) ||
            !abi_use_of(usage, stmt->var).is_used)
            continue;
        ir_var *var = stmt->var;
        b.at = var->at;
        ir_value *value = value_of_built_in(&b, subgroup, ir_built_in_of(var), group_size);
        var->mode = IR_MODE_AUTO;
        var->extra = NULL;
        gll_ir_link(&settings, NULL, ir_assign(&b, var, as_declared(&b, var, value)));
    }
    gll_ir_insert(&b, &shader->body, shader->body.first, &settings);
}

void gll_abi_lower_subgroups(ir_shader *shader, const abi_usage *usage, const lower_plan *plan,
                             ir_interface *interface)
{
    if (!usage->has_subgroups)
        return;
    abi_subgroup subgroup = {
        .size = interface->subgroup_size,
        .lane = abi_declare_lane(&(ir_builder){.shader = shader}),
        .has_soft_doubles = gll_plan_removed_types(plan) & IR_TYPES_DOUBLE,
    };
    gll_ir_iterate(shader, &(ir_visitor){.stmt = lower_call, .context = &subgroup});
    lower_built_ins(shader, usage, &subgroup, interface->group_size);
    interface->uses_subgroups = true;
    interface->uses_quads = shader->stage == GLL_STAGE_FRAGMENT;
}
