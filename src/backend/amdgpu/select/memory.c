/* Loads, stores and atomics in each kind of memory. The descriptors check the bounds, so an access
 * only has to be cut into the pieces that its unit has:
 *
 *     store a, group(x, y, z) [12 bytes]      buffer_store_dwordx2 x:y, a         on gfx6
 *                                             buffer_store_dword z, a offset:8
 */
#include "backend/amdgpu/select/select.h"

enum { BYTE, HALF, SIGNED_BYTE, SIGNED_HALF, NARROW_COUNT };

typedef struct memory_unit {
    uint32_t offset_range;          /* a power of two */
    gcn_op narrow[2][NARROW_COUNT]; /* loads, then stores */
    gcn_op words[2][4];
    gcn_op atomics[2][DAG_ATOMIC_COMPARE_SWAP + 1]; /* with the old value, then without */
} memory_unit;

/* clang-format off */
static const memory_unit buffer_unit = {
    1 << 12,
    {{GCN_buffer_load_ubyte, GCN_buffer_load_ushort, GCN_buffer_load_sbyte, GCN_buffer_load_sshort},
     {GCN_buffer_store_byte, GCN_buffer_store_short}},
    {{GCN_buffer_load_dword, GCN_buffer_load_dwordx2, GCN_buffer_load_dwordx3, GCN_buffer_load_dwordx4},
     {GCN_buffer_store_dword, GCN_buffer_store_dwordx2, GCN_buffer_store_dwordx3, GCN_buffer_store_dwordx4}},
    {{GCN_buffer_atomic_add, GCN_buffer_atomic_and, GCN_buffer_atomic_or, GCN_buffer_atomic_xor,
      GCN_buffer_atomic_smin, GCN_buffer_atomic_smax, GCN_buffer_atomic_umin, GCN_buffer_atomic_umax,
      GCN_buffer_atomic_swap, GCN_buffer_atomic_cmpswap}},
};

static const memory_unit lds_unit = {
    1 << 16,
    {{GCN_ds_read_u8, GCN_ds_read_u16, GCN_ds_read_i8, GCN_ds_read_i16},
     {GCN_ds_write_b8, GCN_ds_write_b16}},
    {{GCN_ds_read_b32, GCN_ds_read_b64, GCN_none, GCN_ds_read_b128},
     {GCN_ds_write_b32, GCN_ds_write_b64, GCN_none, GCN_ds_write_b128}},
    {{GCN_ds_add_rtn_u32, GCN_ds_and_rtn_b32, GCN_ds_or_rtn_b32, GCN_ds_xor_rtn_b32,
      GCN_ds_min_rtn_i32, GCN_ds_max_rtn_i32, GCN_ds_min_rtn_u32, GCN_ds_max_rtn_u32,
      GCN_ds_wrxchg_rtn_b32, GCN_ds_cmpst_rtn_b32},
     {GCN_ds_add_u32, GCN_ds_and_b32, GCN_ds_or_b32, GCN_ds_xor_b32,
      GCN_ds_min_i32, GCN_ds_max_i32, GCN_ds_min_u32, GCN_ds_max_u32,
      GCN_ds_write_b32, GCN_ds_cmpst_b32}},
};
/* clang-format on */

/* One instruction's worth of an access. */
typedef struct access {
    const dag_node *node;
    gcn_op op;
    unsigned words;
    uint32_t offset;
    gcn_operand sources[GCN_MAX_SOURCES + 1];
} access;

static const memory_unit *unit_of(const dag_node *node)
{
    return node->access.space == DAG_SHARED ? &lds_unit : &buffer_unit;
}

/* ---- Addresses ---- */

/* The DAG's addresses wrap and the hardware's do not, so an offset stays in the instruction only
 * where the sum cannot wrap. A scalar offset would escape the bounds check on gfx6. */
