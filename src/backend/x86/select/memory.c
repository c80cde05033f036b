/* Selects loads, stores and atomics, and their bounds checks.
 *
 * One check decides for a whole vector of lanes. If every lane is in bounds and, for a store, takes
 * part, lanes.c moves them unchecked. Otherwise a cold loop goes through them one by one. For a
 * load that loop only fills the bounce buffer, so the same code then reads either:
 *
 *     x = load a [stride 4]       p = base + a
 *                                 if (a + 4 * lanes > size) { lane_loop;  p = bounce }
 *                                 movups x, [p]
 *
 * The vectors of a run are mostly neighbours in memory too, and then share the check and the loop:
 * see neighbours.c.
 *
 * A texture's loads need not give zero outside it, so they take no branch: pminud confines them.
 */
#include "backend/x86/select/access.h"

enum { LARGEST_DISPLACEMENT = 1 << 30 };

/* The words of each joined vector. */
typedef struct stored {
    mir_value words[X86_LONGEST_RUN][X86_MOST_WORDS];
} stored;

/* ---- Checks and slow paths ---- */

static mir_value offsets_of(x86_access *a)
{
    if (!a->offsets) {
        a->offsets = x86_lane_offsets(a);
        if (a->confine)
            a->offsets = X86_DO(a->s->b, X86_pminud, a->offsets, a->confine->last);
    }
    return a->offsets;
}

/* A small offset can go in the displacement, because the check is in 64 bits: a sum that should
 * wrap round fails it. That is right for a vector, whose slow path adds in 32 bits. */
static void find_start(x86_access *a, bool may_fail_check)
{
    uint32_t offset = a->offset;
    bool cannot_wrap = a->address->maximum <= UINT32_MAX - offset;
    a->start = gll_x86_scalar_of(a->s, a->node->src[0]);
    if (offset < LARGEST_DISPLACEMENT && (cannot_wrap || may_fail_check))
        a->displacement = offset;
    else
        a->start = X86_READ(a->s->b, X86_lea, x86_offset(a->start, offset));
}

static x86_address first_lane(const x86_access *a, mir_value base)
{
    return (x86_address){
        .base = base, .index = a->start, .scale = 1, .displacement = (int32_t)a->displacement};
}

/* `span` counts from the address of lane 0, or of each lane if they are scattered. */
static bool needs_check(const x86_access *a, uint32_t span)
{
    if (a->node->access.space != DAG_SHARED)
        return a->region->size;
    if (a->stride && !a->is_regular)
        return true;
    uint64_t end = (uint64_t)a->address->maximum + a->offset + span;
    return end > a->region->known_bytes;
}

static mir_value end_of(const x86_access *a, uint32_t span)
{
    x86_address end = x86_offset(a->start, a->displacement + span);
    end.index = a->region->pitch;
    end.scale = a->node->access.is_block; /* whose span is that of its upper row */
    return X86_READ(a->s->b, X86_lea | X86_QUAD, end);
}

/* Leaves X86_ABOVE in the flags if the span reaches past the region. */
static void compare_end(const x86_access *a, uint32_t span)
{
    X86_DO(a->s->b, X86_cmp | X86_QUAD, end_of(a, span), a->region->size);
}

/* A vector that is negative in the lanes whose span reaches past the region. */
static mir_value lanes_outside(const x86_access *a, uint32_t span)
{
    x86_selector *s = a->s;
    mir_value last = X86_DO(s->b, X86_psubd, a->region->size_vector, gll_x86_splat(s->b, span));
    mir_value beyond = X86_DO(s->b, X86_pcmpgtd, a->offsets, last);
    bool may_be_negative = a->stride || (uint64_t)a->address->maximum + a->offset > INT32_MAX;
    return may_be_negative ? X86_DO(s->b, X86_por, beyond, a->offsets) : beyond;
}

static mir_value all_lanes(x86_builder *b, unsigned vectors)
{
    return gll_x86_word(b, (uint32_t)util_low_mask(vectors * b->lanes));
}

