/* Translates reads and writes of memory into loads and stores of at most a word, and forwards
 * stored values to later loads.
 *
 * Any two buffers may overlap, so as a rule loads keep their order among the stores. A load from
 * a buffer that the shader does not write is DAG_READ_ONLY, and free to move earlier, if nothing
 * that could show it a change comes before it:
 *
 *     x = src[0];       read-only: what another invocation stores meanwhile would be a race
 *     dst[i] = x;
 *     y = src[1];       not so, unless src or dst is restrict
 */
#include "backend/dag/translate/memory.h"

#include "util/map.h"

enum { FARTHEST_FORWARDING = 8, MOST_UNROLLED_CLEARS = 16 };
#define BUFFER_LIMIT 0x7fffffffu

struct dag_memory {
    /* What may have run so far, or in an earlier iteration of a loop around this point. */
    bool has_stored; /* to a buffer that others may overlap */
    bool has_fenced; /* with the device */

    UTIL_ARRAY(uint32_t) table;
    util_map addresses; /* of the arrays in the table, by their words */
};

struct dag_memory *gll_dag_start_memory(util_arena *arena)
{
    return UTIL_NEW(arena, struct dag_memory);
}

/* One place's accesses: they differ only in their offsets and sizes. */
typedef struct transfer {
    dag_translator *t;
    dag_ref address;
    dag_ref in_range;
    dag_access access;
    uint32_t pitch;     /* from one component to the next; 0 to follow the type's layout */
    bool pairs;         /* it is a vector of 16-bit components, which move two to a word */
    uint32_t count;     /* of its components */
    uint32_t component; /* the number of the one in hand */
    unsigned mask;
    uint32_t from; /* where on the stack the next value to store is */
} transfer;

/* ---- What a load may see ---- */

void gll_dag_note_write(dag_translator *t, const ir_var *var)
{
    t->memory->has_stored |= var->mode == IR_MODE_STORAGE && !(var->qualifiers & IR_RESTRICT);
}

static dag_scope scope_of(const ir_function *fence)
{
    bool is_local = fence->intrinsic == IR_INTRINSIC_memory_barrier_shared ||
                    fence->intrinsic == IR_INTRINSIC_group_memory_barrier;
    return is_local ? DAG_SCOPE_GROUP : DAG_SCOPE_DEVICE;
}

void gll_dag_note_call(dag_translator *t, const ir_function *function)
{
    t->memory->has_fenced |= gll_ir_intrinsics[function->intrinsic].family == IR_FAMILY_FENCE &&
                             scope_of(function) == DAG_SCOPE_DEVICE;
}

void gll_dag_fence(dag_translator *t, const ir_function *fence)
{
    gll_dag_note_call(t, fence);
    gll_dag_effect(t->g, &(dag_node){.op = DAG_fence, .scope = scope_of(fence)});
}

static dag_space space_of(const dag_translator *t, const dag_place *place)
{
    ir_storage storage = ir_storage_of(place->var);
    if (storage.kind == IR_STORAGE_SHARED)
        return DAG_SHARED;
    const gll_slot *slot = &t->program->interface->slots.items[storage.slot];
    if (ir_slot_holds_values(slot))
        return DAG_READ_ONLY;
    bool may_differ = slot->is_written || ir_is_coherent(place->var) || t->memory->has_fenced ||
                      (t->memory->has_stored && !(place->var->qualifiers & IR_RESTRICT));
    return may_differ ? DAG_BUFFER : DAG_READ_ONLY;
}

/* ---- Transfers ---- */

static dag_ref scaled_index(dag_graph *g, const dag_place *place, uint32_t scale)
{
    return place->index ? dag_scaled(g, place->index, place->step * scale) : DAG_ZERO;
}

static bool moves_in_pairs(const dag_place *place)
{
    const ir_type *type = place->layout.type;
    return ir_is_scalar_or_vector(type) && ir_bit_width(type->base) == 16 &&
           !place->layout.row_major &&
           (place->layout.offset | place->step | place->stride) % 4 == 0;
}

