/* Gives a lone geometry or tessellation shader its primitives, and shows what it emits. */
#include "cli/execute/primitives.h"

#include "pipeline/geometry.h"

#include <stdio.h>
#include <string.h>

/* The buffer of the one slot of this kind, or an empty one. */
static gll_buffer buffer_of(const stage *s, gll_slot_kind kind)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == kind)
            return s->buffers[i];
    return (gll_buffer){0};
}

uint32_t primitives_vertex_count(const stage *s)
{
    return *(const uint32_t *)buffer_of(s, GLL_SLOT_PRIMITIVES).data;
}

typedef struct counts {
    uint64_t invocations;
    uint64_t primitives;
    uint64_t input_vertices;
    uint64_t output_vertices;
} counts;

#define FIXED_SIZE UINT64_MAX

static uint64_t elements_of(const gll_slot *slot, const counts *count)
{
    switch (slot->kind) {
    case GLL_SLOT_PRIMITIVES: return 1 + count->input_vertices;
    case GLL_SLOT_PATCH_NUMBERS:
    case GLL_SLOT_EMITTED:
    case GLL_SLOT_DISCARDED: return count->invocations;
    case GLL_SLOT_INPUT:
    case GLL_SLOT_OUTPUT:
        if (slot->rate == GLL_PER_VERTEX)
            return slot->is_written ? count->output_vertices : count->input_vertices;
        return slot->rate == GLL_PER_PRIMITIVE ? count->primitives : count->invocations;
    default: return FIXED_SIZE;
    }
}

bool primitives_lay_out(stage *s, uint32_t invocations, uint32_t patch_size)
{
    uint32_t each = s->info.primitive_invocations;
    uint32_t vertices = s->info.stage == GLL_STAGE_GEOMETRY ? geometry_input_size(s) : 0;
    vertices = vertices ? vertices : patch_size;
    counts count = {invocations, .primitives = each ? invocations / each : 1};
    count.input_vertices = count.primitives * vertices;
    count.output_vertices = count.invocations * s->info.output_vertices;
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        uint64_t elements = elements_of(&s->slots[i], &count);
        if (elements == FIXED_SIZE)
            continue;
        if ((double)elements * s->slots[i].stride > GLL_MAX_BUFFER_SIZE)
            return false;
        stage_resize(s, i, elements * s->slots[i].stride);
    }

    uint32_t *list = buffer_of(s, GLL_SLOT_PRIMITIVES).data;
    list[0] = vertices;
    for (uint32_t i = 0; i < count.input_vertices; i++)
        list[1 + i] = i;
    const gll_variable *id = stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_PrimitiveID);
    for (uint32_t i = 0; id && i < count.primitives; i++)
        stage_put(s, id, i, &(double){i}, 1);
    return true;
}

/* ---- Emitted vertices ---- */

/* An invocation's count of vertices, followed by their flags; null past the last. */
static const uint32_t *record_of(const stage *s, gll_buffer emitted, size_t invocation)
{
    size_t first = invocation * (1 + s->info.output_vertices);
    return first < emitted.size / sizeof(uint32_t) ? (const uint32_t *)emitted.data + first : NULL;
}

void primitives_close_gaps(stage *s)
{
    gll_buffer emitted = buffer_of(s, GLL_SLOT_EMITTED);
    for (uint32_t slot = 0; emitted.size && slot < s->info.slot_count; slot++) {
        if (!stage_slot_is(s, slot, STAGE_OUTPUTS))
            continue;
        char *vertices = s->buffers[slot].data;
        size_t stride = s->slots[slot].stride, kept = 0;
        const uint32_t *record;
        for (size_t x = 0; (record = record_of(s, emitted, x)); x++) {
            memmove(vertices + kept, vertices + x * s->info.output_vertices * stride,
                    record[0] * stride);
            kept += record[0] * stride;
        }
        stage_resize(s, slot, kept);
    }
}

static void print_flags(const stage *s, gll_buffer emitted, const char *name, uint32_t mask)
{
    printf("%s =", name);
    const uint32_t *record;
    for (size_t x = 0; (record = record_of(s, emitted, x)); x++)
        for (uint32_t i = 1; i <= record[0]; i++)
            printf(" %u", (record[i] & mask) >> __builtin_ctz(mask));
    putchar('\n');
}

void primitives_print_emitted(const stage *s)
{
    if (s->info.stage != GLL_STAGE_GEOMETRY)
        return;
    gll_buffer emitted = buffer_of(s, GLL_SLOT_EMITTED);
    printf("emitted =");
    const uint32_t *record;
    for (size_t x = 0; (record = record_of(s, emitted, x)); x++)
        printf(" %u", record[0]);
    putchar('\n');
    print_flags(s, emitted, "stream", GLL_EMITTED_STREAM);
    print_flags(s, emitted, "starts_strip", GLL_EMITTED_STARTS_STRIP);
}