static mir_value lane_bits(x86_selector *s, dag_ref mask)
{
    if (s->nodes[mask].op == DAG_const)
        return all_lanes(s->b, s->nodes[mask].bits ? 1 : 0);
    /* Made anew, the mask may need no code outside a slow path. */
    const dag_node *node = &s->nodes[mask];
    return X86_DO(s->b, X86_movmskps,
                  node->op == DAG_lanes_below ? gll_x86_lanes_below(s, node)
                                              : gll_x86_vector_of(s, mask));
}

/* Gives whether the loop finds the other lanes' offsets from the first's. */
static bool stage_offsets(x86_access *a)
{
    x86_builder *b = a->s->b;
    if (!a->is_regular || a->node->access.is_block || a->node->op == DAG_atomic) {
        X86_DO_AT(b, X86_movaps_store, x86_staged_offsets(), offsets_of(a));
        return false;
    }
    mir_value first = gll_x86_scalar_of(a->s, a->node->src[0]);
    if (a->offset)
        first = X86_READ(b, X86_lea, x86_offset(first, a->offset));
    X86_DO_AT(b, X86_mov_store, x86_staged_offsets(), first);
    return true;
}

static void loop_over_lanes(x86_access *a, mir_value lanes, uint32_t stride)
{
    mir_function *function = a->s->b->function;
    const dag_node *node = a->node;
    bool is_linear = stage_offsets(a);
    mir_instruction *loop =
        mir_emit(function, X86_lane_loop, X86_LOOP_BASE, X86_LOOP_OPERAND_COUNT - X86_LOOP_BASE);
    for (unsigned i = 0; i < X86_LOOP_BASE; i++)
        loop->operands[i] =
            (mir_operand){mir_new_value(function, MIR_SCALAR, 1, 1), .flags = MIR_EARLY};
    if (node->op == DAG_atomic)
        loop->operands[X86_LOOP_WORD].flags |= MIR_FIXED;
    loop->operands[X86_LOOP_BASE].value = a->region->base;
    loop->operands[X86_LOOP_SIZE].value = a->region->size;
    loop->operands[X86_LOOP_LANES].value = lanes;
    loop->immediate = (int32_t)stride;
    loop->modifiers =
        (x86_modifiers){.work = {node->op == DAG_load_wide ? DAG_load : node->op, (uint8_t)a->bytes,
                                 node->access.atomic, node->access.space == DAG_BUFFER, is_linear}}
            .bits;
}

typedef struct two_paths {
    mir_label fast;
    mir_label meet;
} two_paths;

/* The slow path comes first in the machine IR, so that what it reads can die on the fast path. */
static two_paths begin_slow_path(x86_builder *b, x86_condition condition)
{
    mir_label slow = gll_x86_new_cold_block(b), fast = gll_mir_new_block(b->function);
    gll_x86_branch(b, condition, slow, fast, slow);
    return (two_paths){fast, gll_mir_new_block(b->function)};
}

/* ---- Loads ---- */

/* Leaves a load's lanes where they are if they are in bounds, or else points them at a padded copy.
 */
static void check_load(x86_access *a, x86_spread *spread, uint32_t span)
{
    x86_builder *b = a->s->b;
    if (a->is_regular) {
        compare_end(a, span);
    } else {
        mir_value outside = X86_DO(b, X86_movmskps, lanes_outside(a, span));
        X86_DO(b, X86_test, outside, outside);
    }
    unsigned count = a->is_regular ? 1 : 2; /* a pointer, and offsets */
    two_paths paths = begin_slow_path(b, a->is_regular ? X86_ABOVE : X86_NOT_EQUAL);
    loop_over_lanes(a, all_lanes(b, a->vectors), a->is_regular ? a->stride : X86_WIDEST_ACCESS);
    mir_value place[2] = {
        X86_READ(b, X86_lea | X86_QUAD, x86_fixed(X86_RBX, offsetof(x86_common, bounce)))};
    if (!a->is_regular)
        place[1] = gll_x86_steps(b, X86_WIDEST_ACCESS);
    gll_mir_jump(b->function, paths.meet, place, count);

    gll_mir_start_block(b->function, paths.fast, NULL, 0);
    gll_mir_jump(b->function, paths.meet, (mir_value[]){spread->first.base, spread->offsets.vector},
                 count);
    place[0] = spread->first.base = mir_new_value(b->function, MIR_SCALAR, 1, 1);
    if (!a->is_regular)
        place[1] = spread->offsets.vector = mir_new_value(b->function, MIR_VECTOR, 1, 1);
    gll_mir_start_block(b->function, paths.meet, place, count);
    a->s->memory_epoch++;
}