static transfer begin_transfer(dag_translator *t, const dag_place *place)
{
    dag_graph *g = t->g;
    transfer move = {.t = t, .in_range = place->in_range, .count = place->layout.type->components};
    if (place->kind == DAG_IN_PRIVATE) {
        move.pitch = dag_private_pitch(place->var->type);
        move.address = scaled_index(g, place, move.pitch);
        move.access.space = DAG_PRIVATE;
        move.access.offset = t->variables[place->var->id].first - 1 + place->first * move.pitch;
        return move;
    }

    move.access =
        (dag_access){.space = space_of(t, place), .slot = (uint16_t)ir_storage_of(place->var).slot};
    move.pairs = moves_in_pairs(place);
    move.address = scaled_index(g, place, 1);
    if (place->element && dag_is(g, place->element, DAG_const)) {
        uint64_t start = g->nodes[place->element].bits * place->stride;
        if (start + place->layout.offset > BUFFER_LIMIT)
            move.in_range = DAG_FALSE;
        move.access.offset = (uint32_t)start;
    } else if (place->element) {
        dag_node element = {.op = DAG_element,
                            .type = DAG_WORD,
                            .count = 3,
                            .src = {place->element, dag_word(g, place->stride), move.address},
                            .access = {0}};
        move.address = gll_dag_intern(g, &element);
    }
    return move;
}

static dag_access access_at(const transfer *move, uint32_t offset, unsigned bytes)
{
    dag_access access = move->access;
    access.offset += move->pitch ? move->component * move->pitch + offset : offset;
    access.bytes = (uint8_t)bytes;
    return access;
}

/* How many elements fit into a buffer or into shared memory, if the first one ends at `end`. */
static dag_ref elements_within(const dag_translator *t, dag_space space, uint32_t slot,
                               uint32_t end, uint32_t stride)
{
    dag_graph *g = t->g;
    dag_ref size = space == DAG_SHARED ? dag_word(g, t->program->interface->shared_bytes)
                                       : gll_dag_input(g, DAG_buffer_size, slot, BUFFER_LIMIT);
    dag_ref reach = dag_imm(g, DAG_umax, dag_imm(g, DAG_iadd, size, stride), end);
    dag_ref operands[4] = {dag_imm(g, DAG_isub, reach, end), dag_word(g, stride)};
    return gll_dag_componentwise(g, IR_div, IR_UINT, operands);
}

dag_ref gll_dag_unsized_length(dag_translator *t, const dag_place *array)
{
    uint32_t stride = array->layout.type->stride;
    return elements_within(t, space_of(t, array), ir_storage_of(array->var).slot,
                           array->layout.offset + stride, stride);
}

/* What a load gives after a store of `value`, which the bounds check may have dropped. Gives 0 if
 * that is unclear. */
static dag_ref stored_value(const dag_translator *t, dag_ref address, dag_access access,
                            dag_ref value)
{
    dag_graph *g = t->g;
    dag_node element = g->nodes[address];
    bool is_element = element.op == DAG_element;
    if (access.space != DAG_BUFFER && !is_element)
        return value;
    if ((is_element ? element.src[2] : address) != DAG_ZERO)
        return 0;
    uint32_t stride = is_element ? (uint32_t)g->nodes[element.src[1]].bits : 1;
    dag_ref length =
        elements_within(t, access.space, access.slot, access.offset + access.bytes, stride);
    dag_ref inside = dag_op2(g, DAG_ult, is_element ? element.src[0] : DAG_ZERO, length);
    return gll_dag_select(g, inside, value, DAG_ZERO);
}

/* Looks back past the stores that are known to lie beside the load. */
static dag_ref forwarded(const transfer *move, dag_access access)
{
    dag_graph *g = move->t->g;
    const dag_node *store = &g->nodes[g->states[access.space]];
    for (unsigned i = 0; i < FARTHEST_FORWARDING; i++, store = &g->nodes[store->src[DAG_STATE]]) {
        if (store->op != DAG_store || store->src[0] != move->address ||
            store->access.slot != access.slot)
            break;
        if (store->access.offset >= access.offset + access.bytes ||
            access.offset >= store->access.offset + store->access.bytes)
            continue;
        if (store->access.offset != access.offset || store->access.bytes != access.bytes ||
            store->src[2] != move->in_range)
            break;
        dag_ref value = gll_dag_extend(g, store->src[1], 8 * access.bytes, false);
        return stored_value(move->t, move->address, access, value);
    }
    return 0;
}

static dag_ref load(const transfer *move, uint32_t offset, unsigned bytes)
{
    dag_graph *g = move->t->g;
    if (move->in_range == DAG_FALSE)
        return DAG_ZERO;
    dag_node node = {.op = DAG_load,
                     .type = DAG_WORD,
                     .count = 1,
                     .src = {move->address, [DAG_STATE] = g->states[move->access.space]},
                     .access = access_at(move, offset, bytes)};
    dag_ref value = forwarded(move, node.access);
    return gll_dag_select(g, move->in_range, value ? value : gll_dag_intern(g, &node), DAG_ZERO);
}

