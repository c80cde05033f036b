/* Finds the buffers, shared memory and the constant table, once for the whole launch. */
#include "backend/x86/select/access.h"

x86_confine *gll_x86_confine_of(x86_region *region, const dag_node *nodes, const dag_node *access)
{
    const dag_node *address = &nodes[access->src[0]];
    unsigned bytes = access->access.bytes;
    if (!region->is_sampled || dag_is_scalar(address) || !util_is_power_of_two(bytes))
        return NULL;
    uint64_t end = (uint64_t)address->maximum + access->access.offset + bytes;
    if (region->slot->kind == GLL_SLOT_TEXTURE_LAYOUT && end > sizeof(gll_texture_layout))
        return NULL;
    return &region->confines[util_highest_bit(bytes)];
}

static x86_region *tile_of(x86_region *regions, const dag_program *program)
{
    return x86_region_of(regions, DAG_BUFFER, program->interface->tiling->tile_slot);
}

static void note_uses(x86_region *regions, const dag_program *program)
{
    for (const dag_node *node = program->nodes; node < program->nodes + program->count; node++) {
        if (node->op == DAG_buffer_size) {
            x86_region_of(regions, DAG_BUFFER, node->access.slot)->is_used = true;
        } else if (dag_op_is(node->op, DAG_OP_ACCESSES)) {
            x86_region *region = x86_region_of(regions, node->access.space, node->access.slot);
            region->is_used = true;
            if (node->access.is_block)
                region->has_blocks = tile_of(regions, program)->is_used = true;
            x86_confine *confine = gll_x86_confine_of(region, program->nodes, node);
            if (confine)
                confine->is_used = true;
            else
                region->is_scattered |=
                    !dag_is_scalar(&program->nodes[node->src[0]]) || !x86_is_regular(&node->access);
        }
    }
}

/* Lookups read whole rows and vectors, so the table is followed by some zeros. */
static void add_table(util_text *data, const dag_program *program)
{
    size_t size = program->table_words * sizeof *program->table;
    util_put_bytes(data, program->table, size);
    while (data->size < size + X86_SHORT_LOOKUP_BYTES || data->size % X86_ALIGNMENT)
        util_put_char(data, 0);
}

static mir_value read_field(x86_builder *b, mir_value base, size_t offset)
{
    return X86_READ(b, X86_mov | X86_QUAD, x86_offset(base, offset));
}

static void open_confines(x86_builder *b, x86_region *region)
{
    for (unsigned i = 0; i < UTIL_COUNT(region->confines); i++) {
        x86_confine *confine = &region->confines[i];
        if (!confine->is_used)
            continue;
        mir_value bytes = gll_x86_word(b, 1u << i), zero = gll_x86_word(b, 0);
        mir_value spare =
            X86_READ(b, X86_lea | X86_QUAD, x86_fixed(X86_RBX, offsetof(x86_common, bounce)));
        mir_value last = X86_DO(b, X86_sub, region->size, bytes);
        X86_DO(b, X86_cmp, region->size, bytes);
        confine->base = X86_DO(b, X86_cmov | X86_QUAD, region->base, spare, X86_BELOW);
        X86_DO(b, X86_cmp, region->size, bytes);
        confine->last = gll_x86_broadcast(b, X86_DO(b, X86_cmov, last, zero, X86_BELOW));
    }
}

/* The limit is all ones, so the sizes' bits can be tested together. */
static void open_buffers(x86_builder *b, x86_region *regions, uint32_t count, mir_value launch)
{
    mir_value buffers = read_field(b, launch, offsetof(x86_launch, buffers)), sizes = MIR_NO_VALUE;
    for (uint32_t slot = 0; slot < count; slot++) {
        x86_region *region = x86_region_of(regions, DAG_BUFFER, slot);
        if (!region->is_used)
            continue;
        size_t buffer = slot * sizeof(x86_buffer);
        region->base = read_field(b, buffers, buffer + offsetof(x86_buffer, data));
        region->size = read_field(b, buffers, buffer + offsetof(x86_buffer, size));
        if (region->is_scattered)
            region->size_vector = gll_x86_broadcast(b, region->size);
        open_confines(b, region);
        sizes = sizes ? X86_DO(b, X86_or | X86_QUAD, sizes, region->size) : region->size;
    }
    if (sizes) {
        X86_DO(b, X86_cmp | X86_QUAD, sizes, gll_x86_word(b, GLL_MAX_BUFFER_SIZE));
        gll_x86_leave_if(b, X86_ABOVE, GLL_ERROR_LIMIT);
    }
}