/* The results of a load, in the order of its words; null where one is unused. */
static void find_results(x86_selector *s, const dag_node *load, x86_selected **results)
{
    dag_ref ref = (dag_ref)(load - s->nodes);
    if (load->op == DAG_load) {
        results[0] = &s->selected[ref];
        return;
    }
    for (unsigned left = util_count_ones(load->access.parts); left > 0; left--) {
        ref++;
        results[s->nodes[ref].component] = &s->selected[ref];
    }
}

/* A second read of coherent memory could give the one value's users two. */
static void offer_reload(const x86_access *a, x86_selected *result, x86_address address)
{
    x86_selector *s = a->s;
    if (a->node->access.is_coherent)
        return;
    util_push(s->b->function->arena, &s->loads, (x86_load){address, s->memory_epoch});
    result->load = s->loads.count;
}

/* Out of bounds, the pointer is turned to a zero, which needs no branch. */
static void load_scalars(x86_access *a, x86_selected **results)
{
    x86_selector *s = a->s;
    unsigned unit = UTIL_MIN(a->bytes, 4);
    for (unsigned i = 0; i < a->word_count; i++) {
        if (!results[i])
            continue;
        x86_access word = *a;
        word.offset += 4 * i;
        find_start(&word, false);
        x86_address address = first_lane(&word, a->region->base);
        if (needs_check(&word, unit)) {
            mir_value inside = X86_READ(s->b, X86_lea | X86_QUAD, address);
            mir_value zero =
                X86_READ(s->b, X86_lea | X86_QUAD, x86_fixed(X86_RBX, offsetof(x86_common, zero)));
            compare_end(&word, unit);
            address = x86_offset(X86_DO(s->b, X86_cmov | X86_QUAD, inside, zero, X86_ABOVE), 0);
        }
        results[i]->scalar = X86_READ(s->b, x86_load_opcode(unit), address);
        if (unit == 4)
            offer_reload(a, results[i], address);
    }
}

static void load_vector(const x86_access *a, unsigned vector, x86_spread spread)
{
    x86_selector *s = a->s;
    x86_selected *results[X86_MOST_WORDS] = {0};
    mir_value words[X86_MOST_WORDS];
    find_results(s, a->joined[vector], results);
    spread.first = x86_plus(spread.first, x86_distance_of(a, vector));
    gll_x86_load_lanes(s->b, &spread, results[0] && results[0]->feeds_float, words);
    for (unsigned i = 0; i < a->word_count; i++) {
        if (!results[i])
            continue;
        results[i]->vector = words[i];
        if (spread.stride == 4 && a->bytes >= 4 && s->b->has_avx) /* SSE would need it aligned */
            offer_reload(a, results[i], x86_plus(spread.first, 4 * (size_t)i));
    }
}