static void set_address(gcn_selector *s, access *a, uint32_t offset_range)
{
    const dag_node *base = gcn_source_node(s, a->node, 0);
    gcn_operand address = gcn_source(s, a->node, 0);
    uint32_t offset = a->offset + (address.kind == GCN_CONSTANT ? (uint32_t)address.bits : 0);
    uint32_t most = address.kind == GCN_CONSTANT ? 0 : base->maximum;
    bool may_wrap = (uint64_t)most + offset > UINT32_MAX;
    a->offset = may_wrap ? 0 : offset % offset_range;

    uint32_t added = offset - a->offset;
    gcn_cached *cached = &s->states[a->node->src[0]].in_vector;
    if (address.kind == GCN_CONSTANT) {
        address = gcn_constant(added);
        if (!added && a->node->access.space != DAG_SHARED)
            return;
    } else if (added) {
        if (cached->block != s->block || cached->key != added)
            *cached = (gcn_cached){gcn_op2(s, GCN_v_add_u32, address, gcn_constant(added)),
                                   s->block, added};
        address = cached->operand;
    }
    a->sources[GCN_ADDRESS] = gll_gcn_in_registers(s, address, GCN_VECTOR, 1);
}

static bool is_aligned(const gcn_selector *s, const access *a, unsigned bytes)
{
    return (gcn_source_node(s, a->node, 0)->possible | a->offset) % bytes == 0;
}

/* The widest instruction for at most `left` words, which for a load may bring one too many. */
static access next_piece(const gcn_selector *s, const dag_node *node, unsigned done, unsigned left)
{
    bool stores = node->op == DAG_store;
    access a = {node, .words = left, .offset = node->access.offset + 4 * done};
    if (node->access.space == DAG_PRIVATE) {
        a.words = 1; /* the lanes' words are interleaved */
    } else if (node->access.space != DAG_SHARED) {
        if (left == 3 && s->generation == GCN_GFX6)
            a.words = stores ? 2 : 4;
    } else if (left > 1 && (left < 4 || !is_aligned(s, &a, 16) || s->generation == GCN_GFX6)) {
        a.words = 2;
        if (!is_aligned(s, &a, 8))
            a.op = stores ? GCN_ds_write2_b32 : GCN_ds_read2_b32;
    }
    if (!a.op)
        a.op = unit_of(node)->words[stores][a.words - 1];
    return a;
}

/* `mask` is the node of the lanes that take part, or 0 for all. */
static mir_instruction *emit_access(gcn_selector *s, access *a, gcn_operand result, dag_ref mask)
{
    enum { TWO_OFFSET_RANGE = 512 };
    const gcn_op_info *info = &gll_gcn_ops[a->op];
    set_address(s, a,
                info->traits & GCN_TWO_OFFSETS ? TWO_OFFSET_RANGE : unit_of(a->node)->offset_range);
    if (info->format == GCN_MUBUF) {
        a->sources[GCN_DESCRIPTOR] = gll_gcn_descriptor(s, &a->node->access);
        a->sources[GCN_SCALAR_OFFSET] = gcn_constant(0);
    }
    s->kernel->uses_lds |= info->format == GCN_DS;

    char types[GCN_MAX_SOURCES + 2] = {0};
    memcpy(types, info->sources, info->source_count);
    if (mask && gcn_operand_of(s, mask).kind != GCN_SPECIAL) {
        a->sources[info->source_count] = gcn_operand_of(s, mask);
        types[info->source_count] = 'm';
    }
    mir_instruction *instruction =
        gll_gcn_append(s, a->op, &result, result.kind != GCN_NOTHING, a->sources, types);
    instruction->immediate = (int32_t)a->offset;
    return instruction;
}

/* ---- Loads ---- */

static gcn_operand load_piece(gcn_selector *s, access *a)
{
    gcn_operand result = gll_gcn_new_value(s, GCN_VECTOR, a->words);
    const dag_access *loaded = &a->node->access;
    bool coherent = loaded->space == DAG_BUFFER && (loaded->is_coherent || s->synchronises);
    emit_access(s, a, result, 0)->modifiers = (gcn_modifiers){.coherent = coherent}.all;
    return result;
}

static bool sign_extends(const gcn_selector *s, const dag_node *node, unsigned width)
{
    if (node->op != DAG_ifield)
        return false;
    const dag_node *offset = gcn_source_node(s, node, 1), *count = gcn_source_node(s, node, 2);
    return offset->op == DAG_const && offset->bits == 0 && count->op == DAG_const &&
           count->bits == width;
}

static gcn_operand load_narrow(gcn_selector *s, const dag_node *node)
{
    const dag_node *user = gcn_only_user(s, node);
    bool is_signed = sign_extends(s, user, 8 * node->access.bytes);
    unsigned kind = (is_signed ? SIGNED_BYTE : BYTE) + (node->access.bytes == 2);
    access a = {node, unit_of(node)->narrow[0][kind], 1, .offset = node->access.offset};
    gcn_operand result = load_piece(s, &a);
    if (is_signed)
        s->states[gcn_ref(s, user)].operand = result;
    return result;
}

