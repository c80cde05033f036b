/* Names the registers that the launch fills in, and loads the rest from the launch table. */
#include "backend/amdgpu/select/select.h"

struct gcn_launch {
    gcn_operand table;
    gcn_operand group_ids[3];
    gcn_operand local_ids[3];
    gcn_operand present;
    gcn_cached *descriptors; /* by slot; block 0 stands for all */
    gcn_operand constants_descriptor;
};

gcn_operand gll_gcn_load_scalars(gcn_selector *s, gcn_op op, gcn_operand base, gcn_operand offset)
{
    const gcn_op_info *info = &gll_gcn_ops[op];
    uint32_t most_immediate = s->generation == GCN_GFX6 ? 255 * 4 : (1 << 20) - 1;
    bool is_immediate = offset.kind == GCN_CONSTANT && offset.bits <= most_immediate;
    gcn_operand sources[GCN_MAX_SOURCES] = {[GCN_DESCRIPTOR] = base};
    if (!is_immediate)
        sources[GCN_SCALAR_OFFSET] = gll_gcn_in_registers(s, offset, GCN_SCALAR, 1);
    gcn_operand result = gll_gcn_new_value(s, GCN_SCALAR, gcn_type_words(*info->results));
    gll_gcn_append(s, op, &result, 1, sources, info->sources)->immediate =
        is_immediate ? (int32_t)offset.bits : 0;
    return result;
}

static gcn_operand slot_descriptor(gcn_selector *s, uint32_t slot)
{
    gcn_cached *cached = &s->launch->descriptors[slot];
    if (!cached->operand.kind || (cached->block && cached->block != s->block))
        *cached = (gcn_cached){gll_gcn_load_scalars(s, GCN_s_load_dwordx4, s->launch->table,
                                                    gcn_constant(GCN_TABLE_SLOTS + 16 * slot)),
                               s->block, 0};
    return cached->operand;
}

gcn_operand gll_gcn_descriptor(gcn_selector *s, const dag_access *where)
{
    if (where->space == DAG_PRIVATE)
        return gcn_special(GCN_SCRATCH_DESCRIPTOR);
    return where->space == DAG_TABLE ? s->launch->constants_descriptor
                                     : slot_descriptor(s, where->slot);
}

static gcn_operand describe_table(gcn_selector *s)
{
    enum { XYZW_AS_32_BIT_FLOATS = 0x27fac };
    gcn_operand address = gll_gcn_new_value(s, GCN_SCALAR, 2);
    gll_gcn_append(s, GCN_s_getpc_b64, &address, 1, NULL, "");
    gcn_operand words[] = {gcn_word(address, 0), gcn_word(address, 1),
                           gcn_constant(4 * s->kernel->program->table_words),
                           gcn_constant(XYZW_AS_32_BIT_FLOATS)};
    return gll_gcn_collect(s, GCN_SCALAR, words, 4);
}

static gcn_operand given(gcn_selector *s, mir_operand **next, gcn_operand_kind kind, unsigned first,
                         unsigned words)
{
    gcn_operand operand = gll_gcn_new_value(s, kind, words);
    *(*next)++ = (mir_operand){operand.value, .reg = (uint16_t)first, .flags = MIR_FIXED};
    return operand;
}

/* A sum over a subgroup passes through the lanes that have no invocation, so all are turned on.
 * Their ids become zero, since the program counts on the range of an id. */
static void turn_on_all_lanes(gcn_selector *s, unsigned axes)
{
    struct gcn_launch *launch = s->launch;
    gcn_operand all = gcn_constant(UINT64_MAX);
    launch->present = gll_gcn_new_value(s, GCN_SCALAR, 2);
    gll_gcn_append(s, GCN_s_or_saveexec_b64, &launch->present, 1, &all, "l")->flags = 0;
    for (unsigned axis = 0; axis < axes; axis++)
        launch->local_ids[axis] =
            gcn_choose(s, launch->present, launch->local_ids[axis], gcn_constant(0));
}

/* The first descriptors are loaded here, behind one wait. Any more would only be spilled. */
void gll_gcn_select_entry(gcn_selector *s)
{
    enum { EARLY_SLOTS = 12 };
    uint32_t slots = s->kernel->program->interface->slots.count;
    unsigned direct = UTIL_MIN(slots, GCN_DIRECT_SLOTS), axes = gcn_local_id_count(s->kernel);
    mir_operand *next = mir_emit(s->function, MIR_DEFINE, direct + 4 + axes, 0)->operands;
    s->launch = UTIL_NEW(s->kernel->arena, struct gcn_launch);
    s->launch->descriptors = UTIL_NEW_ARRAY(s->kernel->arena, gcn_cached, slots);
    for (unsigned slot = 0; slot < direct; slot++)
        s->launch->descriptors[slot].operand = given(s, &next, GCN_SCALAR, 4 * slot, 4);
    s->launch->table = given(s, &next, GCN_SCALAR, GCN_LAUNCH_TABLE_SGPR, 2);
    for (unsigned axis = 0; axis < 3; axis++) {
        s->launch->group_ids[axis] = given(s, &next, GCN_SCALAR, GCN_GROUP_ID_SGPR + axis, 1);
        s->launch->local_ids[axis] =
            axis < axes ? given(s, &next, GCN_VECTOR, axis, 1) : gcn_constant(0);
    }
    if (s->kernel->program->interface->uses_subgroups)
        turn_on_all_lanes(s, axes);
    for (unsigned slot = direct; slot < UTIL_MIN(slots, EARLY_SLOTS); slot++) {
        slot_descriptor(s, slot);
        s->launch->descriptors[slot].block = 0;
    }
    if (s->kernel->program->table_words)
        s->launch->constants_descriptor = describe_table(s);
}

gcn_operand gll_gcn_select_given(gcn_selector *s, const dag_node *node)
{
    enum { SIZE_WORD = 2 };
    switch (node->op) {
    case DAG_group_id: return s->launch->group_ids[node->component];
    case DAG_local_id: return s->launch->local_ids[node->component];
    case DAG_present: return s->launch->present;
    case DAG_group_count:
        return gll_gcn_load_scalars(s, GCN_s_load_dword, s->launch->table,
                                    gcn_constant(GCN_TABLE_GROUP_COUNTS + 4 * node->component));
    default: return gcn_word(slot_descriptor(s, node->access.slot), SIZE_WORD);
    }
}