static void load_vectors(x86_access *a)
{
    x86_selector *s = a->s;
    x86_spread spread = {.stride = a->is_regular ? a->stride : 0,
                         .bytes = a->bytes,
                         .may_be_blended = a->confine,
                         .is_per_quad = !a->stride && s->selected[a->node->src[0]].is_per_quad};
    uint32_t span =
        x86_distance_of(a, a->vectors - 1) + gll_x86_load_span(s->b, spread.stride, a->bytes);
    bool checks = !a->confine && needs_check(a, span);
    mir_value pointer = a->confine ? a->confine->base : a->region->base;
    if (a->is_regular) {
        find_start(a, checks);
        pointer = X86_READ(s->b, X86_lea | X86_QUAD, first_lane(a, pointer));
    } else {
        spread.offsets.vector = offsets_of(a);
    }
    spread.first = x86_offset(pointer, 0);
    if (checks)
        check_load(a, &spread, span);
    for (unsigned vector = 0; vector < a->vectors; vector++)
        load_vector(a, vector, spread);
}

static uint32_t span_of_row(const x86_builder *b)
{
    return 4 * b->lanes / 2;
}

static x86_block block_of(const x86_access *a)
{
    return (x86_block){X86_READ(a->s->b, X86_lea | X86_QUAD, first_lane(a, a->region->base)),
                       a->region->pitch};
}

static mir_value load_block(x86_access *a)
{
    x86_builder *b = a->s->b;
    find_start(a, true);
    compare_end(a, span_of_row(b));
    two_paths paths = begin_slow_path(b, X86_ABOVE);
    loop_over_lanes(a, all_lanes(b, 1), 4);
    mir_value word = X86_READ(b, X86_movaps, x86_fixed(X86_RBX, offsetof(x86_common, bounce)));
    gll_mir_jump(b->function, paths.meet, &word, 1);

    gll_mir_start_block(b->function, paths.fast, NULL, 0);
    word = gll_x86_load_block(b, block_of(a));
    gll_mir_jump(b->function, paths.meet, &word, 1);
    word = mir_new_value(b->function, MIR_VECTOR, 1, 1);
    gll_mir_start_block(b->function, paths.meet, &word, 1);
    a->s->memory_epoch++;
    return word;
}

/* A lookup that can reach only sixteen words of the table is a permutation of two vectors. */
static bool is_short_lookup(const x86_access *a)
{
    return a->s->b->has_avx && a->node->access.space == DAG_TABLE && !dag_is_scalar(a->address) &&
           a->address->maximum < X86_SHORT_LOOKUP_BYTES && a->offset < LARGEST_DISPLACEMENT;
}

static void look_up(x86_access *a, x86_selected **results)
{
    enum { VECTOR_BYTES = 32, TO_SIGN = 26 }; /* the shift that makes bit 5 the top one */
    x86_selector *s = a->s;
    mir_value offsets = gll_x86_vector_of(s, a->node->src[0]);
    mir_value indices = X86_DO(s->b, X86_psrld, offsets, 2);
    for (unsigned i = 0; i < a->word_count; i++) {
        if (!results[i])
            continue;
        x86_address table = x86_fixed(X86_LABEL_BASE, a->offset + 4 * i);
        mir_value word = X86_DO_AT(s->b, X86_permd, table, indices);
        if (a->address->maximum >= VECTOR_BYTES) {
            mir_value later = X86_DO_AT(s->b, X86_permd, x86_plus(table, VECTOR_BYTES), indices);
            word =
                X86_DO(s->b, X86_vblendvps, word, later, X86_DO(s->b, X86_pslld, offsets, TO_SIGN));
        }
        results[i]->vector = word;
    }
}

/* ---- Stores and atomics ---- */