static void store(const transfer *move, uint32_t offset, unsigned bytes, dag_ref value)
{
    dag_graph *g = move->t->g;
    dag_node node = {.op = DAG_store,
                     .count = 3,
                     .src = {move->address, value, move->in_range, g->states[move->access.space]},
                     .access = access_at(move, offset, bytes)};
    if (move->in_range != DAG_FALSE)
        gll_dag_effect(g, &node);
}

static bool is_paired(const transfer *move)
{
    /* Only a vector has a mask, so with one the component's number is below four. */
    return move->pairs && (move->component | 1) < move->count &&
           (!move->mask || (move->mask >> (move->component & ~1u) & 3) == 3);
}

static void read_component(void *context, ir_base base, uint32_t offset)
{
    transfer *move = context;
    dag_graph *g = move->t->g;
    unsigned width = move->pitch ? 32 : UTIL_MIN(ir_bit_width(base), 32);
    offset = move->pitch ? 0 : offset;

    dag_ref value;
    if (is_paired(move))
        value = dag_imm(g, DAG_ushr, load(move, offset & ~3u, 4), 8 * (offset & 3));
    else
        value = load(move, offset, width / 8);
    if (base == IR_DOUBLE)
        value = dag_op2(g, DAG_dpack, value, load(move, offset + 4, 4));
    else if (base == IR_BOOL)
        value = gll_dag_convert(g, value, IR_UINT, IR_BOOL);
    else
        value = gll_dag_extend(g, value, width, ir_is_signed(base));
    dag_push(move->t, value);
    move->component++;
}

/* A narrow store needs no extension of its value. */
static dag_ref low_bits(const dag_graph *g, dag_ref value, unsigned width)
{
    const dag_node *node = &g->nodes[value];
    const dag_node *second = &g->nodes[node->src[1]], *third = &g->nodes[node->src[2]];
    bool masks = node->op == DAG_iand && second->op == DAG_const &&
                 (~second->bits & util_low_mask(width)) == 0;
    bool extends = node->op == DAG_ifield && node->src[1] == DAG_ZERO && third->op == DAG_const &&
                   third->bits >= width;
    return masks || extends ? node->src[0] : value;
}

static void write_component(void *context, ir_base base, uint32_t offset)
{
    transfer *move = context;
    dag_graph *g = move->t->g;
    unsigned width = move->pitch ? 32 : ir_bit_width(base);
    offset = move->pitch ? 0 : offset;

    if (!move->mask || move->mask >> move->component & 1) {
        const dag_ref *value = &move->t->stack.items[move->from++];
        if (base == IR_DOUBLE) {
            store(move, offset, 4, dag_op1(g, DAG_dlow, *value));
            store(move, offset + 4, 4, dag_op1(g, DAG_dhigh, *value));
        } else if (base == IR_BOOL) {
            store(move, offset, 4, gll_dag_convert(g, *value, IR_BOOL, IR_UINT));
        } else if (!is_paired(move)) {
            store(move, offset, width / 8, low_bits(g, *value, width));
        } else if (move->component % 2 == 0) {
            store(move, offset, 4, dag_op2(g, DAG_pack_halves, value[0], value[1]));
        }
    }
    move->component++;
}

void gll_dag_read_memory(dag_translator *t, const dag_place *place)
{
    transfer move = begin_transfer(t, place);
    move.access.is_coherent = ir_is_memory(place->var) && ir_is_coherent(place->var);
    if (move.access.is_coherent)
        gll_dag_effect(t->g, &(dag_node){.op = DAG_refresh});
    gll_ir_place_scalars(place->layout, read_component, &move);
}

void gll_dag_write_memory(dag_translator *t, const dag_place *place, unsigned mask, uint32_t from)
{
    transfer move = begin_transfer(t, place);
    move.mask = mask;
    move.from = from;
    gll_dag_note_write(t, place->var);
    gll_ir_place_scalars(place->layout, write_component, &move);
}