/* gfx9 loads a half straight into the top of a pair. The load moves here, past no effect. */
static gcn_operand load_high_half(gcn_selector *s, const dag_node *pair)
{
    const dag_node *high = gcn_source_node(s, pair, 1);
    if (high->uses == 1 && sign_extends(s, high, 16))
        high = gcn_source_node(s, high, 0);
    if (s->generation != GCN_GFX9 || s->kernel->chip->has_sram_ecc || high->op != DAG_load ||
        high->uses != 1 || high->access.bytes != 2 || high->access.space != DAG_READ_ONLY ||
        gcn_ref(s, high) < s->last_effect)
        return (gcn_operand){0};
    access a = {high, GCN_buffer_load_short_d16_hi, 1, .offset = high->access.offset};
    a.sources[GCN_DATA] = gll_gcn_own_value(s, gcn_source(s, pair, 0), GCN_VECTOR, 1);
    gcn_operand result = gll_gcn_new_value(s, GCN_VECTOR, 1);
    emit_access(s, &a, result, 0)->operands[0].tied = 1 << GCN_DATA;
    return result;
}

static void load_uniform_words(gcn_selector *s, const dag_node *node, gcn_operand words[4])
{
    static const gcn_op ops[] = {GCN_s_buffer_load_dword, GCN_s_buffer_load_dwordx2,
                                 GCN_s_buffer_load_dwordx4, GCN_s_buffer_load_dwordx4};
    gcn_operand offset = gcn_source(s, node, 0);
    if (offset.kind == GCN_CONSTANT)
        offset = gcn_constant((uint32_t)(offset.bits + node->access.offset));
    else if (node->access.offset)
        offset = gcn_op2(s, GCN_s_add_u32, offset, gcn_constant(node->access.offset));
    gcn_op op = ops[node->access.bytes / 4 - 1];
    gll_gcn_split(s, gll_gcn_load_scalars(s, op, gll_gcn_descriptor(s, &node->access), offset),
                  words, gcn_type_words(*gll_gcn_ops[op].results));
}

static gcn_operand load(gcn_selector *s, const dag_node *node)
{
    if (node->access.bytes < 4)
        return load_narrow(s, node);
    gcn_operand words[4] = {0};
    unsigned count = node->access.bytes / 4;
    if (dag_is_scalar(node))
        load_uniform_words(s, node, words);
    for (unsigned done = 0; done < count && !dag_is_scalar(node);) {
        access a = next_piece(s, node, done, count - done);
        gll_gcn_split(s, load_piece(s, &a), words + done, a.words);
        done += a.words;
    }
    const dag_node *end = s->nodes + s->kernel->program->count;
    for (const dag_node *part = node + 1; part < end && part->op == DAG_part; part++)
        gcn_define(s, gcn_ref(s, part), words[part->component]);
    return words[0];
}

/* Also starts the loads ahead whose addresses are ready, so that all share one trip to memory and
 * one wait. */
static gcn_operand load_batch(gcn_selector *s, const dag_node *node)
{
    enum { REACH = 96, MOST_BYTES = 96 };
    gcn_operand result = load(s, node);
    dag_ref ref = gcn_ref(s, node), end = UTIL_MIN(ref + REACH, s->block_end);
    bool may_have_changed = false;
    for (unsigned bytes = node->access.bytes; ++ref < end && bytes < MOST_BYTES;) {
        const dag_node *later = &s->nodes[ref];
        may_have_changed |= dag_op_is(later->op, DAG_OP_EFFECT);
        if (!dag_is_load(later) || gcn_operand_of(s, ref).kind || !gcn_source(s, later, 0).kind ||
            (may_have_changed && later->access.space != DAG_READ_ONLY))
            continue;
        gcn_define(s, ref, load(s, later));
        bytes += UTIL_MAX(later->access.bytes, 4);
    }
    return result;
}

/* ---- Stores and atomics ---- */

static bool is_high_half(const gcn_selector *s, const dag_node *node)
{
    const dag_node *count = gcn_source_node(s, node, 1);
    return (node->op == DAG_ushr || node->op == DAG_ishr) && count->op == DAG_const &&
           count->bits == 16;
}