/* Sets the flags, and returns the condition under which the fast path will not do. */
static x86_condition check_store(x86_access *a, dag_ref mask, bool needs_all_lanes)
{
    x86_selector *s = a->s;
    uint32_t lanes = a->vectors * s->b->lanes;
    uint32_t span = (a->is_regular ? a->stride * (lanes - 1) : 0) + a->bytes;
    if (a->node->access.is_block)
        span = span_of_row(s->b);
    if (!needs_all_lanes && a->is_regular) {
        compare_end(a, span);
        return X86_ABOVE;
    }
    if (a->is_regular && s->nodes[mask].op == DAG_lanes_below) {
        mir_value end = end_of(a, span), count = gll_x86_scalar_of(s, s->nodes[mask].src[0]);
        X86_DO(s->b, X86_cmp, count, gll_x86_word(s->b, lanes));
        end = X86_DO(s->b, X86_cmov | X86_QUAD, end, gll_x86_word(s->b, UINT32_MAX), X86_LESS);
        X86_DO(s->b, X86_cmp | X86_QUAD, end, a->region->size);
        return X86_ABOVE;
    }
    mir_value ready;
    if (a->is_regular) {
        ready = lane_bits(s, mask);
        compare_end(a, span);
        ready = X86_DO(s->b, X86_cmov, ready, gll_x86_word(s->b, 0), X86_ABOVE);
    } else {
        mir_value outside = lanes_outside(a, span);
        ready = X86_DO(s->b, X86_movmskps,
                       X86_DO(s->b, X86_pandn, outside, gll_x86_vector_of(s, mask)));
    }
    X86_DO(s->b, X86_cmp, ready, all_lanes(s->b, 1));
    return X86_NOT_EQUAL;
}

static void store_slowly(x86_access *a, const stored *values)
{
    x86_builder *b = a->s->b;
    mir_value lanes = lane_bits(a->s, a->node->src[2]);
    for (unsigned vector = 0; vector < a->vectors; vector++) {
        uint32_t first_lane = vector * b->lanes;
        for (unsigned i = 0; i < a->word_count; i++)
            X86_DO_AT(b, X86_movaps_store, x86_plus(x86_staged_words(i), 4 * (size_t)first_lane),
                      values->words[vector][i]);
        if (vector > 0)
            lanes =
                X86_DO(b, X86_or, lanes,
                       X86_DO(b, X86_shl, lane_bits(a->s, a->joined[vector]->src[2]), first_lane));
    }
    loop_over_lanes(a, lanes, a->stride);
}

static void store_vectors(const x86_access *a, x86_spread spread, const stored *values)
{
    for (unsigned vector = 0; vector < a->vectors; vector++) {
        gll_x86_store_lanes(a->s->b, &spread, values->words[vector]);
        spread.first = x86_plus(spread.first, x86_distance_of(a, 1));
    }
}

/* The edges of triangles are too common for the loop, but masked stores too slow for the rest. A
 * block of a run may also have no pixel at all. */
static void store_part_of_block(x86_access *a, const stored *values)
{
    x86_builder *b = a->s->b;
    mir_label empty = gll_x86_new_cold_block(b), some = gll_x86_new_cold_block(b);
    mir_label slow = gll_x86_new_cold_block(b), masked = gll_x86_new_cold_block(b);
    mir_label meet = gll_x86_new_cold_block(b);
    mir_value bits = lane_bits(a->s, a->node->src[2]);
    X86_DO(b, X86_test, bits, bits);
    gll_x86_branch(b, X86_EQUAL, empty, some, empty);
    gll_mir_jump(b->function, meet, NULL, 0);

    gll_mir_start_block(b->function, some, NULL, 0);
    compare_end(a, span_of_row(b));
    gll_x86_branch(b, X86_ABOVE, slow, masked, slow);
    store_slowly(a, values);
    gll_mir_jump(b->function, meet, NULL, 0);

    gll_mir_start_block(b->function, masked, NULL, 0);
    gll_x86_store_block(b, block_of(a), gll_x86_vector_of(a->s, a->node->src[2]),
                        values->words[0][0]);
    gll_mir_jump(b->function, meet, NULL, 0);
    gll_mir_start_block(b->function, meet, NULL, 0);
}