static dag_atomic_kind atomic_kind(ir_intrinsic intrinsic, bool is_signed)
{
    switch (intrinsic) {
    case IR_INTRINSIC_atomic_add: return DAG_ATOMIC_ADD;
    case IR_INTRINSIC_atomic_and: return DAG_ATOMIC_AND;
    case IR_INTRINSIC_atomic_or: return DAG_ATOMIC_OR;
    case IR_INTRINSIC_atomic_xor: return DAG_ATOMIC_XOR;
    case IR_INTRINSIC_atomic_min: return is_signed ? DAG_ATOMIC_IMIN : DAG_ATOMIC_UMIN;
    case IR_INTRINSIC_atomic_max: return is_signed ? DAG_ATOMIC_IMAX : DAG_ATOMIC_UMAX;
    case IR_INTRINSIC_atomic_exchange: return DAG_ATOMIC_EXCHANGE;
    default: return DAG_ATOMIC_COMPARE_SWAP;
    }
}

dag_ref gll_dag_atomic(dag_translator *t, const dag_place *place, ir_intrinsic intrinsic,
                       dag_ref value, dag_ref comparand)
{
    transfer move = begin_transfer(t, place);
    if (move.in_range == DAG_FALSE)
        return DAG_ZERO;
    dag_node node = {.op = DAG_atomic,
                     .type = DAG_WORD,
                     .count = comparand ? 4 : 3,
                     .src = {move.address, value, move.in_range, comparand},
                     .access = access_at(&move, place->layout.offset, 4)};
    node.access.atomic = atomic_kind(intrinsic, ir_is_signed(place->layout.type->base));
    gll_dag_note_write(t, place->var);
    return gll_dag_select(t->g, move.in_range, gll_dag_effect(t->g, &node), DAG_ZERO);
}

/* ---- The table and private memory ---- */

/* Gives the address of the words from `first` to the table's end, and drops them if an earlier
 * access left the same ones. */
static uint32_t share_table(dag_translator *t, uint32_t first)
{
    size_t bytes = (t->memory->table.count - first) * sizeof(uint32_t);
    const uint32_t *earlier =
        gll_map_find(&t->memory->addresses, t->memory->table.items + first, bytes);
    if (earlier) {
        t->memory->table.count = first;
        return *earlier;
    }
    util_arena *arena = t->g->arena;
    uint32_t address = first * sizeof(uint32_t);
    const void *key = util_duplicate(arena, t->memory->table.items + first, bytes);
    *gll_map_entry(arena, &t->memory->addresses, key, bytes) =
        util_duplicate(arena, &address, sizeof address);
    return address;
}

void gll_dag_read_table(dag_translator *t, const dag_place *place, uint32_t first)
{
    dag_graph *g = t->g;
    transfer move = {.t = t,
                     .in_range = place->in_range,
                     .access = {.space = DAG_TABLE},
                     .pitch = dag_private_pitch(place->layout.type)};
    uint32_t first_word = t->memory->table.count;
    for (uint32_t i = first; i < t->stack.count; i++)
        for (unsigned byte = 0; byte < move.pitch; byte += 4)
            util_push(g->arena, &t->memory->table,
                      (uint32_t)(g->nodes[t->stack.items[i]].bits >> 8 * byte));
    t->stack.count = first;

    move.access.offset = share_table(t, first_word);
    t->program->table = t->memory->table.items;
    t->program->table_words = t->memory->table.count;
    move.address = scaled_index(g, place, move.pitch);
    gll_ir_place_scalars(place->layout, read_component, &move);
}

void gll_dag_clear_private(dag_translator *t, uint32_t address, uint32_t bytes)
{
    dag_graph *g = t->g;
    transfer move = {.t = t,
                     .address = DAG_ZERO,
                     .in_range = DAG_TRUE,
                     .access = {.space = DAG_PRIVATE, .offset = address}};
    if (bytes <= 4 * MOST_UNROLLED_CLEARS) {
        for (uint32_t offset = 0; offset < bytes; offset += 4)
            store(&move, offset, 4, DAG_ZERO);
        return;
    }
    /* One trip, as far as the budget goes: this loop is not the shader's. */
    dag_ref loop = gll_dag_next_marker(g, 0, DAG_loop, 0);
    g->nodes[loop].marker.trips = 1;
    move.address = gll_dag_append(
        g, &(dag_node){.op = DAG_phi, .type = DAG_WORD, .count = 2, .src = {DAG_ZERO}});
    dag_ref test =
        gll_dag_next_marker(g, loop, DAG_break_if, dag_imm(g, DAG_ieq, move.address, bytes));
    store(&move, 0, 4, DAG_ZERO);
    dag_ref next = dag_imm(g, DAG_iadd, move.address, 4);
    g->nodes[move.address].src[1] = next;
    gll_dag_next_marker(g, test, DAG_end_loop, DAG_FALSE);
}