/* A surface of words has its pitch in words, in the ir_tile. */
static mir_value read_pitch(x86_builder *b, const x86_region *tile, const gll_slot *surface)
{
    size_t index = surface->location < 0 ? IR_DEPTH_SURFACE : (size_t)surface->location;
    size_t offset = offsetof(ir_tile, pitches) + index * sizeof(uint32_t);
    mir_value inside = X86_READ(b, X86_lea | X86_QUAD, x86_offset(tile->base, offset));
    mir_value zero =
        X86_READ(b, X86_lea | X86_QUAD, x86_fixed(X86_RBX, offsetof(x86_common, zero)));
    X86_DO(b, X86_cmp, tile->size, gll_x86_word(b, (uint32_t)(offset + sizeof(uint32_t))));
    mir_value pointer = X86_DO(b, X86_cmov | X86_QUAD, inside, zero, X86_BELOW);
    return X86_DO(b, X86_shl, X86_READ(b, X86_mov, x86_offset(pointer, 0)), 2);
}

static void open_frame(x86_builder *b, x86_region *regions, const dag_program *program)
{
    regions[DAG_PRIVATE].in_frame = sizeof(x86_frame);
    regions[DAG_MEMO].in_frame = sizeof(x86_frame) + program->private_bytes * b->lanes;
    for (uint32_t i = 0; i < program->memo_counters; i++) {
        x86_address counter = x86_fixed(X86_RBP, regions[DAG_MEMO].in_frame + 4 * i * b->lanes);
        X86_DO_AT(b, X86_movaps_store, counter, gll_x86_splat(b, 0));
    }
}

x86_region *gll_x86_open_regions(x86_builder *b, const dag_program *program, mir_value launch)
{
    uint32_t slot_count = program->interface->slots.count;
    x86_region *regions =
        UTIL_NEW_ARRAY(b->function->arena, x86_region, DAG_SPACE_COUNT + slot_count);
    for (uint32_t slot = 0; slot < slot_count; slot++)
        x86_region_of(regions, DAG_BUFFER, slot)->slot = &program->interface->slots.items[slot];
    util_for_each (texture, &program->interface->textures) {
        if (ir_texture_is_sampled(texture) && b->target != BACKEND_SSE2) /* which lacks pminud */
            x86_region_of(regions, DAG_BUFFER, texture->texel_slot)->is_sampled =
                x86_region_of(regions, DAG_BUFFER, texture->layout_slot)->is_sampled = true;
    }
    note_uses(regions, program);
    if (program->table_words)
        add_table(b->data, program);
    open_buffers(b, regions, slot_count, launch);
    open_frame(b, regions, program);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        x86_region *region = x86_region_of(regions, DAG_BUFFER, slot);
        if (region->has_blocks)
            region->pitch = read_pitch(b, tile_of(regions, program), region->slot);
    }

    x86_region *shared = &regions[DAG_SHARED], *table = &regions[DAG_TABLE];
    if (shared->is_used) {
        shared->base = X86_READ(b, X86_lea | X86_QUAD, x86_fixed(X86_RBX, sizeof(x86_common)));
        shared->known_bytes = program->interface->shared_bytes;
        shared->size = gll_x86_word(b, shared->known_bytes);
        shared->size_vector = gll_x86_splat(b, shared->known_bytes);
    }
    if (table->is_used)
        table->base = X86_READ(b, X86_lea | X86_QUAD, x86_fixed(X86_LABEL_BASE, 0));
    return regions;
}