static void store(x86_access *a)
{
    x86_selector *s = a->s;
    dag_ref mask = a->node->src[2];
    stored values = {0};
    for (unsigned vector = 0; vector < a->vectors; vector++)
        x86_stored_words(a, vector, values.words[vector]);
    if (a->is_regular && a->stride < a->bytes) {
        store_slowly(a, &values); /* the lanes overlap, and as a rule only one takes part */
        return;
    }

    x86_spread spread = {x86_offset(a->region->base, 0), .bytes = a->bytes};
    if (a->is_regular) {
        find_start(a, true);
        spread.first = first_lane(a, a->region->base);
        spread.stride = a->stride;
    } else {
        const gll_slot *slot = a->region->slot;
        spread.is_block = slot && slot->kind == GLL_SLOT_SURFACE && slot->stride == a->bytes;
        spread.offsets.vector = offsets_of(a);
    }
    bool is_masked = x86_is_masked(a), is_block = a->node->access.is_block;
    /* A masked store is slow, and only at the end of a launch does lanes_below leave lanes idle. */
    bool masks_itself = is_masked && s->b->has_avx && spread.stride == 4 && a->bytes == 4 &&
                        s->nodes[mask].op != DAG_lanes_below && !is_block;
    two_paths paths = begin_slow_path(s->b, check_store(a, mask, is_masked && !masks_itself));
    if (is_block && s->b->has_avx)
        store_part_of_block(a, &values);
    else
        store_slowly(a, &values);
    gll_mir_jump(s->b->function, paths.meet, NULL, 0);

    gll_mir_start_block(s->b->function, paths.fast, NULL, 0);
    if (masks_itself)
        X86_DO_AT(s->b, X86_pmaskmovd, spread.first, gll_x86_vector_of(s, mask),
                  values.words[0][0]);
    else if (is_block)
        gll_x86_store_block(s->b, block_of(a), MIR_NO_VALUE, values.words[0][0]);
    else
        store_vectors(a, spread, &values);
    gll_mir_jump(s->b->function, paths.meet, NULL, 0);
    gll_mir_start_block(s->b->function, paths.meet, NULL, 0);
}

static mir_value update_atomically(x86_access *a)
{
    x86_selector *s = a->s;
    const dag_ref *sources = a->node->src;
    X86_DO_AT(s->b, X86_movaps_store, x86_staged_words(0), gll_x86_vector_of(s, sources[1]));
    if (a->node->access.atomic == DAG_ATOMIC_COMPARE_SWAP)
        X86_DO_AT(s->b, X86_movaps_store, x86_staged_words(1), gll_x86_vector_of(s, sources[3]));
    loop_over_lanes(a, lane_bits(s, sources[2]), 0);
    return X86_READ(s->b, X86_movaps, x86_staged_words(0));
}

void gll_x86_select_access(x86_selector *s, x86_region *regions, dag_ref ref)
{
    if (s->selected[ref].is_joined)
        return;
    const dag_node *node = &s->nodes[ref], *address = &s->nodes[node->src[0]];
    bool is_private = node->access.space == DAG_PRIVATE || node->access.space == DAG_MEMO;
    x86_region *region = x86_region_of(regions, node->access.space, node->access.slot);
    x86_access a = {
        .s = s,
        .node = node,
        .address = address,
        .region = region,
        .confine = gll_x86_confine_of(region, s->nodes, node),
        .bytes = node->access.bytes,
        .word_count = (node->access.bytes + 3u) / 4,
        .offset = node->access.offset,
        .stride = (uint32_t)node->access.lane_stride,
        .is_regular = dag_is_scalar(address) && x86_is_regular(&node->access),
        .joined = {node},
        .vectors = 1,
    };
    gll_x86_join_neighbours(&a);
    if (dag_is_load(node)) {
        x86_selected *results[X86_MOST_WORDS] = {0};
        find_results(s, node, results);
        if (is_private)
            gll_x86_load_private(&a, results);
        else if (node->access.is_block)
            results[0]->vector = load_block(&a);
        else if (is_short_lookup(&a))
            look_up(&a, results);
        else if (a.is_regular && a.stride == 0)
            load_scalars(&a, results);
        else
            load_vectors(&a);
        return;
    }
    if (node->op == DAG_atomic)
        s->selected[ref].vector = update_atomically(&a);
    else if (is_private)
        gll_x86_store_private(&a);
    else
        store(&a);
    s->memory_epoch++;
}
