/* For the passes that build on the intrinsics on lanes, which interface.h describes. */
#ifndef GLL_GLSL_ABI_LANES_H
#define GLL_GLSL_ABI_LANES_H

#include "glsl/abi/calls.h"
#include "ir/interface.h"

/* Declares a variable with the number of an invocation's lane. */
static inline ir_var *abi_declare_lane(ir_builder *b)
{
    ir_var *lane = gll_ir_built_in_variable(b, GLL_BUILT_IN_SubgroupInvocationID,
                                            ir_scalar_type(IR_UINT), IR_MODE_SYSTEM);
    gll_ir_edit_extras(b->shader, lane)->storage.kind = IR_STORAGE_LAUNCH;
    return abi_declare_global(b, lane);
}

/* ---- Each inserts a call, and returns its result. ---- */

static inline ir_value *abi_insert_running(ir_iter *it)
{
    return abi_insert_call(it, IR_INTRINSIC_lane_is_running, ir_scalar_type(IR_BOOL), 0, NULL);
}

/* Idle lanes vote too, unless `holds` has the result of abi_insert_running in it. */
static inline ir_value *abi_insert_ballot(ir_iter *it, ir_value *holds)
{
    return abi_insert_call(it, IR_INTRINSIC_lane_ballot, ir_vector_type(IR_UINT, 2), 1, &holds);
}

static inline ir_value *abi_insert_shuffle(ir_iter *it, ir_value *value, ir_value *lane)
{
    return abi_insert_call(it, IR_INTRINSIC_lane_shuffle, value->type, 2,
                           (ir_value *[]){value, lane});
}

static inline ir_value *abi_insert_swizzle(ir_iter *it, ir_value *value, uint32_t keep,
                                           uint32_t flip)
{
    ir_value *arguments[] = {value, ir_uint(&it->builder, keep), ir_uint(&it->builder, flip)};
    return abi_insert_call(it, IR_INTRINSIC_lane_swizzle, value->type, 3, arguments);
}

/* ---- lane_sets.c. A set of lanes is a uvec2, with a bit for each. ---- */

ir_value *gll_abi_first_lanes(ir_builder *b, uint32_t count);
ir_value *gll_abi_only_lane(ir_builder *b, ir_value *lane);
ir_value *gll_abi_lanes_below(ir_builder *b, ir_value *lane);
ir_value *gll_abi_lanes_up_to(ir_builder *b, ir_value *lane);

ir_value *gll_abi_is_empty(ir_builder *b, ir_value *set);
ir_value *gll_abi_count_lanes(ir_builder *b, ir_value *set);

/* Each gives -1, as a uint, for the empty set. */
ir_value *gll_abi_lowest_lane(ir_builder *b, ir_value *set);
ir_value *gll_abi_highest_lane(ir_builder *b, ir_value *set);

/* From and to the types that shaders keep sets in: uint64_t, uvec2 and uvec4. */
ir_value *gll_abi_read_set(ir_builder *b, ir_value *words);
ir_value *gll_abi_write_set(ir_builder *b, ir_value *set, const ir_type *type);

/* ---- terminated.c ---- */

/* Inserts a jump that the lanes that run take together, if the flag is set in all of them. */
void gll_abi_jump_if_all(ir_builder *b, ir_block *block, ir_stmt *before, ir_var *flag,
                         ir_stmt_kind jump);
void gll_abi_contain_terminated(ir_shader *shader, ir_var *flag);

/* ---- reductions.c ---- */

typedef struct abi_subgroup {
    uint32_t size;
    ir_var *lane;
    bool has_soft_doubles;
} abi_subgroup;

/* Inserts a reduction or a scan, and returns its result; or null for any other call. */
ir_value *gll_abi_insert_reduction(ir_iter *it, const abi_subgroup *subgroup, const ir_stmt *call);

#endif