static void store_narrow(gcn_selector *s, const dag_node *node)
{
    const dag_node *data = gcn_source_node(s, node, 1);
    bool is_half = node->access.bytes == 2;
    access a = {node, unit_of(node)->narrow[1][is_half ? HALF : BYTE], 1,
                .offset = node->access.offset};
    gcn_operand word = gcn_source(s, node, 1);
    if (a.op == GCN_buffer_store_short && s->generation == GCN_GFX9 && is_high_half(s, data)) {
        a.op = GCN_buffer_store_short_d16_hi;
        word = gcn_source(s, data, 0);
    }
    a.sources[GCN_DATA] = gll_gcn_in_registers(s, word, GCN_VECTOR, 1);
    emit_access(s, &a, (gcn_operand){0}, node->src[2]);
}

static void store_words(gcn_selector *s, const dag_node *node)
{
    const dag_node *data = gcn_source_node(s, node, 1);
    gcn_operand words[4] = {gcn_source(s, node, 1)};
    unsigned count = data->op == DAG_group ? data->count : 1;
    for (unsigned i = 0; i < count && data->op == DAG_group; i++)
        words[i] = gcn_source(s, data, i);

    for (unsigned done = 0; done < count;) {
        access a = next_piece(s, node, done, count - done);
        bool is_split = a.op == GCN_ds_write2_b32;
        a.sources[GCN_DATA] = gll_gcn_collect(s, GCN_VECTOR, words + done, is_split ? 1 : a.words);
        if (is_split)
            a.sources[GCN_MORE_DATA] = gll_gcn_in_registers(s, words[done + 1], GCN_VECTOR, 1);
        emit_access(s, &a, (gcn_operand){0}, node->src[2]);
        done += a.words;
    }
}

/* LDS takes the comparand first. A buffer takes it second, and returns the old value over both. */
static gcn_operand atomic(gcn_selector *s, const dag_node *node)
{
    bool is_lds = node->access.space == DAG_SHARED, returns = node->uses > 0;
    bool compares = node->access.atomic == DAG_ATOMIC_COMPARE_SWAP;
    gcn_operand data[2] = {gcn_source(s, node, 1), gcn_source(s, node, compares ? 3 : 1)};
    access a = {node, unit_of(node)->atomics[is_lds && !returns][node->access.atomic],
                compares && !is_lds ? 2 : 1, .offset = node->access.offset};
    if (is_lds) {
        a.sources[GCN_DATA] = gll_gcn_in_registers(s, data[1], GCN_VECTOR, 1);
        if (compares)
            a.sources[GCN_MORE_DATA] = gll_gcn_in_registers(s, data[0], GCN_VECTOR, 1);
    } else {
        gcn_operand both = gll_gcn_collect(s, GCN_VECTOR, data, a.words);
        a.sources[GCN_DATA] = gll_gcn_own_value(s, both, GCN_VECTOR, a.words);
    }
    gcn_operand old = returns ? gll_gcn_new_value(s, GCN_VECTOR, a.words) : (gcn_operand){0};
    mir_instruction *instruction = emit_access(s, &a, old, node->src[2]);
    instruction->flags = 0;
    if (!returns || is_lds)
        return old;
    instruction->modifiers = (gcn_modifiers){.coherent = true}.all;
    instruction->operands[0].tied = 1 << GCN_DATA;
    gll_gcn_split(s, old, data, a.words);
    return data[0];
}

/* A wave's own accesses keep their order, so a group of one wave needs no s_barrier. */
static void synchronise(gcn_selector *s, const dag_node *node)
{
    gll_gcn_append(s, GCN_s_waitcnt, NULL, 0, NULL, "");
    if (node->op == DAG_barrier && gcn_waves_per_group(s->kernel) > 1)
        gll_gcn_append(s, GCN_s_barrier, NULL, 0, NULL, "");
}

gcn_operand gll_gcn_select_memory(gcn_selector *s, const dag_node *node)
{
    switch (node->op) {
    case DAG_load:
    case DAG_load_wide: return load_batch(s, node);
    case DAG_atomic: return atomic(s, node);
    case DAG_pack_halves: return load_high_half(s, node);
    case DAG_store: (node->access.bytes < 4 ? store_narrow : store_words)(s, node); break;
    case DAG_fence:
    case DAG_barrier: synchronise(s, node); break;
    default: break;
    }
    return (gcn_operand){0};
}
